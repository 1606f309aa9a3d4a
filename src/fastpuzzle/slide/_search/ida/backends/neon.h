/* The operations that vector.h needs, for 64-bit Arm. avx2.h says what each means. */
#ifndef FASTPUZZLE_NEON_H
#define FASTPUZZLE_NEON_H

#include "_native/platform.h"

#if defined(__AARCH64EL__) || defined(_M_ARM64)
#include <arm_neon.h>

#define FP_LANES 4
#define FP_LANES_CPU
#define FP_CONSTANTS_IN_MEMORY
#define FP_LANES_INLINE FP_INLINE
static inline int fp_runs_here(void) { return 1; }

typedef uint32x4_t fp_lanes;
typedef uint32x4_t fp_mask;
typedef uint8x16_t fp_order;

static const uint32_t fp_counting[FP_LANES] = {0, 1, 2, 3}, fp_doubling[FP_LANES] = {1, 2, 4, 8};
#define FP_BYTES vreinterpretq_u8_u32
#define FP_HALVES vreinterpretq_u16_u32
#define FP_SIGNED vreinterpretq_s32_u32

#define fp_all(word) vdupq_n_u32((uint32_t)(word))
#define fp_lane_numbers() vld1q_u32(fp_counting)
#define fp_load vld1q_u32
#define fp_widen(halves) vmovl_u16(vld1_u16(halves))
#define fp_store vst1q_u32

#define fp_add vaddq_u32
#define fp_sub vsubq_u32
#define fp_mul vmulq_u32
#define fp_min vminq_u32
#define fp_max vmaxq_u32
#define fp_and vandq_u32
#define fp_or vorrq_u32
#define fp_xor veorq_u32
#define fp_and_not vbicq_u32
/* The instructions with a fixed count need a literal, which an unrolled loop's counter is not. */
#ifdef FP_GNU_C
#define fp_shl(lanes, count) ((lanes) << (int)(count))
#define fp_shr(lanes, count) ((lanes) >> (int)(count))
#else
#define fp_shl(lanes, count) vshlq_u32(lanes, vdupq_n_s32(count))
#define fp_shr(lanes, count) vshlq_u32(lanes, vdupq_n_s32(-(count)))
#endif
#define fp_shl_by(lanes, counts) vshlq_u32(lanes, FP_SIGNED(counts))
#define fp_shr_by(lanes, counts) vshlq_u32(lanes, vnegq_s32(FP_SIGNED(counts)))
#define fp_scale_halves(lanes, by) \
    vreinterpretq_u32_u16(vmulq_u16(FP_HALVES(lanes), FP_HALVES(fp_all(by))))
#define fp_weigh_halves(lanes, by) vpaddlq_u16(FP_HALVES(fp_scale_halves(lanes, by)))
#define fp_nibble_popcounts(lanes) vreinterpretq_u32_u8(vcntq_u8(FP_BYTES(lanes)))
#define fp_popcounts(lanes) vpaddlq_u16(vpaddlq_u8(vcntq_u8(FP_BYTES(lanes))))

#define fp_equal vceqq_u32
#define fp_less(a, b) vcltq_s32(FP_SIGNED(a), FP_SIGNED(b))
#define fp_where vandq_u32
#define fp_unless(mask, lanes) vbicq_u32(lanes, mask)
#define fp_pick vbslq_u32
#define fp_signs(lanes) vaddvq_u32(fp_where(fp_less(lanes, fp_all(0)), vld1q_u32(fp_doubling)))
#define fp_count_lanes(set) fp_move_counts[set]

#define fp_order_of(lanes) FP_BYTES(vmlaq_u32(fp_all(0x03020100), lanes, fp_all(0x04040404)))
#define fp_arrange(lanes, order) vreinterpretq_u32_u8(vqtbl1q_u8(FP_BYTES(lanes), order))
#define fp_packing(set, lanes_in) \
    fp_order_of(fp_and(fp_shr_by(fp_all((lanes_in)[set]), fp_shl(fp_lane_numbers(), 2)), fp_all(3)))

FP_LANES_INLINE fp_lanes fp_weigh_bytes(fp_lanes lanes, uint32_t by) {
    uint8x16_t weights = FP_BYTES(fp_all(by)), bytes = FP_BYTES(lanes);
    return vreinterpretq_u32_u16(vpaddq_u16(
        vmull_u8(vget_low_u8(bytes), vget_low_u8(weights)), vmull_high_u8(bytes, weights)));
}

FP_LANES_INLINE fp_lanes fp_look_up(const uint32_t *table, fp_lanes index) {
    uint8x16x2_t bytes = vld1q_u8_x2((const uint8_t *)table);
    return vreinterpretq_u32_u8(vqtbl2q_u8(bytes, fp_order_of(fp_and(index, fp_all(7)))));
}

#define fp_collect(at) fp_read_four((at)[0], (at)[1], (at)[2], (at)[3])
#define fp_gather(table, indices) \
    fp_read_four((table) + (indices)[0], (table) + (indices)[1], (table) + (indices)[2], \
                 (table) + (indices)[3])

FP_LANES_INLINE fp_lanes fp_read_four(
    const uint32_t *first, const uint32_t *second, const uint32_t *third, const uint32_t *fourth) {
    fp_lanes half = vld1q_lane_u32(second, vld1q_dup_u32(first), 1);
    return vld1q_lane_u32(fourth, vld1q_lane_u32(third, half, 2), 3);
}

FP_LANES_INLINE void fp_store_pairs(void *out, fp_lanes low, fp_lanes high) {
    vst1q_u8((uint8_t *)out, FP_BYTES(vzip1q_u32(low, high)));
    vst1q_u8((uint8_t *)out + 16, FP_BYTES(vzip2q_u32(low, high)));
}
#endif

#endif
