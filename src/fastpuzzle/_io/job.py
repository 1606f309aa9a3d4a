"""Solving or grading a file from end to end."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from fastpuzzle._engine.domain import DomainType
from fastpuzzle._engine.run import sniff
from fastpuzzle._io.chunk import Chunk, Input
from fastpuzzle._io.destination import (
    check_destination,
    is_plain_file,
    open_stream,
    refuse_overwriting,
)
from fastpuzzle._io.detect.layout import Hints
from fastpuzzle._io.formats import Format, choose_format, format_of_setting
from fastpuzzle._io.pipe import Conversation, first_line, is_request
from fastpuzzle._io.readers import open_input
from fastpuzzle._io.request import Request
from fastpuzzle._io.resume import Output, Recover, open_resumable, side_files, unfinished_options
from fastpuzzle._io.source import Bytes, File, open_file, path_of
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
from fastpuzzle._runtime.runner import run_in_order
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

    def __init__(self, encoded: Any, counts: list[int]) -> None:
        self.encoded, self.counts = encoded, counts

    def __len__(self) -> int:
        return sum(self.counts)


def run_job(job: Job, source: File, destination: File | None) -> Summary:
    started = now()
    check_destination(destination)
    path = path_of(destination) if is_plain_file(destination) else None
    job = job._replace(is_saved=job.is_saved or bool(path))
    earlier = unfinished_options(path) if job.resume and path else None
    format, notes = _format_of(job, destination, earlier)
    can_resume = _check_resumable(job.resume, format, path is not None and is_plain_file(source))
    refuse_overwriting([source], [path, *side_files(path)] if path else [destination or "-"])
    with ExitStack() as stack:
        file = stack.enter_context(open_file(source))
        is_unnamed = job.format is None and path_of(destination) is None
        may_be_live = source == "-" and not job.executor and (is_unnamed or format == _OF_REPLIES)
        if is_request(taken := first_line(file) if may_be_live else b""):
            blank = Request({}, job.domain_type, job.options, job.hints)
            talk = Conversation(blank, job.prefix, job.encoding)
            run = {"input": None, "options": {"format": _OF_REPLIES.setting}}
            output = stack.enter_context(_open_output(destination, path, _OF_REPLIES, b"", run))
            counts = talk.run(taken, file, output.write, job.progress)
            notes = ["requests: JSON Lines, one by one", *output.notes]
        else:
            content = Bytes(file, can_resume, taken)
            sniffer = job.domain_type.sniffer(job.options)
            reading = open_input(content, job.encoding, sniffer, job.hints)
            input = stack.enter_context(reading)
            if job.check_columns:
                job.check_columns(len(input.names))
            keeps_semicolons = job.is_saved and format.name == "csv" and input.has_semicolons
            if keeps_semicolons and job.output_delimiter is None and earlier is None:
                format = format.with_delimiter(";")
            work = _OpenJob(job, input, format, content.fingerprint)
            counts, found = work.write_to(destination, path)
            notes = found + notes
    return Summary(counts, tuple(notes), (), now() - started)


@contextmanager
def _open_output(
    destination: File | None,
    path: Path | None,
    format: Format,
    header: bytes,
    run: dict[str, Any],
    recover: Recover | None = None,
    is_readable: Callable[[Path], bool] = Path.exists,
) -> Iterator[Output]:
    """Open the output. If it is a plain file, it has a `path` and can be resumed."""
    if path:
        with open_resumable(path, header, run, recover, is_readable) as output:
            yield output
    else:
        with open_stream(destination, format.is_binary) as write:
            write(header)
            yield Output(write, Counter(), [])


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


def _check_resumable(is_wanted: bool, format: Format, has_files: bool) -> bool:
    if is_wanted and not has_files:
        raise InvalidInputError(
            "--resume needs a file for the input and a file for the output (-o)"
        )
    if is_wanted:
        format.check_resumable()
    return has_files and format.is_text


class _OpenJob:
    """The job on one open input."""

    def __init__(self, job: Job, input: Input, format: Format, fingerprint: str | None) -> None:
        self._job, self._input, self._format, self._fingerprint = job, input, format, fingerprint
        self._sample = input.sample()
        domain_type, sample = job.domain_type, self._sample.problems(input.columns)
        options = sniff(domain_type, sample, job.options)
        self._described = domain_type.describe_batch(sample, options)
        if is_solving := job.hints.moves_column is None:
            self._task = solving(domain_type, sample, options, self._described.kind_of_moves)
        else:
            self._task = grading(domain_type, sample, options)
        self._prefix = free_prefix(input.names, list(self._task.kinds), job.prefix)
        self._may_advise = is_solving and getattr(job.options, "optimal", False)

    def write_to(
        self, destination: File | None, path: Path | None
    ) -> tuple[dict[str, int], list[str]]:
        """Write the output. Return the count of each outcome, and the notes."""
        job, input, task, prefix = self._job, self._input, self._task, self._prefix
        results = {prefix + name: kind for name, kind in task.kinds.items()}
        heading = Heading(input.names, results, task.outcomes, input.columns.start)
        has_mark = input.wants_mark and job.is_saved
        writer = make_writer(self._format, heading, input.schema, job.raw_cells, has_mark)
        options = _settings(job, self._described.settings, input.columns, prefix) | {
            "format": self._format.setting,
            "output_delimiter": self._format.delimiter,
        }
        run = {"input": self._fingerprint, "options": options}
        recover = partial(writer.recover, sample=self._sample[:-1]) if job.resume else None
        with (
            _open_output(
                destination, path, self._format, writer.header, run, recover, writer.is_readable
            ) as output,
            writer.appending(output.write, job.options.threads) as append,
        ):
            counts = self._append_rows(writer, append, Counter(output.kept))

        notes = [*self._described.notes, *input.notes(), *output.notes]
        if prefix and job.prefix is None:
            notes.append(
                f"the result columns have the prefix {prefix}, as the input uses their names"
            )
        return {each: counts[each] for each in task.outcomes}, notes

    def _append_rows(
        self, writer: Writer, append: Callable[[Any], None], counts: Counter[str]
    ) -> Counter[str]:
        """Solve and append the rows that follow those in `counts`."""
        job, rows = self._job, self._input
        rows.skip(counts.total())
        if self._described.is_hopeless:
            self._advise("some rows look too hard to prove in time")
        _log.debug("the input is open", extra={"is_solving": True})
        results = run_in_order(
            partial(_process, self._task, self._input.columns, writer),
            rows,
            threads=job.options.threads,
            executor=job.executor,
            in_flight=job.in_flight,
        )
        with closing(results):
            for written in results:
                append(written.encoded)
                counts.update(dict(zip(self._task.outcomes, written.counts, strict=True)))
                if counts["limit"]:
                    self._advise("a row has reached the limit")
                if job.progress is not None:
                    job.progress(counts.total(), None)
        _log.debug("all rows are done", extra={"is_solving": False})
        if rows.error is not None:
            raise rows.error
        return counts

    def _advise(self, reason: str) -> None:
        if self._may_advise:
            self._may_advise = False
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
    fields = task.work(chunk.problems(columns), pool, time_slice)
    outcomes = fields[0]
    assert isinstance(outcomes, DictionaryColumn)
    return _EncodedRows(writer.encode(chunk[: len(outcomes.numbers)], fields), outcomes.tally())


def _settings(job: Job, settings: dict[str, str], columns: Columns, prefix: str) -> dict[str, Any]:
    return {
        "puzzle": job.domain_type.name,
        **settings,
        "option_columns": sorted(columns.options.keys() - {MOVES_COLUMN}),
        **job.hints._asdict(),
        "encoding": job.encoding,
        "prefix": prefix,
        "raw_cells": bool(job.raw_cells),
    }
