"""Scoring forecasts as whip counts: how many yeas, who breaks ranks, and whether it passes."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.data.known import POSITIONS, KnownMatrices
from rollcall_cli.data.view import View
from rollcall_cli.data.vocabulary import NAY, NOT_VOTING, YEA
from rollcall_cli.evaluation.labels import WHIP_SCORES
from rollcall_cli.evaluation.slices import defections
from rollcall_cli.models.baselines import BASELINES
from rollcall_cli.models.protocol import Inputs, Ranking
from rollcall_cli.options import TrainOptions
from rollcall_cli.progress import SILENT

TALLY = ("expected_yeas", "low", "high", "p_pass")
KINDS = ("passage", "suspension", "amendment", "other")
_KIND_OF = dict.fromkeys(("rule", "concur", "conference-report"), "passage") | {kind: kind for kind in KINDS}
_FEWEST_DEFECTORS = 3


def whip_table(
    view: View,
    actual: np.ndarray,
    passed: pl.Series,
    ranking: Ranking,
    tallies: pl.DataFrame,
    known: KnownMatrices | None,
) -> pl.DataFrame:
    """Score each test roll call. Members who were told count in the tally alone.

    The interval score is the width of the 90% interval, plus 20 times the yeas by which it missed.
    """
    voters = ((actual == YEA) | (actual == NAY)) & (~known.pinned if known else True)
    if ranking.probabilities is None:
        # A file without probabilities does not order the members, so its yeas are ranked above the rest.
        lean, losses = ranking.preference + np.asarray(ranking.predicted == YEA), np.full(len(actual), np.nan)
    else:
        p_yea, p_nay = (ranking.probabilities[..., side].astype(np.float64) for side in (YEA, NAY))
        lean = np.divide(p_yea, p_yea + p_nay, out=np.full(p_yea.shape, 0.5), where=p_yea + p_nay > 0)
        loss = -np.log(np.maximum(np.where(actual == YEA, lean, 1 - lean), 1e-15))
        losses = np.where(voters.any(axis=1), (loss * voters).sum(axis=1) / np.maximum(voters.sum(axis=1), 1), np.nan)
    hits = [
        [
            share
            for party in np.unique(parties[voted])
            if (share := defector_hits(chances[voted & (parties == party)], yeas[voted & (parties == party)]))
            is not None
        ]
        for chances, yeas, voted, parties in zip(lean, actual == YEA, voters, view.party[view.test], strict=True)
    ]
    yeas, low, high = pl.lit(pl.Series((actual == YEA).sum(axis=1))), pl.col("low"), pl.col("high")
    return tallies.select(
        "rollcall_id",
        kind=view.agenda["motion"].gather(view.test).cast(pl.String).replace_strict(_KIND_OF, default="other"),
        tally_error=(pl.col("expected_yeas") - yeas).abs(),
        width=(high - low).cast(pl.Float64),
        coverage=yeas.is_between(low, high).cast(pl.Float64),
        interval_score=(high - low + 20 * pl.max_horizontal(low - yeas, yeas - high, 0)).cast(pl.Float64),
        defector_hits=pl.Series(hits, dtype=pl.List(pl.Float64)),
        log_loss=pl.Series(losses).fill_nan(None),
        pass_brier=(pl.col("p_pass") - pl.lit(passed).cast(pl.Float64)) ** 2,
    )


def defector_hits(lean: np.ndarray, yea: np.ndarray) -> float | None:
    """Where k of a party's voters broke ranks, return the share of them among the k thought likeliest to.

    None unless k is at least three and at most a third. Members tied at the cut share its places.
    """
    broke, suspicion = (yea, lean) if 2 * yea.sum() < len(yea) else (~yea, -lean)
    if not _FEWEST_DEFECTORS <= (k := int(broke.sum())) <= len(broke) / 3:
        return None
    cut = np.sort(suspicion)[-k]
    above = suspicion > cut
    return float(broke[above].sum() + (k - above.sum()) * broke[suspicion == cut].mean()) / k


def tally_table(view: View, shares: pl.DataFrame) -> pl.DataFrame:
    """Return `rollcall_id` and TALLY. A model that gives no interval or chance of passing has nulls."""
    given = {"expected_yeas": pl.col("yea") * pl.lit(pl.Series(view.seated[view.test].sum(axis=1)))}
    given |= {name: pl.col(name) for name in TALLY if name in shares.columns}
    kinds = zip(TALLY, (pl.Float64, pl.Int64, pl.Int64, pl.Float64), strict=True)
    return shares.select("rollcall_id", **{name: given.get(name, pl.lit(None)).cast(kind) for name, kind in kinds})


def baseline_counts(
    view: View, pass_rate: float | None, known: KnownMatrices | None
) -> dict[str, tuple[Ranking, pl.DataFrame]]:
    """Count by each rule. Its interval holds 90% of its errors in training, and votes pass at their rate there."""
    ids, seated = view.agenda[view.test].select("rollcall_id"), view.seated[view.test]
    counts = {}
    for name, rule in BASELINES.items():
        fit = rule.fit(Inputs(view), TrainOptions(), SILENT)
        expected = (fit.arrays["rates"][:, YEA][rule.cases(view)[0]] * view.seated).sum(axis=1)
        errors = (view.choices[view.training] == YEA).sum(axis=1) - expected[view.training]
        low, high = (expected[view.test] + np.quantile(errors, [[0.05], [0.95]])).round().clip(0, seated.sum(axis=1))
        tallies = ids.with_columns(expected_yeas=expected[view.test], low=low, high=high, p_pass=pl.lit(pass_rate))
        counts[name] = rule.rank(Inputs(view), fit), tally_table(view, tallies)
    if known:
        told = _as_told(view, counts["party-rule"][0], known)
        expected = (np.asarray(told.probabilities)[..., YEA] * seated).sum(axis=1)
        counts["as-told"] = told, tally_table(view, ids.with_columns(expected_yeas=expected))
    return counts


def _as_told(view: View, party_rule: Ranking, known: KnownMatrices) -> Ranking:
    """The party rule, overruled by what is told. Members follow their party's position as often as in training."""
    voted = (view.choices == YEA) | (view.choices == NAY)
    straying = (defections(view.choices, view.party[: view.n_train], len(view.parties)).sum() + 1) / (voted.sum() + 2)
    follows = np.array([{"yea": 1 - straying, "nay": straying, "split": 0.5}[name] for name in POSITIONS])
    chances = np.array(party_rule.probabilities, np.float64)
    position = np.take_along_axis(known.positions, np.maximum(view.party[view.test], 0), axis=1)
    lean = np.where(position >= 0, follows[position], chances[..., YEA] / (1 - chances[..., NOT_VOTING]))
    lean = np.where(np.isnan(known.pins), lean, known.pins)
    votes = np.where(known.pinned, ~known.absent, 1 - chances[..., NOT_VOTING])
    chances[..., YEA], chances[..., NAY], chances[..., NOT_VOTING] = votes * lean, votes * (1 - lean), 1 - votes
    return replace(party_rule, probabilities=chances)


def pooled(table: pl.DataFrame) -> dict[str, Any]:
    """Return the means over roll calls, overall and by kind, of a table whose `model` is "model" or a baseline."""

    def means(rows: pl.DataFrame) -> dict[str, Any]:
        scores = (pl.col(name).explode() if name == "defector_hits" else pl.col(name) for name in WHIP_SCORES)
        return rows.select(pl.len().alias("rollcalls"), *(score.mean() for score in scores)).row(0, named=True)

    by_model = {
        model: means(rows) | {"kinds": {k: means(rows.filter(kind=k)) for k in KINDS if k in rows["kind"]}}
        for (model,), rows in table.group_by("model", maintain_order=True)
    }
    return by_model.pop("model") | {"baselines": by_model}
