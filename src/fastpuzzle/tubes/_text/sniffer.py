"""What levels look like in a table, for finding their column."""

from itertools import chain

from fastpuzzle._model.errors import PuzzleError
from fastpuzzle._model.sniffer import SampleRows
from fastpuzzle._model.text import looks_like_date
from fastpuzzle.tubes._options import TubesOptions
from fastpuzzle.tubes._text.forms import read_tubes
from fastpuzzle.tubes._text.parse import read_level

_SLIPS = 2  # stray labels, with which a faulty level is still known for one


class LevelSniffer:
    noun = "level"
    needs_goal = has_grids = False
    is_exacting = True
    shape = None

    def __init__(self, options: TubesOptions) -> None:
        self.options = options

    def is_position(self, cell: object) -> bool:
        """Unlike a path or prose, a level has few labels, and they repeat."""
        try:
            tubes = read_tubes(cell).stacks
        except Exception:  # a frame's cell may be any object
            return False
        balls = list(chain(*tubes))
        has_few_labels = len(set(balls)) <= min(len(tubes) + _SLIPS, len(balls) * 2 // 3)
        is_date = isinstance(cell, str) and looks_like_date(cell)
        return has_few_labels and len(tubes) > 1 and max(map(len, tubes)) > 1 and not is_date

    def score(self, text: str) -> float:
        try:
            read_level(text, self.options.replace(rules="ball", bottom_first=False))
        except PuzzleError:
            return self.is_position(text) / 2
        return self.is_position(text)

    def is_attempt(self, text: str) -> bool:
        return any(sign in text for sign in "/;[") or looks_like_date(text)

    def may_be_goal(self, start: object, cell: object) -> bool:
        return False

    def spreads(self, rows: SampleRows) -> list[range]:
        return []
