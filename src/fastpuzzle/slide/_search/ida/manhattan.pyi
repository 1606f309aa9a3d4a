from typing import final

from fastpuzzle._model import UInt32
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._search.ida import Kernel

@final
class ManhattanKernel(Kernel):
    def __new__(
        cls,
        token: CancelToken,
        budget: int,
        rows: int,
        cols: int,
        goal_blank: int,
        automaton: UInt32,
    ) -> ManhattanKernel: ...
