"""Completes the docstrings of public functions, so that each argument is described only once."""

from typing import Any

_COMMON = """Args:
    time_limit: the seconds of search for each position. Building tables does not count.
        None means no limit.
    threads: the most threads to use. The default is the number of usable cores.
    columns: for a data frame, the name of the column that holds the positions. It may be a
        list: a column for each cell of a board, or the columns of starts and of goals.
    moves_column: for a data frame, the name of the column that holds the answers. The default
        is "moves".
    progress: a function that is called as `progress(done, total)`, from the calling thread.
        `total` is None if the number of rows is not known.
    executor: a `concurrent.futures.Executor` that does the work in place of local threads,
        such as Dask's `client.get_executor()`.
    in_flight: how many chunks of rows the executor may hold at once. The default is twice the
        number of local cores."""


def describe_arguments(namespace: dict[str, Any]) -> None:
    """Give each function in a module's `__all__` an Args section with all of its arguments.

    A function that does not describe an argument gets the first description in its module, or else
    the one that all puzzles share. `help` and the manual show the result.
    """
    public = (value for name, value in namespace.items() if name in namespace["__all__"])
    paragraphs_of = {f: _paragraphs(f.__doc__) for f in public if _is_documented_function(f)}
    shared = _descriptions([_COMMON])
    for paragraphs in reversed(paragraphs_of.values()):
        shared |= _descriptions(paragraphs)
    for function, paragraphs in paragraphs_of.items():
        code, described = function.__code__, shared | _descriptions(paragraphs)
        names = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        names += tuple(name for name in _descriptions(paragraphs) if name.startswith("**"))
        prose = [text for text in paragraphs if not text.startswith(("Args:", "Raises:"))]
        arguments = "\n".join(["Args:", *(described[name] for name in names)])
        errors = [text for text in paragraphs if text.startswith("Raises:")]
        function.__doc__ = "\n\n".join([*prose, arguments, *errors])


def _is_documented_function(value: object) -> bool:
    return hasattr(value, "__code__") and value.__doc__ is not None  # python -OO drops docstrings


def _paragraphs(docstring: str) -> list[str]:
    """Split a docstring, and remove its indentation as Python itself does from 3.13 on."""
    margin = docstring.rpartition("\n")[2]  # what stands before the closing quotes
    return docstring.replace("\n" + margin, "\n").rstrip().split("\n\n")


def _descriptions(paragraphs: list[str]) -> dict[str, str]:
    """Map the name of each argument in the Args section to its lines."""
    lines = [line for text in paragraphs if text.startswith("Args:") for line in text.split("\n")]
    found, name = dict[str, str](), ""
    for line in lines[1:]:
        if line.startswith(" " * 8):
            found[name] += "\n" + line
        else:
            name = line.partition(":")[0].strip()
            found[name] = line
    return found
