"""Reading one request: a JSON object with a position, its options, and any other keys."""

import math
from typing import Any, NamedTuple

from fastpuzzle._engine.domain import DomainType, Problem, Sampling
from fastpuzzle._engine.moves import solution_with
from fastpuzzle._io.detect.columns import position_in
from fastpuzzle._io.detect.layout import Hints, flattened, named_columns
from fastpuzzle._model.errors import InvalidInputError
from fastpuzzle._model.option import parse_lengths
from fastpuzzle._model.options import Options
from fastpuzzle._model.rows import MOVES_COLUMN

PREVIOUS = "previous"
COUNT_KEYS = "n", "count"  # either says how many problems to generate

_LIFTED = "time_limit", None  # null leaves any other option as the command has it


class Parts(NamedTuple):
    """What a request says about one problem. Nothing but the options is checked yet."""

    options: Options
    start: object
    submission: object


class Request(NamedTuple):
    """A request's keys and values, with the puzzle and the defaults that the command has set."""

    members: dict[str, Any]
    domain_type: DomainType
    options: Options
    hints: Hints = Hints()

    def parts(self, has_moves: bool = False) -> Parts:
        """Find the start, the goal and the options. With `has_moves`, also find the moves."""
        moves_column = (self.hints.moves_column or MOVES_COLUMN) if has_moves else None
        options, fields = self._options_and_others(is_grading=has_moves)
        values, sniffer = list(fields.values()), self.domain_type.sniffer(options)
        try:
            hints = self.hints._replace(moves_column=moves_column)
            columns = named_columns(list(fields), [values], sniffer, hints)
        except InvalidInputError as error:
            raise InvalidInputError(f"among the request's keys, {error}") from None
        # These are the submission, and any options beside a nested start, such as task.metric.
        own = {name: values[column] for name, column in columns.options.items()}
        submission = own.pop(MOVES_COLUMN, None)
        options = options.for_row(own) if own else options
        if (goal := position_in(values, columns.goal)) is not None:
            options = options.replace(goal=goal)
        return Parts(options, position_in(values, columns.start), submission)

    def problem(self) -> Problem:
        options, start, _ = self.parts()
        return self.domain_type.parse(start, options)

    def previous(self, problem: Problem) -> Any:
        """Rebuild an earlier solution from an earlier reply, or from the moves of one."""
        previous, start = self.members.get(PREVIOUS), None
        try:
            if isinstance(previous, dict):
                reply, names = previous, [key for key in previous if key.endswith(MOVES_COLUMN)]
                previous = reply[names[-1]] if names else None
                start = None if previous is None else self._replace(members=reply).parts().start
            return None if previous is None else solution_with(problem, previous, start)
        except InvalidInputError as error:
            raise InvalidInputError(f"{PREVIOUS}: {error}") from None

    def sampling(self) -> tuple[Any, Options, Sampling]:
        """Read a request to generate. Return the count, the options and the sampling."""
        options, fields = self._options_and_others(is_grading=False)
        fields = {key: value for key, value in fields.items() if value is not None}
        for key, value in fields.items():
            options.check_other_key(key, [value], ())
        pieces = {
            option.name: fields[key] if option.role == "goal" else option.parse(fields[key])
            for option in options.declared.values()
            for key in (option.name, *(flag.lstrip("-") for flag in option.spellings))
            if key in fields and option.role in ("goal", "set")
        }
        given = {name: fields[name] for name in Sampling._fields if name in fields}
        for name in given.keys() - self.domain_type.usage.all_sampling:
            raise InvalidInputError(f"{name} does not apply to the {self.domain_type.name} puzzle")
        for name in ("length", "walk"):
            if isinstance(given.get(name), str):
                given[name] = parse_lengths(given[name])
        count = next((fields[key] for key in COUNT_KEYS if key in fields), 1)
        return count, options.replace(**pieces), Sampling(**given)

    def _options_and_others(self, is_grading: bool) -> tuple[Options, dict[str, Any]]:
        """Apply the keys that are named as options, and return the other keys.

        Such a key is always that option. One value cannot show that it belongs to an ordinary
        column, and it may be a slip.
        """
        cells, fields = {}, {}
        flat = flattened(self.members, self.hints.nested, lambda v: v if type(v) is dict else None)
        for key, value in flat.items():
            if (option := self.options.named(key)) is None:
                fields[key] = value
            elif not (is_grading and option.is_for_solving):
                cells[option.name] = math.inf if (option.name, value) == _LIFTED else value
        fields.pop(PREVIOUS, None)
        return self.options.for_row(cells) if cells else self.options, fields
