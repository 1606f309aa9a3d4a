"""Tables whose columns are split by spaces, as the board's own cells may be."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

from fastpuzzle._files.records import Reader
from fastpuzzle._shared.columns import Appearance
from fastpuzzle._shared.text import without_comment

_GAPS = (r"\s*\t\s*|\s{2,}", r"\s+")
_MOST_BEFORE, _MOST_AFTER = 3, 8
_LINES_TRIED = 12
_LONGEST_LINE = 5_000


class Spaced(NamedTuple):
    """So many fields stand before the board and after it. All between them is the board.

    So a line with a field too many or too few has a faulty board, and never a shifted one.
    """

    gap: str
    before: int
    after: int
    delimiter: str = " "

    def reader(self, lines: Iterable[str], strict: bool) -> Reader:
        return Reader(enumerate(map(self.cells, lines), 1))

    def cells(self, line: str) -> list[str]:
        if not without_comment(line).strip():
            return [line]
        fields = re.split(self.gap, line.strip())
        end = max(len(fields) - self.after, self.before + 1)
        return [*fields[: self.before], " ".join(fields[self.before : end]), *fields[end:]]


def spacings(lines: list[str], puzzle: Appearance) -> Iterator[Spaced]:
    """For each kind of gap, the fields that most lines have a board in, if that is clear."""
    filled = [line for line in lines[:200] if line.strip() and len(line) < _LONGEST_LINE]
    tried = filled[: _LINES_TRIED // 2] + filled[_LINES_TRIED // 2 :][-_LINES_TRIED // 2 :]
    for gap in _GAPS:
        votes = Counter(way for line in tried for way in _ways(line, gap, puzzle))
        best = [way for way, count in votes.items() if count == max(votes.values())]
        # Two boards on a line, each one field, are two columns whichever is called the board.
        if best and all(
            way.cells(line) == best[0].cells(line) for way in best for line in tried[-1:]
        ):
            yield best[0]


def _ways(line: str, gap: str, puzzle: Appearance) -> list[Spaced]:
    """Those that leave out the fewest fields."""
    fields = re.split(gap, line.strip())
    words = len(re.findall(r"\w+", line))
    found: list[Spaced] = []
    margins = product(range(_MOST_BEFORE + 1), range(_MOST_AFTER + 1))
    for before, after in sorted(margins, key=sum)[1:]:
        if before + after >= len(fields) or (found and before + after > sum(found[0][1:3])):
            break
        middle = fields[before : len(fields) - after]
        board = " ".join(middle)
        # A few numbers among many make a small board by chance.
        is_main = " " not in board or 2 * len(re.findall(r"\w+", board)) >= words
        if is_main and puzzle.is_position(board):
            found.append(Spaced(gap, before, after))
    return found
