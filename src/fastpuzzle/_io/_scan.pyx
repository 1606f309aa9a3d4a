"""The fast path for CSV: it splits simple rows into cells without the GIL.

A row is simple if it is one line, has a cell for each column and only empty ones after those,
closes each quote at the end of its cell, and is plainly neither empty nor a comment. All other rows
are left to the `csv` module.
"""

import numpy as np

cimport cython
from cpython.unicode cimport PyUnicode_AsUTF8AndSize, PyUnicode_DecodeUTF8
from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport free

from fastpuzzle._native.buffer cimport Buffer, append, make_room, to_array


cdef enum:
    MAX_BLOCK = 1 << 20  # a longer one may hold a cell past the limit of the `csv` module
    NO_QUOTE = 256


@cython.final
cdef class Lines:
    """An iterator over the lines in blocks of text. Lines end at LF, CRLF and CR only.

    Attributes:
        count: how many lines have been taken, by iterating or by `TableBuilder.scan`.
        last: the last line that was taken by iterating.
    """

    cdef readonly int64_t count
    cdef readonly str last
    cdef object blocks
    cdef str block
    cdef const uint8_t* next
    cdef const uint8_t* end

    def __cinit__(self, blocks):
        self.blocks = iter(blocks)

    def __iter__(self):
        return self

    def __next__(self):
        if not self.has_more():
            raise StopIteration
        cdef const uint8_t* start = self.next
        while self.next < self.end and not is_line_end(self.next[0]):
            self.next += 1
        self.end_line()
        self.last = PyUnicode_DecodeUTF8(<const char*>start, self.next - start, NULL)
        return self.last

    cdef bint has_more(self) except -1:
        cdef Py_ssize_t size
        while self.next == self.end:
            if (block := next(self.blocks, None)) is None:
                return False
            self.next = <const uint8_t*>PyUnicode_AsUTF8AndSize(block, &size)
            self.block, self.end = block, self.next + size
        return True

    cdef inline void end_line(self) noexcept nogil:
        self.next += self.next < self.end and self.next[0] == c"\r"
        self.next += self.next < self.end and self.next[0] == c"\n"
        self.count += 1


@cython.final
cdef class TableBuilder:
    """Gathers rows of `width` cells into one text, in which a comma follows each cell."""

    cdef readonly Py_ssize_t rows, width
    cdef Buffer text, bounds

    def __cinit__(self, Py_ssize_t width):
        cdef int64_t start = 0
        self.width = width
        append(&self.bounds, &start, 8)

    def __dealloc__(self):
        free(self.text.data)
        free(self.bounds.data)

    def add(self, list cells not None):
        cdef Py_ssize_t size
        cdef const char* data
        cdef int64_t end
        if len(cells) != self.width:
            raise ValueError("the row does not fit")
        for cell in cells:
            data = PyUnicode_AsUTF8AndSize(cell, &size)
            append(&self.text, data, size)
            append(&self.text, b",", 1)
            end = self.text.size
            append(&self.bounds, &end, 8)
        self.rows += 1

    def scan(
        self, Lines lines not None, Py_ssize_t max_rows, uint8_t delimiter, bint has_quotes,
        bint skips_spaces,
    ):
        """Add the simple rows that come next in one block, until the table has `max_rows`.

        Returns how many it added.
        """
        cdef Py_ssize_t before = self.rows
        cdef Syntax syntax = Syntax(delimiter, c'"' if has_quotes else NO_QUOTE, skips_spaces)
        cdef const uint8_t* line_end
        cdef int64_t* ends
        if not lines.has_more() or lines.end - lines.next > MAX_BLOCK:
            return 0
        make_room(&self.text, lines.end - lines.next + 1)
        with nogil:
            while self.rows < max_rows and lines.next < lines.end:
                ends = <int64_t*>make_room(&self.bounds, 8 * self.width)
                line_end = scan_row(lines.next, lines.end, syntax, &self.text, ends, self.width)
                if line_end == NULL:
                    break
                self.text.size = ends[self.width - 1]
                self.bounds.size += 8 * self.width
                self.rows += 1
                lines.next = line_end
                lines.end_line()
        return self.rows - before

    def finish(self):
        """Return the text and its offsets: where each cell begins, and then where the text ends."""
        return to_array(&self.text), to_array(&self.bounds).view(np.int64)


cdef struct Syntax:
    int delimiter, quote
    bint skips_spaces


cdef inline bint is_line_end(uint8_t byte) noexcept nogil:
    return byte == c"\n" or byte == c"\r"


cdef inline const uint8_t* scan_row(
    const uint8_t* at, const uint8_t* end, Syntax syntax, const Buffer* text, int64_t* ends,
    Py_ssize_t width,
) noexcept nogil:
    """Copy a row past the end of `text`. Returns where the line ends, or NULL if not simple."""
    cdef uint8_t* first_byte = text.data
    cdef uint8_t* out = first_byte + text.size
    cdef uint8_t* cell
    cdef Py_ssize_t column
    cdef bint is_data = False
    for column in range(width):
        if column:
            if at == end or at[0] != syntax.delimiter:
                return NULL
            at += 1
        while syntax.skips_spaces and at < end and at[0] == c" ":
            at += 1
        cell = out
        if at < end and at[0] == syntax.quote:
            at = scan_quoted(at + 1, end, &out)
            if at == NULL:
                return NULL
        else:
            while at < end and at[0] != syntax.delimiter and not is_line_end(at[0]):
                out[0] = at[0]
                out += 1
                at += 1
        is_data |= out > cell and c"$" <= cell[0] < c"~" and cell[0] != c"`"
        out[0] = c","
        out += 1
        ends[column] = out - first_byte
    while at < end and at[0] == syntax.delimiter:
        at += 1
    return at if is_data and (at == end or is_line_end(at[0])) else NULL


cdef inline const uint8_t* scan_quoted(
    const uint8_t* at, const uint8_t* end, uint8_t** out
) noexcept nogil:
    """Copy a quoted cell. Returns the place after its closing quote, or NULL if there is none."""
    while at < end and not is_line_end(at[0]):
        if at[0] == c'"':
            at += 1
            if at == end or at[0] != c'"':
                return at
        out[0][0] = at[0]
        out[0] += 1
        at += 1
    return NULL
