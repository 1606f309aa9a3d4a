"""Each guard of the server refuses what it should, and lets the rest through."""

import gzip
import json
import sys
import threading
from contextlib import ExitStack, closing

import pytest
from serving import HARD_BOARD, reply_on, serving, wait_until

from fastpuzzle._registry import domain_type_of

caps = pytest.importorskip("fastpuzzle._web.caps", reason="the server needs the extra web")

SOLVE, EASY = "/api/slide/solve", {"board": "1 2/0 3"}
HARD = {"board": HARD_BOARD, "build_tables": False}
HARD_LEVELS = {"rules": "ball", "colours": 20, "capacity": 8, "spare": 4, "n": 1000}


def under_way(client):
    return len(client.server._workers._tokens)


def busy_threads():
    """Count the threads that are inside the work of a request."""
    frames = sys._current_frames()
    workers = (each for each in threading.enumerate() if each.name.startswith("fastpuzzle"))
    return sum(frames[t.ident].f_code.co_name != "_worker" for t in workers if t.ident in frames)


def refused(reply):
    return reply.status, reply.json["message"]


def test_it_listens_on_loopback_without_a_token(client):
    assert client.link == f"http://127.0.0.1:{client.address.port}/"
    for host in ("localhost", f"LOCALHOST:{client.address.port}", "[::1]:80"):
        assert client.ask(SOLVE, EASY, Host=host).json["moves"] == [3]
    assert client.ask(SOLVE, EASY, Origin=client.link[:-1]).status == 200


@pytest.mark.parametrize("host", ["example.com", "localhost.example.com:80", "127.0.0.1.nip", ""])
def test_a_foreign_host(host, client):
    assert client.ask("/", Host=host).status == client.ask(SOLVE, EASY, Host=host).status == 403


@pytest.mark.parametrize("origin", ["http://example.com", "null", "http://127.0.0.1:1"])
def test_a_foreign_origin(origin, client):
    status, message = refused(client.ask(SOLVE, EASY, Origin=origin))
    assert (status, "other sites" in message) == (403, True)


@pytest.mark.skipif(sys.platform != "linux", reason="needs a second loopback address")
def test_with_a_host_every_request_needs_the_token():
    with serving("127.0.0.2") as client, serving("127.0.0.2") as other:
        token = client.server.token
        assert (len(token) > 20, client.link.endswith(f"/?token={token}")) == (True, True)
        wrong = [{}, {"Authorization": f"Bearer {other.server.token}"}, {"Cookie": "fastpuzzle=é"}]
        for path, body in (("/", None), ("/page/page.js", None), ("/no", None), (SOLVE, EASY)):
            for headers in wrong:
                assert client.ask(path, body, **headers).status == 401
            assert client.ask(f"{path}?token={token[:-1]}%FF", body).status == 401
        assert client.ask(SOLVE, EASY, Authorization=f"Bearer {token}").status == 200
        cookie, *rest = client.ask(f"/?token={token}").headers["set-cookie"].split("; ")
        assert {"HttpOnly", "SameSite=Strict"} <= set(rest)
        assert client.ask(SOLVE, EASY, Cookie=cookie, Host="laptop:8000").status == 200
        assert client.ask(SOLVE, EASY, Cookie=cookie, Origin="http://example.com").status == 403


def test_a_request_cannot_name_a_file_a_folder_or_a_scheduler(client, tmp_path):
    (path := tmp_path / "board.txt").write_text("1 2/0 3")
    name, output = str(path), str(tmp_path / "out.csv")
    for verb, request in (
        ("solve", {"board": name}),
        ("solve", EASY | {"goal": name}),
        ("solve", EASY | {"previous": name}),
        ("generate", {"exclude": name}),
        ("generate", {"goal": name}),
    ):
        assert client.ask(f"/api/slide/{verb}", request).json["status"] == "invalid"
    others = {"output": output, "html": output, "scheduler": "nowhere", "source": name}
    assert client.ask(SOLVE, EASY | others).json.items() >= (others | {"moves": [3]}).items()
    for key, value in others.items():
        reply = client.ask(f"/page/slide/file?{key}={value}", b"1 2/0 3")
        assert refused(reply) == (400, f"there is no option '{key}'")
    assert b",optimal," not in client.ask(f"/page/slide/file?goal={name}", b"1 2/0 3").body
    for address in ("/page/../app.py", "/page/%2e%2e/app.py", "/page/index.html", f"/{name}"):
        assert client.ask(address).status == 404
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("body", [b"", b"{", b"3", b"[3]", b"\xff", b"[" * 10**5, b'{"a":1,"a":2}'])
def test_a_body_that_is_no_request(body, client):
    assert client.ask(SOLVE, body).status == 400


@pytest.mark.parametrize(("path", "most"), [(SOLVE, 10**6), ("/page/slide/file", 10**7)])
def test_a_large_body_is_refused_unread(path, most, client):
    reply = client.ask(path, b"", **{"Content-Length": str(most + 1)})
    assert refused(reply) == (413, f"the body is larger than the limit of {most // 10**6} MB")


def test_a_large_body_that_does_not_state_its_length(client):
    with closing(client.connect()) as connection:
        connection.request("POST", SOLVE, iter([b" " * 600_000] * 2))
        assert reply_on(connection).status == 413


def test_a_body_that_never_arrives(client, monkeypatch):
    monkeypatch.setattr(caps, "MAX_BODY_SECONDS", 0.05)
    assert client.ask(SOLVE, b"{", **{"Content-Length": "9"}).status == 408


def test_rows(client):
    assert len(client.ask(SOLVE, [EASY] * 1000).json) == 1000
    reply = client.ask(SOLVE, [EASY] * 1001)
    assert refused(reply) == (413, "this server takes at most 1,000 requests at a time")
    assert client.ask("/api/slide/generate", {"n": 1001}).status == 413
    assert client.ask(SOLVE, [{"verb": "generate", "count": 600}] * 2).status == 413
    assert client.ask(SOLVE, EASY | {"n": 1001}).status == 200
    assert client.ask("/page/slide/file", b"board\n" + b"1 2/0 3\n" * 100_001).status == 413


def test_rows_that_are_not_lines(client, monkeypatch):
    monkeypatch.setattr(caps, "MAX_FILE_ROWS", 10)
    lines = client.ask("/page/slide/file", [EASY] * 5000).body.splitlines()
    assert json.loads(lines[-1]) == {"message": "this server takes at most 10 rows at a time"}


def test_columns(client):
    reply = client.ask("/page/slide/file", b"board" + b",other" * 500 + b"\n1 2/0 3\n")
    assert refused(reply) == (413, "this server takes at most 500 columns at a time")


def test_text_that_is_not_unicode(client):
    reply = client.ask("/page/slide/file?encoding=utf-7", b"board,+2AA-\n1 2/0 3,x")
    assert (reply.status, "utf-7" in reply.json["message"]) == (422, True)


def test_a_compressed_file(client):
    reply = client.ask("/page/slide/file", gzip.compress(b"1 2/0 3"))
    assert refused(reply) == (415, "the file is compressed; unpack it first")


def test_the_size_of_a_reply(client, monkeypatch):
    monkeypatch.setattr(caps, "MAX_REPLY_BYTES", 1000)
    assert client.ask("/api/hanoi/solve", {"start": "123456789//"}).status == 413
    assert b"the reply would be over" in client.ask("/page/hanoi/file", b"123456789//").body


@pytest.mark.parametrize("limit", [{"time_limit": 61}, {"time_limit": None}, {"timeLimit": "inf"}])
def test_the_time_limit(limit, client):
    message = "this server allows a time_limit of at most 60 seconds"
    assert refused(client.ask(SOLVE, [EASY, EASY | limit])) == (422, message)
    assert client.ask(SOLVE, EASY | {"time_limit": 60}).json["status"] == "optimal"
    assert refused(client.ask("/page/slide/file?time_limit=61", b"1 2/0 3")) == (422, message)
    assert (
        message.encode()
        in client.ask("/page/slide/file", b"board,time_limit\n1 2/0 3,5\n1 2/0 3,99").body
    )


def test_the_time_of_a_whole_request(client, monkeypatch):
    monkeypatch.setattr(caps, "MAX_JSON_SECONDS", 0.1)
    message = "the request took over 0.1 seconds; ask for less at a time"
    assert refused(client.ask(SOLVE, [HARD] * 3)) == (503, message)


def test_a_row_cannot_lift_the_caps_on_tables_and_threads():
    options = caps.capped_options(domain_type_of("slide"))
    own = options.for_row({"build_tables": True, "threads": 1024}).replace(goal="first")
    assert (own.limits.max_built, own.limits.threads) == (64e6, own.threads)
    assert own.threads < 1024


@pytest.mark.parametrize(
    ("verb", "request_"), [("solve", {"board": HARD_BOARD}), ("generate", {"length": 70})]
)
def test_no_table_over_the_cap_is_built(verb, request_, client, cache, monkeypatch):
    monkeypatch.setattr(caps, "MAX_TABLE_BYTES", 100_000)
    size = {"shape": "4x4"} if verb == "generate" else {}
    reply = client.ask(f"/api/slide/{verb}", request_ | size | {"time_limit": 2}).json
    assert reply["status"] == "limit"
    assert not list(cache.glob("*.table"))


def test_requests_under_way(client, monkeypatch):
    monkeypatch.setattr(caps, "MAX_UNDER_WAY", 3)
    with ExitStack() as stack:
        for _ in range(2):
            stack.enter_context(closing(client.begin(SOLVE, HARD)))
        wait_until(lambda: under_way(client) == 2)
        assert client.ask(SOLVE, EASY).json["moves"] == [3]  # the slow ones do not hold it up
        stack.enter_context(closing(client.begin(SOLVE, HARD)))
        wait_until(lambda: under_way(client) == 3)
        reply = client.ask(SOLVE, EASY)
        assert (reply.status, reply.headers["retry-after"]) == (503, "1")
        assert client.ask("/").status == 200
    wait_until(lambda: client.ask(SOLVE, EASY).status == 200)


@pytest.mark.parametrize(
    ("path", "body"),
    [
        (SOLVE, HARD),
        (SOLVE, [HARD | {"time_limit": 0.2}] * 1000),
        ("/api/slide/best-moves", HARD),
        ("/api/slide/review", HARD | {"moves": [], "time_limit": 60}),
        ("/api/slide/grade", HARD | {"moves": [], "time_limit": 60}),
        ("/api/slide/generate", {"shape": "9x9", "walk": 10**7}),
        ("/api/tubes/generate", HARD_LEVELS),
        ("/page/slide/file", f"board,build_tables\n{HARD_BOARD},no\n{HARD_BOARD},no".encode()),
    ],
    ids=["solve", "list", "best-moves", "review", "grade", "walk", "tubes", "file"],
)
def test_a_closed_connection_cancels_its_search(path, body, client):
    with closing(client.begin(path, body)):
        wait_until(busy_threads)
        threading.Event().wait(0.3)
        assert busy_threads()
    wait_until(lambda: not busy_threads())
    assert client.ask(SOLVE, EASY).json["moves"] == [3]


def test_the_page_may_load_only_from_the_server(client):
    headers = client.ask("/").headers
    assert headers["content-security-policy"].startswith("default-src 'self'; ")
    assert headers["x-content-type-options"] == "nosniff"
