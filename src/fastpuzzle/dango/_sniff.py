"""What the first rows of a batch settle, and whether a label such as 0 only pads their skewers."""

from collections import Counter
from itertools import chain

from fastpuzzle._model.errors import InvalidInputError
from fastpuzzle._model.rows import Rows
from fastpuzzle._stacks.encoding import WrittenStacks
from fastpuzzle._stacks.padding import (
    PADDING_SIGNS,
    Unpadded,
    is_at_one_end,
    stands_alone,
    without_padding,
)
from fastpuzzle._stacks.pair_text import read_positions
from fastpuzzle._stacks.sniff import first_rows, read_each, settle_order
from fastpuzzle.dango._batch import goal_of_row, read_row
from fastpuzzle.dango._options import DangoOptions
from fastpuzzle.dango._parse import sign_is_ambiguous
from fastpuzzle.dango._rules import SKEWER

_MIN_PADDED = 8  # different positions, which hardly have the same heights by chance


def sniff(sample: Rows, options: DangoOptions) -> DangoOptions:
    """Return the options for all rows. Raises InvalidInputError if they need another."""
    if sample.goals is None and options.goal is None:
        raise InvalidInputError(
            "no column holds goals; name it 'goal', choose it with --goal-column (goals= in "
            "Python), or give one goal for all rows with --goal (goal=)"
        )
    rows = first_rows(sample)
    if options.empty is None and "empty" not in rows.options:
        _check_signs_are_balls(rows, options)
    return settle_order(rows, options, read_row, _read_padding)


def _as_written(rows: Rows, row: int, options: DangoOptions) -> list[WrittenStacks]:
    values = {"start": rows.starts[row], "goal": goal_of_row(rows, row, options)}
    return [written.stacks for written in read_positions(values, SKEWER)]


def _read_padding(rows: Rows, row: int, options: DangoOptions) -> list[Unpadded]:
    return [without_padding(p, options, SKEWER.noun) for p in _as_written(rows, row, options)]


def _check_signs_are_balls(rows: Rows, options: DangoOptions) -> None:
    problems = []
    for problem in read_each(rows, options, _as_written):
        if not all(map(all, problem)):  # one bare skewer shows that there is no sign for none
            return
        problems.append(problem)
    positions = list(chain(*problems))
    counts = [[Counter(map(str, chain(*position))) for position in pair] for pair in problems]
    unsolved = {str(position) for pair in problems if pair[0] != pair[1] for position in pair}
    have_same_heights = len({tuple(map(len, position)) for position in positions}) == 1
    for sign in sorted(PADDING_SIGNS.intersection(chain(*chain(*counts)))):
        # Unlike a ball, the mark of an empty skewer comes and goes.
        is_mark = stands_alone(sign, positions) and any(a[sign] != b[sign] for a, b in counts)
        pads = have_same_heights and len(unsolved) >= _MIN_PADDED
        if is_mark or (pads and is_at_one_end(sign, positions)):
            raise sign_is_ambiguous(sign)
