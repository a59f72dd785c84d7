"""The parts of a test period where a forecast is hard, or where it matters."""

import numpy as np

from rollcall_cli.data.view import View, yea_shares
from rollcall_cli.data.vocabulary import NAY, YEA

# A vote is contested when the losing side has more than this share of the yeas and nays.
CONTESTED_ABOVE = 1 / 3


def is_contested(choices: np.ndarray) -> np.ndarray:
    yeas, nays = (choices == YEA).sum(axis=1), (choices == NAY).sum(axis=1)
    return np.minimum(yeas, nays) > CONTESTED_ABOVE * (yeas + nays)


def defections(choices: np.ndarray, party: np.ndarray, parties: int) -> np.ndarray:
    """Mark the yeas and nays cast against the majority of the member's own party."""
    line = np.take_along_axis(yea_shares(choices, party, parties), np.maximum(party, 0), axis=1)
    return ((choices == YEA) & (line < 0.5)) | ((choices == NAY) & (line > 0.5))


def slices(view: View, actual: np.ndarray) -> dict[str, np.ndarray]:
    """Return masks over the test matrices, by name."""
    seated = actual >= 0
    motion = view.agenda["motion"].gather(view.test)
    return {
        "yea_nay": (actual == YEA) | (actual == NAY),
        "contested": seated & is_contested(actual)[:, None],
        "newcomers": seated & ~view.veteran,
        "defectors": defections(actual, view.party[view.test], len(view.parties)),
    } | {f"motion:{name}": seated & (motion == name).to_numpy()[:, None] for name in sorted(motion.unique())}
