"""Measuring a JSON value before it is parsed. msgspec cannot stream, and has no limits."""

from cpython.unicode cimport PyUnicode_DATA, PyUnicode_KIND, PyUnicode_READ

from fastpuzzle._model.errors import InvalidInputError

cdef enum:
    MAX_NESTING = 32
    MAX_CONTAINERS = 1 << 20
    MAX_DIGITS = 4000  # Python refuses to convert a few more


def measure(str text not None, Py_ssize_t start=0):
    """Return where the value that begins at `start` ends, and how many keys it has at all levels.

    The syntax is not checked. A value that is not closed ends with the text.

    Raises:
        InvalidInputError: it is past a limit. The caller puts "line 7" before the message.
    """
    cdef Py_ssize_t at = max(start, 0), end = len(text)
    cdef Py_ssize_t depth = 0, containers = 0, keys = 0, digits = 0
    cdef int kind = PyUnicode_KIND(text)
    cdef void* data = PyUnicode_DATA(text)
    cdef Py_UCS4 mark
    while at < end:
        mark = PyUnicode_READ(kind, data, at)
        at += 1
        digits = digits + 1 if "0" <= mark <= "9" else 0
        if mark == '"':
            while at < end and (mark := PyUnicode_READ(kind, data, at)) not in '"\r\n':
                at += 1 + (mark == "\\")
            at += 1
        elif not depth and mark in ",]} \t\r\n":
            return at - 1, keys
        elif mark in "[{":
            depth, containers = depth + 1, containers + 1
            if depth > MAX_NESTING:
                raise InvalidInputError(f"is nested deeper than the limit of {MAX_NESTING} levels")
            if containers > MAX_CONTAINERS:
                raise InvalidInputError("is past the limit of about a million lists and objects")
        elif mark in "]}":
            depth -= 1
            if not depth:
                return at, keys
        elif digits > MAX_DIGITS:
            raise InvalidInputError("has a number with too many digits")
        else:
            keys += mark == ":"
    return end, keys
