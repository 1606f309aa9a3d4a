"""An earlier solution: checking that it fits, and finding a way back onto it and on."""

from collections import Counter
from itertools import chain

from fastpuzzle._model.errors import InvalidInputError, not_a_solution
from fastpuzzle._stacks.moves import rejoined
from fastpuzzle.tubes._rules import Problem, codes_of
from fastpuzzle.tubes._solution import TubesSolution

_MAX_NEAR = 2000  # positions


def check_previous(previous: object, problem: Problem) -> None:
    if not isinstance(previous, TubesSolution):
        raise not_a_solution(previous, "solve_tubes")
    setup = problem.setup
    for name, its, wanted in (
        ("rules", previous.rules, setup.rules),
        ("capacity", previous.capacity, setup.capacity),
        ("bottom_first", previous.bottom_first, setup.rack.bottom_first),
    ):
        if its != wanted:
            raise InvalidInputError(f"previous has {name}={its!r}, not {wanted!r}")
    starts = previous.start, setup.rack.listed(problem.start)
    its_set, own_set = ((len(start), Counter(chain(*start))) for start in starts)
    if its_set != own_set:
        raise InvalidInputError("previous is for a level with other tubes or other balls")


def way_back(problem: Problem, previous: TubesSolution) -> bytes | None:
    setup, origin = problem.setup, problem.setup.rack.encode(previous.start)
    moves = rejoined(setup, problem.start, origin, previous.moves, _MAX_NEAR)
    return None if moves is None else codes_of(moves)
