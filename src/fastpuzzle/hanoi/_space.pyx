"""The positions of the Tower of Hanoi, for the breadth-first core.

The order on a peg follows from the sizes. So a rank has one digit for each disc, which is its peg.
"""

import numpy as np

from libc.stdint cimport uint8_t, uint32_t

from fastpuzzle._core cimport GenericSpace

cdef enum:
    MAX_PEGS = 6
    MAX_DISCS = 20


cdef class PegSpace(GenericSpace):
    cdef uint32_t pegs, discs
    cdef uint32_t weight[MAX_DISCS]  # of each disc's digit; the smallest disc is 0

    def __cinit__(self, pegs, discs):
        if pegs > MAX_PEGS or discs > MAX_DISCS:
            raise ValueError("no rank for this set")
        self.pegs, self.discs, self.size, self.max_moves = pegs, discs, pegs**discs, pegs**2
        for disc in range(discs):
            self.weight[disc] = pegs**disc

    def rank(self, bytes position):
        pegs = np.repeat(np.arange(self.pegs), list(position[:self.pegs])).tolist()
        return sum([peg * self.weight[disc] for peg, disc in zip(pegs, position[self.pegs:])])

    def unrank(self, ranks):
        weights = self.pegs ** np.arange(self.discs, dtype=np.uint32)
        pegs = ranks[:, None] // weights[::-1] % self.pegs  # the largest disc comes first
        heights = (pegs[:, :, None] == np.arange(self.pegs)).sum(axis=1)
        discs = self.discs - 1 - pegs.argsort(axis=1, kind="stable")
        return np.hstack([heights, discs]).astype(np.uint8)

    cdef void find_tops(self, uint32_t rank, uint32_t* tops) noexcept nogil:
        """Find the top disc of each peg. An empty peg gets a number above all discs."""
        cdef uint32_t peg, disc
        for peg in range(self.pegs):
            tops[peg] = self.discs
        for disc in range(self.discs):
            peg, rank = rank % self.pegs, rank // self.pegs
            tops[peg] = min(tops[peg], disc)

    cdef int steps(self, uint32_t rank, uint32_t* ranks, uint8_t* ways_back) noexcept nogil:
        cdef uint32_t tops[MAX_PEGS]
        cdef uint32_t source, target
        cdef int count = 0
        self.find_tops(rank, tops)
        for source in range(self.pegs):
            for target in range(self.pegs):
                if tops[source] < tops[target]:
                    ranks[count] = rank + (target - source) * self.weight[tops[source]]
                    ways_back[count] = target << 4 | source
                    count += 1
        return count

    cdef uint32_t after(self, uint32_t rank, uint8_t move) noexcept nogil:
        cdef uint32_t tops[MAX_PEGS]
        cdef uint32_t source = move >> 4, target = move & 15
        self.find_tops(rank, tops)
        return rank + (target - source) * self.weight[tops[source]]
