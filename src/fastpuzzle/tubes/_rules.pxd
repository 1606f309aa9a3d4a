# The rules of Ball Sort and Water Sort for kernels. _rules.py has the same for Python.
#
# A level arrives as bytes: each tube's height, then the balls' colours, tube by tube and bottom
# first. A ball only ever lands on its own colour, so a tube always holds the lower runs of some
# tube of the start under one last run, or is plain: empty, or of one colour. These few *contents*
# are numbered, and a position is one number for each tube. Contents that differ only in the length
# of the top run follow each other, so most of a move is an addition and a subtraction.
#
# Tubes of different capacities share no content. An empty tube has the number of the first tube
# of its capacity.

from libc.stdint cimport int16_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memset

from fastpuzzle._native.platform cimport lowest_bit


cdef enum:
    MAX_TUBES = 24
    MAX_BALLS = 160
    NO_COLOUR = MAX_TUBES  # each colour fills a tube


cdef struct Content:
    uint32_t hash
    uint16_t below  # what the top run lies on
    uint8_t colour, run  # of the top run
    uint8_t room
    uint8_t bottom  # that ball's colour
    uint8_t units  # see `bound`
    int16_t credit


cdef struct Level:
    int tubes, colours
    int capacity  # of every tube, or 0 if they differ
    bint pours  # water rules
    uint8_t tubes_filled[MAX_TUBES]  # how many tubes each colour fills
    uint8_t final_capacity[MAX_TUBES]  # the capacity of those tubes
    uint32_t alike[MAX_TUBES]  # for each tube, a bit for each that has its capacity
    uint16_t plain[MAX_TUBES][MAX_TUBES]  # by empty content and colour: the content with one ball
    uint16_t start[MAX_TUBES]
    Content* contents  # the owner gives room for `max_contents`


cdef inline uint16_t move_code(int source, int target) noexcept nogil:
    return source << 5 | target


cdef inline bint is_empty(int content) noexcept nogil:
    return content < MAX_TUBES


cdef inline size_t max_contents(bytes start, bytes capacities):
    """Return how many contents a level can have at most. Those in use number under 2 ** 16."""
    return MAX_TUBES + len(start) * max(capacities) + len(capacities) * sum(set(capacities))


cdef inline int read_level(Level* level, bytes start, bytes capacities, bint pours) except -1:
    cdef int tubes = len(capacities)
    cdef const uint8_t* heights = start
    cdef const uint8_t* ball = heights + tubes
    cdef const uint8_t* capacity = capacities
    cdef int tube, other, colour, content, above
    cdef int counts[MAX_TUBES]
    cdef int numbered = MAX_TUBES
    if not 0 < tubes <= min(MAX_TUBES, len(start)) or not (
            sum(start[:tubes]) == len(start) - tubes <= MAX_BALLS):
        raise ValueError("the heights do not fit the level")
    memset(counts, 0, sizeof(counts))
    for colour in start[tubes:]:
        if colour >= tubes:
            raise ValueError("there are too many colours")
        counts[colour] += 1
    level.tubes, level.capacity, level.pours, level.colours = tubes, capacity[0], pours, 0
    for tube in range(tubes):
        if not max(1, heights[tube]) <= capacity[tube] <= MAX_BALLS:
            raise ValueError("a tube is overfull, or its capacity is out of range")
        level.capacity *= capacity[tube] == capacity[0]
        level.alike[tube] = 0
        for other in range(tubes):
            level.alike[tube] |= <uint32_t>(capacity[other] == capacity[tube]) << other
    for colour in range(tubes):
        if counts[colour]:
            level.final_capacity[colour] = level.capacity or counts[colour]
            if counts[colour] % level.final_capacity[colour] or colour > level.colours:
                raise ValueError("the colours do not fill whole tubes")
            level.tubes_filled[colour] = counts[colour] // level.final_capacity[colour]
            level.colours += 1
    for tube in range(tubes):
        content = lowest_bit(level.alike[tube])
        if content == tube:
            level.contents[tube] = Content(0, tube, NO_COLOUR, 0, capacity[tube], NO_COLOUR, 0, 0)
            for colour in range(level.colours):
                level.plain[tube][colour] = first_on(level, tube, colour, &numbered)
        for above in range(heights[tube]):
            if ball[above] == level.contents[content].colour:
                content += 1
            else:
                content = first_on(level, content, ball[above], &numbered)
        level.start[tube] = content
        ball += heights[tube]
    return 0


cdef inline int first_on(Level* level, int below, int colour, int* numbered) noexcept nogil:
    """The content with one ball of another colour on `below`. Its run is numbered if it is new."""
    cdef Content under = level.contents[below]
    cdef Content* content
    cdef int run, first = MAX_TUBES
    while first < numbered[0]:
        content = &level.contents[first]
        if content.below == below and content.colour == colour:
            return first
        first += 1 + content.room
    for run in range(1, under.room + 1):
        content = &level.contents[numbered[0]]
        content.hash = scrambled(numbered[0])
        content.below, content.colour = below, colour
        content.run, content.room = run, under.room - run
        content.bottom = colour if is_empty(below) else under.bottom
        content.units = under.units + (1 if level.pours else run)
        content.credit = under.credit
        if is_empty(below) and under.room == level.final_capacity[colour]:
            content.credit = content.units
        if colour == under.bottom and level.tubes_filled[colour] == 1 and not level.pours:
            content.credit -= run
        numbered[0] += 1
    return first


cdef inline uint32_t scrambled(uint64_t word) noexcept nogil:
    """Steele, Lea and Flood's SplitMix64."""
    word *= 0x9E3779B97F4A7C15ULL
    word = (word ^ word >> 30) * 0xBF58476D1CE4E5B9ULL
    return (word ^ word >> 27) * 0x94D049BB133111EBULL >> 32


cdef inline void make_move(const Level* level, uint16_t* source, uint16_t* target) noexcept nogil:
    """Make a legal move on the contents of two tubes."""
    cdef const Content* lifted = &level.contents[source[0]]
    cdef int amount = min(lifted.run, level.contents[target[0]].room) if level.pours else 1
    if is_empty(target[0]):
        target[0] = level.plain[target[0]][lifted.colour] - 1
    target[0] += amount
    source[0] = lifted.below if amount == lifted.run else source[0] - amount


cdef inline int bound(const Level* level, const uint16_t* position) noexcept nogil:
    """Return a lower bound. It is 0 only when solved, and falls by at most 1 a move.

    A *unit* is what one move can take: a ball, or under water rules a run. All must move, but those
    at the bottom of a colour's final tubes. If it has only one, a ball that lies there above
    another colour must move twice. So a tube's *credit* is its units that need not move if it is
    final, less those balls; and each colour is granted its best credits, one for each tube that it
    fills. A tube whose capacity keeps it from being final has no credit. A move changes only the
    terms of the colour that moves.
    """
    cdef int tube, colour, total = 0
    cdef uint32_t based[MAX_TUBES + 1]
    memset(based, 0, sizeof(based))
    for tube in range(level.tubes):
        total += level.contents[position[tube]].units
        based[level.contents[position[tube]].bottom] |= 1U << tube
    for colour in range(level.colours):
        total -= granted(level, position, colour, based[colour])
    return total


cdef inline int granted(
    const Level* level, const uint16_t* position, int colour, uint32_t tubes
) noexcept nogil:
    """The colour's best credits. `tubes` has a bit for each that is based on it, or is empty."""
    cdef int tubes_filled = level.tubes_filled[colour], total = 0, best, credit, tube, chosen
    cdef uint32_t rest
    while True:
        best, chosen, rest = 0, 0, tubes
        while rest:
            tube, rest = lowest_bit(rest), rest & rest - 1
            credit = level.contents[position[tube]].credit
            if credit > best:
                best, chosen = credit, tube
        total, tubes_filled = total + best, tubes_filled - 1
        if not (tubes_filled and best):
            return total
        tubes &= ~(1U << chosen)
