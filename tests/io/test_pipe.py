"""The live pipe."""

import io
import json
import re
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest
from helpers import COMMAND, ROOT

import fastpuzzle as fp
from fastpuzzle._io import pipe

BOARD = "1 2 3/4 0 5/7 8 6"
HARD_BOARD = "6 7 21 17 15/4 12 0 22 19/16 13 5 11 8/24 3 14 2 20/23 10 9 1 18"


@contextmanager
def talking_to(*arguments):
    """Gives a function that waits for the reply to its line. A process that hangs is killed."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, *arguments, "-"], **pipes) as process:
        (timer := threading.Timer(120, process.kill)).start()

        def ask(request):
            line = request if isinstance(request, bytes) else json.dumps(request).encode()
            process.stdin.write(line + b"\n")
            process.stdin.flush()
            return json.loads(process.stdout.readline())

        try:
            yield ask
            assert process.communicate()[0] == b""
        finally:
            timer.cancel()
            process.kill()


def replies(cli, requests, *command):
    lines = (each if isinstance(each, str) else json.dumps(each) for each in requests)
    return list(map(json.loads, cli(*command, "-", typed="\n".join(lines))[1].splitlines()))


def test_a_conversation():
    with talking_to("slide", "batch") as ask:
        results = {"status": "optimal", "length": 2, "moves": [5, 6], "message": ""}
        assert ask({"id": 1, "board": BOARD}) == {"id": 1, "board": BOARD} | results
        for number, (line, message) in enumerate(
            [
                (b'{"board": [1, 2', "is not JSON"),
                (b"hello", "is not JSON"),
                (b"[1, 2, 3, 0]", "is not an object"),
                (b'{"board": "\xff"}', "is not valid utf-8"),
                (b'{"board": 1, "board": 2}', "has the key 'board' twice"),
                (b'{"board":' + b"[" * 100_000, "is nested deeper"),
                (b'{"board":' + b"1" * 100_000 + b"}", "has a number with too many digits"),
            ],
            2,
        ):
            reply = ask(line)
            assert (reply["status"], reply["length"], reply["moves"]) == ("invalid", None, None)
            assert reply["message"].startswith(f"line {number} {message}")
        own = {"state": [1, 2, 5, 3, 4, 0, 6, 7, 8], "goal": "first", "notation": "blank"}
        assert ask(own)["moves"] == ["U", "L", "L"]
        assert ask({"board": "1 2 3/4 5 6/0 7 8", "metric": "multi"})["moves"] == [8]
        assert ask({"board": "1 2 3/4 5 6/0 7 8"})["moves"] == [7, 8]
        assert ask({"board": "2 1/3 0"})["status"] == "unsolvable"
        assert ask({"board": HARD_BOARD, "timeLimit": 0})["status"] == "limit"
        assert "metric must be" in ask({"id": 2, "board": BOARD, "metric": 7})["message"]
        assert ask({"board": "1 0/2 3", "target": "first"})["moves"] == [1]
        assert ask(b'{"board": "1 2/0 3", "x": 1e999, "previous": {}}')["x"] == "1e999"
        assert "no column holds boards" in ask({"id": 3})["message"]


def test_a_huge_line_is_refused_and_the_next_is_answered(cli, monkeypatch):
    monkeypatch.setattr(pipe, "LONGEST_ROW", 100)
    requests = [{"board": BOARD, "id": "x" * size} for size in (999, 1, 999)]
    found = replies(cli, [*requests, "", {"board": BOARD}], "slide", "batch")
    assert [reply["status"] for reply in found] == ["limit", "optimal", "limit", "optimal"]


@pytest.mark.parametrize("first", ["{bad json", "\ufeff\n{}", "{'board': 1}", '{"board'])
def test_the_first_request_may_be_bad(cli, first):
    found = replies(cli, [first, {"board": BOARD}], "slide", "batch")
    assert [reply["status"] for reply in found] == ["invalid", "optimal"]


@pytest.mark.parametrize(
    "typed", ["{1, 2, 0, 3}\n", '{\n"board": "1 2/0 3"\n}', '[{"a": "1 2/0 3"}]']
)
def test_other_text_is_read_as_a_file(cli, typed):
    assert cli("slide", "batch", "-", typed=typed)[1].endswith(",optimal,1,3,\n")


def test_dango_tubes_and_grading(cli):
    request = {"start": "12//", "goal": "/1/2", "capacity": 3, "count_solutions": True}
    found = replies(cli, [request, {"start": "12//"}, request | {"capacity": 1}], "dango", "batch")
    assert (found[0]["moves"], found[0]["shortest_paths"]) == ([[0, 1], [0, 2]], 1)
    assert [reply["status"] for reply in found[1:]] == ["invalid"] * 2
    request = {"tubes": ["RRG", "GGR", ""], "rules": "water", "bottom_first": False}
    found = replies(cli, [request, request | {"rules": None}], "tubes", "batch", "--rules", "ball")
    assert [reply["length"] for reply in found] == [3, 5]
    request = {"board": BOARD, "moves": "→ ↓", "notation": "blank"}
    found = replies(cli, [request, {"board": BOARD}, "?"], "slide", "grade")
    assert [reply["verdict"] for reply in found] == ["shortest", "invalid", "invalid"]


def test_an_interrupted_pipe_keeps_its_replies(tmp_path, monkeypatch):
    def interrupt(_done, _total):
        raise KeyboardInterrupt

    monkeypatch.setattr(sys, "stdin", io.StringIO(json.dumps({"puzzle": "slide", "tiles": BOARD})))
    with pytest.raises(KeyboardInterrupt):
        fp.solve_file("-", tmp_path / "a.jsonl", progress=interrupt)
    assert json.loads((tmp_path / "a.jsonl.partial").read_text())["moves"] == [5, 6]


def test_a_requests_own_keys_are_kept(cli):
    [reply] = replies(cli, [{"board": BOARD, "length": "?"}], "slide", "batch")
    assert (reply["length"], reply["fastpuzzle_length"]) == ("?", 2)


@pytest.mark.parametrize("as_previous", [lambda reply: reply, lambda reply: reply["moves"]])
def test_hints_never_loop(as_previous):
    with talking_to("slide", "batch", "--no-optimal", "--effort", "0") as ask:
        reply = ask({"board": HARD_BOARD, "effort": 4})
        for _ in range(6):
            board, length = fp.slide.apply(reply["board"], reply["moves"][:1]), reply["length"]
            reply = ask({"board": board, "previous": as_previous(reply)})
            assert (reply["length"] < length, "previous" in reply) == (True, False)
        assert ask({"board": BOARD, "optimal": True})["status"] == "optimal"
        assert ask({"board": BOARD, "previous": [1]})["message"].startswith("previous: ")


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_the_manuals_node_example(tmp_path):
    page = (ROOT / "docs/guides/programs.md").read_text("utf-8")
    script = re.search(r"```js\n(.*?)```", page, re.DOTALL)[1]
    assert len(script.splitlines()) <= 10
    own = f'spawn({json.dumps(sys.executable)}, ["-m", "fastpuzzle", '
    (tmp_path / "a.mjs").write_text(script.replace('spawn("fastpuzzle", [', own), "utf-8")
    done = subprocess.run(["node", tmp_path / "a.mjs"], capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout) == (0, "[ 5, 6 ]\n")


def test_a_grade_never_rests_on_a_solution_without_proof(cli):
    answer = fp.solve_slide(HARD_BOARD, optimal=False, effort=0).moves
    request = {"board": HARD_BOARD, "moves": answer, "optimal": False, "time_limit": 0.01}
    reply = json.loads(cli("slide", "grade", "-", typed=json.dumps(request))[1])
    assert (reply["verdict"], reply["shortest"]) == ("solved", None)


def test_an_unknown_encoding_is_refused_at_once(cli):
    typed = json.dumps({"board": BOARD})
    assert cli("slide", "batch", "-", "--encoding", "nope", typed=typed)[:2] == (2, "")
