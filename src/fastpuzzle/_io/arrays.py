"""Batches in memory: arrays, iterables and data frames as sources of rows for the engine.

Each function takes the `locals()` of a public batch function, which has the puzzle's options and
any of `goals`, `columns`, `moves`, `moves_column`, `progress`, `executor` and `in_flight`.
"""

from collections.abc import Callable, Sized
from contextlib import closing
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from fastpuzzle._engine.domain import DomainType
from fastpuzzle._engine.run import run, sniff
from fastpuzzle._io.detect.frames import batch_rows
from fastpuzzle._model.batch import Batch
from fastpuzzle._model.rows import Rows
from fastpuzzle._runtime.runner import Work, run_in_order

if TYPE_CHECKING:
    from fastpuzzle._model.grade import Grades

Result = TypeVar("Result", bound=Sized)


def solve_batch(domain_type: DomainType, starts: object, arguments: dict[str, Any]) -> Batch[Any]:
    return Batch(
        map_chunks(domain_type, starts, arguments, lambda _, own: partial(run, domain_type, own))
    )


def grade_batch(domain_type: DomainType, starts: object, arguments: dict[str, Any]) -> "Grades":
    from fastpuzzle._engine.grading import grader
    from fastpuzzle._model.grade import Grades

    return Grades(map_chunks(domain_type, starts, arguments, partial(grader, domain_type)))


def map_chunks(
    domain_type: DomainType,
    starts: object,
    arguments: dict[str, Any],
    make_work: Callable[[Rows, Any], Work[Rows, Result]],
) -> list[Result]:
    """Run some work on all rows, and return its result for each chunk, in order.

    `make_work` is given the first rows, and the options with what those rows have shown.
    """
    options = domain_type.options_type.of(arguments)
    sniffer = domain_type.sniffer(options, has_goals=arguments.get("goals") is not None)
    source = batch_rows(starts, arguments, sniffer)
    sample = source.sample()
    results = run_in_order(
        make_work(sample, sniff(domain_type, sample, options)),
        source,
        threads=options.threads,
        executor=arguments.get("executor"),
        in_flight=arguments.get("in_flight"),
    )
    parts, done, progress = [], 0, arguments.get("progress")
    with closing(results):
        for part in results:
            parts.append(part)
            done += len(part)
            if progress is not None:
                progress(done, source.total)
    return parts
