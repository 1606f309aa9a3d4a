"""An exact set of positions, in which the order of the tubes does not matter."""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memset

from fastpuzzle._runtime.block cimport Block


cdef enum:
    FIRST_SLOT_BITS = 11


@cython.final
cdef class PositionSet:
    """Records that begin with a content for each tube. The order of the tubes does not matter.

    A slot of the table has a position's hash, a sum over its tubes, and then its index plus 1.
    The hash only finds candidates: the tubes themselves are compared.
    """

    def __cinit__(self, int tubes, size_t contents, size_t stride):
        self.tubes, self.stride, self.shift = tubes, stride, 33 - FIRST_SLOT_BITS
        self.segments, self.addresses = [], Block()
        self.table, self.tally = Block(), Block(contents)
        self.enlarge()

    cdef int enlarge(self) except -1:
        """Only the first segment grows, so that no large block of records is ever copied."""
        cdef int64_t number = self.room >> SEGMENT_BITS
        if 2 * self.room == self.slots:
            self.rehash()
        cdef int64_t records = min(self.slots // 2, 1 << SEGMENT_BITS)
        if number == len(self.segments):
            self.segments.append(Block())
        cdef Block segment = self.segments[number]
        segment.ensure(records * self.stride)
        self.addresses.ensure((number + 1) * sizeof(uint8_t*))
        (<uint8_t**>self.addresses.data)[number] = segment.data
        self.room = (number << SEGMENT_BITS) + records
        return 0

    cdef int rehash(self) except -1:
        """Double the table, which is never over half full."""
        cdef int shift = self.shift - 1
        cdef uint32_t last = 0xFFFFFFFFU >> shift, place
        cdef int64_t slot
        if not shift:
            raise MemoryError
        cdef Block table = Block((<size_t>last + 1) * sizeof(uint64_t))
        cdef const uint64_t* old = <uint64_t*>self.table.data
        cdef uint64_t* slots = <uint64_t*>table.data
        with nogil:
            for slot in range(self.slots):
                if old[slot]:
                    place = old[slot] >> 32 >> shift
                    while slots[place]:
                        place = place + 1 & last
                    slots[place] = old[slot]
        self.table, self.shift, self.slots = table, shift, <int64_t>last + 1
        return 0

    cdef void clear(self) noexcept nogil:
        memset(self.table.data, 0, self.slots * sizeof(uint64_t))
        self.count = 0
