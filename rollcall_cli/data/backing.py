"""How the two main parties backed earlier bills, in either chamber. Part of what `as_of.py` decides."""

import datetime as dt

import polars as pl

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.elsewhere import party_support, votes_on_bills
from rollcall_cli.data.periods import Period

# One row a bill, voted on or not. The numbers 0 and 1 stand for the view's `main_parties`.
BACKING = pl.Schema(
    {
        "bill_id": pl.String(),
        "words": pl.String(),  # its titles as introduced
        "date": pl.Date(),  # of its introduction
        "sponsor_id": pl.String(),
        "sponsor_party": pl.String(),
        "signers_0": pl.UInt32(),  # the sponsor is one of them
        "signers_1": pl.UInt32(),
        "support_0": pl.Float64(),  # the share in favor over all its recorded votes; null if it had none
        "support_1": pl.Float64(),
    }
)
# Parties keep their causes for longer than members keep their habits, so this reaches back past the training period.
_REMEMBERED = dt.timedelta(days=10 * 365)


def backing_of_bills(corpus: Corpus, period: Period, parties: list[str]) -> pl.DataFrame:
    """Return BACKING as it stood at the end of the training period."""
    if len(parties) < 2:
        return BACKING.to_frame()
    start = min(period.train_start, period.test_start - _REMEMBERED)
    known = pl.col("date").is_between(start, period.test_start, closed="left")
    votes = votes_on_bills(corpus).filter(known).with_columns(bill_id=pl.coalesce("bill_id", "rollcall_id")).collect()
    titles = pl.concat_str("short_title", "title", separator=". ", ignore_nulls=True)
    recorded = corpus.bills.select("bill_id", "sponsor_id", words=titles, date="introduced").filter(known)
    # A bill that has no record goes by the subject of its first roll call.
    mentioned = votes.lazy().select("bill_id", words="subject", date="date").sort("date", maintain_order=True)
    members = _last_parties(corpus, period)
    return (
        pl.concat([recorded, mentioned], how="diagonal")
        .filter(pl.col("words") != "")
        .unique("bill_id", keep="first", maintain_order=True)
        .join(members.select(sponsor_id="member_id", sponsor_party="party"), on="sponsor_id", how="left")
        .join(_signers(corpus, members, period, parties), on="bill_id", how="left")
        .join(_support(corpus, votes, parties).lazy(), on="bill_id", how="left")
        .with_columns(pl.col("^signers_.$").fill_null(0))
        .select(*BACKING)
        .cast(BACKING)
        .sort("bill_id")
        .collect()
    )


def _last_parties(corpus: Corpus, period: Period) -> pl.LazyFrame:
    """Each member's party in the last of their terms that had begun. Without any terms, the one on record."""
    if corpus.terms.head(1).collect().is_empty():
        return corpus.members.select("member_id", "party")
    terms = corpus.terms.filter(pl.col("start") < period.test_start, pl.col("party").is_not_null())
    return terms.sort("start", "party").group_by("member_id").agg(pl.col("party").last())


def _signers(corpus: Corpus, members: pl.LazyFrame, period: Period, parties: list[str]) -> pl.LazyFrame:
    """Count signers up to a bill's first floor vote. Signing later may be a response to how that went."""
    floor = corpus.rollcalls.filter(~pl.col("committee"), pl.col("date") < period.test_start)
    cosponsors = (
        corpus.cosponsors.join(floor.group_by("bill_id").agg(pl.col("date").min()), on="bill_id", how="left")
        .filter(pl.col("joined") < pl.col("date").fill_null(period.test_start))
        .select("bill_id", "member_id")
    )
    return (
        pl.concat([corpus.bills.select("bill_id", member_id="sponsor_id"), cosponsors])
        .join(members, on="member_id")
        .group_by("bill_id")
        .agg((pl.col("party") == party).sum().alias(f"signers_{place}") for place, party in enumerate(parties))
    )


def _support(corpus: Corpus, votes: pl.DataFrame, parties: list[str]) -> pl.DataFrame:
    def share(party: str) -> pl.Expr:
        theirs = pl.col("party") == party
        return (pl.col("in_favor").filter(theirs).sum() / pl.col("voters").filter(theirs).sum()).fill_nan(None)

    return (
        party_support(corpus, votes)
        .join(votes.select("rollcall_id", "bill_id"), on="rollcall_id")
        .group_by("bill_id")
        .agg(share(party).alias(f"support_{place}") for place, party in enumerate(parties))
    )
