"""What skewers look like in a table, for finding their columns."""

from collections.abc import Sequence

from fastpuzzle._shared.errors import PuzzleError
from fastpuzzle.dango._text import looks_like_date, read_list, split_skewers


class SkewerColumns:
    noun = "start"
    has_capacity = True
    has_grids = False
    shape = None

    def __init__(self, needs_goal: bool) -> None:
        self.needs_goal = needs_goal

    def is_position(self, cell: object) -> bool:
        if not isinstance(cell, str):
            return isinstance(cell, list | tuple) and not all(isinstance(s, int) for s in cell)
        try:
            if read_list(cell) is not None:
                return True
            skewers = split_skewers(cell)
        except PuzzleError:
            return False
        if looks_like_date(cell) or not 2 <= len(skewers) <= 16 or cell.strip().lower() == "n/a":
            return False
        # Without a slash, only an empty skewer or short groups tell a position from prose.
        if "/" in cell or "-" in skewers or "なし" in skewers:
            return True
        return len(skewers) > 2 and all(s.isupper() or s.upper() == s.lower() for s in skewers)

    def likeness(self, text: str) -> float:
        return self.is_position(text)

    def is_attempt(self, text: str) -> bool:
        return "/" in text or "[" in text or looks_like_date(text)

    def spreads(self, rows: Sequence[Sequence[object]]) -> list[range]:
        return []
