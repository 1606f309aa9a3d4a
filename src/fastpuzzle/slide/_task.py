"""Sliding puzzles as a task for files."""

from functools import partial

from fastpuzzle._shared.columns import Columns
from fastpuzzle._shared.errors import InvalidInputError
from fastpuzzle._shared.rows import Rows
from fastpuzzle._shared.task import Plan
from fastpuzzle.slide._board import Board, describe_goal
from fastpuzzle.slide._columns import BoardColumns
from fastpuzzle.slide._methods import answer_rows
from fastpuzzle.slide._options import Options
from fastpuzzle.slide._problems import Group
from fastpuzzle.slide._survey import BITS_FOR_PEOPLE, Survey


class SlideTask:
    def __init__(self, options: Options, goal_given: bool) -> None:
        self._options, self._goal_given = options, goal_given
        self.appearance = BoardColumns(options.convention)
        self.threads = options.threads

    def plan(self, sample: Rows, columns: Columns) -> Plan:
        if columns.goal and self._goal_given:
            raise InvalidInputError("the file has a goal for each row, so --goal cannot apply")
        survey = Survey(sample, self._options)
        options, convention = survey.options, survey.options.convention
        notes, doubt = [], survey.doubt_of_blank(BITS_FOR_PEOPLE)
        if not columns.goal:
            default = "" if self._goal_given else ", the default"
            notes.append(f"goal: {_describe(options.goal, survey.groups)}{default}")
            if not self._goal_given:
                doubt = doubt or survey.doubt_of_goal()
        texts = [*sample.starts, *(() if sample.goals is None else sample.goals)]
        if convention.nine_digits and any(len(str(text).strip()) == 8 for text in texts):
            notes.append("eight-digit boards have lost their leading 0, as the others have nine")
        goal = options.goal
        settings = {
            "puzzle": "slide",
            "goal": goal if isinstance(goal, str) else goal.labelled(list(goal.tiles)),
            "shape": convention.shape and list(convention.shape),
            "blank": convention.blank,
            "optimal": options.optimal,
            "effort": options.effort,
            "time_limit": str(options.time_limit),
            "build_tables": options.most_built > 0,
        }
        return Plan(partial(answer_rows, options), settings, notes, [doubt] if doubt else [])


def _describe(goal: str | Board, groups: list[Group]) -> str:
    if isinstance(goal, Board):
        return describe_goal(goal) if goal.cols else goal.text()
    goals = {group.board(group.goals[0]) for group in groups}
    return describe_goal(goals.pop()) if len(goals) == 1 else f"'{goal}'"
