"""The shortest way back onto an earlier solution, and then along it to the goal.

The Manhattan distance from the board to each position on the path changes by one tile's step a
move, so one pass over the moves finds the few positions that may be near. Only those are searched.
"""

from collections import Counter

from fastpuzzle._model.errors import InvalidInputError, brief, not_a_solution
from fastpuzzle.slide._goals import Goal, describe_goal
from fastpuzzle.slide._rules import Metric, shape_text
from fastpuzzle.slide._solution import SlideSolution


def check_previous(previous: object, goal: Goal, metric: Metric) -> None:
    if not isinstance(previous, SlideSolution):
        raise not_a_solution(previous, "solve_slide")
    its_goal = previous._goal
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
            f"previous leads to the goal {describe_goal(its_goal)}, not to {describe_goal(goal)}"
        )
    if previous.metric != metric:
        raise InvalidInputError(f'previous has the metric "{previous.metric}", not "{metric}"')
