"""Telling a board among other columns from a fragment of a larger board.

The first cells of a board are often a smaller board: a 4x4 may begin 1 2 3 0.
"""

import math
import re

from fastpuzzle._io.detect.columns import picked
from fastpuzzle._io.detect.layout import Layout, Record
from fastpuzzle._io.records import Delimited
from fastpuzzle._model.sniffer import Sniffer

BOARD_SCORE = 0.65  # text with this score is probably a board, perhaps a malformed one

_WORD = re.compile(r"[\w.]+")
_NAME = re.compile(r"[^\W\d].+|[0-9]+[.:)]|")  # no tile is written like this
_SNIFFED_ROWS = 8


def takes_fragments(
    layout: Layout, body: list[Record], valid: int, lines: list[str], sniffer: Sniffer
) -> bool:
    """Whether the layout's boards are only parts of larger boards that fill their lines.

    `valid` is the number of rows in `body` that have a valid board under this layout.
    """
    start = layout.columns.start
    others = [column for column in range(len(layout.names)) if column not in start]
    if not (others and body) or _has_true_header(layout, lines, sniffer):
        return False
    is_delimited, are_all_valid = isinstance(layout.dialect, Delimited), valid == len(body)
    body = body[:_SNIFFED_ROWS]
    left_out = [picked(record.cells, others) for record in body]
    words = max(len(_WORD.findall(" ".join(cells))) for cells in left_out)
    # A lone line of 17 numbers is a malformed board.
    if valid < 2 and not is_delimited:
        are_names = all(_NAME.fullmatch(cell.strip()) for cells in left_out for cell in cells)
        return not are_names or not any(map(str.isdigit, "".join(picked(body[0].cells, start))))
    if words == len(body) == 1 and len(start) > 1:
        extra = "".join(left_out[0]).strip()
        return len(extra) == 1 or extra in map(str, range(len(start) + 2))
    if words < 1 + is_delimited:  # one number behind a delimiter is a column of its own
        return False
    as_whole = [sniffer.score(lines[record.end_line - 1]) for record in body]
    if 2 * as_whole.count(1) >= len(body) + are_all_valid:
        return True
    # A board and one more number always looks like a larger board. With two it often does.
    least = 2 if valid < 2 else 3
    extended = sum(
        _extends(picked(record.cells, start), cells, least)
        for record, cells in zip(body, left_out, strict=True)
    )
    return math.fsum(as_whole) / len(body) >= BOARD_SCORE and 2 * extended > len(body)


def _has_true_header(layout: Layout, lines: list[str], sniffer: Sniffer) -> bool:
    """Whether there is a header, and it numbers the cells or does not look like a board."""
    names = [name.strip() for name in picked(layout.names, layout.columns.start)]
    is_numbering = "".join(names[:4]).lower() in ("0123", "1234", "abcd") and "_" not in names
    return layout.has_header and (is_numbering or not sniffer.score(lines[layout.first_line - 1]))


def further_tiles(inside: list[str], outside: list[str]) -> int:
    """How many of the cells `outside` a board could be the other tiles of a larger board."""
    tiles, rest = (_WORD.findall(" ".join(cells)) for cells in (inside, outside))
    further = set(rest) - set(tiles)
    if any(map(str.isdigit, tiles)):
        further &= {"x", "_", *map(str, range(len(tiles) + len(rest) + 1))}
    return len(further)


def _extends(inside: list[str], outside: list[str], least: int) -> bool:
    """Whether `least` or more cells are `outside` a board, and nearly all could be its tiles."""
    count = len(_WORD.findall(" ".join(outside)))
    return count >= least and further_tiles(inside, outside) >= count - 1 - count // 8
