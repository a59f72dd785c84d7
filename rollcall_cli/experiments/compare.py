"""`compare`: how two runs were made differently, how they score on the same ballots, and where they part."""

from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.analysis.export import scan_table
from rollcall_cli.data.view import positions
from rollcall_cli.data.vocabulary import YEA
from rollcall_cli.errors import RollcallError
from rollcall_cli.evaluation.paired import Totals, paired_differences
from rollcall_cli.experiments.runs import KEYS, Run
from rollcall_cli.progress import Reporter
from rollcall_cli.stages.common.ballot_tables import PROBABILITIES


def compare_runs(a: Run, b: Run, top: int, reporter: Reporter) -> tuple[dict[str, Any], pl.DataFrame, pl.DataFrame]:
    """Return the summary, and the tables of all members and of all roll calls. Every difference is a less b."""
    of_a, of_b = _shared_ballots(a, b, reporter)
    sizes = of_a.group_by(pl.col("rollcall_id").cast(pl.String), maintain_order=True).len("ballots")
    recorded = [_recorded(run, sizes) for run in (a, b)]
    # A file has only ballots, so beside one, both runs' tallies are what their ballots add up to.
    own_tallies = all(table is not None for table in recorded)
    totals = (
        _totals(ballots, sizes["rollcall_id"], table if own_tallies else None)
        for ballots, table in zip((of_a, of_b), recorded, strict=True)
    )
    differences = paired_differences(*totals)

    hits = of_a.select(*KEYS, right_a=_is_right(of_a), right_b=_is_right(of_b))
    a_leads = differences["accuracy"]["mean"] >= 0
    members = _account(hits, a.corpus.members.select("member_id", "name", "party", "state"), a_leads)
    votes = a.corpus.rollcalls.select("rollcall_id", "date", "bill_id", "motion", "subject")
    rollcalls = _account(hits, votes, a_leads)

    baselines = {"always-yea": (of_a["actual"] == YEA).mean()}
    if (scored := next((table for table in recorded if table is not None), None)) is not None:
        baselines["party-rule"] = scored["hits:party-rule"].to_numpy().sum().item() / of_a.height
    summary = {
        "a": a.describe(),
        "b": b.describe(),
        "shared": {"rollcalls": sizes.height, "ballots": of_a.height},
        "options": differing_options(a, b),
        "differences": differences,
        "baselines": baselines,
        "ballots_changed": int((of_a["predicted"] != of_b["predicted"]).sum()),
        "members": members.filter(pl.col("net") != 0).head(top).to_dicts(),
        "rollcalls": rollcalls.filter(pl.col("net") != 0).head(top).cast({"date": pl.String}).to_dicts(),
    }
    return summary, members, rollcalls


def differing_options(a: Run, b: Run) -> dict[str, dict[str, Any]] | None:
    """Return the options that differ, of the stages that both used. A file does not say how it was made."""
    if not (a.options and b.options):
        return None
    return {
        f"{stage}.{name}": {"a": options.get(name), "b": b.options[stage].get(name)}
        for stage, options in a.options.items()
        if stage in b.options
        for name in options | b.options[stage]
        if options.get(name) != b.options[stage].get(name)
    }


def _shared_ballots(a: Run, b: Run, reporter: Reporter) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return each run's rows for the ballots that both forecast, in one order."""
    places = (run.ballots.select(KEYS).with_row_index(side) for side, run in (("a", a), ("b", b)))
    pairs = next(places).join(next(places), KEYS, maintain_order="left")
    if pairs.is_empty():
        raise RollcallError(f"{a.name} and {b.name} share no ballots. Run both on the same chamber and test period.")
    of_a, of_b = a.ballots[pairs["a"]], b.ballots[pairs["b"]]
    if differ := int((of_a["actual"] != of_b["actual"]).sum()):
        raise RollcallError(
            f"{a.name} and {b.name} are of corpora that disagree on how {differ:,} ballots were cast. "
            "Run both on the same corpus."
        )
    if left_out := [f"{more:,} of {run.name}" for run in (a, b) if (more := run.ballots.height - pairs.height)]:
        reporter.warn(
            f"The runs forecast different ballots, and are compared on the {pairs.height:,} that they share. "
            f"Left out: {' and '.join(left_out)}."
        )
    return of_a, of_b


def _recorded(run: Run, sizes: pl.DataFrame) -> pl.DataFrame | None:
    """Return what `evaluate` recorded of these roll calls, unless only a part of their ballots is compared."""
    if not run.windows:
        return None
    scored = scan_table("evaluate", run.windows).select("rollcall_id", "ballots", "hits:party-rule").collect()
    tallies = scan_table("tallies", run.windows).select("rollcall_id", "expected_yeas").collect()
    both = scored.join(tallies, "rollcall_id").cast({"ballots": sizes["ballots"].dtype})
    found = sizes.join(both, ("rollcall_id", "ballots"), maintain_order="left")
    return found if found.height == sizes.height else None


def _totals(ballots: pl.DataFrame, ids: pl.Series, recorded: pl.DataFrame | None) -> Totals:
    rollcall = positions(ballots["rollcall_id"], ids)
    actual, predicted = ballots["actual"].to_numpy(), ballots["predicted"].to_numpy()
    chances = ballots.select(PROBABILITIES).to_numpy() if "p_yea" in ballots.columns else None
    if recorded is not None:
        expected = recorded["expected_yeas"].to_numpy()
    else:
        expected = np.bincount(rollcall, predicted == YEA if chances is None else chances[:, YEA])
    return Totals(rollcall, actual, predicted, chances, np.abs(expected - np.bincount(rollcall, actual == YEA)))


def _is_right(ballots: pl.DataFrame) -> pl.Series:
    return (ballots["predicted"] == ballots["actual"]).cast(pl.Int64)


def _account(hits: pl.DataFrame, described: pl.LazyFrame, a_leads: bool) -> pl.DataFrame:
    """Share out the difference in accuracy by `described`'s first column. Those that add most to the lead come first.

    `net` is how many more ballots a got right than b, and the `contribution` column adds up to the difference.
    """
    key = described.collect_schema().names()[0]
    counts = hits.group_by(pl.col(key).cast(pl.String)).agg(
        pl.len().alias("ballots"), pl.col("right_a", "right_b").sum()
    )
    net = pl.col("right_a") - pl.col("right_b")
    table = described.collect().join(counts, key).with_columns(net=net, contribution=net / hits.height)
    return table.sort("net", key, descending=[a_leads, False])
