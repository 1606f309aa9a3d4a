"""The dialects in which a board takes several lines: one grid, or grids one below the other."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from fastpuzzle._io.records import WHOLE_LINE
from fastpuzzle._model.errors import InvalidInputError, brief
from fastpuzzle._model.sniffer import Sniffer
from fastpuzzle._model.text import BARS, is_rule, without_comment

_MAX_SIDE = 100
_MAX_HELD_LINES = 5_000
_CELL = re.compile(rf"[^][()\s,;{BARS}]+")
_COUNT_LINE = re.compile(r"\s*(?:([0-9]{1,3})[\s,;]+([0-9]{1,3})[\s,;]+)?([0-9]{1,7})[\s,;]*")
_WORDS = re.compile(r"[^\W\d_]{2}")
_ONLY_COMMENT = re.compile(r"\s*(?:#(?![\s,;]+[0-9]|[A-Z/0]+[!?]|N/A).*)?")
_SIZE_LINE = re.compile(r"[0-9]{1,3}(?: ?[xX×] ?[0-9]{1,3}| [0-9]{1,3})")


class CountLine(NamedTuple):
    """A first line that announces the boards: COUNT, or WIDTH HEIGHT COUNT."""

    boards: int
    shape: tuple[int, int] | None


def read_count_line(line: str) -> CountLine | None:
    if not (match := _COUNT_LINE.fullmatch(_bare(line))):
        return None
    count = CountLine(int(match[3]), (int(match[2]), int(match[1])) if match[1] else None)
    return count if count.boards and min(count.shape or (2,)) > 1 else None


class OneGrid(NamedTuple):
    """The whole file is one record, which holds one board."""

    delimiter: str = WHOLE_LINE

    def reader(self, lines: Iterable[str], strict: bool) -> Iterator[list[str]]:
        rows = (line.rstrip("\r\n") for line in lines)
        # A # before numbers may be a malformed cell, so it is left to the board's parser.
        yield ["\n".join(row for row in rows if not _ONLY_COMMENT.fullmatch(row))]


class _GridLines(NamedTuple):
    """Lines with no gap or title between them, and the titles above them."""

    titles: list[str]
    rows: list[str]


class Grids(NamedTuple):
    """Each record is a board of `height` lines, after its title if the file has titles."""

    sniffer: Sniffer
    height: int
    width: int  # the usual number of cells in a line; 1 if nothing separates them
    stated: tuple[int, int] | None  # the rows and columns that the count line gives
    has_titles: bool
    heeds_gaps: bool  # an empty line ends a grid
    delimiter: str = WHOLE_LINE

    def reader(self, lines: Iterable[str], strict: bool) -> Iterator[list[str]]:
        """Unless `strict`, lines that do not divide into whole grids are split all the same."""
        for block in self.blocks(lines):
            yield from self._records(block, strict)

    def blocks(self, lines: Iterable[str]) -> Iterator[_GridLines]:
        block = _GridLines([], [])
        for line, following in pairwise(map(_bare, chain(lines, [""]))):
            rows = block.rows
            if not line.strip() or is_rule(line):
                is_border = bool(line.strip() and rows and re.search(f"[{BARS}]", rows[-1]))
                if not rows or is_border or not self.heeds_gaps:
                    continue
                yield block
                block = _GridLines([], [])
            elif (
                self.has_titles
                and self._is_title(line, following)
                and self._ends_grid(rows, line, following)
            ):
                if rows:
                    yield block
                    block = _GridLines([], [])
                block.titles.append(line.strip())
            else:
                rows.append(line)
                # One lost line shifts all later grids, so a block is kept whole unless it is huge.
                if len(rows) >= _MAX_HELD_LINES and not len(rows) % self.height:
                    yield block
                    block = _GridLines([], [])
        if block.rows:
            yield block
        elif block.titles:  # titles with no board below them are kept as an invalid row
            yield _GridLines([], [" ".join(block.titles)])

    def _is_title(self, line: str, following: str) -> bool:
        """Whether the line looks like words, a board's number or a board's size, and no row."""
        cells = _CELL.findall(line)
        if _WORDS.search(line):
            is_row = len(cells) == self.width == 1 and not line.rstrip().endswith(":")
            return not is_row and sum(map(str.isdigit, cells)) < max(2, self.width - 1)
        if _SIZE_LINE.fullmatch(line):  # the rows "2 3" and "2 x 3" match it too
            return cells[0] == cells[-1] or len(_CELL.findall(following)) != len(cells)
        return len(cells) == 1 and (self.width > 1 or len(cells[0].rstrip(".:")) < self.height)

    def _ends_grid(self, rows: list[str], title: str, following: str) -> bool:
        """Whether a line that looks like a title may end these rows.

        Within a grid, words are a malformed row. A number with no grid below it is a short row.
        """
        has_words = _WORDS.search(title)
        if rows and not has_words and (not following.strip() or _WORDS.search(following)):
            return False
        may_differ = len(rows) > self.height or not has_words
        return not len(rows) % self.height or (may_differ and self._is_board(rows))

    def _is_board(self, rows: list[str]) -> bool:
        """Whether the rows are one board, perhaps malformed. Two would repeat their tiles."""
        return len(rows) <= _MAX_SIDE and self.sniffer.score("\n".join(rows)) > 0

    def _records(self, block: _GridLines, strict: bool) -> Iterator[list[str]]:
        titles, rows = block
        height = self.height
        if height > 1 and len(rows) != height and (len(rows) < 2 * height or self._is_board(rows)):
            height = len(rows)
        if strict and len(rows) % height:
            raise InvalidInputError(
                f"the {len(rows)} lines from {brief(rows[0])} on do not divide into grids of "
                f"{height} rows; one is missing or extra"
            )
        for first in range(0, len(rows), height):
            grid = rows[first : first + height]
            text = self._size_of(grid, titles) + "\n".join(grid)
            yield [*[" ".join(titles)] * self.has_titles, text]
            titles = []

    def _size_of(self, grid: list[str], titles: list[str]) -> str:
        """The size to write before a board, so that part of a grid is not read as a board."""
        if titles and _SIZE_LINE.fullmatch(titles[-1]):
            return titles[-1] + "\n"
        width = len(_CELL.findall(grid[0]))
        if self.stated is not None:
            rows, cols = self.stated
            if self.height == 1:
                is_plain = self.sniffer.shape or rows * cols == width == rows**2
                return "" if is_plain else f"{cols}x{rows}:"
            if (len(grid), width) not in (self.stated, self.stated[::-1], (self.height, 1)):
                return f"{rows}x{cols}\n"
        elif len(grid) < self.height and width == self.width:
            return f"{self.height}x{width if width > 1 else len(grid[0].strip())}\n"
        return ""


def grid_dialects(lines: list[str], sniffer: Sniffer, count: CountLine | None) -> Iterator[Grids]:
    """Yield the dialects under which these lines may hold boards. They exclude any count line."""
    lines, stated = lines[: 6 * _MAX_SIDE], count and count.shape
    width = _usual_width([line for line in map(_bare, lines) if line.strip() and not is_rule(line)])
    if not 0 < width <= (_MAX_SIDE**2 if stated else _MAX_SIDE):
        return
    for has_titles in (False, True):
        found = list(Grids(sniffer, 1, width, stated, has_titles, True).blocks(lines))
        if has_titles and not any(block.titles for block in found):
            return
        blocks = [block.rows for block in found]
        lengths = Counter(map(len, blocks))
        usual = max(lengths, key=lambda length: (lengths[length], length), default=0)
        grids = [block for block in blocks if len(block) == usual and 1 < usual <= _MAX_SIDE]
        if len(blocks) > 1 and any(sniffer.score("\n".join(grid)) for grid in grids[:9]):
            # Where gaps or titles divide boards, no other division is guessed.
            yield Grids(sniffer, usual, _usual_width(grids[0]), stated, has_titles, True)
            continue
        rows = [row for block in blocks for row in block]
        heights = range(1 if stated else 2, min(len(rows), _MAX_SIDE) + 1)
        for height in _likely_heights(rows, heights, sniffer):
            yield Grids(sniffer, height, width, stated, has_titles, heeds_gaps=usual > 1)


def _usual_width(rows: list[str]) -> int:
    widths = sorted(len(_CELL.findall(row)) for row in rows)
    return widths[len(widths) * 2 // 3] if widths else 0


def _likely_heights(rows: list[str], heights: range, sniffer: Sniffer) -> list[int]:
    """The heights at which one of the first two grids looks like a board, best first."""
    score = {}
    for height in heights:
        grids = "\n".join(rows[:height]), "\n".join(rows[height : 2 * height])
        # A board has no tile twice, so a grid with many repeats is too tall already.
        cells = _CELL.findall(grids[0])
        if len(cells) > 20 and len(set(cells)) < 0.6 * len(cells):
            break
        score[height] = sum(map(sniffer.score, grids))
    # The top of a nearly solved grid is a board too, so the tallest is always tried.
    likely = sorted(filter(score.get, score), key=lambda height: (-score[height], -height))
    return list(dict.fromkeys([*likely[:2], *sorted(likely)[-1:]]))


def _bare(line: str) -> str:
    """The line without its comment. A spreadsheet saves an empty row as delimiters."""
    return without_comment(line).rstrip("\r\n") if line.strip(",;\r\n") else ""
