"""The board's web addresses, and the checks that keep other sites and other users out.

The page's own files hold no data, so anyone on the machine may load them. Everything under /api needs the key in a
header. A cookie would not do, because a browser sends it to every port of the host, whoever listens there.
"""

import secrets
from typing import Any, TypeVar

import msgspec
from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException

from rollcall_cli.board.board import Board
from rollcall_cli.board.wording import without_flags
from rollcall_cli.errors import RollcallError
from rollcall_cli.whip.entries import ConflictError, Draft, Edit

T = TypeVar("T")

_LARGEST_REQUEST = 20_000_000  # bytes
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def make_app(board: Board, key: str, port: int) -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = _LARGEST_REQUEST
    _add_checks(app, key, port)
    _add_routes(app, board)
    return app


def _add_checks(app: Flask, key: str, port: int) -> None:
    hosts = (f"127.0.0.1:{port}", f"localhost:{port}")

    @app.before_request
    def admit() -> None:
        # A site that points its own name at this machine still sends that name as the host.
        if (host := request.headers.get("Host")) not in hosts:
            abort(403, "The board answers only at its own address.")
        if request.headers.get("Origin") not in (None, f"http://{host}"):
            abort(403, "The board answers only its own page.")
        has_key = secrets.compare_digest(request.headers.get("Authorization", "").encode(), f"Bearer {key}".encode())
        if request.endpoint not in ("page", "static") and not has_key:
            abort(401, "Open the board with the link in the terminal where you started it. It is new at each start.")

    @app.after_request
    def restrict(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(HTTPException)
    def refuse(error: HTTPException) -> Response:
        return _json({"error": error.description}, error.code or 500)

    @app.errorhandler(ConflictError)
    def conflict(error: ConflictError) -> Response:
        return _json({"error": str(error)}, 409)

    @app.errorhandler(RollcallError)
    def explain(error: RollcallError) -> Response:
        return _json({"error": without_flags(str(error)) or "That could not be done."}, 400)


def _add_routes(app: Flask, board: Board) -> None:
    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/api/workspace")
    def workspace() -> Response:
        return _json(board.workspace())

    @app.get("/api/progress")
    def progress() -> Response:
        return _json({"doing": board.progress.doing})

    @app.post("/api/sample")
    def load_sample() -> Response:
        board.load_sample()
        return _json({})

    @app.get("/api/watched")
    def watched() -> Response:
        return _json(board.watch_list())

    @app.get("/api/search")
    def search() -> Response:
        return _json(board.search(request.args["query"]))

    @app.post("/api/drafts")
    def add_draft() -> Response:
        return _json({"bill": board.add_draft(request.args["chamber"], _body(Draft))})

    @app.get("/api/bill")
    def bill() -> Response:
        return _json(board.bill(*_bill()))

    @app.post("/api/edits")
    def enter() -> Response:
        board.enter(*_bill(), _body(list[Edit]))
        return bill()

    @app.post("/api/undo")
    def undo() -> Response:
        board.undo(*_bill(), _body(int))
        return bill()

    @app.post("/api/watch")
    def watch() -> Response:
        board.watch(*_bill(), watched=_body(bool))
        return _json({})

    @app.get("/api/path")
    def path() -> Response:
        return _json(board.path(*_bill()))

    @app.post("/api/sheet")
    def import_sheet() -> Response:
        imported = board.import_sheet(*_bill(), request.get_data(), request.args["name"])
        return _json(board.bill(*_bill()) | {"imported": imported})

    @app.get("/api/sheet")
    def export_sheet() -> Response:
        return _download(board.export_sheet(*_bill(), as_workbook=request.args["format"] == "xlsx"))

    @app.get("/api/member")
    def member() -> Response:
        return _json(board.member(*_bill(), request.args["member"]))

    @app.post("/api/track")
    def save_to_track_record() -> Response:
        return _json({"saved": board.save(*_bill())})

    @app.get("/api/page")
    def publish() -> Response:
        return _download(board.publish(*_bill(), with_notes=request.args.get("notes") == "yes").encode())


def _bill() -> tuple[str, str]:
    return request.args["chamber"], request.args["bill"]


def _body(kind: type[T]) -> T:
    try:
        return msgspec.json.decode(request.get_data(), type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise RollcallError(f"Nothing was saved. {error}.") from error


def _json(value: Any, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, mimetype="application/json")


def _download(content: bytes) -> Response:
    return Response(content, mimetype="application/octet-stream")
