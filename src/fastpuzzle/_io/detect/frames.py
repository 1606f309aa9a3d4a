"""Data frames and series as batches. narwhals makes pandas, polars and Arrow look alike."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from fastpuzzle._io.detect.columns import (
    check_all_is_read,
    choose,
    choose_moves_column,
    find_columns,
)
from fastpuzzle._model.batch import Batch
from fastpuzzle._model.errors import InvalidInputError
from fastpuzzle._model.rows import MOVES_COLUMN
from fastpuzzle._model.sniffer import Sniffer
from fastpuzzle._runtime.row_source import RowSource

_SAMPLE_ROWS = 100


class _Frame(NamedTuple):
    names: list[str]
    series: list[Any]

    def values(self, columns: Sequence[int]) -> Any:
        arrays = [_values(self.series[column]) for column in columns]
        if len(arrays) == 1:
            return arrays[0]
        if not all(isinstance(each, np.ndarray) and each.dtype.kind in "iuf" for each in arrays):
            arrays = [np.fromiter(each, object) for each in arrays]
        return np.column_stack(arrays)


def batch_rows(starts: Any, arguments: Mapping[str, Any], puzzle: Sniffer) -> RowSource:
    """Find the rows among the arguments of a public batch function.

    A frame's columns are found as a file's are. Anything else is taken as it is.
    """
    starts, goals = _opened(starts), _as_column(arguments.get("goals"))
    columns, moves, moves_column = map(arguments.get, ("columns", "moves", "moves_column"))
    if moves is not None and moves_column is not None:
        raise InvalidInputError("give the moves or a moves_column, not both")
    given = {} if moves is None else {MOVES_COLUMN: _as_submissions(moves)}
    if "moves" in arguments and not given and moves_column is None:
        moves_column = MOVES_COLUMN
    if not isinstance(starts, _Frame):
        if columns is not None:
            raise InvalidInputError("columns applies only to a DataFrame")
        if moves_column is not None:
            raise InvalidInputError("give the moves to grade, or a DataFrame that has them")
        return RowSource(starts, goals, given)
    if columns is None and not (starts.series and len(starts.series[0])):
        return RowSource([], goals, given)
    header = starts.names
    wanted = [columns] if isinstance(columns, str | int) else () if columns is None else columns
    start = tuple(column for name in wanted for column in choose(header, 0, name))
    goal: tuple[int, ...] = ()
    if puzzle.needs_goal and len(start) == 2:
        start, goal = start[:1], start[1:]
    sample = list(zip(*(each.head(_SAMPLE_ROWS).to_list() for each in starts.series), strict=True))
    chosen = start, goal, choose_moves_column(header, 0, moves_column)
    found = find_columns(header, sample, puzzle, *chosen)
    check_all_is_read(header, sample, puzzle, found if goals is None else found._replace(unused=()))
    if goals is None and found.goal:
        goals = starts.values(found.goal)
    options = {name: starts.values([column]) for name, column in found.options.items()}
    return RowSource(starts.values(found.start), goals, options | given)


def _as_submissions(moves: Any) -> Any:
    if isinstance(moves, Batch):
        return [moves[row] if is_solved else None for row, is_solved in enumerate(moves.ok)]
    if isinstance(moves, str):
        raise InvalidInputError(
            "moves needs an answer for each row, not one text; name a column with moves_column"
        )
    return _as_column(moves)


def _as_column(value: Any) -> Any:
    opened = _opened(value)
    return opened.values(range(len(opened.names))) if isinstance(opened, _Frame) else opened


def _opened(value: Any) -> Any:
    """A _Frame, a series' values, or else the value itself."""
    if hasattr(type(value), "__dask_graph__"):
        value = value.compute()
    elif hasattr(type(value), "read_next_batch"):  # a reader of an Arrow stream
        value = value.read_all()
    if not any(hasattr(type(value), name) for name in ("to_numpy", "to_pandas", "collect")):
        return value
    import narwhals.stable.v2 as nw

    names = None
    if hasattr(value, "iloc") and value.ndim == 2:  # pandas lets names repeat, and be anything
        names = list(map(str, value.columns))
        value = value.set_axis(list(map(str, range(len(names)))), axis=1)
    elif pa := sys.modules.get("pyarrow"):  # narwhals takes only what comes in chunks
        value = pa.table(value) if isinstance(value, pa.RecordBatch) else value
        value = pa.chunked_array([value]) if isinstance(value, pa.Array) else value
    opened = nw.from_native(value, pass_through=True, allow_series=True)
    if isinstance(opened, nw.LazyFrame):
        opened = opened.collect()
    if isinstance(opened, nw.DataFrame):
        return _Frame(names or opened.columns, list(opened.iter_columns()))
    return _values(opened) if isinstance(opened, nw.Series) else value


def _values(series: Any) -> Any:
    """In an array, a null turns a list's numbers into floats, and a category into another."""
    is_categorical = type(series.dtype).__name__ in ("Categorical", "Enum")
    is_unsafe = series.dtype.is_nested() or (is_categorical and series.null_count())
    return series.to_list() if is_unsafe else series.to_numpy()
