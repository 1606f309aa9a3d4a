"""The size of an iteration, estimated by stratified sampling (Chen 1992).

The tree is made a level at a time, by the search's own rounds. Moves from nodes with the same two
slacks form a stratum. If it has too many moves, a few stand for all and carry the others' weight.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from fastpuzzle._native.buffer cimport Buffer, make_room
from fastpuzzle._native.memory cimport allocate, first_item
from fastpuzzle._search.ida cimport HALTED, Iteration
from fastpuzzle.slide._search.ida.backends.round cimport (
    FP_PATH, FP_SIDE_FIELDS, FP_SIDES, FP_SLACK_SHIFT, FP_HEADER, Stack,
)
from fastpuzzle.slide._search.ida.pattern cimport PatternKernel, PatternSearch


cdef enum:
    MOVES_IN_PATH_WORD = 16


cdef struct Stratum:  # of one level
    double weight  # of all its moves
    double owed  # the weight passed over since the last move that was kept; at first, by chance
    int64_t moves


def sample(
    token, PatternSearch search not None, goal_cells, int threshold, int width, uint64_t seed
):
    """Return the estimated nodes and the nodes taken. Each stratum keeps `width` moves."""
    cdef Sampler sampler = Sampler(token, 0, search, width, seed)
    return sampler.run(goal_cells, threshold), sampler.nodes


@cython.final
@cython.internal
cdef class Sampler(PatternKernel):
    cdef int width
    cdef double estimate
    cdef uint64_t random_state
    cdef int side  # of the square of strata
    cdef Stratum* strata
    cdef Buffer levels[2]  # by the parity of the depth

    def __cinit__(self, token, budget, search, int width, uint64_t seed):
        self.width, self.random_state = width, seed

    def __dealloc__(self):
        free(self.levels[0].data)
        free(self.levels[1].data)

    cdef run(self, goal_cells, int threshold):
        cdef Iteration iteration
        iteration.threshold, self.side = threshold, threshold // 2 + 1
        self.strata = <Stratum*>allocate(self.memory, self.side * self.side * sizeof(Stratum))
        cdef const void* state = first_item(goal_cells)
        with nogil:
            if self.start(state, 0) > threshold:
                pass
            elif self.begin(&self.boards[0], &iteration) == HALTED:
                self.estimate = INFINITY
            else:
                self.descend(&self.boards[0].stack)
        self.token.check()
        return self.estimate

    cdef int descend(self, Stack* stack) except -1 nogil:
        cdef Py_ssize_t move, fields = self.search.fields, count = stack.height
        cdef uint32_t* level = <uint32_t*>make_room(&self.levels[0], 4 * fields * count)
        cdef uint32_t* following
        cdef int depth = 0
        self.search.unload(stack, level)
        for move in range(count):
            set_weight(level + move * fields, depth, 1)
        while count and depth < stack.threshold and not self.token.reached(INFINITY):
            count = self.thin_out(level, count, depth)
            self.nodes += count
            depth += 1
            following = <uint32_t*>make_room(&self.levels[depth & 1], 4 * fields * 3 * count)
            count = self.search.make_level(stack, self.scratch, level, count, following)
            level = following
        return 0

    cdef int64_t thin_out(self, uint32_t* moves, int64_t count, int depth) noexcept nogil:
        """Add the level to the estimate. Keep moves at even steps of weight, and count them."""
        cdef Py_ssize_t number, kept = 0, fields = self.search.fields
        cdef uint32_t* move
        cdef Stratum* stratum
        cdef double weight, step
        for number in range(count):
            move = moves + number * fields
            stratum = self.stratum_of(move)
            stratum.weight += weight_of(move, depth)
            stratum.moves += 1
        for number in range(count):
            move = moves + number * fields
            stratum, weight = self.stratum_of(move), weight_of(move, depth)
            step = stratum.weight / self.width
            if stratum.owed == 0:
                self.estimate += stratum.weight
                stratum.owed = step * self.draw()
            if weight < step:
                stratum.owed += weight
                weight = step if stratum.owed > step else 0
                stratum.owed -= weight
            stratum.moves -= 1
            if not stratum.moves:
                stratum[0] = Stratum(0, 0, 0)
            if weight:
                if kept < number:
                    memcpy(moves + kept * fields, move, 4 * fields)
                set_weight(moves + kept * fields, depth + 1, weight)
                kept += 1
        return kept

    cdef inline Stratum* stratum_of(self, const uint32_t* move) noexcept nogil:
        cdef int side_fields = FP_SIDE_FIELDS(self.search.tables.groups, self.search.is_packed)
        cdef int first = move[FP_SIDES + FP_HEADER] >> FP_SLACK_SHIFT
        cdef int second = move[FP_SIDES + side_fields + FP_HEADER] >> FP_SLACK_SHIFT
        return &self.strata[min(first, second) * self.side + max(first, second)]

    cdef inline double draw(self) noexcept nogil:
        """Return a number in (0, 1], from Knuth's linear congruential generator."""
        self.random_state = self.random_state * 6364136223846793005ULL + 1442695040888963407ULL
        return ((self.random_state >> 32) + 1) / 4294967296.0


# A sample needs no paths, so a weight rides in the word of the path that is not being written.

cdef inline int weight_field(int depth) noexcept nogil:
    """Return the field that holds the weight of a move from a node at this depth."""
    return FP_PATH + (depth <= MOVES_IN_PATH_WORD)


cdef inline float weight_of(const uint32_t* move, int depth) noexcept nogil:
    cdef float weight
    memcpy(&weight, &move[weight_field(depth)], sizeof(weight))
    return weight


cdef inline void set_weight(uint32_t* move, int depth, float weight) noexcept nogil:
    move[FP_PATH] = move[FP_PATH + 1] = 0
    memcpy(&move[weight_field(depth)], &weight, sizeof(weight))
