/* The cut and the filter of cut.h in vector lanes. */
#ifndef FASTPUZZLE_VECTOR_CUT_H
#define FASTPUZZLE_VECTOR_CUT_H

#include "cut.h"
#include "vector_slide.h"

typedef struct { /* by survivor; one that has no business with the filter has no bits, in word 0 */
    uint32_t words[FP_MOST_MOVES + FP_MOST_LANES], bits[FP_MOST_MOVES + FP_MOST_LANES];
} fp_marks;

FP_LANES_INLINE fp_lanes fp_mix_lanes(fp_lanes hash, fp_lanes field, uint32_t multiplier) {
    hash = fp_mul(fp_add(hash, field), fp_all(multiplier));
    return fp_xor(hash, fp_shr(hash, 15));
}

/* Negative in the lanes whose nodes are inside the cut. Until a move has been made on the second
 * side and finished, this takes it for no retreat. */
FP_LANES_INLINE fp_lanes fp_inside_cut(const fp_cut *cut, uint32_t *moves, int groups) {
    fp_lanes slack = fp_shr(fp_get(moves, FP_SIDES + FP_VIEW), FP_SLACK_SHIFT);
    fp_lanes view = fp_get(moves, FP_SIDES + FP_SIDE_FIELDS(groups, 0) + FP_VIEW);
    fp_lanes depth = fp_shr(fp_get(moves, FP_COURSE), FP_DEPTH_SHIFT);
    fp_lanes retreats = fp_low_bits(fp_add(depth, fp_shr(view, FP_SLACK_SHIFT)), 8);
    return fp_sub(retreats, fp_add(slack, fp_all(cut->lead)));
}

/* As fp_mark_of, in the lanes that are `wanted`; and fetches their words. */
FP_LANES_INLINE void fp_mark_lanes(
    const fp_cut *cut, uint32_t *side, fp_mask wanted, uint32_t *words, uint32_t *bits,
    int groups) {
    fp_lanes hash = fp_all(0), sum = hash, row_words = fp_all(cut->row_words);
    FP_UNROLLED
    for (int group = 0; group < groups; group++) {
        fp_lanes cells = fp_and(fp_get(side, FP_COMBINATION(groups, group)), fp_all(FP_CELLS_MASK));
        sum = fp_add(sum, hash = fp_mix_lanes(hash, cells, FP_MIX_CELLS));
        hash = fp_mix_lanes(hash, fp_get(side, FP_PERMUTATION(group)), FP_MIX_TILES);
        sum = fp_add(sum, hash);
    }
    fp_lanes row = fp_mul(fp_and(hash, fp_all(cut->row_mask)), row_words);
    fp_lanes both = fp_or(fp_bit(fp_low_bits(sum, 5)), fp_bit(fp_low_bits(fp_shr(sum, 5), 5)));
    fp_store(words, fp_where(wanted, fp_add(row, fp_shr(fp_mul(fp_shr(sum, 16), row_words), 16))));
    fp_store(bits, fp_where(wanted, both));
    FP_THROUGH_MEMORY(words);
    const uint32_t *filter = cut->filter;
    FP_UNROLLED
    for (int lane = 0; lane < FP_LANES; lane++) fp_prefetch(&filter[words[lane]]);
}

/* For a batch of finished moves. A pass that fills is done with those outside its cut. */
FP_LANES_INLINE void fp_apply_cut(
    const fp_cut *cut, uint32_t *moves, uint32_t *allowed, fp_marks *marks, size_t first,
    int groups) {
    fp_lanes inside = fp_inside_cut(cut, moves, groups), legal = fp_load(allowed);
    fp_lanes is_move = fp_sub(fp_all(0), legal); /* negative, as every cell allows some move */
    fp_mask wanted = fp_less(cut->fills ? fp_and(is_move, inside) : fp_and_not(is_move, inside),
                             fp_all(0));
    if (cut->fills) fp_store(allowed, fp_where(wanted, legal));
    uint32_t *side = FP_FIELD(moves, FP_SIDES + cut->fills * FP_SIDE_FIELDS(groups, 0));
    fp_mark_lanes(cut, side, wanted, marks->words + first, marks->bits + first, groups);
}

/* Packs the marks first, so that no branch depends on them. */
FP_LANES_INLINE void fp_fill_filter(
    const fp_cut *cut, fp_marks *marks, size_t count, const uint32_t *lanes_in) {
    size_t packed = 0;
    for (size_t first = 0; first < count; first += FP_LANES) {
        fp_lanes words = fp_load(marks->words + first), bits = fp_load(marks->bits + first);
        unsigned wanted = fp_signs(fp_sub(fp_all(0), fp_min(bits, fp_all(1))));
        fp_order order = fp_packing(wanted, lanes_in);
        fp_store(marks->words + packed, fp_arrange(words, order));
        fp_store(marks->bits + packed, fp_arrange(bits, order));
        packed += fp_count_lanes(wanted);
    }
    uint32_t *filter = cut->filter;
    for (size_t at = 0; at < packed; at++) fp_atomic_or(&filter[marks->words[at]], marks->bits[at]);
}

/* Leaves no moves to try after the nodes that the filter lacks. */
FP_LANES_INLINE void fp_consult_filter(
    const fp_cut *cut, const fp_marks *marks, size_t count, uint32_t *moves_to_try) {
    for (size_t first = 0; first < count; first += FP_LANES) {
        fp_lanes bits = fp_load(marks->bits + first);
        fp_mask has_it = fp_equal(fp_and(fp_gather(cut->filter, marks->words + first), bits), bits);
        fp_store(moves_to_try + first, fp_where(has_it, fp_load(moves_to_try + first)));
    }
}

#endif
