cimport cython
from libc.stdint cimport int64_t, uint8_t


cdef struct Text:
    const uint8_t* data
    Py_ssize_t size


@cython.final
cdef class TextColumn:
    cdef readonly object data, starts, ends
    cdef readonly dict others
    cdef const uint8_t* first_byte
    cdef const int64_t[:] start_of, end_of

    cdef inline Text text(self, Py_ssize_t row) noexcept nogil:
        return Text(self.first_byte + self.start_of[row], self.end_of[row] - self.start_of[row])
