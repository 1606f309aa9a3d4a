from fastpuzzle._model import UInt32
from fastpuzzle._runtime.cancel import CancelToken

def build_pruning_automaton(rows: int, cols: int, longest: int, token: CancelToken) -> UInt32: ...
