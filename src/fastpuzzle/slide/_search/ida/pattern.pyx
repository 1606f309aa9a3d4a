"""An IDA* kernel with additive pattern databases (Korf and Felner 2002), for up to 25 cells.

Each board has a stack of moves in dictionary order from its top, and a round makes the top few of
every stack together (backends/round.h). No node is then deeper than one that precedes it, and the
first to reach the goal is the first in order. A node remembers only its first 32 moves; the rest
are found by searching on from there.
"""

from functools import lru_cache
from operator import attrgetter

cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy

from fastpuzzle._native.memory cimport allocate, first_item
from fastpuzzle._search.ida cimport EXHAUSTED, FOUND, HALTED, PAUSED
from fastpuzzle.slide._search.ida.backends.round cimport (
    FP_CAPACITY, FP_COMBINATION, FP_CORRECTION_SHIFT, FP_COUNTDOWN_SHIFT, FP_COURSE, FP_DEPTH_SHIFT,
    FP_FIELDS, FP_GROUP_SHIFT, FP_IS_NARROW, FP_MAX_GROUPS, FP_MAX_STACKS, FP_MAX_WIDTH,
    FP_MOVE_SHIFT, FP_PACKED_CELLS_SHIFT, FP_PATH, FP_PERMUTATION, FP_RECORD_WORDS, FP_ROOM,
    FP_SIDE_FIELDS, FP_SIDES, FP_SLACK_SHIFT, FP_HEADER,
)
from fastpuzzle.slide._search.ida.round_tables cimport join_indices, lay_out_tables
from fastpuzzle.slide._search.pdb.heuristic cimport add_lookup, evaluate
from fastpuzzle.slide._search.pdb.index cimport MAX_TILES, NARROW_CELLS
from fastpuzzle.slide._rules cimport cell_step, legal_directions


cdef enum:
    REMEMBERED_MOVES = 32
    MAX_FIELDS = 24
    MAX_SLACK = 127
    ROUNDS_BETWEEN_POLLS = 128
    NARROWEST = 32  # moves of one board in a round
    WIDTH_STEP = 16
    NODES_PER_WIDTH = 1024


@cython.final
cdef class PatternSearch:
    """What the kernels for one shape and one cell of the goal's blank share.

    Each look-up is (its partition, its PatternIndex, its database, the group's goal cells, the
    database's cell for each of the board's). A backend must be installed before it is used.
    """

    def __cinit__(self, int rows, int cols, int goal_blank, list lookups, automaton):
        groups = len(lookups) // PARTITIONS
        if ([lookup[0] for lookup in lookups] != [0] * groups + [1] * groups
                or not 2 <= groups <= FP_MAX_GROUPS):
            raise ValueError("there must be two partitions, with equally many groups, 2 to 4")
        if FP_IS_NARROW(groups) and (rows * cols > NARROW_CELLS or lookups[0][4] != lookups[1][4]
                                     or lookups[2][4] != lookups[3][4]):
            raise ValueError("two groups must share one symmetry of at most 16 cells")
        if automaton.nbytes // 2 >> FP_DEPTH_SHIFT:
            raise ValueError("the automaton is too large")
        self.rows, self.cols, self.memory = rows, cols, [lookups, automaton]
        self.heuristic = <PatternHeuristic*>allocate(self.memory, sizeof(PatternHeuristic))
        self.heuristic.cells, self.heuristic.goal_blank = rows * cols, goal_blank
        for _, layout, table, goal_cells, table_cells in lookups:
            add_lookup(self.heuristic, layout, table, goal_cells, table_cells)
        self.tables = <Tables*>allocate(self.memory, sizeof(Tables))
        self.tables.automaton = <uint32_t*>first_item(automaton)
        layouts = [lookup[1] for lookup in lookups]
        distinct = tuple(sorted(set(layouts), key=attrgetter("tiles")))
        joined_index = _joined_index(distinct, FP_IS_NARROW(groups))
        self.memory.append(joined_index)
        lay_out_tables(self.tables, self.heuristic, cols, layouts, joined_index)

    cdef install(self, const Backend* backend):
        cdef void* own_tables = allocate(self.memory, backend.own_size)
        backend.fill_own_tables(self.tables, own_tables)
        self.backend, self.tables.own = backend, own_tables
        self.is_packed = backend.has_lanes and FP_IS_NARROW(self.tables.groups)
        self.fields = FP_FIELDS(self.tables.groups, self.is_packed)
        self.field_stride = FP_CAPACITY if backend.has_lanes else 1
        self.move_stride = 1 if backend.has_lanes else FP_RECORD_WORDS(self.tables.groups)

    cdef void load(self, Stack* stack, const uint32_t* moves, int count) noexcept nogil:
        """Put moves on a stack. In `moves` a move's fields lie together, and the first is last."""
        cdef int move, field
        stack.height, stack.found = count, False
        for move in range(count):
            for field in range(self.fields):
                self.field(stack, move, field)[0] = moves[move * self.fields + field]

    cdef void unload(self, Stack* stack, uint32_t* moves) noexcept nogil:
        cdef int move, field
        for move in range(stack.height):
            for field in range(self.fields):
                moves[move * self.fields + field] = self.field(stack, move, field)[0]

    cdef int64_t make_level(
        self, Stack* stack, void* scratch, const uint32_t* moves, int64_t count, uint32_t* following
    ) noexcept nogil:
        """Make these moves, and list those that may follow: at most three times as many."""
        cdef int64_t made = 0, listed = 0
        while made < count:
            self.load(stack, moves + made * self.fields, min(count - made, FP_MAX_WIDTH))
            stack.taken, stack.height, made = stack.height, 0, made + stack.height
            self.backend.play_round(self.tables, &stack, 1, scratch)
            self.unload(stack, following + listed * self.fields)
            listed += stack.height
        return listed


@lru_cache(maxsize=4)
def _joined_index(layouts, is_narrow):
    """Join these layouts once, as a hard board tries many searches that share them."""
    return join_indices(layouts, is_narrow)


cdef class PatternKernel(Kernel):
    """A state is a `goal_cells`. The kernel looks at its budget only between iterations."""

    def __cinit__(self, token, budget, PatternSearch search not None, *_more):
        if search.backend == NULL:
            raise ValueError("the search has no backend")
        self.search, self.memory, self.slot_count = search, [], search.backend.stacks
        self.scratch = allocate(self.memory, search.backend.scratch_size, False)

    cdef int start(self, const void* state, int slot_number) except -1 nogil:
        cdef Slot* slot = &self.boards[slot_number]
        self.prepare(slot)
        slot.phase, slot.known_moves, slot.earlier_nodes = IDLE, 0, 0
        memcpy(slot.root.goal_cells, state, self.search.heuristic.cells * sizeof(uint16_t))
        return evaluate_root(self.search, &slot.root)

    cdef int prepare(self, Slot* slot) except -1 nogil:
        cdef size_t size = 4 * FP_CAPACITY * FP_RECORD_WORDS(self.search.tables.groups)
        if slot.stack.words == NULL:
            with gil:
                slot.stack.words = <uint32_t*>allocate(self.memory, size, False)
            slot.rounds_to_poll = ROUNDS_BETWEEN_POLLS
        return 0

    cdef int iterate(self, Iteration* iteration) except -1 nogil:
        cdef Slot* slot = &self.boards[iteration.slot]
        cdef int outcome = PAUSED
        if slot.phase == IDLE:
            outcome = HALTED if self.nodes >= self.budget else self.begin(slot, iteration)
        elif self.is_poll_due(slot) and self.token.reached(iteration.deadline):
            outcome = HALTED
        elif slot.phase == RUNNING:
            self.play()
        if outcome == PAUSED and slot.phase == ENDED:
            outcome = self.follow_find(slot, iteration) if slot.stack.found else EXHAUSTED
        if outcome == EXHAUSTED:
            iteration.threshold += 2  # all paths between two boards have one parity
        if outcome != PAUSED:
            self.nodes += slot.nodes
            slot.earlier_nodes += slot.nodes
            slot.phase, slot.nodes = IDLE, 0
        return outcome

    cdef int begin(self, Slot* slot, Iteration* iteration) except -1 nogil:
        """Returns PAUSED, or HALTED for a threshold that no search could finish anyway."""
        cdef int lowest = min(slot.root.sums[0], slot.root.sums[1])
        if (iteration.threshold >> (32 - FP_DEPTH_SHIFT)
                or (iteration.threshold - lowest) // 2 > MAX_SLACK):
            return HALTED
        self.make_root(slot, iteration.threshold)
        return PAUSED

    cdef void make_root(self, Slot* slot, int threshold) noexcept nogil:
        """Leave only the root's moves on the stack."""
        cdef uint32_t fields[MAX_FIELDS]
        cdef int move, field
        cdef int legal = legal_directions(self.search.rows, self.search.cols, slot.root.blank)
        pack_root(self.search.tables, self.search.is_packed, &slot.root, threshold, fields)
        slot.phase, slot.stack.threshold = RUNNING, threshold
        slot.stack.height = slot.stack.found = 0
        for move in range(3, -1, -1):
            if legal >> move & 1:
                fields[FP_COURSE] = move << FP_MOVE_SHIFT
                for field in range(self.search.fields):
                    self.search.field(&slot.stack, slot.stack.height, field)[0] = fields[field]
                slot.stack.height += 1

    cdef void play(self) noexcept nogil:
        """Play rounds on all running slots, until one needs the driver."""
        cdef Slot* running[FP_MAX_STACKS]
        cdef Stack* stacks[FP_MAX_STACKS]
        cdef Slot* slot
        cdef int number, count = 0
        cdef bint needs_driver = False
        for number in range(self.slot_count):
            slot = &self.boards[number]
            if slot.phase == ENDED or (slot.phase == RUNNING and slot.rounds_to_poll <= 0):
                return
            running[count], stacks[count] = slot, &slot.stack
            count += slot.phase == RUNNING
        while not needs_driver:
            for number in range(count):
                take_moves(running[number])
            self.search.backend.play_round(self.search.tables, stacks, count, self.scratch)
            for number in range(count):
                slot = running[number]
                if slot.stack.found or not slot.stack.height:
                    slot.phase = ENDED
                slot.rounds_to_poll -= 1
                needs_driver |= slot.phase == ENDED or slot.rounds_to_poll <= 0

    cdef bint is_poll_due(self, Slot* slot) noexcept nogil:
        if slot.rounds_to_poll > 0:
            return False
        slot.rounds_to_poll = ROUNDS_BETWEEN_POLLS
        return True

    cdef int follow_find(self, Slot* slot, Iteration* iteration) except -1 nogil:
        """Write out the moves that the found node remembers. If more follow, search on from it."""
        cdef Root* root = &slot.root
        cdef uint8_t* path = iteration.path + slot.known_moves
        cdef int step, cell, count = min(slot.stack.threshold, <int>REMEMBERED_MOVES)
        for step in range(count):
            path[step] = slot.stack.path[step // 16] >> step % 16 * 2 & 3
            cell = root.blank + cell_step(self.search.cols, path[step])
            root.goal_cells[root.blank] = root.goal_cells[cell]
            root.goal_cells[cell], root.blank = self.search.heuristic.goal_blank, cell
        slot.known_moves += count
        if slot.known_moves == iteration.threshold:
            return FOUND
        evaluate_root(self.search, root)
        self.make_root(slot, iteration.threshold - slot.known_moves)
        return PAUSED


cdef inline void take_moves(Slot* slot) noexcept nogil:
    """Choose how many moves the next round takes from the slot's stack.

    Wide rounds hide more latency, but waste more moves after the one that reaches the goal. The
    width depends on nothing but the board, so neither does the board's count of nodes.
    """
    cdef Stack* stack = &slot.stack
    cdef int64_t width = WIDTH_STEP
    if not slot.known_moves:
        width = NARROWEST + (slot.earlier_nodes + slot.nodes) // NODES_PER_WIDTH
        width -= width % WIDTH_STEP
    # A move is followed by at most three.
    stack.taken = max(1, min(width, FP_MAX_WIDTH, stack.height, (FP_ROOM - stack.height) // 2))
    stack.height -= stack.taken
    slot.nodes += stack.taken


cdef int evaluate_root(PatternSearch search, Root* root) except -1 nogil:
    cdef const PatternHeuristic* heuristic = search.heuristic
    cdef int number
    root.blank = root.sums[0] = root.sums[1] = 0
    while root.goal_cells[root.blank] != heuristic.goal_blank:
        root.blank += 1
    if not evaluate(heuristic, root.goal_cells, root.blank, root.placed):
        with gil:
            raise RuntimeError("a pattern database in memory is damaged")
    for number in range(heuristic.lookup_count):
        root.sums[PARTITIONS * number // heuristic.lookup_count] += root.placed[number].distance
    return max(root.sums[0], root.sums[1])


cdef void pack_root(
    const Tables* tables, bint is_packed, const Root* root, int threshold, uint32_t* fields
) noexcept nogil:
    cdef const Placement* placed
    cdef uint32_t* side
    cdef uint32_t countdown
    cdef int partition, group, groups = tables.groups
    fields[FP_PATH] = fields[FP_PATH + 1] = 0
    for partition in range(PARTITIONS):
        side = fields + FP_SIDES + partition * FP_SIDE_FIELDS(groups, is_packed)
        placed = &root.placed[partition * groups]
        side[FP_HEADER] = <uint32_t>((threshold - root.sums[partition]) // 2) << FP_SLACK_SHIFT
        if is_packed:
            side[FP_HEADER] |= placed.combination << FP_PACKED_CELLS_SHIFT | placed.blank
        else:
            side[FP_HEADER] |= tables.headers[partition][root.blank]
        for group in range(groups):
            countdown = (placed[group].distance - 1) & 3
            side[FP_PERMUTATION(group)] = padded(
                placed[group].permutation, tables.padding[2 * group + partition])
            if is_packed:
                side[FP_HEADER] |= countdown << (FP_CORRECTION_SHIFT + 2 * group)
            else:
                side[FP_COMBINATION(groups, group)] = (
                    countdown << FP_COUNTDOWN_SHIFT | group << FP_GROUP_SHIFT
                    | placed[group].combination)


cdef inline uint32_t padded(uint32_t permutation, uint32_t padding) noexcept nogil:
    """Widen a permutation from 3 bits a place to 4, after `padding` fixed tiles."""
    cdef uint32_t place, nibbles = 0x76543210
    for place in range(padding, <uint32_t>MAX_TILES):
        nibbles ^= (place ^ (padding + (permutation >> 3 * (place - padding) & 7))) << 4 * place
    return nibbles
