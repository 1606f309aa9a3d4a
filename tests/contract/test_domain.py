"""What the engine relies on in every `Domain`."""

import math
import pickle
import pickletools
from dataclasses import FrozenInstanceError, fields

import pytest
import reference
from cases import cases, every_puzzle, solvable, through_json

import fastpuzzle as fp
from fastpuzzle._engine.solve import solve
from fastpuzzle._registry import PUZZLES, domain_type_of
from fastpuzzle._runtime.cancel import CancelToken
from fastpuzzle._runtime.threads import ThreadPool


def test_every_puzzle_has_a_reference():
    assert set(reference.MAKERS) == set(PUZZLES), "add the puzzle to MAKERS in tests/reference.py"


@every_puzzle
def test_the_names_follow_from_the_registry(puzzle):
    domain_type, module = domain_type_of(puzzle), getattr(fp, puzzle)
    assert domain_type.name == puzzle
    assert domain_type.solution_type is getattr(fp, f"{puzzle.title()}Solution")
    assert getattr(fp, f"solve_{puzzle}") is module.solve
    assert getattr(fp, f"solve_{puzzle}_batch") is module.solve_batch


@every_puzzle
def test_the_rules_are_the_references(puzzle):
    for case in (each for first in cases(puzzle) for each in [first, *first.others(4)]):
        domain, state, _ = case.parsed()
        assert domain.position(state) == case.start
        assert domain.is_goal(state) == (case.length == 0), case
        steps = [
            (*domain.moves(state, domain.encode([move])), domain.after(state, move))
            for move in domain.legal_moves(state)
        ]
        assert [(move, domain.position(after)) for move, after in steps] == [
            (move, case.after([move]).start) for move in case.legal_moves
        ], case


@every_puzzle
def test_a_reason_is_given_only_where_the_goal_is_out_of_reach(puzzle):
    for case in cases(puzzle):
        domain, state, options = case.parsed()
        assert case.length is None or domain.why_unsolvable(state) is None, case
        assert domain.is_solvable(state, options.limits) == (case.length is not None), case


@every_puzzle
def test_codes_and_moves_stand_for_each_other(puzzle):
    for case in solvable(puzzle):
        domain, state, _ = case.parsed()
        codes = domain.notation.play(state, case.moves).codes
        assert domain.encode(domain.decode(codes)) == codes
        assert domain.length(codes) == len(domain.decode(codes)) == case.length
        assert domain.moves(state, codes) == case.moves
        walk = list(domain.walk(state, codes))
        assert list(map(domain.position, walk)) == case.states(case.moves)
        assert domain.end(state, codes) == walk[-1]
        assert (domain.encode([]), domain.decode(b""), domain.length(b"")) == (b"", [], 0)


@every_puzzle
def test_the_notation_reads_what_it_writes(puzzle):
    for case in solvable(puzzle):
        domain, state, _ = problem = case.parsed()
        notation, solution = domain.notation, solve(problem)
        text, end = notation.text(solution), domain.end(state, solution.codes)
        assert (text, notation.tokens(solution)) == (case.text(case.moves), text.split())
        expected = solution.codes, case.length, end, None, False
        for written in (text, notation.tokens(solution), through_json(notation.as_json(solution))):
            assert notation.play(state, written) == expected
        assert notation.play_typed(state, text) == expected
        assert notation.take_back(text) in (None, (state, solution.codes))


@every_puzzle
def test_playing_stops_at_an_illegal_move(puzzle):
    for case in solvable(puzzle):
        domain, state, _ = case.parsed()
        first, *rest = case.moves
        for move in case.after([first]).illegal_moves:
            played = domain.notation.play(state, [first, move, *rest])
            assert (played.length, domain.moves(state, played.codes)) == (1, [first])
            assert domain.position(played.end) == case.after([first]).start
            assert played.why_illegal


@every_puzzle
def test_the_ways_to_a_path_agree(puzzle):
    with ThreadPool(1) as pool:
        for case in solvable(puzzle):
            domain, state, options = case.parsed()
            shorter, codes = (
                domain.path_within(state, length, options.limits, pool, math.inf)
                for length in (case.length - 1, case.length)
            )
            assert (shorter, domain.moves(state, codes)) == (None, case.moves), case
            assert domain.look_up(state) in (None, codes)


@every_puzzle
def test_rejoining_is_no_longer_than_going_on(puzzle):
    for case in solvable(puzzle):
        previous, later = case.ask("solve"), case.after(case.moves[:1])
        domain, state, _ = later.parsed()
        domain.check_previous(state, previous)
        moves = domain.moves(state, domain.rejoin(state, previous, CancelToken()))
        assert (len(moves), later.after(moves).length) == (later.length, 0)


@every_puzzle
def test_problems_are_equal_only_if_they_mean_the_same(puzzle):
    meanings = {}
    for case in cases(puzzle):
        (domain, state, _), again = case.parsed(), case.parsed()
        assert ((domain, state), hash((domain, state))) == (again[:2], hash(again[:2]))
        meaning = case.start, case.moves, case.problem.options
        assert meanings.setdefault((domain, state), meaning) == meaning
    assert len({domain for domain, _ in meanings}) > 1
    with pytest.raises(FrozenInstanceError):
        setattr(domain, fields(domain)[0].name, None)


@every_puzzle
def test_stored_data_gives_the_problem_back_and_names_no_class(puzzle):
    for case in cases(puzzle):
        domain, state, _ = case.parsed()
        stored = pickle.dumps(domain.as_data(state))
        assert type(domain).from_data(pickle.loads(stored)) == (domain, state)
        assert not any("GLOBAL" in opcode.name for opcode, *_ in pickletools.genops(stored))


@every_puzzle
def test_the_facts_state_the_problem_again(puzzle):
    for case in solvable(puzzle):
        domain, state, options = case.parsed()
        facts = through_json(domain.facts())
        assert facts.keys() - {"goal"} <= options.declared.keys()
        assert "goal" in facts
        stated = {name: value for name, value in facts.items() if name in options.declared}
        again = domain.parse(case.start, type(options)(**stated))
        assert (again.domain.facts(), solve(again).moves) == (domain.facts(), case.moves)
        assert domain.heading()[0].startswith("goal: ")
        assert len(list(domain.scene(state, solve(again).codes).instructions())) == case.length
