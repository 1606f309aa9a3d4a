"""The verbs that play moves, and need no search."""

from typing import Any

from fastpuzzle._engine.domain import Problem
from fastpuzzle._engine.notation import Played
from fastpuzzle._model.errors import InvalidInputError, illegal_move
from fastpuzzle._model.solution import Path, Position


def legal_moves(problem: Problem) -> list[Any]:
    return as_user_moves(problem, problem.domain.legal_moves(problem.start))


def as_user_moves(problem: Problem, first_moves: list[Any]) -> list[Any]:
    """Convert moves that each begin at the start to the form in which users get moves."""
    domain, start, _ = problem
    return [domain.moves(start, domain.encode([move]))[0] for move in first_moves]


def apply(problem: Problem, moves: object) -> Position:
    """Return the position after the moves. Raises IllegalMoveError."""
    return problem.domain.position(play_legally(problem, moves).end)


def play_legally(problem: Problem, moves: object) -> Played:
    """Play the moves. Raises IllegalMoveError."""
    played = problem.domain.notation.play(problem.start, moves)
    if played.why_illegal:
        raise illegal_move(played.length, played.why_illegal)
    return played


def unproven(problem: Problem, codes: bytes) -> Any:
    """Wrap moves that someone has played as a solution, of which nothing is proven."""
    return problem.solution(Path(codes, 0, 0))


def solution_with(problem: Problem, moves: object, start: object = None) -> Any:
    """Rebuild an earlier solution for the problem's goal from its moves, written or listed.

    Undoing the moves gives its start. `start` is needed where they cannot be undone.
    """
    domain, _, options = problem
    if (undone := domain.notation.take_back(moves)) is not None:
        return unproven(problem._replace(start=undone[0]), undone[1])
    if start is None:
        raise InvalidInputError(
            "these moves do not tell where they began; give all that solve --json printed"
        )
    rules = {name: value for name, value in domain.facts().items() if name != "goal"}
    earlier = domain.parse(start, options.replace(**rules))
    played = earlier.domain.notation.play(earlier.start, moves)
    if played.why_illegal or not earlier.domain.is_goal(played.end):
        raise InvalidInputError("its moves do not lead from its start to this goal")
    return unproven(earlier, played.codes)
