"""A puzzle's options, checked once, and the limits that they set for a search."""

import math
from collections.abc import Container, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, Self, TypeAlias, get_args

from fastpuzzle._model.arguments import options_of
from fastpuzzle._model.checks import (
    DefaultSeconds,
    is_given,
    seconds,
    whole_number,
)
from fastpuzzle._model.errors import InvalidInputError, brief
from fastpuzzle._model.option import (
    Choice,
    Option,
    Switch,
    is_empty_cell,
    parse_number,
    parse_seconds,
)
from fastpuzzle._model.text import simplified

DEFAULT_TIME_LIMIT = DefaultSeconds(60)
REVIEW_TIME_LIMIT = DefaultSeconds(10)
DEFAULT_EFFORT = 5
HIGHEST_EFFORT = 10

Ties: TypeAlias = Literal["first", "any"]  # which of the shortest solutions will do


class Limits(NamedTuple):
    """What a search may spend, and whether it needs a proof."""

    time_limit: float = DEFAULT_TIME_LIMIT
    threads: int | None = None
    optimal: bool = True
    effort: int = DEFAULT_EFFORT
    max_built: float = math.inf  # bytes in one set of tables
    ties: Ties = "first"


class Options:
    """Frozen, checked options. Each puzzle has a subclass, which declares its further ones.

    Attributes:
        declared: the declarations, by name.
        given: the checked values of the options that were set.
        findings: what the first rows of a batch have shown about reading all of them.
    """

    declared: ClassVar[dict[str, Option[Any]]]
    _by_key: ClassVar[dict[str, Option[Any]]]
    _defaults: ClassVar[dict[str, object]]

    given: dict[str, Any]
    findings: Any
    limits: Limits

    ties = Choice[Ties](
        "method",
        "first",
        get_args(Ties),
        "Take the first shortest solution in dictionary order, or any that is quick to prove.",
    )
    build_tables = Switch(
        "tables",
        True,
        "Build tables when they would save time. It is on by default.",
        "--no-build-tables",
    )
    time_limit = Option[float](
        "limit",
        DEFAULT_TIME_LIMIT,
        seconds,
        "Stop searching a position after this long. none means no limit.",
        metavar="SECONDS",
        parse=parse_seconds,
    )
    threads = Option[int | None](
        "limit",
        None,
        partial(whole_number, least=1, most=1024),
        "Use at most this many threads. [default: all usable cores]",
        metavar="INTEGER",
        spellings=["-j"],
    )

    def __init_subclass__(cls) -> None:
        members = (member for kind in cls.__mro__ for member in vars(kind).values())
        cls.declared = {}
        for option in (member for member in members if isinstance(member, Option)):
            cls.declared.setdefault(option.name, option)
        options = cls.declared.values()
        cls._by_key = {simplified(key): o for o in options for key in (o.name, *o.aliases)}
        cls._defaults = {option.name: option.default for option in options}

    def __init__(self, findings: object = None, **values: object) -> None:
        given = {
            name: option.check(name, value)
            for name, value in values.items()
            if value is not (option := self.declared[name]).default and is_given(value)
        }
        vars(self).update(self._defaults | given, given=given, findings=findings)
        vars(self).update(self._derived())

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("options are frozen; use replace")

    def _derived(self) -> dict[str, Any]:
        """The attributes that follow from several options. It refuses options that conflict."""
        max_built = math.inf if self.build_tables else 0
        return {
            "limits": Limits(self.time_limit, self.threads, max_built=max_built, ties=self.ties)
        }

    if TYPE_CHECKING:

        @classmethod
        def of(cls, arguments: dict[str, Any]) -> Self:
            """Make options from a public function's `locals()`. Other arguments are ignored."""
    else:
        of = classmethod(options_of)

    @classmethod
    def named(cls, key: str) -> Option[Any] | None:
        """The option that a column or a key of this name sets for its row.

        A goal is a position, and is found as the start is.
        """
        option = cls._by_key.get(simplified(key))
        return None if option is None or option.role in ("goal", "set") else option

    @property
    def counts_solutions(self) -> bool:
        return bool(self.given.get("count_solutions"))

    def replace(self, **changes: object) -> Self:
        return type(self)(**{"findings": self.findings} | self.given | changes)

    def values_for_row(self, cells: Mapping[str, object]) -> dict[str, Any]:
        """The given values, with a row's own in their place. An empty cell changes nothing."""
        own = {name: cell for name, cell in cells.items() if not is_empty_cell(cell)}
        return self.given | {name: self.declared[name].parse(cell) for name, cell in own.items()}

    def for_row(self, cells: Mapping[str, object]) -> Self:
        return type(self)(self.findings, **self.values_for_row(cells))

    def changed(self, names: Iterable[str]) -> dict[str, Any]:
        """The value of each of these options that differs from its default."""
        return {
            name: self.given[name]
            for name in names
            if name in self.given
            and ((default := self.declared[name].default) is None or self.given[name] != default)
        }

    def written(self, names: Iterable[str] | None = None) -> dict[str, str]:
        """The text of each of these options that differs from its default, as a cell has it."""
        values = self.changed(self.declared if names is None else names)
        return {name: self.declared[name].write(value) for name, value in values.items()}

    def settings(self) -> dict[str, str]:
        """For the resume file: the text of all that can change an answer."""
        return self.written(name for name in self.declared if name != "threads")

    def check_other_key(self, key: str, cells: Sequence[object], own: Container[str]) -> None:
        """Refuse a column or a key that seems to set a rule which would not be obeyed.

        `own` names the options that the rows have under their right names.
        """
        for name, option in self.declared.items():
            is_open = option.lookalikes and name not in self.given and name not in own
            if is_open and option.seems_set_by(key, cells):
                flags = " or ".join(filter(None, [option.flag, option.opposite]))
                raise InvalidInputError(
                    f"{brief(key)} seems to set {name}, but is not read; "
                    f'set "{name}" in its place, or give {flags}'
                )


class _Optimal(Switch[bool]):
    def has_column(self, cells: Iterable[object]) -> bool:
        """A column of this name often holds known lengths, among which 0 and 1 are no switch."""
        values = list(map(parse_number, cells))
        are_lengths = any(isinstance(value, int) and value > 1 for value in values)
        return not are_lengths and super().has_column(values)


class ProofOptions(Options):
    """For a puzzle that also finds solutions without proof."""

    optimal = _Optimal(
        "method",
        True,
        "With --no-optimal, accept a short solution that is not proven shortest.",
        "--no-optimal",
    )
    effort = Option[int | None](
        "method",
        None,
        partial(whole_number, least=0, most=HIGHEST_EFFORT),
        f"How long --no-optimal looks for a short solution, from 0 to {HIGHEST_EFFORT}. "
        f"[default: {DEFAULT_EFFORT}]",
        metavar="INTEGER",
    )

    def _derived(self) -> dict[str, Any]:
        if self.optimal and self.effort is not None:
            raise InvalidInputError("effort applies only with optimal=False (--no-optimal)")
        effort = DEFAULT_EFFORT if self.effort is None else self.effort
        limits = super()._derived()["limits"]
        return {"limits": limits._replace(optimal=self.optimal, effort=effort)}

    def values_for_row(self, cells: Mapping[str, object]) -> dict[str, Any]:
        """An effort is only for the rows that need no proof."""
        values = super().values_for_row(cells)
        return values | {"effort": None} if values.get("optimal", True) else values
