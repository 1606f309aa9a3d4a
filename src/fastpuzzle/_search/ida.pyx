"""IDA* (Korf 1985): the one loop over thresholds, for every puzzle and heuristic.

An iteration searches depth-first, in the order of the moves, and prunes each node whose depth plus
heuristic passes the threshold. Heuristics are admissible, so a threshold that is reached is a lower
bound, and the first path found is the first shortest one in dictionary order.

Callers give an iterable of kernels. When one has spent its budget of nodes, the next takes over at
the same threshold; after the last, the search halts. Getting a kernel takes none of the time limit.
States are rows of a contiguous array, in whatever form the kernels read.

A kernel with several slots interleaves as many rows, which take turns and share the time. Only the
earliest counts against the chunk's time slice. A hard row waits until it is the earliest.
"""

from collections import namedtuple

import numpy as np

cimport cython
from libc.stdint cimport INT32_MAX, INT64_MAX, int8_t, int32_t, int64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy

from fastpuzzle._native.buffer cimport Buffer, make_room
from fastpuzzle._native.memory cimport first_item
from fastpuzzle._native.platform cimport now
from fastpuzzle._runtime.results cimport OPTIMAL, ResultBuffer

from fastpuzzle._model.errors import out_of_time

cdef int64_t MAX_INTERLEAVED_NODES = 150_000

UNLIMITED = INT64_MAX // 2

Attempt = namedtuple("Attempt", ["codes", "lower_bound", "nodes", "seconds"])


cdef class Kernel:
    """One thread's depth-first search. It halts soon after `nodes` has reached its `budget`."""

    def __cinit__(self, CancelToken token not None, int64_t budget, *_own):
        self.token, self.budget, self.slot_count, self.longest_move = token, budget, 1, 1

    cdef int start(self, const void* state, int slot) except -1 nogil:
        """Make the root, and return its heuristic, which is 0 only at the goal."""
        with gil:
            raise NotImplementedError

    cdef int iterate(self, Iteration* iteration) except -1 nogil:
        """Search below the root, and return the Outcome. FOUND and HALTED may spoil the root.

        After PAUSED it is called again. An iteration's nodes are added to `nodes` as it ends.
        """
        with gil:
            raise NotImplementedError


cdef struct DriverSlot:
    Iteration iteration
    const void* state  # NULL while the slot is free
    Py_ssize_t index
    int ceiling
    Buffer path
    bint has_root  # in the present kernel
    double seconds
    int32_t* bound  # where each threshold is shown as its iteration begins, or NULL


@cython.final
@cython.internal
cdef class Driver:
    cdef object kernels
    cdef Kernel kernel
    cdef double time_limit
    cdef DriverSlot problems[MAX_SLOTS]
    cdef int used_slots

    def __cinit__(self, kernels, double time_limit):
        self.kernels, self.time_limit = iter(kernels), time_limit

    def __dealloc__(self):
        for slot in range(MAX_SLOTS):
            free(self.problems[slot].path.data)

    cdef int deepen(
        self, const void* state, int floor, int ceiling, int32_t* bound, int64_t earlier_nodes=0
    ) except -1 nogil:
        """Settle one problem alone, in the first slot."""
        cdef DriverSlot* problem = self.add(state, 0, floor, ceiling, bound)
        cdef int outcome = PAUSED
        problem.iteration.earlier_nodes = earlier_nodes
        while outcome == PAUSED:
            outcome = self.take_turn(problem)
        return outcome

    cdef DriverSlot* add(
        self, const void* state, Py_ssize_t index, int floor, int ceiling, int32_t* bound
    ) noexcept nogil:
        """Put a problem in a free slot. Its thresholds run from `floor` to `ceiling` at most."""
        cdef int slot = 0
        while self.problems[slot].state != NULL:
            slot += 1
        cdef DriverSlot* problem = &self.problems[slot]
        problem.state, problem.index, problem.ceiling = state, index, ceiling
        problem.has_root, problem.seconds, problem.bound = False, 0, bound
        problem.iteration.slot, problem.iteration.threshold = slot, floor
        problem.iteration.earlier_nodes = 0
        self.used_slots += 1
        return problem

    cdef DriverSlot* earliest(self) noexcept nogil:
        cdef DriverSlot* first = NULL
        cdef int slot
        for slot in range(MAX_SLOTS):
            if self.problems[slot].state != NULL and (
                    first == NULL or self.problems[slot].index < first.index):
                first = &self.problems[slot]
        return first

    cdef bint is_interleaved(self, const DriverSlot* problem) noexcept nogil:
        return (problem.state != NULL and self.kernel is not None and self.kernel.slot_count > 1
                and problem.iteration.earlier_nodes < MAX_INTERLEAVED_NODES)

    cdef bint has_room(self) noexcept nogil:
        return not self.used_slots or (
            self.is_interleaved(self.earliest()) and self.used_slots < self.kernel.slot_count)

    cdef int take_turn(self, DriverSlot* problem) except -1 nogil:
        """Let the kernel work on one problem. Any Outcome but PAUSED frees its slot."""
        cdef int outcome = HALTED
        if self.kernel is None:
            with gil:
                self.kernel = next(self.kernels, None)
        if self.kernel is not None:
            outcome = self.step(problem)
            if outcome == HALTED and self.retire_kernel() and problem.seconds <= self.time_limit:
                outcome = PAUSED
        if outcome != PAUSED:
            problem.state = NULL
            self.used_slots -= 1
        return outcome

    cdef int step(self, DriverSlot* problem) except -1 nogil:
        cdef Iteration* iteration = &problem.iteration
        cdef double started = now()
        cdef int64_t nodes = self.kernel.nodes
        cdef int heuristic
        if not problem.has_root:
            self.kernel.problems += 1
            heuristic, problem.has_root = self.kernel.start(problem.state, iteration.slot), True
            iteration.threshold = max(heuristic, iteration.threshold) if heuristic else 0
            if not heuristic:
                iteration.path_size = 0
                return FOUND
        if iteration.threshold > problem.ceiling:
            return EXHAUSTED
        if problem.bound != NULL:
            problem.bound[0] = iteration.threshold
        iteration.path = make_room(&problem.path, iteration.threshold * self.kernel.longest_move)
        iteration.path_size = iteration.threshold
        iteration.deadline = started + self.time_limit - problem.seconds
        iteration.free_seconds = 0
        cdef int outcome = self.kernel.iterate(iteration)
        self.charge(problem, now() - started - iteration.free_seconds)
        iteration.earlier_nodes += self.kernel.nodes - nodes
        return PAUSED if outcome == EXHAUSTED else outcome

    cdef void charge(self, DriverSlot* problem, double seconds) noexcept nogil:
        cdef int slot
        if not self.is_interleaved(problem):
            problem.seconds += seconds
            return
        for slot in range(MAX_SLOTS):
            if self.is_interleaved(&self.problems[slot]):
                self.problems[slot].seconds += seconds / self.used_slots

    cdef int retire_kernel(self) except -1 with gil:
        """Drop a halted kernel if it has spent its budget, and say whether it had."""
        self.kernel.token.check()
        if self.kernel.nodes < self.kernel.budget:
            return False
        self.kernel = None
        for slot in range(MAX_SLOTS):
            self.problems[slot].has_root = False
        return True

    cdef close(self):
        """Close the kernels' generator. The garbage collector would ignore a Ctrl-C meanwhile."""
        if hasattr(self.kernels, "close"):
            self.kernels.close()


def solve(
    kernels, state, double time_limit, int floor=0, int ceiling=INT32_MAX, int32_t[::1] bound=None,
    int64_t earlier_nodes=0,
):
    """Solve one problem. `codes` is None if the search halted, or its bound passed `ceiling`.

    While it runs, `bound[0]` has the lower bound so far. Kernels go about their work as if the
    problem had already cost `earlier_nodes`.
    """
    cdef int32_t* shown = NULL if bound is None else &bound[0]
    cdef Driver driver = Driver(kernels, time_limit)
    cdef const Iteration* last = &driver.problems[0].iteration
    cdef const void* root = first_item(state)
    cdef int outcome
    with nogil:
        outcome = driver.deepen(root, floor, ceiling, shown, earlier_nodes)
    driver.close()
    codes = None if outcome != FOUND else last.path[:last.path_size] if last.path_size else b""
    nodes = last.earlier_nodes - earlier_nodes
    return Attempt(codes, last.threshold, nodes, driver.problems[0].seconds)


def path_within(kernels, state, int length, double deadline):
    """Return the first path of this length, or None. No path may be shorter.

    Raises TimeoutError.
    """
    attempt = solve(kernels, state, max(0, deadline - now()), length, length)
    if attempt.codes is None and attempt.lower_bound <= length:
        raise TimeoutError
    return attempt.codes


def solve_rows(
    kernels, states, double time_limit, const int64_t[::1] rows, ResultBuffer results not None,
    str advice,
):
    """Answer each state's row, for as long as the results admit them."""
    cdef Driver driver = Driver(kernels, time_limit)
    cdef const char* first = <const char*>first_item(states)
    cdef Py_ssize_t begun = 0, size = states.shape[1] * states.itemsize
    cdef DriverSlot* earliest = NULL
    cdef DriverSlot* problem
    cdef int outcome, slot = 0
    with nogil:
        while driver.used_slots or begun < rows.shape[0]:
            while begun < rows.shape[0] and driver.has_room():
                driver.add(
                    first + begun * size, begun, 0, INT32_MAX, results.lower_bound_of + rows[begun])
                begun += 1
            earliest = driver.earliest()
            if not results.admits(rows[earliest.index]):
                break
            problem = &driver.problems[slot]
            while problem != earliest and not driver.is_interleaved(problem):
                slot = (slot + 1) % MAX_SLOTS
                problem = &driver.problems[slot]
            outcome = driver.take_turn(problem)
            if outcome == PAUSED:
                slot = (slot + 1) % MAX_SLOTS
            else:
                record(results, rows[problem.index], outcome, problem, time_limit, advice)
    driver.close()


cdef int record(
    ResultBuffer results, int64_t row, int outcome, const DriverSlot* problem, double time_limit,
    str advice,
) except -1 nogil:
    cdef const Iteration* last = &problem.iteration
    cdef uint8_t* path
    if outcome == FOUND:
        path = results.claim_bytes(row, last.threshold, last.path_size, OPTIMAL)
        if last.path_size:
            memcpy(path, last.path, last.path_size)
    else:
        with gil:
            results.fail(row, out_of_time(time_limit, last.threshold, advice))
    results.nodes_of[row] = last.earlier_nodes
    return 0


def have_lengths(kernels, states, double time_limit, const int32_t[::1] lengths):
    """For each state, return 1 if it has a path of its length, 0 if not, -1 if time ran out."""
    cdef Driver driver = Driver(kernels, time_limit)
    cdef const char* first = <const char*>first_item(states)
    cdef Py_ssize_t index, size = states.shape[1] * states.itemsize
    cdef int outcome
    verdicts = np.empty(lengths.shape[0], np.int8)
    cdef int8_t* verdict = <int8_t*>first_item(verdicts)
    with nogil:
        for index in range(lengths.shape[0]):
            outcome = driver.deepen(first + index * size, lengths[index], lengths[index], NULL)
            verdict[index] = -1 if outcome == HALTED else outcome == FOUND
    driver.close()
    return verdicts


def heuristics(Kernel kernel not None, states):
    """The kernel's heuristic for each state."""
    cdef const char* first = <const char*>first_item(states)
    cdef Py_ssize_t index, count = states.shape[0], size = states.shape[1] * states.itemsize
    values = np.empty(count, np.int32)
    cdef int32_t* value = <int32_t*>first_item(values)
    with nogil:
        for index in range(count):
            value[index] = kernel.start(first + index * size, 0)
    return values
