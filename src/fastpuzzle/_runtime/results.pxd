cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from fastpuzzle._native.buffer cimport Buffer


# The order is that of STATUSES in _model/results.py.
cdef enum Status:
    OPTIMAL
    UNPROVEN
    UNSOLVABLE
    INVALID
    LIMIT
    PENDING


@cython.final
cdef class TimeSlice:
    cdef double term, started
    cdef int64_t taken
    cdef int64_t shared  # with the runner: `taken`, plus REVOKED once it has revoked the time slice

    cdef bint take(self, int64_t rows) noexcept nogil


@cython.final
cdef class ResultBuffer:
    cdef readonly object status
    cdef object lower_bounds, nodes, lengths, sizes, starts
    cdef dict messages
    cdef TimeSlice time_slice
    cdef uint8_t* status_of
    cdef int32_t* lower_bound_of
    cdef int64_t* nodes_of
    cdef int32_t* length_of
    cdef int32_t* size_of
    cdef int64_t* start_of
    cdef Buffer codes

    cdef uint8_t* claim(self, int64_t row, int64_t length, Status status) except NULL nogil
    cdef uint8_t* claim_bytes(
        self, int64_t row, int64_t length, int64_t size, Status status
    ) except NULL nogil
    cdef bint admits(self, int64_t row) noexcept nogil
    cdef int64_t checked(self, int64_t row) except -1
