"""The migration of a resume file from format 1.

Format 1 has every option as a JSON value. Format 2 has only those of the puzzle's options that
differ from their defaults, each as text, and it lists the columns that set options.
"""

from typing import Any

# The puzzles' options, each with the text of the value that applied when it was left alone.
_DEFAULTS = {
    "goal": "last",
    "shape": None,
    "blank": "0",
    "metric": "single",
    "notation": "numbers",
    "compact": "false",
    "rules": None,
    "capacity": None,
    "bottom_first": "false",
    "empty": None,
    "count_solutions": "false",
    "optimal": "true",
    "effort": "5",
    "ties": "first",
    "build_tables": "true",
    "time_limit": "60.0",
}
_COLUMNS_OBEYED = "bottom_first", "capacity", "rules"


def upgraded(options: dict[str, Any], now: dict[str, Any]) -> dict[str, Any]:
    """The options in format 2. `now` has those of the run that wants to resume.

    Some defaults of format 1 must now be given, such as the order of the balls. So a value that
    was a default matches `now` whether that gives it or leaves it out.
    """
    defaults = _DEFAULTS | ({"capacity": "3"} if options["puzzle"] == "dango" else {})
    options = dict(options)
    for name, default in defaults.items():
        text = default if options.get(name) is None else _text(name, options[name])
        options[name] = None if text == default and name not in now else text
    options["encoding"] = options.get("encoding") or now["encoding"]  # it was guessed
    options["option_columns"] = [c for c in now["option_columns"] if c in _COLUMNS_OBEYED]
    return options


def _text(name: str, value: object) -> str:
    if isinstance(value, list):  # a shape, or the cells of a goal
        return ("x" if name == "shape" else " ").join(map(str, value))
    return str(value).lower() if isinstance(value, bool) else str(value)
