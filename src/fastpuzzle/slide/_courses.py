"""The searches that courses compare, with their counts."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, get_args

from fastpuzzle._engine.domain import Problem
from fastpuzzle._model.errors import (
    InvalidInputError,
    LimitError,
    UnsolvableError,
    out_of_memory,
    out_of_time,
)
from fastpuzzle._runtime.cancel import now
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle.slide._bulk import relabel
from fastpuzzle.slide._options import ALGORITHM, HEURISTIC, Heuristic
from fastpuzzle.slide._search.methods import heuristic_kernels
from fastpuzzle.slide._search.textbook import TextbookSearch
from fastpuzzle.slide._text.labels import Label


@dataclass(frozen=True)
class SearchResult:
    """What a textbook search found, and how much work it did.

    Attributes:
        moves: a shortest solution, as the tiles to slide.
        expanded: how many nodes had their successors generated.
        nodes: how many nodes were generated, with the start.
        frontier: the most nodes that were in the queue at once. For IDA*, those on its path.
    """

    __module__ = "fastpuzzle"

    moves: list[Label]
    expanded: int
    nodes: int
    frontier: int


def search(problem: Problem, algorithm: object, heuristic: object) -> SearchResult:
    domain: Any = problem.domain
    _, start, options = problem
    algorithm = ALGORITHM.check("algorithm", algorithm)
    name = HEURISTIC.check("heuristic", heuristic)
    if domain.goal.variant(domain.metric):
        raise InvalidInputError("these searches need a goal without ? or repeated labels")
    if reason := domain.why_unsolvable(start):
        raise UnsolvableError(reason)
    goal_cells, goal_blank = relabel(start.tiles, domain.goal.board.tiles, start.cols)
    with ThreadPool(options.threads) as pool:
        kernels = (
            [] if algorithm == "bfs" else heuristic_kernels(name, start.shape, goal_blank, pool)
        )
        deadline, blank = now() + options.time_limit, start.tiles.index(0)
        run = TextbookSearch(pool.token, deadline, goal_cells, start.cols, blank, *kernels)
        try:
            codes = run.iterative_deepening() if algorithm == "idastar" else run.best_first()
            counts, lower_bound = (run.expanded, run.nodes, run.frontier), run.lower_bound
        except MemoryError:
            raise out_of_memory() from None
        finally:
            del run  # so that its memory does not live on in an error's traceback
    if codes is None:
        raise out_of_time(options.time_limit, lower_bound)
    return SearchResult(domain.moves(start, codes), *counts)


def compare(problem: Problem) -> Iterator[dict[str, Any]]:
    """Run each algorithm with each heuristic. One that meets a limit gives a message."""
    pairs = [(each, name) for each in ("astar", "idastar") for name in get_args(Heuristic)]
    for algorithm, heuristic in [("bfs", None), *pairs]:
        row: dict[str, Any] = {"algorithm": algorithm, "heuristic": heuristic}
        try:
            found = search(problem, algorithm, heuristic or "manhattan")
        except LimitError as error:
            yield row | {"message": str(error)}
        else:
            counts = {name: getattr(found, name) for name in ("expanded", "nodes", "frontier")}
            yield row | {"length": len(found.moves), **counts}
