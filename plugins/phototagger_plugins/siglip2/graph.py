"""Writes the parts of a transformer as ONNX nodes. Values are passed by name."""

from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

from phototagger_plugins.siglip2.weights import HEAD_WIDTH, Layer, Linear

Input = str | NDArray[Any] | np.generic

RUNTIME = "com.microsoft"  # the domain of ONNX Runtime's own operators
EPSILON = 1e-6


class Graph:
    """A float32 graph under construction. Tokens are (batch, tokens, width)."""

    precision = "float32"

    def __init__(self) -> None:
        self._inputs: list[onnx.ValueInfoProto] = []
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def input(self, name: str, dtype: type[np.generic], *shape: int | str) -> str:
        element = onnx.helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._inputs.append(onnx.helper.make_tensor_value_info(name, element, shape))
        return name

    def outputs(self, count: int, kind: str, *inputs: Input, **attributes: Any) -> list[str]:
        names = [f"{kind}{len(self._nodes)}.{number}" for number in range(count)]
        self._nodes.append(onnx.helper.make_node(kind, list(map(self._name, inputs)), names, **attributes))
        return names

    def op(self, kind: str, *inputs: Input, **attributes: Any) -> str:
        return self.outputs(1, kind, *inputs, **attributes)[0]

    def reshape(self, x: str, *shape: int) -> str:
        """As in NumPy, but 0 keeps an axis as it is."""
        return self.op("Reshape", x, np.array(shape))

    def finish(self, output: str, *shape: int | str) -> bytes:
        outputs = [onnx.helper.make_tensor_value_info(output, onnx.TensorProto.FLOAT, shape or None)]
        graph = onnx.helper.make_graph(self._nodes, "siglip2", self._inputs, outputs, self._constants)
        opsets = [onnx.helper.make_opsetid("", 20), onnx.helper.make_opsetid(RUNTIME, 1)]
        return bytes(onnx.helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString())

    def attend(self, layer: Layer, asking: str, tokens: str, bias: str | None = None) -> tuple[str, str]:
        """`asking` updated from all `tokens`, and the attention as (batch, heads, asking, tokens)."""
        width = layer.width
        normed = self.norm(tokens, width)
        query = self._by_head(
            self.project(normed if asking == tokens else self.norm(asking, width), layer.query)
        )
        key, value = (self._by_head(self.project(normed, linear)) for linear in (layer.key, layer.value))
        scores = self.dot_rows(query, key, HEAD_WIDTH**-0.5)
        attention = self.softmax(scores, bias)
        mixed = self.reshape(
            self.op("Transpose", self.op("MatMul", attention, value), perm=[0, 2, 1, 3]), 0, 0, -1
        )
        return self.op("Add", asking, self.project_mixed(mixed, layer.attended)), attention

    def dot_rows(self, left: Input, right: str, scale: float = 1.0) -> str:
        return self.op("FusedMatMul", left, right, domain=RUNTIME, transB=1, alpha=scale)

    def softmax(self, scores: str, bias: str | None) -> str:
        return self.op("Softmax", self.op("Add", scores, bias) if bias else scores)

    def unit(self, x: Input) -> str:
        return self.op("LpNormalization", x)

    def feed_forward(self, x: str, layer: Layer) -> str:
        hidden = self.gelu(self.project(self.norm(x, layer.width), layer.expand))
        return self.op("Add", x, self.project_hidden(hidden, layer.contract))

    def gelu(self, x: str) -> str:
        return self.op("FastGelu", x, domain=RUNTIME)

    def divide_by_rms(self, x: str, width: int) -> str:
        return self.op("SimplifiedLayerNormalization", x, np.ones(width, np.float32), epsilon=EPSILON)

    def exact(self, x: str, linear: Linear) -> str:
        return self.op("Add", self.op("MatMul", x, linear.weight), linear.bias)

    # The int8 graph treats each of these in its own way.
    def norm(self, x: str, width: int) -> str:
        return self.divide_by_rms(x, width)

    def project_bytes(self, x: str, linear: Linear) -> str:
        return self.exact(self.op("Cast", x, to=onnx.TensorProto.FLOAT), linear)

    def project(self, normed: str, linear: Linear) -> str:
        return self.exact(normed, linear)

    def project_mixed(self, mixed: str, linear: Linear) -> str:
        return self.exact(mixed, linear)

    def project_hidden(self, hidden: str, linear: Linear) -> str:
        return self.exact(hidden, linear)

    def _by_head(self, x: str) -> str:
        return self.op("Transpose", self.reshape(x, 0, 0, -1, HEAD_WIDTH), perm=[0, 2, 1, 3])

    def _name(self, value: Input) -> str:
        if isinstance(value, str):
            return value
        self._constants.append(onnx.numpy_helper.from_array(np.asarray(value), f"c{len(self._constants)}"))
        return self._constants[-1].name
