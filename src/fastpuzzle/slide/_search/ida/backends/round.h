/* What all backends share: the moves that wait on a stack, and the tables for making them.
 *
 * A stack holds moves not yet made, each with a copy of its node. Its top comes first in dictionary
 * order. A round makes the top few moves of each of several stacks, and puts the moves that may
 * follow in their place. Its passes have no branch on the data, so that cache misses overlap:
 *
 *   1. make every move in the partition that is likelier to prune it, and fetch its entry
 *   2. read those entries, and keep the survivors
 *   3. do both again for the survivors, in the other partition
 *   4. push the moves that the automaton allows
 *
 * A move is made as if it led closer, and corrected once its entry has arrived. It is a few words:
 *
 *   FP_COURSE         | depth: 9 | automaton's state: 20 | move: 2 | first side's partition: 1 |
 *   FP_PATH, twice    the node's first 32 moves, 2 bits each, from the lowest up
 *   for each partition, in either order, a side:
 *     FP_HEADER       | slack: 8 | a correction for each group: 4 | the blank for each group: 20 |
 *     for each group, a permutation:  | place 7: 4 | ... | place 0: 4 |
 *     for each group, a combination:  | countdown: 2 | unused: 3 | group: 2 | cells: 25 |
 *
 * Cells are those of the group's database. Slack is half of (threshold - depth - the partition's
 * sum), and a node is pruned once it is negative. A group of under 8 tiles has fixed ones in its
 * first places, which keeps the permutation's rank. The countdown, plus twice the correction, is
 * the group's distance less 1, modulo 4: its upper bit is the entry of a move that leads closer.
 *
 * Two groups share a board of up to 16 cells, and have one symmetry. There the vector backends pack
 * a side into its permutations and its header, as the second group has the cells that are left:
 *
 *     FP_HEADER       | slack: 8 | each group's countdown: 4 | the first's cells: 16 | blank: 4 |
 *
 * README.md says what else was tried. */
#ifndef FASTPUZZLE_ROUND_H
#define FASTPUZZLE_ROUND_H

#include <stddef.h>
#include <string.h>

#include "_native/platform.h"

enum { FP_COURSE, FP_PATH, FP_SIDES = FP_PATH + 2 };
#define FP_HEADER 0
#define FP_PERMUTATION(group) (1 + (group))
#define FP_COMBINATION(groups, group) (1 + (groups) + (group))
#define FP_IS_NARROW(groups) ((groups) == 2)
#define FP_SIDE_FIELDS(groups, is_packed) (1 + (2 - (is_packed)) * (groups))
#define FP_FIELDS(groups, is_packed) (FP_SIDES + 2 * FP_SIDE_FIELDS(groups, is_packed))

enum {
    FP_DEPTH_SHIFT = 23,
    FP_STEP_MASK = (1 << FP_DEPTH_SHIFT) - 1, /* 8 * state + 2 * move + partition */
    FP_MOVE_SHIFT = 1,
    FP_CELL_BITS = 5,
    FP_CORRECTION_SHIFT = 20,
    FP_SLACK_SHIFT = 24,
    FP_GROUP_SHIFT = 25,
    FP_PACKED_CELLS_SHIFT = 4,
    FP_COUNTDOWN_SHIFT = 30,
    FP_BLOCK_SHIFT = 12,

    FP_MAX_GROUPS = 4,
    FP_MAX_STACKS = 8,
    FP_MAX_WIDTH = 128, /* moves from one stack in one round */
    FP_MAX_MOVES = FP_MAX_STACKS * FP_MAX_WIDTH,
    FP_MAX_LANES = 16, /* the room that arrays leave for a last, partial vector */
    /* Past FP_ROOM moves are made one by one, which adds at most two for each depth. The capacity
     * is an odd number of cache lines, so that fields do not collide. */
    FP_ROOM = 4096,
    FP_CAPACITY = FP_ROOM + 2 * (1 << (32 - FP_DEPTH_SHIFT)) + 3 * FP_MAX_LANES,
};

typedef uint32_t fp_eight[8];

typedef struct { /* what all threads read */
    int cells;
    int groups; /* in each partition */
    uint32_t headers[2][32]; /* by partition and the blank's cell: each group's blank */
    const uint32_t *automaton; /* by 4 * state + move: | next state: 28 | its moves to try: 4 | */
    /* By look-up, which is 2 * group + partition: */
    const uint8_t *databases[8];
    fp_eight low_addresses, high_addresses; /* the same, in halves */
    fp_eight row_bits, padding, first_ranks; /* padding: how many tiles short of 8 it is */
    /* By 2 * move + partition: what the move adds to a header, and to a packed one; and 1 if it is
     * vertical in the first group's database, where its entry is then far from the last. */
    fp_eight header_steps, packed_steps, is_far;
    /* By 2 * (cell / 8) + partition: a nibble of moves for each cell of the first group's blank. */
    fp_eight legal;
    /* A combination has a word for every four cells, which gives the block for a blank there:
     *
     *   | its first block: 20 | region of cell 3: 3 | ... | region of cell 0: 3 |
     *
     * On a narrow board the first is at 4 * the combination. On others it is at the sum of its two
     * halves' ranks, and a look-up's ranks for high halves follow those for low halves. */
    const uint32_t *blocks, *ranks;
    uint32_t low_cells;
    const void *own; /* the backend's */
} fp_tables;

typedef struct {
    uint32_t *words;
    int height;
    int taken; /* for this round: so many moves, from `height` up */
    int threshold, found;
    uint32_t path[2]; /* of the first node that reached the threshold, which is the goal */
} fp_stack;

typedef struct {
    void (*play_round)(const fp_tables *, fp_stack **stacks, int count, void *scratch);
    void (*fill_own_tables)(const fp_tables *, void *zeroed);
    size_t scratch_size, own_size;
    int stacks; /* how many a round should have: more overlap more misses, but crowd the cache */
    int has_lanes; /* then each field has an array of FP_CAPACITY; else a move's lie together */
} fp_backend;

/* Each number of groups has its own copy of the backend's round, with the loops unrolled. */
#define FP_PLAY_UNROLLED(tables, ...) \
    (tables->groups == 2   ? fp_play_round_with(tables, __VA_ARGS__, 2) \
     : tables->groups == 3 ? fp_play_round_with(tables, __VA_ARGS__, 3) \
                           : fp_play_round_with(tables, __VA_ARGS__, 4))

/* Without lanes: a move's fields and at least one word more, in whole 16-byte pieces. */
#define FP_RECORD_WORDS(groups) (FP_FIELDS(groups, 0) / 4 * 4 + 4)

/* A set of moves as a list, the last move first, 16 bits each and in place; and its length. */
static const uint64_t fp_move_lists[16] = {
    0x0, 0x0, 0x2, 0x00000002, 0x4, 0x00000004, 0x00020004, 0x000000020004,
    0x6, 0x00000006, 0x00020006, 0x000000020006, 0x00040006, 0x000000040006, 0x000200040006,
    0x0000000200040006,
};
static const uint8_t fp_move_counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};

#endif
