# The rules of dango for kernels. _rules.py has the same for Python.
#
# Kernels see a position as bytes: each skewer's height, then the balls' colours, skewer by skewer
# and bottom first.

from libc.stdint cimport uint8_t


cdef enum:
    MAX_SKEWERS = 16
    MAX_BALLS = 64
    MAX_STEPS = MAX_SKEWERS * (MAX_SKEWERS - 1)


cdef inline bint can_lift(const uint8_t* heights, int source) noexcept nogil:
    return heights[source] > 0


cdef inline bint can_drop(
    const uint8_t* heights, const uint8_t* capacities, int source, int target
) noexcept nogil:
    return target != source and heights[target] < capacities[target]


cdef inline uint8_t move_code(int source, int target) noexcept nogil:
    return source << 4 | target


cdef inline void make_move(uint8_t* position, int skewers, uint8_t code) noexcept nogil:
    """The move must be legal."""
    cdef int skewer, source = code >> 4, target = code & 15
    cdef int place = skewers - 1, to_place = skewers - (target > source)
    for skewer in range(skewers):
        place += position[skewer] * (skewer <= source)
        to_place += position[skewer] * (skewer <= target)
    cdef int step = 1 if to_place > place else -1
    cdef uint8_t ball = position[place]
    while place != to_place:
        position[place] = position[place + step]
        place += step
    position[place] = ball
    position[source] -= 1
    position[target] += 1
