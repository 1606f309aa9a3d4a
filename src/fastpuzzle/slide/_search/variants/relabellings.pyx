"""A kernel for single moves and only a few alike tiles: it tries each way to tell them apart.

The goal is then a few plain goals. Their additive databases prune far better than four colours do.
Each keeps a lower bound, and an iteration searches only those whose bound it has reached.
"""

import math
from functools import lru_cache
from itertools import permutations, product

import numpy as np

cimport cython
from libc.stdint cimport uint16_t
from libc.string cimport memcpy

from fastpuzzle._native.platform cimport now
from fastpuzzle._search.ida cimport EXHAUSTED, FOUND, HALTED, Iteration, Kernel
from fastpuzzle.slide._search.pdb.index cimport MAX_PDB_CELLS

from fastpuzzle._search import ida
from fastpuzzle.slide._bulk import relabel_all
from fastpuzzle.slide._rules import steps_from_home


def _exchangeable(variant):
    """List the sets of goal cells whose tiles may change places.

    Return None if a class has tiles both in open cells and in others.
    """
    closed = {}
    for cell, number in enumerate(variant.classes):
        if cell not in variant.open_cells:
            closed.setdefault(number, []).append(cell)
    if any(variant.classes[cell] in closed for cell in variant.open_cells):
        return None
    return [cells for cells in (*closed.values(), sorted(variant.open_cells)) if len(cells) > 1]


def count_plain_goals(variant):
    """Return how many plain goals the variant has, or infinity if they cannot be listed."""
    sets = _exchangeable(variant)
    return math.inf if sets is None else math.prod(math.factorial(len(cells)) for cells in sets)


@lru_cache(maxsize=64)
def has_few_plain_goals(variant):
    """Tell whether trying each plain goal is quicker than the tables of domain abstractions."""
    cells = len(variant.classes)
    return (variant.metric == "single" and cells <= MAX_PDB_CELLS
            and count_plain_goals(variant) <= (150 if cells <= 16 else 5040))


@lru_cache(maxsize=16)
def _plain_goals(variant):
    """Return each plain goal as a board whose tiles are numbered by their cells in the variant."""
    sets = _exchangeable(variant)
    identity = np.arange(len(variant.classes), dtype=np.uint16)
    goals = np.tile(identity, (count_plain_goals(variant), 1))
    goals[:, sum(sets, [])] = [sum(orders, ()) for orders in product(*map(permutations, sets))]
    return goals


@cython.final
cdef class RelabellingKernel(Kernel):
    """`kernels_for(goal_blank)` gives the kernels of a plain goal. A state is a `goal_cells`."""

    cdef object kernels_for, tile_of, goals
    cdef object goal_cells, goal_blanks, bounds  # by plain goal that the root can reach
    cdef int cols, cells

    def __cinit__(self, token, budget, variant, kernels_for):
        goals = _plain_goals(variant)
        self.cols, self.cells, self.kernels_for = variant.shape[1], goals.shape[1], kernels_for
        self.tile_of = np.arange(self.cells, dtype=np.uint16)  # relabel_all wants 0 for the blank
        self.tile_of[[0, variant.goal_blank]] = variant.goal_blank, 0
        self.goals = np.ascontiguousarray(self.tile_of[goals])

    cdef int start(self, const void* state, int slot) except -1 nogil:
        with gil:
            goal_cells = (<const char*>state)[:self.cells * sizeof(uint16_t)]
            return self.relabel(np.frombuffer(goal_cells, np.uint16))

    cdef int relabel(self, root) except -1:
        """Relabel the root for each plain goal. The first bounds are the Manhattan distances."""
        tiles = self.tile_of[root]
        boards = np.tile(tiles, (len(self.goals), 1))
        goal_cells, goal_blanks = relabel_all(boards, self.goals, self.cols)
        reachable = goal_blanks >= 0
        self.goal_cells, self.goal_blanks = goal_cells[reachable], goal_blanks[reachable]
        steps = steps_from_home(self.goal_cells, (self.cells // self.cols, self.cols))
        self.bounds = steps[:, tiles > 0].sum(axis=1)
        return self.bounds.min()

    cdef int iterate(self, Iteration* iteration) except -1 nogil:
        with gil:
            return self.try_goals(iteration)

    cdef int try_goals(self, Iteration* iteration) except -1:
        cdef int threshold = iteration.threshold
        found = []
        for goal in np.flatnonzero(self.bounds <= threshold).tolist():
            started, floor = now(), threshold + (threshold - self.bounds[goal]) % 2
            attempt = ida.solve(
                self.kernels_for(int(self.goal_blanks[goal])), self.goal_cells[goal],
                max(0, iteration.deadline - started), floor, threshold)
            self.nodes += attempt.nodes
            for_tables = now() - started - attempt.seconds
            iteration.free_seconds += for_tables
            iteration.deadline += for_tables
            self.bounds[goal] = attempt.lower_bound
            if attempt.codes is not None:
                found.append(attempt.codes)
            elif (attempt.lower_bound <= threshold or self.nodes >= self.budget
                  or self.token.reached(iteration.deadline)):
                return HALTED
        if not found:
            iteration.threshold = self.bounds.min()
            return EXHAUSTED
        first = min(found)
        memcpy(iteration.path, <const char*>first, threshold)
        return FOUND
