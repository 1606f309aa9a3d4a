"""The commands solve, replay and play."""

import json
import shlex

from cases import cases, every_puzzle, solvable, through_json

from fastpuzzle._registry import domain_type_of


def command(case, name, *more):
    return case.command(name, json.dumps(case.start), *more)


@every_puzzle
def test_the_example_in_the_help_is_solved(puzzle, cli):
    code, out, _ = cli(puzzle, "solve", *shlex.split(domain_type_of(puzzle).usage.example))
    assert (code, "moves (optimal)" in out) == (0, True)


@every_puzzle
def test_solve_prints_the_moves_last(puzzle, cli):
    for case in solvable(puzzle, 6):
        for more in ([], ["--steps"]):
            code, out, _ = cli(*case.command("solve", case.ask("format"), *more))
            ending = [f"{case.length} moves (optimal)", case.text(case.moves)]
            assert (code, out.splitlines()[-2:]) == (0, ending)
            assert out.count("\nmove ") == case.length * len(more)


@every_puzzle
def test_solve_in_json(puzzle, cli):
    for case in cases(puzzle, 16):
        code, out, _ = cli(*command(case, "solve", "--json", "--steps"))
        facts = json.loads(out)
        assert (code, facts["status"]) == (int(case.length is None), case.status)
        assert (facts["start"], facts["length"]) == (case.start, case.length)
        assert facts["moves"] == through_json(case.moves)
        assert case.length is None or facts["states"] == case.states(case.moves)
    code, out, errors = cli(*case.command("solve", "[[]]", "--json"))
    assert (code, json.loads(out)["status"], "error" in errors) == (2, "invalid", True)


@every_puzzle
def test_solve_lists_all_solutions(puzzle, cli):
    for case in sorted(solvable(puzzle), key=lambda case: abs(case.count_solutions() - 4))[:3]:
        expected = list(case.solutions())
        facts = json.loads(cli(*command(case, "solve", "--all", "--json"))[1])
        assert facts["solutions"] == through_json(expected)
        *lines, last = cli(*command(case, "solve", "--all"))[1].splitlines()
        assert lines[-len(expected) :] == list(map(case.text, expected))
        assert last.startswith(f"{len(expected)} shortest solution")


@every_puzzle
def test_previous_reads_what_solve_printed(puzzle, cli, tmp_path):
    for case in solvable(puzzle, 6):
        (tmp_path / "last.json").write_text(cli(*command(case, "solve", "--json"))[1])
        later = case.after(case.moves[:1])
        code, out, _ = cli(*command(later, "solve", "--previous", tmp_path / "last.json"))
        assert (code, out.splitlines()[-1]) == (0, case.text(later.moves))


@every_puzzle
def test_replay_says_how_the_moves_end(puzzle, cli):
    for case in solvable(puzzle, 6):
        code, out, _ = cli(*command(case, "replay", case.text(case.moves)))
        assert (code, "the goal is reached, by a shortest solution" in out) == (0, True)
        moves = case.legal_moves[-1:]
        code, out, _ = cli(*command(case, "replay", case.text(moves), "--json"))
        facts = json.loads(out)
        assert (code, facts["reached"], facts["states"]) == (1, False, case.states(moves))
        assert (facts["shortest"], facts["remaining"]) == (case.length, case.after(moves).length)
        moves.append(case.after(moves).illegal_moves[0])
        code, _, errors = cli(*command(case, "replay", case.text(moves)))
        assert (code, "move 2 (index 1) is illegal" in errors) == (2, True)


@every_puzzle
def test_the_commands_write_the_pictures_of_the_solution(puzzle, cli, tmp_path):
    [case], svg, html = solvable(puzzle, 1), tmp_path / "a.svg", tmp_path / "a.html"
    assert cli(*command(case, "solve", "--svg", svg, "--html", html))[0] == 0
    solution = case.ask("solve")
    assert svg.read_text("utf-8").strip() == solution.svg().strip()
    assert html.read_text("utf-8").strip() == solution.html().strip()


@every_puzzle
def test_a_whole_game(puzzle, cli):
    for case in solvable(puzzle, 6):
        words, illegal = case.text(case.moves).split(), case.text(case.illegal_moves[:1])
        typed = "\n".join(["undo", illegal, words[0], "undo", "hint", *words, ""])
        code, out, _ = cli(*command(case, "play"), typed=typed)
        replies = ["nothing to undo", "That move is illegal", "Undone.", "Hint: "]
        places = [out.index(reply) for reply in replies]
        assert (code, places) == (0, sorted(places))
        assert f"Solved in {case.length} moves; the shortest has {case.length}." in out


@every_puzzle
def test_play_deals_a_problem_of_the_length_asked_for(puzzle, cli):
    [case] = solvable(puzzle, 1)
    dealing = case.command("play", length=case.length, seed=1, **case.problem.size)
    count = f"{case.length} moves"
    way = cli(*dealing, typed="solve\n")[1].partition(f"A solution from here, in {count}: ")[2]
    assert f"Solved in {count}; the shortest has {case.length}." in cli(*dealing, typed=way)[1]
