"""A board as the searches without proof hand it to each other."""

from typing import NamedTuple, TypeAlias

import numpy as np

from fastpuzzle._model import Int64, UInt16
from fastpuzzle.slide._rules import REVERSE, STEPS, Shape, blank_steps, steps_from_home

Window: TypeAlias = tuple[slice, slice]  # rows, and columns


def lines_of(window: Window) -> tuple[Int64, Int64]:
    """Return a window's rows and columns, as arrays that broadcast to its cells."""
    rows, cols = window
    return np.arange(rows.start, rows.stop)[:, None], np.arange(cols.start, cols.stop)


def extend_path(path: bytearray, codes: bytes) -> None:
    """Append moves to a path. A move that undoes the last one removes it instead."""
    for code in codes:
        if path and path[-1] == REVERSE[code]:
            path.pop()
        else:
            path.append(code)


class Instance(NamedTuple):
    goal_cells: UInt16
    shape: Shape
    goal_blank: int

    @property
    def blank(self) -> int:
        return int(np.flatnonzero(self.goal_cells == self.goal_blank)[0])

    @property
    def distance(self) -> int:
        """The Manhattan distance."""
        steps = steps_from_home(self.goal_cells, self.shape)
        return int(steps.sum() - steps[self.blank])

    def after(self, codes: bytes) -> "Instance":
        goal_cells = self.goal_cells.tolist()
        for blank, cell in blank_steps(self.blank, self.shape[1], codes):
            goal_cells[blank], goal_cells[cell] = goal_cells[cell], goal_cells[blank]
        return self._replace(goal_cells=np.array(goal_cells, np.uint16))

    def within(self, window: Window) -> "Instance":
        """Cut out a window. It must hold the blank's goal cell and every misplaced tile."""
        cells = np.arange(len(self.goal_cells)).reshape(self.shape)[window]
        kept = cells.ravel()
        goal_cells = kept.searchsorted(self.goal_cells[kept]).astype(np.uint16)
        return Instance(
            goal_cells, (len(cells), len(cells[0])), int(kept.searchsorted(self.goal_blank))
        )

    def cropped(self) -> "Instance":
        """Drop the solved lines at the board's sides, but keep one on each side to move in."""
        unsolved = self.goal_cells != np.arange(len(self.goal_cells))
        unsolved[self.goal_blank] = True
        rows, cols = (
            slice(max(0, lines.min() - 1), lines.max() + 2)
            for lines in np.nonzero(unsolved.reshape(self.shape))
        )
        return self.within((rows, cols))

    def backwards(self) -> "Instance":
        """Return the puzzle from the goal to the start. Its solutions, undone, solve this one."""
        return Instance(np.argsort(self.goal_cells).astype(np.uint16), self.shape, self.blank)


class Turn(NamedTuple):
    """One of the eight ways to turn or mirror a board."""

    transposed: bool = False
    down: int = 1  # -1 mirrors the rows, after any transposing
    right: int = 1

    def cells(self, shape: Shape) -> Int64:
        """[row][col]: the cell of the board that is seen there."""
        grid = np.arange(shape[0] * shape[1]).reshape(shape)
        return (grid.T if self.transposed else grid)[:: self.down, :: self.right]

    def of(self, instance: Instance) -> Instance:
        cells = self.cells(instance.shape)
        seen_at = cells.ravel().argsort().astype(np.uint16)
        goal_cells = seen_at[instance.goal_cells[cells.ravel()]]
        return Instance(goal_cells, (len(cells), len(cells[0])), int(seen_at[instance.goal_blank]))

    def back(self, codes: bytes) -> bytes:
        """Translate moves on the turned board into moves on the original board."""
        steps = [(self.down * down, self.right * right) for down, right in STEPS]
        turned = bytes(STEPS.index(step[::-1] if self.transposed else step) for step in steps)
        return codes.translate(bytes.maketrans(bytes(range(4)), turned))

    def inverse(self) -> "Turn":
        return Turn(True, self.right, self.down) if self.transposed else self


class Stage(NamedTuple):
    """Some moves, and the puzzle that they leave. Solved lines may be cut off it."""

    codes: bytes
    rest: Instance
    nodes: int = 0
