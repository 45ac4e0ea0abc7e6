"""The JSON form of values that have none of their own. The native module calls this."""

import dataclasses
import os
from collections import UserString
from collections.abc import Mapping, Sequence, Set
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from uuid import UUID

from callward._errors import InputError

# The modules whose values, such as addresses and URLs, are what their text says.
_TEXTUAL = {"ipaddress", "pydantic.networks", "pydantic_core", "pydantic_core._pydantic_core"}


def simplify(value: object) -> object:
    """`value` a step nearer to JSON, with nothing left out that a rule might read."""
    match value:
        case Enum():
            return value.value
        case int() | float():
            raise InputError("a number is NaN, infinite or too large")
        case Decimal():
            return _decimal(value)
        case bytes() | bytearray() | memoryview():
            return bytes(value).decode(errors="replace")
        case os.PathLike():
            return os.fsdecode(value)
        case date() | time():
            return value.isoformat()
        case timedelta():
            return value.total_seconds()
        case UUID():
            return str(value)
        case Mapping():
            return dict(value.items())
        case Set():
            return sorted(value, key=repr)
        case UserString():
            return str(value)
        case Sequence():
            return list(value)
        case type():
            pass
        case _ if hasattr(type(value), "model_fields"):
            return _model(value)
        case _ if dataclasses.is_dataclass(value):
            return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
        case _ if hasattr(value, "get_secret_value"):
            return value.get_secret_value()
        case _ if hasattr(value, "tolist"):
            return value.tolist()
        case _ if type(value).__module__ in _TEXTUAL:
            return str(value)
    raise InputError(f"a value of type {type(value).__name__} has no JSON form")


def _decimal(number: Decimal) -> float | str:
    """A float where one is exact, and otherwise text: rounding could carry it under a limit."""
    if not number.is_finite():
        raise InputError("a number is NaN, infinite or too large")
    return float(number) if Decimal(repr(float(number))) == number else str(number)


def _model(model: object) -> object:
    """A pydantic model's fields, by the names in its schema. `model_dump` may hide or mask some."""
    values = vars(model)
    if getattr(model, "__pydantic_root_model__", False):
        return values["root"]
    fields = type(model).model_fields  # type: ignore[attr-defined]
    named = {field.alias or name: values[name] for name, field in fields.items() if name in values}
    return (getattr(model, "model_extra", None) or {}) | named
