cimport cython
from libc.stdint cimport uint8_t


@cython.final
cdef class Block:
    cdef uint8_t* data
    cdef size_t size
    cdef object pages  # which hold the data, once it is large

    cdef int grow(self, size_t least) except -1

    cdef inline int ensure(self, size_t size) except -1 nogil:
        if size > self.size:
            with gil:
                self.grow(size)
        return 0
