from collections.abc import Callable
from typing import final

from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle.slide._search.ida.pattern import PatternKernel, PatternSearch

GROWTH: int

@final
class ParallelKernel(PatternKernel):
    def __new__(
        cls,
        token: CancelToken,
        budget: int,
        search: PatternSearch,
        pool: ThreadPool,
        hard_nodes: int,
        plan: Callable[[PatternSearch, list[int], int, int, float], object] | None = None,
        planned_nodes: int = ...,
    ) -> ParallelKernel: ...
    def work(self) -> None: ...
