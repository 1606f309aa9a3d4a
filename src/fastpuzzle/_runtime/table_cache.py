"""Tables on disk. A file is the table's bytes, then a trailer that vouches for them.

Whatever fails a check counts as absent and is built again. Nothing here knows what a table means.
"""

import errno
import logging
import mmap
import os
import re
import struct
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

import numpy as np

from fastpuzzle._model import UInt8
from fastpuzzle._runtime.cancel import now
from fastpuzzle._runtime.memory import CACHE_SIZE_VARIABLE, size_in, system_pages
from fastpuzzle._runtime.threads import WAIT_SLICE, ThreadPool

if TYPE_CHECKING:
    from filelock import BaseFileLock

FORMAT = 1
FOLDER_VARIABLE = "FASTPUZZLE_CACHE_DIR"

_DEFAULT_SIZE = 5 * 10**9
_TRAILER = struct.Struct("<8s64sQQ")  # mark, file name, size, checksum
_MARK = b"fastpuzl"
_OWN_FILE = re.compile(  # earlier releases leave .busy files
    r"((?:slide|moves)-\d+x\d+-[\w-]+)\.v(\d+)\.table(\.lock|\.busy|\.[0-9a-f]+\.tmp)?"
)
_LARGEST_COPIED = 32 << 20  # a copy is a little quicker to read, but a map is shared

# Seconds of waiting for another process's build: before saying so, and before building here too.
_QUIET_WAIT, _LONGEST_WAIT = 1, 30

_log = logging.getLogger("fastpuzzle")


class Stored(NamedTuple):
    name: str
    path: Path
    size: int
    current: bool  # of this release's format


def folder() -> Path:
    if chosen := os.environ.get(FOLDER_VARIABLE):
        return Path(os.path.expanduser(chosen))  # noqa: PTH111, as Path raises for ~nobody
    import platformdirs

    return platformdirs.user_cache_path("fastpuzzle", appauthor=False)


def _max_size() -> int:
    return _DEFAULT_SIZE if (size := size_in(CACHE_SIZE_VARIABLE)) is None else size


def path_of(name: str) -> Path:
    return folder() / f"{name}.v{FORMAT}.table"


def stored_size(name: str) -> int | None:
    try:
        return path_of(name).stat().st_size
    except OSError:
        return None


def checksum(table: UInt8) -> int:
    import xxhash

    return xxhash.xxh3_64_intdigest(table.data)


def load(name: str, pinned: int | None) -> UInt8 | None:
    """Return the table if its file is sound. `pinned` is its checksum, where that is known."""
    path = path_of(name)
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size - _TRAILER.size
            if size <= 0:
                return None
            if size <= _LARGEST_COPIED:
                file.readinto(pages := system_pages(size + _TRAILER.size))
            else:
                pages = _mapped(file)
    except OSError:
        return None
    content = np.frombuffer(pages, np.uint8)
    table = content[:size]
    digest = checksum(table)
    is_sound = content[size:].tobytes() == _trailer(path, size, digest)
    if not is_sound or pinned not in (None, digest):
        return None
    with suppress(OSError):  # many systems do not note the time of a read themselves
        os.utime(path, ns=(time.time_ns(), path.stat().st_mtime_ns))
    return table


def obtain(name: str, pinned: int | None, build: Callable[[], UInt8], pool: ThreadPool) -> UInt8:
    """Load the table, or else build and store it. Processes that start together build it once."""
    if (table := load(name, pinned)) is not None:
        return table
    with _locked(path_of(name), pool):
        if (table := load(name, pinned)) is not None:
            return table
        if stored_size(name) is not None:
            _log.warning("the stored table %s is damaged, so it is built again", name)
        table = build()
        digest = checksum(table)
        if pinned not in (None, digest):
            raise RuntimeError(f"the table {name} came out wrong; this build or machine is faulty")
        if _store(path_of(name), table, digest) and len(table) > _LARGEST_COPIED:
            # The map takes no memory until it is read, which leaves room for the next build.
            with suppress(OSError), path_of(name).open("rb") as file:
                table = np.frombuffer(_mapped(file), np.uint8, len(table))
    return table


def stored_tables() -> list[Stored]:
    return [
        Stored(match[1], path, path.stat().st_size, int(match[2]) == FORMAT)
        for path, match in _own_files()
        if not match[3]
    ]


def clear() -> tuple[list[Stored], list[OSError]]:
    """Remove our own files, and nothing else. Return the removed tables and any errors."""
    tables, refusals = stored_tables(), []
    for path, _ in _own_files():
        try:
            path.unlink(missing_ok=True)
        except OSError as error:  # Windows keeps a file that any process has mapped
            refusals.append(error)
    return [table for table in tables if not table.path.exists()], refusals


def _own_files() -> list[tuple[Path, re.Match[str]]]:
    paths = sorted(folder().iterdir()) if folder().is_dir() else []
    return [(p, match) for p in paths if (match := _OWN_FILE.fullmatch(p.name)) and p.is_file()]


def _mapped(file: BinaryIO) -> mmap.mmap:
    pages = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    with suppress(AttributeError, OSError):
        pages.madvise(mmap.MADV_HUGEPAGE)
    return pages


def _trailer(path: Path, size: int, digest: int) -> bytes:
    return _TRAILER.pack(_MARK, path.name.encode(), size, digest)


@contextmanager
def _locked(path: Path, pool: ThreadPool) -> Iterator[None]:
    """Hold the table's lock if that is possible. Storing is atomic, so it is safe without."""
    from filelock import FileLock

    lock = FileLock(f"{path}.lock", fallback_to_soft=False)
    try:
        with suppress(OSError, NotImplementedError):
            path.parent.mkdir(parents=True, exist_ok=True)
            if _acquire(lock, path.name.partition(".")[0], pool):
                for left_over in path.parent.glob(f"{path.name}.*.tmp"):  # by a killed builder
                    left_over.unlink()
        yield
    finally:
        lock.release()


def _acquire(lock: "BaseFileLock", name: str, pool: ThreadPool) -> bool:
    """Wait for the lock. Return False after `_LONGEST_WAIT`, as its holder may be suspended."""
    from filelock import Timeout

    started, has_told = now(), False
    while now() - started < _LONGEST_WAIT:
        pool.token.check()
        with suppress(Timeout):
            lock.acquire(timeout=WAIT_SLICE, poll_interval=WAIT_SLICE / 2)
            return True
        if not has_told and now() - started > _QUIET_WAIT:
            _log.info("waiting for another process to finish the table %s", name)
            has_told = True
    _log.warning("another process has not finished the table %s, so this one makes its own", name)
    return False


def _make_room(size: int) -> None:
    """Remove the tables that were used least recently, until one of this size fits the cap."""
    if (room := _max_size() - size) < 0:
        raise OSError(errno.EFBIG, f"it is larger than {CACHE_SIZE_VARIABLE} allows")
    tables = []
    for path in (path for path, match in _own_files() if not match[3]):
        with suppress(OSError):  # another process may be making room too
            tables.append(((status := path.stat()).st_atime_ns, status.st_size, path))
    for _, its_size, path in sorted(tables, reverse=True):
        if (room := room - its_size) < 0:
            with suppress(OSError):
                path.unlink()
                Path(f"{path}.lock").unlink()


def _store(path: Path, table: UInt8, digest: int) -> bool:
    temporary = Path(f"{path}.{os.urandom(8).hex()}.tmp")
    try:
        _make_room(len(table) + _TRAILER.size)
        with temporary.open("xb") as file:
            for first in range(0, len(table), 16 << 20):  # in pieces, to stay open to Ctrl-C
                file.write(table[first : first + (16 << 20)].data)
            file.write(_trailer(path, len(table), digest))
        temporary.replace(path)
    except OSError as error:
        _log.warning(
            "cannot store %s in %s (%s), so it is kept in memory only; %s moves the cache",
            path.name,
            path.parent,
            error.strerror,
            FOLDER_VARIABLE,
        )
        return False
    finally:
        with suppress(OSError):
            temporary.unlink()
    return True
