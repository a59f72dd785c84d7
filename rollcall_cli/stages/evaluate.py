"""`evaluate`: turn the ranking and the shares into ballots, and score them against what happened."""

from dataclasses import replace
from typing import Any

import msgspec
import numpy as np
import polars as pl

from rollcall_cli.data.as_of import reveal
from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.known import KnownMatrices
from rollcall_cli.data.view import View
from rollcall_cli.data.vocabulary import CLASSES
from rollcall_cli.errors import RollcallError
from rollcall_cli.evaluation import ballot_scores, whip_scores
from rollcall_cli.models.cuts import cut_order
from rollcall_cli.models.protocol import Ranking
from rollcall_cli.options import EvaluateOptions
from rollcall_cli.stages.common.ballot_tables import ballot_table, ranking_of
from rollcall_cli.stages.common.corpus_and_view import load_corpus, load_view
from rollcall_cli.workspace.engine import Job


def build(job: Job[EvaluateOptions]) -> dict[str, Any]:
    view, corpus = load_view(job.inputs["split"]), load_corpus(job.inputs["ingest"])
    known = _known(job)
    ranking, shares, cut = _decode(job, view)
    actual = reveal(corpus, view)[view.test]
    job.out.table("predictions", ballot_table(view, ranking))

    baselines = ballot_scores.baseline_rankings(view)
    rankings = {"model": ranking} | baselines
    if job.options.against:
        rankings["against"] = _read(job.options.against, view)
    totals = pl.concat(
        [shares, ballot_scores.totals_by_rollcall(actual, rankings), _results(corpus, view)], how="horizontal"
    )
    job.out.table("rollcalls", totals)
    tallies = whip_scores.tally_table(view, shares)
    job.out.table("tallies", tallies)
    counts = {"model": (ranking, tallies)} | whip_scores.baseline_counts(view, totals["base_rate"][0], known)
    whip = pl.concat(
        whip_scores.whip_table(view, actual, totals["passed"], *count, known).with_columns(model=pl.lit(name))
        for name, count in counts.items()
    )
    job.out.table("whip", whip)
    rivals = {name: ballot_scores.score(actual, rival) for name, rival in rankings.items() if name != "model"}
    headlines = {name: {key: scores[key] for key in ballot_scores.HEADLINE} for name, scores in rivals.items()}
    if "against" in headlines and not _follows_from_ballots(shares, ranking, actual >= 0):
        # A file of ballots has no shares of its own, so its error in them would be of another kind than the model's.
        headlines["against"] |= {"shares_mse": None, "tally_mae": None}
    swapped = [stage for stage, artifact in job.inputs.items() if artifact.parameters.get("source")]
    model = job.inputs["train"].parameters["model"] if "train" in job.inputs and "rank" not in swapped else "your own"
    return {
        # The label is part of the model's name, so that no table or page can show such figures without it.
        "model": model + " (oracle)" * _is_oracle(job) + " (conditional)" * bool(known),
        "oracle": _is_oracle(job),
        "conditional": bool(known),
        "told": known and {"positions": int((known.positions >= 0).sum()), "ballots": int(known.pinned.sum())},
        "swapped": sorted(swapped),
        "cut": cut,
        "split": msgspec.to_builtins(view.period),
        "rollcalls": len(actual),
        "ballots": int((actual >= 0).sum()),
        **ballot_scores.score(actual, ranking, shares.select(CLASSES).to_numpy()),
        **ballot_scores.tally_scores(totals),
        "whip": whip_scores.pooled(whip),
        "baselines": {name: headlines[name] for name in baselines},
        "against": headlines.get("against"),
        "differences": ballot_scores.differences(totals),
        "slices": ballot_scores.slice_scores(view, actual, rankings),
    }


def _follows_from_ballots(shares: pl.DataFrame, ranking: Ranking, seated: np.ndarray) -> bool:
    """Whether the model's shares are just what its ballots add up to, as those of a predictions file are."""
    return np.allclose(
        shares.select(CLASSES).to_numpy(), ballot_scores.implied_shares(ranking, seated), rtol=0, atol=1e-5
    )


def _known(job: Job[EvaluateOptions]) -> KnownMatrices | None:
    """Return what the forecasts were told, which must be the same for the ballots and for the tallies."""
    stages = [job.inputs[name] for name in ("rank", "ratio") if name in job.inputs]
    told = {
        (*stage.manifest.recipe.files, stage.parameters.get("pins_are")) if stage.parameters.get("known") else None
        for stage in stages
    }
    if len(told) > 1:
        raise RollcallError("rank and ratio were not told the same. Run both with the same --known, or both without.")
    if not any(told):
        return None
    stored = job.inputs["rank"].arrays("known")
    # Scoring asks only who was told, so leans are not stored apart.
    return KnownMatrices(stored["positions"], stored["pins"], stored["absent"], np.zeros_like(stored["absent"]))


def _is_oracle(job: Job[EvaluateOptions]) -> bool:
    return "ratio" in job.inputs and bool(job.inputs["ratio"].parameters.get("oracle"))


def _decode(job: Job[EvaluateOptions], view: View) -> tuple[Ranking, pl.DataFrame, str | None]:
    """Return the ballots and the shares, and the cut if one was used."""
    seated = view.seated[view.test]
    if job.options.source:
        ranking = _read(job.options.source, view)
        implied = pl.DataFrame(ballot_scores.implied_shares(ranking, seated), CLASSES, orient="row")
        return ranking, view.agenda[view.test].select("rollcall_id").hstack(implied), None
    ranking, shares = (
        ranking_of(view, job.inputs["rank"].table("ranking")),
        job.inputs["ratio"].table("shares"),
    )
    # A model's own chances decide, unless the user has brought other shares to cut its order at.
    own_shares = job.inputs["ratio"].parameters["source"] and not job.inputs["rank"].parameters["source"]
    if ranking.probabilities is None or own_shares or _is_oracle(job):
        predicted = cut_order(ranking.preference, seated, shares.select(CLASSES).to_numpy(), job.options.cut)
        return Ranking(ranking.preference, predicted=predicted), shares, job.options.cut
    if ranking.predicted is None:
        ranking = replace(ranking, predicted=ranking.probabilities.argmax(axis=-1))
    return ranking, shares, None


def _results(corpus: Corpus, view: View) -> pl.DataFrame:
    """Return whether each test roll call passed, and the share that passed in training."""
    recorded = corpus.rollcalls.select("rollcall_id", "passed").collect()
    passed = view.agenda.select("rollcall_id").join(recorded, "rollcall_id", "left", maintain_order="left")["passed"]
    base_rate = pl.lit(passed.gather(view.training).mean(), pl.Float64)
    return passed.gather(view.test).to_frame().with_columns(base_rate=base_rate)


def _read(path: str, view: View) -> Ranking:
    from rollcall_cli.sources.formats.ballot_cells import parse_choices
    from rollcall_cli.stages.common.user_table import UserTable

    table = UserTable.read(path, ("rollcall_id", "member_id", "predicted"))
    choice = parse_choices(table.rows, "predicted", table.path).cast(pl.String)
    table.refuse(np.asarray(choice.is_null()), ["predicted"], f"is not one of {', '.join(CLASSES)}. Correct it")
    return table.ranking(view, predicted=choice.replace(["present", "absent"], "not_voting"))
