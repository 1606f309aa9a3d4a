from typing import final

from fastpuzzle._model import UInt16
from fastpuzzle._runtime.cancel import CancelToken

@final
class LineReducer:
    def __new__(
        cls,
        goal_cells: UInt16,
        rows: int,
        cols: int,
        goal_blank: int,
        classes: UInt16 | None = None,
    ) -> LineReducer: ...
    def reduce_to(
        self, max_cells: int, token: CancelToken
    ) -> tuple[bytes, UInt16, tuple[int, int], int]: ...
