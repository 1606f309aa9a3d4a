from typing import final

from fastpuzzle._core import Search
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._search.ida import Kernel

@final
class TileKernel(Kernel):
    def __new__(
        cls,
        token: CancelToken,
        budget: int,
        rows: int,
        cols: int,
        goal_blank: int,
        counts_steps: bool,
    ) -> TileKernel: ...

@final
class ExactKernel(Kernel):
    def __new__(cls, token: CancelToken, budget: int, table: Search, cells: int) -> ExactKernel: ...
