"""Which search solves a dango problem: IDA*, or a table from the goal. Both give the same moves.

IDA* is used until it has cost as much, for one goal, as a whole table would.
"""

from functools import lru_cache, partial

from fastpuzzle._core import Search, SkewerSpace
from fastpuzzle._model import Int32
from fastpuzzle._model.errors import out_of_time
from fastpuzzle._runtime.cancel import now
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search import ida
from fastpuzzle._search.escalation import account_for
from fastpuzzle._search.goal_table import MAX_TABLED_STATES, GoalTable, existing_table, new_table
from fastpuzzle.dango._ida import DangoKernel
from fastpuzzle.dango._rules import BallSet

_ALWAYS_TABLED_STATES = 5_000
_NODES_PER_TABLED_STATE = 2
_NODES_PER_START = 100  # what setting a search up costs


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
    account, deadline = account_for((balls.capacities, goal)), now() + time_limit
    upgrades = [(_table_cost(balls), partial(_goal_table, balls, goal))]
    nodes = lower_bound = 0
    while True:
        table, budget = account.escalate(upgrades if balls.states <= MAX_TABLED_STATES else [])
        if table:
            size = table.size
            found = table.grow_to(space_of(balls).rank(start), pool, deadline)
            if isinstance(found, int):
                raise out_of_time(time_limit, max(lower_bound, found))
            return found, nodes + table.size - size
        kernel = DangoKernel(pool.token, budget, balls.capacities, goal)
        left = max(0, deadline - now())
        codes, lower_bound, spent, _ = ida.solve([kernel], start, left, lower_bound, bound=bound)
        del kernel  # its transposition table would crowd out the goal table
        nodes += spent
        account.nodes += spent + _NODES_PER_START
        if codes is not None:
            return codes, nodes
        if spent < budget:
            raise out_of_time(time_limit, lower_bound)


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


def _table_cost(balls: BallSet) -> int:
    return 0 if balls.states <= _ALWAYS_TABLED_STATES else _NODES_PER_TABLED_STATE * balls.states


def _goal_table(balls: BallSet, goal: bytes) -> GoalTable | None:
    key, space = (balls.capacities, goal), space_of(balls)
    return existing_table(key) or new_table(key, space, space.rank(goal))
