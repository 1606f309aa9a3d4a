"""Telling a board in some columns from a fragment of a larger one, which is often a board too."""

import re
from statistics import fmean

from fastpuzzle._io.detect.columns import picked
from fastpuzzle._io.detect.layout import Layout, Record
from fastpuzzle._io.records import Delimited
from fastpuzzle._model.puzzle import Sniffer

LIKE_A_BOARD = 0.65

_WORD = re.compile(r"[\w.]+")
_NAME = re.compile(r"[^\W\d].+|[0-9]+[.:)]|")  # as no tile is written
_ROWS_JUDGED = 8


def takes_fragments(
    layout: Layout, body: list[Record], held: int, lines: list[str], puzzle: Sniffer
) -> bool:
    """Whether the boards, of which `held` rows have a sound one, are parts of their lines' own."""
    start = layout.columns.start
    others = [column for column in range(len(layout.names)) if column not in start]
    if not (others and body) or _has_true_header(layout, lines, puzzle):
        return False
    is_delimited, is_all_held = isinstance(layout.dialect, Delimited), held == len(body)
    body = body[:_ROWS_JUDGED]
    left_out = [picked(record.cells, others) for record in body]
    words = max(len(_WORD.findall(" ".join(cells))) for cells in left_out)
    # A lone line of 17 numbers is a faulty board.
    if held < 2 and not is_delimited:
        are_names = all(_NAME.fullmatch(cell.strip()) for cells in left_out for cell in cells)
        return not are_names or not any(map(str.isdigit, "".join(picked(body[0].cells, start))))
    if words == len(body) == 1 and len(start) > 1:
        extra = "".join(left_out[0]).strip()
        return len(extra) == 1 or extra in map(str, range(len(start) + 2))
    if words < 1 + is_delimited:  # a delimiter sets one number apart
        return False
    as_whole = [puzzle.score(lines[record.end_line - 1]) for record in body]
    if 2 * as_whole.count(1) >= len(body) + is_all_held:
        return True
    # A board and one number more is always like a larger board, and with two it often is.
    least = 2 if held < 2 else 3
    going_on = sum(
        _go_on(picked(record.cells, start), cells, least)
        for record, cells in zip(body, left_out, strict=True)
    )
    return fmean(as_whole) >= LIKE_A_BOARD and 2 * going_on > len(body)


def _has_true_header(layout: Layout, lines: list[str], puzzle: Sniffer) -> bool:
    """A first row that is like a board is no header, unless it numbers the cells."""
    names = [name.strip() for name in picked(layout.names, layout.columns.start)]
    is_numbering = "".join(names[:4]).lower() in ("0123", "1234", "abcd") and "_" not in names
    return layout.has_header and (is_numbering or not puzzle.score(lines[layout.first_line - 1]))


def further_tiles(inside: list[str], outside: list[str]) -> int:
    """How many of the cells left out could be the further tiles of a larger board."""
    tiles, rest = (_WORD.findall(" ".join(cells)) for cells in (inside, outside))
    further = set(rest) - set(tiles)
    if any(map(str.isdigit, tiles)):
        further &= {"x", "_", *map(str, range(len(tiles) + len(rest) + 1))}
    return len(further)


def _go_on(inside: list[str], outside: list[str], least: int) -> bool:
    """Whether all the cells left out are such, but for a fault."""
    count = len(_WORD.findall(" ".join(outside)))
    return count >= least and further_tiles(inside, outside) >= count - 1 - count // 8
