"""Measure each kind of work beside its reference, and print a Markdown table. Needs Linux and an idle machine.

    python benchmarks/run.py DATA [--only ingest,predict] [--into docs/speed.md]

DATA holds the House of 1993-2018: house/, bills/ and amendments/ (as .tar.xz) and legislators/.
The `window` rows need Rscript with pscl.
"""

import argparse
import compileall
import datetime as dt
import json
import shutil
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl
from measuring import ROLLCALL, Cost, measure
from synthetic import write_chamber

from rollcall_cli.stages.common.corpus_and_view import load_view
from rollcall_cli.workspace.engine import require
from rollcall_cli.workspace.workspace import Workspace

HERE = Path(__file__).parent
USUAL_ROLLCALLS = 3000  # about what a window of the House holds
BILL = "hr1-115"
PREDICT = ("predict", "--bill", BILL)
HEADING = "| Work | Seconds | Peak MB | Reference | Seconds | Ratio | Goal |\n|---|--:|--:|---|--:|--:|---|"


@dataclass(frozen=True)
class Row:
    work: str
    cost: Cost
    reference: str
    theirs: Cost
    goal: float  # the highest ratio of the two times
    most_mb: float | None = None

    def __str__(self) -> str:
        ratio = self.cost.seconds / self.theirs.seconds
        met = ratio <= self.goal and self.cost.peak_mb <= (self.most_mb or np.inf)
        goal = f"{self.goal:.2g}" + (f"; {self.most_mb:,.0f} MB" if self.most_mb else "") + ": **missed**" * (not met)
        ours, theirs = (
            f"{cost.seconds:,.0f}" if cost.seconds >= 100 else f"{cost.seconds:.3g}"
            for cost in (self.cost, self.theirs)
        )
        return (
            f"| {self.work} | {ours} | {self.cost.peak_mb:,.0f} | {self.reference} | {theirs} | {ratio:.2f} | {goal} |"
        )


def importing(libraries: str) -> Cost:
    return measure(sys.executable, "-c", f"import {libraries}", repeat=7)


class Suite:
    """Each method named in ROWS yields rows, and can run without the others."""

    ROWS = (
        "predict", "what-if", "upcoming", "reingest", "update", "ingest", "table",
        "startup", "influence", "window", "epoch", "jobs", "scale",
    )  # fmt: skip

    def __init__(self, data: Path, scratch: Path, first_year: int, models: list[str]) -> None:
        self.scratch, self.first_year, self.models = scratch, first_year, models
        # A copy, since a file is added to it.
        self.sources = [scratch / "data" / name for name in ("house", "bills", "amendments", "legislators")]
        for folder in self.sources:
            shutil.copytree(data / folder.name, folder, copy_function=shutil.copyfile).chmod(0o755)

    def at(self, name: str) -> tuple[object, ...]:
        return *ROLLCALL, "--workspace", self.scratch / name

    def current(self, name: str, stage: str = "ingest") -> dict[str, str]:
        return require(Workspace(self.scratch / name), stage).manifest.outputs

    @cached_property
    def ingested(self) -> Cost:
        return measure(*self.at("house"), "ingest", *self.sources)

    def fresh(self, name: str = "copy", of: str = "house") -> tuple[object, ...]:
        """Return the command for a new workspace, which holds only the corpus and its default split."""
        assert self.ingested
        shutil.rmtree(self.scratch / name, ignore_errors=True)
        shutil.copytree(self.scratch / of, self.scratch / name)
        return self.at(name)

    @cached_property
    def trained(self) -> Cost:
        return measure(*self.fresh("trained"), *PREDICT)

    @cached_property
    def next_vote(self) -> dict:
        """A made-up roll call: the corpus's last, held again the day after."""
        assert self.ingested
        last = require(Workspace(self.scratch / "house"), "ingest").table("rollcalls").sort("date", "number")[-1]
        number, day = last["number"].item(), last["date"].item() + dt.timedelta(1)
        with tarfile.open(max(self.sources[0].glob("*.xz"))) as archive:
            wanted = next(file for file in archive if file.name.endswith(f"/{day.year}/h{number}/data.json"))
            vote = json.load(archive.extractfile(wanted))
        vote_id = vote["vote_id"].replace(f"h{number}-", f"h{number + 1}-")
        return vote | {"number": number + 1, "vote_id": vote_id, "date": f"{day}T12:00:00-05:00"}

    def ingest_with(self, vote: dict, name: str) -> Cost:
        added = self.sources[0] / "added.json"
        added.write_text(json.dumps(vote))
        cost = measure(*self.at(name), "ingest", *self.sources)
        added.unlink()
        return cost

    def predict(self) -> Iterator[Row]:
        assert self.trained
        members = json.loads(measure(*self.at("trained"), *PREDICT, "--json").output)["members"]
        pins = self.scratch / "pins.csv"
        pl.DataFrame(members[::20]).select("member_id", choice=pl.lit("nay")).write_csv(pins)
        reference = importing("numpy, polars, xgboost")
        for work, call in (
            ("`predict`, once trained", PREDICT),
            ("With pins", (*PREDICT, "--position", "D=nay", "--pin", pins)),
            (
                "A draft",
                ("predict", "--title", "To raise the federal minimum wage", "--sponsor", members[0]["member_id"]),
            ),
        ):
            yield Row(
                work, measure(*self.at("trained"), *call, repeat=5), "Importing numpy, polars, xgboost", reference, 2
            )

    def what_if(self) -> Iterator[Row]:
        assert self.trained
        cost = measure(sys.executable, HERE / "what_ifs.py", self.scratch / "trained", BILL)
        yield Row("The next what-if", replace(cost, seconds=float(cost.output)), "50 a second", Cost(1 / 50, 0), 1)

    def upcoming(self) -> Iterator[Row]:
        assert self.trained
        voted = require(Workspace(self.scratch / "house"), "ingest").table("rollcalls").sort("date", "number")
        on_bills = voted.filter(pl.col("motion").is_in(["passage", "suspension"])).drop_nulls("bill_id")
        items = on_bills.unique("bill_id", keep="last", maintain_order=True).select("bill_id", "motion")
        path, costs = self.scratch / "schedule.csv", []
        for size in (30, 1):
            items.tail(size).write_csv(path)
            costs.append(measure(*self.at("trained"), "upcoming", "--schedule", path, "--json", repeat=5))
            assert len(json.loads(costs[-1].output)["forecasts"]) == size, "an item was not forecast"
        yield Row("`upcoming`, thirty items", costs[0], "One item", costs[1], 2)

    def reingest(self) -> Iterator[Row]:
        self.fresh()
        changed = self.next_vote | {"subject": "Corrected"}
        costs = [self.ingest_with(vote, "copy") for vote in (self.next_vote, changed)]
        full = self.ingest_with(changed, "uncached")
        assert self.current("copy") == self.current("uncached") != self.current("house"), "the cache changed the corpus"
        for work, cost in zip(("`ingest`, one file added", "One file changed"), costs, strict=True):
            yield Row(work, cost, "Full `ingest`", full, 1 / 5)

    def update(self) -> Iterator[Row]:
        first, rollcall = self.trained, self.fresh(of="trained")
        self.ingest_with(self.next_vote, "copy")
        cost = measure(*rollcall, *PREDICT, "--json")
        known = json.loads(cost.output)["model"]["last_rollcall"]
        assert known == self.next_vote["date"][:10], f"the forecast knows the votes only until {known}"
        yield Row("`predict` after new votes", cost, "First `predict`", first, 1 / 5)

    def ingest(self) -> Iterator[Row]:
        archives = [path for folder in self.sources for path in sorted(folder.glob("*.xz"))]
        unpacking = measure("sh", "-c", 'xz -dc "$@" >/dev/null', "sh", *archives, repeat=2)
        yield Row("Full `ingest`", self.ingested, "`xz -dc`", unpacking, 4, 1000)

    def table(self) -> Iterator[Row]:
        assert self.ingested
        corpus, path = require(Workspace(self.scratch / "house"), "ingest"), self.scratch / "ballots.csv"
        (
            corpus.scan("ballots")
            .tail(1_000_000)
            .select(pl.col("rollcall_id", "member_id", "party", "choice").cast(pl.String))
            .join(
                corpus.scan("rollcalls").select("rollcall_id", "date", "bill_id"), "rollcall_id", maintain_order="left"
            )
            .join(corpus.scan("members").select("member_id", "name"), "member_id", maintain_order="left")
            .sink_csv(path)
        )
        costs = [measure(*self.at(f"table-{trial}"), "ingest", path, "--json") for trial in range(3)]
        assert json.loads(costs[0].output)["ballots"] == 1_000_000
        reading = measure(sys.executable, "-c", "import sys, polars; polars.read_csv(sys.argv[1])", path, repeat=5)
        yield Row(
            "A million ballots in CSV", min(costs, key=lambda cost: cost.seconds), "Reading it with polars", reading, 5
        )

    def startup(self) -> Iterator[Row]:
        rollcall = self.fresh()
        measure(*rollcall, "influence")
        reference = importing("typer, rich")
        for work, name in (("`--help`", "--help"), ("`status`", "status"), ("A stage with nothing to do", "influence")):
            yield Row(work, measure(*rollcall, name, repeat=7), "Importing typer, rich", reference, 3)

    def influence(self) -> Iterator[Row]:
        cost = measure(*self.fresh(), "influence", "--force", repeat=5)
        yield Row("`influence`", cost, "Importing numpy, polars", importing("numpy, polars"), 3)

    def window(self) -> Iterator[Row]:
        # Another seed, so that the split is made again too.
        costs = [measure(*self.fresh(), "run", "--model", model, "--set", "split.seed=1") for model in self.models]
        view = load_view(require(Workspace(self.scratch / "copy"), "split"))
        choices, answer = self.scratch / "choices.csv", self.scratch / "positions.csv"
        np.savetxt(choices, view.choices[view.training][:, view.veteran].T, "%d", ",")
        short, long = (measure("Rscript", HERE / "pscl_ideal.R", choices, answer, count) for count in (100, 1000))
        # Only the iterations are scaled up, not R's start or the search for starting values.
        pscl = replace(long, seconds=long.seconds + 10 * (long.seconds - short.seconds))
        for model, cost in zip(self.models, costs, strict=True):
            yield Row(
                f"A window of `{model}`",
                cost,
                "R's `pscl::ideal`",
                pscl,
                1 / (20 if model == "forecaster" else 10),
                2000,
            )

    def epoch(self) -> Iterator[Row]:
        rollcall = self.fresh()
        for stage in ("influence", "embed-bills"):
            measure(*rollcall, stage)
        runs = (measure(sys.executable, HERE / "epoch.py", rollcall[-1], way) for way in ("ours", "textbook"))
        ours, textbook = (replace(cost, seconds=float(cost.output)) for cost in runs)
        yield Row("An epoch of `influence-gcn`", ours, "The textbook way", textbook, 1 / 5)

    def jobs(self) -> Iterator[Row]:
        backtest = ("backtest", "--json", "--first-year", self.first_year, "--jobs")
        two, one = measure(*self.fresh(), *backtest, 2), measure(*self.fresh(), *backtest, 1, one_core=True)
        accuracies = {json.loads(cost.output)["accuracy"] for cost in (two, one)}
        assert len(accuracies) == 1, f"--jobs changed the accuracy: {accuracies}"
        yield Row(f"`backtest --jobs 2`, from {self.first_year}", two, "One core", one, 1 / 1.7)

    def scale(self) -> Iterator[Row]:
        folders = [self.scratch / name for name in ("large", "usual")]
        for folder, size in zip(folders, (10 * USUAL_ROLLCALLS, USUAL_ROLLCALLS), strict=True):
            write_chamber(folder, size)
        for model in self.models:
            flags = ("--model", model, "--select", "last-per-measure")
            large, usual = (measure(*self.at(f"{folder.name}-{model}"), "run", folder, *flags) for folder in folders)
            work = f"`{model}`, {10 * USUAL_ROLLCALLS:,} synthetic roll calls"
            yield Row(work, large, f"{USUAL_ROLLCALLS:,}", usual, 12, 12 * usual.peak_mb)


def write_into(page: Path, row: Row) -> None:
    """Replace the table's line for the same work, or add one."""
    lines = page.read_text(encoding="utf-8").splitlines()
    table = [place for place, line in enumerate(lines) if line.startswith("|")]
    same = [place for place in table if lines[place].startswith(f"| {row.work} |")]
    start = same[0] if same else table[-1] + 1
    lines[start : start + bool(same)] = [str(row)]
    page.write_text("\n".join(lines) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", default=",".join(Suite.ROWS), help="any of: %(default)s")
    parser.add_argument("--first-year", type=int, default=1997, help="of the backtest in `jobs`")
    parser.add_argument("--models", default="influence-gcn,forecaster", help="of `window` and `scale`: %(default)s")
    parser.add_argument("--into", type=Path, metavar="PAGE", help="also put each row in this page's table")
    arguments = parser.parse_args()
    names = arguments.only.split(",")
    if unknown := set(names) - set(Suite.ROWS):
        parser.error(f"--only has no row {min(unknown)!r}")
    if "window" in names and not shutil.which("Rscript"):
        parser.error("`window` needs Rscript with pscl (Debian: r-cran-pscl). Install it, or name others with --only.")
    compileall.compile_dir(HERE.parent / "rollcall_cli", quiet=1)  # as installing it would
    print(HEADING)
    with tempfile.TemporaryDirectory() as scratch:
        suite = Suite(arguments.data, Path(scratch), arguments.first_year, arguments.models.split(","))
        for name in names:
            for row in getattr(suite, name.replace("-", "_"))():
                print(row, flush=True)
                if arguments.into:
                    write_into(arguments.into, row)


if __name__ == "__main__":
    main()
