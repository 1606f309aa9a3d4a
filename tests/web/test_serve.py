"""The command `serve`, and the files that it solves."""

import json
import signal
import socket
import subprocess
import sys

import pytest
from helpers import COMMAND, ROOT, posix
from serving import HARD_BOARD, Client, reply_on

pytest.importorskip("fastpuzzle._web.server", reason="the server needs the extra web")


@posix
@pytest.mark.parametrize("host", ["127.0.0.1", "127.0.0.2"][: 1 + (sys.platform == "linux")])
def test_it_prints_its_link_and_stops_on_ctrl_c(host):
    command = [*COMMAND, "serve", "--port", "0", "--host", host, "--no-open"]
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, encoding="utf-8", **pipes) as process:
        try:
            client = Client(process.stdout.readline().strip())
            path = f"/api/slide/solve?{client.address.query}"
            searching = client.begin(path, {"board": HARD_BOARD, "build_tables": False})
            assert client.ask(path, {"board": "1 2/0 3"}).json["moves"] == [3]
            process.send_signal(signal.SIGINT)
            assert reply_on(searching).json == {"message": "the server is stopping"}
            code, errors = process.stdout.read(), process.stderr.read()
        finally:
            process.kill()
    has_token = host != "127.0.0.1"
    assert ("token=" in client.link, "█" in code) == (has_token, has_token)
    assert "Traceback" not in errors


def test_it_opens_the_page_and_shows_a_code_for_its_link(cli, monkeypatch):
    import segno

    links, make = [], segno.make
    monkeypatch.setattr("socket.create_server", lambda *_, **__: socket.socket())  # never bound
    monkeypatch.setattr("fastpuzzle._web.server._network_address", lambda: "192.0.2.7")
    monkeypatch.setattr("segno.make", lambda link, **more: links.append(link) or make(link, **more))
    monkeypatch.setattr("webbrowser.open", links.append)
    monkeypatch.setattr("threading.Thread.start", lambda thread: thread.run())
    monkeypatch.setattr("fastpuzzle._web.server.Server.listen", lambda it: it._socket.close())
    link = cli("serve", "--host", "0.0.0.0")[1].splitlines()[0]
    assert link.startswith("http://192.0.2.7:0/?token=")
    assert links == [link, link]


def test_a_port_that_is_taken(cli, client):
    code, _, errors = cli("serve", "--port", client.address.port, "--no-open")
    assert (code, "choose another --port" in errors) == (2, True)


def test_without_the_extra(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "segno", None)
    code, _, errors = cli("serve")
    assert (code, 'pip install ".[web]"' in errors) == (2, True)


@pytest.mark.parametrize(
    ("puzzle", "content", "options"),
    [
        ("slide", (ROOT / "examples" / "boards.csv").read_bytes(), {}),
        ("dango", (ROOT / "examples" / "dango.csv").read_bytes(), {}),
        ("tubes", b"tubes\nRRG/GGR/\n", {"rules": "water", "count_from": "1"}),
        ("hanoi", b"id,start\n=1+1,123//\n", {"goal": "/123/"}),
        ("slide", "\ufeffname;board\nZoë;1 2/0 3\n".encode(), {}),
        ("slide", "a,b\nZoë,012345678\n".encode("cp1252"), {"encoding": "cp1252", "column": "2"}),
        ("slide", b"board\n" + b"867254301\n" * 30_000, {"notation": "blank"}),
    ],
    ids=["slide", "dango", "tubes", "formula", "semicolons", "encoding", "long"],
)
def test_a_file_comes_back_as_batch_writes_it(puzzle, content, options, client, cli, tmp_path):
    (source := tmp_path / "in.csv").write_bytes(content)
    flags = (f"--{name.replace('_', '-')}={value}" for name, value in options.items())
    assert cli(puzzle, "batch", source, "-o", tmp_path / "out.csv", *flags)[0] == 0
    query = "&".join(f"{name}={value}" for name, value in options.items())
    reply = client.ask(f"/page/{puzzle}/file?{query}", content)
    *events, last = map(json.loads, reply.body.splitlines())
    written = "".join(event.get("csv", "") for event in events)
    assert written.encode() == (tmp_path / "out.csv").read_bytes()
    assert last["summary"].startswith(f"{events[-1]['rows']:,} row")


def test_an_ambiguous_file_is_refused_with_its_cause(client):
    reply = client.ask("/page/tubes/file", b"tubes\nRRG/GGR/\n")
    assert (reply.status, "--rules" in reply.json["message"]) == (422, True)
