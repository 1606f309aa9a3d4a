from typing_extensions import disjoint_base

from fastpuzzle._core import GenericSpace
from fastpuzzle._model import UInt8, UInt32

@disjoint_base
class PegSpace(GenericSpace):
    def __new__(cls, pegs: int, discs: int) -> PegSpace: ...
    def rank(self, position: bytes) -> int: ...
    def unrank(self, ranks: UInt32) -> UInt8: ...
