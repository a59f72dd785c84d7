"""The influence graph. Despite the name, which is the paper's, it measures agreement."""

import numpy as np

from rollcall_cli.data.view import yea_shares
from rollcall_cli.data.vocabulary import CLASSES, NAY, YEA

_FEWEST_AGREEMENTS = 4
_STEADYING = 2.0  # Added to each member's sum of squares, so that one shared break does not make a perfect tie.


def agreement_counts(choices: np.ndarray, *, positions_only: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """Count, for each pair, the roll calls with the same choice and those held while both served.

    With `positions_only`, only roll calls on which both voted yea or nay count.
    """
    classes = (YEA, NAY) if positions_only else range(len(CLASSES))
    marks = [(choices == choice).astype(np.float32) for choice in classes]
    counted = np.sum(marks, axis=0)
    return np.sum([mark.T @ mark for mark in marks], axis=0), counted.T @ counted


def agreement(same: np.ndarray, shared: np.ndarray) -> np.ndarray:
    """s = 100 x same / shared, or 0 where the pair agreed three times or fewer."""
    score = np.where(same >= _FEWEST_AGREEMENTS, 100 * same.astype(np.float64) / np.maximum(shared, 1), 0)
    np.fill_diagonal(score, 0)
    return score


def influence(score: np.ndarray, n: float, k: float) -> np.ndarray:
    """s' = (s - n)^k where s > n, else 0."""
    return np.where(score > n, np.maximum(score - n, 0) ** k, 0)


def beyond_party(choices: np.ndarray, party: np.ndarray) -> np.ndarray:
    """Return the agreement that party does not explain: the correlation of two members' votes, less their parties'.

    Each pair is compared on the roll calls on which both voted. A vote on which a party was nearly united counts
    for more than one on which it split.
    """
    voted = ((choices == YEA) | (choices == NAY)).astype(np.float32)
    shares = np.nan_to_num(yea_shares(choices, party, party.max() + 1)).astype(np.float32)
    expected = np.take_along_axis(shares, party.clip(0), axis=1)
    residual = ((choices == YEA) - expected) * voted / np.sqrt(np.sqrt(expected * (1 - expected) + 0.03))
    squares = (residual**2).T @ voted + _STEADYING
    return residual.T @ residual / np.sqrt(squares * squares.T)


def relative_weights(weight: np.ndarray) -> np.ndarray:
    """r(a, b) = sqrt(w(a, b) / sqrt(top(a) x top(b))), where top is a member's heaviest edge. It is at most 1."""
    top = np.sqrt(weight.max(axis=1, initial=0)) + 1e-150
    return np.sqrt(weight / top / top[:, None])


def agreement_bands(score: np.ndarray, shared: np.ndarray) -> list[float]:
    """Return the shares of pairs who served together in [80, 100], [60, 80) and so on down to [0, 20)."""
    together = np.triu(shared > 0, 1)
    counts, _ = np.histogram(score[together], bins=np.arange(0, 101, 20))
    return (counts[::-1] / max(counts.sum(), 1)).tolist()
