from typing import final

from fastpuzzle._shared.arrays import Int64, UInt16, UInt32
from fastpuzzle._shared.ledger import Ledger
from fastpuzzle._shared.stop import Stop

@final
class ManhattanSearch:
    def __new__(
        cls, rows: int, cols: int, goal_blank: int, automaton: UInt32
    ) -> ManhattanSearch: ...
    def solve(
        self, homes: UInt16, rows: Int64, ledger: Ledger, stop: Stop, budget: int
    ) -> tuple[int, int]: ...
