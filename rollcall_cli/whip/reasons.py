"""Why a member is worth a call: one fact from their record that a reporter can check.

The best fact is their own name or vote on this bill. Next comes a break with their party on the same issue, then
their name on a bill like this one, and last their vote with their party on the issue. Failing these, none is given.
"""

import datetime as dt
import re
from dataclasses import dataclass
from functools import cached_property
from textwrap import shorten

import numpy as np
import polars as pl
from scipy import sparse

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.direction import FOR_THE_BILL
from rollcall_cli.data.elsewhere import votes_on_bills
from rollcall_cli.data.view import View
from rollcall_cli.data.vocabulary import CLASSES, NAY, YEA
from rollcall_cli.evaluation.analyses.record import NO_PARTY
from rollcall_cli.forecaster.history import History
from rollcall_cli.report.sentence import ON_THE_BILL, day
from rollcall_cli.whip.topics import coverage, likeness, topic_vectors

# Two texts are on the same issue if their cosine reaches one of these. They were set by reading pairs of titles.
_IN_SAME_AREA = 0.05  # where the record gives both the same policy area
_IN_SAME_COMMITTEE = 0.15  # where it has no policy areas, and both went to the same committee
_BY_WORDS_ALONE = 0.25
_COVERED = 0.8  # So is a text that has this share of the words that are asked about, whatever its cosine.
# A bill that someone only signed is judged by its title, which must be closer.
_TITLE_IN_SAME_AREA, _TITLE_ALONE = 0.35, 0.6
# Congress's policy areas that are one issue each, so that any contested bill in them may be cited.
_ONE_ISSUE = ("Immigration", "Taxation", "Energy", "Environmental Protection", "Labor and Employment")
_LOPSIDED_LIKENESS = 3  # A vote that few opposed is cited only if it is this many times as close as it need be.
_MOST_OF_A_PARTY = 0.6  # With fewer on one side, a party had no line to break.
_BROKE_RANKS = 1 - _MOST_OF_A_PARTY
_CONTESTED = 0.1  # A vote was contested if this share of the chamber was on each side.
_TITLE_WIDTH = 80
_VOTES_LISTED = 6
_DISAPPROVAL = re.compile(r".*\bdisapprov.*?\brule\b.*?\b(?:relating to|regarding) (.+)", re.IGNORECASE)
_AMENDING = re.compile(r"^(?:A bill t|T)o amend .*? to (?=\w)")
_ON = {
    "amendment": "the amendment",
    "conference-report": "the conference report on",
    "concur": "the other chamber's changes to",
    "veto-override": "overriding the veto of",
}


def quoted(title: str) -> str:
    """Shorten a title, first by the formula with which Congress begins it."""
    title = _DISAPPROVAL.sub(r"Disapproving the rule on \1", title).replace('"', "").rstrip(".")
    if len(title) > _TITLE_WIDTH:
        title = _AMENDING.sub("…to ", title)
    return f"“{shorten(title, _TITLE_WIDTH, placeholder='…')}”"


def is_like(cosine: float, area: str | None, other_area: str | None) -> bool:
    """Whether two bills are alike enough to say so. A catchy name recurs on bills that share nothing else."""
    if area and other_area:
        return area == other_area and cosine >= _TITLE_IN_SAME_AREA
    return cosine >= _TITLE_ALONE


@dataclass(frozen=True)
class Records:
    """What the reasons of several votes that are forecast together have in common."""

    history: History
    corpus: Corpus

    @cached_property
    def of_rollcalls(self) -> sparse.csr_matrix:
        view = self.history.view
        texts = view.agenda.select(pl.when(pl.Series(self.history.on_amendment)).then("purpose").otherwise("text"))
        return topic_vectors(texts.to_series(), view.n_train)

    @cached_property
    def of_bills(self) -> sparse.csr_matrix:
        """The titles of the bills of the training period, and then of the votes that are forecast."""
        view = self.history.view
        asked = view.agenda[view.n_train :].select(pl.coalesce("title", "text")).to_series()
        return topic_vectors(pl.concat([view.bills["title"], asked]), view.bills.height)


@dataclass(frozen=True)
class Reasons:
    """The reasons for one vote. Members are given by their column in the view."""

    records: Records
    row: int

    def of(self, column: int, toward_yea: bool) -> str:
        """Return the best fact, or "". `toward_yea` says which way the member would leave their party."""
        view, is_on_bill = self._view, self._view.agenda["motion"][self.row] in ON_THE_BILL
        if toward_yea and column == self.records.history.author[self.row] and (is_on_bill or view.mover[self.row] >= 0):
            return "Is its author"
        if toward_yea and is_on_bill and view.cosponsored[self.row, column]:
            return "Cosponsors the bill"
        votes = [row for row in self._on_the_issue if view.choices[row, column] in (YEA, NAY)]
        on_this_bill = [row for row in votes if is_on_bill and view.measure[row] == view.measure[self.row]]
        if on_this_bill:
            return self._vote(max(on_this_bill), column)
        if is_on_bill and (in_committee := self._in_committee.get(view.members["member_id"][column])):
            return in_committee
        for row in votes:
            if self._points_the_same_way(row, column, toward_yea) and self._own_share(row, column) <= _BROKE_RANKS:
                return self._vote(row, column)
        if toward_yea and is_on_bill and (signed := self._signed_alike.get(view.members["member_id"][column])):
            return signed
        contested = [row for row in votes if self._contested[row]]
        return self._vote(contested[0], column) if contested else ""

    def on_the_issue(self, column: int) -> list[str]:
        """Return a member's signatures and votes on the issue, the closest first."""
        view, member = self._view, self._view.members["member_id"][column]
        signed = "Cosponsors the bill" if view.cosponsored[self.row, column] else self._signed_alike.get(member)
        rows = [row for row in self._on_the_issue if view.choices[row, column] in (YEA, NAY)][:_VOTES_LISTED]
        return list(filter(None, [self._in_committee.get(member), *(self._vote(row, column) for row in rows), signed]))

    @property
    def _view(self) -> View:
        return self.records.history.view

    @cached_property
    def _contested(self) -> np.ndarray:
        return np.abs(self.records.history.overall[: self._view.n_train] - 0.5) <= 0.5 - _CONTESTED

    def _points_the_same_way(self, row: int, column: int, toward_yea: bool) -> bool:
        """A nay on one side's bill is no sign of a yea on its next. On the other side's bill, it may be."""
        side = self.records.history.author_side
        is_opposed = min(side[row], side[self.row]) >= 0 and side[row] != side[self.row]
        return bool(((self._view.choices[row, column] == YEA) == toward_yea) != is_opposed)

    @cached_property
    def _on_the_issue(self) -> list[int]:
        """The earlier roll calls on a bill or amendment about the same thing, the closest first."""
        view, history = self._view, self.records.history
        agenda, asked = view.agenda[: view.n_train], view.agenda.row(self.row, named=True)
        cosine = likeness(self.records.of_rollcalls, self.row)[: view.n_train]
        is_amendment = (agenda["motion"] == "amendment").to_numpy()
        is_final = agenda["motion"].is_in([*FOR_THE_BILL, "other"]).to_numpy() & ~history.on_amendment[: view.n_train]
        if asked["policy_area"]:
            related, least = agenda["policy_area"].eq_missing(asked["policy_area"]), _IN_SAME_AREA
        else:
            first = agenda["committees"].list.first()
            related, least = first.is_in((asked["committees"] or [])[:1]).fill_null(False), _IN_SAME_COMMITTEE
        # An amendment is often about something other than its bill, so only its own words count.
        both_bills = is_final & ~history.on_amendment[self.row]
        if asked["policy_area"]:  # The same words in two areas are mostly a coincidence.
            cosine = np.where(both_bills & ~(related | agenda["policy_area"].is_null()).to_numpy(), cosine / 2, cosine)
        closeness = cosine / np.where(both_bills & related.to_numpy(), least, _BY_WORDS_ALONE)
        closeness += coverage(self.records.of_rollcalls, self.row)[: view.n_train] >= _COVERED
        closeness[~self._contested] /= _LOPSIDED_LIKENESS
        if asked["policy_area"] in _ONE_ISSUE:
            closeness += both_bills & related.to_numpy() & self._contested
        closeness[both_bills & (view.measure[: view.n_train] == view.measure[self.row])] = np.inf
        rows = np.flatnonzero((closeness >= 1) & (is_final | is_amendment))
        return sorted(rows.tolist(), key=lambda row: (-closeness[row], -row))

    def _own_share(self, row: int, column: int) -> float:
        """Return the share of a member's party that voted as they did. Independents have no party to leave."""
        view = self._view
        if view.parties[view.party[row, column]].lower() in NO_PARTY:
            return np.nan
        cast = view.choices[row, (view.party[row] == view.party[row, column]) & self.records.history.voted[row]]
        return float((cast == view.choices[row, column]).mean()) if len(cast) > 1 else np.nan

    def _vote(self, row: int, column: int) -> str:
        view, share = self._view, self._own_share(row, column)
        vote = view.agenda.row(row, named=True)
        title = vote["purpose"] or vote["short_title"] or vote["title"] or vote["subject"]
        is_this_bill = view.measure[row] == view.measure[self.row] and not vote["purpose"]
        what = "this bill" if is_this_bill else quoted(title or vote["bill_id"] or "")
        what = f"{_ON[vote['motion']]} {what}" if vote["motion"] in _ON else what
        cast = CLASSES[view.choices[row, column]]
        if share <= _BROKE_RANKS:
            did = f"Broke ranks to vote {cast}"
        else:
            did = f"Voted {cast}" + " with their party" * (share >= _MOST_OF_A_PARTY)
        return f"{did} on {what} {_cited(vote['date'], vote['rollcall_id'])}"

    @cached_property
    def _in_committee(self) -> dict[str, str]:
        """By member id, their last vote on this bill in a committee."""
        corpus, asked = self.records.corpus, self._view.agenda.row(self.row, named=True)
        held = votes_on_bills(corpus).filter(
            "committee", pl.col("bill_id").eq_missing(asked["bill_id"] or ""), pl.col("date") < asked["date"]
        )
        if (votes := held.select("rollcall_id", "date", "kills").with_row_index().collect()).is_empty():
            return {}
        ballots = (
            corpus.ballots.filter(pl.col("rollcall_id").is_in(votes["rollcall_id"].to_list()))
            .select(pl.col("rollcall_id", "member_id", "party", "choice").cast(pl.String))
            .filter(pl.col("choice").is_in(["yea", "nay"]))
            .collect()
            .with_columns(share=pl.len().over("rollcall_id", "party", "choice") / pl.len().over("rollcall_id", "party"))
            .join(votes, on="rollcall_id")
        )
        found = {}
        for ballot in ballots.sort("date", "index").iter_rows(named=True):
            side = "for" if (ballot["choice"] == "yea") != ballot["kills"] else "against"
            did = "Broke ranks to vote" if ballot["share"] <= _BROKE_RANKS else "Voted"
            found[ballot["member_id"]] = (
                f"{did} {side} this bill in committee {_cited(ballot['date'], ballot['rollcall_id'])}"
            )
        return found

    @cached_property
    def _signed_alike(self) -> dict[str, str]:
        """By member id, the likest other bill that they signed.

        A bill and its opposite share their words, so only those whose sponsor is of the same party are taken.
        """
        view, sponsor = self._view, self._view.sponsor[self.row]
        if sponsor < 0 or view.bills.is_empty():
            return {}
        cosine = likeness(self.records.of_bills, view.bills.height + self.row - view.n_train)[: view.bills.height]
        alike = view.bills.with_columns(cosine=cosine).filter(
            pl.col("cosine") >= _TITLE_IN_SAME_AREA, pl.col("bill_id").ne_missing(view.agenda["bill_id"][self.row])
        )
        alike = alike.join(self.records.corpus.bills.select("bill_id", "policy_area").collect(), on="bill_id")
        allies = view.members["member_id"].filter(view.usual_party == view.usual_party[sponsor]).implode()
        signed = (
            view.signatures.filter(pl.col("date") < view.agenda["date"][self.row])
            .join(alike, on="bill_id")
            .filter((pl.col("sponsor") & pl.col("member_id").is_in(allies)).any().over("bill_id"))
        )
        return {
            one["member_id"]: f"{'Sponsored' if one['sponsor'] else 'Cosponsored'} a bill like it, "
            f"{quoted(one['title'])} ({day(one['date'])}, {one['bill_id']})"
            for one in signed.sort("cosine", "date", "bill_id").iter_rows(named=True)
            if is_like(one["cosine"], one["policy_area"], view.agenda["policy_area"][self.row])
        }


def _cited(date: dt.date, rollcall_id: str) -> str:
    return f"({day(date)}, roll call {rollcall_id})"
