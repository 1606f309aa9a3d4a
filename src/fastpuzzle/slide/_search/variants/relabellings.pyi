from collections.abc import Callable, Iterable
from typing import final

from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._search.ida import Kernel
from fastpuzzle.slide._variant import Variant

def count_plain_goals(variant: Variant) -> float: ...
def has_few_plain_goals(variant: Variant) -> bool: ...

@final
class RelabellingKernel(Kernel):
    def __new__(
        cls,
        token: CancelToken,
        budget: int,
        variant: Variant,
        kernels_for: Callable[[int], Iterable[Kernel]],
    ) -> RelabellingKernel: ...
