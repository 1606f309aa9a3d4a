# The heuristic of additive pattern databases: the larger of two partitions' sums.
#
# A partition divides the tiles into groups, and each group has a look-up: its database, and the
# symmetry that lays the board on it. Moves are always made and ordered on the board as given.
#
# An entry tells only whether a move leads closer or further. So a search carries each distance
# from node to node, and those of its root are found here, by walking downhill to the goal.

from libc.stdint cimport uint8_t, uint16_t, uint32_t

from fastpuzzle._native.memory cimport first_item
from fastpuzzle._native.platform cimport lowest_bit, popcount, prefetch
from fastpuzzle.slide._search.pdb.index cimport (
    MAX_PDB_CELLS, Index, PatternIndex, block_of, region_of, rotated, rotation_for, row_of,
)
from fastpuzzle.slide._rules cimport DOWN, LEFT, RIGHT, UP, cell_step


cdef enum:
    PARTITIONS = 2
    MAX_LOOKUPS = 8
    LONGEST_WALK = 255


cdef struct Placement:  # of one group's tiles, in its database's cells
    uint32_t combination
    uint32_t permutation  # | place 7: 3 | ... | place 0: 3 |
    int blank
    int distance


cdef struct LookupData:
    const uint8_t* bits
    const Index* index
    uint32_t goal_combination
    uint32_t dark_cells  # as on a chessboard, where each move changes a tile's colour
    uint32_t goal_permutation, goal_region
    uint8_t table_cell[MAX_PDB_CELLS]  # for each cell of the board
    uint8_t tile_of[MAX_PDB_CELLS]  # by a goal cell in the database's cells
    # By tile and direction: the cells from which a slide that way brings it nearer its goal cell.
    uint32_t goalward[8][4]


cdef struct PatternHeuristic:
    int cells, goal_blank, lookup_count
    LookupData lookups[MAX_LOOKUPS]  # the first partition's, then the second's


cdef inline add_lookup(
    PatternHeuristic* heuristic, PatternIndex layout, table, tuple goal_cells, tuple table_cells
):
    if table.nbytes != layout.size:
        raise ValueError("the database does not fit its index")
    cdef LookupData* lookup = &heuristic.lookups[heuristic.lookup_count]
    cdef int cell, tile, goal_cell, cols = layout.cols
    heuristic.lookup_count += 1
    lookup.bits, lookup.index = <uint8_t*>first_item(table), &layout.index
    for cell in range(heuristic.cells):
        lookup.table_cell[cell] = table_cells[cell]
        lookup.dark_cells |= ((cell // cols + cell % cols) & 1) << cell
    for tile, goal_cell in enumerate(sorted([table_cells[cell] for cell in goal_cells])):
        lookup.goal_combination |= 1U << goal_cell
        lookup.tile_of[goal_cell] = tile
        for cell in range(heuristic.cells):
            lookup.goalward[tile][UP] |= (cell // cols > goal_cell // cols) << cell
            lookup.goalward[tile][DOWN] |= (cell // cols < goal_cell // cols) << cell
            lookup.goalward[tile][LEFT] |= (cell % cols > goal_cell % cols) << cell
            lookup.goalward[tile][RIGHT] |= (cell % cols < goal_cell % cols) << cell
    lookup.goal_permutation = 0o76543210 & ((1 << 3 * layout.tiles) - 1)
    lookup.goal_region = region_of(
        lookup.index, lookup.goal_combination, lookup.table_cell[heuristic.goal_blank])


cdef struct Walk:  # downhill in one database
    Placement at  # its distance counts the steps so far
    int distance_bits  # the true distance, modulo 4
    uint8_t tile_in[MAX_PDB_CELLS]
    uint32_t goalward[4]  # by direction: the cells whose tiles have that way to go
    # The cells whose tiles are yet to be tried, by `guess_direction`; the goalward ones first.
    uint32_t guesses[8]
    Placement tried
    int target
    uint32_t entry


cdef inline int guess_direction(int guess) noexcept nogil:
    """Sideways slides come first, as their entries lie near the last."""
    return (guess & 3) ^ LEFT


cdef inline uint32_t entry_of(const LookupData* lookup, const Placement* placed) noexcept nogil:
    cdef uint32_t entry = row_of(lookup.index, placed.permutation) * lookup.index.row_bits + (
        block_of(lookup.index, placed.combination, placed.blank))
    prefetch(lookup.bits + (entry >> 3))
    return entry


cdef inline int bit_at(const LookupData* lookup, uint32_t entry) noexcept nogil:
    return lookup.bits[entry >> 3] >> (entry & 7) & 1


cdef inline void put_tile(const LookupData* lookup, Walk* walk, int tile, int cell) noexcept nogil:
    cdef int direction
    walk.tile_in[cell] = tile
    for direction in range(4):
        walk.goalward[direction] ^= (
            walk.goalward[direction] ^ lookup.goalward[tile][direction]) & 1U << cell


cdef inline void begin_walk(
    const LookupData* lookup, Walk* walk, int cells, const uint16_t* goal_cells, int blank
) noexcept nogil:
    cdef uint8_t goal_in[MAX_PDB_CELLS]
    cdef uint32_t rest, combination = 0, permutation = 0
    cdef int cell, goal_cell, shift = 0
    for cell in range(cells):
        goal_cell = goal_in[lookup.table_cell[cell]] = lookup.table_cell[goal_cells[cell]]
        combination |= (lookup.goal_combination >> goal_cell & 1) << lookup.table_cell[cell]
    walk.goalward[UP] = walk.goalward[DOWN] = walk.goalward[LEFT] = walk.goalward[RIGHT] = 0
    rest = combination
    while rest:
        cell = lowest_bit(rest)
        rest &= rest - 1
        put_tile(lookup, walk, lookup.tile_of[goal_in[cell]], cell)
        permutation |= <uint32_t>walk.tile_in[cell] << shift
        shift += 3
    walk.at = Placement(combination, permutation, lookup.table_cell[blank], 0)
    walk.entry = entry_of(lookup, &walk.at)


cdef inline bint list_guesses(const LookupData* lookup, Walk* walk) noexcept nogil:
    """List the slides that may lead closer. Returns False at the goal."""
    cdef const Index* index = lookup.index
    cdef uint32_t sources, region = region_of(index, walk.at.combination, walk.at.blank)
    cdef uint32_t slides[4]
    cdef int guess
    slides[UP], slides[DOWN] = region << index.cols, region >> index.cols
    slides[LEFT] = (region & index.not_last_col) << 1
    slides[RIGHT] = (region & index.not_first_col) >> 1
    for guess in range(4):
        sources = slides[guess_direction(guess)] & walk.at.combination
        walk.guesses[guess] = sources & walk.goalward[guess_direction(guess)]
        walk.guesses[4 + guess] = sources ^ walk.guesses[guess]
    return not (walk.at.combination == lookup.goal_combination
                and walk.at.permutation == lookup.goal_permutation and region == lookup.goal_region)


cdef inline bint try_next_guess(const LookupData* lookup, Walk* walk) noexcept nogil:
    """Start fetching the entry of the next guess. Returns False if none is left."""
    cdef uint32_t left = 0
    cdef int guess
    for guess in range(8):
        left |= (walk.guesses[guess] != 0) << guess
    if not left:
        return False
    guess = lowest_bit(left)
    cdef int source = lowest_bit(walk.guesses[guess])
    walk.guesses[guess] ^= 1U << source
    walk.target = source + cell_step(lookup.index.cols, guess_direction(guess))
    cdef uint32_t before = walk.at.combination, after = before ^ 1U << source ^ 1U << walk.target
    cdef uint32_t permutation = walk.at.permutation
    if guess_direction(guess) < LEFT:
        permutation = rotated(lookup.index, permutation, rotation_for(
            before, after, (1U << source) - 1, (1U << walk.target) - 1))
    walk.tried = Placement(after, permutation, source, walk.at.distance + 1)
    walk.entry = entry_of(lookup, &walk.tried)
    return True


cdef inline bint evaluate(
    const PatternHeuristic* heuristic, const uint16_t* goal_cells, int blank, Placement* placed
) noexcept nogil:
    """Find each group's placement and distance. The walks take turns, to overlap cache misses.

    Returns False if a walk does not end, which only a damaged database can cause.
    """
    cdef Walk walks[MAX_LOOKUPS]
    cdef Walk* walk
    cdef const LookupData* lookup
    cdef int number, count = heuristic.lookup_count
    cdef uint32_t walking = 0
    for number in range(count):
        begin_walk(&heuristic.lookups[number], &walks[number], heuristic.cells, goal_cells, blank)
    for number in range(count):
        lookup = &heuristic.lookups[number]
        walk = &walks[number]
        placed[number] = walk.at
        walk.distance_bits = 2 * bit_at(lookup, walk.entry) | (
            popcount((walk.at.combination ^ lookup.goal_combination) & lookup.dark_cells) & 1)
        if list_guesses(lookup, walk):
            walking |= try_next_guess(lookup, walk) << number
    while walking:
        for number in range(count):
            if not walking >> number & 1:
                continue
            lookup = &heuristic.lookups[number]
            walk = &walks[number]
            if bit_at(lookup, walk.entry) == (walk.distance_bits - 1) >> 1 & 1:
                put_tile(lookup, walk, walk.tile_in[walk.tried.blank], walk.target)
                walk.at, walk.distance_bits = walk.tried, (walk.distance_bits - 1) & 3
                if not list_guesses(lookup, walk):
                    placed[number].distance = walk.at.distance
                    walking ^= 1U << number
                    continue
            if walk.at.distance == LONGEST_WALK or not try_next_guess(lookup, walk):
                return False
    return True
