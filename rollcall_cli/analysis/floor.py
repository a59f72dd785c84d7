"""A stretch of one chamber's floor votes, read straight from the corpus and needing no split."""

from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.analysis.lookup.matches import find_term
from rollcall_cli.analysis.lookup.ranks import LISTS_ABSENTEES, ballots_at, titled
from rollcall_cli.analysis.stretch import Stretch
from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.periods import choose_chamber, floor_votes
from rollcall_cli.data.vocabulary import NOT_VOTING
from rollcall_cli.errors import RollcallError
from rollcall_cli.evaluation.analyses.record import Record


def rollcalls_in(corpus: Corpus, stretch: Stretch) -> pl.DataFrame:
    """Return the floor roll calls of a stretch in the order held, each with its title."""
    chamber = choose_chamber(corpus, stretch.chamber)
    held = floor_votes(corpus, chamber)
    if stretch.term:
        held = held.filter(pl.col("term").is_in(find_term(held["term"], stretch.term)))
    first, last = held["date"][0], held["date"][-1]
    held = held.filter(pl.col("date").is_between(stretch.start or first, stretch.end or last))
    if held.is_empty():
        raise RollcallError(
            f"The {chamber} has no roll call on those days: they run from {first} to {last}. "
            "Give --start and --end within them."
        )
    return titled(corpus, held)


def periods_of(rollcalls: pl.DataFrame, by: str) -> dict[int | str, np.ndarray]:
    """Return the rows of each calendar year or term, in the order held."""
    if by == "term" and rollcalls["term"].has_nulls():
        raise RollcallError("Some of these roll calls name no term. Use --by year, or ingest them with a term column.")
    period = pl.col("date").dt.year() if by == "year" else pl.col("term")
    groups = rollcalls.with_row_index("row").group_by(period, maintain_order=True).agg("row")
    return {name: np.array(rows) for name, rows in groups.iter_rows()}


def describe(rollcalls: pl.DataFrame) -> dict[str, Any]:
    """Return the keys with which every study says what it covers."""
    dates = rollcalls["date"]
    return {"chamber": rollcalls["chamber"][0], "start": dates[0].isoformat(), "end": dates[-1].isoformat()}


def read_record(corpus: Corpus, rollcalls: pl.DataFrame) -> Record:
    """Lay out the ballots at these roll calls as matrices, with the members in the order of their ids."""
    ballots = ballots_at(corpus, rollcalls)
    member_ids = ballots["member_id"].unique().cast(pl.String).sort()
    parties = ballots["party"].unique().cast(pl.String).sort()
    cells = _places(ballots["rollcall_id"], rollcalls["rollcall_id"]), _places(ballots["member_id"], member_ids)
    choices = np.full((rollcalls.height, len(member_ids)), -1, np.int8)
    choices[cells] = np.minimum(ballots["choice"].to_physical().to_numpy(), NOT_VOTING)
    party = np.full(choices.shape, -1, np.int16)
    party[cells] = _places(ballots["party"], parties)
    members = (
        member_ids.to_frame()
        .join(corpus.members.collect(), on="member_id", how="left", maintain_order="left")
        .select("member_id", "name", parties.gather(last_party(party)), "state")
    )
    return Record(rollcalls, members, parties.to_list(), party, choices)


def last_party(party: np.ndarray) -> np.ndarray:
    """Return each member's party at the last of these roll calls for which they were seated."""
    latest_first = party[::-1]
    return latest_first[(latest_first >= 0).argmax(axis=0), np.arange(party.shape[1])]


def left_off_the_roll(record: Record) -> np.ndarray:
    """Mark the members missing from each roll between their first and last ballot of the term.

    They missed it, as `rollcall member` reckons too. Congress lists the absent, and leaves off only the Speaker and
    the delegates.
    """
    missed = np.zeros(record.choices.shape, bool)
    terms = record.rollcalls.with_row_index("row").filter(~LISTS_ABSENTEES).group_by("term").agg("row")
    for rows in terms["row"].to_list():
        listed = record.choices[rows] >= 0
        serving = np.logical_or.accumulate(listed) & np.logical_or.accumulate(listed[::-1])[::-1]
        missed[rows] = serving & ~listed
    return missed


def _places(values: pl.Series, among: pl.Series) -> np.ndarray:
    return values.cast(pl.Enum(among)).to_physical().to_numpy()
