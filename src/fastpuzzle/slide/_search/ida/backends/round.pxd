# round.h, which says what all of this means.

from libc.stdint cimport uint8_t, uint32_t


cdef extern from "slide/_search/ida/backends/round.h" nogil:
    enum:
        FP_COURSE, FP_PATH, FP_SIDES, FP_HEADER
        FP_DEPTH_SHIFT, FP_CELL_BITS, FP_SLACK_SHIFT, FP_GROUP_SHIFT, FP_COUNTDOWN_SHIFT
        FP_MOVE_SHIFT, FP_CORRECTION_SHIFT, FP_PACKED_CELLS_SHIFT
        FP_BLOCK_SHIFT, FP_MAX_GROUPS, FP_MAX_STACKS, FP_MAX_WIDTH, FP_ROOM, FP_CAPACITY

    int FP_COMBINATION(int groups, int group)
    int FP_PERMUTATION(int group)
    int FP_SIDE_FIELDS(int groups, bint is_packed)
    int FP_FIELDS(int groups, bint is_packed)
    bint FP_IS_NARROW(int groups)
    int FP_RECORD_WORDS(int groups)

    ctypedef struct Tables "fp_tables":
        int cells, groups
        uint32_t headers[2][32]
        const uint32_t* automaton
        const uint8_t* databases[8]
        uint32_t[8] low_addresses, high_addresses, row_bits, padding, first_ranks
        uint32_t[8] header_steps, packed_steps, is_far, legal
        const uint32_t* blocks
        const uint32_t* ranks
        uint32_t low_cells
        const void* own

    ctypedef struct Stack "fp_stack":
        uint32_t* words
        int height, taken, threshold
        bint found
        uint32_t path[2]

    ctypedef struct Backend "fp_backend":
        void (*play_round)(const Tables*, Stack** stacks, int count, void* scratch) noexcept nogil
        void (*fill_own_tables)(const Tables*, void* zeroed) noexcept nogil
        size_t scratch_size, own_size
        int stacks
        bint has_lanes
