"""The table spec of each pattern database: its name, its size and how to build it."""

import math
from collections.abc import Iterable
from functools import lru_cache, partial
from itertools import dropwhile

from fastpuzzle._model import UInt8
from fastpuzzle._runtime.memory import reserve
from fastpuzzle._runtime.table_spec import TableSpec, logged_build
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle.slide._search.checksums import PINNED
from fastpuzzle.slide._search.pdb.build import PatternBuilder
from fastpuzzle.slide._search.pdb.index import PatternIndex
from fastpuzzle.slide._search.pdb.partitions import Lookup, Pattern

_MAX_TABLES_IN_PASS, _MAX_BYTES_IN_PASS = 4, 48 << 20  # more would save little, and take memory

_index = lru_cache(maxsize=16)(PatternIndex)


def specs_for(lookups: Iterable[Lookup], has_vectors: bool) -> list[TableSpec]:
    """Return one spec for each distinct database that these look-ups read.

    Get their tables in this order, as building one may build some of the later ones too.
    """
    specs: dict[Pattern, TableSpec] = {}
    build = partial(_build, specs, {}, has_vectors)
    for p in (lookup.pattern for lookup in lookups):
        specs[p] = TableSpec(p.name, _rough_size(p), partial(build, p), PINNED.get(p.name))
    return list(specs.values())


def index_of(pattern: Pattern) -> PatternIndex:
    return _index(pattern.rows, pattern.cols, len(pattern.cells))


def _rough_size(pattern: Pattern) -> int:
    """A placement of the tiles leaves about two free regions, and each takes one bit."""
    return 2 * math.perm(pattern.rows * pattern.cols, len(pattern.cells)) // 8 + 1


def _build(
    wanted: dict[Pattern, TableSpec],
    ready: dict[Pattern, UInt8],
    has_vectors: bool,
    pattern: Pattern,
    pool: ThreadPool,
) -> UInt8:
    """Build a database, and in the same pass some that are wanted later. Those wait in `ready`."""
    index = index_of(pattern)
    with logged_build(pattern.name, index.size) as report:
        if pattern not in ready:
            others = [
                other
                for other in list(dropwhile(pattern.__ne__, wanted))[1:]
                if (len(other.cells), other.parity) == (len(pattern.cells), pattern.parity)
                and wanted[other].bytes_to_load() is None
            ][: max(0, min(_MAX_TABLES_IN_PASS, _MAX_BYTES_IN_PASS // index.size) - 1)]
            room = reserve(2 * index.size * len(others))  # two bits an entry, while it builds
            together = [pattern, *others] if room else [pattern]
            tables = PatternBuilder(index, together, has_vectors).run(pool, report)
            ready.update(zip(together, tables, strict=True))
        return ready.pop(pattern)
