"""Small problems of every puzzle, each with what the reference says of it."""

import inspect
import json
import random
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache

import pytest
import reference
from helpers import problem_of

import fastpuzzle as fp
from fastpuzzle._registry import PUZZLES, domain_type_of
from fastpuzzle.cli import fastpuzzle_command

every_puzzle = pytest.mark.parametrize("puzzle", PUZZLES)


def listed(position):
    return list(map(list, position))


def through_json(value):
    return json.loads(json.dumps(value))


@dataclass(frozen=True, repr=False)
class Case:
    """A start among the positions that a problem of the reference can reach."""

    puzzle: str
    problem: reference.Problem
    steps: dict  # for each position, the position after each legal move
    distance: dict  # to the goal, for the positions that can reach it
    position: tuple

    @classmethod
    def of(cls, puzzle, problem):
        steps, before, queue = {}, defaultdict(list), [problem.start]
        for position in queue:
            if position not in steps:
                steps[position] = dict(problem.rules(position))
                for after in steps[position].values():
                    before[after].append(position)
                    queue.append(after)
        queue = list(filter(problem.is_goal, steps))
        distance = dict.fromkeys(queue, 0)
        for position in queue:
            for earlier in before[position]:
                if earlier not in distance:
                    distance[earlier] = distance[position] + 1
                    queue.append(earlier)
        return cls(puzzle, problem, steps, distance, problem.start)

    def __repr__(self):
        return f"<{self.puzzle} {self.start} {self.keywords}>"

    # What the reference says

    @property
    def start(self):
        return listed(self.position)

    @property
    def length(self):
        """That of a shortest solution, or None."""
        return self.distance.get(self.position)

    @property
    def status(self):
        return "unsolvable" if self.length is None else "optimal"

    @property
    def legal_moves(self):
        return list(self.steps[self.position])

    @property
    def illegal_moves(self):
        return [move for move in self.problem.words if move not in self.steps[self.position]]

    @property
    def best_moves(self):
        return [move for move in self.legal_moves if self.after([move]).length == self.length - 1]

    @property
    def moves(self):
        """The first shortest solution, or None."""
        return None if self.length is None else next(self.solutions())

    def solutions(self):
        return reference.shortest_paths(
            self.position, self.distance, lambda position: self.steps[position].items()
        )

    def count_solutions(self):
        @cache
        def count(position):
            case = self.at(position)
            return sum(count(case.after([move]).position) for move in case.best_moves) or 1

        return count(self.position)

    def states(self, moves):
        return [self.after(moves[:count]).start for count in range(len(moves) + 1)]

    def text(self, moves):
        return " ".join(self.problem.words[move] for move in moves)

    # Other starts, with the same goal and options

    def at(self, position):
        return replace(self, position=reference.frozen(position))

    def after(self, moves):
        position = self.position
        for move in moves:
            position = self.steps[position][move]
        return self.at(position)

    def others(self, count):
        return list(map(self.at, random.Random(count).choices(list(self.steps), k=count)))

    # Asking the package

    @property
    def module(self):
        return getattr(fp, self.puzzle)

    @property
    def keywords(self):
        goal = self.problem.goal
        return self.problem.options | ({} if goal is None else {"goal": listed(goal)})

    def parsed(self):
        return problem_of(self.puzzle, self.start, **self.keywords)

    def call(self, verb, *arguments, **more):
        """Call a public function, with those of the problem's keywords that it has."""
        function = getattr(self.module, verb)
        names = set(inspect.signature(function).parameters)
        names |= self.problem.options.keys() if "keywords" in names else set()
        keywords = {name: value for name, value in self.keywords.items() if name in names}
        return function(*arguments, **keywords | more)

    def ask(self, verb, *arguments, **more):
        """Ask about the start."""
        return self.call(verb, self.start, *arguments, **more)

    def command(self, name, *arguments, **more):
        """The words of a command, with those of the problem's options that it has."""
        words, options = [self.puzzle, name, *arguments], self.keywords | more
        for flag in fastpuzzle_command.commands[self.puzzle].commands[name].params:
            value = options.get(flag.name)
            if isinstance(value, bool):
                words.append((flag.opts if value else flag.secondary_opts)[0])
            elif value is not None:
                words += [flag.opts[0], value if isinstance(value, str) else json.dumps(value)]
        return words


@cache
def _case(puzzle, seed):
    return Case.of(puzzle, reference.MAKERS[puzzle](random.Random(f"{puzzle} {seed}")))


def cases(puzzle, count=40):
    """Some may be unsolvable, or solved already."""
    return [_case(puzzle, seed) for seed in range(count)]


def solvable(puzzle, count=12):
    """Each needs two moves or more."""
    found = [case for case in cases(puzzle) if (case.length or 0) > 1][:count]
    assert len(found) == count, f"the maker of {puzzle} gives too few problems that take two moves"
    return found


def puzzles_with(has_it):
    """Run a test for the puzzles whose domain type passes `has_it`."""
    return pytest.mark.parametrize("puzzle", [p for p in PUZZLES if has_it(domain_type_of(p))])
