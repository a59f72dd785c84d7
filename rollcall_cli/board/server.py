"""Serving the board on the loopback address, and opening it in the user's browser."""

import html
import os
import secrets
import socket
import tempfile
import threading
import webbrowser
from pathlib import Path

from werkzeug.serving import WSGIRequestHandler, make_server

from rollcall_cli.board.app import make_app
from rollcall_cli.board.board import Board
from rollcall_cli.errors import RollcallError

_LOOPBACK = "127.0.0.1"


class _QuietHandler(WSGIRequestHandler):
    def log_request(self, code: int | str = "-", size: int | str = "-") -> None:
        """A line for each click would bury the board's address in the terminal."""


class Server:
    """Answers from a thread of its own until it is stopped. Its address holds the key, which is new at each start."""

    def __init__(self, board: Board, port: int) -> None:
        try:
            listener = socket.create_server((_LOOPBACK, port))
        except OSError as error:
            raise RollcallError(f"Port {port} cannot be used: {error.strerror}. Give another --port.") from error
        with listener:
            key, port = secrets.token_urlsafe(32), listener.getsockname()[1]
            app = make_app(board, key, port)
            self._http = make_server(
                _LOOPBACK, port, app, threaded=True, request_handler=_QuietHandler, fd=listener.fileno()
            )
        # A browser never sends what follows the #, so the key stays out of requests' addresses.
        self.url = f"http://{_LOOPBACK}:{port}/#key={key}"
        self._board = board
        self._launcher: Path | None = None
        self._thread = threading.Thread(target=self._http.serve_forever, daemon=True)
        self._thread.start()

    def open_browser(self) -> None:
        """Any user can see a program's arguments, so the browser is given a private file that leads to the address."""
        # Sandboxed browsers can read neither the system's temporary folder nor hidden files.
        folder = self._board.root if self._board.root.is_dir() else None
        descriptor, name = tempfile.mkstemp(prefix="open-board-", suffix=".html", dir=folder)
        with os.fdopen(descriptor, "w", encoding="utf-8") as file:
            file.write(f'<!doctype html><meta http-equiv="refresh" content="0;url={html.escape(self.url)}">\n')
        self._launcher = Path(name).absolute()
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=[self._launcher.as_uri()], daemon=True).start()

    def wait(self) -> None:
        while self._thread.is_alive():
            self._thread.join(1)  # Without a timeout, Windows would not deliver Ctrl-C.

    def stop(self) -> None:
        self._http.shutdown()
        self._thread.join()
        if self._launcher:
            self._launcher.unlink(missing_ok=True)
