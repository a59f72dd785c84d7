"""What the words of a title say about how far a bill gets."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import sparse, special

from rollcall_cli.prospects.learners import logistic_weights

# Each score's name, the milestone that it is about, and the one that its training bills had reached.
SCORES = {
    "wording_chamber": ("chamber", "introduced"),
    "wording_law": ("law", "introduced"),
    "wording_law_if_passed": ("law", "chamber"),
}
_PENALTY = 1.0
_FOLDS = 3
# Phrases such as "code of" carry weight, and tell a reader nothing.
_WORTH_QUOTING = r"^\w{4,}( \w{4,})?$"
_FILLER = (
    r"\b(amends?|certain|concerning|from|into|other|purposes|regarding|relat\w+|secs|that|this|under|until|upon|with)\b"
)


@dataclass(frozen=True)
class Wording:
    phrases: pl.DataFrame  # Each row has a phrase, its rarity, and its weight in each of SCORES.

    @classmethod
    def fit(cls, bills: pl.DataFrame) -> tuple["Wording", pl.DataFrame]:
        """Also return the SCORES of `bills`, each from a fit that left its year out, as a new bill's year will be."""
        found = _phrases(bills)
        phrases = found.group_by("phrase").len().filter(pl.col("len") > 1).sort("phrase")
        phrases = phrases.select("phrase", rarity=1 + ((bills.height + 1) / (pl.col("len") + 1)).log())
        x, weights = _matrix(found, phrases, bills.height), bills["weight"].to_numpy()
        years = bills.filter(~pl.col("special"))["year"].unique().sort().to_numpy()
        by_year = np.searchsorted(years, bills["year"].to_numpy(), side="right").clip(1)
        folds = (by_year if len(years) > 1 else np.arange(bills.height)) % _FOLDS
        fitted, held_out = {}, {}
        for name, (milestone, given) in SCORES.items():
            reached, counts = pl.col(milestone).is_not_null(), pl.col(given).is_not_null() & pl.col("fate_known")
            # Measuring against each side's rate in each session keeps the words from standing in for the party.
            rate = (((reached & counts).sum() + 0.5) / (counts.sum() + 1)).over("term", "majority", "is_bill")
            y, usable, usual = (column.to_numpy() for column in bills.select(y=reached, usable=counts, usual=rate))

            def fit(rows: np.ndarray, y: np.ndarray = y, usual: np.ndarray = usual) -> np.ndarray:
                return logistic_weights(x[rows], y[rows], weights[rows], special.logit(usual[rows]), _PENALTY)

            held_out[name] = np.zeros(bills.height)
            for fold in np.unique(folds):
                held_out[name][folds == fold] = x[folds == fold] @ fit(usable & (folds != fold))
            fitted[name] = fit(usable)
        return cls(phrases.with_columns(**fitted)), pl.DataFrame(held_out)

    def scores(self, bills: pl.DataFrame) -> pl.DataFrame:
        x = _matrix(_phrases(bills), self.phrases, bills.height)
        return pl.DataFrame({name: x @ self.phrases[name].to_numpy() for name in SCORES})

    def telling_phrase(self, wording: str, score: str, *, raises: bool) -> str | None:
        """Return the phrase of a title that does most to raise, or to lower, one of SCORES."""
        pull = pl.col(score) * pl.col("rarity") * (1 if raises else -1)
        found = _phrases(pl.DataFrame({"wording": [wording]})).join(self.phrases, on="phrase")
        text = pl.col("phrase").str
        found = found.filter(pull > 0, text.contains(_WORTH_QUOTING), ~text.contains(_FILLER))
        return found.sort(pull, "phrase")["phrase"].last()  # type: ignore[return-value]


def _phrases(bills: pl.DataFrame) -> pl.DataFrame:
    """List each bill's distinct words, and pairs of neighbouring words, by the bill's `row`."""
    words = bills.select(word=pl.col("wording").str.extract_all(r"\b[^\W\d]{2,}\b")).with_row_index("row")
    words = words.explode("word").drop_nulls()
    pair = pl.when(pl.col("row") == pl.col("row").shift(-1)).then(pl.col("word") + " " + pl.col("word").shift(-1))
    return pl.concat([words.select("row", phrase="word"), words.select("row", phrase=pair)]).drop_nulls().unique()


def _matrix(found: pl.DataFrame, phrases: pl.DataFrame, bills: int) -> sparse.csr_array:
    """Weigh each known phrase by its rarity, and scale each bill's row to length one."""
    cells = found.join(phrases.with_row_index("column"), on="phrase").sort("row", "column")
    values = cells.select(pl.col("rarity") / (pl.col("rarity") ** 2).sum().over("row").sqrt()).to_series()
    places = (cells["row"].to_numpy(), cells["column"].to_numpy())
    return sparse.csr_array((values.to_numpy(), places), shape=(bills, phrases.height))
