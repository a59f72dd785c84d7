"""Roll calls whose year cannot be right. They stay in the corpus, but no model is fitted on them and they set no date.

One vote typed as 2052 would otherwise become the latest, and a late vote dated 1969 would pass for an early one.
"""

import datetime as dt
from dataclasses import replace

import polars as pl

from rollcall_cli.data.corpus import Corpus

_DATE = pl.col("date")
# The US Congress's ids hold the number, a "v" if it is Voteview's and not the clerk's, the Congress and the year.
_US_ID = r"^[hs](?<number>\d+)(?<voteview>v?)-(?<congress>\d+)\.(?<year>\w+)$"
_LAST_TO_END_IN_MARCH = 72  # This was the last Congress before the Twentieth Amendment.
_YEAR, _HALF_YEAR = dt.timedelta(days=365), dt.timedelta(days=182)
# A run of sitting days is a stray if it is at most this long, and the chamber has one this many times longer.
_MOST_STRAY_DAYS, _TIMES_LONGER = 3, 4
_DAYS_COMPARED = 5  # A day is compared with two on each side, in the order of the roll calls' numbers.
SERIES = ("chamber", "term", "series")


def without_misdated(corpus: Corpus) -> Corpus:
    wrong = misdated(corpus.rollcalls)["rollcall_id"]
    if wrong.is_empty():
        return corpus
    return replace(corpus, rollcalls=corpus.rollcalls.filter(~pl.col("rollcall_id").is_in(wrong.implode())))


def dated_after_their_term(corpus: Corpus) -> pl.DataFrame:
    """Return the roll calls that were held earlier than their date says. Unlike the others, they hold no future."""
    outside = misdated(corpus.rollcalls).filter(~pl.col("in_term"))["rollcall_id"]
    is_late = _DATE.cast(pl.Int32) > _DATE.cast(pl.Int32).median().over("chamber", "term")
    return corpus.rollcalls.filter(is_late & pl.col("rollcall_id").is_in(outside.implode())).collect()


def misdated(rollcalls: pl.LazyFrame) -> pl.DataFrame:
    """Return those dated outside their term, in the future, far from all others or far out of number order."""
    table = with_date_clues(rollcalls.select("rollcall_id", "chamber", "committee", "term", "number", "date"))
    tomorrow = dt.date.today() + dt.timedelta(days=1)  # It may be tomorrow already where the legislature sits.
    table = table.with_columns(in_future=tomorrow < _DATE)
    trusted = table.filter(pl.col("in_term").ne_missing(False))
    days = pl.concat([_strays(trusted), _out_of_order(trusted)])
    doubted = table.join(days, on=("chamber", "date"), how="semi")["rollcall_id"]
    # A chamber that is mostly in the future is somebody's experiment.
    is_future = pl.col("in_future") & (pl.col("in_future").mean().over("chamber") < 0.5)
    return table.filter(~pl.col("in_term") | is_future | pl.col("rollcall_id").is_in(doubted.implode()))


def with_date_clues(rollcalls: pl.LazyFrame) -> pl.DataFrame:
    """Add `in_term`, which is null where the term's name tells no years, and each `number`'s `series`."""
    table = rollcalls.with_columns(us=pl.col("rollcall_id").str.extract_groups(_US_ID)).collect()
    us = pl.col("us").struct
    congress = us["congress"].cast(pl.Int32, strict=False)
    opens = 1787 + 2 * congress
    closes = (
        pl.when(congress > _LAST_TO_END_IN_MARCH).then(pl.date(opens + 2, 1, 3)).otherwise(pl.date(opens + 2, 3, 4))
    )
    # Elsewhere a term is named for a year, if most of its dates bear that out. It may open early, and last two years.
    first = pl.col("term").str.extract(r"((?:19|20)\d\d)").cast(pl.Int32)
    last = pl.col("term").str.extract(r"(?:19|20)\d\d\D?((?:19|20)\d\d)").cast(pl.Int32)
    fits = _DATE.is_between(pl.date(first - 1, 1, 1), pl.date(pl.max_horizontal(first + 1, last) + 1, 1, 31))
    table = table.with_columns(fits=pl.when(first.is_not_null()).then(fits))
    return table.with_columns(
        in_term=pl.coalesce(
            _DATE.is_between(pl.date(opens, 1, 3), closes),
            pl.when(pl.col("fits").mean().over("chamber", "term") > 0.5).then("fits"),
        ),
        number=pl.coalesce(us["number"].cast(pl.Int64, strict=False), "number"),
        # Voteview numbers a whole Congress, and the clerks start again each year.
        series=pl.when(us["voteview"] == "v").then(pl.lit("")).otherwise(us["year"]),
    ).drop("us", "fits")


def in_sequence() -> pl.Expr:
    """Whether rows sorted by number are mostly in order of date too. Numbers that start again each day are not."""
    falls = (_DATE.shift() > _DATE).sum()
    return (falls <= 1 + pl.len() // 10) & (pl.col("number").n_unique() > 0.9 * pl.len())


def _strays(table: pl.DataFrame) -> pl.DataFrame:
    """Return the sitting days that lie, a few together, a year or more from the chamber's others."""
    days = table.group_by("chamber", "date").agg(pl.col("in_term").any()).sort("chamber", "date")
    days = days.with_columns(run=(_DATE.diff() >= _YEAR).fill_null(False).cum_sum().over("chamber"))
    days = days.with_columns(length=pl.len().over("chamber", "run"))
    length = pl.col("length")
    is_short = (length <= _MOST_STRAY_DAYS) & (length * _TIMES_LONGER <= length.max().over("chamber"))
    # Where a term's name bears a date out, no gap makes it doubtful.
    return days.filter(is_short, ~pl.col("in_term")).select("chamber", "date")


def _out_of_order(table: pl.DataFrame) -> pl.DataFrame:
    """Return the days whose roll calls are numbered among those of days more than half a year away."""
    # Without a number, the digits that end an id serve as one.
    parts = pl.col("rollcall_id").str.extract_groups(r"^(.*?)(\d{1,9})$").struct
    numbered = table.filter(~pl.col("committee")).with_columns(
        series=pl.when(pl.col("number").is_null()).then(parts[0]).otherwise("series"),
        number=pl.coalesce("number", parts[1].cast(pl.Int64)),
    )
    numbered = numbered.drop_nulls("number").sort(*SERIES, "number", "date").filter(in_sequence().over(SERIES))
    days = numbered.filter(_DATE.ne_missing(_DATE.shift()).over(SERIES))
    usual = _DATE.cast(pl.Int32).rolling_median(_DAYS_COMPARED, min_samples=3, center=True)
    is_far = (_DATE.cast(pl.Int32) - usual).abs() > _HALF_YEAR.days
    is_out = (_DATE.shift() > _DATE) | (_DATE.shift(-1) < _DATE)
    days = days.with_columns(wrong=(is_far & is_out).over(SERIES).fill_null(False))
    # If the day has other roll calls that are in order, it is a real sitting, and one vote was only numbered late.
    return days.filter(pl.col("wrong").all().over("chamber", "date")).select("chamber", "date")
