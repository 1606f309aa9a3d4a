"""Assembling a search from its pattern databases, its pruning automaton and a backend."""

from collections.abc import Iterable, Mapping

import numpy as np

from fastpuzzle._model import UInt8
from fastpuzzle._runtime.table_spec import TableSpec
from fastpuzzle.slide._rules import Shape
from fastpuzzle.slide._search.ida import backends
from fastpuzzle.slide._search.ida.pattern import PatternSearch
from fastpuzzle.slide._search.ida.pruning import build_pruning_automaton
from fastpuzzle.slide._search.pdb.partitions import Lookup
from fastpuzzle.slide._search.pdb.specs import index_of


def assemble_search(
    shape: Shape,
    goal_blank: int,
    lookups: Iterable[Lookup],
    tables: Mapping[str, UInt8],
    automaton: UInt8,
) -> PatternSearch:
    """Make a search that is ready for kernels. `tables` has the databases by name."""
    joined = [
        (partition, index_of(pattern), tables[pattern.name], goal_cells, table_cells)
        for partition, goal_cells, pattern, table_cells in lookups
    ]
    search = PatternSearch(*shape, goal_blank, joined, automaton)
    backends.install(backends.quickest(), search)
    return search


def automaton_spec(shape: Shape, longest: int) -> TableSpec:
    """Return the spec of the automaton that prunes strings of up to `longest` moves."""
    return TableSpec(
        f"moves-{shape[0]}x{shape[1]}-{longest}",
        1,
        lambda pool: build_pruning_automaton(*shape, longest, pool.token).ravel().view(np.uint8),
    )
