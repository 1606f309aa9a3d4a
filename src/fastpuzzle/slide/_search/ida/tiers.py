"""The kernels of the plain puzzle: Manhattan distance at first, and then pattern databases."""

from functools import partial
from typing import Any

from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._search import ida
from fastpuzzle._search.escalation import Escalator, Tiers, escalator_for
from fastpuzzle.slide._rules import Shape
from fastpuzzle.slide._search.ida.manhattan import ManhattanKernel
from fastpuzzle.slide._search.ida.pruning import short_automaton

MAX_PDB_CELLS = 25


def manhattan_kernel(shape: Shape, goal_blank: int, token: CancelToken, budget: int) -> ida.Kernel:
    return ManhattanKernel(token, budget, *shape, goal_blank, short_automaton())


def plain_escalator(shape: Shape, goal_blank: int) -> Escalator:
    """Return the escalator for one shape and one cell of the goal's blank."""

    def pattern_tiers() -> Tiers[Any]:
        # Imported here, as the code for tables takes longer to import than an easy board to solve.
        from fastpuzzle.slide._search.ida.pattern_tiers import PatternTiers

        return PatternTiers(shape, goal_blank)

    tiers = pattern_tiers if shape[0] * shape[1] <= MAX_PDB_CELLS else None
    make = partial(Escalator, partial(manhattan_kernel, shape, goal_blank), tiers)
    return escalator_for((shape, goal_blank), make)
