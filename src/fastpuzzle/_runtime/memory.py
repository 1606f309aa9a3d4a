"""The one budget of memory that the searches of a process share.

Whatever may grow large reserves its bytes first, and does with less if it is refused.
"""

import mmap
import os
import re
import sys
import weakref
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from fastpuzzle._model.errors import InvalidInputError, brief
from fastpuzzle._runtime.machine import usable_memory
from fastpuzzle._runtime.threads import Lock

MEMORY_VARIABLE = "FASTPUZZLE_MEMORY"
CACHE_SIZE_VARIABLE = "FASTPUZZLE_CACHE_SIZE"

_NEGLIGIBLE = 1 << 20
_SIZE = re.compile(r"\s*([0-9]{1,15}(?:\.[0-9]{1,9})?)\s*([KMGT])(I?)B?\s*")

_reserved: dict[int, tuple[int, object]] = {}  # bytes and a weak reference, by their holder's id
_reserving = Lock()
_worker_limit: list[int] = []
_when_short: list[Callable[[], bool]] = []


def budget() -> int:
    """Return the budget in bytes."""
    size = size_in(MEMORY_VARIABLE)
    return min([usable_memory(), *_worker_limit]) // 2 if size is None else size


def obey_worker_limit(size: int | None) -> None:
    """Take a cluster's limit for this process as the memory that there is."""
    _worker_limit[:] = [size] if size else []


def size_in(variable: str) -> int | None:
    """Return the bytes that an environment variable gives, or None if it is not set."""
    if not (text := os.environ.get(variable)):
        return None
    if not (size := _SIZE.fullmatch(text.upper())):
        raise InvalidInputError(
            f"{variable} must be a size with its unit, such as 500MB or 4GB, not {brief(text)}"
        )
    return int(float(size[1]) * (1024 if size[3] else 1000) ** (1 + "KMGT".index(size[2])))


class Reservation:
    """Bytes that count against the budget for as long as this object lives."""

    def __init__(self, size: int) -> None:
        charge(self, size)


def charge(holder: object, size: int) -> None:
    """Count these bytes, whether or not they fit, until `holder` is freed."""
    # The callback runs no Python code, in which a Ctrl-C would be raised and then ignored.
    _reserved[id(holder)] = size, weakref.ref(holder, partial(_reserved.pop, id(holder)))


def reserved() -> int:
    return sum(size for size, _ in _reserved.copy().values())


def call_when_short(free_some: Callable[[], bool]) -> None:
    """Have `reserve` call `free_some` until its bytes fit, or until that returns False."""
    _when_short.append(free_some)


def reserve(size: int) -> Reservation | None:
    """Reserve bytes. Return None if they do not fit, even after idle tables have given way."""
    if size < _NEGLIGIBLE:
        return Reservation(0)
    limit = budget()
    while size <= limit:
        with _reserving.lock:
            if reserved() + size <= limit:
                return Reservation(size)
        if not any(free_some() for free_some in _when_short):
            break
    return None


def reserve_pages(size: int) -> mmap.mmap | None:
    """Return zeroed memory that counts against the budget, or None if there is too little."""
    if not (_room := reserve(size)):
        return None
    try:
        pages = system_pages(size)
    except MemoryError:
        return None
    charge(pages, size)
    return pages


def system_pages(size: int) -> mmap.mmap:
    """Return zeroed memory that goes straight back to the system when it is freed.

    A heap would keep freed blocks, one set for each thread.
    """
    try:
        if sys.platform == "win32":
            pages = mmap.mmap(-1, size)
        else:
            pages = mmap.mmap(-1, size, mmap.MAP_PRIVATE)
    except OSError:
        raise MemoryError from None
    with suppress(AttributeError, OSError):
        pages.madvise(mmap.MADV_HUGEPAGE)
    return pages
