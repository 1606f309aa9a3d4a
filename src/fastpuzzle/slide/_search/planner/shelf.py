"""The catalogue's tables, built and loaded only as fast as hard boards pay for them."""

from functools import cache
from itertools import chain, islice
from typing import NamedTuple

from fastpuzzle._model import UInt8
from fastpuzzle._runtime.memory import LRUCache
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle.slide._rules import Shape
from fastpuzzle.slide._search.ida.searches import automaton_recipe
from fastpuzzle.slide._search.pdb import store
from fastpuzzle.slide._search.pdb.catalogue import catalogue
from fastpuzzle.slide._search.pdb.partitions import Lookup

_TRUE_PRICE = 8  # the store's prices are for tables that every later board will use
_LONGEST_PRUNED = 14

_recent: LRUCache[str, UInt8] = LRUCache(2 << 30, yields=True)


class Partition(NamedTuple):
    """With all that a search needs for it, which stays in memory for as long as this does."""

    lookups: list[Lookup]
    tables: dict[str, UInt8]
    automaton: UInt8


class Shelf:
    """Of one shape. Getting tables takes no longer than the searches that asked for them."""

    def __init__(self, shape: Shape) -> None:
        self._shape, self._automaton = shape, automaton_recipe(shape, _LONGEST_PRUNED)
        self._credit = 0.0  # in nodes; a race may lose some, which only puts off a table

    def partitions(
        self, goal_blank: int, most: int, worth: float, max_built: float, pool: ThreadPool
    ) -> list[Partition]:
        """Up to `most`, from the catalogue's start, for work that is `worth` so many nodes."""
        self._credit += worth
        wanted = list(islice(catalogue(self._shape, goal_blank), most))
        while wanted and (price := self._price(wanted, max_built)) > self._credit:
            del wanted[len(wanted) * 2 // 3 :]
        if not wanted:
            return []
        self._credit -= price
        tables = {}
        for recipe in self._recipes(wanted):
            if (table := store.obtain(recipe, pool, max_built > 0, insist=False)) is None:
                break
            tables[recipe.name] = table
            _recent.put(store.key_of(recipe.name), table, table.nbytes)
        partitions = []
        for lookups in wanted:
            names = {lookup.pattern.name for lookup in lookups}
            if names <= tables.keys():
                own = {name: tables[name] for name in names}
                partitions.append(Partition(lookups, own, tables[self._automaton.name]))
        return partitions

    def _price(self, wanted: list[list[Lookup]], max_built: float) -> float:
        return _TRUE_PRICE * store.price(self._recipes(wanted), max_built)

    def _recipes(self, wanted: list[list[Lookup]]) -> list[store.Recipe]:
        return [self._automaton, *store.recipes_for(list(chain.from_iterable(wanted)))]


@cache
def shelf_for(shape: Shape) -> Shelf:
    return Shelf(shape)


def release_idle_tables() -> None:
    _recent.clear()
