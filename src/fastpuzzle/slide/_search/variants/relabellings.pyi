from collections.abc import Callable, Iterable
from typing import final

from fastpuzzle._model import UInt16
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._search.ida import Kernel
from fastpuzzle.slide._variant import Variant

def count(variant: Variant) -> float: ...
def plain_goals(variant: Variant) -> UInt16: ...

@final
class RelabellingKernel(Kernel):
    def __new__(
        cls,
        token: CancelToken,
        budget: int,
        variant: Variant,
        goals: UInt16,
        kernels_for: Callable[[int], Iterable[Kernel]],
    ) -> RelabellingKernel: ...
