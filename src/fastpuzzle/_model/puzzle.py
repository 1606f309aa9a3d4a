"""What a puzzle must supply to files and commands: a `Puzzle`, which leads to all else here."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Protocol, TypeAlias

from fastpuzzle._model.analysis import Analysis
from fastpuzzle._model.batch import Results, Rows
from fastpuzzle._model.fields import Kind
from fastpuzzle._model.grade import Grade, Graded
from fastpuzzle._model.options import Options
from fastpuzzle._model.solution import Solution

if TYPE_CHECKING:
    from rich.text import Text

Position: TypeAlias = list[list[Any]]
Moves: TypeAlias = Solution[Any, Position, Any]
SampleRows: TypeAlias = Sequence[Sequence[object]]
Slabs: TypeAlias = Iterable[list[list[str]]]  # the rows of a CSV file, header first, some at a time

PAR_COLUMN = "par"
PATHS_COLUMN = "shortest_paths"
COUNT_COLUMNS = frozenset({"distance", PAR_COLUMN, PATHS_COLUMN})  # of Slabs, where they come last


class Sniffer(Protocol):
    """What a puzzle tells the column finder."""

    @property
    def noun(self) -> str: ...
    @property
    def needs_goal(self) -> bool:
        """Whether every row must bring a goal."""

    @property
    def options(self) -> Options:
        """Those of the batch, which a row may have its own of."""

    @property
    def is_exacting(self) -> bool:
        """Whether a line of several cells can hardly have a `score` of 1."""

    @property
    def has_grids(self) -> bool:
        """Whether a position may take several lines, or be a row of numbers among others."""

    @property
    def shape(self) -> tuple[int, int] | None:
        """The rows and columns of every grid, if the user gave them."""

    def is_position(self, cell: object) -> bool: ...
    def score(self, text: str) -> float:
        """1 for a position, less for one with a few faults, and 0 for any other text."""

    def is_attempt(self, text: str) -> bool:
        """Whether the text was meant as a position, be it a faulty one."""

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


class BatchPlan(NamedTuple):
    """How the rows of one file are answered."""

    solve: Callable[..., Results[Any]]  # for the runner, on Rows
    grade: Callable[..., Graded]  # the same, on Rows that have answers
    settings: dict[str, str]  # for the resume file
    notes: list[str]
    is_hopeless: bool = False  # some rows look as if only optimal=False would answer them
    kind_of_moves: Kind = "pairs"
    counts_paths: bool = False  # so the answers have `shortest_paths`


class Report(NamedTuple):
    """An analysis, with the words to show it in."""

    analysis: Analysis[Any]
    facts: dict[str, Any]  # the rules, for JSON
    heading: list[str]  # the same for people
    unit: str  # what is counted
    describe: Callable[[Any], str]  # one of the hardest


class Question(Protocol):
    """A checked start and goal, as the command line shows and answers them."""

    start: Position
    prompt: str  # what `play` asks for
    is_easily_misread: bool  # so `solve` draws it at a terminal

    def facts(self) -> dict[str, Any]:
        """The goal and the rules, for JSON."""

    def heading(self) -> list[str]:
        """The same for people."""

    def explain_moves(self) -> list[str]:
        """What a move is, and how it is written."""

    def draw(self, position: Position, beside_goal: bool = False) -> "Text": ...
    def is_goal(self, position: Position) -> bool: ...
    def is_lost(self, position: Position) -> bool:
        """Whether it is known that moves from a solvable start have put the goal out of reach."""

    def solve(self, position: Position, previous: Moves | None = None) -> Moves: ...
    def suggest(self, position: Position, previous: Moves | None = None) -> Moves:
        """A solution that comes quickly, and is shortest if that is cheap to prove."""

    def further_results(self) -> dict[str, Any]:
        """What a batch would add to the row of a start that has been solved."""

    def all_solutions(self) -> Iterator[Moves]: ...
    def follow(self, position: Position, text: str) -> tuple[Moves, str | None]:
        """The legal moves of the text, and why the next is illegal, if there is one."""

    def is_one_move(self, first: Position, second: Position, third: Position) -> bool:
        """Whether the move to the third position only carries on the move to the second."""

    def ending_with(self, moves: object, start: Position | None = None) -> Moves:
        """The solution that has these moves, written or listed.

        Undoing them gives its start. `start` serves where they cannot be undone.
        """

    def is_move(self, text: str) -> bool:
        """Whether a word that may be a command names a piece."""

    def arrow(self, position: Position, letter: str) -> str | None:
        """The move that the arrow key U, D, L or R makes, if any."""

    def words(self, moves: Moves) -> list[str]:
        """Each move as it is written."""

    def written(self, moves: Moves) -> str: ...
    def listed(self, moves: Moves) -> object:
        """The moves for JSON."""


class Puzzle(Protocol):
    """A puzzle under one set of checked options. Its class is an entry in the registry."""

    name: ClassVar[str]
    options_type: ClassVar[Any]  # its subclass of Options

    def __init__(self, **options: Any) -> None: ...
    @property
    def options(self) -> Options: ...
    @property
    def sniffer(self) -> Sniffer: ...
    def plan(self, sample: Rows) -> BatchPlan:
        """For `batch` and `grade`. It refuses a file whose first rows show that it is misread."""

    def ask(self, start: object) -> Question:
        """For `solve`, `replay`, `play` and the pipe."""

    def grade(self, start: object, moves: object) -> Grade:
        """For the pipe, after `ask` has checked the start."""

    def deal(self, length: int | None, seed: int | None) -> Question:
        """For `play`: a random problem that is not solved yet."""

    def generate(self, n: int, **dealing: Any) -> Slabs:
        """Problems with all the columns that `batch` needs to read them back."""

    def ask_generated(self, row: dict[str, str]) -> Question:
        """For the card of a row that `generate` gave, by the names of its columns."""


class Analyzable(Puzzle, Protocol):
    """A puzzle that has the command `analyze`."""

    def analyze(self) -> Report: ...
    def distances(self) -> Slabs:
        """Every position, with its distance from the goal."""
