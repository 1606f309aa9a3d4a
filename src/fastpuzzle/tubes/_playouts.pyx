"""Random plays of a level by a simple policy, which measure its difficulty.

The policy is in docs/reference/tubes.md. Every play ends, as each move lowers the number of runs,
or frees a run from another colour, or gathers a colour further in a plain tube, or puts it into a
final one.
"""

from libc.stdint cimport uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastpuzzle._native.platform cimport lowest_bit
from fastpuzzle._runtime.block cimport Block
from fastpuzzle.tubes._rules cimport (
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
    scrambled,
)


def count_stuck(bytes start not None, bytes capacities not None, int plays):
    """Count the plays that get stuck. The random numbers are the same in every call."""
    cdef Level level
    cdef Block contents = Block(max_contents(start, capacities) * sizeof(Content))
    cdef uint16_t position[MAX_TUBES]
    cdef uint16_t moves[MAX_TUBES * MAX_TUBES]
    cdef uint64_t draws = 0
    cdef int _play, count, move, stuck = 0
    level.contents = <Content*>contents.data
    read_level(&level, start, capacities, True)
    with nogil:
        for _play in range(plays):
            memcpy(position, level.start, sizeof(position))
            while count := list_moves(&level, position, moves):
                draws += 1
                move = moves[<uint64_t>scrambled(draws) * count >> 32]
                make_move(&level, &position[move >> 5], &position[move & 31])
            stuck += bound(&level, position) > 0
    return stuck


cdef int list_moves(const Level* level, const uint16_t* position, uint16_t* moves) noexcept nogil:
    """List the moves that the policy chooses among, and return their number."""
    cdef uint32_t open_to[MAX_TUBES + 1]  # by colour: a bit for each tube
    cdef uint32_t targets
    cdef const Content* lifted
    cdef int source, target, into_empty, count = 0
    memset(open_to, 0, sizeof(open_to))
    for target in range(level.tubes):
        lifted = &level.contents[position[target]]
        open_to[lifted.colour] |= <uint32_t>(lifted.room > 0) << target
    for into_empty in range(2):  # onto the same colour, and only otherwise into empty tubes
        for source in range(level.tubes):
            lifted = &level.contents[position[source]]
            targets = open_to[NO_COLOUR if into_empty else lifted.colour] & ~(1U << source)
            while targets and lifted.run:
                target, targets = lowest_bit(targets), targets & targets - 1
                moves[count] = move_code(source, target)
                count += is_progress(level, lifted, &level.contents[position[target]])
        if count:
            break
    return count


cdef inline bint is_progress(
    const Level* level, const Content* lifted, const Content* covered
) noexcept nogil:
    cdef bint is_plain = is_empty(lifted.below)
    if not covered.run:
        return covered.room >= lifted.run and not (is_plain and (
            lifted.credit or covered.room != level.final_capacity[lifted.colour]))
    return covered.room >= lifted.run or (
        is_empty(covered.below) and not (is_plain and lifted.run > covered.run))
