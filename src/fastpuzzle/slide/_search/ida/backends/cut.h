/* Searching from both ends: where one pass stops, and the Bloom filter in which the two meet.
 * slide/_search/planner/plans.py has the method, and why no solution is lost.
 *
 * In such a search the first side leads to the pass's goal and has the slack. The second leads back
 * to its root, and never prunes. A move that brings that side closer is a retreat, and the side's
 * slack plus the depth, modulo 256, is the count of them. A node is inside the cut if it has fewer
 * retreats than its slack plus the cut's lead.
 *
 * The pass that fills the filter adds the nodes inside its cut, and prunes all others. The pass
 * that follows prunes a node outside its own cut unless the filter has it. Both know a position by
 * the side that they have in common: the second in the one, and the first in the other. */
#ifndef FASTPUZZLE_CUT_H
#define FASTPUZZLE_CUT_H

#include "round.h"

#define FP_CELLS_MASK ((1u << FP_GROUP_SHIFT) - 1)
#define FP_MIX_CELLS 0x9E3779B1u /* odd, with well spread bits */
#define FP_MIX_TILES 0x85EBCA6Bu

typedef struct { /* a position's two bits in the filter, which share a word */
    uint32_t word, bits;
} fp_mark;

FP_INLINE uint32_t fp_mix(uint32_t hash, uint32_t field, uint32_t multiplier) {
    hash = (hash + field) * multiplier;
    return hash ^ hash >> 15;
}

/* One hash of 32 bits would be too few for a large filter, so the sum of its steps is a second. */
FP_INLINE fp_mark fp_mark_of(const fp_cut *cut, const uint32_t *side, int groups) {
    uint32_t hash = 0, sum = 0;
    for (int group = 0; group < groups; group++) {
        uint32_t cells = side[FP_COMBINATION(groups, group)] & FP_CELLS_MASK;
        sum += hash = fp_mix(hash, cells, FP_MIX_CELLS);
        sum += hash = fp_mix(hash, side[FP_PERMUTATION(group)], FP_MIX_TILES);
    }
    fp_mark mark = {(hash & cut->row_mask) * cut->row_words + ((sum >> 16) * cut->row_words >> 16),
                    1u << (sum & 31) | 1u << (sum >> 5 & 31)};
    return mark;
}

/* For a root, which no round makes. */
static inline void fp_add_to_filter(const fp_cut *cut, const uint32_t *side, int groups) {
    fp_mark mark = fp_mark_of(cut, side, groups);
    fp_atomic_or(&cut->filter[mark.word], mark.bits);
}

#endif
