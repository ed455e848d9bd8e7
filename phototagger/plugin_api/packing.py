"""Offered to back ends: a model made of dataclasses, as flat arrays and back."""

from dataclasses import fields, is_dataclass
from typing import Any, TypeVar, get_type_hints

import numpy as np

from phototagger.plugin_api.base import Arrays

Packed = TypeVar("Packed")


def pack(whole: Any) -> Arrays:
    """Fields may be arrays, numbers, text, CSR arrays, such dataclasses, or have `arrays` and `restore`."""
    arrays: dict[str, Any] = {}
    for field in fields(whole):
        value = getattr(whole, field.name)
        if hasattr(value, "restore"):
            parts = value.arrays()
        elif is_dataclass(value):
            parts = pack(value)
        elif hasattr(value, "indptr"):
            parts = {part: getattr(value, part) for part in ("data", "indices", "indptr", "shape")}
        else:
            parts = {"": value}
        arrays |= {f"{field.name}.{key}": np.asarray(part) for key, part in parts.items()}
    return arrays


def unpack(kind: type[Packed], arrays: Arrays) -> Packed:
    """The dataclass that `pack` was given."""
    values, hints = {}, get_type_hints(kind)
    for field in fields(kind):  # type: ignore[arg-type]
        hint, prefix = hints[field.name], f"{field.name}."
        parts = {key.removeprefix(prefix): part for key, part in arrays.items() if key.startswith(prefix)}
        if "" in parts:
            values[field.name] = parts[""] if parts[""].ndim else parts[""].item()
        elif hasattr(hint, "restore"):
            values[field.name] = hint.restore(parts)
        elif is_dataclass(hint):
            values[field.name] = unpack(hints[field.name], parts)
        else:
            values[field.name] = hint(
                (parts["data"], parts["indices"], parts["indptr"]), tuple(parts["shape"])
            )
    return kind(**values)
