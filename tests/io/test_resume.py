"""Long runs lose no finished work."""

import functools
import json
import signal
import socket
import subprocess
import sys
import time

import pytest
import xxhash
from helpers import COMMAND, posix

import fastpuzzle as fp
from fastpuzzle import slide


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    lines = [
        f'{slide.format(board) if row % 50 else "1 1/2 0"},"note\n""{row}"" é"\n'
        for row, board in enumerate(slide.generate(12_000, (3, 4), seed=1))
    ]
    path = tmp_path_factory.mktemp("input") / "boards.csv"
    path.write_text("board,note\n" + "".join(lines), encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def unbroken(source):
    summary = fp.solve_file(source, source.with_name("unbroken.csv"))
    return source.with_name("unbroken.csv").read_bytes(), summary.counts


def stop_early(source, output, **options):
    def interrupt(done, total):
        if done > 1000:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fp.solve_file(source, output, progress=interrupt, **options)
    return output.with_name(output.name + ".partial")


@posix
def test_killed_at_several_points(source, unbroken, tmp_path):
    output, partial = tmp_path / "out.csv", tmp_path / "out.csv.partial"
    output.write_text("an earlier result")
    command = [*COMMAND, "slide", "batch", source, "-o", output, "-j1", "--resume"]
    for share, sign in (
        (0.05, signal.SIGKILL),
        (0.2, signal.SIGTERM),
        (0.35, signal.SIGINT),
        (0.5, signal.SIGKILL),
    ):
        # The run before may have passed this share. A signal must not meet Python still starting.
        size = max(share * len(unbroken[0]), partial.stat().st_size if partial.exists() else 0)
        process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
        while not partial.exists() or partial.stat().st_size <= size:
            assert process.poll() is None
            time.sleep(0.002)
        process.send_signal(sign)
        errors = process.communicate()[1]
        assert sign == signal.SIGKILL or (process.returncode, "--resume" in errors) == (130, True)
        assert output.read_text() == "an earlier result"
    finished = subprocess.run(command, capture_output=True, text=True)
    assert (finished.returncode, "resumed after" in finished.stderr) == (1, True)
    assert output.read_bytes() == unbroken[0]
    assert list(tmp_path.iterdir()) == [output]


@pytest.mark.parametrize("cut", [b"boa", b'"note\n', b"\xc3", b",optimal,", b"\n1 "])
def test_a_row_cut_anywhere(source, unbroken, tmp_path, cut):
    partial = stop_early(source, tmp_path / "out.csv")
    written = partial.read_bytes()
    partial.write_bytes(
        written[: (written.find if cut == b"boa" else written.rfind)(cut) + len(cut)]
    )
    summary = fp.solve_file(source, tmp_path / "out.csv", resume=True, threads=2)
    assert ((tmp_path / "out.csv").read_bytes(), summary.counts) == unbroken


@posix
def test_a_full_disk(source, unbroken, tmp_path):
    import resource

    command = [*COMMAND, "slide", "batch", source, "-o", tmp_path / "out.csv"]
    limit = resource.RLIMIT_FSIZE, (300_001, 300_001)
    full = subprocess.run(
        command, capture_output=True, text=True, preexec_fn=lambda: resource.setrlimit(*limit)
    )
    assert (full.returncode, "Traceback" in full.stderr, "--resume" in full.stderr) == (
        2,
        False,
        True,
    )
    fp.solve_file(source, tmp_path / "out.csv", resume=True)
    assert (tmp_path / "out.csv").read_bytes() == unbroken[0]


def test_another_question_is_refused(source, tmp_path):
    output = tmp_path / "out.csv"
    partial = stop_early(source, output)
    written = partial.read_bytes()
    with pytest.raises(fp.InvalidInputError, match="goal was the default and is now 'first'"):
        fp.solve_file(source, output, resume=True, goal="first")
    with pytest.raises(fp.InvalidInputError, match="ties was the default and is now 'any'"):
        fp.solve_file(source, output, resume=True, ties="any")
    with pytest.raises(fp.InvalidInputError, match="notation"):
        fp.solve_file(source, output, resume=True, notation="tile")
    changed = tmp_path / "changed.csv"
    changed.write_bytes(source.read_bytes() + b"1 2/3 0\n")
    with pytest.raises(fp.InvalidInputError, match="input differs"):
        fp.solve_file(changed, output, resume=True)
    with pytest.raises(fp.InvalidInputError, match="needs a file"):
        fp.solve_file(source, None, resume=True)
    assert partial.read_bytes() == written


def test_starting_afresh_sets_unfinished_work_aside(source, tmp_path):
    written = stop_early(source, tmp_path / "out.csv").read_bytes()
    assert "set aside" in str(fp.solve_file(source, tmp_path / "out.csv"))
    assert (tmp_path / "out.csv.partial.1").read_bytes() == written


def test_format_1_resumes(tmp_path):
    """These are the files as the first release wrote them. They must open in every later one."""
    (tmp_path / "in.csv").write_bytes(b"board\n1 2/0 3\n1 2/3 0\n")
    kept = b"board,status,length,moves,message\n1 2/0 3,limit,,,kept as it was\n"
    (tmp_path / "out.csv.partial").write_bytes(kept + b"1 2/3")
    record = {
        "format": 1,
        "input": "75ace50cd5f0c7d09c51914ca35ca21c",
        "options": {
            "puzzle": "slide",
            "goal": "last",
            "shape": None,
            "optimal": True,
            "effort": 5,
            "time_limit": "60.0",
            "build_tables": True,
            "column": None,
            "goal_column": None,
            "delimiter": None,
            "header": None,
            "encoding": None,
            "notation": "numbers",
            "prefix": "",
            "raw_cells": False,
        },
    }
    (tmp_path / "out.csv.resume").write_text(json.dumps(record))
    assert (
        fp.solve_file(tmp_path / "in.csv", tmp_path / "out.csv", resume=True).counts["limit"] == 1
    )
    assert (tmp_path / "out.csv").read_bytes() == kept + b"1 2/3 0,optimal,0,,\n"


def test_rows_before_a_fault_in_the_file_are_kept(tmp_path):
    (tmp_path / "in.csv").write_text('board\n1 2/0 3\n"1 2\n')
    with pytest.raises(fp.InvalidInputError, match="line 3"):
        fp.solve_file(tmp_path / "in.csv", tmp_path / "out.csv", goal="last")
    assert (tmp_path / "out.csv.partial").read_text().endswith("1 2/0 3,optimal,1,3,\n")
    assert not (tmp_path / "out.csv").exists()


def test_the_input_is_never_overwritten(source, tmp_path):
    (tmp_path / "link.csv").hardlink_to(source)
    with pytest.raises(fp.InvalidInputError, match="overwrite"):
        fp.solve_file(source, tmp_path / "link.csv")
    with source.open("ab") as appended:
        result = subprocess.run(
            [*COMMAND, "slide", "batch", source], stdout=appended, stderr=subprocess.PIPE
        )
    assert (result.returncode, b"overwrite" in result.stderr) == (2, True)


def test_a_cluster_that_loses_a_worker_gives_the_same_bytes(source, unbroken, tmp_path):
    distributed = pytest.importorskip("distributed")
    dask = [sys.executable, "-m", "dask"]
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    loopback += ["--scheduler-file", str(tmp_path / "scheduler.json")]
    worker = [*dask, "worker", *loopback, "--nthreads", "1", "--no-nanny"]
    commands = [[*dask, "scheduler", *loopback, "--port", "0"], worker, worker]
    processes = [subprocess.Popen(c, stderr=subprocess.DEVNULL, cwd=tmp_path) for c in commands]
    try:
        with distributed.Client(
            scheduler_file=str(tmp_path / "scheduler.json"), timeout=60
        ) as client:
            client.wait_for_workers(2, timeout=60)

            def kill_a_worker(done, total):
                if 0 < done < 12_000:
                    processes[2].kill()

            address = client.scheduler.address
            fp.solve_file(source, tmp_path / "out.csv", scheduler=address, progress=kill_a_worker)
            assert processes[2].wait(10) != 0
            # Equal chunks must not be merged into one.
            batch = fp.solve_slide_batch(["1 2/0 3"] * 500, executor=client.get_executor())
    finally:
        for process in processes:
            process.kill()
            process.wait()
    assert (tmp_path / "out.csv").read_bytes() == unbroken[0]
    assert batch.lengths.tolist() == [1] * 500


def test_an_unreachable_scheduler(source, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("fastpuzzle._runtime.dask._CONNECT_SECONDS", 0.5)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(ConnectionError, match="cannot reach the Dask scheduler"):
            fp.solve_file(source, None, scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")


FORMAT_1_OF_STACKS = {
    "optimal": True, "effort": 5, "time_limit": "60.0", "build_tables": True, "ties": "first",
    "column": None, "goal_column": None, "delimiter": None, "header": None, "moves_column": None,
    "encoding": None, "notation": "numbers", "compact": None, "prefix": "", "raw_cells": False,
    "format": None, "bottom_first": False, "empty": None,
}  # fmt: skip
DANGO_1 = {"puzzle": "dango", "goal": None, "capacity": "3", "count_solutions": None}
TUBES_1 = {"puzzle": "tubes", "rules": "ball", "capacity": None}


@pytest.mark.parametrize(
    ("lines", "stored", "options", "change"),
    [
        (["start,goal", "123/321/,/133/212"], DANGO_1, {}, None),
        (["start,goal", "1//,//1"], DANGO_1, {"capacity": 3}, None),
        (["start,goal", "1//,//1"], DANGO_1, {"capacity": 2}, "capacity was '3'"),
        (["tubes", "RG;GR;"], TUBES_1, {"rules": "ball", "bottom_first": False}, None),
        (["tubes", "RG;GR;"], TUBES_1, {"rules": "ball", "bottom_first": True}, "bottom_first"),
        (["tubes,capacity", "RG/GR/,2"], TUBES_1, {"rules": "ball", "encoding": "cp1252"}, None),
        (["tubes,count_from", "RG/GR/,1"], TUBES_1, {"rules": "ball"}, "option_columns"),
    ],
)
def test_format_1_resumes_with_the_options_that_are_now_needed(
    lines, stored, options, change, tmp_path
):
    header, row = lines
    (source := tmp_path / "in.csv").write_text(f"{header}\n{row}\n{row}\n", newline="")
    kept = f"{header},status,length,moves,message\n{row},limit,,,kept\n"
    (tmp_path / "out.csv.partial").write_text(kept, newline="")
    record = {"format": 1, "input": xxhash.xxh3_128_hexdigest(source.read_bytes())}
    record["options"] = FORMAT_1_OF_STACKS | stored
    (tmp_path / "out.csv.resume").write_text(json.dumps(record))
    resume = functools.partial(fp.solve_file, source, tmp_path / "out.csv", resume=True, **options)
    if change:
        with pytest.raises(fp.InvalidInputError, match=change):
            resume(puzzle=stored["puzzle"])
    else:
        counts = resume(puzzle=stored["puzzle"]).counts
        assert (counts["limit"], counts["optimal"]) == (1, 1)
