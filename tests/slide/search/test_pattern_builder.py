"""The builder of pattern databases: against plain Python, and its vector loop against its twin."""

from collections import deque

import numpy as np
import pytest

from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle.slide._search.ida.backends import has_vectors
from fastpuzzle.slide._search.pdb import specs
from fastpuzzle.slide._search.pdb.build import PatternBuilder
from fastpuzzle.slide._search.pdb.partitions import Lookup, Pattern

needs_vectors = pytest.mark.skipif(not has_vectors(), reason="this CPU has neither AVX2 nor NEON")


def pattern_distances(rows, cols, goal_cells, blank):
    """Moves of the group's tiles for each (their cells, the blank's cell). Others move for free."""
    distance, queue = {}, deque([((goal_cells, blank), 0)])
    while queue:
        state, moves = queue.popleft()
        if state in distance:
            continue
        distance[state] = moves
        cells, blank = state
        for cell in range(rows * cols):
            if abs(cell // cols - blank // cols) + abs(cell % cols - blank % cols) == 1:
                if cell in cells:
                    queue.append(
                        ((tuple(blank if c == cell else c for c in cells), cell), moves + 1)
                    )
                else:
                    queue.appendleft(((cells, cell), moves))
    return distance


def pattern(rows, cols, combination, blank):
    return Pattern(rows, cols, tuple(c for c in range(25) if combination >> c & 1), blank)


def built(patterns, with_vectors):
    builder = PatternBuilder(specs.index_of(patterns[0]), patterns, with_vectors)
    with ThreadPool(2) as pool:
        return builder.run(pool, lambda share: None)


@pytest.mark.parametrize(
    ("rows", "cols", "goal_cells", "blank"),
    [(4, 4, (5,), 0), (5, 5, (7, 24), 12), (4, 4, (0, 1, 4), 15), (4, 3, (1, 3, 4, 7), 0),
     (5, 2, (0, 1, 2, 3, 4), 9), (3, 3, (0, 1, 2, 3, 5, 6), 4), (4, 2, (0, 1, 2, 3, 4, 5, 6), 7),
     (3, 3, (0, 1, 2, 3, 4, 5, 6, 7), 8)],
)  # fmt: skip
def test_every_entry_against_plain_python(rows, cols, goal_cells, blank):
    own = Pattern(rows, cols, goal_cells, blank)
    [table], index = built([own], with_vectors=False), specs.index_of(own)
    expected = np.zeros(8 * index.size, np.uint8)
    for (cells, free), distance in pattern_distances(rows, cols, goal_cells, blank).items():
        expected[index.bit_of(list(cells), free)] = distance >> 1 & 1
    assert np.array_equal(np.unpackbits(table, bitorder="little"), expected)


@needs_vectors
@pytest.mark.parametrize(
    "fields",
    [
        *((4, 3, (1 << tiles) - 1, 11) for tiles in range(1, 9)),
        (6, 2, 0x7F, 11),
        (5, 5, 0x1043, 2),
        (4, 4, 0x77, 3),
        pytest.param((4, 4, 0x7F00, 15), marks=pytest.mark.large_tables),
        pytest.param((4, 4, 0xFF, 8), marks=pytest.mark.large_tables),
        pytest.param((5, 5, 0xE7, 3), marks=pytest.mark.large_tables),
    ],
    ids=lambda fields: pattern(*fields).name,
)
def test_vectors_give_every_entry_of_the_portable_builder(fields):
    [wide], [portable] = (built([pattern(*fields)], vectors) for vectors in (True, False))
    assert wide.any()
    assert np.array_equal(wide, portable)


@pytest.mark.parametrize("with_vectors", [False, pytest.param(True, marks=needs_vectors)])
@pytest.mark.parametrize("tiles", range(1, 8))
def test_tables_from_one_pass_equal_those_built_alone(tiles, with_vectors):
    generator = np.random.default_rng(tiles)
    deals = (generator.permutation(12).tolist() for _ in range(30))
    patterns = [Pattern(4, 3, tuple(sorted(deal[:tiles])), deal[-1]) for deal in deals]
    together = [each for each in patterns if each.parity == tiles % 2][:4]
    assert len(together) == 4
    for each, table in zip(together, built(together, with_vectors), strict=True):
        assert np.array_equal(table, built([each], with_vectors=False)[0])


def test_tables_of_two_parities_are_not_built_together():
    with pytest.raises(ValueError, match="cannot be built together"):
        built([pattern(4, 3, 0b011, 11), pattern(4, 3, 0b101, 11)], with_vectors=False)


@pytest.mark.usefixtures("cache")
def test_missing_tables_that_share_their_blocks_are_built_in_one_pass(monkeypatch):
    patterns = [pattern(4, 3, cells, 11) for cells in (0x7, 0xD, 0xB, 0x3, 0x15, 0x1C, 0x31)]
    own, passes = specs.specs_for([Lookup(0, (), p, ()) for p in patterns], False), []

    def builder(index, together, with_vectors):
        passes.append([each.combination for each in together])
        return PatternBuilder(index, together, with_vectors)

    monkeypatch.setattr(specs, "PatternBuilder", builder)
    tables = [spec.obtain(ThreadPool(1), may_build=True) for spec in (own[-1], *own)]
    assert passes == [[0x31], [0x7, 0xD, 0x1C], [0xB, 0x15], [0x3]]
    for each, table in zip(patterns, tables[1:], strict=True):
        assert np.array_equal(table, built([each], with_vectors=False)[0])
