"""All boards of a variant, for the breadth-first core, and a kernel that reads its distances."""

import numpy as np

cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memset

from fastpuzzle._core cimport (
    MAX_ABSTRACT_CELLS, MAX_RANKED_COLOURS, AbstractBoards, AbstractSpace, abstract_steps,
    index_bags, rank_row, unrank_colours,
)
from fastpuzzle._native.memory cimport first_item
from fastpuzzle._search.ida cimport FOUND, Iteration, Kernel
from fastpuzzle.slide._rules cimport cell_step

MAX_CELLS = MAX_ABSTRACT_CELLS


cdef inline uint32_t rank_classes(const AbstractBoards* space, const uint8_t* board) noexcept nogil:
    cdef uint8_t row[MAX_ABSTRACT_CELLS]
    cdef int cell, blank = 0, place = 0
    for cell in range(space.tiles + 1):
        row[place] = board[cell] - 1
        place += board[cell] != 0
        blank += cell * (board[cell] == 0)
    return blank * space.bags.arrangements + rank_row(
        &space.bags, space.bags.full, row, space.tiles)


@cython.final
cdef class VariantSpace(AbstractSpace):
    """All boards of a variant, with a class in each cell. A tile's colour is its class less 1."""

    def __cinit__(self, variant):
        counts = bytes(variant.counts[1:])
        if (len(variant.classes) > MAX_CELLS or len(counts) > MAX_RANKED_COLOURS
                or variant.size >> 32):
            raise ValueError("no rank for this variant")
        cdef AbstractBoards* boards = &self.boards
        self.memory, self.size = [], variant.size
        boards.rows, boards.cols = variant.shape
        boards.tiles, boards.longest_push = sum(counts), variant.longest_push
        index_bags(&boards.bags, counts, self.memory)
        boards.bag_at[0] = boards.bags.full
        for place in range(1, boards.tiles):
            boards.rank_before[place] = 1  # so that the first row is made from its first place
        unrank_colours(boards, 0)

    def ranks(self, const uint8_t[:, ::1] boards):
        ranks = np.empty(boards.shape[0], np.uint32)
        cdef uint32_t[::1] out = ranks
        cdef Py_ssize_t index
        for index in range(boards.shape[0]):
            out[index] = rank_classes(&self.boards, &boards[index, 0])
        return ranks

    def unrank(self, const uint32_t[::1] ranks):
        cdef AbstractBoards space = self.boards
        boards = np.zeros((len(ranks), space.tiles + 1), np.uint8)
        cdef uint8_t[:, ::1] out = boards
        cdef Py_ssize_t index
        cdef int place, blank
        with nogil:
            for index in range(ranks.shape[0]):
                blank = ranks[index] // space.bags.arrangements
                unrank_colours(&space, ranks[index] % space.bags.arrangements)
                for place in range(space.tiles):
                    out[index, place + (place >= blank)] = space.row[place] + 1
        return boards


@cython.final
cdef class DistanceKernel(Kernel):
    """A kernel that takes the first move that leads nearer, by the distances of all boards.

    A state is the `goal_cells` of a solvable board.
    """

    cdef AbstractBoards boards
    cdef uint8_t classes[MAX_ABSTRACT_CELLS]
    cdef const uint16_t* layer_of
    cdef uint32_t root
    cdef list memory

    def __cinit__(self, token, budget, variant, VariantSpace space not None, layer_numbers):
        self.boards, self.memory = space.boards, [space, layer_numbers]
        self.layer_of = <uint16_t*>first_item(layer_numbers)
        self.longest_move = space.boards.longest_push
        for cell, number in enumerate(variant.classes):
            self.classes[cell] = number

    cdef int start(self, const void* state, int slot) except -1 nogil:
        cdef uint8_t board[MAX_ABSTRACT_CELLS]
        cdef int cell
        for cell in range(self.boards.tiles + 1):
            board[cell] = self.classes[(<const uint16_t*>state)[cell]]
        self.root = rank_classes(&self.boards, board)
        return self.layer_of[self.root] - 1

    cdef int iterate(self, Iteration* iteration) except -1 nogil:
        cdef uint32_t ranks[MAX_ABSTRACT_CELLS]
        cdef uint8_t moves[MAX_ABSTRACT_CELLS]
        cdef uint32_t rank = self.root, arrangements = self.boards.bags.arrangements
        cdef int index, steps
        iteration.path_size = 0
        while self.layer_of[rank] > 1:
            abstract_steps(&self.boards, rank, ranks, moves)
            index = 0
            while self.layer_of[ranks[index]] >= self.layer_of[rank]:
                index += 1
            steps = <int>(ranks[index] // arrangements) - <int>(rank // arrangements)
            steps //= cell_step(self.boards.cols, moves[index])
            memset(iteration.path + iteration.path_size, moves[index], steps)
            iteration.path_size += steps
            rank = ranks[index]
        return FOUND
