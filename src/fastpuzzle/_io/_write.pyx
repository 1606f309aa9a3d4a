"""Rows as the bytes of CSV or of JSON Lines, written without the GIL."""

import numpy as np

cimport cython
from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from fastpuzzle._model.column cimport Text, TextColumn
from fastpuzzle._native.buffer cimport Buffer, append, make_room, to_array
from fastpuzzle._native.memory cimport first_item

from fastpuzzle._model.text import is_number


@cython.final
@cython.internal
cdef class Part:
    """Some columns of each row: their cells, row by row, and which of those need a guard."""

    cdef TextColumn cells
    cdef Py_ssize_t width
    cdef object guards
    cdef uint8_t* is_guarded

    def __cinit__(self, TextColumn cells not None, Py_ssize_t width, bint raw):
        self.cells, self.width, self.guards = cells, width, np.zeros(len(cells), np.uint8)
        self.is_guarded = <uint8_t*>first_item(self.guards)
        if not raw:
            self.find_formulas()

    cdef find_formulas(self):
        cdef Py_ssize_t cell, count = len(self.cells)
        cdef Text text
        with nogil:
            for cell in range(count):
                self.is_guarded[cell] = may_be_formula(self.cells.text(cell))
        for cell in np.flatnonzero(self.guards).tolist():
            text = self.cells.text(cell)
            self.is_guarded[cell] = is_formula(
                PyUnicode_DecodeUTF8(<const char*>text.data, text.size, NULL))


cdef inline bint may_be_formula(Text cell) noexcept nogil:
    """By its first byte. Past ASCII, these begin the spaces and the full-width signs."""
    cdef uint8_t first = cell.data[0] if cell.size else c"a"
    return first <= c" " or first in b"+-=@" or first in (0x7F, 0xC2, 0xE1, 0xE2, 0xE3, 0xEF)


cdef inline bint is_formula(str cell) except -1:
    cdef Py_UCS4 first = cell[0]
    if first in "\t\r":
        return True
    for first in cell:  # spreadsheets may skip what cannot be seen
        if first > " " and (first < 127 or not (first.isspace() or first in "\ufeff\u200b")):
            break
    if first in "+-＋－":
        return not is_number(cell)
    return first in "=@＝＠"


cdef inline int write_cell(
    Buffer* sheet, Text cell, bint is_guarded, uint8_t delimiter
) except -1 nogil:
    """With the delimiter after it."""
    cdef uint8_t* out = make_room(sheet, 2 * cell.size + 4)
    cdef uint8_t byte, is_quoted = False
    cdef Py_ssize_t index
    for index in range(cell.size):
        byte = cell.data[index]
        is_quoted |= (byte == delimiter) | (byte == c'"') | (byte < 14)
    out[0] = c'"'
    out += is_quoted
    out[0] = c"'"
    out += is_guarded
    if is_quoted:
        for index in range(cell.size):
            out[0], out[1] = cell.data[index], c'"'
            out += 1 + (cell.data[index] == c'"')
    else:
        memcpy(out, cell.data, cell.size)
        out += cell.size
    out[0] = c'"'
    out += is_quoted
    out[0] = delimiter
    sheet.size = out + 1 - sheet.data
    return 0


def write_table(Py_ssize_t rows, list parts not None, bint raw, uint8_t delimiter):
    """Each part is (its cells, row by row; how many a row has), and they stand side by side.

    Unless `raw`, a cell that a spreadsheet would run as a formula gets a leading '.
    """
    cdef list held = [Part(cells[:rows * width], width, raw) for cells, width in parts]
    if not all([len(cells) >= rows * width > 0 for cells, width in parts]):
        if not rows:
            return b""
        raise ValueError("a part has too few cells")
    addresses = np.array([<size_t><void*>each for each in held], np.uintp)
    cdef void** part_at = <void**>first_item(addresses)
    cdef Py_ssize_t row, number, count = len(held)
    cdef Buffer sheet = Buffer(NULL, 0, 0)
    try:
        with nogil:
            for row in range(rows):
                for number in range(count):
                    write_part(&sheet, <Part>part_at[number], row, delimiter)
                sheet.data[sheet.size - 1] = c"\n"
        return sheet.data[:sheet.size]
    finally:
        free(sheet.data)


cdef inline int write_part(
    Buffer* sheet, Part part, Py_ssize_t row, uint8_t delimiter
) except -1 nogil:
    cdef Py_ssize_t cell
    for cell in range(row * part.width, (row + 1) * part.width):
        write_cell(sheet, part.cells.text(cell), part.is_guarded[cell], delimiter)
    return 0


def json_strings(TextColumn texts not None):
    """Each text as a JSON string."""
    offsets = np.zeros(len(texts) + 1, np.int64)
    cdef int64_t* ends = <int64_t*>first_item(offsets) + 1
    cdef Buffer strings = Buffer(NULL, 0, 0)
    cdef Py_ssize_t row, rows = len(texts)
    try:
        with nogil:
            for row in range(rows):
                write_string(&strings, texts.text(row))
                ends[row] = strings.size
        return TextColumn.between(to_array(&strings), offsets)
    finally:
        free(strings.data)


cdef inline int write_string(Buffer* strings, Text text) except -1 nogil:
    cdef const char* digits = b"0123456789abcdef"
    cdef uint8_t* out = make_room(strings, 6 * text.size + 2)
    cdef uint8_t byte
    cdef Py_ssize_t index
    out[0] = c'"'
    out += 1
    for index in range(text.size):
        byte = text.data[index]
        if byte >= c" " and byte != c'"' and byte != c"\\":
            out[0] = byte
            out += 1
        elif byte >= c" " or byte == c"\n":
            out[0], out[1] = c"\\", c"n" if byte == c"\n" else byte
            out += 2
        else:
            memcpy(out, b"\\u00", 4)
            out[4], out[5] = digits[byte >> 4], digits[byte & 15]
            out += 6
    out[0] = c'"'
    strings.size = out + 1 - strings.data
    return 0


def concatenate(Py_ssize_t rows, list parts not None):
    """For each row, its text from every part. A part that is bytes is the same for all rows."""
    cdef list columns = [
        TextColumn.of([part]).take(np.zeros(rows, np.int32)) if isinstance(part, bytes)
        else <TextColumn?>part for part in parts]
    if any([len(column) < rows for column in columns]):
        raise ValueError("a part has too few rows")
    addresses = np.array([<size_t><void*>column for column in columns], np.uintp)
    cdef void** column_at = <void**>first_item(addresses)
    offsets = np.zeros(rows + 1, np.int64)
    cdef int64_t* ends = <int64_t*>first_item(offsets) + 1
    cdef Py_ssize_t row, number, count = len(columns)
    cdef Buffer joined = Buffer(NULL, 0, 0)
    cdef Text text
    try:
        with nogil:
            for row in range(rows):
                for number in range(count):
                    text = (<TextColumn>column_at[number]).text(row)
                    append(&joined, text.data, text.size)
                ends[row] = joined.size
        return TextColumn.between(to_array(&joined), offsets)
    finally:
        free(joined.data)
