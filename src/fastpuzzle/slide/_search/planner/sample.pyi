from fastpuzzle._model import UInt16
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle.slide._search.ida.pattern import PatternSearch

def sample(
    token: CancelToken,
    search: PatternSearch,
    goal_cells: UInt16,
    threshold: int,
    width: int,
    seed: int,
) -> tuple[float, int]: ...
