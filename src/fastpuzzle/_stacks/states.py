"""The positions on many solutions as one array, for any puzzle whose moves are (from, to)."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._model import Bool, Int32, Int64
from fastpuzzle._model.results import sizes_differ
from fastpuzzle._stacks.encoding import StateEncoding


def list_states(
    starts: Sequence[tuple[StateEncoding, bytes]], lengths: Int32, moves: Int64, pours: Bool
) -> NDArray[Any]:
    """An array by position, stack and place. `moves` has all the (from, to), row after row.

    Stacks keep their order of balls, and are padded beyond their top. A row that `pours` moves the
    top run of one colour, as far as it fits.
    """
    labels, balls = _numbered(starts)
    heights = np.count_nonzero(balls, axis=2)
    capacities = np.array([encoding.capacities for encoding, _ in starts])
    first_moves = np.cumsum(lengths, dtype=np.int64) - lengths
    first_states = first_moves + np.arange(len(starts))
    states = np.empty((len(moves) + len(starts), *balls.shape[1:]), balls.dtype)
    states[first_states] = balls
    for step in range(lengths.max()):  # all rows go in step
        moving = rows = np.flatnonzero(lengths > step)
        source, target = moves[first_moves[rows] + step].T
        while len(rows):
            heights[rows, source] -= 1
            colour = balls[rows, source, heights[rows, source]]
            balls[rows, source, heights[rows, source]] = 0
            balls[rows, target, heights[rows, target]] = colour
            heights[rows, target] += 1
            goes_on = pours[rows] & (heights[rows, target] < capacities[rows, target])
            goes_on &= balls[rows, source, np.maximum(heights[rows, source] - 1, 0)] == colour
            rows, source, target = rows[goes_on], source[goes_on], target[goes_on]
        states[first_states[moving] + step + 1] = balls[moving]
    is_top_first = np.repeat([not encoding.bottom_first for encoding, _ in starts], lengths + 1)
    states[is_top_first] = states[is_top_first, :, ::-1]
    labelled: NDArray[Any] = labels[states]
    return labelled


def _numbered(starts: Sequence[tuple[StateEncoding, bytes]]) -> tuple[NDArray[Any], Int32]:
    """The labels after the padding's, and each start's numbers for them, bottom first."""
    shapes = {(len(encoding.capacities), _height(encoding, start)) for encoding, start in starts}
    if len(shapes) > 1:
        raise sizes_differ()
    numbers: dict[tuple[type, Hashable], int] = {}
    balls = np.zeros((len(starts), *shapes.pop()), np.int32)
    for row, (encoding, start) in enumerate(starts):
        own = [
            numbers.setdefault((type(label), label), len(numbers) + 1) for label in encoding.labels
        ]
        for stack, held in enumerate(encoding.stacks(start)):
            balls[row, stack, : len(held)] = [own[ball] for ball in held]
    return _with_padding([label for _, label in numbers]), balls


def _height(encoding: StateEncoding, position: bytes) -> int:
    """The most that a stack can come to hold."""
    return min(max(encoding.capacities), len(position) - len(encoding.capacities))


def _with_padding(labels: list[Any]) -> NDArray[Any]:
    if all(type(label) is int and 0 <= label < 2**31 for label in labels):
        return np.array([-1, *labels], np.int32)
    if all(type(label) is str and label for label in labels):
        return np.array(["", *labels])
    return np.fromiter([None, *labels], object)
