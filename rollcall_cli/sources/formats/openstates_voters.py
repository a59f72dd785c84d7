"""Voters who come with a name but no id: some are members who have one elsewhere, and some are nobody."""

from collections import Counter

import polars as pl

from rollcall_cli.data.names import split_label, words
from rollcall_cli.data.vocabulary import CHOICES
from rollcall_cli.sources.records import Person, RollCall
from rollcall_cli.sources.report import IngestReport

_NO_ID = pl.col("voter_id").is_null()
# What scrapers take for a name: a cell from the next column, a heading, an empty seat.
_NOT_A_NAME = (
    r"(?i)^[\W\d]*([a-z]|nv|n/?a|yes|no|yeas?|nays?|ayes?|absent|excused|present|not voting|none|totals?|"
    r"vacan(t|cy)( seat| district)?)?[\W\d]*$"
)


def without_phantoms(
    ballots: pl.DataFrame,
    rollcalls: dict[str, RollCall],
    counts: dict[str, Counter[str | None]],
    roster: list[Person],
    report: IngestReport,
) -> pl.DataFrame:
    """Leave out voters who are no members. A name that holds a known member's surname is a member's."""
    known = {*ballots.filter(~_NO_ID)["voter_name"].drop_nulls().unique(), *(person.name for person in roster)}
    surnames = {word for name in known for word in words(split_label(name or "")[0])[-1:]}
    surnames = {word for word in surnames.union(*(words(person.last_name) for person in roster)) if len(word) > 1}
    names = ballots.filter(_NO_ID)["voter_name"].drop_nulls().unique()
    listed = pl.Series([name for name in names if surnames.intersection(words(name))], dtype=pl.String)
    name = pl.col("voter_name").fill_null("")
    unknown = _NO_ID & ~name.is_in(listed.implode())
    junk = unknown & name.str.contains(_NOT_A_NAME)
    for key in ballots.filter(junk.mean().over("key") >= 0.5)["key"].unique(maintain_order=True):
        report.skip("roll calls with letters or headings in place of names", key)
        del rollcalls[key]
    ballots = ballots.filter(pl.col("key").is_in(list(rollcalls)))

    # A phantom is one too many on every roll that has them, and without such names those rolls add up.
    rows = [(key, choice, count[choice]) for key, count in counts.items() if count.total() for choice in CHOICES]
    declared = pl.DataFrame(rows, {"key": pl.String, "choice": pl.String, "declared": pl.Int64}, orient="row")
    side, voter = ("key", "choice"), ("chamber", "voter_name")
    cast = (
        ballots.filter(~junk)
        .join(declared, on=side)
        .with_columns(excess=pl.len().over(side) - pl.col("declared"), has_id=(~_NO_ID).any().over(voter))
        .filter(unknown & ~pl.col("has_id"), (pl.col("excess") > 0).all().over(voter))
        .with_columns(adds_up=pl.len().over(side) == pl.col("excess"))
    )
    phantoms = cast.filter(pl.col("adds_up").all().over(voter)).select(voter).unique()
    marked = ballots.join(phantoms.with_columns(phantom=True), on=voter, how="left", maintain_order="left")
    is_phantom = junk | pl.col("phantom").is_not_null()
    left_out = marked.filter(is_phantom).select(name.replace("", "(no name)")).to_series()
    report.skip("ballots under a name that is no member's", *left_out.unique(maintain_order=True), count=len(left_out))
    return marked.filter(~is_phantom).drop("phantom")


def with_known_ids(ballots: pl.DataFrame, rollcalls: dict[str, RollCall], report: IngestReport) -> pl.DataFrame:
    """Give a name the id that it has on the session's other rolls, where only one of its owners is unaccounted for."""
    voter = ["chamber", "term", "voter_name"]
    ballots = ballots.with_row_index()
    known = ballots.filter(~_NO_ID)
    owners = ballots.filter(_NO_ID).drop("voter_id").join(known.select(*voter, "voter_id").unique(), on=voter)
    free = owners.join(known, on=["key", "voter_id"], how="anti")
    sure = free.filter(pl.len().over("index") == 1, pl.len().over("key", "voter_id") == 1)
    report.link("ballots without an id matched by name", sure.height, sure.height)
    ballots = ballots.update(sure.select("index", "voter_id"), on="index")

    # If every owner has voted and the totals count one more, that one is a namesake.
    taken = owners.join(free, on="index", how="anti")
    rolls = ballots.join(taken, on="key", how="semi").group_by("key")
    tallies = rolls.agg((pl.col("choice") == choice).sum().alias(choice) for choice in ("yea", "nay"))
    whole = [key for key, *tally in tallies.rows() if tuple(tally) == rollcalls[key].declared]
    is_namesake = pl.col("index").is_in(taken.filter(pl.col("key").is_in(whole))["index"].implode())
    names = ballots.filter(is_namesake)["voter_name"].unique(maintain_order=True)
    report.warn("names that two members share on one roll, kept as numbered stand-ins", *names)
    numbered = pl.when(is_namesake).then(pl.col("voter_name") + " 2").otherwise("voter_name")
    return ballots.with_columns(voter_name=numbered).drop("index")
