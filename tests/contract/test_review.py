"""`review` and `replay`, against the reference."""

import json
import random

import pytest
from cases import cases, every_puzzle, solvable

import fastpuzzle as fp


def game_of(case, seed, moves=12):
    """Some best moves and some random ones. In the multi-tile metric, none carries on the last."""
    chance, played = random.Random(seed), []
    for _ in range(moves):
        here = case.after(played)
        is_good = here.length and chance.random() < 0.5
        if choices := here.best_moves if is_good else here.legal_moves:
            move = chance.choice(choices)
            if not played or move not in case.after(played[:-1]).legal_moves or not pushes(case):
                played.append(move)
    return played


def pushes(case):
    return case.keywords.get("metric") == "multi"


def expected_review(case, moves):
    for count, move in enumerate(moves):
        before, after = case.after(moves[:count]), case.after(moves[: count + 1])
        if before.length is None:
            yield fp.ReviewedMove(move, "lost", None, None, False, None)
            continue
        better = before.moves[0] if before.length else None
        if after.length is None:
            yield fp.ReviewedMove(move, "fatal", None, None, True, better)
        elif wasted := 1 + after.length - before.length:
            yield fp.ReviewedMove(move, "wasted", after.length, wasted, False, better)
        else:
            yield fp.ReviewedMove(move, "best", after.length, 0, False, None)


@every_puzzle
def test_each_move_is_judged_as_the_reference_does(puzzle):
    verdicts = set()
    for seed, case in enumerate(cases(puzzle) * 3):
        moves = game_of(case, seed)
        review = case.ask("review", moves)
        assert review == list(expected_review(case, moves)), (case, moves)
        verdicts |= {move.verdict for move in review}
    assert verdicts >= {"best", "wasted", *["fatal", "lost"] * (puzzle == "tubes")}


@every_puzzle
def test_the_waste_of_a_solved_game_adds_up(puzzle):
    for seed, case in enumerate(solvable(puzzle)):
        moves = game_of(case, seed, 4)
        if (rest := case.after(moves).moves) is not None:
            review = case.ask("review", case.text(moves + rest))
            assert sum(move.wasted for move in review) == len(review) - case.length


@every_puzzle
def test_an_illegal_move_is_an_error(puzzle):
    case = solvable(puzzle)[0]
    assert case.ask("review", []) == []
    with pytest.raises(fp.IllegalMoveError, match="index 0"):
        case.ask("review", case.illegal_moves[:1])


@every_puzzle
def test_replay_marks_the_mistakes(puzzle, cli):
    marked = 0
    for seed, case in enumerate(solvable(puzzle)):
        moves = game_of(case, seed, 5)
        words = case.command("replay", json.dumps(case.start), case.text(moves))
        review, text = list(expected_review(case, moves)), cli(*words)[1]
        assert json.loads(cli(*words, "--json")[1])["review"] == json.loads(
            json.dumps(list(map(vars, review)))
        )
        for number, move in enumerate(review, 1):
            lines = [line for line in text.splitlines() if line.startswith(f"move {number} (")]
            assert len(lines) == (move.verdict in ("wasted", "fatal"))
            if move.better is not None:
                assert lines[0].endswith(f"; better: {case.text([move.better])}")
                marked += 1
    assert marked


def test_a_lost_level_is_not_tried_with_one_more_tube(monkeypatch):
    monkeypatch.delattr("fastpuzzle.tubes._rules.Level.with_empty_tube")
    [move] = fp.tubes.review("BBG/BRG/RRG/", [(0, 3)], rules="ball")
    assert move.verdict == "lost"


def test_a_large_board_is_judged_from_its_end(cli):
    [board] = fp.slide.generate(1, (8, 8), seed=1)
    moves = fp.solve_slide(board, optimal=False, effort=0).moves
    review = fp.slide.review(board, moves, time_limit=0.2)
    assert review[0] == fp.ReviewedMove(moves[0], "unjudged", None, None, False, None)
    assert review[-1] == fp.ReviewedMove(moves[-1], "best", 0, 0, False, None)
    words = fp.slide.format(board), " ".join(map(str, moves)), "--time-limit=0.2"
    assert "\nmoves 1 to " in cli("slide", "replay", *words)[1]


def test_directions_come_back_as_directions():
    first = fp.slide.review("1 2 3/4 0 5/7 8 6", "LRRD", notation="blank")[0]
    assert (first.move, first.better) == ("L", "R")
