/* Sliding a tile in each lane, on one side of a move: the arithmetic of vector.h. */
#ifndef FASTPUZZLE_VECTOR_SLIDE_H
#define FASTPUZZLE_VECTOR_SLIDE_H

#include "round.h"

#define FP_FIELD(moves, field) ((moves) + (field) * FP_CAPACITY)
#define fp_get(moves, field) fp_load(FP_FIELD(moves, field))
#define fp_set(moves, field, lanes) fp_store(FP_FIELD(moves, field), lanes)
#define fp_low_bits(lanes, count) fp_and(lanes, fp_all((1u << (count)) - 1))
#define fp_bit(place) fp_shl_by(fp_all(1), place)

typedef struct { /* of the group whose tile moved, afterwards */
    fp_lanes lookup, permutation;
    fp_lanes place; /* | cells | blank: 4 if the side is packed, or else 5 | */
    fp_lanes check; /* | the entry that means closer: 1 | else, the header's bit to flip: 31 | */
} fp_slid;

#ifndef fp_popcounts
FP_LANES_INLINE fp_lanes fp_popcounts(fp_lanes lanes) {
    fp_lanes nibbles = fp_all(0x0F0F0F0F);
    fp_lanes bytes = fp_add(fp_nibble_popcounts(fp_and(lanes, nibbles)),
                            fp_nibble_popcounts(fp_and(fp_shr(lanes, 4), nibbles)));
    return fp_weigh_halves(fp_weigh_bytes(bytes, 0x01010101), 0x00010001);
}
#endif

/* The permutation after the tile in `source` has passed those between it and `target`.
 * `cells` has a bit for each of the group's tiles, and anything past the board. */
FP_LANES_INLINE fp_lanes fp_rotated(
    fp_lanes tiles, fp_lanes padding, fp_lanes cells, fp_lanes source, fp_lanes target) {
    fp_lanes low = fp_min(source, target), ones = fp_all(~0u), four = fp_all(4);
    fp_lanes below = fp_and_not(cells, fp_shl_by(ones, low));
    fp_lanes between = fp_shr_by(fp_and_not(cells, fp_shl_by(ones, fp_max(source, target))), low);
    fp_lanes start = fp_shl(fp_add(fp_popcounts(below), padding), 2);
    fp_lanes span = fp_shl(fp_nibble_popcounts(fp_shr(between, 1)), 2);
    fp_lanes window = fp_shl_by(fp_add(fp_shl_by(fp_all(16), span), ones), start);
    fp_lanes up = fp_pick(fp_less(source, target), span, four);
    fp_lanes down = fp_xor(fp_xor(span, four), up);
    fp_lanes inside = fp_and(tiles, window);
    fp_lanes turned = fp_or(fp_shl_by(inside, up), fp_shr_by(inside, down));
    return fp_xor(fp_xor(tiles, inside), fp_and(turned, window));
}

/* A permutation's rank: each place counts the smaller tiles after it, and weighs a factorial.
 * For one of the first four places, that is its tile, less the smaller tiles before it. So tiles
 * are compared only within each half. */
FP_LANES_INLINE fp_lanes fp_row_of(fp_lanes tiles) {
    fp_lanes raised = fp_add(tiles, fp_all(0x77777777)), inversions = fp_all(0);
    FP_UNROLLED
    for (int gap = 4; gap < 16; gap += 4) {
        fp_lanes is_larger = fp_and(fp_sub(raised, fp_shr(tiles, gap)),
                                    fp_all((0x8888u >> gap) * 0x10001));
        inversions = fp_add(inversions, fp_scale_halves(is_larger, 1 << gap | 1 << 16));
    }
    fp_lanes counts = fp_add(fp_shr(inversions, 3), fp_sub(fp_low_bits(tiles, 16), fp_all(0x3210)));
    /* The first four places weigh 24 * (210, 30, 5, 1), and the others (6, 2, 1, 0). */
    fp_lanes nibbles = fp_all(0x0F0F0F0F);
    fp_lanes even = fp_weigh_bytes(fp_and(counts, nibbles), 210 | 5 << 8 | 6 << 16 | 1 << 24);
    fp_lanes odd = fp_weigh_bytes(fp_and(fp_shr(counts, 4), nibbles), 30 | 1 << 8 | 2 << 16);
    return fp_weigh_halves(fp_add(even, odd), 24 | 1 << 16);
}

/* The low bits of `step` are 2 * move + the side's partition. */
FP_LANES_INLINE fp_slid fp_slide_packed(const fp_tables *tables, uint32_t *side, fp_lanes step) {
    fp_slid slid;
    fp_lanes before = fp_get(side, FP_HEADER), first_cell = fp_all(1 << FP_PACKED_CELLS_SHIFT);
    fp_lanes header = fp_add(before, fp_look_up(tables->packed_steps, step));
    fp_lanes source = fp_low_bits(header, 4), target = fp_low_bits(before, 4);
    fp_lanes vacated = fp_shl_by(first_cell, source), filled = fp_shl_by(first_cell, target);
    fp_mask is_second = fp_equal(fp_and(header, vacated), fp_all(0));
    header = fp_xor(header, fp_unless(is_second, fp_or(vacated, filled)));
    fp_lanes tiles = fp_xor(vacated, fp_all(((1u << tables->cells) - 1) << FP_PACKED_CELLS_SHIFT));
    slid.place = fp_low_bits(fp_xor(header, fp_where(is_second, tiles)), FP_CORRECTION_SHIFT);

    fp_lanes twice_group = fp_where(is_second, fp_all(2));
    fp_lanes unit = fp_shl_by(fp_all(1 << FP_CORRECTION_SHIFT), twice_group);
    fp_lanes closer = fp_shl(fp_shr_by(fp_shr(header, FP_CORRECTION_SHIFT + 1), twice_group), 31);
    fp_lanes borrow = fp_and_not(unit, header);
    fp_set(side, FP_HEADER, fp_xor(header, fp_add(unit, fp_add(borrow, borrow))));
    slid.check = fp_or(closer, fp_add(unit, unit));
    slid.lookup = fp_or(twice_group, fp_low_bits(step, 1));

    fp_lanes first = fp_get(side, FP_PERMUTATION(0)), second = fp_get(side, FP_PERMUTATION(1));
    slid.permutation = fp_rotated(
        fp_pick(is_second, second, first), fp_look_up(tables->padding, slid.lookup),
        fp_shr(slid.place, FP_PACKED_CELLS_SHIFT), source, target);
    fp_set(side, FP_PERMUTATION(0), fp_pick(is_second, first, slid.permutation));
    fp_set(side, FP_PERMUTATION(1), fp_pick(is_second, slid.permutation, second));
    return slid;
}

FP_LANES_INLINE fp_slid fp_slide_unpacked(
    const fp_tables *tables, uint32_t *side, fp_lanes step, int groups) {
    fp_slid slid;
    fp_lanes before = fp_get(side, FP_HEADER);
    fp_lanes header = fp_add(before, fp_look_up(tables->header_steps, step));
    fp_lanes cells = fp_get(side, FP_COMBINATION(groups, 0));
    fp_lanes tiles = fp_get(side, FP_PERMUTATION(0));
    fp_set(side, FP_HEADER, header);
    FP_UNROLLED
    for (int number = 1; number < groups; number++) {
        fp_lanes its_cells = fp_get(side, FP_COMBINATION(groups, number));
        fp_lanes its_source = fp_low_bits(fp_shr(header, FP_CELL_BITS * number), FP_CELL_BITS);
        fp_mask lacks_it = fp_equal(fp_and(its_cells, fp_bit(its_source)), fp_all(0));
        cells = fp_pick(lacks_it, cells, its_cells);
        tiles = fp_pick(lacks_it, tiles, fp_get(side, FP_PERMUTATION(number)));
    }

    fp_lanes group = fp_low_bits(fp_shr(cells, FP_GROUP_SHIFT), 2);
    fp_lanes in_header = fp_add(group, fp_shl(group, 2));
    fp_lanes source = fp_low_bits(fp_shr_by(header, in_header), FP_CELL_BITS);
    fp_lanes target = fp_low_bits(fp_shr_by(before, in_header), FP_CELL_BITS);
    fp_lanes closer = fp_xor(cells, fp_shl(fp_shr_by(header, group), 31 - FP_CORRECTION_SHIFT));
    slid.check = fp_or(fp_and(closer, fp_all(1u << 31)),
                       fp_shl_by(fp_all(1 << FP_CORRECTION_SHIFT), group));
    slid.lookup = fp_or(fp_add(group, group), fp_low_bits(step, 1));
    slid.permutation =
        fp_rotated(tiles, fp_look_up(tables->padding, slid.lookup), cells, source, target);
    cells = fp_xor(cells, fp_or(fp_bit(source), fp_bit(target)));
    cells = fp_sub(cells, fp_all(1u << FP_COUNTDOWN_SHIFT));
    slid.place = fp_or(fp_shl(fp_low_bits(cells, FP_GROUP_SHIFT), FP_CELL_BITS), source);
    FP_UNROLLED
    for (int number = 0; number < groups; number++) {
        fp_mask has_it = fp_equal(group, fp_all(number));
        int combination = FP_COMBINATION(groups, number), permutation = FP_PERMUTATION(number);
        fp_set(side, combination, fp_pick(has_it, cells, fp_get(side, combination)));
        fp_set(side, permutation, fp_pick(has_it, slid.permutation, fp_get(side, permutation)));
    }
    return slid;
}

#endif
