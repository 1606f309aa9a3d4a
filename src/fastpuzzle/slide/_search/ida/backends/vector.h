/* The round of round.h in vector lanes. Include an instruction set's header first.
 *
 * The first pass works on the stacks in place. The survivors of all stacks are then packed
 * together, so that lanes stay full. Lanes past the last move hold anything, and are kept from
 * reading outside the tables. */
#ifndef FASTPUZZLE_VECTOR_H
#define FASTPUZZLE_VECTOR_H

#include "round.h"

#ifdef FP_LANES
#include "vector_slide.h"

#define FP_LAG (FP_LANES > 4 ? 2 : 4) /* batches between asking for a block and reading it */
#define FP_STACKS (FP_LANES > 8 ? 8 : 4) /* CPUs with more lanes have larger caches too */
#define FP_LANE_SIDE(groups) FP_SIDE_FIELDS(groups, FP_IS_NARROW(groups))
#define FP_LANE_FIELDS(groups) FP_FIELDS(groups, FP_IS_NARROW(groups))

typedef struct { /* up to FP_LANES moves, on their way to the entries of one side */
    const uint32_t *addresses[FP_LANES];
    uint32_t bits[FP_LANES]; /* of the entry, in the word at its address; before, of the region */
    uint32_t checks[FP_LANES], block_indices[FP_LANES], rows[FP_LANES], lookups[FP_LANES];
} fp_probe;

typedef struct {
    uint32_t *moves;
    int count; /* or more, if it is full */
    int kept; /* the survivors of this and all earlier batches */
} fp_batch;

typedef struct {
    uint32_t survivors[FP_LANE_FIELDS(FP_MAX_GROUPS) * FP_CAPACITY];
    fp_probe probes[FP_MAX_MOVES / FP_LANES];
    /* By survivor: */
    uint32_t steps[FP_MAX_MOVES + FP_MAX_LANES]; /* in the automaton; then, the moves to try */
    uint32_t allowed[FP_MAX_MOVES + FP_MAX_LANES]; /* by the board's edges; none, if pruned */
    uint32_t first_children[FP_MAX_MOVES + FP_MAX_LANES];
    uint16_t children[3 * FP_MAX_MOVES + 2 * FP_MAX_LANES]; /* 8 * survivor + 2 * move */
    fp_batch batches[FP_MAX_MOVES / FP_LANES];
} fp_scratch;

typedef struct {
    uint32_t lanes_in[256]; /* for each set of up to eight lanes, a nibble for each member */
} fp_own_tables;

static void fp_fill_own_tables(const fp_tables *tables, void *zeroed) {
    uint32_t *lanes_in = ((fp_own_tables *)zeroed)->lanes_in;
    (void)tables;
    for (int set = 1; set < 256; set++)
        lanes_in[set] = lanes_in[set & (set - 1)] << 4 | fp_lowest_bit(set);
}

/* Puts the side with less slack first, or of equal ones, that whose entry lies near the last. */
FP_LANES_INLINE void fp_order_sides(const fp_tables *tables, uint32_t *moves, int groups) {
    uint32_t *first = FP_FIELD(moves, FP_SIDES), *second = FP_FIELD(first, FP_LANE_SIDE(groups));
    fp_lanes course = fp_get(moves, FP_COURSE);
    fp_mask swaps = fp_less(
        fp_shr(fp_get(second, FP_HEADER), FP_SLACK_SHIFT),
        fp_add(fp_shr(fp_get(first, FP_HEADER), FP_SLACK_SHIFT),
               fp_look_up(tables->is_far, course)));
    fp_set(moves, FP_COURSE, fp_xor(course, fp_where(swaps, fp_all(1))));
    const int fields = FP_LANE_SIDE(groups);
    FP_UNROLLED
    for (int field = 0; field < fields; field++) {
        fp_lanes one = fp_get(first, field), other = fp_get(second, field);
        fp_set(first, field, fp_pick(swaps, other, one));
        fp_set(second, field, fp_pick(swaps, one, other));
    }
}

/* Where the word for each combination and blank lies, on a board that is not narrow. */
FP_LANES_INLINE fp_lanes fp_rank_combinations(
    const fp_tables *tables, fp_lanes lookup, fp_lanes place) {
    uint32_t low[FP_LANES], high[FP_LANES];
    fp_lanes ranks = fp_look_up(tables->first_ranks, lookup), split = fp_all(tables->low_cells);
    fp_lanes cells = fp_shr(place, FP_CELL_BITS);
    fp_store(low, fp_add(ranks, fp_low_bits(cells, tables->low_cells)));
    fp_store(high, fp_add(fp_add(ranks, fp_bit(split)), fp_shr_by(cells, split)));
    FP_THROUGH_MEMORY(low);
    FP_THROUGH_MEMORY(high);
    return fp_add(fp_add(fp_gather(tables->ranks, low), fp_gather(tables->ranks, high)),
                  fp_low_bits(fp_shr(place, 2), 3));
}

/* A fetch holds up all behind it until its page is found, so fetches go a few at a time. */
FP_LANES_INLINE void fp_fetch_quarter(const fp_probe *probe, int quarter) {
    FP_THROUGH_MEMORY(probe);
    FP_UNROLLED
    for (int lane = 0; lane < FP_LANES / 4; lane++)
        fp_prefetch(probe->addresses[quarter * FP_LANES / 4 + lane]);
}

/* Makes the moves on one side and fetches their blocks; meanwhile, most of `located`'s entries. */
FP_LANES_INLINE void fp_slide_tiles(
    const fp_tables *tables, const fp_batch *batch, int side_number, int groups, fp_probe *probe,
    const fp_probe *located) {
    uint32_t *side = FP_FIELD(batch->moves, FP_SIDES + side_number * FP_LANE_SIDE(groups));
    fp_lanes step = fp_xor(fp_get(batch->moves, FP_COURSE), fp_all(side_number));
    fp_fetch_quarter(located, 0);
    fp_slid slid = FP_IS_NARROW(groups) ? fp_slide_packed(tables, side, step)
                                        : fp_slide_unpacked(tables, side, step, groups);
    fp_mask is_move = fp_less(fp_lane_numbers(), fp_all(batch->count));
    fp_lanes place = fp_where(is_move, slid.place);
    fp_store(probe->block_indices, FP_IS_NARROW(groups)
                                       ? fp_shr(place, 2)
                                       : fp_rank_combinations(tables, slid.lookup, place));
    fp_store(probe->bits, fp_scale_halves(fp_low_bits(place, 2), 3));
    fp_store(probe->checks, slid.check);
    fp_store(probe->lookups, slid.lookup);
    fp_fetch_quarter(located, 1);
    fp_lanes row = fp_mul(fp_row_of(slid.permutation), fp_look_up(tables->row_bits, slid.lookup));
    fp_store(probe->rows, fp_where(is_move, row));
    fp_fetch_quarter(located, 2);
    const uint32_t *blocks = tables->blocks;
    FP_UNROLLED
    for (int lane = 0; lane < FP_LANES; lane++) fp_prefetch(&blocks[probe->block_indices[lane]]);
}

FP_LANES_INLINE void fp_locate_entries(const fp_tables *tables, fp_probe *probe) {
    fp_lanes block = fp_gather(tables->blocks, probe->block_indices);
    fp_lanes region = fp_low_bits(fp_shr_by(block, fp_load(probe->bits)), 3);
    fp_lanes entry = fp_add(fp_add(fp_load(probe->rows), fp_shr(block, FP_BLOCK_SHIFT)), region);
    fp_lanes lookup = fp_load(probe->lookups), base = fp_look_up(tables->low_addresses, lookup);
    fp_lanes low = fp_add(base, fp_shl(fp_shr(entry, 5), 2));
    fp_lanes carry = fp_shr(fp_and_not(base, low), 31); /* as the offset is under 2 ** 31 */
    fp_lanes high = fp_add(fp_look_up(tables->high_addresses, lookup), carry);
    fp_store_pairs(probe->addresses, low, high);
    fp_store(probe->bits, fp_low_bits(entry, 5));
}

/* The fetches are spread through the arithmetic, so that the two overlap. Those before the first
 * batch is located fetch whatever it last held, which does no harm. */
FP_LANES_INLINE void fp_probe_batches(
    const fp_tables *tables, fp_scratch *scratch, const fp_batch *end, int side_number,
    int groups) {
    fp_probe *probe = scratch->probes, *located = probe, *fetched = probe;
    for (const fp_batch *batch = scratch->batches; batch < end; batch++, probe++) {
        if (side_number == 0) fp_order_sides(tables, batch->moves, groups);
        fp_slide_tiles(tables, batch, side_number, groups, probe, fetched);
        int has_fetched = fetched < located;
        if (probe >= scratch->probes + FP_LAG) fp_locate_entries(tables, located++);
        fp_fetch_quarter(fetched, 3);
        fetched += has_fetched;
    }
    for (; fetched < probe; fetched++) {
        if (located < probe) fp_locate_entries(tables, located++);
        FP_UNROLLED
        for (int quarter = 0; quarter < 4; quarter++) fp_fetch_quarter(fetched, quarter);
    }
}

/* Corrects the sides whose moves led further, and returns their headers. */
FP_LANES_INLINE fp_lanes fp_read_entries(const fp_probe *probe, uint32_t *headers) {
    fp_lanes checks = fp_load(probe->checks), header = fp_load(headers);
    fp_lanes entry = fp_shl(fp_shr_by(fp_collect(probe->addresses), fp_load(probe->bits)), 31);
    fp_mask further = fp_less(fp_xor(entry, checks), fp_all(0));
    fp_lanes corrected =
        fp_sub(fp_xor(header, fp_low_bits(checks, 31)), fp_all(1 << FP_SLACK_SHIFT));
    header = fp_pick(further, corrected, header);
    fp_store(headers, header);
    return header;
}

/* Negative in the lanes that have a move within the threshold. */
FP_LANES_INLINE fp_lanes fp_surviving(const fp_batch *batch, fp_lanes header) {
    return fp_and_not(fp_sub(fp_lane_numbers(), fp_all(batch->count)), header);
}

/* Returns how many there are. */
FP_LANES_INLINE size_t fp_keep_survivors(
    const fp_tables *tables, const fp_batch *batch, const fp_probe *probe, uint32_t *out,
    int groups) {
    uint32_t *moves = batch->moves;
    fp_lanes header = fp_read_entries(probe, FP_FIELD(moves, FP_SIDES + FP_HEADER));
    unsigned alive = fp_signs(fp_surviving(batch, header));
    fp_order order = fp_packing(alive, ((const fp_own_tables *)tables->own)->lanes_in);
    const int fields = FP_LANE_FIELDS(groups);
    FP_UNROLLED
    for (int field = 0; field < fields; field++)
        fp_set(out, field, fp_arrange(fp_get(moves, field), order));
    return fp_count_lanes(alive);
}

/* Adds each move to its path, and notes the legal moves after it: none, if it is pruned. */
FP_LANES_INLINE void fp_finish_moves(
    const fp_tables *tables, const fp_batch *batch, const fp_probe *probe, uint32_t *steps,
    uint32_t *allowed, int groups) {
    uint32_t *moves = batch->moves;
    fp_lanes header =
        fp_read_entries(probe, FP_FIELD(moves, FP_SIDES + FP_LANE_SIDE(groups) + FP_HEADER));
    fp_lanes course = fp_get(moves, FP_COURSE), depth = fp_shr(course, FP_DEPTH_SHIFT);
    fp_lanes step = fp_shr(fp_low_bits(course, FP_DEPTH_SHIFT), FP_MOVE_SHIFT);
    FP_UNROLLED
    for (int word = 0; word < 2; word++) {
        fp_lanes place = fp_min(fp_sub(fp_add(depth, depth), fp_all(32 * word)), fp_all(32));
        fp_lanes move = fp_shl_by(fp_low_bits(step, 2), place);
        fp_set(moves, FP_PATH + word, fp_or(fp_get(moves, FP_PATH + word), move));
    }
    fp_lanes blank = fp_low_bits(header, FP_IS_NARROW(groups) ? 4 : FP_CELL_BITS);
    fp_lanes eighth = fp_or(fp_shl(fp_shr(blank, 3), 1), fp_and_not(fp_all(1), course));
    fp_lanes legal = fp_shr_by(fp_look_up(tables->legal, eighth), fp_shl(fp_low_bits(blank, 3), 2));
    fp_mask is_alive = fp_less(fp_surviving(batch, header), fp_all(0));
    fp_store(allowed, fp_where(is_alive, fp_low_bits(legal, 4)));
    fp_store(steps, fp_where(is_alive, step));
    fp_lanes depth_and_partition = fp_and(course, fp_all(~FP_STEP_MASK | 1));
    fp_set(moves, FP_COURSE, fp_add(depth_and_partition, fp_all(1 << FP_DEPTH_SHIFT)));
}

/* Takes each survivor's step in the automaton, which leaves the moves to try in its place. */
FP_LANES_INLINE void fp_follow_automaton(
    const fp_tables *tables, fp_scratch *scratch, size_t count) {
    for (size_t first = 0; first < count; first += FP_LANES) {
        uint32_t *moves = scratch->survivors + first;
        fp_lanes next = fp_gather(tables->automaton, scratch->steps + first);
        fp_set(moves, FP_COURSE, fp_or(fp_get(moves, FP_COURSE), fp_shl(fp_shr(next, 4), 3)));
        fp_store(scratch->steps + first, fp_and(next, fp_load(scratch->allowed + first)));
    }
}

FP_LANES_INLINE void fp_list_children(fp_scratch *scratch, size_t count) {
    const uint64_t next_parent = 0x0008000800080008u;
    uint64_t parent = 0;
    size_t listed = 0, survivor = 0;
    while (survivor < count) {
        FP_UNROLLED
        for (int lane = 0; lane < 4; lane++, survivor++, parent += next_parent) {
            size_t moves = scratch->steps[survivor];
            uint64_t children = parent + fp_move_lists[moves];
            scratch->first_children[survivor] = (uint32_t)listed;
            memcpy(&scratch->children[listed], &children, sizeof children);
            listed += fp_move_counts[moves];
        }
    }
    scratch->first_children[survivor] = (uint32_t)listed;
}

/* No node is deeper than one that precedes it, so only the last survivor alive can be the first
 * at the goal. */
FP_LANES_INLINE void fp_note_find(const fp_scratch *scratch, fp_stack *stack, int first, int end) {
    const uint32_t *courses = FP_FIELD(scratch->survivors, FP_COURSE);
    for (int last = end - 1; last >= first; last--) {
        if ((int)(courses[last] >> FP_DEPTH_SHIFT) != stack->threshold) return;
        if (!scratch->allowed[last]) continue;
        stack->found = 1;
        for (int word = 0; word < 2; word++)
            stack->path[word] = FP_FIELD(scratch->survivors, FP_PATH + word)[last];
        return;
    }
}

/* One vector takes the children of at most as many survivors as it has lanes. */
FP_LANES_INLINE void fp_push_children(
    const fp_scratch *scratch, fp_stack *stack, size_t first, size_t end, int groups) {
    const uint16_t *next = scratch->children + first, *last = scratch->children + end;
    uint32_t *out = stack->words + stack->height;
    const int fields = FP_LANE_FIELDS(groups);
    stack->height += (int)(end - first);
    while (next < last) {
        size_t base = *next >> 3;
        const uint32_t *parents = scratch->survivors + base;
        fp_lanes children = fp_widen(next), lanes = fp_sub(fp_shr(children, 3), fp_all(base));
        fp_order order = fp_order_of(lanes);
        fp_set(out, FP_COURSE,
               fp_or(fp_arrange(fp_get(parents, FP_COURSE), order), fp_low_bits(children, 3)));
        FP_UNROLLED
        for (int field = FP_PATH; field < fields; field++)
            fp_set(out, field, fp_arrange(fp_get(parents, field), order));
        size_t done = fp_lowest_bit(~fp_signs(fp_sub(lanes, fp_all(FP_LANES))));
        next += done;
        out += done;
    }
}

FP_LANES_INLINE fp_batch *fp_add_batches(fp_batch *batch, uint32_t *moves, int count) {
    for (; count > 0; count -= FP_LANES, moves += FP_LANES, batch++) {
        batch->moves = moves;
        batch->count = count;
        FP_THROUGH_MEMORY(batch); /* or this short loop would be vectorised */
    }
    return batch;
}

FP_LANES_INLINE void fp_play_round_with(
    const fp_tables *tables, fp_stack **stacks, int count, fp_scratch *scratch, int groups) {
    fp_batch *last_batches[FP_MAX_STACKS], *end = scratch->batches;
    for (int at = 0; at < count; at++) {
        end = fp_add_batches(end, stacks[at]->words + stacks[at]->height, stacks[at]->taken);
        last_batches[at] = end - 1;
    }
    fp_probe_batches(tables, scratch, end, 0, groups);
    size_t kept = 0;
    const fp_probe *probe = scratch->probes;
    for (fp_batch *batch = scratch->batches; batch < end; batch++, probe++) {
        kept += fp_keep_survivors(tables, batch, probe, scratch->survivors + kept, groups);
        batch->kept = (int)kept;
    }

    end = fp_add_batches(scratch->batches, scratch->survivors, (int)kept);
    fp_probe_batches(tables, scratch, end, 1, groups);
    for (size_t batch = 0, first = 0; first < kept; batch++, first += FP_LANES)
        fp_finish_moves(tables, &scratch->batches[batch], &scratch->probes[batch],
                        scratch->steps + first, scratch->allowed + first, groups);
    fp_follow_automaton(tables, scratch, kept);
    fp_list_children(scratch, kept);

    for (int at = 0, first = 0; at < count; first = last_batches[at++]->kept) {
        int after = last_batches[at]->kept;
        fp_note_find(scratch, stacks[at], first, after);
        fp_push_children(scratch, stacks[at], scratch->first_children[first],
                         scratch->first_children[after], groups);
    }
}

FP_LANES_CPU FP_CONSTANTS_IN_MEMORY static void fp_play_round(
    const fp_tables *tables, fp_stack **stacks, int count, void *scratch) {
    FP_PLAY_UNROLLED(tables, stacks, count, (fp_scratch *)scratch);
}

static const fp_backend fp_this_backend = {fp_play_round,      fp_fill_own_tables,
                                           sizeof(fp_scratch), sizeof(fp_own_tables),
                                           FP_STACKS,          1};

#else /* This build is for another kind of CPU. */
static const fp_backend fp_this_backend = {NULL, NULL, 0, 0, 0, 0};
static inline int fp_runs_here(void) { return 0; }
#endif

#endif
