from fastpuzzle._model import Int32, UInt16
from fastpuzzle._model.column import TextColumn

def play_clean_answers(
    boards: UInt16, cols: int, answers: TextColumn, notation: str, counts_pushes: bool
) -> Int32: ...
