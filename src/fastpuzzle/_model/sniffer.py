"""How a puzzle helps to find the columns of a table that hold its positions."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol, TypeAlias

from fastpuzzle._model.options import Options

SampleRows: TypeAlias = Sequence[Sequence[object]]


class Sniffer(Protocol):
    """Tells which cells and lines look like the positions of one puzzle."""

    noun: str  # for one position, such as "board"
    needs_goal: bool  # every row must bring a goal
    is_exacting: bool  # a line of cells is unlikely to be a valid position by chance
    has_grids: bool  # a position may take several lines, or be a row of numbers among others

    @property
    def options(self) -> Options:
        """The batch's options. A row may have its own."""

    @property
    def shape(self) -> tuple[int, int] | None:
        """The rows and columns of every grid, if the user gave them."""

    def is_position(self, cell: object) -> bool: ...
    def score(self, text: str) -> float:
        """Give 1 to a position, less to one with a few errors, and 0 to any other text."""

    def is_attempt(self, text: str) -> bool:
        """Whether the text was meant as a position, even if it has errors."""

    def may_be_goal(self, start: object, cell: object) -> bool:
        """Whether the cell looks like a goal for this start, which would else get a default one."""

    def spreads(self, rows: SampleRows) -> list[range]:
        """Runs of columns that may together hold one position."""


class Columns(NamedTuple):
    """Column numbers. A position is in one column, or has a column for each cell."""

    start: tuple[int, ...]
    goal: tuple[int, ...] = ()
    options: Mapping[str, int] = {}  # by the option's name
    unused: tuple[tuple[int, ...], ...] = ()  # the columns of each further position
