# The heuristic and the moves, laid out as backends read them. See backends/round.h.

from libc.stdint cimport uint32_t, uint64_t

from fastpuzzle._native.memory cimport first_item
from fastpuzzle.slide._search.ida.backends.round cimport FP_BLOCK_SHIFT, FP_CELL_BITS, Tables
from fastpuzzle.slide._search.pdb.heuristic cimport PARTITIONS, PatternHeuristic, LookupData
from fastpuzzle.slide._search.pdb.index cimport (
    MAX_TILES, Index, PatternIndex, blocks_of, region_place,
)
from fastpuzzle.slide._rules cimport cell_step, legal_directions


cdef inline lay_out_tables(
    Tables* tables, const PatternHeuristic* heuristic, int cols, list layouts, tuple joined_index
):
    """Fill in the tables. Unused look-ups copy the first, so that any lane is safe to read."""
    cdef const LookupData* lookup
    cdef int lane, partition, group, number, cell
    tables.cells, tables.groups = heuristic.cells, heuristic.lookup_count // PARTITIONS
    for number in range(heuristic.lookup_count):
        for cell in range(heuristic.cells):
            tables.headers[number // tables.groups][cell] |= (
                heuristic.lookups[number].table_cell[cell] << number % tables.groups * FP_CELL_BITS)
    ranks, blocks, first_ranks = joined_index
    tables.ranks, tables.blocks = <uint32_t*>first_item(ranks), <uint32_t*>first_item(blocks)
    tables.low_cells = heuristic.lookups[0].index.low_cells
    for lane in range(8):
        partition, group = lane & 1, lane >> 1
        number = partition * tables.groups + group if group < tables.groups else 0
        lookup = &heuristic.lookups[number]
        tables.databases[lane] = lookup.bits
        tables.low_addresses[lane] = <uint32_t><size_t>lookup.bits
        tables.high_addresses[lane] = <uint64_t><size_t>lookup.bits >> 32
        tables.row_bits[lane] = lookup.index.row_bits
        tables.padding[lane] = MAX_TILES - layouts[number].tiles
        tables.first_ranks[lane] = first_ranks[layouts[number]]
        lay_out_moves(tables, heuristic, cols, lane)


cdef inline void lay_out_moves(
    Tables* tables, const PatternHeuristic* heuristic, int cols, int lane
) noexcept:
    cdef const LookupData* lookups = &heuristic.lookups[(lane & 1) * tables.groups]
    cdef int group, cell, table_cell, step, move = lane >> 1, rows = heuristic.cells // cols
    cdef int start = 0 if move & 1 else heuristic.cells - 1  # a corner that allows the move
    for group in range(tables.groups):
        step = (lookups[group].table_cell[start + cell_step(cols, move)]
                - lookups[group].table_cell[start])
        tables.header_steps[lane] += <uint32_t>step << FP_CELL_BITS * group
        if group == 0:
            tables.packed_steps[lane], tables.is_far[lane] = step, step * step > 1
    for cell in range(heuristic.cells):
        table_cell = lookups[0].table_cell[cell]
        if table_cell // 8 == lane >> 1:
            tables.legal[lane] |= <uint32_t>legal_directions(rows, cols, cell) << table_cell % 8 * 4


cdef inline tuple join_indices(tuple layouts, bint is_narrow):
    """Copy the layouts' indices into shared arrays, so that one small number can reach any.

    Returns the ranks, the blocks, and where each layout's ranks begin.
    """
    import numpy
    cdef PatternIndex layout = layouts[0]
    cdef const Index* index = &layout.index
    cdef uint32_t half, halves = index.low_mask + 1, first_rank = 0, first_word = 0
    cdef int cells = layout.rows * layout.cols, words = 4 if is_narrow else (cells + 3) // 4
    places = 1 << cells if is_narrow else sum([len(each.combinations) for each in layouts])
    cdef uint32_t[::1] ranks = numpy.zeros(2 * halves * len(layouts), numpy.uint32)
    cdef uint32_t[::1] blocks = numpy.zeros(words * places, numpy.uint32)
    first_ranks = {}
    for layout in layouts:
        index, first_ranks[layout] = &layout.index, first_rank
        if layout.block_count >> (32 - FP_BLOCK_SHIFT):
            raise ValueError("the table is too large to index")
        for half in range(halves):
            ranks[first_rank + half] = first_word + words * index.low_rank[half] // index.parts
            ranks[first_rank + halves + half] = words * index.high_rank[half] // index.parts
        copy_blocks(layout, is_narrow, words, &blocks[first_word])
        first_rank += 2 * halves
        first_word += 0 if is_narrow else words * len(layout.combinations)
    return ranks.base, blocks.base, first_ranks


cdef inline copy_blocks(PatternIndex layout, bint is_narrow, size_t words, uint32_t* blocks):
    cdef const Index* index = &layout.index
    cdef const uint32_t[::1] combinations = layout.combinations
    cdef const uint64_t* source
    cdef size_t rank, place
    cdef Py_ssize_t number
    cdef int cell
    for number in range(combinations.shape[0]):
        source = blocks_of(index, combinations[number])
        rank = (source - index.blocks) // index.parts
        if is_narrow:
            rank = combinations[number]
        for cell in range(layout.rows * layout.cols):
            place = region_place(index, cell)
            blocks[rank * words + cell // 4] |= (
                source[0] >> 3 * index.part_cells << FP_BLOCK_SHIFT
                | (source[place >> 6] >> (place & 63) & 7) << cell % 4 * 3)
