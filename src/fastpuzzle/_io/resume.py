"""A batch's unfinished output, kept so that no finished row is lost."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TypeAlias

from fastpuzzle._io.destination import Write, named_for, put_in_place, real_path, write_all
from fastpuzzle._model.errors import InvalidInputError, PuzzleError
from fastpuzzle._model.stored import RESUME_FORMAT, upgraded_resume_options

Recover: TypeAlias = Callable[[BinaryIO], tuple[int, Counter[str]]]

_LONGEST_RECORD = 1 << 20
_NOTHING_KEPT = (
    "no rows were kept, as a file of this format cannot be read without its end; "
    "a .csv or .jsonl output keeps its rows, and can be resumed"
)


class Output(NamedTuple):
    write: Write
    kept: Counter[str]  # the rows that an earlier run finished, by status
    notes: list[str]


class SideFiles(NamedTuple):
    rows: Path  # the unfinished output
    record: Path  # of the run that writes it
    lock: Path


def side_files(destination: Path) -> SideFiles:
    final = real_path(destination)
    lock = Path(f"{final}.lock")
    while lock.is_symlink() or lock.is_dir() or (lock.exists() and lock.stat().st_size):
        lock = Path(f"{lock}.lock")  # ours are empty, so that one is the user's
    return SideFiles(Path(f"{final}.partial"), Path(f"{final}.resume"), lock)


def unfinished_options(destination: Path) -> dict[str, Any] | None:
    """Those of the run that left an unfinished output, if one did."""
    rows, record, _ = side_files(destination)
    options = _read_record(record).get("options") if rows.exists() else None
    return options if isinstance(options, dict) else None


@contextmanager
def open_resumable(
    destination: Path,
    header: bytes,
    run: dict[str, Any],
    recover: Recover | None,
    is_readable: Callable[[Path], bool],
) -> Iterator[Output]:
    """Write beside the destination, and put the file in its place once it is whole.

    `run` describes the input and the options. It is stored for a resumed run to compare. Only
    a run that is to resume has `recover`. That and `is_readable` are as a `Writer` has them.
    """
    rows, record, lock = side_files(destination)
    run = {"format": RESUME_FORMAT, **run}
    with _exclusive(lock, destination):
        notes = []
        kept: Counter[str] = Counter()
        end = 0
        if recover and rows.exists():
            _check_same_run(record, run)
            with rows.open("rb") as unfinished:
                end, kept = recover(unfinished)
            notes.append(f"resumed after {kept.total():,} rows")
        elif recover:
            notes.append("there was no unfinished output to resume, so the run began at the start")
        if not end:
            notes += _make_room(rows, record, header)
        try:
            with named_for(destination):
                if not end:
                    record.write_text(json.dumps(run, indent=2) + "\n", encoding="utf-8")
                file = rows.open("ab", buffering=0)
            with file:
                file.truncate(end)
                write_all(file, b"" if end else header)
                yield Output(partial(write_all, file), kept, notes)
                os.fsync(file.fileno())
            put_in_place(rows, destination)
        except BaseException as error:
            with suppress(OSError):
                has_rows = rows.exists() and rows.stat().st_size > len(header)
                if has_rows and not is_readable(rows):
                    error.add_note(_NOTHING_KEPT)
                    has_rows = False
                if has_rows:
                    # A fault in the input needs another input, which cannot be resumed.
                    can_resume = run["input"] and not isinstance(error, PuzzleError)
                    advice = "; add --resume to go on" if can_resume else ""
                    error.add_note(f"the finished rows are in {rows.name}{advice}")
                else:
                    rows.unlink(missing_ok=True)
                    record.unlink(missing_ok=True)
            raise
        record.unlink(missing_ok=True)


def _make_room(rows: Path, record: Path, header: bytes) -> Iterator[str]:
    """Remove what holds nothing, and set aside what may be of worth. Yields a note for each."""
    if os.path.lexists(rows):
        if (start := _content(rows, len(header))) is not None and header.startswith(start):
            rows.unlink()
        else:
            yield f"an unfinished output was set aside as {_set_aside(rows)}; see --resume"
    if os.path.lexists(record) and not _read_record(record):
        yield f"{record.name} was in the way, and was set aside as {_set_aside(record)}"


def _content(path: Path, longest: int) -> bytes | None:
    is_small = not path.is_symlink() and path.is_file() and path.stat().st_size <= longest
    return path.read_bytes() if is_small else None


def _read_record(path: Path) -> dict[str, Any]:
    """Return the record of a run. It is empty if the file is missing, or holds something else."""
    with suppress(ValueError, RecursionError):
        record = json.loads(_content(path, _LONGEST_RECORD) or "")
        if isinstance(record, dict) and {"format", "input", "options"} <= set(record):
            return record
    return {}


def _set_aside(path: Path) -> str:
    spare = next(name for n in count(1) if not os.path.lexists(name := f"{path}.{n}"))
    return path.rename(spare).name


@contextmanager
def _exclusive(lock_path: Path, destination: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock = FileLock(lock_path, timeout=0, fallback_to_soft=False)
    try:
        lock.acquire()
    except Timeout:
        raise InvalidInputError(f"another run is writing {destination}") from None
    except (OSError, NotImplementedError):  # a file system without locks, as NFS may be
        pass
    try:
        yield
    finally:
        with suppress(OSError):
            lock_path.unlink()
        lock.release()


def _check_same_run(record: Path, run: dict[str, Any]) -> None:
    """An option that a record lacks was at its default."""
    now = run["options"]
    try:
        earlier = json.loads(record.read_text(encoding="utf-8"))
        version = earlier["format"]
        if version in (1, RESUME_FORMAT):
            same_input, before = earlier["input"] == run["input"], dict(earlier["options"])
            before = upgraded_resume_options(before, now) if version == 1 else before
    except (OSError, ValueError, KeyError, TypeError):
        raise InvalidInputError(f"cannot resume: {record.name} is missing or damaged") from None
    if version not in (1, RESUME_FORMAT):
        raise InvalidInputError(
            f"cannot resume: a newer fastpuzzle wrote this, in format {version}"
        )
    if not same_input:
        raise InvalidInputError("cannot resume: the input differs from that of the unfinished run")
    changes = [
        f"{name} was {_shown(before.get(name))} and is now {_shown(now.get(name))}"
        for name in before | now
        if before.get(name) != now.get(name)
    ]
    if changes:
        raise InvalidInputError(f"cannot resume: the options differ: {'; '.join(changes)}")


def _shown(setting: object) -> str:
    return "the default" if setting is None else repr(setting)
