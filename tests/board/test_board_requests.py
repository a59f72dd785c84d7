"""What the board's server admits and refuses, without a browser or a socket."""

import re

import pytest

from rollcall_cli.board.app import make_app
from rollcall_cli.board.board import Board
from rollcall_cli.board.wording import without_flags

KEY, HOST = "secret", "127.0.0.1:8765"
OURS = {"Host": HOST, "Authorization": f"Bearer {KEY}"}
BILL = {"chamber": "assembly", "bill": "ab70-2023"}


@pytest.fixture
def board(counted):
    return Board(counted.workspace, {})


@pytest.fixture
def ask(board):
    client = make_app(board, KEY, 8765).test_client()
    return lambda method, path, query=None, **body: client.open(
        f"/api/{path}", method=method, headers=OURS, query_string=BILL | (query or {}), **body
    )


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": HOST}, 401),
        (OURS | {"Authorization": "Bearer sécret"}, 401),
        (OURS | {"Host": "rebound.example:8765"}, 403),
        (OURS | {"Origin": "https://other.example"}, 403),
        (OURS | {"Origin": "http://127.0.0.1:9000"}, 403),
        (OURS | {"Origin": "null"}, 403),
    ],
)
def test_no_address_of_the_api_answers_a_stranger(tmp_path, headers, status):
    app = make_app(Board(tmp_path, {}), KEY, 8765)
    rules = [rule for rule in app.url_map.iter_rules() if rule.rule not in ("/", "/static/<path:filename>")]
    assert len(rules) > 10
    for rule in rules:
        for method in rule.methods:
            answer = app.test_client().open(rule.rule, method=method, headers=headers, query_string=BILL, json=True)
            assert answer.status_code == status and "Access-Control-Allow-Origin" not in answer.headers
            assert "default-src 'none'" in answer.headers["Content-Security-Policy"]
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("edit", [{"value": "maybe"}, {"field": "colour"}, {"field": "note", "value": "x" * 40_000}])
def test_an_entry_that_cannot_be_kept_is_refused_whole(ask, board, edit):
    good = {"about": "member", "id": "M01", "field": "position", "value": "nay"}
    answer = ask("POST", "edits", json=[good, good | edit])
    assert answer.status_code == 400 and "Nothing was saved" in answer.json["error"]
    assert not board.store.folder.exists()


def test_a_sheet_is_one_change_that_clears_nothing_and_says_who_was_left_out(ask, board):
    def imported(text):
        return ask("POST", "sheet", {"name": "list.csv"}, data=f"Name,Stance,Notes\n{text}").json

    assert imported("Acorn,Leans no,Rang\nBramble,Unclear,\nNobody Here,yea,\n")["imported"] == {
        "members": 2,
        "left_out": ["Nobody Here"],
        "kept": [],
    }
    assert imported("Acorn,,\nBramble,oppose,\n")["imported"] == {"members": 1, "left_out": [], "kept": []}
    assert "list.csv, row 3: the position is '1'" in imported("Bramble,yea,\nAcorn,1,\n")["error"]
    assert "Fay Acorn has another position" in imported("Acorn,yea,\nFay Acorn,nay,\n")["error"]
    workbook = ask("GET", "sheet", {"format": "xlsx"}).data
    assert ask("POST", "sheet", {"name": "list.xlsx"}, data=workbook).json["imported"]["members"] == 0
    entries = board.store.read(*BILL.values())
    assert entries.standing("member") == {"M01": {"position": "lean nay", "note": "Rang"}, "M02": {"position": "nay"}}
    assert len(entries.changes) == 2


def test_a_sheet_that_comes_back_late_leaves_newer_entries_standing(ask, board):
    def enter(position):
        ask("POST", "edits", json=[{"about": "member", "id": "M01", "field": "position", "value": position}])

    enter("lean nay")
    sheet = ask("GET", "sheet", {"format": "csv"}).text
    enter("yea")
    filled = re.sub(r"(?m)^(M02,.*),,,,seated", r"\1,nay,,,seated", sheet)
    for _ in range(2):  # An import that was undone can be made again.
        view = ask("POST", "sheet", {"name": "list.csv"}, data=filled).json
        assert view["imported"] == {"members": 1, "left_out": [], "kept": ["the position of Fay Acorn"]}
        standing = board.store.read(*BILL.values()).standing("member")
        assert standing == {"M01": {"position": "yea"}, "M02": {"position": "nay"}}
        ask("POST", "undo", json=view["undo"])


def test_a_motion_that_the_chamber_lacks_does_not_close_the_bills_page(ask):
    before = ask("GET", "bill").json
    view = ask("POST", "edits", json=[{"about": "vote", "id": "", "field": "motion", "value": "cloture"}]).json
    assert view["headline"] == before["headline"] and "has held no cloture votes" in view["notes"][0]


def test_a_path_gives_way_to_a_redraw(ask, board):
    ask("POST", "edits", json=[{"about": "vote", "id": "", "field": "goal", "value": "defeat"}])
    board.progress.waiting.add(0)
    assert ask("GET", "path").json is None
    board.progress.waiting.clear()
    assert ask("GET", "path").json["steps"][-1]["p_pass"] < 0.5


@pytest.mark.parametrize(
    ("note", "shown"),
    [
        ("No sponsor is known. Name one with --sponsor.", "No sponsor is known."),
        ("It uses entries. --no-board leaves them out.", "It uses entries."),
        (
            "Caution: the pins outweigh --position D=nay.",
            "Caution: your entries outweigh the position entered for D (nay).",
        ),
        (
            "If this one points the other way, give --idea-of R.",
            "If this one points the other way, choose the party under “Idea of”.",
        ),
    ],
)
def test_notes_name_no_flag(note, shown):
    assert without_flags(note) == shown
