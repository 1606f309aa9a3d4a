"""Parallel iterations: the tree is cut into subtrees, which threads take in order.

A find cancels only the later subtrees, so the path is the one that a single thread would find.
"""

cimport cython
from libc.stdint cimport INT64_MAX, int64_t, uint32_t

from fastpuzzle._native.memory cimport allocate
from fastpuzzle._native.platform cimport atomic_add, atomic_load, atomic_min
from fastpuzzle._search.ida cimport EXHAUSTED, FOUND, HALTED, PAUSED, Iteration
from fastpuzzle.slide._ida.backends.round cimport FP_MOST_WIDTH, Stack
from fastpuzzle.slide._ida.pattern cimport ENDED, RUNNING, PatternKernel, Seat


cdef enum:
    NODES_IN_TASK = 16000
    FEWEST_TASKS = 64
    MOST_TASKS = 1 << 16
    GROWTH = 5  # an iteration has about so many times the nodes of all before it


@cython.final
cdef class ParallelKernel(PatternKernel):
    """It shares a board's iterations with the pool once the board has cost `hard_nodes`."""

    cdef object pool
    cdef int64_t hard_nodes
    # The iteration under way. Threads change only the last three, and those atomically.
    cdef Iteration iteration
    cdef list task_memory
    cdef uint32_t* tasks  # a move each, the first in order last, as on a stack
    cdef int64_t task_count
    cdef int64_t next_task, first_solved_task
    cdef list endings  # for each thread: (its last task, how that ended, the path, its nodes)

    def __cinit__(self, token, budget, search, pool, int64_t hard_nodes):
        self.pool, self.hard_nodes = pool, hard_nodes

    cdef int begin(self, Seat* seat, Iteration* iteration) except -1 nogil:
        cdef int outcome = PatternKernel.begin(self, seat, iteration)
        if outcome == HALTED or iteration.earlier_nodes < self.hard_nodes:
            return outcome
        cdef int64_t wanted = GROWTH * iteration.earlier_nodes // NODES_IN_TASK
        with gil:
            self.iteration = iteration[0]
            self.split(seat, min(max(FEWEST_TASKS, wanted), MOST_TASKS))
            self.next_task, self.first_solved_task, self.endings = 0, INT64_MAX, []
            self.pool.share(self.work)
            return self.join(seat)

    cdef split(self, Seat* seat, int64_t wanted):
        """Make whole levels of moves, short of the goal's, until one has enough."""
        cdef Stack* stack = &seat.stack
        cdef int64_t first, count, fields = self.search.fields
        cdef const uint32_t* level
        cdef int depth = 1
        self.begin_level(stack.height)
        self.add_tasks(stack)
        while 0 < self.task_count < wanted and depth < stack.threshold:
            level, count, _held = self.tasks, self.task_count, self.task_memory
            self.begin_level(3 * count)
            with nogil:
                first = 0
                while first < count:
                    self.load(stack, level + first * fields, min(count - first, FP_MOST_WIDTH))
                    stack.taken, stack.height, first = stack.height, 0, first + stack.height
                    self.search.backend.play_round(self.search.tables, &stack, 1, self.scratch)
                    self.add_tasks(stack)
            seat.nodes += count
            depth += 1

    cdef begin_level(self, int64_t most_tasks):
        self.task_memory, self.task_count = [], 0
        self.tasks = <uint32_t*>allocate(
            self.task_memory, 4 * self.search.fields * most_tasks, False)

    cdef void add_tasks(self, Stack* stack) noexcept nogil:
        cdef int move, field, fields = self.search.fields
        for move in range(stack.height):
            for field in range(fields):
                self.tasks[self.task_count * fields + field] = self.search.field(
                    stack, move, field)[0]
            self.task_count += 1

    cdef void load(self, Stack* stack, const uint32_t* tasks, int count) noexcept nogil:
        cdef int move, field, fields = self.search.fields
        stack.height, stack.threshold, stack.found = count, self.iteration.threshold, False
        for move in range(count):
            for field in range(fields):
                self.search.field(stack, move, field)[0] = tasks[move * fields + field]

    def work(self):
        cdef PatternKernel own = PatternKernel(self.token, self.budget, self.search)
        cdef Seat* seat = &own.boards[0]
        cdef int64_t task = 0
        cdef int outcome = EXHAUSTED
        own.prepare(seat)
        seat.earlier_nodes = self.iteration.earlier_nodes
        with nogil:
            while outcome == EXHAUSTED:
                task = atomic_add(&self.next_task, 1)
                if task >= min(self.task_count, atomic_load(&self.first_solved_task)):
                    break
                outcome = self.search_task(own, seat, task)
            if outcome == FOUND:
                atomic_min(&self.first_solved_task, task)
        self.endings.append((task, outcome, seat.stack.path, seat.nodes))

    cdef int search_task(self, PatternKernel own, Seat* seat, int64_t task) noexcept nogil:
        cdef int64_t fields = self.search.fields
        self.load(&seat.stack, self.tasks + (self.task_count - 1 - task) * fields, 1)
        seat.phase = RUNNING
        while seat.phase == RUNNING:
            if own.is_poll_due(seat) and (self.token.reached(self.iteration.deadline)
                                          or atomic_load(&self.first_solved_task) < task):
                return HALTED
            own.play()
        return FOUND if seat.stack.found else EXHAUSTED

    cdef int join(self, Seat* seat) except -1:
        """The first subtree that was not exhausted decides."""
        cdef int outcome = EXHAUSTED
        for _, ending, path, nodes in sorted(self.endings):
            seat.nodes += nodes
            if outcome == EXHAUSTED:
                outcome, seat.stack.path = ending, path
        seat.phase, seat.stack.found = ENDED, outcome == FOUND
        return HALTED if outcome == HALTED else PAUSED
