"""Whole spaces, for the puzzles that can list theirs."""

import json
from collections import Counter

import reference
from cases import puzzles_with, solvable
from helpers import read_csv

with_whole_spaces = puzzles_with(lambda domain_type: domain_type.usage.size_option)


@with_whole_spaces
def test_distances_are_the_references(puzzle):
    for case in solvable(puzzle, 6):
        expected = reference.distances_from(case.position, case.problem.rules)
        distances = case.ask("distances")
        assert dict(distances.items()) == expected
        assert list(distances.values()) == sorted(expected.values())
        assert dict(enumerate(distances.counts)) == Counter(expected.values())
        for other in case.others(3):
            assert distances[other.start] == expected[other.position]
            assert distances[other.ask("format")] == expected[other.position]
        assert "nonsense" not in distances


@with_whole_spaces
def test_the_command_counts_and_lists_the_positions(puzzle, cli, tmp_path):
    for case in solvable(puzzle, 4):
        expected = reference.distances_from(case.position, case.problem.rules)
        command = case.command("analyze", goal=case.start, **case.problem.size)
        facts = json.loads(cli(*command, "--json")[1])
        domain, _, options = case.parsed()
        if domain.sniffer(type(options)()).needs_goal:  # it counts the pairs, for every goal
            assert facts["counts"][0] == facts["states"] >= len(expected)
        else:
            assert dict(enumerate(facts["counts"])) == Counter(expected.values())
            hardest = [each for each, length in expected.items() if length == facts["diameter"]]
            assert sorted(map(reference.frozen, facts["hardest"])) == sorted(hardest)
        assert cli(*command, "--csv", tmp_path / "all.csv")[0] == 0
        rows = [list(row.values()) for row in read_csv((tmp_path / "all.csv").read_text())]
        found = {reference.frozen(case.call("apply", row[0], [])): int(row[1]) for row in rows}
        assert (found, len(rows)) == (expected, len(expected))
