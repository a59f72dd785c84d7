"""Who would vote on a day, from members' terms and the chamber's recent rolls together."""

import datetime as dt
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from rollcall_cli.data.blocs import GOVERNING
from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.view import UNKNOWN_PARTY, View
from rollcall_cli.data.vocabulary import NOT_VOTING
from rollcall_cli.fetch.plan import congress_on
from rollcall_cli.sources.conventions.congress import TERRITORIES

SCHEMA = dict.fromkeys(("member_id", "name", "state", "party", "district"), pl.String)
NEARLY_ALL = 0.9  # This is a share of a chamber's seats.
_US_SEATS = {"house": 435, "senate": 100}
_RECENT = 100  # This many of the latest roll calls count as recent.
_GONE = 10  # A seat is taken to be vacant after this many voting days missed in a row.
_BLANK = 3  # Fewer days are enough in a user's table that lists absentees, where a cell may have been left blank.
_MOST_UNLISTED = 0.95


@dataclass(frozen=True)
class Roster:
    members: pl.DataFrame  # It has the columns of SCHEMA, and includes delegates.
    delegates: list[str]
    # This dates the latest roll that it draws on. It is None for a user's file, or for terms alone.
    date: dt.date | None
    notes: tuple[str, ...] = ()
    counted: tuple[str, ...] | None = None  # For a committee, only the members with these ids are counted.
    seats: int | None = None  # A threshold of the seats is taken of this number, where vacancies count toward it.
    # By member id, the chance of not voting that the ballots do not show, as rolls leave such a member out.
    unlisted: Mapping[str, float] = field(default_factory=dict)
    vacancies: int = 0

    @property
    def among(self) -> str:
        """Whom a name was looked for among."""
        return f"member on the roll of {self.date}" if self.date else "member of the roster"

    def voting_on(self, motion: str) -> pl.DataFrame:
        """Delegates vote only in committees. That includes the Committee of the Whole, which takes amendments."""
        if motion == "amendment":
            return self.members
        return self.members.filter(~pl.col("member_id").is_in(list(set(self.delegates) - set(self.counted or ()))))


def delegates_among(view: View, members: pl.DataFrame) -> list[str]:
    if not (view.period.us_congress and view.period.chamber == "house"):
        return []
    return members.filter(pl.col("state").is_in([*TERRITORIES, "XX"]))["member_id"].to_list()


def caucuses(view: View, row: int, seated: pl.DataFrame) -> pl.Series:
    """The party that each member is counted with. In Congress an independent sits with the party on their side.

    One who has never voted has no side yet, unless a roster has put them with the majority.
    """
    if not view.period.us_congress or view.governing[row] < 0:
        return seated["party"]
    sides = seated.with_columns(side=view.side[row, view.columns(seated["member_id"])])
    is_independent, has_side = pl.col("party") == "I", ~pl.col("newcomer") | (pl.col("side") == GOVERNING)
    largest = pl.col("party").mode().sort().first().over("side")
    return sides.select(pl.when(is_independent & has_side).then(largest).otherwise("party")).to_series()


def seats_to_beat(view: View, filled: int, vacancies: int) -> int | None:
    """Congress counts its sworn members, and Michigan those "elected and serving". Elsewhere a vacancy counts."""
    filled_only = view.period.us_congress or view.period.chamber.startswith(("mi-", "us-"))
    return None if filled_only or not vacancies else filled + vacancies


def serving(corpus: Corpus, view: View, day: dt.date) -> pl.DataFrame:
    """Return the terms that cover a day."""
    running = (pl.col("end") >= day).fill_null(True)
    # A span taken from ballots ends with the last of them, which was not known on the day.
    terms = corpus.terms.filter(~pl.col("from_rolls"), pl.col("start") <= day, running, chamber=view.period.chamber)
    return terms.sort("start").unique("member_id", keep="last").collect()


def latest_roll(corpus: Corpus, view: View, day: dt.date) -> Roster:
    """Seat the chamber as of `day`; `date.max` means as of its last roll. No later roll is read."""
    rolls = _Rolls.of(corpus, view, day)
    last: dt.date = rolls.dates[-1].item()
    day = last if day == dt.date.max else day
    terms, notes = serving(corpus, view, day), []
    listed = rolls.party >= 0
    first, latest = listed.argmax(axis=0), len(listed) - 1 - listed[::-1].argmax(axis=0)
    ids = np.array(rolls.member_ids)
    is_delegate = np.isin(ids, delegates_among(view, _described(corpus, view, pl.DataFrame({"member_id": ids}), day)))
    # Everyone is a member from their first roll to their last, whether or not the rolls between list them.
    row = np.arange(len(listed))[:, None]
    seats = int(((first <= row) & (row <= latest))[:, ~is_delegate].sum(axis=1).max())
    returned = listed[1:] & ~listed[:-1] & (row[1:] > first) & ~is_delegate
    missing = 0  # This counts the seats whose holders may have been absent from every roll so far.
    unsure = np.zeros(len(ids), bool)  # A roll leaves these members out when they do not vote.
    days, earlier = np.unique(rolls.dates), int(view.seated[: view.n_train].sum(axis=1).max())
    # A file may have been cut off within its last roll, which may also be the only one of its term.
    is_short = listed[-1, ~is_delegate].sum() < NEARLY_ALL * (seats if len(listed) > 1 else earlier)
    has_gaps = is_short or _omits_absentees(view, returned)
    if has_gaps or rolls.is_typed:
        present = np.flatnonzero(~is_delegate & (rolls.dates[latest] >= days[-(_GONE if has_gaps else _BLANK) :][0]))
        unsure[present[np.argsort(-latest[present], kind="stable")[:seats]]] = True
        is_fewer = NEARLY_ALL * earlier < seats < earlier or (is_short and len(listed) == 1)
        if has_gaps and len(days) < _GONE and is_fewer and terms.is_empty():
            notes.append(
                f"Caution: this term's first rolls list {seats} members, and earlier ones had {earlier}. "
                "If the rest were only absent, give --roster."
            )
            missing = earlier - seats
    elif view.period.us_congress and view.period.chamber == "house" and returned.any():
        unsure[np.argwhere(returned)[-1, 1]] = True  # This is the Speaker, who is listed only when voting.
    sitting = listed[-1] | unsure
    if len(amendments := np.flatnonzero(rolls.amendment)):
        sitting |= is_delegate & listed[amendments[-1]]
    party = np.array(rolls.parties)[rolls.party[latest, np.arange(len(ids))]]
    members = pl.DataFrame({"member_id": ids, "party": party, "seen": rolls.dates[latest]}).filter(sitting)

    roll_date: dt.date | None = last
    if view.period.us_congress and congress_on(day) > congress_on(last):
        if terms.height >= NEARLY_ALL * seats:
            members, roll_date = members.clear(), None
            notes.append(f"Congress {congress_on(day)} has not voted yet. Its members are taken from their terms.")
        else:
            terms = terms.clear()
            notes.append(
                f"Caution: a new Congress opens between the roll of {last} and {day}, and its members are not "
                "known. Fetch and ingest the members again, or give --roster."
            )
    if terms.height:
        members = _with_terms(corpus, view, members, terms, day)
    members = _described(corpus, view, members, day)
    delegates = delegates_among(view, members)
    if not is_delegate.any():  # Some Congresses give delegates no vote on the floor at all.
        members, delegates = members.filter(~pl.col("member_id").is_in(delegates)), []

    # Only the rolls since a member joined say how often they are left off one.
    # The day's own roll would give away who stayed home.
    recent = ((row >= first) & (rolls.dates < np.datetime64(view.period.test_start))[:, None])[-_RECENT:]
    missed = (recent & ~listed[-_RECENT:]).sum(axis=0) / recent.sum(axis=0).clip(1)
    unlisted = dict.fromkeys(terms.filter(pl.col("start") < last)["member_id"], _MOST_UNLISTED)
    unlisted |= dict(zip(ids.tolist(), (missed * (unsure | ~sitting)).clip(0, _MOST_UNLISTED).tolist(), strict=True))
    voters = set(members["member_id"]) - set(delegates)
    unlisted = {member: share for member, share in unlisted.items() if share and member in voters and roll_date}
    if view.period.us_congress and NEARLY_ALL < seats / _US_SEATS.get(view.period.chamber, 1) < 1 / NEARLY_ALL:
        seats = _US_SEATS[view.period.chamber]
    vacancies = max(seats - len(voters), 0)
    absent = int((unsure & ~listed[-1]).sum())
    if roll_date and absent > (0 if rolls.is_typed else 1):
        who = f"{absent} members are" if absent > 1 else "1 member is"
        notes.append(f"The last roll is incomplete, so {who} seated from earlier ones.")
    to_beat = seats + missing if missing else seats_to_beat(view, len(voters), vacancies)
    return Roster(members, delegates, roll_date, tuple(notes), seats=to_beat, unlisted=unlisted, vacancies=vacancies)


@dataclass(frozen=True)
class _Rolls:
    """Who was listed in which party on the latest term's rolls. The day's own roll is the last, if it has one."""

    party: np.ndarray  # By roll and member, this is an index into `parties`, or -1.
    member_ids: list[str]
    parties: list[str]
    dates: np.ndarray
    amendment: np.ndarray
    is_typed: bool  # This says that the rolls come from a user's own table.

    @classmethod
    def of(cls, corpus: Corpus, view: View, day: dt.date) -> "_Rolls":
        agenda, party = view.agenda[: view.n_train].select("date", "term", "motion"), view.party[: view.n_train]
        column = {member: place for place, member in enumerate(view.members["member_id"])}
        parties = {name: place for place, name in enumerate(view.parties)}
        same_day = corpus.rollcalls.filter(chamber=view.period.chamber, committee=False, date=day).tail(1).collect()
        if same_day.height:
            seats = corpus.ballots.filter(rollcall_id=same_day["rollcall_id"][0]).select("member_id", "party")
            listed = {
                column.setdefault(member, len(column)): parties.setdefault(name or UNKNOWN_PARTY, len(parties))
                for member, name in seats.collect().iter_rows()
            }
            party = np.pad(party, ((0, 1), (0, len(column) - party.shape[1])), constant_values=-1)
            party[-1, list(listed)] = list(listed.values())
            agenda = pl.concat([agenda, same_day.select(agenda.columns)])
        term, last = agenda["term"][-1], agenda["date"][-1]
        within = (agenda["term"].eq_missing(term) if term else agenda["date"] > last - dt.timedelta(365)).to_numpy()
        seen = (party[within] >= 0).any(axis=0)
        ids = [member for member, was_seen in zip(column, seen, strict=True) if was_seen]
        dates, amendment = agenda["date"].to_numpy()[within], (agenda["motion"] == "amendment").to_numpy()[within]
        source = corpus.rollcalls.filter(chamber=view.period.chamber, date=last).select("source").collect()
        return cls(party[within][:, seen], ids, list(parties), dates, amendment, "plain" in source["source"])


def _omits_absentees(view: View, returned: np.ndarray) -> bool:
    """Either nobody is ever recorded as not voting, or more members than a Speaker or two come and go."""
    if not view.period.us_congress and not (view.choices[-_RECENT:] == NOT_VOTING).any():
        return True
    return bool(returned[-_RECENT:].any(axis=0).sum() > max(2, 0.05 * returned.shape[1]))


def _with_terms(corpus: Corpus, view: View, members: pl.DataFrame, terms: pl.DataFrame, day: dt.date) -> pl.DataFrame:
    """Unseat those whose term has ended since they were last listed, and seat everyone whose term is running."""
    over = corpus.terms.filter(~pl.col("from_rolls"), pl.col("end") <= day, chamber=view.period.chamber)
    left = over.join(members.lazy(), "member_id").filter(pl.col("end") >= pl.col("seen")).collect()
    left = left.join(terms, "member_id", "anti")
    both = members.join(left, "member_id", "anti").join(terms, "member_id", "full", coalesce=True, suffix="_in_term")
    is_newer = (pl.col("start") > pl.col("seen")) | (pl.col("party") == UNKNOWN_PARTY)
    party = pl.coalesce(pl.when(is_newer).then("party_in_term"), "party", "party_in_term", pl.lit(UNKNOWN_PARTY))
    return both.select("member_id", party.alias("party"), "state", "district")


def members_on(corpus: Corpus, chamber: str, day: dt.date) -> pl.DataFrame:
    """Return the corpus's members, each with the state and district of the seat that they had last taken by `day`."""
    begun = corpus.terms.filter(pl.col("start") <= day, chamber=chamber).sort("start").unique("member_id", keep="last")
    seats = begun.select("member_id", "start", state_then="state", district_then="district")
    has_moved = corpus.terms.filter(pl.col("start") > day).select("member_id", has_moved=True).unique()
    # A member's own row holds their last district, which is no guide to an earlier one.
    last_district = pl.when(pl.col("start").is_null() | pl.col("has_moved").is_null()).then("district")
    return (
        corpus.members.join(seats, on="member_id", how="left")
        .join(has_moved, on="member_id", how="left")
        .with_columns(state=pl.coalesce("state_then", "state"), district=pl.coalesce("district_then", last_district))
        .select(*SCHEMA)
        .collect()
    )


def _described(corpus: Corpus, view: View, members: pl.DataFrame, day: dt.date) -> pl.DataFrame:
    """Fill in names, and the state and district of those whose term does not give them."""
    members = members.with_columns(pl.lit(None, pl.String).alias(name) for name in SCHEMA if name not in members)
    known = members.join(members_on(corpus, view.period.chamber, day), on="member_id", how="left", suffix="_known")
    filled = known.with_columns(pl.coalesce(name, f"{name}_known") for name in ("name", "state", "district"))
    return filled.with_columns(name=pl.coalesce("name", "member_id")).select(*SCHEMA).sort("member_id")
