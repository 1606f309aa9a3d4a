"""What the first boards of a batch show: how they are written, and whether they are misread.

Two defaults can be wrong without making any board faulty. The numbers 0 to n-1 make a board
whether 0 or n-1 is the blank, and any board can be read against the goal "last". The boards are
refused if they fit another reading so much better that chance cannot explain it.
"""

import math
from collections import Counter
from collections.abc import Iterator
from functools import reduce
from itertools import pairwise

import numpy as np

from fastpuzzle._engine.domain import BatchNotes
from fastpuzzle._model import Bool, UInt16
from fastpuzzle._model.cached import cached_property
from fastpuzzle._model.errors import AmbiguousInputError, PuzzleError
from fastpuzzle._model.row_options import options_of_rows
from fastpuzzle._model.rows import MOVES_COLUMN, Rows
from fastpuzzle._runtime.results import ResultBuffer
from fastpuzzle.slide._bulk import relabel_all
from fastpuzzle.slide._goals import (
    OWN_PLACE,
    PUSHES_COUNT,
    WHOLE_GOAL_NAMES,
    Goal,
    describe_goal,
    named_goal,
)
from fastpuzzle.slide._groups import Group, first_shape, read_groups
from fastpuzzle.slide._options import Findings, SlideOptions
from fastpuzzle.slide._rules import Labels, Shape, mean_steps, steps_from_home
from fastpuzzle.slide._search.small import whole_table
from fastpuzzle.slide._text.parse import has_nine_digit_boards, read_board
from fastpuzzle.slide._text.writing import are_all_numbers

_LEAST_BITS = 21  # chance gives such evidence once in two million batches, for each other reading
_MAX_ROWS = 64
_MAX_CELLS = 2_000
_MIN_HOPELESS_CELLS = 24
_HOPELESS_SHARE = 0.9  # of a random board's Manhattan distance
_MUCH_NEARER = 0.8
_MIN_SORTED = 10  # boards, which are hardly in ascending order by chance


def sniff(sample: Rows, options: SlideOptions) -> SlideOptions:
    """Add what the first rows show to the options. Refuse rows that contradict a default."""
    if options.shape is not None and "shape" not in sample.options:
        options.rules.goal_in(options.shape)  # a goal of another shape is the fault of no row
    columns = [c for c in (sample.starts, sample.goals) if c is not None]
    nine_digits = any(has_nine_digit_boards(c) for c in columns if getattr(c, "ndim", 1) == 1)
    options = options.replace(findings=Findings(True)) if nine_digits else options
    sample, groups = _first_boards(sample, options)
    if "blank" in sample.options:
        _check_blanks_are_labels(groups)
    if alike := [group for group in groups if group.options.blank == options.blank]:
        main = max(alike, key=lambda group: len(group.rows))
        _check_reading(main, sample)
        usual = None if options.rules.convention.any_labels else _usual_labels(alike, main)
        options = options.replace(findings=Findings(nine_digits, usual, options.blank))
    return options


def describe_batch(sample: Rows, options: SlideOptions) -> BatchNotes:
    groups, settings = _first_boards(sample, options)[1], options.settings()
    if options.rules.goal == OWN_PLACE and any(group.goals[0, -1] for group in groups):
        settings["goal"] = OWN_PLACE  # which release 1 did not have
    may_be_words = not sample.options.keys().isdisjoint({"notation", "compact"})
    are_tiles = options.directions is None and not may_be_words and are_all_numbers(groups)
    notes, is_hopeless = list(_notes(options, sample, groups)), any(map(_looks_hopeless, groups))
    return BatchNotes(notes, settings, is_hopeless, "tiles" if are_tiles else "words")


def _first_boards(sample: Rows, options: SlideOptions) -> tuple[Rows, list[Group]]:
    """Read as many rows as the evidence needs. Return them, and their groups."""
    cells = math.prod(first_shape(sample.starts, options.rules.convention) or (1, 1))
    sample = sample[: min(_MAX_ROWS, _LEAST_BITS + _MAX_CELLS // cells)]
    if MOVES_COLUMN in sample.options:
        sample = sample.without_submissions()[0]
    return sample, read_groups(sample, options_of_rows(sample, options), ResultBuffer(len(sample)))


class _Fit:
    """How well boards suit a goal."""

    def __init__(self, boards: UInt16, goals: UInt16, shape: Shape) -> None:
        self._boards, self._shape = boards, shape
        self.goal_cells, blanks = relabel_all(boards, goals, shape[1])
        self.is_solvable = blanks >= 0
        self.solvable = int(self.is_solvable.sum())  # how many of them are
        self.is_mostly_solvable = 2 * self.solvable > len(boards)
        self.goal_blanks = set(blanks[self.is_solvable].tolist())  # where goals have the blank

    @cached_property
    def distance(self) -> float:
        """Their mean Manhattan distance."""
        steps = steps_from_home(self.goal_cells, self._shape)
        return int(steps[self._boards > 0].sum()) / len(self._boards)


def _check_reading(group: Group, sample: Rows) -> None:
    """Refuse boards that fit another blank or goal far better. Only a default is questioned."""
    options, shape = group.options, group.shape
    may_have_other_blank = options.blank is None and not (group.labels or group.open_cells)
    may_have_other_goal = options.goal is None and sample.goals is None and len(sample) > 1
    if not (may_have_other_blank or may_have_other_goal):
        return
    group = group.only(_are_independent(group.boards))
    boards, cells = group.boards, group.boards.shape[1]
    taken = _Fit(boards, group.goals, shape)
    fits = {name: _Fit(boards, _goal_array(name, shape), shape) for name in WHOLE_GOAL_NAMES}
    reachable = {name: fit for name, fit in fits.items() if fit.is_mostly_solvable}
    best = min(reachable, key=lambda name: fits[name].distance, default=None)
    if may_have_other_blank:
        is_named = sample.goals is None and isinstance(options.rules.goal, str)
        # Our numbers for the same boards, were their highest number the blank.
        goals = _goal_array("last", shape) if is_named else (group.goals + 1) % cells
        other = _Fit((boards + 1) % cells, goals, shape)
        if (
            _is_far_better(other, taken, group, True)
            and not (is_named and best and fits[best].distance <= other.distance)
            and _has_all_numbers(group, sample)
        ):
            raise AmbiguousInputError(
                f"the tiles seem to count from 0, with {cells - 1} as the blank; if so, give "
                f"--blank {cells - 1} (blank={cells - 1} in Python), and else --blank 0"
            )
    if may_have_other_goal and best and _is_far_better(fits[best], taken, group, False):
        raise AmbiguousInputError(
            f"the boards suit the goal '{best}' far better than the default; give --goal {best} "
            f'(goal="{best}" in Python), or --goal last'
        )


def _are_independent(boards: UInt16) -> Bool:
    """A board is no fresh evidence if it came before, or is one move from the row above."""
    is_new = np.zeros(len(boards), np.bool_)
    is_new[list({bytes(board): row for row, board in enumerate(boards)}.values())] = True
    is_new[1:] &= np.count_nonzero(boards[1:] != boards[:-1], axis=1) > 2
    is_new[0] |= not is_new.any()
    return is_new


def _is_far_better(other: _Fit, taken: _Fit, group: Group, is_other_blank: bool) -> bool:
    """Whether most boards can reach the goal of the other reading, and that is no accident.

    Half of all boards can, so each is like the toss of a coin. That counts if they lie much nearer
    under another blank, or if many cannot reach the goal as they are read. Not every board must be
    solvable, because real sheets have typing errors and trick questions.
    """
    count = len(group.boards)
    if not other.is_mostly_solvable:
        return False
    at_random = (group.boards.shape[1] - 1) * sum(map(mean_steps, group.shape))
    expected = min(taken.distance, at_random)
    # The first boards of a sorted list begin with 0 1 2, wherever the others lie.
    is_sorted = count >= _MIN_SORTED and all(a < b for a, b in pairwise(group.boards.tolist()))
    is_nearer = other.distance < _MUCH_NEARER * expected and not is_sorted
    parity_tells = taken.solvable < 0.8 * other.solvable or (is_nearer and is_other_blank)
    ways = sum(math.comb(count, solvable) for solvable in range(other.solvable, count + 1))
    chance = ways / 2**count if parity_tells else 1.0
    if is_nearer:
        chance *= _chance_of_nearness(other, group.shape, at_random, expected)
    return chance <= 0.5**_LEAST_BITS


def _chance_of_nearness(fit: _Fit, shape: Shape, at_random: float, expected: float) -> float:
    """Estimate the chance that so many solvable boards lie as near to their goals.

    For 3x3 it comes from the true distances, as those show more than Manhattan distances do. For
    other shapes, the Manhattan distance is taken to be normally distributed about `at_random`.
    Lightly scrambled boards are drawn from only those within `expected` of a goal, so the chance
    is the number of boards that are as near, over the number of those.
    """
    count, cells = fit.goal_cells.shape
    if shape == (3, 3) and len(fit.goal_blanks) == 1:
        table = whole_table(*shape, *fit.goal_blanks)
        shares = np.array(table.counts) / sum(table.counts)
        by_total = reduce(np.convolve, [shares] * fit.solvable)
        total = int(table.board_distances(fit.goal_cells[fit.is_solvable]).sum())
        return float(by_total[: total + 1].sum())
    variance = sum((side**2 - 1) / 6 - mean_steps(side) ** 2 for side in shape)  # for one tile
    excess = (at_random - fit.distance) ** 2 - (at_random - expected) ** 2
    return math.exp(-excess * count / (2 * (cells - 1) * variance))


def _has_all_numbers(group: Group, sample: Rows) -> bool:
    """Tell whether the boards have every number from 0, and no blank written as x or as n."""
    convention = group.options.rules.convention._replace(blank=group.boards.shape[1] - 1)
    try:
        read_board(sample.starts[group.rows[0]], convention)
    except PuzzleError:
        return False
    return True


def _check_blanks_are_labels(groups: list[Group]) -> None:
    """Data sets often have a column "blank" that holds the cell where the 0 stands."""
    boards = {group.board(tiles) for group in groups for tiles in group.boards}
    boards = {board for board in boards if isinstance(board.all_labels[0], int)}
    if len({board.all_labels[0] for board in boards}) < 2 or any(
        0 not in b.cells() for b in boards
    ):
        return
    offsets = {board.all_labels[0] - board.cells().index(0) for board in boards}
    if offsets in ({0}, {1}) and sum(math.log2(len(b.tiles)) for b in boards) >= _LEAST_BITS:
        raise AmbiguousInputError(
            "the column 'blank' holds the place of each board's 0, but a column of that name "
            "gives the label that is the blank; rename it"
        )


def _usual_labels(groups: list[Group], main: Group) -> Labels | None:
    """Find the labels of most boards of the commonest size. The plain numbers win a tie."""
    plain = tuple(range(main.boards.shape[1]))
    votes = Counter({plain[1:]: 0})
    blanks = {}
    for group in groups:
        labels = group.labels or tuple(range(group.boards.shape[1]))
        if len(set(labels)) == len(labels) == len(plain):
            votes[labels[1:]] += len(group.rows)
            blanks[labels[1:]] = labels[0]
    tiles, count = votes.most_common(1)[0]
    has_majority = 2 * count + (tiles == plain[1:]) > votes.total()
    return (blanks[tiles], *tiles) if count and has_majority else None


def _goal_array(name: str, shape: Shape) -> UInt16:
    return np.array([named_goal(name, *shape).board.tiles], np.uint16)


def _looks_hopeless(group: Group) -> bool:
    """Tell whether a board is large, solvable and well shuffled, so that its proof may time out."""
    (rows, cols), limits = group.shape, group.options.limits
    if not limits.optimal or limits.time_limit == math.inf:
        return False
    if rows * cols < _MIN_HOPELESS_CELLS or not group.goal().is_one_board:
        return False
    goal_cells, goal_blanks = relabel_all(group.boards, group.goals, cols)
    distances = steps_from_home(goal_cells, group.shape)
    at_random = mean_steps(rows) + mean_steps(cols)
    return bool((distances.mean(axis=1)[goal_blanks >= 0] >= _HOPELESS_SHARE * at_random).any())


def _notes(options: SlideOptions, sample: Rows, groups: list[Group]) -> Iterator[str]:
    """Describe the batch's own options. The reader names the columns that set a row's options."""
    if sample.goals is None:
        default = ", the default" * (options.goal is None)
        yield f"goal: {_describe(options.rules.goal, groups)}{default}"
    texts = [*sample.starts, *(() if sample.goals is None else sample.goals)]
    if options.rules.convention.nine_digits and any(len(str(t).strip()) == 8 for t in texts):
        yield "eight-digit boards have lost their leading 0, as the others have nine"
    if options.metric == "multi":
        yield PUSHES_COUNT
    if MOVES_COLUMN in sample.options:
        read = f"where the {options.directions} goes" if options.directions else "tiles"
        yield f"answers are read as {read} (--notation)"
    elif options.notation == "numbers" and options.compact:
        yield "moves: where the blank goes"
    elif options.notation == "numbers" and any(g.goal().board.repeated_labels for g in groups):
        yield "moves: where the blank goes, in the rows whose labels repeat"


def _describe(goal: str | Goal, groups: list[Group]) -> str:
    if isinstance(goal, Goal):
        return describe_goal(goal) if goal.board.cols else goal.text()
    goals = {group.goal() for group in groups}
    return describe_goal(goals.pop()) if len(goals) == 1 else f"'{goal}'"
