from typing import Any

from fastpuzzle._model import Int32

def list_members(
    records: list[dict[str, Any]], columns: dict[str, int]
) -> tuple[list[Any], Int32, Int32]: ...
