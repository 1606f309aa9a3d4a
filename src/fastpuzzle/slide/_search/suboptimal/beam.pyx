"""Beam search: at each depth, keep only the boards that score best.

Scores come from the tables of a `Ranking`. They are all whole numbers, so the result is the same on
every machine. Where pushes count, a layer is one push deeper than the last.
"""

import numpy as np

cimport cython
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastpuzzle.slide._rules cimport LEFT, reverse
from fastpuzzle.slide._search.suboptimal.scores cimport SIDES, Scores, key_part, score_change
from fastpuzzle._native.memory cimport first_item, allocate
from fastpuzzle._native.platform cimport lowest_bit, prefetch
from fastpuzzle._runtime.cancel cimport CancelToken

from fastpuzzle._runtime.memory import reserve


cdef enum:
    SCORE_SHIFT = 2  # closer scores count as equal
    SCORE_RANGE = 1 << 11  # and so do all that are this far above the best, after the shift
    POLL_MASK = 0x3FFF
    LINKS_BETWEEN_PRUNINGS = 1 << 23
    MAX_CELLS = 256
    MOVES_A_CELL = 12  # more than a path is likely to have


cdef struct Header:  # the board's tiles follow it, and then their offset codes
    uint64_t key
    int32_t score
    uint16_t blank, moves


cdef struct Candidate:
    uint64_t key
    int32_t score
    uint32_t link  # from the top: the parent, for a push its steps less one, and the direction


@cython.final
cdef class BoardBeam:
    """One beam search of one board. It is narrower than asked if the memory budget is short.

    Attributes:
        nodes: how many boards have been scored.
        solved: whether the goal was reached.
        score: of the best board of the last layer, less that of the start.
    """

    cdef readonly int64_t nodes
    cdef readonly bint solved
    cdef Scores scores
    cdef list memory, links
    cdef size_t width, stride, count, stored
    cdef char* layer
    cdef char* next_layer
    cdef Candidate* candidates
    cdef uint32_t* ranked
    cdef uint32_t* recent  # parts of the keys of boards that were kept; newer ones overwrite
    cdef int recent_shift
    cdef const uint8_t* goal  # or NULL
    cdef uint64_t goal_keys[MAX_CELLS]  # by the blank's cell
    cdef size_t hole, max_children
    cdef int move_bits  # in a link; 2 for single moves
    cdef const uint8_t* legal

    def __cinit__(self, ranking, const uint8_t[::1] tiles, size_t width, int longest_push=1):
        cdef Scores* scores = &self.scores
        cdef size_t cells = len(ranking.place)
        if <size_t>len(tiles) != cells:
            raise ValueError("the ranking does not fit the board")
        self.memory, self.links = [ranking], []
        scores.cells, scores.band_size = cells, ranking.band.shape[2]
        scores.place = <int32_t*>first_item(ranking.place)
        scores.offset_code = <uint8_t*>first_item(ranking.offset_code)
        scores.beside_cell = <uint8_t*>first_item(ranking.beside_cell)
        scores.beside_goal = <uint8_t*>first_item(ranking.beside_goal)
        scores.neighbours = <int16_t*>first_item(ranking.neighbours)
        scores.goals_apart = <uint8_t*>first_item(ranking.goals_apart)
        scores.band = <uint32_t*>first_item(ranking.band)
        scores.crossings = <int16_t*>first_item(ranking.crossings)
        self.legal = <uint8_t*>first_item(ranking.legal)
        self.move_bits, self.max_children = 2, 4
        if longest_push > 1:
            self.move_bits += (<object>longest_push - 1).bit_length()
            self.max_children = longest_push + cells // (longest_push + 1)
            width = 8 * width // (self.max_children + 1) + 1  # for about as much time

        self.stride = sizeof(Header) + (2 * (cells + 2) + 15) // 16 * 16
        while not (reservation := reserve(self.size_at(width))):
            width //= 2
        self.memory.append(reservation)
        self.width, self.count = width, 1
        self.layer = <char*>allocate(self.memory, width * self.stride, False)
        self.next_layer = <char*>allocate(self.memory, width * self.stride, False)
        self.candidates = <Candidate*>allocate(
            self.memory, self.max_children * width * sizeof(Candidate), False)
        self.ranked = <uint32_t*>allocate(self.memory, 4 * self.max_children * width, False)
        self.recent_shift = 64 - max(12, (<object>width).bit_length() + 2)
        self.recent = <uint32_t*>allocate(self.memory, <size_t>4 << (64 - self.recent_shift))
        self.set_root(ranking, tiles)

    cdef uint64_t size_at(self, uint64_t width) noexcept:
        """Count the bytes of two layers, the candidates, recent keys, the links and their copy."""
        return (width * (2 * self.stride + self.max_children * (sizeof(Candidate) + 4) + 32)
                + 8 * min(width * MOVES_A_CELL * self.scores.cells, <size_t>LINKS_BETWEEN_PRUNINGS))

    cdef set_root(self, ranking, const uint8_t[::1] tiles):
        cdef Header* root = <Header*>self.layer
        cdef uint8_t* board = <uint8_t*>(root + 1)
        cdef size_t cell, cells = self.scores.cells, hole = ranking.hole
        cdef uint64_t goal_key = 0
        memset(root, 0, self.stride)
        self.goal = NULL if ranking.goal is None else <uint8_t*>first_item(ranking.goal)
        for cell in range(cells):
            board[cell] = tiles[cell]
            if tiles[cell] == hole:
                root.blank, root.moves = cell, self.legal[cell]
            else:
                board[cell] = self.goal[tiles[cell]] if self.goal != NULL else tiles[cell]
                root.key += key_part(board[cell], cell)
            board[cells + 2 + board[cell]] = self.scores.offset_code[board[cell] * cells + cell]
            goal_key += key_part(self.goal[cell], cell) if self.goal != NULL else 0
        for cell in range(cells if self.goal != NULL else 0):
            self.goal_keys[cell] = goal_key - key_part(self.goal[hole], cell)
        self.hole = hole
        board[cells], board[cells + 1] = cells, cells + 1
        board[2 * cells + 2], board[2 * cells + 3] = ranking.outside_codes

    @property
    def score(self):
        return (<Header*>self.layer).score

    def run(self, int longest, int longest_stall, CancelToken token not None, double deadline):
        """Return the moves to the goal, or else to the best board met.

        The search gives up after `longest` moves, after `longest_stall` moves without improving, or
        when time runs out.
        """
        cdef int32_t best_score = 0
        cdef Py_ssize_t best_depth = 0
        best_path = b""
        while len(self.links) < min(longest, best_depth + longest_stall):
            if not self.deepen(1, token, deadline):
                break
            if (<Header*>self.layer).score < best_score:
                best_score, best_depth = (<Header*>self.layer).score, len(self.links)
                best_path = None  # it is traced once the next layer fails to do better
            elif best_path is None:
                best_path = self.path_to(best_depth, 0)
        if self.solved:
            return self.path(0)
        return self.path_to(best_depth, 0) if best_path is None else best_path

    cpdef bint deepen(self, int moves, CancelToken token, double deadline) except -1:
        """Add layers. Return False if the goal, a dead end or the deadline came first."""
        cdef uint32_t* links
        for _ in range(moves):
            if self.stored > LINKS_BETWEEN_PRUNINGS:
                self.prune_links()
            layer_links = np.empty(min(self.width, self.max_children * self.count), np.uint32)
            links = <uint32_t*>first_item(layer_links)
            with nogil:
                self.advance(links, token, deadline)
            token.check()
            if not self.count:
                return False
            self.links.append(layer_links)
            self.stored += self.count
            if self.solved:
                return False
        return True

    def path(self, size_t rank):
        """The moves to a board of the last layer made, where the best has rank 0."""
        return self.path_to(len(self.links), rank if rank < self.count else 0)

    cdef void advance(self, uint32_t* links, CancelToken token, double deadline) noexcept nogil:
        """Make the next layer, best first; or one that holds only the goal."""
        cdef size_t place, total = 0
        cdef uint32_t moves
        cdef int move, cell
        cdef const Header* parent
        cdef Candidate* candidate
        for place in range(self.count):
            if place & POLL_MASK == 0 and token.reached(deadline):
                self.count = 0
                return
            parent = <Header*>(self.layer + place * self.stride)
            moves = parent.moves
            while moves:
                move = lowest_bit(moves)
                moves &= moves - 1
                candidate = &self.candidates[total]
                candidate.link = place << self.move_bits | move
                cell = self.score_step(parent, move, candidate)
                while True:
                    total += 1
                    if candidate.key == self.goal_keys[cell] and self.is_goal(candidate):
                        links[0], self.count, self.solved = candidate.link, 1, True
                        return
                    if self.move_bits == 2 or not self.legal[cell] >> move & 1:
                        break
                    self.generate(candidate, <Header*>self.next_layer)  # free until keep_best
                    candidate[1].link = candidate.link + 4
                    candidate += 1
                    cell = self.score_step(<Header*>self.next_layer, move, candidate)
        self.nodes += total
        self.rank(total)
        self.keep_best(total, links)

    cdef inline int score_step(
        self, const Header* board, int move, Candidate* candidate
    ) noexcept nogil:
        """Set the score and the key after one step, and return the blank's cell."""
        cdef const uint8_t* tiles = <uint8_t*>(board + 1)
        cdef int cell = self.scores.beside_cell[SIDES * board.blank + move]
        candidate.score = board.score + score_change(
            &self.scores, tiles, tiles + self.scores.cells + 2, board.blank, move)
        candidate.key = board.key + key_part(tiles[cell], board.blank) - key_part(tiles[cell], cell)
        return cell

    cdef inline bint is_goal(self, const Candidate* candidate) noexcept nogil:
        """Compare the candidate with the goal tile by tile, as equal keys are no proof."""
        cdef const uint8_t* tiles = self.generate(candidate, <Header*>self.next_layer)
        cdef size_t cell, tile
        for cell in range(self.scores.cells if self.goal != NULL else 0):
            tile = self.goal[self.hole] if tiles[cell] == self.hole else tiles[cell]
            if tile != self.goal[cell]:
                return False
        return self.goal != NULL

    cdef void rank(self, size_t total) noexcept nogil:
        """Sort the candidates by counting."""
        cdef uint32_t starts[SCORE_RANGE + 1]
        cdef int32_t above, lowest = self.candidates[0].score, highest = lowest
        cdef size_t place
        for place in range(total):
            lowest = min(lowest, self.candidates[place].score)
            highest = max(highest, self.candidates[place].score)
        highest = min((highest - lowest) >> SCORE_SHIFT, SCORE_RANGE - 1)
        memset(starts, 0, 4 * (highest + 2))
        for place in range(total):
            starts[min((self.candidates[place].score - lowest) >> SCORE_SHIFT, highest) + 1] += 1
        for above in range(highest):
            starts[above + 1] += starts[above]
        for place in range(total):
            above = min((self.candidates[place].score - lowest) >> SCORE_SHIFT, highest)
            self.ranked[starts[above]] = place
            starts[above] += 1

    cdef void keep_best(self, size_t total, uint32_t* links) noexcept nogil:
        cdef const Candidate* candidate
        cdef uint32_t* seen
        cdef size_t place, kept = 0
        for place in range(total):
            if place + 16 < total:
                prefetch(&self.candidates[self.ranked[place + 16]])
                candidate = &self.candidates[self.ranked[place + 8]]
                prefetch(&self.recent[candidate.key >> self.recent_shift])
                prefetch(self.layer + (candidate.link >> self.move_bits) * self.stride)
            candidate = &self.candidates[self.ranked[place]]
            seen = &self.recent[candidate.key >> self.recent_shift]
            if seen[0] == <uint32_t>(candidate.key >> 8):
                continue
            seen[0] = candidate.key >> 8
            self.generate(candidate, <Header*>(self.next_layer + kept * self.stride))
            links[kept] = candidate.link
            kept += 1
            if kept == self.width:
                break
        self.count = kept
        self.layer, self.next_layer = self.next_layer, self.layer

    cdef inline uint8_t* generate(self, const Candidate* candidate, Header* child) noexcept nogil:
        memcpy(child, self.layer + (candidate.link >> self.move_bits) * self.stride, self.stride)
        cdef uint8_t* tiles = <uint8_t*>(child + 1)
        cdef size_t _, cell, tile, blank = child.blank, cells = self.scores.cells
        cdef int move = candidate.link & 3
        for _ in range(self.steps_of(candidate.link)):
            cell = self.scores.beside_cell[SIDES * blank + move]
            tile = tiles[cell]
            tiles[blank] = tile
            tiles[cells + 2 + tile] = self.scores.offset_code[tile * cells + blank]
            blank = cell
        tiles[blank] = self.hole
        child.key, child.score, child.blank = candidate.key, candidate.score, blank
        if self.move_bits == 2:
            child.moves = self.legal[blank] & ~(1 << reverse(move))
        else:
            child.moves = self.legal[blank] & (3 << LEFT if move < LEFT else 3)
        return tiles

    cdef inline size_t steps_of(self, uint32_t link) noexcept nogil:
        return ((link & ((1 << self.move_bits) - 1)) >> 2) + 1

    cdef bytes path_to(self, Py_ssize_t depth, size_t place):
        path = bytearray()
        cdef Py_ssize_t layer
        cdef size_t _
        for layer in reversed(range(depth)):
            place = (<uint32_t*>first_item(self.links[layer]))[place]
            for _ in range(self.steps_of(place)):
                path.append(place & 3)
            place >>= self.move_bits
        return bytes(path[::-1])

    cdef prune_links(self):
        """Forget the boards that are no ancestors of the newest layer."""
        cdef Py_ssize_t depth
        self.stored, bits = 0, self.move_bits
        later = self.links[len(self.links) - 1][:self.count]
        for depth in reversed(range(len(self.links) - 1)):
            needed = np.zeros(len(self.links[depth]), np.bool_)
            needed[later >> bits] = True
            renumbered = np.cumsum(needed, dtype=np.uint32) - 1
            self.links[depth + 1] = renumbered[later >> bits] << bits | later & ((1 << bits) - 1)
            later = self.links[depth] = self.links[depth][needed]
