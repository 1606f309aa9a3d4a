from collections.abc import Callable
from typing import final

import numpy as np
from numpy.typing import NDArray

from fastpuzzle._model import UInt8
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle.slide._search.pdb.index import PatternIndex
from fastpuzzle.slide._search.pdb.partitions import Pattern

@final
class PatternBuilder:
    def __new__(
        cls, layout: PatternIndex, patterns: list[Pattern], has_vectors: bool
    ) -> PatternBuilder: ...
    def run(self, pool: ThreadPool, progress: Callable[[float], object]) -> list[UInt8]: ...
    def add_layer(self, token: CancelToken) -> None: ...
    def transpose(self, token: CancelToken, addresses: NDArray[np.uintp]) -> None: ...
