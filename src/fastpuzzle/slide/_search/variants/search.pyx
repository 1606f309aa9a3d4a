"""An IDA* kernel that prunes by the largest entry in the tables of several domain abstractions.

The time goes into waiting for memory. So it expands a batch of nodes at once, and asks one table
about all their children before it asks the next about those that are left. Batches keep the order
of the moves and are searched depth-first, so the first path found is the first in order.

Each table sees the board through a *symmetry*: mirrored to suit the table, and for pushes, turned
so that the next push runs along its rows. So pushes have two symmetries, which take turns. A push
changes only the abstract states that the push after it needs.

Threads share an iteration by all making its first levels, and then claiming the nodes of the first
wide one. A find cancels only later nodes, so the path is the one that a single thread would find.
"""

cimport cython
from libc.stdint cimport INT64_MAX, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastpuzzle._native.memory cimport allocate, first_item
from fastpuzzle._native.platform cimport atomic_add, atomic_load, atomic_min, prefetch
from fastpuzzle._runtime.cancel cimport CancelToken
from fastpuzzle._search.ida cimport EXHAUSTED, FOUND, HALTED, Iteration
from fastpuzzle.slide._search.variants.boundaries cimport BoundaryKernel, BoundaryNode
from fastpuzzle.slide._search.variants.states cimport (
    Shift, StateIndex, StateRanks, entry_of, shifted,
)
from fastpuzzle.slide._rules cimport cell_step


cdef enum:
    MAX_TABLES = 4  # in a symmetry
    MAX_CELLS = 32
    NODES_IN_BATCH = 512
    NODES_BETWEEN_POLLS = 8192


cdef struct ShiftMove:  # shifts.py makes them
    Shift shift
    uint64_t code, steps
    uint64_t first_next, end_next  # the moves that may follow


cdef struct AbstractTable:
    StateRanks index
    const uint8_t* entries
    uint8_t colour_of[MAX_CELLS]  # by class


cdef struct Symmetry:
    int table_count
    AbstractTable tables[MAX_TABLES]
    uint8_t cell_at[MAX_CELLS]  # in the symmetry's reading order
    uint8_t place_of[MAX_CELLS]  # of a blank in each cell
    const int64_t* first_moves  # [cell]: where those of a root begin that go by this symmetry


cdef struct Reached:
    uint64_t states[MAX_TABLES]  # in the symmetry of the next move
    uint32_t parent, move


cdef struct Child:
    const uint8_t* entry
    const uint64_t* states  # before the move
    uint32_t parent, move


@cython.final
cdef class AbstractionSearch:
    """A variant's moves and tables, which threads share. shifts.py describes the arguments."""

    cdef Symmetry symmetries[2]
    cdef int symmetry_count, cells, max_children
    cdef const ShiftMove* moves
    cdef list memory

    def __cinit__(self, moves, symmetries, tables_by_symmetry):
        """A table is its index, its entries, and the colour of each class."""
        self.memory = [moves, symmetries, tables_by_symmetry]
        self.moves, self.max_children = <ShiftMove*>first_item(moves.rows), moves.max_children
        self.symmetry_count, self.cells = len(symmetries), symmetries[0].size
        cdef Symmetry* symmetry = self.symmetries
        cdef AbstractTable* table
        for seen, first_moves, tables in zip(symmetries, moves.firsts, tables_by_symmetry):
            if self.cells > MAX_CELLS or not 0 < len(tables) <= MAX_TABLES:
                raise ValueError("too many cells or tables")
            symmetry.table_count = len(tables)
            symmetry.first_moves = <int64_t*>first_item(first_moves)
            for position, cell in enumerate(seen.flat):
                symmetry.cell_at[position] = cell
                symmetry.place_of[cell] = position // (seen.shape[1] if len(symmetries) > 1 else 1)
            table = symmetry.tables
            for index, entries, colours in tables:
                table.index = (<StateIndex?>index).index
                table.entries = <uint8_t*>first_item(entries)
                for number, colour in enumerate(colours):
                    table.colour_of[number] = colour
                table += 1
            symmetry += 1


cdef struct Sharing:
    int64_t next_task, first_solved_task


@cython.final
@cython.internal
cdef class Walker:
    """One thread's search of one iteration. Level d + 1 holds nodes that are d moves deep."""

    cdef AbstractionSearch search
    cdef CancelToken token
    cdef Reached* levels
    cdef Child* children
    cdef size_t room  # in each level
    cdef int deepest
    cdef list memory

    cdef const BoundaryNode* root
    cdef Iteration iteration  # with a path of its own
    cdef int first_symmetry
    cdef int64_t nodes, next_poll, max_nodes
    cdef Sharing* sharing  # NULL inside a task, and where there are no others
    cdef int64_t* first_solved_task
    cdef int64_t task, tasks_seen

    def __cinit__(self, AbstractionSearch search, CancelToken token, int deepest):
        self.search, self.token, self.deepest, self.memory = search, token, deepest, []
        self.room = NODES_IN_BATCH * search.max_children
        self.levels = <Reached*>allocate(
            self.memory, (deepest + 2) * self.room * sizeof(Reached), False)
        self.children = <Child*>allocate(self.memory, self.room * sizeof(Child), False)
        self.iteration.path = <uint8_t*>allocate(self.memory, deepest * MAX_CELLS, False)

    cdef int walk(
        self, const BoundaryNode* root, const Iteration* iteration, const Reached* root_states,
        Sharing* sharing, bint is_shared, int64_t max_nodes,
    ) noexcept nogil:
        cdef int outcome = EXHAUSTED
        cdef int symmetry, symmetries = self.search.symmetry_count
        self.root, self.max_nodes, self.nodes, self.next_poll = root, max_nodes, 0, 0
        self.iteration.threshold, self.iteration.deadline = iteration.threshold, iteration.deadline
        self.sharing = sharing if is_shared else NULL
        self.first_solved_task = &sharing.first_solved_task
        self.task, self.tasks_seen = -1, 0
        for symmetry in range(symmetries):
            self.first_symmetry = symmetry
            self.levels[0] = root_states[symmetries - 1 - symmetry]  # as the root's parent
            self.levels[self.room] = root_states[symmetry]
            outcome = self.descend(0, 0, 1)
            if outcome != EXHAUSTED:
                break
        return outcome

    cdef int descend(self, int depth, size_t first, size_t end) noexcept nogil:
        """Search below these nodes of one level."""
        cdef size_t batch, batches, count = self.expand(depth, first, end)
        cdef int outcome = EXHAUSTED
        if self.nodes >= self.next_poll and self.must_halt():
            return HALTED
        depth += 1
        if self.sharing != NULL and (count > NODES_IN_BATCH or depth == self.iteration.threshold):
            return self.claim_tasks(depth, count)
        batches = (count + NODES_IN_BATCH - 1) // NODES_IN_BATCH
        for batch in range(batches):
            outcome = self.go_on(depth, count * batch // batches, count * (batch + 1) // batches)
            if outcome != EXHAUSTED:
                break
        return outcome

    cdef int go_on(self, int depth, size_t first, size_t end) noexcept nogil:
        cdef size_t node
        if depth < self.iteration.threshold:
            return self.descend(depth, first, end)
        for node in range(first, end):
            if self.meets_goal(node):
                return FOUND
        return EXHAUSTED

    cdef bint must_halt(self) noexcept nogil:
        self.next_poll = self.nodes + NODES_BETWEEN_POLLS
        return (self.nodes >= self.max_nodes or atomic_load(self.first_solved_task) < self.task
                or self.token.reached(self.iteration.deadline))

    cdef int claim_tasks(self, int depth, size_t count) noexcept nogil:
        """Search the level's nodes as tasks. Their numbers go on from the first symmetry's."""
        cdef Sharing* sharing = self.sharing
        cdef int64_t first_task = self.tasks_seen
        cdef int outcome = EXHAUSTED
        self.sharing, self.tasks_seen = NULL, first_task + count
        if self.task < 0:
            self.task = atomic_add(&sharing.next_task, 1)
        while self.task < self.tasks_seen:
            outcome = self.go_on(depth, self.task - first_task, self.task - first_task + 1)
            if outcome == FOUND:
                atomic_min(&sharing.first_solved_task, self.task)
            if outcome != EXHAUSTED:
                break
            self.task = atomic_add(&sharing.next_task, 1)
        self.sharing = sharing
        return outcome

    cdef size_t expand(self, int depth, size_t first, size_t end) noexcept nogil:
        """Make the next level from the children that no table rules out, and count them."""
        cdef const ShiftMove* moves = self.search.moves
        cdef size_t turns = self.search.symmetry_count - 1  # 1 if two symmetries take turns
        cdef const Symmetry* symmetry = self.search.symmetries + (
            (self.first_symmetry + depth + 1) & turns)
        cdef Reached* level = self.levels + (depth + 1) * self.room
        cdef Child* children = self.children
        cdef const uint64_t* states
        cdef size_t node, move, end_move, index, count = 0
        cdef const int64_t* first_moves
        for node in range(first, end):
            states = (level - self.room + level[node].parent if turns else level + node).states
            if depth:
                move = moves[level[node].move].first_next
                end_move = moves[level[node].move].end_next
            else:
                first_moves = self.search.symmetries[self.first_symmetry].first_moves
                move, end_move = first_moves[self.root.blank], first_moves[self.root.blank + 1]
            for move in range(move, end_move):
                children[count].states, children[count].parent = states, node
                children[count].move = move
                count += 1
        self.nodes += count

        # For pushes, a goal board's entry is 1.
        cdef int table, allowed = max(self.iteration.threshold - depth - 1, <int>turns)
        for table in range(symmetry.table_count):
            count = prune(children, count, moves, &symmetry.tables[table], table, allowed)
        level += self.room
        for index in range(count):
            level[index].parent, level[index].move = children[index].parent, children[index].move
            for table in range(MAX_TABLES):
                level[index].states[table] = shifted(
                    children[index].states[table], &moves[children[index].move].shift)
        return count

    cdef bint meets_goal(self, size_t node) noexcept nogil:
        """Play the path to the node on the root, as abstractions may hide a wrong tile."""
        cdef uint16_t board[MAX_CELLS]
        cdef uint8_t* end = self.iteration.path + self.deepest * MAX_CELLS
        cdef uint8_t* path = end
        cdef const Reached* reached
        cdef const ShiftMove* move
        cdef int depth, index, cell, blank = self.root.blank
        for depth in range(self.iteration.threshold, 0, -1):
            reached = &self.levels[(depth + 1) * self.room + node]
            move, node = &self.search.moves[reached.move], reached.parent
            path -= move.steps
            memset(path, move.code, move.steps)
        self.iteration.path_size = end - path
        memcpy(board, self.root.classes, 2 * self.search.cells)
        for index in range(self.iteration.path_size):
            cell = blank + cell_step(self.root.size[1], path[index])
            board[blank], board[cell], blank = board[cell], 0, cell
        for cell in range(self.search.cells):
            if 0 <= self.root.wanted[cell] != board[cell]:
                return False
        return True

    cdef void copy_path(self, Iteration* iteration) noexcept nogil:
        cdef int size = self.iteration.path_size
        memcpy(iteration.path, self.iteration.path + self.deepest * MAX_CELLS - size, size)
        iteration.path_size = size


cdef inline size_t prune(
    Child* children, size_t count, const ShiftMove* moves, const AbstractTable* table, int state,
    int allowed
) noexcept nogil:
    """Keep the children whose entry is within what is allowed, and count them."""
    cdef StateRanks index = table.index
    cdef const uint8_t* entries = table.entries
    cdef const Shift* shift
    cdef size_t child, kept = 0
    for child in range(count):
        shift = &moves[children[child].move].shift
        children[child].entry = entries + entry_of(
            &index, shifted(children[child].states[state], shift), shift.place)
        prefetch(children[child].entry)
    for child in range(count):
        children[kept] = children[child]
        kept += children[child].entry[0] <= allowed
    return kept


@cython.final
cdef class AbstractionKernel(BoundaryKernel):
    """A kernel that shares a board's iterations with the pool once it has cost `hard_nodes`.

    On large boards, four colours may tell less than the grid boundaries. The base class searches
    those boards.
    """

    cdef AbstractionSearch search
    cdef Walker walker
    cdef Reached root_states[2]
    cdef bint uses_tables
    cdef object pool
    cdef int64_t hard_nodes
    # The shared iteration under way.
    cdef Iteration* iteration
    cdef Sharing sharing
    cdef list endings  # for each thread: its last task, how that ended, and its walker

    def __cinit__(
        self, token, budget, variant, automaton, AbstractionSearch search not None, pool,
        int64_t hard_nodes,
    ):
        self.search, self.pool, self.hard_nodes = search, pool, hard_nodes

    cdef int start(self, const void* state, int slot) except -1 nogil:
        cdef int symmetry, by_boundaries = self.set_root(<const uint16_t*>state)
        cdef int by_tables = self.look_up_root(0)
        for symmetry in range(1, self.search.symmetry_count):
            by_tables = min(by_tables, self.look_up_root(symmetry))
        self.uses_tables = by_tables >= by_boundaries
        return self.with_parity(max(by_tables, by_boundaries)) if by_boundaries else 0

    cdef int look_up_root(self, int number) noexcept nogil:
        """Make the root's abstract states in one symmetry, and return their largest entry."""
        cdef const Symmetry* symmetry = &self.search.symmetries[number]
        cdef uint64_t* states = self.root_states[number].states
        cdef const AbstractTable* table
        cdef int index, position, tile, largest = 0
        for index in range(symmetry.table_count):
            table = &symmetry.tables[index]
            states[index] = 0
            for position in reversed(range(self.search.cells)):
                tile = self.root.classes[symmetry.cell_at[position]]
                if tile:
                    states[index] = states[index] << 2 | table.colour_of[tile]
            largest = max(largest, <int>table.entries[
                entry_of(&table.index, states[index], symmetry.place_of[self.root.blank])])
        return largest

    cdef int iterate(self, Iteration* iteration) except -1 nogil:
        cdef int outcome
        if not self.uses_tables:
            return BoundaryKernel.iterate(self, iteration)
        self.sharing = Sharing(0, INT64_MAX)
        if iteration.earlier_nodes >= self.hard_nodes:
            outcome = self.share(iteration)
        else:
            if self.walker is None or self.walker.deepest < iteration.threshold:
                with gil:
                    self.walker = Walker(self.search, self.token, iteration.threshold + 16)
            outcome = self.walker.walk(
                &self.root, iteration, self.root_states, &self.sharing, False,
                self.budget - self.nodes)
            self.nodes += self.walker.nodes
            if outcome == FOUND:
                self.walker.copy_path(iteration)
        if outcome == EXHAUSTED:
            iteration.threshold = self.with_parity(iteration.threshold + 1)
        return outcome

    cdef int share(self, Iteration* iteration) except -1 with gil:
        """Search the iteration on all threads. The first task that was not exhausted decides."""
        cdef Walker walker
        self.iteration, self.endings = iteration, []
        self.pool.share(self.work)
        cdef int outcome = EXHAUSTED
        for _, ending, walker in sorted(self.endings, key=lambda ended: ended[:2]):
            self.nodes += walker.nodes
            if outcome == EXHAUSTED:
                outcome = ending
                if outcome == FOUND:
                    walker.copy_path(iteration)
        self.endings = None
        return outcome

    def work(self):
        cdef Walker walker = Walker(self.search, self.token, self.iteration.threshold)
        cdef int outcome
        with nogil:
            outcome = walker.walk(
                &self.root, self.iteration, self.root_states, &self.sharing, True,
                self.budget - self.nodes)
        self.endings.append((walker.task, outcome, walker))
