"""Which kernels search a run's boards. Those for variants load only when one needs them."""

from collections.abc import Iterable

from fastpuzzle._model.errors import MORE_TIME, NO_PROOF
from fastpuzzle._model.options import Limits
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._runtime.results import ResultBuffer
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle._search import ida
from fastpuzzle.slide._search.ida.tiers import manhattan_kernel, tiers_for
from fastpuzzle.slide._search.run import Run

_ADVICE = f"{MORE_TIME}, or {NO_PROOF}"


def solve_shortest(run: Run, limits: Limits, results: ResultBuffer, pool: ThreadPool) -> None:
    kernels = kernels_for(run, limits, pool)
    ida.solve_rows(kernels, run.homes, limits.time_limit, run.rows, results, _ADVICE)


def kernels_for(
    run: Run, limits: Limits, pool: ThreadPool, max_nodes: int = ida.UNLIMITED
) -> Iterable[ida.Kernel]:
    """For the driver, until they have taken `max_nodes`."""
    if run.variant is None:
        return tiers_for(run.shape, run.goal_blank).kernels(limits, pool, max_nodes)
    from fastpuzzle.slide._search.variants.methods import variant_kernels

    return variant_kernels(run.variant, limits, pool, max_nodes)


def strongest_kernel(run: Run, limits: Limits, pool: ThreadPool) -> ida.Kernel:
    """Always the same one, whatever has been solved before. It builds the tables for that."""
    from fastpuzzle.slide._search.variants.methods import coloured_tiers, is_small

    if run.variant is not None and is_small(run.variant):
        return next(iter(kernels_for(run, limits, pool)))
    tiers = (
        tiers_for(run.shape, run.goal_blank) if run.variant is None else coloured_tiers(run.variant)
    )
    return tiers.strongest_kernel(limits, pool)


def kernel_without_tables(run: Run, token: CancelToken, budget: int) -> ida.Kernel:
    if run.variant is None:
        return manhattan_kernel(run.shape, run.goal_blank, token, budget)
    from fastpuzzle.slide._search.variants.tiers import cut_kernel

    return cut_kernel(run.variant, token, budget)
