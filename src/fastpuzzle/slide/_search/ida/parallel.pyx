"""Parallel iterations: the tree is split into subtrees, which threads take in order.

A find cancels only the later subtrees, so the path is the one that a single thread would find.
"""

cimport cython
from libc.stdint cimport INT64_MAX, int64_t, uint32_t
from libc.string cimport memcpy

from fastpuzzle._native.memory cimport allocate
from fastpuzzle._native.platform cimport atomic_add, atomic_load, atomic_min
from fastpuzzle._search.ida cimport EXHAUSTED, FOUND, HALTED, PAUSED, Iteration
from fastpuzzle.slide._search.ida.backends.round cimport Stack
from fastpuzzle.slide._search.ida.pattern cimport ENDED, RUNNING, PatternKernel, Slot


cdef enum:
    NODES_IN_TASK = 16000
    MIN_TASKS = 64
    MAX_TASKS = 1 << 16

GROWTH = 5  # an iteration has about so many times the nodes of all before it


@cython.final
cdef class ParallelKernel(PatternKernel):
    """A kernel that shares a board's iterations with the pool once it has cost `hard_nodes`.

    Past `planned_nodes`, each iteration is first offered to `plan`, which is `Planner.iterate`.
    """

    cdef object pool, plan
    cdef int64_t hard_nodes, planned_nodes
    # The iteration under way. Threads change only the last three, and those atomically.
    cdef Iteration iteration
    cdef list task_memory
    cdef uint32_t* tasks  # a move each, the first in order last, as on a stack
    cdef int64_t task_count
    cdef int64_t next_task, first_solved_task
    cdef list endings  # for each thread: (its last task, how that ended, the path, its nodes)

    def __cinit__(
        self, token, budget, search, pool, int64_t hard_nodes, plan=None,
        int64_t planned_nodes=INT64_MAX,
    ):
        self.pool, self.hard_nodes = pool, hard_nodes
        self.plan, self.planned_nodes = plan, planned_nodes

    cdef int begin(self, Slot* slot, Iteration* iteration) except -1 nogil:
        cdef int outcome = PatternKernel.begin(self, slot, iteration)
        if outcome == PAUSED and iteration.earlier_nodes >= self.planned_nodes:
            outcome = self.hand_over(slot, iteration)
        if outcome != PAUSED or iteration.earlier_nodes < self.hard_nodes:
            return outcome
        with gil:
            wanted = GROWTH * iteration.earlier_nodes // NODES_IN_TASK
            self.iteration = iteration[0]
            self.split(slot, min(max(MIN_TASKS, wanted), MAX_TASKS))
            self.next_task, self.first_solved_task, self.endings = 0, INT64_MAX, []
            self.pool.share(self.work)
            return self.join(slot)

    cdef int hand_over(self, Slot* slot, Iteration* iteration) except -1 with gil:
        """Returns PAUSED if the planner leaves the iteration to this kernel."""
        goal_cells = [slot.root.goal_cells[cell] for cell in range(self.search.tables.cells)]
        verdict = self.plan(
            self.search, goal_cells, iteration.threshold, iteration.earlier_nodes,
            iteration.deadline)
        slot.nodes += verdict.nodes
        iteration.free_seconds += verdict.free_seconds
        iteration.deadline += verdict.free_seconds
        if verdict.codes is not None:
            memcpy(iteration.path, <const char*>verdict.codes, iteration.threshold)
            return FOUND
        if verdict.is_exhausted:
            return EXHAUSTED
        return HALTED if self.token.reached(iteration.deadline) else PAUSED

    cdef split(self, Slot* slot, int64_t wanted):
        """Make whole levels of moves, short of the goal's, until one has enough."""
        cdef Stack* stack = &slot.stack
        cdef const uint32_t* level
        cdef int depth = 1
        self.make_room(stack.height)
        self.search.unload(stack, self.tasks)
        self.task_count = stack.height
        while 0 < self.task_count < wanted and depth < stack.threshold:
            level, _held = self.tasks, self.task_memory
            self.make_room(3 * self.task_count)
            slot.nodes += self.task_count
            with nogil:
                self.task_count = self.search.make_level(
                    stack, self.scratch, level, self.task_count, self.tasks)
            depth += 1

    cdef make_room(self, int64_t max_tasks):
        self.task_memory = []
        self.tasks = <uint32_t*>allocate(
            self.task_memory, 4 * self.search.fields * max_tasks, False)

    def work(self):
        cdef PatternKernel own = PatternKernel(self.token, self.budget, self.search)
        cdef Slot* slot = &own.boards[0]
        cdef int64_t task = 0
        cdef int outcome = EXHAUSTED
        own.prepare(slot)
        slot.earlier_nodes = self.iteration.earlier_nodes
        with nogil:
            while outcome == EXHAUSTED:
                task = atomic_add(&self.next_task, 1)
                if task >= min(self.task_count, atomic_load(&self.first_solved_task)):
                    break
                outcome = self.search_task(own, slot, task)
            if outcome == FOUND:
                atomic_min(&self.first_solved_task, task)
        self.endings.append((task, outcome, slot.stack.path, slot.nodes))

    cdef int search_task(self, PatternKernel own, Slot* slot, int64_t task) noexcept nogil:
        cdef int64_t fields = self.search.fields
        self.search.load(&slot.stack, self.tasks + (self.task_count - 1 - task) * fields, 1)
        slot.phase, slot.stack.threshold = RUNNING, self.iteration.threshold
        while slot.phase == RUNNING:
            if own.is_poll_due(slot) and (self.token.reached(self.iteration.deadline)
                                          or atomic_load(&self.first_solved_task) < task):
                return HALTED
            own.play()
        return FOUND if slot.stack.found else EXHAUSTED

    cdef int join(self, Slot* slot) except -1:
        """Collect the threads' outcomes. The first subtree that was not exhausted decides."""
        cdef int outcome = EXHAUSTED
        for _, ending, path, nodes in sorted(self.endings):
            slot.nodes += nodes
            if outcome == EXHAUSTED:
                outcome, slot.stack.path = ending, path
        slot.phase, slot.stack.found = ENDED, outcome == FOUND
        return HALTED if outcome == HALTED else PAUSED
