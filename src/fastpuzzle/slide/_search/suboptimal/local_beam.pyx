"""A beam search for large boards whose tiles are near their goal cells. insertions.py uses it.

The score is a sum over tiles and pairs of neighbours (terms.py), so a move's score needs only the
cells around it. The beam has one board, which walks from leaf to leaf through the search tree. So
no board is ever copied. All scores are whole numbers.
"""

import numpy as np

cimport cython
from libc.stdint cimport INT32_MAX, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport abs
from libc.string cimport memset

from fastpuzzle._native.memory cimport allocate, first_item
from fastpuzzle._runtime.cancel cimport CancelToken
from fastpuzzle.slide._rules cimport reverse
from fastpuzzle.slide._search.suboptimal.scores cimport OFFSET_CODES, SIDES, key_part

from fastpuzzle.slide._search.suboptimal import terms

MAX_WIDTH = 1 << 14  # so that a link fits in 16 bits

cdef enum:
    IN_PLACE = 12  # offset codes, as in terms.py
    BLANK = 25
    WALL = 26
    PAIRS = OFFSET_CODES * OFFSET_CODES
    BUCKETS = 256
    GAP_SCORE = 128  # for each step between two odd cycles, which takes several moves to close
    MAX_GAP_CLOSED = 3  # that a path is expected to close


cdef struct Board:  # its cells have a frame, and rows so far apart that `tile - cell` is an offset
    int32_t* tile_in  # a tile is known by its goal cell
    int32_t* cell_of
    uint8_t* code_in  # by cell
    uint8_t* code_of  # by tile
    const uint8_t* offset_code
    const int32_t* offset_score
    const int16_t* neighbours
    int sides[SIDES]
    int blank, hole


cdef struct Leaf:
    uint64_t key
    int32_t score
    uint32_t link  # the parent << 2 | the move


cdef struct Member:  # of a cycle, which is known by its first cell
    int row, col, cycle


cdef inline void put(Board* board, int tile, int cell) noexcept nogil:
    board.tile_in[cell], board.cell_of[tile] = tile, cell
    board.code_in[cell] = board.code_of[tile] = (
        BLANK if tile == board.hole else board.offset_code[tile - cell])


cdef inline void play(Board* board, int move) noexcept nogil:
    cdef int cell = board.blank + board.sides[move]
    put(board, board.tile_in[cell], board.blank)
    put(board, board.hole, cell)
    board.blank = cell


cdef inline int32_t score_change(const Board* board, int move) noexcept nogil:
    cdef int side, blank = board.blank, cell = blank + board.sides[move], tile = board.tile_in[cell]
    cdef const int16_t* old = board.neighbours + OFFSET_CODES * board.code_in[cell]
    cdef const int16_t* new = board.neighbours + OFFSET_CODES * board.offset_code[tile - blank]
    cdef const int16_t* empty = board.neighbours + OFFSET_CODES * BLANK
    cdef int32_t change = board.offset_score[tile - blank] - board.offset_score[tile - cell]
    cdef size_t other
    for side in range(SIDES):
        other = side * PAIRS + board.code_in[blank + board.sides[side]]
        change += new[other] - empty[other]
        other = side * PAIRS + board.code_in[cell + board.sides[side]]
        change += empty[other] - old[other]
        other = (SIDES + side) * PAIRS + board.code_of[tile + board.sides[side]]
        change += new[other] - old[other]
    # The loop took the tile and the blank for neighbours that stay, though they swap.
    change += new[move * PAIRS + BLANK] - new[move * PAIRS + board.code_in[cell]]
    return change + old[reverse(move) * PAIRS + BLANK] - empty[reverse(move) * PAIRS + BLANK]


@cython.final
cdef class LocalBeam:
    """A board and its goal, both of which can move, and the searches between them.

    Attributes:
        nodes: how many moves have been scored.
    """

    cdef readonly int64_t nodes
    cdef Board board
    cdef CancelToken token
    cdef double deadline
    cdef int size, stride, max_depth
    cdef size_t width, count
    cdef int depth, here  # the leaf at which the board stands
    cdef uint16_t* links  # [depth][leaf]; each layer is in the order of its paths
    cdef uint8_t* way_down
    cdef Leaf* leaves
    cdef Leaf* children
    cdef uint32_t* recent  # parts of the keys of boards that were met; newer ones overwrite
    cdef uint8_t* is_listed  # by cell
    cdef Member* members
    cdef int32_t best_value
    cdef int best_depth, best_link
    cdef list memory

    def __cinit__(
        self, instance, weights, size_t width, int max_depth, CancelToken token, double deadline
    ):
        (rows, cols), self.token, self.deadline = instance.shape, token, deadline
        self.width, self.max_depth, self.memory = width, max_depth, [weights]
        self.stride, self.size = 2 * cols + 2, (rows + 2) * (2 * cols + 2)
        self.board.tile_in = <int32_t*>allocate(self.memory, 4 * self.size)
        self.board.cell_of = <int32_t*>allocate(self.memory, 4 * self.size)
        self.board.code_in = <uint8_t*>allocate(self.memory, 2 * self.size)
        self.board.code_of = self.board.code_in + self.size
        memset(self.board.code_in, WALL, 2 * self.size)
        self.is_listed = <uint8_t*>allocate(self.memory, self.size)
        self.members = <Member*>allocate(self.memory, self.size * sizeof(Member))
        self.links = <uint16_t*>allocate(self.memory, 2 * width * (max_depth + 1), False)
        self.way_down = <uint8_t*>allocate(self.memory, max_depth + 1)
        self.leaves = <Leaf*>allocate(self.memory, 5 * width * sizeof(Leaf))
        self.children = self.leaves + width
        self.recent = <uint32_t*>allocate(self.memory, 4 * 32 * width)

        down, right = np.mgrid[-rows : rows + 1, -cols - 1 : cols + 1]
        codes = terms.vector_code(down, right, terms.OFFSET_REACH).astype(np.uint8)
        scores = weights.of_offsets(down, right).astype(np.int32)
        self.memory += [codes, scores]
        cdef int centre = rows * self.stride + cols + 1
        self.board.offset_code = <uint8_t*>first_item(codes) + centre
        self.board.offset_score = <int32_t*>first_item(scores) + centre
        self.board.neighbours = <int16_t*>first_item(weights.neighbours)
        self.board.sides = [down * self.stride + right for down, right in terms.SIDES]
        framed = np.add.outer((np.arange(rows) + 1) * self.stride, np.arange(cols) + 1).ravel()
        self.board.hole, self.board.blank = framed[instance.goal_blank], framed[instance.blank]
        for tile, cell in zip(framed[instance.goal_cells].tolist(), framed.tolist()):
            put(&self.board, tile, cell)

    def move_board(self, bytes codes not None):
        for move in codes:
            play(&self.board, move)

    def move_goal(self, bytes codes not None):
        cdef int vacated
        for move in codes:
            vacated, self.board.hole = self.board.hole, self.board.hole + self.board.sides[move]
            put(&self.board, vacated, self.board.cell_of[self.board.hole])
            put(&self.board, self.board.hole, self.board.blank)

    def descend(self, int longest_stall):
        """Return the moves to the board with the lowest score that the beam meets."""
        self.best_value = 0
        with nogil:
            self.search(0, longest_stall, False, 0)
        return self.best_path() or b""

    def replace(self, bytes old not None, int move_cost, int longest_stall):
        """Return better moves than `old`, which lead the blank to its goal cell, or else `old`.

        The value of a path is the score that it leaves, `move_cost` for each move, and `gaps`.
        """
        cdef int move, gaps
        self.best_value = 0
        for move in old:
            self.best_value += score_change(&self.board, move) + move_cost
            play(&self.board, move)
        gaps = self.gaps()
        for move in old[::-1]:
            play(&self.board, reverse(move))
        with nogil:
            self.search(move_cost, longest_stall, True, gaps)
        return self.best_path() or old

    cdef void search(self, int move_cost, int stall, bint must_arrive, int gaps) noexcept nogil:
        """Add layers until `stall` of them bring no lower value. The board ends where it began."""
        cdef int32_t value, lowest = 0
        cdef int last = stall
        cdef Leaf best
        self.leaves[0], self.count = Leaf(0, 0, 0), 1
        self.depth, self.here, self.best_depth = 0, 0, -1
        memset(self.recent, 0, 4 * 32 * self.width)
        while self.depth < min(last, self.max_depth) and not self.token.reached(self.deadline):
            self.expand(move_cost, must_arrive, gaps)
            if not self.count:
                break
            best = self.keep_best()
            value = best.score + move_cost * self.depth
            if value < lowest:
                lowest, last = value, self.depth + stall
                if not must_arrive:
                    self.best_depth, self.best_link = self.depth - 1, best.link
        while self.depth:
            play(&self.board, reverse(self.link(self.depth, self.here) & 3))
            self.depth, self.here = self.depth - 1, self.link(self.depth, self.here) >> 2

    cdef void expand(self, int move_cost, bint must_arrive, int gaps) noexcept nogil:
        """List the leaves' new children, and note the best that brings the blank to its cell."""
        cdef Board* board = &self.board
        cdef Leaf* child = self.children
        cdef uint32_t* seen
        cdef int32_t value
        cdef int place, move, cell, tile
        for place in range(<int>self.count):
            self.walk_to(place)
            for move in range(4):
                cell = board.blank + board.sides[move]
                if board.code_in[cell] == WALL or (
                        self.depth and move == reverse(self.leaves[place].link & 3)):
                    continue
                tile, child.link = board.tile_in[cell], place << 2 | move
                child.key = (self.leaves[place].key
                             + key_part(tile << 8, board.blank) - key_part(tile << 8, cell))
                seen = &self.recent[(child.key >> 32) * (32 * self.width) >> 32]
                if seen[0] == <uint32_t>child.key:
                    continue
                seen[0] = child.key
                child.score = self.leaves[place].score + score_change(board, move)
                value = child.score + move_cost * (self.depth + 1)
                if must_arrive and cell == board.hole and (
                        value - min(gaps, MAX_GAP_CLOSED * GAP_SCORE) < self.best_value):
                    play(board, move)
                    value += self.gaps() - gaps
                    play(board, reverse(move))
                    if value < self.best_value:
                        self.best_value = value
                        self.best_depth, self.best_link = self.depth, child.link
                child += 1
        self.count = child - self.children
        self.nodes += self.count

    cdef Leaf keep_best(self) noexcept nogil:
        """Make the best children the leaves, and return the very best. Buckets find the cutoff."""
        cdef size_t counts[BUCKETS + 1]
        cdef size_t place, bucket, cutoff = 0, kept = 0, room = self.width
        cdef Leaf best = self.children[0]
        cdef bint is_kept
        for place in range(self.count):
            best = self.children[place] if self.children[place].score < best.score else best
        memset(counts, 0, sizeof(counts))
        for place in range(self.count):
            counts[min((self.children[place].score - best.score) >> 2, <int>BUCKETS)] += 1
        while cutoff < BUCKETS and counts[cutoff] < room:
            room -= counts[cutoff]
            cutoff += 1
        for place in range(self.count):
            bucket = min((self.children[place].score - best.score) >> 2, <int>BUCKETS)
            is_kept = bucket < cutoff or (bucket == cutoff and room > 0)
            if is_kept:
                room -= bucket == cutoff
                self.leaves[kept] = self.children[place]
                self.links[(self.depth + 1) * self.width + kept] = self.children[place].link
                kept += 1
        self.walk_to(self.leaves[0].link >> 2)
        play(&self.board, self.leaves[0].link & 3)
        self.count, self.depth, self.here = kept, self.depth + 1, 0
        return best

    cdef inline int link(self, int depth, int leaf) noexcept nogil:
        return self.links[depth * self.width + leaf]

    cdef inline void walk_to(self, int leaf) noexcept nogil:
        """Take the board to another leaf, through their common ancestor."""
        cdef int depth = self.depth, start = self.here, end = leaf
        while start != end:
            start, end = self.link(depth, start), self.link(depth, end)
            play(&self.board, reverse(start & 3))
            self.way_down[depth] = end & 3
            start, end, depth = start >> 2, end >> 2, depth - 1
        for depth in range(depth + 1, self.depth + 1):
            play(&self.board, self.way_down[depth])
        self.here = leaf

    cdef int32_t gaps(self) noexcept nogil:
        """Pair the odd cycles of tiles, the closest first, and score the steps between them.

        An odd permutation, such as a swap, cannot be solved on the spot. It must meet another.
        """
        cdef Member* members = self.members
        cdef int start, cell, one, other, gap, nearest, count = 0, total = 0
        cdef int[2] paired = [0, 0]
        memset(self.is_listed, 0, self.size)
        for start in range(self.size):
            if self.board.code_in[start] != IN_PLACE and self.board.code_in[start] < BLANK:
                cell, one = start, count
                while not self.is_listed[cell]:
                    members[count] = Member(cell // self.stride, cell % self.stride, start)
                    self.is_listed[cell], cell, count = True, self.board.tile_in[cell], count + 1
                if (count - one) % 2:  # an odd number of tiles makes an even cycle
                    count = one
        while count:
            nearest = INT32_MAX
            for one in range(count):
                for other in range(one):
                    gap = (abs(members[one].row - members[other].row)
                           + abs(members[one].col - members[other].col))
                    if gap < nearest and members[one].cycle != members[other].cycle:
                        nearest = gap
                        paired[0], paired[1] = members[one].cycle, members[other].cycle
            total, other = total + nearest - 1, 0
            for one in range(count):
                members[other] = members[one]
                other += members[one].cycle != paired[0] and members[one].cycle != paired[1]
            count = other
        return total * GAP_SCORE

    cdef best_path(self):
        cdef int depth, link = self.best_link
        self.token.check()
        path = bytearray(self.best_depth + 1)
        for depth in range(self.best_depth, -1, -1):
            path[depth], link = link & 3, self.link(depth, link >> 2)
        return bytes(path)
