"""Each verb of a request, against the reference. The pipe and HTTP give the same replies."""

import json
from dataclasses import asdict

import pytest
from cases import cases, every_puzzle, solvable, through_json

import fastpuzzle as fp

DEALING = {
    "slide": {"shape": "2x3", "goal": "first", "length": "4-5"},
    "dango": {"balls": "RGB", "capacity": [3, 2, 1], "length": "4-5"},
    "tubes": {"colors": 3, "capacity": 3, "rules": "water", "length": "5-6"},
    "hanoi": {"discs": 3, "length": "4-5"},
}


@pytest.fixture
def ask(cli, client):
    def ask_both(puzzle, verb, requests):
        lines = "\n".join(json.dumps({"verb": verb} | request) for request in requests)
        piped = list(map(json.loads, cli(puzzle, "batch", "-", typed=lines)[1].splitlines()))
        replies = client.ask(f"/api/{puzzle}/{verb}", requests).json
        assert [{"verb": verb} | reply for reply in replies] == piped
        assert client.ask(f"/api/{puzzle}/{verb}", requests[0]).json == replies[0]
        return replies

    return ask_both


def request_of(case, **more):
    return {"start": case.start} | case.keywords | more


@every_puzzle
def test_solve(puzzle, ask):
    replies = ask(puzzle, "solve", list(map(request_of, cases(puzzle))))
    expected = [[case.status, case.length, case.moves] for case in cases(puzzle)]
    assert [[r["status"], r["length"], r["moves"]] for r in replies] == through_json(expected)


@every_puzzle
def test_best_moves(puzzle, ask):
    replies = ask(puzzle, "best-moves", list(map(request_of, solvable(puzzle))))
    expected = [case.best_moves for case in solvable(puzzle)]
    assert [reply["best_moves"] for reply in replies] == through_json(expected)


@every_puzzle
def test_grade_and_review(puzzle, ask):
    games = [(case, case.moves[:end]) for case in solvable(puzzle) for end in (1, None)]
    requests = [request_of(case, moves=moves) for case, moves in games]
    verdicts = [reply["verdict"] for reply in ask(puzzle, "grade", requests)]
    assert verdicts == ["unfinished", "shortest"] * (len(games) // 2)
    for (case, moves), reply in zip(games, ask(puzzle, "review", requests), strict=True):
        assert reply["review"] == through_json(list(map(asdict, case.ask("review", moves))))
        assert (reply["shortest"], reply["remaining"]) == (case.length, case.length - len(moves))
        assert reply["status"] == ("not reached" if reply["remaining"] else "reached")


@every_puzzle
def test_generated_problems_are_those_of_the_command_and_can_be_solved(puzzle, ask, cli):
    [reply] = ask(puzzle, "generate", [DEALING[puzzle] | {"n": 4, "seed": 1}])
    flags = (f"--{name}={value}" for name, value in DEALING[puzzle].items())
    lines = cli(puzzle, "generate", 4, "--seed=1", "--format=jsonl", *flags)[1].splitlines()
    assert reply["problems"] == list(map(json.loads, lines))
    solved = ask(puzzle, "solve", reply["problems"])
    assert [each["length"] for each in solved] == [each["par"] for each in reply["problems"]]


@pytest.mark.parametrize("puzzle", ["slide", "dango", "hanoi"])
def test_problems_of_length_0_have_their_par(puzzle, ask):
    [reply] = ask(puzzle, "generate", [{"n": 2, "length": 0, "seed": 1}])
    assert [problem["par"] for problem in reply["problems"]] == [0, 0]


def test_advise(ask):
    [reply] = ask("tubes", "advise", [{"tubes": "R??/G??/B??//", "rules": "water", "seed": 3}])
    advice = through_json(asdict(fp.tubes.advise("R??/G??/B??//", rules="water", seed=3)))
    assert reply.items() >= (advice | {"status": "advised"}).items()


def test_best_moves_are_in_the_notation_of_the_request(ask):
    [reply] = ask("slide", "best-moves", [{"board": "1 2 3/4 0 5/7 8 6", "notation": "blank"}])
    assert reply["best_moves"] == ["R"]


@pytest.mark.parametrize(
    ("puzzle", "verb", "members", "words"),
    [
        ("slide", "solve", {"verb": "advise"}, "verb must be one of solve, grade, review"),
        ("slide", "review", {"board": "1 2/0 3", "moves": [2]}, "move 1 (index 0) is illegal"),
        ("slide", "generate", {"n": "many"}, "n must be"),
        ("slide", "generate", {"length": "short"}, "'short' is not a number of moves"),
        ("tubes", "generate", {"rules": "ball", "walk": 3}, "walk does not apply to the tubes"),
        ("tubes", "generate", {"rules": "ball", "tubeCapacity": 3}, "seems to set capacity"),
    ],
)
def test_a_faulty_request_gets_a_reply_that_names_the_fault(puzzle, verb, members, words, ask):
    [reply] = ask(puzzle, verb, [members])
    assert reply.get("status", reply.get("fastpuzzle_status")) == "invalid"
    assert words in reply.get("message", reply.get("fastpuzzle_message"))


def test_the_pipe_of_grade_can_solve_and_counts_every_outcome(cli):
    lines = '{"board": "1 2/0 3", "verb": "solve"}\n{"verb": "generate"}'
    code, out, summary = cli("slide", "grade", "-", typed=lines)
    assert (code, json.loads(out.splitlines()[0])["moves"]) == (0, [3])
    assert "1 optimal, 1 generated" in summary
