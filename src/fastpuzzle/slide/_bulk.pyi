from fastpuzzle._model import Bool, Int32, Int64, UInt8, UInt16, UInt32
from fastpuzzle._model.column import TextColumn

def read_clean_board(value: object) -> tuple[tuple[int, ...], int, None] | None: ...
def read_clean_boards(
    values: list[object] | TextColumn, rows: int, cols: int, flat_fits: bool
) -> tuple[UInt16, Bool]: ...
def read_clean_array(numbers: Int64) -> tuple[UInt16, Bool]: ...
def relabel(tiles: tuple[int, ...], goal: tuple[int, ...], cols: int) -> tuple[bytes, int]: ...
def relabel_all(boards: UInt16, goals: UInt16, cols: int) -> tuple[UInt16, Int32]: ...
def slid_tiles(tiles: tuple[int, ...], cols: int, codes: bytes) -> list[int]: ...
def list_slid_tiles(
    boards: UInt16,
    cols: int,
    rows: Int64,
    codes: UInt8,
    offsets: Int64,
    first_number: int,
    slid: UInt32,
) -> None: ...
def list_states(
    boards: UInt16,
    cols: int,
    rows: Int64,
    codes: UInt8,
    offsets: Int64,
    counts_pushes: bool,
    count: int,
) -> UInt16: ...
