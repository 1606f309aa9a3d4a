"""previous=: never longer than going back and on, so hints arrive."""

import json
import random

import pytest
import reference
from helpers import KORF_1, problem_of, scrambled, shuffled

import fastpuzzle as fp
from fastpuzzle import slide
from fastpuzzle._engine.moves import solution_with
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle.cli.keys import Entry
from fastpuzzle.cli.play import Game
from fastpuzzle.slide._search import rejoin
from fastpuzzle.slide._search.suboptimal import solve as suboptimal
from fastpuzzle.slide._text.moves import play_moves

CIRCLING = "6 7 21 17 15/4 12 0 22 19/16 13 5 11 8/24 3 14 2 20/23 10 9 1 18"
QUICK = {"optimal": False, "effort": 0}


@pytest.mark.parametrize(
    "board",
    [CIRCLING, *(slide.generate(1, shape, seed=4)[0] for shape in [(5, 5), (2, 9), (4, 6)])],
)
def test_hints_arrive_despite_wrong_moves(board):
    solution = fp.solve_slide(board, **QUICK)
    wrong_moves = {5: 1, 20: 3, 21: 7}
    for turn in range(len(solution) + 2 * sum(wrong_moves.values())):
        if not len(solution):
            break
        board = scrambled(slide.apply(solution.start, solution[:1]), wrong_moves.get(turn, 0), turn)
        longest = len(solution) - 1 + wrong_moves.get(turn, 0)
        solution = fp.solve_slide(board, previous=solution, **QUICK)
        assert len(solution) <= longest
    assert solution.start == solution.goal


@pytest.fixture
def poor_searches(monkeypatch):
    """Once called, a fresh solution is so long that only the earlier one can be the result."""
    real = suboptimal.solve_without_proof

    def padded(*arguments):
        codes, nodes = real(*arguments)
        return bytes([codes[0], codes[0] ^ 1]) * (len(codes) + 100) + codes, nodes

    return lambda: monkeypatch.setattr(suboptimal, "solve_without_proof", padded)


@pytest.mark.parametrize("shape", [(3, 9), (6, 6), (12, 2), (9, 11)])
def test_never_longer_than_going_back_and_on(shape, poor_searches):
    goal = shuffled(*shape, seed=1)
    previous = fp.solve_slide(slide.generate(1, shape, goal=goal, seed=2)[0], goal, **QUICK)
    states = previous.states()
    poor_searches()
    for seed, off in enumerate([0, 0, 1, 2, 5, 11, rejoin.FURTHEST]):
        index = random.Random(seed).randrange(len(states)) if seed else 0
        board = scrambled(states[index], off, seed)
        solution = fp.solve_slide(board, goal, previous=previous, time_limit=0, **QUICK)
        assert solution.lower_bound <= len(solution) <= off + len(previous) - index
        assert reference.replay(board, solution, reference.slide_moves) == goal


def test_the_way_back_is_the_best_of_all(monkeypatch):
    """Against a breadth-first search, on paths that cross themselves."""
    monkeypatch.setattr(rejoin, "FURTHEST", 6)
    problem = problem_of("slide", slide.goal((3, 4)))
    for seed in range(30):
        generator, board, tiles = random.Random(seed), reference.frozen(slide.goal((3, 4))), []
        for _ in range(60):
            tile, board = generator.choice(list(reference.slide_moves(board)))
            tiles.append(tile)
        previous = solution_with(problem, tiles[::-1])
        rest = {reference.frozen(state): 60 - i for i, state in enumerate(previous.walk())}
        start = scrambled(generator.choice(previous.states()), seed % 10, seed)
        layer, lengths = {reference.frozen(start)}, []
        for off in range(7):
            lengths += [off + rest[state] for state in layer if state in rest]
            layer = {after for state in layer for _, after in reference.slide_moves(state)}
        codes = problem.domain.rejoin(problem_of("slide", start).start, previous, CancelToken())
        assert (None if codes is None else len(codes)) == min(lengths, default=None)


def test_the_largest_board_finds_its_place():
    previous = fp.solve_slide(slide.generate(1, (100, 100), seed=1)[0], **QUICK)
    start, codes = previous._start, previous.codes
    on_path = play_moves(start, previous.directions("blank")[:50_000], "blank").end
    off = problem_of("slide", scrambled(on_path.grid(), 9, seed=1))
    found = off.domain.rejoin(off.start, previous, CancelToken())
    assert len(found) <= 9 + len(codes) - 50_000
    assert found.endswith(codes[51_000:])


def test_a_poor_or_distant_one_changes_nothing():
    board, other = slide.generate(2, (5, 5), seed=1)
    fresh = fp.solve_slide(board, **QUICK)
    problem = problem_of("slide", board)
    for previous in (
        solution_with(problem, fresh[:1] * 2 + fresh.moves),
        fp.solve_slide(other, **QUICK),
    ):
        assert len(fp.solve_slide(board, previous=previous, **QUICK)) == len(fresh)


def test_it_never_changes_the_shortest_moves():
    for board in "867254301", "1 2 3 4/5 6 7 8/9 10 0 15/13 14 12 11":
        first, *_, last = slide.all_solutions(board)
        assert fp.solve_slide(board, previous=last) == first != last


def test_it_serves_as_the_best_at_the_limit(poor_searches):
    previous = fp.solve_slide(slide.generate(1, (8, 8), seed=1)[0], **QUICK)
    poor_searches()
    with pytest.raises(fp.LimitError) as caught:
        fp.solve_slide(scrambled(previous.start, 2, seed=1), previous=previous, time_limit=0)
    assert len(caught.value.best) <= len(previous) + 2


def test_words_are_labels_like_any_other(poor_searches):
    tiles = slide.generate(1, (5, 5), seed=1)[0].tolist()
    board = [["_ABCDEFGHIJKLMNOPQRSTUVWX"[tile] for tile in row] for row in tiles]
    previous = fp.solve_slide(board, **QUICK)
    poor_searches()
    solution = fp.solve_slide(previous.states()[3], previous=previous, **QUICK)
    assert len(solution) <= len(previous) - 3
    assert slide.apply(solution.start, solution) == previous.goal


@pytest.mark.parametrize(
    ("previous", "message"),
    [
        (lambda: [5, 6], r"previous must be a solution as solve_slide returns it.* not \[5, 6\]"),
        (
            lambda: fp.solve_dango("1/", "/1", capacity=3),
            "previous must be a solution as solve_slide",
        ),
        (lambda: fp.solve_slide("1 2/0 3"), "previous solves a 2x2 board, but this one is 3x3"),
        (lambda: fp.solve_slide("ABC/D_E/GHF"), "previous has the tile 'A'"),
        (lambda: fp.solve_slide("102345678", "first"), "goal 'first' .*, not to 'last'"),
    ],
)
def test_one_that_does_not_fit_is_refused(previous, message):
    with pytest.raises(fp.InvalidInputError, match=message):
        fp.solve_slide("867254301", previous=previous())


@pytest.mark.parametrize("notation", ["numbers", "blank", "tile"])
def test_the_command_reads_what_it_printed(cli, notation, tmp_path, poor_searches):
    options = ["--no-optimal", "--effort", 0, "--notation", notation]
    lines, as_json, at_limit = (
        cli("slide", "solve", CIRCLING, *more)[1]
        for more in (
            [*options, "--steps"],
            [*options, "--json"],
            ["--notation", notation, "--json", "--time-limit", 0],
        )
    )
    length = json.loads(as_json)["length"]
    board = slide.format(scrambled(json.loads(as_json)["start"], 2, seed=1))
    poor_searches()
    for text, longest in [
        (lines, length),
        (lines.splitlines()[-1], length),
        (as_json, length),
        (at_limit, json.loads(at_limit)["best"]["length"]),
    ]:
        (tmp_path / "s.txt").write_text(text)
        out = cli("slide", "solve", board, *options, "--json", "--previous", tmp_path / "s.txt")[1]
        assert json.loads(out)["length"] <= longest + 2


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["1 2"], "--previous: the moves cannot end at this goal, as move 1 from the end"),
        (["RD"], "--previous: 'RD' is a direction"),
        (["absent.json"], "--previous: there is no file"),
        (["{"], "not the JSON that solve prints"),
        (['{"status": "unsolvable", "moves": null}'], "it holds no solution"),
        (['{"moves": 3}'], "moves must be a list or text"),
        (['{"moves": "R", "notation": "blank"}'], "its notation is 'blank', not 'numbers'"),
        (['{"moves": [], "goal": [[0, 1], [2, 3]]}'], "its goal is [[0, 1], [2, 3]], not"),
        (["goal: 'first' (0 1/2 3)\n1 move (optimal)\n1"], "it says \"goal: 'first'"),
        (["15", "--all"], "--previous cannot apply"),
    ],
)
def test_the_command_refuses_one_that_does_not_fit(cli, more, message):
    code, _, err = cli("slide", "solve", KORF_1, "--previous", *more)
    assert code == 2
    assert message in err


def follow_hints(game, wrong_moves):
    """Each hint must promise no more than the last did, plus the wrong moves since."""
    longest, generator = None, random.Random(1)
    while not game.is_over:
        words = game.answer(Entry("hint", False)).split()
        rest = int(words[3].replace(",", ""))
        assert longest is None or rest <= longest
        off = wrong_moves.pop(game.moves, 0)
        reply = game.answer(Entry(words[1], False))
        for _ in range(off):
            game.answer(Entry(str(generator.choice(slide.legal_moves(game.state.grid()))), False))
        longest = rest - 1 + off
    return reply


def test_play_keeps_its_way_after_wrong_moves(poor_searches):
    game = Game(problem_of("slide", CIRCLING))
    poor_searches()
    assert "Congratulations" in follow_hints(game, {0: 1, 10: 4, 30: 9})


def test_play_gives_hints_without_proof_when_time_runs_out():
    game = Game(problem_of("slide", KORF_1, goal="first", time_limit=0, build_tables=False))
    assert "the shortest has from" in follow_hints(game, {0: 1, 10: 4})
