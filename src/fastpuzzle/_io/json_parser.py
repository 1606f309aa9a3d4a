"""Parsing one JSON object. Its values stay text until they are needed."""

import math
import re
from collections import Counter
from contextlib import suppress
from operator import itemgetter
from typing import Any, TypeAlias

import msgspec

from fastpuzzle._io._measure import measure
from fastpuzzle._model.errors import InvalidInputError, brief

Members: TypeAlias = dict[str, msgspec.Raw]

_STRING = r'"(?:[^"\\]|\\.)*+"?'
_STRING_OR_KEY = re.compile(rf"({_STRING})\s*(:?)")
_STRING_OR_SLIP = re.compile(rf"({_STRING})|(NaN|-?Infinity)|,(?=\s*[]}}])")
_ESCAPE_OR_LONE_SURROGATE = re.compile(r"(?i:\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]))|\\.")
_SYNTAX_ERROR = re.compile(r"JSON is malformed: (.*) \(byte (\d+)\)")
_FLOAT_DIGITS = 17


def _float_or_text(text: str) -> float | str:
    """A number that a float cannot hold stays text, so that it is never written back changed."""
    number, digits = float(text), text.lower().partition("e")[0].replace(".", "").strip("-0")
    is_in_range = math.isfinite(number) and (number or not digits)
    return number if is_in_range and len(digits) <= _FLOAT_DIGITS else text


members_of = msgspec.json.Decoder(Members).decode
items_of = msgspec.json.Decoder(list[msgspec.Raw]).decode
value_of = msgspec.json.Decoder(float_hook=_float_or_text).decode
_rough_value_of = msgspec.json.Decoder(float_hook=float).decode


def parse_object(text: str, line: int) -> tuple[str, Members]:
    """Check the object that begins in this line. Returns it as standard JSON, and its members."""
    try:
        keys = measure(text)[1]
        try:
            members = members_of(text)
        except msgspec.DecodeError:
            members = members_of(text := _standard(text))
        if keys > len(members) and (key := _repeated_key(text, keys)) is not None:
            raise InvalidInputError(f"has the key {brief(key)} twice")
        return text, members
    except InvalidInputError as error:
        fault = str(error)
    except msgspec.ValidationError:
        fault = 'is not an object, such as {"start": ...}'
    except msgspec.DecodeError as error:
        fault = "is not JSON: it ends before its object does"
        if found := _SYNTAX_ERROR.match(str(error)):
            data, place = text.encode(), int(found[2])
            line += data.count(b"\n", 0, place)
            rest = data[place : place + 20].decode(errors="ignore")
            fault = f"is not JSON: {found[1]} at {brief(rest)}"
    raise InvalidInputError(f"line {line} {fault}")


def parse_clean_objects(texts: list[str]) -> list[Members] | None:
    """The fast path of `parse_object`. Returns None if any text is faulty or not standard."""
    with suppress(InvalidInputError, msgspec.DecodeError):
        keys, rows = sum(map(itemgetter(1), map(measure, texts))), list(map(members_of, texts))
        if keys == sum(map(len, rows)) or _repeated_key(f"[{','.join(texts)}]", keys) is None:
            return rows
    return None


def parse_record(text: str, line: int) -> dict[str, Any]:
    """Parse an object with all its values."""
    record: dict[str, Any] = value_of(parse_object(text, line)[0])
    return record


def parse_value(text: str, line: int) -> Any:
    """Parse JSON that need not be an object."""
    return parse_record(f'{{"": {text}}}', line)[""]


def _standard(text: str) -> str:
    """Drop trailing commas. NaN becomes null, and half of a surrogate pair becomes plain text."""
    text = _STRING_OR_SLIP.sub(lambda found: found[1] or "null" * bool(found[2]), text)
    return _ESCAPE_OR_LONE_SURROGATE.sub(lambda found: "\\" * bool(found[1]) + found[0], text)


def _repeated_key(text: str, keys: int) -> Any:
    """msgspec keeps the last of two equal keys, so one is missing from what it writes back."""
    again = msgspec.json.encode(_rough_value_of(text)).decode()
    if measure(again)[1] == keys:
        return None
    before, after = (
        Counter(value_of(key) for key, colon in _STRING_OR_KEY.findall(each) if colon)
        for each in (text, again)
    )
    return next(iter(before - after))
