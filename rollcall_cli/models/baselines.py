"""The rules that any model must beat. Their probabilities are their hit rates in training."""

import numpy as np

from rollcall_cli.data.blocs import GOVERNING, OPPOSITION
from rollcall_cli.data.view import View
from rollcall_cli.data.vocabulary import CLASSES, NAY, YEA
from rollcall_cli.models.protocol import Fit, Inputs, Ranking, Shares, mean_shares
from rollcall_cli.options import RatioOptions, Settings
from rollcall_cli.progress import Reporter


class _Rule:
    """Sorts every ballot into a case, and predicts one choice for each case."""

    def cases(self, view: View) -> tuple[np.ndarray, list[int | None]]:
        """Return each seat's case, and each case's choice (None for its commonest in training)."""
        raise NotImplementedError

    def fit(self, inputs: Inputs, options: Settings, reporter: Reporter) -> Fit:
        view = inputs.view
        case, fixed = self.cases(view)
        choices = view.choices[view.training]
        cast = choices >= 0
        cell = case[view.training][cast].astype(int) * len(CLASSES) + choices[cast]
        # Each count starts at one, so that no choice is called impossible.
        counts = 1.0 + np.bincount(cell, minlength=len(fixed) * len(CLASSES)).reshape(-1, len(CLASSES))
        unseen = counts.sum(axis=1) == len(CLASSES)
        counts[unseen] = counts.sum(axis=0)
        predicted = [row.argmax() if choice is None else choice for row, choice in zip(counts, fixed, strict=True)]
        return Fit({"rates": counts / counts.sum(axis=1, keepdims=True), "predicted": np.array(predicted)})

    def rank(self, inputs: Inputs, fit: Fit) -> Ranking:
        case = self.cases(inputs.view)[0][inputs.view.test]
        rates = fit.arrays["rates"].astype(np.float32)[case]
        return Ranking(rates[..., YEA] - rates[..., NAY], rates, fit.arrays["predicted"][case])

    def ratio(self, inputs: Inputs, fit: Fit, options: RatioOptions, reporter: Reporter) -> Shares:
        view = inputs.view
        return Shares(mean_shares(fit.arrays["rates"][self.cases(view)[0][view.test]], view.seated[view.test]))


class AlwaysYea(_Rule):
    def cases(self, view: View) -> tuple[np.ndarray, list[int | None]]:
        return np.zeros_like(view.party), [YEA]


class PartyRule(_Rule):
    """The majority votes yea. The minority does only on a supermajority motion or its own member's bill.

    On a motion to recommit it is the other way round. Where no party has a majority or bills have
    no sponsors, each party makes its commonest choice in training.
    """

    def cases(self, view: View) -> tuple[np.ndarray, list[int | None]]:
        if not view.has_majority or (view.sponsor[view.training] < 0).all():
            return np.maximum(view.party, 0), [None] * len(view.parties)
        minority_joins = (view.threshold > 0.5) | (view.side_of(view.sponsor) == OPPOSITION)
        recommit = (view.agenda["motion"] == "recommit").to_numpy()
        governs = view.side == GOVERNING
        yea = np.where(recommit[:, None], ~governs, governs | minority_joins[:, None])
        return np.where(yea, 0, 1), [YEA, NAY]


BASELINES: dict[str, _Rule] = {"always-yea": AlwaysYea(), "party-rule": PartyRule()}
