"""Listing the members of many JSON records, which is the inner loop of reading them."""

import numpy as np

from libc.stdint cimport int32_t


def list_members(list records not None, dict columns not None):
    """Return all values in order, and the row and the column of each.

    `columns` has the number of each key. A new key is added to it.
    """
    cdef Py_ssize_t row, count = sum([len(<dict?>record) for record in records])
    cdef list values = []
    places = np.empty((2, count), np.int32)
    cdef int32_t[:, ::1] place_of = places
    for row in range(len(records)):
        for key, value in (<dict>records[row]).items():
            if (column := columns.get(key)) is None:
                column = columns[key] = len(columns)
            place_of[0, len(values)], place_of[1, len(values)] = row, column
            values.append(value)
    return values, places[0], places[1]
