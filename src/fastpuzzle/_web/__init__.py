"""The web page and the HTTP API of `fastpuzzle serve`."""
