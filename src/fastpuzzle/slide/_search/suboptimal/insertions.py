"""Solving a lightly scrambled large board: a skeleton, and then insertions.

The other stages stir the whole board, which here costs more than the scramble did. Instead, a wide
beam retraces the scramble as far as it can. Its weights are fitted to tell a walk's last move. That
gives a *skeleton*, as fewest-moves solvers of Rubik's cube call it: a path that leaves a few cycles
of tiles unsolved.

Passes along the path then remove those cycles. At each stop, a narrow beam tries to replace the
next few moves. Its goal is the board that the rest of the path would solve. This is a large
neighbourhood search (Shaw 1998). Moves get cheaper with each pass, so the best trades come first.
"""

from functools import cache
from itertools import count

import numpy as np

from fastpuzzle._runtime.cancel import CancelToken, now
from fastpuzzle._runtime.memory import reserve
from fastpuzzle.slide._rules import undone
from fastpuzzle.slide._search.suboptimal import terms
from fastpuzzle.slide._search.suboptimal.instance import Instance, extend_path
from fastpuzzle.slide._search.suboptimal.local_beam import MAX_WIDTH, LocalBeam
from fastpuzzle.slide._search.suboptimal.ranking import Weights, fitted_weights

_SKELETON_STALL, _STALL = 60, 12  # the layers without gain, after which a beam ends
_NARROWING, _NARROWEST = 16, 16  # from the skeleton's beam to the others
_LONGEST_CUT, _STRIDE = 60, 10  # the moves that a stop may replace, and those between stops
_MOVE_COSTS = range(40, 2, -2)  # by pass. A tile's step towards its goal cell is worth terms.UNIT
_LAST_PASSES = 12  # at the lowest cost, while there is no solution

# What the plain score adds for a misplaced tile, one that must turn a corner, and a conflict.
_MISPLACED, _TURNING, _CONFLICT = 16, 12, 64


def solve_by_insertions(
    instance: Instance, width: int, token: CancelToken, deadline: float
) -> tuple[bytes | None, int]:
    """Return the moves and the nodes. There are no moves if time or the passes run out."""
    longest, width = 3 * instance.distance, min(width, MAX_WIDTH)
    while not (_room := reserve(2 * width * longest)):
        width //= 2
    beam = LocalBeam(instance, fitted_weights()["walked"], width, longest, token, deadline)
    path, nodes = beam.descend(_SKELETON_STALL), beam.nodes
    cols, blank = instance.shape[1], instance.after(path).blank
    down, right = np.subtract(divmod(instance.goal_blank, cols), divmod(blank, cols)).tolist()
    for code, steps in enumerate([-down, down, -right, right]):
        path += bytes([code]) * steps

    width = max(_NARROWEST, width // _NARROWING)
    beam = LocalBeam(instance, _plain_weights(), width, longest, token, deadline)
    beam.move_goal(undone(path))
    solutions: list[bytes] = []
    for number, cost in enumerate([*_MOVE_COSTS, *[_MOVE_COSTS[-1]] * _LAST_PASSES]):
        overtime = max(0, number + 1 - len(_MOVE_COSTS))
        if (overtime and solutions) or now() > deadline:
            break
        path = _improved(beam, path, cost, _STALL + 4 * overtime, number)
        if not instance.after(path).distance:
            solutions.append(path)
    return min(solutions, key=len, default=None), nodes + beam.nodes


def _improved(beam: LocalBeam, path: bytes, move_cost: int, stall: int, seed: int) -> bytes:
    """Make one pass. Before and after, the beam's goal is the board that the path would solve."""
    done = bytearray()
    for stop in count(seed):
        old = path[: 37 * stop % _LONGEST_CUT]  # cuts of all lengths, well mixed
        beam.move_goal(old)
        new = beam.replace(old, move_cost, stall)
        path = new + path[len(old) :]
        step, path = path[:_STRIDE], path[_STRIDE:]
        beam.move_goal(undone(new) + step)
        beam.move_board(step)
        if not step:
            break
        extend_path(done, step)
    beam.move_goal(undone(bytes(done)))
    beam.move_board(undone(bytes(done)))
    return bytes(done)


@cache
def _plain_weights() -> Weights:
    """Manhattan distance, and a little for each misplaced tile and each linear conflict.

    The fitted weights rank boards of one depth well, but cannot weigh moves against a score.
    """
    index, values = terms.terms(), np.zeros(terms.terms().size, np.int64)
    values[terms.DISTANCE] = terms.UNIT
    values[index.offset], values[index.offset[1:, 1:]] = _MISPLACED, _MISPLACED + _TURNING
    # Two neighbours on a row are in conflict if the left one's goal cell lies right of the other's.
    own, other = np.indices((5, 5)) - terms.OFFSET_REACH
    pairs = index.neighbours[0, terms.SIDES.index((0, 1))]
    values[pairs[terms.IN_PLACE + own, terms.IN_PLACE + other][own > other + 1]] = _CONFLICT
    values[0] = 0
    return Weights(values)
