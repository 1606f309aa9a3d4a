"""Writing Python values as JSON, and as cells of text."""

import base64
import json
import math
from typing import Any


def _as_string(value: Any) -> str:
    """Write a value of a type that JSON lacks, such as bytes or a date."""
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return str(value.isoformat() if hasattr(value, "isoformat") else value)


_encoders = [
    json.JSONEncoder(ensure_ascii=a, allow_nan=False, default=_as_string) for a in (False, True)
]


def as_json(value: object, is_ascii: bool = False) -> str:
    """Write a value as JSON. NaN and the infinities become null, as JSON has no such numbers."""
    try:
        return _encoders[is_ascii].encode(value)
    except ValueError:
        return _encoders[is_ascii].encode(_finite(value))


def _finite(value: object) -> object:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_finite, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def as_cell(value: object) -> str:
    """Write a value as a CSV cell. None is empty, and lists and objects are JSON."""
    if value is None or type(value) is str:
        return value or ""
    if type(value) in (int, float):
        return repr(value)
    return as_json(value) if isinstance(value, bool | list | tuple | dict) else _as_string(value)
