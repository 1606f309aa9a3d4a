"""One breadth-first search over packed states.

The search spreads from the goal, a layer at a time. The visited set and the layers are flat
bitmaps indexed by a perfect rank, so a layer is scanned in rank order and needs no queue.

Boards and dango have their moves inlined in the scan. Any other puzzle derives from GenericSpace,
and pays for one indirect call for each position. Callers pass only positions that the puzzle's
parser has checked.
"""

import math

import numpy as np

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from fastpuzzle._model.column cimport TextColumn
from fastpuzzle._native.buffer cimport Buffer, append, make_room
from fastpuzzle._native.memory cimport allocate, first_item
from fastpuzzle._native.platform cimport atomic_add, atomic_load, lowest_bit, now, popcount
from fastpuzzle._runtime.cancel cimport CancelToken
from fastpuzzle._runtime.results cimport OPTIMAL, ResultBuffer
from fastpuzzle.dango._rules cimport MAX_BALLS, MAX_SKEWERS, MAX_STEPS, make_move
from fastpuzzle.slide._rules cimport legal_directions

from fastpuzzle._model.errors import too_slow

cdef struct Generic:
    void* space  # a GenericSpace

ctypedef fused Puzzle:
    Generic
    Boards
    AbstractBoards
    Skewers

# A board's parent is (move, depth, parent's rank) in one word, so that a path is read without
# ranking. Any other parent is the move alone, as those spaces are a hundred times larger. Both
# are stored inverted: untouched memory then means "none", and the greatest value is the first move.
cdef enum:
    LINK_RANK_BITS = 22
    LINK_MOVE_SHIFT = 30
    WORDS_IN_TASK = 64
    STEPS_IN_BATCH = 512
    PATHS_AT_ONCE = 8  # are read in step, so that their cache misses overlap


cdef class Space:
    """The positions of one puzzle, numbered from 0 to `size - 1`."""


cdef class BoardSpace(Space):
    """The boards that can reach a goal whose blank is in `goal_blank`, as each tile's goal cell."""

    def __cinit__(self, int rows, int cols, int goal_blank, bint counts_pushes=False):
        if min(rows, cols) < 2 or rows * cols > MAX_RANKED_CELLS:
            raise ValueError("no rank for this shape")
        cdef Boards* boards = &self.boards
        cdef uint64_t period
        cdef int place, cell, tiles = rows * cols - 1
        boards.rows, boards.cols, boards.tiles, boards.goal_blank = rows, cols, tiles, goal_blank
        boards.orders, boards.counts_pushes = math.factorial(tiles) // 2, counts_pushes
        for place in range(tiles - 2):
            boards.weight[place] = math.factorial(tiles - 1 - place) // 2
            period = boards.weight[place] * (tiles - place)
            boards.reciprocal[place] = (1ULL << FRACTION_BITS) // period + 1
        for cell in range(tiles + 1):
            boards.parity[cell] = (cols - 1) * (cell // cols + goal_blank // cols) & 1
            boards.legal[cell] = legal_directions(rows, cols, cell)
        self.size = boards.orders * (tiles + 1)

    def rank(self, const uint16_t[::1] goal_cells):
        return rank_board(&self.boards, &goal_cells[0])

    def unrank(self, const uint32_t[::1] ranks):
        goal_cells = np.empty((len(ranks), self.boards.tiles + 1), np.uint16)
        cdef uint16_t[:, ::1] out = goal_cells
        cdef Py_ssize_t index
        with nogil:
            for index in range(ranks.shape[0]):
                unrank_board(&self.boards, ranks[index], &out[index, 0])
        return goal_cells


cdef class SkewerSpace(Space):
    """Every way to put `counts[c]` balls of each colour c on skewers of these capacities."""

    def __cinit__(self, bytes capacities, bytes counts):
        if (len(capacities) > MAX_SKEWERS or len(counts) > MAX_RANKED_COLOURS
                or sum(counts) > MAX_BALLS):
            raise ValueError("no rank for this set")
        cdef Skewers* skewers = &self.skewers
        cdef int skewer, balls, height
        skewers.count, skewers.balls = len(capacities), sum(counts)
        skewers.ball_bits = 2 if len(counts) <= 4 else 4
        skewers.known_heights = -1
        skewers.fillings[skewers.count][0] = 1
        for skewer in reversed(range(skewers.count)):
            skewers.capacity[skewer] = capacities[skewer]
            for balls in range(skewers.balls + 1):
                for height in range(min(skewers.capacity[skewer], balls) + 1):
                    skewers.fillings[skewer][balls] += skewers.fillings[skewer + 1][balls - height]
        self.memory = []
        index_bags(&skewers.bags, counts, self.memory)
        self.size = int(skewers.fillings[0][skewers.balls]) * int(skewers.bags.arrangements)

    def rank(self, bytes position):
        return rank_position(&self.skewers, position)

    def unrank(self, const uint32_t[::1] ranks):
        positions = np.empty((len(ranks), self.skewers.count + self.skewers.balls), np.uint8)
        cdef uint8_t[:, ::1] out = positions
        cdef Py_ssize_t index
        with nogil:
            for index in range(ranks.shape[0]):
                unrank_position(&self.skewers, ranks[index], &out[index, 0])
        return positions

    def neighbours(self, const uint32_t[::1] ranks):
        """A row for each rank: the ranks one move away, padded with the rank itself."""
        cdef Skewers skewers = self.skewers
        max_moves = max(1, skewers.count * (skewers.count - 1))
        found = np.repeat(np.asarray(ranks)[:, None], max_moves, axis=1)
        cdef uint32_t[:, ::1] out = found
        cdef uint8_t ways_back[MAX_STEPS]
        cdef Py_ssize_t index
        with nogil:
            for index in range(ranks.shape[0]):
                skewer_steps(&skewers, ranks[index], &out[index, 0], ways_back)
        return found


cdef class AbstractSpace(Space):
    """Boards with tiles that may look alike, in either metric."""


cdef class GenericSpace(Space):
    """The positions of a puzzle whose moves can be undone. A subclass overrides both C methods."""

    cdef int steps(self, uint32_t rank, uint32_t* ranks, uint8_t* ways_back) noexcept nogil:
        """List the positions one move away, each with the move that returns from it."""
        return 0

    cdef uint32_t after(self, uint32_t rank, uint8_t move) noexcept nogil:
        """Return the rank of the position after a legal move."""
        return rank

    def neighbours(self, const uint32_t[::1] ranks):
        """A row for each rank: the ranks one move away, padded with the rank itself."""
        found = np.repeat(np.asarray(ranks)[:, None], self.max_moves, axis=1)
        cdef uint32_t[:, ::1] out = found
        cdef uint8_t ways_back[MAX_STEPS]
        cdef Py_ssize_t index
        with nogil:
            for index in range(ranks.shape[0]):
                self.steps(ranks[index], &out[index, 0], ways_back)
        return found


cdef bint has_parents(Space space):
    if isinstance(space, BoardSpace):
        return not ((<BoardSpace>space).boards.counts_pushes or space.size >> LINK_RANK_BITS)
    return not isinstance(space, AbstractSpace)


cdef struct Layers:
    int64_t words
    int64_t next_word  # where the scan of the frontier goes on
    int depth  # of the frontier
    uint64_t* visited  # all up to the frontier
    uint64_t* frontier
    void* parents  # or NULL


cdef struct Steps:  # gathered first and applied together, so that their cache misses overlap
    int count
    uint32_t ranks[STEPS_IN_BATCH + MAX_STEPS]
    uint32_t origins[STEPS_IN_BATCH + MAX_STEPS]
    uint8_t ways_back[STEPS_IN_BATCH + MAX_STEPS]


cdef inline void gather(Puzzle* space, uint32_t rank, Steps* steps) noexcept nogil:
    cdef int index, first = steps.count
    if Puzzle is Boards:
        if space.counts_pushes:
            steps.count += board_pushes(space, rank, steps.ranks + first)
            return
        steps.count += board_steps(space, rank, steps.ranks + first, steps.ways_back + first)
        for index in range(4):
            steps.origins[first + index] = rank
    elif Puzzle is AbstractBoards:
        steps.count += abstract_steps(space, rank, steps.ranks + first, steps.ways_back + first)
    elif Puzzle is Generic:
        steps.count += (<GenericSpace>space.space).steps(
            rank, steps.ranks + first, steps.ways_back + first)
    else:
        steps.count += skewer_steps(space, rank, steps.ranks + first, steps.ways_back + first)


cdef inline void apply(
    Puzzle* space, const Layers* layers, Steps* steps, uint64_t* reached
) noexcept nogil:
    """Of all moves that get one step closer, a parent is the first, whichever is met first."""
    cdef uint32_t* links = <uint32_t*>layers.parents
    cdef uint8_t* moves = <uint8_t*>layers.parents
    cdef uint32_t child, is_new, link
    cdef int index
    for index in range(steps.count):
        child = steps.ranks[index]
        reached[child >> 6] |= 1ULL << (child & 63)
    for index in range(steps.count if layers.parents != NULL else 0):
        child = steps.ranks[index]
        is_new = ~layers.visited[child >> 6] >> (child & 63) & 1
        if Puzzle is Boards:
            link = <uint32_t>steps.ways_back[index] << LINK_MOVE_SHIFT
            link |= (layers.depth + 1) << LINK_RANK_BITS | steps.origins[index]
            links[child] = max(links[child], ~link * is_new)
        elif is_new:
            moves[child] = max(moves[child], <uint8_t>~steps.ways_back[index])
    steps.count = 0


cdef void scan(
    Puzzle* space, Layers* layers, uint64_t* reached, CancelToken token, double deadline
) noexcept nogil:
    """Expand the frontier, in tasks that several threads may claim, until none is left."""
    cdef Steps steps
    cdef int64_t first, word, batches = 0
    cdef uint64_t bits
    cdef bint stopped = False
    steps.count = 0
    while not stopped:
        first = atomic_add(&layers.next_word, WORDS_IN_TASK)
        if first >= layers.words:
            break
        for word in range(first, first + WORDS_IN_TASK):
            bits = layers.frontier[word]
            while bits:
                gather(space, word * 64 + lowest_bit(bits), &steps)
                bits &= bits - 1
                if steps.count >= STEPS_IN_BATCH:
                    apply(space, layers, &steps, reached)
                    batches += 1
                    stopped |= batches % 16 == 0 and token.reached(deadline)
    apply(space, layers, &steps, reached)


cdef int64_t absorb(Layers* layers, uint64_t* reached) noexcept nogil:
    """Move the new positions to the frontier and count them. Empty stretches are only read."""
    cdef int64_t task, word, count = 0
    cdef uint64_t fresh, anything
    for task in range(layers.words // WORDS_IN_TASK):
        anything = 0
        for word in range(task * WORDS_IN_TASK, (task + 1) * WORDS_IN_TASK):
            anything |= reached[word]
        if not anything:
            continue
        for word in range(task * WORDS_IN_TASK, (task + 1) * WORDS_IN_TASK):
            fresh = reached[word] & ~layers.visited[word]
            layers.visited[word] |= fresh
            layers.frontier[word] |= fresh
            reached[word] = 0
            count += popcount(fresh)
    return count


@cython.final
cdef class Search:
    """A search from one root or several that grows on demand, and may be stopped and resumed.

    One call at a time may advance it. Paths from visited positions may be read at any time.

    Attributes:
        counts: the number of positions at each distance so far.
        finished: whether every position that the root reaches has been visited.
    """

    cdef readonly Space space
    cdef readonly list counts
    cdef readonly bint finished
    cdef object visited, parents, frontier_bits
    cdef list reached, spare  # a bitmap for each thread that scans
    cdef Layers state
    cdef uint32_t root

    def __cinit__(self, Space space not None, roots, bint keep_parents=True):
        roots = np.array(roots, np.uint64, ndmin=1)
        if keep_parents and (len(roots) > 1 or not has_parents(space)):
            raise ValueError("this search cannot keep parents")
        self.space, self.root, self.counts = space, roots[0], [len(roots)]
        self.state.words = (space.size // (64 * WORDS_IN_TASK) + 1) * WORDS_IN_TASK
        self.visited = np.zeros(self.state.words, np.uint64)
        self.frontier_bits = np.zeros(self.state.words, np.uint64)
        for bitmap in self.visited, self.frontier_bits:
            np.bitwise_or.at(bitmap, roots // 64, np.uint64(1) << roots % 64)
        self.state.visited = <uint64_t*>first_item(self.visited)
        self.state.frontier = <uint64_t*>first_item(self.frontier_bits)
        self.reached, self.spare = [], []
        if keep_parents:
            self.parents = np.zeros(
                space.size, np.uint32 if isinstance(space, BoardSpace) else np.uint8)
            self.state.parents = first_item(self.parents)

    def layers(self, pool, double time_limit):
        """Advance a new search to its end, and yield each depth while it is the frontier."""
        deadline = now() + time_limit
        while not self.finished:
            depth = self.state.depth
            yield depth
            if not self.advance(pool, deadline) or (now() > deadline and not self.finished):
                raise too_slow(time_limit, depth)

    def layer_numbers(self, pool, double time_limit):
        """Run a new search, and give each rank's distance plus 1, or 0 if it is out of reach."""
        numbers = np.zeros(self.space.size, np.uint8)
        for depth in self.layers(pool, time_limit):
            if depth == 255:
                numbers = numbers.astype(np.uint16)
            numbers[self.frontier()] = depth + 1
        return numbers

    def advance(self, pool, double deadline):
        """Add a layer. Returns False if time ran out first."""
        if self.finished:
            return True
        # Threads would race for a parent, and small layers are not worth starting them.
        if self.parents is None and self.counts[self.state.depth] > 20_000:
            pool.share(lambda: self.scan_frontier(pool.token, deadline))
        else:
            self.scan_frontier(pool.token, deadline)
        pool.token.check()
        if self.state.next_word < self.state.words:
            return False
        self.close_layer()
        return True

    cdef scan_frontier(self, CancelToken token, double deadline):
        try:
            bitmap = self.spare.pop()
        except IndexError:
            bitmap = np.zeros(self.state.words, np.uint64)
            self.reached.append(bitmap)
        cdef uint64_t* reached = <uint64_t*>first_item(bitmap)
        cdef Boards boards
        cdef AbstractBoards abstract
        cdef Skewers skewers
        cdef Generic generic
        if isinstance(self.space, BoardSpace):
            boards = (<BoardSpace>self.space).boards
            with nogil:
                scan(&boards, &self.state, reached, token, deadline)
        elif isinstance(self.space, AbstractSpace):
            abstract = (<AbstractSpace>self.space).boards
            with nogil:
                scan(&abstract, &self.state, reached, token, deadline)
        elif isinstance(self.space, GenericSpace):
            generic.space = <void*>self.space
            with nogil:
                scan(&generic, &self.state, reached, token, deadline)
        else:
            skewers = (<SkewerSpace>self.space).skewers
            with nogil:
                scan(&skewers, &self.state, reached, token, deadline)
        self.spare.append(bitmap)

    @cython.critical_section
    cdef close_layer(self):
        cdef Layers* layers = &self.state
        cdef uint64_t* reached
        cdef int64_t count = 0
        memset(layers.frontier, 0, layers.words * 8)
        for bitmap in self.reached:
            reached = <uint64_t*>first_item(bitmap)
            count += absorb(layers, reached)  # readers must see a layer whole
        layers.next_word = 0
        if count:
            layers.depth += 1
            self.counts.append(count)
        else:
            self.finished = True
            self.reached, self.spare = [], []

    @cython.critical_section
    def lower_bound(self, uint32_t rank):
        """None for a visited position, or else the distance that it has at least."""
        return None if self.state.visited[rank >> 6] >> (rank & 63) & 1 else self.state.depth + 1

    def frontier(self):
        """The ranks in the newest layer, ascending; none once the search is finished."""
        ranks = np.empty(0 if self.finished else self.counts[self.state.depth], np.uint32)
        cdef uint32_t* out = <uint32_t*>first_item(ranks)
        cdef int64_t word
        cdef uint64_t bits
        with nogil:
            for word in range(self.state.words):
                bits = self.state.frontier[word]
                while bits:
                    out[0] = word * 64 + lowest_bit(bits)
                    out += 1
                    bits &= bits - 1
        return ranks

    def path(self, uint32_t rank):
        """The first shortest path from a visited position to the root. Boards have `board_path`."""
        cdef uint8_t position[MAX_SKEWERS + MAX_BALLS]
        cdef Buffer path = Buffer(NULL, 0, 0)
        cdef uint8_t move
        try:
            if isinstance(self.space, GenericSpace):
                while rank != self.root:
                    move = ~(<uint8_t*>self.state.parents)[rank]
                    append(&path, &move, 1)
                    rank = (<GenericSpace>self.space).after(rank, move)
            else:
                unrank_position(&(<SkewerSpace?>self.space).skewers, rank, position)
                self.follow_moves(rank, position, &path)
            return path.data[:path.size] if path.size else b""
        finally:
            free(path.data)

    cdef int follow_moves(self, uint32_t rank, uint8_t* position, Buffer* path) except -1 nogil:
        """Take the position of this rank to the root, and add the moves to the path."""
        cdef const Skewers* skewers = &(<SkewerSpace>self.space).skewers
        cdef uint8_t move
        while rank != self.root:
            move = ~(<uint8_t*>self.state.parents)[rank]
            append(path, &move, 1)
            make_move(position, skewers.count, move)
            rank = rank_position(skewers, position)
        return 0

    cdef int answer_position(
        self, const uint8_t* start, int64_t row, ResultBuffer results, Buffer* path
    ) except -1 nogil:
        """If it is visited. Its way to the root then stays as it is, while the search goes on."""
        cdef const Skewers* skewers = &(<SkewerSpace>self.space).skewers
        cdef uint8_t position[MAX_SKEWERS + MAX_BALLS]
        cdef uint32_t rank = rank_position(skewers, start)
        if atomic_load(<int64_t*>&self.state.visited[rank >> 6]) >> (rank & 63) & 1:
            memcpy(position, start, skewers.count + skewers.balls)
            path.size = 0
            self.follow_moves(rank, position, path)
            memcpy(results.claim(row, path.size, OPTIMAL), path.data, path.size)
        return 0

    def board_path(self, bytes goal_cells):
        """The first shortest path of a solvable board, whose goal cells are native uint16."""
        cdef uint16_t aligned[MAX_RANKED_CELLS]
        cdef uint8_t path[256]
        memcpy(aligned, <char*>goal_cells, min(<size_t>len(goal_cells), sizeof(aligned)))
        cdef uint32_t rank = rank_board(&(<BoardSpace?>self.space).boards, aligned)
        cdef int step, length = self.board_depth(rank)
        for step in range(length):
            path[step] = self.follow_link(&rank)
        return path[:length]

    def answer_boards(
        self, const uint16_t[:, ::1] goal_cells, const int64_t[::1] rows,
        ResultBuffer results not None,
    ):
        """Write the path of each solvable board to its row. The search must be finished."""
        cdef Boards* boards = &(<BoardSpace?>self.space).boards
        cdef uint32_t ranks[PATHS_AT_ONCE]
        cdef uint8_t paths[PATHS_AT_ONCE][256]
        cdef int lengths[PATHS_AT_ONCE]
        cdef Py_ssize_t first = 0, count, index
        cdef int step, longest
        with nogil:
            while first < rows.shape[0]:
                count, longest = min(rows.shape[0] - first, <Py_ssize_t>PATHS_AT_ONCE), 0
                for index in range(count):
                    ranks[index] = rank_board(boards, &goal_cells[first + index, 0])
                for index in range(count):
                    lengths[index] = self.board_depth(ranks[index])
                    longest = max(longest, lengths[index])
                for step in range(longest):
                    for index in range(count):
                        paths[index][step] = self.follow_link(&ranks[index])
                for index in range(count):
                    memcpy(results.claim(rows[first + index], lengths[index], OPTIMAL),
                           paths[index], lengths[index])
                first += count

    def board_distances(self, const uint16_t[:, ::1] goal_cells):
        """Of solvable boards. The search must be finished."""
        cdef Boards* boards = &(<BoardSpace?>self.space).boards
        distances = np.empty(goal_cells.shape[0], np.uint8)
        cdef uint8_t* out = <uint8_t*>first_item(distances)
        cdef Py_ssize_t index
        with nogil:
            for index in range(goal_cells.shape[0]):
                out[index] = self.board_depth(rank_board(boards, &goal_cells[index, 0]))
        return distances

    cdef inline int board_depth(self, uint32_t rank) noexcept nogil:
        if rank == self.root:
            return 0
        return ~(<uint32_t*>self.state.parents)[rank] >> LINK_RANK_BITS & 255

    cdef inline uint8_t follow_link(self, uint32_t* rank) noexcept nogil:
        """Take a board a step nearer, and return the move. The root stays where it is."""
        cdef uint32_t link = ~(<uint32_t*>self.state.parents)[rank[0]]
        rank[0] = self.root if rank[0] == self.root else link & ((1 << LINK_RANK_BITS) - 1)
        return link >> LINK_MOVE_SHIFT


def answer_positions(
    list searches not None, const int32_t[::1] search_of_row, TextColumn starts not None,
    ResultBuffer results not None,
):
    """Write the path of each dango position that its search, which may be None, has visited."""
    cdef list memory = []
    cdef void** search_at = <void**>allocate(memory, len(searches) * sizeof(void*))
    cdef Py_ssize_t row
    for number, search in enumerate(searches):
        if search is not None:
            search_at[number] = <void*><Search?>search
    cdef Buffer path = Buffer(NULL, 0, 0)
    make_room(&path, 1)
    try:
        with nogil:
            for row in range(search_of_row.shape[0]):
                if search_at[search_of_row[row]] != NULL:
                    (<Search>search_at[search_of_row[row]]).answer_position(
                        starts.text(row).data, row, results, &path)
    finally:
        free(path.data)
