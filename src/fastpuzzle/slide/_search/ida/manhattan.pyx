"""An IDA* kernel with no tables, for any size: Manhattan distance plus linear conflicts.

Tiles in their goal row that are out of order cannot pass each other in it. All but a longest
ordered subsequence must leave the row and return, at two moves each; likewise in columns. So the
heuristic is admissible (Hansson, Mayer and Yung 1992).
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t
from libc.stdlib cimport abs

from fastpuzzle._native.memory cimport allocate, first_item
from fastpuzzle._native.platform cimport lowest_bit
from fastpuzzle._runtime.cancel cimport CancelToken
from fastpuzzle._search.ida cimport EXHAUSTED, FOUND, HALTED, Iteration, Kernel, Outcome
from fastpuzzle.slide._rules cimport LEFT, LONGEST_SIDE, cell_step, legal_directions, reverse


cdef enum:
    NODES_BETWEEN_POLLS = 8192


cdef struct Cell:
    uint8_t line[2]  # row, column
    uint8_t legal


cdef struct Frame:
    uint32_t state  # of the automaton; its low bits are the moves not tried yet
    int heuristic
    uint8_t move
    uint8_t line, conflicts  # the goal line of the moved tile, and its count before the move


cdef struct ConflictNode:
    int size[2]
    int goal_blank, blank
    const Cell* cells
    uint16_t* goal_cells
    uint8_t conflicts[2][LONGEST_SIDE]  # for each row, and each column


cdef inline int count_conflicts(const ConflictNode* board, int axis, int line) noexcept nogil:
    cdef uint8_t lowest_end[LONGEST_SIDE]  # of an ascending subsequence of each length
    cdef int cols = board.size[1]
    cdef int cell = line if axis else line * cols
    cdef int _, goal_cell, place, length, longest = 0, residents = 0
    for _ in range(board.size[1 - axis]):
        goal_cell = board.goal_cells[cell]
        cell += cols if axis else 1
        if board.cells[goal_cell].line[axis] != line or goal_cell == board.goal_blank:
            continue
        residents += 1
        place, length = board.cells[goal_cell].line[1 - axis], longest
        while length and lowest_end[length - 1] > place:
            length -= 1
        lowest_end[length] = place
        longest += length == longest
    return residents - longest


cdef int set_up(ConflictNode* board, const uint16_t* goal_cells) noexcept nogil:
    """Returns the heuristic."""
    cdef int cell, axis, line, heuristic = 0
    for cell in range(board.size[0] * board.size[1]):
        board.goal_cells[cell] = goal_cells[cell]
        if goal_cells[cell] == board.goal_blank:
            board.blank = cell
            continue
        for axis in range(2):
            line = board.cells[goal_cells[cell]].line[axis]
            heuristic += abs(board.cells[cell].line[axis] - line)
    for axis in range(2):
        for line in range(board.size[axis]):
            board.conflicts[axis][line] = count_conflicts(board, axis, line)
            heuristic += 2 * board.conflicts[axis][line]
    return heuristic


cdef inline void slide(ConflictNode* board, int move) noexcept nogil:
    cdef int cell = board.blank + cell_step(board.size[1], move)
    board.goal_cells[board.blank], board.goal_cells[cell] = board.goal_cells[cell], board.goal_blank
    board.blank = cell


cdef Outcome descend(
    ConflictNode* board, const uint32_t* automaton, Frame* frames, int threshold, int64_t* nodes,
    int64_t budget, CancelToken token, double deadline,
) noexcept nogil:
    """Try moves in order for a path within `threshold`, which it leaves in the frames."""
    cdef Frame* frame = frames
    cdef int move, axis, cell, was, now_at, heuristic
    cdef int64_t count = nodes[0]
    frame.state = board.cells[board.blank].legal
    while True:
        if not frame.state & 15:
            if frame == frames:
                nodes[0] = count
                return EXHAUSTED
            frame -= 1
        else:
            count += 1
            if count % NODES_BETWEEN_POLLS == 0 and (count >= budget or token.reached(deadline)):
                nodes[0] = count
                return HALTED
            move = frame.move = lowest_bit(frame.state)
            frame.state &= frame.state - 1
            axis, cell = move >= LEFT, board.blank + cell_step(board.size[1], move)
            frame.line = board.cells[board.goal_cells[cell]].line[axis]
            was, now_at = board.cells[cell].line[axis], board.cells[board.blank].line[axis]
            heuristic = frame.heuristic + abs(now_at - frame.line) - abs(was - frame.line)
            if frame - frames + 1 + heuristic > threshold and was != frame.line:
                continue  # no conflict can have ended
            slide(board, move)
            frame.conflicts = board.conflicts[axis][frame.line]
            if frame.line == was or frame.line == now_at:
                board.conflicts[axis][frame.line] = count_conflicts(board, axis, frame.line)
                heuristic += 2 * (board.conflicts[axis][frame.line] - frame.conflicts)
            if frame - frames + 1 + heuristic <= threshold:
                if heuristic == 0:
                    nodes[0] = count
                    return FOUND
                frame[1].heuristic = heuristic
                frame[1].state = automaton[(frame.state >> 4) * 4 + move] & (
                    ~15U | board.cells[cell].legal)
                frame += 1
                continue
        slide(board, reverse(frame.move))
        board.conflicts[frame.move >= LEFT][frame.line] = frame.conflicts


@cython.final
cdef class ManhattanKernel(Kernel):
    """The kernel for one shape and one cell of the goal's blank. A state is a `goal_cells`."""

    cdef ConflictNode root
    cdef int heuristic, frame_count
    cdef const uint32_t* automaton
    cdef Frame* frames
    cdef list memory, frame_memory

    def __cinit__(self, token, budget, int rows, int cols, int goal_blank, automaton):
        if max(rows, cols) > LONGEST_SIDE:
            raise ValueError("the board is too large")
        self.memory, self.automaton = [automaton], <uint32_t*>first_item(automaton)
        self.root.goal_cells = <uint16_t*>allocate(
            self.memory, rows * cols * (2 + sizeof(Cell)), False)
        cdef Cell* cells = <Cell*>(self.root.goal_cells + rows * cols)
        cdef int cell
        for cell in range(rows * cols):
            cells[cell].line[0], cells[cell].line[1] = cell // cols, cell % cols
            cells[cell].legal = legal_directions(rows, cols, cell)
        self.root.size[0], self.root.size[1] = rows, cols
        self.root.goal_blank, self.root.cells = goal_blank, cells

    cdef int start(self, const void* state, int slot) except -1 nogil:
        self.heuristic = set_up(&self.root, <const uint16_t*>state)
        return self.heuristic

    cdef int iterate(self, Iteration* iteration) except -1 nogil:
        cdef int step, threshold = iteration.threshold
        if threshold >= self.frame_count:
            with gil:
                self.frame_count, self.frame_memory = 2 * threshold + 128, []
                self.frames = <Frame*>allocate(
                    self.frame_memory, self.frame_count * sizeof(Frame), False)
        self.frames[0].heuristic = self.heuristic
        cdef ConflictNode board = self.root  # on the stack, where no other write can alias it
        cdef Outcome outcome = descend(
            &board, self.automaton, self.frames, threshold, &self.nodes, self.budget, self.token,
            iteration.deadline)
        if outcome == FOUND:
            for step in range(threshold):
                iteration.path[step] = self.frames[step].move
        elif outcome == EXHAUSTED:
            iteration.threshold += 2  # all paths between two boards have one parity
        return outcome
