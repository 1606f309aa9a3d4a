"""Reading all problems of a file, without solving them."""

from collections.abc import Iterator

from fastpuzzle._engine.domain import DomainType, Problem
from fastpuzzle._engine.run import sniff
from fastpuzzle._io.chunk import MIN_CHUNK_ROWS
from fastpuzzle._io.detect.layout import Hints
from fastpuzzle._io.readers import open_input
from fastpuzzle._io.source import Bytes, open_file
from fastpuzzle._model.options import Options
from fastpuzzle._model.row_options import options_of_rows


def read_problems(
    source: str, domain_type: DomainType, options: Options, encoding: str | None
) -> Iterator[Problem]:
    """Read a file as `batch` would. The error of a faulty row is raised."""
    with (
        open_file(source) as file,
        open_input(
            Bytes(file, False, b""), encoding, domain_type.sniffer(options), Hints()
        ) as input,
    ):
        sample = input.sample().problems(input.columns)
        if sample.goals is not None:  # the rows' own goals apply
            options = options.replace(goal=None)
        options = sniff(domain_type, sample, options)
        while len(rows := input.take(MIN_CHUNK_ROWS).problems(input.columns)):
            own = options_of_rows(rows, options)
            for row, start in enumerate(rows.starts):
                goal = None if rows.goals is None else rows.goals[row]
                yield domain_type.parse(start, own.of_row(row), goal)
        if input.error:
            raise input.error
