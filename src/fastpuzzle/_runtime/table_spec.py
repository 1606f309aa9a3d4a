"""A table that is kept in a file: how to build it, and getting it from memory, disk or a build."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from typing import NamedTuple

from fastpuzzle._model import UInt8
from fastpuzzle._runtime import table_cache, table_store
from fastpuzzle._runtime.memory import charge, reserve
from fastpuzzle._runtime.threads import Lock, ThreadPool

_log = logging.getLogger("fastpuzzle")
_obtaining = Lock()


class TableSpec(NamedTuple):
    """All that is known about a table before it is built."""

    name: str
    rough_size: int  # in bytes
    build: Callable[[ThreadPool], UInt8]
    checksum: int | None = None  # where it is known in advance
    nodes_per_byte: float = 1  # the build cost, for _search/escalation.py
    peak: int = 4  # the memory that the build takes, as a multiple of `rough_size`

    def bytes_to_load(self) -> int | None:
        """Return 0 if the table is in memory, else its size on disk, or None if it is not built."""
        return 0 if self._in_memory() is not None else table_cache.stored_size(self.name)

    def obtain(self, pool: ThreadPool, may_build: bool) -> UInt8 | None:
        """Return the table, or None if it does not fit, or is missing and may not be built."""
        if (table := self._in_memory()) is not None:
            return table
        # A caller that may not build must not wait for one that does.
        with _obtaining.held(pool) if may_build else nullcontext():
            table, size = self._in_memory(), table_cache.stored_size(self.name)
            if table is not None or not (size or may_build):
                return table
            if not (room := reserve(size or self.peak * self.rough_size)):
                return None
            with suppress(MemoryError):
                table = self._load_or_build(pool) if may_build else self.load()
            del room
            return None if table is None else self._keep(table)

    def prepare(self, pool: ThreadPool) -> UInt8:
        """Check the table's file or build it, and return the table. This may exceed the budget."""
        reserve(self.rough_size)  # only so that idle tables give way
        return self._keep(self._load_or_build(pool))

    def load(self) -> UInt8 | None:
        """Return the table if its file is sound."""
        return table_cache.load(self.name, self.checksum)

    def _load_or_build(self, pool: ThreadPool) -> UInt8:
        return table_cache.obtain(self.name, self.checksum, partial(self.build, pool), pool)

    def _in_memory(self) -> UInt8 | None:
        table: UInt8 | None = table_store.get(("file", table_cache.path_of(self.name)))
        return table

    def _keep(self, table: UInt8) -> UInt8:
        charge(table, table.nbytes)
        return table_store.put(("file", table_cache.path_of(self.name)), table, 0)


@contextmanager
def logged_build(name: str, size: int) -> Iterator[Callable[[float], None]]:
    """Log a build's start and end. Yield a function that logs the share that is done."""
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
