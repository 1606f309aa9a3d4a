# Packed states: a perfect rank for each puzzle, and the ranks that are one move away.

from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from fastpuzzle._native.memory cimport allocate
from fastpuzzle.dango._rules cimport (
    MAX_BALLS, MAX_SKEWERS, MAX_STEPS, can_drop, can_lift, move_code,
)
from fastpuzzle.slide._rules cimport DOWN, LEFT, RIGHT, UP, cell_step, room_to_move


cdef enum:
    MAX_RANKED_CELLS = 12
    MAX_RANKED_COLOURS = 12
    MAX_ABSTRACT_CELLS = 64


# The boards that can reach one goal. A packed board has 4 bits for each tile, in reading order
# without the blank, with the number of later tiles that belong before it (its Lehmer code). The
# goal is all zeros, a sideways move changes only the blank's cell, and a vertical move changes
# only the tiles that it passes.
cdef struct Boards:
    int rows, cols, tiles, goal_blank
    bint counts_pushes
    uint32_t orders  # for each cell of the blank: half of all orders of the tiles
    uint32_t weight[MAX_RANKED_CELLS]  # of each tile in the rank; 0 for the last two
    # Of the period with which each tile's digit repeats, in fixed point. The digits then come
    # from the rank side by side, not from a chain of divisions.
    uint64_t reciprocal[MAX_RANKED_CELLS]
    uint8_t parity[MAX_RANKED_CELLS]  # of the tiles' order, by the blank's cell
    uint8_t legal[MAX_RANKED_CELLS]  # a bit for each direction


cdef enum:
    FRACTION_BITS = 56


cdef inline uint64_t unpack_rank(const Boards* space, uint32_t rank, int blank) noexcept nogil:
    """The rank leaves out the last two tiles, whose order follows from the parity."""
    cdef uint64_t fraction, digit, packed = 0, parity = space.parity[blank]
    cdef int place
    for place in range(space.tiles - 2):
        fraction = rank * space.reciprocal[place] & ((1ULL << FRACTION_BITS) - 1)
        digit = fraction * (space.tiles - place) >> FRACTION_BITS
        parity ^= digit
        packed |= digit << 4 * place
    return packed | (parity & 1) << 4 * (space.tiles - 2)


cdef inline uint32_t vertical_change(
    const Boards* space, uint64_t packed, int blank, int move
) noexcept nogil:
    """What the move adds to the rank, modulo 2 ** 32: one tile passes `cols - 1` others."""
    cdef int place = blank - space.cols if move == UP else blank + space.cols - 1
    cdef int _, step = 1 if move == UP else -1
    cdef uint32_t passed, was_smaller, moving = packed >> 4 * place & 15
    cdef uint32_t change = -moving * space.weight[place]
    for _ in range(space.cols - 1):
        passed = packed >> 4 * (place + step) & 15
        change -= passed * space.weight[place + step]
        if move == UP:
            was_smaller = moving <= passed
            passed, moving = passed + was_smaller, moving - (1 - was_smaller)
        else:
            was_smaller = passed <= moving
            passed, moving = passed - (1 - was_smaller), moving + was_smaller
        change += passed * space.weight[place]
        place += step
    return change + moving * space.weight[place]


cdef inline uint32_t rank_board(const Boards* space, const uint16_t* goal_cells) noexcept nogil:
    """The board must be solvable."""
    cdef uint64_t smaller_unused = 0xFEDCBA9876543210ULL  # a count for each tile
    cdef uint32_t rank = 0, is_tile
    cdef int cell, shift, place = 0
    for cell in range(space.tiles + 1):
        is_tile = goal_cells[cell] != space.goal_blank
        shift = 4 * (goal_cells[cell] - (goal_cells[cell] > space.goal_blank))
        rank += (smaller_unused >> shift & 15) * space.weight[place] * is_tile
        rank += cell * space.orders * (1 - is_tile)
        smaller_unused -= (0x1111111111111110ULL << shift) * is_tile
        place += is_tile
    return rank


cdef inline void unrank_board(
    const Boards* space, uint32_t rank, uint16_t* goal_cells
) noexcept nogil:
    cdef int cell, tile, blank = rank // space.orders
    cdef uint64_t below, unused = 0xFEDCBA9876543210ULL
    cdef uint64_t packed = unpack_rank(space, rank, blank)
    for cell in range(space.tiles + 1):
        if cell == blank:
            goal_cells[cell] = space.goal_blank
            continue
        tile = unused >> 4 * (packed & 15) & 15
        goal_cells[cell] = tile + (tile >= space.goal_blank)
        below = (1ULL << 4 * (packed & 15)) - 1
        unused = (unused & below) | (unused >> 4 & ~below)
        packed >>= 4


cdef inline int board_steps(
    const Boards* space, uint32_t rank, uint32_t* ranks, uint8_t* ways_back
) noexcept nogil:
    """List the boards one move away, each with the move that returns from it."""
    cdef int count = 0, blank = rank // space.orders, legal = space.legal[blank]
    cdef uint64_t packed = unpack_rank(space, rank, blank)
    cdef uint32_t row = space.cols * space.orders
    if legal >> UP & 1:
        ranks[count] = rank - row + vertical_change(space, packed, blank, UP)
        ways_back[count] = DOWN
        count += 1
    if legal >> DOWN & 1:
        ranks[count] = rank + row + vertical_change(space, packed, blank, DOWN)
        ways_back[count] = UP
        count += 1
    ranks[count], ways_back[count] = rank - space.orders, RIGHT
    count += legal >> LEFT & 1
    ranks[count], ways_back[count] = rank + space.orders, LEFT
    return count + (legal >> RIGHT & 1)


cdef inline int board_pushes(const Boards* space, uint32_t rank, uint32_t* ranks) noexcept nogil:
    """List the boards one push away. Each step passes tiles of its own, so the changes add up."""
    cdef int move, cell, count = 0, blank = rank // space.orders
    cdef uint64_t packed = unpack_rank(space, rank, blank)
    cdef uint32_t after
    for move in range(4):
        after, cell = rank, blank
        while space.legal[cell] >> move & 1:
            after += cell_step(space.cols, move) * space.orders
            after += vertical_change(space, packed, cell, move) if move < LEFT else 0
            cell += cell_step(space.cols, move)
            ranks[count] = after
            count += 1
    return count


# What ranks the arrangements of coloured things in a row, in dictionary order. A "bag" numbers the
# things still to be placed. Taking one subtracts its colour's stride.
cdef struct Bags:
    int colours, full
    int stride[MAX_RANKED_COLOURS]
    uint32_t arrangements  # of the full bag
    const uint32_t* orders  # [bag]: its arrangements
    const uint32_t* earlier  # [bag * colours + c]: those that begin with a colour below c


cdef inline index_bags(Bags* bags, bytes counts, list memory):
    cdef const uint8_t* count_of = counts
    cdef int colour, bag, size = 1
    bags.colours = len(counts)
    for colour in range(bags.colours):
        bags.stride[colour] = size
        size *= count_of[colour] + 1
    cdef uint32_t* earlier = <uint32_t*>allocate(memory, size * bags.colours * 4)
    cdef uint32_t* orders = <uint32_t*>allocate(memory, size * 4)
    orders[0] = 1
    for bag in range(1, size):
        for colour in range(bags.colours):
            earlier[bag * bags.colours + colour] = orders[bag]
            if bag // bags.stride[colour] % (count_of[colour] + 1):
                orders[bag] += orders[bag - bags.stride[colour]]
    bags.full, bags.earlier, bags.orders = size - 1, earlier, orders
    bags.arrangements = orders[size - 1]


cdef inline int take_first(const Bags* bags, int bag, uint32_t* rank) noexcept nogil:
    """The first colour of the bag's arrangement of this rank. It leaves the rank of the rest."""
    cdef const uint32_t* earlier = bags.earlier + bag * bags.colours
    cdef int other, colour = 0
    for other in range(1, bags.colours):
        colour += earlier[other] <= rank[0]
    rank[0] -= earlier[colour]
    return colour


cdef inline uint32_t rank_row(
    const Bags* bags, int bag, const uint8_t* row, int length
) noexcept nogil:
    """The rank of the bag's first arrangement that begins with this row."""
    cdef uint32_t rank = 0
    cdef int place
    for place in range(length):
        rank += bags.earlier[bag * bags.colours + row[place]]
        bag -= bags.stride[row[place]]
    return rank


# Boards whose tiles may look alike. The rank is (the blank's cell) * arrangements + (rank of the
# row of all tiles' colours, in reading order). A sideways step leaves the row as it is. A vertical
# one rotates `cols` places of it, and each further step of a push the next `cols`.
cdef struct AbstractBoards:
    int rows, cols, tiles
    int longest_push
    Bags bags
    # The row last unranked, of which a scan by rank changes only the end. So every search works on
    # its own copy of this struct.
    uint8_t row[MAX_ABSTRACT_CELLS]
    int bag_at[MAX_ABSTRACT_CELLS]
    uint32_t rank_before[MAX_ABSTRACT_CELLS]  # what the earlier places add to the rank


cdef inline int unrank_colours(AbstractBoards* space, uint32_t rank) noexcept nogil:
    """Make this the row, and return the first place that may have changed."""
    cdef int place, first = space.tiles - 1
    while first and rank - space.rank_before[first] >= space.bags.orders[space.bag_at[first]]:
        first -= 1
    cdef uint32_t rest = rank - space.rank_before[first]
    for place in range(first, space.tiles):
        space.row[place] = take_first(&space.bags, space.bag_at[place], &rest)
        space.bag_at[place + 1] = space.bag_at[place] - space.bags.stride[space.row[place]]
        space.rank_before[place + 1] = rank - rest
    return first


cdef inline uint32_t rotation_change(
    const AbstractBoards* space, int first, int move
) noexcept nogil:
    """What a vertical step adds to the row's rank, modulo 2 ** 32, as it rotates from `first`."""
    cdef const Bags* bags = &space.bags
    cdef const uint8_t* row = space.row + first
    cdef int bag = space.bag_at[first], passed = space.cols - 1
    cdef uint32_t change = space.rank_before[first] - space.rank_before[first + space.cols]
    if move == UP:
        return change + rank_row(bags, bag, row + 1, passed) + rank_row(
            bags, space.bag_at[first + space.cols] + bags.stride[row[0]], row, 1)
    return change + rank_row(bags, bag, row + passed, 1) + rank_row(
        bags, bag - bags.stride[row[passed]], row, passed)


cdef inline int abstract_steps(
    AbstractBoards* space, uint32_t rank, uint32_t* ranks, uint8_t* moves
) noexcept nogil:
    """List the boards one move away in the order of the moves, each with the blank's direction."""
    cdef int blank = rank // space.bags.arrangements, cols = space.cols
    cdef int move, step, stride, first, count = 0
    cdef uint32_t after
    unrank_colours(space, rank % space.bags.arrangements)
    for move in range(4):
        after, stride = rank, cell_step(cols, move)
        for step in range(min(room_to_move(space.rows, cols, blank, move), space.longest_push)):
            after += stride * space.bags.arrangements
            if move < LEFT:
                first = blank + (step + (move == UP)) * stride
                after += rotation_change(space, first, move)
            ranks[count], moves[count] = after, move
            count += 1
    return count


# The ways to put a set of balls on a set of skewers. The rank is (rank of the heights) *
# arrangements + (rank of the row of all balls). A move takes one ball to another place in the row.
cdef struct PackedBalls:
    uint64_t words[4]


cdef struct SkewerMove:
    uint32_t first_rank  # of the positions with the heights after this move
    uint8_t source, target, from_place, to_place


cdef struct Skewers:
    int count, balls
    int ball_bits  # 2, or 4 where there are more than four colours
    Bags bags
    uint8_t capacity[MAX_SKEWERS]
    uint64_t fillings[MAX_SKEWERS + 1][MAX_BALLS + 1]  # of skewers i.. with so many balls
    # The moves for the heights last seen, which seldom change in a scan by rank. So every
    # search works on its own copy of this struct.
    int64_t known_heights
    int move_count
    SkewerMove moves[MAX_STEPS]


cdef inline int ball_at(const Skewers* space, const PackedBalls* row, int place) noexcept nogil:
    cdef int bit = place * space.ball_bits
    return row.words[bit >> 6] >> (bit & 63) & ((1 << space.ball_bits) - 1)


cdef inline uint32_t rank_heights(const Skewers* space, const uint8_t* heights) noexcept nogil:
    cdef uint32_t rank = 0
    cdef int skewer, lower, left = space.balls
    for skewer in range(space.count):
        for lower in range(heights[skewer]):
            rank += space.fillings[skewer + 1][left - lower]
        left -= heights[skewer]
    return rank


cdef inline void unrank_heights(
    const Skewers* space, uint32_t rank, uint8_t* heights
) noexcept nogil:
    cdef int skewer, left = space.balls
    for skewer in range(space.count):
        heights[skewer] = 0
        while rank >= space.fillings[skewer + 1][left]:
            rank -= space.fillings[skewer + 1][left]
            heights[skewer] += 1
            left -= 1


cdef inline PackedBalls unrank_balls(const Skewers* space, uint32_t rank, int* bags) noexcept nogil:
    """Also notes the bag before each place."""
    cdef PackedBalls row
    cdef int place, colour, bit
    for place in range(4):
        row.words[place] = 0
    bags[0] = space.bags.full
    for place in range(space.balls):
        colour = take_first(&space.bags, bags[place], &rank)
        bags[place + 1] = bags[place] - space.bags.stride[colour]
        bit = place * space.ball_bits
        row.words[bit >> 6] |= <uint64_t>colour << (bit & 63)
    return row


cdef inline uint32_t rank_position(const Skewers* space, const uint8_t* position) noexcept nogil:
    return rank_heights(space, position) * space.bags.arrangements + rank_row(
        &space.bags, space.bags.full, position + space.count, space.balls)


cdef inline void unrank_position(
    const Skewers* space, uint32_t rank, uint8_t* position
) noexcept nogil:
    cdef int bags[MAX_BALLS + 1]
    cdef PackedBalls row = unrank_balls(space, rank % space.bags.arrangements, bags)
    cdef int place
    unrank_heights(space, rank // space.bags.arrangements, position)
    for place in range(space.balls):
        position[space.count + place] = ball_at(space, &row, place)


cdef inline void list_moves(Skewers* space, uint32_t heights_rank) noexcept nogil:
    cdef uint8_t heights[MAX_SKEWERS]
    cdef int ends[MAX_SKEWERS]
    cdef int source, target, end = 0
    cdef SkewerMove* move
    unrank_heights(space, heights_rank, heights)
    for source in range(space.count):
        end += heights[source]
        ends[source] = end
    space.known_heights = heights_rank
    space.move_count = 0
    for source in range(space.count):
        for target in range(space.count):
            if not (can_lift(heights, source)
                    and can_drop(heights, space.capacity, source, target)):
                continue
            move = &space.moves[space.move_count]
            space.move_count += 1
            move.source, move.target = source, target
            move.from_place, move.to_place = ends[source] - 1, ends[target] - (target > source)
            heights[source] -= 1
            heights[target] += 1
            move.first_rank = rank_heights(space, heights) * space.bags.arrangements
            heights[source] += 1
            heights[target] -= 1


cdef inline uint32_t swap_change(
    const Skewers* space, int bag, int first, int second
) noexcept nogil:
    """What swapping two neighbouring balls adds to the rank, modulo 2 ** 32."""
    cdef const Bags* bags = &space.bags
    cdef const uint32_t* earlier = bags.earlier + bag * bags.colours
    return (earlier[second] + earlier[first - bags.stride[second] * bags.colours]
            - earlier[first] - earlier[second - bags.stride[first] * bags.colours])


cdef inline int skewer_steps(
    Skewers* space, uint32_t rank, uint32_t* ranks, uint8_t* ways_back
) noexcept nogil:
    """List the positions one move away, each with the move that returns from it."""
    cdef int bags[MAX_BALLS + 1]
    cdef uint32_t rank_if_at[MAX_BALLS]
    cdef uint32_t row_rank = rank % space.bags.arrangements
    cdef PackedBalls row = unrank_balls(space, row_rank, bags)
    cdef const SkewerMove* move
    cdef int index, ball = 0, source = -1, low = 0, high = 0
    if rank // space.bags.arrangements != space.known_heights:
        list_moves(space, rank // space.bags.arrangements)
    for index in range(space.move_count):
        move = &space.moves[index]
        if move.source != source:
            source = move.source
            low = high = move.from_place
            ball = ball_at(space, &row, low)
            rank_if_at[low] = row_rank
        while low > move.to_place:
            low -= 1
            rank_if_at[low] = rank_if_at[low + 1] + swap_change(
                space, bags[low], ball_at(space, &row, low), ball)
        while high < move.to_place:
            high += 1
            rank_if_at[high] = rank_if_at[high - 1] + swap_change(
                space, bags[high] + space.bags.stride[ball], ball, ball_at(space, &row, high))
        ranks[index] = move.first_rank + rank_if_at[move.to_place]
        ways_back[index] = move_code(move.target, source)
    return space.move_count


cdef class Space:
    cdef readonly uint32_t size
    cdef list memory


cdef class BoardSpace(Space):
    cdef Boards boards


cdef class SkewerSpace(Space):
    cdef Skewers skewers


cdef class GenericSpace(Space):
    cdef int max_moves  # from one position; at most MAX_STEPS

    cdef int steps(self, uint32_t rank, uint32_t* ranks, uint8_t* ways_back) noexcept nogil
    cdef uint32_t after(self, uint32_t rank, uint8_t move) noexcept nogil


cdef class AbstractSpace(Space):  # slide/_search/variants/space.pyx fills it in
    cdef AbstractBoards boards
