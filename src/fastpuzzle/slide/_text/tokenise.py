"""Splitting a board's text into rows of cells. A new way to write a board is added here.

A text can often be split in several ways, so each is yielded and none is checked. boards.py takes
the first that makes a board.
"""

import re
from collections.abc import Iterator
from typing import TypeAlias

from fastpuzzle._model.errors import InvalidInputError, brief
from fastpuzzle._model.text import BARS, is_rule, nesting
from fastpuzzle.slide._text.cells import MAX_CELLS, check_count
from fastpuzzle.slide._text.labels import PLACE_IN_ALPHABET

Tokens: TypeAlias = list[list[str]]  # rows of cells; a flat board has one row

_MAX_CHARACTER_CELLS = 64
_DIGITS_PAST_9 = {letter: str(9 + place) for letter, place in PLACE_IN_ALPHABET.items()}
_NUMPY_SCALAR = re.compile(r"(?:np|numpy)\.\w{1,12}\(([^()]{0,40})\)")
_WRAPPER = re.compile(r"(?:\w{1,8}\.)?(?:array|matrix|tensor)\((.*[\])])[^\])]*\)", re.DOTALL)
_BRACKETED = re.compile(r"[\[({]([^][(){}]*)[\])}]")


def tokenisations(lines: list[str]) -> Iterator[Tokens]:
    """Yield each way to split the lines into cells, the likeliest first."""
    if any(bracket in line for line in lines for bracket in "[](){}"):
        yield from _of_list("\n".join(lines))
    elif len(lines) > 1:
        rows = [row.rstrip("/") for row in _without_borders(lines)]
        yield from _of_rows(rows)
        yield from _with_gap(rows)
    elif re.fullmatch(r"0[xX][0-9a-fA-F]{15,16}", lines[0].strip()):
        yield _characters([lines[0].strip()[2:].zfill(16)])
    else:
        rows = _split(lines[0], "[/|]")
        if len(rows) == 1 and ";" in rows[0]:
            yield from _of_rows(_without_empty_end(_split(rows[0], ";")))
        yield from _of_rows([row.replace(";", ",") for row in _without_empty_end(rows)])


def _without_borders(lines: list[str]) -> list[str]:
    """The rows of a drawn grid, with commas in place of the bars between its cells."""
    rows = [re.sub(f"[{BARS}]", "|", line) for line in lines if not is_rule(line)] or [""]
    if all(re.fullmatch(r"\s*\|.*\|\s*", row) for row in rows):
        rows = [row.strip()[1:-1] for row in rows]
        if not all(row[:1] == row[-1:] == "|" for row in rows):
            return [re.sub("[|;]", ",", row) for row in rows]
    return [re.sub("[|;]", ",", row.strip("|")) for row in rows]


def _of_rows(rows: list[str]) -> Iterator[Tokens]:
    """Split rows at commas, tabs, spaces, - or _, or else into single characters."""
    check_count(len(rows))
    whole = "".join(rows)
    if separator := next((mark for mark in ",\t" if mark in whole), None):
        tokens = [_split(row, separator) for row in rows]
        yield tokens
        yield [_without_empty_end(row) for row in tokens]
        # A blank at the end of a row, in a file whose rows also end in separators.
        width = max(len(_without_empty_end(row)) for row in tokens)
        for kept in (width, width + 1):
            if not any(cell.strip() for row in tokens for cell in row[kept:]):
                yield [row[:kept] for row in tokens]
        # One empty cell amid a flat board is its blank, unless it has another.
        inner = [cell.strip() for cell in _without_empty_end(tokens[0])[1:]]
        if len(rows) > 1 or inner.count("") != 1 or re.search(r"\b0\b|-1|[xX_.*]", whole):
            yield [_split(row.replace(",", " ").strip(), r"\s+") for row in rows]
        return
    words = [_split(row.strip(), r"\s+") for row in rows]
    spaced = any(len(row) > 1 for row in words)
    if spaced:
        yield words
    for joint in "-_":
        if whole.count(joint) > 1:
            yield [_split(row.strip(), joint) for row in rows]
            if spaced and len(rows) == 1:
                yield [_split(word, joint) for word in words[0]]
    if len(whole) <= _MAX_CHARACTER_CELLS:
        yield _characters(rows)
        yield _characters([row.strip() for row in rows])
        if spaced:  # a space for the blank, between spaces
            yield [row.split(" ") for row in rows]
            if not any(row[1::2].strip() for row in rows):
                yield _characters([row[::2] for row in rows])
            if len(rows) == 1 and len({len(word) for word in words[0]}) == 1:
                yield _characters(words[0])
    if not spaced:
        yield [[row.strip() for row in rows]]


def _with_gap(rows: list[str]) -> Iterator[Tokens]:
    """Split an aligned grid whose blank is a gap: one row has nothing under one column."""
    spans = [[word.span() for word in re.finditer(r"\S+", row)] for row in rows]
    width = max(map(len, spans))
    short = [number for number, row in enumerate(spans) if len(row) < width]
    if len(short) != 1 or len(spans[short[0]]) != width - 1:
        return
    own = spans.pop(short[0])
    # The characters that all the cells of a column cover, however they are aligned.
    cores = [
        (max(start for start, _ in column), min(end for _, end in column))
        for column in zip(*spans, strict=True)
    ]
    under = [[c for c, (a, b) in enumerate(cores) if a < end and start < b] for start, end in own]
    gaps = set(range(width)).difference(*under)
    if len(gaps) != 1 or any(len(found) != 1 for found in under) or any(a >= b for a, b in cores):
        return
    gap = gaps.pop()
    # A row that merely stops short may have lost any of its cells, unless padding holds them.
    if len(rows[short[0]]) > cores[gap][0] or any("  " in row.strip() for row in rows):
        tokens = [row.split() for row in rows]
        tokens[short[0]].insert(gap, "")
        yield tokens


def _of_list(text: str) -> Iterator[Tokens]:
    """Split a printed list, tuple or array."""
    text = _NUMPY_SCALAR.sub(r"\1", text.strip().rstrip(",;"))
    if wrapped := _WRAPPER.fullmatch(text):
        text = wrapped[1]
    depth = nesting(text, 2)
    if depth < 0:
        raise InvalidInputError("the brackets do not pair up")
    if depth > 2:
        raise InvalidInputError("the brackets are nested too deep: a board is a list of rows")
    if "..." in text:
        raise InvalidInputError("the array was printed with ... in place of some cells")
    if stray := _BRACKETED.sub("", text).strip("[](){},; \t\n"):
        raise InvalidInputError(f"{brief(stray)} stands outside the rows' brackets")
    rows = _BRACKETED.findall(text)
    if len(rows) == 1 and ";" in rows[0]:  # as MATLAB writes it
        rows = _split(rows[0], ";")
    check_count(len(rows))
    tokens = [
        _split(row, ",") if "," in row else re.findall(r"'[^']*'|\"[^\"]*\"|\S+", row)
        for row in rows
    ]
    for cells in (tokens, [_without_empty_end(row) for row in tokens]):
        yield [[cell.strip().strip("'\"") for cell in row] for row in cells]


def _split(text: str, separator: str) -> list[str]:
    parts = re.split(separator, text, maxsplit=2 * MAX_CELLS)
    check_count(len(parts) // 2 + 1)
    return parts


def _without_empty_end(cells: list[str]) -> list[str]:
    end = len(cells)
    while end > 1 and not cells[end - 1].strip():
        end -= 1
    return cells[:end]


def _characters(rows: list[str]) -> Tokens:
    """Make each character a cell. Among digits, A is 10 and so on, up to the number of cells."""
    whole = "".join(rows)
    if sum(digit in whole for digit in "123456789") < 5:
        return [list(row) for row in rows]
    digits = {letter: value for letter, value in _DIGITS_PAST_9.items() if int(value) <= len(whole)}
    return [[digits.get(character, character) for character in row] for row in rows]
