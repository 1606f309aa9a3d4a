"""Solving without proof where tiles stand in for each other.

Three ways compete, and each is cut off where it first meets the goal. Reduction by lines fetches
the nearest tile of the class that a cell needs. A beam treats alike tiles as equal. And the
search for plain boards runs on one matching of tiles to goal cells.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from fastpuzzle._model import Int64, UInt16
from fastpuzzle._runtime.cancel import CancelToken, now
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle.slide._bulk import relabel_all
from fastpuzzle.slide._rules import length_of
from fastpuzzle.slide._search.suboptimal.beam import BoardBeam
from fastpuzzle.slide._search.suboptimal.instance import Instance
from fastpuzzle.slide._search.suboptimal.ranking import MAX_BEAM_CELLS, alike_ranking
from fastpuzzle.slide._search.suboptimal.stages import LONGEST_STALL, beam_width, by_reduction
from fastpuzzle.slide._search.variants.boundaries import boundary_kernel
from fastpuzzle.slide._variant import Variant

# Gives the moves and the nodes.
PlainSolver = Callable[[Instance], tuple[bytes, int]]


def solve_alike(
    instance: Instance,
    variant: Variant,
    solve_plain: PlainSolver,
    effort: int,
    pool: ThreadPool,
    deadline: float,
) -> tuple[bytes, int]:
    """Return the moves of the best of the three ways, and the nodes."""
    truncate = partial(_until_goal, instance, variant, pool.token)
    cells, nodes = len(instance.goal_cells), 0
    paths = [truncate(_by_reduction(instance, variant, pool.token))]
    starts = [(b"", instance)] if 2 * len(variant.open_cells) < cells else []
    if cells <= MAX_BEAM_CELLS:
        ranking = alike_ranking(variant)
        width = beam_width(effort, cells)
        beam = BoardBeam(ranking, instance.goal_cells.astype(np.uint8), width, variant.longest_push)
        halfway = (now() + deadline) / 2
        opening = beam.run(len(paths[0]), LONGEST_STALL, pool.token, halfway)
        nodes, rest = beam.nodes, instance.after(opening)
        paths.append(truncate(opening + _by_reduction(rest, variant, pool.token)))
        if opening and not beam.solved:
            starts.insert(0, (opening, rest))
    for opening, rest in starts:
        if now() < deadline:
            codes, more = solve_plain(matched(rest, variant))
            paths.append(truncate(opening + codes))
            nodes += more
    return min(paths, key=partial(length_of, metric=variant.metric)), nodes


def _until_goal(instance: Instance, variant: Variant, token: CancelToken, codes: bytes) -> bytes:
    kernel = boundary_kernel(variant._replace(metric="single"), token, 0)
    return codes[: kernel.bounds_along(instance.goal_cells, codes).argmin()]


def _by_reduction(instance: Instance, variant: Variant, token: CancelToken) -> bytes:
    plain = matched(instance, variant)
    classes = np.array(variant.classes, np.uint16)
    return by_reduction(plain, token, classes if plain.goal_blank == variant.goal_blank else None)


def matched(instance: Instance, variant: Variant) -> Instance:
    """Give alike tiles nearby goal cells. Return a plain board whose goal meets the variant's.

    The tiles of a class and its cells are both halved at their median, across and along in turn,
    until the parts are single.
    """
    classes, cols = np.array(variant.classes), variant.shape[1]
    lines = np.divmod(np.arange(len(classes)), cols)
    parts = [classes[instance.goal_cells], classes]
    for level in range(max(variant.counts).bit_length()):
        parts = [_halved(part, lines[level % 2], lines[1 - level % 2]) for part in parts]
    goal_cells = np.empty_like(instance.goal_cells)
    goal_cells[parts[0].argsort()] = parts[1].argsort()
    plain = instance._replace(goal_cells=goal_cells)
    if _is_solvable(plain):
        return plain
    # The other parity: two alike tiles trade goal cells, or else the blank and the one spare tile.
    by_class = classes.argsort(kind="stable")
    pairs = np.flatnonzero(np.diff(classes[by_class]) == 0)
    if len(pairs):
        firsts, seconds = by_class[pairs], by_class[pairs + 1]
        nearest = np.add(*(abs(line[firsts] - line[seconds]) for line in lines)).argmin()
        return _traded(plain, firsts[nearest], seconds[nearest])
    [other] = variant.open_cells - {variant.goal_blank}
    return _traded(plain, variant.goal_blank, other)._replace(goal_blank=other)


def _halved(part: Int64, line: Int64, other_line: Int64) -> Int64:
    order = np.lexsort((other_line, line, part))
    sizes = np.bincount(part)
    place = np.empty_like(part)
    place[order] = np.arange(len(part)) - (sizes.cumsum() - sizes)[part[order]]
    halves: Int64 = np.unique(2 * part + (2 * place >= sizes[part]), return_inverse=True)[1]
    return halves


def _is_solvable(instance: Instance) -> bool:
    tile_of: UInt16 = np.roll(
        np.arange(len(instance.goal_cells), dtype=np.uint16), instance.goal_blank
    )
    return bool(
        relabel_all(tile_of[instance.goal_cells][None], tile_of[None], instance.shape[1])[1] >= 0
    )


def _traded(instance: Instance, goal_cell: int, other: int) -> Instance:
    renamed = np.arange(len(instance.goal_cells), dtype=np.uint16)
    renamed[[goal_cell, other]] = other, goal_cell
    return instance._replace(goal_cells=renamed[instance.goal_cells])
