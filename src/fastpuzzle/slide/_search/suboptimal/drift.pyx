"""Drift: bringing all tiles of a large board near their goal cells at once.

Walking one tile to its place costs about four moves a step, as the blank must go round it. Here the
blank roams, and nearly every move takes some tile a step nearer; Zhong (2023) shows that the
shortest solutions of large boards waste next to nothing. A narrow beam lowers the sum of the tiles'
squared distances, so that they all arrive at about the same time.

Where tiles mostly pull one way, a blank that obeyed them would be pushed the other way and held
there. So it gets a potential whose slope cancels that pull: the least-squares fit, which solves a
Poisson equation. A penalty on cells lately visited keeps it moving on, and doubles when it stalls.
A mirrored board stalls from the start, as the potential cancels all of its pull. It gets going once
the blank has stirred it, which takes the longer the further its tiles have to go.

On a thin board, tiles that go left and tiles that go right are in each other's way. So the former
are drawn to the lower rows and the latter to the upper, which form lanes. The board should be no
taller than it is wide.

Where pushes count, each turn of the blank has a penalty.

All of it is in whole numbers, so the result is the same on every machine.
"""

import numpy as np

cimport cython
from libc.stdint cimport INT32_MAX, int8_t, int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.stdlib cimport abs
from libc.string cimport memset

from fastpuzzle.slide._rules cimport DOWN, LEFT, RIGHT, cell_step, legal_directions, reverse
from fastpuzzle._native.memory cimport allocate
from fastpuzzle._native.platform cimport popcount
from fastpuzzle._runtime.cancel cimport CancelToken


cdef enum:
    HORIZON = 30  # a path that left the best one this many moves ago is dropped
    ONE = 256  # in scores, potentials and counts of visits
    BUCKETS = 128
    POLL_MASK = 15
    MIN_TRIES = 5  # stalls in a row before giving up; more if the tiles are far from the goal
    # These two are multiplied by the tiles' mean distance.
    VISIT_PENALTY = 20
    LANE_PULL = 100  # from the top row to the bottom one, if the board is very thin


# Leaves are kept in the order of their paths, so that it is a short walk from each to the next.
cdef struct Leaf:
    uint64_t path  # its last 32 moves, the newest lowest
    int32_t score
    int32_t blank


cdef struct Offset:  # from a tile's cell to its goal cell: down, and right
    int8_t along[2]


cdef struct DriftBoard:  # one for the whole beam, with a frame of unused cells
    Offset* offsets
    int blank
    int steps[4]
    int32_t lane_pull  # for each column that a tile has to go, and each row from the middle
    int32_t* lane  # what that makes of a step right in this cell's row


cdef inline int sign_of(int move) noexcept nogil:
    return 2 * (move & 1) - 1


cdef inline int32_t cost(const DriftBoard* board, int cell, int move) noexcept nogil:
    """Score the blank's move into a cell: half the gain in squared distance, less a constant."""
    cdef Offset offset = board.offsets[cell]
    if move < LEFT:
        return sign_of(move) * (ONE * offset.along[0] - board.lane_pull * offset.along[1])
    return sign_of(move) * (ONE * offset.along[1] + board.lane[cell])


cdef inline void play(DriftBoard* board, int move) noexcept nogil:
    cdef int cell = board.blank + board.steps[move]
    cdef Offset offset = board.offsets[cell]
    offset.along[0] += (move < LEFT) * sign_of(move)
    offset.along[1] += (move >= LEFT) * sign_of(move)
    board.offsets[board.blank], board.blank = offset, cell


cdef inline void walk(DriftBoard* board, uint64_t start, uint64_t end) noexcept nogil:
    """Take the board from one leaf to another of the same depth, through their common ancestor."""
    cdef uint64_t differ = (start ^ end) << 2 >> 2
    cdef int shift = 0
    while differ >> shift:
        play(board, reverse(start >> shift & 3))
        shift += 2
    while shift:
        shift -= 2
        play(board, end >> shift & 3)


@cython.final
cdef class Drift:
    """One drift of one board.

    Attributes:
        nodes: how many moves have been scored.
        stalls: how often the tiles came no nearer for a while.
    """

    cdef readonly int64_t nodes
    cdef readonly int stalls
    cdef DriftBoard board
    cdef int rows, cols, size, goal_blank
    cdef size_t width, count
    cdef uint64_t here  # the leaf at which the board stands
    cdef int64_t depth
    cdef uint8_t* codes  # the moves that all leaves share
    cdef uint8_t* legal
    cdef uint8_t* degree
    cdef int32_t* potential
    cdef int32_t* pull  # out of each cell
    cdef int32_t* visits
    cdef int32_t* penalty  # of entering a cell: its potential, and its visits
    cdef int32_t visit_penalty, turn_penalty
    cdef int32_t turning_penalty  # for each step of the tiles' mean distance
    cdef Leaf* leaves
    cdef Leaf* children
    cdef list memory

    def __cinit__(
        self, const uint16_t[::1] goal_cells, int rows, int cols, int goal_blank, size_t width,
        int turn_penalty=0,
    ):
        cdef int cell, place
        self.turning_penalty = turn_penalty
        self.rows, self.cols, self.goal_blank = rows, cols, goal_blank
        self.size, self.width, self.memory = (rows + 2) * (cols + 2), width, []
        self.board.offsets = <Offset*>allocate(self.memory, self.size * sizeof(Offset))
        self.legal = <uint8_t*>allocate(self.memory, 2 * self.size)
        self.degree = self.legal + self.size
        self.potential = <int32_t*>allocate(self.memory, 5 * self.size * sizeof(int32_t))
        self.pull, self.visits = self.potential + self.size, self.potential + 2 * self.size
        self.penalty, self.board.lane = self.visits + self.size, self.visits + 2 * self.size
        self.leaves = <Leaf*>allocate(self.memory, (5 * width + 4) * sizeof(Leaf))
        self.children = self.leaves + width + 2
        for cell in range(4):
            self.board.steps[cell] = cell_step(cols + 2, cell)
        for cell in range(rows * cols):
            place = self.framed(cell)
            self.legal[place] = legal_directions(rows, cols, cell)
            self.degree[place] = popcount(self.legal[place])
            self.board.offsets[place].along[0] = goal_cells[cell] // cols - cell // cols
            self.board.offsets[place].along[1] = goal_cells[cell] % cols - cell % cols
            if goal_cells[cell] == goal_blank:
                self.board.blank = place
        self.leaves[0].blank, self.count = self.board.blank, 1

    def run(self, int near_enough, CancelToken token not None, double deadline):
        """Drift, and return the moves and the board after them.

        It ends when the tiles' distances add up to at most `near_enough` and fall only slowly, when
        they stay stalled, or when time runs out.
        """
        cdef int cells = self.rows * self.cols, epoch = max(8, cells // 8), interval = 2 * cells
        cdef int _, before, distance = self.total_distance(), mark = distance, stalls_in_a_row = 0
        cdef int64_t marked_at = 0, max_moves = 4 * distance + interval
        cdef bint is_brisk = False  # then the tiles flow together, which a sweep could not follow
        self.codes = <uint8_t*>allocate(self.memory, max_moves + epoch, False)
        with nogil:
            while ((distance > near_enough or is_brisk) and self.depth < max_moves
                   and stalls_in_a_row < max(MIN_TRIES, distance // interval)
                   and not token.reached(deadline)):
                self.set_lanes(LANE_PULL * abs(self.cols - self.rows) // self.cols
                               * distance // cells)
                self.fit_potential()
                self.set_penalties(VISIT_PENALTY * distance // cells << (stalls_in_a_row > 0))
                self.turn_penalty = <int64_t>self.turning_penalty * distance // cells
                # The last epochs are short, so as not to overshoot.
                for _ in range(epoch if is_brisk else min(epoch, max(8, distance - near_enough))):
                    if self.depth & POLL_MASK == 0 and token.reached(deadline):
                        break
                    self.advance()
                before, distance = distance, self.total_distance()
                is_brisk = 3 * (before - distance) > 2 * epoch
                if self.depth - marked_at >= interval:
                    if 4 * (mark - distance) < interval:
                        self.stalls, stalls_in_a_row = self.stalls + 1, stalls_in_a_row + 1
                    else:
                        stalls_in_a_row = max(0, stalls_in_a_row - 1)
                    mark, marked_at = distance, self.depth
        token.check()
        return self.end_at_best()

    cdef void advance(self) noexcept nogil:
        cdef DriftBoard board = self.board
        cdef Leaf* child = self.children
        cdef Leaf leaf
        cdef size_t place
        cdef unsigned moves
        cdef int move, cell
        cdef uint64_t here = self.here
        for place in range(self.count):
            leaf = self.leaves[place]
            walk(&board, here, leaf.path)
            here = leaf.path
            moves = self.legal[leaf.blank] & ~((self.depth > 0) << reverse(here & 3))
            for move in range(4):
                cell = leaf.blank + board.steps[move]
                child.path, child.blank = here << 2 | move, cell
                child.score = (leaf.score + cost(&board, cell, move)
                               + self.penalty[cell] - self.potential[leaf.blank]
                               + self.turn_penalty * (move != <int>(here & 3)))
                child += moves >> move & 1
        self.nodes += child - self.children
        self.keep_best(child - self.children)
        walk(&board, here, self.leaves[0].path >> 2 | here >> 62 << 62)
        self.here = self.leaves[0].path
        play(&board, self.here & 3)
        self.board = board
        self.visits[board.blank] += ONE
        self.penalty[board.blank] += self.visit_penalty
        self.depth += 1
        if self.depth > HORIZON:
            self.codes[self.depth - HORIZON - 1] = self.here >> 2 * HORIZON & 3

    cdef void keep_best(self, size_t total) noexcept nogil:
        """Keep the best children as the new leaves. Counting scores by bucket finds the cutoff."""
        cdef int32_t counts[BUCKETS + 1]
        cdef int32_t lowest = INT32_MAX, highest = -INT32_MAX, room = self.width
        cdef size_t place, best = 0, kept = 0
        cdef int shift = 0, cutoff = 0, bucket, is_kept
        cdef Leaf child
        for place in range(total):
            best = place if self.children[place].score < lowest else best
            lowest = min(lowest, self.children[place].score)
            highest = max(highest, self.children[place].score)
        while (highest - lowest) >> shift >= BUCKETS:
            shift += 1
        memset(counts, 0, sizeof(counts))
        cdef uint64_t best_path = self.children[best].path
        for place in range(total):
            bucket = (self.children[place].score - lowest) >> shift
            counts[bucket] += not (self.children[place].path ^ best_path) >> 2 * HORIZON
        while cutoff < BUCKETS and counts[cutoff] < room:
            room -= counts[cutoff]
            cutoff += 1
        for place in range(total):
            child = self.children[place]
            child.score -= lowest
            bucket = child.score >> shift
            is_kept = (not (child.path ^ best_path) >> 2 * HORIZON) & (
                (bucket < cutoff) | (bucket == cutoff) & (room > 0) | (place == best))
            room -= is_kept & (bucket == cutoff)
            self.leaves[kept] = child
            kept += is_kept
        self.count = kept

    cdef void fit_potential(self) noexcept nogil:
        cdef size_t place
        cdef int _, side = max(self.rows, self.cols)
        self.find_pull()
        for place in range(self.count):
            self.leaves[place].score -= self.potential[self.leaves[place].blank]
        for _ in range(side // 8 + 4 if self.depth else 3 * side):
            self.relax()
        for place in range(self.count):
            self.leaves[place].score += self.potential[self.leaves[place].blank]

    cdef void find_pull(self) noexcept nogil:
        cdef int cell, beside, move
        cdef int32_t pull
        memset(&self.board.offsets[self.board.blank], 0, sizeof(Offset))
        memset(self.pull, 0, self.size * sizeof(int32_t))
        for cell in range(self.size):
            for move in range(DOWN, RIGHT + 1, 2):
                if self.legal[cell] >> move & 1:
                    beside = cell + self.board.steps[move]
                    pull = (cost(&self.board, beside, move)
                            - cost(&self.board, cell, reverse(move))) // 2
                    self.pull[cell] += pull
                    self.pull[beside] -= pull

    cdef void relax(self) noexcept nogil:
        """A step of successive over-relaxation (Young 1954): the red cells, then the black."""
        cdef int cell, colour, row, stride = self.cols + 2, side = max(self.rows, self.cols)
        cdef int32_t* potential = self.potential
        cdef int64_t excess, rate = (2 << 16) * side // (side + 6)
        cdef int64_t[5] rates = [0, rate, rate // 2, rate // 3, rate // 4]
        for colour in range(2):
            for row in range(1, self.rows + 1):
                for cell in range(row * stride + 1 + (row + colour) % 2, (row + 1) * stride - 1, 2):
                    excess = (self.pull[cell] + potential[cell - 1] + potential[cell + 1]
                              + potential[cell - stride] + potential[cell + stride]
                              - self.degree[cell] * potential[cell])
                    potential[cell] += excess * rates[self.degree[cell]] // (1 << 16)

    cdef void set_lanes(self, int32_t across_the_board) noexcept nogil:
        cdef int cell
        self.board.lane_pull = across_the_board // (self.rows - 1)
        for cell in range(self.size):
            self.board.lane[cell] = (
                self.board.lane_pull * (2 * (cell // (self.cols + 2)) - self.rows - 1) // 2)

    cdef void set_penalties(self, int32_t visit_penalty) noexcept nogil:
        cdef int cell
        self.visit_penalty = visit_penalty
        for cell in range(self.size):
            self.visits[cell] = self.visits[cell] * 3 // 4
            self.penalty[cell] = (
                self.potential[cell] + <int64_t>self.visits[cell] * visit_penalty // ONE)

    cdef int total_distance(self) noexcept nogil:
        cdef int cell, total = 0
        for cell in range(self.size):
            total += (cell != self.board.blank) * (
                abs(self.board.offsets[cell].along[0]) + abs(self.board.offsets[cell].along[1]))
        return total

    cdef tuple end_at_best(self):
        cdef size_t place, best = 0
        cdef int age, cell
        cdef Offset offset
        for place in range(self.count):
            best = place if self.leaves[place].score < self.leaves[best].score else best
        walk(&self.board, self.here, self.leaves[best].path)
        self.here = self.leaves[best].path
        for age in range(min(self.depth, HORIZON)):
            self.codes[self.depth - 1 - age] = self.here >> 2 * age & 3
        cdef uint16_t[::1] goal_cells = np.empty(self.rows * self.cols, np.uint16)
        for cell in range(self.rows * self.cols):
            offset = self.board.offsets[self.framed(cell)]
            goal_cells[cell] = cell + offset.along[0] * self.cols + offset.along[1]
            if self.framed(cell) == self.board.blank:
                goal_cells[cell] = self.goal_blank
        return self.codes[:self.depth], np.asarray(goal_cells)

    cdef inline int framed(self, int cell) noexcept:
        return (cell // self.cols + 1) * (self.cols + 2) + cell % self.cols + 1
