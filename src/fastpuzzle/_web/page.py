"""What the page asks the server, as it knows no rules itself. These verbs are not public.

Each request has a problem, and the `moves` that have been played from its start. Stacks are listed
from the bottom. A reply has a `scene` for the player's views, unless the problem is invalid.
"""

from contextlib import suppress
from typing import Any

from fastpuzzle._draw import html
from fastpuzzle._draw.colours import colours_of, palette
from fastpuzzle._engine import remarks
from fastpuzzle._engine.deal import deal
from fastpuzzle._engine.domain import Problem
from fastpuzzle._engine.notation import Played
from fastpuzzle._engine.review import Review
from fastpuzzle._engine.solve import suggest
from fastpuzzle._io.request import Request
from fastpuzzle._io.verbs import Members, Verb
from fastpuzzle._model.errors import LimitError
from fastpuzzle._model.options import Options
from fastpuzzle._model.solution import standing_of
from fastpuzzle._web import caps
from fastpuzzle._web.openapi import schema_of
from fastpuzzle._web.upload import options_for_files

_DEFAULTS = {"time_limit": 5, "bottom_first": True, "count_from": 1}
_MAX_MOVES = 20_000


def page_options(options: Options) -> Options:
    return options.replace(**{k: v for k, v in _DEFAULTS.items() if k in options.declared})


def setup(options: dict[str, Options]) -> Members:
    """List the colours to paint with, and each puzzle's options for a file."""
    names, marks = palette(), list[str]()
    for name in names:  # as in P for purple, and Pk for pink
        marks.append(name[0].upper() + name[-1] * (name[0].upper() in marks))
    return {
        "palette": list(map(html.look, names, marks, colours_of(names))),
        "maxFileBytes": caps.MAX_FILE_BYTES,
        "fileOptions": {
            puzzle: {name: schema_of(option) for name, option in options_for_files(each).items()}
            for puzzle, each in options.items()
        },
    }


def _game(request: Request) -> tuple[Problem, Played]:
    """Play the moves, up to the first illegal one."""
    options, start, moves = request.parts(has_moves=True)
    problem = request.domain_type.parse(start, options)
    return problem, problem.domain.notation.play(problem.start, moves)


def _scene(problem: Problem, codes: bytes, standing: str = "", mistakes: Any = None) -> Members:
    domain, start, _ = problem
    if domain.length(codes) > _MAX_MOVES:
        raise LimitError(f"the page shows at most {_MAX_MOVES:,} moves")
    return domain.scene(start, codes).as_json() | {"standing": standing, "mistakes": mistakes or {}}


def _check(request: Request) -> Members:
    """Play the moves, and tell whether the goal can still be reached."""
    problem, game = _game(request)
    domain, results = problem.domain, {"status": "undecided"}
    with suppress(LimitError):
        if domain.is_solvable(game.end, problem.options.limits):
            results = {"status": "solved" if domain.is_goal(game.end) else "solvable"}
        else:
            results = {"status": "unsolvable", "message": domain.explain_unsolvable(game.end)}
    if game.why_illegal:
        results = {"status": "illegal", "message": game.why_illegal}
    return results | {"scene": _scene(problem, game.codes)}


def _solve(request: Request) -> Members:
    """Go on from the moves, without a wait. `route` can come back as `previous`, for a hint."""
    problem, game = _game(request)
    here = problem._replace(start=game.end)
    solution = suggest(here, request.previous(here))
    return {
        "status": "optimal" if solution.optimal else "unproven",
        "scene": _scene(here, solution.codes, standing_of(solution)),
        "route": {"start": solution.start, "moves": solution.moves},
    }


def _advise(request: Request) -> Members:
    options, start, _ = request.parts(has_moves=True)
    problem, advice = request.domain_type.advise(start, options, 0)
    aim = "the goal" if advice.uncovers is None else "the next hidden colour"
    standing = f"up to {aim}; winnable for {advice.chance:.0%} of our guesses at the colours"
    codes = problem.domain.encode(advice.moves)
    return {"status": "advised", "scene": _scene(problem, codes, standing)}


def _review(request: Request) -> Members:
    problem, game = _game(request)
    options = problem.options.replace(time_limit=problem.options.time_limit / 2)  # for two passes
    words = remarks.for_player(Review(problem._replace(options=options), game))
    return {"status": "reviewed", "scene": _scene(problem, game.codes, *words)}


def _deal(request: Request) -> Members:
    problem = deal(request.domain_type, *request.sampling()[1:])
    return {"status": "dealt", "problem": problem.facts()}


_RESULTS = "status", "scene", "message"
VERBS = {
    "check": Verb(_check, _RESULTS),
    "solve": Verb(_solve, _RESULTS),
    "advise": Verb(_advise, _RESULTS),
    "review": Verb(_review, _RESULTS),
    "deal": Verb(_deal, ("status", "problem", "message")),
}
