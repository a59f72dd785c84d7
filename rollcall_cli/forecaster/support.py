"""The first level: how many of each group will vote yea, as the outcomes of earlier roll calls with a weight each.

Every forecast that these are matched by was made from the days before its vote, by the rules that
forecast a new one. So the spread of their outcomes is an honest measure of a new forecast's error.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from rollcall_cli.forecaster.analogues import Analogues
from rollcall_cli.forecaster.doubt import doubt_of
from rollcall_cli.forecaster.evidence import Evidence, Features
from rollcall_cli.forecaster.history import DIRECTIONS, KIND, QUADRANTS, History
from rollcall_cli.forecaster.learners import Arrays, Trees, logit
from rollcall_cli.forecaster.precedents import Precedents, to_arc
from rollcall_cli.forecaster.settings import ForecasterSettings

ABSENCE_LEVELS = 20
_NORMAL_LEVELS = special.ndtri((np.arange(ABSENCE_LEVELS) + 0.5) / ABSENCE_LEVELS)
_BORROWED = 400  # A quadrant with too few roll calls borrows so many of the latest from the others.
_USUAL_TURNOUTS = 3  # So many close votes with the usual turnout are imagined, to steady a small sample.


@dataclass(frozen=True)
class Support:
    """Forecasts for some roll calls."""

    chances: np.ndarray  # There is a chance for each quadrant.
    precedents: Precedents
    absence: np.ndarray  # This is the share absent, at ABSENCE_LEVELS equally likely levels.
    absence_if_close: np.ndarray  # The share of those absences that remain if the vote is close.
    on_amendment: np.ndarray
    model: Arrays
    settings: ForecasterSettings
    doubt: np.ndarray  # From 0 to 1; see `doubt.py`.

    def analogues(self, index: int) -> Analogues:
        parts = [self._in_quadrant(index, quadrant) for quadrant in range(QUADRANTS)]
        arcs, weights = (np.concatenate(part) for part in zip(*parts, strict=True))
        return Analogues(arcs, weights, np.repeat(np.arange(QUADRANTS), [len(part[1]) for part in parts]))

    def _in_quadrant(self, index: int, quadrant: int) -> tuple[np.ndarray, np.ndarray]:
        model, expected = self.model, self.precedents.arcs[index, quadrant]
        rows = np.flatnonzero(model["quadrant"] == quadrant)
        # The other quadrants then say how united each group tends to be.
        if len(rows) < self.settings.fewest_analogues:
            rows = np.arange(len(model["quadrant"]))[-_BORROWED:]
        mirrored = np.zeros(model["arcs"][rows].shape, bool)
        mirrored[:, :2] = DIRECTIONS[model["quadrant"][rows]] != DIRECTIONS[quadrant]
        arcs, forecast = (np.where(mirrored, 1 - model[name][rows], model[name][rows]) for name in ("arcs", "forecast"))
        context = _context(self.precedents.quadrants[[index], quadrant], self.on_amendment[[index]])
        distance = ((forecast - expected) ** 2).sum(axis=1) + ((model["context"][rows] - context) ** 2).sum(axis=1)
        reach = (
            np.sort(distance)[min(int(self.settings.analogues_reach * np.sqrt(len(rows))) + 3, len(rows) - 1)] + 1e-6
        )
        near = distance < 5 * reach  # Further ones would weigh under a hundredth.
        weights = np.exp(-distance[near] / reach) * model["recency"][rows[near]]
        weights /= weights.sum()
        alike = (arcs[near] + self.settings.analogues_corrected * (expected - weights @ forecast[near])).clip(0, 1)
        if unlike := self.doubt[index] * self.settings.doubt_of_likeness:
            # What made votes alike may no longer hold, so any vote that went this way could be the precedent.
            fresh = model["recency"][rows]
            arcs, weights = np.vstack([alike, arcs]), np.append((1 - unlike) * weights, unlike * fresh / fresh.sum())
        else:
            arcs = alike
        arcs[:, :2] = np.where(DIRECTIONS[quadrant], arcs[:, :2].clip(0.501), arcs[:, :2].clip(max=0.499))
        return arcs, weights * self.chances[index, quadrant]


def recency(evidence: Evidence) -> np.ndarray:
    days = evidence.view.days[evidence.rows]
    weights = 0.5 ** ((days.max() - days) / evidence.settings.half_life_days)
    return weights / weights.mean()


def features_of(facts: Features, precedents: Precedents) -> Features:
    described = facts | {f"precedents_share_{group}": values for group, values in enumerate(precedents.shares.T)}
    return described | {f"precedents_quadrant_{place}": values for place, values in enumerate(precedents.quadrants.T)}


def fit_support(evidence: Evidence, features: Features, precedents: Precedents) -> Arrays:
    history, rows, settings = evidence.history, evidence.rows, evidence.settings
    weights, quadrant = recency(evidence), history.quadrant
    calibration = _calibrate(precedents.quadrants, quadrant, weights)
    common = {"seed": settings.seed, "eta": settings.support_rate, "subsample": 0.7, "min_child_weight": 2}
    trees = Trees.fit(
        features, quadrant, lambda _: _margins(precedents.quadrants, calibration) / 2, weights,
        [settings.support_trees], objective="multi:softprob", num_class=QUADRANTS, max_depth=settings.support_depth,
        reg_lambda=5, colsample_bynode=0.15, **common,
    )  # fmt: skip
    usual = logit(np.average(history.absence, weights=weights))
    absence = Trees.fit(
        features, history.absence, lambda shifts: shifts + usual, weights, [settings.support_trees],
        max_depth=settings.absence_depth, reg_lambda=3, colsample_bynode=0.4, **common,
    )  # fmt: skip
    ratios = history.absence / special.expit(usual + absence.shifts(features))
    levels = np.quantile(ratios, (np.arange(ABSENCE_LEVELS * 10) + 0.5) / ABSENCE_LEVELS / 10)
    return {
        "calibration": calibration,
        "boosted": trees.saved,
        "absence": absence.saved,
        "usual_absence": usual,
        "absence_levels": levels.reshape(ABSENCE_LEVELS, -1).mean(axis=1),
        "absence_if_close": _absence_if_close(history, settings.close_margin),
        "quadrant": quadrant,
        "arcs": to_arc(history.shares),
        "forecast": precedents.arcs[rows, quadrant],
        "context": _context(precedents.quadrants[rows, quadrant], history.on_amendment[rows]),
        "recency": weights,
    }


def apply_support(evidence: Evidence, features: Features, precedents: Precedents, model: Arrays) -> Support:
    margins = _margins(precedents.quadrants, model["calibration"])
    boosted = margins / 2 + Trees(model["boosted"]).shifts(features).reshape(margins.shape)
    chances = special.softmax((margins + boosted) / 2, axis=1) + evidence.settings.unseen_outcome / (
        len(model["quadrant"]) + 1
    )
    absence = special.expit(model["usual_absence"] + Trees(model["absence"]).shifts(features))
    doubt, ratios = doubt_of(evidence), model["absence_levels"]
    usual = np.bincount(model["quadrant"], model["recency"], QUADRANTS) + 1
    chances /= chances.sum(axis=1, keepdims=True)
    chances += doubt[:, None] * evidence.settings.doubt_of_sides * (usual / usual.sum() - chances)
    stretched = ratios * np.exp(np.outer(doubt * evidence.settings.doubt_of_absence, _NORMAL_LEVELS))
    stretched *= ratios.mean() / stretched.mean(axis=1, keepdims=True).clip(1e-12)
    levels = (absence[:, None] * stretched).clip(1e-4, 0.9)
    if_close = model["absence_if_close"][_is_final(evidence.history)[evidence.rows].astype(int)]
    on_amendment = evidence.history.on_amendment[evidence.rows]
    return Support(
        chances,
        precedents,
        levels,
        if_close,
        on_amendment,
        model,
        evidence.settings,
        doubt,
    )


def _is_final(history: History) -> np.ndarray:
    return (history.base_kind == KIND["final"]) & ~history.on_amendment


def _absence_if_close(history: History, margin: float) -> np.ndarray:
    """Return absence on close votes as a share of the usual: for other motions, and then for final votes."""
    gap = np.abs(history.overall - history.view.threshold[history.held])
    close, final = gap <= margin + 1 / np.maximum(history.voted.sum(axis=1), 1), _is_final(history)[history.held]
    ratios = []
    for among in (~final, final):
        usual = (history.absence[among].sum() + 1e-9) / (among.sum() + 1e-9)
        seen = history.absence[among & close] / usual
        ratios.append((seen.sum() + _USUAL_TURNOUTS) / (len(seen) + _USUAL_TURNOUTS))
    return np.minimum(ratios, 1)


def _context(chance: np.ndarray, on_amendment: np.ndarray) -> np.ndarray:
    """A vote that goes a surprising way tends to be a close one, and amendments divide parties as bills do not."""
    return np.column_stack([0.15 * chance, 0.05 * on_amendment])


def _margins(rough: np.ndarray, calibration: np.ndarray) -> np.ndarray:
    rough = rough.clip(0, 1)
    return (1 + calibration[0]) * np.log(rough + 0.05) + calibration[1] * rough + calibration[2:]


def _calibrate(rough: np.ndarray, quadrant: np.ndarray, weights: np.ndarray) -> np.ndarray:
    from scipy.optimize import minimize

    def loss(calibration: np.ndarray) -> float:
        chances = special.log_softmax(_margins(rough.astype(float), calibration), axis=1)
        return calibration @ calibration / 2 - weights @ chances[np.arange(len(rough)), quadrant]

    return minimize(loss, np.zeros(2 + QUADRANTS)).x
