from typing import final

from typing_extensions import disjoint_base

from fastpuzzle._model import UInt8
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._search.ida import Kernel
from fastpuzzle.slide._search.pdb.index import PatternIndex

@final
class PatternSearch:
    def __new__(
        cls,
        rows: int,
        cols: int,
        goal_blank: int,
        lookups: list[tuple[int, PatternIndex, UInt8, tuple[int, ...], tuple[int, ...]]],
        automaton: UInt8,
    ) -> PatternSearch: ...

@disjoint_base
class PatternKernel(Kernel):
    def __new__(cls, token: CancelToken, budget: int, search: PatternSearch) -> PatternKernel: ...
