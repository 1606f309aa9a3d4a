"""Shortest solutions to sliding-tile, dango, Ball Sort and Water Sort puzzles."""

from typing import TYPE_CHECKING

from fastpuzzle import dango, slide, tubes
from fastpuzzle._model.batch import Batch
from fastpuzzle._model.errors import (
    IllegalMoveError,
    InvalidInputError,
    LimitError,
    PuzzleError,
    UnsolvableError,
)
from fastpuzzle._model.solution import Solution
from fastpuzzle._names import keep_old_pickles_loading

__all__ = [
    "Analysis",
    "Batch",
    "DangoSolution",
    "Distances",
    "Grade",
    "Grades",
    "IllegalMoveError",
    "InvalidInputError",
    "LimitError",
    "PuzzleError",
    "SlideSolution",
    "Solution",
    "Stacks",
    "Summary",
    "TubesLevel",
    "TubesSolution",
    "UnsolvableError",
    "dango",
    "grade_file",
    "slide",
    "solve_dango",
    "solve_dango_batch",
    "solve_file",
    "solve_slide",
    "solve_slide_batch",
    "solve_tubes",
    "solve_tubes_batch",
    "tubes",
]
__version__ = "2.0.0"

keep_old_pickles_loading()

if TYPE_CHECKING:
    from fastpuzzle._file_verbs import grade_file, solve_file
    from fastpuzzle._io.summary import Summary
    from fastpuzzle._model.analysis import Analysis, Distances
    from fastpuzzle._model.grade import Grade, Grades
    from fastpuzzle._stacks.encoding import Stacks
    from fastpuzzle.dango import DangoSolution
    from fastpuzzle.dango import solve as solve_dango
    from fastpuzzle.dango import solve_batch as solve_dango_batch
    from fastpuzzle.slide import SlideSolution
    from fastpuzzle.slide import solve as solve_slide
    from fastpuzzle.slide import solve_batch as solve_slide_batch
    from fastpuzzle.tubes import TubesLevel, TubesSolution
    from fastpuzzle.tubes import solve as solve_tubes
    from fastpuzzle.tubes import solve_batch as solve_tubes_batch
else:
    from fastpuzzle._names import lazy_names

    __getattr__, __dir__ = lazy_names(
        __name__,
        {
            "_stacks.encoding": ["Stacks"],
            "_file_verbs": ["solve_file", "grade_file"],
            "_model.grade": ["Grade", "Grades"],
            "_io.summary": ["Summary"],
            "_model.analysis": ["Analysis", "Distances"],
            "dango": ["DangoSolution", "solve_dango=solve", "solve_dango_batch=solve_batch"],
            "slide": ["SlideSolution", "solve_slide=solve", "solve_slide_batch=solve_batch"],
            "tubes": [
                *("TubesLevel", "TubesSolution"),
                *("solve_tubes=solve", "solve_tubes_batch=solve_batch"),
            ],
        },
    )
