"""The slide searches called directly, so that a test chooses the method."""

import math
from itertools import pairwise

import numpy as np
import pytest

from fastpuzzle import slide
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._runtime.results import ResultBuffer
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search import ida
from fastpuzzle.slide._bulk import relabel_all
from fastpuzzle.slide._search.ida import backends
from fastpuzzle.slide._search.ida.parallel import ParallelKernel
from fastpuzzle.slide._search.ida.pattern import PatternKernel
from fastpuzzle.slide._search.ida.pattern_tiers import PatternTiers
from fastpuzzle.slide._search.ida.tiers import manhattan_kernel
from fastpuzzle.slide._search.planner.iteration import HardIteration
from fastpuzzle.slide._search.planner.tables import load_partitions
from fastpuzzle.slide._search.suboptimal.instance import Instance


def goal_cells_of(boards, goal):
    boards = [slide.apply(board, []) for board in boards]
    goals = np.array([goal], np.uint16).reshape(1, -1)
    return relabel_all(np.array(boards, np.uint16).reshape(len(boards), -1), goals, len(goal[0]))[0]


def on_backend(backend, search):
    """Or else a skip that names it."""
    if not backends.runs_here(backend):
        pytest.skip(f"this CPU cannot run the {backend} backend")
    backends.install(backend, search)
    return search


def pattern_search(shape, goal_blank, backend=None, tier=-1):
    with ThreadPool(2) as pool:
        search, _ = PatternTiers(shape, goal_blank).search_of(tier, pool)
    return on_backend(backend, search) if backend else search


def iteration_of(goal_cells, shape, goal_blank, threshold, pool):
    """With the catalogue's first few partitions for each direction."""
    iteration = HardIteration(Instance(goal_cells, shape, goal_blank), threshold, pool)
    return iteration, *(
        load_partitions(shape, instance.goal_blank, 3, math.inf, math.inf, pool)
        for instance in iteration.instances
    )


def run_kernel(kernel, goal_cells):
    """Each board's moves, and the nodes of all."""
    return [ida.solve([kernel], board, math.inf).codes for board in goal_cells], kernel.nodes


def with_databases(search, goal_cells):
    return run_kernel(PatternKernel(CancelToken(), ida.UNLIMITED, search), goal_cells)


def interleaved(searches, goal_cells, budget=ida.UNLIMITED, time_limit=math.inf):
    """As a batch does it, with a kernel for each search: each board's moves and its nodes."""
    results, rows = ResultBuffer(len(goal_cells)), np.arange(len(goal_cells), dtype=np.int64)
    kernels = (PatternKernel(CancelToken(), budget, search) for search in searches)
    ida.solve_rows(kernels, goal_cells, time_limit, rows, results, "")
    answers = results.close(None)
    paths = [answers.codes[first:end].tobytes() for first, end in pairwise(answers.offsets)]
    return paths, answers.nodes.tolist()


def with_manhattan(shape, goal_blank, goal_cells):
    return run_kernel(manhattan_kernel(shape, goal_blank, CancelToken(), ida.UNLIMITED), goal_cells)


def parallel_iteration(search, goal_cells, threshold):
    """The path within the threshold or None, and the nodes."""
    with ThreadPool(2) as pool:
        kernel = ParallelKernel(pool.token, ida.UNLIMITED, search, pool, 0)
        return ida.path_within([kernel], goal_cells, threshold, math.inf), kernel.nodes
