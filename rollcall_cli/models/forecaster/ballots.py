"""The second level: each member's chance of voting, and of a yea if they do."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special

from rollcall_cli.data.vocabulary import NOT_VOTING, YEA
from rollcall_cli.models.forecaster import learners
from rollcall_cli.models.forecaster.ballot_features import Columns, absence_features, stance_features
from rollcall_cli.models.forecaster.evidence import Evidence
from rollcall_cli.models.forecaster.learners import Arrays
from rollcall_cli.models.forecaster.support import Support, recency

_SAMPLE = 300_000


@dataclass(frozen=True)
class _Question:
    features: Callable[[Evidence, Support], Columns]
    answer: int
    rounds: int
    depth: int


_QUESTIONS = {
    "stance": _Question(stance_features, YEA, 100, 5),
    "absence": _Question(absence_features, NOT_VOTING, 70, 4),
}


def _gather(columns: Columns, cells: np.ndarray) -> tuple[list[str], np.ndarray]:
    picked = {name: np.broadcast_to(values, cells.shape)[cells].astype(np.float32) for name, values in columns}
    return list(picked), np.stack(list(picked.values()), axis=1)


def fit_ballots(evidence: Evidence, support: Support, seed: int) -> tuple[Arrays, dict[str, list[str]]]:
    """Fit on a sample of ballots: those of one roll call say much the same. Return the models and their features."""
    ledger, rows = evidence.ledger, evidence.rows
    choices, random = ledger.choices[rows], np.random.default_rng(seed)
    models, names = {}, {}
    for name, question in _QUESTIONS.items():
        eligible = ledger.voted[rows] if name == "stance" else evidence.seated
        answer = choices == question.answer
        # Keep more of the surprises, and weigh them down to match.
        if name == "stance":
            own = ledger.own_and_rest(support.shares, rows)[0]
            interest = 0.15 + np.abs(answer - own)
        else:
            interest = 0.15 + answer
        chance = np.minimum(interest * _SAMPLE / (interest * eligible).sum(), 1)
        cells = eligible & (random.random(choices.shape) < chance)
        names[name], features = _gather(question.features(evidence, support), cells)
        weights = (recency(evidence.view.days[rows])[:, None] / chance)[cells]
        # A leaf must hold several roll calls' worth of ballots, or it would memorise single votes.
        per_rollcall = eligible.sum() / len(rows)
        models[name] = learners.fit_boosted(
            features, answer[cells], features[:, 0].copy(), weights, question.rounds, seed=seed, eta=0.1,
            max_depth=question.depth, min_child_weight=per_rollcall / 3, reg_lambda=per_rollcall, colsample_bynode=0.4,
        )  # fmt: skip
    return models, names


def apply_ballots(evidence: Evidence, support: Support, models: Arrays) -> np.ndarray:
    """Return probabilities by roll call, member and class; zeros for those not seated."""
    chance = {}
    for name, question in _QUESTIONS.items():
        _, features = _gather(question.features(evidence, support), evidence.seated)
        chance[name] = special.expit(learners.apply_boosted(features, features[:, 0].copy(), models[name]).clip(-8, 8))
    votes = 1 - chance["absence"]
    probabilities = np.zeros((*evidence.seated.shape, 3), np.float32)
    probabilities[evidence.seated] = np.column_stack(
        [votes * chance["stance"], votes * (1 - chance["stance"]), chance["absence"]]
    )
    return probabilities
