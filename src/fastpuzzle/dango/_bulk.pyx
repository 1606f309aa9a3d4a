"""Reading many problems without the GIL.

It accepts only clean positions, and leaves all else, errors included, to the parser. A ball is one
byte, its symbol: a letter or a digit stands for itself, and other labels are numbered from 128.

With the parser alone, a file takes over 50 times as long. A cache of parsed cells would not do
instead, because most positions of a large set occur only once in a file.
"""

import numpy as np

from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcmp, memcpy, memset

from fastpuzzle._model.column cimport Text, TextColumn
from fastpuzzle._native.buffer cimport Buffer, append, make_room, to_array
from fastpuzzle._native.memory cimport first_item
from fastpuzzle.dango._rules cimport MAX_BALLS, MAX_SKEWERS


cdef extern from "Python.h":
    bint PyUnicode_IS_ASCII(object text)
    uint8_t* PyUnicode_1BYTE_DATA(object text)


cdef enum:
    LISTED = 0xFF  # begins a position that was given as lists; no UTF-8 has this byte
    FIRST_OTHER = 128
    LONGEST_TEXT = 2 * (MAX_SKEWERS + MAX_BALLS)
    NO_COLOUR = 0xFF
    # Kinds of symbol. A sign is a colour that often stands for no ball, such as 0.
    PADDING = 1
    SIGN = 2
    # Places in a row's rules, after the capacities.
    SKEWER_COUNT = MAX_SKEWERS
    BOTTOM_FIRST = MAX_SKEWERS + 1
    LACKS_CAPACITY = MAX_SKEWERS + 2
    LACKS_ORDER = MAX_SKEWERS + 3


cdef struct Position:
    int skewers, balls
    bint is_listed, is_padded, has_sign
    uint8_t heights[MAX_SKEWERS]
    uint8_t symbols[MAX_BALLS]  # skewer by skewer, bottom first


cdef inline bint is_letter(uint8_t symbol) noexcept nogil:
    return c"a" <= symbol | 32 <= c"z"


cdef inline bint is_plain(uint8_t symbol) noexcept nogil:
    return c"0" <= symbol <= c"9" or is_letter(symbol)


def as_symbols(list values not None, dict symbols not None, type list_type not None):
    """Positions of any kind as a column; empty where they are not clean.

    `symbols` gains the labels that do not stand for themselves. A position that is a list must
    have exactly `list_type`.
    """
    offsets = np.zeros(len(values) + 1, np.int64)
    cdef int64_t* offset_of = <int64_t*>first_item(offsets)
    cdef Buffer text = Buffer(NULL, 0, 0)
    cdef Py_ssize_t row
    try:
        for row in range(len(offsets) - 1):
            value = values[row]
            if type(value) is list_type or type(value) is tuple:
                text.size += write_lists(value, symbols, make_room(&text, LONGEST_TEXT))
            elif type(value) is str and PyUnicode_IS_ASCII(value) and len(value) < LONGEST_TEXT:
                append(&text, PyUnicode_1BYTE_DATA(value), len(<str>value))
            offset_of[row + 1] = text.size
        return TextColumn.between(to_array(&text), offsets)
    finally:
        free(text.data)


cdef inline bint is_list(value) noexcept:
    return type(value) is list or type(value) is tuple


cdef int write_lists(skewers, dict symbols, uint8_t* out) except -1:
    """Returns the size of the text, which is 0 unless every ball is a string or a small number."""
    cdef int size = 0
    for skewer in skewers:
        if not is_list(skewer) or size == LONGEST_TEXT:
            return 0
        out[size] = c"/" if size else LISTED
        size += 1
        for ball in skewer:
            if size == LONGEST_TEXT:
                return 0
            if type(ball) is str and len(<str>ball) == 1 and PyUnicode_IS_ASCII(ball) and is_plain(
                    PyUnicode_1BYTE_DATA(ball)[0]):
                out[size] = PyUnicode_1BYTE_DATA(ball)[0]
            elif type(ball) is str or (type(ball) is int and -1 <= ball < 1000):
                if (symbol := symbols.get(ball)) is None:
                    if FIRST_OTHER + len(symbols) == LISTED:
                        return 0
                    symbol = symbols[ball] = FIRST_OTHER + len(symbols)
                out[size] = symbol
            else:
                return 0
            size += 1
    return size


cdef struct Reading:  # what holds for all rows
    const uint8_t* kinds  # by symbol
    Text words  # the words that are no row of balls, in capitals, each between two slashes


cdef bint may_be_word(const Reading* reading, const uint8_t* skewer, int size) noexcept nogil:
    """As `_is_word` in _stacks/pair_text.py."""
    cdef bint has_small = False, has_vowel = False
    cdef Py_ssize_t place
    if size < 2:
        return False
    for place in range(size):
        has_small |= skewer[place] >= c"a"
        has_vowel |= skewer[place] in b"AEIOUaeiou"
    if has_small or not has_vowel:
        return has_vowel
    for place in range(reading.words.size - size - 1):
        if (reading.words.data[place] == c"/" == reading.words.data[place + size + 1]
                and memcmp(reading.words.data + place + 1, skewer, size) == 0):
            return True
    return False


cdef inline bint may_be_in_date(const uint8_t* skewer, int size) noexcept nogil:
    """Every date with three parts has a year, or a day of two digits that begins with 0."""
    if size == 2:
        return skewer[0] == c"0" and skewer[1] != c"0"
    return size >= 4 and (memcmp(skewer, b"19", 2) == 0 or memcmp(skewer, b"20", 2) == 0)


cdef bint add_skewer(
    const Reading* reading, const uint8_t* skewer, int size, bint bottom_first, Position* position
) noexcept nogil:
    cdef int place, first = 0
    cdef uint8_t symbol
    while first < size and reading.kinds[skewer[first]] == PADDING:
        first += 1
    while first < size and reading.kinds[skewer[size - 1]] == PADDING:
        size -= 1
    if position.skewers == MAX_SKEWERS or position.balls + size - first > MAX_BALLS:
        return False
    for place in range(first, size):
        symbol = skewer[place if bottom_first else first + size - 1 - place]
        if reading.kinds[symbol] == PADDING:
            return False
        position.has_sign |= reading.kinds[symbol] == SIGN
        position.symbols[position.balls + place - first] = symbol
    position.balls += size - first
    position.heights[position.skewers] = size - first
    position.skewers += 1
    return True


cdef bint scan_position(
    const Reading* reading, Text text, bint bottom_first, Position* position
) noexcept nogil:
    cdef int place, first, written = 0
    cdef bint is_like_date = False
    if not 0 < text.size <= LONGEST_TEXT:
        return False
    position.skewers = position.balls = position.has_sign = 0
    first = position.is_listed = text.data[0] == LISTED
    for place in range(first, text.size + 1):
        if place < text.size and text.data[place] != c"/":
            if not (position.is_listed or is_plain(text.data[place])):
                return False
            continue
        if not position.is_listed:
            is_like_date |= may_be_in_date(text.data + first, place - first)
            if may_be_word(reading, text.data + first, place - first):
                return False
        if not add_skewer(reading, text.data + first, place - first, bottom_first, position):
            return False
        written += place - first
        first = place + 1
    position.is_padded = written > position.balls
    return (position.skewers >= 2 and written <= MAX_BALLS
            and not (is_like_date and position.skewers == 3))


cdef inline bint fits(const Position* position, const uint8_t* capacities) noexcept nogil:
    cdef int skewer
    if capacities[SKEWER_COUNT] not in (0, position.skewers):
        return False
    for skewer in range(position.skewers):
        if position.heights[skewer] > capacities[skewer]:
            return False
    return True


cdef inline bint is_settled(
    const Position* start, const Position* goal, const uint8_t* rule
) noexcept nogil:
    """Whether the parser would read the problem by these rules, and doubt nothing."""
    if start.has_sign and memcmp(start.heights, goal.heights, start.skewers) == 0:
        return False
    if not (rule[LACKS_CAPACITY] or rule[LACKS_ORDER]):
        return True
    if start.is_padded or goal.is_padded:
        return False
    if not (rule[LACKS_CAPACITY] or start.is_listed):
        return True
    # Only the dango game's own set is left with defaults.
    return start.skewers == 3 and start.balls == 6 and rule[0] == rule[1] == rule[2] == 3


cdef int write_problem(
    const Position* start, const Position* goal, uint8_t* colour_of, uint8_t* out, uint8_t* labels
) noexcept nogil:
    """Both as kernels see them. Returns the number of colours, or -1 if their balls differ.

    `colour_of` is left as it was found, with no colour for any symbol.
    """
    cdef uint8_t unmatched[MAX_BALLS]
    cdef uint8_t* goal_out = out + start.skewers + start.balls
    cdef int ball, colour, colours = 0
    cdef bint is_matched = True
    memcpy(out, start.heights, start.skewers)
    memcpy(goal_out, goal.heights, goal.skewers)
    for ball in range(goal.balls):
        if colour_of[goal.symbols[ball]] == NO_COLOUR:
            colour_of[goal.symbols[ball]], labels[colours] = colours, goal.symbols[ball]
            unmatched[colours] = 0
            colours += 1
        colour = goal_out[goal.skewers + ball] = colour_of[goal.symbols[ball]]
        unmatched[colour] += 1
    for ball in range(start.balls):
        colour = out[start.skewers + ball] = colour_of[start.symbols[ball]]
        if colour == NO_COLOUR or not unmatched[colour]:
            is_matched = False
            break
        unmatched[colour] -= 1
    for colour in range(colours):
        colour_of[labels[colour]] = NO_COLOUR
    return colours if is_matched else -1


def read_clean_problems(
    TextColumn starts not None, TextColumn goals not None, const uint8_t[::1] rules_of_row,
    const uint8_t[:, ::1] rules, const uint8_t[::1] kinds, bytes words not None,
):
    """A record for each row, and three places in it. A row that is not clean has an empty one.

        0 start, goal  1 the number of its rules, the number of its skewers, each colour's symbol  2

    Each of `rules` has a capacity for each skewer; then the number of skewers, or 0 for any; then
    whether the bottom ball is first; then whether the capacity, and whether the order, is only
    the default. There may be one goal for all rows.
    """
    cdef Py_ssize_t row, rows = len(starts), goal_step = len(goals) == rows
    places = np.empty((3, rows), np.int64)
    cdef int64_t[:, ::1] place_of = places
    cdef Reading reading = Reading(&kinds[0], Text(words, len(words)))
    cdef Position start, goal
    cdef uint8_t colour_of[256]
    cdef const uint8_t* rule
    cdef uint8_t* out
    cdef int place, size, colours
    cdef Buffer records = Buffer(NULL, 0, 0)
    memset(colour_of, NO_COLOUR, 256)
    try:
        with nogil:
            for row in range(rows):
                for place in range(3):
                    place_of[place, row] = records.size
                rule = &rules[rules_of_row[row], 0]
                if not (scan_position(&reading, starts.text(row), rule[BOTTOM_FIRST], &start)
                        and scan_position(
                            &reading, goals.text(row * goal_step), rule[BOTTOM_FIRST], &goal)
                        and start.is_listed == goal.is_listed and start.skewers == goal.skewers
                        and start.balls == goal.balls and fits(&start, rule) and fits(&goal, rule)
                        and is_settled(&start, &goal, rule)):
                    continue
                size = start.skewers + start.balls
                out = make_room(&records, 3 * size + 2)
                colours = write_problem(&start, &goal, colour_of, out, out + 2 * size + 2)
                if colours >= 0:
                    out[2 * size], out[2 * size + 1] = rules_of_row[row], start.skewers
                    place_of[1, row] += 2 * size
                    records.size += 2 * size + 2 + colours
                    place_of[2, row] = records.size
        return to_array(&records), places
    finally:
        free(records.data)
