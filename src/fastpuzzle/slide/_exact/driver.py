"""Taking a run of boards through the ladder's searches."""

from typing import TYPE_CHECKING

from fastpuzzle._shared.crew import Crew
from fastpuzzle._shared.errors import MORE_TIME, out_of_time
from fastpuzzle._shared.ledger import Ledger
from fastpuzzle._shared.results import PENDING, UNSOLVABLE
from fastpuzzle._shared.stop import now
from fastpuzzle.slide._exact.ladder import UNLIMITED, ladder_for
from fastpuzzle.slide._exact.manhattan import ManhattanSearch
from fastpuzzle.slide._options import SMALL_TABLES, Options
from fastpuzzle.slide._run import Run

if TYPE_CHECKING:
    from fastpuzzle.slide._exact.ida import PatternSearch

_HARD_ROW_NODES = 150_000  # past this, a board's bounds are worth sharing among threads
_GROWTH = 5  # from one bound to the next, roughly
_NODES_PER_NEEDLESS_BYTE = 4
_ADVICE = f"{MORE_TIME}, or take a solution without proof with optimal=False (--no-optimal)"


def solve_shortest(
    run: Run, options: Options, ledger: Ledger, crew: Crew, most_nodes: int = UNLIMITED
) -> None:
    """A row that has taken `most_nodes` begins no further bound, as if its time had run out."""
    ladder = ladder_for(run.shape, run.goal_blank)
    row_budget = _HARD_ROW_NODES if crew.threads > 1 else most_nodes
    while len(run.rows) and ledger.may_begin(row := run.first_row):
        if ledger.seconds[row] > ledger.time_limit or ledger.nodes[row] >= most_nodes:
            ledger.fail(row, out_of_time(ledger.time_limit, int(ledger.lower_bounds[row]), _ADVICE))
            run = run.part(1)
            continue
        search, budget = ladder.choose(_most_built(options, ladder.spent), crew)
        budget = min(budget, most_nodes)
        if isinstance(search, ManhattanSearch):
            done, nodes = search.solve(run.homes, run.rows, ledger, crew.stop, budget)
        elif ledger.nodes[row] < row_budget:
            done, nodes = search.solve(run.homes, run.rows, ledger, crew.stop, budget, row_budget)
        else:
            nodes = _sweep(search, run, ledger, crew)
            done = int(ledger.status[row] != PENDING)
        ladder.spent += nodes
        run = run.part(done)


def _most_built(options: Options, spent: int) -> float:
    """Where a proof is not needed, large tables are built only for a very long batch."""
    if options.optimal:
        return options.most_built
    return min(options.most_built, max(SMALL_TABLES, spent / _NODES_PER_NEEDLESS_BYTE))


def _sweep(search: "PatternSearch", run: Run, ledger: Ledger, crew: Crew) -> int:
    """Search the first row within its lower bound, on every free thread. Returns the nodes."""
    from fastpuzzle.slide._exact.ida import Sweep

    row, started = run.first_row, now()
    bound, expected = int(ledger.lower_bounds[row]), _GROWTH * int(ledger.nodes[row])
    sweep = Sweep(search.plan, run.homes[0], bound, expected, crew.stop, ledger.deadline(row))
    crew.share(sweep.work)
    codes = sweep.solution()
    ledger.nodes[row] += sweep.nodes
    ledger.seconds[row] += now() - started
    if codes is not None:
        ledger.record(row, codes)
    elif not sweep.timed_out:
        ledger.lower_bounds[row] += 2
        if bound + 2 > ledger.ceilings[row]:
            ledger.status[row] = UNSOLVABLE
    return sweep.nodes
