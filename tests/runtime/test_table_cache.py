"""The tables on disk: whatever happens to them, the answers stay right."""

import errno
import logging
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from helpers import KORF_1, run_python, scrambled

import fastpuzzle as fp
from fastpuzzle import slide
from fastpuzzle._runtime import table_cache
from fastpuzzle._runtime.threads import ThreadPool
from fastpuzzle.cli import main

SOLVE = """
import logging, fastpuzzle as fp
logging.basicConfig(level=logging.INFO)
fp.slide.prepare((2, 6))
print(len(fp.solve_slide("0 6 11 10 9 8/5 4 3 2 1 7")))
"""
NAME, TABLE = "slide-9x9-test", np.arange(200, dtype=np.uint8)


def obtain(pinned=None):
    """The table, and whether it had to be built."""
    built = []
    table = table_cache.obtain(NAME, pinned, lambda: built.append(1) or TABLE, ThreadPool(1))
    assert np.array_equal(table, TABLE)
    return bool(built)


@pytest.mark.parametrize(
    "damage",
    [lambda b: b[:-1], lambda b: b[:50], lambda b: b"", lambda b: b + b"\0",
     lambda b: b"\1" + b[1:], lambda b: b.replace(b"9x9", b"8x8")],
)  # fmt: skip
def test_damaged_files_are_rebuilt(cache, damage):
    assert [obtain(), obtain()] == [True, False]
    path = table_cache.path_of(NAME)
    path.write_bytes(damage(path.read_bytes()))
    assert [obtain(), obtain()] == [True, False]


def test_a_pinned_checksum_catches_a_file_that_vouches_for_itself(cache):
    table_cache.obtain(NAME, None, lambda: TABLE[::-1].copy(), ThreadPool(1))
    assert obtain(table_cache.checksum(TABLE))
    with pytest.raises(RuntimeError, match="came out wrong"):
        obtain(pinned=1)


def test_a_cache_that_cannot_be_made_falls_back_to_memory(cache, caplog):
    cache.write_text("a file is in the way")
    slide.prepare((3, 4))
    assert "kept in memory only" in caplog.text
    assert len(caplog.messages) == len(set(caplog.messages))
    assert len(fp.solve_slide("0 3 2 1/8 7 6 5/4 11 10 9")) == 53  # the most that 3x4 needs


def test_a_full_disk_leaves_no_file(cache, caplog, monkeypatch):
    def no_room(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(Path, "replace", no_room)
    assert obtain()
    assert "No space left" in caplog.text
    assert not [path for path in cache.iterdir() if path.suffix != ".lock"]


def test_easy_boards_build_nothing(cache):
    starts = [scrambled(slide.goal(shape), 30, seed=1) for shape in ((4, 4), (5, 5))]
    assert fp.solve_slide_batch(starts).ok.all()
    assert not cache.exists()


def test_hard_work_builds_tables_unless_told_not_to(cache, caplog):
    caplog.set_level(logging.INFO, "fastpuzzle")
    without = fp.solve_slide(KORF_1, "first", build_tables=False)
    assert not cache.exists()
    assert fp.solve_slide(KORF_1, "first") == without
    assert "building the table" in caplog.text
    assert 0 < sum(table.size for table in table_cache.stored_tables()) < 10**7


def test_processes_that_start_together_build_once(cache):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    processes = [subprocess.Popen([sys.executable, "-c", SOLVE], **pipes) for _ in range(4)]
    outputs = [process.communicate(timeout=120) for process in processes]
    assert len({answer for answer, _ in outputs}) == 1
    assert outputs[0][0] == f"{len(fp.solve_slide('0 6 11 10 9 8/5 4 3 2 1 7'))}\n"
    built = [line for _, log in outputs for line in log.splitlines() if "building" in line]
    assert len(built) == len(set(built)) > 0


def test_a_killed_build_and_a_flipped_byte_do_no_harm(cache):
    stall = "import pathlib, time; pathlib.Path.replace = lambda *_: time.sleep(100)\n"
    builder = subprocess.Popen([sys.executable, "-c", stall + SOLVE], stderr=subprocess.DEVNULL)
    while not list(cache.glob("*.tmp")):
        assert builder.poll() is None
        time.sleep(0.01)
    builder.kill()
    builder.wait()
    answer = run_python(SOLVE).stdout
    assert int(answer) == len(fp.solve_slide("0 6 11 10 9 8/5 4 3 2 1 7", build_tables=False))
    assert not list(cache.glob("*.tmp"))
    for table in table_cache.stored_tables():
        content = bytearray(table.path.read_bytes())
        content[len(content) // 3] ^= 1
        table.path.write_bytes(content)
    assert main(["tables", "verify"]) == 1
    again = run_python(SOLVE)
    assert (again.stdout, "damaged" in again.stderr) == (answer, True)
    assert main(["tables", "verify"]) == 0


def test_clear_removes_only_its_own_files(cache, capsys):
    assert main(["tables", "build", "--shape", "4x3", "--goal", "snail"]) == 0
    (cache / "slide-4x4-old.v0.table").write_text("of another release")
    for name in ("notes.txt", "my.v1.table"):
        (cache / name).write_text("the user's")
    assert main(["tables", "list"]) == 0
    assert "slide-3x4-6tiles" in capsys.readouterr().out
    assert main(["tables", "clear"]) == 0
    assert sorted(path.name for path in cache.iterdir()) == ["my.v1.table", "notes.txt"]


def test_the_least_recently_used_table_gives_way(cache, monkeypatch, caplog):
    def obtain(name, size=1000):
        table = np.ones(size, np.uint8)
        table_cache.obtain(f"slide-4x4-{name}", None, lambda: table, ThreadPool(1))
        return "".join(each.name[-1] for each in table_cache.stored_tables())

    monkeypatch.setenv("FASTPUZZLE_CACHE_SIZE", "2.5KB")
    assert [obtain(name) for name in "abac"] == ["a", "ab", "ab", "ac"]
    assert (obtain("d", 3000), "FASTPUZZLE_CACHE_SIZE" in caplog.text) == ("ac", True)
    monkeypatch.setenv("FASTPUZZLE_CACHE_SIZE", "5")
    with pytest.raises(fp.InvalidInputError, match="FASTPUZZLE_CACHE_SIZE must be a size"):
        fp.solve_slide_batch([KORF_1])
