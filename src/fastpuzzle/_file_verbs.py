"""The public functions that solve and grade files."""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

from fastpuzzle._io.detect.layout import Hints
from fastpuzzle._io.job import Job, run_job
from fastpuzzle._io.source import File
from fastpuzzle._io.summary import Summary
from fastpuzzle._model.checks import flag
from fastpuzzle._model.docstrings import describe_arguments
from fastpuzzle._model.errors import InvalidInputError, brief
from fastpuzzle._model.fields import FormatName
from fastpuzzle._model.options import DEFAULT_TIME_LIMIT, Ties
from fastpuzzle._registry import PuzzleName, domain_type_of
from fastpuzzle._runtime.row_source import Progress
from fastpuzzle._stacks.encoding import CountFrom
from fastpuzzle._stacks.options import DEFAULT_COUNT_FROM

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from fastpuzzle.slide._text.parse import BoardLike

__all__ = ["grade_file", "solve_file"]


def solve_file(
    source: File,
    destination: File | None,
    *,
    puzzle: PuzzleName = "slide",
    goal: "BoardLike | None" = None,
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

    This is the `batch` command. It streams the file, but holds a workbook's sheet whole. A puzzle's
    own keywords are those of its `solve`, and None means that function's default. A column that is
    named as one of them sets it for its row.

    Args:
        source: a path, an open file, or "-" for standard input. It may be CSV or other text, a
            workbook (.xlsx), JSON, JSON Lines or Parquet, and may be compressed.
        destination: a path, an open file, or None or "-" for standard output.
        puzzle: "slide", "dango", "tubes" or "hanoi".
        goal: one goal for all rows.
        shape: for boards, (rows, columns) of flat boards that are not square.
        blank: for boards, the label that stands for the blank.
        metric: for boards, "multi" counts a push of several tiles as one move.
        optimal: for boards and tubes, False accepts solutions that are not proven shortest.
        effort: with `optimal=False`, how long to look for a short solution, from 0 to 10.
        ties: "any" accepts whichever shortest solution is quickest to prove.
        build_tables: False uses only the tables that exist already.
        notation: for boards, how moves are written. "numbers" names the tiles. "blank" gives the
            directions in which the blank goes, and "tile" those in which the tile goes.
        compact: for boards, True means directions such as R2U3. They are the blank's, unless
            `notation` is "tile".
        rules: for tubes, "ball" or "water".
        capacity: for dango and tubes, one height for all stacks, or one for each.
        bottom_first: True if each stack lists its bottom piece first, and False if its top piece.
        empty: a label that only pads stacks to their height, such as 0.
        count_from: the name of the first stack in written moves: 0, 1 or "A".
        count_solutions: for dango and Hanoi, True adds the column `shortest_paths`.
        column: the column of positions: a name, a number from 1, a range such as "pos0..pos15", or
            a nested key such as "task.start". By default it is detected.
        goal_column: the column of goals: a name, or a number from 1. By default it is detected.
        delimiter: the character between the input's cells. By default it is detected.
        encoding: the input's encoding, such as "cp1252". The default is UTF-8.
        header: whether the first row names the columns. By default it is detected.
        sheet: the name of a workbook's sheet, or its number from 1.
        prefix: text to put before the names of the result columns.
        raw_cells: True puts no ' before cells that a spreadsheet would run as formulas.
        format: the output's format. By default its extension tells, and ".gz" compresses it.
        output_delimiter: the character between the cells of a CSV output. The default is a comma,
            but an output that is given as a path keeps the input's semicolons.
        resume: True goes on from the unfinished output of the same call.
        scheduler: the address of a Dask scheduler, in place of an `executor`.

    Raises:
        InvalidInputError: an option is faulty, or the file is unreadable or ambiguous.
        LimitError: the file is past a size limit.
        OSError: a file or the scheduler cannot be reached.
    """
    return _run(**locals())


class _GradeKeywords(TypedDict, total=False):
    puzzle: PuzzleName
    goal: "BoardLike | None"
    shape: tuple[int, int] | None
    blank: int | str | None
    metric: Literal["single", "multi"]
    build_tables: bool
    notation: Literal["numbers", "blank", "tile"]
    compact: bool
    rules: Literal["ball", "water"] | None
    capacity: int | Sequence[int] | None
    bottom_first: bool | None
    empty: Hashable
    count_from: CountFrom
    time_limit: float | None
    threads: int | None
    column: str | int | None
    goal_column: str | int | None
    delimiter: str | None
    encoding: str | None
    header: bool | None
    sheet: str | int | None
    prefix: str | None
    raw_cells: bool
    format: FormatName | None
    output_delimiter: str | None
    resume: bool
    progress: Progress | None
    executor: "Executor | None"
    scheduler: str | None
    in_flight: int | None


def grade_file(
    source: File,
    destination: File | None,
    *,
    moves_column: str | int = "moves",
    **options: Unpack[_GradeKeywords],
) -> Summary:
    """Grade the answer in each row of a file, and write the row with the fields of a `Grade`.

    This is the `grade` command. It reads and writes files as `solve_file` does, and raises the same
    errors. `notation`, `compact` and `count_from` say how the answers are written.

    Args:
        moves_column: the column of answers: a name, or a number from 1.
        **options: the keywords of `solve_file`, except `optimal`, `effort`, `ties` and
            `count_solutions`.
    """
    for name in options.keys() - _GradeKeywords.__optional_keys__:
        raise TypeError(f"grade_file() got an unexpected keyword argument {name!r}")
    column = "moves" if moves_column is None else moves_column
    return _run(source, destination, moves_column=column, **options)


def _run(source: File, destination: File | None, puzzle: str = "slide", **options: Any) -> Summary:
    scheduler = options.pop("scheduler", None)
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


describe_arguments(globals())
