from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from typing_extensions import disjoint_base

from fastpuzzle._model import Int32, Int64
from fastpuzzle._runtime.results import ResultBuffer

UNLIMITED: int

class Attempt(NamedTuple):
    codes: bytes | None
    lower_bound: int
    nodes: int
    seconds: float

@disjoint_base
class Kernel:
    @property
    def nodes(self) -> int: ...
    @property
    def problems(self) -> int: ...

def solve(
    kernels: Iterable[Kernel],
    state: NDArray[Any] | bytes,
    time_limit: float,
    floor: int = 0,
    ceiling: int = ...,
    bound: Int32 | None = None,
    earlier_nodes: int = 0,
) -> Attempt: ...
def path_within(
    kernels: Iterable[Kernel], state: NDArray[Any] | bytes, length: int, deadline: float
) -> bytes | None: ...
def solve_rows(
    kernels: Iterable[Kernel],
    states: NDArray[Any],
    time_limit: float,
    rows: Int64,
    results: ResultBuffer,
    advice: str,
) -> None: ...
def have_lengths(
    kernels: Iterable[Kernel], states: NDArray[Any], time_limit: float, lengths: Int32
) -> NDArray[np.int8]: ...
def heuristics(kernel: Kernel, states: NDArray[Any]) -> Int32: ...
