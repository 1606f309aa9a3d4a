"""Distances between all pairs of dango positions.

Renaming colours that are equally many, and swapping skewers that are equally tall, changes no
distance. So one position of each orbit is searched from, and up to 64 of them at a time: each
state has a word, with a bit for every search that has reached it. That is multi-source
breadth-first search (Then et al. 2014).
"""

import numpy as np

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from fastpuzzle._core cimport Skewers, SkewerSpace, rank_position, skewer_steps, unrank_position
from fastpuzzle._native.memory cimport first_item
from fastpuzzle._native.platform cimport popcount
from fastpuzzle._runtime.cancel cimport CancelToken
from fastpuzzle.dango._rules cimport MAX_BALLS, MAX_SKEWERS, MAX_STEPS

ctypedef fused Sources:
    uint8_t
    uint64_t

cdef enum:
    POLL_MASK = 0x3FFF


cdef struct Swap:
    uint8_t of_skewers, first, second


cdef uint32_t swapped(const Skewers* space, const uint8_t* position, Swap swap) noexcept nogil:
    cdef uint8_t image[MAX_SKEWERS + MAX_BALLS]
    cdef int starts[MAX_SKEWERS]
    cdef int skewer, source, place = space.count
    memcpy(image, position, space.count + space.balls)
    if not swap.of_skewers:
        for place in range(space.count, space.count + space.balls):
            if image[place] == swap.first or image[place] == swap.second:
                image[place] ^= swap.first ^ swap.second
        return rank_position(space, image)
    for skewer in range(space.count):
        starts[skewer] = place
        place += position[skewer]
    place = space.count
    for skewer in range(space.count):
        source = skewer
        if skewer == swap.first or skewer == swap.second:
            source ^= swap.first ^ swap.second
        image[skewer] = position[source]
        memcpy(image + place, position + starts[source], position[source])
        place += position[source]
    return rank_position(space, image)


def images(SkewerSpace space not None, const uint8_t[:, ::1] swaps, const uint32_t[::1] ranks):
    """[swap, rank]. A swap is (whether of skewers, one of them or one colour, the other)."""
    found = np.empty((swaps.shape[0], ranks.shape[0]), np.uint32)
    cdef uint32_t[:, ::1] out = found
    cdef uint8_t position[MAX_SKEWERS + MAX_BALLS]
    cdef Py_ssize_t swap, index
    with nogil:
        for index in range(ranks.shape[0]):
            unrank_position(&space.skewers, ranks[index], position)
            for swap in range(swaps.shape[0]):
                out[swap, index] = swapped(&space.skewers, position, (<Swap*>&swaps[swap, 0])[0])
    return found


def find_orbits(
    SkewerSpace space not None, const uint8_t[:, ::1] swaps, CancelToken token not None,
    double deadline,
):
    """All ranks, orbit by orbit, and where each orbit starts; None if time runs out."""
    members = np.empty(space.size, np.uint32)
    marks = np.zeros(space.size, np.uint8)
    cdef uint32_t[::1] queue = members
    cdef uint8_t[::1] seen = marks
    cdef uint8_t position[MAX_SKEWERS + MAX_BALLS]
    cdef uint32_t image, head = 0, tail = 0, rank = 0
    cdef Py_ssize_t swap
    starts = []
    while head < space.size:
        while seen[rank]:
            rank += 1
        starts.append(tail)
        seen[rank], queue[tail] = True, rank
        tail += 1
        with nogil:
            while head < tail and not (head & POLL_MASK == POLL_MASK and token.reached(deadline)):
                unrank_position(&space.skewers, queue[head], position)
                head += 1
                for swap in range(swaps.shape[0]):
                    image = swapped(&space.skewers, position, (<Swap*>&swaps[swap, 0])[0])
                    if not seen[image]:
                        seen[image], queue[tail] = True, image
                        tail += 1
        if head < tail:
            token.check()
            return None
    return members, np.array([*starts, tail], np.int64)


cdef bint push(
    Skewers* space, const uint32_t[:, ::1] beside, size_t size, const Sources* frontier,
    Sources* reached, CancelToken token, double deadline,
) noexcept nogil:
    cdef uint32_t ranks[MAX_STEPS]
    cdef uint8_t ways_back[MAX_STEPS]
    cdef size_t rank
    cdef int step
    for rank in range(size):
        if rank & POLL_MASK == 0 and token.reached(deadline):
            return False
        if frontier[rank] and beside.shape[0]:
            for step in range(beside.shape[1]):
                reached[beside[rank, step]] |= frontier[rank]
        elif frontier[rank]:
            for step in range(skewer_steps(space, rank, ranks, ways_back)):
                reached[ranks[step]] |= frontier[rank]
    return True


cdef void settle(
    size_t size, Sources* seen, Sources* reached, const uint64_t[::1] classes, int64_t[::1] counts
) noexcept nogil:
    cdef size_t rank
    cdef Py_ssize_t kind
    for rank in range(size):
        reached[rank] &= ~seen[rank]
        if reached[rank]:
            seen[rank] |= reached[rank]
            for kind in range(classes.shape[0]):
                counts[kind] += popcount(reached[rank] & classes[kind])


@cython.final
cdef class MultiSearch:
    """Searches from several sources at once: at most 8, or at most 64 at eight times the memory.

    `beside` has every rank's neighbours, or no rows if they are to be worked out each time.

    Attributes:
        frontier: for each rank, a bit for each source from which it is `depth` away.
    """

    cdef SkewerSpace space
    cdef object seen, spare, classes
    cdef const uint32_t[:, ::1] beside
    cdef list weights
    cdef readonly object frontier
    cdef readonly int depth

    def __cinit__(self, SkewerSpace space not None, list sources, list weights, beside):
        if len(sources) > 64:
            raise ValueError("too many sources")
        dtype = np.uint8 if len(sources) <= 8 else np.uint64
        self.space, self.frontier = space, np.zeros(space.size, dtype)
        self.frontier[sources] = dtype(1) << np.arange(len(sources), dtype=dtype)
        self.beside = beside
        self.seen, self.spare = self.frontier.copy(), np.empty_like(self.frontier)
        classes = dict.fromkeys(weights, 0)
        for lane, weight in enumerate(weights):
            classes[weight] |= 1 << <object>lane
        self.weights, self.classes = list(classes), np.array(list(classes.values()), np.uint64)

    def advance(self, CancelToken token not None, double deadline):
        """The weighted number of pairs one further away, or None if time ran out.

        If there are none, the frontier stays as it is.
        """
        self.spare.fill(0)
        counts = np.zeros(len(self.weights), np.int64)
        cdef Skewers skewers = self.space.skewers
        cdef const uint64_t[::1] classes = self.classes
        cdef int64_t[::1] out = counts
        cdef void* frontier = first_item(self.frontier)
        cdef void* reached = first_item(self.spare)
        cdef void* seen = first_item(self.seen)
        cdef size_t size = self.space.size
        cdef bint done, narrow = self.frontier.itemsize == 1
        with nogil:
            if narrow:
                done = push(
                    &skewers, self.beside, size, <uint8_t*>frontier, <uint8_t*>reached,
                    token, deadline)
                if done:
                    settle(size, <uint8_t*>seen, <uint8_t*>reached, classes, out)
            else:
                done = push(
                    &skewers, self.beside, size, <uint64_t*>frontier, <uint64_t*>reached,
                    token, deadline)
                if done:
                    settle(size, <uint64_t*>seen, <uint64_t*>reached, classes, out)
        token.check()
        if not done:
            return None
        total = sum([weight * count for weight, count in zip(self.weights, counts.tolist())])
        if total:
            self.frontier, self.spare, self.depth = self.spare, self.frontier, self.depth + 1
        return total
