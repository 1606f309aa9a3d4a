cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from fastpuzzle._runtime.block cimport Block


cdef enum:
    SEGMENT_BITS = 17  # of a record's index


@cython.final
cdef class PositionSet:
    cdef list segments  # of records: a Block each
    cdef Block addresses, table, tally
    cdef int tubes, shift
    cdef size_t stride
    cdef int64_t count, room, slots

    cdef int enlarge(self) except -1
    cdef int rehash(self) except -1
    cdef void clear(self) noexcept nogil

    cdef inline uint16_t* record(self, int64_t index) noexcept nogil:
        cdef uint8_t* segment = (<uint8_t**>self.addresses.data)[index >> SEGMENT_BITS]
        return <uint16_t*>(segment + (index & (1 << SEGMENT_BITS) - 1) * self.stride)

    cdef inline uint16_t* draft(self) except NULL nogil:
        """Where the next record is written. Pointers to the others are stale after this."""
        if self.count == self.room:
            with gil:
                self.enlarge()
        return self.record(self.count)

    cdef inline int64_t enter(self, uint32_t hash) noexcept nogil:
        """Keep the draft and return -1, or return the index of the record with the same tubes."""
        cdef uint64_t* slots = <uint64_t*>self.table.data
        cdef uint32_t place = hash >> self.shift, index
        while slots[place]:
            index = <uint32_t>slots[place] - 1
            if slots[place] >> 32 == hash and self.are_alike(
                    self.record(index), self.record(self.count)):
                return index
            place = place + 1 & 0xFFFFFFFFU >> self.shift
        self.count += 1
        slots[place] = <uint64_t>hash << 32 | self.count
        return -1

    cdef inline bint are_alike(self, const uint16_t* one, const uint16_t* other) noexcept nogil:
        """Whether the two have each content equally often. The tally is all zero between calls."""
        cdef uint8_t* tally = self.tally.data
        cdef int tube, tubes = self.tubes, surplus = 0
        for tube in range(tubes):
            tally[one[tube]] += 1
            tally[other[tube]] -= 1
        for tube in range(tubes):
            surplus |= tally[one[tube]]
            tally[one[tube]] = 0
        if surplus:
            for tube in range(tubes):
                tally[other[tube]] = 0
        return not surplus
