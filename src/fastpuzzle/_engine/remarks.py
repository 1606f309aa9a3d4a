"""A review in words, for the command line and the player."""

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

from fastpuzzle._engine.review import Review, Standing
from fastpuzzle._model.errors import plural
from fastpuzzle._model.solution import Solution, scene_of

_FATAL = "puts the goal out of reach"


def outcome(review: Review) -> str:
    """Say whether the game reached the goal, and how well."""
    first, length = review.standings[0], len(review.moves)
    if not review.is_won:
        return "the goal is not reached"
    if first.remaining == length:
        return "the goal is reached, by a shortest solution"
    extra = "" if first.remaining is None else f", {length - first.remaining} more than needed"
    return f"the goal is reached{extra}; {outlook(first)}"


def for_player(review: Review) -> tuple[str, dict[int, str]]:
    """Return the standing and the mistakes, as a player shows them."""
    return "; ".join([outcome(review), *unjudged(review)]), mistakes(review, _in_words)


def outlook(standing: Standing) -> str:
    """Say how far the goal is from one position."""
    if standing.remaining is not None:
        return f"the shortest has {standing.remaining}"
    if standing.is_solvable is False:
        return "there is no solution"
    return f"the shortest has at least {standing.lower_bound} (the time limit ran out)"


def _in_words(move: Solution[Any]) -> str:
    return next(scene_of(move).instructions())


def mistakes(review: Review, write: Callable[[Solution[Any]], str]) -> dict[int, str]:
    """Describe each wasted or fatal move, by its index. `write` writes the better move."""
    remarks = {}
    for index, (move, before) in enumerate(zip(review.moves, review.standings, strict=False)):
        if move.wasted or move.fatal:
            harm = f"wastes {plural(move.wasted, 'move')}" if move.wasted else _FATAL
            better = write(before.other_move) if before.other_move else "stop at the goal"
            remarks[index] = f"{harm}; better: {better}"
    return remarks


def unjudged(review: Review) -> Iterator[str]:
    """Name each run of moves that could not be judged."""
    first = 1
    for verdict, moves in groupby(move.verdict for move in review.moves):
        last = first + len(list(moves)) - 1
        if verdict == "unjudged":
            span = f"move {first}" if first == last else f"moves {first} to {last}"
            yield f"{span} could not be judged within the time limit"
        first = last + 1
