# An abstract state is a board of up to four colours: two bits for each tile, in reading order from
# the lowest, without the blank. A table has an entry for each state and each *place* of the blank.

from libc.stdint cimport uint8_t, uint32_t, uint64_t

from fastpuzzle._core cimport Bags


cdef enum:
    HALF = 1 << 16


cdef struct Shift:  # what a move does to a state; shifts.py makes them
    uint64_t kept, moved, passed  # masks: tiles that stay, that slide, and that those slide past
    uint64_t moved_turn, passed_turn  # by how many bits each is rotated to the left
    uint64_t place  # of the blank afterwards


cdef struct StateRanks:
    # [256 * bag + four tiles]: what they add to the rank, and in the high half, 256 * the next bag
    const uint64_t* chunks
    # For up to 16 tiles, or else NULL: what the first eight add to the rank, and then the others
    const uint32_t* halves
    uint32_t first_bag, chunk_count, places


cdef inline int count_in(const Bags* bags, int bag, int colour) noexcept:
    cdef int size = bags.stride[colour + 1] if colour + 1 < bags.colours else bags.full + 1
    return bag % size // bags.stride[colour]


cdef inline uint64_t rotated(uint64_t state, uint64_t bits) noexcept nogil:
    return state << (bits & 63) | state >> ((64 - bits) & 63)


cdef inline uint64_t shifted(uint64_t state, const Shift* shift) noexcept nogil:
    return (state & shift.kept | rotated(state & shift.moved, shift.moved_turn)
            | rotated(state & shift.passed, shift.passed_turn))


cdef inline uint32_t rank_chunks(
    const StateRanks* index, uint64_t bag, uint64_t state, uint32_t count
) noexcept nogil:
    cdef uint64_t chunk = bag << 32
    cdef uint32_t _, rank = 0
    for _ in range(count):
        chunk = index.chunks[(chunk >> 32) + <uint8_t>state]
        rank += <uint32_t>chunk
        state >>= 8
    return rank


cdef inline uint32_t entry_of(
    const StateRanks* index, uint64_t state, uint64_t place
) noexcept nogil:
    if index.halves != NULL:  # neither look-up waits for the other
        return index.halves[state % HALF] + index.halves[HALF + state // HALF] + <uint32_t>place
    return (rank_chunks(index, index.first_bag, state, index.chunk_count) * index.places
            + <uint32_t>place)


cdef class StateIndex:
    cdef StateRanks index
    cdef readonly size_t size
    cdef object space
    cdef list memory

    cdef uint32_t* make_halves(self, const Bags* bags, int later_tiles) except NULL
