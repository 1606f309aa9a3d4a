"""The table of a domain abstraction: its index, and the breadth-first search that builds it.

Mapping a puzzle's tiles to four colours makes a smaller puzzle, whose distances are lower bounds
(Culberson and Schaeffer 1998; for pushes, T. Rokicki). All moves count, so tables do not add.

With single moves, the blank's place is its cell. With pushes it is only its row: horizontal pushes
leave the state as it is, so the boards that they join share an entry. That is the fewest pushes to
the goal if the first is horizontal, be it of no tiles. So a vertical push costs two, and entries
start at 1 for a goal board's own, and at 2 for those a vertical push from it.
"""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memchr

from fastpuzzle._core cimport Bags, AbstractBoards, AbstractSpace, unrank_colours
from fastpuzzle._native.memory cimport allocate, first_item
from fastpuzzle._native.platform cimport atomic_add, prefetch
from fastpuzzle._runtime.cancel cimport CancelToken

from fastpuzzle._runtime.memory import system_pages


cdef enum:
    UNSEEN = 255  # stays in entries that are further, for which it is a lower bound too
    ENTRIES_IN_TASK = 1 << 18
    ENTRIES_IN_BATCH = 512
    MAX_NEIGHBOURS = 32
    MIN_SHARED_ENTRIES = 1 << 22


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
    cdef int tiles, place, colour, rest, size
    cdef uint64_t rank
    done[bag] = True
    for tiles in range(256):
        rest, rank = bag, 0
        for place in range(4):
            colour = tiles >> 2 * place & 3
            if colour >= bags.colours:
                break
            size = bags.stride[colour + 1] if colour + 1 < bags.colours else bags.full + 1
            if rest % size < bags.stride[colour]:
                break
            rank += bags.earlier[rest * bags.colours + colour]
            rest -= bags.stride[colour]
        else:
            if not done[rest]:
                fill_chunks(bags, rest, chunks, done)
        chunks[256 * bag + tiles] = <uint64_t>(256 * rest) << 32 | rank


@cython.final
cdef class AbstractionBuilder:
    """One table. `shifts[firsts[p]:firsts[p + 1]]` are the moves from place p, each of this cost.

    Threads may race to write an entry, but all write the same value, and none reads it as theirs
    to expand before the next layer.
    """

    cdef StateIndex state_index
    cdef object table
    cdef uint8_t* entries
    cdef const Shift* shifts
    cdef const int64_t* firsts
    cdef list memory
    cdef CancelToken token
    cdef int cost, depth
    cdef int64_t next_entry, expanded

    def __cinit__(self, StateIndex state_index not None, shifts, firsts, int cost):
        self.state_index, self.cost, self.memory = state_index, cost, [shifts, firsts]
        self.shifts, self.firsts = <Shift*>first_item(shifts), <int64_t*>first_item(firsts)
        self.table = np.frombuffer(system_pages(state_index.size), np.uint8)
        self.table[:] = UNSEEN
        self.entries = <uint8_t*>first_item(self.table)

    def seed(self, const uint64_t[::1] states, const uint64_t[::1] places, int depth):
        cdef Py_ssize_t index
        cdef uint8_t* entry
        for index in range(states.shape[0]):
            entry = self.entries + entry_of(&self.state_index.index, states[index], places[index])
            entry[0] = min(entry[0], <uint8_t>depth)

    def run(self, pool, report):
        """Build the table and return it. `report` is told the share that is done."""
        self.token = pool.token
        cdef int last_filled = self.cost
        while self.depth <= last_filled and self.depth + self.cost < UNSEEN:
            self.next_entry, before = 0, self.expanded
            pool.share(self.expand_layer, None if self.state_index.size > MIN_SHARED_ENTRIES else 1)
            if self.expanded > before:
                last_filled = self.depth + self.cost
                report(0.99 * self.expanded / self.state_index.size)
            self.depth += 1
        return self.table

    def expand_layer(self):
        cdef AbstractBoards boards = (<AbstractSpace>self.state_index.space).boards
        cdef int64_t first, size = self.state_index.size
        with nogil:
            while not self.token.reached(INFINITY):
                first = atomic_add(&self.next_entry, ENTRIES_IN_TASK)
                if first >= size:
                    break
                atomic_add(
                    &self.expanded, self.expand(&boards, first, min(first + ENTRIES_IN_TASK, size)))

    cdef int64_t expand(self, AbstractBoards* boards, int64_t first, int64_t end) noexcept nogil:
        """Expand the layer's entries in this stretch, and count them."""
        cdef StateRanks index = self.state_index.index
        cdef uint32_t found[ENTRIES_IN_BATCH + MAX_NEIGHBOURS]
        cdef uint8_t* entries = self.entries
        cdef const uint8_t* entry = entries + first
        cdef uint64_t state = 0
        cdef uint32_t rank, place
        cdef int64_t shift, expanded = 0
        cdef int tile, count = 0
        while True:
            entry = <const uint8_t*>memchr(entry, self.depth, entries + end - entry)
            if entry == NULL or count >= ENTRIES_IN_BATCH:
                mark(entries, found, count, self.depth + self.cost)
                count = 0
            if entry == NULL:
                return expanded
            rank = <uint32_t>(entry - entries) // index.places
            place = <uint32_t>(entry - entries) % index.places
            tile = unrank_colours(boards, rank) * (expanded > 0)
            state &= (1ULL << 2 * tile) - 1
            for tile in range(tile, boards.tiles):
                state |= <uint64_t>boards.row[tile] << 2 * tile
            for shift in range(self.firsts[place], self.firsts[place + 1]):
                found[count] = entry_of(
                    &index, shifted(state, &self.shifts[shift]), self.shifts[shift].place)
                prefetch(entries + found[count])
                count += 1
            entry += 1
            expanded += 1


cdef inline void mark(uint8_t* entries, uint32_t* found, int count, uint8_t depth) noexcept nogil:
    """Give the depth to unseen entries. Others are not written, which spares the CPUs' caches."""
    cdef int index, fresh = 0
    for index in range(count):
        found[fresh] = found[index]
        fresh += entries[found[index]] == UNSEEN
    for index in range(fresh):
        entries[found[index]] = depth
