"""What a puzzle must supply: a subclass of `Domain`. It then gets every verb and command."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import accumulate
from typing import TYPE_CHECKING, Any, ClassVar, Generic, NamedTuple, Self, TypeAlias, TypeVar

import numpy as np

from fastpuzzle._engine.notation import Notation
from fastpuzzle._model.analysis import Analysis
from fastpuzzle._model.errors import InvalidInputError, brief
from fastpuzzle._model.fields import Kind
from fastpuzzle._model.options import Limits, Options
from fastpuzzle._model.results import ProblemColumns
from fastpuzzle._model.row_options import RowOptions
from fastpuzzle._model.rows import Column, Rows
from fastpuzzle._model.scene import Scene
from fastpuzzle._model.sniffer import Sniffer
from fastpuzzle._model.solution import Path, Position, Solution
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._runtime.results import ResultBuffer
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search.watch import Watch

if TYPE_CHECKING:
    from rich.text import Text

    from fastpuzzle._model.advice import Advice
    from fastpuzzle._model.grade import Replays

State = TypeVar("State", bound=Hashable)
Move = TypeVar("Move")
Parsed = TypeVar("Parsed")

# A table's rows in batches. The header comes alone. The cells of a column all have one type.
Listing: TypeAlias = Iterable[list[list[Any]]]

PAR_COLUMN = "par"
PATHS_COLUMN = "shortest_paths"
COUNT_COLUMNS = frozenset({"distance", PAR_COLUMN, PATHS_COLUMN})  # a listing has these as text


class Problem(NamedTuple):
    """One parsed start, with its domain and the options that it came with."""

    domain: "Domain[Any, Any]"
    start: Any
    options: Options

    def solution(self, path: Path) -> Any:
        return self.domain.solution_type(self.domain, self.start, *path)

    def facts(self) -> dict[str, Any]:
        """State the start, the goal and the rules for JSON."""
        return {"start": self.domain.position(self.start)} | self.domain.facts()


class Problems(ProblemColumns):
    """The problems of one chunk. A subclass may solve and grade many of them at once."""

    @abstractmethod
    def problem(self, row: int) -> Problem:
        """Return the problem of a row. Raises its error if the row cannot be parsed."""

    def solve_many(self, out: ResultBuffer, pool: ThreadPool) -> None:
        """Solve any rows that have a fast path. The engine solves the rest one by one."""

    def grade_many(
        self, submissions: Column, replays: "Replays", out: ResultBuffer, pool: ThreadPool
    ) -> Callable[[ResultBuffer], object] | None:
        """Play all submissions and solve their starts, or return None to leave that to the engine.

        The function that is returned solves the pending rows from where their submissions end.
        """
        return None

    def solution(self, row: int, path: Path) -> Any:
        return self.problem(row).solution(path)

    def why_unsolvable(self, row: int) -> str:
        domain, start, _ = self.problem(row)
        return domain.explain_unsolvable(start)


class Usage(NamedTuple):
    """What the command line needs to know of a puzzle, besides its options."""

    about: str  # the help for its group of commands
    noun: str  # for a start, such as "board"
    example: str  # the arguments of `solve`
    moves: str  # says how moves are typed
    goal_is_argument: bool = False  # the goal may follow the start
    goal_names: Sequence[str] = ()  # goals that are words, and never the names of files
    size_option: str | None = None  # the option that the argument of `analyze` sets, if it has one
    sampling: Sequence[str] = ()  # which of `Sampling`'s walk, start and difficulty apply
    play_defaults: Mapping[str, object] = {}  # the options of a random problem to play
    has_tables: bool = False  # it stores tables, so --build-tables applies
    has_textbook_searches: bool = False  # so it has `compare`
    has_hidden_pieces: bool = False  # so it has `advise`
    is_easily_misread: bool = True  # so `solve` draws the start at a terminal
    parses_objects: bool = False  # `parse` takes a JSON object; else one is read as a request

    @property
    def all_sampling(self) -> tuple[str, ...]:
        """The fields of `Sampling` that apply."""
        return "length", "unique", "seed", "exclude", *self.sampling


class Sampling(NamedTuple):
    """Which random problems to generate. The public `generate` functions describe each field."""

    length: int | range | None = None
    walk: int | range | None = None
    unique: bool = False
    seed: int | None = None
    start: object = None
    difficulty: bool = False
    exclude: Iterable[object] | None = None

    def excluded(self, parse: Callable[[Any], Parsed]) -> Iterator[Parsed]:
        """Read the problems to leave out."""
        is_list = isinstance(self.exclude, Iterable | None) and getattr(self.exclude, "ndim", 1) > 0
        if not is_list or isinstance(self.exclude, str) or hasattr(self.exclude, "columns"):
            raise InvalidInputError(
                f"exclude must be a list of problems, not {brief(self.exclude)}"
            )
        for index, item in enumerate(() if self.exclude is None else self.exclude):
            try:
                yield parse(item)
            except InvalidInputError as error:
                raise InvalidInputError(f"exclude[{index}]: {error}") from None


class BatchNotes(NamedTuple):
    """What a puzzle says about a file, from its first rows."""

    notes: list[str]  # for the summary
    settings: dict[str, str]  # for the resume file
    is_hopeless: bool = False  # some rows look as if only optimal=False would solve them
    kind_of_moves: Kind = "pairs"


class Report(NamedTuple):
    """An analysis, with the words to show it in."""

    analysis: Analysis[Any]
    facts: dict[str, Any]  # the rules, for JSON
    heading: list[str]  # the same for people
    unit: str  # what is counted
    describe: Callable[[Any], str]  # writes one of the hardest


class Domain(ABC, Generic[State, Move]):
    """The rules of a puzzle, with one goal and the user's labels. It is frozen and hashable.

    A *state* is a position in the domain's own form, and *codes* are moves as bytes. The class
    methods deal with input, from which no domain has been made yet.
    """

    name: ClassVar[str]
    usage: ClassVar[Usage]
    options_type: ClassVar[type[Options]]
    solution_type: ClassVar[type[Solution[Any]]]
    code_type: ClassVar[type[np.integer[Any]]] = np.uint8  # of the items in `Batch.codes`

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "solution_type" in vars(cls):  # a pickle names the solution's class, and not this one
            cls.solution_type._domain_type = cls

    # Parsing

    @classmethod
    @abstractmethod
    def parse(cls, start: object, options: Any, goal: object = None) -> Problem:
        """Read and check one problem. A row's own `goal` overrides that of the options."""

    @classmethod
    @abstractmethod
    def parse_many(cls, rows: Rows, options: RowOptions[Any], out: ResultBuffer) -> Problems:
        """Read a chunk. Rows that cannot be parsed may be marked in `out` at once."""

    @classmethod
    @abstractmethod
    def sniffer(cls, options: Any, has_goals: bool = False) -> Sniffer:
        """Make the helper that finds this puzzle's columns.

        `has_goals` says that the caller gave each row's goal apart, so no goal column is needed.
        """

    @classmethod
    @abstractmethod
    def sniff(cls, sample: Rows, options: Any) -> Options:
        """Learn from a batch's first rows how all are written. Refuse rows that are ambiguous."""

    @classmethod
    @abstractmethod
    def describe_batch(cls, sample: Rows, options: Any) -> BatchNotes: ...
    @classmethod
    def check_submissions(cls, sample: Rows, options: Any) -> None:
        """Refuse a batch whose first submissions are plainly in another notation."""

    @classmethod
    def split_goal(cls, text: str, options: Any) -> tuple[str, str | None]:
        """Split the text of a command's start into the start, and any goal that follows it."""
        return text, None

    # The rules

    @abstractmethod
    def position(self, state: State) -> Position: ...
    @abstractmethod
    def is_goal(self, state: State) -> bool: ...
    @abstractmethod
    def legal_moves(self, state: State) -> list[Move]:
        """List the moves in the order that breaks ties between shortest solutions."""

    @abstractmethod
    def after(self, state: State, move: Move) -> State:
        """Return the state after a legal move."""

    def why_unsolvable(self, state: State) -> str | None:
        """Say why the goal is out of reach, if that is known without a search."""
        return None

    def explain_unsolvable(self, state: State) -> str:
        """Word the error for an unsolvable state. `search` may leave that to this method."""
        return self.why_unsolvable(state) or ""

    # Moves

    @property
    @abstractmethod
    def notation(self) -> Notation: ...
    @abstractmethod
    def encode(self, moves: Iterable[Move]) -> bytes: ...
    @abstractmethod
    def decode(self, codes: bytes) -> list[Move]: ...
    @abstractmethod
    def length(self, codes: bytes) -> int: ...
    def moves(self, start: State, codes: bytes) -> list[Any]:
        """List the moves as users get them."""
        return self.decode(codes)

    def walk(self, start: State, codes: bytes) -> Iterator[State]:
        """Yield the start, and then the state after each move."""
        return accumulate(self.decode(codes), self.after, initial=start)

    def end(self, start: State, codes: bytes) -> State:
        """Return the state in which a solution ends."""
        return reduce(self.after, self.decode(codes), start)

    # Searching

    def look_up(self, start: State) -> bytes | None:
        """Return the first shortest path if it needs no search. The start may be unsolvable."""
        return None

    @abstractmethod
    def search(self, start: State, limits: Limits, pool: ThreadPool, watch: Watch) -> Path:
        """Find the path that the limits ask for. Raises UnsolvableError or LimitError."""

    @abstractmethod
    def path_within(
        self, state: State, length: int, limits: Limits, pool: ThreadPool, deadline: float
    ) -> bytes | None:
        """Return the first path of this length, given that none is shorter. Raises TimeoutError."""

    def is_solvable(self, state: State, limits: Limits) -> bool:
        """A puzzle that needs a search for this overrides it, and may raise LimitError."""
        return not self.why_unsolvable(state)

    def limits_for_hints(self, limits: Limits) -> Limits:
        """Choose limits under which a solution comes quickly, and is shortest if that is cheap."""
        return limits

    @abstractmethod
    def check_previous(self, start: State, previous: Solution[Any]) -> None:
        """Refuse an earlier solution that has other rules, other pieces or another goal."""

    @abstractmethod
    def rejoin(self, start: State, previous: Solution[Any], token: CancelToken) -> bytes | None:
        """Return the shortest way back onto an earlier solution and along it, if it is near."""

    @classmethod
    def advise(cls, start: object, options: Any, seed: int | None) -> "tuple[Problem, Advice]":
        """Read a start that may have hidden pieces. Return it as it is seen, and what to play."""
        raise NotImplementedError

    def compare(self, start: State, options: Any) -> Iterable[dict[str, Any]]:
        """Run the textbook searches. Yield a row for each, with its counts or with a message."""
        raise NotImplementedError

    # Showing

    @abstractmethod
    def facts(self) -> dict[str, Any]:
        """State the goal and the rules for JSON. Each key but "goal" is the name of an option."""

    @abstractmethod
    def heading(self) -> list[str]:
        """State the goal and the rules for people."""

    @abstractmethod
    def scene(self, start: State, codes: bytes) -> Scene: ...
    @abstractmethod
    def draw(self, state: State, beside_goal: bool = False) -> "Text":
        """Draw a state for the terminal."""

    # Random problems and whole spaces

    @classmethod
    @abstractmethod
    def generate_table(cls, n: int, options: Any, sampling: Sampling) -> Listing:
        """List n random problems. The start comes first, then the columns that they need."""

    @classmethod
    def generate_with_lists(cls, n: int, options: Any, sampling: Sampling) -> Listing:
        """List the same problems for a format whose cells may be lists."""
        return cls.generate_table(n, options, sampling)

    @classmethod
    def analyze(cls, options: Any) -> Report:
        """Count the positions at each distance. Only a puzzle with a `size_option` needs this."""
        raise NotImplementedError

    @classmethod
    def distance_table(cls, options: Any) -> Listing:
        """List every position with its distance from the goal. It goes with `analyze`."""
        raise NotImplementedError

    # Pickles. Their data must load in every later release; see _model/stored.py.

    @abstractmethod
    def as_data(self, start: State) -> Any: ...
    @classmethod
    @abstractmethod
    def from_data(cls, data: Any) -> tuple[Self, State]: ...
    @classmethod
    @abstractmethod
    def problems_from_data(cls, data: Any) -> Problems: ...


DomainType: TypeAlias = type[Domain[Any, Any]]
