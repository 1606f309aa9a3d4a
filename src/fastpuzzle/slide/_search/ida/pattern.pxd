cimport cython
from libc.stdint cimport int64_t, uint16_t, uint32_t

from fastpuzzle._search.ida cimport MAX_SLOTS, Iteration, Kernel
from fastpuzzle.slide._search.ida.backends.round cimport Backend, Stack, Tables
from fastpuzzle.slide._search.pdb.heuristic cimport (
    MAX_LOOKUPS, PARTITIONS, PatternHeuristic, Placement,
)
from fastpuzzle.slide._search.pdb.index cimport MAX_PDB_CELLS


cdef enum Phase:
    IDLE  # between iterations
    RUNNING
    ENDED  # the stack is empty or has found the goal, and the driver has yet to hear


cdef struct Root:
    uint16_t goal_cells[MAX_PDB_CELLS]
    int blank
    int sums[PARTITIONS]
    Placement placed[MAX_LOOKUPS]


cdef struct Slot:  # one board's search
    Stack stack
    Phase phase
    Root root
    int known_moves  # of the solution, which lead to the root
    int64_t nodes, earlier_nodes  # of this iteration, and of those before it
    int rounds_to_poll


@cython.final
cdef class PatternSearch:
    cdef PatternHeuristic* heuristic
    cdef Tables* tables
    cdef const Backend* backend
    cdef int rows, cols
    cdef bint is_packed
    cdef int fields  # of a move
    cdef int field_stride, move_stride  # on a stack, in words
    cdef list memory

    cdef install(self, const Backend* backend)
    cdef void load(self, Stack* stack, const uint32_t* moves, int count) noexcept nogil
    cdef void unload(self, Stack* stack, uint32_t* moves) noexcept nogil
    cdef int64_t make_level(
        self, Stack* stack, void* scratch, const uint32_t* moves, int64_t count, uint32_t* following
    ) noexcept nogil
    cdef inline uint32_t* field(self, Stack* stack, int move, int field) noexcept nogil:
        return stack.words + move * self.move_stride + field * self.field_stride


cdef class PatternKernel(Kernel):
    cdef PatternSearch search
    cdef Slot boards[MAX_SLOTS]
    cdef void* scratch
    cdef list memory

    cdef int prepare(self, Slot* slot) except -1 nogil
    cdef int begin(self, Slot* slot, Iteration* iteration) except -1 nogil
    cdef void make_root(self, Slot* slot, int threshold) noexcept nogil
    cdef void play(self) noexcept nogil
    cdef bint is_poll_due(self, Slot* slot) noexcept nogil
    cdef int follow_find(self, Slot* slot, Iteration* iteration) except -1 nogil
