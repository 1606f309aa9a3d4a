"""`fastpuzzle tables`."""

from typing import Any

import click

from fastpuzzle._model.errors import plural
from fastpuzzle._runtime import table_cache
from fastpuzzle.cli import arguments
from fastpuzzle.cli.terminal import reporting, tell
from fastpuzzle.slide._domain import SlideDomain
from fastpuzzle.slide._options import SlideOptions
from fastpuzzle.slide._rules import read_shape
from fastpuzzle.slide._search.checksums import PINNED


@click.group()
def tables() -> None:
    """Manage the tables that speed up boards of 11 cells and more.

    They are built when they would save time, and may be removed at any time. The environment
    variable FASTPUZZLE_CACHE_DIR sets their folder.
    """


@tables.command("list")
def list_tables() -> None:
    """Show the stored tables."""
    stored = table_cache.stored_tables()
    for table in stored:
        note = "" if table.current else "  (of another release)"
        click.echo(f"{table.size / 1e6:9.1f} MB  {table.path.name}{note}")
    click.echo(f"{_total(stored)} in {table_cache.folder()}")


@tables.command()
@click.argument("size", metavar="[ROWSxCOLS]", required=False)
@arguments.together(
    arguments.flags(SlideOptions, "goal", "problem", "threads"), arguments.encoding()
)
def build(size: str | None, shape: object, goal: str | None, **given: Any) -> int:
    """Build the tables for a shape and a goal now. The default shape is 4x4."""
    shapes = (None if text is None else read_shape(text) for text in (size, shape))
    rows, cols = arguments.one_of("shape", *shapes) or (4, 4)
    options = SlideOptions(shape=(rows, cols), goal=arguments.goal_text(SlideDomain, goal), **given)
    with reporting():
        are_stored = SlideDomain.without_start(options).prepare_tables(options.limits)
    if are_stored is None:
        click.echo(f"a {rows}x{cols} board needs no stored table")
    elif not are_stored():
        tell(f"error: the tables could not be stored in {table_cache.folder()}")
        return 2
    click.echo(f"{_total(table_cache.stored_tables())} in {table_cache.folder()}")
    return 0


@tables.command()
def verify() -> int:
    """Check every stored table. A damaged one is built again when it is next needed."""
    stored = [table for table in table_cache.stored_tables() if table.current]
    damaged = 0
    for table in stored:
        is_sound = table_cache.load(table.name, PINNED.get(table.name)) is not None
        damaged += not is_sound
        click.echo(f"{'ok' if is_sound else 'DAMAGED':8}{table.path.name}")
    click.echo(
        f"{plural(len(stored), 'table')} checked" + (f", {damaged} damaged" if damaged else "")
    )
    return 1 if damaged else 0


@tables.command()
def clear() -> int:
    """Remove the stored tables, and nothing else."""
    removed, refusals = table_cache.clear()
    click.echo(f"removed {_total(removed)} from {table_cache.folder()}")
    for error in refusals:
        tell(f"error: {error.filename} stays; a program may be using it: {error.strerror}")
    return 2 if refusals else 0


def _total(stored: list[table_cache.Stored]) -> str:
    return f"{plural(len(stored), 'table')} ({sum(table.size for table in stored) / 1e6:.1f} MB)"
