# How a move changes a board's score. terms.py defines the score, and ranking.py makes the tables.
#
# A board here is two arrays of bytes: the tile in each cell, and each tile's offset code. Both end
# in two constant entries, for a neighbour that is a wall and one that lies outside the window.

from libc.stdint cimport int16_t, int32_t, uint8_t, uint32_t, uint64_t

from fastpuzzle.slide._rules cimport reverse


cdef enum:
    OFFSET_CODES = 32  # the length of a row of `neighbours`
    SIDES = 8  # those of the moves, and then the corners


cdef struct Scores:
    size_t cells, band_size
    const int32_t* place  # [tile][cell]
    const uint8_t* offset_code  # [tile][cell]
    const uint8_t* beside_cell  # [cell][side]
    const uint8_t* beside_goal  # [tile][side]: whose goal cell is there
    const int16_t* neighbours  # [by cell, by goal cell][side][offset code][the neighbour's]
    const uint8_t* goals_apart  # [tile][other tile]: a column of `crossings`
    const uint32_t* band  # [axis][cell][band_size]: 256 * a row's start in `crossings` + a cell
    const int16_t* crossings  # what a step down or right does to the score of a pair


cdef inline uint64_t key_part(uint64_t tile, uint64_t cell) noexcept nogil:
    cdef uint64_t word = (tile << 8 | cell) * 0x9E3779B97F4A7C15ULL
    return (word ^ word >> 31) * 0xBF58476D1CE4E5B9ULL


cdef inline int32_t score_change(
    const Scores* scores, const uint8_t* tiles, const uint8_t* codes, size_t blank, int move
) noexcept nogil:
    cdef size_t cell = scores.beside_cell[SIDES * blank + move], cells = scores.cells
    cdef size_t tile = tiles[cell], hole = tiles[blank], other
    cdef size_t old = OFFSET_CODES * codes[tile], empty = OFFSET_CODES * codes[hole]
    cdef size_t new = OFFSET_CODES * scores.offset_code[tile * cells + blank]
    cdef int32_t change = (
        scores.place[tile * cells + blank] - scores.place[tile * cells + cell]
        + scores.place[hole * cells + cell] - scores.place[hole * cells + blank])

    cdef const int16_t* pairs
    cdef int side
    for side in range(SIDES):
        pairs = scores.neighbours + side * OFFSET_CODES * OFFSET_CODES
        other = codes[tiles[scores.beside_cell[SIDES * blank + side]]]
        change += pairs[new + other] - pairs[empty + other]
        other = codes[tiles[scores.beside_cell[SIDES * cell + side]]]
        change += pairs[empty + other] - pairs[old + other]
        pairs += SIDES * OFFSET_CODES * OFFSET_CODES
        other = codes[scores.beside_goal[SIDES * tile + side]]
        change += pairs[new + other] - pairs[old + other]
    # The loop took the tile and the blank for neighbours that stay, though they swap.
    pairs = scores.neighbours + move * OFFSET_CODES * OFFSET_CODES
    change += pairs[new + codes[hole]] - pairs[new + codes[tile]]
    pairs = scores.neighbours + reverse(move) * OFFSET_CODES * OFFSET_CODES
    change += pairs[old + codes[hole]] - pairs[empty + codes[hole]]

    cdef const uint32_t* band = scores.band + (
        (move >> 1) * cells + min(cell, blank)) * scores.band_size
    cdef const uint8_t* apart = scores.goals_apart + tile * cells
    cdef int32_t crossed = 0
    cdef uint32_t first, second
    for other in range(0, scores.band_size, 2):
        first, second = band[other], band[other + 1]
        crossed += (scores.crossings[(first >> 8) + apart[tiles[first & 255]]]
                    + scores.crossings[(second >> 8) + apart[tiles[second & 255]]])
    return change + (1 - 2 * (move & 1)) * crossed
