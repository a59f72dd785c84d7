import pytest


def member(name, party, state, yea, nay, **flags):
    chances = {"p_yea": yea, "p_nay": nay, "p_not_voting": 1 - yea - nay}
    plain = {"district": None, "newcomer": False, "pinned": False, "pin": None}
    return {"member_id": name, "name": name, "party": party, "state": state} | chances | plain | flags


@pytest.fixture
def forecast():
    """A whip count of five invented members."""
    members = [
        member("Firm", "Small", "North", 0.004, 0.996),
        member("Törn", "Large", "South", 0.3, 0.3, district="10"),
        member('=Away, "Al"', "Small", "South", 0.1, 0.2, district="9"),
        member("Pledged", "Large", "North", 1.0, 0.0, pinned=True, pin=1.0),
        member("Fresh", "Large", "North", 0.7, 0.3, newcomer=True),
    ]
    return {
        "title": "Orchard Act",
        "bill_id": None,
        "motion": "passage",
        "chamber": "mi-house",
        "committee": None,
        "date": "2024-03-05",
        "synthetic": False,
        "source": ["legiscan"],
        "sponsor": None,
        "mover": None,
        "assumes": "scheduled",
        "positions": {},
        "pins_are": "fair",
        "threshold": "1/2",
        "threshold_base": "seats",
        "threshold_assumed": True,
        "votes_needed": 3,
        "expected_yeas": 2.104,
        "interval": [1, 3],
        "p_pass": 0.25,
        "status": None,
        "prospects": {"status": None, "pending": False, "no_prospects": "the corpus has no record of bills"},
        "p_chamber": None,
        "p_law": None,
        "tally": [0, 0.25, 0.5, 0.24, 0.01, 0],
        "parties": [
            {"party": "Large", "seats": 3, "expected_yeas": 2, "expected_nays": 0.6},
            {"party": "Small", "seats": 2, "expected_yeas": 0.1, "expected_nays": 1.2},
        ],
        "members": members,
        "calls": [{"party": "Large", "line": "yea", "members": [members[1] | {"reason": "Voted nay on hb4."}]}],
        "similar": [],
        "notes": ["The roll is old.", "Caution: orchards are new."],
        "model": {
            "name": "forecaster",
            "artifact": "0" * 12,
            "rollcalls": 9,
            "first_rollcall": "2023-01-02",
            "last_rollcall": "2024-01-02",
        },
    }


@pytest.fixture
def week(forecast):
    certain = forecast | {"bill_id": "hb2-2024", "title": "@Ferry Act", "p_pass": 1.0, "notes": ["The roll is old."]}
    return {key: forecast[key] for key in ("chamber", "date", "synthetic", "source", "model")} | {
        "week": "2024-03-04",
        "schedule": "week.csv",
        "updated": None,
        "forecasts": [forecast, certain],
        "unmatched": [{"item": "HB ___", "title": "<b>Bridges", "reason": "It has no number yet."}],
        "pulled": [{"item": "HB 9", "title": None}],
        "notes": [],
    }
