"""Commands that write tables: `batch`, `grade`, `generate` and `analyze`, for any puzzle."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Any

import click

import fastpuzzle
from fastpuzzle._model.errors import NO_PROOF, InvalidInputError, LimitError, plural
from fastpuzzle._model.puzzle import PAR_COLUMN, Analyzable, Puzzle, Report, Slabs
from fastpuzzle.cli.answers import print_json
from fastpuzzle.cli.arguments import files_read, writing
from fastpuzzle.cli.pictures import MAX_CARDS, picture_files, refuse_one_name, sheet_of_cards
from fastpuzzle.cli.stalls import on_stall
from fastpuzzle.cli.terminal import is_terminal, reporting, tell

_DEALING = "length", "walk", "unique", "seed"
_BAR_WIDTH = 40
_HARDEST_SHOWN = 10


def batch(source: str, output: str | None, **options: Any) -> int:
    """It grades if the options have a `moves_column`."""
    from fastpuzzle._io.destination import refuse_overwriting

    is_grading = "moves_column" in options
    run: Callable[..., fastpuzzle.Summary] = (
        fastpuzzle.grade_file if is_grading else fastpuzzle.solve_file
    )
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
            stack.enter_context(on_stall(lambda: reporter.steps, partial(reporter.advise, advice)))
        try:
            summary = run(source, output, progress=progress, **options)
        except LimitError as error:  # the file's, not a row's: it could not be read
            refusal = InvalidInputError(str(error))
            refusal.__notes__ = getattr(error, "__notes__", [])
            raise refusal from None
    tell(str(summary))
    return 0 if summary.ok else 1


def _count_lines(source: str) -> int | None:
    """About how many rows there are, where that is quick to see."""
    from fastpuzzle._io.destination import is_plain_file
    from fastpuzzle._io.formats import has_a_row_a_line

    path = Path(source)
    if (
        not has_a_row_a_line(source)
        or not (is_plain_file(source) and path.exists())
        or path.stat().st_size > 1 << 30
    ):
        return None
    with path.open("rb") as file:
        return sum(block.count(b"\n") for block in iter(lambda: file.read(1 << 20), b"")) or None


def generate(
    open_with: Callable[[dict[str, Any]], Puzzle], options: dict[str, Any], **dealing: Any
) -> None:
    """`open_with` is given the options that are not those of `arguments.generating`."""
    count, number = options.pop("count"), options.pop("number")
    output, format = options.pop("output"), options.pop("format")
    dealing |= {name: options.pop(name) for name in _DEALING if name in options}
    if None not in (count, number):
        raise click.UsageError("give the count once")
    n = next((n for n in (count, number) if n is not None), 1)
    cards = options.pop("cards")
    puzzle = open_with(options)
    if cards is None:
        _write_table(output, format, partial(puzzle.generate, n, **dealing))
        return
    if n > MAX_CARDS:
        raise click.UsageError(f"a sheet holds at most {MAX_CARDS:,} cards, not {n:,}")
    refuse_one_name(output, cards)
    with picture_files(None, cards) as pictures:
        slabs = cache(lambda: list(puzzle.generate(n, **dealing)))  # one deal for both files
        _write_table(output, format, slabs)
        names, *rows = chain.from_iterable(slabs())
        records = [dict(zip(names, row, strict=True)) for row in rows]
        are_rated = PAR_COLUMN in names
        with reporting():
            pictures.write("HTML", partial(sheet_of_cards, puzzle, records, are_rated))


def analyze(puzzle: Analyzable, csv: str | None, as_json: bool) -> None:
    if csv:
        _write_table(csv, None, puzzle.distances)
    if csv != "-":
        _show_analysis(puzzle.analyze(), as_json)


def _write_table(destination: str | None, wanted: str | None, slabs: Callable[[], Slabs]) -> None:
    """`slabs` is called once the destination is found good."""
    from fastpuzzle._io.formats import choose_format
    from fastpuzzle._io.listing import write_listing

    format = choose_format(destination, wanted)
    with reporting(), writing(destination, format.is_binary) as write:
        write_listing(slabs(), format, write)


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
