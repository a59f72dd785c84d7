"""How sure each ideal point is.

The variational fit's own variances are too small, above all in a small chamber, since they take no account of how
the members and the roll calls' lines move together. So the intervals come from sampling the whole posterior. The fit
gives the sampler its start and the size of its steps, which is why a few hundred steps are enough.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from rollcall_cli.analysis.scaling.model import Block, Normals, learned_precision

COVERAGE = 0.9
_BURN_IN, _STEPS = 80, 640
_THINNING = 2
_STEPS_ON_ONE_PRIOR = 8  # The roll calls' prior is learned again after this many steps.
_STEP = 0.5  # A step is measured in the fit's standard errors.
_STRONGEST_FORCE = 8.0  # The usual force is about 1. The limit keeps a walker from flying off a very steep wall.
_PERSISTENCE = 0.85  # A walker keeps this share of its velocity from one step to the next.


def half_widths(
    blocks: Sequence[Block], lines: Sequence[Normals], points: Normals, reported: np.ndarray, seed: int
) -> np.ndarray:
    """Return how far to reach on both sides of each reported coordinate to hold 90% of the posterior's draws.

    The votes fix neither origin, scale nor rotation, so each draw is first put on the scale of the reported points.
    """
    target = reported - reported.mean(axis=0)
    spread = np.sqrt(np.mean(target**2 + points.errors**2, axis=0))
    distances = []
    for draw in _draws(blocks, lines, points, np.random.default_rng(seed)):
        centred = draw - draw.mean(axis=0)
        matched = centred @ np.linalg.lstsq(centred, target)[0]
        distances.append(np.abs(matched * spread / np.maximum(matched.std(axis=0), np.finfo(float).tiny) - target))
    return np.quantile(distances, COVERAGE, axis=0)


class _Walker:
    """Rows that move by Langevin dynamics, in the BAOAB scheme of Leimkuhler and Matthews (2013)."""

    def __init__(self, start: Normals, random: np.random.Generator) -> None:
        self.position, self._root, self._random = start.mean, np.linalg.cholesky(start.covariance), random
        self._velocity = random.standard_normal(start.mean.shape)

    def move(self, gradient: np.ndarray) -> None:
        force = np.clip(np.einsum("nba,nb->na", self._root, gradient), -_STRONGEST_FORCE, _STRONGEST_FORCE)
        pushed = self._velocity + _STEP * force
        noise = self._random.standard_normal(pushed.shape)
        self._velocity = _PERSISTENCE * pushed + np.sqrt(1 - _PERSISTENCE**2) * noise
        self.position = self.position + _STEP * np.einsum("nab,nb->na", self._root, pushed + self._velocity) / 2


def _draws(
    blocks: Sequence[Block], lines: Sequence[Normals], points: Normals, random: np.random.Generator
) -> Iterator[np.ndarray]:
    members, rollcalls = _Walker(points, random), [_Walker(own, random) for own in lines]
    for step in range(_BURN_IN + _STEPS):
        if step % _STEPS_ON_ONE_PRIOR == 0:
            prior_precision = learned_precision([Normals.exactly(own.position) for own in rollcalls])
        gradient = -members.position
        for block, own in zip(blocks, rollcalls, strict=True):
            of_lines, of_points = block.gradients(own.position, members.position[block.members])
            gradient[block.members] += of_points
            own.move(of_lines - own.position @ prior_precision)
        members.move(gradient)
        if step >= _BURN_IN and step % _THINNING == 0:
            yield members.position
