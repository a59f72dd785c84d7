"""The record as of a date. This is the one place that decides what a model may know.

A model may know the training period's ballots. Of any roll call it may know the motion, the
threshold, who is seated in which party, and the bill's record as it stood before that day.
"""

import datetime as dt
import hashlib
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.data.agenda import describe, with_changes
from rollcall_cli.data.backing import backing_of_bills
from rollcall_cli.data.blocs import find_sides, party_affinity, vice_presidents_party
from rollcall_cli.data.careers import summarize_careers
from rollcall_cli.data.corpus import SCHEMAS, Corpus
from rollcall_cli.data.elsewhere import add_committee_ballots, add_votes_elsewhere
from rollcall_cli.data.library import bills_introduced
from rollcall_cli.data.misdated import dated_after_their_term, without_misdated
from rollcall_cli.data.periods import DAY, Period, floor_votes
from rollcall_cli.data.trail import OTHER_CHAMBERS, Trails, add_trails, has_trails
from rollcall_cli.data.view import ABSTENTIONS, UNKNOWN_PARTY, View, positions
from rollcall_cli.data.vocabulary import NOT_VOTING
from rollcall_cli.data.voice_votes import add_voice_votes
from rollcall_cli.errors import RollcallError

# Listed one by one, so that a column added to the corpus stays hidden until someone decides otherwise.
KNOWN_OF_ROLLCALL = (
    "rollcall_id", "date", "term", "bill_id", "measure_type", "motion", "question", "subject",
    "mover_id", "purpose", "threshold", "threshold_base", "threshold_assumed", "meaning_no",
)  # fmt: skip


def build_view(corpus: Corpus, period: Period, seed: int) -> View:
    # A vote that a mistyped date puts in the test period still gets its forecast, so that every id there has one.
    strays = dated_after_their_term(corpus).filter(
        ~pl.col("committee"), pl.col("date") >= period.test_start, chamber=period.chamber
    )
    corpus = without_misdated(corpus)
    held = pl.concat([floor_votes(corpus, period.chamber), strays]).sort("date", maintain_order=True)
    is_last = pl.col("bill_id").is_not_null() & pl.col("bill_id").is_last_distinct()
    last_day = period.test_end or period.test_start - DAY
    # A vote on many bills is learned from once. In the test period each bill's copy gets its forecast.
    is_repeat = pl.col("copy_of").is_not_null() & (pl.col("date") < period.test_start)
    rollcalls = (
        held.with_columns(selected=is_last | (period.select == "all"))
        .filter(pl.col("date").is_between(period.train_start, last_day), ~is_repeat)
        .select(*KNOWN_OF_ROLLCALL, "selected")
    )
    rollcalls = rollcalls.with_columns(role=_roles(rollcalls, period, seed))
    with ThreadPoolExecutor(2) as pool:  # Each part alone leaves a core idle for much of its time.
        agenda = pool.submit(describe, corpus, rollcalls, period)
        bills = pool.submit(bills_introduced, corpus, period)
        # The ballots are read once here, for the several parts that need them.
        corpus = replace(corpus, ballots=corpus.ballots.drop("raw").collect().lazy())
        view = _seat(corpus, rollcalls, period)
        earlier = held.filter(pl.col("date") < period.train_start)
        careers = pool.submit(summarize_careers, corpus, earlier, view.members)
        signatures = pool.submit(_signatures, corpus, held, view.members, period.train_start, last_day)
        backing = pool.submit(backing_of_bills, corpus, period, view.main_parties)
        for name, rows in (("training", view.training), ("test", view.test)):
            if not len(rows) and (name == "training" or period.test_end):
                raise RollcallError(f"No roll call of the {name} period is the last on a measure. Use --select all.")
        trails = Trails(corpus) if has_trails(corpus, period) else None
        return replace(
            view,
            agenda=_add_earlier_votes(corpus, trails, agenda.result(), _names(view.parties, view.governing), period),
            other_chambers=trails.of_other_chambers(period) if trails else OTHER_CHAMBERS.to_frame(),
            cosponsored=_cosponsored(corpus, rollcalls, view.members),
            signatures=signatures.result(),
            bills=bills.result(),
            careers=careers.result(),
            backing=backing.result(),
            abstentions=abstentions_on(corpus, rollcalls["rollcall_id"][: view.n_train]),
        )


def _seat(corpus: Corpus, agenda: pl.DataFrame, period: Period) -> View:
    """Return a view with the seats and the training period's ballots, and nothing of who signed what."""
    n_train = int((agenda["role"] != "test").sum())
    seats = _ballots(corpus, agenda["rollcall_id"])
    row = seats["row"].to_numpy()
    last_in_training = pl.col("row").filter(pl.col("row") < n_train).max()
    people = (
        seats.group_by("member_id")
        .agg(newcomer=pl.col("row").min() >= n_train, row=last_in_training.fill_null(pl.col("row").min()))
        .with_columns(pl.col("member_id").cast(pl.String))
        .sort("newcomer", "member_id")
    )
    members = _members(corpus, people.select("member_id", date=agenda["date"].gather(people["row"])), period.chamber)
    first_use = seats.group_by("party").agg(pl.col("row").min()).with_columns(pl.col("party").cast(pl.String))
    parties = first_use.sort("row", "party")["party"]
    column = positions(seats["member_id"], members["member_id"])
    party = np.full((agenda.height, members.height), -1, np.int16)
    party[row, column] = positions(seats["party"], parties)
    choices = np.full((n_train, members.height), -1, np.int8)
    known = row < n_train
    choices[row[known], column[known]] = seats["class"].to_numpy()[known]
    affinity = party_affinity(choices, party[:n_train], len(parties))
    affinity[_caucuses(corpus, period, agenda["date"][-1], members, parties)] = np.inf
    side, governing = find_sides(party, affinity, _casting_votes(period, agenda["date"], parties.to_list()))
    unsigned = np.zeros(party.shape, bool)
    return View(period, agenda, members, parties.to_list(), party, side, governing, unsigned, choices, pl.DataFrame())


def with_upcoming(
    view: View, corpus: Corpus, votes: Sequence[Mapping[str, Any]], rosters: Sequence[pl.DataFrame]
) -> View:
    """Give a view that has no test period some votes not yet held, in order of date, as its test rows.

    A vote has some of KNOWN_OF_ROLLCALL. It may add `cosponsors` to its bill, and replace the `title`,
    `summary` and `sponsor_id`. Its roster has member_id, name, state and party.
    """
    schema = {name: SCHEMAS["rollcalls"][name] for name in KNOWN_OF_ROLLCALL}
    upcoming = pl.from_dicts(votes, schema | dict.fromkeys(("title", "summary", "sponsor_id"), pl.String))
    period, everyone = view.period, pl.concat(roster.select(*view.members.columns, "party") for roster in rosters)
    rollcalls = upcoming.select(*KNOWN_OF_ROLLCALL, selected=pl.lit(True), role=pl.lit("test"))
    newcomers = everyone.unique("member_id").join(view.members, on="member_id", how="anti").drop("party")
    members = pl.concat([view.members, newcomers.sort("member_id")])
    parties = list(dict.fromkeys([*view.parties, *sorted(everyone["party"].unique())]))
    seats = np.full((rollcalls.height, members.height), -1, np.int16)
    row = np.repeat(np.arange(len(rosters)), [roster.height for roster in rosters])
    seats[row, positions(everyone["member_id"], members["member_id"])] = positions(
        everyone["party"], pl.Series(parties)
    )

    def widen(matrix: np.ndarray, fill: int) -> np.ndarray:
        return np.pad(matrix, ((0, 0), (0, newcomers.height)), constant_values=fill)

    party, choices = widen(view.party, -1), widen(view.choices, -1)
    affinity = party_affinity(choices, party, len(parties))
    affinity[_caucuses(corpus, period, upcoming["date"][-1], members, pl.Series(parties))] = np.inf
    side, governing = find_sides(seats, affinity, _casting_votes(period, upcoming["date"], parties), view.governing[-1])
    agenda = with_changes(describe(corpus, rollcalls, period), upcoming)
    trails = Trails(without_misdated(corpus)) if has_trails(corpus, period) else None
    agenda = _add_earlier_votes(corpus, trails, agenda, _names(parties, governing), period)
    cosponsored = _cosponsored(corpus, rollcalls, members)
    for signed, vote in zip(cosponsored, votes, strict=True):
        if vote.get("cosponsors"):
            signed |= members["member_id"].is_in(vote["cosponsors"]).to_numpy()
    return replace(
        view,
        agenda=pl.concat([view.agenda, agenda], how="vertical_relaxed"),
        members=members,
        parties=parties,
        party=np.vstack([party, seats]),
        side=np.vstack([widen(view.side, -1), side]),
        governing=np.concatenate([view.governing, governing]),
        cosponsored=np.vstack([widen(view.cosponsored, 0), cosponsored]),
        choices=choices,
    )


def reveal(corpus: Corpus, view: View) -> np.ndarray:
    """Return the view's choices with the test period's rows added: for scoring, and for `live`."""
    ballots = _ballots(corpus, view.agenda["rollcall_id"][view.n_train :])
    later = np.full((view.agenda.height - view.n_train, view.members.height), -1, np.int8)
    later[ballots["row"].to_numpy(), view.columns(ballots["member_id"])] = ballots["class"].to_numpy()
    return np.vstack([view.choices, later])


def abstentions_on(corpus: Corpus, rollcall_ids: pl.Series) -> pl.DataFrame:
    """List who abstained on some roll calls. In a view's matrices they are only not voting."""
    present = corpus.ballots.filter(pl.col("choice") == "present").select(pl.col(ABSTENTIONS.names()).cast(pl.String))
    return present.filter(pl.col("rollcall_id").is_in(rollcall_ids.implode())).sort(ABSTENTIONS.names()).collect()


def _add_earlier_votes(
    corpus: Corpus, trails: Trails | None, agenda: pl.DataFrame, governing: pl.Series, period: Period
) -> pl.DataFrame:
    agenda = add_committee_ballots(corpus, add_trails(trails, agenda, governing, period.chamber), period)
    return add_voice_votes(corpus, add_votes_elsewhere(corpus, agenda, governing, period), period)


def _roles(rollcalls: pl.DataFrame, period: Period, seed: int) -> pl.Series:
    """Set a random fifth of the training measures aside for validation, each with all its roll calls."""
    measure = pl.coalesce("bill_id", "rollcall_id")
    training = pl.col("date") < period.test_start
    measures = rollcalls.filter(training, "selected").select(measure).to_series().unique()
    shuffled = sorted(measures, key=lambda name: hashlib.sha256(f"{seed}:{name}".encode()).digest())
    aside = pl.Series(shuffled[: (len(shuffled) + 2) // 5], dtype=pl.String).implode()
    role = pl.when(~training).then(pl.lit("test")).when(measure.is_in(aside)).then(pl.lit("validation"))
    return rollcalls.select(role.otherwise(pl.lit("train"))).to_series()


def _ballots(corpus: Corpus, rollcall_ids: pl.Series) -> pl.DataFrame:
    rows = pl.LazyFrame({"rollcall_id": rollcall_ids.cast(pl.Categorical)}).with_row_index("row")
    return (
        corpus.ballots.join(rows, on="rollcall_id")
        .select(
            "row",
            "member_id",
            pl.col("party").fill_null(UNKNOWN_PARTY),
            pl.col("choice").to_physical().clip(0, NOT_VOTING).cast(pl.Int8).alias("class"),
        )
        .collect(engine="streaming")
    )


def _members(corpus: Corpus, seen: pl.DataFrame, chamber: str) -> pl.DataFrame:
    """Name the members, each with their state on the `date` they were seen, where the corpus dates it."""
    terms = corpus.terms.filter(pl.col("chamber") == chamber, pl.col("state").is_not_null())
    states = terms.select("member_id", date="start", then="state").sort("date", "member_id", "then").collect()
    listed = (
        seen.with_row_index()
        .sort("date")
        .join_asof(states, on="date", by="member_id", check_sortedness=False)
        .join(corpus.members.collect(), on="member_id", how="left")
        .sort("index")
    )
    return listed.select("member_id", name=pl.coalesce("name", "member_id"), state=pl.coalesce("then", "state"))


def _caucuses(
    corpus: Corpus, period: Period, day: dt.date, members: pl.DataFrame, parties: pl.Series
) -> tuple[np.ndarray, np.ndarray]:
    """Return the places of the members whom a roster seats with a party, and the places of those parties."""
    stated = corpus.terms.filter(pl.col("caucus").is_not_null(), pl.col("start") <= day, chamber=period.chamber)
    latest = stated.sort("start").unique("member_id", keep="last").collect()
    member, party = positions(latest["member_id"], members["member_id"]), positions(latest["caucus"], parties)
    found = (member >= 0) & (party >= 0)
    return member[found], party[found]


def _casting_votes(period: Period, dates: pl.Series, parties: list[str]) -> list[int]:
    if not (period.us_congress and period.chamber == "senate"):
        return [-1] * len(dates)
    index: dict[str | None, int] = {name: place for place, name in enumerate(parties)}
    return [index.get(vice_presidents_party(day), -1) for day in dates]


def _names(parties: list[str], places: np.ndarray) -> pl.Series:
    return pl.Series([parties[place] if place >= 0 else None for place in places], dtype=pl.String)


def _cosponsored(corpus: Corpus, rollcalls: pl.DataFrame, members: pl.DataFrame) -> np.ndarray:
    signed = (
        rollcalls.lazy()
        .select("bill_id", "date")
        .with_row_index("row")
        .join(corpus.cosponsors, on="bill_id")
        .filter(pl.col("joined") < pl.col("date"), (pl.col("withdrawn") >= pl.col("date")).fill_null(True))
        .collect()
    )
    matrix = np.zeros((rollcalls.height, members.height), bool)
    column = positions(signed["member_id"], members["member_id"])
    matrix[signed["row"].to_numpy()[column >= 0], column[column >= 0]] = True
    return matrix


def _signatures(
    corpus: Corpus, held: pl.DataFrame, members: pl.DataFrame, start: dt.date, last_day: dt.date
) -> pl.DataFrame:
    """List who signed which bill when, up to each bill's first roll call.

    Signing later may be a response to how the vote went, so it would carry that vote's result.
    """
    sponsors = corpus.bills.select("bill_id", member_id="sponsor_id", date="introduced", sponsor=pl.lit(True))
    cosponsors = corpus.cosponsors.select("bill_id", "member_id", date="joined", sponsor=pl.lit(False))
    first_vote = held.lazy().group_by("bill_id").agg(first_vote=pl.col("date").min())
    return (
        pl.concat([sponsors, cosponsors])
        .filter(
            pl.col("date").is_between(start, last_day),
            pl.col("member_id").is_in(members["member_id"].implode()),
        )
        .join(first_vote, on="bill_id", how="left")
        .filter((pl.col("date") < pl.col("first_vote")).fill_null(True))
        .drop("first_vote")
        .sort("date", "bill_id", "member_id", "sponsor")
        .unique(["bill_id", "member_id"], keep="first", maintain_order=True)
        .collect()
    )
