"""Other people's systems, each as a mock of what its documentation or source says it does."""

import ctypes
import errno
import io
import logging
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
import rich.console
from helpers import COMMAND, ROOT, posix

import fastpuzzle as fp
from fastpuzzle.cli import main


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "in.csv").write_text("board\n1 2/3 0\n")
    (tmp_path / "out.csv").write_text("earlier")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def raising(number, name=None):
    def fail(*_arguments, **_keywords):
        raise OSError(number, os.strerror(number), *[name] * (name is not None))

    return fail


@posix
@pytest.mark.parametrize("number", ["ENOLCK", "EOPNOTSUPP", "ENOSYS"])
def test_a_file_system_without_locks(number, cli, cache, folder, monkeypatch):
    monkeypatch.setattr("fcntl.flock", raising(getattr(errno, number)))
    assert cli("slide", "batch", "in.csv", "-o", "out.csv")[0] == 0
    assert sorted(path.name for path in folder.iterdir()) == ["in.csv", "out.csv"]
    assert cli("tables", "build", "2x6")[0] == 0


def test_a_drive_that_numbers_every_file_0(cli, monkeypatch):
    def unnumbered(path, **options):
        mode, _, *rest = os.stat(path, **options)  # noqa: PTH116
        return os.stat_result([mode, 0, *rest])

    monkeypatch.setattr(Path, "stat", unnumbered)
    assert cli("slide", "batch", "in.csv", "-o", "out.csv")[0] == 0
    assert "overwrite" in cli("slide", "batch", "in.csv", "-o", "./in.csv")[2]


def test_an_output_that_is_open_in_excel_is_refused_at_once(folder, monkeypatch):
    monkeypatch.setattr(os, "open", raising(errno.EACCES, "out.csv"))
    with pytest.raises(PermissionError, match="another program.*out.csv'"):
        fp.solve_file("in.csv", "out.csv", progress=lambda *_: pytest.fail("it began"))


def test_an_output_that_excel_opens_meanwhile_loses_no_row(cli, folder, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", raising(errno.EACCES, "out.csv.partial"))
        code, _, errors = cli("slide", "batch", "in.csv", "-o", "out.csv")
    assert (code, errors.startswith("error: out.csv: "), "--resume" in errors) == (2, True, True)
    assert "resumed after 1 rows" in cli("slide", "batch", "in.csv", "-o", "out.csv", "--resume")[2]


def test_clear_goes_past_a_mapped_table(cli, cache, monkeypatch):
    cache.mkdir()
    for name in "abc":
        (cache / f"slide-4x4-{name}.v1.table").touch()

    def unlink(path, missing_ok):
        (raising(errno.EACCES, str(path)) if "-a." in path.name else os.unlink)(path)

    monkeypatch.setattr(Path, "unlink", unlink)
    code, output, errors = cli("tables", "clear")
    assert (code, "removed 2 tables" in output, "4x4-a.v1.table stays" in errors) == (2, True, True)


def test_skewers_are_not_looked_for_on_the_network(cli, monkeypatch):
    cli(
        "dango", "solve", "1/", "/1", "--capacity=3"
    )  # so that no module is first loaded under the false platform
    asked = []
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        patch.setattr(os.path, "lexists", asked.append)
        assert cli("dango", "solve", "//123/321", "1//23/321", "--capacity=3")[0] == 0
    assert asked == ["1//23/321"]


def test_play_reads_nul_as_an_empty_file(cli, monkeypatch):
    class Nul(io.TextIOWrapper):
        def isatty(self):
            return True

        def fileno(self):
            return 0

    cli("slide", "play")
    kernel32 = SimpleNamespace(GetConsoleMode=lambda *_: 0)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        patch.setattr(sys, "stdin", Nul(io.BytesIO()))
        patch.setattr(ctypes, "windll", SimpleNamespace(kernel32=kernel32), raising=False)
        patch.setitem(sys.modules, "msvcrt", SimpleNamespace(get_osfhandle=int))
        patch.setattr("click.getchar", lambda: pytest.fail("it waits for the console"))
        assert main(["slide", "play"]) == 0


def test_a_closed_pipe_on_windows_is_no_error(cli, monkeypatch):
    cli("slide", "solve", "12/30")
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        patch.setattr(sys.stdout, "flush", raising(errno.EINVAL))
        code = main(["slide", "solve", "12/30"])
    assert (code, cli("--version")[2]) == (2, "")


def test_colours_go_through_rich_which_knows_the_old_console(cli, monkeypatch):
    """What rich is asked to capture, it never translates."""
    written = []
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setattr(rich.console.Console, "_check_buffer", lambda c: written.extend(c._buffer))
    output = cli("slide", "solve", "12/03", "--steps")[1]
    assert any(segment.style for segment in written)
    assert "\x1b" not in output


# Each system's headers, on a machine that has been awake for 5 s and asleep for an hour.
CLOCKS = {
    "__APPLE__": ("time.h", """
        enum { CLOCK_MONOTONIC, CLOCK_UPTIME_RAW };
        struct timespec { long tv_sec, tv_nsec; };
        static void clock_gettime(int clock, struct timespec *time) {
            *time = (struct timespec){clock == CLOCK_UPTIME_RAW ? 5 : 3605, 0};
        }"""),
    "_WIN32": ("windows.h", """
        #define WINAPI
        #define GetModuleHandleW(name) 0
        #define GetProcAddress(module, name) (WINDOWS >= 10 ? QueryUnbiasedInterruptTime : 0)
        typedef unsigned long long ULONGLONG;
        static void QueryUnbiasedInterruptTime(ULONGLONG *ticks) { *ticks = 50000000; }"""),
}  # fmt: skip


@posix
@pytest.mark.parametrize(("system", "version"), [("__APPLE__", 0), ("_WIN32", 8), ("_WIN32", 10)])
def test_the_clock_stands_still_during_sleep(system, version, folder):
    source = ROOT / "src" / "fastpuzzle" / "_native" / "clock.h"
    if not (source.exists() and shutil.which("cc")):
        pytest.skip("needs the source and a C compiler")
    name, header = CLOCKS[system]
    (folder / name).write_text(header)
    (folder / "main.c").write_text(f'#include "{source}"\nint main() {{ return fp_now() + 0.5; }}')
    flags = ["-I.", "-U__APPLE__", f"-D{system}", f"-DWINDOWS={version}"]
    subprocess.run(["cc", *flags, "main.c", "-o", "main"], check=True)
    assert subprocess.run(["./main"]).returncode == 5


def test_a_dask_result_that_cannot_be_fetched_ends_the_batch(monkeypatch):
    distributed = pytest.importorskip("distributed")

    async def lost(*_arguments, **_keywords):
        raise OSError("the connection broke")

    options = {"processes": False, "n_workers": 1, "dashboard_address": None}
    with distributed.Client(
        set_as_default=False, silence_logs=logging.CRITICAL, **options
    ) as client:
        monkeypatch.setattr(distributed.Client, "_gather", lost)
        with pytest.raises(ConnectionError, match="the connection broke"):
            fp.solve_slide_batch(["1 2/0 3"], executor=client.get_executor())


def test_a_lost_scheduler_is_one_error(folder):
    distributed = pytest.importorskip("distributed")
    (folder / "in.csv").write_text("board\n" + "1 2/3 0\n" * 100)
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    command = [sys.executable, "-m", "dask", "scheduler", *loopback, "--port", "0"]
    scheduler = subprocess.Popen([*command, "--scheduler-file", "at"], stderr=subprocess.DEVNULL)
    try:
        with distributed.Client(scheduler_file="at", timeout=60, set_as_default=False) as client:
            address = client.scheduler.address
        batch = subprocess.Popen(
            [*COMMAND, "slide", "batch", "in.csv", "-o", "out.csv", "--scheduler", address],
            stderr=subprocess.PIPE,
            text=True,
        )
        assert "waiting for a worker" in batch.stderr.readline()
    finally:
        scheduler.kill()
        scheduler.wait()
    errors = batch.communicate(timeout=120)[1]
    assert (batch.returncode, errors.count("\n"), "Dask" in errors) == (2, 1, True), errors
