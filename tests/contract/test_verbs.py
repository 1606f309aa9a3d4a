"""The public functions that take one problem."""

import copy
import pickle
from itertools import islice
from xml.etree import ElementTree

import pytest
from cases import cases, every_puzzle, solvable

import fastpuzzle as fp
from fastpuzzle._registry import PUZZLES

MAX_LISTED = 30


@every_puzzle
def test_the_solution_is_the_first_shortest(puzzle):
    for case in cases(puzzle):
        assert case.ask("is_solvable") == (case.length is not None), case
        if case.length is not None:
            solution = case.ask("solve")
            assert solution.moves == case.moves, case
            assert (solution.optimal, solution.lower_bound) == (True, case.length)
            assert solution.states() == list(solution.walk()) == case.states(case.moves)
            assert (solution.start, solution.goal) == (case.start, case.after(case.moves).start)


@every_puzzle
def test_any_tie_is_as_short(puzzle):
    for case in solvable(puzzle):
        solution = case.ask("solve", ties="any")
        assert (len(solution), case.after(solution).length) == (case.length, 0)


@every_puzzle
@pytest.mark.parametrize("verb", ["solve", "best_moves", "count_solutions", "all_solutions"])
def test_errors_come_at_the_call(puzzle, verb):
    first = cases(puzzle)[0]
    with pytest.raises(fp.InvalidInputError):
        first.at([[]]).ask(verb)
    for case in cases(puzzle):
        if case.length is None:
            with pytest.raises(fp.UnsolvableError):
                case.ask(verb)


@every_puzzle
def test_faulty_keywords_are_refused(puzzle):
    [case] = solvable(puzzle, 1)
    for name, value in {"threads": 0, "time_limit": -1, "ties": "last"}.items():
        with pytest.raises(fp.InvalidInputError, match=name):
            case.ask("solve", **{name: value})
    with pytest.raises(TypeError, match="timeout"):
        case.ask("solve", timeout=1)


@every_puzzle
def test_a_solved_problem_has_one_true_empty_solution(puzzle):
    for first in solvable(puzzle, 4):
        case = first.after(first.moves)
        solution = case.ask("solve")
        assert (bool(solution), solution.moves, solution.states()) == (True, [], [case.start])
        assert (case.ask("best_moves"), case.ask("count_solutions")) == ([], 1)
        assert list(case.ask("all_solutions")) == [solution]


@every_puzzle
def test_all_shortest_solutions(puzzle):
    for case in (each for first in solvable(puzzle) for each in [first, *first.others(1)]):
        if case.length is not None:
            assert case.ask("best_moves") == case.best_moves, case
            assert case.ask("count_solutions") == case.count_solutions(), case
            found = [each.moves for each in islice(case.ask("all_solutions"), MAX_LISTED)]
            assert found == list(islice(case.solutions(), MAX_LISTED)), case


@every_puzzle
def test_legal_moves_and_apply(puzzle):
    for case in cases(puzzle):
        assert case.ask("legal_moves") == case.legal_moves, case
        for moves in ([], case.moves or [], *([move] for move in case.legal_moves)):
            end = case.after(moves).start
            assert case.ask("apply", moves) == case.ask("apply", case.text(moves)) == end


@every_puzzle
def test_an_illegal_move_has_its_index(puzzle):
    for case in solvable(puzzle):
        for move in case.after(case.moves[:1]).illegal_moves:
            with pytest.raises(fp.IllegalMoveError, match=r"move 2 \(index 1\)") as raised:
                case.ask("apply", [case.moves[0], move])
            assert pickle.loads(pickle.dumps(raised.value)).index == 1
        assert isinstance(raised.value, fp.InvalidInputError)
        with pytest.raises(fp.InvalidInputError, match="banana"):
            case.ask("apply", "banana")


@every_puzzle
def test_formatted_positions_read_back(puzzle):
    for case in cases(puzzle):
        text = case.ask("format")
        assert "\n" not in text
        assert case.call("apply", text, []) == case.start, case


@every_puzzle
def test_previous_never_changes_the_shortest_moves(puzzle):
    for case in solvable(puzzle):
        *_, previous = islice(case.ask("all_solutions"), MAX_LISTED)
        for near in (case, *(case.after([move]) for move in case.legal_moves)):
            if near.length is not None:
                assert near.ask("solve", previous=previous).moves == near.moves


@every_puzzle
def test_previous_must_solve_the_same_kind_of_problem(puzzle):
    case, *others = solvable(puzzle)
    strangers = [solvable(other, 1)[0].ask("solve") for other in PUZZLES if other != puzzle]
    for previous in (case.moves, case.text(case.moves), *strangers):
        with pytest.raises(fp.InvalidInputError, match=f"must be a solution as solve_{puzzle} "):
            case.ask("solve", previous=previous)
    for other in others:
        if other.problem.size != case.problem.size:
            with pytest.raises(fp.InvalidInputError, match=r"^previous "):
                case.ask("solve", previous=other.ask("solve"))


@every_puzzle
def test_a_solution_is_an_immutable_sequence(puzzle):
    for case in solvable(puzzle, 3):
        solution = case.ask("solve")
        assert list(solution) == solution[:] == case.moves
        assert (solution[0], solution[-1]) == (case.moves[0], case.moves[-1])
        assert f"{puzzle.title()}Solution: {case.length} moves, optimal" in repr(solution)
        solution.moves.clear()
        solution.start[0].clear()
        assert (solution.moves, solution.start) == (case.moves, case.start)
        with pytest.raises(AttributeError):
            solution.optimal = False
        assert solution != case.after(case.moves[:1]).ask("solve")


@every_puzzle
def test_a_solution_survives_a_pickle(puzzle):
    for case in solvable(puzzle):
        solution = case.ask("solve")
        for kept in (pickle.loads(pickle.dumps(solution)), copy.deepcopy(solution)):
            assert (type(kept), kept, hash(kept)) == (type(solution), solution, hash(solution))
            assert (kept.moves, kept.states()) == (case.moves, case.states(case.moves))
            assert case.ask("solve", previous=kept) == solution


@every_puzzle
def test_pictures(puzzle):
    for case in solvable(puzzle, 4):
        solution, still = case.ask("solve"), case.ask("picture")
        for picture in (still, solution.svg()):
            assert ElementTree.fromstring(picture).tag == "{http://www.w3.org/2000/svg}svg"
        assert ("<animate" in still, "<animate" in solution.svg()) == (False, True)
        assert still != case.after(case.moves[:1]).ask("picture")
        assert "proven shortest" in solution.html()
        assert pickle.loads(pickle.dumps(solution)).html() == solution.html()
