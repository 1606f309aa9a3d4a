"""Breadth-first search, A* and IDA* as courses teach them, for their node counts.

A* is by Hart, Nilsson and Raphael (1968), and IDA* by Korf (1985).
docs/reference/textbook-searches.md says what is counted and how ties are broken.
The solver's own searches prune far more, and are elsewhere.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy

from fastpuzzle._native.platform cimport lowest_bit
from fastpuzzle._runtime.block cimport Block
from fastpuzzle._runtime.cancel cimport CancelToken
from fastpuzzle._search.ida cimport Kernel
from fastpuzzle.slide._rules cimport cell_step, legal_directions, reverse


cdef enum:
    CELLS_BETWEEN_POLLS = 1 << 17
    NO_MOVE = 4


cdef struct Node:  # a board's `goal_cells` follow it
    uint32_t parent, hash, length
    uint16_t blank
    uint8_t move
    bint is_replaced  # by a node that reaches its board in fewer moves


cdef struct Entry:  # of the queue
    uint64_t rank  # f, and then h
    uint32_t node


cdef struct Frame:  # of IDA*'s path
    uint8_t move, untried


@cython.final
cdef class TextbookSearch:
    """One search of a solvable board. Its heuristic is the largest value of up to two kernels.

    Each way to search returns the codes of a shortest solution, or None if time ran out. It raises
    MemoryError if the budget is used up.
    """

    cdef readonly int64_t expanded, nodes, frontier, lower_bound
    cdef CancelToken token
    cdef double deadline
    cdef Kernel first, second
    cdef int rows, cols, cells, blank, cells_to_poll
    cdef Block board, records, table, queue
    cdef size_t stride, stored, queued, slots

    def __cinit__(
        self, CancelToken token not None, double deadline, bytes goal_cells not None, int cols,
        int blank, Kernel first=None, Kernel second=None,
    ):
        self.token, self.deadline, self.first, self.second = token, deadline, first, second
        self.cells, self.cols, self.blank = len(goal_cells) // 2, cols, blank
        self.rows, self.stride = self.cells // cols, sizeof(Node) + (self.cells + 1) // 2 * 4
        self.board, self.records, self.queue = Block(len(goal_cells)), Block(), Block()
        memcpy(self.board.data, <const char*>goal_cells, len(goal_cells))

    cdef inline int heuristic(self, const uint16_t* board) except -1 nogil:
        cdef int value = 0 if self.first is None else self.first.start(board, 0)
        return value if self.second is None else max(value, self.second.start(board, 0))

    cdef inline bint is_goal(self, const uint16_t* board) noexcept nogil:
        cdef int cell
        for cell in range(self.cells):
            if board[cell] != cell:
                return False
        return True

    cdef inline int moves_from(self, int blank, int last) noexcept nogil:
        """Return a bit for each legal move, but not for the one that undoes the last."""
        return legal_directions(self.rows, self.cols, blank) & ~(1 << reverse(last))

    cdef inline int slide(self, uint16_t* board, int blank, int move) noexcept nogil:
        """Make a move, and return the blank's new cell."""
        cdef int cell = blank + cell_step(self.cols, move)
        board[blank], board[cell] = board[cell], board[blank]
        return cell

    cdef inline bint is_overdue(self) noexcept nogil:
        self.cells_to_poll -= self.cells
        if self.cells_to_poll >= 0:
            return False
        self.cells_to_poll = CELLS_BETWEEN_POLLS
        return self.token.reached(self.deadline)

    def iterative_deepening(self):
        cdef int64_t length
        with nogil:
            length = self.deepen()
        self.token.check()
        cdef const Frame* path = <Frame*>self.records.data
        return None if length < 0 else bytes([path[step].move for step in range(1, length + 1)])

    cdef int64_t deepen(self) except -2 nogil:
        """Return the length of the solution that is left in the frames, or -1."""
        cdef uint16_t* board = <uint16_t*>self.board.data
        cdef int blank = self.blank, depth = 0, move = NO_MOVE, f_value, next_threshold = 1 << 30
        cdef Frame* path
        self.lower_bound = self.heuristic(board)  # it is the threshold
        while True:  # each turn generates the board that `move` has led to
            self.records.ensure((depth + 1) * sizeof(Frame))
            path, f_value = <Frame*>self.records.data, depth + self.heuristic(board)
            self.nodes, self.frontier = self.nodes + 1, max(self.frontier, depth + 1)
            path[depth] = Frame(move, 0)
            if f_value > self.lower_bound:
                next_threshold = min(next_threshold, f_value)
            elif f_value == depth and self.is_goal(board):
                return depth
            elif self.is_overdue():
                return -1
            else:
                self.expanded += 1
                path[depth].untried = self.moves_from(blank, move)
            while depth and not path[depth].untried:
                blank, depth = self.slide(board, blank, reverse(path[depth].move)), depth - 1
            if path[depth].untried:
                move = lowest_bit(path[depth].untried)
                path[depth].untried &= ~(1 << move)
                blank, depth = self.slide(board, blank, move), depth + 1
            else:
                move, self.lower_bound, next_threshold = NO_MOVE, next_threshold, 1 << 30

    def best_first(self):
        """Search by A*. Without a kernel, that is breadth-first search."""
        cdef int64_t index
        with nogil:
            index = self.take_best()
        self.token.check()
        codes = bytearray()
        while index > 0:
            codes.append(self.node(index).move)
            index = self.node(index).parent
        return None if index < 0 else bytes(reversed(codes))

    cdef int64_t take_best(self) except -2 nogil:
        """Return the goal's node, or -1."""
        cdef Entry best
        cdef int move, moves
        self.generate(Node(0, 0, 0, self.blank, NO_MOVE, False))
        while True:
            best = pop(<Entry*>self.queue.data, &self.queued)
            if self.node(best.node).is_replaced:
                continue
            self.lower_bound = max(self.lower_bound, <int64_t>(best.rank >> 32))
            if self.is_goal(<uint16_t*>(self.node(best.node) + 1)):
                return best.node
            if self.is_overdue():
                return -1
            self.expanded += 1
            moves = self.moves_from(self.node(best.node).blank, self.node(best.node).move)
            while moves:
                move, moves = lowest_bit(moves), moves & moves - 1
                self.generate(Node(best.node, 0, self.node(best.node).length + 1, 0, move, False))

    cdef inline Node* node(self, size_t index) noexcept nogil:
        return <Node*>(self.records.data + index * self.stride)

    cdef int generate(self, Node child) except -1 nogil:
        """Make a node's board, and queue it unless it was reached before in as few moves."""
        if 2 * self.stored >= self.slots:
            with gil:
                self.enlarge()
        self.records.ensure((self.stored + 1) * self.stride)
        self.queue.ensure((self.queued + 1) * sizeof(Entry))
        cdef Node* node = self.node(self.stored)
        cdef uint16_t* board = <uint16_t*>(node + 1)
        cdef int cell
        if self.stored:
            memcpy(board, self.node(child.parent) + 1, 2 * self.cells)
            child.blank = self.slide(board, self.node(child.parent).blank, child.move)
        else:
            memcpy(board, self.board.data, 2 * self.cells)
        for cell in range(self.cells):  # Fowler, Noll and Vo's hash
            child.hash = (child.hash ^ board[cell]) * 0x01000193U
        node[0], self.nodes = child, self.nodes + 1
        cdef uint32_t* slot = self.slot_of(node)
        if slot[0]:
            if self.node(slot[0] - 1).length <= child.length:
                return 0
            self.node(slot[0] - 1).is_replaced = True
        cdef uint64_t heuristic = self.heuristic(board)
        push(<Entry*>self.queue.data, &self.queued,
             Entry((child.length + heuristic) << 32 | heuristic, self.stored))
        self.stored, self.frontier = self.stored + 1, max(self.frontier, <int64_t>self.queued)
        slot[0] = self.stored
        return 0

    cdef inline uint32_t* slot_of(self, const Node* node) noexcept nogil:
        """Find the slot for a node's board. A slot has the best node's index plus 1, or 0."""
        cdef uint32_t* slots = <uint32_t*>self.table.data
        cdef size_t place = <uint64_t>(node.hash * 0x9E3779B1U) * self.slots >> 32
        while slots[place] and (self.node(slots[place] - 1).hash != node.hash or memcmp(
                self.node(slots[place] - 1) + 1, node + 1, 2 * self.cells)):
            place = place + 1 & self.slots - 1
        return slots + place

    cdef int enlarge(self) except -1:
        cdef size_t index
        if self.stored >> 30:
            raise MemoryError
        self.slots = 4 * self.slots or 1024
        self.table = Block(self.slots * sizeof(uint32_t))
        with nogil:
            for index in range(self.stored):
                self.slot_of(self.node(index))[0] = index + 1
        return 0


cdef inline bint precedes(Entry one, Entry other) noexcept nogil:
    return one.rank < other.rank or (one.rank == other.rank and one.node < other.node)


cdef inline void push(Entry* heap, size_t* size, Entry entry) noexcept nogil:
    cdef size_t place = size[0]
    size[0] += 1
    while place and precedes(entry, heap[(place - 1) // 2]):
        heap[place] = heap[(place - 1) // 2]
        place = (place - 1) // 2
    heap[place] = entry


cdef inline Entry pop(Entry* heap, size_t* size) noexcept nogil:
    """Sink the gap at the root to a leaf, and push the last entry there."""
    cdef Entry best = heap[0]
    cdef size_t child, place = 0
    size[0] -= 1
    while (child := 2 * place + 1) < size[0]:
        child += child + 1 < size[0] and precedes(heap[child + 1], heap[child])
        heap[place] = heap[child]
        place = child
    push(heap, &place, heap[size[0]])
    return best
