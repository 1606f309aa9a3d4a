"""Solutions without proof, and whether there is one: a beam over the runs that are uncovered.

A position's *shape* is what lies under each tube's top run, and that run's colour; plain tubes have
none. Under ball rules, a move that uncovers no other colour can be undone, so the positions of one
shape all reach each other. A level is thus solvable if its runs can be uncovered in some order (Ito
et al. 2022), and a step here is all the moves that clear the top run of one mixed tube.

A step is possible if the run fits on its colour in other tubes, or a tube is empty or can be poured
off. Otherwise each colour has as few plain tubes as its balls allow, so the step is impossible from
every position of that shape, under either rules. A layer keeps one position for each shape. If it
never drops a shape for lack of width and yet runs out, there is no solution.

Where capacities differ, it also matters which tubes are plain. The beam then tries each step in
one or two ways only, so it finds most solutions but cannot prove that there is none.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memcpy, memset

from fastpuzzle._runtime.block cimport Block
from fastpuzzle._runtime.cancel cimport CancelToken
from fastpuzzle.tubes._rules cimport (
    MAX_BALLS,
    MAX_TUBES,
    NO_COLOUR,
    Content,
    Level,
    bound,
    is_empty,
    make_move,
    max_contents,
    move_code,
    read_level,
)
from fastpuzzle.tubes._store cimport PositionSet


cdef enum:
    PARENTS_BETWEEN_POLLS = 1 << 8
    SCORES = 1 << 12
    NONE = -1
    PLAIN = 0  # the shape of any plain tube


cdef struct TrailStep:
    uint32_t parent  # in the trail
    uint8_t tube
    uint8_t is_eager  # it takes an empty tube before a mixed one


cdef struct Node:
    TrailStep step
    uint16_t length, score
    uint16_t position[MAX_TUBES]


cdef struct Play:
    const Level* level
    uint16_t* position
    uint16_t* codes  # where the moves are written, or NULL
    int length


@cython.final
cdef class Beam:
    """One pass, which keeps the `width` best positions of each layer.

    Their score is the moves so far and the bound, and a quarter of a move for each tube in use.

    Attributes:
        codes: the solution, if it found one.
        is_exhausted: there is none.
    """

    cdef readonly bytes codes
    cdef readonly bint is_exhausted
    cdef readonly int64_t nodes
    cdef Level level
    cdef Block contents
    cdef CancelToken token
    cdef PositionSet children  # each record has a shape, and then a Node
    cdef size_t node_offset
    cdef Block layer, trail  # the nodes that are kept, and the steps to all that ever were
    cdef int64_t kept, trailed
    cdef bint has_dropped, is_hasty

    def __cinit__(
        self, CancelToken token not None, bytes start not None, bytes capacities not None,
        bint pours,
    ):
        cdef int tubes = len(capacities)
        cdef size_t contents = max_contents(start, capacities)
        self.contents = Block(contents * sizeof(Content))
        self.level.contents = <Content*>self.contents.data
        read_level(&self.level, start, capacities, pours)
        self.token, self.layer, self.trail = token, Block(sizeof(Node)), Block(sizeof(TrailStep))
        self.node_offset = (tubes + 1) // 2 * 4
        self.children = PositionSet(tubes, contents, self.node_offset + sizeof(Node))

    def run(self, double deadline, int64_t width, bint is_hasty):
        """A hasty pass keeps the first position of each shape, and not the best.

        It raises MemoryError if the budget is used up.
        """
        cdef Node* root = <Node*>self.layer.data
        cdef int tube, content, steps = 0
        root.length, self.kept, self.trailed = 0, 1, 1
        self.codes, self.has_dropped, self.is_hasty = None, False, is_hasty
        for tube in range(self.level.tubes):
            content = root.position[tube] = self.level.start[tube]
            while not is_empty(content := self.level.contents[content].below):
                steps += 1
        with nogil:
            while steps and self.kept and self.branch(deadline):
                self.select(width)
                steps -= 1
        self.token.check()
        self.is_exhausted = self.level.capacity and not (self.kept or self.has_dropped)
        if self.kept and not steps:
            self.codes = self.best_path()

    cdef int branch(self, double deadline) except -1 nogil:
        """Make the next layer. Return False if time ran out."""
        cdef int64_t parent
        self.children.clear()
        for parent in range(self.kept):
            if (parent + 1) % PARENTS_BETWEEN_POLLS == 0 and self.token.reached(deadline):
                return False
            self.expand(<Node*>self.layer.data + parent, self.trailed - self.kept + parent)
        return True

    cdef int expand(self, const Node* node, uint32_t in_trail) except -1 nogil:
        cdef const Level* level = &self.level
        cdef const Content* content
        cdef uint16_t shape[MAX_TUBES]
        cdef uint16_t room[MAX_TUBES + 1]
        cdef uint16_t* draft
        cdef uint32_t hash = 0
        cdef int64_t rival
        cdef int tube
        cdef bint can_free_one = tubes_in_use(level, node.position, room) < level.tubes
        for tube in range(level.tubes):
            shape[tube] = shape_of(level, node.position[tube])
            hash += level.contents[shape[tube]].hash
        for tube in range(level.tubes):
            content = &level.contents[node.position[tube]]
            if is_empty(content.below) or not (
                    room[content.colour] - content.room >= content.run
                    or (can_free_one if level.capacity else can_uncover(level, node[0], tube))):
                continue
            draft = self.children.draft()
            memcpy(draft, shape, level.tubes * sizeof(uint16_t))
            draft[tube] = shape_of(level, content.below)
            rival = self.children.enter(
                hash - level.contents[shape[tube]].hash + level.contents[draft[tube]].hash)
            if rival < 0:
                rival = self.children.count - 1
                self.node_at(rival).score = SCORES
            elif self.is_hasty:
                continue
            self.offer(node, TrailStep(in_trail, tube, False), self.node_at(rival))
            if room[NO_COLOUR] and not self.is_hasty:
                self.offer(node, TrailStep(in_trail, tube, True), self.node_at(rival))
        return 0

    cdef void offer(self, const Node* parent, TrailStep step, Node* best) noexcept nogil:
        """Take a step if it succeeds. `best` is the node for the shape that it leads to."""
        cdef Node child = parent[0]
        cdef Play play = Play(&self.level, &child.position[0], NULL, parent.length)
        cdef uint16_t room[MAX_TUBES + 1]
        if not uncover(&play, step.tube, step.is_eager):
            return
        child.step, child.length = step, play.length
        child.score = min(SCORES - 1, 4 * (play.length + bound(&self.level, child.position))
                          + tubes_in_use(&self.level, child.position, room))
        if child.score < best.score:
            best[0] = child
        self.nodes += 1

    cdef int select(self, int64_t width) except -1 nogil:
        """Keep the lowest scores, and of equals the first."""
        cdef uint32_t counts[SCORES]
        cdef int64_t index, room = min(width, self.children.count)
        cdef int cut = 0
        cdef const Node* node
        self.layer.ensure(room * sizeof(Node))
        self.trail.ensure((self.trailed + room) * sizeof(TrailStep))
        self.has_dropped |= room < self.children.count
        memset(counts, 0, sizeof(counts))
        for index in range(self.children.count):
            counts[self.node_at(index).score] += 1
        while counts[cut] < room:
            room -= counts[cut]
            cut += 1
        self.kept = 0
        for index in range(self.children.count):
            node = self.node_at(index)
            if node.score < cut or (node.score == cut and room):
                room -= node.score == cut
                (<Node*>self.layer.data)[self.kept] = node[0]
                (<TrailStep*>self.trail.data)[self.trailed + self.kept] = node.step
                self.kept += 1
        self.trailed += self.kept
        return 0

    cdef inline Node* node_at(self, int64_t index) noexcept nogil:
        return <Node*>(<uint8_t*>self.children.record(index) + self.node_offset)

    cdef bytes best_path(self):
        """Finish the solution from the last layer, which has one shape, with all tubes plain."""
        cdef const TrailStep* trail = <TrailStep*>self.trail.data
        cdef uint16_t position[MAX_TUBES]
        codes = bytearray(2 * ((<Node*>self.layer.data).length + 2 * MAX_TUBES * MAX_BALLS))
        cdef Play play = Play(&self.level, &position[0], <uint16_t*><char*>codes, 0)
        cdef int64_t index = self.trailed - 1
        indices = []
        while index:
            indices.append(index)
            index = trail[index].parent
        memcpy(position, self.level.start, sizeof(position))
        for index in reversed(indices):
            uncover(&play, trail[index].tube, trail[index].is_eager)
        while pour_off(&play, NO_COLOUR) or pour_into_final(&play):
            pass
        return None if bound(&self.level, position) else bytes(codes[:2 * play.length])


cdef inline uint16_t shape_of(const Level* level, uint16_t content) noexcept nogil:
    """Return the content with its top run filled up, or PLAIN."""
    return PLAIN if is_empty(level.contents[content].below) else (
        content + level.contents[content].room)


cdef bint can_uncover(const Level* level, Node copy, int source) noexcept nogil:
    cdef Play play = Play(level, &copy.position[0], NULL, 0)
    return uncover(&play, source, False)


cdef bint uncover(Play* play, int source, bint is_eager) noexcept nogil:
    """Clear the top run of a mixed tube. Return False if no room for it is found."""
    cdef Content lifted = play.level.contents[play.position[source]]
    cdef int target
    while play.position[source] != lifted.below:
        target = best_target(play, source, True, is_eager)
        if target != NONE:
            move(play, source, target)
        elif not pour_off(play, lifted.colour):
            return False
    return True


cdef bint pour_off(Play* play, int spared) noexcept nogil:
    """Empty the smallest plain tube whose balls fit elsewhere, unless its colour is `spared`."""
    cdef const Level* level = play.level
    cdef const Content* content
    cdef uint16_t room[MAX_TUBES + 1]
    cdef int tube, source = NONE, fewest = MAX_BALLS
    memset(room, 0, sizeof(room))
    for tube in range(level.tubes):
        content = &level.contents[play.position[tube]]
        room[content.colour] += content.room
    for tube in range(level.tubes):
        content = &level.contents[play.position[tube]]
        if is_empty(content.below) and 0 < content.run < fewest and content.colour != spared and (
                room[content.colour] - content.room >= content.run):
            source, fewest = tube, content.run
    while source != NONE and not is_empty(play.position[source]):
        move(play, source, best_target(play, source, False, False))
    return source != NONE


cdef bint pour_into_final(Play* play) noexcept nogil:
    """Move a plain tube that cannot be final into an empty one that can, if there are such."""
    cdef const Level* level = play.level
    cdef const Content* content
    cdef int source, target
    for source in range(level.tubes):
        content = &level.contents[play.position[source]]
        for target in range(level.tubes if content.run and not content.credit else 0):
            if is_empty(play.position[target]) and (
                    level.contents[play.position[target]].room
                    == level.final_capacity[content.colour]):
                while not is_empty(play.position[source]):
                    move(play, source, target)
                return True
    return False


cdef int best_target(const Play* play, int source, bint takes_empty, bint is_eager) noexcept nogil:
    """The fullest plain tube of the colour; else a mixed one with room for all, or an empty one."""
    cdef const Level* level = play.level
    cdef const Content* lifted = &level.contents[play.position[source]]
    cdef const Content* content
    cdef int tube, merit, best = 0, target = NONE
    for tube in range(level.tubes):
        content = &level.contents[play.position[tube]]
        if is_empty(play.position[tube]):
            merit = takes_empty * (3 if is_eager else 1)
        elif content.colour != lifted.colour or not content.room or tube == source:
            merit = 0
        elif is_empty(content.below):
            merit = 4 + content.run
        else:
            merit = 2 + (level.pours and content.room >= lifted.run) * 2
        if merit and is_empty(content.below):  # of equals, the one with the most room
            merit = merit << 8 | content.room
        else:
            merit <<= 8
        if merit > best:
            best, target = merit, tube
    return target


cdef inline void move(Play* play, int source, int target) noexcept nogil:
    make_move(play.level, &play.position[source], &play.position[target])
    if play.codes != NULL:
        play.codes[play.length] = move_code(source, target)
    play.length += 1


cdef int tubes_in_use(const Level* level, const uint16_t* position, uint16_t* room) noexcept nogil:
    """How many would not be empty, were all plain tubes of one capacity poured off that can be.

    `room` gets the free places over each colour, and those in empty tubes.
    """
    cdef const Content* content
    cdef uint8_t plain[MAX_TUBES + 1]
    cdef int tube, colour, used = 0
    memset(room, 0, (MAX_TUBES + 1) * sizeof(uint16_t))
    memset(plain, 0, sizeof(plain))
    for tube in range(level.tubes):
        content = &level.contents[position[tube]]
        room[content.colour] += content.room
        plain[content.colour] += is_empty(content.below)
        used += not is_empty(position[tube])
    for colour in range(level.colours):
        if 0 < level.capacity <= room[colour]:
            used -= min(plain[colour], room[colour] // level.capacity)
    return used
