"""The table spec of a domain abstraction: its name, size and build. build.pyx has the method."""

from functools import lru_cache, partial

import numpy as np

from fastpuzzle._model import Int32, UInt8, UInt64
from fastpuzzle._runtime.table_spec import TableSpec, logged_build
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle.slide._rules import shape_text
from fastpuzzle.slide._search.checksums import PINNED
from fastpuzzle.slide._search.variants.build import AbstractionBuilder
from fastpuzzle.slide._search.variants.shifts import table_shifts
from fastpuzzle.slide._search.variants.space import VariantSpace
from fastpuzzle.slide._search.variants.states import StateIndex
from fastpuzzle.slide._variant import Variant

_NODES_PER_BYTE = {"single": 0.7, "multi": 1.0}  # the build cost


def spec_for(abstract: Variant) -> TableSpec:
    """`abstract` has at most four classes of tiles."""
    state = sum(
        colour - 1 << 2 * place for place, colour in enumerate(filter(None, abstract.classes))
    )
    open_cells = sum(1 << cell for cell in abstract.open_cells)
    puzzle = f"{shape_text(abstract.shape)}-{abstract.metric}"
    name = f"slide-{puzzle}-{state:x}-{abstract.goal_blank}-{open_cells:x}"
    build, cost = partial(_build, abstract, name), _NODES_PER_BYTE[abstract.metric]
    peak = 2 if abstract.metric == "multi" else 1
    return TableSpec(name, entries_of(abstract), build, PINNED.get(name), cost, peak)


def entries_of(abstract: Variant) -> int:
    return abstract.size // (abstract.shape[1] if abstract.metric == "multi" else 1)


def index_of(abstract: Variant) -> StateIndex:
    """Return the index, which all tables with the same counts of colours share."""
    alike = abstract._replace(classes=tuple(sorted(abstract.classes)), open_cells=frozenset())
    return _index(alike)


@lru_cache(maxsize=32)
def _index(abstract: Variant) -> StateIndex:
    places = abstract.shape[0] if abstract.metric == "multi" else len(abstract.classes)
    return StateIndex(VariantSpace(abstract), places)


def _build(abstract: Variant, name: str, pool: ThreadPool) -> UInt8:
    is_push, index = abstract.metric == "multi", index_of(abstract)
    with logged_build(name, index.size) as report:
        builder = AbstractionBuilder(index, *table_shifts(abstract.shape, is_push), 1 + is_push)
        goals = abstract.goal_boards()
        builder.seed(*_states_and_places(abstract, goals), int(is_push))
        if is_push:
            for row in range(abstract.shape[0]):
                builder.seed(*_states_and_places(abstract, _pushed_to(row, abstract, goals)), 2)
        return builder.run(pool, report)


def _states_and_places(abstract: Variant, boards: Int32) -> tuple[UInt64, UInt64]:
    colours = (boards[boards > 0] - 1).astype(np.uint64).reshape(len(boards), -1)
    states = (colours << 2 * np.arange(colours.shape[1], dtype=np.uint64)).sum(axis=1)
    blanks = boards.argmin(axis=1).astype(np.uint64)
    return states, blanks // np.uint64(abstract.shape[1] if abstract.metric == "multi" else 1)


def _pushed_to(row: int, abstract: Variant, boards: Int32) -> Int32:
    """Return the boards after the vertical push, if any, that takes the blank to this row."""
    grids, each = boards.reshape(-1, *abstract.shape).copy(), np.arange(len(boards))
    col = boards.argmin(axis=1) % abstract.shape[1]
    columns = grids[each, :, col]
    grids[each, :, col] = np.insert(columns[columns > 0].reshape(len(boards), -1), row, 0, axis=1)
    return grids.reshape(boards.shape)
