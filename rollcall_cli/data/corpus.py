"""The corpus: everything that was read, as tables that fit any legislature.

It is full of the future. Models never see it; they get a view (see `view.py`).
"""

from dataclasses import dataclass, field, fields

import polars as pl

from rollcall_cli.data.vocabulary import CHOICES

SCHEMAS: dict[str, pl.Schema] = {
    # One row a person. Everyone who casts a ballot, sponsors a bill, sits now or is elected to is here.
    "members": pl.Schema(
        {
            "member_id": pl.String(),
            "name": pl.String(),
            "last_name": pl.String(),
            "state": pl.String(),  # the last known; a country in the European Parliament
            "district": pl.String(),
            "party": pl.String(),  # the last known, for display; ballots hold the party on the day
        }
    ),
    # Other ids of the same person: thomas, lis, icpsr...
    "aliases": pl.Schema({"scheme": pl.String(), "alias": pl.String(), "member_id": pl.String()}),
    "bills": pl.Schema(
        {
            "bill_id": pl.String(),  # type, number, a dash and the term where known: hr1119-115
            "term": pl.String(),  # the Congress or session within which numbers are unique
            "measure_type": pl.String(),  # lower case, no dots: hr, hres, sb...
            "number": pl.String(),
            "introduced": pl.Date(),
            "title": pl.String(),  # as introduced
            "short_title": pl.String(),  # as introduced
            "latest_title": pl.String(),  # may postdate the vote; read only under `--text latest`
            "policy_area": pl.String(),
            "committees": pl.List(pl.String()),  # of referral, in the chamber of origin; see referrals.py
            "sponsor_id": pl.String(),
        }
    ),
    "summaries": pl.Schema(
        {
            "bill_id": pl.String(),
            "date": pl.Date(),  # when it was written, which may be months after the action that it describes
            "text": pl.String(),  # plain text
            # True where the source keeps only its latest summary. That one predates a vote only
            # if the bill went no further, so its mere presence would hint at the outcome.
            "latest_only": pl.Boolean(),
        }
    ),
    # `joined` is null where the source does not say when they signed. No forecast reads such a row.
    "cosponsors": pl.Schema(
        {"bill_id": pl.String(), "member_id": pl.String(), "joined": pl.Date(), "withdrawn": pl.Date()}
    ),
    "actions": pl.Schema({"bill_id": pl.String(), "date": pl.Date(), "text": pl.String()}),
    # Titles that a bill took after it was introduced, each from the day of the stage that gave it.
    "titles": pl.Schema({"bill_id": pl.String(), "date": pl.Date(), "title": pl.String(), "short_title": pl.String()}),
    # One row for each roll call that an amendment's record names, so that `--add` can link later ones.
    "amendments": pl.Schema(
        {
            "amendment_id": pl.String(),
            "bill_id": pl.String(),
            "chamber": pl.String(),
            "date": pl.Date(),
            "number": pl.Int64(),  # of the roll call
            "purpose": pl.String(),
            "sponsor_id": pl.String(),
        }
    ),
    # A stretch of a member's service in one seat and one party, both days included.
    "terms": pl.Schema(
        {
            "member_id": pl.String(),
            "chamber": pl.String(),
            "start": pl.Date(),
            "end": pl.Date(),
            "state": pl.String(),
            "district": pl.String(),
            "party": pl.String(),
            # True where no roster gives the dates, which are then those of the first and last ballot.
            "from_rolls": pl.Boolean(),
            "caucus": pl.String(),  # the party that an independent sits with, where a roster says so
        }
    ),
    # Who sat on each committee when the source was saved. It has no dates.
    "committees": pl.Schema(
        {
            "committee_id": pl.String(),
            "name": pl.String(),
            "chamber": pl.String(),  # house, senate or joint
            "member_id": pl.String(),
            "role": pl.String(),  # Chair, Ranking Member...; null for other members
        }
    ),
    # In the order held within each chamber.
    "rollcalls": pl.Schema(
        {
            "rollcall_id": pl.String(),
            "chamber": pl.String(),  # lower case: house, senate, mi-house, european-parliament...
            "committee": pl.Boolean(),  # held in a committee; the Committee of the Whole is the floor
            "term": pl.String(),
            "number": pl.Int64(),  # the official one
            "date": pl.Date(),  # local to the chamber
            "bill_id": pl.String(),  # may be null, or name a bill that has no record
            "measure_type": pl.String(),
            "motion": pl.String(),  # one of MOTIONS
            "question": pl.String(),  # the motion in the source's words, less any that state the result
            "subject": pl.String(),  # what it was about, in the roll call's own words
            "mover_id": pl.String(),  # the author of the amendment or motion, where known
            "threshold": pl.String(),  # a fraction: 1/2, 3/5, 2/3
            "threshold_base": pl.String(),  # one of THRESHOLD_BASES
            "threshold_assumed": pl.Boolean(),
            "result": pl.String(),  # the source's words
            "passed": pl.Boolean(),  # null where the source does not say
            "tie_break": pl.String(),  # the presiding officer's yea or nay
            "source": pl.String(),  # the format it was read from
            "amendment_id": pl.String(),  # hamdt210-114; also on a motion about an amendment, such as to table it
            "purpose": pl.String(),  # what that amendment does, as worded when it was offered
            # One vote on a calendar of bills is listed under each bill. All but the first name that first roll call.
            "copy_of": pl.String(),
            "meaning_no": pl.String(),  # What a no stands for, where the source says. `question` is then the yes.
            "committee_name": pl.String(),  # Where the source gives it apart from the wording.
        }
    ),
    # One row for each member seated at a roll call, grouped in the order of `rollcalls`.
    "ballots": pl.Schema(
        {
            "rollcall_id": pl.Categorical(),
            "member_id": pl.Categorical(),
            "choice": pl.Enum(CHOICES),
            "raw": pl.Categorical(),  # the source's value
            "party": pl.Categorical(),  # on the day; null where unknown
        }
    ),
}


@dataclass(frozen=True)
class Corpus:
    """The tables of SCHEMAS, lazily, so that a reader pays only for the rows it needs."""

    members: pl.LazyFrame
    aliases: pl.LazyFrame
    bills: pl.LazyFrame
    summaries: pl.LazyFrame
    cosponsors: pl.LazyFrame
    actions: pl.LazyFrame
    rollcalls: pl.LazyFrame
    ballots: pl.LazyFrame
    titles: pl.LazyFrame = field(default_factory=SCHEMAS["titles"].to_frame(eager=False).clone)
    amendments: pl.LazyFrame = field(default_factory=SCHEMAS["amendments"].to_frame(eager=False).clone)
    terms: pl.LazyFrame = field(default_factory=SCHEMAS["terms"].to_frame(eager=False).clone)
    committees: pl.LazyFrame = field(default_factory=SCHEMAS["committees"].to_frame(eager=False).clone)

    def tables(self) -> dict[str, pl.LazyFrame]:
        return {table.name: getattr(self, table.name) for table in fields(self)}
