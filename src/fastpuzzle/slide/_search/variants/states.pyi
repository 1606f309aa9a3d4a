from typing import final

from fastpuzzle._core import AbstractSpace

@final
class StateIndex:
    def __new__(cls, space: AbstractSpace, places: int) -> StateIndex: ...
    @property
    def size(self) -> int: ...
