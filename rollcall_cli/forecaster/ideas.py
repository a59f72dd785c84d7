"""Which party backs which ideas, judged by who signed and who voted for the bills with the most similar titles."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse, special

from rollcall_cli.forecaster.evidence import Features
from rollcall_cli.forecaster.settings import ForecasterSettings
from rollcall_cli.text.terms import terms_of

_WORDS = 45  # This many words of a bill's titles are read.
_SHORT_TITLE = 30  # This is added to a title's squared length, so that two words in common are not a perfect match.
_CLOSEST = 3  # A likeness is raised to this power, so that the closest bills decide.
_NO_WEIGHT = 1e-3  # This is the weight of a bill that says nothing either way.
# A bill to stop something shares most of its words with one to bring it about. These English words tell them apart.
_UNDOING = (
    r"(?i)\b(repeal|prohibit|abolish|eliminat|terminat|stop|block|prevent|limit|restrict|reduc|withhold|withdraw"
    r"|rescind|nullif|disapprov|suspend|remov|exempt|defund|delay|narrow|overturn|revok|strik|den(y|ie)"
    r"|(bans?|banning|bars?|cuts?|ends?|ending|not?)\b)"
)


@dataclass(frozen=True)
class Idea:
    """What a bill's words say of it. Both are 0 if no earlier bill shares any of them."""

    lean: float = 0.0  # This is the log odds that it is the first main party's cause, and not the second's.
    divides: float = 0.0  # Bills like it divide the parties this much more than others do, as a share of a party.


def index_titles(titles: pl.Series) -> Features:
    """Return the titles' TF-IDF vectors as plain arrays, which can be saved with a model."""
    found = terms_of(titles, _WORDS).with_columns(column=pl.col("term").rank("dense") - 1).sort("column", "row")
    row, column = found["row"].to_numpy(), found["column"].to_numpy()
    rarity = np.log(len(titles) / np.bincount(column))
    weight = rarity[column] / np.sqrt(np.bincount(row, rarity[column] ** 2) + _SHORT_TITLE)[row]
    vectors = sparse.csr_matrix((weight.astype(np.float32), (row, column)), (len(titles), len(rarity)))
    return {
        "terms": np.frombuffer("\n".join(found["term"].unique(maintain_order=True)).encode(), np.uint8),
        "rarity": rarity.astype(np.float32),
        "weights": vectors.data,
        "columns": vectors.indices,
        "starts": vectors.indptr,
    }


def one_sidedness(own: np.ndarray, other: np.ndarray, settings: ForecasterSettings) -> np.ndarray:
    """Return the log odds that a bill's signers, of one party and of the other, add to its being the former's cause."""
    crossed = settings.first_crossing * (other > 0) + settings.further_crossing * np.log1p(other)
    return settings.own_signers * np.log(np.maximum(own, 1)) - crossed


def _regressed(
    values: np.ndarray, weights: np.ndarray, alike: np.ndarray, likeness: np.ndarray, among: np.ndarray
) -> float:
    """Return a Gaussian process's forecast, less the mean. It learns which of the shared words tell bills apart."""
    surprises = values[alike] - np.average(values, weights=weights)
    return float(likeness @ np.linalg.solve(among + np.diag(1 / weights[alike]), surprises))


@dataclass(frozen=True)
class EarlierBills:
    """The view's `backing`, with the result of `index_titles` for it."""

    backing: pl.DataFrame
    index: Features
    settings: ForecasterSettings

    def idea_of(self, words: str, bill_id: str | None) -> Idea:
        """Read a bill's words. Its own row is left out, because its signers and votes are weighed separately."""
        if not len(self.index["rarity"]):
            return Idea()
        likeness = self._vectors @ self._vector_of(words) * self._other_than(bill_id)
        alike = np.flatnonzero(likeness > 0)
        alike = alike[np.argsort(-likeness[alike], kind="stable")[: self.settings.compared_titles]]
        if not len(alike):
            return Idea()
        likeness, among = likeness[alike], (self._vectors[alike] @ self._vectors[alike].T).toarray()
        gap, _, gap_weights = self._outcomes
        divides = _regressed(np.abs(gap), gap_weights, alike, likeness, among)
        return Idea(self._lean(words, alike, likeness, among), divides)

    def _lean(self, words: str, alike: np.ndarray, likeness: np.ndarray, among: np.ndarray) -> float:
        """`alike` lists the closest bills, `likeness` is theirs to the words, and `among` theirs to each other."""
        gap, weights, _ = self._outcomes
        # A bill that is brought back in every term would otherwise outvote the closer ones.
        copies = (among**2 / np.outer(among.diagonal(), among.diagonal())).sum(axis=1)
        undoes = pl.Series([words, *self.backing["words"].gather(alike)]).str.contains(_UNDOING).to_numpy()
        kept = np.where(undoes[:, None] == undoes, 1, self.settings.opposite_likeness)
        likeness, among = likeness * kept[0, 1:], among * kept[1:, 1:]

        # The regression is unsure of a side on which all the closest bills agree, and their plain count is not.
        usual = np.average(gap > 0, weights=weights).clip(0.05, 0.95)
        voices, doubt = likeness**_CLOSEST * weights[alike] / copies, self.settings.doubt_of_side
        counted = special.logit((voices @ (gap[alike] > 0) + doubt * usual) / (voices.sum() + doubt))
        by_count = self.settings.lean_by_count * (counted - special.logit(usual))
        by_regression = self.settings.lean_by_regression * _regressed(np.sign(gap), weights, alike, likeness, among)
        return float(by_count + by_regression)

    def divides_by(self, sponsor_id: str | None, bill_id: str | None) -> float:
        """How much more a member's other bills divide the parties than most bills do, as a share of a party."""
        if sponsor_id is None or self.backing.is_empty():
            return 0.0
        gap, _, weights = self._outcomes
        theirs = weights * self.backing["sponsor_id"].eq_missing(sponsor_id).to_numpy() * self._other_than(bill_id)
        surprises = np.abs(gap) - np.average(np.abs(gap), weights=weights)
        return float(theirs @ surprises / (theirs.sum() + self.settings.doubt_of_sponsor))

    def party_of(self, sponsor_id: str | None) -> str | None:
        place = None if sponsor_id is None else self.backing["sponsor_id"].index_of(sponsor_id)
        return None if place is None else self.backing["sponsor_party"][place]

    def _other_than(self, bill_id: str | None) -> np.ndarray:
        return self.backing["bill_id"].ne_missing(bill_id).to_numpy()

    @cached_property
    def _outcomes(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """By bill: the first party's support less the second's, and how much that says of its side and of its size.

        For a bill that never had a vote, the signers give an estimate. A lone sponsor shows a side, but no size.
        """
        signers = self.backing.select("signers_0", "signers_1").to_numpy().astype(float)
        by_votes = (self.backing["support_0"] - self.backing["support_1"]).to_numpy()
        contested = special.expit(one_sidedness(signers.max(axis=1), signers.min(axis=1), self.settings))
        voted, everyone = ~np.isnan(by_votes), signers.sum(axis=1)
        gap = np.where(voted, by_votes, contested * np.sign(signers[:, 0] - signers[:, 1]))
        per_signer, least = self.settings.weight_of_signers, np.where(voted, self.settings.weight_of_votes, 0)
        side_weights = np.maximum(per_signer * np.log1p(everyone), least) * np.abs(gap)
        gap_weights = np.maximum(per_signer * np.log(np.maximum(everyone, 1)), least)
        return gap, side_weights + _NO_WEIGHT, gap_weights + _NO_WEIGHT

    @cached_property
    def _vectors(self) -> sparse.csr_matrix:
        parts = (self.index["weights"], self.index["columns"], self.index["starts"])
        return sparse.csr_matrix(parts, (self.backing.height, len(self.index["rarity"])))

    @cached_property
    def _terms(self) -> pl.Series:
        return pl.Series(self.index["terms"].tobytes().decode().split("\n"))

    def _vector_of(self, words: str) -> np.ndarray:
        used = self._terms.is_in(terms_of(pl.Series([words]), _WORDS)["term"].to_list()).to_numpy()
        weights = used * self.index["rarity"]
        return weights / np.sqrt((weights**2).sum() + _SHORT_TITLE)
