"""Reading, relabelling and replaying many boards at compiled speed.

The readers here accept only clean boards, and leave all else, errors included, to the parser.
"""

import numpy as np

from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy, memset

from fastpuzzle._model.column cimport Text, TextColumn
from fastpuzzle._native.memory cimport first_item
from fastpuzzle.slide._rules cimport LONGEST_SIDE, MAX_CELLS, cell_step, find_goal_cells


cdef extern from "Python.h":
    bint PyUnicode_IS_ASCII(object text)
    uint8_t* PyUnicode_1BYTE_DATA(object text)


cdef struct Reading:
    int cells
    int cols  # 0 for a flat board
    uint16_t tiles[MAX_CELLS]


cdef inline bint is_permutation(const uint16_t* tiles, int cells) noexcept nogil:
    cdef uint8_t seen[MAX_CELLS]
    cdef int cell, fresh = 0
    memset(seen, 0, cells)
    for cell in range(cells):
        if tiles[cell] >= cells:
            return False
        fresh += 1 - seen[tiles[cell]]
        seen[tiles[cell]] = 1
    return fresh == cells


cdef inline bint end_row(Reading* board, int row_start) noexcept nogil:
    if not board.cols:
        board.cols = board.cells
    return board.cells - row_start == board.cols > 0


cdef bint scan_text(const uint8_t* text, Py_ssize_t size, Reading* board) noexcept nogil:
    """Numbers split by one space or one comma, and rows by a slash; nine bare digits; or a list."""
    cdef Py_ssize_t index
    cdef int number = -1, row_start = 0
    cdef uint8_t mark, separator = 0
    if size > 2 and text[0] == c"[":
        return scan_list(text, text + size - 1, board)
    for index in range(size + 1):
        mark = text[index] if index < size else 0
        if c"0" <= mark <= c"9":
            number = 10 * max(number, 0) + (mark - c"0")
            if number >= MAX_CELLS:
                return size == 9 and scan_digits(text, board)
            continue
        if number < 0 or board.cells == MAX_CELLS:
            return False
        board.tiles[board.cells] = number
        board.cells += 1
        number = -1
        if mark == c"/" or (index == size and board.cols):
            if not end_row(board, row_start):
                return False
            row_start = board.cells
        elif index < size:
            if mark not in b" ," or separator not in (0, mark):
                return False
            separator = mark
    return True


cdef bint scan_list(const uint8_t* at, const uint8_t* last, Reading* board) noexcept nogil:
    """A list of numbers or of rows, as JSON writes it. Every loop ends at the last bracket."""
    cdef bint has_rows = at[1] == c"["
    cdef int number, row_start = 0
    if last[0] != c"]":
        return False
    at += 1 + has_rows
    while True:
        number = -1
        while c"0" <= at[0] <= c"9" and number < MAX_CELLS:
            number = 10 * max(number, 0) + (at[0] - c"0")
            at += 1
        if not 0 <= number < MAX_CELLS or board.cells == MAX_CELLS:
            return False
        board.tiles[board.cells] = number
        board.cells += 1
        if has_rows and at[0] == c"]":
            if at == last or not end_row(board, row_start):
                return False
            at, row_start = at + 1, board.cells
        if at[0] != c",":
            return at == last
        at += 1 + (at[1] == c" ")
        if has_rows and row_start == board.cells:
            if at[0] != c"[":
                return False
            at += 1


cdef bint scan_digits(const uint8_t* text, Reading* board) noexcept nogil:
    cdef int cell
    board.cells, board.cols = 9, 0
    for cell in range(9):
        board.tiles[cell] = <uint8_t>(text[cell] - c"0")
    return True


cdef bint scan_numbers(numbers, Reading* board) except -1:
    if type(numbers) is not list and type(numbers) is not tuple:
        return False
    for number in numbers:
        if type(number) is not int or not 0 <= number < MAX_CELLS or board.cells == MAX_CELLS:
            return False
        board.tiles[board.cells] = number
        board.cells += 1
    return True


cdef bint scan(value, Reading* board) except -1:
    cdef int row_start
    board.cells = board.cols = 0
    if type(value) is str:
        if not (PyUnicode_IS_ASCII(value)
                and scan_text(PyUnicode_1BYTE_DATA(value), len(<str>value), board)):
            return False
    elif type(value) is int:
        if not (10 ** 8 <= value < 10 ** 9 and scan_digits(b"%d" % value, board)):
            return False
    elif (type(value) is not list and type(value) is not tuple) or not value:
        return False
    elif type(value[0]) is int:
        if not scan_numbers(value, board):
            return False
    else:
        for row in value:
            row_start = board.cells
            if not (scan_numbers(row, board) and end_row(board, row_start)):
                return False
    return is_board(board)


cdef inline bint is_board(const Reading* board) noexcept nogil:
    if board.cols and not (2 <= board.cols <= LONGEST_SIDE
                           and 2 <= board.cells // board.cols <= LONGEST_SIDE):
        return False
    return board.cells >= 4 and is_permutation(board.tiles, board.cells)


def read_clean_board(value):
    """The fields of a Board, or None."""
    cdef Reading board
    cdef int cell
    if not scan(value, &board):
        return None
    return tuple([board.tiles[cell] for cell in range(board.cells)]), board.cols, None


def read_clean_boards(values, int rows, int cols, bint flat_fits):
    """The tiles of every value, and a mask of those that are clean boards of this shape."""
    tiles = np.zeros((len(values), rows * cols), np.uint16)
    clean = np.zeros(len(values), np.bool_)
    cdef uint16_t* out = <uint16_t*>first_item(tiles)
    cdef uint8_t* is_clean = <uint8_t*>first_item(clean)
    cdef Py_ssize_t index, count = len(clean), cells = rows * cols
    cdef Reading board
    cdef TextColumn texts
    cdef Text text
    if not isinstance(values, TextColumn):
        for index in range(count):
            is_clean[index] = scan((<list?>values)[index], &board) and keep_if_shaped(
                &board, cells, cols, flat_fits, out + index * cells)
        return tiles, clean
    texts = values
    with nogil:
        for index in range(count):
            text = texts.text(index)
            board.cells = board.cols = 0
            is_clean[index] = (
                scan_text(text.data, text.size, &board) and is_board(&board)
                and keep_if_shaped(&board, cells, cols, flat_fits, out + index * cells))
    return tiles, clean


cdef inline bint keep_if_shaped(
    const Reading* board, int cells, int cols, bint flat_fits, uint16_t* out
) noexcept nogil:
    if board.cells != cells or not (board.cols == cols or (board.cols == 0 and flat_fits)):
        return False
    memcpy(out, board.tiles, cells * sizeof(uint16_t))
    return True


def read_clean_array(const int64_t[:, ::1] numbers):
    """As `read_clean_boards`, for an array with a board in each row."""
    cdef int cell, cells = numbers.shape[1]
    if cells > MAX_CELLS:
        raise ValueError("too many cells")
    tiles = np.empty((numbers.shape[0], cells), np.uint16)
    clean = np.empty(numbers.shape[0], np.bool_)
    cdef uint16_t[:, ::1] out = tiles
    cdef uint8_t* is_clean = <uint8_t*>first_item(clean)
    cdef Py_ssize_t index
    cdef int64_t number
    with nogil:
        for index in range(numbers.shape[0]):
            for cell in range(cells):
                number = numbers[index, cell]
                if number == -1 or number == cells:
                    number = 0
                out[index, cell] = number if 0 <= number < cells else cells
            is_clean[index] = is_permutation(&out[index, 0], cells)
    return tiles, clean


def relabel(tuple tiles not None, tuple goal not None, int cols):
    """The goal cell of each tile, as native uint16, and its goal's blank or -1."""
    cdef uint16_t start[MAX_CELLS]
    cdef uint16_t end[MAX_CELLS]
    cdef uint16_t goal_cells[MAX_CELLS]
    cdef int cell, cells = len(tiles)
    if len(goal) != cells or cells > MAX_CELLS:
        raise ValueError("the board and the goal differ in size")
    for cell in range(cells):
        start[cell], end[cell] = tiles[cell], goal[cell]
    cdef int goal_blank = find_goal_cells(start, end, cells, cols, goal_cells)
    return (<char*>goal_cells)[:2 * cells], goal_blank


def relabel_all(const uint16_t[:, ::1] boards, const uint16_t[:, ::1] goals, int cols):
    """As `relabel`, with one goal for all boards or one for each."""
    goal_cells = np.empty_like(boards)
    goal_blanks = np.empty(boards.shape[0], np.int32)
    cdef uint16_t[:, ::1] out = goal_cells
    cdef int32_t[::1] blanks = goal_blanks
    cdef Py_ssize_t index
    with nogil:
        for index in range(boards.shape[0]):
            blanks[index] = find_goal_cells(
                &boards[index, 0], &goals[index if goals.shape[0] > 1 else 0, 0],
                boards.shape[1], cols, &out[index, 0])
    return goal_cells, goal_blanks


def slid_tiles(tuple tiles not None, int cols, bytes codes not None):
    """The tile that each move slides. Millions of moves share the board's few int objects."""
    cdef uint16_t came_from[MAX_CELLS]
    cdef Py_ssize_t index, cell, blank = tiles.index(0)
    cdef Py_ssize_t cells = min(len(tiles), <Py_ssize_t>MAX_CELLS)
    for cell in range(cells):
        came_from[cell] = cell
    cdef list slid = [None] * len(codes)
    for index in range(len(codes)):
        cell = blank + cell_step(cols, codes[index])
        if not (0 <= cell < cells and blank < cells):
            raise ValueError("a move leaves the board")
        came_from[blank] = came_from[cell]
        slid[index] = tiles[came_from[cell]]
        blank = cell
    return slid


def list_slid_tiles(
    const uint16_t[:, ::1] boards, int cols, const int64_t[::1] rows, const uint8_t[::1] codes,
    const int64_t[::1] offsets, uint32_t first_number, uint32_t[::1] slid,
):
    """For each move of each board's row, write `first_number` plus the tile that it slides."""
    cdef uint16_t board[MAX_CELLS]
    cdef int steps[4]
    cdef Py_ssize_t index, step
    cdef int cell, blank = 0
    for step in range(4):
        steps[step] = cell_step(cols, step)
    with nogil:
        for index in range(rows.shape[0]):
            if rows[index] + 1 >= offsets.shape[0]:
                break
            for cell in range(boards.shape[1]):
                board[cell] = boards[index, cell]
                blank = blank if board[cell] else cell
            for step in range(offsets[rows[index]], offsets[rows[index] + 1]):
                cell = blank + steps[codes[step]]
                board[blank] = board[cell]
                slid[step] = first_number + board[cell]
                blank = cell


def list_states(
    const uint16_t[:, ::1] boards, int cols, const int64_t[::1] rows, const uint8_t[::1] codes,
    const int64_t[::1] offsets, bint counts_pushes, Py_ssize_t count,
):
    """Each board, and then the board after each move of its row: `count` in all."""
    states = np.empty((count, boards.shape[1]), np.uint16)
    cdef uint16_t* out = <uint16_t*>first_item(states)
    cdef uint16_t* end = out + count * boards.shape[1]
    cdef uint16_t* board = NULL
    cdef Py_ssize_t index, step, first, cells = boards.shape[1]
    cdef int cell, blank
    with nogil:
        for index in range(rows.shape[0]):
            first, blank = offsets[rows[index]], 0
            while boards[index, blank]:
                blank += 1
            for step in range(first - 1, offsets[rows[index] + 1]):
                if step <= first or not counts_pushes or codes[step] != codes[step - 1]:
                    if out == end:
                        with gil:
                            raise ValueError("there are more states than were counted")
                    memcpy(out, &boards[index, 0] if step < first else board, 2 * cells)
                    board, out = out, out + cells
                if step >= first:
                    cell = blank + cell_step(cols, codes[step])
                    board[blank], board[cell], blank = board[cell], 0, cell
    return states
