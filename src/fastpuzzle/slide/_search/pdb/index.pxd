# The index of a pattern database (PDB): where the entry for each placement of its tiles lies.
#
# A PDB says how many moves a group of tiles needs to reach the goal, if other tiles move for free.
# Those of disjoint groups add up to an admissible heuristic (Korf and Felner 2002). Ours are
# zero-aware, with one bit an entry (Clausecker and Reinefeld 2019): an entry also knows the blank's
# region, so a move changes the distance by exactly 1, and bit 1 of the distance tells up from down.
#
#   combination   the cells that the tiles cover, a bit each
#   permutation   which tile stands in each of those cells, 3 bits each, the first cell lowest
#   block         a combination together with the free region that holds the blank
#   entry         row_of(permutation) * row_bits + block_of(combination, blank)
#
# A sideways move keeps the permutation. So within a row, combinations with the same number of tiles
# on each line lie together, and half of all moves stay close in memory.
# docs/development/searches.md works through an example.

cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t

from fastpuzzle._native.platform cimport lowest_bit, popcount


cdef enum:
    MAX_PDB_CELLS = 25
    MAX_TILES = 8
    MAX_EDGES = 4 * MAX_TILES
    NARROW_CELLS = 16
    NARROW_LOW_CELLS = 8
    WIDE_LOW_CELLS = 13


cdef struct Rotation:  # takes one tile to another place in a permutation
    uint32_t window
    uint16_t up, down


cdef struct Index:
    # A combination has a word for each part of the board, at the sum of its two halves' ranks:
    #
    #   | its first block | region of cell part_cells - 1 | ... | region of cell 0 |   3 bits a cell
    uint64_t* blocks
    uint32_t parts, part_cells, low_cells, low_mask, row_bits
    uint32_t cols, board, not_first_col, not_last_col
    Rotation rotations[MAX_TILES * MAX_TILES]
    # A permutation's rank is the sum of those of its first four places and of the rest.
    uint16_t head_rank[4096]
    uint8_t tail_rank[4096]
    uint32_t low_rank[1 << WIDE_LOW_CELLS]
    uint32_t high_rank[1 << WIDE_LOW_CELLS]


cdef struct Edge:  # a move of one of the group's tiles
    uint32_t combination
    uint8_t blank
    uint8_t rotation


cdef inline uint64_t* blocks_of(const Index* index, uint32_t combination) noexcept nogil:
    return &index.blocks[index.low_rank[combination & index.low_mask]
                         + index.high_rank[combination >> index.low_cells]]


cdef inline uint32_t region_place(const Index* index, uint32_t cell) noexcept nogil:
    """Return where a cell's region number lies, in bits from the combination's first word."""
    return 3 * cell if cell < index.part_cells else 64 + 3 * (cell - index.part_cells)


cdef inline uint32_t block_at(
    const Index* index, uint32_t combination, uint32_t place
) noexcept nogil:
    cdef uint64_t word = blocks_of(index, combination)[place >> 6]
    return (word >> 3 * index.part_cells) + (word >> (place & 63) & 7)


cdef inline uint32_t block_of(const Index* index, uint32_t combination, int blank) noexcept nogil:
    return block_at(index, combination, region_place(index, blank))


cdef inline uint32_t row_of(const Index* index, uint32_t permutation) noexcept nogil:
    """Return a permutation's rank. Bits past the 24th are ignored, here and in `rotated`."""
    return index.head_rank[permutation & 4095] + index.tail_rank[permutation >> 12 & 4095]


cdef inline int rotation_for(
    uint32_t before, uint32_t after, uint32_t below_source, uint32_t below_target
) noexcept nogil:
    """Names the moved tile's place in the permutation before and after."""
    return popcount(before & below_source) * MAX_TILES + popcount(after & below_target)


cdef inline uint32_t rotated(const Index* index, uint32_t permutation, int which) noexcept nogil:
    cdef const Rotation* rotation = &index.rotations[which]
    cdef uint32_t inside = permutation & rotation.window
    return permutation ^ inside ^ (
        (inside << rotation.up | inside >> rotation.down) & rotation.window)


cdef inline uint32_t beside(const Index* index, uint32_t cells) noexcept nogil:
    return index.board & (cells << index.cols | cells >> index.cols
                          | (cells & index.not_last_col) << 1 | (cells & index.not_first_col) >> 1)


cdef inline uint32_t region_of(const Index* index, uint32_t combination, int blank) noexcept nogil:
    cdef uint32_t region = 0, grown = 1U << blank
    while grown != region:
        region = grown
        grown = region | (beside(index, region) & ~combination)
    return region


cdef inline int list_edges(
    const Index* index, uint32_t combination, uint32_t region, Edge* edges
) noexcept nogil:
    """List every way to slide one of the group's tiles into the region, and count them."""
    cdef uint32_t source, target, targets, sources = beside(index, region) & combination
    cdef int count = 0
    while sources:
        source = sources & -sources
        sources ^= source
        targets = beside(index, source) & region
        while targets:
            target = targets & -targets
            targets ^= target
            edges[count].combination = combination ^ source ^ target
            edges[count].blank = lowest_bit(source)
            edges[count].rotation = rotation_for(
                combination, edges[count].combination, source - 1, target - 1)
            count += 1
    return count


@cython.final
cdef class PatternIndex:
    cdef Index index
    cdef readonly int rows, cols, tiles
    cdef readonly uint32_t block_count
    cdef readonly object combinations
    cdef list memory
