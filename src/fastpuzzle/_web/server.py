"""The server: the application on uvicorn, with the link that leads to it."""

import secrets
import socket
from contextlib import suppress

import uvicorn

from fastpuzzle._model.errors import InvalidInputError
from fastpuzzle._web.app import make_app
from fastpuzzle._web.guard import LOOPBACK_NAMES
from fastpuzzle._web.workers import Workers

_ALL_ADDRESSES = "0.0.0.0", "::"
_DOCUMENTATION_ADDRESS = "192.0.2.1"  # no computer has it (RFC 5737)
_MAX_CONNECTIONS = 1000
_SECONDS_TO_STOP = 2


class Server(uvicorn.Server):
    """It listens as soon as it is made. Requests wait until `listen` is called.

    Attributes:
        token: what every request must carry, unless the server listens on loopback.
        link: the page's address, with the token.
    """

    def __init__(self, host: str, port: int) -> None:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        try:
            self._socket = socket.create_server((host, port), family=family)
        except (OSError, TypeError) as error:  # the latter for a name that cannot be encoded
            raise InvalidInputError(
                f"cannot listen on {host}, port {port}: {getattr(error, 'strerror', error)}; "
                "check --host, or choose another --port"
            ) from None
        # Or each reply's body would wait 40 ms until its headers are acknowledged.
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        address, port, *_ = self._socket.getsockname()
        self.token = None if _in_link(host) in LOOPBACK_NAMES else secrets.token_urlsafe(16)
        name = _in_link(_network_address() if address in _ALL_ADDRESSES else host)
        self.link = f"http://{name}:{port}/" + (f"?token={self.token}" if self.token else "")
        self._workers = Workers()
        config = uvicorn.Config(
            make_app(self._workers, self.token),
            ws="none",
            lifespan="off",
            log_level="warning",  # a log of requests would hold the token
            proxy_headers=False,
            limit_concurrency=_MAX_CONNECTIONS,
            timeout_graceful_shutdown=_SECONDS_TO_STOP,
        )
        super().__init__(config)

    def listen(self) -> None:
        """Answer requests until Ctrl-C is pressed."""
        self.run([self._socket])

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._workers.cancel_all()
        await super().shutdown(sockets)


def _in_link(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _network_address() -> str:
    """Return this computer's address on its network. Connecting a UDP socket sends nothing."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect((_DOCUMENTATION_ADDRESS, 9))
        return str(probe.getsockname()[0])
    return socket.gethostname()
