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
from fastpuzzle.dango._survey import doubts_of_rows


class DangoTask:
    def __init__(self, options: Options, capacity_given: bool) -> None:
        self._options, self._capacity_given = options, capacity_given
        self.appearance = SkewerColumns(needs_goal=options.goal is None)
        self.threads = options.threads

    def plan(self, sample: Rows, columns: Columns) -> Plan:
        options, rules = self._options, self._options.rules
        if columns.goal and options.goal is not None:
            raise InvalidInputError("the file has a goal for each row, so --goal cannot apply")
        if not columns.goal and options.goal is None:
            raise InvalidInputError(
                "no column holds goals; name it 'goal', choose it with --goal-column, "
                "or give one goal for all rows with --goal"
            )
        capacity = describe_capacity(rules.capacity)
        capacity += "" if self._capacity_given else ", the default"
        if columns.capacity:
            capacity = f"from its column; where that is empty, {capacity}"
        order = describe_order(rules.bottom_first)
        if columns.bottom_first:
            order = f"the order of the balls is from its column; where that is empty, {order}"
        notes = [] if columns.goal else [f"goal: {options.goal}"]
        notes += [f"capacity: {capacity}", order]
        notes += [] if rules.empty is None else [f"{rules.empty} is no ball"]
        settings = {
            "puzzle": "dango",
            "goal": None if options.goal is None else str(options.goal),
            "capacity": describe_capacity(rules.capacity),
            "bottom_first": rules.bottom_first,
            "empty": None if rules.empty is None else str(rules.empty),
            "time_limit": str(options.time_limit),
        }
        doubts = doubts_of_rows(sample, options, self._capacity_given, lax=True)
        return Plan(partial(answer_rows, options), settings, notes, doubts)


def describe_capacity(capacity: Capacity) -> str:
    return str(capacity) if isinstance(capacity, int) else ",".join(map(str, capacity))


def describe_order(bottom_first: bool) -> str:
    return f"each skewer lists its {'bottom' if bottom_first else 'top'} ball first"
