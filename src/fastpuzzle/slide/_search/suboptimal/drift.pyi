from typing import final

from fastpuzzle._model import UInt16
from fastpuzzle._runtime.cancel import CancelToken

@final
class Drift:
    def __new__(
        cls,
        goal_cells: UInt16,
        rows: int,
        cols: int,
        goal_blank: int,
        width: int,
        turn_penalty: int = 0,
    ) -> Drift: ...
    @property
    def nodes(self) -> int: ...
    @property
    def stalls(self) -> int: ...
    def run(
        self, near_enough: int, token: CancelToken, deadline: float
    ) -> tuple[bytes, UInt16]: ...
