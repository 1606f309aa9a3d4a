"""Where results go, so that no finished row is lost and no unfinished file looks finished."""

import errno
import io
import json
import os
import re
import shutil
import stat
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from fastpuzzle._files.lines import File, path_of
from fastpuzzle._files.records import CsvError, Delimited
from fastpuzzle._shared.errors import InvalidInputError
from fastpuzzle._shared.results import STATUSES

RESUME_FORMAT = 1


class Output(NamedTuple):
    write: Callable[[bytes], object]
    kept: Counter[str]  # the rows that an earlier run finished, by status
    notes: list[str]


def is_plain_file(file: File | None) -> bool:
    """As opposed to a stream, a pipe or a device. It need not exist yet."""
    path = path_of(file)
    if path is None or re.match("/(proc|dev(?!/shm))/", path.as_posix()):
        return False
    return path.is_file() or not path.exists()


def side_files(destination: Path) -> tuple[Path, Path]:
    """The unfinished output, and the record of the run that writes it."""
    final = destination.resolve()
    return final.with_name(f"{final.name}.partial"), final.with_name(f"{final.name}.resume")


def refuse_overwriting(source: File, destination: File | None) -> None:
    """Streams count too: the shell may have opened the same file for either."""
    written = [_identity(destination or "-", sys.stdout)]
    if (path := path_of(destination)) and is_plain_file(path):
        written += [_identity(side, None) for side in side_files(path)]
    if (read := _identity(source, sys.stdin)) and read in written:
        raise InvalidInputError("the output would overwrite the input; choose another file")


def _identity(file: File, standard: Any) -> tuple[int, int] | None:
    opened: Any = standard if file == "-" else file
    with suppress(OSError, AttributeError, ValueError):
        path = path_of(file)
        status = path.stat() if path else os.fstat(opened.fileno())
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
    return None


def fingerprint(source: File) -> str | None:
    import xxhash

    path = path_of(source)
    if path is None or not is_plain_file(path):
        return None
    digest = xxhash.xxh3_128()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


@contextmanager
def open_stream(destination: File | None, header: bytes) -> Iterator[Output]:
    path = path_of(destination)
    file: Any = (
        path.open("wb") if path else sys.stdout if destination in (None, "-") else destination
    )
    if file is sys.stdout and hasattr(file, "buffer"):
        file.flush()
        file = file.buffer

    def write(data: bytes) -> None:
        if isinstance(file, io.TextIOBase):
            file.write(data.decode())
        else:
            _write_all(file, data)
        file.flush()

    try:
        write(header)
        yield Output(write, Counter(), [])
    finally:
        if path:
            file.close()


@contextmanager
def open_resumable(
    destination: Path, header: bytes, run: dict[str, Any], resume: bool
) -> Iterator[Output]:
    """Write beside the destination, and put the file in its place once it is whole.

    `run` describes the input and the options. It is stored for a resumed run to compare.
    """
    partial, record = side_files(destination)
    if not partial.parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, "No such directory", str(destination.parent))
    run = {"format": RESUME_FORMAT, **run}
    with _exclusive(record.with_suffix(".lock"), destination):
        notes = []
        kept: Counter[str] = Counter()
        end = 0
        if resume and partial.exists():
            _check_same_run(record, run)
            end, kept = _whole_rows(partial, header)
            notes.append(f"resumed after {kept.total():,} rows")
        elif resume:
            notes.append("there was no unfinished output to resume, so the run began at the start")
        elif partial.exists() and partial.stat().st_size > len(header):
            spare = next(p for n in count(1) if not (p := Path(f"{partial}.{n}")).exists())
            partial.rename(spare)
            notes.append(f"an unfinished output was set aside as {spare.name}; see --resume")
        try:
            if not end:
                partial.unlink(missing_ok=True)
                record.write_text(json.dumps(run, indent=2) + "\n", encoding="utf-8")
            with partial.open("ab", buffering=0) as file:
                file.truncate(end)
                _write_all(file, b"" if end else header)
                yield Output(lambda data: _write_all(file, data), kept, notes)
                os.fsync(file.fileno())
        except BaseException as error:
            if partial.exists() and partial.stat().st_size > len(header):
                advice = "; add --resume to go on" if run["input"] else ""
                error.add_note(f"the finished rows are in {partial.name}{advice}")
            else:
                partial.unlink(missing_ok=True)
                record.unlink(missing_ok=True)
            raise
        with suppress(OSError):
            shutil.copymode(destination, partial)
        partial.replace(destination.resolve())
        record.unlink(missing_ok=True)


@contextmanager
def _exclusive(lock_path: Path, destination: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock = FileLock(lock_path, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise InvalidInputError(f"another run is writing {destination}") from None
    except NotImplementedError:  # a file system without locks
        pass
    try:
        yield
    finally:
        with suppress(OSError):
            lock_path.unlink()
        lock.release()


def _write_all(file: Any, data: bytes) -> None:
    """An unbuffered file may take only a part."""
    rest = memoryview(data)
    while rest:
        rest = rest[file.write(rest) :]


def _check_same_run(record: Path, run: dict[str, Any]) -> None:
    try:
        earlier = json.loads(record.read_text(encoding="utf-8"))
        version = earlier["format"]
        if version == RESUME_FORMAT:
            same_input, options = earlier["input"] == run["input"], dict(earlier["options"])
    except (OSError, ValueError, KeyError, TypeError):
        raise InvalidInputError(f"cannot resume: {record.name} is missing or damaged") from None
    if version != RESUME_FORMAT:
        raise InvalidInputError(
            f"cannot resume: a newer fastpuzzle wrote this, in format {version}"
        )
    if not same_input:
        raise InvalidInputError("cannot resume: the input differs from that of the unfinished run")
    changes = [
        f"{name} was {options.get(name)!r} and is now {value!r}"
        for name, value in run["options"].items()
        if options.get(name) != value
    ]
    if changes:
        raise InvalidInputError(f"cannot resume: the options differ: {'; '.join(changes)}")


def _whole_rows(partial: Path, header: bytes) -> tuple[int, Counter[str]]:
    """Where the last whole row ends, and the count for each status up to there."""
    kept: Counter[str] = Counter()
    with partial.open("rb") as file:
        if file.read(len(header)) != header:
            return 0, kept
        end = read = len(header)

        def lines() -> Iterator[str]:
            nonlocal read
            for line in file:
                if not line.endswith(b"\n"):
                    return
                read += len(line)
                yield line.decode()

        width = len(next(Delimited().reader([header.decode("utf-8-sig")], strict=True)))
        with suppress(UnicodeError, CsvError):  # the row that was being written
            for cells in Delimited().reader(lines(), strict=True):
                if len(cells) != width or cells[-4] not in STATUSES:
                    break
                kept[cells[-4]] += 1
                end = read
    return end, kept
