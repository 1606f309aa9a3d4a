"""Files that hold boards one below the other, as grids or a line each, perhaps under a count."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from fastpuzzle._io.records import WHOLE_LINE, Reader
from fastpuzzle._model.errors import InvalidInputError, brief
from fastpuzzle._model.puzzle import Sniffer
from fastpuzzle._model.text import BARS, is_rule, without_comment

_TALLEST = 100
_MAX_HELD_LINES = 5_000
_CELL = re.compile(rf"[^][()\s,;{BARS}]+")
_COUNT_LINE = re.compile(r"\s*(?:([0-9]{1,3})[\s,;]+([0-9]{1,3})[\s,;]+)?([0-9]{1,7})[\s,;]*")
_WORDS = re.compile(r"[^\W\d_]{2}")
_ONLY_COMMENT = re.compile(r"\s*(?:#(?![\s,;]+[0-9]|[A-Z/0]+[!?]|N/A).*)?")
_SIZE_LINE = re.compile(r"[0-9]{1,3}(?: ?[xX×] ?[0-9]{1,3}| [0-9]{1,3})")


class CountLine(NamedTuple):
    """COUNT, or WIDTH HEIGHT COUNT."""

    boards: int
    shape: tuple[int, int] | None


def read_count_line(line: str) -> CountLine | None:
    if not (match := _COUNT_LINE.fullmatch(_bare(line))):
        return None
    count = CountLine(int(match[3]), (int(match[2]), int(match[1])) if match[1] else None)
    return count if count.boards and min(count.shape or (2,)) > 1 else None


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

    puzzle: Sniffer
    height: int
    width: int  # the cells that a line plainly splits into; 1 if they are joined
    stated: tuple[int, int] | None  # the rows and columns that the count line gives
    has_titles: bool
    heeds_gaps: bool
    delimiter: str = WHOLE_LINE

    def reader(self, lines: Iterable[str], strict: bool) -> Reader:
        """Unless `strict`, lines that do not divide into boards are cut all the same."""
        blocks = self.blocks(lines)
        return Reader(record for block in blocks for record in self._records(block, strict))

    def blocks(self, lines: Iterable[str]) -> Iterator[_Block]:
        block = _Block([], [])
        for number, (line, following) in enumerate(pairwise(map(_bare, chain(lines, [""]))), 1):
            rows = block.rows
            if not line.strip() or is_rule(line):
                is_border = bool(line.strip() and rows and re.search(f"[{BARS}]", rows[-1][1]))
                if not rows or is_border or not self.heeds_gaps:
                    continue
                yield block
                block = _Block([], [])
            elif (
                self.has_titles
                and self._is_title(line, following)
                and self._ends_grid(rows, line, following)
            ):
                if rows:
                    yield block
                    block = _Block([], [])
                block.titles.append(line.strip())
            else:
                rows.append((number, line))
                # A block is judged whole if it can be held, as one lost line shifts all the rest.
                if len(rows) >= _MAX_HELD_LINES and not len(rows) % self.height:
                    yield block
                    block = _Block([], [])
        if block.rows:
            yield block
        elif block.titles:  # of no board, so they are kept as a faulty one
            yield _Block([], [(number, " ".join(block.titles))])

    def _is_title(self, line: str, following: str) -> bool:
        """DictionaryColumn, a board's number or its size."""
        cells = _CELL.findall(line)
        if _WORDS.search(line):
            is_row = len(cells) == self.width == 1 and not line.rstrip().endswith(":")
            return not is_row and sum(map(str.isdigit, cells)) < max(2, self.width - 1)
        if _SIZE_LINE.fullmatch(line):  # as the rows "2 3" and "2 x 3" do too
            return cells[0] == cells[-1] or len(_CELL.findall(following)) != len(cells)
        return len(cells) == 1 and (self.width > 1 or len(cells[0].rstrip(".:")) < self.height)

    def _ends_grid(self, rows: list[tuple[int, str]], title: str, following: str) -> bool:
        """Within a grid, words are a faulty row. A number with no grid below it is a short row."""
        has_words = _WORDS.search(title)
        if rows and not has_words and (not following.strip() or _WORDS.search(following)):
            return False
        may_differ = len(rows) > self.height or not has_words
        return not len(rows) % self.height or (may_differ and self._is_board(rows))

    def _is_board(self, rows: list[tuple[int, str]]) -> bool:
        """Be it a faulty one, whose halves may pass for boards. Two boards share their tiles."""
        return len(rows) <= _TALLEST and self.puzzle.score(_joined(rows)) > 0

    def _records(self, block: _Block, strict: bool) -> Iterator[tuple[int, list[str]]]:
        titles, rows = block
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
                is_plain = self.puzzle.shape or rows * cols == width == rows**2
                return "" if is_plain else f"{cols}x{rows}:"
            if (len(grid), width) not in (self.stated, self.stated[::-1], (self.height, 1)):
                return f"{rows}x{cols}\n"
        elif len(grid) < self.height and width == self.width:
            return f"{self.height}x{width if width > 1 else len(grid[0][1].strip())}\n"
        return ""


def stacks(lines: list[str], puzzle: Sniffer, count: CountLine | None) -> Iterator[Stack]:
    """The ways in which these lines, those below any count line, may hold boards."""
    lines, stated = lines[: 6 * _TALLEST], count and count.shape
    width = _usual_width([line for line in map(_bare, lines) if line.strip() and not is_rule(line)])
    if not 0 < width <= (_TALLEST**2 if stated else _TALLEST):
        return
    for has_titles in (False, True):
        found = list(Stack(puzzle, 1, width, stated, has_titles, True).blocks(lines))
        if has_titles and not any(block.titles for block in found):
            return
        blocks = [[row for _, row in block.rows] for block in found]
        lengths = Counter(map(len, blocks))
        usual = max(lengths, key=lambda length: (lengths[length], length), default=0)
        grids = [block for block in blocks if len(block) == usual and 1 < usual <= _TALLEST]
        if len(blocks) > 1 and any(puzzle.score("\n".join(grid)) for grid in grids[:9]):
            # Where gaps or titles divide boards, no other division is guessed.
            yield Stack(puzzle, usual, _usual_width(grids[0]), stated, has_titles, True)
            continue
        rows = [row for block in blocks for row in block]
        heights = range(1 if stated else 2, min(len(rows), _TALLEST) + 1)
        for height in _likely_heights(rows, heights, puzzle):
            yield Stack(puzzle, height, width, stated, has_titles, heeds_gaps=usual > 1)


def _usual_width(rows: list[str]) -> int:
    widths = sorted(len(_CELL.findall(row)) for row in rows)
    return widths[len(widths) * 2 // 3] if widths else 0


def _likely_heights(rows: list[str], heights: range, puzzle: Sniffer) -> list[int]:
    """Those at which one of the first two grids is much like a board, best first."""
    score = {}
    for height in heights:
        grids = "\n".join(rows[:height]), "\n".join(rows[height : 2 * height])
        # A board has no cell twice, so a grid with many repeats need not be tried, nor a taller.
        cells = _CELL.findall(grids[0])
        if len(cells) > 20 and len(set(cells)) < 0.6 * len(cells):
            break
        score[height] = sum(map(puzzle.score, grids))
    # The top of a nearly solved grid is a board too, so the tallest is always tried.
    likely = sorted(filter(score.get, score), key=lambda height: (-score[height], -height))
    return list(dict.fromkeys([*likely[:2], *sorted(likely)[-1:]]))


def _bare(line: str) -> str:
    return without_comment(line).rstrip("\r\n")


def _joined(rows: list[tuple[int, str]]) -> str:
    return "\n".join(row for _, row in rows)
