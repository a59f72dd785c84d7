"""The spatial model of voting: P(yea) = logistic(intercept + slopes . ideal point).

It is the model of Clinton, Jackman and Rivers (2004), fitted by variational Bayes instead of sampling. Each member's
point and each roll call's line has a normal posterior, and the two sides are improved in turn.
"""

import importlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from rollcall_cli.data.vocabulary import NAY, YEA

# The prior SD of the roll calls' intercepts and slopes is learned, within these bounds, in logits. Without the upper
# one, party-line votes make the slopes grow for ever, and each party shrinks to a point.
_PRIOR_SD = (0.5, 8.0)
_LONGEST_STEP = 2.0  # Newton's method overshoots on a vote that the ideal points separate perfectly.
_DAMPING = 0.7  # Only this share of a step is taken where whole steps could cycle.
_WARM_UP = 6  # The roll calls take this many steps alone, since they start at zero and would spoil the members' start.
_MOST_ROUNDS = 300
_SETTLED = 0.005  # The fit has settled when the members' last step, in their own standard errors, is smaller than this.


@dataclass(frozen=True)
class Normals:
    """A normal posterior for each row: a member's point, or a roll call's intercept and slopes."""

    mean: np.ndarray
    covariance: np.ndarray

    @classmethod
    def exactly(cls, mean: np.ndarray) -> "Normals":
        return cls(mean, np.zeros((*mean.shape, mean.shape[1])))

    def __getitem__(self, rows: np.ndarray) -> "Normals":
        return Normals(self.mean[rows], self.covariance[rows])

    @property
    def errors(self) -> np.ndarray:
        """The standard deviation of each coordinate."""
        return np.sqrt(np.diagonal(self.covariance, axis1=1, axis2=2))

    @property
    def second_moment(self) -> np.ndarray:
        return self.mean[:, :, None] * self.mean[:, None, :] + self.covariance

    def times(self, matrix: np.ndarray) -> "Normals":
        return Normals(self.mean @ matrix, matrix.T @ self.covariance @ matrix)

    def with_intercept(self) -> "Normals":
        """Put a constant 1 before each point, for the roll calls' intercepts to multiply."""
        mean = np.column_stack([np.ones(len(self.mean)), self.mean])
        return Normals(mean, np.pad(self.covariance, ((0, 0), (1, 0), (1, 0))))


@dataclass(frozen=True)
class Fit:
    points: Normals
    lines: list[Normals]  # There is one for each block.
    settled: bool

    def turned(self, rotation: np.ndarray) -> "Fit":
        """Turn or mirror the space, which changes no ballot's chance."""
        with_intercept = np.eye(len(rotation) + 1)
        with_intercept[1:, 1:] = rotation
        return Fit(self.points.times(rotation), [own.times(with_intercept) for own in self.lines], self.settled)


class Block:
    """The yeas and nays of a run of roll calls, among those members who cast any.

    A long record is kept in blocks, because most of its members never sat together. The work that is done for every
    ballot runs on the device, in calls that numpy and torch share.
    """

    def __init__(self, choices: np.ndarray, device: str = "cpu") -> None:
        cast = (choices == YEA) | (choices == NAY)
        self.members = np.flatnonzero(cast.any(axis=0))
        self.yea, self.cast = choices[:, self.members] == YEA, cast[:, self.members]
        self._device = device
        self._arrays = importlib.import_module("numpy" if device == "cpu" else "torch")
        self._cast = self._to_device(self.cast)
        self._side = self._to_device(np.where(self.yea, 1, -1) * self.cast)

    def line_evidence(self, lines: Normals, points: Normals) -> tuple[np.ndarray, np.ndarray]:
        """Return the gradient and the curvature of each roll call's expected log likelihood."""
        design = points.with_intercept()
        residual, weight = self._residuals(lines, design)
        return self._evidence(residual, weight, lines, design)

    def point_evidence(self, lines: Normals, points: Normals) -> tuple[np.ndarray, np.ndarray]:
        """Return the gradient and the curvature of each member's expected log likelihood."""
        design = points.with_intercept()
        residual, weight = self._residuals(lines, design)
        gradient, curvature = self._evidence(residual.T, weight.T, design, lines)
        return gradient[:, 1:], curvature[:, 1:, 1:]

    def gradients(self, lines: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the gradient of the log likelihood for the roll calls and for the members, at exact values of both."""
        half_lines = self._to_device(lines / 2)
        design = self._to_device(np.column_stack([np.ones(len(points)), points]))
        twice_residual = self._side - self._cast * self._arrays.tanh(half_lines @ design.T)
        return self._from_device(twice_residual @ design) / 2, self._from_device(twice_residual.T @ half_lines)[:, 1:]

    def _residuals(self, lines: Normals, design: Normals) -> tuple[Any, Any]:
        """Return each ballot's yea less its chance of one, and its weight.

        Doubt about a logit of mean m and variance v draws the chance towards a half: it is close to
        logistic(m / sqrt(1 + pi v / 8)) (MacKay 1992).
        """
        of_lines = _side_by_side(lines.covariance, lines.second_moment - lines.covariance)
        of_points = _side_by_side(design.second_moment, design.covariance)
        variance = self._to_device(of_lines) @ self._to_device(of_points).T
        shrinkage = 1 / self._arrays.sqrt(1 + np.pi / 8 * variance)
        half_logit = self._to_device(lines.mean / 2) @ self._to_device(design.mean).T
        expected_side = self._arrays.tanh(half_logit * shrinkage) * self._cast
        return (self._side - expected_side) / 2, (self._cast - expected_side**2) * shrinkage / 4

    def _evidence(self, residual: Any, weight: Any, own: Normals, other: Normals) -> tuple[np.ndarray, np.ndarray]:
        doubt = self._sum(weight, other.covariance)
        gradient = self._sum(residual, other.mean) - np.einsum("nab,nb->na", doubt, own.mean)
        return gradient, self._sum(weight, other.second_moment)

    def _sum(self, per_ballot: Any, values: np.ndarray) -> np.ndarray:
        total = self._from_device(per_ballot @ self._to_device(_side_by_side(values)))
        return total.reshape(-1, *values.shape[1:])

    def _from_device(self, values: Any) -> np.ndarray:
        return np.asarray(self._arrays.asarray(values, device="cpu")).astype(np.float64)

    def _to_device(self, values: np.ndarray) -> Any:
        return self._arrays.asarray(np.ascontiguousarray(values, np.float32), device=self._device)


def yea_chances(lines: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Return P(yea) with a row a roll call and a column a member."""
    return 0.5 + 0.5 * np.tanh((lines[:, :1] + lines[:, 1:] @ points.T) / 2)  # Unlike `exp`, `tanh` cannot overflow.


def fit(blocks: Sequence[Block], members: int, before: Fit | None = None) -> Fit:
    """Give each member one point for all the blocks, with one dimension more than the fit `before`.

    Dimensions have mean 0 and variance 1, and are uncorrelated.
    """
    points = _standardized(Normals.exactly(_start(blocks, members, before)))
    lines = fit_lines(blocks, points, steps=_WARM_UP)
    last_goal, streak = points.mean, 0
    for _ in range(_MOST_ROUNDS):
        gradient, curvature = np.zeros_like(points.mean), np.zeros_like(points.covariance)
        for block, own in zip(blocks, lines, strict=True):
            own_gradient, own_curvature = block.point_evidence(own, points[block.members])
            gradient[block.members] += own_gradient
            curvature[block.members] += own_curvature
        goal = _standardized(_newton(points, gradient, curvature, np.eye(points.mean.shape[1])))
        step = (goal.mean - points.mean) / goal.errors
        if np.sqrt(np.mean(step**2)) < _SETTLED:
            return Fit(goal, lines, settled=True)
        # Nesterov's momentum, dropped whenever it leads uphill. Without it, decades take thousands of rounds to
        # agree on one scale.
        drift, last_goal = goal.mean - last_goal, goal.mean
        streak = streak + 1 if np.sum(step * drift / goal.errors) > 0 else 0
        points = Normals(goal.mean + streak / (streak + 3) * drift, goal.covariance)
        lines = _improve_lines(blocks, lines, points, learned_precision(lines))
    return Fit(goal, lines, settled=False)


def fit_lines(blocks: Sequence[Block], points: Normals, steps: int) -> list[Normals]:
    """Fit the roll calls to members whose points are held as they are."""
    size = 1 + points.mean.shape[1]
    lines = [Normals.exactly(np.zeros((len(block.yea), size))) for block in blocks]
    for done in range(steps):
        precision = learned_precision(lines) if done >= _WARM_UP else np.eye(size) / _PRIOR_SD[1] ** 2
        lines = _improve_lines(blocks, lines, points, precision)
    return lines


def place_within(block: Block, lines: Normals, points: Normals) -> Normals:
    """Fit a block's members to its ballots alone, starting from `points`, with the roll calls held as they are.

    This is the method of Nokken and Poole (2004). The roll calls carry the scale from one block to the next.
    """
    for _ in range(_MOST_ROUNDS):
        before = points.mean
        points = _newton(points, *block.point_evidence(lines, points), np.eye(before.shape[1]))
        if np.abs((points.mean - before) / points.errors).max() < _SETTLED:
            break
    return points


def _improve_lines(
    blocks: Sequence[Block], lines: Sequence[Normals], points: Normals, precision: np.ndarray
) -> list[Normals]:
    return [
        _newton(own, *block.line_evidence(own, points[block.members]), precision)
        for block, own in zip(blocks, lines, strict=True)
    ]


def _newton(now: Normals, gradient: np.ndarray, curvature: np.ndarray, prior_precision: np.ndarray) -> Normals:
    """Take a Newton step for each row, under a normal prior whose mean is zero."""
    covariance = np.linalg.inv(curvature + prior_precision)
    step = _DAMPING * np.einsum("nab,nb->na", covariance, gradient - now.mean @ prior_precision)
    step /= np.maximum(np.linalg.norm(step, axis=1, keepdims=True) / _LONGEST_STEP, 1)
    return Normals(now.mean + step, now.covariance + _DAMPING * (covariance - now.covariance))


def learned_precision(lines: Sequence[Normals]) -> np.ndarray:
    variances, axes = np.linalg.eigh(np.concatenate([own.second_moment for own in lines]).mean(axis=0))
    return axes / np.clip(variances, *np.square(_PRIOR_SD)) @ axes.T


def _start(blocks: Sequence[Block], members: int, before: Fit | None) -> np.ndarray:
    """Add to the points before, if any, the first principal component of what they leave unexplained.

    Each block has its own component, turned to agree with the blocks before it.
    """
    total, seen = np.zeros(members), np.zeros(members)
    for index, block in enumerate(blocks):
        if before:
            expected = yea_chances(before.lines[index].mean, before.points.mean[block.members])
        else:
            expected = block.yea.sum(axis=1, keepdims=True) / block.cast.sum(axis=1, keepdims=True)
        residual = ((block.yea - expected) * block.cast).astype(np.float32)
        component = np.linalg.eigh(residual.T @ residual)[1][:, -1] * np.sqrt(len(block.members))
        total[block.members] += component if component @ total[block.members] >= 0 else -component
        seen[block.members] += 1
    return np.column_stack([before.points.mean, total / seen] if before else [total / seen])


def _standardized(points: Normals) -> Normals:
    """Fix the origin and the scale, which the votes leave open, turning the space as little as possible."""
    centred = Normals(points.mean - points.mean.mean(axis=0), points.covariance)
    variances, axes = np.linalg.eigh(centred.second_moment.mean(axis=0))
    return centred.times(axes / np.sqrt(np.maximum(variances, np.finfo(np.float32).eps)) @ axes.T)


def _side_by_side(*stacks: np.ndarray) -> np.ndarray:
    return np.hstack([stack.reshape(len(stack), -1) for stack in stacks])
