"""The dango puzzle: coloured balls on skewers."""

from typing import TYPE_CHECKING

__all__ = [
    "DangoSolution",
    "all_solutions",
    "analyze",
    "apply",
    "best_moves",
    "count_solutions",
    "distances",
    "format",
    "generate",
    "is_solvable",
    "legal_moves",
    "solve",
    "solve_batch",
]

if TYPE_CHECKING:
    from fastpuzzle.dango._analyze import analyze, distances
    from fastpuzzle.dango._generate import generate
    from fastpuzzle.dango._paths import all_solutions, best_moves, count_solutions
    from fastpuzzle.dango._rules import apply, format, is_solvable, legal_moves
    from fastpuzzle.dango._solution import DangoSolution
    from fastpuzzle.dango._solve import solve, solve_batch
else:
    from fastpuzzle._shared.lazy import lazy_names

    __getattr__, __dir__ = lazy_names(
        __name__,
        {
            "_analyze": ["analyze", "distances"],
            "_generate": ["generate"],
            "_paths": ["all_solutions", "best_moves", "count_solutions"],
            "_rules": ["apply", "format", "is_solvable", "legal_moves"],
            "_solution": ["DangoSolution"],
            "_solve": ["solve", "solve_batch"],
        },
    )
