from typing import final

from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle.slide._search.suboptimal.instance import Instance
from fastpuzzle.slide._search.suboptimal.ranking import Weights

MAX_WIDTH: int

@final
class LocalBeam:
    def __new__(
        cls,
        instance: Instance,
        weights: Weights,
        width: int,
        max_depth: int,
        token: CancelToken,
        deadline: float,
    ) -> LocalBeam: ...
    @property
    def nodes(self) -> int: ...
    def move_board(self, codes: bytes) -> None: ...
    def move_goal(self, codes: bytes) -> None: ...
    def descend(self, longest_stall: int) -> bytes: ...
    def replace(self, old: bytes, move_cost: int, longest_stall: int) -> bytes: ...
