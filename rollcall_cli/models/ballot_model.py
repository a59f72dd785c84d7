"""What the models that give a chance for every ballot have in common."""

from abc import ABC, abstractmethod

import numpy as np

from rollcall_cli.data.view import View
from rollcall_cli.data.vocabulary import NAY, YEA
from rollcall_cli.models.protocol import Fit, Inputs, Ranking, Shares, mean_shares
from rollcall_cli.options import RatioOptions
from rollcall_cli.progress import Reporter


class BallotModel(ABC):
    """The order of the members and the shares of the vote both follow from the chances."""

    @abstractmethod
    def chances(self, view: View, fit: Fit) -> np.ndarray:
        """Return probabilities over `view.test`, all members and CLASSES."""

    def rank(self, inputs: Inputs, fit: Fit) -> Ranking:
        chances = self.chances(inputs.view, fit).astype(np.float32)
        return Ranking(chances[..., YEA] - chances[..., NAY], chances)

    def ratio(self, inputs: Inputs, fit: Fit, options: RatioOptions, reporter: Reporter) -> Shares:
        view = inputs.view
        return Shares(mean_shares(self.chances(view, fit), view.seated[view.test]))


def party_means(view: View, vectors: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Give each member who is not `known` the mean vector of their party's known members, or else of all."""
    if not known.any():
        return vectors
    filled = vectors.copy()
    for party in np.unique(view.usual_party[~known]):
        in_party = view.usual_party == party
        filled[in_party & ~known] = vectors[in_party & known if (in_party & known).any() else known].mean(axis=0)
    return filled
