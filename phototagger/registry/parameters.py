"""A plugin's parameters are the fields of its dataclass."""

import math
from collections.abc import Mapping
from dataclasses import MISSING, Field, dataclass, fields
from typing import Any, Literal, get_args, get_origin, get_type_hints

from phototagger.errors import BadInput
from phototagger.plugin_api import PluginError

TYPES = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    type: type
    """bool, int, float or str."""
    default: Any
    help: str
    choices: tuple[Any, ...] = ()
    minimum: float = -math.inf
    maximum: float = math.inf

    def accepts(self, value: Any) -> bool:
        if type(value) is not self.type and (type(value), self.type) != (int, float):
            return False
        if self.choices:
            return value in self.choices
        return self.type is str or (abs(value) < 2**63 and self.minimum <= value <= self.maximum)

    @property
    def wanted(self) -> str:
        if self.choices:
            return f"one of {', '.join(map(str, self.choices))}"
        limits = [("at least", self.minimum), ("at most", self.maximum)]
        return ", ".join([TYPES[self.type], *(f"{side} {at:g}" for side, at in limits if math.isfinite(at))])


def describe(factory: Any) -> list[Parameter]:
    hints = get_type_hints(factory)
    return [_parameter(field, hints[field.name]) for field in fields(factory) if field.init]


def validated(owner: str, parameters: list[Parameter], values: Mapping[str, Any]) -> dict[str, Any]:
    known = {parameter.name: parameter for parameter in parameters}
    for name, value in values.items():
        if name not in known:
            others = f"Its parameters are: {', '.join(known)}." if known else "It has none."
            raise BadInput(f"“{owner}” has no parameter “{name}”. {others}")
        if not known[name].accepts(value):
            raise BadInput(f"The parameter “{name}” of “{owner}” takes {known[name].wanted}, not {value!r}.")
    return {name: known[name].type(value) for name, value in values.items()}


def _parameter(field: Field[Any], hint: Any) -> Parameter:
    choices = get_args(hint) if get_origin(hint) is Literal else ()
    kind = type(choices[0]) if choices else hint
    if kind not in TYPES or field.default is MISSING:
        raise PluginError(
            f"Its parameter “{field.name}” must be a bool, int, float, str or Literal with a default."
        )
    notes = field.metadata
    limits = notes.get("min", -math.inf), notes.get("max", math.inf)
    return Parameter(field.name, kind, field.default, notes.get("help", ""), choices, *limits)
