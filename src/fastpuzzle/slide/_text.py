"""Boards written as text.

A text is cut into cells in a few ways, untrimmed first. The first cut that yields each tile
exactly once, in a shape that fits, is the board.
"""

import math
import re
from collections.abc import Iterator
from typing import TypeAlias

from fastpuzzle._shared.errors import InvalidInputError, PuzzleError, brief
from fastpuzzle._shared.text import nesting, plain
from fastpuzzle.slide._board import Board, Shape, flat_shape, read_shape, shape_text
from fastpuzzle.slide._cells import MOST_CELLS, board_from_cells, board_from_rows, check_count

Cut: TypeAlias = list[list[str]]  # a flat board has one row

_SIZE_LINE = re.compile(r"\s*\d{1,3}(\s*[xX×]\s*\d{1,3})?[\s,;]*")
_HEX_DIGITS = {letter: str(int(letter, 16)) for letter in "abcdefABCDEF"}
_NUMPY_SCALAR = re.compile(r"(?:np|numpy)\.\w{1,12}\(([^()]{0,40})\)")
_WRAPPER = re.compile(r"(?:\w{1,8}\.)?(?:array|matrix|tensor)\((.*[\])])[^\])]*\)", re.DOTALL)
_BRACKETED = re.compile(r"[\[({]([^][(){}]*)[\])}]")


def board_from_text(text: str, shape: Shape | None = None, nine_digits: bool = False) -> Board:
    """`nine_digits` says that the text's neighbours in a column are boards of nine digits.

    A flat board comes back without its shape, even one that `shape` does not fit.
    """
    lines = _without_comments(plain(text))
    if not lines:
        raise InvalidInputError("the board is empty")
    if len(lines) > 1:
        return _read_lines(lines, shape)
    word = lines[0].strip()
    if re.fullmatch(r"\d[.,]\d+[eE]\+\d+", word):
        raise InvalidInputError(
            f"{brief(word)} is a board that a spreadsheet rounded; format the column as text"
        )
    if digits := re.fullmatch(r"([0-9]{4,9})\.0+", word):  # from a column of floats
        lines[0] = word = digits[1]
    board = _read_body(lines, shape)
    if len(word) == 8 and sorted(word) == list("12345678") and not _fits(board, shape):
        if nine_digits:
            return board_from_cells(["0", *word])
        raise InvalidInputError(
            f"{word} is ambiguous: either a leading 0 was dropped, as spreadsheets do, or a "
            f"trailing space; write 0{word} or {word}0"
        )
    return board


def is_one_grid(text: str) -> bool:
    """Whether several lines are the rows of one board, be it a faulty one."""
    lines = _without_comments(plain(text))
    if not 2 <= len(lines) <= 101:
        return False
    try:
        _read_lines(lines, None)
    except PuzzleError:
        rows = [re.findall(r"[^\s,;]+", line) for line in lines[_has_size_line(lines) :]]
        cells = [cell for row in rows for cell in row]
        numbers = {int(cell) for cell in cells if re.fullmatch("[0-9]{1,4}", cell)}
        tiles = sum(number <= len(cells) for number in numbers)
        widths = sorted(map(len, rows))
        is_even = len(rows) > 1 and widths[0] > 1 and widths[-1] - widths[0] <= 2
        return is_even and tiles > 0.75 * len(cells)
    return True


def _without_comments(text: str) -> list[str]:
    lines = (line.partition("#")[0] for line in text.splitlines())
    return [line for line in lines if line.strip()]


def _has_size_line(lines: list[str]) -> bool:
    if len(lines) < 2 or not _SIZE_LINE.fullmatch(lines[0]):
        return False
    # "12" above "30" is a row, and so is "1x2" above "345".
    first, second = lines[0].strip(), lines[1].strip()
    return len(first) != len(second) or (len(first) > 1 and not second.isalnum())


def _read_lines(lines: list[str], shape: Shape | None) -> Board:
    if not _has_size_line(lines):
        return _read_body(lines, shape)
    try:
        size = read_shape(lines[0].strip(" \t,;"))
        return _sized(_read_body(lines[1:], size), size)
    except PuzzleError as error:
        try:
            return _read_body(lines, shape)
        except PuzzleError:
            raise error from None


def _sized(board: Board, size: Shape) -> Board:
    if board.cols and board.shape != size:
        raise InvalidInputError(
            f"the size line says {shape_text(size)} but the rows make {shape_text(board.shape)}"
        )
    return Board(board.tiles, flat_shape(len(board.tiles), size)[1])


def _fits(board: Board, shape: Shape | None) -> bool:
    cells = len(board.tiles)
    return board.cols > 0 or cells == (math.prod(shape) if shape else math.isqrt(cells) ** 2)


def _read_body(lines: list[str], shape: Shape | None) -> Board:
    bracketed = any(bracket in line for line in lines for bracket in "[](){}")
    faults: list[tuple[bool, InvalidInputError]] = []
    misfits = []
    for cut in _cuts_of_list("\n".join(lines)) if bracketed else _cuts(lines):
        try:
            board = board_from_rows(cut) if len(cut) > 1 else board_from_cells(cut[0])
        except InvalidInputError as error:
            faults.append((_has_board_shape(cut), error))
            continue
        if _fits(board, shape):
            return board
        misfits.append(board)
    if misfits:
        return misfits[0]
    # The first cut with a likely shape is the one that the writer meant.
    raise max(faults, key=lambda fault: fault[0])[1]


def _has_board_shape(cut: Cut) -> bool:
    width = len(cut[0])
    if len(cut) == 1:
        return width >= 4 and math.isqrt(width) ** 2 == width
    return width > 1 and all(len(row) == width for row in cut)


def _cuts(lines: list[str]) -> Iterator[Cut]:
    if len(lines) == 1 and re.fullmatch(r"0[xX][0-9a-fA-F]{15,16}", lines[0].strip()):
        yield [_characters(lines[0].strip()[2:].zfill(16))]
        return
    if len(lines) > 1:
        # A grid may be drawn with bars between its cells.
        rows = [re.sub("[|;]", ",", line.strip("|")) for line in lines]
        rows = [row.rstrip("/") for row in rows]
    else:
        rows = _split(lines[0], "[/|]")
        if len(rows) == 1 and ";" in rows[0]:
            yield from _cuts_of_rows(_without_empty_end(_split(rows[0], ";")))
        rows = [row.replace(";", ",") for row in _without_empty_end(rows)]
    yield from _cuts_of_rows(rows)


def _cuts_of_rows(rows: list[str]) -> Iterator[Cut]:
    check_count(len(rows))
    whole = "".join(rows)
    if separator := next((mark for mark in ",\t" if mark in whole), None):
        cut = [_split(row, separator) for row in rows]
        yield cut
        yield [_without_empty_end(row) for row in cut]
        # A blank at the end of a row, in a file whose rows also end in separators.
        width = max(len(_without_empty_end(row)) for row in cut)
        for kept in (width, width + 1):
            if not any(cell.strip() for row in cut for cell in row[kept:]):
                yield [row[:kept] for row in cut]
        yield [_split(row.replace(",", " ").strip(), r"\s+") for row in rows]
        return
    words = [_split(row.strip(), r"\s+") for row in rows]
    spaced = any(len(row) > 1 for row in words)
    if spaced:
        yield words
    if len(whole) <= 64:
        yield [_characters(row) for row in rows]
        yield [_characters(row.strip()) for row in rows]
        if spaced:  # a space for the blank, between spaces
            yield [row.split(" ") for row in rows]
            if not any(row[1::2].strip() for row in rows):
                yield [list(row[::2]) for row in rows]
            if len(rows) == 1 and len({len(word) for word in words[0]}) == 1:
                yield [_characters(word) for word in words[0]]
    if not spaced:
        yield [[row.strip() for row in rows]]


def _cuts_of_list(text: str) -> Iterator[Cut]:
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
    cut = [
        _split(row, ",") if "," in row else re.findall(r"'[^']*'|\"[^\"]*\"|\S+", row)
        for row in rows
    ]
    for cells in (cut, [_without_empty_end(row) for row in cut]):
        yield [[cell.strip().strip("'\"") for cell in row] for row in cells]


def _split(text: str, separator: str) -> list[str]:
    parts = re.split(separator, text, maxsplit=2 * MOST_CELLS)
    check_count(len(parts) // 2 + 1)
    return parts


def _without_empty_end(cells: list[str]) -> list[str]:
    end = len(cells)
    while end > 1 and not cells[end - 1].strip():
        end -= 1
    return cells[:end]


def _characters(text: str) -> list[str]:
    if len(text) in (4, 12, 15, 16) and any(map(str.isdigit, text)):
        return [_HEX_DIGITS.get(character, character) for character in text]
    return list(text)
