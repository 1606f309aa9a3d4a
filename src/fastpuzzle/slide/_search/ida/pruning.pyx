"""Finite-state pruning (Taylor and Korf 1993): an automaton that rejects redundant move strings.

A string is redundant if a shorter one, or an equally long and earlier one, has the same effect
and stays inside its bounding box, so that it is legal wherever the first is. The first shortest
solution therefore contains no redundant string.
"""

from functools import cache

import numpy as np

from libc.math cimport INFINITY
from libc.stdint cimport int8_t, int32_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcmp

from fastpuzzle.slide._rules cimport DOWN, LEFT, RIGHT, UP, cell_step
from fastpuzzle._native.memory cimport first_item, allocate
from fastpuzzle._native.platform cimport prefetch
from fastpuzzle._runtime.cancel cimport CancelToken


cdef enum:
    LONGEST = 14
    SIDE = 2 * LONGEST + 1
    CENTRE = LONGEST * SIDE + LONGEST
    ABSENT = 0  # the empty string is no string's child
    REDUNDANT = -1
    LOOK_AHEAD = 4  # strings, whose slots in the hash table are fetched early


cdef struct String:
    uint64_t effect  # a hash
    uint32_t moves  # two bits each, the first lowest
    int32_t child[4]
    int32_t parent, suffix  # without the last move, and without the first
    int32_t state  # of the automaton, if the string begins a redundant one
    int8_t length, row, col
    int8_t reach[4]  # how far the blank has been from its start, in each direction


cdef struct Plane:
    uint16_t tiles[SIDE * SIDE]


cdef struct Trie:
    String* strings
    int count
    int32_t* by_effect
    uint64_t slot_mask
    Plane plane, other


cdef inline uint64_t mixed(uint64_t tile, uint64_t cell) noexcept nogil:
    cdef uint64_t word = (tile << 16 | cell) * 0x9E3779B97F4A7C15ULL
    return (word ^ word >> 29) * 0xBF58476D1CE4E5B9ULL


cdef uint64_t effect_of(const String* string, int move) noexcept nogil:
    """Hash the effect of the string and one more move. That move's tile is traced to its start."""
    cdef int blank = CENTRE + string.row * SIDE + string.col, cell = blank + cell_step(SIDE, move)
    cdef int step, before, after = blank, tile = cell
    for step in range(string.length - 1, -1, -1):
        before = after - cell_step(SIDE, string.moves >> 2 * step & 3)
        tile, after = after if tile == before else tile, before
    return string.effect + mixed(tile, blank) - mixed(tile, cell)


cdef void play(Plane* plane, const String* string) noexcept nogil:
    cdef int step, cell, blank = CENTRE
    for step in range(string.length):
        cell = blank + cell_step(SIDE, string.moves >> 2 * step & 3)
        plane.tiles[blank], plane.tiles[cell], blank = plane.tiles[cell], CENTRE, cell


cdef void restore(Plane* plane, const String* string) noexcept nogil:
    cdef int step, cell = CENTRE
    plane.tiles[cell] = cell
    for step in range(string.length):
        cell += cell_step(SIDE, string.moves >> 2 * step & 3)
        plane.tiles[cell] = cell


cdef bint replaces(Trie* trie, const String* earlier, const String* played) noexcept nogil:
    cdef int move
    if earlier.effect != played.effect:
        return False
    for move in range(4):
        if earlier.reach[move] > played.reach[move]:
            return False
    play(&trie.other, earlier)  # equal hashes are no proof
    play(&trie.plane, played)
    cdef bint same = memcmp(&trie.other, &trie.plane, sizeof(Plane)) == 0
    restore(&trie.other, earlier)
    restore(&trie.plane, played)
    return same


cdef int extend(Trie* trie, int parent, int move, int rows, int cols) noexcept nogil:
    """Returns what the parent's child for this move is."""
    cdef String* string = &trie.strings[trie.count]
    cdef const String* before = &trie.strings[parent]
    cdef int direction, suffix = trie.strings[before.suffix].child[move] if parent else 0
    if parent and suffix <= ABSENT:
        return ABSENT
    string[0] = before[0]
    for direction in range(4):
        string.child[direction] = ABSENT
    string.parent, string.suffix, string.state = parent, suffix, 0
    string.moves |= <uint32_t>move << 2 * before.length
    string.length += 1
    string.row += (move == DOWN) - (move == UP)
    string.col += (move == RIGHT) - (move == LEFT)
    string.reach[UP] = max(string.reach[UP], -string.row)
    string.reach[DOWN] = max(string.reach[DOWN], string.row)
    string.reach[LEFT] = max(string.reach[LEFT], -string.col)
    string.reach[RIGHT] = max(string.reach[RIGHT], string.col)
    if (string.reach[UP] + string.reach[DOWN] >= rows
            or string.reach[LEFT] + string.reach[RIGHT] >= cols):
        return ABSENT

    string.effect = effect_of(before, move)
    cdef uint64_t slot = string.effect >> 32 & trie.slot_mask
    while trie.by_effect[slot] and not replaces(
            trie, &trie.strings[trie.by_effect[slot] - 1], string):
        slot = (slot + 1) & trie.slot_mask
    if trie.by_effect[slot]:
        return REDUNDANT
    trie.count += 1
    trie.by_effect[slot] = trie.count
    return trie.count - 1


cdef int mark_states(Trie* trie) noexcept nogil:
    """Number the strings that begin a redundant one, shortest first, and return how many."""
    cdef int index, move, states = 1
    cdef String* string
    for index in range(trie.count - 1, 0, -1):
        string = &trie.strings[index]
        for move in range(4):
            string.state |= string.child[move] == REDUNDANT
        trie.strings[string.parent].state |= string.state
    trie.strings[0].state = 0
    for index in range(1, trie.count):
        if trie.strings[index].state:
            trie.strings[index].state = states
            states += 1
    return states


cdef void link_states(const Trie* trie, int32_t* following) noexcept nogil:
    """As in Aho and Corasick's matcher: a state falls back on its longest suffix that is one."""
    cdef int index, move, child, fallback
    cdef const String* string
    for index in range(trie.count):
        string = &trie.strings[index]
        if index and not string.state:
            continue
        fallback = string.suffix
        while fallback and not trie.strings[fallback].state:
            fallback = trie.strings[fallback].suffix
        for move in range(4):
            child = string.child[move]
            if child == REDUNDANT:
                following[4 * string.state + move] = REDUNDANT
            elif child != ABSENT and trie.strings[child].state:
                following[4 * string.state + move] = trie.strings[child].state
            else:
                following[4 * string.state + move] = following[
                    4 * trie.strings[fallback].state + move]


@cache
def short_automaton():
    """Return an automaton that suits every shape, and is quick to build."""
    return build_pruning_automaton(9, 9, 8, CancelToken())


def build_pruning_automaton(int rows, int cols, int longest, CancelToken token not None):
    """For each state and move: (next state << 4 | a bit for each move that this one allows).

    The start is state 0, which allows all. Strings of up to `longest` moves are examined.
    """
    if not 2 <= longest <= LONGEST:
        raise ValueError("longest is out of range")
    cdef list memory = []
    cdef Trie trie
    cdef int cell, move, parent = 0
    cdef uint64_t ahead
    cdef int room = 2 * 3 ** <object>longest + 4  # no kept string undoes a move
    trie.strings = <String*>allocate(memory, room * sizeof(String))
    trie.slot_mask = (1 << (<object>room).bit_length()) - 1
    trie.by_effect = <int32_t*>allocate(memory, 4 * (trie.slot_mask + 1))
    trie.count = trie.by_effect[0] = 1
    for cell in range(SIDE * SIDE):
        trie.plane.tiles[cell] = trie.other.tiles[cell] = cell
    with nogil:
        while parent < trie.count and trie.strings[parent].length < longest:
            for move in range(4):
                ahead = effect_of(&trie.strings[min(parent + LOOK_AHEAD, trie.count - 1)], move)
                prefetch(&trie.by_effect[ahead >> 32 & trie.slot_mask])
                trie.strings[parent].child[move] = extend(&trie, parent, move, rows, cols)
            parent += 1
            if parent % 4096 == 0 and token.reached(INFINITY):
                break
    token.check()
    following = np.zeros((mark_states(&trie), 4), np.int32)
    link_states(&trie, <int32_t*>first_item(following))
    allowed = (following != REDUNDANT) @ np.array([1, 2, 4, 8])
    transitions = np.where(following == REDUNDANT, 0, following << 4 | allowed[following])
    return transitions.astype(np.uint32)
