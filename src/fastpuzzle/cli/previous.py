"""Reading `--previous`: the moves of an earlier solution, alone or in all that `solve` printed."""

import json
import re
from typing import Any

from fastpuzzle._engine.domain import Problem
from fastpuzzle._engine.moves import solution_with
from fastpuzzle._model.errors import InvalidInputError, brief
from fastpuzzle._model.text import LONGEST_MOVES
from fastpuzzle.cli.arguments import text_of

_MOVES_AFTER_COUNT = re.compile(r"^[\d,]+ moves? \(.*\)\r?$\n?(.*(?:\nmoves .*)*)", re.MULTILINE)
_NO_SOLUTION = "it holds no solution"


def read_previous(problem: Problem, argument: str) -> Any:
    try:
        text = text_of(argument, LONGEST_MOVES, takes_json=True).strip()
        if text.startswith("{"):
            return solution_with(problem, *_from_json(problem, text))
        if text.startswith("goal: "):
            return solution_with(problem, _from_lines(problem, text))
        return solution_with(problem, text)
    except InvalidInputError as error:
        raise InvalidInputError(f"--previous: {error}") from None


def _from_json(problem: Problem, text: str) -> tuple[object, Any]:
    try:
        printed: dict[str, Any] = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InvalidInputError(f"it is not the JSON that solve prints: {error}") from None
    solution = printed["best"] if isinstance(printed.get("best"), dict) else printed
    if solution.get("moves") is None:
        raise InvalidInputError(_NO_SOLUTION)
    for name, wanted in json.loads(json.dumps(problem.domain.facts())).items():
        if printed.get(name, wanted) != wanted:
            raise InvalidInputError(f"its {name} is {brief(printed[name])}, not {brief(wanted)}")
    return solution["moves"], printed.get("start")


def _from_lines(problem: Problem, text: str) -> str:
    if not (found := _MOVES_AFTER_COUNT.search(text)):
        raise InvalidInputError(_NO_SOLUTION)
    for line, wanted in zip(text.splitlines(), problem.domain.heading(), strict=False):
        if not f"{wanted};".startswith(f"{line};"):  # release 1 printed fewer clauses
            raise InvalidInputError(f'it says "{line:.120}", not "{wanted}"')
    return found[1]
