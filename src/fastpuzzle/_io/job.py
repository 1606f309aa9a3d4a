"""Solving or grading a file from end to end."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from fastpuzzle._engine.domain import DomainType
from fastpuzzle._engine.run import sniff
from fastpuzzle._io.chunk import Chunk, Input
from fastpuzzle._io.destination import (
    check_destination,
    open_stream,
    plain_path,
    refuse_overwriting,
)
from fastpuzzle._io.detect.layout import Hints
from fastpuzzle._io.formats import Format, choose_format, format_of_setting
from fastpuzzle._io.pipe import converse, first_line, is_request
from fastpuzzle._io.readers import open_input
from fastpuzzle._io.request import Request
from fastpuzzle._io.resume import Output, Recover, open_resumable, side_files, unfinished_options
from fastpuzzle._io.source import Bytes, File, check_encoding, open_file, path_of
from fastpuzzle._io.summary import Summary
from fastpuzzle._io.tasks import Task, free_prefix, grading, solving
from fastpuzzle._io.writers import make_writer
from fastpuzzle._io.writers.writer import Heading, Writer
from fastpuzzle._model.errors import NO_PROOF, InvalidInputError
from fastpuzzle._model.fields import DictionaryColumn
from fastpuzzle._model.options import Options
from fastpuzzle._model.rows import MOVES_COLUMN
from fastpuzzle._model.sniffer import Columns
from fastpuzzle._runtime.cancel import now
from fastpuzzle._runtime.results import TimeSlice
from fastpuzzle._runtime.row_source import Progress
from fastpuzzle._runtime.runner import Work, run_in_order
from fastpuzzle._runtime.threads import ThreadPool

if TYPE_CHECKING:
    from concurrent.futures import Executor

_OF_REPLIES = Format("jsonl")

_log = logging.getLogger("fastpuzzle")


class Job(NamedTuple):
    """What to do with a file. It is graded if the hints name a column of moves, and else solved."""

    domain_type: DomainType
    options: Options
    hints: Hints
    encoding: str | None = None
    prefix: str | None = None
    raw_cells: bool = False
    format: str | None = None
    output_delimiter: str | None = None
    resume: bool = False
    progress: Progress | None = None
    executor: "Executor | None" = None
    in_flight: int | None = None
    is_saved: bool = False  # the output will be opened in a spreadsheet, even if it has no path
    check_columns: Callable[[int], object] | None = None  # may refuse so many


class _EncodedRows:
    """Output rows, and how many have each outcome."""

    def __init__(self, encoded: Any, counts: dict[str, int]) -> None:
        self.encoded, self.counts = encoded, counts

    def __len__(self) -> int:
        return sum(self.counts.values())


def run_job(job: Job, source: File, destination: File | None) -> Summary:
    started = now()
    check_destination(destination)
    path = plain_path(destination)
    earlier = unfinished_options(path) if job.resume and path else None
    format, notes = _format_of(job, destination, earlier)
    has_files = bool(path and plain_path(source))
    if job.resume and not has_files:
        raise InvalidInputError(
            "--resume needs a file for the input and a file for the output (-o)"
        )
    if job.resume:
        format.check_resumable()
    refuse_overwriting([source], [path, *side_files(path)] if path else [destination or "-"])
    is_unnamed = job.format is None and path_of(destination) is None
    may_be_live = source == "-" and not job.executor and (is_unnamed or format == _OF_REPLIES)
    job = job._replace(is_saved=job.is_saved or bool(path))
    with open_file(source) as file:
        if is_request(taken := first_line(file) if may_be_live else b""):
            counts, found = _answer_requests(job, taken, file, destination)
        else:
            content = Bytes(file, wants_fingerprint=has_files and format.is_text, taken=taken)
            sniffer = job.domain_type.sniffer(job.options)
            with open_input(content, job.encoding, sniffer, job.hints) as input:
                keeps_semicolons = job.is_saved and format.name == "csv" and input.has_semicolons
                if keeps_semicolons and job.output_delimiter is None and earlier is None:
                    format = format.with_delimiter(";")
                counts, found = _answer_rows(job, input, content.fingerprint, destination, format)
    return Summary(counts, (*found, *notes), (), now() - started)


def _format_of(
    job: Job, destination: File | None, earlier: dict[str, Any] | None
) -> tuple[Format, list[str]]:
    """A resumed run keeps its delimiter and its format, whatever its extension promises."""
    kept = None if earlier is None or job.format else format_of_setting(earlier.get("format"))
    delimiter = job.output_delimiter or (earlier or {}).get("output_delimiter")
    format = (kept or choose_format(destination, job.format)).with_delimiter(delimiter)
    if kept is None or str(destination).lower().endswith(name := kept.setting or "csv"):
        return format, []
    return format, [f"the output is {name}, as the unfinished run began it so"]


@contextmanager
def _open_output(
    destination: File | None,
    format: Format,
    header: bytes,
    run: dict[str, Any],
    recover: Recover | None = None,
    is_readable: Callable[[Path], bool] = Path.exists,
) -> Iterator[Output]:
    """Open the output. Only a plain file can be resumed."""
    if path := plain_path(destination):
        with open_resumable(path, header, run, recover, is_readable) as output:
            yield output
    else:
        with open_stream(destination, format.is_binary) as write:
            write(header)
            yield Output(write, Counter(), [])


def _answer_requests(
    job: Job, taken: bytes, file: IO[Any], destination: File | None
) -> tuple[dict[str, int], list[str]]:
    """Run the live pipe. Return the count of each outcome, and the notes."""
    blank = Request({}, job.domain_type, job.options, job.hints)
    encoding = check_encoding(job.encoding)
    run = {"input": None, "options": {"format": _OF_REPLIES.setting}}
    with _open_output(destination, _OF_REPLIES, b"", run) as output:
        counts = converse(taken, file, encoding, blank, job.prefix, output.write, job.progress)
    return counts, ["requests: JSON Lines, one by one", *output.notes]


def _answer_rows(
    job: Job, input: Input, fingerprint: str | None, destination: File | None, format: Format
) -> tuple[dict[str, int], list[str]]:
    """Write each row with its results. Return the count of each outcome, and the notes."""
    if job.check_columns:
        job.check_columns(len(input.names))
    domain_type, sample = job.domain_type, input.sample().problems(input.columns)
    options = sniff(domain_type, sample, job.options)
    described = domain_type.describe_batch(sample, options)
    if job.hints.moves_column is None:
        task = solving(domain_type, sample, options, described.kind_of_moves)
    else:
        task = grading(domain_type, sample, options)

    prefix = free_prefix(input.names, list(task.kinds), job.prefix)
    results = {prefix + name: kind for name, kind in task.kinds.items()}
    heading = Heading(input.names, results, task.outcomes, input.columns.start)
    has_mark = input.wants_mark and job.is_saved
    writer = make_writer(format, heading, input.schema, job.raw_cells, has_mark)
    settings = _settings(job, described.settings, input.columns, prefix, format)
    run = {"input": fingerprint, "options": settings}
    recover = partial(writer.recover, sample=input.sample()[:-1]) if job.resume else None
    with (
        _open_output(
            destination, format, writer.header, run, recover, writer.is_readable
        ) as output,
        writer.appending(output.write, job.options.threads) as append,
    ):
        work = partial(_process, task, input.columns, writer)
        counts = _append_rows(job, input, work, append, output.kept, described.is_hopeless)

    notes = [*described.notes, *input.notes(), *output.notes]
    if prefix and job.prefix is None:
        notes.append(f"the result columns have the prefix {prefix}, as the input uses their names")
    return {each: counts[each] for each in task.outcomes}, notes


def _append_rows(
    job: Job,
    input: Input,
    work: Work[Chunk, _EncodedRows],
    append: Callable[[Any], None],
    kept: Counter[str],
    is_hopeless: bool,
) -> Counter[str]:
    """Solve and append the rows after those that were `kept`. Return the counts of all rows."""
    input.skip(kept.total())
    counts = Counter(kept)
    may_advise = job.hints.moves_column is None and getattr(job.options, "optimal", False)
    if may_advise and is_hopeless:
        _advise("some rows look too hard to prove in time")
        may_advise = False
    _log.debug("the input is open", extra={"is_solving": True})
    results = run_in_order(
        work, input, threads=job.options.threads, executor=job.executor, in_flight=job.in_flight
    )
    with closing(results):
        for written in results:
            append(written.encoded)
            counts.update(written.counts)
            if may_advise and counts["limit"]:
                _advise("a row has reached the limit")
                may_advise = False
            if job.progress is not None:
                job.progress(counts.total(), None)
    _log.debug("all rows are done", extra={"is_solving": False})
    if input.error is not None:
        raise input.error
    return counts


def _advise(reason: str) -> None:
    _log.info("%s; %s", reason, NO_PROOF, extra={"is_advice": True})


def _process(
    task: Task,
    columns: Columns,
    writer: Writer,
    chunk: Chunk,
    pool: ThreadPool,
    time_slice: TimeSlice,
) -> _EncodedRows:
    """Solve or grade a chunk on a worker, and encode its output rows."""
    done = task.work(chunk.problems(columns), pool, time_slice)
    outcomes, *_ = fields = list(task.fields_of(done))
    assert isinstance(outcomes, DictionaryColumn)
    counts = dict(zip(task.outcomes, outcomes.tally(), strict=True))
    return _EncodedRows(writer.encode(chunk[: len(done)], fields), counts)


def _settings(
    job: Job, settings: dict[str, str], columns: Columns, prefix: str, format: Format
) -> dict[str, Any]:
    """List all that a resumed run must have in common with this one."""
    return {
        "puzzle": job.domain_type.name,
        **settings,
        "option_columns": sorted(columns.options.keys() - {MOVES_COLUMN}),
        **job.hints._asdict(),
        "encoding": job.encoding,
        "prefix": prefix,
        "raw_cells": bool(job.raw_cells),
        "format": format.setting,
        "output_delimiter": format.delimiter,
    }
