"""Mend or set aside the rolls that Open States' scrapers get wrong: doubled, shared names, fused names."""

from collections import defaultdict

import polars as pl

from rollcall_cli.data.names import words
from rollcall_cli.sources.records import RollCall
from rollcall_cli.sources.report import IngestReport

_VOTER = ["key", "voter_id", "voter_name"]


def mend_rolls(ballots: pl.DataFrame, rollcalls: dict[str, RollCall], report: IngestReport) -> pl.DataFrame:
    """Return the ballots to keep, and remove from `rollcalls` those that cannot be trusted."""
    for key in _fused(ballots):
        report.skip("roll calls in which several members' names run together", key)
        del rollcalls[key]
    repeats = ballots.filter(pl.struct(_VOTER).is_duplicated())["key"].unique().implode()
    parts = [ballots.filter(~pl.col("key").is_in(repeats))]
    for (key,), roll in ballots.filter(pl.col("key").is_in(repeats)).group_by("key", maintain_order=True):
        if key in rollcalls:
            parts.append(_without_repeats(roll, rollcalls[str(key)], report))
    return pl.concat(parts).filter(pl.col("key").is_in(list(rollcalls)))


def _without_repeats(roll: pl.DataFrame, rollcall: RollCall, report: IngestReport) -> pl.DataFrame:
    """A repeat is a copy or a namesake. The declared counts tell which."""
    copy = pl.int_range(pl.len()).over(*_VOTER, "raw")
    all_twice = (roll.group_by(*_VOTER, "raw").len()["len"] % 2 == 0).all()
    halved = roll.filter(copy % 2 == 0)
    readings = [roll, halved, roll.filter(copy == 0)]
    fitting = next((reading for reading in readings if _tally(reading) == rollcall.declared), None)
    kept = fitting if fitting is not None else halved if all_twice else roll
    report.skip("repeated ballots", rollcall.rollcall_id, count=roll.height - kept.height)

    # Which namesake cast which ballot is unknown. Numbered stand-ins keep the tally right.
    shared = pl.col("voter_id").is_null() & pl.struct(_VOTER).is_duplicated()
    names = kept.filter(shared)["voter_name"].drop_nulls().unique(maintain_order=True)
    report.warn("names that two members share on one roll, kept as numbered stand-ins", *names)
    numbered = pl.format("{} {}", "voter_name", pl.int_range(1, pl.len() + 1).over(_VOTER))
    return kept.with_columns(voter_name=pl.when(shared).then(numbered).otherwise("voter_name"))


def _tally(roll: pl.DataFrame) -> tuple[int, int]:
    return int((roll["choice"] == "yea").sum()), int((roll["choice"] == "nay").sum())


def _fused(ballots: pl.DataFrame) -> list[str]:
    """Return rolls with a name that holds the names of two or more members who are otherwise missing from it."""
    known: dict[tuple[str, str], set[tuple[str, ...]]] = defaultdict(set)
    for chamber, term, name in ballots.select("chamber", "term", "voter_name").unique().rows():
        known[chamber, term].add(words(name))
    fused: set[str] = set()
    unknown = ballots.filter(pl.col("voter_id").is_null()).select("chamber", "term", "voter_name")
    for chamber, term, name in unknown.drop_nulls("voter_name").unique().rows():
        whole = words(name)[:200]
        spans = {whole[i:j] for i in range(len(whole)) for j in range(i + 1, min(i + 4, len(whole)) + 1)}
        inside = (spans & known[chamber, term]) - {whole}
        if len(inside) < 2:
            continue
        rolls = ballots.filter((pl.col("voter_name") == name).any().over("key"), chamber=chamber)
        for key, names in rolls.group_by("key").agg("voter_name").rows():
            if len(inside - {words(other) for other in names}) >= 2:
                fused.add(key)
    return sorted(fused)
