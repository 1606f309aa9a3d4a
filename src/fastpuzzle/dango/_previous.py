"""An earlier solution: checking that it fits, and finding a way back onto it and on."""

from fastpuzzle._model.errors import InvalidInputError, not_a_solution
from fastpuzzle._model.text import printable
from fastpuzzle._stacks.encoding import describe_capacity
from fastpuzzle._stacks.moves import rejoined
from fastpuzzle.dango._rules import Problem, codes_of
from fastpuzzle.dango._solution import DangoSolution
from fastpuzzle.dango._text.skewers import write_position


def check_previous(previous: object, problem: Problem) -> None:
    if not isinstance(previous, DangoSolution):
        raise not_a_solution(previous, "solve_dango")
    setup = problem.setup
    if previous.capacity != setup.capacities:
        raise InvalidInputError(
            f"previous has the capacity {describe_capacity(previous.capacity)}, "
            f"not {describe_capacity(setup.capacities)}"
        )
    if previous.bottom_first != setup.bottom_first:
        raise InvalidInputError(
            f"previous has bottom_first={previous.bottom_first}, not {setup.bottom_first}"
        )
    if previous.goal != (goal := setup.listed(problem.goal)):
        its, wanted = (printable(write_position(skewers)) for skewers in (previous.goal, goal))
        raise InvalidInputError(f"previous leads to the goal {its}, not to {wanted}")


def way_back(problem: Problem, previous: DangoSolution) -> bytes | None:
    """The shortest way to the goal by a position on `previous` that is near, if any is."""
    setup = problem.setup
    moves = rejoined(setup, problem.start, setup.encode(previous.start), previous.moves)
    return None if moves is None else codes_of(moves)
