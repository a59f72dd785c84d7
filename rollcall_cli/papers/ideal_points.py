"""Ideal points: members and roll calls in one space, estimated from the yeas and nays alone."""

import numpy as np

from rollcall_cli.data.vocabulary import NAY, YEA

# Clinton, Jackman and Rivers give item parameters a standard deviation of 5 on the probit scale,
# and a logit is about 1.7 probits.
_ITEM_PRECISION = 1 / (5 * 1.7) ** 2
# Steps are capped because Newton's method overshoots on a vote that the positions separate perfectly.
_LONGEST_STEP = 2.0
_ROUNDS = 60
_ITEM_ONLY_ROUNDS = 4
_FINAL_ITEM_STEPS = 15
_SETTLED = 2e-3  # The search ends when no position moves by more than this.


def fit_ideal_points(choices: np.ndarray, dimensions: int = 1) -> tuple[np.ndarray, np.ndarray]:
    """Return positions [members x d] and items [roll calls x (d + 1)], the intercept last.

    P(yea) = logistic(slopes . position + intercept), at the posterior mode under normal priors.
    `choices` has a row a roll call and a column a member; anything but YEA and NAY is missing.
    Positions have mean 0 and variance 1 and are uncorrelated, the most telling dimension first.
    A member who took no side on a divided vote stays at 0. Along each dimension, the positive end
    is the one that votes yea more.
    """
    yea, cast = (choices == YEA).astype(np.float32), ((choices == YEA) | (choices == NAY)).astype(np.float32)
    divided = (yea.sum(axis=1) > 0) & (yea.sum(axis=1) < cast.sum(axis=1))
    placed = cast[divided].any(axis=0)
    positions = np.zeros((choices.shape[1], dimensions))
    if placed.any():
        positions[placed] = _place(yea[divided][:, placed], cast[divided][:, placed], dimensions)

    items = np.zeros((len(choices), dimensions + 1))
    for _ in range(_FINAL_ITEM_STEPS):
        items = _newton_step(items, _with_intercept(positions), 0, yea, cast, _ITEM_PRECISION)
    # Any rotation fits as well, so take the one that a reader can rely on.
    axes = np.linalg.eigh(items[:, :-1].T @ items[:, :-1])[1][:, ::-1]
    axes = axes * np.where((items[:, :-1] @ axes).sum(axis=0) < 0, -1, 1)
    return positions @ axes, np.column_stack([items[:, :-1] @ axes, items[:, -1]])


def yea_chances(positions: np.ndarray, items: np.ndarray) -> np.ndarray:
    """Return P(yea), given a yea or a nay, with a row a roll call and a column a member."""
    return _logistic(items @ _with_intercept(positions).T)


def _place(yea: np.ndarray, cast: np.ndarray, dimensions: int) -> np.ndarray:
    """Start from the principal components, then improve the items and the positions in turn."""
    surprise = (yea - yea.sum(axis=1, keepdims=True) / cast.sum(axis=1, keepdims=True)) * cast
    components = np.linalg.eigh((surprise.T @ surprise).astype(np.float64))[1][:, ::-1][:, :dimensions]
    positions = _whitened(np.pad(components, ((0, 0), (0, dimensions - components.shape[1]))))
    items = np.zeros((len(yea), dimensions + 1))
    for done in range(_ROUNDS):
        items = _newton_step(items, _with_intercept(positions), 0, yea, cast, _ITEM_PRECISION)
        # The items start at zero, so they settle first. Otherwise they would pull the positions off a good start.
        if done < _ITEM_ONLY_ROUNDS:
            continue
        stepped = _newton_step(positions, items[:, :-1], items[:, -1], yea.T, cast.T, 1.0)
        # Only half a step is taken, because with whole steps the items and the positions can chase each other.
        previous, positions = positions, _whitened((positions + stepped) / 2)
        if np.abs(positions - previous).max() < _SETTLED:
            break
    return positions


def _newton_step(
    weights: np.ndarray,
    design: np.ndarray,
    offset: np.ndarray | float,
    yea: np.ndarray,
    cast: np.ndarray,
    precision: float,
) -> np.ndarray:
    """Take one step of a ridge logistic regression for each row of `weights`, all on one design."""
    size, design = design.shape[1], design.astype(np.float32)
    chance = _logistic(weights.astype(np.float32) @ design.T + np.asarray(offset, np.float32))
    gradient = ((yea - chance) * cast) @ design - precision * weights
    products = (design[:, :, None] * design[:, None, :]).reshape(len(design), size * size)
    curvature = ((chance * (1 - chance) * cast) @ products).reshape(-1, size, size) + precision * np.eye(size)
    step = np.linalg.solve(curvature, gradient[..., None])[..., 0]
    return weights + step / np.maximum(np.linalg.norm(step, axis=1, keepdims=True) / _LONGEST_STEP, 1)


def _whitened(positions: np.ndarray) -> np.ndarray:
    """Fix the scale, which the likelihood leaves open, turning the space as little as possible."""
    centred = positions - positions.mean(axis=0)
    variance, axes = np.linalg.eigh(centred.T @ centred / len(centred))
    return centred @ (axes / np.sqrt(np.where(variance > 1e-12, variance, np.inf))) @ axes.T


def _with_intercept(positions: np.ndarray) -> np.ndarray:
    return np.column_stack([positions, np.ones(len(positions))])


def _logistic(logits: np.ndarray) -> np.ndarray:
    # This form of the logistic function cannot overflow, as one with exp could.
    return 0.5 + 0.5 * np.tanh(logits / 2)
