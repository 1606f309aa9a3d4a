"""The work of the commands that write tables: `batch`, `grade`, `generate` and `analyze`."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any

import click

import fastpuzzle
from fastpuzzle._engine.deal import read_back
from fastpuzzle._engine.domain import PAR_COLUMN, DomainType, Listing, Report, Sampling
from fastpuzzle._model.errors import NO_PROOF, InvalidInputError, LimitError, plural
from fastpuzzle._model.options import Options
from fastpuzzle.cli.arguments import encoding_given, files_read, one_of, writing
from fastpuzzle.cli.pictures import MAX_CARDS, picture_files, refuse_one_name, sheet_of_cards
from fastpuzzle.cli.solving import print_json
from fastpuzzle.cli.stalls import on_stall
from fastpuzzle.cli.terminal import is_terminal, reporting, tell

_BAR_WIDTH = 40
_HARDEST_SHOWN = 10


def batch(source: str, output: str | None, **options: Any) -> int:
    """Solve a file, or grade it if the options have a `moves_column`."""
    from fastpuzzle._io.destination import refuse_overwriting

    is_grading = "moves_column" in options
    run: Any = fastpuzzle.grade_file if is_grading else fastpuzzle.solve_file
    refuse_overwriting(files_read(), [output] if output else [])  # such as the goal's file
    with reporting(hears_all=True) as reporter, ExitStack() as stack:
        # A bar would be torn by rows that go to the same terminal.
        reporter.has_bars &= output not in (None, "-") or not is_terminal(sys.stdout)
        lines = _count_lines(source) if reporter.has_bars else None

        def progress(done: int, _total: int | None) -> None:
            reporter.advance("grading" if is_grading else "solving", done, lines, f"{done:,} rows")

        if source != "-":  # which may be typed, or be a program's requests
            progress(0, None)
        if options.get("optimal"):
            advice = f"a row is taking long to prove; {NO_PROOF}"
            stack.enter_context(on_stall(reporter.steps, partial(reporter.advise, advice)))
        try:
            summary = run(source, output, progress=progress, **options)
        except LimitError as error:  # the file's, not a row's: it could not be read
            refusal = InvalidInputError(str(error))
            refusal.__notes__ = getattr(error, "__notes__", [])
            raise refusal from None
    tell(str(summary))
    return 0 if summary.ok else 1


def _count_lines(source: str) -> int | None:
    """Estimate the number of rows, where that is quick to do."""
    from fastpuzzle._io.destination import plain_path
    from fastpuzzle._io.formats import has_a_row_a_line

    path = plain_path(source) if has_a_row_a_line(source) else None
    if not (path and path.exists()) or path.stat().st_size > 1 << 30:
        return None
    with path.open("rb") as file:
        return sum(block.count(b"\n") for block in iter(lambda: file.read(1 << 20), b"")) or None


def generate(
    domain_type: DomainType,
    options: Options,
    sampling: Sampling,
    count: int | None,
    number: int | None,
    output: str | None,
    format: str | None,
    output_delimiter: str | None,
    cards: str | None,
) -> None:
    given = one_of("count", count, number)
    n = 1 if given is None else given

    def make(has_lists: bool) -> Listing:
        table = domain_type.generate_with_lists if has_lists else domain_type.generate_table
        return table(n, options, sampling)

    if cards is None:
        _write_table(output, make, format, output_delimiter)
        return
    if n > MAX_CARDS:
        raise click.UsageError(f"a sheet holds at most {MAX_CARDS:,} cards, not {n:,}")
    refuse_one_name(output, cards)
    with picture_files(None, cards) as write_picture:
        listing: list[list[list[Any]]] = []  # both files have the same problems

        def make_and_keep(has_lists: bool) -> Listing:
            listing.extend(make(has_lists))
            return listing

        _write_table(output, make_and_keep, format, output_delimiter)
        problems, are_rated = read_back(domain_type, options, listing), PAR_COLUMN in listing[0][0]
        with reporting():
            write_picture("HTML", partial(sheet_of_cards, problems, are_rated))


def excluded(domain_type: DomainType, options: Options, source: str) -> list[object]:
    """Read the file of --exclude, and list its problems as the keyword `exclude` takes them."""
    from fastpuzzle._io.problem_files import read_problems

    files_read().append(source)
    problems: list[object] = []
    try:
        for domain, start, _ in read_problems(source, domain_type, options, encoding_given()):
            position, has_ends = domain.position(start), domain_type.usage.goal_is_argument
            problems.append((position, domain.facts()["goal"]) if has_ends else position)
    except InvalidInputError as error:
        error.add_note(f"this is in {source}, at problem {len(problems) + 1:,}")
        raise
    return problems


def analyze(domain_type: DomainType, options: Options, csv: str | None, as_json: bool) -> None:
    if csv:
        _write_table(csv, lambda _has_lists: domain_type.distance_table(options))
    if csv != "-":
        _show_analysis(domain_type.analyze(options), as_json)


def _write_table(
    destination: str | None,
    make: Callable[[bool], Listing],
    wanted: str | None = None,
    delimiter: str | None = None,
) -> None:
    """Check the destination, and only then `make` the table, with lists if the format has them."""
    from fastpuzzle._io.formats import choose_format
    from fastpuzzle._io.listing import write_listing

    format = choose_format(destination, wanted).with_delimiter(delimiter)
    with reporting(), writing(destination, format.is_binary) as write:
        write_listing(make(format.has_lists), format, write)


def _show_analysis(report: Report, as_json: bool) -> None:
    analysis, facts, heading, unit, describe = report
    try:
        hardest = analysis.hardest
    except LimitError:  # too many to list
        hardest = []
    if as_json:
        found = {
            name: getattr(analysis, name) for name in ("states", "parts", "diameter", "counts")
        }
        print_json(facts | found | {"hardest": hardest or None})
        return
    lines = [*heading, f"states: {analysis.states:,}", f"diameter: {analysis.diameter}"]
    if analysis.parts > 1:
        lines.append(f"the states fall into {analysis.parts:,} parts that cannot reach each other")
    most = max(analysis.counts)
    width = max(len(f"{most:,}"), len(unit) + 1)
    lines += ["", f"distance  {unit + 's':>{width}}"]
    for distance, count in enumerate(analysis.counts):
        lines.append(
            f"{distance:>8}  {count:>{width},}  {'#' * round(_BAR_WIDTH * count / most)}".rstrip()
        )
    lines += ["", f"hardest: {plural(analysis.counts[-1], unit)}"]
    lines += [f"  {describe(problem)}" for problem in hardest[:_HARDEST_SHOWN]]
    if len(hardest) > _HARDEST_SHOWN:
        lines.append("  ... (--json lists them all)")
    click.echo("\n".join(lines))
