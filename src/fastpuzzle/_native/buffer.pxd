# Bytes that grow without the GIL. The owner frees `data`.

from libc.stdint cimport uint8_t
from libc.stdlib cimport realloc
from libc.string cimport memcpy

from fastpuzzle._native.memory cimport first_item


cdef struct Buffer:
    uint8_t* data
    size_t size, room


cdef inline uint8_t* make_room(Buffer* buffer, size_t more) except NULL nogil:
    """Returns the end, after which so many bytes may be written."""
    cdef size_t room = 2 * (buffer.size + more) + 64
    cdef uint8_t* grown
    if buffer.size + more >= buffer.room:
        grown = <uint8_t*>realloc(buffer.data, room)
        if grown == NULL:
            with gil:
                raise MemoryError
        buffer.data, buffer.room = grown, room
    return buffer.data + buffer.size


cdef inline int append(Buffer* buffer, const void* data, size_t size) except -1 nogil:
    memcpy(make_room(buffer, size), data, size)
    buffer.size += size
    return 0


cdef inline to_array(const Buffer* buffer):
    import numpy
    array = numpy.empty(buffer.size, numpy.uint8)
    if buffer.size:
        memcpy(first_item(array), buffer.data, buffer.size)
    return array
