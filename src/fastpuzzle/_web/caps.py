"""How much one request may ask of the server. docs/web.md lists these caps."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from starlette.exceptions import HTTPException

from fastpuzzle._engine.domain import DomainType
from fastpuzzle._io.request import COUNT_KEYS
from fastpuzzle._model.checks import seconds
from fastpuzzle._model.errors import InvalidInputError, LimitError
from fastpuzzle._model.option import Option, parse_number, parse_seconds
from fastpuzzle._model.options import DEFAULT_TIME_LIMIT, Options
from fastpuzzle._runtime.machine import usable_cores

MAX_UNDER_WAY = 64  # requests
MAX_JSON_BYTES, MAX_FILE_BYTES, MAX_REPLY_BYTES = 1_000_000, 10_000_000, 32_000_000
MAX_JSON_ROWS, MAX_FILE_ROWS = 1000, 100_000
MAX_TABLE_BYTES = 64_000_000  # in one set of tables that a request builds

# In seconds.
MAX_TIME_LIMIT = DEFAULT_TIME_LIMIT  # for one position
MAX_JSON_SECONDS, MAX_FILE_SECONDS = 150, 600  # for all the work of a request
MAX_BODY_SECONDS = 30  # for a body to arrive


def _capped_seconds(name: str, value: object) -> float:
    if (limit := seconds(name, value)) > MAX_TIME_LIMIT:
        raise LimitError(f"this server allows a {name} of at most {MAX_TIME_LIMIT:g} seconds")
    return limit


class _Capped(Options):
    """Goes before a puzzle's options. The caps then hold for each row's own options too."""

    time_limit = Option[float](
        "limit",
        DEFAULT_TIME_LIMIT,
        _capped_seconds,
        f"Seconds of search for each position, at most {MAX_TIME_LIMIT:g}.",
        metavar="SECONDS",
        parse=parse_seconds,
    )

    def _derived(self) -> dict[str, Any]:
        """Threads and tables change only the speed, so a wish for more is cut down silently."""
        derived, threads = super()._derived(), self.threads and min(self.threads, usable_cores())
        limits = derived["limits"]
        limits = limits._replace(threads=threads, max_built=min(limits.max_built, MAX_TABLE_BYTES))
        return derived | {"threads": threads, "limits": limits}


def capped_options(domain_type: DomainType) -> Options:
    """Return a puzzle's default options, under the server's caps."""
    options: Options = type("CappedOptions", (_Capped, domain_type.options_type), {})()
    return options


def check_rows(count: int, most: int, what: str) -> None:
    if count > most:
        raise HTTPException(413, f"this server takes at most {most:,} {what} at a time")


def check_request(members: Mapping[str, Any], options: Options, verb: str) -> None:
    """Refuse a request that asks for more than the caps allow. Its reply tells any other fault."""
    is_generating = (members.get("verb") or verb) == "generate"
    for key, value in members.items():
        if is_generating and key in COUNT_KEYS and isinstance(count := parse_number(value), int):
            check_rows(count, MAX_JSON_ROWS, "problems")
        if options.named(key) is (option := options.declared["time_limit"]):
            try:
                with suppress(InvalidInputError):
                    option.check(option.name, option.parse(value))
            except LimitError as error:
                raise HTTPException(422, str(error)) from None
