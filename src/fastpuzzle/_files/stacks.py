"""Files that hold boards one below the other, as grids or a line each, perhaps under a count."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, product
from typing import NamedTuple

from fastpuzzle._files.records import WHOLE_LINE, Reader
from fastpuzzle._shared.columns import GOAL_NAMES, Appearance, simplified
from fastpuzzle._shared.errors import InvalidInputError, brief
from fastpuzzle._shared.text import BARS, is_rule, without_comment

_TALLEST = 100
_MOST_HELD_LINES = 5_000
_CELL = re.compile(rf"[^][()\s,;{BARS}]+")
_COUNT_LINE = re.compile(r"\s*(?:([0-9]{1,3})[\s,;]+([0-9]{1,3})[\s,;]+)?([0-9]{1,7})[\s,;]*")
_ONLY_COMMENT = re.compile(r"\s*(?:#(?![\s,;]+[0-9]|[A-Z/0]+[!?]|N/A).*)?")
_SIZE_LINE = re.compile(r"([0-9]{1,3})(?: ?[xX×] ?[0-9]{1,3}| [0-9]{1,3})")


class CountLine(NamedTuple):
    """COUNT, or WIDTH HEIGHT COUNT."""

    boards: int
    shape: tuple[int, int] | None


def read_count_line(line: str) -> CountLine | None:
    if not (match := _COUNT_LINE.fullmatch(_bare(line))):
        return None
    return CountLine(int(match[3]), (int(match[2]), int(match[1])) if match[1] else None)


class OneGrid(NamedTuple):
    """All lines are one record."""

    delimiter: str = WHOLE_LINE

    def reader(self, lines: Iterable[str], strict: bool) -> Reader:
        held = [line.rstrip("\r\n") for line in lines]
        # A # before numbers may be a faulty cell, which is for the board's reader to judge.
        grid = "\n".join(line for line in held if not _ONLY_COMMENT.fullmatch(line))
        return Reader(iter([(len(held), [grid])]))


class _Block(NamedTuple):
    """Rows with no gap or title between them, each with its line."""

    titles: list[str]
    rows: list[tuple[int, str]]


class Stack(NamedTuple):
    """Its records are a board, after a title if the file has those."""

    puzzle: Appearance
    height: int
    width: int  # the cells that a line plainly splits into; 1 if they are joined
    stated: tuple[int, int] | None  # the rows and columns that the count line gives
    has_titles: bool
    heeds_gaps: bool
    delimiter: str = WHOLE_LINE

    def reader(self, lines: Iterable[str], strict: bool) -> Reader:
        """Unless `strict`, lines that do not divide into boards are cut all the same."""
        blocks = self._blocks(lines)
        return Reader(record for block in blocks for record in self._records(block, strict))

    def _blocks(self, lines: Iterable[str]) -> Iterator[_Block]:
        block = _Block([], [])
        for number, whole_line in enumerate(lines, 1):
            line, rows = _bare(whole_line), block.rows
            if not line.strip() or is_rule(line):
                is_border = bool(line.strip() and rows and re.search(f"[{BARS}]", rows[-1][1]))
                if not rows or is_border or not self.heeds_gaps:
                    continue
                yield block
                block = _Block([], [])
            elif self.has_titles and self._is_title(line) and self._ends_grid(rows, line):
                if rows:
                    yield block
                    block = _Block([], [])
                block.titles.append(line.strip())
            else:
                rows.append((number, line))
                # A block is judged whole if it can be held, as one lost line shifts all the rest.
                if len(rows) >= _MOST_HELD_LINES and not len(rows) % self.height:
                    yield block
                    block = _Block([], [])
        if block.rows:
            yield block
        elif block.titles:  # of no board, so they are kept as a faulty one
            yield _Block([], [(number, " ".join(block.titles))])

    def _is_title(self, line: str) -> bool:
        """Words, a board's number or its size."""
        cells = _CELL.findall(line)
        if re.search(r"[^\W\d_]{2}", line):
            is_row = len(cells) == self.width == 1 and not line.rstrip().endswith(":")
            return not is_row and sum(map(str.isdigit, cells)) < max(2, self.width - 1)
        if _SIZE_LINE.fullmatch(line):
            return len(cells) != self.width
        return len(cells) == 1 and (self.width > 1 or len(cells[0].rstrip(".:")) < self.height)

    def _ends_grid(self, rows: list[tuple[int, str]], title: str) -> bool:
        """Within a grid, words are a faulty row."""
        may_differ = len(rows) > self.height or not re.search(r"[^\W\d_]{2}", title)
        return not len(rows) % self.height or (may_differ and self._is_board(rows))

    def _is_board(self, rows: list[tuple[int, str]]) -> bool:
        return len(rows) <= _TALLEST and self.puzzle.is_position(_joined(rows))

    def _records(self, block: _Block, strict: bool) -> Iterator[tuple[int, list[str]]]:
        titles, rows = block
        if strict and (goal := next((t for t in titles if _names_goal(t)), None)):
            raise InvalidInputError(
                f"the grid under {brief(goal)} seems to be a goal, not a board to solve; "
                "give it with --goal, or put starts and goals in two columns"
            )
        height = self.height
        if height > 1 and len(rows) != height and (len(rows) < 2 * height or self._is_board(rows)):
            height = len(rows)
        if strict and len(rows) % height:
            raise InvalidInputError(
                f"the {len(rows)} lines from {brief(rows[0][1])} on do not divide into grids of "
                f"{height} rows; one is missing or extra"
            )
        for first in range(0, len(rows), height):
            grid = rows[first : first + height]
            text = self._size_of(grid, titles) + _joined(grid)
            yield grid[-1][0], [*[" ".join(titles)] * self.has_titles, text]
            titles = []

    def _size_of(self, grid: list[tuple[int, str]], titles: list[str]) -> str:
        """A size to put before the board, which it must then have. Its top is often a board too."""
        if titles and _SIZE_LINE.fullmatch(titles[-1]):
            return titles[-1] + "\n"
        width = len(_CELL.findall(grid[0][1]))
        if self.stated is not None:
            rows, cols = self.stated
            if self.height == 1:
                return (
                    ""
                    if self.puzzle.shape or rows * cols == width == rows**2
                    else f"{cols}x{rows}:"
                )
            if (len(grid), width) not in (self.stated, self.stated[::-1], (self.height, 1)):
                return f"{rows}x{cols}\n"
        elif len(grid) < self.height and width == self.width:
            return f"{self.height}x{width if width > 1 else len(grid[0][1].strip())}\n"
        return ""


def stacks(lines: list[str], puzzle: Appearance, count: CountLine | None) -> Iterator[Stack]:
    """The ways in which these lines, those below any count line, begin with a board."""
    filled = (line for line in map(_bare, lines) if line.strip() and not is_rule(line))
    rows = list(islice(filled, 3 * _TALLEST))
    widths = sorted(len(_CELL.findall(row)) for row in rows)
    if not rows or widths[-1] > (_TALLEST**2 if count else _TALLEST):
        return
    width, stated = widths[len(widths) * 2 // 3], count and count.shape
    for has_titles in (False, True):
        judge = Stack(puzzle, 3, width, stated, has_titles, False)
        plain = [row for row in rows if not (has_titles and judge._is_title(row))]
        if has_titles and len(plain) == len(rows):
            return
        heights = range(1 if count else 2, min(len(plain), _TALLEST) + 1)
        for height, heeds_gaps in product(_likely_heights(plain, heights, puzzle), (True, False)):
            yield Stack(puzzle, height, width, stated, has_titles, heeds_gaps)


def _likely_heights(rows: list[str], heights: range, puzzle: Appearance) -> list[int]:
    """Those at which one of the first two grids is much like a board, best first."""
    likeness = {}
    for height in heights:
        grids = "\n".join(rows[:height]), "\n".join(rows[height : 2 * height])
        # A board has no cell twice, so a grid with many repeats need not be tried, nor a taller.
        cells = _CELL.findall(grids[0])
        if len(cells) > 20 and len(set(cells)) < 0.6 * len(cells):
            break
        likeness[height] = sum(map(puzzle.likeness, grids))
    # The top of a nearly solved grid is a board too, so the tallest is always tried.
    likely = sorted(filter(likeness.get, likeness), key=lambda height: (-likeness[height], -height))
    return list(dict.fromkeys([*likely[:2], *sorted(likely)[-1:]]))


def _bare(line: str) -> str:
    return without_comment(line).rstrip("\r\n")


def _joined(rows: list[tuple[int, str]]) -> str:
    return "\n".join(row for _, row in rows)


def _names_goal(title: str) -> bool:
    words = map(simplified, re.findall(r"[^\W\d_]{3,}", title))
    return any(word in GOAL_NAMES or word in ("target", "final") for word in words)
