"""Reviewing a game: each move is judged by the fewest moves that remain before it and after it."""

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from fastpuzzle._engine.domain import Problem
from fastpuzzle._engine.moves import play_legally, unproven
from fastpuzzle._engine.notation import Played
from fastpuzzle._engine.solve import watched_path
from fastpuzzle._model.errors import LimitError, UnsolvableError
from fastpuzzle._model.options import REVIEW_TIME_LIMIT
from fastpuzzle._model.solution import Solution
from fastpuzzle._runtime.cancel import now
from fastpuzzle._runtime.threads import ThreadPool

_LAST_POSITIONS = 1000  # are kept for the pass from the end, as those of a large board are large


@dataclass(frozen=True)
class ReviewedMove:
    """One move of a game, and how good it was. Every number is proven, or else is None.

    Attributes:
        move: a pair (from, to), a tile, or a direction if the notation has directions.
        verdict: "best" if it begins a shortest solution, "wasted" if it does not, or "fatal". It is
            "lost" if the goal was out of reach already, and "unjudged" if a search met a limit.
        remaining: the fewest moves to the goal after it.
        wasted: how many moves longer it makes the game, against the best move.
        fatal: it put the goal out of reach.
        better: a move to play in place of a wasted or fatal one, unless the game was won already.
    """

    __module__ = "fastpuzzle"

    move: tuple[int, int] | int | str
    verdict: Literal["best", "wasted", "fatal", "lost", "unjudged"]
    remaining: int | None
    wasted: int | None
    fatal: bool
    better: tuple[int, int] | int | str | None


class Standing(NamedTuple):
    """What is known of one position of a game."""

    remaining: int | None = None
    is_solvable: bool | None = None
    lower_bound: int = 0
    other_move: Solution[Any] | None = None  # begins the best solution found, and was not played

    @property
    def is_settled(self) -> bool:
        return self.remaining is not None or self.is_solvable is False


def review(problem: Problem, moves: object) -> list[ReviewedMove]:
    """Judge the moves that a user gave. Raises IllegalMoveError."""
    return Review(problem, play_legally(problem, moves)).moves


class Review:
    """Solves the positions of a game from its start on, and then from its end back.

    Each of the two passes has the time limit, and ends at a position that it cannot settle.

    Attributes:
        standings: one for the start, and one after each move.
        moves: the verdict on each move.
        is_won: the game ends at the goal.
    """

    def __init__(self, problem: Problem, game: Played) -> None:
        domain, start, options = self._problem = problem
        codes = game.codes
        self._played, self.is_won = domain.decode(codes), domain.is_goal(game.end)
        self._limits = options.limits._replace(
            time_limit=options.given.get("time_limit", REVIEW_TIME_LIMIT)
        )
        self.standings = [Standing()] * (len(self._played) + 1)
        with ThreadPool(options.threads) as pool:
            self._settle(enumerate(domain.walk(start, codes)), pool)
            if not all(standing.is_settled for standing in self.standings):
                last = deque(enumerate(domain.walk(start, codes)), _LAST_POSITIONS)
                self._settle((position for position in reversed(last) if position[0]), pool)
        listed, self.moves = domain.notation.as_list, list[ReviewedMove]()
        steps = zip(listed(unproven(problem, codes)), pairwise(self.standings), strict=True)
        for move, (before, after) in steps:
            other = before.other_move and listed(before.other_move)[0]
            self.moves.append(_judged(move, other, before, after))

    def as_json(self) -> dict[str, Any]:
        return {
            "status": "reached" if self.is_won else "not reached",
            "shortest": self.standings[0].remaining,
            "remaining": self.standings[-1].remaining,
            "review": list(map(vars, self.moves)),
        }

    def _settle(self, positions: Iterable[tuple[int, Any]], pool: ThreadPool) -> None:
        """A game that follows the solution of its last position needs no new search."""
        domain, deadline = self._problem.domain, now() + self._limits.time_limit
        route, route_start = deque[Any](), None
        for index, state in positions:
            if self.standings[index].is_settled:
                continue
            pool.token.check()
            here = self._problem._replace(start=state)
            if index == route_start:
                standing = Standing(len(route), True)
            else:
                standing, codes = self._search(here, max(0, deadline - now()), pool)
                route = deque(domain.decode(codes))
            if route and index < len(self._played):
                if (move := route.popleft()) == self._played[index]:
                    route_start = index + 1
                else:
                    standing = standing._replace(other_move=unproven(here, domain.encode([move])))
            self.standings[index] = standing
            if standing.is_solvable is False:
                self.standings[index:] = [standing] * (len(self.standings) - index)
            if not standing.is_settled or now() > deadline:
                return

    def _search(self, here: Problem, seconds: float, pool: ThreadPool) -> tuple[Standing, bytes]:
        """Return what a search shows, and the best solution that it found."""
        if (codes := here.domain.look_up(here.start)) is not None:
            return Standing(here.domain.length(codes), True), codes
        try:
            path = watched_path(here, self._limits._replace(time_limit=seconds), pool)
        except UnsolvableError:
            return Standing(None, False), b""
        except LimitError as error:
            if error.best is None:
                return Standing(None, None, error.lower_bound), b""
            length = len(error.best) if error.best.optimal else None
            return Standing(length, True, error.lower_bound), error.best.codes
        return Standing(here.domain.length(path.codes), True), path.codes


def _judged(move: Any, other: Any, before: Standing, after: Standing) -> ReviewedMove:
    if before.is_solvable is False:
        return ReviewedMove(move, "lost", None, None, False, None)
    if before.is_solvable and after.is_solvable is False:
        return ReviewedMove(move, "fatal", None, None, True, other)
    if before.remaining is None or after.remaining is None:
        return ReviewedMove(move, "unjudged", after.remaining, None, False, None)
    if wasted := 1 + after.remaining - before.remaining:
        return ReviewedMove(move, "wasted", after.remaining, wasted, False, other)
    return ReviewedMove(move, "best", after.remaining, 0, False, None)
