"""From an order of members and the shares of a vote to each member's predicted choice."""

import numpy as np

from rollcall_cli.data.vocabulary import NAY, NOT_VOTING, YEA
from rollcall_cli.options import Cut


def places(preference: np.ndarray, seated: np.ndarray) -> np.ndarray:
    """Return each member's place from 0, highest preference first. Ties keep the members' order."""
    order = np.argsort(np.where(seated, -preference, np.inf), axis=1, kind="stable")
    return np.argsort(order, axis=1)


def cut_order(preference: np.ndarray, seated: np.ndarray, shares: np.ndarray, cut: Cut) -> np.ndarray:
    """Label the top of each order yea and the bottom nay, in proportion to the shares.

    The three-way cut labels the middle not voting. The two-way cut shares those seats out, because
    absence has little to do with being undecided.
    """
    if cut == "two-way":
        shares = shares * (np.arange(3) != NOT_VOTING)
    shares = shares / np.maximum(shares.sum(axis=1, keepdims=True), 1e-12)
    size = seated.sum(axis=1, keepdims=True)
    yeas = np.floor(size * shares[:, [YEA]] + 0.5)
    before_nays = np.floor(size * (shares[:, [YEA]] + shares[:, [NOT_VOTING]]) + 0.5)
    place = places(preference, seated)
    return np.select([~seated, place < yeas, place < before_nays], [-1, YEA, NOT_VOTING], NAY).astype(np.int8)
