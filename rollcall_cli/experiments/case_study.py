"""The paper's case study: which reading of its graph gives ten members the numbers of neighbours that it prints."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.data.as_of import build_view, reveal
from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.periods import choose_period
from rollcall_cli.data.vocabulary import YEA
from rollcall_cli.errors import RollcallError
from rollcall_cli.evaluation.published import CASE_STUDY, CASE_STUDY_YEAR
from rollcall_cli.graphs.influence import agreement, agreement_counts
from rollcall_cli.options import InfluenceOptions, SplitOptions

AS_PRINTED = "same choice"


def has_case_study(corpus: Corpus) -> bool:
    """Whether all ten members voted in the case study's year."""
    held = corpus.rollcalls.filter(pl.col("date").dt.year() == CASE_STUDY_YEAR).select("rollcall_id").collect()
    ballots = corpus.ballots.select(pl.col("rollcall_id", "member_id").cast(pl.String))
    theirs = ballots.filter(pl.col("member_id").is_in(list(CASE_STUDY))).join(held.lazy(), "rollcall_id")
    return theirs.collect()["member_id"].n_unique() == len(CASE_STUDY)


def readings_of_agreement(choices: np.ndarray) -> dict[str, np.ndarray]:
    """Return each pair's agreement in percent, by three ways of counting it."""
    same, shared = agreement_counts(choices)
    yea, seated = (choices == YEA).astype(np.float32), (choices >= 0).astype(np.float32)
    both = yea.T @ yea
    either = yea.T @ seated + seated.T @ yea - both
    return {
        AS_PRINTED: agreement(same, shared),
        "both yea": agreement(both, shared),
        "both yea, of either yea": agreement(both, either),
    }


def closest_threshold(alike: np.ndarray, wanted: np.ndarray) -> int:
    """Return the whole n at which the rows of `alike` have numbers of neighbours nearest to `wanted`."""
    return min(range(100), key=lambda n: np.abs((alike > n).sum(axis=1) - wanted).sum())


def neighbors_table(corpus: Corpus, split: SplitOptions, graph: InfluenceOptions) -> dict[str, Any]:
    """Count the ten members' neighbours in the graph as printed, then in each reading at its best n, closest first."""
    if not has_case_study(corpus):
        raise RollcallError(
            f"The case study is of ten members of the US House in {CASE_STUDY_YEAR}, by their Bioguide ids. "
            "Ingest the House of that year and the four before it."
        )
    view = build_view(corpus, choose_period(corpus, replace(split, test_year=CASE_STUDY_YEAR)), split.seed)
    choices, members = reveal(corpus, view), view.columns(pl.Series(list(CASE_STUDY)))
    wanted = np.array([neighbors for _, neighbors in CASE_STUDY.values()])

    def reading(name: str, alike: np.ndarray, n: float, sees_future: bool) -> dict[str, Any]:
        neighbors = (alike[members] > n).sum(axis=1)
        found = {"neighbors": neighbors.tolist(), "mean_error": float(np.abs(neighbors - wanted).mean())}
        return {"agreement": name, "n": n, "sees_future": sees_future} | found

    past = readings_of_agreement(choices[view.training])
    with_test_year = readings_of_agreement(choices[np.concatenate([view.training, view.test])])
    fitted = [
        reading(name, alike, closest_threshold(alike[members], wanted), sees_future)
        for sees_future, readings in ((False, past), (True, with_test_year))
        for name, alike in readings.items()
    ]
    fitted.sort(key=lambda found: found["mean_error"])
    return {
        "title": f"Neighbours in the case study of {CASE_STUDY_YEAR}",
        "members": [name for name, _ in CASE_STUDY.values()],
        "published": wanted.tolist(),
        "readings": [reading(AS_PRINTED, past[AS_PRINTED], graph.n, False), *fitted],
    }
