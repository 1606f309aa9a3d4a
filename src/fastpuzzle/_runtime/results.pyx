"""Where kernels write the results for one chunk of rows, in any order."""

import numpy as np

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from fastpuzzle._native.buffer cimport make_room
from fastpuzzle._native.memory cimport first_item
from fastpuzzle._native.platform cimport atomic_add, atomic_load, now

from fastpuzzle._model.results import Results
from fastpuzzle._model.errors import LimitError, UnsolvableError


cdef int64_t REVOKED = 1LL << 62


@cython.final
cdef class TimeSlice:
    """Which rows of a chunk are its worker's: it takes them in order, and the rest go back.

    It may always take the first, and others for `term` seconds or until the time slice is revoked.
    """

    def __cinit__(self, double term=INFINITY):
        self.term = term

    cdef bint take(self, int64_t rows) noexcept nogil:
        """Whether the first so many rows are the worker's."""
        if rows > self.taken and atomic_add(&self.shared, rows - self.taken) < REVOKED:
            self.taken = rows
        return rows <= self.taken

    def renewed(self):
        """For further work on rows that were taken. Those that it leaves undone go back too."""
        return TimeSlice(self.term)

    def revoke(self, double after):
        """From another thread: how many rows the worker keeps, and its seconds so far.

        None while it is still reading the chunk, or has had it for less than `after` seconds.
        """
        if not 0 < atomic_load(&self.shared) < REVOKED or now() - self.started < after:
            return None
        return atomic_add(&self.shared, REVOKED), now() - self.started


@cython.final
cdef class ResultBuffer:
    """Every row starts as PENDING. One thread writes to a buffer at a time."""

    def __cinit__(self, int64_t count, TimeSlice time_slice=None):
        self.status = np.full(count, PENDING, np.uint8)
        self.lower_bounds = np.zeros(count, np.int32)
        self.nodes = np.zeros(count, np.int64)
        self.lengths = np.full(count, -1, np.int32)
        self.sizes = np.zeros(count, np.int32)
        self.starts = np.zeros(count, np.int64)
        self.status_of = <uint8_t*>first_item(self.status)
        self.lower_bound_of = <int32_t*>first_item(self.lower_bounds)
        self.nodes_of = <int64_t*>first_item(self.nodes)
        self.length_of = <int32_t*>first_item(self.lengths)
        self.size_of = <int32_t*>first_item(self.sizes)
        self.start_of = <int64_t*>first_item(self.starts)
        self.messages = {}
        self.time_slice = time_slice or TimeSlice()
        self.time_slice.started = now()

    def __dealloc__(self):
        free(self.codes.data)

    cdef uint8_t* claim(self, int64_t row, int64_t length, Status status) except NULL nogil:
        """Mark the row as solved and return the place for its moves, a byte each."""
        return self.claim_bytes(row, length, length, status)

    cdef uint8_t* claim_bytes(
        self, int64_t row, int64_t length, int64_t size, Status status
    ) except NULL nogil:
        """As `claim`, for moves that together take `size` bytes."""
        cdef uint8_t* path = make_room(&self.codes, size)
        self.status_of[row] = status
        self.length_of[row], self.size_of[row] = length, size
        self.start_of[row] = self.codes.size
        if status == OPTIMAL:
            self.lower_bound_of[row] = length
        self.codes.size += size
        return path

    cdef bint admits(self, int64_t row) noexcept nogil:
        if row < self.time_slice.taken:
            return True
        return (not row or now() - self.time_slice.started < self.time_slice.term) and (
            self.time_slice.take(row + 1))

    def may_begin(self, int64_t row):
        """Whether to work on the row now. Rows are asked for in order."""
        return self.admits(self.checked(row))

    def lower_bound(self, int64_t row):
        """What is proven so far, even while the row is searched."""
        return self.lower_bound_of[self.checked(row)]

    def record(
        self, int64_t row, bytes codes not None, int64_t nodes, lower_bound=None, length=None
    ):
        """A solution that comes with a lower bound is unproven. Its length is that of `codes`
        unless it is given."""
        cdef Status status = OPTIMAL if lower_bound is None else UNPROVEN
        cdef int64_t size = len(codes), moves = size if length is None else length
        memcpy(self.claim_bytes(self.checked(row), moves, size, status), <char*>codes, size)
        self.nodes_of[row] = nodes
        if lower_bound is not None:
            self.lower_bound_of[row] = lower_bound

    def fail(self, int64_t row, error):
        if message := str(error):  # an unsolvable row without one is explained on demand
            self.messages[row] = message
        if isinstance(error, LimitError):
            self.status[row] = LIMIT
            self.lower_bounds[row] = error.lower_bound
        else:
            self.status[row] = UNSOLVABLE if isinstance(error, UnsolvableError) else INVALID

    cdef int64_t checked(self, int64_t row) except -1:
        if not 0 <= row < len(self.status):
            raise IndexError(row)
        return row

    def close(self, problems=None):
        """Return the Results of the rows before the first that is pending or has gone back.

        Without their problems, they give only paths and arrays.
        """
        cdef int64_t row, done = 0, count = len(self.status)
        while done < count and self.status_of[done] != PENDING:
            done += 1
        if not self.time_slice.take(done):
            done = self.time_slice.taken
        offsets = np.zeros(done + 1, np.int64)
        cdef int64_t* offset_of = <int64_t*>first_item(offsets)
        for row in range(done):
            offset_of[row + 1] = offset_of[row] + self.size_of[row]
        codes = np.empty(offset_of[done], np.uint8)
        cdef uint8_t* ordered = <uint8_t*>first_item(codes)
        with nogil:
            for row in range(done):
                if self.size_of[row]:
                    memcpy(ordered + offset_of[row], self.codes.data + self.start_of[row],
                           self.size_of[row])
        return Results(problems, self.status[:done], self.lengths[:done], codes, offsets,
                       self.lower_bounds[:done], self.nodes[:done], self.messages)
