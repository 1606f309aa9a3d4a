from collections.abc import Callable
from typing import final

from fastpuzzle._shared.arrays import UInt8
from fastpuzzle._shared.crew import Crew
from fastpuzzle._shared.stop import Stop
from fastpuzzle.slide._exact.pattern import PatternIndex

@final
class Filling:
    def __new__(
        cls, layout: PatternIndex, goal_cells: tuple[int, ...], goal_blank: int
    ) -> Filling: ...
    def run(self, crew: Crew, progress: Callable[[float], object]) -> UInt8: ...
    def add_layer(self, stop: Stop) -> None: ...
    def transpose(self, stop: Stop) -> None: ...
