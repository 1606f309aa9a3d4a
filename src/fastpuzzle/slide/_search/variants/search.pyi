from typing import final

from fastpuzzle._model import Int64, UInt8, UInt32
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle.slide._search.variants.cuts import CutKernel
from fastpuzzle.slide._search.variants.shifts import Moves
from fastpuzzle.slide._search.variants.words import WordIndex
from fastpuzzle.slide._variant import Variant

@final
class ColouredSearch:
    def __new__(
        cls,
        moves: Moves,
        views: list[Int64],
        tables_by_view: list[list[tuple[WordIndex, UInt8, tuple[int, ...]]]],
    ) -> ColouredSearch: ...

@final
class ColouredKernel(CutKernel):
    def __new__(
        cls,
        token: CancelToken,
        budget: int,
        variant: Variant,
        automaton: UInt32,
        search: ColouredSearch,
        pool: ThreadPool,
        hard_nodes: int,
    ) -> ColouredKernel: ...
    def work(self) -> None: ...
