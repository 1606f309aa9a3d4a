"""The table store: every table that this process holds in memory, for all puzzles and all calls.

A table stays until the store needs room, and then the least recently used goes first. Two limits
apply. Tables that have no file share `_ROOM`. Tables that count against the memory budget give way
to a search that needs their memory, unless they are in use.

Keys are tuples that begin with the kind of table, so that two kinds never share a key.
"""

import weakref
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple, TypeAlias, TypeVar

from fastpuzzle._runtime.memory import call_when_short
from fastpuzzle._runtime.threads import Lock, ThreadPool

Key: TypeAlias = tuple[Hashable, ...]
_Table = TypeVar("_Table")

_ROOM = 700 << 20  # bytes


class _Held(NamedTuple):
    table: Any
    size: int
    gives_way: bool


_entries: OrderedDict[Key, _Held] = OrderedDict()
_newest: tuple[Key, Any] | None = None  # read without the lock, which keeps a repeated `get` quick
_used = 0
_changing, _building = Lock(), Lock()


def get(key: Key) -> Any:
    """Return the table under this key, or None."""
    global _newest
    if (newest := _newest) and newest[0] == key:
        return newest[1]
    with _changing.lock:
        if (entry := _entries.get(key)) is None:
            return None
        _entries.move_to_end(key)
        _newest = key, entry.table
    return entry.table


def put(key: Key, table: _Table, size: int, gives_way: bool = True) -> _Table:
    """Keep a table and return it. `size` is its share of `_ROOM`, and 0 if it has a file."""
    global _newest, _used
    with _changing.lock:
        _remove(key)
        _entries[key], _newest = _Held(table, size, gives_way), (key, table)
        _used += size
        while _used > max(_ROOM, size):
            oldest = next(iter(_entries))
            if _entries[oldest].size:
                _remove(oldest)
            else:
                _entries.move_to_end(oldest)
    return table


def build_once(key: Key, build: Callable[[ThreadPool], tuple[_Table, int]]) -> _Table:
    """Build and keep a small table that `get` did not find, unless another thread was first.

    `build` returns the table and its size. The table stays outside the memory budget.
    """
    pool = ThreadPool(1)  # other calls may be waiting for the table, so it has no time limit
    with _building.held(pool):
        return get(key) or put(key, *build(pool), gives_way=False)


def drop_idle() -> bool:
    """Free the oldest table that gives way and is not in use. Return False if there is none."""
    global _newest, _used
    with _changing.lock:
        _newest = None
        for key in [key for key, entry in _entries.items() if entry.gives_way]:
            # A table is in use if it outlives its entry.
            size, reference = _entries[key].size, weakref.ref(_entries.pop(key).table)
            if (in_use := reference()) is None:
                _used -= size
                return True
            _entries[key] = _Held(in_use, size, True)
    return False


def drop_all(kind: Hashable) -> None:
    """Forget every table whose key begins with `kind`."""
    global _newest
    with _changing.lock:
        _newest = None
        for key in [key for key in _entries if key[0] == kind]:
            _remove(key)


def _remove(key: Key) -> None:
    global _used
    if entry := _entries.pop(key, None):
        _used -= entry.size


call_when_short(drop_idle)
