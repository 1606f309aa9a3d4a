"""The domain and the solution that all stack puzzles derive from."""

from abc import abstractmethod
from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any, ClassVar, cast

from fastpuzzle._engine.domain import Domain, Problem, Problems
from fastpuzzle._model.errors import AmbiguousInputError, InvalidInputError, brief
from fastpuzzle._model.replies import answer_in
from fastpuzzle._model.row_options import RowOptions, options_of_rows
from fastpuzzle._model.rows import MOVES_COLUMN, Rows
from fastpuzzle._model.solution import Solution, problem_of
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._runtime.results import ResultBuffer
from fastpuzzle._stacks.encoding import (
    CountFrom,
    Move,
    Stacks,
    StackType,
    StateEncoding,
    stack_name,
)
from fastpuzzle._stacks.notation import StackNotation
from fastpuzzle._stacks.options import StackOptions
from fastpuzzle._stacks.problems import ListedProblems
from fastpuzzle._stacks.sniff import ROWS_JUDGED
from fastpuzzle._stacks.submissions import read_submission

_FIRST_NUMBERS: tuple[CountFrom, ...] = 0, 1
_MIN_TELLING_MOVES = 3
_MAX_MOVES_IN_NOTEBOOK = 20_000


class StackSolution(Solution[Move]):
    """Each move is a pair (from, to) of stacks. They are indices from 0, whatever `count_from`."""

    __slots__ = ()

    _domain: Any

    if TYPE_CHECKING:  # the positions know their order and capacity

        @property
        def start(self) -> Stacks: ...
        @property
        def goal(self) -> Stacks: ...
        def states(self) -> list[Stacks]: ...  # type: ignore[override]
        def walk(self) -> Iterator[Stacks]: ...

    @property
    def bottom_first(self) -> bool:
        """Whether each stack lists its bottom piece first."""
        return self._encoding.bottom_first

    @property
    def count_from(self) -> CountFrom:
        """The name of the first stack in its pictures."""
        return self._encoding.count_from

    def _repr_html_(self) -> str | None:
        """The player has words for each move, which for a tall Tower of Hanoi is too much."""
        return super()._repr_html_() if len(self) <= _MAX_MOVES_IN_NOTEBOOK else None

    @property
    def _encoding(self) -> StateEncoding:
        encoding: StateEncoding = self._domain.encoding
        return encoding


@dataclass(frozen=True)
class StackDomain(Domain[bytes, Move]):
    """A move takes the top piece of one stack to another stack that has room.

    A move's code is `code_base * from + to`, so codes are in the dictionary order of moves.
    """

    encoding: StateEncoding

    stack_type: ClassVar[StackType]
    code_base: ClassVar = 16
    by_code: ClassVar[list[Move]] = [divmod(code, 16) for code in range(256)]
    # Given two pieces of a state, it tells whether the first may go on the second. None allows all.
    may_cover: ClassVar[Callable[[int, int], bool] | None] = None
    max_near: ClassVar = 10_000  # states, among which the way back to a solution is sought

    @property
    def pours(self) -> bool:
        """True if a move takes the whole top run of one colour, as far as it fits."""
        return False

    @classmethod
    def parse_row(cls, rows: Rows, row: int, options: Any) -> Problem:
        return cls.parse(rows.starts[row], options, None if rows.goals is None else rows.goals[row])

    @classmethod
    def parse_many(cls, rows: Rows, options: RowOptions[Any], out: ResultBuffer) -> Problems:
        unparsed = [None] * len(rows)
        return ListedProblems(cls, unparsed, lambda n: cls.parse_row(rows, n, options.of_row(n)))

    @classmethod
    def problems_from_data(cls, data: Any) -> Problems:
        options = cls.options_type()
        return ListedProblems(cls, [row and Problem(*cls.from_data(row), options) for row in data])

    @classmethod
    def check_submissions(cls, sample: Rows, options: StackOptions) -> None:
        """Refuse submissions that plainly count their stacks from 1, unless `count_from` is given.

        That is so if none names stack 0 or is a solution, but some are solutions counted from 1.
        """
        if MOVES_COLUMN not in sample.options or "count_from" in (*options.given, *sample.options):
            return
        rows, submissions = sample[:ROWS_JUDGED].without_submissions()
        own, solving_moves = options_of_rows(rows, options), 0
        for row, submission in enumerate(submissions):
            try:
                problem = cls.parse_row(rows, row, own.of_row(row))
                answer, domain = answer_in(submission), cast(StackDomain, problem.domain)
                readings = (domain.encoding._replace(count_from=first) for first in _FIRST_NUMBERS)
                moves, from_1 = (read_submission(answer, reading)[0] for reading in readings)
            except Exception:  # the error is reported when the row is graded
                continue
            if problem.domain.facts()["count_from"]:
                continue
            if moves and (min(map(min, moves)) == 0 or _is_solved_by(problem, moves)):
                return
            solving_moves += len(from_1) * _is_solved_by(problem, from_1)
        if solving_moves >= _MIN_TELLING_MOVES:
            raise AmbiguousInputError(
                "the answers seem to count from 1; give --count-from 1 (count_from=1 in Python), "
                "or --count-from 0"
            )

    def position(self, state: bytes) -> Stacks:
        return self.encoding.listed(state)

    def legal_moves(self, state: bytes) -> list[Move]:
        capacities, may_cover = self.encoding.capacities, type(self).may_cover
        roomy = [stack for stack, capacity in enumerate(capacities) if state[stack] < capacity]
        sources = (stack for stack in range(len(capacities)) if state[stack])
        moves = [(source, target) for source in sources for target in roomy if source != target]
        if may_cover is None:
            return moves
        stacks = self.encoding.stacks(state)
        return [
            (a, b) for a, b in moves if not stacks[b] or may_cover(stacks[a][-1], stacks[b][-1])
        ]

    def why_illegal(self, state: bytes, move: Move) -> str | None:
        (source, target), encoding, noun = move, self.encoding, self.stack_type.noun
        name = partial(stack_name, count_from=encoding.count_from)
        for stack in move:
            if not 0 <= stack < len(encoding.capacities):
                return (
                    f"there is no {noun} {name(stack)}; they count from {encoding.count_from} to "
                    f"{encoding.names[-1]} (--count-from)"
                )
        if source == target:
            return f"the {self.stack_type.piece} must leave {noun} {name(source)}"
        if not state[source]:
            return f"{noun} {name(source)} is empty"
        if state[target] >= encoding.capacities[target]:
            return f"{noun} {name(target)} is full"
        if (may_cover := type(self).may_cover) is None or not state[target]:
            return None
        stacks = encoding.stacks(state)
        if may_cover(stacks[source][-1], stacks[target][-1]):
            return None
        lifted, covered = (brief(encoding.labels[stacks[stack][-1]]) for stack in move)
        return (
            f"{lifted} from {noun} {name(source)} cannot go on {covered} in {noun} {name(target)}"
        )

    def amount(self, state: bytes, move: Move) -> int:
        """Count the pieces that a legal move takes."""
        if not self.pours:
            return 1
        source = self.encoding.stacks(state)[move[0]]
        run = len(source) - len(source.rstrip(source[-1:]))
        return min(run, self.encoding.capacities[move[1]] - state[move[1]])

    def after(self, state: bytes, move: Move) -> bytes:
        return self.encoding.transferred(state, move, self.amount(state, move))

    @property
    def notation(self) -> StackNotation:
        return StackNotation(self, self.stack_type.noun, self.encoding.count_from, None)

    @abstractmethod
    def explain_move(self, text: str, source: str, target: str) -> list[str]:
        """Say what the move `text` does, whose two stacks have these names."""

    def encode(self, moves: Iterable[Move]) -> bytes:
        return self._array([self.code_base * source + target for source, target in moves]).tobytes()

    def decode(self, codes: bytes) -> list[Move]:
        by_code = self.by_code
        return [by_code[code] for code in self._array(codes)]

    def length(self, codes: bytes) -> int:
        return len(codes)

    def _array(self, codes: bytes | list[int]) -> "array[int]":
        return array("B" if len(self.by_code) <= 256 else "H", codes)

    def facts(self) -> dict[str, Any]:
        return {"bottom_first": self.encoding.bottom_first, "count_from": self.encoding.count_from}

    def describe_order(self) -> str:
        """Say how the stacks are listed, and how they are named."""
        order = self.stack_type.describe_order(self.encoding.bottom_first)
        return f"{order}; {self.stack_type.describe_count(self.encoding.count_from)}"

    def check_previous(self, start: bytes, previous: Solution[Any]) -> None:
        its_facts, facts = problem_of(previous)[0].facts(), self.facts()
        for name in sorted(facts.keys() - {"count_from"}, key="goal".__eq__):  # the goal comes last
            if its_facts[name] != facts[name]:
                raise InvalidInputError(
                    f"previous has {name}={brief(its_facts[name])}, not {brief(facts[name])}"
                )
        starts = previous.start, self.position(start)
        its_set, own_set = ((len(each), Counter(chain(*each))) for each in starts)
        if its_set != own_set:
            noun, piece = self.stack_type.noun, self.stack_type.piece
            raise InvalidInputError(f"previous has other {noun}s or other {piece}s")

    def rejoin(self, start: bytes, previous: Solution[Any], token: CancelToken) -> bytes | None:
        ways: dict[bytes, list[Move]] = {start: []}  # by a breadth-first search
        queue = [start]
        for state in queue:
            if len(ways) >= self.max_near:
                break
            for move in self.legal_moves(state):
                if (after := self.after(state, move)) not in ways:
                    ways[after] = [*ways[state], move]
                    queue.append(after)
        path = enumerate(self.walk(self.encoding.encode(previous.start), previous.codes))
        joined = (ways[state] + previous[index:] for index, state in path if state in ways)
        best = min(joined, key=len, default=None)
        return None if best is None else self.encode(best)


def _is_solved_by(problem: Problem, moves: list[Move]) -> bool:
    played = problem.domain.notation.play(problem.start, moves)
    return not played.why_illegal and problem.domain.is_goal(played.end)
