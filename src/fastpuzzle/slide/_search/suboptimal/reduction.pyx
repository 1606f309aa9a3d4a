"""Reduction by lines (Parberry 1995): solving a board from the outside in, which cannot fail.

A line is taken from a side that does not hold the goal's blank, so what remains is a smaller
puzzle of the same kind. Its tiles are placed one by one. The last two would disturb each
other, so they are brought near and placed together by a search of a window of six cells.

Where tiles have classes, each cell claims the nearest tile of its class when its turn comes, by
trading goal cells with it. A trade changes the parity, so the last claim with a choice restores it.
"""

import numpy as np

cimport cython
from libc.stdint cimport uint8_t, uint16_t
from libc.stdlib cimport abs
from libc.string cimport memset

from fastpuzzle.slide._rules cimport cell_step, move_for, reverse
from fastpuzzle._native.memory cimport allocate
from fastpuzzle._runtime.cancel cimport CancelToken


cdef enum:
    WINDOW = 6
    UNSEEN = 255


@cython.final
cdef class LineReducer:
    """Reduces one board. A frame of fixed cells surrounds it, so no step needs a bounds check."""

    cdef int stride, blank, goal_blank
    cdef int top, left, bottom, right  # of what remains, inclusive
    cdef int steps[4]
    cdef int* goal_at
    cdef int* cell_of
    cdef int* row_of
    cdef int* col_of
    cdef uint8_t* fixed
    cdef int* queue
    cdef int* seen_in  # the number of the search that last reached each cell
    cdef uint8_t* way
    cdef int searches
    cdef int* class_of  # by goal cell, until it has claimed its tile; else -1
    cdef int* unclaimed  # by class
    cdef int choices  # how many claims will still have one
    cdef bint is_odd
    cdef list memory
    cdef bytearray codes

    def __cinit__(
        self, const uint16_t[::1] goal_cells, int rows, int cols, int goal_blank, classes=None
    ):
        cdef int cell, place, size = (rows + 2) * (cols + 2)
        self.stride, self.memory, self.codes = cols + 2, [], bytearray()
        self.goal_at = <int*>allocate(self.memory, 8 * size * sizeof(int))
        self.cell_of, self.row_of = self.goal_at + size, self.goal_at + 2 * size
        self.col_of, self.queue = self.goal_at + 3 * size, self.goal_at + 4 * size
        self.seen_in, self.class_of = self.goal_at + 5 * size, self.goal_at + 6 * size
        self.unclaimed = self.goal_at + 7 * size
        self.fixed = <uint8_t*>allocate(self.memory, 2 * size)
        self.way = self.fixed + size
        self.top, self.left, self.bottom, self.right = 1, 1, rows, cols
        memset(self.fixed, True, size)
        for cell in range(size):
            self.row_of[cell], self.col_of[cell] = cell // self.stride, cell % self.stride
        for cell in range(4):
            self.steps[cell] = cell_step(self.stride, cell)
        for cell in range(rows * cols):
            place = self.framed(cell)
            self.fixed[place], self.goal_at[place] = False, self.framed(goal_cells[cell])
            self.cell_of[self.goal_at[place]] = place
        for cell in range(0 if classes is None else rows * cols):
            place = self.class_of[self.framed(cell)] = classes[cell]
            self.choices += self.unclaimed[place] > 0
            self.unclaimed[place] += 1
        self.goal_blank = self.framed(goal_blank)
        self.blank = self.cell_of[self.goal_blank]

    def reduce_to(self, int max_cells, CancelToken token not None):
        """Go on until at most so many cells remain, 6 or more.

        Returns all moves so far, and the rest as a puzzle: (goal cells, shape, the goal's blank).
        """
        while (self.bottom - self.top + 1) * (self.right - self.left + 1) > max(max_cells, WINDOW):
            self.solve_line()
            token.reached(0)  # lets Ctrl-C through; no time limit applies to the floor
            token.check()
        cdef int row, col, cols = self.right - self.left + 1
        for row in range(self.top, self.bottom + 1):
            for col in range(self.left, self.right + 1):
                self.claim(row * self.stride + col)
        goal_cells = [
            self.within_rest(self.goal_at[row * self.stride + col])
            for row in range(self.top, self.bottom + 1)
            for col in range(self.left, self.right + 1)
        ]
        shape, goal_blank = (self.bottom - self.top + 1, cols), self.within_rest(self.goal_blank)
        return bytes(self.codes), np.array(goal_cells, np.uint16), shape, goal_blank

    cdef inline int framed(self, int cell) noexcept:
        return (cell // (self.stride - 2) + 1) * self.stride + cell % (self.stride - 2) + 1

    cdef inline int within_rest(self, int cell) noexcept:
        return ((self.row_of[cell] - self.top) * (self.right - self.left + 1)
                + self.col_of[cell] - self.left)

    cdef solve_line(self):
        """Solve a line of the shorter kind, on the side further from the goal's blank."""
        cdef int rows = self.bottom - self.top + 1, cols = self.right - self.left + 1
        cdef int corner = self.top * self.stride + self.left
        if rows >= cols and 2 * self.row_of[self.goal_blank] >= self.top + self.bottom:
            self.fill_line(corner, cols, 1, self.stride)
            self.top += 1
        elif rows >= cols:
            self.fill_line(corner + (rows - 1) * self.stride, cols, 1, -self.stride)
            self.bottom -= 1
        elif 2 * self.col_of[self.goal_blank] >= self.left + self.right:
            self.fill_line(corner, rows, self.stride, 1)
            self.left += 1
        else:
            self.fill_line(corner + cols - 1, rows, self.stride, -1)
            self.right -= 1

    cdef fill_line(self, int first, int length, int along, int inward):
        cdef int place, goal_cell, last = first + (length - 1) * along
        if self.distance(self.blank, first) > self.distance(self.blank, last):
            first, along = last, -along
        for place in range(length - 2):
            goal_cell = first + place * along
            self.claim(goal_cell)
            while self.cell_of[goal_cell] != goal_cell:
                self.nudge(goal_cell, goal_cell)
            self.fixed[goal_cell] = True
        self.place_last_two(first + (length - 2) * along, along, inward)

    cdef void claim(self, int goal_cell) noexcept:
        if not self.choices or self.unclaimed[self.class_of[goal_cell]] < 2:
            return
        cdef int kind = self.class_of[goal_cell], cell = self.cell_of[goal_cell], rival
        self.class_of[goal_cell] = -1
        self.unclaimed[kind] -= 1
        self.choices -= 1
        if self.class_of[self.goal_at[goal_cell]] == kind and self.choices:
            rival = goal_cell
        elif cell == goal_cell and self.choices:
            return
        else:
            rival = self.nearest(kind, goal_cell)
        cdef bint is_nearer = self.distance(rival, goal_cell) < self.distance(cell, goal_cell)
        if is_nearer if self.choices else self.is_odd:
            self.goal_at[cell], self.goal_at[rival] = self.goal_at[rival], goal_cell
            self.cell_of[self.goal_at[cell]], self.cell_of[goal_cell] = cell, rival
            self.is_odd = not self.is_odd

    cdef int nearest(self, int kind, int target) noexcept:
        """Return the cell of the nearest unclaimed tile of this class. There must be one."""
        cdef int row, cell, best = -1
        for row in range(self.top, self.bottom + 1):
            for cell in range(row * self.stride + self.left, row * self.stride + self.right + 1):
                if self.class_of[self.goal_at[cell]] == kind and (
                        best < 0 or self.distance(cell, target) < self.distance(best, target)):
                    best = cell
        return best

    cdef place_last_two(self, int first, int along, int inward):
        cdef int window[WINDOW]
        cdef int place, last = first + along
        for place in range(WINDOW):
            window[place] = first + place % 2 * along + place // 2 * inward
        self.claim(first)
        self.claim(last)
        if self.cell_of[first] != first or self.cell_of[last] != last:
            while self.cell_of[first] != last:
                self.nudge(first, last)
            self.fixed[last] = True
            while place_in(window, self.cell_of[last]) < 0:
                self.nudge(last, last + inward)
            if place_in(window, self.blank) < 0:
                place = 5 if self.cell_of[last] == window[4] else 4
                self.walk_blank(window[place], self.cell_of[last])
            self.fixed[last] = False
            self.solve_window(window)
        self.fixed[first] = self.fixed[last] = True

    cdef solve_window(self, const int* window):
        """Search back from the goal over (first tile, last tile, blank), then follow the way."""
        cdef uint8_t onward[WINDOW * WINDOW * WINDOW]  # where the blank goes next
        cdef int queue[WINDOW * WINDOW * WINDOW]
        cdef int state, blank, place, first, last, head = 0, tail = 0
        memset(onward, UNSEEN, sizeof(onward))
        for blank in range(2, WINDOW):
            queue[tail] = window_state(0, 1, blank)
            onward[queue[tail]] = blank
            tail += 1
        while head < tail:
            first, last = queue[head] // (WINDOW * WINDOW), queue[head] // WINDOW % WINDOW
            blank = queue[head] % WINDOW
            head += 1
            for place in range(WINDOW):
                state = window_state(
                    blank if first == place else first, blank if last == place else last, place)
                if self.distance(window[place], window[blank]) == 1 and onward[state] == UNSEEN:
                    onward[state], queue[tail] = blank, state
                    tail += 1
        while self.cell_of[window[0]] != window[0] or self.cell_of[window[1]] != window[1]:
            self.slide_from(window[onward[window_state(
                place_in(window, self.cell_of[window[0]]),
                place_in(window, self.cell_of[window[1]]),
                place_in(window, self.blank))]])

    cdef int nudge(self, int goal_cell, int target) except -1:
        """Move a tile one step nearer the target, by the way that the blank reaches sooner."""
        cdef int move, ahead, best = -1, cell = self.cell_of[goal_cell]
        for move in range(4):
            ahead = cell + self.steps[move]
            if self.fixed[ahead] or self.distance(ahead, target) > self.distance(cell, target):
                continue
            if best < 0 or self.approach(ahead, cell, target) < self.approach(best, cell, target):
                best = ahead
        if best < 0:
            raise RuntimeError("a tile is walled in")
        self.walk_blank(best, cell)
        return self.slide_from(cell)

    cdef inline int approach(self, int ahead, int cell, int target) noexcept:
        """What it costs the blank to get ahead of the tile; ties go to the longer way left."""
        cdef int detour = 2 * (self.blank - cell == cell - ahead)
        cdef int rows_left = abs(self.row_of[ahead] - self.row_of[target])
        cdef int cols_left = abs(self.col_of[ahead] - self.col_of[target])
        return 256 * (self.distance(self.blank, ahead) + detour) + abs(rows_left - cols_left)

    cdef int walk_blank(self, int target, int avoided) except -1:
        cdef int move, cell, head = 0, tail = 1
        cdef bint was_fixed = self.fixed[avoided], moved = True
        self.fixed[avoided] = True
        while moved and self.distance(self.blank, target) > 3:  # straight on, while nothing blocks
            moved = False
            for move in range(4):
                cell = self.blank + self.steps[move]
                if not self.fixed[cell] and (
                        self.distance(cell, target) < self.distance(self.blank, target)):
                    moved = True
                    self.slide_from(cell)
        self.searches += 1
        self.queue[0], self.seen_in[target] = target, self.searches
        while self.seen_in[self.blank] != self.searches:
            if head == tail:
                raise RuntimeError("the blank is walled in")
            for move in range(4):
                cell = self.queue[head] + self.steps[move]
                if not self.fixed[cell] and self.seen_in[cell] != self.searches:
                    self.seen_in[cell], self.way[cell] = self.searches, reverse(move)
                    self.queue[tail] = cell
                    tail += 1
            head += 1
        while self.blank != target:
            self.slide_from(self.blank + self.steps[self.way[self.blank]])
        self.fixed[avoided] = was_fixed
        return 0

    cdef inline int slide_from(self, int cell) except -1:
        cdef int step = cell - self.blank, tile = self.goal_at[cell]
        self.goal_at[self.blank], self.goal_at[cell] = tile, self.goal_blank
        self.cell_of[tile], self.cell_of[self.goal_blank] = self.blank, cell
        self.blank = cell
        cdef uint8_t move = move_for(step)
        if self.codes and self.codes[len(self.codes) - 1] == reverse(move):
            self.codes.pop()
        else:
            self.codes.append(move)
        return 0

    cdef inline int distance(self, int cell, int other) noexcept:
        return (abs(self.row_of[cell] - self.row_of[other])
                + abs(self.col_of[cell] - self.col_of[other]))


cdef inline int place_in(const int* window, int cell) noexcept:
    cdef int place
    for place in range(WINDOW):
        if window[place] == cell:
            return place
    return -1


cdef inline int window_state(int first, int last, int blank) noexcept:
    return (first * WINDOW + last) * WINDOW + blank
