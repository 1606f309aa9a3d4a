"""A breadth-first search from a goal, shared by every problem with that goal."""

from collections.abc import Hashable
from contextlib import suppress

from fastpuzzle._core import Search, Space
from fastpuzzle._runtime import table_store
from fastpuzzle._runtime.cancel import now
from fastpuzzle._runtime.memory import Reservation, reserve
from fastpuzzle._runtime.threads import Lock, ThreadPool, after_fork

MAX_TABLED_STATES = 200_000_000


class GoalTable:
    """The search grows only until it reaches the start that is asked for. Positions are ranks."""

    def __init__(self, space: Space, goal: int, reservation: Reservation | None = None) -> None:
        self.search = Search(space, goal)
        self._growing, self._reservation = Lock(), reservation  # held until the table goes

    @property
    def size(self) -> int:
        return sum(self.search.counts)

    def look_up(self, start: int) -> bytes | int:
        """Return the path, or a lower bound if the table does not reach the start yet."""
        return self.search.lower_bound(start) or self.search.path(start)

    def grow_to(self, start: int, pool: ThreadPool, deadline: float) -> bytes | int:
        """Return the path of a solvable start, or a lower bound if time runs out."""
        while self.search.lower_bound(start):
            with self._growing.held(pool, deadline) as held:
                assert not (self.search.finished and self.search.lower_bound(start))
                if not held or not self.search.advance(pool, deadline) or now() > deadline:
                    break
        return self.look_up(start)


# A fork may catch another thread in the middle of a layer.
after_fork(lambda: table_store.drop_all("goal"))


def existing_table(key: Hashable) -> GoalTable | None:
    """Return the table in the store, if any. The key names the space and the goal."""
    table: GoalTable | None = table_store.get(("goal", key))
    return table


def new_table(key: Hashable, space: Space, goal: int) -> GoalTable | None:
    """Begin a table and keep it under the key. Return None if there is no memory for it."""
    size = 2 * space.size + 20_000
    if reservation := reserve(size):
        with suppress(MemoryError):
            return table_store.put(("goal", key), GoalTable(space, goal, reservation), size)
    return None
