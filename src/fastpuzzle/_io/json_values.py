"""JSON values from text that cannot be trusted, and back to text."""

import base64
import json
import math
from collections import Counter
from typing import Any

from fastpuzzle._model.errors import InvalidInputError, brief

DEEPEST_NESTING = 32
_MAX_HOLDERS = 1 << 20


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        [(twice, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InvalidInputError(f"has the key {brief(twice)} twice")
    return members


_decoder = json.JSONDecoder(object_pairs_hook=_object)


def check_size(text: str) -> None:
    """Before any value is read from it. The message is as for `read_value`."""
    if len(text) > _MAX_HOLDERS and _holders(text, 0, len(text)) > _MAX_HOLDERS:
        raise InvalidInputError(f"is past the limit of {_MAX_HOLDERS:,} lists and objects")


def read_value(text: str, start: int) -> tuple[Any, int]:
    """The value that begins there, and where it ends.

    Raises:
        json.JSONDecodeError: it is not JSON, or not yet.
        InvalidInputError: it is, but is refused. The message goes on from "line 7".
    """
    try:
        value, end = _decoder.raw_decode(text, start)
    except RecursionError:
        raise _too_deep() from None
    except (json.JSONDecodeError, InvalidInputError):
        raise
    except ValueError:
        raise InvalidInputError("has a number with too many digits") from None
    if _holders(text, start, end) > DEEPEST_NESTING:
        _check_nesting(value)
    return value, end


def read_record(line: str, number: int) -> dict[str, Any]:
    """A line of JSON Lines, without spaces around it. Raises InvalidInputError."""
    try:
        check_size(line)
        record, end = read_value(line, 0)
    except json.JSONDecodeError as error:
        raise InvalidInputError(f"line {number} is not JSON: {describe(error)}") from None
    except InvalidInputError as error:
        raise InvalidInputError(f"line {number} {error}") from None
    if not isinstance(record, dict):
        raise InvalidInputError(f'line {number} is not an object, such as {{"start": ...}}')
    if end < len(line) and line[end:].strip(" \t,"):
        raise InvalidInputError(f"line {number} goes on after its object; give one a line")
    return record


def describe(error: json.JSONDecodeError) -> str:
    reason = error.msg.removesuffix(" at")
    return f"{reason[0].lower()}{reason[1:]} at {brief(error.doc[error.pos : error.pos + 20])}"


def _holders(text: str, start: int, end: int) -> int:
    """At least as many as there are lists and objects."""
    return text.count("[", start, end) + text.count("{", start, end)


def _check_nesting(value: object) -> None:
    level = [value]
    for _ in range(DEEPEST_NESTING + 1):
        holders = [each for each in level if type(each) in (list, dict)]
        if not holders:
            return
        level = [item for each in holders for item in _items(each)]
    raise _too_deep()


def _items(holder: Any) -> Any:
    return holder.values() if type(holder) is dict else holder


def _too_deep() -> InvalidInputError:
    return InvalidInputError(f"is nested deeper than the limit of {DEEPEST_NESTING} levels")


def _as_string(value: Any) -> str:
    """For the types of Parquet that JSON lacks."""
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return str(value.isoformat() if hasattr(value, "isoformat") else value)


_encoders = [
    json.JSONEncoder(ensure_ascii=a, allow_nan=False, default=_as_string) for a in (False, True)
]


def as_json(value: object, is_ascii: bool = False) -> str:
    """NaN and the infinities are null, as JSON has no such numbers."""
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
    """Text stays as it is, nothing is an empty cell, and lists and objects are JSON."""
    if value is None or type(value) is str:
        return value or ""
    if type(value) in (int, float):
        return repr(value)
    return as_json(value) if isinstance(value, bool | list | tuple | dict) else _as_string(value)
