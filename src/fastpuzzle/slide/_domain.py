"""Sliding puzzles as the engine sees them. A state is a `Board`, and a move is a run of steps.

What one small board does not need is imported inside the methods, to keep a first call short.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, lru_cache, partial
from itertools import repeat
from operator import eq
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

from fastpuzzle._engine.domain import (
    PAR_COLUMN,
    BatchNotes,
    Domain,
    Listing,
    Problem,
    Problems,
    Report,
    Sampling,
    Usage,
)
from fastpuzzle._model.cached import cached_property
from fastpuzzle._model.checks import flag
from fastpuzzle._model.errors import InvalidInputError, brief
from fastpuzzle._model.options import Limits
from fastpuzzle._model.row_options import RowOptions
from fastpuzzle._model.rows import Rows
from fastpuzzle._model.scene import Scene
from fastpuzzle._model.sniffer import Sniffer
from fastpuzzle._model.solution import Path, Solution, problem_of
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._runtime.results import ResultBuffer
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search.watch import Watch
from fastpuzzle.slide import _rules
from fastpuzzle.slide._batch import BoardProblems
from fastpuzzle.slide._bulk import relabel
from fastpuzzle.slide._goals import (
    GOAL_NAMES,
    PUSHES_COUNT,
    Goal,
    describe_goal,
    goal_of,
    why_unsolvable,
)
from fastpuzzle.slide._groups import Group, read_groups, run_of
from fastpuzzle.slide._notation import BoardNotation
from fastpuzzle.slide._options import SlideOptions
from fastpuzzle.slide._rules import Board, Grid, Labels, Metric, shape_text
from fastpuzzle.slide._search.run import Run
from fastpuzzle.slide._search.small import MAX_TABLED_CELLS, whole_table
from fastpuzzle.slide._text.boards import start_and_goal
from fastpuzzle.slide._text.labels import Label, board_texts
from fastpuzzle.slide._text.parse import read_board

if TYPE_CHECKING:
    from rich.text import Text

_USUAL_SHAPE = 3, 3
_ROWS_IN_BATCH = 10_000
_HINT_EFFORT = 2
_MAX_CELLS_FOR_EXACT_HINTS = 16
_MAX_BOARDS_FOR_EXACT_HINTS = 10**9  # on more cells, such as for the first row of 5x5


class SlideSolution(Solution[Label]):
    """A `Solution` whose moves are the tiles to slide into the blank, by their labels.

    In the multi-tile metric, a move is the furthest tile of a push.
    """

    __module__ = "fastpuzzle"
    __slots__ = ()

    _domain: "SlideDomain"

    @property
    def metric(self) -> Metric:
        """Whether a move is that of a "single" tile, or a "multi"-tile push."""
        return self._domain.metric

    def directions(self, of: Literal["blank", "tile"], compact: bool = False) -> str:
        """Write the solution as the letters U, D, L and R, one for each tile that slides.

        Args:
            of: "blank" for the directions in which the blank goes, or "tile" for the tile's.
            compact: True writes RRUUU as R2U3.
        """
        if not isinstance(of, str) or of not in _rules.LETTERS:
            raise InvalidInputError(f'directions are of the "blank" or the "tile", not {brief(of)}')
        return _rules.directions(self._codes, of, flag("compact", compact))


@dataclass(frozen=True)
class SlideDomain(Domain[Board, bytes]):
    """How moves are written makes no difference to whether two solutions are equal."""

    goal: Goal
    metric: Metric
    notation_name: str = field(default="numbers", compare=False)
    is_compact: bool = field(default=False, compare=False)

    name: ClassVar = "slide"
    usage: ClassVar = Usage(
        about="""Sliding-tile puzzles: the 8-puzzle, the 15-puzzle and beyond.

        A board is text such as "8 6 7/2 5 4/3 0 1", with 0 for the blank. Without --goal, a second
        grid in a board's file is the goal.
        """,
        noun="board",
        example='"8 6 7/2 5 4/3 0 1"',
        moves='a tile for each move, as in "5 6 8", or directions such as R2ULD with --notation',
        goal_names=GOAL_NAMES,
        size_option="shape",
        sampling=("walk",),
        has_tables=True,
        has_textbook_searches=True,
        is_easily_misread=False,
    )
    options_type: ClassVar = SlideOptions
    solution_type: ClassVar = SlideSolution

    @classmethod
    def parse(cls, start: object, options: SlideOptions, goal: object = None) -> Problem:
        """The board is refused if it plainly has another blank than the default."""
        options = options if goal is None else options.replace(goal=goal)
        tiles, cols, labels = board = read_board(start, options.rules.convention)
        # A small board shows too little, and any board must have many tiles in order from 0.
        cells = len(tiles)
        if (
            cells > MAX_TABLED_CELLS
            and 4 * sum(map(eq, tiles, range(cells))) >= cells
            and options.blank is None
            and options.rules.goal != "first"
        ):
            cls.sniff(Rows([start]), options)
        return tuple.__new__(Problem, (domain_for(options, cells, cols, labels), board, options))

    @classmethod
    def without_start(cls, options: SlideOptions) -> Self:
        """Make the domain of the options' shape, by default 3x3."""
        return cls(options.rules.goal_in(options.shape or _USUAL_SHAPE), options.metric)

    @classmethod
    def parse_many(cls, rows: Rows, options: RowOptions[Any], out: ResultBuffer) -> Problems:
        return BoardProblems(cls, read_groups(rows, options, out))

    @classmethod
    def sniffer(cls, options: SlideOptions, has_goals: bool = False) -> Sniffer:
        from fastpuzzle.slide._text.sniffer import BoardSniffer

        return BoardSniffer(options)

    @classmethod
    def sniff(cls, sample: Rows, options: SlideOptions) -> SlideOptions:
        from fastpuzzle.slide._sniff import sniff

        return sniff(sample, options)

    @classmethod
    def describe_batch(cls, sample: Rows, options: SlideOptions) -> BatchNotes:
        from fastpuzzle.slide._sniff import describe_batch

        return describe_batch(sample, options)

    @classmethod
    def split_goal(cls, text: str, options: SlideOptions) -> tuple[str, str | None]:
        grids = start_and_goal(text, options.rules.convention) if options.goal is None else None
        return (grids[0], grids[1]) if grids else (text, None)

    def position(self, state: Board) -> Grid:
        return state.grid()

    def is_goal(self, state: Board) -> bool:
        return self.goal.is_met_by(state.grid())

    def legal_moves(self, state: Board) -> list[bytes]:
        longest = _rules.longest_push(state.shape, self.metric)
        pushes = _rules.pushes_from(state.shape, state.tiles.index(0), longest)
        return [bytes([code]) * steps for code, steps, _ in pushes]

    def after(self, state: Board, move: bytes) -> Board:
        return state.after(move)

    def why_unsolvable(self, state: Board) -> str | None:
        return None if self.goal.can_be_reached_by(state) else why_unsolvable(self.goal)

    @property
    def notation(self) -> BoardNotation:
        return BoardNotation(self.goal, self.metric, self.notation_name, self.is_compact)

    def encode(self, moves: Iterable[bytes]) -> bytes:
        return b"".join(moves)

    def decode(self, codes: bytes) -> list[bytes]:
        return _rules.runs_of(codes, self.metric)

    def length(self, codes: bytes) -> int:
        return len(codes) if self.metric == "single" else _rules.length_of(codes, self.metric)

    def moves(self, start: Board, codes: bytes) -> list[Any]:
        return _rules.slid_labels(start, codes, self.metric)

    def end(self, start: Board, codes: bytes) -> Board:
        return start.after(codes) if self.goal.open_cells else self.goal.board

    def look_up(self, start: Board) -> bytes | None:
        if not (key := self._table_key):
            return None
        goal_cells, goal_blank = relabel(start.tiles, self.goal.board.tiles, start.cols)
        return whole_table(*key).board_path(goal_cells) if goal_blank >= 0 else None

    def search(self, start: Board, limits: Limits, pool: ThreadPool, watch: Watch) -> Path:
        from fastpuzzle.slide._search import methods

        run, out = self._run(start, limits), ResultBuffer(1)
        watch.proven_bound = partial(out.lower_bound, 0)
        if not limits.optimal:
            watch.proven_bound = cache(partial(methods.quick_bound, run, pool))
        watch.add(methods.fallbacks_for(run, pool))
        methods.solve_runs([run], out, pool)
        results = out.close()
        watch.nodes = int(results.nodes[0])
        return results.path(0)

    def path_within(
        self, state: Board, length: int, limits: Limits, pool: ThreadPool, deadline: float
    ) -> bytes | None:
        from fastpuzzle.slide._search import methods

        return methods.path_within(self._run(state, limits), length, pool, deadline)

    def limits_for_hints(self, limits: Limits) -> Limits:
        variant = self.goal.variant(self.metric)
        is_small = len(self.goal.board.tiles) <= _MAX_CELLS_FOR_EXACT_HINTS
        if is_small or (variant and variant.size <= _MAX_BOARDS_FOR_EXACT_HINTS):
            return limits
        return limits._replace(optimal=False, effort=_HINT_EFFORT)

    def check_previous(self, start: Board, previous: Solution[Any]) -> None:
        its_domain, goal = problem_of(previous)[0], self.goal
        its_goal = its_domain.goal
        board, its_board = goal.board, its_goal.board
        if its_board.shape != board.shape:
            raise InvalidInputError(
                f"previous solves a {shape_text(its_board.shape)} board, "
                f"but this one is {shape_text(board.shape)}"
            )
        if strays := Counter(its_board.all_labels[1:]) - Counter(board.all_labels[1:]):
            raise InvalidInputError(
                f"previous has the tile {brief(min(strays))}, which this board has not; "
                "both need the same labels"
            )
        if (its_board.tiles, its_goal.open_cells) != (board.tiles, goal.open_cells):
            raise InvalidInputError(
                f"previous leads to the goal {describe_goal(its_goal)}, "
                f"not to {describe_goal(goal)}"
            )
        if its_domain.metric != self.metric:
            raise InvalidInputError(
                f'previous has the metric "{its_domain.metric}", not "{self.metric}"'
            )

    def rejoin(self, start: Board, previous: Solution[Any], token: CancelToken) -> bytes | None:
        from fastpuzzle.slide._search.rejoin import rejoined

        its_domain, its_start = problem_of(previous)
        goal, variant = its_domain.goal, its_domain.goal.variant(self.metric)
        return rejoined(start, its_start, previous.codes, goal.board, variant, token)

    def facts(self) -> dict[str, Any]:
        facts = {"goal": self.goal.grid(), "notation": self.notation.name}
        return facts | ({"metric": "multi"} if self.metric == "multi" else {})

    def heading(self) -> list[str]:
        return [f"goal: {describe_goal(self.goal)}", *self.notation.explain()]

    def scene(self, start: Board, codes: bytes) -> Scene:
        from fastpuzzle.slide._picture import BoardScene

        return BoardScene(start, self.goal, codes, self.metric)

    def draw(self, state: Board, beside_goal: bool = False) -> "Text":
        from fastpuzzle.slide._picture import draw_in_terminal

        return draw_in_terminal(state.grid(), self.goal, beside_goal)

    @classmethod
    def generate_table(cls, n: int, options: SlideOptions, sampling: Sampling) -> Listing:
        from fastpuzzle.slide._generate import random_tiles

        goal = cls.without_start(options).goal
        boards, lengths = random_tiles(n, goal, options, sampling)
        _, cols, labels = goal.board
        own = options.written(["blank", "metric"])
        if (name := options.rules.goal) != SlideOptions(blank=options.blank).rules.goal:
            own = {"goal": name if isinstance(name, str) else goal.text()} | own
        pars = repeat(()) if lengths is None else zip(map(str, lengths.tolist()))
        yield [["board", *own, *[PAR_COLUMN] * (lengths is not None)]]
        for first in range(0, n, _ROWS_IN_BATCH):
            texts = board_texts(boards[first : first + _ROWS_IN_BATCH], cols, labels)
            yield [[text, *own.values(), *par] for text, par in zip(texts, pars, strict=False)]

    @classmethod
    def analyze(cls, options: SlideOptions) -> Report:
        from fastpuzzle.slide._analyze import analyze

        goal, is_multi = cls.without_start(options).goal, options.metric == "multi"
        facts = {"shape": goal.board.shape, "goal": goal.grid()} | options.written(["metric"])
        heading = [f"goal: {describe_goal(goal)}", *[PUSHES_COUNT] * is_multi]
        if goal.open_cells:
            heading.append("boards that differ only in the tiles for ? count as one")
        analysis = analyze(goal, options.metric, options.limits)
        return Report(analysis, facts, heading, "board", _rules.grid_text)

    @classmethod
    def distance_table(cls, options: SlideOptions) -> Listing:
        from fastpuzzle.slide._analyze import BoardDistances

        return BoardDistances(
            cls.without_start(options).goal, options.metric, options.limits
        ).table()

    def compare(self, start: Board, options: Any) -> Iterable[dict[str, Any]]:
        from fastpuzzle.slide._courses import compare

        return compare(Problem(self, start, options))

    def prepare_tables(self, limits: Limits) -> Any:
        """Build and load the goal's tables. `methods.prepare_tables` says what is returned."""
        from fastpuzzle.slide._search import methods

        with ThreadPool(limits.threads) as pool:
            return methods.prepare_tables(self._run(self.goal.board, limits), pool)

    def as_data(self, start: Board) -> Any:
        """List the start and the goal, and then any unusual open cells and metric."""
        board, open_cells = self.goal
        is_usual = self.metric == "single" and not open_cells
        return [tuple(start), tuple(board), *(() if is_usual else (open_cells, self.metric))]

    @classmethod
    def from_data(cls, data: Any) -> tuple[Self, Board]:
        start, goal, *more = data
        goal = Goal(Board(*goal), more[0] if more else frozenset())
        return cls(goal, more[1] if more else "single"), Board(*start)

    @classmethod
    def problems_from_data(cls, data: Any) -> Problems:
        return BoardProblems(cls, [Group(*group) for group in data])

    @cached_property
    def _table_key(self) -> tuple[int, int, int] | None:
        """The arguments of `whole_table`, if one table holds every solution."""
        board = self.goal.board
        if len(board.tiles) > MAX_TABLED_CELLS or self.goal.variant(self.metric):
            return None
        return *board.shape, board.tiles.index(0)

    def _run(self, state: Board, limits: Limits) -> Run:
        return run_of(state, self.goal, self.metric)._replace(limits=limits)


@lru_cache(maxsize=64)  # making one costs as much as a 3x3 solution
def domain_for(options: SlideOptions, cells: int, cols: int, labels: Labels | None) -> SlideDomain:
    """Return the domain of the boards that have this shape and these labels."""
    goal = goal_of(Board(tuple(range(cells)), cols, labels), options.rules.goal)
    return SlideDomain(goal, options.metric, options.notation, options.compact)
