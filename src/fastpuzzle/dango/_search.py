"""Which search solves a dango problem: IDA*, or a table from the goal. Both give the same moves."""

from functools import lru_cache

from fastpuzzle._core import Search, SkewerSpace
from fastpuzzle._model import Int32
from fastpuzzle._model.errors import out_of_time
from fastpuzzle._runtime.cancel import now
from fastpuzzle._runtime.memory import LRUCache
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search import ida
from fastpuzzle._search.goal_table import MAX_TABLED_STATES, existing_table, new_table
from fastpuzzle.dango._ida import DangoKernel
from fastpuzzle.dango._rules import BallSet

_ALWAYS_TABLED_STATES = 5_000
_NODES_PER_TABLED_STATE = 2
_NODES_PER_START = 100  # what setting a search up costs

# IDA* is used until it has cost as much, for one goal, as a whole table would.
_nodes_spent: LRUCache[tuple[bytes, bytes], int] = LRUCache(10_000)


@lru_cache(maxsize=64)
def space_of(balls: BallSet) -> SkewerSpace:
    return SkewerSpace(balls.capacities, balls.counts)


def search_so_far(balls: BallSet, goal: bytes) -> Search | None:
    """Return the breadth-first search from this goal, if one has been begun."""
    table = existing_table((balls.capacities, goal))
    return table.search if table else None


def look_up(balls: BallSet, start: bytes, goal: bytes) -> bytes | int:
    """Return the first shortest path if it needs no search, and else a lower bound."""
    if start == goal:
        return b""
    table = existing_table((balls.capacities, goal))
    return table.look_up(space_of(balls).rank(start)) if table else 0


def shortest_path(
    balls: BallSet,
    start: bytes,
    goal: bytes,
    pool: ThreadPool,
    time_limit: float,
    bound: Int32 | None = None,
) -> tuple[bytes, int]:
    """Search for the first shortest path of a solvable problem. Return it, and the nodes.

    IDA* keeps its proven lower bound in `bound`. Raises LimitError.
    """
    key, deadline = (balls.capacities, goal), now() + time_limit
    codes, nodes, lower_bound = None, 0, 0
    if budget := _search_budget(balls, goal):
        kernel = DangoKernel(pool.token, budget, balls.capacities, goal)
        codes, lower_bound, nodes, _ = ida.solve([kernel], start, time_limit, bound=bound)
        _nodes_spent.put(key, (_nodes_spent.get(key) or 0) + nodes + _NODES_PER_START, 1)
    if codes is None and nodes >= budget:
        space = space_of(balls)
        if table := existing_table(key) or new_table(key, space, space.rank(goal)):
            size = table.size
            found = table.grow_to(space.rank(start), pool, deadline)
            if isinstance(found, int):
                raise out_of_time(time_limit, max(lower_bound, found))
            return found, nodes + table.size - size
        kernel = DangoKernel(pool.token, ida.UNLIMITED, balls.capacities, goal)
        left = max(0, deadline - now())
        codes, lower_bound, more, _ = ida.solve([kernel], start, left, lower_bound, bound=bound)
        nodes += more
    if codes is None:
        raise out_of_time(time_limit, lower_bound)
    return codes, nodes


def path_within(
    balls: BallSet, start: bytes, goal: bytes, length: int, pool: ThreadPool, deadline: float
) -> bytes | None:
    """Return the first path of this length, given that none is shorter. Raises TimeoutError."""
    found = look_up(balls, start, goal)
    if isinstance(found, bytes):
        return found if len(found) == length else None
    if found > length:
        return None
    kernel = DangoKernel(pool.token, ida.UNLIMITED, balls.capacities, goal)
    return ida.path_within([kernel], start, length, deadline)


def _search_budget(balls: BallSet, goal: bytes) -> int:
    if balls.states > MAX_TABLED_STATES:
        return ida.UNLIMITED
    if balls.states <= _ALWAYS_TABLED_STATES:
        return 0
    spent = _nodes_spent.get((balls.capacities, goal)) or 0
    return max(0, _NODES_PER_TABLED_STATE * balls.states - spent)
