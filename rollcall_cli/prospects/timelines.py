"""The corpus's bills, and all that happened to them, as the dated tables that prospects are worked out from.

These tables are full of the future. Whatever reads them for a day must take only the rows dated by then.
"""

import datetime as dt
from functools import cached_property

import polars as pl

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.direction import direction
from rollcall_cli.data.misdated import without_misdated
from rollcall_cli.data.sessions import Calendar
from rollcall_cli.data.status import LAW, OUT_OF_COMMITTEE, PASSED_BOTH, PASSED_ONE, STAGES, last_stage, read_steps

# The columns that hold the day on which a bill got so far, and the stage that each stands for.
MILESTONES = {"reported": OUT_OF_COMMITTEE, "chamber": PASSED_ONE, "both": PASSED_BOTH, "law": LAW}

_SESSION = {
    "term": pl.String,
    "legislature": pl.String,
    "year": pl.Int32,
    "special": pl.Boolean,
    "congress": pl.Boolean,
}
_REFERRAL = r"(?:referred|assigned) to (?:the )?(?:house |senate )?(?:committee on )?(?:the )?(.+)"
_NOT_A_COMMITTEE = r"reading|of the whole|subcommittee|^rules committee$"
# Outside Congress, sources give a title as it stood when they were saved. These parts are added as a bill moves.
_ADDED_LATER = r"(,? and,? )?(in connection therewith|making an appropriation).*|tie bar with.*|\bomnibus\b|\bbill\b"


class Timelines:
    """Each table is worked out when it is first read, so that a bill's status alone costs little."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self.steps = read_steps(corpus)
        dated = corpus.bills.drop_nulls(["introduced", "term"]).collect()
        self.calendar = Calendar(dated, self.steps)
        self._sessions = pl.DataFrame(
            [(s.term, s.legislature, s.year, s.special, s.is_congress) for s in self.calendar.sessions.values()],
            _SESSION,
            orient="row",
        )
        self.bills = _bills(dated.join(self._sessions, on="term"), self.steps)

    @cached_property
    def _voting(self) -> Corpus:
        return without_misdated(self._corpus)

    @cached_property
    def referrals(self) -> pl.DataFrame:
        """bill_id, date and committee, for the chamber in which a bill began."""
        return _referrals(self.steps)

    @cached_property
    def cosponsors(self) -> pl.DataFrame:
        """bill_id, member_id, joined, withdrawn and party. A cosponsor whom the source does not date is left out."""
        dated = self._corpus.cosponsors.select("bill_id", "member_id", "joined", "withdrawn").drop_nulls("joined")
        return with_party(dated.collect(), self.service, "member_id", "joined").drop("since")

    @cached_property
    def service(self) -> pl.DataFrame:
        """member_id, start and party for each stretch in one seat, and the day `since` which the member has served."""
        return _service(self._corpus)

    @cached_property
    def majorities(self) -> pl.DataFrame:
        """legislature, term, senate, date and party: who led each chamber from that day on."""
        return _majorities(self._voting, self._sessions)

    def control_since(self, legislature: str, days: pl.Series) -> pl.Series:
        """For each day, return the last one by then on which a roll call showed a new majority in either chamber."""
        party = pl.col("party")
        changes = self.majorities.filter(legislature=legislature).filter(party.ne_missing(party.shift().over("senate")))
        known = pl.Series([dt.date.min, *changes["date"]])
        return known.gather(known.search_sorted(days, side="right") - 1)

    @cached_property
    def tallies(self) -> pl.DataFrame:
        """bill_id, date and `against`: the share of the votes that opposed the bill, at each roll call on it."""
        return _tallies(self._voting, self.bills)


def title_facts() -> dict[str, pl.Expr]:
    """What a `title` and `short_title` tell, less what a source is known to add after a bill's introduction."""
    title, short_title = (pl.col(name).str.to_lowercase() for name in ("title", "short_title"))
    # A state's short title is the heading that the bill was filed under. Its long one follows each amendment.
    heading = pl.coalesce(short_title, title).str.replace_all(_ADDED_LATER, "")
    whole = pl.concat_str(short_title, title, separator=". ", ignore_nulls=True)
    return {
        "wording": pl.when("congress").then(whole).otherwise(heading).fill_null(""),
        "name": pl.when("congress").then(pl.coalesce(short_title, title)).otherwise(heading),
        "omnibus": title.str.contains(r"\bomnibus\b|\bbill\.?$"),
    }


def _bills(bills: pl.DataFrame, steps: pl.DataFrame) -> pl.DataFrame:
    """What was known of each bill when it was introduced, and the days of its first action and of its MILESTONES."""
    reached = {
        name: pl.col("date").filter(pl.col("stage") >= STAGES.index(stage)).min() for name, stage in MILESTONES.items()
    }
    days = steps.group_by("bill_id").agg(first_action=pl.col("date").min(), **reached)
    known = bills.select(
        *("bill_id", *_SESSION, "measure_type", "introduced", "sponsor_id"),
        **title_facts(),
        senate=pl.col("measure_type").str.starts_with("s").fill_null(False),
        last_stage=last_stage(),
        is_bill=last_stage() == STAGES.index(LAW),
        number=pl.col("number").cast(pl.Int32, strict=False),
        # These count the cosponsors whom a user names, beyond those in the record.
        majority_signers=pl.lit(0, pl.Int64),
        minority_signers=pl.lit(0, pl.Int64),
    )
    return known.join(days, on="bill_id", how="left").sort("introduced", "bill_id")


def _referrals(steps: pl.DataFrame) -> pl.DataFrame:
    named = pl.col("text").str.to_lowercase().str.extract(_REFERRAL).str.replace(r", and in addition.*|\.$", "")
    return (
        steps.filter(pl.col("step") == "referred", pl.col("stage") < STAGES.index(PASSED_ONE))
        .select("bill_id", "date", committee=named)
        .filter(~pl.col("committee").str.contains(_NOT_A_COMMITTEE))
        .unique(["bill_id", "committee"], keep="first", maintain_order=True)
    )


def _tallies(corpus: Corpus, bills: pl.DataFrame) -> pl.DataFrame:
    votes = (
        corpus.rollcalls.filter(direction() != 0)
        .join(bills.lazy(), on="bill_id", how="semi", maintain_order="left")
        .select(pl.col("rollcall_id").cast(pl.Categorical), "bill_id", "date", direction=direction())
        .collect()
    )
    shares = (
        corpus.ballots.filter(pl.col("choice").is_in(["yea", "nay"]))
        .join(votes.lazy(), on="rollcall_id", how="semi")
        .group_by("rollcall_id")
        .agg(nays=(pl.col("choice") == "nay").mean())
        .collect(engine="streaming")
    )
    against = pl.when(pl.col("direction") > 0).then("nays").otherwise(1 - pl.col("nays"))
    return votes.join(shares, on="rollcall_id", maintain_order="left").select("bill_id", "date", against=against)


def _service(corpus: Corpus) -> pl.DataFrame:
    stretches = corpus.terms.drop_nulls("start").select("member_id", "start", "party")
    # Delegates sponsor bills, and may never cast a ballot.
    others = corpus.members.join(stretches, on="member_id", how="anti")
    others = others.select("member_id", start=pl.lit(dt.date.max), party="party")
    everyone = pl.concat([stretches, others]).sort("start", "member_id", "party")
    return everyone.with_columns(since=pl.col("start").min().over("member_id")).collect()


def with_party(rows: pl.DataFrame, service: pl.DataFrame, member: str, day: str) -> pl.DataFrame:
    """Add each member's `party` on the day, and the day `since` which they have served.

    A new member may file a bill before casting a ballot, and then has the party that they were elected for.
    """
    first = service.unique("member_id", keep="first").select(pl.col("member_id").alias(member), elected_for="party")
    return (
        rows.sort(day, maintain_order=True)
        .join_asof(service, left_on=day, right_on="start", by_left=member, by_right="member_id", check_sortedness=False)
        .join(first, on=member, how="left", maintain_order="left")
        .with_columns(party=pl.coalesce("party", "elected_for"))
        .drop("start", "elected_for")
    )


def _majorities(corpus: Corpus, sessions: pl.DataFrame) -> pl.DataFrame:
    """Find the party with the most seats at each month's first roll call."""
    monthly = (
        corpus.rollcalls.filter(~pl.col("committee"))
        .join(sessions.lazy(), on="term")
        .filter(pl.col("date").dt.year() >= pl.col("year"))
        .group_by("legislature", "year", "term", "chamber", month=pl.col("date").dt.truncate("1mo"))
        .agg(pl.col("date").min())
    )
    seats = (
        monthly.join(corpus.terms.drop_nulls("party"), on="chamber")
        .filter(pl.col("date").is_between("start", pl.col("end").fill_null(pl.col("date"))))
        .group_by("legislature", "term", "chamber", "date", "party")
        .len()
    )
    return (
        seats.sort("date", "len", "party")
        .unique(["legislature", "term", "chamber", "date"], keep="last", maintain_order=True)
        .select("legislature", "term", "date", "party", senate=pl.col("chamber").str.ends_with("senate"))
        .collect()
    )
