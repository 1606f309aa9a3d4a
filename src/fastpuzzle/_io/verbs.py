"""Replying to one request. The pipe and the HTTP server both answer through here."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

from fastpuzzle._engine.domain import COUNT_COLUMNS, PATHS_COLUMN, DomainType
from fastpuzzle._engine.grading import grade
from fastpuzzle._engine.moves import play_legally, unproven
from fastpuzzle._engine.paths import count_solutions, shortest_paths
from fastpuzzle._engine.review import Review
from fastpuzzle._engine.solve import solve
from fastpuzzle._io.json_values import as_json
from fastpuzzle._io.request import PREVIOUS, Request
from fastpuzzle._io.tasks import free_prefix
from fastpuzzle._model.errors import (
    InvalidInputError,
    as_puzzle_error,
    brief,
    out_of_memory,
    status_of,
)
from fastpuzzle._model.grade import GradeColumns
from fastpuzzle._model.results import RESULT_COLUMNS
from fastpuzzle._runtime.threads import ThreadPool

Members: TypeAlias = dict[str, Any]


class Verb(NamedTuple):
    """One thing that a request can ask for.

    Attributes:
        answer: gives the results by name. Its docstring describes the verb to users.
        results: the names that every reply has, in order. The first is that of the outcome.
    """

    answer: Callable[[Request], Members]
    results: tuple[str, ...]

    def failure(self, cause: Exception) -> Members:
        error = out_of_memory() if isinstance(cause, MemoryError) else as_puzzle_error(cause)
        outcome = status_of(error) if self.results[0] == "status" else "invalid"
        return dict.fromkeys(self.results) | {self.results[0]: outcome, "message": str(error)}


def _solve(request: Request) -> Members:
    """Find a shortest solution."""
    problem = request.problem()
    solution, notation = solve(problem, request.previous(problem)), problem.domain.notation
    moves = notation.as_json(solution)
    return {
        "status": "optimal" if solution.optimal else "unproven",
        "length": len(solution),
        "moves": moves if isinstance(moves, list) else notation.tokens(solution),
    } | ({PATHS_COLUMN: count_solutions(problem)} if problem.options.counts_solutions else {})


def _grade(request: Request) -> Members:
    """Grade an answer."""
    options, start, submission = request.parts(has_moves=True)
    return asdict(grade(request.domain_type, start, submission, options))


def _review(request: Request) -> Members:
    """Judge each move of a game."""
    options, start, moves = request.parts(has_moves=True)
    problem = request.domain_type.parse(start, options)
    return Review(problem, play_legally(problem, moves)).as_json()


def _best_moves(request: Request) -> Members:
    """List every move that begins a shortest solution."""
    domain, _, options = problem = request.problem()
    with ThreadPool(options.threads) as pool:
        paths = shortest_paths(problem, pool)
        firsts = [unproven(problem, domain.encode([move])) for move in paths.first_moves()]
    moves = [domain.notation.as_list(first)[0] for first in firsts]
    return {"status": "optimal", "best_moves": moves}


def _generate(request: Request) -> Members:
    """Deal random problems. Each of them is a request that solve takes."""
    names, *rows = chain.from_iterable(request.domain_type.generate_with_lists(*request.sampling()))
    problems = [dict(zip(names, row, strict=True)) for row in rows]
    for problem in problems:
        problem |= {name: int(problem[name]) for name in COUNT_COLUMNS if name in problem}
    return {"status": "generated", "problems": problems}


def _advise(request: Request) -> Members:
    """Choose the next moves in a level with hidden balls."""
    options, start, _ = request.parts()
    seed = request.members.get("seed")
    _, advice = request.domain_type.advise(start, options, 0 if seed is None else seed)
    return {"status": "advised"} | asdict(advice)


_VERBS = {
    "solve": Verb(_solve, RESULT_COLUMNS),
    "grade": Verb(_grade, GradeColumns._fields),
    "review": Verb(_review, ("status", "shortest", "remaining", "review", "message")),
    "best-moves": Verb(_best_moves, ("status", "best_moves", "message")),
    "generate": Verb(_generate, ("status", "problems", "message")),
}
_ADVISE = {"advise": Verb(_advise, ("status", "moves", "chance", "uncovers", "message"))}


def verbs_of(domain_type: DomainType) -> Mapping[str, Verb]:
    return _VERBS | _ADVISE if domain_type.usage.has_hidden_pieces else _VERBS


def results_of(request: Request, verb: Verb) -> Members:
    """Answer a request with this verb, unless it names its own. No request raises an error."""
    try:
        if (name := request.members.get("verb")) is not None:
            verb = _named(name, verbs_of(request.domain_type))
        return dict.fromkeys(verb.results, "") | verb.answer(request)
    except Exception as error:
        return verb.failure(error)


def _named(name: object, verbs: Mapping[str, Verb]) -> Verb:
    if not isinstance(name, str) or name not in verbs:
        raise InvalidInputError(f"verb must be one of {', '.join(verbs)}, not {brief(name)}")
    return verbs[name]


def reply_to(members: Members, results: Members, wanted_prefix: str | None = None) -> str:
    """Write a request and its results as JSON. Results get a prefix if their names are taken."""
    # With `previous`, each reply would hold all before it.
    kept = {key: value for key, value in members.items() if key != PREVIOUS}
    prefix = free_prefix(list(kept), list(results), None)
    if wanted_prefix:
        with suppress(InvalidInputError):  # the request has taken a name with that prefix
            prefix = free_prefix(list(kept), list(results), wanted_prefix)
    return as_json(kept | {prefix + name: value for name, value in results.items()}, is_ascii=True)
