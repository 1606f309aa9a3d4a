"""The dialect whose columns are split by spaces, as the board's own cells may be too."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

from fastpuzzle._io.detect.fragments import further_tiles
from fastpuzzle._model.sniffer import Sniffer
from fastpuzzle._model.text import without_comment

_GAPS = (r"\s*\t\s*|\s{2,}", r"\s+")
_MAX_BEFORE, _MAX_AFTER = 3, 8
_LINES_TRIED = 12
_LONGEST_LINE = 5_000


class Spaced(NamedTuple):
    """A fixed number of fields stand before and after the board. All between them is the board.

    So a line with a field too many or too few has a malformed board, and never a shifted one.
    """

    gap: str
    before: int
    after: int
    delimiter: str = " "

    def reader(self, lines: Iterable[str], strict: bool) -> Iterator[list[str]]:
        return map(self.cells, lines)

    def cells(self, line: str) -> list[str]:
        if not without_comment(line).strip():
            return [line]
        fields = re.split(self.gap, line.strip())
        end = max(len(fields) - self.after, self.before + 1)
        return [*fields[: self.before], " ".join(fields[self.before : end]), *fields[end:]]


def spaced_dialects(lines: list[str], sniffer: Sniffer) -> Iterator[Spaced]:
    """For each kind of gap, yield the dialect that finds most boards, if one stands out."""
    filled = [line for line in lines[:200] if line.strip() and len(line) < _LONGEST_LINE]
    tried = filled[: _LINES_TRIED // 2] + filled[_LINES_TRIED // 2 :][-_LINES_TRIED // 2 :]
    for gap in _GAPS:
        votes = Counter(
            dialect for line in tried for dialect in _dialects_of_line(line, gap, sniffer)
        )
        # Of the dialects that suit most lines, take the one with the fewest other fields.
        most = max(votes.values(), default=0)
        ranks = {d: (-d.before - d.after, n) for d, n in votes.items() if 2 * n > most}
        best = [dialect for dialect, rank in ranks.items() if rank == max(ranks.values())]
        # Two boards on a line, each one field, are two columns whichever is called the board.
        if len({tuple(dialect.cells(tried[-1])) for dialect in best}) == 1:
            yield best[0]


def _dialects_of_line(line: str, gap: str, sniffer: Sniffer) -> Iterator[Spaced]:
    fields = re.split(gap, line.strip())
    words = len(re.findall(r"\w+", line))
    for before, after in product(range(_MAX_BEFORE + 1), range(_MAX_AFTER + 1)):
        if 0 < before + after < len(fields):
            board = " ".join(fields[before : len(fields) - after])
            # A few numbers among many make a small board by chance.
            is_main = " " not in board or 2 * len(re.findall(r"\w+", board)) >= words
            outside = fields[:before] + fields[len(fields) - after :]
            is_fragment = any(map(str.isdigit, board)) and further_tiles([board], outside) > 3
            if is_main and not is_fragment and sniffer.is_position(board):
                yield Spaced(gap, before, after)
