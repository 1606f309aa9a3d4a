# A perfect rank for the boards that can reach one goal.
#
# Kernels see a board as its `homes`: for each cell, the goal cell of what stands there. A packed
# board lists the tiles in reading order without the blank, 4 bits each, numbered so that the goal
# is 0, 1, 2, ... A sideways move then changes the blank's cell and nothing else.

from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t


cdef enum:
    MOST_RANKED_CELLS = 12

# The blank's direction. A move's reverse is `move ^ 1`.
cdef enum:
    UP
    DOWN
    LEFT
    RIGHT


cdef struct Boards:
    int rows, cols, tiles, goal_blank
    uint32_t orders  # for each cell of the blank: half of all orders of the tiles
    uint32_t weight[MOST_RANKED_CELLS]
    uint64_t reciprocal[MOST_RANKED_CELLS]  # x * reciprocal >> RECIPROCAL_BITS is x // weight
    uint8_t parity[MOST_RANKED_CELLS]  # of the tiles' order, by the blank's cell
    uint8_t legal[MOST_RANKED_CELLS]  # a bit for each direction


cdef enum:
    RECIPROCAL_BITS = 48


cdef inline uint64_t ascending_tiles() noexcept nogil:
    return 0xFEDCBA9876543210ULL


cdef inline int legal_directions(int rows, int cols, int cell) noexcept nogil:
    cdef int row = cell // cols, col = cell % cols
    return ((row > 0) << UP | (row < rows - 1) << DOWN
            | (col > 0) << LEFT | (col < cols - 1) << RIGHT)


cdef inline int cell_step(int cols, int move) noexcept nogil:
    """What a move adds to the blank's cell."""
    return (2 * (move & 1) - 1) * (1 if move & 2 else cols)


cdef inline uint32_t rank_order(const Boards* space, int tiles, uint64_t order) noexcept nogil:
    """Half the order's place in the dictionary: its parity settles the last two tiles."""
    cdef uint64_t smaller_unused = ascending_tiles()
    cdef uint32_t rank = 0
    cdef int place, shift
    for place in range(tiles - 2):
        shift = (order & 15) * 4
        rank += (smaller_unused >> shift & 15) * space.weight[place]
        smaller_unused -= 0x1111111111111110ULL << shift
        order >>= 4
    return rank


cdef inline uint64_t unrank_order(
    const Boards* space, int tiles, uint32_t rank, int blank
) noexcept nogil:
    cdef uint64_t unused = ascending_tiles(), order = 0, below, digit
    cdef int place, swapped = space.parity[blank], last = tiles - 2
    for place in range(last):
        digit = rank * space.reciprocal[place] >> RECIPROCAL_BITS
        rank -= digit * space.weight[place]
        swapped ^= digit & 1
        order |= (unused >> 4 * digit & 15) << 4 * place
        below = (1ULL << 4 * digit) - 1
        unused = (unused & below) | (unused >> 4 & ~below)
    order |= (unused >> 4 * swapped & 15) << 4 * last
    return order | (unused >> 4 * (1 - swapped) & 15) << 4 * (last + 1)


cdef inline uint64_t slide_vertically(
    const Boards* space, uint64_t order, int blank, int move
) noexcept nogil:
    """The moved tile passes the `cols - 1` tiles between it and the blank."""
    cdef int first = blank - space.cols if move == UP else blank
    cdef int far = 4 * (space.cols - 1)
    cdef uint64_t window = ((16ULL << far) - 1) << 4 * first
    cdef uint64_t inside = order & window
    if move == UP:
        return order ^ inside ^ ((inside >> 4 | inside << far) & window)
    return order ^ inside ^ ((inside << 4 | inside >> far) & window)


cdef inline uint32_t rank_board(const Boards* space, const uint16_t* homes) noexcept nogil:
    """The board must be solvable."""
    cdef uint64_t order = 0, below
    cdef int cell, blank = 0
    for cell in range(space.tiles + 1):
        order |= <uint64_t>(homes[cell] - (homes[cell] > space.goal_blank)) << 4 * cell
        blank += cell * (homes[cell] == space.goal_blank)
    below = (1ULL << 4 * blank) - 1
    order = (order & below) | (order >> 4 & ~below)
    return blank * space.orders + rank_order(space, space.tiles, order)


cdef inline void unrank_board(const Boards* space, uint32_t rank, uint16_t* homes) noexcept nogil:
    cdef int cell, tile, blank = rank // space.orders
    cdef uint64_t order = unrank_order(space, space.tiles, rank % space.orders, blank)
    for cell in range(space.tiles + 1):
        if cell == blank:
            homes[cell] = space.goal_blank
        else:
            tile = order & 15
            homes[cell] = tile + (tile >= space.goal_blank)
            order >>= 4


cdef inline int board_steps(
    const Boards* space, int tiles, uint32_t rank, uint32_t* ranks, uint8_t* ways_back
) noexcept nogil:
    """List the boards one move away, each with the move that returns from it."""
    cdef int move, count = 0, blank = rank // space.orders
    cdef uint32_t order_rank = rank % space.orders, moved
    cdef uint64_t order = unrank_order(space, tiles, order_rank, blank)
    for move in range(4):
        if space.legal[blank] >> move & 1:
            moved = order_rank
            if move < LEFT:
                moved = rank_order(space, tiles, slide_vertically(space, order, blank, move))
            ranks[count] = (blank + cell_step(space.cols, move)) * space.orders + moved
            ways_back[count] = move ^ 1
            count += 1
    return count
