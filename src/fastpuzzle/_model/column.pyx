"""A column of texts with no Python object for each row, which kernels read without the GIL."""

import numpy as np

cimport cython
from cpython.buffer cimport PyBUF_SIMPLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcmp, memcpy

from fastpuzzle._native.buffer cimport Buffer, append, to_array
from fastpuzzle._native.memory cimport allocate, first_item

ctypedef fused Symbol:
    uint8_t
    uint32_t

cdef enum:
    SHORT_NAME = 8  # a name under this many bytes is copied as one machine word


@cython.final
cdef class TextColumn:
    """Row i is the UTF-8 of `data[starts[i]:ends[i]]`. Rows may overlap, in any order.

    Attributes:
        others: by row, the values that are not text, such as None. Kernels see those rows as empty.
    """

    def __cinit__(self, data, starts, ends, dict others=None):
        if others:
            ends = ends.copy()
            ends[list(others)] = starts[list(others)]
        self.data, self.starts, self.ends, self.others = data, starts, ends, others or {}
        self.first_byte = <const uint8_t*>first_item(data)
        self.start_of, self.end_of = starts, ends

    @staticmethod
    def of(list texts not None):
        """Make a column of str or of buffers. A lone surrogate is escaped, as in JSON."""
        cdef Py_ssize_t row
        cdef Py_buffer view
        cdef Buffer data = Buffer(NULL, 0, 0)
        offsets = np.zeros(len(texts) + 1, np.int64)
        cdef int64_t* ends = <int64_t*>first_item(offsets) + 1
        try:
            for row in range(len(offsets) - 1):
                if isinstance(text := texts[row], str):
                    text = (<str>text).encode("utf-8", "backslashreplace")
                PyObject_GetBuffer(text, &view, PyBUF_SIMPLE)
                try:
                    append(&data, view.buf, view.len)
                finally:
                    PyBuffer_Release(&view)
                ends[row] = data.size
            return TextColumn.between(to_array(&data), offsets)
        finally:
            free(data.data)

    @staticmethod
    def between(data, offsets):
        """Make a column whose row i is `data[offsets[i]:offsets[i + 1]]`."""
        return TextColumn(data, offsets[:len(offsets) - 1], offsets[1:])

    def __reduce__(self):
        """Pickle only this column's part of the data, which it may share with others."""
        data, offsets = self.joined()
        return TextColumn, (data, offsets[:len(self)], offsets[1:], self.others)

    def __len__(self):
        return self.start_of.shape[0]

    def __iter__(self):
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, row):
        if isinstance(row, slice):
            kept = range(len(self))[row]
            others = {kept.index(at): value for at, value in self.others.items() if at in kept}
            return TextColumn(self.data, self.starts[row], self.ends[row], others)
        row = range(len(self))[row]
        if row in self.others:
            return self.others[row]
        cdef Text text = self.text(row)
        return PyUnicode_DecodeUTF8(<const char*>text.data, text.size, NULL)

    def take(self, rows):
        """Select rows by their numbers. The result has no `others`."""
        return TextColumn(self.data, self.starts[rows], self.ends[rows])

    def replaced(self, rows, TextColumn texts not None):
        """Return a copy in which these rows have these texts. The result has no `others`."""
        starts, ends = self.starts.copy(), self.ends.copy()
        starts[rows], ends[rows] = texts.starts + len(self.data), texts.ends + len(self.data)
        return TextColumn(np.concatenate([self.data, texts.data]), starts, ends)

    def joined(self):
        """Copy all texts into one array, in order. Returns it, and the offsets between them."""
        offsets = np.zeros(len(self) + 1, np.int64)
        np.cumsum(self.ends - self.starts, out=offsets[1:])
        data = np.empty(offsets[len(self)], np.uint8)
        cdef uint8_t* out = <uint8_t*>first_item(data)
        cdef Py_ssize_t row
        cdef Text text
        with nogil:
            for row in range(self.start_of.shape[0]):
                text = self.text(row)
                memcpy(out, text.data, text.size)
                out += text.size
        return data, offsets

    def distinct(self):
        """Dictionary-encode the texts. Returns each row's code, and each code's first row."""
        cdef Py_ssize_t row, count = 0, rows = len(self)
        cdef uint64_t slot, mask = (2 << (<object>rows).bit_length()) - 1
        numbers, firsts = np.empty(rows, np.int32), np.empty(rows, np.int64)
        cdef int32_t* number_of = <int32_t*>first_item(numbers)
        cdef int64_t* first_of = <int64_t*>first_item(firsts)
        cdef list memory = []
        cdef int32_t* slots = <int32_t*>allocate(memory, 4 * (mask + 1))  # a number, plus 1
        cdef Text text
        with nogil:
            for row in range(rows):
                text = self.text(row)
                slot = hashed(text) & mask
                while slots[slot] and not are_equal(text, self.text(first_of[slots[slot] - 1])):
                    slot = (slot + 1) & mask
                if not slots[slot]:
                    first_of[count] = row
                    count += 1
                    slots[slot] = count
                number_of[row] = slots[slot] - 1
        return numbers, firsts[:count]

    def spell(self, const Symbol[::1] symbols, const int64_t[::1] offsets, bint spaced):
        """Write sequences of symbols as text. A symbol is the number of a row of this column.

        Row i of the result joins the texts of `symbols[offsets[i]:offsets[i + 1]]`.
        """
        cdef Py_ssize_t row, step, rows = offsets.shape[0] - 1, size = 0
        cdef list memory = []
        cdef uint8_t* short_names = <uint8_t*>allocate(memory, SHORT_NAME * len(self))
        sizes = self.ends - self.starts + spaced
        cdef const int64_t* size_of = <int64_t*>first_item(sizes)
        cdef Text name
        with nogil:
            for row in range(self.start_of.shape[0]):
                name = self.text(row)
                if name.size < SHORT_NAME:
                    memcpy(short_names + SHORT_NAME * row, name.data, name.size)
                    short_names[SHORT_NAME * row + name.size] = c" "
            for step in range(offsets[0], offsets[rows]):
                size += size_of[symbols[step]]
        data, bounds = np.empty(size + SHORT_NAME, np.uint8), np.empty((2, rows), np.int64)
        cdef uint8_t* out = <uint8_t*>first_item(data)
        cdef int64_t* starts = <int64_t*>first_item(bounds)
        cdef const Symbol* symbol
        cdef const Symbol* end
        size = 0
        with nogil:
            for row in range(rows):
                starts[row] = size
                symbol = &symbols[0] + offsets[row] if symbols.shape[0] else NULL
                end = symbol + (offsets[row + 1] - offsets[row])
                while symbol != end:
                    if size_of[symbol[0]] < SHORT_NAME:
                        memcpy(out + size, short_names + SHORT_NAME * symbol[0], SHORT_NAME)
                    else:
                        name = self.text(symbol[0])
                        memcpy(out + size, name.data, name.size)
                        out[size + name.size] = c" "
                    size += size_of[symbol[0]]
                    symbol += 1
                starts[rows + row] = max(starts[row], size - spaced)
        return TextColumn(data, bounds[0], bounds[1])


cdef inline uint64_t hashed(Text text) noexcept nogil:
    """The FNV-1a hash (Fowler, Noll and Vo), with its better high bits folded into the low."""
    cdef uint64_t word = 0xCBF29CE484222325ULL
    cdef Py_ssize_t index
    for index in range(text.size):
        word = (word ^ text.data[index]) * 0x100000001B3ULL
    return word ^ word >> 32


cdef inline bint are_equal(Text one, Text other) noexcept nogil:
    return one.size == other.size and memcmp(one.data, other.data, one.size) == 0
