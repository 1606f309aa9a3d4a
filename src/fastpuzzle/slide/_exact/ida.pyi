from typing import final

from fastpuzzle._shared.arrays import Int64, UInt16
from fastpuzzle._shared.ledger import Ledger
from fastpuzzle._shared.stop import Stop
from fastpuzzle.slide._exact.plan import SearchPlan

@final
class PatternSearch:
    def __new__(cls, plan: SearchPlan) -> PatternSearch: ...
    @property
    def plan(self) -> SearchPlan: ...
    def solve(
        self,
        homes: UInt16,
        rows: Int64,
        ledger: Ledger,
        stop: Stop,
        budget: int,
        row_budget: int = ...,
    ) -> tuple[int, int]: ...

@final
class Sweep:
    def __new__(
        cls, plan: SearchPlan, homes: UInt16, bound: int, expected: int, stop: Stop, deadline: float
    ) -> Sweep: ...
    @property
    def nodes(self) -> int: ...
    @property
    def timed_out(self) -> bool: ...
    def work(self) -> None: ...
    def solution(self) -> bytes | None: ...
