from typing import final

from fastpuzzle._model import Int64, UInt8, UInt32
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle.slide._search.variants.boundaries import BoundaryKernel
from fastpuzzle.slide._search.variants.shifts import MoveTable
from fastpuzzle.slide._search.variants.states import StateIndex
from fastpuzzle.slide._variant import Variant

@final
class AbstractionSearch:
    def __new__(
        cls,
        moves: MoveTable,
        symmetries: list[Int64],
        tables_by_symmetry: list[list[tuple[StateIndex, UInt8, tuple[int, ...]]]],
    ) -> AbstractionSearch: ...

@final
class AbstractionKernel(BoundaryKernel):
    def __new__(
        cls,
        token: CancelToken,
        budget: int,
        variant: Variant,
        automaton: UInt32,
        search: AbstractionSearch,
        pool: ThreadPool,
        hard_nodes: int,
    ) -> AbstractionKernel: ...
    def work(self) -> None: ...
