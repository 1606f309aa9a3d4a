"""The table spec of each pattern database: its name, its size and how to build it."""

import math
from collections.abc import Iterable
from functools import lru_cache, partial

from fastpuzzle._model import UInt8
from fastpuzzle._runtime.table_spec import TableSpec, logged_build
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle.slide._search.checksums import PINNED
from fastpuzzle.slide._search.pdb.build import PatternBuilder
from fastpuzzle.slide._search.pdb.index import PatternIndex
from fastpuzzle.slide._search.pdb.partitions import Lookup, Pattern

_index = lru_cache(maxsize=16)(PatternIndex)


def specs_for(lookups: Iterable[Lookup]) -> list[TableSpec]:
    """Return one spec for each distinct database that these look-ups read."""
    return [
        TableSpec(p.name, _rough_size(p), partial(_build, p), PINNED.get(p.name))
        for p in dict.fromkeys(lookup.pattern for lookup in lookups)
    ]


def index_of(pattern: Pattern) -> PatternIndex:
    return _index(pattern.rows, pattern.cols, len(pattern.cells))


def _rough_size(pattern: Pattern) -> int:
    """A placement of the tiles leaves about two free regions, and each takes one bit."""
    return 2 * math.perm(pattern.rows * pattern.cols, len(pattern.cells)) // 8 + 1


def _build(pattern: Pattern, pool: ThreadPool) -> UInt8:
    index = index_of(pattern)
    with logged_build(pattern.name, index.size) as report:
        return PatternBuilder(index, pattern.cells, pattern.blank).run(pool, report)
