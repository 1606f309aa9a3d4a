"""The keywords that a stack puzzle's public functions may take as `**keywords`."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from concurrent.futures import Executor
from typing import Any, TypedDict

from fastpuzzle._model.options import Ties
from fastpuzzle._runtime.row_source import Progress
from fastpuzzle._stacks.encoding import CountFrom
from fastpuzzle._stacks.lists import PositionLike


class Keywords(TypedDict, total=False):
    """`solve_dango` describes them."""

    bottom_first: bool | None
    empty: Hashable
    count_from: CountFrom
    ties: Ties
    time_limit: float | None
    threads: int | None


class BatchKeywords(Keywords, total=False):
    """`solve_dango_batch` describes them."""

    goals: Iterable[PositionLike] | None
    columns: str | Sequence[str | int] | None
    progress: Progress | None
    executor: Executor | None
    in_flight: int | None


def known(keywords: Mapping[str, Any], kind: type = Keywords) -> dict[str, Any]:
    """Return the keywords. One that is unknown raises TypeError, as it does for any function."""
    if unknown := keywords.keys() - kind.__annotations__.keys():
        raise TypeError(f"got an unexpected keyword argument {min(unknown)!r}")
    return dict(keywords)
