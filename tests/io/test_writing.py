"""No command loses a user's file, or passes off a part of a result as the whole."""

import errno
import io
import os
import subprocess

import pytest
from helpers import COMMAND, posix

import fastpuzzle as fp

BOARD = "1 2/0 3\n"
WRITERS = {
    "batch": "slide batch in.txt --goal last -o",
    "batch with a goal": "slide batch - --goal in.txt -o",
    "generate": "slide generate --goal in.txt --shape 2x2 -o",
    "dango generate": "dango generate -o",
    "analyze": "slide analyze 2x2 --goal in.txt --csv",
    "dango analyze": "dango analyze 1/2/ --capacity 3 --csv",
    "solve": "slide solve in.txt --svg",
    "replay": "slide replay in.txt 3 --svg",
    "player": "slide solve in.txt --html",
    "cards": "slide generate --goal in.txt --shape 2x2 --cards",
}
every_writer = pytest.mark.parametrize("command", WRITERS.values(), ids=WRITERS)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "in.txt").write_text(BOARD)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def shell(line):
    return subprocess.run(
        ["sh", "-c", f'"$@" {line}', "sh", *COMMAND], capture_output=True, text=True, timeout=60
    )


@every_writer
def test_a_failed_write_keeps_the_earlier_file(command, cli, folder, monkeypatch):
    def no_room(_descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (folder / "out").write_text("earlier")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", no_room)
        assert cli(*command.split(), "out", typed=BOARD)[0] == 2
    assert (folder / "out").read_text() == "earlier"
    assert cli(*command.split(), "out", typed=BOARD)[0] == 0
    assert (folder / "out").read_text() != "earlier"
    assert set(names(folder)) <= {"in.txt", "out", "out.partial.1"}


def test_a_failed_search_keeps_the_earlier_file(cli, folder):
    (folder / "out").write_text("earlier")
    for command in (
        "slide analyze 4x4 --csv",
        "slide generate --length 99 -o",
        "slide solve 21/30 --svg",
    ):
        assert cli(*command.split(), "out")[0] != 0
        assert ((folder / "out").read_text(), names(folder)) == ("earlier", ["in.txt", "out"])


@pytest.mark.parametrize("command", [c for c in WRITERS.values() if "in.txt" in c])
def test_an_input_is_never_the_output(command, cli, folder):
    code, _, errors = cli(*command.split(), "./in.txt")
    assert (code, "overwrite" in errors, (folder / "in.txt").read_text()) == (2, True, BOARD)


@pytest.mark.parametrize("suffix", ["lock", "partial", "resume"])
def test_a_users_file_with_one_of_our_names_survives(suffix, cli, folder):
    (folder / f"x.{suffix}").write_text(BOARD)
    cli("slide", "batch", f"x.{suffix}", "-o", "x")
    assert (folder / f"x.{suffix}").read_text() == BOARD
    assert cli("slide", "batch", "in.txt", "-o", "x")[0] == 0
    assert [path.read_text() for path in folder.glob("x.*")] == [BOARD]


@every_writer
def test_a_folder_is_no_output(command, cli, folder):
    code, _, errors = cli(*command.split(), "new/")
    assert (code, "folder" in errors, names(folder)) == (2, True, ["in.txt"])


@posix
@every_writer
def test_a_loop_of_links_is_an_error(command, cli, folder):
    (folder / "loop").symlink_to("loop")
    for arguments in (
        f"{command} loop",
        f"{command} loop/out",
        command.replace("in.txt", "loop") + " loop",
    ):
        code, _, errors = cli(*arguments.split())
        assert (code, os.strerror(errno.ELOOP) in errors) == (2, True)


@posix
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "link"])
@pytest.mark.parametrize("command", ["batch", "generate", "solve"])
def test_a_log_is_added_to(command, name, folder):
    (folder / "link").symlink_to("/dev/stdout")
    (folder / "log").write_text("earlier\n")
    assert shell(f"{WRITERS[command]} {name} >> log").returncode == 0
    assert (folder / "log").read_text().startswith("earlier\n")
    assert (folder / "log").stat().st_size > 20


@posix
@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("slide solve in.txt >&-", 2),
        ("slide batch in.txt >&-", 2),
        ("slide batch - <&-", 2),
        ("slide solve - <&-", 2),
        ("slide play <&-", 2),
        ("slide batch in.txt -o out <&- >&- 2>&-", 0),
        ("slide solve in.txt 2>&-", 0),
        ("slide solve oops 2>&-", 2),
        ("slide solve - --svg in.txt < in.txt", 2),
    ],
)
def test_closed_and_redirected_streams(line, code):
    result = shell(line)
    assert (result.returncode, "Traceback" in result.stderr) == (code, False)


@pytest.mark.parametrize("output", ["out", None])
@pytest.mark.parametrize("rewritten", ["1 2/3 0\n" * 200_000, BOARD], ids=["as long", "shorter"])
def test_an_input_that_is_rewritten_meanwhile(output, rewritten, folder):
    source = folder / "in.txt"
    source.write_text(BOARD * 200_000)
    os.utime(source, (0, 0))

    def rewrite(done, total):
        if source.stat().st_mtime == 0:
            source.write_text(rewritten)

    with pytest.raises(fp.InvalidInputError, match="changed while"):
        fp.solve_file(source, output or io.BytesIO(), goal="last", progress=rewrite)
    assert not (folder / "out").exists()


def test_a_rewrite_that_keeps_the_size_and_the_time(folder):
    source = folder / "in.txt"
    source.write_text(BOARD * 200_000)
    os.utime(source, (0, 0))

    def rewrite(done, total):
        with source.open("r+b") as file:
            file.seek(-len(BOARD), os.SEEK_END)
            file.write(b"1 2/3 0\n")
        os.utime(source, (0, 0))

    with pytest.raises(fp.InvalidInputError, match="changed while"):
        fp.solve_file(source, "out", goal="last", progress=rewrite)


def test_escape_codes_never_reach_a_terminal(cli):
    class Terminal(io.BytesIO):
        def isatty(self):
            return True

    content = "Title \x1b[2J\nstart,goal,\x1b]0;x\x07\n\x1ba/b,b\x1b/a,\x9b31m\n" + "1/,/1,\n" * 99
    for output, shows in ((Terminal(), False), (io.BytesIO(), True)):
        summary = fp.solve_file(
            io.StringIO(content), output, puzzle="dango", capacity=3, encoding="utf-8"
        )
        assert [code in output.getvalue().decode() for code in "\x1b\x07\x9b"] == [shows] * 3
        assert "\x1b" not in str(summary)
    assert "\x1b" not in "".join(cli("dango", "solve", "\x1ba/", "a\x1b/", "--capacity=3")[1:])
    assert "\x1b" not in cli("slide", "batch", "absent\x1b[2J")[2]


def test_rows_that_an_earlier_release_cut_otherwise_are_set_aside(folder):
    """It kept a row of units as a faulty board, so its count of rows is not ours."""
    (folder / "in.txt").write_text("id,board\n#,(cells)\n1,1 2/3 0\n2,1 2/3 0\n3,1 2/3 0\n")
    with pytest.raises(ZeroDivisionError):
        fp.solve_file("in.txt", "out", progress=lambda *_: 1 / 0)
    header, *rows = (folder / "out.partial").read_text().splitlines(keepends=True)
    (folder / "out.partial").write_text(header + "#,(cells),invalid,,,\n" + rows[0])
    assert "set aside" in str(fp.solve_file("in.txt", "out", resume=True))
    assert (folder / "out").read_text() == header + "".join(rows)


def test_storing_no_table_is_an_error(cli, cache):
    cache.write_text("a file is in the way")
    code, _, errors = cli("tables", "build", "3x4")
    assert (code, "could not be stored" in errors) == (2, True)
