"""How much one request may ask of the server. docs/reference/requests.md lists these caps."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from starlette.exceptions import HTTPException

from fastpuzzle._engine.domain import DomainType
from fastpuzzle._io.request import COUNT_KEYS
from fastpuzzle._model.checks import seconds
from fastpuzzle._model.errors import InvalidInputError, LimitError
from fastpuzzle._model.option import Option, parse_seconds
from fastpuzzle._model.options import DEFAULT_TIME_LIMIT, Options
from fastpuzzle._runtime.machine import usable_cores

MAX_UNDER_WAY = 64  # requests
MAX_JSON_BYTES, MAX_FILE_BYTES, MAX_REPLY_BYTES = 1_000_000, 10_000_000, 32_000_000
MAX_JSON_ROWS, MAX_FILE_ROWS = 1000, 100_000
MAX_FILE_COLUMNS = 500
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


def check_count(count: int, most: int, what: str) -> None:
    if count > most:
        raise HTTPException(413, f"this server takes at most {most:,} {what} at a time")


def check_reply(size: int) -> None:
    if size > MAX_REPLY_BYTES:
        limit = f"the limit of {MAX_REPLY_BYTES / 1e6:g} MB"
        raise HTTPException(413, f"the reply would be over {limit}; ask for less at a time")


def check_requests(requests: Sequence[dict[str, Any]], options: Options, verb: str) -> None:
    """Refuse requests that ask for more than the caps allow. Their replies tell any other fault."""
    check_count(len(requests), MAX_JSON_ROWS, "requests")
    generating = (each for each in requests if (each.get("verb") or verb) == "generate")
    counts = (each.get(key) for each in generating for key in COUNT_KEYS)
    check_count(sum(n for n in counts if isinstance(n, int) and n > 0), MAX_JSON_ROWS, "problems")
    option = options.declared["time_limit"]
    for limit in (v for each in requests for k, v in each.items() if options.named(k) is option):
        try:
            with suppress(InvalidInputError):
                option.check(option.name, option.parse(limit))
        except LimitError as error:
            raise HTTPException(422, str(error)) from None
