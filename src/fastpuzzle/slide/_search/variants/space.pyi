from typing import final

from fastpuzzle._core import AbstractSpace
from fastpuzzle._model import UInt8, UInt16, UInt32
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._search.ida import Kernel
from fastpuzzle.slide._variant import Variant

MAX_CELLS: int

@final
class VariantSpace(AbstractSpace):
    def __new__(cls, variant: Variant) -> VariantSpace: ...
    def ranks(self, boards: UInt8) -> UInt32: ...
    def unrank(self, ranks: UInt32) -> UInt8: ...

@final
class DistanceKernel(Kernel):
    def __new__(
        cls,
        token: CancelToken,
        budget: int,
        variant: Variant,
        space: VariantSpace,
        layer_numbers: UInt16,
    ) -> DistanceKernel: ...
