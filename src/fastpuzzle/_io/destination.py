"""The one way in which files are written: beside their place, and moved there once they are whole.

So a failed run never harms an earlier file, and no unfinished file looks finished. Streams, pipes
and devices are written as they are.
"""

import errno
import io
import os
import re
import shutil
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from fastpuzzle._io.lines import File, path_of
from fastpuzzle._model.errors import InvalidInputError
from fastpuzzle._model.text import printable

Write: TypeAlias = Callable[[bytes], None]

_MAX_LINKS = 40
_SYSTEM_PATH = re.compile(r"/(proc|dev(?!/shm))/.*")
_DESCRIPTOR = re.compile(r"(?:/dev|/proc/([0-9]+)(?:/task/[0-9]+)?)/fd/([0-9]+)")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def is_plain_file(file: File | None) -> bool:
    """As opposed to a stream, a pipe or a device. It need not exist yet."""
    path = path_of(file)
    if path is None or any(map(_SYSTEM_PATH.fullmatch, _links_from(path))):
        return False
    return path.is_file() or not path.exists()


def real_path(path: Path) -> Path:
    return Path(os.path.realpath(path))


def check_destination(destination: File | None) -> None:
    """Refuse now what would fail only once the work is done."""
    if (path := path_of(destination)) is None:
        return
    name = os.fspath(destination)  # type: ignore[arg-type]
    if path.is_dir() or os.path.basename(name) in ("", "."):  # noqa: PTH119, as Path drops these
        raise IsADirectoryError(errno.EISDIR, "This names a folder, not a file", name)
    if not is_plain_file(path):
        return
    try:
        os.close(os.open(path, os.O_WRONLY))
    except FileNotFoundError:
        if not real_path(path).parent.is_dir():
            raise FileNotFoundError(
                errno.ENOENT, "No such file or directory", str(path.parent)
            ) from None
    except PermissionError:
        raise _in_use(path) from None


def refuse_overwriting(inputs: Iterable[File], outputs: Iterable[File]) -> None:
    """Streams count too: the shell may have opened the same file for either."""
    written = [identity for file in outputs if (identity := _identity(file, sys.stdout))]
    read = [identity for file in inputs if (identity := _identity(file, sys.stdin))]
    if any(one.is_same(other) for one in read for other in written):
        raise InvalidInputError("the output would overwrite the input; choose another file")


@contextmanager
def open_whole(
    destination: File | None, inputs: Iterable[File] = (), is_binary: bool = False
) -> Iterator[Write]:
    """For output that is of no use unless it is whole."""
    check_destination(destination)
    if not (path := path_of(destination)) or not is_plain_file(path):
        with open_stream(destination, is_binary) as write:
            yield write
        return
    refuse_overwriting(inputs, [path])
    final = real_path(path)
    unfinished = final.with_name(f"{final.name[:50]}.{os.urandom(6).hex()}.partial")
    try:
        with named_for(path):
            file = unfinished.open("xb", buffering=0)
        with file:
            yield partial(write_all, file)
            os.fsync(file.fileno())
        put_in_place(unfinished, path)
    finally:
        with suppress(OSError):
            unfinished.unlink()


@contextmanager
def open_stream(destination: File | None, is_binary: bool = False) -> Iterator[Write]:
    with ExitStack() as stack:
        file: Any = sys.stdout if destination in (None, "-") else destination
        if path := path_of(destination):
            file = stack.enter_context(_open_device(path))
        elif file is sys.stdout and hasattr(file, "buffer"):
            file.flush()
            file = file.buffer
        if not hasattr(file, "write"):
            raise InvalidInputError(f"expected a path or an open file, not {type(file).__name__}")
        is_terminal = hasattr(file, "isatty") and file.isatty()
        if is_binary and (is_terminal or isinstance(file, io.TextIOBase)):
            raise InvalidInputError("this format is not text, so it needs a file (-o) or a pipe")

        def write(data: bytes) -> None:
            if is_terminal:  # which would obey the escape codes in a cell
                data = _CONTROL.sub(lambda code: printable(code[0]), data.decode()).encode()
            if isinstance(file, io.TextIOBase):
                file.write(data.decode())
            else:
                write_all(file, data)
            file.flush()

        yield write


def put_in_place(finished: Path, destination: Path) -> None:
    with suppress(OSError):
        shutil.copymode(destination, finished)
    try:
        with named_for(destination):
            finished.replace(real_path(destination))
    except PermissionError:
        raise _in_use(destination) from None


def write_all(file: Any, data: bytes) -> None:
    """An unbuffered file may take only a part."""
    rest = memoryview(data)
    while rest:
        rest = rest[file.write(rest) :]


@contextmanager
def named_for(destination: Path) -> Iterator[None]:
    """Errors name the file that the user asked for, not ours beside it."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(destination)) from None


def _in_use(path: Path) -> PermissionError:
    reason = "Cannot write it: it is protected, or open in another program such as Excel"
    return PermissionError(errno.EACCES, reason, str(path))


def _links_from(path: Path) -> Iterator[str]:
    """The path, and each that it leads to, with their folders resolved."""
    for _ in range(_MAX_LINKS):
        path = real_path(path.parent) / path.name
        yield path.as_posix()
        if not path.is_symlink():
            return
        path = path.parent / path.readlink()
    raise OSError(errno.ELOOP, os.strerror(errno.ELOOP), str(path))


def _open_device(path: Path) -> io.FileIO:
    """Opened afresh, /dev/stdout would write over the start of the file that it stands for."""
    for link in _links_from(path):
        if (own := _DESCRIPTOR.fullmatch(link)) and int(own[1] or os.getpid()) == os.getpid():
            with named_for(path):
                return io.FileIO(os.dup(int(own[2])), "w")
    return io.FileIO(path, "a")


class _Identity(NamedTuple):
    status: os.stat_result
    path: str | None

    def is_same(self, other: "_Identity") -> bool:
        if self.status.st_ino and other.status.st_ino:
            return os.path.samestat(self.status, other.status)
        # Some network drives number every file 0.
        if self.path and other.path:
            return self.path == other.path
        ours, theirs = self.status, other.status
        return (ours.st_size, ours.st_mtime_ns) == (theirs.st_size, theirs.st_mtime_ns)


def _identity(file: File, standard: Any) -> _Identity | None:
    opened: Any = standard if file == "-" else file
    with suppress(OSError, AttributeError, ValueError):
        path = path_of(file)
        status = path.stat() if path else os.fstat(opened.fileno())
        if stat.S_ISREG(status.st_mode):
            return _Identity(status, os.path.normcase(real_path(path)) if path else None)
    return None
