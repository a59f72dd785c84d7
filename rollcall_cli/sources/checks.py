"""Check every roll call against itself, whatever its source. `merge.py` compares ballots with declared totals."""

from dataclasses import replace

import polars as pl

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.misdated import SERIES, in_sequence, misdated, with_date_clues
from rollcall_cli.data.thresholds import votes_needed
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.conventions import states
from rollcall_cli.sources.report import MAX_EXAMPLES, IngestReport

_READ = ["rollcall_id", "chamber", "committee", "date", "motion", "source", "passed", "tie_break"]
_READ += ["threshold", "threshold_base", "threshold_assumed"]
_YEAS, _NAYS, _DATE, _PASSED = pl.col("yeas"), pl.col("nays"), pl.col("date"), pl.col("passed")


def checked(corpus: Corpus, collector: Collector) -> Corpus:
    """Report what disagrees. No threshold is changed to fit a result, since forecasts may read thresholds."""
    rollcalls = corpus.rollcalls.collect()
    table = _with_tallies(rollcalls, corpus.ballots, collector)
    _check_dates(rollcalls, collector.report)
    _check_namesakes(corpus, collector.report)
    failed = _check_results(table, collector)
    passed = pl.when(pl.col("rollcall_id").is_in(failed.implode())).then(False).otherwise(_PASSED)
    return replace(corpus, rollcalls=rollcalls.with_columns(passed=passed).lazy())


def _with_tallies(rollcalls: pl.DataFrame, ballots: pl.LazyFrame, collector: Collector) -> pl.DataFrame:
    """A state's roll call that has no ballots is checked by its declared totals."""
    counts = ballots.group_by("rollcall_id").agg(
        *((pl.col("choice") == choice).sum().alias(f"{choice}s") for choice in ("yea", "nay", "present")), roll=pl.len()
    )
    tallies = counts.collect().cast({"rollcall_id": pl.String, pl.UInt32: pl.Int64})
    table = rollcalls.select(*_READ).join(tallies, on="rollcall_id", maintain_order="left")
    declared = {
        r.rollcall_id: (r, r.declared) for r in collector.rollcalls if r.source in states.SOURCES and r.declared
    }
    kept = set(table["rollcall_id"]) if declared else set()
    rows = [
        (*(getattr(rollcall, name) for name in _READ), *tally, 0, sum(tally))
        for key, (rollcall, tally) in declared.items()
        if key not in kept and any(tally)
    ]
    return pl.concat([table, pl.DataFrame(rows, table.schema, orient="row")])


def _check_results(table: pl.DataFrame, collector: Collector) -> pl.Series:
    """Return the roll calls that are marked as passed, but failed."""
    voting, base = _YEAS + _NAYS, pl.col("threshold_base")
    # Many rolls omit absentees, so the day's longest tells the seats best.
    seats = pl.when("committee").then("roll").otherwise(pl.col("roll").max().over("chamber", "date"))
    of = (
        pl.when(base == "seats").then(seats).when(base == "present").then(voting + pl.col("presents")).otherwise(voting)
    )
    table = table.with_columns(of=of, voting=voting).filter(_PASSED.is_not_null(), pl.col("tie_break").is_null())
    if table.is_empty():
        return table["rollcall_id"]
    table = pl.concat(
        part.with_columns(
            needed=votes_needed(str(threshold), part["of"].to_numpy()),
            fewest=votes_needed(str(threshold), part["voting"].to_numpy()),
        )
        for (threshold,), part in table.with_row_index().group_by("threshold")
    ).sort("index")
    is_majority, is_assumed = pl.col("threshold") == "1/2", pl.col("threshold_assumed")
    # Not every source records the presiding officer who breaks a senate's tie.
    broken = (_YEAS == _NAYS) & is_majority & pl.col("chamber").str.ends_with("senate")
    table = table.filter((pl.col("needed") <= _YEAS) != _PASSED, ~broken)

    # The state sources work many results out as "more yeas than nays". A result in the clerk's words stands.
    worded = [r.rollcall_id for r in collector.rollcalls if r.wording and r.passed and states.stated_result(r.wording)]
    has_state = pl.col("chamber").str.contains("-")  # Without a state, the threshold is too much of a guess.
    computed = pl.col("source").is_in(states.SOURCES) & has_state & ~pl.col("rollcall_id").is_in(worded)
    short = _PASSED & (pl.col("fewest") > _YEAS) & ~is_majority & (pl.col("motion") != "suspension") & computed
    # No threshold explains a pass without a majority, or a failure without a nay or an absence.
    impossible = pl.when(_PASSED).then(_YEAS <= _NAYS).otherwise(pl.col("roll") == _YEAS)
    detail = pl.format(
        "{} ({} {}-{}, needing {})",
        *("rollcall_id", pl.when(_PASSED).then(pl.lit("passed")).otherwise(pl.lit("failed")), _YEAS, _NAYS, "needed"),
    )
    for what, rows in (
        ("roll calls marked as passed below their threshold, stored as failed", short),
        ("roll calls whose result contradicts their tally", ~short & (impossible | ~is_assumed)),
        ("results that contradict an assumed threshold (state it with --motions)", ~short & ~impossible & is_assumed),
    ):
        _warn(collector.report, what, table.filter(rows), detail)
    return table.filter(short)["rollcall_id"]


def _check_dates(rollcalls: pl.DataFrame, report: IngestReport) -> None:
    detail = pl.format("{} ({})", "rollcall_id", _DATE)
    wrong = misdated(rollcalls.lazy())
    outside, others = wrong.filter(~pl.col("in_term")), wrong.filter(pl.col("in_term").ne_missing(False))
    for what, rows in (("dated outside their term", outside), ("whose year looks wrong", others)):
        _warn(report, f"roll calls {what}, left out of training and tests (correct the date)", rows, detail)

    numbered = with_date_clues(rollcalls.lazy()).join(wrong, on="rollcall_id", how="anti").drop_nulls("number")
    numbered = numbered.filter(~pl.col("committee")).with_columns(pl.col("series").fill_null(_DATE.dt.year()))
    # Where the dates fall, either the one before stands out or this one does.
    high = (_DATE.shift(-1) < _DATE) & (_DATE.shift() <= _DATE.shift(-1)).fill_null(True)
    low = (_DATE.shift() > _DATE) & (_DATE.shift(2) > _DATE)
    strays = numbered.sort(*SERIES, "number", "date").filter(((high | low) & in_sequence()).over(SERIES))
    _warn(report, "roll calls dated out of the order of their numbers", strays, detail)


def _check_namesakes(corpus: Corpus, report: IngestReport) -> None:
    """Open States sometimes gives one who returns a new id. Two who vote on one roll are surely two."""
    name, is_theirs = pl.col("name"), pl.col("member_id").str.starts_with("ocd-person/")
    shared = corpus.members.filter(is_theirs, name.str.contains(" ")).filter(name.is_duplicated()).collect()
    if shared.height:
        cast = corpus.ballots.cast({"member_id": pl.String}).join(shared.lazy(), on="member_id")
        both = cast.filter(pl.len().over("rollcall_id", "name") > 1).collect()
        names = shared.join(both, on="name", how="anti").group_by("name").agg("member_id").sort("name")
        detail = pl.format("{} ({})", name, pl.col("member_id").list.join(", "))
        _warn(report, "names with two ids, perhaps one member (join the ids with --aliases)", names, detail)


def _warn(report: IngestReport, what: str, rows: pl.DataFrame, detail: pl.Expr) -> None:
    report.warn(what, *rows.head(MAX_EXAMPLES).select(detail).to_series(), count=rows.height)
