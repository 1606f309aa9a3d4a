"""Random problems to play or to print. They are read back from a generated table."""

from collections.abc import Iterator
from itertools import chain

from fastpuzzle._engine.domain import DomainType, Listing, Problem, Sampling
from fastpuzzle._model.errors import InvalidInputError
from fastpuzzle._model.options import Options

_DEALS_TRIED = 1, 64


def deal(domain_type: DomainType, options: Options, sampling: Sampling) -> Problem:
    """Return the first random problem that is not solved yet."""
    for n in _DEALS_TRIED:
        listing = domain_type.generate_table(n, options, sampling)
        for problem in read_back(domain_type, options, listing):
            if not problem.domain.is_goal(problem.start):
                return problem
    raise InvalidInputError("every such problem is already solved")


def read_back(domain_type: DomainType, options: Options, listing: Listing) -> Iterator[Problem]:
    """Parse the rows of a generated table."""
    names, *rows = chain.from_iterable(listing)
    for row in rows:
        cells = dict(zip(names, row, strict=True))
        own = options.for_row({name: cell for name, cell in cells.items() if options.named(name)})
        yield domain_type.parse(row[0], own, cells.get("goal"))
