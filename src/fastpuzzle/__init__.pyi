from fastpuzzle import dango as dango
from fastpuzzle import hanoi as hanoi
from fastpuzzle import slide as slide
from fastpuzzle import tubes as tubes
from fastpuzzle._engine.review import ReviewedMove as ReviewedMove
from fastpuzzle._file_verbs import grade_file as grade_file
from fastpuzzle._file_verbs import solve_file as solve_file
from fastpuzzle._io.summary import Summary as Summary
from fastpuzzle._model.advice import Advice as Advice
from fastpuzzle._model.analysis import Analysis as Analysis
from fastpuzzle._model.analysis import Distances as Distances
from fastpuzzle._model.batch import Batch as Batch
from fastpuzzle._model.errors import IllegalMoveError as IllegalMoveError
from fastpuzzle._model.errors import InvalidInputError as InvalidInputError
from fastpuzzle._model.errors import LimitError as LimitError
from fastpuzzle._model.errors import PuzzleError as PuzzleError
from fastpuzzle._model.errors import UnsolvableError as UnsolvableError
from fastpuzzle._model.grade import Grade as Grade
from fastpuzzle._model.grade import Grades as Grades
from fastpuzzle._model.solution import Solution as Solution
from fastpuzzle._stacks.encoding import Stacks as Stacks
from fastpuzzle.dango import DangoSolution as DangoSolution
from fastpuzzle.hanoi import HanoiSolution as HanoiSolution
from fastpuzzle.slide import SlideSolution as SlideSolution
from fastpuzzle.slide._courses import SearchResult as SearchResult
from fastpuzzle.tubes import TubesLevel as TubesLevel
from fastpuzzle.tubes import TubesSolution as TubesSolution

__version__: str

solve_slide = slide.solve
solve_slide_batch = slide.solve_batch
solve_dango = dango.solve
solve_dango_batch = dango.solve_batch
solve_tubes = tubes.solve
solve_tubes_batch = tubes.solve_batch
solve_hanoi = hanoi.solve
solve_hanoi_batch = hanoi.solve_batch
