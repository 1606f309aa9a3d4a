"""Seeded questions with open cells, repeated labels and pushes, and answers to compare."""

import math
import random
from itertools import groupby

import reference
from helpers import as_grid

from fastpuzzle._search import ida
from fastpuzzle.slide._search.ida.pruning import short_automaton
from fastpuzzle.slide._search.variants.search import AbstractionKernel
from fastpuzzle.slide._search.variants.tiers import AbstractionTiers

METRICS = ("single", "multi")


def random_question(shape, seed, *, max_open=None, colours=None, walk=None, metric="single"):
    """(start, goal). The start is any arrangement, or else so many moves from the goal."""
    chance, cells = random.Random(seed), math.prod(shape)
    colours = colours or chance.choice([cells, chance.randint(2, cells)])
    tiles = range(1, cells)
    solved = [0, *(tiles if colours >= cells else (chance.randint(1, colours) for _ in tiles))]
    chance.shuffle(solved)
    goal = list(solved)
    max_open = chance.choice([0, cells - 1]) if max_open is None else max_open
    for cell in chance.sample(range(cells), chance.randint(max_open // 2, max_open)):
        goal[cell] = "?"
    for cell, label in enumerate(solved):  # a label may repeat only if the goal shows that
        if goal[cell] == "?" and solved.count(label) > 1 and goal.count(label) < 2:
            solved[cell] = 100 + cell
    if max(solved) >= 100 and len(set(solved)) == cells:
        spare = iter(sorted(set(tiles) - set(solved)))
        number = {label: label if label < cells else next(spare) for label in solved}
        solved, goal = [number[t] for t in solved], [number.get(t, t) for t in goal]
    if walk is None:
        return as_grid(chance.sample(solved, cells), shape[1]), as_grid(goal, shape[1])
    board, last = as_grid(solved, shape[1]), ""
    for _ in range(walk):
        barred = {"U": "D", "D": "U", "L": "R", "R": "L", "": ""}[last] + last * (metric == "multi")
        moves = [move for move in reference.SLIDE_RULES[metric](board) if move[0][0] not in barred]
        (last, *_), board = chance.choice(moves)
    return [list(row) for row in board], as_grid(goal, shape[1])


def as_reference(solution):
    """Its moves as (direction, steps, furthest tile)."""
    letters = solution.directions("blank")
    runs = ["".join(run) for _, run in groupby(letters)] if solution.metric == "multi" else letters
    return [(run[0], len(run), tile) for run, tile in zip(runs, solution.moves, strict=True)]


def check_reaches(solution, start, goal):
    end = reference.replay(start, as_reference(solution), reference.SLIDE_RULES[solution.metric])
    assert reference.meets(end, goal)
    assert solution.goal == end
    assert len(solution) == len(solution.moves) == len(solution.states()) - 1


def table_kernel(variant, pool, hard_nodes):
    """With the smallest tables."""
    search, _ = AbstractionTiers(variant).search_of(0, pool)
    return AbstractionKernel(
        pool.token, ida.UNLIMITED, variant, short_automaton(), search, pool, hard_nodes
    )
