from libc.stdint cimport int64_t, uint8_t

from fastpuzzle._runtime.cancel cimport CancelToken


cdef enum Outcome:
    EXHAUSTED  # no path is within the threshold
    FOUND
    HALTED  # by the deadline, the token or the kernel's budget
    PAUSED  # to give other problems a turn


cdef enum:
    MAX_SLOTS = 8


cdef struct Iteration:
    int slot  # which of the kernel's problems it belongs to
    int threshold  # an exhausted iteration leaves the next one here
    uint8_t* path  # has room for `threshold` moves
    int path_size  # is `threshold`, unless the kernel's moves take several bytes
    double deadline
    double free_seconds  # spent on getting tables, which takes none of the time limit
    int64_t earlier_nodes  # what this problem has cost so far


cdef class Kernel:
    cdef readonly int64_t nodes
    cdef readonly int64_t problems  # that it has begun
    cdef int64_t budget
    cdef int slot_count
    cdef int longest_move  # in bytes
    cdef CancelToken token

    cdef int start(self, const void* state, int slot) except -1 nogil
    cdef int iterate(self, Iteration* iteration) except -1 nogil
