"""Sliding-tile puzzles: numbered tiles and one blank on a grid."""

from fastpuzzle.slide._rules import apply, format, goal, is_solvable, legal_moves
from fastpuzzle.slide._solution import SlideSolution
from fastpuzzle.slide._solve import prepare, solve, solve_batch

__all__ = [
    "SlideSolution",
    "apply",
    "format",
    "goal",
    "is_solvable",
    "legal_moves",
    "solve",
    "solve_batch",
]
