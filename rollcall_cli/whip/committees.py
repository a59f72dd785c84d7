"""Counting a committee: the chamber stays seated, as its record is the evidence, and only the committee is counted."""

import datetime as dt
import difflib
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import polars as pl

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.view import View
from rollcall_cli.errors import RollcallError
from rollcall_cli.fetch.plan import congress_on
from rollcall_cli.report.sentence import chamber_name
from rollcall_cli.whip import committee_votes
from rollcall_cli.whip.rosters import Row, identify, roster_of
from rollcall_cli.whip.seats import NEARLY_ALL, SCHEMA, Roster, delegates_among

_FILLER = {"the", "on", "and", "of", "committee", "cmte", "house", "senate"}
_STILL_SEATED = 0.75  # If a smaller share of a committee's listed members is seated, the list is of another time.
_LATELY = dt.timedelta(days=730)  # A committee that has not voted for so long is taken to be gone.
_INFERRED = (
    "The committee's count is inferred from its members' floor votes. It does not say whether the chair will call one."
)


def from_corpus(wanted: str, floor: Roster, corpus: Corpus, view: View, day: dt.date | None) -> tuple[Roster, str]:
    """Return the roster and the name of a committee in congress-legislators' files."""
    chamber = view.period.chamber
    everyone = corpus.committees.collect()
    seats = everyone.filter(pl.col("chamber").is_in([chamber, "joint"]))
    names = dict(seats.select(pl.col("committee_id").str.to_lowercase(), "name").iter_rows())
    name = names.get(wanted.strip().lower()) or _named(names.values(), wanted, f"The {chamber_name(chamber)}")
    listed = seats.filter(name=name).unique("member_id").join(corpus.members.collect(), "member_id", suffix="_own")
    listed = listed.with_columns(name="name_own").select(*SCHEMA)
    # Delegates vote in committee even in a Congress that gives them no vote on the floor.
    absent = listed.join(floor.members, "member_id", "anti")
    delegates = absent.filter(pl.col("member_id").is_in(delegates_among(view, absent)), pl.col("party").is_not_null())
    gone = absent.join(delegates, "member_id", "anti")
    is_joint = seats.filter(name=name)["chamber"][0] == "joint"
    too_few = gone.height == listed.height or (not is_joint and gone.height > (1 - _STILL_SEATED) * listed.height)
    if too_few or (day and _all_serve_later(corpus, listed, day)):
        raise RollcallError(
            f"The corpus has the {name} as it stood when fetched, which is not the Congress being forecast. "
            "List its members of the day in --roster FILE."
        )
    notes = ["The committee's members are those listed when the data was fetched."]
    if gone.height:
        notes.append(f"Not seated in the {chamber_name(chamber)}, and not counted: {', '.join(gone['name'].sort())}.")
    return _counting(floor, listed.join(gone, "member_id", "anti"), delegates, view, notes), name


def has_lists(corpus: Corpus, chamber: str) -> bool:
    """Whether a source lists the members of the chamber's committees."""
    return not corpus.committees.filter(pl.col("chamber").is_in([chamber, "joint"])).head(1).collect().is_empty()


def from_votes(wanted: str, floor: Roster, corpus: Corpus, view: View, day: dt.date) -> tuple[Roster, str]:
    """Return the roster and the name of a committee, from the rolls of its own votes before the day."""
    chamber = chamber_name(view.period.chamber)
    votes = committee_votes.named_votes(corpus, view.period.chamber, day)
    if votes.is_empty():
        raise RollcallError(
            f"The corpus has no committees of the {chamber}, and no earlier votes that name one. "
            "List the committee's members in --roster FILE. "
            "For Congress, `rollcall fetch` and `rollcall ingest` bring them."
        )
    # Clerks spell one committee in several ways, and committees of long ago share words with today's.
    spelled = {name: " ".join(_key(name)) for name in votes["name"].unique()}
    votes = votes.with_columns(name=pl.col("name").last().over(pl.col("name").replace_strict(spelled)))
    recent = votes.filter(pl.col("date") > pl.col("date").max() - _LATELY)
    this_term = recent.filter(pl.col("term").eq_missing(votes["term"][-1]))["name"].unique()
    is_current = any(set(_key(wanted)) <= set(_key(name)) for name in this_term)
    name = _named(this_term if is_current else recent["name"].unique(), wanted, f"The {chamber}")
    own = votes.filter(name=name)
    ids, last = committee_votes.members_of(corpus, own), own["date"][-1]
    seated = floor.members.filter(pl.col("member_id").is_in(ids.implode()))
    if seated.is_empty() or seated.height < _STILL_SEATED * len(ids):
        raise RollcallError(
            f"The {name} committee last voted on {last}, and only {seated.height} of its {len(ids)} members then are "
            f"seated in the {chamber} now. List its members of the day in --roster FILE."
        )
    notes = [f"The committee's {seated.height} members are read from its recorded votes, the last on {last}."]
    if seated.height < len(ids):
        notes.append(f"Caution: {len(ids) - seated.height} more no longer sit in the {chamber}. See --roster.")
    elif own["term"][-1] not in (None, votes["term"][-1]) or last.year < view.period.test_start.year:
        notes.append("Caution: it has not voted this session, so its members may have changed. See --roster.")
    return _counting(floor, seated, seated, view, notes), name


def from_roster(
    wanted: str, floor: Roster, rows: Sequence[Row], file: str, corpus: Corpus, view: View
) -> tuple[Roster, str]:
    """A roster lists the committee alone, or has a `committee` column. One that covers the chamber seats it too."""
    assigned = [[name for name in re.split(r"\s*[;|]\s*", row["committee"] or "") if name] for row in rows]
    name, chosen = wanted, rows
    if any(assigned):
        name = _named({name for names in assigned for name in names}, wanted, file)
        chosen = [row for row, names in zip(rows, assigned, strict=True) if name in names]
    members, notes = identify(chosen, file, corpus, view)
    if len({(row["member_id"], row["name"]) for row in rows}) >= NEARLY_ALL * floor.members.height:
        if not any(assigned):
            raise RollcallError(f"{file} lists the whole chamber. Add a committee column, or list only the committee.")
        floor, notes = roster_of(rows, file, corpus, view), []
    return _counting(floor, members, members, view, notes), name


def _counting(floor: Roster, committee: pl.DataFrame, added: pl.DataFrame, view: View, notes: list[str]) -> Roster:
    members = pl.concat([floor.members.join(added, "member_id", "anti"), added]).sort("member_id")
    return replace(
        floor,
        members=members,
        delegates=delegates_among(view, members),
        counted=tuple(committee["member_id"].sort()),
        notes=(_INFERRED, *notes, *floor.notes),
        seats=None,
        vacancies=0,
    )


def _all_serve_later(corpus: Corpus, listed: pl.DataFrame, day: dt.date) -> bool:
    """The files carry no date. But if every member has a term in a later Congress, they are of a later one."""
    starts = corpus.terms.join(listed.lazy(), "member_id", "semi").group_by("member_id").agg(pl.col("start").max())
    congresses = [congress_on(start) for start in starts.collect()["start"].drop_nulls()]
    return len(congresses) == listed.height and min(congresses) > congress_on(day)


def _key(name: str) -> list[str]:
    return [word for word in re.findall(r"\w+", re.sub("['’]", "", name.casefold())) if word not in _FILLER]


def _named(names: Iterable[str], wanted: str, owner: str) -> str:
    """ "Judiciary" is the full committee, although its subcommittees' names hold the word too."""
    keys, typed = {name: _key(name) for name in sorted(set(names))}, _key(wanted)
    holding = [name for name, key in keys.items() if typed and set(typed) <= set(key)]
    exact = [name for name in holding if keys[name] == typed]
    full = [name for name in holding if "subcommittee" not in keys[name]]
    if len(found := exact or full or holding) == 1:
        return found[0]
    if found:
        raise RollcallError(f"{wanted!r} fits several committees. Give one in full: {'; '.join(found[:8])}.")
    spellings = {spelling: name for name in reversed(keys) for spelling in (" ".join(keys[name]), *keys[name])}
    close = difflib.get_close_matches(" ".join(typed), spellings, 3, cutoff=0.6)
    nearest = " or ".join(dict.fromkeys(spellings[spelling] for spelling in close))
    remedy = f"Did you mean {nearest}?" if close else f"It has: {'; '.join(list(keys)[:8])}{'…' * (len(keys) > 8)}"
    raise RollcallError(f"{owner} has no committee {wanted!r}. {remedy}")
