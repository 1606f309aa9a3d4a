"""The dango puzzle: coloured balls on skewers."""

from fastpuzzle.dango._rules import apply, format, is_solvable, legal_moves
from fastpuzzle.dango._solution import DangoSolution
from fastpuzzle.dango._solve import solve, solve_batch

__all__ = ["DangoSolution", "apply", "format", "is_solvable", "legal_moves", "solve", "solve_batch"]
