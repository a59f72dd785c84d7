"""Choosing the chamber, the training period and the test period."""

import datetime as dt
from dataclasses import dataclass

import polars as pl

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.misdated import without_misdated
from rollcall_cli.errors import RollcallError, UsageError
from rollcall_cli.options import Information, Selection, SplitOptions, TextVersion

DAY = dt.timedelta(days=1)
_US_ROLLCALL = r"^[hs]\d+-\d+\.\d{4}$"
_SHORTEST_TRAINING = dt.timedelta(days=270)


@dataclass(frozen=True)
class Period:
    chamber: str
    us_congress: bool
    train_start: dt.date
    test_start: dt.date  # Training ends the day before.
    test_end: dt.date | None  # This day is included. It is None when there is no test period.
    select: Selection
    information: Information
    text: TextVersion


def floor_votes(corpus: Corpus, chamber: str) -> pl.DataFrame:
    """Return a chamber's floor roll calls in the order held, without those whose year is wrong."""
    floor = without_misdated(corpus).rollcalls.filter(pl.col("chamber") == chamber, ~pl.col("committee"))
    return floor.sort("date", maintain_order=True).collect()


def choose_chamber(corpus: Corpus, wanted: str | None) -> str:
    """Find the chamber by its name or its last word, or take the one with the most seats."""
    latest = corpus.rollcalls.filter(~pl.col("committee")).group_by("chamber").tail(5).collect()
    chambers = sorted(latest["chamber"].unique())
    if not chambers:
        raise RollcallError("The corpus has no floor roll calls. Ingest votes as well as bills and members.")
    if wanted is not None:
        name = "-".join(wanted.lower().split())
        matches = [name] if name in chambers else [c for c in chambers if c.endswith(f"-{name}")]
        if len(matches) != 1:
            raise RollcallError(
                f"{wanted!r} names {'several chambers' if matches else 'no chamber'} of the corpus. "
                f"Give --chamber one of: {', '.join(chambers)}."
            )
        return matches[0]
    if len(chambers) == 1:
        return chambers[0]
    sizes = (
        corpus.ballots.filter(pl.col("rollcall_id").is_in(latest["rollcall_id"].to_list()))
        .group_by(pl.col("rollcall_id").cast(pl.String))
        .len()
        .collect()
    )
    return latest.join(sizes, on="rollcall_id").sort("len", "chamber")["chamber"][-1]


def choose_period(corpus: Corpus, options: SplitOptions) -> Period:
    if options.test_year and (options.test_start or options.test_end):
        raise UsageError("Give either --test-year or --test-start and --test-end.")
    if options.train_start and options.train_years != SplitOptions.train_years:
        raise UsageError("Give either --train-start or --train-years.")
    chamber = choose_chamber(corpus, options.chamber)
    held = floor_votes(corpus, chamber)
    dates = held["date"]
    us_congress = bool(held["rollcall_id"].str.contains(_US_ROLLCALL).all())
    if options.open_ended:
        # Training ends with the last roll call before the day asked for, however long ago that was.
        before = dates.filter(dates < options.test_start) if options.test_start else dates
        if before.is_empty():
            raise RollcallError(
                f"The {chamber} has no roll call before {options.test_start}: its first is on {dates[0]}. "
                "Give a later --date, or ingest earlier votes."
            )
        test_start, test_end = before[-1] + DAY, None
    elif options.test_year:
        test_start, test_end = dt.date(options.test_year, 1, 1), dt.date(options.test_year, 12, 31)
    else:
        test_end = options.test_end or dates[-1]
        test_start = options.test_start or _default_test_start(dates.filter(dates <= test_end), test_end)
    # Counted from a quarter's first day, so that a day's new votes leave the period's start where it was.
    anchor = quarter_of(test_start - DAY) if options.open_ended else test_start
    train_start = options.train_start or _years_before(anchor, options.train_years)

    span = f"Its roll calls run from {dates[0]} to {dates[-1]}; choose a period within them with `rollcall split`."
    for name, start, end in (("test", test_start, test_end), ("training", train_start, test_start - DAY)):
        if end and not dates.is_between(start, end).any():
            raise RollcallError(f"The {chamber} has no roll call in the {name} period, {start} to {end}. {span}")
    usual: Selection = "last-per-measure" if us_congress and chamber == "house" else "all"
    select = "all" if options.open_ended else options.select or usual
    return Period(chamber, us_congress, train_start, test_start, test_end, select, options.information, options.text)


def _default_test_start(dates: pl.Series, end: dt.date) -> dt.date:
    if dates.is_empty():
        return end
    new_year = dt.date(dates[-1].year, 1, 1)
    if new_year - dates[0] >= _SHORTEST_TRAINING:
        return new_year
    return max(dates[len(dates) * 4 // 5], min(dates[0] + DAY, dates[-1]))


def quarter_of(day: dt.date) -> dt.date:
    return dt.date(day.year, day.month - (day.month - 1) % 3, 1)


def _years_before(day: dt.date, years: int) -> dt.date:
    leap_day = (day.month, day.day) == (2, 29)
    return dt.date(max(day.year - years, 1), day.month, day.day - leap_day)
