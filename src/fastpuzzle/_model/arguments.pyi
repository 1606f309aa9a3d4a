from typing import Any, TypeVar

_Options = TypeVar("_Options")

def options_of(kind: type[_Options], arguments: dict[str, Any]) -> _Options: ...
