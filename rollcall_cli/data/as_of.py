"""The record as of a date. This is the one place that decides what a model may know.

A model may know the training period's ballots. Of any roll call it may know the motion, the
threshold, who is seated in which party, and the bill's record as it stood before that day.
"""

import datetime as dt
import hashlib
from dataclasses import replace

import numpy as np
import polars as pl

from rollcall_cli.data import actions
from rollcall_cli.data.blocs import find_sides, party_affinity, vice_presidents_party
from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.periods import DAY, Period, floor_votes
from rollcall_cli.data.view import UNKNOWN_PARTY, View, positions
from rollcall_cli.data.vocabulary import NOT_VOTING
from rollcall_cli.errors import RollcallError

# Listed one by one, so that a column added to the corpus stays hidden until someone decides otherwise.
KNOWN_OF_ROLLCALL = (
    "rollcall_id", "date", "term", "bill_id", "measure_type", "motion", "question", "subject",
    "mover_id", "threshold", "threshold_base", "threshold_assumed",
)  # fmt: skip
_KNOWN_OF_BILL = ("bill_id", "introduced", "title", "short_title", "policy_area", "committees", "sponsor_id")
SUMMARY_CHARACTERS = 1500  # the opening says what a bill does, and summaries reach 342,000


def build_view(corpus: Corpus, period: Period, seed: int) -> View:
    held = floor_votes(corpus, period.chamber)
    is_last = pl.col("bill_id").is_not_null() & pl.col("bill_id").is_last_distinct()
    last_day = period.test_end or period.test_start - DAY
    rollcalls = held.select(*KNOWN_OF_ROLLCALL, selected=is_last | (period.select == "all")).filter(
        pl.col("date").is_between(period.train_start, last_day)
    )
    rollcalls = rollcalls.with_columns(role=_roles(rollcalls, period, seed))
    n_train = int((rollcalls["role"] != "test").sum())

    seats = _ballots(corpus, rollcalls["rollcall_id"])
    first_row = seats.group_by(pl.col("member_id").cast(pl.String)).agg(newcomer=pl.col("row").min() >= n_train)
    members = _members(corpus, first_row.sort("newcomer", "member_id"))
    first_use = seats.group_by(pl.col("party").cast(pl.String)).agg(pl.col("row").min()).sort("row", "party")
    parties = first_use["party"]
    row, column = seats["row"].to_numpy(), positions(seats["member_id"], members["member_id"])
    party = np.full((rollcalls.height, members.height), -1, np.int16)
    party[row, column] = positions(seats["party"], parties)
    choices = np.full((n_train, members.height), -1, np.int8)
    known = row < n_train
    choices[row[known], column[known]] = seats["class"].to_numpy()[known]

    introduced = pl.col("introduced").is_between(period.train_start, period.test_start, closed="left")
    library = corpus.bills.filter(introduced).sort("bill_id").select("title").drop_nulls().collect()
    side, governing = _sides(period, rollcalls["date"], parties.to_list(), party, choices)
    view = View(
        period=period,
        agenda=_agenda(corpus, rollcalls, period),
        members=members,
        parties=parties.to_list(),
        party=party,
        side=side,
        governing=governing,
        cosponsored=_cosponsored(corpus, rollcalls, members),
        choices=choices,
        signatures=_signatures(corpus, held, members, period.train_start, last_day),
        library=library["title"].to_list(),
    )
    for name, rows in (("training", view.training), ("test", view.test)):
        if not len(rows) and (name == "training" or period.test_end):
            raise RollcallError(f"No roll call of the {name} period is the last on a measure. Use --select all.")
    return view


def with_upcoming(view: View, corpus: Corpus, upcoming: pl.DataFrame, roster: pl.DataFrame) -> View:
    """Give a view that has no test period some votes not yet held, all on one day, as its test rows.

    `upcoming` has the columns KNOWN_OF_ROLLCALL, and `roster` has member_id, name, state and party.
    """
    period, day = view.period, upcoming["date"][0]
    rollcalls = upcoming.select(*KNOWN_OF_ROLLCALL, selected=pl.lit(True), role=pl.lit("test"))
    newcomers = roster.join(view.members, on="member_id", how="anti").select(view.members.columns)
    members = pl.concat([view.members, newcomers.sort("member_id")])
    parties = list(dict.fromkeys([*view.parties, *sorted(roster["party"].unique())]))
    seats = np.full((rollcalls.height, members.height), -1, np.int16)
    seats[:, positions(roster["member_id"], members["member_id"])] = positions(roster["party"], pl.Series(parties))

    def widen(matrix: np.ndarray, fill: int) -> np.ndarray:
        return np.pad(matrix, ((0, 0), (0, newcomers.height)), constant_values=fill)

    party, choices = np.vstack([widen(view.party, -1), seats]), widen(view.choices, -1)
    agenda = pl.concat([view.agenda, _agenda(corpus, rollcalls, period)], how="vertical_relaxed")
    side, governing = _sides(period, agenda["date"], parties, party, choices)
    return replace(
        view,
        agenda=agenda,
        members=members,
        parties=parties,
        party=party,
        side=side,
        governing=governing,
        cosponsored=np.vstack([widen(view.cosponsored, 0), _cosponsored(corpus, rollcalls, members)]),
        choices=choices,
        signatures=_signatures(corpus, floor_votes(corpus, period.chamber), members, period.train_start, day),
    )


def reveal(corpus: Corpus, view: View) -> np.ndarray:
    """Return the view's choices with the test period's rows added: for scoring, and for `live`."""
    ballots = _ballots(corpus, view.agenda["rollcall_id"][view.n_train :])
    later = np.full((view.agenda.height - view.n_train, view.members.height), -1, np.int8)
    later[ballots["row"].to_numpy(), view.columns(ballots["member_id"])] = ballots["class"].to_numpy()
    return np.vstack([view.choices, later])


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


def _members(corpus: Corpus, ids: pl.DataFrame) -> pl.DataFrame:
    listed = ids.join(corpus.members.collect(), on="member_id", how="left", maintain_order="left")
    return listed.select("member_id", pl.coalesce("name", "member_id").alias("name"), "state")


def _sides(
    period: Period, dates: pl.Series, parties: list[str], party: np.ndarray, choices: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    casting_vote = [-1] * len(dates)
    if period.us_congress and period.chamber == "senate":
        index = {name: place for place, name in enumerate(parties)}
        casting_vote = [index.get(vice_presidents_party(day), -1) for day in dates]
    return find_sides(party, party_affinity(choices, party[: len(choices)], len(parties)), casting_vote)


def _agenda(corpus: Corpus, rollcalls: pl.DataFrame, period: Period) -> pl.DataFrame:
    """Join each roll call to its bill's record as it stood before the day of the vote."""
    voted_on = pl.col("bill_id").is_in(rollcalls["bill_id"].drop_nulls().unique().implode())
    bills = corpus.bills.filter(voted_on)
    summaries = (
        corpus.summaries.filter(voted_on)
        .select("bill_id", "date", "latest_only", summary=pl.col("text").str.head(SUMMARY_CHARACTERS))
        .sort("date", "bill_id", "summary")
        .collect()
    )
    if period.text == "latest":
        bills = bills.with_columns(title=pl.coalesce("latest_title", "title"))
        latest = summaries.unique("bill_id", keep="last").select("bill_id", "summary")
        agenda = rollcalls.join(latest, on="bill_id", how="left", maintain_order="left")
    else:
        usable = summaries.filter(~pl.col("latest_only"), pl.col("date").is_not_null())
        agenda = _join_earlier(rollcalls, usable.drop("latest_only"))
    agenda = _join_earlier(agenda, actions.digest(corpus.actions.filter(voted_on)))
    records = bills.select(*_KNOWN_OF_BILL, has_record=pl.lit(True)).collect()
    agenda = agenda.join(records, on="bill_id", how="left", maintain_order="left")
    # An amendment's subject names its author, which says nothing of the bill.
    subject = pl.when((pl.col("motion") != "amendment") | pl.col("title").is_null()).then("subject")
    parts = pl.concat_list(subject, "short_title", "title", "summary").list.drop_nulls()
    return agenda.with_columns(
        pl.col("has_record").fill_null(False), text=parts.list.unique(maintain_order=True).list.join(". ")
    )


def _join_earlier(rollcalls: pl.DataFrame, dated: pl.DataFrame) -> pl.DataFrame:
    """Attach to each roll call its bill's last row that is dated strictly before it."""
    return rollcalls.join_asof(dated, on="date", by="bill_id", allow_exact_matches=False, check_sortedness=False)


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
