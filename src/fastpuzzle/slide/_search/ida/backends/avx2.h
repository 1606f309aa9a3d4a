/* The operations that vector.h needs, for x86 CPUs with AVX2: Haswell, Zen and later.
 * This header says what each means. A lane is an unsigned 32-bit word.
 *
 * None computes on 128 bits, which MSVC might encode as SSE, at a great price beside AVX. */
#ifndef FASTPUZZLE_AVX2_H
#define FASTPUZZLE_AVX2_H

#include "_native/x86.h"

#ifdef FP_X86
#define FP_LANES 8
#define FP_LANES_CPU FP_TARGET("popcnt,bmi,bmi2,avx2")
#define FP_LANES_INLINE FP_LANES_CPU FP_INLINE
static inline int fp_runs_here(void) { return fp_cpu_has_avx2(); }

typedef __m256i fp_lanes;
typedef __m256i fp_mask; /* a truth for each lane */
typedef __m256i fp_order; /* for each lane, the one to take */

#define fp_all(word) _mm256_set1_epi32((int)(word))
#define fp_lane_numbers() _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7)
#define fp_load(words) _mm256_loadu_si256((const __m256i *)(words))
#define fp_widen(halves) _mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)(halves)))
#define fp_store(words, lanes) _mm256_storeu_si256((__m256i *)(words), lanes)

#define fp_add _mm256_add_epi32
#define fp_sub _mm256_sub_epi32
#define fp_mul _mm256_mullo_epi32
#define fp_min _mm256_min_epu32
#define fp_max _mm256_max_epu32
#define fp_and _mm256_and_si256
#define fp_or _mm256_or_si256
#define fp_xor _mm256_xor_si256
#define fp_and_not(a, b) _mm256_andnot_si256(b, a) /* a & ~b */
#define fp_shl _mm256_slli_epi32
#define fp_shr _mm256_srli_epi32
#define fp_shl_by _mm256_sllv_epi32 /* each lane by its own count, from 0 to 32 */
#define fp_shr_by _mm256_srlv_epi32
/* Each half times that half of `by`. */
#define fp_scale_halves(lanes, by) _mm256_mullo_epi16(lanes, fp_all(by))
/* Each half becomes the weighted sum of its two bytes; or each lane, of its two halves. */
#define fp_weigh_bytes(lanes, by) _mm256_maddubs_epi16(fp_all(by), lanes)
#define fp_weigh_halves(lanes, by) _mm256_madd_epi16(fp_all(by), lanes)
#define fp_nibble_popcounts(lanes) /* of each byte, which is under 16 */ \
    _mm256_shuffle_epi8(_mm256_set_epi64x(FP_BITS_IN_8_TO_15, FP_BITS_IN_0_TO_7, \
                                          FP_BITS_IN_8_TO_15, FP_BITS_IN_0_TO_7), lanes)

#define fp_equal _mm256_cmpeq_epi32
#define fp_less(a, b) _mm256_cmpgt_epi32(b, a) /* as signed numbers */
#define fp_where fp_and /* the lanes where the mask holds, and 0 elsewhere */
#define fp_unless _mm256_andnot_si256
#define fp_pick(mask, yes, no) _mm256_blendv_epi8(no, yes, mask)
#define fp_signs(lanes) ((unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(lanes))) /* a bit each */
#define fp_count_lanes _mm_popcnt_u32

/* From an fp_eight. An index's higher bits are ignored. */
#define fp_look_up(table, index) _mm256_permutevar8x32_epi32(fp_load(table), index)
#define fp_order_of(lanes) (lanes)
#define fp_arrange _mm256_permutevar8x32_epi32
/* The order that puts a set of lanes first. */
#define fp_packing(set, lanes_in) fp_shr_by(fp_all((lanes_in)[set]), fp_shl(fp_lane_numbers(), 2))

/* The word at each address, or at each index. One by one, they beat the gather instruction. */
FP_LANES_INLINE fp_lanes fp_collect(const uint32_t *const *at) {
    return _mm256_setr_epi32(*at[0], *at[1], *at[2], *at[3], *at[4], *at[5], *at[6], *at[7]);
}

FP_LANES_INLINE fp_lanes fp_gather(const uint32_t *table, const uint32_t *at) {
    return _mm256_setr_epi32(table[at[0]], table[at[1]], table[at[2]], table[at[3]],
                             table[at[4]], table[at[5]], table[at[6]], table[at[7]]);
}

/* Writes 64-bit words from their halves. */
FP_LANES_INLINE void fp_store_pairs(void *out, fp_lanes low, fp_lanes high) {
    fp_lanes first = _mm256_unpacklo_epi32(low, high), second = _mm256_unpackhi_epi32(low, high);
    fp_store(out, _mm256_permute2x128_si256(first, second, 0x20));
    fp_store((__m256i *)out + 1, _mm256_permute2x128_si256(first, second, 0x31));
}
#endif

#endif
