from collections.abc import Callable
from typing import final

from fastpuzzle._core import AbstractSpace
from fastpuzzle._model import Int64, UInt8, UInt64
from fastpuzzle._runtime.threads import ThreadPool

@final
class StateIndex:
    def __new__(cls, space: AbstractSpace, places: int) -> StateIndex: ...
    @property
    def size(self) -> int: ...

@final
class AbstractionBuilder:
    def __new__(
        cls, state_index: StateIndex, shifts: UInt64, firsts: Int64, cost: int
    ) -> AbstractionBuilder: ...
    def seed(self, states: UInt64, places: UInt64, depth: int) -> None: ...
    def run(self, pool: ThreadPool, report: Callable[[float], None]) -> UInt8: ...
    def expand_layer(self) -> None: ...
