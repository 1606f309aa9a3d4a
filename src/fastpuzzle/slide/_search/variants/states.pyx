"""The index of a domain abstraction's table, which build.pyx fills.

Mapping a puzzle's tiles to four colours makes a smaller puzzle, whose distances are lower bounds
(Culberson and Schaeffer 1998; for pushes, T. Rokicki). All moves count, so tables do not add.

With single moves, the blank's place is its cell. With pushes it is only its row: horizontal pushes
leave the state as it is, so the boards that they join share an entry. That is the fewest pushes to
the goal if the first is horizontal, be it of no tiles. So a vertical push costs two, and entries
start at 1 for a goal board's own, and at 2 for those a vertical push from it.
"""

cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t

from fastpuzzle._core cimport Bags, AbstractSpace
from fastpuzzle._native.memory cimport allocate


@cython.final
cdef class StateIndex:
    """Ranks the states of a space of up to 32 cells and four colours, with `places` blanks each."""

    def __cinit__(self, AbstractSpace space not None, int places):
        cdef const Bags* bags = &space.boards.bags
        if bags.colours > 4 or space.boards.tiles > 31:
            raise ValueError("the boards do not fit in 64 bits")
        self.space, self.memory, self.size = space, [], <size_t>bags.arrangements * places
        cdef uint64_t* chunks = <uint64_t*>allocate(self.memory, 8 * 256 * (bags.full + 1))
        self.index = StateRanks(
            chunks, NULL, 256 * bags.full, (space.boards.tiles + 3) // 4, places)
        fill_chunks(bags, bags.full, chunks, <uint8_t*>allocate(self.memory, bags.full + 1))
        if space.boards.tiles <= 16:
            self.index.halves = self.make_halves(bags, max(space.boards.tiles - 8, 0))

    cdef uint32_t* make_halves(self, const Bags* bags, int later_tiles) except NULL:
        """Tabulate the ranks of both halves of a state. Halves that cannot occur get any rank.

        The bag of tiles that the later half draws from follows from that half itself.
        """
        cdef uint32_t* halves = <uint32_t*>allocate(self.memory, 2 * HALF * sizeof(uint32_t))
        cdef const StateRanks* index = &self.index
        cdef int state, place, bag
        for state in range(HALF):
            halves[state] = index.places * rank_chunks(index, index.first_bag, state, 2)
        for state in range(1 << 2 * later_tiles):
            bag = 0
            for place in range(later_tiles):
                bag += bags.stride[state >> 2 * place & 3]
            if bag <= bags.full:
                halves[HALF + state] = index.places * rank_chunks(index, 256 * bag, state, 2)
        return halves


cdef void fill_chunks(const Bags* bags, int bag, uint64_t* chunks, uint8_t* done) noexcept:
    """Fill the chunks of this bag and those that follow. Impossible ones are never looked up."""
    cdef int tiles, place, colour, rest
    cdef uint64_t rank
    done[bag] = True
    for tiles in range(256):
        rest, rank = bag, 0
        for place in range(4):
            colour = tiles >> 2 * place & 3
            if colour >= bags.colours or not count_in(bags, rest, colour):
                break
            rank += bags.earlier[rest * bags.colours + colour]
            rest -= bags.stride[colour]
        else:
            if not done[rest]:
                fill_chunks(bags, rest, chunks, done)
        chunks[256 * bag + tiles] = <uint64_t>(256 * rest) << 32 | rank
