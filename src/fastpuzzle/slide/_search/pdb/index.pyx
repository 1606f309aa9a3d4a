"""Where each entry of a pattern database lies. index.pxd describes the layout."""

import math

import numpy as np

cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport abs

from fastpuzzle._native.memory cimport allocate
from fastpuzzle._native.platform cimport lowest_bit, popcount


@cython.final
cdef class PatternIndex:
    """The layout that all databases of one shape and one number of tiles share.

    Attributes:
        combinations: in the order of their blocks.
    """

    def __cinit__(self, int rows, int cols, int tiles):
        if not NARROW_LOW_CELLS <= rows * cols <= MAX_PDB_CELLS or not 1 <= tiles <= MAX_TILES:
            raise ValueError("no pattern database for this size")
        self.rows, self.cols, self.tiles, self.memory = rows, cols, tiles, []
        cdef Index* index = &self.index
        cdef int cell
        index.cols, index.board = cols, (1 << rows * cols) - 1
        for cell in range(rows * cols):
            index.not_first_col |= (cell % cols != 0) << cell
            index.not_last_col |= (cell % cols != cols - 1) << cell
        list_rotations(index)
        index_permutations(index, tiles)
        index_combinations(index, rows * cols, tiles, self.memory)
        self.combinations = sorted_combinations(rows, cols, tiles)
        self.block_count = number_blocks(index, self.combinations)
        index.row_bits = (self.block_count + 63) // 64 * 64
        if self.size >> 29 or self.block_count >> (64 - 3 * index.part_cells):
            raise ValueError("the table is too large to index")

    @property
    def size(self):
        """The bytes of one table."""
        return math.factorial(self.tiles) * self.index.row_bits // 8

    def bit_of(self, list cells, int blank):
        """The number of the bit for the group's tiles in these cells, the first tile first."""
        combination = sum([1 << cell for cell in cells])
        permutation = sum(
            [cells.index(cell) << 3 * place for place, cell in enumerate(sorted(cells))])
        return row_of(&self.index, permutation) * self.index.row_bits + block_of(
            &self.index, combination, blank)


cdef void list_rotations(Index* index) noexcept:
    cdef int source, target, span
    cdef Rotation* rotation
    for source in range(MAX_TILES):
        for target in range(MAX_TILES):
            rotation, span = &index.rotations[source * MAX_TILES + target], abs(source - target)
            rotation.window = ((8U << 3 * span) - 1) << 3 * min(source, target) if span else 0
            rotation.up, rotation.down = (3 * span, 3) if source < target else (3, 3 * span)


cdef index_permutations(Index* index, int tiles):
    cdef int factorial[MAX_TILES]
    cdef int four, place, later, tile, used, digit
    for place in range(MAX_TILES):
        factorial[place] = math.factorial(place)
    for four in range(4096):
        used = 0
        for place in range(min(4, tiles)):
            tile = four >> 3 * place & 7
            digit = tile - popcount(used & ((1 << tile) - 1))
            index.head_rank[four] += digit * factorial[tiles - 1 - place]
            used |= 1 << tile
        for place in range(tiles - 4):
            for later in range(place + 1, tiles - 4):
                if four >> 3 * later & 7 < four >> 3 * place & 7:
                    index.tail_rank[four] += factorial[tiles - 5 - place]


cdef index_combinations(Index* index, int cells, int tiles, list memory):
    """A combination's rank, its place among all by value, is a sum of binomial coefficients."""
    cdef int low_cells = NARROW_LOW_CELLS if cells <= NARROW_CELLS else WIDE_LOW_CELLS
    cdef uint32_t[:, ::1] choose = np.array(
        [[math.comb(n, k) for k in range(tiles + 1)] for n in range(cells)], np.uint32)
    cdef uint32_t half, rest
    cdef int nth
    index.parts = 1 if cells <= NARROW_CELLS else 2
    index.part_cells = NARROW_CELLS if cells <= NARROW_CELLS else WIDE_LOW_CELLS
    for half in range(1U << low_cells):
        if popcount(half) > tiles:
            continue
        rest, nth = half, 0
        while rest:
            nth += 1
            index.low_rank[half] += index.parts * choose[lowest_bit(rest), nth]
            if half >> (cells - low_cells) == 0:
                index.high_rank[half] += index.parts * choose[
                    low_cells + lowest_bit(rest), tiles - popcount(half) + nth]
            rest &= rest - 1
    index.low_cells, index.low_mask = low_cells, (1 << low_cells) - 1
    index.blocks = <uint64_t*>allocate(memory, 8 * index.parts * math.comb(cells, tiles))


cdef sorted_combinations(int rows, int cols, int tiles):
    """List all combinations, sorted by the number of tiles on each line, and then by value."""
    keys = np.empty(math.comb(rows * cols, tiles), np.uint64)
    cdef uint64_t[::1] key_of = keys
    cdef uint32_t lowest, combination = (1 << tiles) - 1
    cdef uint64_t counts
    cdef Py_ssize_t rank
    cdef int row
    for rank in range(key_of.shape[0]):
        counts = 0
        for row in range(rows):
            counts = counts * (cols + 1) + popcount(combination >> row * cols & ((1 << cols) - 1))
        key_of[rank] = counts << 32 | combination
        lowest = combination & -combination  # on to the next combination with as many bits
        combination = (combination + lowest) | (
            (combination ^ (combination + lowest)) >> 2) // lowest
    keys.sort()
    return keys.astype(np.uint32)


cdef uint32_t number_blocks(Index* index, const uint32_t[::1] combinations) except 0:
    cdef uint64_t* words
    cdef uint32_t free, region, first, part, place, count = 0
    cdef Py_ssize_t number
    for number in range(combinations.shape[0]):
        words, first = blocks_of(index, combinations[number]), count
        for part in range(index.parts):
            words[part] = <uint64_t>first << 3 * index.part_cells
        free = index.board & ~combinations[number]
        while free:
            if count - first > 7:
                raise ValueError("the tiles can cut the board into more than eight regions")
            region = region_of(index, combinations[number], lowest_bit(free))
            free ^= region
            while region and count > first:
                place = region_place(index, lowest_bit(region))
                region &= region - 1
                words[place >> 6] |= <uint64_t>(count - first) << (place & 63)
            count += 1
    return count
