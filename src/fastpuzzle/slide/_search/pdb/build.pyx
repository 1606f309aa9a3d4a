"""Building pattern databases by breadth-first search from the goal, a whole block at a time.

A block has a bit for each permutation, packed as cosets.py says. A sideways move keeps the
permutation, so the neighbour's bits are taken as they are. After any other move they are shuffled.

Every move crosses between two classes of blocks, as on a chessboard. In one layer, the blocks of
one class read what their neighbours have seen and write only to themselves, so threads need no
locks and there is no frontier to store.

Databases with one index have the same blocks and moves. If their goals are in one class too, they
can be built in one pass, with their bits side by side in each block.
"""

import math
import sys

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport UINT64_MAX, int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from fastpuzzle._native.memory cimport first_item, allocate
from fastpuzzle._native.platform cimport atomic_add, lowest_bit, popcount
from fastpuzzle._runtime.cancel cimport CancelToken
from fastpuzzle.slide._search.pdb.index cimport (
    MAX_EDGES, Edge, Index, PatternIndex, block_of, list_edges, region_of,
)

from fastpuzzle._runtime.memory import system_pages
from fastpuzzle.slide._search.pdb.cosets import cosets_of


cdef extern from "slide/_search/pdb/grow.h" nogil:
    enum:
        FP_MAX_COLUMNS, FP_MAX_NEIGHBOURS, FP_OVERRUN

    ctypedef struct Source "fp_source":
        uint16_t first_byte, shuffle

    ctypedef struct Layout "fp_layout":
        size_t columns, words, word_bytes
        const void* shuffles
        const uint64_t* spare_bits

    ctypedef struct Visit "fp_visit":
        uint64_t* seen
        uint64_t* marks
        size_t alike_count, shuffled_count
        const uint64_t* alike[FP_MAX_NEIGHBOURS]
        const uint8_t* shuffled[FP_MAX_NEIGHBOURS]
        const Source* sources[FP_MAX_NEIGHBOURS]
        bint has_grown, is_full

    void fp_grow_portably(const Layout*, Visit*, const Visit* next) noexcept
    void fp_grow_in_vectors(const Layout*, Visit*, const Visit* next) noexcept


cdef enum:
    COLUMNS_IN_TASK = 1 << 16
    MIN_SHARED_COLUMNS = 1 << 18
    BLOCKS_IN_TILE = 512  # a cache line of each row of the table
    KEEPS_PERMUTATION = 0  # as a rotation; every other one that does is given this number too


cdef struct BlockState:
    uint32_t first_link
    uint8_t link_count, parity, is_full


@cython.final
cdef class PatternBuilder:
    """Builds the databases of some patterns, which have one index and one `parity`.

    `has_vectors` needs a CPU with AVX2 or NEON. The tables are the same either way.
    """

    cdef PatternIndex layout
    cdef list memory, seen_memory
    cdef bint has_vectors
    cdef Layout block_layout
    cdef const Source* sources
    cdef object rows
    cdef size_t columns
    cdef BlockState* blocks
    cdef uint32_t* links  # neighbour << 6 | rotation
    cdef uint16_t* grew_at  # by block: the last layer in which it grew, plus 1
    cdef uint64_t* seen  # [block][column]
    cdef uint64_t* marks  # likewise: bit 1 of the distance
    cdef int table_count, depth
    cdef int64_t next_block, grown, full_blocks

    def __cinit__(self, PatternIndex layout not None, list patterns, bint has_vectors):
        cosets = cosets_of(layout.tiles, len(patterns))
        if len(cosets.rows) > 64 * FP_MAX_COLUMNS or len({each.parity for each in patterns}) != 1:
            raise ValueError("these databases cannot be built together")
        spare_bits = np.packbits(cosets.rows < 0, bitorder="little")
        self.layout, self.table_count, self.has_vectors = layout, len(patterns), has_vectors
        self.memory, self.seen_memory = [cosets, spare_bits], []
        self.columns = len(cosets.rows) // 64
        self.block_layout = Layout(
            self.columns, cosets.sources.shape[2], cosets.word_bytes, first_item(cosets.shuffles),
            <uint64_t*>first_item(spare_bits))
        self.sources = <Source*>first_item(cosets.sources)
        self.rows = cosets.rows
        self.link_blocks(patterns[0].combination)
        cdef size_t size = 8 * (self.columns * layout.index.row_bits + FP_OVERRUN)
        self.seen = <uint64_t*>allocate(self.seen_memory, size)
        self.marks = <uint64_t*>allocate(self.memory, size)
        self.grew_at = <uint16_t*>allocate(self.memory, 2 * layout.block_count)
        cdef size_t goal, byte
        for number, pattern in enumerate(patterns):
            goal = block_of(&layout.index, pattern.combination, pattern.blank)
            byte = (cosets.rows == number * math.factorial(layout.tiles)).argmax() // 8
            (<uint8_t*>&self.seen[goal * self.columns])[byte] = self.grew_at[goal] = 1

    def run(self, pool, progress):
        """Returns each table's bytes. `progress` is called with the share that is done."""
        threads = None if self.columns * self.layout.block_count > MIN_SHARED_COLUMNS else 1
        self.grown = 1
        while self.grown:
            self.depth += 1
            self.next_block = self.grown = 0
            pool.share(lambda: self.add_layer(pool.token), threads)
            progress(self.full_blocks / <double>self.layout.block_count)
        self.seen_memory.clear()
        size, self.next_block = self.layout.size, 0
        tables = [np.frombuffer(system_pages(size), np.uint8) for _ in range(self.table_count)]
        offsets = np.arange(0, size, self.layout.index.row_bits // 8, np.uintp)
        addresses = np.add.outer(np.uintp([table.ctypes.data for table in tables]), offsets)
        rows = np.append(addresses, np.uintp(0))[self.rows]
        pool.share(lambda: self.transpose(pool.token, rows), threads)
        return tables

    cdef link_blocks(self, uint32_t goal_combination):
        cdef const Index* index = &self.layout.index
        cdef const uint32_t[::1] combinations = self.layout.combinations
        cdef size_t count = self.layout.block_count
        self.blocks = <BlockState*>allocate(self.memory, count * sizeof(BlockState))
        self.links = <uint32_t*>allocate(self.seen_memory, 4 * MAX_EDGES * count, False)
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
                block.first_link = links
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
        cdef int64_t first, count = self.layout.block_count, step = COLUMNS_IN_TASK // self.columns
        with nogil:
            while not token.reached(INFINITY):
                first = atomic_add(&self.next_block, step)
                if first >= count:
                    break
                self.grow(self.blocks + first, self.blocks + min(first + step, count))

    cdef void grow(self, BlockState* block, const BlockState* end) noexcept nogil:
        """Visit those of these blocks that may grow. Each visit is planned one turn ahead."""
        cdef Visit visits[2]
        cdef Visit* visit = &visits[0]
        cdef Visit* following = &visits[1]
        cdef BlockState* following_block
        cdef int64_t grown = 0, filled = 0
        block = self.plan_visit(block, end, visit)
        while block < end:
            following_block = self.plan_visit(block + 1, end, following)
            if following_block == end:
                following = visit
            if self.has_vectors:
                fp_grow_in_vectors(&self.block_layout, visit, following)
            else:
                fp_grow_portably(&self.block_layout, visit, following)
            if visit.has_grown:
                self.grew_at[block - self.blocks] = self.depth + 1
            block.is_full = visit.is_full
            grown += visit.has_grown
            filled += visit.is_full
            block, visit, following = following_block, following, visit
        atomic_add(&self.grown, grown)
        atomic_add(&self.full_blocks, filled)

    cdef inline BlockState* plan_visit(
        self, BlockState* block, const BlockState* end, Visit* visit
    ) noexcept nogil:
        """Return the next block that has a neighbour which grew in the last layer, or `end`."""
        cdef size_t link, neighbour, rotation, start, alike = 0, shuffled = 0
        cdef size_t columns = self.columns
        cdef bint has_grown
        while block < end:
            if block.parity == self.depth & 1 and not block.is_full:
                for link in range(block.first_link, block.first_link + block.link_count):
                    neighbour, rotation = self.links[link] >> 6, self.links[link] & 63
                    has_grown = self.grew_at[neighbour] == self.depth
                    visit.alike[alike] = self.seen + neighbour * columns
                    visit.shuffled[shuffled] = <uint8_t*>visit.alike[alike]
                    visit.sources[shuffled] = self.sources + rotation * self.block_layout.words
                    alike += has_grown & (rotation == KEEPS_PERMUTATION)
                    shuffled += has_grown & (rotation != KEEPS_PERMUTATION)
            if alike or shuffled:
                start = (block - self.blocks) * columns
                visit.seen = self.seen + start
                visit.marks = self.marks + start if self.depth & 2 else NULL
                visit.alike_count, visit.shuffled_count = alike, shuffled
                break
            block += 1
        return block

    def transpose(self, CancelToken token, addresses):
        """Turn the marks into rows. `addresses` has the row for each bit of a block, or 0."""
        cdef uint64_t** rows = <uint64_t**>first_item(addresses)
        cdef int64_t first, group, count = self.layout.block_count
        cdef size_t column, bit, flip = 56 * (sys.byteorder == "big")  # which reverses the bytes
        cdef uint64_t square[64]
        with nogil:
            while not token.reached(INFINITY):
                first = atomic_add(&self.next_block, BLOCKS_IN_TILE)
                if first >= count:
                    break
                for column in range(self.columns):
                    for group in range(first, min(first + BLOCKS_IN_TILE, count), 64):
                        for bit in range(64):
                            square[bit ^ flip] = self.marks[(group + bit) * self.columns + column]
                        transpose_bits(square)
                        for bit in range(64):
                            if rows[64 * column + bit] != NULL:
                                rows[64 * column + bit][group // 64] = square[bit ^ flip]


cdef inline void transpose_bits(uint64_t* square) noexcept nogil:
    """Swap the off-diagonal quarters of the square, then those of each quarter, and so on."""
    swap_quarters(square, 32)
    swap_quarters(square, 16)
    swap_quarters(square, 8)
    swap_quarters(square, 4)
    swap_quarters(square, 2)
    swap_quarters(square, 1)


cdef inline void swap_quarters(uint64_t* square, int half) noexcept nogil:
    cdef int pair, row
    cdef uint64_t difference, low = UINT64_MAX // ((1ULL << half) + 1)
    for pair in range(32 // half):
        for row in range(2 * half * pair, 2 * half * pair + half):
            difference = (square[row] >> half ^ square[row + half]) & low
            square[row] ^= difference << half
            square[row + half] ^= difference
