"""The first level: each group's support for a roll call, from three learners averaged in log odds."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from rollcall_cli.models.forecaster import learners
from rollcall_cli.models.forecaster.evidence import Evidence
from rollcall_cli.models.forecaster.learners import Arrays
from rollcall_cli.models.forecaster.ledger import KINDS, Ledger
from rollcall_cli.models.forecaster.rollcall_features import describe_rollcalls

FOLDS = 4
HALF_LIFE_DAYS = 900
_PENALTY = 0.4
_REFIT_DAYS = 42
_FEWEST_FOR_FOLDS = 12
_OWN_SLOPES = (0, len(KINDS), len(KINDS) + 1)  # final votes and each side's amendments
_AUXILIARY = 0.3  # the forest also forecasts `split`, scaled down, so that the shares decide its splits


@dataclass(frozen=True)
class Support:
    """A forecast for each roll call."""

    shares: np.ndarray  # of yeas, by group
    split: np.ndarray  # by group, the expected 4 s (1 - s): a share of 0.5 may be a split or a toss-up
    absence: np.ndarray

    def table(self) -> np.ndarray:
        return np.column_stack([self.shares, self.split, self.absence])

    @classmethod
    def of(cls, table: np.ndarray) -> "Support":
        shares, split = np.split(table[:, :-1], 2, axis=1)
        return cls(shares, split, table[:, -1])


@dataclass(frozen=True)
class Design:
    """The features of some roll calls, in the two forms that the learners take."""

    names: list[str]
    dense: np.ndarray
    terms: sparse.csr_matrix
    kind: np.ndarray

    @classmethod
    def of(cls, evidence: Evidence, fold: np.ndarray) -> "Design":
        features = describe_rollcalls(evidence) | _neighbours(evidence, fold)
        terms = sparse.hstack([block[evidence.rows] for block in evidence.terms], format="csr")
        dense = np.column_stack(list(features.values())).astype(np.float32)
        return cls(list(features), dense, terms, evidence.ledger.kind[evidence.rows])

    def linear(self, scaling: np.ndarray) -> sparse.csr_matrix:
        scaled = np.nan_to_num((self.dense - scaling[0]) * scaling[1])
        blocks = [scaled, *(scaled * (self.kind == kind)[:, None] for kind in _OWN_SLOPES)]
        return sparse.hstack([*map(sparse.csr_matrix, blocks), self.terms], format="csr", dtype=np.float64)


def assign_folds(ledger: Ledger) -> np.ndarray:
    """Cut the training period into stretches of time, each measure whole in one; test rows get -1.

    Random folds would let a model see the same week's votes and make its forecasts look better than they are.
    """
    view = ledger.view
    first = np.unique(view.measure, return_index=True)[1][view.measure]
    fold = np.where(np.arange(len(first)) < view.n_train, first * FOLDS // view.n_train, -1)
    return fold if view.n_train >= _FEWEST_FOR_FOLDS else np.minimum(fold, 0)


def _neighbours(evidence: Evidence, fold: np.ndarray) -> dict[str, np.ndarray]:
    """How the groups voted on the bill's neighbours in the similarity graph."""
    edges, ledger = evidence.inputs.similarity, evidence.ledger
    if edges is None or not evidence.uses("text-stages"):
        return {}
    usable = (fold[edges.source] != fold[edges.target]) * edges.weight.astype(np.float64)
    weight = usable**8 * np.where(ledger.kind[edges.source] == ledger.kind[edges.target], 1, 0.1)
    total, closest = np.bincount(edges.source, weight, len(fold)), np.zeros(len(fold))
    np.maximum.at(closest, edges.source, usable)
    sums = (np.bincount(edges.source, weight * share[edges.target], len(fold)) for share in ledger.shares.T)
    means = {f"neighbours_{g}": s / np.where(total > 0, total, np.nan) for g, s in enumerate(sums)}
    return {name: values[evidence.rows] for name, values in (means | {"neighbours_closest": closest}).items()}


def recency(days: np.ndarray) -> np.ndarray:
    weights = 0.5 ** ((days.max() - days) / HALF_LIFE_DAYS)
    return weights / weights.mean()


def outcomes(ledger: Ledger) -> Support:
    return Support(ledger.shares, 4 * ledger.shares * (1 - ledger.shares), ledger.absence)


def fit_support(
    design: Design, actual: Support, weights: np.ndarray, fold: np.ndarray, seed: int
) -> tuple[Arrays, Support]:
    """Return the model, and for each training roll call a forecast by a model that never saw its fold."""
    present = ~np.isnan(design.dense)
    mean = np.nansum(design.dense, axis=0) / np.maximum(present.sum(axis=0), 1)
    spread = np.sqrt(np.nansum((design.dense - mean) ** 2, axis=0) / np.maximum(present.sum(axis=0), 1))
    scaling = np.stack([mean, 0.15 * (spread > 0) / (spread + 0.15)])
    linear = design.linear(scaling)
    # With one fold there is nothing to hold out, and the forecasts below are in-sample.
    parts = [(fold != f if (fold != f).any() else fold == f, fold == f) for f in np.unique(fold)]

    def fit_linear(rows: np.ndarray) -> np.ndarray:
        return learners.fit_logistic(linear[rows], actual.shares[rows], weights[rows], _PENALTY)

    margin = np.zeros(actual.shares.shape, np.float32)
    for rest, held in parts:
        margin[held] = learners.apply_logistic(linear[held], fit_linear(rest))
    stacked, targets = np.hstack([design.dense, margin]), np.hstack([actual.shares, _AUXILIARY * actual.split])
    usual_absence = learners.logit(np.average(actual.absence, weights=weights))

    def fit_trees(rows: np.ndarray, trees: int) -> Arrays:
        forest = learners.fit_forest(stacked[rows], targets[rows], weights[rows], trees, seed)
        boosted = learners.fit_boosted(
            stacked[rows], actual.shares[rows], lambda _: _start(margin[rows]), weights[rows], [trees], seed=seed,
            eta=8 / (trees + 40), max_depth=6, min_child_weight=3, reg_lambda=5, subsample=0.7, colsample_bynode=0.15,
        )  # fmt: skip
        absence = learners.fit_boosted(
            design.dense[rows], actual.absence[rows], lambda shifts: shifts + usual_absence, weights[rows], [trees],
            seed=seed, eta=7 / trees, max_depth=4, min_child_weight=2, reg_lambda=3, subsample=0.7,
            colsample_bynode=0.4,
        )  # fmt: skip
        fitted = {"boosted": boosted, "absence": absence, "usual_absence": usual_absence}
        return fitted | {f"forest.{name}": array for name, array in forest.items()}

    held_out = np.zeros(actual.table().shape)
    for rest, held in parts:
        held_out[held] = _blend(stacked[held], margin[held], fit_trees(rest, 40)).table()
    everything = np.ones(len(fold), bool)
    return fit_trees(everything, 120) | {"scaling": scaling, "linear": fit_linear(everything)}, Support.of(held_out)


def apply_support(design: Design, model: Arrays) -> Support:
    margin = learners.apply_logistic(design.linear(model["scaling"]), model["linear"]).astype(np.float32)
    return _blend(np.hstack([design.dense, margin]), margin, model)


def apply_support_live(design: Design, model: Arrays, ledger: Ledger) -> Support:
    """Forecast every test roll call, refitting the linear model now and then on the days gone by.

    `design` covers the whole agenda. The trees read the linear model's forecast, so they gain too.
    """
    view, linear = ledger.view, design.linear(model["scaling"])
    stretch = (view.days[view.n_train :] - view.days[view.n_train]) // _REFIT_DAYS
    margins = []
    for number in np.unique(stretch):
        rows = view.n_train + np.flatnonzero(stretch == number)
        known, coefficients = ledger.known[rows[0]], model["linear"]
        if number:
            weights = recency(view.days[:known])
            coefficients = learners.fit_logistic(linear[:known], ledger.shares[:known], weights, _PENALTY)
        margins.append(learners.apply_logistic(linear[rows], coefficients))
    margin = np.vstack(margins).astype(np.float32)
    return _blend(np.hstack([design.dense[view.n_train :], margin]), margin, model)


def _start(margin: np.ndarray) -> np.ndarray:
    """The boosted trees start from half the linear model's log odds, so that they err in their own way."""
    return margin / 2


def _blend(stacked: np.ndarray, margin: np.ndarray, model: Arrays) -> Support:
    forest, split = np.split(learners.apply_forest(stacked, part(model, "forest")), 2, axis=1)
    boosted = _start(margin) + learners.apply_boosted(stacked, model["boosted"]).reshape(margin.shape)
    shares = special.expit((margin.clip(-6, 6) + boosted + learners.logit(forest)) / 3)
    absence = model["usual_absence"] + learners.apply_boosted(stacked[:, : -margin.shape[1]], model["absence"])
    return Support(shares, split / _AUXILIARY, special.expit(absence))


def part(arrays: Arrays, prefix: str) -> Arrays:
    return {name.removeprefix(f"{prefix}."): a for name, a in arrays.items() if name.startswith(f"{prefix}.")}
