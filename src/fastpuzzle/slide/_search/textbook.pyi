from typing import final

from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._search.ida import Kernel

@final
class TextbookSearch:
    def __new__(
        cls,
        token: CancelToken,
        deadline: float,
        goal_cells: bytes,
        cols: int,
        blank: int,
        *kernels: Kernel,
    ) -> TextbookSearch: ...
    @property
    def expanded(self) -> int: ...
    @property
    def nodes(self) -> int: ...
    @property
    def frontier(self) -> int: ...
    @property
    def lower_bound(self) -> int: ...
    def iterative_deepening(self) -> bytes | None: ...
    def best_first(self) -> bytes | None: ...
