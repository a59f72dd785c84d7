"""The ballots of all tables together: what their words mean, and that each member has one on a roll call.

Once the roll calls and voters are taken out, a ballot points to them with `held`, `voter` and `rollcall`.
"""

import re
from functools import cache

import numpy as np
import polars as pl

from rollcall_cli.data.vocabulary import CHOICES
from rollcall_cli.errors import RollcallError
from rollcall_cli.files.cells import FILE
from rollcall_cli.files.headers import LINE
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.conventions.choices import BLANK, NOT_SEATED, meanings_of, parse_codes
from rollcall_cli.sources.records import RollCall
from rollcall_cli.sources.report import IngestReport
from rollcall_cli.sources.tables import refusals
from rollcall_cli.sources.tables.columns import Table
from rollcall_cli.sources.tables.members import Row, Together

_LOBBY = re.compile(r"(?i)aye|content")  # These are the words of a house that votes by walking through lobbies.


def distinct(table: pl.DataFrame, columns: list[str]) -> tuple[pl.DataFrame, pl.Series]:
    """The distinct rows of some columns, with their first place and `_uses`; and which of them each row is."""
    present = [column for column in columns if column in table] or [FILE]
    first = table.with_row_index("_row").select(pl.col("_row").first().over(present)).to_series()
    is_first = first == pl.int_range(table.height, dtype=pl.UInt32, eager=True)
    which = (is_first.cum_sum() - 1).gather(first)
    rows = table.select(*dict.fromkeys([FILE, LINE, *present]))[is_first.arg_true()].cast({FILE: pl.String})
    absent = (pl.lit(None, pl.String).alias(column) for column in columns if column not in table)
    return rows.with_columns(absent, _uses=pl.Series(np.bincount(which.to_numpy()))), which


def with_meanings(ballots: pl.DataFrame, tables: list[Table], collector: Collector) -> pl.DataFrame:
    """Add each ballot's `meaning`, and leave out those of members who were not seated."""
    ballots = ballots.with_columns(pl.col("choice").fill_null(BLANK))
    words, word_of = distinct(ballots, [FILE, "choice"])
    by_name, codes = {table.name: table for table in tables}, parse_codes(collector.options.codes)
    known = {own: meanings_of(set(words["choice"]), parse_codes(own) | codes) for own in {t.words for t in tables}}
    # A word means what its own table shows it to mean, and failing that what all the tables show.
    within = {
        name: meanings_of(own, parse_codes(by_name[name].words) | codes)
        for name, own in words.group_by(FILE).agg("choice").rows()
    }
    found = [within[name][word] or known[by_name[name].words][word] for name, word in words[FILE, "choice"].rows()]
    meanings = pl.Series(found, dtype=pl.String)
    unknown = words.filter(meanings.is_null())
    for name, line, word in unknown[FILE, LINE, "choice"].rows():
        what = f"is {word[:60]!r}, which is no known way to vote" if word else "is empty"
        problem = f"{name}, line {line}: choice {what}."
        raise refusals.unknown_words(by_name[name], problem, sorted(set(unknown["choice"])))
    unseated = words.filter(meanings == NOT_SEATED)
    marks = (word or "blank" for word in unseated["choice"].unique(maintain_order=True))
    collector.report.skip("marks that mean not seated", *marks, count=int(unseated["_uses"].sum()))
    ballots = ballots.with_columns(meaning=meanings.replace(NOT_SEATED, None).cast(pl.Enum(CHOICES)).gather(word_of))
    return ballots.drop_nulls("meaning") if unseated.height else ballots


def votes_twice(ballots: pl.DataFrame, ids: pl.Series) -> pl.Series:
    """Given an id for each row of `held`, whether some member would vote twice on that row's roll call."""
    seats = ballots.select("voter", id=ids.fill_null("").rank("dense").gather(ballots["held"]))
    return ids.is_in(ids.gather(ballots["held"].filter(seats.is_duplicated()).unique()).implode())


def together(ballots: pl.DataFrame, *, absent_too: bool) -> Together:
    @cache
    def attended() -> pl.Series:
        held = pl.col("rollcall").filter((pl.col("meaning") != "absent") | absent_too)
        return ballots.group_by("voter").agg(held).sort("voter")["rollcall"]

    def were_together(one: list[Row], other: list[Row]) -> bool:
        first, second = (
            attended()[[voter["_row"] for voter in voters]].explode().drop_nulls() for voters in (one, other)
        )
        return first.is_in(second.implode()).any()

    return were_together


def one_each(ballots: pl.DataFrame, voters: list[Row], held: list[RollCall], report: IngestReport) -> pl.DataFrame:
    """Refuse two different ballots of one member on one roll call, unless they walked through both lobbies."""
    if ballots[FILE].n_unique() > 1:
        places = ballots["rollcall", FILE].unique(maintain_order=True)["rollcall"]
        shared = places.filter(places.is_duplicated()).unique(maintain_order=True)
        what = "roll calls joined from several tables (if ids start again: --columns 'rollcall_id=file+COLUMN')"
        report.warn(what, *(held[place].rollcall_id for place in shared))
    member_ids = [voter["member_id"] for voter in voters]
    member = pl.Series(member_ids).rank("dense").gather(ballots["voter"])
    seats = ballots["rollcall"].cast(pl.Int64) * (len(member_ids) + 1) + member
    if np.diff(np.sort(seats.to_numpy())).all():
        return ballots
    ballots, is_absent = ballots.with_columns(seat=seats), pl.col("meaning") == "absent"
    # One who changes party may have two rows, each marked absent while the other votes.
    parties = pl.Series([voter["party"] for voter in voters], dtype=pl.String).gather(ballots["voter"])
    has_changed = (pl.col("party").n_unique() > 1) & ~is_absent.all()
    is_filler = ballots.with_columns(party=parties).select(is_absent & has_changed.over("seat")).to_series()
    twice = dict.fromkeys(member_ids[voter] for voter in ballots["voter"].filter(is_filler))
    report.warn("members listed under two parties, whose vote in one counts over an absence in the other", *twice)
    ballots = ballots.filter(~is_filler).with_columns(is_torn=pl.col("meaning").n_unique().over("seat") > 1)
    # Where many vote twice, two roll calls were taken for one.
    is_rare = pl.col("seat").filter("is_torn").n_unique() * 2 < pl.col("seat").n_unique()
    torn = ballots.with_columns(is_rare=is_rare.over("rollcall")).filter("is_torn")
    for _, pair in torn.unique(["seat", "meaning"], maintain_order=True).group_by("seat", maintain_order=True):
        one, other, *_ = pair.to_dicts()
        who, key = member_ids[one["voter"]], held[one["rollcall"]].rollcall_id
        in_lobbies = set(pair["meaning"]) == {"yea", "nay"} and any(map(_LOBBY.search, pair["choice"]))
        if not (in_lobbies and one["is_rare"] and one[FILE] == other[FILE]):
            where, part = ("on", "COLUMN") if one[FILE] == other[FILE] else (f"in {one[FILE]},", "file")
            raise RollcallError(
                f"{other[FILE]}, line {other[LINE]}: {who} has two different ballots on roll call {key}, here and "
                f"{where} line {one[LINE]}. Correct the wrong one, give namesakes their own member_id, or list every "
                f"column that tells two roll calls apart: --columns 'rollcall_id={part}+COLUMN'."
            )
        report.warn("members who voted in both lobbies, taken as present", f"{who} on {key}")
    both = torn.drop("is_rare").unique("seat", maintain_order=True)
    both = both.with_columns(choice=pl.lit("both"), meaning=pl.lit("present", pl.Enum(CHOICES)))
    return pl.concat([ballots.filter(~pl.col("is_torn")), both])
