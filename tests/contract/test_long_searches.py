"""A long search shows how far it has come, and leaves its best solution at the limit."""

import json
import logging
import math
import pickle
import re
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import COMMAND, KORF_1, at_a_terminal, posix, read_csv, scrambled

import fastpuzzle as fp
from fastpuzzle import dango, slide
from fastpuzzle._search import all_paths, watch
from fastpuzzle.cli import stalls
from fastpuzzle.slide._search import methods
from fastpuzzle.slide._search.suboptimal import solve as suboptimal

HOPELESS = slide.format(slide.generate(1, (8, 8), seed=1)[0])
# Endless too, but by its Manhattan distance it is nearly solved.
DECEPTIVE = slide.format([[8, 7, 6, 5, 4, 3, 2, 1], *slide.goal((8, 8))[1:]])


@pytest.fixture
def shown(monkeypatch, caplog):
    """Every search counts as long. Gives each (bound, shortest so far), and None for the end."""
    monkeypatch.setattr(watch, "_QUIET_SECONDS", 0)
    caplog.set_level(logging.DEBUG, "fastpuzzle")
    return lambda: [record.search for record in caplog.records if hasattr(record, "search")]


def limit_of(*arguments, **options):
    with pytest.raises(fp.LimitError) as caught:
        fp.solve_slide(*arguments, **options)
    return caught.value


@pytest.mark.parametrize("time_limit", [0, 0.2])
def test_the_error_holds_the_best_solution(time_limit):
    error = limit_of(HOPELESS, time_limit=time_limit)
    assert slide.apply(HOPELESS, error.best) == slide.goal((8, 8))
    assert not error.best.optimal
    assert 0 < error.lower_bound == error.best.lower_bound < len(error.best)
    copy = pickle.loads(pickle.dumps(error))
    assert (str(copy), copy.lower_bound, copy.best) == (str(error), error.lower_bound, error.best)


def test_where_none_was_found_it_is_none():
    released = b"cfastpuzzle\nLimitError\n(Vlimit\ntR(dVlower_bound\nI7\nsb."
    assert (pickle.loads(released).lower_bound, pickle.loads(released).best) == (7, None)
    assert limit_of([[0] * 101] * 2).best is None
    assert limit_of(slide.generate(1, (100, 100), seed=1)[0], time_limit=0).best is None
    assert fp.solve_slide_batch([HOPELESS], time_limit=0).error(0).best is None


def test_a_count_that_runs_out_of_time_has_the_first_solution(monkeypatch):
    readings = iter([0])
    monkeypatch.setattr(all_paths, "now", lambda: next(readings, math.inf))
    with pytest.raises(fp.LimitError) as caught:
        slide.count_solutions("867254301")
    assert caught.value.best == fp.solve_slide("867254301")


@pytest.mark.parametrize("on_main_thread", [True, False])
def test_the_bound_rises_and_the_best_falls(shown, monkeypatch, on_main_thread):
    monkeypatch.setattr(methods, "_SECONDS_BEFORE_EFFORT", {1: 0.05})
    with ThreadPoolExecutor(1) as other:
        call = (
            limit_of if on_main_thread else lambda *a, **k: other.submit(limit_of, *a, **k).result()
        )
        error = call(HOPELESS, time_limit=1)
    first, *states, end = shown()
    assert (first[1], end) == (None, None)
    bounds, lengths = zip(*(state for state in states if state[1]), strict=True)
    assert list(bounds) == sorted(bounds)
    assert list(lengths) == sorted(lengths, reverse=True)
    assert 0 < first[0] <= bounds[-1] <= error.lower_bound < len(error.best) <= lengths[-1]


def test_watching_changes_neither_moves_nor_nodes(shown, monkeypatch):
    board = scrambled(slide.goal((6, 6)), 70, seed=3)
    watched = fp.solve_slide(board)
    assert shown()[-2][1] >= len(watched)
    monkeypatch.setattr(watch, "_QUIET_SECONDS", math.inf)
    alone = fp.solve_slide(board, time_limit=None)
    assert (watched, watched.nodes, watched.optimal) == (alone, alone.nodes, True)


def test_a_search_without_proof_is_shown_too(shown, caplog):
    watched = fp.solve_slide(HOPELESS, optimal=False, effort=4)
    assert 0 < shown()[0][0] <= watched.lower_bound
    caplog.set_level(logging.INFO, "fastpuzzle")
    assert watched == fp.solve_slide(HOPELESS, optimal=False, effort=4)


def test_dango_shows_its_bound(shown):
    [problem] = dango.generate(1, range(40), skewers=4, capacity=20, seed=1)
    with pytest.raises(fp.LimitError) as caught:
        fp.solve_dango(*problem, capacity=20, time_limit=0.3)
    assert 0 < shown()[-2][0] <= caught.value.lower_bound


def test_a_short_search_seeks_nothing_else(monkeypatch):
    monkeypatch.setattr(suboptimal, "solve_without_proof", lambda *_: pytest.fail("it was sought"))
    assert fp.solve_slide(scrambled(slide.goal((6, 6)), 20, seed=1)).optimal


@pytest.mark.parametrize(
    ("fault", "raised"), [(KeyboardInterrupt, KeyboardInterrupt), (MemoryError, fp.LimitError)]
)
def test_a_fault_while_the_best_is_sought(fault, raised, monkeypatch):
    def fail(*_arguments):
        raise fault

    monkeypatch.setattr(suboptimal, "solve_without_proof", fail)
    with pytest.raises(raised):
        fp.solve_slide(HOPELESS, time_limit=0.2)


def test_one_thread_stays_one(shown, monkeypatch):
    monkeypatch.setattr(threading.Thread, "start", lambda _: pytest.fail("a thread was started"))
    assert limit_of(HOPELESS, time_limit=0.2, threads=1).best


def test_solve_prints_the_best_and_keeps_its_status(cli, tmp_path):
    solve = ["slide", "solve", HOPELESS, "--time-limit", 0]
    code, out, err = cli(*solve, "--svg", tmp_path / "s.svg")
    *_, count, moves = out.splitlines()
    assert (code, err[:7], list(tmp_path.iterdir())) == (1, "limit: ", [])
    assert count.startswith(f"{len(moves.split()):,} moves (unproven: the shortest has at least ")
    assert slide.apply(HOPELESS, moves) == slide.goal((8, 8))
    code, out, _ = cli(*solve, "--json")
    facts = json.loads(out)
    assert (code, facts["status"], facts["length"], facts["moves"]) == (1, "limit", None, None)
    assert (facts["best"]["status"], facts["best"]["length"]) == ("unproven", len(moves.split()))
    assert slide.apply(HOPELESS, facts["best"]["moves"]) == facts["goal"]


@posix
def test_it_shows_at_a_terminal_and_is_erased():
    arguments = ["slide", "solve", HOPELESS, "--time-limit", "2.5"]
    code, screen = at_a_terminal(arguments, b"", COLUMNS="80")
    assert code == 1
    assert re.search(r"at least \d+ moves; shortest so far: \d+", screen)
    assert "\x1b[2K" in screen.rpartition("so far")[2].partition("goal: ")[0]
    arguments[-1] = "1.3"
    piped = subprocess.run([*COMMAND, *arguments], capture_output=True, text=True)
    assert re.fullmatch("limit: .*\n", piped.stderr)
    assert len(piped.stdout.splitlines()) == 4


@posix
def test_the_bar_of_a_batch_comes_before_its_first_row(tmp_path):
    (tmp_path / "in.csv").write_text(f"board\n{HOPELESS}\n")
    files = [str(tmp_path / "in.csv"), "-o", str(tmp_path / "out.csv")]
    screen = at_a_terminal(["slide", "batch", *files, "--time-limit", "0.2"], b"")[1]
    assert screen.index("0 rows") < screen.index("--no-optimal") < screen.index("1 rows")


@pytest.mark.parametrize(
    ("board", "options", "reason"),
    [
        (HOPELESS, ["--time-limit", 0], "some rows look too hard"),
        (DECEPTIVE, ["--time-limit", 0], "a row has reached the limit"),
        (DECEPTIVE, ["--time-limit", 1], "a row is taking long"),
        (HOPELESS, ["--no-optimal", "--effort", 0], None),
        (slide.format(scrambled(slide.goal((8, 8)), 12, seed=1)), [], None),
        (KORF_1, [], None),  # unsolvable
    ],
)
def test_a_batch_points_to_no_optimal_once(cli, board, options, reason, monkeypatch):
    if reason == "a row is taking long":
        monkeypatch.setattr(stalls, "_STALL_SECONDS", 0.2)
        monkeypatch.setattr(time, "process_time", time.monotonic)  # however busy the machine is
    _, out, err = cli("slide", "batch", "-", *options, typed=f"board\n{board}\n")
    notes = [line for line in err.splitlines() if "--no-optimal" in line]
    assert [note.startswith(f"note: {reason}") for note in notes] == [True] * bool(reason)
    assert [row["moves"] for row in read_csv(out) if row["status"] == "limit"] in ([], [""])


def test_waiting_for_input_is_no_stall(monkeypatch):
    monkeypatch.setattr(stalls, "_STALL_SECONDS", 0.006)
    monkeypatch.setattr(time, "process_time", lambda: 0.0)
    reactions = []
    with stalls.on_stall(lambda: 0, lambda: reactions.append("stalled")):
        time.sleep(0.1)
    assert reactions == []


def test_counting_does_not_advise_an_option_that_it_lacks():
    with pytest.raises(fp.LimitError, match=r"\(--time-limit\)$"):
        slide.count_solutions(HOPELESS, time_limit=0)
