"""Every flag, argument, JSON key and column of release 0.1.0 is still there."""

import json
import runpy
from pathlib import Path

RELEASED = Path(__file__).parent / "released"
CONTRACT = json.loads((RELEASED / "contract-0.1.0.json").read_text(encoding="utf-8"))
contract = runpy.run_path(str(RELEASED / "contract.py"))


def test_nothing_that_scripts_depend_on_has_gone(demo, monkeypatch):
    monkeypatch.chdir(demo.workspace.parent)
    monkeypatch.setattr("rollcall_cli.papers.documents.classify.tuning.FOLDS", 2)  # quicker, with the same keys
    now = contract["flags"]() | contract["arguments"]() | contract["outputs"]()
    gone = {what: sorted(set(names.split(", ")) - now.get(what, set())) for what, names in CONTRACT.items()}
    assert not {what: names for what, names in gone.items() if names}
