"""The command `serve`."""

import sys
import threading
import webbrowser

import click

from fastpuzzle._model.errors import missing_extra
from fastpuzzle.cli.terminal import tell


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
    help="The port to listen on. 0 takes any free port.",
)
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="The address to listen on. 0.0.0.0 lets in your network, with a token in the link.",
)
@click.option("--no-open", is_flag=True, help="Do not open the page in a browser.")
def serve(port: int, host: str, no_open: bool) -> None:
    """Start the web page and the HTTP API. Ctrl-C stops them."""
    try:
        import segno

        from fastpuzzle._web.server import Server
    except ModuleNotFoundError:
        raise missing_extra("the server", "starlette uvicorn segno", "web") from None

    server = Server(host, port)
    click.echo(server.link)
    if server.token:
        segno.make(server.link, micro=False).terminal(compact=True)
        sys.stdout.flush()
        tell("Scan the code with a phone. Anyone who has the link can use this server.")
    tell("The page is at that address, and /openapi.json describes the API. Ctrl-C stops it.")
    if not no_open:  # a browser in the terminal would return only when it is closed
        threading.Thread(target=webbrowser.open, args=[server.link], daemon=True).start()
    server.listen()
