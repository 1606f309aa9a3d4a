"""The public functions that solve and grade files."""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any, Literal

from fastpuzzle._io.detect.layout import Hints
from fastpuzzle._io.job import Job, run_job
from fastpuzzle._io.source import File
from fastpuzzle._io.summary import Summary
from fastpuzzle._model.checks import flag
from fastpuzzle._model.errors import InvalidInputError, brief
from fastpuzzle._model.fields import FormatName
from fastpuzzle._model.options import DEFAULT_TIME_LIMIT, Ties
from fastpuzzle._registry import domain_type_of
from fastpuzzle._runtime.row_source import Progress
from fastpuzzle._stacks.encoding import CountFrom
from fastpuzzle._stacks.options import DEFAULT_COUNT_FROM

if TYPE_CHECKING:
    from concurrent.futures import Executor


def solve_file(
    source: File,
    destination: File | None,
    *,
    puzzle: str = "slide",
    goal: object = None,
    shape: tuple[int, int] | None = None,
    blank: int | str | None = None,
    metric: Literal["single", "multi"] = "single",
    optimal: bool = True,
    effort: int | None = None,
    ties: Ties = "first",
    build_tables: bool = True,
    notation: Literal["numbers", "blank", "tile"] = "numbers",
    compact: bool = False,
    rules: Literal["ball", "water"] | None = None,
    capacity: int | Sequence[int] | None = None,
    bottom_first: bool | None = None,
    empty: Hashable = None,
    count_from: CountFrom = DEFAULT_COUNT_FROM,
    count_solutions: bool = False,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    threads: int | None = None,
    column: str | int | None = None,
    goal_column: str | int | None = None,
    delimiter: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
    sheet: str | int | None = None,
    prefix: str | None = None,
    raw_cells: bool = False,
    format: FormatName | None = None,
    output_delimiter: str | None = None,
    resume: bool = False,
    progress: Progress | None = None,
    executor: "Executor | None" = None,
    scheduler: str | None = None,
    in_flight: int | None = None,
) -> Summary:
    """Solve each row of a file, and write it with its status, length, moves and message.

    It streams in constant memory, but holds a workbook's sheet whole. The keywords are the `batch`
    command's options; those from `goal` to `threads` are as in the puzzle's `solve`, and None means
    that function's default. A column that is named as one of those sets it for its row.

    Args:
        source: a path, an open file, or "-" for standard input: CSV or other text, a
            workbook (.xlsx), JSON, JSON Lines or Parquet. It may be compressed.
        destination: a path, an open file, or None or "-" for standard output.
        puzzle: the name of its package, such as "slide" or "dango".
        notation: how slides are written: "numbers", or the "blank"'s or "tile"'s directions.
        compact: write directions as R2U3; they are the blank's unless `notation` says otherwise.
        count_solutions: for dango and Hanoi, add the column `shortest_paths`.
        column, goal_column, delimiter, header: override what is detected.
        sheet: the name of a workbook's sheet, or its number from 1.
        encoding: that of the input, if it is not UTF-8.
        prefix: goes before the names of the result columns.
        raw_cells: do not guard cells that a spreadsheet would run as formulas.
        format: that of the output; by default its extension tells, and ".gz" compresses it.
        output_delimiter: that of a CSV output. By default it is a comma, but an output that is
            given as a path keeps the input's semicolons.
        resume: go on from the unfinished output of the same call.
        progress: called as `progress(done, None)` from the calling thread.
        executor: runs the chunks in place of local threads.
        scheduler: the address of a Dask scheduler, in place of an executor.
        in_flight: how many chunks may be with the executor at once.

    Raises:
        InvalidInputError, LimitError: an option is faulty, the file cannot be read as a table, or
            its reading is ambiguous.
        OSError: a file or the scheduler cannot be reached.
    """
    return _run(**locals())


def grade_file(
    source: File, destination: File | None, *, moves_column: str | int = "moves", **options: Any
) -> Summary:
    """Grade the answer in each row of a file, and write the row with the fields of a `Grade`.

    It takes the keywords of `solve_file`, but for those that choose among solutions. `notation`,
    `compact` and `count_from` say how the answers are written. The summary counts verdicts.
    """
    for name in options:
        if name not in solve_file.__annotations__:
            raise TypeError(f"grade_file() got an unexpected keyword argument {name!r}")
    column = "moves" if moves_column is None else moves_column
    return _run(source, destination, moves_column=column, **options)


def _run(
    source: File,
    destination: File | None,
    puzzle: str = "slide",
    scheduler: str | None = None,
    **options: Any,
) -> Summary:
    hints = Hints(**{name: options.pop(name) for name in Hints._fields if name in options})
    if hints.header is not None:
        hints = hints._replace(header=flag("header", hints.header))
    own = {name: options.pop(name) for name in Job._fields if name in options}
    for name, value in own.items():
        if name in ("raw_cells", "resume") and isinstance(value, str):  # "false" would be true
            flag(name, value)
        if name in ("prefix", "encoding") and value and not isinstance(value, str):
            raise InvalidInputError(f"{name} must be text, not {brief(value)}")
    domain_type, given = domain_type_of(puzzle), _without_defaults(options)
    declared = domain_type.options_type.declared
    for name in given.keys() - declared.keys():
        raise InvalidInputError(f"{name} does not apply to the {puzzle} puzzle")
    job = Job(domain_type, domain_type.options_type(**given), hints, **own)
    for name in options if hints.moves_column is not None else ():
        if name in declared and declared[name].is_for_solving:
            raise TypeError(f"grade_file() got an unexpected keyword argument {name!r}")
    if scheduler is None:
        return run_job(job, source, destination)
    from fastpuzzle._runtime.dask import dask_executor

    if job.executor is not None:
        raise InvalidInputError("give an executor or a scheduler, not both")
    with dask_executor(scheduler) as (executor, enough):
        in_flight = enough if job.in_flight is None else job.in_flight
        return run_job(job._replace(executor=executor, in_flight=in_flight), source, destination)


def _without_defaults(options: dict[str, Any]) -> dict[str, Any]:
    """`solve_file` has the keywords of all puzzles, so those that are left alone must go.

    None leaves an option alone too, but it lifts the time limit.
    """
    defaults = solve_file.__kwdefaults__ or {}
    return {
        name: value
        for name, value in options.items()
        if (value is not None or name == "time_limit")
        and (type(value) is not type(defaults[name]) or value != defaults[name])
    }
