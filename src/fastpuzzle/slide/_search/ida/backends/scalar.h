/* The round of round.h in plain C, for any CPU. Small tables stand in for vector arithmetic.
 *
 * Sides stay in their order, and countdowns are corrected in place. So a header is read only for
 * its slack, and the first one for the blank of its first group. */
#ifndef FASTPUZZLE_SCALAR_H
#define FASTPUZZLE_SCALAR_H

#include "round.h"

enum { FP_COUNTED_CELLS = 15, FP_HALVES = 0x7778, FP_SPIN_SHIFT = 16 };

typedef struct { /* takes one tile to another place in a permutation */
    uint64_t spin; /* a multiplier that shifts the window both ways at once */
    uint64_t window;
} fp_rotation;

typedef struct { /* a tile's slide into the blank, as one look-up sees it */
    uint64_t first_bit, row_bits; /* the database's address is in bits too */
    const uint32_t *blocks;
    const fp_rotation *rotations; /* by 8 * the tiles passed + the tiles before them */
    size_t permutation; /* its field in a move */
    uint32_t source, flip; /* the tile's cell, and both */
    uint32_t below, between; /* the cells before both, and between them */
    uint32_t region_place, first_rank;
} fp_slide;

typedef struct fp_side { /* one side of a move of the blank from one cell */
    fp_slide slides[FP_MAX_GROUPS];
    size_t header; /* its field */
    const struct fp_side *other;
} fp_side;

typedef struct {
    const fp_side *sides[2];
    uint32_t header_step;
    int32_t bias; /* half a unit of slack, for the side whose entry lies near the last */
} fp_step;

typedef struct {
    fp_step steps[4 * 32]; /* by 4 * blank + move */
    fp_side sides[32][4][2];
    uint32_t legal[32];
    uint64_t path_weights[1 << (32 - FP_DEPTH_SHIFT)]; /* of the move at each depth */
    fp_rotation rotations[2][64]; /* to an earlier place, and to a later one */
    uint8_t popcounts[1 << FP_COUNTED_CELLS];
    /* A permutation's rank is the sum of those of its first four places and of the rest. */
    uint16_t head_ranks[FP_HALVES];
    uint8_t tail_ranks[FP_HALVES];
} fp_own_tables;

typedef struct { /* a move, on its way to the entry of one side */
    uint32_t *move;
    const fp_side *side;
    uint32_t *combination;
    uint64_t entry; /* an address in bits; at first, of the row */
    const uint32_t *block;
    uint32_t region_place;
} fp_probe;

typedef struct {
    fp_probe probes[FP_MAX_MOVES];
    fp_probe *survivors[FP_MAX_MOVES];
    uint32_t parents[(FP_MAX_WIDTH + 1) * FP_RECORD_WORDS(FP_MAX_GROUPS)];
} fp_scratch;

static void fp_rank_halves(fp_own_tables *own) {
    static const int head_weights[4] = {5040, 720, 120, 24}, tail_weights[4] = {6, 2, 1, 0};
    for (int octal = 0; octal < 4096; octal++) {
        int tiles[4], half = 0, head = 0, tail = 0;
        for (int place = 0; place < 4; place++) {
            tiles[place] = octal >> 3 * place & 7;
            half |= tiles[place] << 4 * place;
            head += tiles[place] * head_weights[place];
            for (int earlier = 0; earlier < place; earlier++) {
                head -= (tiles[earlier] < tiles[place]) * head_weights[place];
                tail += (tiles[earlier] > tiles[place]) * tail_weights[earlier];
            }
        }
        own->head_ranks[half] = (uint16_t)head;
        own->tail_ranks[half] = (uint8_t)tail;
    }
}

static void fp_list_rotations(fp_own_tables *own) {
    for (int passed = 1; passed < 5; passed++)
        for (int first = 0; first + passed < 8; first++)
            for (int later = 0; later < 2; later++) {
                fp_rotation *rotation = &own->rotations[later][8 * passed + first];
                int up = later ? 4 * passed : 4, down = 4 * passed + 4 - up;
                rotation->window = ((16u << 4 * passed) - 1) << 4 * first;
                rotation->spin = (uint64_t)1 << FP_SPIN_SHIFT << up | 1u << FP_SPIN_SHIFT >> down;
            }
}

static void fp_fill_side(
    const fp_tables *tables, const fp_own_tables *own, int cell, int move, int partition,
    fp_side *side) {
    uint32_t targets = tables->headers[partition][cell];
    uint32_t sources = targets + tables->header_steps[2 * move + partition];
    side->header = FP_SIDES + partition * FP_SIDE_FIELDS(tables->groups, 0) + FP_HEADER;
    side->other = partition ? side - 1 : side + 1;
    for (int group = 0; group < tables->groups; group++) {
        fp_slide *slide = &side->slides[group];
        int lookup = 2 * group + partition;
        uint32_t source = sources >> FP_CELL_BITS * group & 31;
        uint32_t target = targets >> FP_CELL_BITS * group & 31;
        uint32_t low = 1u << (source < target ? source : target);
        slide->first_bit = 8 * (uint64_t)(uintptr_t)tables->databases[lookup];
        slide->row_bits = tables->row_bits[lookup];
        slide->blocks = tables->blocks + source / 4;
        slide->rotations = own->rotations[source < target] + tables->padding[lookup];
        slide->permutation = side->header + FP_PERMUTATION(group);
        slide->source = 1u << source;
        slide->flip = 1u << source | 1u << target;
        slide->below = low - 1;
        slide->between = slide->flip - 3 * low;
        slide->region_place = 3 * (source % 4);
        slide->first_rank = tables->first_ranks[lookup];
    }
}

static void fp_fill_own_tables(const fp_tables *tables, void *zeroed) {
    fp_own_tables *own = (fp_own_tables *)zeroed;
    fp_rank_halves(own);
    fp_list_rotations(own);
    for (int depth = 0; depth < 32; depth++) own->path_weights[depth] = (uint64_t)1 << 2 * depth;
    for (int cells = 1; cells < 1 << FP_COUNTED_CELLS; cells++)
        own->popcounts[cells] = (uint8_t)(own->popcounts[cells >> 1] + (cells & 1));
    for (int cell = 0; cell < tables->cells; cell++) {
        int blank = tables->headers[0][cell] & 31;
        own->legal[blank] = tables->legal[blank / 8 * 2] >> 4 * (blank % 8) & 15;
        for (int move = 0; move < 4; move++) {
            if (!(own->legal[blank] >> move & 1)) continue;
            fp_step *step = &own->steps[4 * blank + move];
            step->header_step = tables->header_steps[2 * move];
            step->bias = (tables->is_far[2 * move] ? 1 : -1) * (1 << (FP_SLACK_SHIFT - 1));
            for (int partition = 0; partition < 2; partition++) {
                step->sides[partition] = &own->sides[blank][move][partition];
                fp_fill_side(
                    tables, own, cell, move, partition, &own->sides[blank][move][partition]);
            }
        }
    }
}

FP_INLINE size_t fp_count_cells(const fp_own_tables *own, uint32_t cells, int groups) {
    if (FP_IS_NARROW(groups)) return own->popcounts[cells];
    return own->popcounts[cells & 0x1FFF] + own->popcounts[cells >> 13];
}

FP_INLINE size_t fp_place_of_blocks(
    const fp_tables *tables, const fp_slide *slide, uint32_t combination, int groups) {
    if (FP_IS_NARROW(groups)) return 4 * (size_t)(uint16_t)combination;
    uint32_t halves = 1u << tables->low_cells, cells = combination & ((1 << FP_GROUP_SHIFT) - 1);
    const uint32_t *ranks = tables->ranks + slide->first_rank;
    return ranks[cells & (halves - 1)] + ranks[halves + (cells >> tables->low_cells)];
}

/* Slides the tile into the blank, in whichever group of the side has it, and fetches its block. */
FP_INLINE void fp_slide_tile(
    const fp_tables *tables, const fp_own_tables *own, uint32_t *move, const fp_side *side,
    int groups, fp_probe *probe) {
    const fp_slide *slide = side->slides;
    FP_UNROLLED
    for (int group = 1; group < groups; group++) {
        const fp_slide *other = &side->slides[group];
        slide += group * ((move[other->permutation + groups] & other->source) != 0);
    }
    uint32_t *permutation = move + slide->permutation, *combination = permutation + groups;
    uint32_t cells = *combination ^= slide->flip;
    const fp_rotation *rotation =
        &slide->rotations[8 * fp_count_cells(own, cells & slide->between, groups)
                          + fp_count_cells(own, cells & slide->below, groups)];
    uint64_t tiles = *permutation, inside = tiles & rotation->window;
    tiles ^= inside ^ (inside * rotation->spin >> FP_SPIN_SHIFT & rotation->window);
    *permutation = (uint32_t)tiles;

    size_t row = (size_t)own->head_ranks[(uint16_t)tiles] + own->tail_ranks[tiles >> 16];
    probe->block = slide->blocks + fp_place_of_blocks(tables, slide, cells, groups);
    fp_prefetch(probe->block);
    probe->entry = slide->first_bit + row * slide->row_bits;
    probe->region_place = slide->region_place;
    probe->combination = combination;
}

FP_INLINE void fp_fetch_entry(fp_probe *probe) {
    uint32_t block = *probe->block;
    probe->entry += (block >> FP_BLOCK_SHIFT) + (block >> probe->region_place & 7);
    fp_prefetch((const void *)(uintptr_t)(probe->entry >> 3));
}

/* Counts the group's distance down, or up. Returns 1 if the side is still within the threshold. */
FP_INLINE size_t fp_read_entry(const fp_probe *probe) {
    uint32_t byte = *(const uint8_t *)(uintptr_t)(probe->entry >> 3);
    uint32_t *header = probe->move + probe->side->header, cells = *probe->combination;
    uint32_t further = (byte >> (probe->entry & 7) << 31 ^ cells) & 1u << 31;
    *probe->combination = cells + further - (1u << FP_COUNTDOWN_SHIFT);
    *header -= further >> (31 - FP_SLACK_SHIFT);
    return ~*header >> 31;
}

/* Takes the side with less slack, or of equal ones, that whose entry lies near the last. */
FP_INLINE const fp_side *fp_begin_move(const fp_own_tables *own, uint32_t *move, int groups) {
    uint32_t *first = move + FP_SIDES + FP_HEADER, *second = first + FP_SIDE_FIELDS(groups, 0);
    const fp_step *step = &own->steps[4 * (*first & 31) + (move[FP_COURSE] >> FP_MOVE_SHIFT & 3)];
    *first += step->header_step;
    return step->sides[(int32_t)(*second - *first) < step->bias];
}

/* Writes the node that a move leads to. The word after its fields has the moves to try. */
FP_INLINE void fp_finish_move(
    const fp_tables *tables, const fp_own_tables *own, const uint32_t *move, uint32_t *node,
    int groups) {
    uint32_t depth = move[FP_COURSE] >> FP_DEPTH_SHIFT;
    size_t step = (move[FP_COURSE] & FP_STEP_MASK) >> FP_MOVE_SHIFT;
    uint32_t next = tables->automaton[step];
    uint64_t path;
    memcpy(&path, &move[FP_PATH], sizeof path);
    path += (step & 3) * own->path_weights[depth];
    memcpy(node, move, 4 * FP_RECORD_WORDS(groups));
    FP_THROUGH_MEMORY(node);
    memcpy(&node[FP_PATH], &path, sizeof path);
    node[FP_COURSE] = (depth + 1) << FP_DEPTH_SHIFT | next >> 4 << 3;
    node[FP_FIELDS(groups, 0)] = next & own->legal[move[FP_SIDES + FP_HEADER] & 31];
}

FP_INLINE void fp_push_children(
    fp_stack *stack, const uint32_t *node, const uint32_t *end, int groups) {
    const int words = FP_RECORD_WORDS(groups);
    uint32_t *out = stack->words + stack->height * words;
    /* No node is deeper than one that precedes it, so only the last can be first at the goal. */
    if (node < end && (int)(end[FP_COURSE - words] >> FP_DEPTH_SHIFT) == stack->threshold) {
        uint64_t path;
        memcpy(&path, &end[FP_PATH - words], sizeof path);
        stack->found = 1;
        stack->path[0] = (uint32_t)path;
        stack->path[1] = (uint32_t)(path >> 32);
    }
    for (; node < end; node += words) {
        uint32_t moves = node[FP_FIELDS(groups, 0)], course = node[FP_COURSE];
        uint64_t list = fp_move_lists[moves];
        FP_UNROLLED
        for (int piece = 0; piece < words; piece += 4) { /* three, whether or not it has so many */
            uint32_t copy[4];
            memcpy(copy, node + piece, sizeof copy);
            FP_UNROLLED
            for (int child = 0; child < 3; child++)
                memcpy(out + child * words + piece, copy, sizeof copy);
        }
        FP_THROUGH_MEMORY(out);
        FP_UNROLLED
        for (int child = 0; child < 3; child++)
            out[child * words + FP_COURSE] = course | (uint16_t)(list >> 16 * child);
        out += fp_move_counts[moves] * words;
    }
    stack->height = (int)((out - stack->words) / words);
}

FP_INLINE void fp_play_round_with(
    const fp_tables *tables, fp_stack **stacks, int count, fp_scratch *scratch, int groups) {
    const fp_own_tables *own = (const fp_own_tables *)tables->own;
    const int words = FP_RECORD_WORDS(groups);
    fp_probe *probe = scratch->probes, **kept = scratch->survivors;
    for (int at = 0; at < count; at++) {
        uint32_t *move = stacks[at]->words + stacks[at]->height * words;
        for (const fp_probe *end = probe + stacks[at]->taken; probe < end; probe++, move += words) {
            probe->move = move;
            const fp_side *side = probe->side = fp_begin_move(own, move, groups);
            fp_slide_tile(tables, own, move, side, groups, probe);
        }
    }
    for (fp_probe *each = scratch->probes; each < probe; each++) fp_fetch_entry(each);

    fp_probe **ends[FP_MAX_STACKS], **survivor; /* where each stack's survivors end */
    probe = scratch->probes;
    for (int at = 0; at < count; ends[at++] = kept)
        for (const fp_probe *end = probe + stacks[at]->taken; probe < end; probe++) {
            *kept = probe;
            kept += fp_read_entry(probe);
        }
    for (survivor = scratch->survivors; survivor < kept; survivor++) {
        probe = *survivor;
        probe->side = probe->side->other;
        fp_slide_tile(tables, own, probe->move, probe->side, groups, probe);
    }
    for (survivor = scratch->survivors; survivor < kept; survivor++) fp_fetch_entry(*survivor);

    survivor = scratch->survivors;
    for (int at = 0; at < count; at++) {
        uint32_t *node = scratch->parents;
        for (fp_probe **end = ends[at]; survivor < end; survivor++) {
            probe = *survivor;
            size_t is_alive = fp_read_entry(probe);
            fp_finish_move(tables, own, probe->move, node, groups);
            node += is_alive * words;
        }
        fp_push_children(stacks[at], scratch->parents, node, groups);
    }
}

static void fp_play_round(const fp_tables *tables, fp_stack **stacks, int count, void *scratch) {
    FP_PLAY_UNROLLED(tables, stacks, count, (fp_scratch *)scratch);
}

static const fp_backend fp_this_backend = {
    fp_play_round, fp_fill_own_tables, sizeof(fp_scratch), sizeof(fp_own_tables), 2, 0};
static inline int fp_runs_here(void) { return 1; }

#endif
