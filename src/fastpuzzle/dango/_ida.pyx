"""An IDA* kernel for dango, with a transposition table (Reinefeld and Marsland 1994).

The heuristic. A ball is settled if it and all below it are as in the goal; every other ball moves.
It moves only once if it goes straight to its last place, on another skewer. The balls that do so
from skewer s to skewer t leave s from the top and fill t from the bottom, so they are at most a
longest common subsequence of the two: `direct[s][t]`. They also need t cleared of its unsettled
balls before s is, so around any cycle of skewers one of these groups must move twice.

Moves are tried in order, and a position is dropped only if it was reached before by a shorter
path, or by an equally long one in this iteration. So a table of any size gives the same moves.
"""

import numpy as np

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from fastpuzzle._native.memory cimport allocate, first_item
from fastpuzzle._native.platform cimport lowest_bit, popcount
from fastpuzzle._search.ida cimport EXHAUSTED, FOUND, HALTED, Iteration, Kernel
from fastpuzzle.dango._rules cimport MAX_BALLS, MAX_SKEWERS, can_drop, can_lift, move_code

from fastpuzzle._runtime.memory import charge, reserve_pages


cdef enum:
    MAX_KEY_WORDS = 128
    FIRST_SLOTS = 1 << 10
    LEAST_PAGED_BYTES = 1 << 19
    MAX_TABLE_BYTES = 513 << 20  # 512 MB of slots, and those at the end that probes run into
    NODES_BETWEEN_REQUESTS = 1 << 20  # for memory, which other searches may have given back
    PROBES = 8
    NODES_BETWEEN_POLLS = 4096


cdef struct DangoNode:
    int skewers, unsettled
    uint8_t capacity[MAX_SKEWERS]
    uint8_t height[MAX_SKEWERS]
    uint8_t settled[MAX_SKEWERS]
    uint8_t goal_height[MAX_SKEWERS]
    uint8_t balls[MAX_SKEWERS][MAX_BALLS]
    uint8_t goal[MAX_SKEWERS][MAX_BALLS]
    uint64_t places[MAX_BALLS][MAX_SKEWERS]  # of a colour on a goal skewer; bit 0 is the top
    uint64_t open_places[MAX_SKEWERS]  # those above the settled balls
    # [s][height][t]: bit-parallel common subsequences of the unsettled balls of s and goal skewer
    # t, both read backwards. A set bit marks a place of t at which the length grows.
    uint64_t matches[MAX_SKEWERS][MAX_BALLS + 1][MAX_SKEWERS]
    int key_words
    uint64_t key[MAX_KEY_WORDS]  # every slot of every skewer, packed
    uint8_t key_word[MAX_SKEWERS][MAX_BALLS]
    uint8_t key_shift[MAX_SKEWERS][MAX_BALLS]


cdef inline void put(DangoNode* position, int skewer, int colour) noexcept nogil:
    cdef int other, height = position.height[skewer]
    cdef uint64_t rest, hits
    position.balls[skewer][height] = colour
    position.height[skewer] = height + 1
    position.key[position.key_word[skewer][height]] ^= (
        <uint64_t>(colour + 1) << position.key_shift[skewer][height])
    if (position.settled[skewer] == height < position.goal_height[skewer]
            and position.goal[skewer][height] == colour):
        position.settled[skewer] += 1
        position.open_places[skewer] >>= 1
        for other in range(position.skewers):
            position.matches[skewer][height + 1][other] = 0
        return
    position.unsettled += 1
    for other in range(position.skewers):
        rest = ~position.matches[skewer][height][other]
        hits = rest & position.places[colour][other]
        position.matches[skewer][height + 1][other] = ~((rest + hits) | (rest - hits))


cdef inline int take(DangoNode* position, int skewer) noexcept nogil:
    cdef int height = position.height[skewer] - 1
    cdef int colour = position.balls[skewer][height]
    position.height[skewer] = height
    position.key[position.key_word[skewer][height]] ^= (
        <uint64_t>(colour + 1) << position.key_shift[skewer][height])
    if position.settled[skewer] > height:
        position.settled[skewer] = height
        position.open_places[skewer] = position.open_places[skewer] << 1 | 1
    else:
        position.unsettled -= 1
    return colour


cdef inline int heuristic(const DangoNode* position) noexcept nogil:
    """Return a lower bound on the moves left. It is 0 only at the goal."""
    cdef int direct[MAX_SKEWERS][MAX_SKEWERS]
    cdef uint32_t arcs[MAX_SKEWERS]
    cdef int arriving[MAX_SKEWERS]
    cdef int source, target, count, leaving, total = 0, by_source = 0, by_target = 0
    cdef int skewers = position.skewers
    cdef const uint64_t* matches
    for target in range(skewers):
        arriving[target] = 0
    for source in range(skewers):
        matches = position.matches[source][position.height[source]]
        leaving = arcs[source] = 0
        for target in range(skewers):
            count = popcount(matches[target] & position.open_places[target]) * (target != source)
            direct[source][target] = count
            arcs[source] |= (count > 0) << target
            leaving += count
            arriving[target] += count
        total += leaving
        by_source += min(leaving, position.height[source] - position.settled[source])
    for target in range(skewers):
        by_target += min(arriving[target], position.goal_height[target] - position.settled[target])
    total -= break_cycles(skewers, direct, arcs)
    return 2 * position.unsettled - min(total, by_source, by_target)


cdef inline int break_cycles(
    int skewers, int[][MAX_SKEWERS] direct, uint32_t* arcs
) noexcept nogil:
    """How many balls lie on cycles that share none, found greedily with pairs first."""
    cdef int trail[MAX_SKEWERS + 1]
    cdef int source, target, shared, length, first, step, total = 0
    cdef uint32_t targets, on_trail, alive = 0
    for source in range(skewers):
        targets = arcs[source] >> source << source
        while targets:
            target = lowest_bit(targets)
            targets &= targets - 1
            shared = min(direct[source][target], direct[target][source])
            total += shared
            use_arc(direct, arcs, source, target, shared)
            use_arc(direct, arcs, target, source, shared)
        alive |= (arcs[source] != 0) << source
    while popcount(alive) > 2:
        source, length, on_trail = lowest_bit(alive), 0, 0
        while arcs[source] & alive and not arcs[source] & on_trail:
            trail[length] = source
            length += 1
            on_trail |= 1 << source
            source = lowest_bit(arcs[source] & alive)
        if not arcs[source] & alive:
            alive ^= 1 << source
            continue
        first = length - 1
        while not arcs[source] >> trail[first] & 1:
            first -= 1
        trail[length], trail[length + 1] = source, trail[first]
        shared = MAX_BALLS
        for step in range(first, length + 1):
            shared = min(shared, direct[trail[step]][trail[step + 1]])
        for step in range(first, length + 1):
            use_arc(direct, arcs, trail[step], trail[step + 1], shared)
        total += shared
    return total


cdef inline void use_arc(
    int[][MAX_SKEWERS] direct, uint32_t* arcs, int source, int target, int balls
) noexcept nogil:
    direct[source][target] -= balls
    arcs[source] &= ~((direct[source][target] == 0) << target)


cdef inline uint64_t hash_key(const uint64_t* key, int words) noexcept nogil:
    cdef uint64_t mixed = 0
    cdef int word
    for word in range(words):
        mixed = (mixed ^ mixed >> 32 ^ key[word]) * 0x9E3779B97F4A7C15ULL
    return (mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15ULL >> 32


@cython.final
cdef class DangoKernel(Kernel):
    """The kernel for one goal. Its states are positions that can reach that goal."""

    cdef bytes capacities, goal
    cdef DangoNode* position
    cdef int threshold
    cdef uint8_t* path
    cdef double deadline
    # Each slot of the table is a key, then (threshold + 1 << 16 | depth); 0 there means free.
    cdef uint64_t* table
    cdef int64_t slots, filled
    cdef list memory
    cdef object table_memory
    cdef int64_t next_poll, next_request

    def __cinit__(self, token, budget, bytes capacities not None, bytes goal not None):
        self.memory, self.capacities, self.goal = [], capacities, goal
        self.position = <DangoNode*>allocate(self.memory, sizeof(DangoNode), False)
        charge(self.memory[0], sizeof(DangoNode) + 2 * LEAST_PAGED_BYTES)  # with the first tables

    cdef int start(self, const void* state, int slot) except -1 nogil:
        with gil:
            set_up(self.position, self.capacities, len(self.capacities), <uint8_t*>state, self.goal)
            self.slots = self.filled = 0
            self.move_table(FIRST_SLOTS, np.zeros(self.table_bytes(FIRST_SLOTS) // 8, np.uint64))
        return heuristic(self.position)

    cdef int iterate(self, Iteration* iteration) except -1 nogil:
        self.threshold, self.path = iteration.threshold, iteration.path
        self.deadline = iteration.deadline
        self.is_new(0)
        cdef int outcome = self.descend(0, -1, -1)
        iteration.threshold += outcome == EXHAUSTED
        return outcome

    cdef int descend(self, int depth, int last_source, int last_target) except -1 nogil:
        cdef DangoNode* position = self.position
        cdef int source, target, colour, outcome
        if self.nodes >= self.next_poll:
            self.next_poll = self.nodes + NODES_BETWEEN_POLLS
            if self.nodes >= self.budget or self.token.reached(self.deadline):
                return HALTED
        for source in range(position.skewers):
            # No shortest path moves one ball twice running.
            if source == last_target or not can_lift(position.height, source):
                continue
            colour = take(position, source)
            for target in range(position.skewers):
                if not can_drop(position.height, position.capacity, source, target):
                    continue
                # Moves on four different skewers commute, and the other order comes earlier.
                if source < last_source and target != last_source and target != last_target:
                    continue
                put(position, target, colour)
                self.nodes += 1
                if depth + 1 + heuristic(position) <= self.threshold and self.is_new(depth + 1):
                    self.path[depth] = move_code(source, target)
                    outcome = FOUND
                    if position.unsettled:
                        outcome = self.descend(depth + 1, source, target)
                    if outcome != EXHAUSTED:
                        return outcome
                take(position, target)
            put(position, source, colour)
        return EXHAUSTED

    cdef inline int is_new(self, int depth) except -1 nogil:
        """Note the position, and say whether it must be searched at this depth."""
        cdef int words = self.position.key_words
        cdef uint64_t mark = <uint64_t>(self.threshold + 1) << 16 | depth
        cdef uint64_t* slot = self.find_slot(self.position.key)
        if not slot[words]:
            self.filled += 1
        elif same_key(slot, self.position.key, words):
            if slot[words] == mark or <uint16_t>slot[words] < depth:
                return False
        memcpy(slot, self.position.key, 8 * words)
        slot[words] = mark
        if 2 * self.filled > self.slots and self.nodes >= self.next_request:
            with gil:
                if not self.double_table():
                    self.next_request = self.nodes + NODES_BETWEEN_REQUESTS
        return True

    cdef inline uint64_t* find_slot(self, const uint64_t* key) noexcept nogil:
        """Return the key's slot, else a free one, else the deepest nearby, which saves least."""
        cdef int _, words = self.position.key_words
        cdef uint64_t home = hash_key(key, words) * self.slots >> 32
        cdef uint64_t* slot = self.table + home * (words + 1)
        cdef uint64_t* deepest = slot
        for _ in range(PROBES):
            if not slot[words] or same_key(slot, key, words):
                return slot
            if <uint16_t>slot[words] > <uint16_t>deepest[words]:
                deepest = slot
            slot += words + 1
        return deepest

    cdef bint double_table(self) except -1:
        """Returns False if the search must go on in the table that it has."""
        cdef int64_t size = self.table_bytes(2 * self.slots)
        if size < LEAST_PAGED_BYTES:
            pages = np.zeros(size // 8, np.uint64)
        elif size > MAX_TABLE_BYTES or (pages := reserve_pages(size)) is None:
            return False
        self.move_table(2 * self.slots, pages)
        return True

    cdef int64_t table_bytes(self, int64_t slots) noexcept:
        return 8 * (slots + PROBES) * (self.position.key_words + 1)

    cdef move_table(self, int64_t slots, zeros):
        cdef int words = self.position.key_words
        cdef uint64_t* old = self.table
        cdef int64_t index, old_slots = self.slots
        self.table = <uint64_t*>first_item(zeros)
        self.slots = slots
        with nogil:
            for index in range(old_slots and old_slots + PROBES):
                if old[words]:
                    memcpy(self.find_slot(old), old, 8 * (words + 1))
                old += words + 1
                if index & 0xFFFF == 0xFFFF and self.token.reached(self.deadline):
                    break  # forgetting positions is safe, and the search is about to end
        self.table_memory = zeros


cdef inline bint same_key(const uint64_t* first, const uint64_t* second, int words) noexcept nogil:
    cdef int word
    for word in range(words):
        if first[word] != second[word]:
            return False
    return True


cdef set_up(
    DangoNode* position, const uint8_t* capacities, int skewers, const uint8_t* start,
    const uint8_t* goal,
):
    cdef const uint8_t* start_balls = start + skewers
    cdef const uint8_t* goal_balls = goal + skewers
    cdef int skewer, height, colour, colours = 1, word = 0, shift = 0
    memset(position.places, 0, sizeof(position.places))
    memset(position.key, 0, sizeof(position.key))
    position.skewers, position.unsettled = skewers, 0
    for skewer in range(skewers):
        position.capacity[skewer], position.goal_height[skewer] = capacities[skewer], goal[skewer]
        position.height[skewer] = position.settled[skewer] = position.open_places[skewer] = 0
        memset(position.matches[skewer][0], 0, 8 * MAX_SKEWERS)
        for height in range(goal[skewer]):
            colour = position.goal[skewer][height] = goal_balls[height]
            colours = max(colours, colour + 1)
            position.places[colour][skewer] |= 1ULL << (goal[skewer] - 1 - height)
            position.open_places[skewer] |= 1ULL << height
        goal_balls += goal[skewer]
    cdef int bits = (<object>colours).bit_length()
    for skewer in range(skewers):
        for height in range(capacities[skewer]):
            if shift + bits > 64:
                word, shift = word + 1, 0
            position.key_word[skewer][height], position.key_shift[skewer][height] = word, shift
            shift += bits
        for height in range(start[skewer]):
            put(position, skewer, start_balls[height])
        start_balls += start[skewer]
    position.key_words = word + 1
