/* What differs between compilers, beside clock.h and x86.h. No state lives here: each extension
 * would get its own copy. */
#ifndef FASTPUZZLE_PLATFORM_H
#define FASTPUZZLE_PLATFORM_H

#include <stdint.h>

#include "clock.h"

#if defined(__GNUC__) || defined(__clang__)
#define FP_GNU_C
#define FP_INLINE static inline __attribute__((always_inline))
#define FP_UNROLLED _Pragma("GCC unroll 32")
/* Has what was stored stay as it was stored. Else the compiler picks words out of a vector, or cuts
 * a copy about a word that is then overwritten, both of which are slower. */
#define FP_THROUGH_MEMORY(words) __asm__("" : : "r"(words) : "memory")
#define fp_prefetch(address) __builtin_prefetch(address)
#define fp_lowest_bit(word) __builtin_ctzll(word)
#define fp_atomic_load(cell) __atomic_load_n(cell, __ATOMIC_ACQUIRE)
#define fp_atomic_store(cell, value) __atomic_store_n(cell, value, __ATOMIC_RELEASE)
#define fp_atomic_add(cell, value) __atomic_fetch_add(cell, value, __ATOMIC_ACQ_REL)
#define fp_atomic_swap(cell, was, value) __sync_val_compare_and_swap(cell, was, value)
#else
#include <intrin.h>
#define FP_INLINE static __forceinline
#define FP_UNROLLED
#define FP_THROUGH_MEMORY(words)
#define fp_prefetch(address) PreFetchCacheLine(PF_TEMPORAL_LEVEL_1, address)
static inline int fp_lowest_bit(uint64_t word) {
    unsigned long place;
#ifdef _WIN64
    _BitScanForward64(&place, word);
#else
    if (_BitScanForward(&place, (unsigned long)word)) return (int)place;
    _BitScanForward(&place, (unsigned long)(word >> 32));
    place += 32;
#endif
    return (int)place;
}
#define fp_atomic_load(cell) ReadAcquire64((volatile LONG64 *)(cell))
#define fp_atomic_store(cell, value) WriteRelease64((volatile LONG64 *)(cell), value)
#define fp_atomic_add(cell, value) InterlockedExchangeAdd64((volatile LONG64 *)(cell), value)
#define fp_atomic_swap(cell, was, value) \
    InterlockedCompareExchange64((volatile LONG64 *)(cell), value, was)
#endif

/* Where the instruction cannot be assumed, GCC's builtin is a call into a library. */
#if defined(FP_GNU_C) && (defined(__POPCNT__) || defined(__aarch64__))
#define fp_popcount(word) __builtin_popcountll(word)
#else
static inline int fp_popcount(uint64_t word) {
    word -= word >> 1 & 0x5555555555555555u;
    word = (word & 0x3333333333333333u) + (word >> 2 & 0x3333333333333333u);
    return (int)(((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0fu) * 0x0101010101010101u >> 56);
}
#endif

static inline void fp_atomic_min(int64_t *cell, int64_t value) {
    int64_t was = fp_atomic_load(cell), found;
    while (value < was && (found = fp_atomic_swap(cell, was, value)) != was) was = found;
}

#endif
