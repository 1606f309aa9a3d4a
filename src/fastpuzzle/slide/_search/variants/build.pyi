from collections.abc import Callable
from typing import final

from fastpuzzle._model import Int64, UInt8, UInt64
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle.slide._search.variants.states import StateIndex

@final
class AbstractionBuilder:
    def __new__(
        cls, state_index: StateIndex, shifts: UInt64, firsts: Int64, line_size: int, cost: int
    ) -> AbstractionBuilder: ...
    def seed(self, states: UInt64, places: UInt64, depth: int) -> None: ...
    def run(self, pool: ThreadPool, report: Callable[[float], None]) -> UInt8: ...
    def expand_layer(self) -> None: ...
