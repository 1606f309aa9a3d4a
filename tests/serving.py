"""A server on a thread of the tests' own process, and a client that sends what it is told."""

import json
import threading
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import urlsplit

import pytest

# Its shortest solution takes minutes to prove.
HARD_BOARD = "6 7 21 17 15/4 12 0 22 19/16 13 5 11 8/24 3 14 2 20/23 10 9 1 18"


class Reply(NamedTuple):
    status: int
    headers: object
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Client:
    def __init__(self, link):
        self.link, self.address = link, urlsplit(link)

    def connect(self):
        return HTTPConnection(self.address.hostname, self.address.port, timeout=120)

    def begin(self, path, body=None, **headers):
        """Send a request, and return its connection. A body that is not bytes is sent as JSON."""
        connection = self.connect()
        data = body if isinstance(body, bytes | None) else json.dumps(body).encode()
        connection.request("GET" if body is None else "POST", path, data, headers)
        return connection

    def ask(self, path, body=None, **headers):
        with closing(self.begin(path, body, **headers)) as connection:
            return reply_on(connection)


def reply_on(connection):
    response = connection.getresponse()
    return Reply(response.status, response.headers, response.read())


@contextmanager
def serving(host="127.0.0.1"):
    """Yield a client. Its `server` is the server."""
    for package in ("starlette", "uvicorn"):
        pytest.importorskip(package, reason="the server needs the extra web")
    from fastpuzzle._web.server import Server

    server = Server(host, 0)
    (thread := threading.Thread(target=server.listen)).start()
    try:
        client = Client(server.link)
        client.server = server
        yield client
    finally:
        server.should_exit = True
        thread.join()


def wait_until(condition):
    """The limit only keeps a failing test from hanging."""
    deadline = time.monotonic() + 40
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
