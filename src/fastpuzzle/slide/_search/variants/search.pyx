"""An IDA* kernel that prunes by the largest entry in several tables of coloured boards.

The time goes into waiting for memory. So it expands a batch of nodes at once, and asks one table
about all their children before it asks the next about those that are left. Batches keep the order
of the moves and are searched depth-first, so the first path found is the first in order.

Each table sees the board in a *view*: mirrored to suit the table, and for pushes, turned so that
the next push runs along its rows. A push changes only the words of the view for the push after it.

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
from fastpuzzle.slide._search.variants.cuts cimport CutKernel, Node
from fastpuzzle.slide._search.variants.words cimport Index, Shift, WordIndex, entry_of, shifted
from fastpuzzle.slide._rules cimport cell_step


cdef enum:
    MAX_TABLES = 4  # in a view
    MAX_CELLS = 32
    NODES_IN_BATCH = 512
    NODES_BETWEEN_POLLS = 8192


cdef struct Move:  # shifts.py makes them
    Shift shift
    uint64_t code, steps
    uint64_t first_next, end_next  # the moves that may follow


cdef struct Table:
    Index index
    const uint8_t* entries
    uint8_t colour_of[MAX_CELLS]  # by class


cdef struct View:
    int table_count
    Table tables[MAX_TABLES]
    uint8_t cell_at[MAX_CELLS]  # in the view's reading order
    uint8_t place_of[MAX_CELLS]  # of a blank in each cell
    const int64_t* first_moves  # [cell]: where those of a root begin that go by this view


cdef struct Reached:
    uint64_t words[MAX_TABLES]  # in the view of the next move
    uint32_t parent, move


cdef struct Child:
    const uint8_t* entry
    const uint64_t* words  # before the move
    uint32_t parent, move


@cython.final
cdef class ColouredSearch:
    """A variant's moves and tables, which threads share. shifts.py describes the arguments."""

    cdef View views[2]
    cdef int view_count, cells, max_children
    cdef const Move* moves
    cdef list memory

    def __cinit__(self, moves, views, tables_by_view):
        """A table is its index, its entries, and the colour of each class."""
        self.memory, self.moves = [moves, views, tables_by_view], <Move*>first_item(moves.rows)
        self.view_count, self.cells, self.max_children = len(views), views[0].size, moves.most
        cdef View* view = self.views
        cdef Table* table
        for seen, first_moves, tables in zip(views, moves.firsts, tables_by_view):
            if self.cells > MAX_CELLS or not 0 < len(tables) <= MAX_TABLES:
                raise ValueError("too many cells or tables")
            view.table_count, view.first_moves = len(tables), <int64_t*>first_item(first_moves)
            for position, cell in enumerate(seen.flat):
                view.cell_at[position] = cell
                view.place_of[cell] = position // seen.shape[1] if len(views) > 1 else position
            table = view.tables
            for index, entries, colours in tables:
                table.index = (<WordIndex?>index).index
                table.entries = <uint8_t*>first_item(entries)
                for number, colour in enumerate(colours):
                    table.colour_of[number] = colour
                table += 1
            view += 1


cdef struct Sharing:
    int64_t next_task, first_solved_task


@cython.final
@cython.internal
cdef class Walker:
    """One thread's search of one iteration. Level d + 1 holds nodes that are d moves deep."""

    cdef ColouredSearch search
    cdef CancelToken token
    cdef Reached* levels
    cdef Child* children
    cdef size_t room  # in each level
    cdef int deepest
    cdef list memory

    cdef const Node* root
    cdef Iteration iteration  # with a path of its own
    cdef int first_view
    cdef int64_t nodes, next_poll, max_nodes
    cdef Sharing* sharing  # NULL inside a task, and where there are no others
    cdef int64_t* first_solved_task
    cdef int64_t task, tasks_seen

    def __cinit__(self, ColouredSearch search, CancelToken token, int deepest):
        self.search, self.token, self.deepest, self.memory = search, token, deepest, []
        self.room = NODES_IN_BATCH * search.max_children
        self.levels = <Reached*>allocate(
            self.memory, (deepest + 2) * self.room * sizeof(Reached), False)
        self.children = <Child*>allocate(self.memory, self.room * sizeof(Child), False)
        self.iteration.path = <uint8_t*>allocate(self.memory, deepest * MAX_CELLS, False)

    cdef int walk(
        self, const Node* root, const Iteration* iteration, const Reached* root_in_view,
        Sharing* sharing, bint is_shared, int64_t max_nodes,
    ) noexcept nogil:
        cdef int outcome = EXHAUSTED
        cdef int view, views = self.search.view_count
        self.root, self.max_nodes, self.nodes, self.next_poll = root, max_nodes, 0, 0
        self.iteration.threshold, self.iteration.deadline = iteration.threshold, iteration.deadline
        self.sharing = sharing if is_shared else NULL
        self.first_solved_task = &sharing.first_solved_task
        self.task, self.tasks_seen = -1, 0
        for view in range(views):
            self.first_view = view
            self.levels[0] = root_in_view[views - 1 - view]  # as the root's parent
            self.levels[self.room] = root_in_view[view]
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
        """Each node of the level is a task. They are numbered on from those of the first view."""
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
        cdef const Move* moves = self.search.moves
        cdef size_t turns = self.search.view_count - 1  # 1 if two views take turns
        cdef const View* view = &self.search.views[(self.first_view + depth + 1) & turns]
        cdef Reached* level = self.levels + (depth + 1) * self.room
        cdef Child* children = self.children
        cdef const uint64_t* words
        cdef size_t node, move, end_move, index, count = 0
        cdef const int64_t* first_moves
        for node in range(first, end):
            words = (level - self.room + level[node].parent if turns else level + node).words
            if depth:
                move = moves[level[node].move].first_next
                end_move = moves[level[node].move].end_next
            else:
                first_moves = self.search.views[self.first_view].first_moves + self.root.blank
                move, end_move = first_moves[0], first_moves[1]
            for move in range(move, end_move):
                children[count].words, children[count].parent = words, node
                children[count].move = move
                count += 1
        self.nodes += count

        # For pushes, a goal board's entry is 1.
        cdef int table, allowed = max(self.iteration.threshold - depth - 1, <int>turns)
        for table in range(view.table_count):
            count = prune(children, count, moves, &view.tables[table], table, allowed)
        level += self.room
        for index in range(count):
            level[index].parent, level[index].move = children[index].parent, children[index].move
            for table in range(MAX_TABLES):
                level[index].words[table] = shifted(
                    children[index].words[table], &moves[children[index].move].shift)
        return count

    cdef bint meets_goal(self, size_t node) noexcept nogil:
        """Tables may be blind to a difference, so the path to the node is played on the root."""
        cdef uint16_t board[MAX_CELLS]
        cdef uint8_t* end = self.iteration.path + self.deepest * MAX_CELLS
        cdef uint8_t* path = end
        cdef const Reached* reached
        cdef const Move* move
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
    Child* children, size_t count, const Move* moves, const Table* table, int word, int allowed
) noexcept nogil:
    """Keep the children whose entry is within what is allowed, and count them."""
    cdef Index index = table.index
    cdef const uint8_t* entries = table.entries
    cdef const Shift* shift
    cdef size_t child, kept = 0
    for child in range(count):
        shift = &moves[children[child].move].shift
        children[child].entry = entries + entry_of(
            &index, shifted(children[child].words[word], shift), shift.place)
        prefetch(children[child].entry)
    for child in range(count):
        children[kept] = children[child]
        kept += children[child].entry[0] <= allowed
    return kept


@cython.final
cdef class ColouredKernel(CutKernel):
    """It shares a board's iterations with the pool once the board has cost `hard_nodes`.

    On large boards, four colours may tell less than the cuts. It then searches as a CutKernel.
    """

    cdef ColouredSearch search
    cdef Walker walker
    cdef Reached root_in_view[2]
    cdef bint uses_tables
    cdef object pool
    cdef int64_t hard_nodes
    # The shared iteration under way.
    cdef Iteration* iteration
    cdef Sharing sharing
    cdef list endings  # for each thread: its last task, how that ended, and its walker

    def __cinit__(
        self, token, budget, variant, automaton, ColouredSearch search not None, pool,
        int64_t hard_nodes,
    ):
        self.search, self.pool, self.hard_nodes = search, pool, hard_nodes

    cdef int start(self, const void* state, int seat) except -1 nogil:
        cdef int view, by_cuts = self.set_root(<const uint16_t*>state)
        cdef int by_tables = self.look_up_root(0)
        for view in range(1, self.search.view_count):
            by_tables = min(by_tables, self.look_up_root(view))
        self.uses_tables = by_tables >= by_cuts
        return self.with_parity(max(by_tables, by_cuts)) if by_cuts else 0

    cdef int look_up_root(self, int number) noexcept nogil:
        """Make its words in one view, and return their largest entry."""
        cdef const View* view = &self.search.views[number]
        cdef uint64_t* words = self.root_in_view[number].words
        cdef const Table* table
        cdef int index, position, tile, largest = 0
        for index in range(view.table_count):
            table = &view.tables[index]
            words[index] = 0
            for position in reversed(range(self.search.cells)):
                tile = self.root.classes[view.cell_at[position]]
                if tile:
                    words[index] = words[index] << 2 | table.colour_of[tile]
            largest = max(largest, <int>table.entries[
                entry_of(&table.index, words[index], view.place_of[self.root.blank])])
        return largest

    cdef int iterate(self, Iteration* iteration) except -1 nogil:
        cdef int outcome
        if not self.uses_tables:
            return CutKernel.iterate(self, iteration)
        self.sharing = Sharing(0, INT64_MAX)
        if iteration.earlier_nodes >= self.hard_nodes:
            outcome = self.share(iteration)
        else:
            if self.walker is None or self.walker.deepest < iteration.threshold:
                with gil:
                    self.walker = Walker(self.search, self.token, iteration.threshold + 16)
            outcome = self.walker.walk(
                &self.root, iteration, self.root_in_view, &self.sharing, False,
                self.budget - self.nodes)
            self.nodes += self.walker.nodes
            if outcome == FOUND:
                self.walker.copy_path(iteration)
        if outcome == EXHAUSTED:
            iteration.threshold = self.with_parity(iteration.threshold + 1)
        return outcome

    cdef int share(self, Iteration* iteration) except -1 with gil:
        """The first task that was not exhausted decides."""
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
                &self.root, self.iteration, self.root_in_view, &self.sharing, True,
                self.budget - self.nodes)
        self.endings.append((walker.task, outcome, walker))
