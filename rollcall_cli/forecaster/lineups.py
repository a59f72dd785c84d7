"""How the parties line up in a chamber where three or more take sides.

Trees forecast each party's share of yeas and of abstentions. Then the chamber's earlier line-ups are weighted so that
they average to those forecasts. Parties therefore move together, and abstain, only in ways that they really have.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import special

from rollcall_cli.data.view import positions
from rollcall_cli.forecaster.analogues import Analogues
from rollcall_cli.forecaster.evidence import Evidence, Features
from rollcall_cli.forecaster.history import quadrants_of
from rollcall_cli.forecaster.learners import Trees, logit
from rollcall_cli.forecaster.precedents import Precedents, families, from_arc, to_arc
from rollcall_cli.forecaster.settings import ForecasterSettings
from rollcall_cli.forecaster.support import recency

_NEWTON_STEPS = 12
_LONGEST_STEP = 2.0  # A step changes no line-up's log weight by much more than this many standard deviations.
_NEGLIGIBLE = 1e-6  # Line-ups with less weight than this are left out.
_IMAGINED_VOTES = 0.5  # So many votes that say nothing are added to a party's record, to steady a short one.


@dataclass(frozen=True)
class Lineups:
    """Forecasts for some roll calls. The arrays go by roll call and group."""

    shares: np.ndarray  # Yeas, of the yeas and nays.
    abstaining: np.ndarray  # Abstentions, of the members who are there.
    model: Features
    settings: ForecasterSettings

    def ways(self, index: int, precedents: Analogues, doubt: float) -> Analogues:
        """`precedents` has ways in every quadrant. A few of them are kept, so that no line-up is ruled out."""
        model, settings = self.model, self.settings
        distance = ((model["forecast"] - self.shares[index]) ** 2).mean(axis=1)
        near = np.exp(-(distance - distance.min()) / settings.lineups_reach**2) * model["recency"]
        kept = settings.lineups_unseen
        arcs = np.vstack([model["arcs"], precedents.arcs])
        abstaining = np.vstack([model["abstaining"], np.tile(self.abstaining[index], (len(precedents.arcs), 1))])
        weights = np.concatenate([(1 - kept) * near / near.sum(), kept * precedents.weights])
        gaps = [(1 - abstaining) * (from_arc(arcs) - self.shares[index]), abstaining - self.abstaining[index]]
        weights = tilted(weights, np.hstack(gaps), settings.lineups_slack)
        unlike = doubt * settings.doubt_of_sides
        weights *= 1 - unlike
        weights[: len(near)] += unlike * model["recency"] / model["recency"].sum()
        used = (weights > _NEGLIGIBLE) | (np.arange(len(arcs)) >= len(near))
        return Analogues(arcs[used], weights[used] / weights[used].sum(), quadrants_of(arcs[used]), abstaining[used])

    def with_abstentions(self, ways: Analogues) -> Analogues:
        """Give ways that have none the abstentions of the nearest earlier line-up."""
        if ways.abstaining is not None:
            return ways
        seen = self.model["arcs"][::-1]
        nearest = ((seen**2).sum(axis=1) - 2 * ways.arcs @ seen.T).argmin(axis=1)
        return Analogues(ways.arcs, ways.weights, ways.quadrant, self.model["abstaining"][::-1][nearest])


def tilted(weights: np.ndarray, gaps: np.ndarray, slack: float) -> np.ndarray:
    """Change `weights` as little as it takes for each column of `gaps` to average nearly 0.

    The result is w exp(G t), where t minimises log sum(w exp(G t)) + slack |t|² / 2. It is found by Newton's method.
    """
    start, tilt = np.log(weights + 1e-300), np.zeros(gaps.shape[1])
    for _ in range(_NEWTON_STEPS):
        weights = special.softmax(start + gaps @ tilt)
        mean = weights @ gaps
        curvature = (gaps.T * weights) @ gaps - np.outer(mean, mean) + slack * np.eye(len(tilt))
        step = np.linalg.solve(curvature, mean + slack * tilt)
        tilt -= step / max(1, np.sqrt(step @ curvature @ step), np.abs(gaps @ step).std() / _LONGEST_STEP)
    return special.softmax(start + gaps @ tilt)


def fit_lineups(evidence: Evidence, precedents: Precedents) -> Features:
    history, settings = evidence.history, evidence.settings
    if not history.lines.many_sided:
        return {}
    # The oldest roll calls of a long history have no forecast from precedents to learn from.
    recalled = np.isin(evidence.rows, np.concatenate([rows for _, rows in families(evidence)]))
    features, fresh = _features(evidence, precedents), recency(evidence) * recalled
    there = history.sizes[evidence.rows] / history.sizes[evidence.rows].mean() * fresh[:, None]

    def fit(target: np.ndarray, level: np.ndarray, weights: np.ndarray) -> Trees:
        return Trees.fit(
            features, target.ravel(), lambda _: level, weights.ravel(), [settings.lineup_trees], seed=settings.seed,
            eta=settings.lineup_rate, max_depth=settings.lineup_depth, min_child_weight=settings.lineup_leaf,
            reg_lambda=settings.lineup_penalty, subsample=0.7, colsample_bynode=0.4,
        )  # fmt: skip

    shares = fit(history.shares, _level(features, "share"), there * (1 - history.abstaining))
    abstaining = fit(history.abstaining, _level(features, "abstaining"), there)
    kept = np.flatnonzero(recalled)[-settings.lineups_kept :]
    return {
        "share_trees": shares.saved,
        "abstaining_trees": abstaining.saved,
        "arcs": to_arc(history.shares[kept]),
        "abstaining": history.abstaining[kept],
        "forecast": precedents.shares[kept].clip(0, 1),
        "recency": fresh[kept],
    }


def forecast_lineups(evidence: Evidence, precedents: Precedents, model: Features) -> Lineups | None:
    if not model:
        return None
    features = _features(evidence, precedents)
    shares, abstaining = (
        special.expit(_level(features, name) + Trees(model[f"{name}_trees"]).shifts(features))
        for name in ("share", "abstaining")
    )
    shape = precedents.shares.shape
    return Lineups(shares.reshape(shape), abstaining.reshape(shape), model, evidence.settings)


def _level(features: Features, name: str) -> np.ndarray:
    """The log odds that the trees correct."""
    return logit(features["share"], 0.04) if name == "share" else logit(features["abstaining"])


def _features(evidence: Evidence, precedents: Precedents) -> Features:
    """Return a value for each roll call and group, one roll call after another."""
    shape = precedents.shares.shape
    return {name: np.broadcast_to(values, shape).ravel() for name, values in _describe(evidence, precedents)}


def _describe(evidence: Evidence, precedents: Precedents) -> Iterator[tuple[str, np.ndarray]]:
    history, rows, settings, shares = evidence.history, evidence.rows, evidence.settings, precedents.shares
    sizes, named = history.sizes[rows], history.named_groups[rows] * evidence.uses("sponsors")
    yield "share", shares
    yield "rest_share", history.rest(shares, rows)
    yield "spread_of_shares", shares.std(axis=1, keepdims=True)
    yield "seats", sizes / sizes.sum(axis=1, keepdims=True)
    yield "kind", history.kind[rows, None]
    yield "on_bill", evidence.view.agenda["bill_id"].is_not_null().to_numpy()[rows, None]
    yield "named", named
    yield "named_for", named.clip(0).sum(axis=1, keepdims=True)
    yield "named_against", (-named).clip(0).sum(axis=1, keepdims=True)
    for group in range(history.groups):
        yield f"is_{group}", np.arange(history.groups) == group
        yield f"share_{group}", shares[:, [group]]
    if not evidence.uses("history"):
        yield "abstaining", np.full(1, history.abstaining[: evidence.view.n_train].mean())
        return

    government = evidence.government
    governs = government.members[rows]
    yield "winning", government.winning[rows]
    yield "governs", governs
    yield "government_unity", government.unity[rows, None]
    yield "government_named", (named * governs).sum(axis=1, keepdims=True)
    own_side = sizes[:, None] * (governs[:, :, None] == governs[:, None])
    yield "side_share", (own_side * shares[:, None]).sum(axis=2) / np.maximum(own_side.sum(axis=2), 1)

    def record(values: np.ndarray, half_life: float, *keys: np.ndarray) -> np.ndarray:
        sums = history.sums(np.column_stack([values, np.ones(len(values))]), rows, half_life, *keys)
        return np.where(sums[:, -1:] > 0, sums[:, :-1] / (sums[:, -1:] + _IMAGINED_VOTES), np.nan)

    leaning, measure = history.shares - 0.5, evidence.view.measure
    lately = np.nan_to_num(record(history.abstaining, settings.recent_days))
    strongest = np.abs(history.named_groups) * evidence.uses("sponsors")
    moved_by = np.where(strongest.any(axis=1), strongest.argmax(axis=1), history.groups)
    alike = history.sums(
        np.column_stack([history.abstaining, np.ones(len(leaning))]), rows, settings.habit_days, moved_by
    )
    # A party abstains more on some parties' motions than on others'.
    yield (
        "abstaining",
        (alike[:, :-1] + settings.abstention_votes * lately) / (alike[:, -1:] + settings.abstention_votes),
    )
    yield "abstaining_lately", lately
    yield "abstaining_on_measure", record(history.abstaining, settings.habit_days, measure)
    yield "lately", record(leaning, settings.recent_days)
    yield "on_measure", record(leaning, settings.habit_days, measure)
    yield "on_wording", record(leaning, settings.habit_days, _wordings(evidence))
    yield "wording_on_measure", record(leaning, settings.habit_days, _wordings(evidence), measure)
    if not evidence.uses("sponsors"):
        return

    # How each group has followed those who are named now, whichever of yes and no was theirs at the time.
    signs = history.named_groups[history.held]
    followed = np.concatenate([signs[:, :, None] * leaning[:, None], np.abs(signs)[:, :, None]], axis=2)
    for name, half_life, keys in (
        ("follows", settings.habit_days, ()),
        ("follows_lately", settings.government_days, ()),
        ("follows_on_measure", settings.habit_days, (measure,)),
    ):
        sums = history.sums(followed, rows, half_life, *keys)
        following, seen = sums[..., :-1] / (sums[..., -1:] + _IMAGINED_VOTES), np.abs(named) * (sums[..., -1] > 0)
        pull = np.einsum("rn,rng->rg", named, following) / np.maximum(seen.sum(axis=1, keepdims=True), 1)
        yield name, np.where(seen.any(axis=1, keepdims=True), pull, np.nan)
    mover = np.abs(history.named).argmax(axis=1)
    side = np.sign(history.named[np.arange(len(mover)), mover])[:, None]
    mover = np.where(side[:, 0] != 0, mover, -1)
    yield "follows_mover", side[rows] * record(side[history.held] * leaning, settings.habit_days, mover)


def _wordings(evidence: Evidence) -> np.ndarray:
    """Number the roll calls by what their yes and their no are said to mean."""
    both = pl.concat_str("question", "meaning_no", separator="|", ignore_nulls=True).str.to_lowercase()
    wordings = evidence.view.agenda.select(both).to_series()
    return positions(wordings, wordings.unique(maintain_order=True))
