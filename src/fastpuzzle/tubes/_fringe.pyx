"""Shortest solutions, by fringe search (Björnsson, Enzenberger, Holte and Schaeffer 2005).

It visits paths in the order of IDA*, but keeps those that passed the threshold and takes them up
again, so no position is expanded twice. The bound of _rules.pxd is consistent. So a position is
first reached by a shortest path, and of those by the first in dictionary order; any later path to
it, or to its tubes in another order, is dropped. When no path is left, there is no solution.

Each rule below drops only moves for which another solution is shorter, or as long and earlier. The
first shortest solution therefore survives them all together.

1. Of several empty tubes of one capacity, only the first is filled. The rest of the solution can
   swap the two.
2. Moves on different tubes commute. One that comes before an earlier move in dictionary order, and
   whose tubes have been untouched since before that move, could have been made first.
3. A plain tube is not moved whole to an empty one of its capacity, which only reorders the tubes.
4. Under ball rules, a colour that fills just one tube is not spread over two plain tubes of that
   capacity: neither from the plain tube that it has, nor from elsewhere if that plain tube comes
   before the empty one. One tube has room for all that the two would hold, and can stand for both
   until either is empty. Under water rules it cannot, as it would pour more at once.
5. Under ball rules no ball moves twice in a row, as it could have gone straight there.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy, memset

from fastpuzzle._native.platform cimport lowest_bit
from fastpuzzle._runtime.block cimport Block
from fastpuzzle._runtime.cancel cimport CancelToken
from fastpuzzle.tubes._rules cimport (
    MAX_TUBES,
    NO_COLOUR,
    Content,
    Level,
    bound,
    granted,
    is_empty,
    make_move,
    max_contents,
    move_code,
    read_level,
)
from fastpuzzle.tubes._store cimport PositionSet


cdef enum:
    NODES_BETWEEN_POLLS = 1 << 13
    MAX_MOVES = MAX_TUBES * (MAX_TUBES - 1)
    NO_TUBE = 31


cdef struct Step:  # a move from a position that has been reached
    uint32_t parent
    uint8_t source, target
    uint16_t f_value  # the moves so far, and the bound after them


# A record has the contents, then for each tube the highest source of the moves made since it was
# last touched, and then this.
cdef struct Arrival:
    uint32_t parent, hash
    uint8_t source, target
    uint16_t length


@cython.final
cdef class FringeSearch:
    """One level's search, which can be paused.

    Attributes:
        threshold: no solution is shorter.
        codes: the solution, once it is found.
        is_exhausted: there is none.
    """

    cdef readonly int threshold
    cdef readonly bytes codes
    cdef readonly bint is_exhausted
    cdef Level level
    cdef Block contents
    cdef CancelToken token
    cdef PositionSet reached
    cdef size_t arrival_offset
    cdef Block stack, fringe  # the steps of this iteration, last first; and those of later ones
    cdef size_t stacked, deferred
    cdef int ceiling

    def __cinit__(
        self, CancelToken token not None, bytes start not None, bytes capacities not None,
        bint pours,
    ):
        cdef int tubes = len(capacities)
        cdef size_t contents = max_contents(start, capacities)
        self.contents = Block(contents * sizeof(Content))
        self.level.contents = <Content*>self.contents.data
        read_level(&self.level, start, capacities, pours)
        self.token, self.stack, self.fringe = token, Block(), Block()
        self.arrival_offset = (3 * tubes + 3) // 4 * 4
        self.reached = PositionSet(tubes, contents, self.arrival_offset + sizeof(Arrival))
        self.threshold = bound(&self.level, self.level.start)
        cdef uint16_t* root = self.reached.draft()
        cdef uint32_t hash = 0
        cdef int tube
        for tube in range(tubes):
            root[tube] = self.level.start[tube]
            hash += self.level.contents[root[tube]].hash
        self.arrival(root)[0] = Arrival(0, hash, NO_TUBE, NO_TUBE, 0)
        self.reached.enter(hash)
        if self.threshold:
            self.expand(0)
        else:
            self.codes = b""

    @property
    def nodes(self):
        return self.reached.count

    def run(self, double deadline, int64_t max_nodes, int ceiling):
        """Search on, until it is settled or a limit is passed. `ceiling` is for the threshold.

        It raises MemoryError if the budget is used up, and cannot go on after that.
        """
        cdef int64_t goal = 0
        if self.codes is None:
            self.ceiling = ceiling
            with nogil:
                goal = self.search(deadline, max_nodes)
            self.token.check()
        if goal:
            self.codes = self.path_to(goal)

    cdef int64_t search(self, double deadline, int64_t max_nodes) except -1 nogil:
        """Returns the goal's record, or 0."""
        cdef Step step
        cdef int64_t node
        while self.threshold <= self.ceiling:
            while self.stacked:
                self.stacked -= 1
                step = (<Step*>self.stack.data)[self.stacked]
                if step.f_value > self.threshold:
                    self.fringe.ensure((self.deferred + 1) * sizeof(Step))
                    (<Step*>self.fringe.data)[self.deferred] = step
                    self.deferred += 1
                elif self.take(step):
                    node = self.reached.count - 1
                    if self.arrival(self.reached.record(node)).length == self.threshold:
                        return node
                    self.expand(node)
                    if node >= max_nodes or (
                            not node % NODES_BETWEEN_POLLS and self.token.reached(deadline)):
                        return 0
            if not self.deferred:
                self.is_exhausted = True
                return 0
            self.raise_threshold()
        return 0

    cdef int raise_threshold(self) except -1 nogil:
        cdef size_t index
        cdef int least = 0xFFFF
        self.stack.ensure(self.deferred * sizeof(Step))
        cdef Step* stack = <Step*>self.stack.data
        cdef const Step* fringe = <Step*>self.fringe.data
        for index in range(self.deferred):
            stack[self.deferred - 1 - index] = fringe[index]
            least = min(least, fringe[index].f_value)
        self.stacked, self.deferred, self.threshold = self.deferred, 0, least
        return 0

    cdef inline int take(self, Step step) except -1 nogil:
        """Take a step. Return whether it leads to a new position, which is then the last record."""
        cdef int tube, tubes = self.level.tubes
        cdef const Content* contents = self.level.contents
        cdef uint16_t* after = self.reached.draft()
        cdef uint16_t* before = self.reached.record(step.parent)
        cdef uint16_t source = before[step.source], target = before[step.target]
        cdef uint32_t hash = self.arrival(before).hash
        hash -= contents[source].hash + contents[target].hash
        make_move(&self.level, &source, &target)
        hash += contents[source].hash + contents[target].hash
        memcpy(after, before, self.arrival_offset)
        after[step.source], after[step.target] = source, target
        if self.reached.enter(hash) >= 0:
            return False
        cdef uint8_t* highest = <uint8_t*>(after + tubes)
        for tube in range(tubes):
            highest[tube] = max(highest[tube], step.source)
        highest[step.source] = highest[step.target] = 0
        self.arrival(after)[0] = Arrival(
            step.parent, hash, step.source, step.target, self.arrival(before).length + 1)
        return True

    cdef inline int expand(self, int64_t node) except -1 nogil:
        """Stack the moves that the rules leave. The node's own f_value is the threshold."""
        cdef const Level* level = &self.level
        cdef const Content* content
        cdef uint16_t* position = self.reached.record(node)
        cdef const uint8_t* highest = <uint8_t*>(position + level.tubes)
        cdef uint32_t open_to[MAX_TUBES + 1]  # by colour: a bit for each tube
        cdef uint32_t based[MAX_TUBES + 1]
        cdef uint32_t targets, own, empties = 0, sources = 0
        cdef int tube, source, target, f_value, count = 0
        cdef Step steps[MAX_MOVES]
        memset(open_to, 0, sizeof(open_to))
        memset(based, 0, sizeof(based))
        for tube in range(level.tubes):
            content = &level.contents[position[tube]]
            open_to[content.colour] |= <uint32_t>(content.room > 0) << tube
            based[content.bottom] |= 1U << tube
        while open_to[NO_COLOUR]:
            tube = lowest_bit(open_to[NO_COLOUR])
            empties |= 1U << tube
            open_to[NO_COLOUR] &= ~level.alike[tube]
        for tube in range(level.tubes):
            targets = open_to[level.contents[position[tube]].colour] & ~(1U << tube) | empties
            sources |= <uint32_t>(targets != 0) << tube
        sources &= ~based[NO_COLOUR]
        if not level.pours:
            sources &= ~(1U << self.arrival(position).target)
        while sources:
            source, sources = lowest_bit(sources), sources & sources - 1
            content = &level.contents[position[source]]
            targets, own = open_to[content.colour] & ~(1U << source), based[content.colour]
            if empties:
                targets |= useful_empties(level, position, source, own, empties)
            while targets:
                target, targets = lowest_bit(targets), targets & targets - 1
                if min(highest[source], highest[target]) <= source:
                    f_value = self.threshold + rise(level, position, source, target, own)
                    steps[count] = Step(node, source, target, f_value)
                    count += 1
        self.stack.ensure((self.stacked + count) * sizeof(Step))
        self.stacked += count
        for tube in range(count):
            (<Step*>self.stack.data)[self.stacked - 1 - tube] = steps[tube]
        return 0

    cdef inline Arrival* arrival(self, uint16_t* record) noexcept nogil:
        return <Arrival*>(<uint8_t*>record + self.arrival_offset)

    cdef bytes path_to(self, int64_t node):
        cdef Arrival* arrival = self.arrival(self.reached.record(node))
        path = bytearray(2 * arrival.length)
        cdef uint16_t* codes = <uint16_t*><char*>path
        while arrival.length:
            codes[arrival.length - 1] = move_code(arrival.source, arrival.target)
            arrival = self.arrival(self.reached.record(arrival.parent))
        return bytes(path)


cdef inline uint32_t useful_empties(
    const Level* level, const uint16_t* position, int source, uint32_t based, uint32_t empties
) noexcept nogil:
    """Apply rules 3 and 4. `based` has the tubes whose bottom is of the colour that moves."""
    cdef const Content* content = &level.contents[position[source]]
    cdef int tube
    if is_empty(content.below) and (level.pours or content.run == 1):
        empties &= ~level.alike[source]
    if level.pours or level.tubes_filled[content.colour] > 1:
        return empties
    while based and empties:
        tube, based = lowest_bit(based), based & based - 1
        content = &level.contents[position[tube]]
        if is_empty(content.below) and content.credit:
            empties &= ~(level.alike[tube] & (~0U if tube == source else ~0U << tube))
    return empties


cdef inline int rise(
    const Level* level, uint16_t* position, int source, int target, uint32_t based
) noexcept nogil:
    """Return what a move adds to the f_value: 1, plus the change in the bound."""
    cdef const Content* contents = level.contents
    cdef uint16_t lifted = position[source], covered = position[target]
    cdef int colour = contents[lifted].colour
    cdef int change = 1 - contents[lifted].units - contents[covered].units
    cdef bint moves_credit = is_empty(covered) or based & (1U << source | 1U << target)
    if moves_credit:
        change += granted(level, position, colour, based)
    make_move(level, &position[source], &position[target])
    change += contents[position[source]].units + contents[position[target]].units
    if moves_credit:
        change -= granted(level, position, colour, based | <uint32_t>is_empty(covered) << target)
    position[source], position[target] = lifted, covered
    return change
