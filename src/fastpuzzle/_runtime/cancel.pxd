cimport cython
from libc.stdint cimport int64_t


@cython.final
cdef class CancelToken:
    cdef int64_t flag
    cdef unsigned long signal_thread
    cdef double expiry, next_signal_check
    cdef object error
    cdef CancelToken parent

    cdef bint reached(self, double deadline) noexcept nogil
    cdef bint is_set(self) noexcept nogil
    cdef void run_signal_handlers(self) noexcept
    cpdef check(self)
