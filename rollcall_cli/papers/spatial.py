"""The two ideal-point baselines. They differ in where they put a bill that has not been voted on."""

import numpy as np

from rollcall_cli.data.view import View
from rollcall_cli.data.vocabulary import NAY, NOT_VOTING, YEA
from rollcall_cli.models.ballot_model import BallotModel, party_means
from rollcall_cli.models.protocol import Fit, Inputs
from rollcall_cli.options import Settings
from rollcall_cli.papers.ideal_points import fit_ideal_points, yea_chances
from rollcall_cli.progress import Reporter
from rollcall_cli.text.tfidf import Tfidf
from rollcall_cli.text.tokens import words_and_pairs

_PENALTIES = np.logspace(-2, 3, 11)
# Without this floor, a vote that splits the chamber cleanly would make a defection impossible.
_LEAST_CHANCE = 1e-3


class IdealPoints(BallotModel):
    """Clinton, Jackman and Rivers. It reads no bill, so a new one is taken to be any training bill at random."""

    def fit(self, inputs: Inputs, options: Settings, reporter: Reporter) -> Fit:
        view = inputs.view
        choices = view.choices[view.training]
        positions, items = fit_ideal_points(choices)
        took_sides = ((choices == YEA) | (choices == NAY)).any(axis=0)
        # Ideal points say nothing of absence, so everyone has the chamber's rate.
        absence = ((choices == NOT_VOTING).sum() + 1) / ((choices >= 0).sum() + 3)
        return Fit({"positions": party_means(view, positions, took_sides), "items": items}, {"absence": float(absence)})

    def chances(self, view: View, fit: Fit) -> np.ndarray:
        yea = np.clip(self.yea(view, fit), _LEAST_CHANCE, 1 - _LEAST_CHANCE)
        absence = fit.facts["absence"]
        return np.stack([yea * (1 - absence), (1 - yea) * (1 - absence), np.full(yea.shape, absence)], axis=-1)

    def yea(self, view: View, fit: Fit) -> np.ndarray:
        usual = yea_chances(fit.arrays["positions"], fit.arrays["items"]).mean(axis=0)
        return np.tile(usual, (len(view.test), 1))


class TextIdealPoints(IdealPoints):
    """Gerrish and Blei's text regression: ridge from a bill's words and word pairs to its slope and intercept."""

    def fit(self, inputs: Inputs, options: Settings, reporter: Reporter) -> Fit:
        from sklearn.linear_model import RidgeCV

        view, fit = inputs.view, super().fit(inputs, options, reporter)
        items = fit.arrays["items"]
        known, new = (
            list(map(words_and_pairs, view.agenda["text"].gather(rows))) for rows in (view.training, view.test)
        )
        fit.arrays["test_items"] = np.tile(items.mean(axis=0), (len(new), 1))
        if len(known) < 2 or not any(known):
            reporter.warn("There is no bill text to regress on, so every new bill is placed at the mean of the old.")
        elif new:
            tfidf = Tfidf.fit(known, keep_rare=True)
            ridge = RidgeCV(_PENALTIES).fit(tfidf.weights(known), items)
            fit.arrays["test_items"] = ridge.predict(tfidf.weights(new))
            fit.summary["penalty"] = float(ridge.alpha_)
        return fit

    def yea(self, view: View, fit: Fit) -> np.ndarray:
        return yea_chances(fit.arrays["positions"], fit.arrays["test_items"])
