"""A board as the searches without proof hand it to each other."""

from typing import NamedTuple, TypeAlias

import numpy as np

from fastpuzzle._model import Int64, UInt16
from fastpuzzle.slide._rules import STEPS, Shape, blank_steps, steps_from_home

Window: TypeAlias = tuple[slice, slice]  # rows, and columns


def lines_of(window: Window) -> tuple[Int64, Int64]:
    """Its rows and its columns, which broadcast to its cells."""
    rows, cols = window
    return np.arange(rows.start, rows.stop)[:, None], np.arange(cols.start, cols.stop)


class Instance(NamedTuple):
    homes: UInt16
    shape: Shape
    goal_blank: int

    @property
    def blank(self) -> int:
        return int(np.flatnonzero(self.homes == self.goal_blank)[0])

    @property
    def distance(self) -> int:
        """The Manhattan distance."""
        steps = steps_from_home(self.homes, self.shape)
        return int(steps.sum() - steps[self.blank])

    def after(self, codes: bytes) -> "Instance":
        homes = self.homes.tolist()
        for blank, cell in blank_steps(self.blank, self.shape[1], codes):
            homes[blank], homes[cell] = homes[cell], homes[blank]
        return self._replace(homes=np.array(homes, np.uint16))

    def within(self, window: Window) -> "Instance":
        """The tiles outside the window must be at home, and the blank's home inside."""
        cells = np.arange(len(self.homes)).reshape(self.shape)[window]
        kept = cells.ravel()
        homes = kept.searchsorted(self.homes[kept]).astype(np.uint16)
        return Instance(homes, (len(cells), len(cells[0])), int(kept.searchsorted(self.goal_blank)))

    def cropped(self) -> "Instance":
        """Without the solved lines at its sides, but for one to move in."""
        unsolved = self.homes != np.arange(len(self.homes))
        unsolved[self.goal_blank] = True
        rows, cols = (
            slice(max(0, lines.min() - 1), lines.max() + 2)
            for lines in np.nonzero(unsolved.reshape(self.shape))
        )
        return self.within((rows, cols))

    def backwards(self) -> "Instance":
        """From the goal to the start. Its solutions, undone, solve this instance."""
        return Instance(np.argsort(self.homes).astype(np.uint16), self.shape, self.blank)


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
        homes = seen_at[instance.homes[cells.ravel()]]
        return Instance(homes, (len(cells), len(cells[0])), int(seen_at[instance.goal_blank]))

    def back(self, codes: bytes) -> bytes:
        """Moves on the turned board, as moves on the board."""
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
