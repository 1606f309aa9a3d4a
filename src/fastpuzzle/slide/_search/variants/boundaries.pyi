from typing_extensions import disjoint_base

from fastpuzzle._model import Int32, UInt16, UInt32
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._search.ida import Kernel
from fastpuzzle.slide._variant import Variant

def boundary_kernel(variant: Variant, token: CancelToken, budget: int) -> BoundaryKernel: ...

@disjoint_base
class BoundaryKernel(Kernel):
    def __new__(
        cls, token: CancelToken, budget: int, variant: Variant, automaton: UInt32
    ) -> BoundaryKernel: ...
    def bounds_along(self, goal_cells: UInt16, codes: bytes) -> Int32: ...
