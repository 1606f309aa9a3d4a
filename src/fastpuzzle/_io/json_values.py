"""Parsing JSON values within limits, as the text cannot be trusted, and writing them back."""

import base64
import json
import math
from collections import Counter
from typing import Any

from fastpuzzle._model.errors import InvalidInputError, brief

MAX_NESTING = 32
_MAX_CONTAINERS = 1 << 20


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = dict(pairs)
    if len(members) < len(pairs):
        [(twice, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise InvalidInputError(f"has the key {brief(twice)} twice")
    return members


_decoder = json.JSONDecoder(object_pairs_hook=_object)


def check_size(text: str) -> None:
    """Refuse text with too many lists and objects, before it is parsed.

    The error's message lacks a subject, such as "line 7", which the caller puts before it.
    """
    if len(text) > _MAX_CONTAINERS and _containers(text, 0, len(text)) > _MAX_CONTAINERS:
        raise InvalidInputError(f"is past the limit of {_MAX_CONTAINERS:,} lists and objects")


def read_value(text: str, start: int) -> tuple[Any, int]:
    """Parse the value that begins at `start`. Returns it, and where it ends.

    Raises:
        json.JSONDecodeError: the text is not JSON, or is incomplete.
        InvalidInputError: the JSON is refused. The caller puts "line 7" before the message.
    """
    try:
        value, end = _decoder.raw_decode(text, start)
    except RecursionError:
        raise _too_deep() from None
    except (json.JSONDecodeError, InvalidInputError):
        raise
    except ValueError:
        raise InvalidInputError("has a number with too many digits") from None
    if _containers(text, start, end) > MAX_NESTING:
        _check_nesting(value)
    return value, end


def read_record(line: str, number: int) -> dict[str, Any]:
    """Parse one stripped line of JSON Lines. Raises InvalidInputError if it is not an object."""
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
    """A syntax error in words, with the text at which it occurs."""
    reason = error.msg.removesuffix(" at")
    return f"{reason[0].lower()}{reason[1:]} at {brief(error.doc[error.pos : error.pos + 20])}"


def _containers(text: str, start: int, end: int) -> int:
    """An upper bound on the number of lists and objects in that part of the text."""
    return text.count("[", start, end) + text.count("{", start, end)


def _check_nesting(value: object) -> None:
    level = [value]
    for _ in range(MAX_NESTING + 1):
        containers: list[Any] = [each for each in level if type(each) in (list, dict)]
        if not containers:
            return
        level = [item for c in containers for item in (c.values() if type(c) is dict else c)]
    raise _too_deep()


def _too_deep() -> InvalidInputError:
    return InvalidInputError(f"is nested deeper than the limit of {MAX_NESTING} levels")


def _as_string(value: Any) -> str:
    """Write a value of a Parquet type that JSON lacks, such as bytes or a date."""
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
