"""The catalogue's tables, which are built and loaded only as fast as hard boards pay for them."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from fastpuzzle._model import UInt8
from fastpuzzle._runtime.table_spec import TableSpec
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search.escalation import account_for, cost_of
from fastpuzzle.slide._rules import Shape
from fastpuzzle.slide._search.ida.backends import has_vectors
from fastpuzzle.slide._search.ida.searches import automaton_spec
from fastpuzzle.slide._search.pdb.catalogue import catalogue
from fastpuzzle.slide._search.pdb.partitions import Lookup
from fastpuzzle.slide._search.pdb.specs import specs_for

# A few more tables may save nothing. So a search spends only a sixteenth of its time on them, and
# then half of what they have saved.
_COST_FACTOR, _SHARE_OF_SAVINGS = 16, 0.5
_LONGEST_PRUNED = 14


class LoadedPartition(NamedTuple):
    """A partition with the tables that a search needs for it. It keeps them in memory."""

    lookups: list[Lookup]
    tables: dict[str, UInt8]
    automaton: UInt8


def credit_savings(shape: Shape, nodes: float) -> None:
    """Let the nodes that the catalogue has saved pay for more of its tables."""
    account_for(("catalogue", shape)).nodes += _COST_FACTOR * _SHARE_OF_SAVINGS * nodes


def load_partitions(
    shape: Shape, goal_blank: int, count: int, nodes: float, max_built: float, pool: ThreadPool
) -> list[LoadedPartition]:
    """Return up to `count` partitions from the catalogue's start, for a search of so many nodes.

    Unlike tiers, these tables add to each other. So their cost is taken off the account.
    """
    account, automaton = account_for(("catalogue", shape)), automaton_spec(shape, _LONGEST_PRUNED)

    def upgrades() -> Iterator[tuple[float, partial[list[LoadedPartition]]]]:
        wanted = list(islice(catalogue(shape, goal_blank), count))
        while wanted:
            specs = [automaton, *specs_for(chain.from_iterable(wanted), has_vectors())]
            cost = _COST_FACTOR * cost_of(specs, max_built)
            yield cost, partial(load, wanted, specs, cost)
            wanted = wanted[: len(wanted) * 2 // 3]

    def load(
        wanted: list[list[Lookup]], specs: list[TableSpec], cost: float
    ) -> list[LoadedPartition]:
        account.nodes -= cost
        tables = {}
        for spec in specs:
            if (table := spec.obtain(pool, max_built > 0)) is None:
                break
            tables[spec.name] = table
        names = [{lookup.pattern.name for lookup in lookups} for lookups in wanted]
        return [
            LoadedPartition(lookups, {name: tables[name] for name in own}, tables[automaton.name])
            for lookups, own in zip(wanted, names, strict=True)
            if own <= tables.keys()
        ]

    account.nodes += nodes
    return account.escalate(upgrades())[0] or []
