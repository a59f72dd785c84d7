"""How each member stood apart from their party on the most alike of the earlier roll calls that divided it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from rollcall_cli.forecaster.evidence import Evidence, Features
from rollcall_cli.forecaster.kernels import Process, Traits, fit_weights
from rollcall_cli.forecaster.precedents import from_arc

# A leaning carries over from one vote to the next in three ways: as a yea, as a step toward the
# other parties, or as a step with the whole chamber. Each way has its terms; see `kernels.py`.
WAYS = (
    ("kind regime", "kind regime year", "kind regime author", "kind measure", "kind purpose", "kind purpose purpose",
     "purpose purpose purpose purpose", "kind regime author purpose", "kind bill bill", "kind regime facts",
     "kind regime near", "kind meaning", "kind regime meaning meaning", "meaning meaning meaning meaning"),
    ("", "year", "month", "kind regime", "purpose", "purpose purpose", "bill", "bill bill", "measure", "committee",
     "author", "near", "meaning", "meaning meaning", "meaning meaning meaning meaning"),
    ("", "year", "kind regime", "purpose", "purpose purpose", "measure", "near", "meaning", "meaning meaning"),
)  # fmt: skip
TERMS = tuple(dict.fromkeys(term for terms in WAYS for term in terms))
_MOST_REMEMBERED = 2400  # training roll calls; time grows with the cube
_MOST_WEIGHED = 600
_DIVIDED = 0.012  # of the party on its smaller side
_WING_VOTES = 400


@dataclass(frozen=True)
class Wings:
    """What shows which members of a party stray together."""

    rows: np.ndarray  # the earlier roll calls that divided it
    surprises: np.ndarray  # by earlier roll call and member
    likeness: np.ndarray  # of each roll call asked about to the earlier ones; 0 for those it may not read

    def of(self, index: int, columns: np.ndarray) -> np.ndarray:
        """Return a column for each member, whose dot products are the correlations of members' errors."""
        rows = np.argsort(-self.likeness[index], kind="stable")[:_WING_VOTES]
        weights = self.likeness[index, rows] ** 2
        wings = self.surprises[np.ix_(rows, columns)] * np.sqrt(weights / (weights.sum() + 1e-12))[:, None]
        lengths = (wings**2).sum(axis=0)
        return wings / np.sqrt(lengths + 0.3 * lengths.mean() + 1e-6)


@dataclass(frozen=True)
class Leanings:
    parts: np.ndarray  # by way, roll call and member; in training the first holds the sum
    wings: dict[int, Wings]  # by party

    def given(self, signs: np.ndarray) -> np.ndarray:
        return (self.parts * signs).sum(axis=0)


def signs_of(own: np.ndarray, rest: np.ndarray) -> np.ndarray:
    """Return, for each way, what a yea counts for, given the shares expected of the group and of the rest."""
    return np.stack([np.ones_like(own), np.clip(2 * (rest - own), -1, 1), own + rest - 1])


def _parties(evidence: Evidence) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """Yield each party that leads a group: its group on each roll call, and the roll calls that divided it.

    Parties, not groups: a member's record stays theirs when their party loses its majority.
    """
    history, leaders = evidence.history, evidence.history.leaders
    for party in np.unique(leaders[: evidence.view.n_train]) if evidence.uses("history") else ():
        group = np.where((leaders == party).any(axis=1), (leaders == party).argmax(axis=1), -1)
        share, size = (values[history.held, group[history.held]] for values in (history.shares, history.sizes))
        divided = np.flatnonzero((group[history.held] >= 0) & (np.minimum(share, 1 - share) > _DIVIDED) & (size > 2))
        if party >= 0 and len(divided):
            yield party, group, divided[max(np.searchsorted(divided, evidence.view.n_train) - _MOST_REMEMBERED, 0) :]


def _observed(evidence: Evidence, group: np.ndarray, rows: np.ndarray, arcs: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return the members' standardised residuals on some roll calls, and each way's signs."""
    history, place = evidence.history, (np.arange(len(rows)), group[rows])
    share, expected = history.shares[rows][place], from_arc(arcs[rows])
    residuals = history.residual[rows] * (history.group[rows] == group[rows, None])
    scaled = residuals / np.sqrt(share * (1 - share) + 0.03)[:, None]
    return scaled, signs_of(expected[place], history.rest(expected, rows)[place]).astype(np.float32)


def fit_leanings(evidence: Evidence, traits: Traits, arcs: np.ndarray) -> np.ndarray:
    """Return the weights of TERMS for each way, and the noise's in a last column: the mean over the largest parties.

    `arcs` is what was expected of each group on each roll call, given the way that it went.
    """
    fitted = []
    for _, group, divided in sorted(_parties(evidence), key=lambda party: -len(party[2]))[:2]:
        rows = divided[-_MOST_WEIGHED:]
        residuals, signs = _observed(evidence, group, rows, arcs)
        plain = dict(zip(TERMS, traits.products(TERMS, rows, rows), strict=True))
        products = [
            plain[term] * np.outer(sign, sign) for terms, sign in zip(WAYS, signs, strict=True) for term in terms
        ]
        weights = fit_weights(np.stack(products), residuals[:, residuals.any(axis=0)])
        fitted.append(weights / weights.sum())
    result = np.zeros((len(WAYS), len(TERMS) + 1))
    if fitted:
        ways, places = zip(*((way, TERMS.index(t)) for way, terms in enumerate(WAYS) for t in terms), strict=True)
        result[(*ways, 0), (*places, -1)] = np.mean(fitted, axis=0)
    return result


def recall(evidence: Evidence, traits: Traits, arcs: np.ndarray, weights: np.ndarray) -> Leanings:
    """In training, only the roll calls that divided a party get its members' leanings."""
    leanings = Leanings(np.zeros((len(WAYS), *evidence.seated.shape), np.float32), {})
    for party, group, past in _parties(evidence) if weights.any() else ():
        _recall_party(evidence, traits, arcs, weights, party, group, past, leanings)
    return leanings


def _recall_party(
    evidence: Evidence,
    traits: Traits,
    arcs: np.ndarray,
    weights: np.ndarray,
    party: int,
    group: np.ndarray,
    past: np.ndarray,
    into: Leanings,
) -> None:
    rows, view = evidence.rows, evidence.view
    residuals, signs = _observed(evidence, group, past, arcs)
    columns = np.flatnonzero(residuals.any(axis=0))
    belongs = evidence.group[:, columns] == group[rows, None]

    def process() -> Process:
        kernels = traits.kernels(TERMS, weights[:, :-1], past, past)
        kernels *= signs[:, None]
        kernels *= signs[..., None]
        return Process.of(kernels.sum(axis=0), weights[0, -1], residuals[:, columns])

    if evidence.training:
        found = process().forecast(None, np.searchsorted(past, evidence.history.known[past]))
        into.parts[0][np.ix_(past, columns)] += found * belongs[past]
        return
    likeness, readable = (
        traits.kernels(TERMS, weights[:, :-1], rows, past),
        np.searchsorted(past, evidence.history.known[rows]),
    )
    signed = likeness * signs[:, None]
    if not evidence.upcoming:
        made = process()
        found, surprises = np.stack([made.forecast(kernel, readable) for kernel in signed]), made.surprises
    else:

        def work() -> Features:
            made = process()
            return {"coefficients": made.coefficients(), "surprises": made.surprises.astype(np.float32)}

        kept = evidence.remembered(f"leanings{party}", work)
        found, surprises = signed @ kept["coefficients"], kept["surprises"]
    into.parts[:, :, columns] += found * belongs
    everyone = np.zeros((len(past), view.members.height), np.float32)
    everyone[:, columns] = surprises
    into.wings[party] = Wings(past, everyone, likeness.sum(axis=0).clip(0) * (np.arange(len(past)) < readable[:, None]))
