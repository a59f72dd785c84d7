"""Whom to ask to cosponsor a bill: the members ranked by how likely they are to sign it."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.view import positions
from rollcall_cli.report.sentence import ON_THE_BILL
from rollcall_cli.whip.drafts import Upcoming
from rollcall_cli.whip.reasons import is_like, quoted
from rollcall_cli.whip.topics import likeness, topic_vectors

Member = Mapping[str, Any]  # with member_id, party and state

# A member's score is the sum of their clues times these weights, which `benchmarks/cosponsors.py --fit` found on the
# House's bills of 2013 to 2016. Each of the first five is the log of a share of earlier bills that the member signed.
WEIGHTS = {
    "recent_bills": -0.11,
    "sponsors_bills": 0.07,
    "signers_bills": 0.24,
    "similar_bills": 0.28,
    "same_area": 0.01,
    "likest_signed": 0.51,
    "party_of_signers": 0.73,
    "sponsors_party": 0.24,
    "sponsors_state": 0.16,
    "state_of_signers": 1.67,
}
_YEARS_READ = 4
_HALF_LIFE_DAYS, _RECENT_DAYS = 500, 90
_NEAREST = 60  # bills, by their words or by their signers
_A_HABIT = 2  # Fewer of the sponsor's bills than this are no reason.
_PRIOR_BILLS = 0.05  # A share starts from the member's usual one, as if this much of a bill had shown it.


@dataclass(frozen=True)
class Proposal:
    bill_id: str | None
    text: str  # its titles
    policy_area: str | None
    sponsor_id: str | None
    signers: frozenset[str]  # the sponsor and the cosponsors so far


def cosponsors_before(corpus: Corpus, day: dt.date | None) -> pl.LazyFrame:
    """Return the signatures that stood when a day began. One with no date is known only today, which is None."""
    if day is None:
        return corpus.cosponsors.filter(pl.col("withdrawn").is_null())
    return corpus.cosponsors.filter(pl.col("joined") < day, (pl.col("withdrawn") >= day).fill_null(True))


class SigningRecord:
    """Who of `members` had signed which bills before a day, to be asked about `proposals`."""

    def __init__(
        self, corpus: Corpus, day: dt.date | None, members: Sequence[Member], proposals: Sequence[Proposal]
    ) -> None:
        self._members, self._proposals = members, proposals
        ids = pl.Series([member["member_id"] for member in members])
        self._ids, self._party, self._state = (
            np.array([member[key] or "" for member in members]) for key in ("member_id", "party", "state")
        )
        introduced = pl.col("introduced")
        self._bills = bills = (
            corpus.bills.filter(introduced < (day or dt.date.max))
            .with_columns(age=(introduced.max() - introduced).dt.total_days())
            .filter(pl.col("age") < 365 * _YEARS_READ, pl.col("sponsor_id").is_not_null())
            .select("bill_id", "sponsor_id", "policy_area", "age", "title", "short_title")
            .sort("bill_id")
            .collect()
        )
        cosponsors = cosponsors_before(corpus, day).select("bill_id", "member_id").collect()
        pairs = pl.concat([cosponsors, bills.select("bill_id", member_id="sponsor_id")]).unique()
        row, column = positions(pairs["bill_id"], bills["bill_id"]), positions(pairs["member_id"], ids)
        found = (row >= 0) & (column >= 0)
        self._signed = sparse.csr_array((np.ones(found.sum()), (row[found], column[found])), (bills.height, len(ids)))
        self._sizes, self._age = self._signed.sum(axis=1), bills["age"].to_numpy()
        self.is_empty = not (self._sizes > 1).any()
        if not self.is_empty:
            titles = bills.select(pl.concat_str("short_title", "title", separator=". ", ignore_nulls=True)).to_series()
            self._words = topic_vectors(titles.append(pl.Series([one.text for one in proposals])), bills.height)

    def ranked(self, index: int) -> list[dict[str, Any]]:
        """Return the members who have not signed a proposal, the likeliest first, each with a `reason` or ""."""
        clues, by_words = self.clues(index), self._by_words(index)
        score = sum((WEIGHTS[name] * values for name, values in clues.items()), np.zeros(len(self._ids)))
        proposal = self._proposals[index]
        order = [at for at in np.argsort(-score, kind="stable") if self._ids[at] not in proposal.signers]
        (likest, how_like), of_sponsor = self._likest_signed(by_words), self.for_sponsor(index)
        return [
            {**self._members[at], "reason": self._reason(proposal, likest[at], how_like[at], of_sponsor[at])}
            for at in order
        ]

    def for_sponsor(self, index: int) -> np.ndarray:
        """Count the sponsor's other bills that each member has signed."""
        return np.asarray(self._where("sponsor_id", self._proposals[index].sponsor_id, index) @ self._signed)

    def clues(self, index: int) -> dict[str, np.ndarray]:
        """Return each of WEIGHTS for every member."""
        proposal, others = self._proposals[index], self._others(index)
        signers, sponsor = np.isin(self._ids, list(proposal.signers)), self._ids == proposal.sponsor_id
        recent = others * 0.5 ** (self._age / _RECENT_DAYS)
        usual = (recent @ self._signed + 1) / (recent.sum() + len(self._ids))
        fading = 0.5 ** (self._age / _HALF_LIFE_DAYS)

        def share(weights: np.ndarray) -> np.ndarray:
            # A bill that hundreds signed says little of any one of them.
            weights = weights * fading / np.sqrt(self._sizes + 1)
            return np.asarray(np.log((weights @ self._signed + _PRIOR_BILLS * usual) / (weights.sum() + _PRIOR_BILLS)))

        def among_signers(trait: np.ndarray) -> np.ndarray:
            return np.asarray(((trait[:, None] == trait[signers]).sum(axis=1) + 0.5) / (signers.sum() + 1))

        by_words = self._by_words(index)
        by_signers = _nearest(others * (self._signed @ signers) / np.sqrt((self._sizes + 1) * (signers.sum() + 1)))
        return {
            "recent_bills": np.log(usual),
            "sponsors_bills": share(self._where("sponsor_id", proposal.sponsor_id, index)),
            "signers_bills": share(by_signers**2),
            "similar_bills": share(by_words**2),
            "same_area": share(self._where("policy_area", proposal.policy_area, index)),
            "likest_signed": self._likest_signed(by_words)[1],
            "party_of_signers": np.log(among_signers(self._party)),
            "sponsors_party": np.isin(self._party, self._party[sponsor]).astype(float),
            "sponsors_state": np.isin(self._state, self._state[sponsor]).astype(float),
            "state_of_signers": among_signers(self._state),
        }

    def _likest_signed(self, by_words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return, for each member, the row of the likest bill that they signed, and its likeness."""
        rows = np.argsort(-by_words, kind="stable")[:_NEAREST]
        alike = self._signed[rows].toarray() * by_words[rows, None]
        return rows[alike.argmax(axis=0)], alike.max(axis=0)

    def _others(self, index: int) -> np.ndarray:
        return self._bills["bill_id"].ne_missing(self._proposals[index].bill_id).to_numpy()

    def _where(self, column: str, value: str | None, index: int) -> np.ndarray:
        """Give 1 to each other bill that has this value."""
        same = self._bills[column].eq_missing(value).to_numpy() & (value is not None)
        return np.asarray(same & self._others(index), float)

    def _by_words(self, index: int) -> np.ndarray:
        bills = self._bills.height
        return _nearest(likeness(self._words, bills + index)[:bills] * self._others(index))

    def _reason(self, proposal: Proposal, likest: int, how_like: float, of_sponsor: float) -> str:
        bill = self._bills.row(int(likest), named=True)
        if is_like(how_like, bill["policy_area"], proposal.policy_area):
            return f"Signed a bill like it, {quoted(bill['short_title'] or bill['title'])} ({bill['bill_id']})"
        return f"Has signed {of_sponsor:.0f} of this sponsor's other bills" if of_sponsor >= _A_HABIT else ""


def _nearest(closeness: np.ndarray) -> np.ndarray:
    """Set all but the nearest bills to zero."""
    return np.where(closeness >= np.sort(closeness)[-_NEAREST:][0], closeness, 0)


def suggest(
    corpus: Corpus, day: dt.date | None, upcoming: Upcoming, members: Sequence[Member]
) -> list[dict[str, Any]] | None:
    """Rank a count's members, less those pinned against the bill. Return None where the record has no cosponsors."""
    bill, asked, of_bill = upcoming.record, upcoming.rollcall, pl.col("bill_id") == (upcoming.bill_id or "")
    signed = cosponsors_before(corpus, day).filter(of_bill).collect()["member_id"]
    proposal = Proposal(
        upcoming.bill_id,
        ". ".join(filter(None, (bill["short_title"], bill["title"], asked.get("summary")))),
        corpus.bills.filter(of_bill).select(pl.col("policy_area").first()).collect().item(),
        bill["sponsor_id"],
        frozenset(filter(None, (bill["sponsor_id"], *signed, *asked["cosponsors"]))),
    )
    if (record := SigningRecord(corpus, day, members, [proposal])).is_empty:
        return None
    pins_are_on_bill = asked["motion"] in ON_THE_BILL
    return [one for one in record.ranked(0) if not (pins_are_on_bill and one["pin"] is not None and one["pin"] < 0.5)]
