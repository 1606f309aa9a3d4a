"""An IDA* kernel with no tables, for any variant of any size: it counts crossings of boundaries.

A *boundary* lies between two rows or two columns of the grid. If a class has too many or too few
tiles before it, so many must cross it. A step takes one tile across one boundary, so the sum over
all boundaries is admissible; for distinct tiles it is the Manhattan distance. A push crosses each
boundary at most once, so the busiest boundary of an axis bounds the pushes along it. And in a
shortest solution, vertical and horizontal pushes take turns.
"""

from functools import lru_cache

import numpy as np

from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memset

from fastpuzzle._native.memory cimport allocate, first_item
from fastpuzzle._native.platform cimport lowest_bit
from fastpuzzle._search.ida cimport EXHAUSTED, FOUND, HALTED, Iteration
from fastpuzzle.slide._rules cimport DOWN, LEFT, RIGHT, UP, cell_step, reverse

from fastpuzzle.slide._search.ida.pruning import short_automaton


cdef enum:
    NODES_BETWEEN_POLLS = 4096
    VERTICAL = 1 << UP | 1 << DOWN
    HORIZONTAL = 1 << LEFT | 1 << RIGHT


def boundary_kernel(variant, token, budget):
    return BoundaryKernel(token, budget, variant, short_automaton())


@lru_cache(maxsize=8)
def _tables(variant):
    """The class of each goal cell, the class wanted in each cell, and the quotas."""
    classes, wanted = np.array(variant.classes, np.int32), variant.wanted()
    kinds = len(variant.counts)
    spare = np.bincount(classes[wanted < 0], minlength=kinds).astype(np.int16)[:, None]
    quotas = []
    for line, lines in zip(np.divmod(np.arange(len(classes)), variant.shape[1]), variant.shape):
        in_line = np.zeros((kinds + 1, lines), np.int16)  # the last row is for the open cells
        np.add.at(in_line, (wanted, line), 1)
        before = in_line.cumsum(axis=1, dtype=np.int16)[:, :lines - 1]
        closed, open_before = before[:kinds], before[kinds]
        least = closed + np.maximum(spare - (len(variant.open_cells) - open_before), 0)
        quotas.append(np.stack([least, closed + np.minimum(spare, open_before)], axis=2))
    return classes, wanted, np.ascontiguousarray(np.concatenate(quotas, axis=1), np.int16)


cdef inline int excess(int tiles, Quota quota) noexcept nogil:
    return max(quota.least - tiles, 0) + max(tiles - quota.most, 0)


cdef inline bint is_wrong(const BoundaryNode* board, int cell, int held) noexcept nogil:
    return (board.wanted[cell] >= 0) & (board.wanted[cell] != held)


cdef inline int directions(const BoundaryNode* board) noexcept nogil:
    return ((board.blank_line[0] > 0) << UP | (board.blank_line[0] < board.size[0] - 1) << DOWN
            | (board.blank_line[1] > 0) << LEFT
            | (board.blank_line[1] < board.size[1] - 1) << RIGHT)


cdef inline void step(BoundaryNode* board, int move) noexcept nogil:
    cdef int axis = move >> 1, onward = move & 1, blank = board.blank
    cdef int cell = blank + cell_step(board.size[1], move), tile = board.classes[cell]
    cdef int boundary = axis * (board.size[0] - 1) + board.blank_line[axis] - 1 + onward
    cdef int entry = tile * board.boundaries + boundary
    cdef int change = -excess(board.before[entry], board.quotas[entry])
    board.before[entry] += 2 * onward - 1
    change += excess(board.before[entry], board.quotas[entry])
    board.crossings[boundary] += change
    board.total += change
    board.wrong += (is_wrong(board, blank, tile) + is_wrong(board, cell, 0)
                    - is_wrong(board, blank, 0) - is_wrong(board, cell, tile))
    board.classes[blank], board.classes[cell] = tile, 0
    board.blank = cell
    board.blank_line[axis] += 2 * onward - 1


cdef inline int fewest_steps(const BoundaryNode* board) noexcept nogil:
    return max(board.total, board.wrong - (board.wrong > 1))  # one wrong cell may be the blank's


cdef inline int fewest_pushes(const BoundaryNode* board, int first_axis) noexcept nogil:
    cdef int boundary, vertical = 0, horizontal = 0
    for boundary in range(board.size[0] - 1):
        vertical = max(vertical, <int>board.crossings[boundary])
    for boundary in range(board.size[0] - 1, board.boundaries):
        horizontal = max(horizontal, <int>board.crossings[boundary])
    return max(2 * vertical - 1 + first_axis, 2 * horizontal - first_axis, <int>(board.wrong > 0))


cdef class BoundaryKernel(Kernel):
    """A state is a `goal_cells`. The automaton prunes only single moves, not pushes."""

    def __cinit__(self, token, budget, variant, automaton, *_own):
        cdef BoundaryNode* root = &self.root
        classes, wanted, quotas = _tables(variant)
        self.memory = [automaton, classes, wanted, quotas]
        self.automaton = <uint32_t*>first_item(automaton)
        self.class_of_goal, self.class_count = <int32_t*>first_item(classes), len(quotas)
        self.counts_pushes, self.longest_move = variant.metric == "multi", variant.longest_push
        self.goal_blank = -1 if self.counts_pushes or variant.blank_is_free else variant.goal_blank
        root.size[0], root.size[1] = variant.shape
        root.boundaries = root.size[0] + root.size[1] - 2
        root.wanted, root.quotas = <int32_t*>first_item(wanted), <Quota*>first_item(quotas)
        root.classes = <uint16_t*>allocate(
            self.memory, 2 * (len(classes) + self.class_count * root.boundaries), False)
        root.before = <int16_t*>root.classes + <Py_ssize_t>len(classes)

    def bounds_along(self, const uint16_t[::1] goal_cells, bytes codes not None):
        """Return the heuristic of the board, and of the board after each of these legal steps."""
        bounds = np.empty(len(codes) + 1, np.int32)
        cdef int32_t[::1] out = bounds
        cdef const uint8_t* moves = codes
        cdef Py_ssize_t index
        with nogil:
            out[0] = self.set_root(&goal_cells[0])
            for index in range(1, out.shape[0]):
                step(&self.root, moves[index - 1])
                out[index] = self.bound()
        return bounds

    cdef int start(self, const void* state, int slot) except -1 nogil:
        return self.set_root(<const uint16_t*>state)

    cdef int set_root(self, const uint16_t* goal_cells) noexcept nogil:
        """Returns the heuristic."""
        cdef BoundaryNode* root = &self.root
        cdef int cell, boundary, tile, entry, rows = root.size[0], cols = root.size[1]
        memset(root.before, 0, 2 * self.class_count * root.boundaries)
        memset(root.crossings, 0, sizeof(root.crossings))
        root.wrong = root.total = 0
        for cell in range(rows * cols):
            tile = root.classes[cell] = self.class_of_goal[goal_cells[cell]]
            root.wrong += is_wrong(root, cell, tile)
            if not tile:
                root.blank, root.blank_line[0], root.blank_line[1] = cell, cell // cols, cell % cols
            for boundary in range(cell // cols, rows - 1):
                root.before[tile * root.boundaries + boundary] += 1
            for boundary in range(rows - 1 + cell % cols, root.boundaries):
                root.before[tile * root.boundaries + boundary] += 1
        for tile in range(1, self.class_count):
            for boundary in range(root.boundaries):
                entry = tile * root.boundaries + boundary
                root.crossings[boundary] += excess(root.before[entry], root.quotas[entry])
        for boundary in range(root.boundaries):
            root.total += root.crossings[boundary]
        return self.bound()

    cdef int bound(self) noexcept nogil:
        if self.counts_pushes:
            return min(fewest_pushes(&self.root, 0), fewest_pushes(&self.root, 1))
        return self.with_parity(fewest_steps(&self.root))

    cdef int with_parity(self, int bound) noexcept nogil:
        """Raise a bound to the parity of the root's solutions, if they all have the same."""
        cdef int cols = self.root.size[1]
        if self.goal_blank < 0:
            return bound
        return bound + ((bound + self.root.blank_line[0] + self.root.blank_line[1]
                         + self.goal_blank // cols + self.goal_blank % cols) & 1)

    cdef int iterate(self, Iteration* iteration) except -1 nogil:
        cdef int depth, outcome, threshold = iteration.threshold
        if threshold >= self.frame_count:
            with gil:
                self.frame_count, self.frame_memory = 2 * threshold + 128, []
                self.frames = <BoundaryFrame*>allocate(
                    self.frame_memory, self.frame_count * sizeof(BoundaryFrame), False)
        outcome = self.descend(iteration)
        if outcome == FOUND:
            iteration.path_size = 0
            for depth in range(threshold):
                memset(iteration.path + iteration.path_size, self.frames[depth].move,
                       self.frames[depth].steps)
                iteration.path_size += self.frames[depth].steps
        elif outcome == EXHAUSTED:
            iteration.threshold = self.with_parity(threshold + 1)
        return outcome

    cdef int descend(self, Iteration* iteration) noexcept nogil:
        """Try moves in order for a path within the threshold, which it leaves in the frames."""
        cdef BoundaryNode board = self.root  # on the stack, where no other write can alias it
        cdef BoundaryFrame* frame = self.frames
        cdef int left = iteration.threshold - 1  # after the frame's move
        cdef int64_t nodes = self.nodes
        cdef int fewest, outcome = EXHAUSTED
        cdef bint pushes = self.counts_pushes
        frame.state, frame.steps = directions(&board), 0
        while True:
            if not (pushes and frame.steps and directions(&board) >> frame.move & 1):
                while frame.steps:
                    step(&board, reverse(frame.move))
                    frame.steps -= 1
                if not frame.state & 15:
                    if frame == self.frames:
                        break
                    frame, left = frame - 1, left + 1
                    continue
                frame.move = lowest_bit(frame.state)
                frame.state &= frame.state - 1
            nodes += 1
            if nodes % NODES_BETWEEN_POLLS == 0 and (
                    nodes >= self.budget or self.token.reached(iteration.deadline)):
                outcome = HALTED
                break
            step(&board, frame.move)
            frame.steps += 1
            fewest = fewest_pushes(&board, frame.move < LEFT) if pushes else fewest_steps(&board)
            if fewest > left:
                continue
            if not left:
                outcome = FOUND
                break
            if pushes:
                frame[1].state = HORIZONTAL if frame.move < LEFT else VERTICAL
            else:
                frame[1].state = self.automaton[(frame.state >> 4) * 4 + frame.move]
            frame, left = frame + 1, left - 1
            frame.state &= ~15U | directions(&board)
            frame.steps = 0
        self.nodes = nodes
        return outcome
