"""The forms that a level comes in: lists, JSON, text split by a sign, or a tube a line."""

import json
import re
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any

from fastpuzzle._io.detect.columns import START_NAMES
from fastpuzzle._model.errors import InvalidInputError, brief
from fastpuzzle._model.option import is_empty_cell
from fastpuzzle._model.text import plain, simplified
from fastpuzzle._stacks.encoding import Stacks, WrittenStacks
from fastpuzzle._stacks.lists import as_stacks, read_lists
from fastpuzzle._stacks.padding import PADDING_SIGNS, is_padding
from fastpuzzle._stacks.text import (
    COLOUR_WORDS,
    LONGEST_TEXT,
    WORDS_FOR_NONE,
    characters_in,
    has_names,
    names_in,
    read_list,
    read_list_lines,
    without_marks,
    write_list,
    write_plainly,
)
from fastpuzzle._stacks.written import Written, without_names
from fastpuzzle.tubes._options import TubesOptions
from fastpuzzle.tubes._rules import TUBE

_LEVEL_KEYS = START_NAMES | {"level", "bottles", "vials", "flasks", "stacks", "containers"}
_SPARE_KEY = re.compile("empt|spare|extra")
_TOTAL_KEY = re.compile("(?:n|num|numberof|total)(?:tubes|bottles)|(?:tube|bottle)s?count")
_CLEAN = re.compile("[0-9A-Z]*(?:/[0-9A-Z]*){2,23}")
_WORDS = COLOUR_WORDS | WORDS_FOR_NONE
_SEPARATOR = re.compile("[/;]")
_COMMENT = re.compile(r"#(?:\s|$)")  # as #ff0000 is a colour


def read_tubes(level: object) -> Written:
    if isinstance(level, str):
        return _from_text(level)
    if isinstance(level, Mapping):
        return _from_object(level)
    tubes = as_stacks(level, TUBE)
    if tubes and all(isinstance(tube, Mapping) for tube in tubes):
        return _from_tube_objects(tubes)
    if tubes and all(isinstance(tube, str) for tube in tubes):
        return Written(_tokenise([plain(tube, LONGEST_TEXT) for tube in tubes]))
    return Written(read_lists(tubes, TUBE)).with_origin(level)


def write_level(tubes: WrittenStacks) -> str:
    """Write a level in the plainest form that reads back."""
    return write_plainly(tubes, lambda text: list(map(list, read_tubes(text).stacks)))


def write_object(tubes: Stacks) -> str:
    """Write a level as a JSON object, with its order and its capacity."""
    own = json.dumps({"capacity": tubes.capacity, "bottom_first": tubes.bottom_first})
    return f'{{"tubes": {write_list(tubes)}, {own[1:]}'


def _from_text(text: str) -> Written:
    is_clean = len(text) < 200 and _CLEAN.fullmatch(text)  # most rows of a file
    if is_clean and _WORDS.isdisjoint(text.lower().split("/")):
        return Written(text.split("/"), True, ends_in_separator=text[-1] == "/" != text[-2])
    cleaned = plain(text, LONGEST_TEXT)
    if re.match(r"\s*(?:\[\s*)?\{", cleaned):
        from fastpuzzle._io.json_parser import parse_value

        try:
            parsed = parse_value(cleaned, 1)
        except InvalidInputError as error:
            raise InvalidInputError(f"the level is not one JSON object: {error}") from None
        return read_tubes(parsed)
    if (listed := read_list(text, TUBE.noun)) is not None:
        return Written(listed)
    lines = [line.strip() for line in cleaned.splitlines() if not _COMMENT.match(line.lstrip())]
    filled = [line for line in lines if line]
    if not filled:
        raise InvalidInputError("the level is empty")
    if len(filled) > 1:
        return _from_lines(lines)
    line = filled[0]
    if line[0] == line[-1] == "|":
        raise InvalidInputError("it is ambiguous whether the outer | are borders; split with /")
    tubes = _SEPARATOR.split(line) if _SEPARATOR.search(line) else line.split("|")
    if len(tubes) == 1:
        raise InvalidInputError(
            f"{brief(line)} is one tube; split tubes with /, as in {TUBE.example}, or give solve "
            "a file with one tube a line"
        )
    is_our_notation = "/" in line and ";" not in line
    ends_in_separator = not tubes[-1].strip() and all(map(str.strip, tubes[:-1]))
    return Written(_tokenise(tubes), is_our_notation, ends_in_separator=ends_in_separator)


def _from_lines(lines: list[str]) -> Written:
    """An empty line may be a tube, unless empty tubes are written in another way."""
    tubes, own = without_names([line for line in lines if line], TUBE)
    if (in_brackets := read_list_lines(tubes, TUBE.noun)) is not None:
        return Written(in_brackets, own=own)
    if any(_SEPARATOR.search(tube[:-1]) for tube in tubes):
        raise InvalidInputError(
            "several lines hold several tubes each; give one level, on one line or with one tube "
            "a line, or use batch for many"
        )
    written = _tokenise([tube.rstrip("/;") for tube in tubes])
    if not (own or all(lines) or any(map(_is_vacant, written))):
        raise InvalidInputError(
            "it is ambiguous whether the empty lines are tubes; write - for each empty tube, or "
            "take them out"
        )
    return Written(written, own=own)


def _from_object(fields: Mapping[Any, Any]) -> Written:
    values = {simplified(str(key)): value for key, value in fields.items()}
    lists = [
        key for key, value in values.items() if _is_list(value) and not TubesOptions.named(key)
    ]
    texts = [key for key, value in values.items() if isinstance(value, str) and _is_split(value)]
    keys = [key for key in (*lists, *texts) if key in _LEVEL_KEYS] or lists
    if len(keys) != 1:
        found = f"ambiguous: {', '.join(map(brief, keys[:4]))}" if keys else "not to be found"
        raise InvalidInputError(f'the object\'s tubes are {found}; put them under the key "tubes"')
    written = read_tubes(values[keys[0]])
    _check_counts(fields, written.stacks)
    own, others = dict(written.own), dict(written.other_keys)
    for key, value in fields.items():
        option = TubesOptions.named(str(key))
        if option is None:
            others[str(key)] = value
        elif option.role in ("problem", "moves") and not is_empty_cell(value):
            # A list under "empty" is one of empty tubes.
            own |= {} if option.name == "empty" and _is_list(value) else {option.name: value}
    return written._replace(own=own, other_keys=others)


def _from_tube_objects(tubes: Sequence[Mapping[Any, Any]]) -> Written:
    """Each tube is an object around its only list. Its other keys are judged as a level's are."""
    lists, capacities, others = [], list[object](), dict[str, object]()
    for tube in tubes:
        own = list(filter(_is_list, tube.values()))
        if len(own) != 1 or any(map(_is_list, own[0])) or _LEVEL_KEYS.intersection(tube):
            raise InvalidInputError(
                "this is a list of JSON objects, but not of tubes that each hold one list of "
                "balls; give one level, or use batch for many"
            )
        lists += own
        capacities.append(None)
        for key, value in tube.items():
            if TubesOptions.named(str(key)) is TubesOptions.declared["capacity"]:
                capacities[-1] = value
            elif value is not own[0] and not others.get(str(key)):
                others[str(key)] = value
    return Written(read_lists(lists, TUBE), other_keys=others, capacities=capacities)


def _check_counts(fields: Mapping[Any, Any], tubes: WrittenStacks) -> None:
    """An object may count tubes that it does not list."""
    colours = sum(not _is_vacant([label]) for label in set(chain(*tubes)))
    for key, value in fields.items():
        name = simplified(str(key))
        if type(value) is list and not any(value):
            value = len(value)
        if type(value) not in (int, str) or not re.fullmatch(
            "[1-9][0-9]?", brief(value).strip("'")
        ):
            continue
        lacks_spare = _SPARE_KEY.search(name) and len(tubes) < colours + int(value)
        if lacks_spare or (_TOTAL_KEY.fullmatch(name) and len(tubes) != int(value)):
            raise InvalidInputError(
                f"{brief(key)} seems to count tubes that are not listed; list each empty tube as "
                "[], and name a label that is no ball with --empty"
            )


def _is_vacant(tube: Sequence[object]) -> bool:
    return all(text in PADDING_SIGNS or is_padding(text, None) for text in map(str, tube))


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0


def _is_split(text: str) -> bool:
    return _SEPARATOR.search(text) is not None and not text.lstrip().startswith("{")


def names_between_commas(text: str) -> list[str]:
    """Split text at its commas into names, which may have spaces."""
    return [name for part in text.split(",") if (name := " ".join(part.split()))]


def _tokenise(tubes: Sequence[str]) -> WrittenStacks:
    """Split all tubes into balls: by names if any tube has several, or else by characters."""
    TUBE.check_count(len(tubes))
    texts = without_marks(list(tubes))
    if any("," in text for text in texts):
        return list(map(names_between_commas, texts))
    if any(map(has_names, texts)):
        return list(map(names_in, texts))
    if any(texts) and all(text.lower() in COLOUR_WORDS for text in texts if text):
        raise InvalidInputError(
            "it is ambiguous whether each word is one ball, or a ball for each letter; use the "
            f"list form, such as {write_list(list(map(names_in, texts)))[:200]}"
        )
    return list(map(characters_in, texts))
