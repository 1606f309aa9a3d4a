"""The OpenAPI document. The options in it come from their declarations."""

from typing import Any, TypeAlias

import fastpuzzle
from fastpuzzle._engine.domain import PATHS_COLUMN
from fastpuzzle._io.request import Request
from fastpuzzle._io.verbs import Verb, verbs_of
from fastpuzzle._model.option import Choice, Option, Switch
from fastpuzzle._web import caps

Schema: TypeAlias = dict[str, Any]


def _typed(types: str, description: str) -> Schema:
    return {"type": types.split(), "description": description}


_START = _typed("string array", "The position, as text or as lists.")
_GOAL = _typed(
    "string array null", "The position to reach. A board's may be a name, such as first."
)
_LENGTHS = "integer string null"
_SAMPLING = {
    "length": _typed(_LENGTHS, 'The shortest solution has so many moves. "10-20" is a range.'),
    "unique": _typed("boolean null", "Allow no repeats."),
    "seed": _typed("integer null", "The same seed gives the same results."),
    "exclude": _typed("array null", "The problems to leave out."),
    "walk": _typed(_LENGTHS, "Make so many random moves from the goal."),
    "start": _typed("string array null", "The position to begin from."),
    "difficulty": _typed("boolean null", "Add the share of simple random plays that get stuck."),
}
_COUNT = _typed("integer null", "How many problems.") | {"maximum": caps.MAX_JSON_ROWS}
_PREVIOUS = _typed("object array string null", "An earlier reply, for hints that never loop.")
_MOVES = _typed("string array", "The moves that were played.")

# For each verb: the roles of the options that it takes, and its other keys.
_COMMON_ROLES = "goal", "problem", "moves", "limit", "tables"
_KEYS: dict[str, tuple[tuple[str, ...], Schema]] = {
    "solve": (("method", "count"), {"start": _START, "previous": _PREVIOUS}),
    "grade": ((), {"start": _START, "moves": _MOVES}),
    "review": ((), {"start": _START, "moves": _MOVES}),
    "best-moves": ((), {"start": _START}),
    "generate": (("set", "count"), {"n": _COUNT}),
    "advise": ((), {"start": _START, "seed": _SAMPLING["seed"]}),
}
_RESULTS = {
    "status": _typed("string", "The outcome. It is invalid, unsolvable or limit on a failure."),
    "verdict": _typed("string", "How good the answer is, such as shortest, longer or illegal."),
    "length": _typed("integer null", "The number of moves."),
    "moves": _typed("array null", "Tiles, directions, or pairs of stacks that count from 0."),
    "best_moves": _typed("array null", "Every move that begins a shortest solution."),
    "shortest": _typed("integer null", "The fewest moves from the start."),
    "remaining": _typed("integer null", "The fewest moves from where the given moves end."),
    "illegal_at": _typed("integer null", "The index of the first illegal move."),
    "review": _typed("array null", "For each move: its verdict, and any better move."),
    "problems": _typed("array null", "Each is a request that solve takes."),
    "chance": _typed("number null", "The share of sampled fillings that stay solvable."),
    "uncovers": _typed("integer null", "The index of the tube whose hidden ball is uncovered."),
    "message": _typed("string", "Why there is no result. It is empty if all went well."),
    PATHS_COLUMN: _typed("integer", "The number of shortest solutions, with count_solutions."),
}
_REFUSALS = {
    "400": "The body is not a JSON object, or a list of objects.",
    "401": "The token is missing or wrong.",
    "403": "The Host or Origin header is foreign.",
    "408": "The body came too slowly.",
    "413": "The body, the number of rows or the reply is too large.",
    "422": "The time limit is too long.",
    "503": "The server is busy, or the work took too long.",
}
_TYPES = {"INTEGER": "integer", "SECONDS": "number"}  # by the placeholder in a flag's help


def schema_of(option: Option[Any]) -> Schema:
    """Describe an option. One without a type takes several, such as a number or a list."""
    if option.role == "goal":
        return _GOAL
    if isinstance(option, Choice):
        return {"enum": list(option.choices), "description": option.help}
    kind = "boolean" if isinstance(option, Switch) else _TYPES.get(option.metavar or "")
    return _typed(kind, option.help) if kind else {"description": option.help}


def document(blanks: list[Request], needs_token: bool) -> Schema:
    """Describe the API of these puzzles, of which each has a request without members."""
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "fastpuzzle",
            "version": fastpuzzle.__version__,
            "description": (
                "A reply is its request with the results added. If the request has a result's "
                "name, all results get the prefix fastpuzzle_. A list of requests gets a list."
            ),
        },
        "paths": {
            f"/api/{blank.domain_type.name}/{name}": {"post": _operation(blank, name, verb)}
            for blank in blanks
            for name, verb in verbs_of(blank.domain_type).items()
        },
        "components": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
        "security": [{"token": []}] * needs_token,
    }


def _operation(blank: Request, name: str, verb: Verb) -> Schema:
    domain_type, (roles, keys) = blank.domain_type, _KEYS[name]
    options = (o for o in blank.options.declared.values() if o.role in (*_COMMON_ROLES, *roles))
    if name == "generate":
        keys = keys | {key: _SAMPLING[key] for key in domain_type.usage.all_sampling}
    keys = keys | {o.name: schema_of(o) for o in options}
    counts = [PATHS_COLUMN] * (name == "solve" and "count_solutions" in keys)
    results = {result: _RESULTS[result] for result in (*verb.results, *counts)}
    refusal = _json({"type": "object", "properties": {"message": {"type": "string"}}})
    return {
        "operationId": f"{domain_type.name}-{name}",
        "tags": [domain_type.name],
        "summary": verb.answer.__doc__ or name,
        "requestBody": {"required": True, **_one_or_many(keys)},
        "responses": {"200": {"description": "The reply.", **_one_or_many(results)}}
        | {status: {"description": why, **refusal} for status, why in _REFUSALS.items()},
    }


def _one_or_many(properties: Schema) -> Schema:
    one = {"type": "object", "properties": properties}
    return _json({"oneOf": [one, {"type": "array", "items": one, "maxItems": caps.MAX_JSON_ROWS}]})


def _json(schema: Schema) -> Schema:
    return {"content": {"application/json": {"schema": schema}}}
