"""Opening an output. A file is written beside its place, and is moved there once it is whole.

So a failed run never harms an earlier file, and no unfinished file looks finished. Streams, pipes
and devices are written directly.
"""

import errno
import io
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any, TypeAlias

from fastpuzzle._io.source import File, file_status, path_of
from fastpuzzle._model.errors import InvalidInputError
from fastpuzzle._model.text import printable

Write: TypeAlias = Callable[[bytes], None]

_MAX_LINKS = 40
_SYSTEM_PATH = re.compile(r"/(proc|dev(?!/shm))/.*")
_DESCRIPTOR = re.compile(r"(?:/dev|/proc/([0-9]+)(?:/task/[0-9]+)?)/fd/([0-9]+)")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain_path(file: File | None) -> Path | None:
    """The path of a regular file, existing or not. None for a stream, a pipe or a device."""
    path = path_of(file)
    if path is None or any(map(_SYSTEM_PATH.fullmatch, _links_from(path))):
        return None
    return path if path.is_file() or not path.exists() else None


def real_path(path: Path) -> Path:
    return Path(os.path.realpath(path))


def check_destination(destination: File | None) -> None:
    """Refuse an output that cannot be written, before any work is done for it."""
    if (path := path_of(destination)) is None:
        return
    name = os.fspath(destination)  # type: ignore[arg-type]
    if path.is_dir() or os.path.basename(name) in ("", "."):  # noqa: PTH119, as Path drops these
        raise IsADirectoryError(errno.EISDIR, "This names a folder, not a file", name)
    if not plain_path(path):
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
    """Refuse an output that is also an input. Streams count, as the shell may redirect them."""
    if any(_is_same_file(*pair) for pair in product(inputs, outputs)):
        raise InvalidInputError("the output would overwrite the input; choose another file")


@contextmanager
def open_whole(
    destination: File | None, inputs: Iterable[File] = (), is_binary: bool = False
) -> Iterator[Write]:
    """Provide a function that writes to the destination. A failed run leaves no file behind."""
    check_destination(destination)
    if not (path := plain_path(destination)):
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
    """Provide a function that writes directly to a stream, a pipe or a device."""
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
            if is_terminal:  # a terminal would obey the escape codes in a cell
                data = _CONTROL.sub(lambda code: printable(code[0]), str(data, "utf-8")).encode()
            if isinstance(file, io.TextIOBase):
                file.write(str(data, "utf-8"))
            else:
                write_all(file, data)
            file.flush()

        yield write


def put_in_place(finished: Path, destination: Path) -> None:
    """Move a finished file to its destination, with the permissions of the file it replaces."""
    with suppress(OSError):
        shutil.copymode(destination, finished)
    try:
        with named_for(destination):
            finished.replace(real_path(destination))
    except PermissionError:
        raise _in_use(destination) from None


def write_all(file: Any, data: bytes) -> None:
    """Write all of the data. An unbuffered file may take only a part at a time."""
    rest = memoryview(data)
    while rest:
        rest = rest[file.write(rest) :]


@contextmanager
def named_for(destination: Path) -> Iterator[None]:
    """Make an OSError name the user's destination, and not our temporary file."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(destination)) from None


def _in_use(path: Path) -> PermissionError:
    reason = "Cannot write it: it is protected, or open in another program such as Excel"
    return PermissionError(errno.EACCES, reason, str(path))


def _links_from(path: Path) -> Iterator[str]:
    """Yield the path, and then each link's target, with their folders resolved."""
    for _ in range(_MAX_LINKS):
        path = real_path(path.parent) / path.name
        yield path.as_posix()
        if not path.is_symlink():
            return
        path = path.parent / path.readlink()
    raise OSError(errno.ELOOP, os.strerror(errno.ELOOP), str(path))


def _open_device(path: Path) -> io.FileIO:
    """Open a device to append to it.

    A name for one of our own descriptors, such as /dev/stdout, is duplicated. Opened afresh, it
    would overwrite the start of the file that it is redirected to.
    """
    for link in _links_from(path):
        if (own := _DESCRIPTOR.fullmatch(link)) and int(own[1] or os.getpid()) == os.getpid():
            with named_for(path):
                return io.FileIO(os.dup(int(own[2])), "w")
    return io.FileIO(path, "a")


def _is_same_file(source: File, destination: File) -> bool:
    ours = file_status(sys.stdin if source == "-" else source)
    theirs = file_status(sys.stdout if destination == "-" else destination)
    if ours is None or theirs is None:
        return False
    if ours.st_ino and theirs.st_ino:
        return os.path.samestat(ours, theirs)
    # Some network drives give every file the inode 0.
    if (one := path_of(source)) and (other := path_of(destination)):
        return real_path(one) == real_path(other)
    return (ours.st_size, ours.st_mtime_ns) == (theirs.st_size, theirs.st_mtime_ns)
