from collections.abc import Callable
from typing import final

from fastpuzzle._model import UInt8
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle.slide._search.pdb.index import PatternIndex

@final
class PatternBuilder:
    def __new__(
        cls, layout: PatternIndex, goal_cells: tuple[int, ...], goal_blank: int
    ) -> PatternBuilder: ...
    def run(self, pool: ThreadPool, progress: Callable[[float], object]) -> UInt8: ...
    def add_layer(self, token: CancelToken) -> None: ...
    def transpose(self, token: CancelToken) -> None: ...
