"""Dango puzzles as a task for files."""

from functools import partial

from fastpuzzle._shared.columns import Columns
from fastpuzzle._shared.errors import InvalidInputError
from fastpuzzle._shared.rows import Rows
from fastpuzzle._shared.task import Plan
from fastpuzzle.dango._columns import SkewerColumns
from fastpuzzle.dango._methods import answer_rows
from fastpuzzle.dango._options import Options
from fastpuzzle.dango._parse import Capacity


class DangoTask:
    def __init__(self, options: Options, capacity_given: bool) -> None:
        self._options, self._capacity_given = options, capacity_given
        self.appearance = SkewerColumns(needs_goal=options.goal is None)
        self.threads = options.threads

    def is_one_position(self, text: str) -> bool:
        return False

    def plan(self, sample: Rows, columns: Columns) -> Plan:
        options = self._options
        if columns.goal and options.goal is not None:
            raise InvalidInputError("the file has a goal for each row, so --goal cannot apply")
        if not columns.goal and options.goal is None:
            raise InvalidInputError(
                "no column holds goals; name it 'goal', choose it with --goal-column, "
                "or give one goal for all rows with --goal"
            )
        capacity = describe_capacity(options.capacity)
        capacity += "" if self._capacity_given else ", the default"
        if columns.capacity:
            capacity = f"from its column; where that is empty, {capacity}"
        notes = [] if columns.goal else [f"goal: {options.goal}"]
        notes += [f"capacity: {capacity}", describe_order(options.bottom_first)]
        settings = {
            "puzzle": "dango",
            "goal": None if options.goal is None else str(options.goal),
            "capacity": describe_capacity(options.capacity),
            "bottom_first": options.bottom_first,
            "time_limit": str(options.time_limit),
        }
        return Plan(partial(answer_rows, options), settings, notes, [])


def describe_capacity(capacity: Capacity) -> str:
    return str(capacity) if isinstance(capacity, int) else ",".join(map(str, capacity))


def describe_order(bottom_first: bool) -> str:
    return f"each skewer lists its {'bottom' if bottom_first else 'top'} ball first"
