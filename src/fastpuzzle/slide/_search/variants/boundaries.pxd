from libc.stdint cimport int16_t, int32_t, uint8_t, uint16_t, uint32_t

from fastpuzzle._search.ida cimport Iteration, Kernel
from fastpuzzle.slide._rules cimport LONGEST_SIDE


cdef struct Quota:  # how many tiles of one class may end before one boundary
    int16_t least, most


cdef struct BoundaryNode:
    int size[2]
    int boundaries  # those between the rows, and then those between the columns
    int blank
    int blank_line[2]
    int wrong  # how many cells disagree with the goal
    int total  # of `crossings`
    int16_t crossings[2 * LONGEST_SIDE]  # how many tiles must cross each boundary
    uint16_t* classes  # [cell]
    int16_t* before  # [class][boundary]: how many tiles there are
    const Quota* quotas  # [class][boundary]
    const int32_t* wanted  # [cell]


cdef struct BoundaryFrame:
    uint32_t state  # of the automaton; its low bits are the directions not tried yet
    uint8_t move, steps


cdef class BoundaryKernel(Kernel):
    cdef BoundaryNode root
    cdef bint counts_pushes
    cdef int class_count, frame_count
    cdef int goal_blank  # -1 unless all solutions of a board have one parity
    cdef const int32_t* class_of_goal
    cdef const uint32_t* automaton
    cdef BoundaryFrame* frames
    cdef list memory, frame_memory

    cdef int set_root(self, const uint16_t* goal_cells) noexcept nogil
    cdef int bound(self) noexcept nogil
    cdef int with_parity(self, int bound) noexcept nogil
    cdef int descend(self, Iteration* iteration) noexcept nogil
