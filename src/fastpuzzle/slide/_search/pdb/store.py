"""Tables in memory and on disk: what they would cost, and getting them."""

import logging
import math
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import lru_cache, partial
from typing import NamedTuple

from fastpuzzle._model import UInt8
from fastpuzzle._runtime import table_cache
from fastpuzzle._runtime.memory import charge, reserve
from fastpuzzle._runtime.threads import Lock, ThreadPool
from fastpuzzle.slide._search.pdb.build import Builder
from fastpuzzle.slide._search.pdb.index import PatternIndex
from fastpuzzle.slide._search.pdb.partitions import Lookup, Pattern

# Prices are in search nodes. A build is priced at about a quarter of its time, as it lasts.
_BYTES_LOADED_PER_NODE = 100
_NODES_TO_START_BUILDING = 3_000_000

_log = logging.getLogger("fastpuzzle")
_in_memory: weakref.WeakValueDictionary[str, UInt8] = weakref.WeakValueDictionary()
_obtaining = Lock()
_index = lru_cache(maxsize=16)(PatternIndex)

# The checksum of the 4x4 tables, so that a fault in building shows as surely as one on disk.
PINNED = {
    "slide-4x4-3tiles-7-3": 0xE16B58305F3FA69C,
    "slide-4x4-3tiles-b-2": 0x0F9CE94FCA476079,
    "slide-4x4-6tiles-77-3": 0x1C910B345880A642,
    "slide-4x4-6tiles-8037-3": 0x8E41C4B771D50827,
    "slide-4x4-6tiles-8073-2": 0x9B3C0C4FD376F78B,
    "slide-4x4-7tiles-7f00-15": 0x028EF7816B0A992A,
    "slide-4x4-7tiles-bf00-14": 0x6B9EF8DFDAC790C1,
    "slide-4x4-7tiles-f700-0": 0xACE92FEA99C1C904,
    "slide-4x4-7tiles-fb00-0": 0xEEFE250D47D2599F,
    "slide-4x4-8tiles-ff-8": 0x210C92EBF8FFDC03,
    # The largest tables for pushes, with the goal's blank in a corner.
    "slide-4x4-multi-32f2ca55-15-0": 0xA659743782E1EBF6,
    "slide-4x4-multi-39c9c9c9-15-0": 0x2B5E3F507971BDBD,
    "slide-4x4-multi-3cf0a5a5-15-0": 0x7FB683CA0A3F2DD3,
    "slide-4x4-multi-3cf22995-15-0": 0xD342F13CCD8F3ACF,
}


class Recipe(NamedTuple):
    """How to get one table."""

    name: str
    rough_size: int
    build: Callable[[ThreadPool], UInt8]
    price_per_byte: float = 0.25  # of building it
    peak: int = 4  # the memory that building takes, in times its rough size


def recipes_for(lookups: list[Lookup]) -> list[Recipe]:
    patterns = dict.fromkeys(lookup.pattern for lookup in lookups)
    return [Recipe(p.name, _rough_size(p), partial(_build, p)) for p in patterns]


def price(recipes: list[Recipe], max_built: float) -> float:
    """How many nodes of search it is worth to avoid getting these tables.

    It is infinite if that takes building over `max_built` bytes.
    """
    loading = building = 0
    work = 0.0
    for recipe in recipes:
        if key_of(recipe.name) not in _in_memory:
            size = table_cache.stored_size(recipe.name)
            loading += size or 0
            building += recipe.rough_size * (size is None)
            work += recipe.rough_size * (size is None) * recipe.price_per_byte
    if not building:
        return loading / _BYTES_LOADED_PER_NODE
    if building > max_built:
        return math.inf
    return _NODES_TO_START_BUILDING + work


def obtain(recipe: Recipe, pool: ThreadPool, may_build: bool, insist: bool) -> UInt8 | None:
    """None if it is missing and may not be built, or if there is no memory for it.

    Likewise if its builder is suspended, unless there is need to `insist`.
    """
    if (table := _in_memory.get(key_of(recipe.name))) is not None:
        return table
    # A caller that may not build must not wait for one that does.
    with _obtaining.held(pool) if may_build else nullcontext():
        table = _in_memory.get(key_of(recipe.name))
        size = table_cache.stored_size(recipe.name)
        if table is not None or not (size or may_build):
            return table
        if not (room := reserve(size or recipe.peak * recipe.rough_size)):
            return None
        with suppress(table_cache.BuilderStalledError, MemoryError):
            table = _load_or_build(recipe, pool, insist) if may_build else load(recipe.name)
        del room
        return None if table is None else _remember(recipe.name, table)


def store(recipe: Recipe, pool: ThreadPool) -> UInt8:
    """The table, once it is on disk and sound, whatever is in memory and whatever the budget."""
    return _remember(recipe.name, _load_or_build(recipe, pool, insist=True))


def load(name: str) -> UInt8 | None:
    """The table, if it is on disk and sound."""
    return table_cache.load(name, PINNED.get(name))


def _load_or_build(recipe: Recipe, pool: ThreadPool, insist: bool) -> UInt8:
    build = partial(recipe.build, pool)
    return table_cache.obtain(recipe.name, PINNED.get(recipe.name), build, pool, insist)


def _remember(name: str, table: UInt8) -> UInt8:
    """It is shared, and counts against the budget, for as long as any search holds it."""
    charge(table, table.nbytes)
    _in_memory[key_of(name)] = table
    return table


def key_of(name: str) -> str:
    return str(table_cache.path_of(name))


def _rough_size(pattern: Pattern) -> int:
    """A combination has about two regions."""
    return 2 * math.perm(pattern.rows * pattern.cols, len(pattern.cells)) // 8 + 1


def index_of(pattern: Pattern) -> PatternIndex:
    return _index(pattern.rows, pattern.cols, len(pattern.cells))


@contextmanager
def announced(name: str, size: int) -> Iterator[Callable[[float], None]]:
    """Around a build. It gives the function to tell how far that has come."""
    _log.info(
        "building the table %s (%.1f MB); this is done once",
        name,
        size / 1e6,
        extra={"has_bar": True},
    )

    def report(share: float) -> None:
        _log.debug("%s: %.0f%%", name, 100 * share, extra={"table": (name, share)})

    try:
        yield report
    finally:
        report(1.0)


def _build(pattern: Pattern, pool: ThreadPool) -> UInt8:
    index = index_of(pattern)
    with announced(pattern.name, index.size) as report:
        return Builder(index, pattern.cells, pattern.blank).run(pool, report)
