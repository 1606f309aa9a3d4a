"""Building a domain abstraction's table by breadth-first search. states.pyx says what it holds.

Each layer scans the table for the entries of its depth. Those with one place of the blank have the
same moves, so they are expanded in batches.

The states that vertical pushes in one column join form a *line*. All are one push from each other,
so only the first to be reached needs to expand the line. It tells the others that it has.

Threads may race to write an entry, but all write the same value, and none reads it as theirs to
expand before the next layer. A race may lose the news of a line, which is then expanded again.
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
from fastpuzzle.slide._search.variants.states cimport (
    Shift, StateIndex, StateRanks, count_in, entry_of, shifted,
)

from fastpuzzle._runtime.memory import system_pages


cdef enum:
    UNSEEN = 255  # stays in entries that are further, for which it is a lower bound too
    ENTRIES_IN_TASK = 1 << 18
    MIN_SHARED_ENTRIES = 1 << 20
    MAX_PLACES = 32
    MAX_SHIFTS = 32  # from one place
    BATCH = 128
    TAIL = 8  # so many last tiles of a state are looked up by their rank


cdef struct Batch:
    size_t size
    uint64_t states[BATCH]
    uint8_t done_lines[BATCH]


@cython.final
cdef class AbstractionBuilder:
    """One table. `shifts[firsts[p]:firsts[p + 1]]` are the moves from place p, each of this cost.

    They are listed by line, `line_size` to each. A size of 1 means that they form no lines.
    """

    cdef StateIndex state_index
    cdef object table
    cdef uint8_t* entries
    cdef uint8_t* done_lines  # by entry: a bit for each of its first eight lines
    cdef const Shift* shifts
    cdef const int64_t* firsts
    cdef const uint64_t** tails  # by bag and rank
    cdef list memory
    cdef CancelToken token
    cdef size_t line_size
    cdef int head_tiles, cost, depth
    cdef int64_t next_entry, expanded

    def __cinit__(self, StateIndex state_index not None, shifts, firsts, int line_size, int cost):
        self.state_index, self.line_size, self.cost = state_index, line_size, cost
        self.memory = [shifts, firsts]
        self.shifts, self.firsts = <Shift*>first_item(shifts), <int64_t*>first_item(firsts)
        self.table = np.frombuffer(system_pages(state_index.size), np.uint8)
        self.table[:] = UNSEEN
        self.entries = self.done_lines = <uint8_t*>first_item(self.table)
        if line_size > 1:  # or else no bit is ever set there
            self.done_lines = <uint8_t*>allocate(self.memory, state_index.size)

        cdef const AbstractBoards* boards = &(<AbstractSpace>state_index.space).boards
        cdef const Bags* bags = &boards.bags
        cdef uint64_t* listed = <uint64_t*>allocate(self.memory, 8 << 2 * TAIL, False)
        cdef int bag, colour, tail_tiles = min(boards.tiles, <int>TAIL)
        self.head_tiles = boards.tiles - tail_tiles
        self.tails = <const uint64_t**>allocate(self.memory, sizeof(listed) * (bags.full + 1))
        for bag in range(bags.full + 1):
            if sum([count_in(bags, bag, colour) for colour in range(bags.colours)]) == tail_tiles:
                self.tails[bag] = listed
                listed = list_orders(bags, bag, 0, 2 * self.head_tiles, listed)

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
        cdef Batch batches[MAX_PLACES]
        cdef Batch* batch
        cdef const uint8_t* entries = self.entries
        cdef const uint8_t* entry = entries + first
        cdef const uint64_t* tails = NULL
        cdef uint64_t head = 0
        cdef uint32_t rank, place, head_rank = 0, tail_count = 0
        cdef uint32_t places = self.state_index.index.places
        cdef int64_t expanded = 0
        cdef int tile
        for place in range(places):
            batches[place].size = 0
        while True:
            entry = <const uint8_t*>memchr(entry, self.depth, entries + end - entry)
            if entry == NULL:
                break
            rank = <uint32_t>(entry - entries) // places
            place = <uint32_t>(entry - entries) % places
            if rank - head_rank >= tail_count:
                unrank_colours(boards, rank)
                head, head_rank = 0, boards.rank_before[self.head_tiles]
                tails = self.tails[boards.bag_at[self.head_tiles]]
                tail_count = boards.bags.orders[boards.bag_at[self.head_tiles]]
                for tile in range(self.head_tiles):
                    head |= <uint64_t>boards.row[tile] << 2 * tile
            batch = &batches[place]
            batch.states[batch.size] = head | tails[rank - head_rank]
            batch.done_lines[batch.size] = self.done_lines[entry - entries]
            batch.size += 1
            if batch.size == BATCH:
                self.expand_batch(batch, place)
            entry += 1
            expanded += 1
        for place in range(places):
            self.expand_batch(&batches[place], place)
        return expanded

    cdef void expand_batch(self, Batch* batch, uint32_t place) noexcept nogil:
        """Empty the batch. All its neighbours are fetched before the first is written."""
        cdef StateRanks index = self.state_index.index
        cdef uint8_t* entries = self.entries
        cdef uint8_t* done_lines = self.done_lines
        cdef uint64_t states[BATCH]
        cdef uint32_t found[MAX_SHIFTS * BATCH]
        cdef size_t starts[MAX_SHIFTS + 1]  # of each line's entries in `found`
        cdef Shift shift
        cdef size_t at, line, step, count, entry, listed = 0, size = batch.size
        cdef size_t lines = (self.firsts[place + 1] - self.firsts[place]) // self.line_size
        cdef uint8_t bit, reached = self.depth + self.cost
        for line in range(lines):
            starts[line], count, bit = listed, 0, (self.line_size > 1) << line
            for at in range(size):
                states[count] = batch.states[at]
                count += not batch.done_lines[at] & bit
            for step in range(self.line_size):
                shift = self.shifts[self.firsts[place] + line * self.line_size + step]
                for at in range(count):
                    entry = entry_of(&index, shifted(states[at], &shift), shift.place)
                    prefetch(entries + entry)
                    prefetch(done_lines + entry)
                    found[listed] = entry
                    listed += 1
        starts[lines], batch.size = listed, 0
        for line in range(lines):
            bit = (self.line_size > 1) << line
            for at in range(starts[line], starts[line + 1]):
                entry = found[at]
                entries[entry] = min(entries[entry], reached)
                done_lines[entry] |= bit


cdef uint64_t* list_orders(
    const Bags* bags, int bag, uint64_t state, int shift, uint64_t* out
) noexcept:
    """List each order of the bag's tiles by rank, added to `state` at `shift`. Return the end."""
    cdef int colour
    if not bag:
        out[0] = state
        return out + 1
    for colour in range(bags.colours):
        if count_in(bags, bag, colour):
            out = list_orders(
                bags, bag - bags.stride[colour], state | <uint64_t>colour << shift, shift + 2, out)
    return out
