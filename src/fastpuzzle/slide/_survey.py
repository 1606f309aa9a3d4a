"""What the first boards of a batch show: how they are written, and whether they are misread.

The numbers 0 to n-1 make a board whether 0 or n-1 is the blank. 0 is taken, and the caller is told
if the boards lie much nearer the goal with the other, or can all reach it only then.
"""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from fastpuzzle._model import UInt16
from fastpuzzle._model.batch import Rows
from fastpuzzle._model.cached import cached_property
from fastpuzzle._model.errors import PuzzleError
from fastpuzzle._runtime.results import ResultBuffer
from fastpuzzle.slide._bulk import relabel_all
from fastpuzzle.slide._goals import WHOLE_GOAL_NAMES, named_goal
from fastpuzzle.slide._options import Rules
from fastpuzzle.slide._problems import Group, first_shape, read_problems
from fastpuzzle.slide._rules import Labels, Shape, mean_steps, steps_from_home
from fastpuzzle.slide._text.parse import has_nine_digit_boards, read_board

# Chance gives a warning once in 2 ** bits. A program may ask many times; a person asks once.
BITS_FOR_PROGRAMS = 13
BITS_FOR_PEOPLE = 4

_MOST_ROWS = 64
_MOST_CELLS = 2_000
_MUCH_NEARER = 0.7
_FEWEST_FOR_PARITY = 5


class _Fit(NamedTuple):
    """How well boards suit a goal. The better is the greater."""

    solvable: float  # the share of them
    nearness: float  # minus the mean Manhattan distance

    def is_much_nearer(self, other: "_Fit") -> bool:
        return self.nearness > _MUCH_NEARER * other.nearness


class Survey:
    """A look at the first rows.

    Attributes:
        rules: those given, with what the sample settles about reading all rows.
        groups: the first boards.
    """

    def __init__(self, sample: Rows, rules: Rules) -> None:
        columns = [c for c in (sample.starts, sample.goals) if c is not None]
        nine_digits = any(has_nine_digit_boards(c) for c in columns if getattr(c, "ndim", 1) == 1)
        convention = rules.convention._replace(nine_digits=nine_digits)
        cells = math.prod(first_shape(sample.starts, convention) or (1, 1))
        self._sample = sample[: min(_MOST_ROWS, 3 + _MOST_CELLS // cells)]
        self.rules = rules._replace(convention=convention)
        self.groups = read_problems(
            self._sample, self.rules, ResultBuffer(len(self._sample))
        ).groups
        self.rules = rules._replace(convention=convention._replace(usual=self._usual_labels()))

    def doubt_of_blank(self, least_bits: int = BITS_FOR_PROGRAMS) -> str | None:
        if not self.groups or self._main.labels or self.rules.convention.blank is not None:
            return None
        if self._main.open_cells:
            return None
        shape, _, boards, goals, *_ = self._main
        cells = boards.shape[1]
        is_named = self._sample.goals is None and isinstance(self.rules.goal, str)
        # Our numbers for the same boards, were their highest number the blank.
        other_goals = _goal_array("last", shape) if is_named else (goals + 1) % cells
        other_boards = (boards + 1) % cells
        if (
            relabel_all(other_boards, other_goals, shape[1])[1].tolist().count(-1)
            > len(boards) // 20
        ):
            return None
        other, taken = _fit(other_boards, other_goals, shape), _fit(boards, goals, shape)
        count = len(set(map(bytes, boards)))
        if other.is_much_nearer(taken):
            bits = count + _bits_of_nearness(other, shape, count)
        else:
            bits = count * (taken.solvable < 0.8 and (count > _FEWEST_FOR_PARITY or not is_named))
        if bits < least_bits or (is_named and other <= max(self._named_fits.values())):
            return None
        try:  # the boards may have written their blank as x, or as n
            convention = self.rules.convention._replace(blank=cells - 1)
            read_board(self._sample.starts[self._main.rows[0]], convention)
        except PuzzleError:
            return None
        return (
            f"0 is read as the blank, but the tiles seem to count from 0, with {cells - 1} as the "
            f"blank; if so, give --blank {cells - 1} (blank={cells - 1} in Python), or else "
            "--blank 0"
        )

    def doubt_of_goal(self) -> str | None:
        """Where the goal was left to default."""
        if not self.groups or self._main.shape == (2, 2):  # whose goals are a move or two apart
            return None
        fits, count = self._named_fits, len(self._main.rows)
        for name in sorted(WHOLE_GOAL_NAMES, key=lambda name: -fits[name].nearness):
            fit, taken = fits[name], fits["last"]
            only_reachable = (
                count >= _FEWEST_FOR_PARITY and fit.solvable > 0.9 > 0.1 > taken.solvable
            )
            if only_reachable or (fit.is_much_nearer(taken) and fit.solvable >= 0.5):
                return (
                    f"the boards suit the goal '{name}' much better than the default 'last'; "
                    f"if that is the one you mean, give --goal {name}"
                )
        return None

    @cached_property
    def _main(self) -> Group:
        return max(self.groups, key=lambda group: len(group.rows))

    @cached_property
    def _named_fits(self) -> dict[str, _Fit]:
        shape, boards = self._main.shape, self._main.boards
        return {name: _fit(boards, _goal_array(name, shape), shape) for name in WHOLE_GOAL_NAMES}

    def _usual_labels(self) -> Labels | None:
        """Those of most boards of the commonest size. The plain numbers win a tie."""
        if not self.groups or self.rules.convention.any_labels:
            return None
        plain = tuple(range(self._main.boards.shape[1]))
        votes = Counter({plain[1:]: 0})
        blanks = {}
        for group in self.groups:
            labels = group.labels or tuple(range(group.boards.shape[1]))
            if len(set(labels)) == len(labels) == len(plain):
                votes[labels[1:]] += len(group.rows)
                blanks[labels[1:]] = labels[0]
        tiles, count = votes.most_common(1)[0]
        has_majority = 2 * count + (tiles == plain[1:]) > votes.total()
        return (blanks[tiles], *tiles) if count and has_majority else None


def _goal_array(name: str, shape: Shape) -> UInt16:
    return np.array([named_goal(name, *shape).board.tiles], np.uint16)


def _fit(boards: UInt16, goals: UInt16, shape: Shape) -> _Fit:
    homes, goal_blanks = relabel_all(boards, goals, shape[1])
    steps = steps_from_home(homes, shape)
    solvable = np.count_nonzero(goal_blanks >= 0)
    return _Fit(solvable / len(boards), -int(steps[boards > 0].sum()) / len(boards))


def _bits_of_nearness(fit: _Fit, shape: Shape, count: int) -> float:
    """How unlikely so many shuffled boards are to lie as near, by the normal approximation."""
    tiles = math.prod(shape) - 1
    means = list(map(mean_steps, shape))
    variance = sum((side * side - 1) / 6 for side in shape) - sum(mean**2 for mean in means)
    shortfall = max(0, tiles * sum(means) + fit.nearness)
    return count * shortfall**2 / (2 * tiles * variance) / math.log(2)
