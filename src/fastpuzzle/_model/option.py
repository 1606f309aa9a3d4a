"""The declaration of one option.

The keyword, the flag, the column, the key in a request and the entry in a resume file all come
from it. A flag's text and a row's cell are parsed into what a Python caller would pass, and then
get the same check.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, Literal, NamedTuple, TypeAlias, TypeVar

from fastpuzzle._model.checks import flag
from fastpuzzle._model.errors import InvalidInputError, PuzzleError, brief
from fastpuzzle._model.text import is_number, looks_like_date, plain, simplified

Value = TypeVar("Value")

# What an option is about. A command takes the options of some roles.
#   goal, problem   where the position must go, how it is read, and what a move is
#   set             which pieces a random or analyzed problem has
#   moves           how moves are written
#   method, count   which solution will do, and whether to count them; grading takes neither
#   limit, tables   what the search may spend
Role: TypeAlias = Literal["goal", "problem", "set", "moves", "method", "count", "limit", "tables"]

_EMPTY_CELLS = frozenset({"", "none", "null", "nan", "<na>"})
_WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,17})(?:[.,]0+)?")
_TRUTH = dict.fromkeys(["true", "t", "yes", "y"], True) | dict.fromkeys(
    ["false", "f", "no", "n"], False
)


class Lookalike(NamedTuple):
    """Patterns for a key and its value that set an option in words which we do not read."""

    key: str
    value: str


def is_empty_cell(cell: object) -> bool:
    return cell is None or (not isinstance(cell, int) and str(cell).strip().lower() in _EMPTY_CELLS)


def unchecked(_name: str, value: object) -> Any:
    """The check for an option that can be checked only together with others."""
    return value


def parse_text(cell: Any) -> object:
    """The cell as a plain Python value. A data frame may hold a whole number as a float."""
    value = cell.tolist() if hasattr(cell, "tolist") else cell
    if isinstance(value, str):
        return plain(value).strip() or value
    return int(value) if isinstance(value, float) and value.is_integer() else value


def parse_number(cell: object) -> object:
    """Return the cell as a plain Python value. The text of a whole number becomes that number."""
    value = parse_text(cell)
    whole = isinstance(value, str) and _WHOLE.fullmatch(value)
    return int(whole[1]) if whole else value


def parse_seconds(cell: object) -> object:
    value = parse_text(cell)
    if isinstance(value, str) and value.lower() in ("none", "inf"):
        return None
    return float(value.replace(",", ".")) if isinstance(value, str) and is_number(value) else value


def parse_lengths(text: str) -> range:
    """Read a number of moves, or a range such as 10-20."""
    ends = re.fullmatch(r"\s*([0-9]{1,9})\s*(?:(?:-|\.\.)\s*([0-9]{1,9})\s*)?", text)
    if not ends or not (lengths := range(int(ends[1]), int(ends[2] or ends[1]) + 1)):
        raise InvalidInputError(f"{brief(text)} is not a number of moves, or a range such as 10-20")
    return lengths


def _parse_truth(cell: object) -> object:
    value = parse_number(cell)
    return _TRUTH.get(value.lower(), value) if isinstance(value, str) else value


class Option(Generic[Value]):
    """A class attribute of `Options`. An instance gives the value that was set, or the default.

    Attributes:
        check: takes the name and a caller's value. It returns that value in its one usual form.
        help: for the flag.
        parse: from a flag's text or a row's cell to a value for `check`.
        write: from a checked value to text that `parse` reads back.
        aliases: other names for its column.
        lookalikes: keys and values that seem to set it. They are refused, and not passed over.
        spellings: other names for its flag, such as a short one.
    """

    opposite: str | None = None  # the flag for false, where a switch needs one

    def __init__(
        self,
        role: Role,
        default: Value,
        check: Callable[[str, Any], Value],
        help: str,
        *,
        metavar: str | None = None,
        parse: Callable[[Any], object] = parse_number,
        write: Callable[[Any], str] = str,
        aliases: Sequence[str] = (),
        lookalikes: Sequence[Lookalike] = (),
        spellings: Sequence[str] = (),
    ) -> None:
        self.role, self.default, self.check, self.help = role, default, check, help
        self.metavar, self.parse, self.write = metavar, parse, write
        self.aliases, self.lookalikes, self.spellings = aliases, lookalikes, spellings

    def __set_name__(self, owner: type, name: str) -> None:
        self.name, self.flag = name, "--" + name.replace("_", "-")

    def __get__(self, options: object, owner: type | None = None) -> Value:
        return self.default  # this gives the attribute its type; an instance has its own value

    @property
    def is_for_solving(self) -> bool:
        """True if only solving takes the option, and grading does not."""
        return self.role in ("method", "count")

    def has_column(self, cells: Iterable[object]) -> bool:
        """Whether a column of this option's name, with these cells, sets the option.

        It is an ordinary column if it has values, and the option can take none of them.
        """
        values = [cell for cell in cells if not is_empty_cell(cell)]
        return not values or any(map(self._may_be_meant, values))

    def _may_be_meant(self, cell: object) -> bool:
        try:
            self.check(self.name, self.parse(cell))
        except PuzzleError:
            # A spreadsheet makes a date of a value such as 3/2/1.
            return looks_like_date(str(cell)) or self.seems_set_by(self.name, [cell])
        return True

    def seems_set_by(self, key: str, cells: Sequence[object]) -> bool:
        values = [each.value for each in self.lookalikes if re.fullmatch(each.key, simplified(key))]
        return any(
            re.fullmatch(value, str(cell).lower()) and not is_empty_cell(cell)
            for value in values
            for cell in cells
        )


class Choice(Option[Value]):
    """One of a few values. Words may have any case."""

    def __init__(
        self, role: Role, default: Value, choices: Sequence[Value], help: str, **more: Any
    ) -> None:
        self.choices = choices
        self._by_word = {str(choice).lower(): choice for choice in choices}
        metavar = f"[{'|'.join(map(str, choices))}]"
        super().__init__(role, default, self._chosen, help, metavar=metavar, **more)

    def _chosen(self, name: str, value: object) -> Value:
        word = parse_text(value)
        if isinstance(word, str | int) and (key := brief(word).strip("'").lower()) in self._by_word:
            return self._by_word[key]
        *others, last = (f'"{c}"' if isinstance(c, str) else str(c) for c in self._by_word.values())
        raise InvalidInputError(f"{name} must be {', '.join(others)} or {last}, not {brief(value)}")


class Switch(Option[Value]):
    """True or false."""

    def __init__(
        self, role: Role, default: Value, help: str, opposite: str | None = None, **more: Any
    ) -> None:
        self.opposite = opposite
        check: Callable[[str, Any], Any] = flag
        super().__init__(role, default, check, help, parse=_parse_truth, write=_lower, **more)


def _lower(value: object) -> str:
    return str(value).lower()
