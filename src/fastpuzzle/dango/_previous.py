"""An earlier solution: checking that it fits, and finding a way back onto it and on."""

from itertools import accumulate

from fastpuzzle._model.errors import InvalidInputError, not_a_solution
from fastpuzzle._model.text import printable
from fastpuzzle.dango._rules import Problem, describe_capacity, move_code
from fastpuzzle.dango._solution import DangoSolution
from fastpuzzle.dango._text.skewers import write_position

_MOST_POSITIONS = 10_000  # the nearest ones, among which the way back is sought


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
    if previous.goal != (goal := setup.skewers(problem.goal)):
        its, wanted = (printable(write_position(skewers)) for skewers in (previous.goal, goal))
        raise InvalidInputError(f"previous leads to the goal {its}, not to {wanted}")


def rejoined(problem: Problem, previous: DangoSolution) -> bytes | None:
    """The shortest way to the goal by a position on `previous` that is near, if any is."""
    setup, codes = problem.setup, previous.codes
    ways, queue = {problem.start: b""}, [problem.start]
    for position in queue:
        if len(ways) >= _MOST_POSITIONS:
            break
        for code in map(move_code, setup.legal_moves(position)):
            if (after := setup.moved(position, code)) not in ways:
                ways[after] = ways[position] + bytes([code])
                queue.append(after)
    path = enumerate(accumulate(codes, setup.moved, initial=setup.encode(previous.start)))
    return min(
        (ways[on] + codes[index:] for index, on in path if on in ways), key=len, default=None
    )
