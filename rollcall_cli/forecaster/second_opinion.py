"""A second opinion on each side's support for a bill, from its trail alone.

A trail means the same in any chamber, so these trees also learn from the other chamber and from the workspace's
other legislatures. That matters most where a chamber's own history is short, or is of another majority.
"""

from dataclasses import replace

import numpy as np
import polars as pl
from scipy import special

from rollcall_cli.data import trail
from rollcall_cli.forecaster.evidence import Evidence, Features
from rollcall_cli.forecaster.history import DIRECTIONS, KIND, QUADRANTS
from rollcall_cli.forecaster.learners import Trees
from rollcall_cli.forecaster.precedents import to_arc
from rollcall_cli.forecaster.support import Support

_FEWEST_VOTES = 200  # Fewer votes on bills than this teach the trees nothing that the precedents do not.


def fit_borrowed(evidence: Evidence) -> Features:
    """Fit which way each side goes, and how many of it vote yea given those ways."""
    view, history, settings = evidence.view, evidence.history, evidence.settings
    rows = evidence.rows[_on_bills(evidence)]
    shares = dict(zip(trail.SIDES, history.shares[rows, :2].T.astype(float), strict=True))
    own = view.agenda[rows].select("date", *trail.COLUMNS, abroad=False, **shares)
    others = view.other_chambers.filter(pl.col("date") < view.period.test_start)
    votes = pl.concat([own, others.select(own.columns)]).sort(
        "abroad", "date", descending=[False, True], maintain_order=True
    )
    votes = votes.head(settings.borrowed_votes)
    if not len(rows) or votes.height < _FEWEST_VOTES or not evidence.uses("history"):
        return {}
    age = view.days[view.n_train - 1] - votes["date"].cast(pl.Int32).to_numpy()
    weights = 0.5 ** (age / settings.half_life_days) * np.where(votes["abroad"], settings.other_legislatures, 1)
    features, (governing, opposition) = _features(votes), votes.select(trail.SIDES).to_numpy().T

    def fit(given: Features, target: np.ndarray) -> np.ndarray:
        return Trees.fit(
            features | given, target, np.zeros_like, weights, [settings.support_trees], seed=settings.seed,
            eta=settings.support_rate, max_depth=settings.support_depth, reg_lambda=5, colsample_bynode=0.3,
        ).saved  # fmt: skip

    ways = _ways(governing > 0.5, opposition > 0.5)
    return {
        "opposition_for": fit({}, ways["opposition_for"]),
        "governing_for": fit({"opposition_for": ways["opposition_for"]}, ways["governing_for"]),
        "governing_unity": fit(ways, np.abs(2 * to_arc(governing) - 1)),
        "opposition_unity": fit(ways, np.abs(2 * to_arc(opposition) - 1)),
    }


def with_borrowed(support: Support, evidence: Evidence, model: Features) -> Support:
    """Average the two opinions, on the roll calls that decide a bill."""
    places = np.flatnonzero(_on_bills(evidence))
    if not model or not len(places):
        return support
    features, share = _features(evidence.view.agenda[evidence.rows[places]]), _weight(evidence, places)
    trees, chances, arcs = (
        {n: Trees(saved) for n, saved in model.items()},
        support.chances.copy(),
        support.precedents.arcs.copy(),
    )
    borrowed = np.ones((len(places), QUADRANTS))
    for quadrant, directions in enumerate(DIRECTIONS):
        given = features | _ways(*np.tile(directions, (len(places), 1)).T)
        for group, (side, is_for) in enumerate(zip(trail.SIDES, directions, strict=True)):
            sign = 1 if is_for else -1
            borrowed[:, quadrant] *= special.expit(sign * trees[f"{side}_for"].shifts(given))
            arc = 0.5 + sign * special.expit(trees[f"{side}_unity"].shifts(given)) / 2
            arcs[places, quadrant, group] += share * (arc - arcs[places, quadrant, group])
    chances[places] = special.softmax(
        np.log(chances[places]) + share[:, None] * np.log(borrowed / chances[places]), axis=1
    )
    return replace(support, chances=chances, precedents=replace(support.precedents, arcs=arcs))


def _weight(evidence: Evidence, places: np.ndarray) -> np.ndarray:
    """The second opinion counts for more where the chamber has had few votes under today's majority."""
    view, settings = evidence.view, evidence.settings
    trained_on = np.bincount(view.governing[: view.n_train] + 1, minlength=len(view.parties) + 1)
    newness = 1 / (1 + trained_on[view.governing[evidence.rows[places]] + 1] / settings.settling_votes)
    return settings.borrowed_share + newness * (settings.borrowed_when_new - settings.borrowed_share)


def _on_bills(evidence: Evidence) -> np.ndarray:
    """Mark the evidence's roll calls that decide a bill with a trail, under a majority."""
    history = evidence.history
    has_trail = evidence.view.agenda["other_votes"].is_not_null().to_numpy() & (evidence.view.governing >= 0)
    return (has_trail & (history.base_kind == KIND["final"]) & ~history.on_amendment & history.lines.by_role)[
        evidence.rows
    ]


def _features(votes: pl.DataFrame) -> Features:
    return {name: votes[name].to_numpy() for name in trail.COLUMNS}


def _ways(governing: np.ndarray, opposition: np.ndarray) -> Features:
    return {"governing_for": governing.astype(np.float32), "opposition_for": opposition.astype(np.float32)}
