"""The motion and the sponsors of each roll call, as numbers for a network."""

import numpy as np

from rollcall_cli.data.blocs import GOVERNING, OPPOSITION, group_counts
from rollcall_cli.data.view import View, positions
from rollcall_cli.data.vocabulary import MOTIONS


def one_hot(codes: np.ndarray, size: int) -> np.ndarray:
    """Return a row for each code, with a 1 in its column. A negative code gives a row of zeros."""
    return (codes[:, None] == np.arange(size)).astype(np.float32)


def context_features(view: View) -> np.ndarray:
    agenda = view.agenda
    types = agenda["measure_type"].gather(view.training).drop_nulls().unique().sort()
    cosponsors = group_counts(view.side, 2, view.cosponsored)
    columns = [
        np.stack([(agenda["motion"] == motion).to_numpy() for motion in MOTIONS], axis=1),
        one_hot(positions(agenda["measure_type"], types), len(types)),
        view.threshold > 0.5,
        one_hot(view.side_of(view.sponsor), 2),
        one_hot(view.side_of(view.mover), 2),
        cosponsors > 0,
        np.log1p(cosponsors) / 3,
        (cosponsors[:, GOVERNING] - cosponsors[:, OPPOSITION]) / (cosponsors.sum(axis=1) + 2),
    ]
    return np.column_stack(columns).astype(np.float32)
