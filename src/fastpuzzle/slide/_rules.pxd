# The rules of sliding puzzles for kernels. _rules.py has the same for Python.
#
# Kernels see a board as its `goal_cells`: for each cell, the goal cell of the tile there. So all
# goals with the blank in one cell are one goal.

from libc.stdint cimport uint16_t


cdef enum:
    LONGEST_SIDE = 100
    MAX_CELLS = LONGEST_SIDE * LONGEST_SIDE

cdef enum:  # a move's code is the blank's direction
    UP
    DOWN
    LEFT
    RIGHT


cdef inline int reverse(int move) noexcept nogil:
    return move ^ 1


cdef inline int move_for(int step) noexcept nogil:
    """The move that adds this to the blank's cell."""
    return 2 * (step == 1 or step == -1) + (step > 0)


cdef inline int legal_directions(int rows, int cols, int cell) noexcept nogil:
    cdef int row = cell // cols, col = cell % cols
    return ((row > 0) << UP | (row < rows - 1) << DOWN
            | (col > 0) << LEFT | (col < cols - 1) << RIGHT)


cdef inline int room_to_move(int rows, int cols, int cell, int move) noexcept nogil:
    """How many steps the blank can go in this direction."""
    cdef int behind = cell % cols if move & 2 else cell // cols
    return (cols if move & 2 else rows) - 1 - behind if move & 1 else behind


cdef inline int cell_step(int cols, int move) noexcept nogil:
    """What a move adds to the blank's cell."""
    return (2 * (move & 1) - 1) * (1 if move & 2 else cols)


cdef inline int find_goal_cells(
    const uint16_t* tiles, const uint16_t* goal, int cells, int cols, uint16_t* goal_cells
) noexcept nogil:
    """Fill in `goal_cells`. Return the goal's blank, or -1 if the board cannot reach the goal.

    A move swaps two cells and takes the blank one step, so the two parities must agree.
    """
    cdef uint16_t spare[MAX_CELLS]
    cdef uint16_t place_of[MAX_CELLS]
    cdef int cell, other, goal_blank = 0, blank = 0, parity = 0
    for cell in range(cells):
        spare[goal[cell]] = cell
        goal_blank += cell * (goal[cell] == 0)
    for cell in range(cells):
        goal_cells[cell] = spare[tiles[cell]]
        place_of[goal_cells[cell]] = cell
        blank += cell * (tiles[cell] == 0)
    for cell in range(cells):
        spare[cell] = goal_cells[cell]
    for cell in range(cells):  # sort by swaps, and count them
        other = place_of[cell]
        parity ^= other != cell
        spare[other] = spare[cell]
        place_of[spare[cell]] = other
    parity ^= blank // cols + blank % cols + goal_blank // cols + goal_blank % cols
    return -1 if parity & 1 else goal_blank
