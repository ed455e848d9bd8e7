"""Opens graphs in ONNX Runtime. Nothing else imports it."""

import os
from pathlib import Path
from typing import Any

import numpy as np

# Its official builds report to Microsoft unless this is set before they load.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

onnxruntime.disable_telemetry_events()


def open_session(graph: Path | bytes, *, wide: bool = False) -> Any:
    """A session that runs on the calling thread alone, and that many threads may call at once.

    `wide` picks int8 kernels that can't overflow. They give the same numbers at half the speed.
    """
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3  # errors only
    options.add_session_config_entry("session.x64quantprecision", str(int(wide)))
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def overflows(probe: Path | bytes) -> bool:
    """Whether the quick int8 kernels overflow, as on x86 without VNNI. `probe` is `int8.overflow_probe`."""
    session = open_session(probe)
    (given,) = session.get_inputs()
    means = session.run(None, {given.name: np.full(given.shape, 255, np.uint8)})[0]
    return not np.allclose(means, 255)
