"""Kernels that only give a heuristic, and cannot search. A state is a `goal_cells`."""

cimport cython
from libc.stdint cimport uint8_t, uint16_t
from libc.stdlib cimport abs

from fastpuzzle._native.memory cimport allocate
from fastpuzzle._search.ida cimport Kernel


@cython.final
cdef class TileKernel(Kernel):
    """Counts the tiles that are not home or, with `counts_steps`, their steps from home."""

    cdef int cells, goal_blank
    cdef bint counts_steps
    cdef uint8_t* lines  # the row and the column of each cell
    cdef list memory

    def __cinit__(self, token, budget, int rows, int cols, int goal_blank, bint counts_steps):
        self.cells, self.goal_blank, self.counts_steps = rows * cols, goal_blank, counts_steps
        self.memory = []
        self.lines = <uint8_t*>allocate(self.memory, 2 * self.cells, False)
        cdef int cell
        for cell in range(self.cells):
            self.lines[2 * cell], self.lines[2 * cell + 1] = cell // cols, cell % cols

    cdef int start(self, const void* state, int slot) except -1 nogil:
        cdef const uint8_t* lines = self.lines
        cdef int cell, home, steps, total = 0
        for cell in range(self.cells):
            home = (<const uint16_t*>state)[cell]
            steps = home != cell
            if self.counts_steps:
                steps = (abs(lines[2 * cell] - lines[2 * home])
                         + abs(lines[2 * cell + 1] - lines[2 * home + 1]))
            total += steps * (home != self.goal_blank)
        return total


@cython.final
cdef class ExactKernel(Kernel):
    """Gives the distance in a table of all boards. A search with it asks for few."""

    cdef object table
    cdef int cells

    def __cinit__(self, token, budget, table, int cells):
        self.table, self.cells = table, cells

    cdef int start(self, const void* state, int slot) except -1 nogil:
        with gil:
            return len(self.table.board_path((<const char*>state)[:2 * self.cells]))
