"""One table of coloured boards: its name, its size and its building. words.pyx has the method."""

from functools import lru_cache, partial

import numpy as np

from fastpuzzle._model import Int32, UInt8, UInt64
from fastpuzzle._runtime.table_spec import TableSpec, logged_build
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle.slide._rules import shape_text
from fastpuzzle.slide._search.checksums import PINNED
from fastpuzzle.slide._search.variants.shifts import table_shifts
from fastpuzzle.slide._search.variants.space import VariantSpace
from fastpuzzle.slide._search.variants.words import Builder, WordIndex
from fastpuzzle.slide._variant import Variant

_NODES_PER_BYTE = {"single": 0.5, "multi": 1.5}  # the build cost


def spec_for(painted: Variant) -> TableSpec:
    """`painted` has at most four classes of tiles."""
    word = sum(
        colour - 1 << 2 * place for place, colour in enumerate(filter(None, painted.classes))
    )
    open_cells = sum(1 << cell for cell in painted.open_cells)
    puzzle = f"{shape_text(painted.shape)}-{painted.metric}"
    name = f"slide-{puzzle}-{word:x}-{painted.goal_blank}-{open_cells:x}"
    build, cost = partial(_build, painted, name), _NODES_PER_BYTE[painted.metric]
    return TableSpec(name, entries_of(painted), build, PINNED.get(name), cost, peak=1)


def entries_of(painted: Variant) -> int:
    return painted.size // (painted.shape[1] if painted.metric == "multi" else 1)


def index_of(painted: Variant) -> WordIndex:
    """Tables with the same counts of colours share one, and so its room in the cache."""
    alike = painted._replace(classes=tuple(sorted(painted.classes)), open_cells=frozenset())
    return _index(alike)


@lru_cache(maxsize=32)
def _index(painted: Variant) -> WordIndex:
    places = painted.shape[0] if painted.metric == "multi" else len(painted.classes)
    return WordIndex(VariantSpace(painted), places)


def _build(painted: Variant, name: str, pool: ThreadPool) -> UInt8:
    is_push, index = painted.metric == "multi", index_of(painted)
    with logged_build(name, index.size) as report:
        builder = Builder(index, *table_shifts(painted.shape, is_push), 1 + is_push)
        goals = painted.goal_boards()
        builder.seed(*_words_and_places(painted, goals), int(is_push))
        if is_push:
            for row in range(painted.shape[0]):
                builder.seed(*_words_and_places(painted, _pushed_to(row, painted, goals)), 2)
        return builder.run(pool, report)


def _words_and_places(painted: Variant, boards: Int32) -> tuple[UInt64, UInt64]:
    colours = (boards[boards > 0] - 1).astype(np.uint64).reshape(len(boards), -1)
    words = (colours << 2 * np.arange(colours.shape[1], dtype=np.uint64)).sum(axis=1)
    blanks = boards.argmin(axis=1).astype(np.uint64)
    return words, blanks // np.uint64(painted.shape[1] if painted.metric == "multi" else 1)


def _pushed_to(row: int, painted: Variant, boards: Int32) -> Int32:
    """The boards after the vertical push, if any, that takes the blank to this row."""
    grids, each = boards.reshape(-1, *painted.shape).copy(), np.arange(len(boards))
    col = boards.argmin(axis=1) % painted.shape[1]
    columns = grids[each, :, col]
    grids[each, :, col] = np.insert(columns[columns > 0].reshape(len(boards), -1), row, 0, axis=1)
    return grids.reshape(boards.shape)
