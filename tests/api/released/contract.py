"""List what scripts can depend on: flags, methods' arguments, JSON keys with their types, and columns.

contract-0.1.0.json is what this prints with the last commit of 0.1.0 (cca339d) on the PYTHONPATH. It is never edited.
"""

import contextlib
import inspect
import json
import re
import shlex
import tempfile
from pathlib import Path

import polars as pl
from typer.main import get_command
from typer.testing import CliRunner

from rollcall_cli import Project
from rollcall_cli.cli.main import COMMANDS, app

_RULE = "--model party-rule --windows 1"
_TEXTS = "texts.csv --encoder none"
# In this order, on the workspace of `rollcall demo`. `fetch` needs a server, so its own tests read its keys.
CALLS = (
    "split", "influence", "embed-bills", "similarity", "train --encoder learned", "rank", "ratio", "status",
    "evaluate --predictions evaluate.csv", "analyze -o analyze --graphml graph.graphml", "analyze --compare M01 M02",
    "report -o report.html", f"backtest {_RULE} --predictions backtest.csv", f"sweep split.select=all {_RULE}",
    "reproduce agreement --windows 1", "predict --title 'Lower the income tax' --member M01 --pin pins.csv",
    "predict --file drafts.csv", "predict --title 'Lower the income tax' --csv",
    f"topics {_TEXTS} --clusters 2 --epochs 1 --pretrain-epochs 1 --widths 8,4", f"classify {_TEXTS}",
    "upcoming --schedule drafts.csv --save", "track", "bills tax", "member M01", "member M01 M02", "vote r1",
    "keep train --name first", "mend train", "status --verify",
    "run --model forecaster", "export members -o members.csv", "gc", "ingest minutes.csv --workspace other",
)  # fmt: skip
TABLES = (
    "members", "aliases", "bills", "summaries", "cosponsors", "actions", "rollcalls", "ballots", "split", "influence",
    "embed-bills", "similarity", "rank", "ratio", "evaluate", "predictions", "topics", "classify",
    "terms", "committees", "titles", "amendments", "tallies",
)  # fmt: skip
FILES = {
    "pins.csv": "member_id,position\nM02,nay\n",
    "drafts.csv": "title\nLower the income tax\n",
    "minutes.csv": "rollcall_id,date,member_id,choice\n1,2020-01-01,a,yea\n1,2020-01-01,b,nay\n",
    "texts.csv": "text,label\n" + "".join(f"farm crop {i},farming\nschool pupil {i},schools\n" for i in range(8)),
}


def flags():
    """Each spelling of each flag, with its choices and how often it may be given."""
    found = {}
    for name in COMMANDS:
        facts = found[f"flags of {name}"] = set()
        command = get_command(app).get_command(None, name)
        context = command.make_context(name, [], resilient_parsing=True)
        for param in command.params:
            spellings = param.opts + param.secondary_opts if param.param_type_name == "option" else ["ARGUMENT"]
            kind = " (switch)" if getattr(param, "is_flag", False) else "..." * (param.multiple or param.nargs == -1)
            shown = (param.get_help_record(context) or [""])[0].split(" ")[-1].strip("<>")
            choices = shown.split("|") if "|" in shown else []
            facts |= {flag + rest for flag in spellings for rest in (kind, *(f"={choice}" for choice in choices))}
    return found


def arguments():
    """Each method's arguments. The manual never shows `each`, which is how the command line follows progress."""
    methods = [*(name.replace("-", "_") for name in COMMANDS), "table", "__init__"]
    return {f"arguments of {m}": set(inspect.signature(getattr(Project, m)).parameters) - {"each"} for m in methods}


def keys(value, path=""):
    if isinstance(value, dict):
        return {path} | {key for name, inner in value.items() for key in keys(inner, f"{path}.{name}")}
    if isinstance(value, list):
        return {path} | {key for inner in value for key in keys(inner, f"{path}[]")}
    kind = "text" if isinstance(value, str) else "switch" if isinstance(value, bool) else "number"
    return {path} if value is None else {path, f"{path}:{kind}"}


def rollcall(call):
    result = CliRunner().invoke(app, shlex.split(call), env={"ROLLCALL_WORKSPACE": "demo"}, catch_exceptions=False)
    assert not result.exit_code, f"{call}: {result.output}"
    return result.stdout


def outputs():
    """Run in a folder that holds the demo's workspace as `demo`."""
    for name, text in FILES.items():
        Path(name).write_text(text)
    found = {}
    for call in CALLS:
        if call.endswith("--csv"):
            found[call] = set(rollcall(call).splitlines()[0].split(","))
        else:
            found[call] = keys(json.loads(re.sub(r"/[0-9a-f]{12}", "/ID", rollcall(f"{call} --json"))))
        if call.startswith("run"):
            for table in TABLES:
                rollcall(f"export {table} -o table.parquet")
                schema = pl.read_parquet_schema("table.parquet")
                found[f"columns of {table}"] = {f"{name}:{kind.base_type()}" for name, kind in schema.items()}
    for path in ("evaluate.csv", "backtest.csv", *sorted(Path("analyze").iterdir())):
        found[f"columns of {Path(path).as_posix()}"] = set(pl.read_csv(path).columns)
    return found


def _leaves(names):
    """Leave out what a longer name implies."""
    return sorted(a for a in names if a and not any(b.startswith((f"{a}.", f"{a}[", f"{a}:")) for b in names))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        rollcall("demo")
        print(
            json.dumps(
                {what: ", ".join(_leaves(names)) for what, names in (flags() | arguments() | outputs()).items()},
                indent=0,
            )
        )
