"""What a puzzle offers to the code that solves files."""

from typing import Any, NamedTuple, Protocol

from fastpuzzle._shared.columns import Appearance, Columns
from fastpuzzle._shared.results import Answers
from fastpuzzle._shared.rows import Rows
from fastpuzzle._shared.runner import Work


class Plan(NamedTuple):
    work: Work[Rows, Answers[Any]]
    # All that changes the output, as JSON values. They are part of the resume format.
    settings: dict[str, Any]
    notes: list[str]
    warnings: list[str]


class Task(Protocol):
    """A puzzle with its checked options."""

    @property
    def appearance(self) -> Appearance: ...
    @property
    def threads(self) -> int | None: ...
    def plan(self, sample: Rows, columns: Columns) -> Plan: ...
