"""Memory for a search that grows, within the budget."""

cimport cython
from libc.stdint cimport uint8_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from fastpuzzle._native.memory cimport first_item

from fastpuzzle._runtime.memory import reserve_pages


cdef enum:
    SMALLEST = 1 << 12  # bytes
    LARGEST_ON_HEAP = 1 << 20


@cython.final
@cython.no_gc_clear  # `pages` tells __dealloc__ whose the data is
cdef class Block:
    """Bytes that begin as zeros. Growing raises MemoryError if the budget is used up."""

    def __cinit__(self, size_t size=0):
        self.ensure(size)

    def __dealloc__(self):
        if self.pages is None:
            free(self.data)

    cdef int grow(self, size_t least) except -1:
        cdef size_t size = max(least, 2 * self.size, <size_t>SMALLEST)
        cdef Block larger = Block()
        if size <= LARGEST_ON_HEAP:
            larger.data = <uint8_t*>calloc(size, 1)
        elif (pages := reserve_pages(size)) is not None:
            larger.pages, larger.data = pages, <uint8_t*>first_item(pages)
        if larger.data == NULL:
            raise MemoryError
        if self.size:
            with nogil:
                memcpy(larger.data, self.data, self.size)
        self.data, larger.data = larger.data, self.data
        self.pages, larger.pages = larger.pages, self.pages
        self.size = size
        return 0
