"""How the builder packs the permutations of one block into *words* of up to 128 bits.

A move acts on the places of a permutation, and a relabelling acts on its tiles, so the two commute.
Take a group of relabellings, and let a word hold one coset: all that the group makes of one
permutation. A move then takes a whole word to one other word, and only reorders it.

Each group here is a semidirect product. Its normal factor chooses the byte in a word, and the other
factor chooses the bit. So the reordering is one shuffle of the bytes, and then the same shuffle of
the bits in every byte. Vector instructions do that in three look-ups.
"""

import math
from functools import cache
from itertools import chain, permutations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._model import Int32, Int64, UInt8, UInt16

_MAX_TILES = 8
_VECTOR_BYTES = 16
_STRIDE = 5  # FP_STRIDE in grow.h
_NO_BYTE = 0x80  # a shuffle puts zero there

# The generators of the two factors. Eight tiles form four pairs, and fewer form two triples.
_OF_PAIRS = ["10234567", "01324567", "01235467", "01234576"], ["23014567", "45670123"]
_OF_TRIPLES = ["12034567", "01245367"], ["10234567", "34501267"]


class Cosets(NamedTuple):
    """The words of one block. grow.h has the layout of a source and of a shuffle."""

    word_bytes: int
    rows: Int32  # by the block's bit: its row, counting through all tables; -1 for a spare bit
    sources: UInt16  # by rotation and word
    shuffles: UInt8


@cache
def cosets_of(tiles: int, tables: int) -> Cosets:
    """Lay out a block for several tables at once. Each table's words follow those of the last."""
    normal, other = (
        _generated(generators, tiles)
        for generators in (_OF_PAIRS if tiles == _MAX_TILES else _OF_TRIPLES)
    )
    group = other[:, normal].swapaxes(0, 1)  # [byte][bit][tile]
    width, bits = group.shape[:2]
    ordered = np.fromiter(chain.from_iterable(permutations(range(tiles))), np.uint8)
    weights = tiles ** np.arange(tiles)[::-1]
    keys = ordered.reshape(-1, tiles) @ weights

    def rank(some: NDArray[np.integer]) -> Int64:
        return keys.searchsorted(some @ weights)

    # A word's leader is its first permutation. The goal's permutation gets the first bit of all.
    leaders = np.empty((len(keys) // (width * bits), tiles), np.uint8)
    entry_of = np.full(len(keys), -1)  # by rank: (word * width + byte) * bits + bit
    for word, leader in enumerate(leaders):
        leader[:] = ordered.reshape(-1, tiles)[entry_of.argmin()]
        entry_of[rank(group[..., leader]).ravel()] = word * width * bits + np.arange(width * bits)

    products = entry_of[rank(group[:, :, group.reshape(-1, tiles)])]  # [byte][bit][relabelling]
    bytes_taken = np.full((width * bits, _VECTOR_BYTES), _NO_BYTE)
    bytes_taken[:, :width] = products[:, 0].T // bits
    bits_taken = products[0].T[:, None] % bits
    new_bytes = (np.arange(256)[:, None] >> bits_taken & 1) @ (1 << np.arange(bits))
    shuffles = np.hstack([bytes_taken, new_bytes[:, ::16], new_bytes]).astype(np.uint8)

    # Where the stride does not divide a table's words, further tables stay empty.
    laid_out = tables * _STRIDE // math.gcd(len(leaders), _STRIDE)
    table, leader = np.divmod(np.arange(laid_out * len(leaders)), len(leaders))
    sources = np.zeros((_MAX_TILES, _MAX_TILES, len(table), 2), np.uint16)
    for before, after in product(range(tiles), repeat=2):
        places = list(range(tiles))
        places.insert(after, places.pop(before))
        words, relabellings = np.divmod(entry_of[rank(leaders[:, places])][leader], width * bits)
        words += table * len(leaders)
        sources[before, after] = np.transpose([words * width, relabellings * shuffles.shape[1]])

    vectors = math.ceil(len(table) * width / _VECTOR_BYTES)
    rows = np.full((vectors * _VECTOR_BYTES, 8), -1, np.int32)
    entries = np.add.outer(np.arange(tables) * len(keys), entry_of).ravel()
    rows[np.divmod(entries, bits)] = np.arange(len(entries))
    return Cosets(width, rows.ravel(), sources, shuffles)


def _generated(generators: list[str], tiles: int) -> Int64:
    """List the generators' products that move only the first `tiles`. The identity is first."""
    found = [tuple(range(_MAX_TILES))]
    for known in found:
        products = {tuple(known[int(digit)] for digit in each) for each in generators}
        found += sorted(products - set(found))
    return np.array([each[:tiles] for each in found if each[tiles:] == found[0][tiles:]])
