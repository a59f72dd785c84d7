"""The second level: each member's chance of voting, and of a yea if they do.

The trees learn only how a member differs from the others on the same roll call: each roll call's
own level is given to them while they are fitted. Left to learn it, they would memorise single votes.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from rollcall_cli.data.vocabulary import NOT_VOTING, YEA
from rollcall_cli.models.forecaster import learners
from rollcall_cli.models.forecaster.ballot_features import Columns, absence_features, stance_features
from rollcall_cli.models.forecaster.evidence import Evidence
from rollcall_cli.models.forecaster.learners import Arrays, logit
from rollcall_cli.models.forecaster.support import Support, recency

_SAMPLE = 220_000
_STANCE_SHRINKAGE = 0.72
_ABSENCE_SHRINKAGE = 0.9


@dataclass(frozen=True)
class _Cells:
    """Ballots sorted into cells that share a level: a group on a roll call, or a whole roll call."""

    cell: np.ndarray
    weights: np.ndarray

    def mean(self, values: np.ndarray) -> np.ndarray:
        total = np.bincount(self.cell, self.weights)
        return (np.bincount(self.cell, self.weights * values) / np.maximum(total, 1e-12))[self.cell]

    def level_for(self, share: np.ndarray, shifts: np.ndarray, steps: int = 6) -> np.ndarray:
        """Return the log odds that, with each ballot's shift added, average to `share` in every cell."""
        level = logit(share, 1e-4) - self.mean(shifts)
        for _ in range(steps):
            p = special.expit(level + shifts)
            level = level + np.clip((share - self.mean(p)) / (self.mean(p * (1 - p)) + 1e-9), -1.5, 1.5)
        return level


def gather(columns: Columns, mask: np.ndarray) -> tuple[list[str], np.ndarray]:
    row, column = np.nonzero(mask)
    picked = {name: np.broadcast_to(values, mask.shape)[row, column].astype(np.float32) for name, values in columns}
    return list(picked), np.stack(list(picked.values()), axis=1)


def _sides(evidence: Evidence) -> np.ndarray:
    return np.arange(len(evidence.rows))[:, None] * (evidence.ledger.groups + 1) + evidence.group


def _rollcalls(evidence: Evidence) -> np.ndarray:
    return np.broadcast_to(np.arange(len(evidence.rows))[:, None], evidence.seated.shape)


def fit_ballots(evidence: Evidence, support: Support, seed: int) -> tuple[Arrays, dict[str, list[str]]]:
    """Return the two models, and the names of their features."""
    ledger, rows = evidence.ledger, evidence.rows
    choices, random = ledger.choices[rows], np.random.default_rng(seed)
    newness = recency(evidence.view.days[rows])
    scale = evidence.seated.sum() / len(rows) / 435  # settings were chosen on a chamber of that size

    def fit(
        columns: Columns, answer: np.ndarray, among: np.ndarray, share: np.ndarray, cell: np.ndarray, depth: int
    ) -> tuple[np.ndarray, list[str]]:
        # A unanimous cell tells no member from another. Of the rest, keep more of the surprises and weigh them down.
        interest = among * (0.06 + np.abs(answer - share)) * np.where((share > 0) & (share < 1), 1, 1e-3)
        chance = np.minimum(interest * _SAMPLE / interest.sum(), 1)
        mask = random.random(chance.shape) < chance
        names, features = gather(columns, mask)
        cells, answer = _Cells(cell[mask], 1 / chance[mask]), answer[mask]
        sampled_share = np.clip(cells.mean(answer), 1e-4, 1 - 1e-4)
        model = learners.fit_boosted(
            features, answer, lambda shifts: cells.level_for(sampled_share, shifts, 4),
            cells.weights * newness[np.nonzero(mask)[0]], (25, 30, 35), seed=seed, eta=0.15, max_depth=depth,
            min_child_weight=20 * scale, reg_lambda=100 * np.sqrt(scale), colsample_bynode=0.25,
        )  # fmt: skip
        return model, names

    own, absence = ledger.seat_shares[0][rows], ledger.absence[rows, None]
    fitted = {
        "stance": fit(stance_features(evidence, support), choices == YEA, ledger.voted[rows], own, _sides(evidence), 7),
        "absence": fit(
            absence_features(evidence), choices == NOT_VOTING, evidence.seated, absence, _rollcalls(evidence), 4
        ),
    }
    return {name: model for name, (model, _) in fitted.items()}, {name: names for name, (_, names) in fitted.items()}


def stance_weight(support: Support) -> np.ndarray:
    """How much of a member's shift shows in their forecast, by roll call and group.

    It is E[s (1 - s)] / (m (1 - m)) for a share s with mean m: if the group will go all one way or
    all the other, its members' differences hardly matter.
    """
    return _STANCE_SHRINKAGE * np.clip(support.split / (4 * support.shares * (1 - support.shares)), 0, 1)


def apply_ballots(evidence: Evidence, support: Support, models: Arrays) -> np.ndarray:
    """Return probabilities by roll call, member and class; zeros for those not seated."""
    ledger, rows, seated = evidence.ledger, evidence.rows, evidence.seated

    def chances(
        name: str, columns: Columns, weight: np.ndarray | float, share: np.ndarray, cell: np.ndarray
    ) -> np.ndarray:
        shifts = weight * learners.apply_boosted(gather(columns, seated)[1], models[name])
        level = _Cells(cell[seated], np.ones(len(shifts))).level_for(
            np.broadcast_to(share, seated.shape)[seated], shifts
        )
        return special.expit((level + shifts).clip(-8, 8))

    weight, own = (ledger.own_and_rest(values, rows)[0] for values in (stance_weight(support), support.shares))
    yea = chances("stance", stance_features(evidence, support), weight[seated], own, _sides(evidence))
    absent = chances(
        "absence", absence_features(evidence), _ABSENCE_SHRINKAGE, support.absence[:, None], _rollcalls(evidence)
    )
    probabilities = np.zeros((*seated.shape, 3), np.float32)
    probabilities[seated] = np.column_stack([(1 - absent) * yea, (1 - absent) * (1 - yea), absent])
    return probabilities
