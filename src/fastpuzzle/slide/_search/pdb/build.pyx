"""Building a pattern database by breadth-first search from the goal, 24 entries at a time.

A move acts on places in the permutation, not on which tiles are there. So the 24 permutations that
differ only in how the first four tiles are arranged among themselves, the lanes of one word, all go
to the lanes of one other word. Usually they keep their lanes; else a small table shuffles them.

Every move crosses between two classes of blocks, as on a chessboard. In one layer, the blocks of
one class read what their neighbours have seen and write only to themselves, so threads need no
locks and there is no frontier to store.
"""

import itertools
import math

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memset

from fastpuzzle._native.memory cimport first_item, allocate
from fastpuzzle._native.platform cimport atomic_add, lowest_bit, popcount
from fastpuzzle._runtime.cancel cimport CancelToken
from fastpuzzle.slide._search.pdb.index cimport (
    MAX_EDGES, MAX_TILES, Edge, Index, PatternIndex, block_of, list_edges, region_of, rotated,
    row_of,
)

from fastpuzzle._runtime.memory import system_pages


cdef enum:
    LANE_TILES = 4
    MAX_LANES = 24
    MAX_WORDS = 1680
    BLOCKS_IN_TASK = 64
    BLOCKS_IN_TILE = 512  # a cache line of each row of the table
    KEEPS_PERMUTATION = 0  # as a rotation; every other one that does is given this number too


cdef struct BlockState:
    uint32_t first_link
    uint16_t open_words  # those with lanes not seen yet
    uint16_t grew_at  # the last layer in which it grew, plus 1
    uint8_t parity, link_count


@cython.final
cdef class PatternBuilder:
    """Builds one database. `goal_cells` are those of its tiles, in ascending order."""

    cdef PatternIndex layout
    cdef list memory, seen_memory
    cdef int words, lanes, depth
    cdef uint32_t all_lanes
    cdef BlockState* blocks
    cdef uint32_t* links  # neighbour << 6 | rotation
    cdef uint32_t* seen  # [block][word]
    cdef uint32_t* marks  # likewise: bit 1 of the distance
    cdef uint16_t* sources  # [rotation][word]: the neighbour's word << 4 | its shuffle
    cdef uint32_t shuffles[16][3][256]  # for each byte of the neighbour's lanes
    cdef uint16_t* rows  # [word][lane]: in the finished table
    cdef uint8_t* table
    cdef int64_t next_block, grown, closed_words

    def __cinit__(self, PatternIndex layout not None, tuple goal_cells, int goal_blank):
        self.layout, self.memory, self.seen_memory = layout, [], []
        self.index_words()
        cdef uint32_t goal_combination = sum([1 << cell for cell in goal_cells])
        self.link_blocks(goal_combination)
        cdef size_t size = 4 * self.words * <size_t>layout.block_count
        self.seen = <uint32_t*>allocate(self.seen_memory, size)
        self.marks = <uint32_t*>allocate(self.memory, size)
        cdef size_t goal = block_of(&layout.index, goal_combination, goal_blank)
        self.seen[goal * self.words] = self.blocks[goal].grew_at = 1  # permutation 0 is the goal's

    def run(self, pool, progress):
        """Returns the table's bytes. `progress` is called with the share that is done."""
        self.grown = 1
        while self.grown:
            self.depth += 1
            self.next_block = self.grown = 0
            self.share(pool, lambda: self.add_layer(pool.token))
            progress(self.closed_words / <double>self.words / self.layout.block_count)
        self.seen_memory.clear()
        table = np.frombuffer(system_pages(self.layout.size), np.uint8)
        self.table, self.next_block = <uint8_t*>first_item(table), 0
        self.share(pool, lambda: self.transpose(pool.token))
        return table

    cdef share(self, pool, work):
        if self.layout.block_count * self.words > 200_000:
            pool.share(work)
        else:  # not worth starting threads
            work()
        pool.token.check()

    cdef index_words(self):
        cdef const Index* index = &self.layout.index
        cdef int tiles = self.layout.tiles, lane_tiles = min(tiles, LANE_TILES)
        permutations = np.array(list(itertools.permutations(range(tiles))), np.uint32)
        weights = 8 ** np.arange(tiles, dtype=np.uint32)
        # A word is known by where the other tiles are. Sorting keeps each word's lanes in order.
        skeletons = np.where(permutations < lane_tiles, 0, permutations) @ weights
        by_word = np.lexsort((np.arange(len(permutations)), ~skeletons))
        self.lanes = math.factorial(lane_tiles)
        self.words, self.all_lanes = len(permutations) // self.lanes, (1 << self.lanes) - 1
        cdef uint32_t[::1] packed = (permutations @ weights)[by_word]
        cdef int64_t[::1] entry_of_row = np.argsort(by_word).astype(np.int64)
        self.memory.append(by_word.astype(np.uint16))
        self.rows = <uint16_t*>first_item(self.memory[len(self.memory) - 1])

        self.sources = <uint16_t*>allocate(self.memory, 2 * MAX_TILES ** 2 * self.words)
        cdef int source, target, rotation, word, lane, shuffle
        cdef uint32_t permutation
        cdef uint8_t theirs[MAX_LANES]
        cdef int known = 0
        for source in range(tiles):
            for target in range(tiles):
                rotation = source * MAX_TILES + target
                for word in range(self.words):
                    permutation = packed[word * self.lanes]
                    shuffle = shuffle_for(
                        permutation, rotated(index, permutation, rotation), source, target)
                    self.sources[rotation * self.words + word] = shuffle | (
                        entry_of_row[row_of(index, rotated(index, permutation, rotation))]
                        // self.lanes << 4)
                    if known >> shuffle & 1:
                        continue
                    known |= 1 << shuffle
                    for lane in range(self.lanes):
                        permutation = rotated(index, packed[word * self.lanes + lane], rotation)
                        theirs[lane] = entry_of_row[row_of(index, permutation)] % self.lanes
                    tabulate_shuffle(self.shuffles[shuffle], theirs, self.lanes)

    cdef link_blocks(self, uint32_t goal_combination):
        cdef const Index* index = &self.layout.index
        cdef const uint32_t[::1] combinations = self.layout.combinations
        cdef size_t count = self.layout.block_count
        self.blocks = <BlockState*>allocate(self.memory, count * sizeof(BlockState))
        self.links = <uint32_t*>allocate(self.memory, 4 * MAX_EDGES * count, False)
        cdef BlockState* block = self.blocks
        cdef Edge edges[MAX_EDGES]
        cdef uint32_t combination, free, region, dark = 0, links = 0
        cdef int cell, edge, rotation
        cdef Py_ssize_t place
        for cell in range(self.layout.rows * self.layout.cols):
            dark |= ((cell // self.layout.cols + cell % self.layout.cols) & 1) << cell
        for place in range(combinations.shape[0]):
            combination = combinations[place]
            free = index.board & ~combination
            while free:
                region = region_of(index, combination, lowest_bit(free))
                free ^= region
                block.first_link, block.open_words = links, self.words
                block.parity = popcount((combination ^ goal_combination) & dark) & 1
                block.link_count = list_edges(index, combination, region, edges)
                for edge in range(block.link_count):
                    rotation = edges[edge].rotation
                    self.links[links] = (
                        block_of(index, edges[edge].combination, edges[edge].blank) << 6
                        | (rotation if index.rotations[rotation].window else KEEPS_PERMUTATION))
                    links += 1
                block += 1

    def add_layer(self, CancelToken token):
        cdef int64_t first, number, grown = 0, closed = 0, count = self.layout.block_count
        cdef int64_t step = BLOCKS_IN_TASK * MAX_WORDS // self.words
        cdef BlockState* block
        with nogil:
            while not token.reached(INFINITY):
                first = atomic_add(&self.next_block, step)
                if first >= count:
                    break
                for number in range(first, min(first + step, count)):
                    block = &self.blocks[number]
                    if block.parity == self.depth & 1 and block.open_words:
                        closed += block.open_words
                        grown += self.grow(number)
                        closed -= block.open_words
            atomic_add(&self.grown, grown)
            atomic_add(&self.closed_words, closed)

    cdef inline bint grow(self, size_t number) noexcept nogil:
        """Add to a block all that its neighbours have seen. Returns whether any was new."""
        cdef BlockState* block = &self.blocks[number]
        cdef uint32_t reached[MAX_WORDS]
        cdef uint16_t open_list[MAX_WORDS + 1]
        cdef uint32_t fresh[MAX_EDGES]
        cdef int link, word, place, count = 0, open_count = 0, words = self.words
        for link in range(block.link_count):
            fresh[count] = self.links[block.first_link + link]
            count += self.blocks[fresh[count] >> 6].grew_at == self.depth
        if not count:
            return False

        cdef uint32_t* seen = self.seen + number * words
        cdef const uint32_t* theirs
        cdef const uint16_t* sources
        cdef uint32_t lanes, all_lanes = self.all_lanes
        memset(reached, 0, 4 * words)
        for link in range(count):
            if fresh[link] & 63 == KEEPS_PERMUTATION:
                theirs = self.seen + <size_t>(fresh[link] >> 6) * words
                for word in range(words):
                    reached[word] |= theirs[word]
        for word in range(words):
            open_list[open_count] = word
            open_count += (seen[word] | reached[word]) != all_lanes
        for link in range(count):
            if fresh[link] & 63 == KEEPS_PERMUTATION:
                continue
            theirs = self.seen + <size_t>(fresh[link] >> 6) * words
            sources = self.sources + (fresh[link] & 63) * words
            for place in range(open_count):
                word = open_list[place]
                lanes = theirs[sources[word] >> 4]
                reached[word] |= shuffled(self.shuffles[sources[word] & 15], lanes)

        cdef uint32_t* marks = self.marks + number * words
        cdef uint32_t any_new = 0
        open_count = 0
        for word in range(words):
            reached[word] &= ~seen[word]
            seen[word] |= reached[word]
            any_new |= reached[word]
            open_count += seen[word] != all_lanes
        if any_new and self.depth & 2:
            for word in range(words):
                marks[word] |= reached[word]
        block.open_words = open_count
        if any_new:
            block.grew_at = self.depth + 1
        return any_new != 0

    def transpose(self, CancelToken token):
        """Turn [block][word][lane] into the table's [permutation][block]."""
        cdef int64_t first, group, count = self.layout.block_count
        cdef size_t row_bytes = self.layout.index.row_bits // 8
        cdef uint32_t square[32]
        cdef uint8_t* out
        cdef int word, block, lane, byte
        with nogil:
            while not token.reached(INFINITY):
                first = atomic_add(&self.next_block, BLOCKS_IN_TILE)
                if first >= count:
                    break
                for word in range(self.words):
                    for group in range(first, min(first + BLOCKS_IN_TILE, count), 32):
                        for block in range(32):
                            square[block] = (self.marks[(group + block) * self.words + word]
                                             if group + block < count else 0)
                        transpose_bits(square)
                        for lane in range(self.lanes):
                            out = self.table + self.rows[word * self.lanes + lane] * row_bytes
                            for byte in range(4):
                                out[group // 8 + byte] = square[lane] >> 8 * byte


cdef int shuffle_for(uint32_t before, uint32_t after, int source, int target) noexcept:
    """Names the moved tile's place among the lane tiles before and after; 0 if that stays."""
    cdef int place, was = 0, becomes = 0
    if before >> 3 * source & 7 >= LANE_TILES:
        return 0
    for place in range(source):
        was += before >> 3 * place & 7 < LANE_TILES
    for place in range(target):
        becomes += after >> 3 * place & 7 < LANE_TILES
    return 0 if was == becomes else was * LANE_TILES + becomes


cdef void tabulate_shuffle(uint32_t[][256] shuffle, const uint8_t* theirs, int lanes) noexcept:
    cdef int lane, value
    for lane in range(lanes):
        for value in range(256):
            shuffle[theirs[lane] // 8][value] |= (value >> theirs[lane] % 8 & 1) << lane


cdef inline uint32_t shuffled(const uint32_t[][256] shuffle, uint32_t lanes) noexcept nogil:
    return shuffle[0][lanes & 255] | shuffle[1][lanes >> 8 & 255] | shuffle[2][lanes >> 16]


cdef inline void transpose_bits(uint32_t* square) noexcept nogil:
    """Swap the off-diagonal quarters of the square, then those of each quarter, and so on."""
    swap_quarters(square, 16, 0x0000FFFF)
    swap_quarters(square, 8, 0x00FF00FF)
    swap_quarters(square, 4, 0x0F0F0F0F)
    swap_quarters(square, 2, 0x33333333)
    swap_quarters(square, 1, 0x55555555)


cdef inline void swap_quarters(uint32_t* square, int half, uint32_t low) noexcept nogil:
    cdef int pair, row
    cdef uint32_t difference
    for pair in range(16 // half):
        for row in range(2 * half * pair, 2 * half * pair + half):
            difference = (square[row] >> half ^ square[row + half]) & low
            square[row] ^= difference << half
            square[row + half] ^= difference
