"""The work of `play`."""

from collections import deque
from collections.abc import Callable
from typing import Any

import click

from fastpuzzle._engine.domain import Problem
from fastpuzzle._engine.moves import unproven
from fastpuzzle._engine.notation import Played
from fastpuzzle._engine.solve import suggest
from fastpuzzle._model.errors import (
    InvalidInputError,
    LimitError,
    PuzzleError,
    UnsolvableError,
    plural,
)
from fastpuzzle._model.solution import Solution
from fastpuzzle.cli.keys import Entry, entries
from fastpuzzle.cli.terminal import reporting, show

_HELP = "Other commands: hint, undo, solve, quit."
_LOST = "You can no longer win from here; undo takes a move back."
_SECONDS_TO_JUDGE = 2.0  # whether a player's move has lost the game


class Game:
    def __init__(self, problem: Problem) -> None:
        self._problem, self._domain = problem, problem.domain
        self._notation = problem.domain.notation
        self._history = [(problem.start, b"")]  # each state, with the codes of the move to it
        self._best = self._latest = suggest(problem)
        if not len(self._best):
            raise InvalidInputError("this position is already solved, so there is nothing to play")
        # What remains of the latest suggestion, and from which state. Following it needs no search.
        self._route = problem.start, deque(self._notation.tokens(self._best))
        self.is_over = False

    @property
    def state(self) -> Any:
        return self._history[-1][0]

    @property
    def moves(self) -> int:
        return len(self._history) - 1

    def answer(self, entry: Entry) -> str:
        """Act on what the player entered, and say what came of it."""
        text = entry.text
        commands = {"hint": self._hint, "undo": self._undo, "solve": self._solve, "quit": self.quit}
        shortcuts = {name[0]: command for name, command in commands.items()} | {"exit": self.quit}
        try:
            if entry.is_arrow:
                played = self._notation.play_arrow(self.state, text)
                return "Nothing can move that way." if played is None else self._move(played)
            command = (commands | shortcuts).get(text.lower())
            if command and not self._notation.is_move(text):
                return command()
            return self._move(self._notation.play_typed(self.state, text))
        except UnsolvableError:
            return _LOST
        except LimitError as error:
            return f"No answer in time: {error}."
        except PuzzleError as error:
            return f"{error}. {_HELP}"

    def quit(self) -> str:
        self.is_over = True
        return f"Stopped after {plural(self.moves, 'move')}."

    def _move(self, played: Played) -> str:
        domain, why_illegal = self._domain, played.why_illegal
        tokens = self._notation.tokens(unproven(self._here, played.codes))
        for token, move in zip(tokens, domain.decode(played.codes), strict=True):
            (origin, route), codes = self._route, domain.encode([move])
            state = domain.after(self.state, move)
            if origin == self.state and route[0] == token:
                route.popleft()
                self._route = state, route
            # A move may only carry on the last one, as a further tile of the same push does.
            if self.moves and domain.length(self._history[-1][1] + codes) == 1:
                codes = self._history.pop()[1] + codes
            self._history.append((state, codes))
            if domain.is_goal(state):
                self.is_over = True
                count = plural(self.moves, "move")
                return f"Congratulations! Solved in {count}; {_rated(self._best)}."
        replies = [f"That move is illegal: {why_illegal}."] if why_illegal else []
        return " ".join(replies + [_LOST] * (len(tokens) > 0 and self._is_lost()))

    def _is_lost(self) -> bool:
        limits = self._problem.options.limits
        limits = limits._replace(time_limit=min(limits.time_limit, _SECONDS_TO_JUDGE))
        try:
            return self._route[0] != self.state and not self._domain.is_solvable(self.state, limits)
        except LimitError:
            return False

    @property
    def _here(self) -> Problem:
        return self._problem._replace(start=self.state)

    def _undo(self) -> str:
        if not self.moves:
            return "There is nothing to undo."
        self._history.pop()
        return "Undone, but you still cannot win." if self._is_lost() else "Undone."

    def _way_home(self) -> deque[str]:
        if self._route[0] != self.state:
            self._latest = suggest(self._here, self._latest)
            self._route = self.state, deque(self._notation.tokens(self._latest))
        return self._route[1]

    def _hint(self) -> str:
        way = self._way_home()
        return f"Hint: {way[0]} (then {plural(len(way) - 1, 'more move')})"

    def _solve(self) -> str:
        way = self._way_home()
        self.is_over = True
        return f"A solution from here, in {plural(len(way), 'move')}: {' '.join(way)}"


def _rated(best: Solution[Any]) -> str:
    if best.optimal:
        return f"the shortest has {len(best)}"
    return f"the shortest has from {best.lower_bound} to {len(best)}"


def play(read: Callable[[], Problem]) -> None:
    with reporting():
        problem = read()
        game, domain = Game(problem), problem.domain
        with entries() as entered:
            click.echo("\n".join([*domain.heading(), _HELP]))
            shown = None
            while not game.is_over:
                if shown is not game.state:
                    click.echo()
                    show(domain.draw(shown := game.state, beside_goal=True))
                click.echo(f"[{plural(game.moves, 'move')}] {domain.notation.prompt}: ", nl=False)
                entry = next(entered, None)
                reply = "\n" + game.quit() if entry is None else game.answer(entry)
                if game.is_over and shown is not game.state:
                    click.echo()
                    show(domain.draw(game.state))
                if reply:
                    click.echo(reply)
