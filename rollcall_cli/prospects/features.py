"""What was known of a bill at the end of a day, as named numbers."""

import datetime as dt
from typing import Literal

import polars as pl

from rollcall_cli.data.status import OUT_OF_COMMITTEE, STAGES
from rollcall_cli.prospects.timelines import Timelines, with_party
from rollcall_cli.prospects.track_records import RECORDS, add_track_records

_DAYS_IN_YEAR = 365
# Counts of the actions whose wording matches, since the bill last passed a chamber.
_ACTIONS = {
    "hearings": r"hearing|work session|testimony",
    "markups": r"mark-?up|forwarded by subcommittee|executive session|division action",
    "calendars": r"calendar|general orders|special order|third reading|^rules committee res|caucus",
    "readings": r"second read|second time|committee of the whole|debate",
    "amendments": r"amended|substitute|amendments",
    "delays": r"\bheld,|held$|retained|lay over|laid over|tabled|on table|postponed|withdrawn|recommit|substituted",
    "authors_added": r"authors? added|co-?sponsor",
}

# The features by what they tell of, which is how a forecast's reasons are summed.
TOPICS = {
    "side": ("majority", "leads_both"),
    "kind": ("senate", "special", "last_stage", "omnibus", "title_length"),
    "number": ("number",),
    "seniority": ("years_served",),
    "cosponsors": ("majority_cosponsors", "minority_cosponsors", "own_side_cosponsors", "other_side_cosponsors"),
    "referrals": ("referrals",),
    "time": ("days_left", "days_left_at_filing"),
    "idle": ("age", "days_idle", "days_in_stage"),
    "progress": ("stage", *_ACTIONS, "reports", "defeats", "actions", "last_step"),
    "vote": ("against",),
    **RECORDS,
}


def with_sides(bills: pl.DataFrame, timelines: Timelines, known_by: dt.date) -> pl.DataFrame:
    """Add the sponsor's `party` and `since`, and the parties that lead the bill's chamber and the other one."""
    bills = with_party(bills, timelines.service, "sponsor_id", "introduced")
    for name, is_own in (("leader", True), ("other_leader", False)):
        leaders = timelines.majorities.select(
            "legislature", "term", "date", pl.col("party").alias(name), senate=pl.col("senate") == is_own
        )
        bills = _with_leader(bills, leaders, name, known_by)
    leads = pl.col("party") == pl.col("leader")
    return bills.with_columns(
        majority=leads,
        # Leading the other chamber alone is not a feature. Where the chambers have always been split, it would be
        # learned as a mark of the minority, and mislead once one party leads both.
        leads_both=pl.when(pl.col("other_leader").is_not_null()).then(
            leads & (pl.col("party") == pl.col("other_leader"))
        ),
    )


def _with_leader(bills: pl.DataFrame, leaders: pl.DataFrame, name: str, known_by: dt.date) -> pl.DataFrame:
    """A bill filed before its session's first roll call takes the seats as they were at it, if that was by `known_by`.

    Until then the record shows only who led the session before.
    """
    choices: tuple[tuple[pl.DataFrame, str, Literal["backward", "forward"]], ...] = (
        (leaders, "term", "backward"),
        (leaders.filter(pl.col("date") <= known_by), "term", "forward"),
        (leaders, "legislature", "backward"),
    )
    found = [
        bills.select("introduced", "senate", within).join_asof(
            table, left_on="introduced", right_on="date", by=["senate", within], strategy=way, check_sortedness=False
        )[name]
        for table, within, way in choices
    ]
    return bills.with_columns(pl.coalesce(found).alias(name))


def with_progress(rows: pl.DataFrame, timelines: Timelines) -> pl.DataFrame:
    """Add each row's bill's `stage` at the end of its `day`, and what its actions had come to. Sorts by day."""
    return _latest(
        rows.sort("day", maintain_order=True), _progress(timelines.steps.join(rows, on="bill_id", how="semi"))
    )


def with_features(rows: pl.DataFrame, bills: pl.DataFrame, timelines: Timelines) -> pl.DataFrame:
    """Add the columns of TOPICS to `rows`, which have those of `with_sides` and `with_progress`, and a `due` day.

    `bills` are the legislature's, from which track records are drawn. A draft is a row with no bill_id.
    """
    rows = _latest(rows, _referred(timelines.referrals.join(rows, on="bill_id", how="semi")))
    rows = _latest(rows, _signatures(timelines, rows.drop_nulls("bill_id").unique("bill_id")))
    rows = _latest(rows, timelines.tallies)
    day, is_filed = pl.col("day"), pl.col("bill_id").is_not_null()
    served = _days(pl.col("introduced") - pl.min_horizontal("since", "introduced"))
    rows = rows.with_columns(
        pl.col("stage").fill_null(0),
        pl.col("majority_cosponsors").fill_null(0) + pl.col("majority_signers"),
        pl.col("minority_cosponsors").fill_null(0) + pl.col("minority_signers"),
        pl.when(is_filed).then(pl.col("referrals").fill_null(0)),
        days_left=_days(pl.col("due") - day),
        days_left_at_filing=_days(pl.col("due") - pl.col("introduced")),
        age=_days(day - pl.col("introduced")),
        days_idle=_days(day - pl.col("last_action")),
        days_in_stage=_days(day - pl.col("stage_began")),
        years_served=pl.when(pl.col("sponsor_id").is_not_null()).then(served // _DAYS_IN_YEAR),
        title_length=pl.col("wording").str.len_chars(),
    ).with_columns(
        own_side_cosponsors=pl.when("majority").then("majority_cosponsors").otherwise("minority_cosponsors"),
        other_side_cosponsors=pl.when("majority").then("minority_cosponsors").otherwise("majority_cosponsors"),
        # A bill is often renamed as an omnibus in committee, so before that the word would be hindsight.
        omnibus=pl.col("omnibus") & (pl.col("stage") >= STAGES.index(OUT_OF_COMMITTEE)),
    )
    return add_track_records(rows, bills, timelines)


def _latest(rows: pl.DataFrame, dated: pl.DataFrame) -> pl.DataFrame:
    """Add to each row the columns of its bill's last entry in `dated` up to the row's day."""
    dated = dated.sort("date", maintain_order=True)
    return rows.join_asof(dated, left_on="day", right_on="date", by="bill_id", check_sortedness=False).drop("date")


def _progress(steps: pl.DataFrame) -> pl.DataFrame:
    step, text = pl.col("step"), pl.col("text").str.to_lowercase()
    happened = {name: text.str.contains(pattern) for name, pattern in _ACTIONS.items()}
    happened |= {"reports": step == "reported", "defeats": step == "failed", "actions": step.is_not_null()}
    leg = ("bill_id", pl.col("stage").clip(STAGES.index(OUT_OF_COMMITTEE)))
    return steps.with_columns(**happened).select(
        *("bill_id", "date", "stage", "killed", "presented"),
        pl.col(*happened).cast(pl.Int32).cum_sum().over(leg),
        last_action="date",
        last_wording="text",
        last_step=step.replace_strict({"referred": 1, "reported": 2, "failed": -1}, default=0),
        stage_began=pl.col("date").min().over("bill_id", "stage"),
    )


def _referred(referrals: pl.DataFrame) -> pl.DataFrame:
    return referrals.select(
        "bill_id",
        "date",
        committee=pl.col("committee").first().over("bill_id"),
        referrals=pl.col("committee").cum_count().over("bill_id"),
    )


def _signatures(timelines: Timelines, bills: pl.DataFrame) -> pl.DataFrame:
    signers = timelines.cosponsors.join(bills.select("bill_id", "leader"), on="bill_id")
    leads = pl.col("party") == pl.col("leader")
    changes = pl.concat(
        signers.select("bill_id", date=day, majority_cosponsors=change * leads, minority_cosponsors=change * ~leads)
        for day, change in (("joined", 1), ("withdrawn", -1))
    )
    daily = changes.drop_nulls("date").group_by("bill_id", "date").sum().sort("date")
    return daily.with_columns(pl.col("majority_cosponsors", "minority_cosponsors").cum_sum().over("bill_id"))


def _days(span: pl.Expr) -> pl.Expr:
    return span.dt.total_days()
