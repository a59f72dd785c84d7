"""Each roll call with its bill's record as it stood before the day. Part of what `as_of.py` decides."""

import polars as pl

from rollcall_cli.data import actions
from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.periods import Period
from rollcall_cli.data.referrals import referrals

_KNOWN_OF_BILL = ("bill_id", "introduced", "title", "short_title", "policy_area", "sponsor_id")
SUMMARY_CHARACTERS = 1500  # The opening says what a bill does, and a whole summary may run to 342,000 characters.
_SAME_TEXT = 0.25  # A bill that keeps a smaller share of its title's words than this has become another bill.
_FORMULAIC = ["amend", "other", "purposes", "united", "states", "title", "certain", "provide", "code"]


def describe(corpus: Corpus, rollcalls: pl.DataFrame, period: Period) -> pl.DataFrame:
    """Join the roll calls to their bills."""
    voted_on = pl.col("bill_id").is_in(rollcalls["bill_id"].drop_nulls().unique().implode())
    bills = corpus.bills.filter(voted_on)
    summaries = (
        corpus.summaries.filter(voted_on)
        .select("bill_id", "date", "latest_only", summary=pl.col("text").str.head(SUMMARY_CHARACTERS))
        # Of two summaries written on one day, the later version comes last.
        .sort("date", "bill_id", maintain_order=True)
        .collect()
    )
    if period.text == "latest":
        bills = bills.with_columns(title=pl.coalesce("latest_title", "title"))
        latest = summaries.unique("bill_id", keep="last").select("bill_id", "summary")
        agenda = rollcalls.join(latest, on="bill_id", how="left", maintain_order="left")
    else:
        usable = summaries.filter(~pl.col("latest_only"), pl.col("date").is_not_null())
        agenda = join_earlier(rollcalls, usable.drop("latest_only"))
    agenda = join_earlier(agenda, actions.digest(corpus.actions.filter(voted_on)))
    records = bills.select(*_KNOWN_OF_BILL, has_record=pl.lit(True)).collect()
    agenda = join_earlier(agenda, _later_titles(corpus.titles.filter(voted_on)))
    agenda = join_earlier(agenda, _committees_so_far(referrals(bills, corpus.actions.filter(voted_on))))
    agenda = agenda.join(records, on="bill_id", how="left", maintain_order="left")
    committees = pl.when("has_record").then(pl.col("committees").fill_null([]))
    return with_text(agenda.with_columns(committees, pl.col("has_record").fill_null(False), vehicle=_is_vehicle()))


def with_changes(agenda: pl.DataFrame, changes: pl.DataFrame) -> pl.DataFrame:
    """Put a user's title, summary and sponsor, where `changes` has one, in place of the record's."""
    kept = changes["title"].is_null()
    changed = agenda.with_columns(
        *(changes[name].fill_null(agenda[name]) for name in ("title", "summary", "sponsor_id")),
        short_title=pl.when(kept).then("short_title"),
        vehicle=pl.col("vehicle") & kept,
    )
    return with_text(changed)


def with_text(agenda: pl.DataFrame) -> pl.DataFrame:
    """Add `text`, which is all that is said of the bill. A vehicle goes by its titles of the day."""
    current = {name: pl.when("vehicle").then(f"later_{name}").otherwise(name) for name in ("title", "short_title")}
    # An amendment's subject names its author, which says nothing of the bill.
    subject = pl.when((pl.col("motion") != "amendment") | pl.col("title").is_null()).then("subject")
    parts = pl.concat_list(subject, "short_title", "title", "summary").list.drop_nulls()
    return agenda.with_columns(**current).with_columns(text=parts.list.unique(maintain_order=True).list.join(". "))


def _committees_so_far(referred: pl.LazyFrame) -> pl.DataFrame:
    """For each bill and day of a referral, every committee that it had gone to by then."""
    days = referred.select("bill_id", "date").unique()
    pairs = days.join(referred, on="bill_id", suffix="_referred").filter(pl.col("date_referred") <= pl.col("date"))
    return pairs.group_by("bill_id", "date").agg(committees=pl.col("committee").sort()).sort("date").collect()


def _later_titles(titles: pl.LazyFrame) -> pl.DataFrame:
    by_day = titles.sort("title", "short_title").group_by("bill_id", "date").agg(pl.all().drop_nulls().first())
    later = {f"later_{name}": pl.col(name).forward_fill().over("bill_id") for name in ("title", "short_title")}
    return by_day.sort("date", "bill_id").select("bill_id", "date", **later).collect()


def _is_vehicle() -> pl.Expr:
    """Whether the bill's text has been replaced: its newest title and its summary have left the first titles behind."""

    def words(*columns: str) -> pl.Expr:
        text = pl.concat_str(columns, separator=" ", ignore_nulls=True).str.to_lowercase()
        return text.str.extract_all(r"\p{L}{4,}").list.set_difference(_FORMULAIC)

    first, now = words("title", "short_title"), words("later_title", "later_short_title", "summary")
    renamed = pl.coalesce("later_title", "later_short_title").is_not_null()
    kept = first.list.set_intersection(now).list.len() / pl.min_horizontal(first.list.len(), now.list.len())
    return (renamed & (kept < _SAME_TEXT)).fill_null(False)


def join_earlier(rollcalls: pl.DataFrame, dated: pl.DataFrame) -> pl.DataFrame:
    """Attach to each roll call its bill's last row that is dated strictly before it."""
    return rollcalls.join_asof(dated, on="date", by="bill_id", allow_exact_matches=False, check_sortedness=False)
