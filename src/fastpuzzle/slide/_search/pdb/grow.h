/* The builder's inner loop: adding to one block all that its neighbours have seen.
 * cosets.py says how a block's bits form words. */
#ifndef FASTPUZZLE_GROW_H
#define FASTPUZZLE_GROW_H

#include <string.h>

#include "_native/x86.h"

enum {
    FP_MAX_NEIGHBOURS = 32,
    FP_MAX_COLUMNS = 630, /* of 64 bits, in a block */
    FP_OVERRUN = 2, /* the columns past a block's end that may be read */
    FP_STRIDE = 5, /* the words that are joined together; a block has a multiple of it */
};

typedef struct { /* what a move makes of one word */
    uint16_t first_byte; /* of the word that it leads to, in the neighbouring block */
    uint16_t shuffle; /* its offset among all, in bytes */
} fp_source;

typedef struct {
    uint8_t bytes[16]; /* for each byte, the one to take */
    uint8_t high[16], bits[256]; /* what each high nibble becomes, and each whole byte */
} fp_shuffle;

typedef struct { /* of every block */
    size_t columns, words, word_bytes;
    const uint8_t *shuffles;
    const uint64_t *spare_bits;
} fp_layout;

typedef struct { /* to a block, from those of its neighbours that grew in the last layer */
    uint64_t *seen, *marks; /* `marks` gets the new bits too, unless it is NULL */
    size_t alike_count, shuffled_count;
    const uint64_t *alike[FP_MAX_NEIGHBOURS]; /* by a move that keeps the permutation */
    const uint8_t *shuffled[FP_MAX_NEIGHBOURS];
    const fp_source *sources[FP_MAX_NEIGHBOURS]; /* for each of `shuffled`, by word */
    int has_grown, is_full; /* afterwards */
} fp_visit;

/* Writes FP_STRIDE words from the `first` on. Each is the union of the shuffled neighbours' words
 * that lead to it. Zeros follow, up to 16 bytes from the start of the last. */
typedef void fp_join(const fp_layout *, const fp_visit *, size_t first, uint8_t *reached);

FP_INLINE void fp_fetch_line(const fp_visit *visit, size_t column) {
    for (size_t each = 0; each < visit->shuffled_count; each++)
        fp_prefetch(visit->shuffled[each] + 8 * column);
    for (size_t each = 0; each < visit->alike_count; each++)
        fp_prefetch(visit->alike[each] + column);
    fp_prefetch(visit->seen + column);
    if (visit->marks) fp_prefetch(visit->marks + column);
}

/* `next` is the visit that follows. Its memory is fetched a line at a time, between the words. */
FP_INLINE void fp_grow_with(fp_layout layout, fp_visit *visit, const fp_visit *next, fp_join join) {
    uint64_t reached[FP_MAX_COLUMNS + FP_OVERRUN], any_new = 0, all_seen = ~(uint64_t)0;
    uint64_t *seen = visit->seen, *marks = visit->marks;
    reached[layout.columns - 2] = reached[layout.columns - 1] = 0; /* the spare bytes are here */
    for (size_t word = 0, fetched = 0; word < layout.words; word += FP_STRIDE) {
        for (; 8 * fetched < (word + FP_STRIDE) * layout.word_bytes; fetched += 8)
            fp_fetch_line(next, fetched);
        join(&layout, visit, word, (uint8_t *)reached);
    }
    for (size_t each = 0; each < visit->alike_count; each++) {
        const uint64_t *alike = visit->alike[each];
        for (size_t column = 0; column < layout.columns; column++) reached[column] |= alike[column];
    }
    for (size_t column = 0; column < layout.columns; column++) {
        reached[column] &= ~seen[column];
        seen[column] |= reached[column];
        any_new |= reached[column];
        all_seen &= seen[column] | layout.spare_bits[column];
    }
    if (marks)
        for (size_t column = 0; column < layout.columns; column++) marks[column] |= reached[column];
    visit->has_grown = any_new != 0;
    visit->is_full = !~all_seen;
}

FP_INLINE void fp_join_bytes(
    const fp_layout *layout, const fp_visit *visit, size_t first, uint8_t *reached) {
    for (size_t word = first; word < first + FP_STRIDE; word++) {
        uint8_t joined[16] = {0};
        for (size_t each = 0; each < visit->shuffled_count; each++) {
            fp_source source = visit->sources[each][word];
            const fp_shuffle *shuffle = (const fp_shuffle *)(layout->shuffles + source.shuffle);
            const uint8_t *theirs = visit->shuffled[each] + source.first_byte;
            FP_UNROLLED
            for (size_t place = 0; place < 16; place++)
                if (place < layout->word_bytes)
                    joined[place] |= shuffle->bits[theirs[shuffle->bytes[place]]];
        }
        memcpy(reached + word * layout->word_bytes, joined, sizeof joined);
    }
}

static void fp_grow_portably(const fp_layout *layout, fp_visit *visit, const fp_visit *next) {
    fp_grow_with(*layout, visit, next, fp_join_bytes);
}

#ifdef FP_X86
#define FP_VECTOR_CPU FP_TARGET("avx2")
typedef __m128i fp_vector;
#define fp_vector_of(byte) _mm_set1_epi8(byte)
#define fp_vector_load(bytes) _mm_loadu_si128((const __m128i *)(bytes))
#define fp_vector_store(bytes, vector) _mm_storeu_si128((__m128i *)(bytes), vector)
#define fp_vector_or _mm_or_si128
#define fp_vector_look_up(table, places) _mm_shuffle_epi8(fp_vector_load(table), places)
#define fp_low_nibbles(vector) _mm_and_si128(vector, fp_vector_of(15))
#define fp_high_nibbles(vector) fp_low_nibbles(_mm_srli_epi16(vector, 4))
#elif defined(__AARCH64EL__) || defined(_M_ARM64)
#include <arm_neon.h>
#define FP_VECTOR_CPU
typedef uint8x16_t fp_vector;
#define fp_vector_of vdupq_n_u8
#define fp_vector_load vld1q_u8
#define fp_vector_store vst1q_u8
#define fp_vector_or vorrq_u8
#define fp_vector_look_up(table, places) vqtbl1q_u8(vld1q_u8(table), places)
#define fp_low_nibbles(vector) vandq_u8(vector, vdupq_n_u8(15))
#define fp_high_nibbles(vector) vshrq_n_u8(vector, 4)
#endif

#ifdef FP_VECTOR_CPU
FP_VECTOR_CPU FP_INLINE void fp_join_vectors(
    const fp_layout *layout, const fp_visit *visit, size_t first, uint8_t *reached) {
    fp_vector joined[FP_STRIDE];
    FP_UNROLLED
    for (int word = 0; word < FP_STRIDE; word++) joined[word] = fp_vector_of(0);
    for (size_t each = 0; each < visit->shuffled_count; each++) {
        FP_UNROLLED
        for (int word = 0; word < FP_STRIDE; word++) {
            fp_source source = visit->sources[each][first + word];
            const fp_shuffle *shuffle = (const fp_shuffle *)(layout->shuffles + source.shuffle);
            fp_vector bytes = fp_vector_look_up(
                visit->shuffled[each] + source.first_byte, fp_vector_load(shuffle->bytes));
            fp_vector low = fp_vector_look_up(shuffle->bits, fp_low_nibbles(bytes));
            fp_vector high = fp_vector_look_up(shuffle->high, fp_high_nibbles(bytes));
            joined[word] = fp_vector_or(joined[word], fp_vector_or(low, high));
        }
    }
    FP_UNROLLED
    for (int word = 0; word < FP_STRIDE; word++)
        fp_vector_store(reached + (first + word) * layout->word_bytes, joined[word]);
}

FP_VECTOR_CPU static void fp_grow_in_vectors(
    const fp_layout *layout, fp_visit *visit, const fp_visit *next) {
    fp_grow_with(*layout, visit, next, fp_join_vectors);
}
#else
#define fp_grow_in_vectors fp_grow_portably
#endif

#endif
