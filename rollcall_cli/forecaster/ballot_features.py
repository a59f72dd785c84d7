"""What is known of each member on a roll call."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from rollcall_cli.data.elsewhere import MEMBER_COLUMNS
from rollcall_cli.data.view import positions
from rollcall_cli.data.vocabulary import YEA
from rollcall_cli.forecaster.evidence import Evidence
from rollcall_cli.forecaster.history import KIND
from rollcall_cli.graphs.similarity import unit_rows

# Yielded one at a time, as each is a matrix of roll calls by members (or broadcasts to one).
Columns = Iterator[tuple[str, np.ndarray]]
# A name that begins so is of a feature that speaks for a yea, or for siding with the other groups.
# It is turned to speak for breaking ranks, so that what is learned of one direction serves for the other.
FOR_YEA, FOR_REST = "yea:", "rest:"
_SEASONED = 500  # After so many votes, more make a member's record no surer.
_ABSENCE_HALF_LIVES = (0.5, 4, 25, 200)  # In sitting days, from "missed yesterday" to "often away".


def stance_features(evidence: Evidence, vectors: np.ndarray | None) -> Columns:
    """Features for breaking ranks. `vectors` are the graph model's, if there is one."""
    yield "group", evidence.group
    yield "kind", evidence.history.kind[evidence.rows, None]
    yield "years", evidence.career("years")
    yield "rest:career_crossed", evidence.career("crossed")
    yield "career_dissented", evidence.career("dissented")
    if evidence.uses("sponsors"):
        yield from _sponsorship(evidence)
    if evidence.uses("history"):
        yield from _record(evidence)
    if evidence.uses("influence"):
        yield from _closeness(evidence, vectors)
    if evidence.uses("cosponsorship"):
        yield from _company(evidence)


def _marks(evidence: Evidence) -> dict[str, np.ndarray]:
    """The members behind each roll call: its author (the mover, else the sponsor) and its cosponsors."""
    view, rows = evidence.view, evidence.rows
    return {
        "author": (evidence.history.author[rows, None] == np.arange(view.members.height)).astype(np.float32),
        "cosponsors": view.cosponsored[rows].astype(np.float32),
    }


def _sponsorship(evidence: Evidence) -> Columns:
    view, marks = evidence.view, _marks(evidence)
    state = positions(view.members["state"], view.members["state"].drop_nulls().unique(maintain_order=True))
    same_state = ((state[:, None] == state) & (state >= 0)).astype(np.float32)
    yield "yea:is_author", marks["author"]
    yield "yea:is_cosponsor", marks["cosponsors"] + 2 * (view.sponsor[evidence.rows, None] == np.arange(len(state)))
    yield "yea:authors_state", marks["author"] @ same_state
    yield "yea:cosponsors_in_state", evidence.within_group(marks["cosponsors"] @ (same_state / (same_state.sum(0) + 2)))


def _record(evidence: Evidence) -> Columns:
    view, history, rows = evidence.view, evidence.history, evidence.rows
    plain, signed = (history.residual, history.variance), evidence.toward_rest
    prior, habit = evidence.settings.habit_prior, evidence.settings.habit_days
    yield "experience", np.minimum(evidence.experience, _SEASONED)
    yield "moderation", evidence.moderation
    yield "rest:moderation", evidence.moderation
    yield "rest:recent_moderation", evidence.shift(*signed, prior, evidence.settings.recent_days)
    yield "rest:moderation_on_kind", evidence.shift(*signed, prior, habit, history.kind)
    yield "dissent", evidence.dissent
    yield "yea:on_kind", evidence.shift(*plain, prior, habit, history.kind, history.regime)
    yield "yea:on_author", evidence.shift(*plain, prior / 2, 2 * habit, np.where(view.mover >= 0, view.mover, -1))
    yield "rest:moderation_on_measure", evidence.shift(*signed, prior / 3, 2 * habit, view.measure)
    final = np.isin(history.base_kind, [KIND["final"], KIND["suspension"]])
    last = history.last(rows, final, view.measure)
    voted = (last[:, None] >= 0) & history.voted[last] & final[rows, None]
    if not view.period.us_congress:
        yield from _in_committee(evidence)
    yield "yea:last_on_measure", np.where(voted, history.residual[last], np.nan)
    yield "yea:last_vote_on_measure", np.where(voted, 2.0 * (history.choices[last] == YEA) - 1, np.nan)


def _in_committee(evidence: Evidence) -> Columns:
    """How each member voted on the bill in committee, and how those tied to them in the influence graph did."""
    view, stance = evidence.view, np.zeros(evidence.seated.shape, np.float32)
    for column, sign in zip(MEMBER_COLUMNS, (1, -1), strict=True):
        named = view.agenda[evidence.rows].select(column).with_row_index().explode(column).drop_nulls()
        member = view.columns(named[column])
        stance[named["index"].to_numpy()[member >= 0], member[member >= 0]] = sign
    stance *= ~evidence.history.on_amendment[evidence.rows, None]
    voted = np.where(stance == 0, np.nan, stance)
    apart, places = evidence.within_group(voted), unit_rows(evidence.coordinates[:, 1:])
    yield "yea:committee_vote", voted
    yield "yea:committee_vote_apart", apart
    yield "yea:committee_allies", evidence.within_group(np.nan_to_num(apart) @ places @ places.T)


def _closeness(evidence: Evidence, vectors: np.ndarray | None) -> Columns:
    """How close each member is to those behind the motion, in the influence graph."""
    graphs = {"ties": unit_rows(evidence.coordinates[:, 1:])}
    for role, marked in _marks(evidence).items():
        marked = marked * evidence.has_record
        usable = evidence.has_record & marked.any(axis=1, keepdims=True)
        for name, places in (graphs if vectors is None else graphs | {"graph_model": vectors}).items():
            near = marked @ places @ places.T - marked * (places**2).sum(axis=1)
            near /= np.sqrt(marked.sum(axis=1, keepdims=True) + 1)
            yield f"yea:{name}_to_{role}", evidence.within_group(np.where(usable, near, np.nan))


def _company(evidence: Evidence) -> Columns:
    """Where the bills that a member signs place them. This is all there is for a newcomer."""
    company = evidence.signing["company"]
    lean = evidence.within_group(company[..., 0] * evidence.toward_government) * np.where(evidence.group == 0, -1, 1)
    yield "company_lean", lean
    yield "rest:company_lean", lean
    centred = np.stack([evidence.within_group(company[..., d]) for d in range(company.shape[2])], axis=2)
    known = np.nan_to_num(centred)
    for role, marked in _marks(evidence).items():
        theirs = np.einsum("rm,rmd->rd", marked, known) / np.sqrt(marked.sum(axis=1, keepdims=True) + 1)
        yield (
            f"yea:company_to_{role}",
            np.where(marked.any(axis=1, keepdims=True), np.einsum("rmd,rd->rm", centred, theirs), np.nan),
        )


def absence_features(evidence: Evidence) -> Columns:
    """Features for not voting."""
    view, history, rows = evidence.view, evidence.history, evidence.rows
    yield "group", evidence.group
    yield "kind", history.kind[rows, None]
    calendar = view.agenda.select(weekday=pl.col("date").dt.weekday(), month=pl.col("date").dt.month())
    yield "weekday", calendar["weekday"].to_numpy()[rows, None]
    yield "month_of_biennium", (calendar["month"] + 12 * (1 - view.agenda["date"].dt.year() % 2)).to_numpy()[rows, None]
    yield "career_missed", evidence.career("missed")
    yield "years", evidence.career("years")
    if evidence.uses("sponsors"):
        marks = _marks(evidence)
        yield "signed", 2 * marks["author"] + marks["cosponsors"]
    if evidence.uses("cosponsorship"):
        # Someone who has stopped signing bills is often ill, or running for another office.
        count, recent = evidence.signing["count"], evidence.signing["recent"]
        yield "signing_lately", evidence.within_group(np.log1p(recent))
        yield "signing_change", evidence.within_group(np.log((recent + 1) / (count / 12 + 1)))
    if not evidence.uses("history"):
        return
    known = history.known[rows]
    yield "days_since_record", np.where(known > 0, view.days[rows] - view.days[known - 1], np.nan)[:, None]
    yield "experience", np.minimum(evidence.experience, _SEASONED)
    seated = history.choices >= 0
    missed = np.stack([history.absent, seated * history.absence[:, None]], axis=1, dtype=np.float32)
    for half_life in _ABSENCE_HALF_LIVES:
        sums = history.sums(missed, rows, half_life)
        yield f"absence_{half_life}", (sums[:, 0] + 0.2) / (sums[:, 1] + 0.2)
    for name, key in (("weekday", calendar["weekday"].to_numpy()), ("kind", history.kind)):
        sums = history.sums(missed, rows, evidence.settings.habit_days, key)
        yield f"absence_on_{name}", (sums[:, 0] + 1) / (sums[:, 1] + 1)
    # One long illness and a habit of missing the odd vote add up alike, but only the habit goes on.
    began = missed[:, 0] * ~np.vstack([np.zeros_like(seated[:1]), history.absent[:-1]])
    sums = history.sums(np.stack([began, seated], axis=1, dtype=np.float32), rows, evidence.settings.habit_days)
    yield "absence_spells", (sums[:, 0] + 0.5) / (sums[:, 1] + 30)
    yield "missed_last", np.where((known > 0)[:, None] & seated[known - 1], missed[known - 1, 0], np.nan)
