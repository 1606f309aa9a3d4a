"""Shortest solutions to sliding-tile and dango puzzles."""

from typing import TYPE_CHECKING

from fastpuzzle import dango, slide
from fastpuzzle._shared.errors import InvalidInputError, LimitError, PuzzleError, UnsolvableError
from fastpuzzle._shared.results import Batch
from fastpuzzle._shared.solution import Solution
from fastpuzzle.slide import SlideSolution
from fastpuzzle.slide import solve as solve_slide
from fastpuzzle.slide import solve_batch as solve_slide_batch

__all__ = [
    "Analysis",
    "Batch",
    "DangoSolution",
    "Distances",
    "InvalidInputError",
    "LimitError",
    "PuzzleError",
    "SlideSolution",
    "Solution",
    "Summary",
    "UnsolvableError",
    "dango",
    "slide",
    "solve_csv",
    "solve_dango",
    "solve_dango_batch",
    "solve_slide",
    "solve_slide_batch",
]
__version__ = "1.0.0"

if TYPE_CHECKING:
    from fastpuzzle._analysis import Analysis, Distances
    from fastpuzzle._files.solve_csv import solve_csv
    from fastpuzzle._files.summary import Summary
    from fastpuzzle.dango import DangoSolution
    from fastpuzzle.dango import solve as solve_dango
    from fastpuzzle.dango import solve_batch as solve_dango_batch
else:
    from fastpuzzle._shared.lazy import lazy_names

    __getattr__, __dir__ = lazy_names(
        __name__,
        {
            "_files.solve_csv": ["solve_csv"],
            "_files.summary": ["Summary"],
            "_analysis": ["Analysis", "Distances"],
            "dango": ["DangoSolution", "solve_dango=solve", "solve_dango_batch=solve_batch"],
        },
    )
