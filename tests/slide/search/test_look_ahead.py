"""A batch gets its tables sooner than a loop of calls, as it knows that more rows are coming."""

import pytest

import fastpuzzle as fp
from fastpuzzle import slide
from fastpuzzle._runtime import table_cache
from fastpuzzle.slide._search.ida.tiers import plain_escalator

pytestmark = pytest.mark.usefixtures("cache")


def as_array(boards, _folder):
    fp.solve_slide_batch(boards, threads=1)


def as_iterator(boards, _folder):
    fp.solve_slide_batch(iter(boards.tolist()), threads=1)


def as_file(boards, folder):
    source = folder / "in.csv"
    source.write_text("board\n" + "".join(f"{slide.format(board)}\n" for board in boards))
    fp.solve_file(source, folder / "out.csv", puzzle="slide", threads=1)


def largest_group():
    names = [table.name for table in table_cache.stored_tables() if "tiles" in table.name]
    return max(int(name.split("-")[2][0]) for name in names)


@pytest.mark.parametrize("solve", [as_array, as_iterator, as_file])
def test_a_batch_wastes_few_nodes_without_tables(solve, tmp_path):
    solve(slide.generate(300, (3, 4), seed=1), tmp_path)
    assert plain_escalator((3, 4), 11).account.nodes < 1_500_000


def test_a_loop_of_calls_pays_as_it_goes():
    for board in slide.generate(300, (3, 4), seed=1):
        fp.solve_slide(board, threads=1)
    assert 2_000_000 < plain_escalator((3, 4), 11).account.nodes < 4_000_000


@pytest.mark.parametrize(("count", "tiles"), [(10, 6), (500, 7)])
def test_a_batch_builds_only_the_tier_that_its_rows_repay(count, tiles, tmp_path):
    as_array(slide.generate(count, (4, 4), seed=1), tmp_path)
    assert largest_group() == tiles


def test_one_hard_row_among_many_easy_ones_builds_no_large_tier():
    boards = slide.generate(20_000, (4, 4), walk=8, seed=1)
    boards[0] = slide.generate(1, (4, 4), seed=1)[0]
    fp.solve_slide_batch(boards, threads=1)
    assert largest_group() == 6
