"""Escaping columns of text for CSV and JSON, and joining columns into rows, without the GIL."""

import numpy as np

from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy

from fastpuzzle._model.column cimport Text, TextColumn
from fastpuzzle._native.memory cimport first_item

from fastpuzzle._model.text import is_number


def csv_cells(TextColumn cells not None, uint8_t delimiter, bint raw):
    """Write each cell for CSV, with the delimiter after it.

    Unless `raw`, a cell that a spreadsheet would run as a formula is guarded with a leading '.
    """
    cdef Py_ssize_t cell, count = len(cells)
    guards = np.zeros(count, np.uint8) if raw else find_formulas(cells)
    data, offsets = np.empty(2 * total_size(cells) + 4 * count, np.uint8), np.zeros(count + 1, "i8")
    cdef const uint8_t* is_guarded = <uint8_t*>first_item(guards)
    cdef uint8_t* out = <uint8_t*>first_item(data)
    cdef int64_t* at = <int64_t*>first_item(offsets)
    with nogil:
        for cell in range(count):
            at[cell + 1] = write_cell(
                out + at[cell], cells.text(cell), is_guarded[cell], delimiter) - out
    return TextColumn.between(data, offsets)


cdef find_formulas(TextColumn cells):
    """Return a flag for each cell: whether a spreadsheet would run it as a formula."""
    cdef Py_ssize_t cell, count = len(cells)
    flags = np.empty(count, np.bool_)
    cdef uint8_t* flag_of = <uint8_t*>first_item(flags)
    cdef Text text
    with nogil:
        for cell in range(count):
            flag_of[cell] = may_be_formula(cells.text(cell))
    for cell in np.flatnonzero(flags).tolist():
        text = cells.text(cell)
        flag_of[cell] = is_formula(PyUnicode_DecodeUTF8(<const char*>text.data, text.size, NULL))
    return flags


cdef inline bint may_be_formula(Text cell) noexcept nogil:
    """Judge by the first byte. Those past ASCII begin Unicode's spaces and full-width signs."""
    cdef uint8_t first = cell.data[0] if cell.size else c"a"
    return first <= c" " or first in b"+-=@" or first in (0x7F, 0xC2, 0xE1, 0xE2, 0xE3, 0xEF)


cdef inline bint is_formula(str cell) except -1:
    cdef Py_UCS4 first = cell[0]
    if first in "\t\r":
        return True
    for first in cell:  # spreadsheets may skip invisible characters
        if first > " " and (first < 127 or not (first.isspace() or first in "\ufeff\u200b")):
            break
    if first in "+-＋－":
        return not is_number(cell)
    return first in "=@＝＠"


cdef inline uint8_t* write_cell(
    uint8_t* out, Text cell, bint is_guarded, uint8_t delimiter
) noexcept nogil:
    """Write the cell and the delimiter, in at most 2 * size + 4 bytes. Returns where they end."""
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
    return out + 1


def json_strings(TextColumn texts not None):
    """Write each text as a JSON string."""
    cdef Py_ssize_t row, rows = len(texts)
    data, offsets = np.empty(6 * total_size(texts) + 2 * rows, np.uint8), np.zeros(rows + 1, "i8")
    cdef uint8_t* out = <uint8_t*>first_item(data)
    cdef int64_t* at = <int64_t*>first_item(offsets)
    with nogil:
        for row in range(rows):
            at[row + 1] = write_string(out + at[row], texts.text(row)) - out
    return TextColumn.between(data, offsets)


cdef inline uint8_t* write_string(uint8_t* out, Text text) noexcept nogil:
    """Write a JSON string, in at most 6 * size + 2 bytes. Returns where it ends."""
    cdef const char* digits = b"0123456789abcdef"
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
    return out + 1


def concatenate(Py_ssize_t rows, list parts not None):
    """Join each row's text from every part. A part that is bytes is the same for all rows."""
    cdef list columns = [
        TextColumn.of([part]).take(np.zeros(rows, np.int32)) if isinstance(part, bytes)
        else (<TextColumn?>part)[:rows] for part in parts]
    if any([len(column) < rows for column in columns]):
        raise ValueError("a part has too few rows")
    addresses = np.array([<size_t><void*>column for column in columns], np.uintp)
    data = np.empty(sum([total_size(column) for column in columns]), np.uint8)
    offsets = np.zeros(rows + 1, np.int64)
    cdef void** column_at = <void**>first_item(addresses)
    cdef uint8_t* out = <uint8_t*>first_item(data)
    cdef int64_t* at = <int64_t*>first_item(offsets)
    cdef Py_ssize_t row, number, size = 0, count = len(columns)
    cdef Text text
    with nogil:
        for row in range(rows):
            for number in range(count):
                text = (<TextColumn>column_at[number]).text(row)
                memcpy(out + size, text.data, text.size)
                size += text.size
            at[row + 1] = size
    return TextColumn.between(data, offsets)


cdef Py_ssize_t total_size(TextColumn texts) except -1:
    cdef Py_ssize_t row, size = 0
    for row in range(texts.start_of.shape[0]):
        size += texts.text(row).size
    return size
