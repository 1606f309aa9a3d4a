"""Find good pairs of partitions for a tier, to write into pdb/partitions.py.

    python tools/find_partitions.py 4x5 7 7 5

The numbers are the sizes of the groups, and the goal is "last". All groups but the last are
connected. The most compact partitions compete alone, and the best of them then in pairs. A score is
the geometric mean of the nodes in the last iteration, as the planner's samples estimate them.

It builds many tables, so give it a cache folder of its own with FASTPUZZLE_CACHE_DIR.
"""

import argparse
import math
from collections.abc import Iterator, Sequence
from itertools import combinations
from statistics import geometric_mean

import numpy as np

import fastpuzzle as fp
from fastpuzzle._model import UInt8
from fastpuzzle._runtime.table_spec import TableSpec
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle.slide._rules import Shape, neighbour_cells
from fastpuzzle.slide._search.ida.backends import has_vectors
from fastpuzzle.slide._search.ida.searches import assemble_search, automaton_spec
from fastpuzzle.slide._search.pdb.catalogue import connected_groups
from fastpuzzle.slide._search.pdb.partitions import Cells, Partition, lookups_by_tier, lookups_for
from fastpuzzle.slide._search.pdb.specs import specs_for
from fastpuzzle.slide._search.planner.sample import sample

LOOSEST = 2  # of one group
WIDTH = 8  # of a sample
PARTNERS, FINALISTS = 24, 30
BOARDS = 40, 80, 600  # for partitions alone, for pairs, and for the finalists


class Judge:
    """Scores pairs of partitions on random boards, each at the length of a short solution."""

    def __init__(self, shape: Shape, pool: ThreadPool) -> None:
        self.shape, self.blank, self.pool = shape, math.prod(shape) - 1, pool
        boards = fp.slide.generate(BOARDS[-1], shape, seed=99)
        self.lengths = fp.solve_slide_batch(boards, optimal=False, effort=1).lengths.tolist()
        goal_cells = (boards.reshape(len(boards), -1) + self.blank) % (self.blank + 1)
        self.boards = goal_cells.astype(np.uint16)

    def score(self, pair: Sequence[Partition], boards: int) -> tuple[float, int]:
        """Return the nodes, and the bytes of the pair's tables."""
        lookups = lookups_for(self.shape, self.blank, pair)
        tables = {spec.name: self.table(spec) for spec in specs_for(lookups, has_vectors())}
        automaton = self.table(automaton_spec(self.shape, 10))
        search = assemble_search(self.shape, self.blank, lookups, tables, automaton)
        nodes = geometric_mean(
            sample(self.pool.token, search, self.boards[n], self.lengths[n], WIDTH, n)[0]
            for n in range(boards)
        )
        return nodes, sum(table.nbytes for table in tables.values())

    def table(self, spec: TableSpec) -> UInt8:
        if (table := spec.obtain(self.pool, may_build=True)) is None:
            raise MemoryError(f"the table {spec.name} does not fit in the memory budget")
        return table

    def describe(self, pair: Sequence[Partition], nodes: float, size: int) -> str:
        pictures = []
        for partition in pair:
            letters = {cell: "ABCD"[n] for n, group in enumerate(partition) for cell in group}
            rows = np.reshape([letters.get(c, ".") for c in range(self.blank + 1)], self.shape)
            pictures.append("/".join(map("".join, rows)))
        return f"{nodes:16,.0f} nodes {size / 1e6:5.0f} MB  {' '.join(pictures)}"


def partitions_of(shape: Shape, sizes: list[int], free: frozenset[int]) -> Iterator[list[Cells]]:
    if len(sizes) == 1:
        yield [tuple(sorted(free))]
        return
    for groups in connected_groups(shape, sizes[0]).values():
        for _, looseness, cells in groups:
            if looseness <= LOOSEST and free.issuperset(cells):
                for rest in partitions_of(shape, sizes[1:], free.difference(cells)):
                    if len(rest) == 1 or len(rest[0]) < len(cells) or rest[0] > cells:
                        yield [cells, *rest]


def compactness(shape: Shape, partition: Partition) -> int:
    return sum(
        other in group
        for group in partition
        for cell in group
        for other in neighbour_cells(shape, cell).values()
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("shape", type=lambda text: tuple(map(int, text.split("x"))))
    parser.add_argument("sizes", type=int, nargs="+")
    parser.add_argument("--candidates", type=int, default=600, help="the partitions to try")
    given = parser.parse_args()
    shape, judge = given.shape, Judge(given.shape, ThreadPool(None))
    found = list(partitions_of(shape, given.sizes, frozenset(range(judge.blank))))
    found.sort(key=lambda partition: -compactness(shape, partition))
    found = found[: given.candidates]
    if shape[0] == shape[1]:  # a partition and its transpose share their tables
        turned = np.arange(math.prod(shape)).reshape(shape).T.ravel().tolist()
        pairs = [(own, [tuple(turned[cell] for cell in group) for group in own]) for own in found]
    else:
        found.sort(key=lambda own: judge.score((own, own), BOARDS[0]))
        pairs = list(combinations(found[:PARTNERS], 2))
    pairs.sort(key=lambda pair: judge.score(pair, BOARDS[1]))

    print("In use:")
    for lookups in lookups_by_tier(shape, judge.blank):
        own = [[each.goal_cells for each in lookups if each.partition == n] for n in (0, 1)]
        print(judge.describe(own, *judge.score(own, BOARDS[2])))
    print("The best that were found, and then the best with smaller tables:")
    smallest = math.inf
    for (nodes, size), pair in sorted((judge.score(p, BOARDS[2]), p) for p in pairs[:FINALISTS]):
        if size < smallest:
            print(judge.describe(pair, nodes, smallest := size))


if __name__ == "__main__":
    main()
