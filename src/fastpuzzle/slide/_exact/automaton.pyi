from fastpuzzle._shared.arrays import UInt32
from fastpuzzle._shared.stop import Stop

def build_automaton(rows: int, cols: int, longest: int, stop: Stop) -> UInt32: ...
