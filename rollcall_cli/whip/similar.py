"""The earlier bills that are most like the one being forecast."""

from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.view import View
from rollcall_cli.data.vocabulary import CLASSES, NAY, YEA
from rollcall_cli.forecaster.evidence import Evidence

_NAMED = ("rollcall_id", "bill_id", "date", "motion", "title")
_SHOWN = 5
_COMPARED = 300  # This many roll calls are compared.


def similar_bills(evidence: Evidence, row: int, results: pl.DataFrame) -> pl.DataFrame:
    """The nearest earlier measures by their words, each by its last vote on the same motion, else on passing it."""
    view, words = evidence.view, evidence.words["bill"]
    cosine = (words @ words[row].toarray()[0] * (view.measure != view.measure[row]))[: view.n_train]
    closeness = cosine.copy()
    if (edges := evidence.inputs.similarity) is not None:  # The bills that `similarity` joins to this one come first.
        closeness[edges.target[edges.source == row]] *= 1 + edges.weight[edges.source == row]
    rows = np.argsort(-closeness, kind="stable")[: min(_COMPARED, int((cosine > 0).sum()))]
    motions = view.agenda["motion"].gather(rows).to_numpy()
    preference = np.where(motions == view.agenda["motion"][row], 2, (motions == "passage") | (motions == "suspension"))
    ranked = sorted(zip(preference.tolist(), rows.tolist(), strict=True))
    by_measure = {view.measure[earlier]: earlier for fit, earlier in ranked if fit or not preference.any()}
    shown = np.array(sorted(by_measure.values(), key=lambda earlier: (-closeness[earlier], -earlier))[:_SHOWN], int)
    found = results[shown]
    measured = {
        "row": shown,
        "similarity": closeness[shown].clip(max=1).astype(float),
        "yeas": (view.choices[shown] == YEA).sum(axis=1),
        "nays": (view.choices[shown] == NAY).sum(axis=1),
    }
    return pl.DataFrame(
        [*(found[name] for name in _NAMED), *map(pl.Series, measured, measured.values()), found["passed"]]
    )


def results_of(view: View, corpus: Corpus) -> pl.DataFrame:
    """Name each roll call of the training period, with its result and source."""
    named = view.agenda.lazy().with_columns(
        pl.col("date").cast(pl.String), title=pl.coalesce("short_title", "title", "subject")
    )
    held = corpus.rollcalls.select("rollcall_id", "passed", "source")
    return named.select(_NAMED).join(held, on="rollcall_id", how="left", maintain_order="left").collect()


def votes_on(view: View, similar: pl.DataFrame, column: int) -> list[dict[str, Any]]:
    """How one member voted on the similar bills; None where they were not seated."""
    cast = [CLASSES[choice] if choice >= 0 else None for choice in view.choices[similar["row"].to_numpy(), column]]
    return similar.drop("row").with_columns(vote=pl.Series(cast, dtype=pl.String)).to_dicts()
