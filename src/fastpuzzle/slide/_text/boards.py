"""Parsing a board from text: its comments, its size line, and the choice among tokenisations.

The board is the first tokenisation that has each tile exactly once, in a shape that fits. If there
is none, the error is that of the tokenisation which comes nearest.
"""

import math
import re
from contextlib import suppress

from fastpuzzle._model.errors import InvalidInputError, PuzzleError, brief
from fastpuzzle._model.text import plain, without_comment
from fastpuzzle.slide._rules import Board, Shape, fits, flat_shape, read_shape, shape_text
from fastpuzzle.slide._text.cells import board_from_cells, board_from_rows
from fastpuzzle.slide._text.labels import BLANK_SIGNS, Convention, is_run, share_of_tiles
from fastpuzzle.slide._text.tokenise import Tokens, tokenisations

_SIZE_LINE = re.compile(r"\s*(\d{1,3})(?:\s*([xX×,\s])\s*(\d{1,3}))?[\s,;]*")
_SIZE_PREFIX = re.compile(r"\s*(\d{1,3})[xX×](\d{1,3}):")
_START_TITLE = re.compile(r"[#\s]*(?:start|initial|from|board)[a-z :=]*", re.IGNORECASE)
_GOAL_TITLE = re.compile(r"[#\s]*(?:goal|target|final|end|to)[a-z :=]*", re.IGNORECASE)
_MIN_SHARE = 0.75  # text with a smaller share of a board's tiles is not even a malformed board


def board_from_text(text: str, convention: Convention) -> Board:
    """Parse a board. A flat one comes back without a shape, even if the given shape is wrong."""
    lines, size = _lines_and_size(text)
    if not lines:
        raise InvalidInputError("the board is empty")
    if size is not None:
        return _sized(_read_body(lines, convention._replace(shape=size)), size)
    if len(lines) > 1:
        return _read_lines(lines, convention)
    word = lines[0].strip()
    if re.fullmatch(r"\d[.,]\d+[eE]\+\d+", word):
        raise InvalidInputError(
            f"{brief(word)} is a board that a spreadsheet rounded; format the column as text"
        )
    if digits := re.fullmatch(r"([0-9]{4,9})\.0+", word):  # from a column of floats
        lines[0] = word = digits[1]
    if len(word) == 8 and sorted(word) == list("12345678"):
        return _read_eight_digits(lines[0], convention)
    return _read_body(lines, convention)


def malformed_score(text: str, shape: Shape | None) -> float:
    """The share of its tiles that a malformed board has, or 0 if the text is no board at all."""
    try:
        lines, size = _lines_and_size(text)
        bodies = [lines or [""], *[lines[1:]] * _has_size_line(lines)]
        found = (tokens for body in bodies for tokens in tokenisations(body))
        return max((_score(tokens, size or shape) for tokens in found), default=0)
    except PuzzleError:
        return 0


def holds_several(text: str, convention: Convention) -> bool:
    """Whether the text ends in two boards of one height."""
    lines = [line for line in text.splitlines() if line.strip()]
    for height in range(1, min(len(lines) // 2, 10) + 1):
        with suppress(PuzzleError):
            board_from_text("\n".join(lines[-height:]), convention)
            board_from_text("\n".join(lines[-2 * height : -height]), convention)
            return True
    return False


def start_and_goal(text: str, convention: Convention) -> tuple[str, str] | None:
    """Split a text that is two grids of one shape, each perhaps under a title. Else None."""
    lines = [line for line in text.splitlines() if line.strip()]
    start, goal = lines[: len(lines) // 2], lines[len(lines) // 2 :]
    if len(start) > 2 and _START_TITLE.fullmatch(start[0]) and _GOAL_TITLE.fullmatch(goal[0]):
        start, goal = start[1:], goal[1:]
    if len(start) < 2 or "#" in "".join(start + goal):  # a comment may say that they are not
        return None
    grids = "\n".join(start), "\n".join(goal)
    with suppress(PuzzleError):
        first, second = (board_from_text(grid, convention) for grid in grids)
        is_alike = (first.cols, len(first.tiles)) == (second.cols, len(second.tiles))
        if first.cols and is_alike and first.labels == second.labels:
            return grids
    return None


def _lines_and_size(text: str) -> tuple[list[str], Shape | None]:
    """The lines without comments, and the size from a game identifier's WIDTHxHEIGHT: prefix."""
    text, size = plain(text), None
    if prefix := _SIZE_PREFIX.match(text):
        text, size = text[prefix.end() :], read_shape((int(prefix[2]), int(prefix[1])))
    lines = [line for line in text.splitlines() if line.strip()]
    if ("#" in text or "```" in text) and not _has_hash_for_a_cell(lines):
        lines = [line for line in map(without_comment, lines) if line.strip()]
    return lines, size


def _has_hash_for_a_cell(lines: list[str]) -> bool:
    """Whether a # is a mistyped cell. Taken for a comment, it could leave a smaller board."""
    comment = "\n".join(line.partition("#")[2] for line in lines)
    if len(re.findall("[0-9]+", comment)) < 2 or any(map(str.isalpha, comment)):
        return False
    try:
        likely = (tokens for tokens in tokenisations(lines) if all(_likelihood(tokens)))
        return any(cell.strip() == "#" for tokens in likely for row in tokens for cell in row)
    except PuzzleError:
        return False


def _read_eight_digits(line: str, convention: Convention) -> Board:
    """Parse the digits 1 to 8: a 3x3 board that has lost a leading 0 or a trailing space."""
    word = line.strip()
    if convention.shape and fits(8, convention.shape):
        return _read_body([line], convention)
    if convention.blank is None:
        board = _read_body([line], convention)
        if board.has_shape(convention.shape):
            return board
    if convention.nine_digits or convention.blank is not None:
        return board_from_cells(["0", *word], convention)
    raise InvalidInputError(
        f"{word} is ambiguous: either a leading 0 was dropped, as spreadsheets do, or a "
        f"trailing space; write 0{word} or {word}0"
    )


def _has_size_line(lines: list[str]) -> bool:
    if len(lines) < 2 or not (size := _SIZE_LINE.fullmatch(lines[0])):
        return False
    first, second = lines[0].strip(), lines[1].strip()
    if size[2] and size[2] not in "xX×":  # two numbers may as well be a row
        cells = len(re.findall(r"[^\s,;|]+", "\n".join(lines[1:])))
        return min(int(size[1]), int(size[3])) > 1 and (
            cells >= 2 * len(lines) - 1
            or cells == int(size[1]) * int(size[3])
            or cells == len(lines) - 1
        )
    # "12" above "30" is a row, and so is "1x2" above "345".
    return len(first) != len(second) or (len(first) > 1 and not second.isalnum())


def _read_lines(lines: list[str], convention: Convention) -> Board:
    if not _has_size_line(lines):
        return _read_body(lines, convention)
    try:
        return _read_below_size(lines[0], lines[1:], convention)
    except PuzzleError as error:
        try:
            return _read_body(lines, convention)
        except PuzzleError:
            if len(lines[0].strip()) == len(lines[1].strip()):  # it was a row after all
                raise
            raise error from None


def _read_below_size(line: str, body: list[str], convention: Convention) -> Board:
    stated = _SIZE_LINE.fullmatch(line)
    assert stated is not None
    size = read_shape((int(stated[1]), int(stated[3] or stated[1])))
    board = _read_body(body, convention._replace(shape=size))
    # Two bare numbers come in either order, and the rows show which.
    is_turned = board.cols and board.shape == size[::-1] and stated[2] not in tuple("xX×")
    return board if is_turned else _sized(board, size)


def _sized(board: Board, size: Shape) -> Board:
    if board.cols and board.shape != size:
        raise InvalidInputError(
            f"the size line says {shape_text(size)} but the rows make {shape_text(board.shape)}"
        )
    return board._replace(cols=flat_shape(len(board.tiles), size)[1])


def _read_body(lines: list[str], convention: Convention) -> Board:
    """Parse lines that have no size line, by trying each tokenisation."""
    errors: list[tuple[Tokens, InvalidInputError]] = []
    of_other_shapes = []
    for tokens in tokenisations(lines):
        try:
            if len(tokens) > 1:
                board = board_from_rows(tokens, convention)
            else:
                board = board_from_cells(tokens[0], convention)
            _check_is_no_prose(board, lines, convention)
        except InvalidInputError as error:
            errors.append((tokens, error))
            continue
        if board.has_shape(convention.shape):
            return board
        of_other_shapes.append(board)
    if of_other_shapes:
        return of_other_shapes[0]
    raise max(errors, key=lambda failed: _likelihood(failed[0]))[1]


def _check_is_no_prose(board: Board, lines: list[str], convention: Convention) -> None:
    """Refuse ordinary words, which would otherwise be a board whose blank is a space."""
    labels = board.labels
    if labels is None or isinstance(labels[1], int) or convention.any_labels or is_run(labels):
        return
    if labels[0] not in BLANK_SIGNS and convention.blank is None:
        raise InvalidInputError(
            "this is not a board of numbers, and a board of words needs _ for its blank, or "
            "blank= (--blank)"
        )
    if not board.cols and len(lines[0].strip()) <= len(labels):
        raise InvalidInputError("letters that do not run from A need / between their rows")


def _likelihood(tokens: Tokens) -> tuple[bool, bool]:
    """Whether the tokens have most of a board's tiles, and whether they have a board's shape."""
    width = len(tokens[0])
    if len(tokens) == 1:
        has_shape = width >= 4 and fits(width, None)
    else:
        has_shape = width > 1 and all(len(row) == width for row in tokens)
    return share_of_tiles([cell for row in tokens for cell in row]) >= _MIN_SHARE, has_shape


def _score(tokens: Tokens, shape: Shape | None) -> float:
    cells = [cell for row in tokens for cell in row]
    share, widths = share_of_tiles(cells), sorted(map(len, tokens))
    if len(tokens) > 1:
        has_shape = widths[-1] > 1 and widths[-1] - widths[0] <= 2
    elif shape or fits(len(cells), None):
        has_shape = fits(len(cells), shape)
    else:  # without a shape to go by, it takes all tiles but one
        is_oblong = any(len(cells) % rows == 0 for rows in range(2, math.isqrt(len(cells)) + 1))
        has_shape = is_oblong and round(share * len(cells)) >= len(cells) - 1
    return share if has_shape and share >= _MIN_SHARE else 0
