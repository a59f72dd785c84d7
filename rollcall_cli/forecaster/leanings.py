"""How each member stood apart from their party on the most alike of the earlier roll calls that divided it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from rollcall_cli.forecaster.evidence import Evidence, Features
from rollcall_cli.forecaster.kernels import NOISE, Process, Traits, by_term, fit_weights, packed
from rollcall_cli.forecaster.precedents import from_arc
from rollcall_cli.forecaster.threads import in_parallel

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


@dataclass(frozen=True)
class Wings:
    """What shows which members of a party stray together."""

    rows: np.ndarray  # These are the earlier roll calls that divided the party.
    surprises: np.ndarray  # It has a row for each of those roll calls and a column for each member.
    # This compares each roll call asked about with the earlier ones. It is 0 for those that it may not read.
    likeness: np.ndarray

    def of(self, index: int, columns: np.ndarray, votes: int) -> np.ndarray:
        """Return a column for each member, whose dot products are the correlations of members' errors."""
        rows = np.argsort(-self.likeness[index], kind="stable")[:votes]
        weights = self.likeness[index, rows] ** 2
        wings = self.surprises[np.ix_(rows, columns)] * np.sqrt(weights / (weights.sum() + 1e-12))[:, None]
        lengths = (wings**2).sum(axis=0)
        return wings / np.sqrt(lengths + 0.3 * lengths.mean() + 1e-6)


@dataclass(frozen=True)
class Leanings:
    parts: np.ndarray  # Its axes are way, roll call and member. In training, the first way holds the sum.
    wings: dict[int, Wings]  # The keys are parties.

    def given(self, signs: np.ndarray) -> np.ndarray:
        return (self.parts * signs).sum(axis=0)


def signs_of(own: np.ndarray, rest: np.ndarray) -> np.ndarray:
    """Return, for each way, what a yea counts for, given the shares expected of the group and of the rest."""
    return np.stack([np.ones_like(own), np.clip(2 * (rest - own), -1, 1), own + rest - 1])


def _parties(evidence: Evidence) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """Yield each party that leads a group: its group on each roll call, and the roll calls that divided it.

    Parties, not groups: a member's record stays theirs when their party loses its majority.
    """
    history, leaders = evidence.history, evidence.history.founders
    for party in np.unique(leaders[: evidence.view.n_train]) if evidence.uses("history") else ():
        group = np.where((leaders == party).any(axis=1), (leaders == party).argmax(axis=1), -1)
        share, size = (values[history.held, group[history.held]] for values in (history.shares, history.sizes))
        split = np.minimum(share, 1 - share) > evidence.settings.divided
        # A party that cast no yea or nay is given the chamber's share, and was not divided.
        split &= (history.voted & (history.group[history.held] == group[history.held, None])).any(axis=1)
        divided = np.flatnonzero((group[history.held] >= 0) & split & (size > 2))
        if party >= 0 and len(divided):
            trained = np.searchsorted(divided, evidence.view.n_train)
            yield party, group, divided[max(trained - evidence.settings.leanings_kept, 0) :]


def _observed(evidence: Evidence, group: np.ndarray, rows: np.ndarray, arcs: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return the members' standardised residuals on some roll calls, and each way's signs."""
    history, place = evidence.history, (np.arange(len(rows)), group[rows])
    share, expected = history.shares[rows][place], from_arc(arcs[rows])
    residuals = history.residual[rows] * (history.group[rows] == group[rows, None])
    scaled = residuals / np.sqrt(share * (1 - share) + 0.03)[:, None]
    return scaled, signs_of(expected[place], history.rest(expected, rows)[place]).astype(np.float32)


def fit_leanings(evidence: Evidence, traits: Traits, arcs: np.ndarray) -> Features:
    """Return each term's weight in each way: the mean over the two largest parties.

    `arcs` is what was expected of each group on each roll call, given the way that it went.
    """

    def fit(group: np.ndarray, divided: np.ndarray) -> np.ndarray:
        rows = divided[-evidence.settings.leanings_weighed :]
        residuals, signs = _observed(evidence, group, rows, arcs)
        plain = dict(zip(TERMS, packed(traits.products(TERMS, rows, rows), len(rows)), strict=True))
        signed = packed((np.outer(sign, sign) for sign in signs), len(rows))
        products = np.stack([plain[term] * sign for terms, sign in zip(WAYS, signed, strict=True) for term in terms])
        weights = fit_weights(products, residuals[:, residuals.any(axis=0)], evidence.settings.kernel_steps)
        return weights / weights.sum()

    largest = sorted(_parties(evidence), key=lambda party: -len(party[2]))[:2]
    result = {term: np.zeros(len(WAYS)) for term in (*TERMS, NOISE)}
    if fitted := in_parallel(*(partial(fit, group, divided) for _, group, divided in largest)):
        places = [*((way, term) for way, terms in enumerate(WAYS) for term in terms), (0, NOISE)]
        for (way, term), weight in zip(places, np.mean(fitted, axis=0), strict=True):
            result[term][way] = weight
    return result


def recall(evidence: Evidence, traits: Traits, arcs: np.ndarray, saved: Features) -> Leanings:
    """In training, only the roll calls that divided a party get its members' leanings."""
    parties = list(_parties(evidence)) if saved[NOISE].any() else []
    found = in_parallel(*(partial(_recall_party, evidence, traits, arcs, saved, *party) for party in parties))
    parts = sum((each.parts for each in found), np.zeros((len(WAYS), *evidence.seated.shape), np.float32))
    return Leanings(parts, {party: wings for each in found for party, wings in each.wings.items()})


def _recall_party(
    evidence: Evidence,
    traits: Traits,
    arcs: np.ndarray,
    saved: Features,
    party: int,
    group: np.ndarray,
    past: np.ndarray,
) -> Leanings:
    rows, view, (terms, weights) = evidence.rows, evidence.view, by_term(saved)
    into = Leanings(np.zeros((len(WAYS), *evidence.seated.shape), np.float32), {})
    residuals, signs = _observed(evidence, group, past, arcs)
    columns = np.flatnonzero(residuals.any(axis=0))
    belongs = evidence.group[:, columns] == group[rows, None]

    def process() -> Process:
        kernels = traits.kernels(terms, weights[:, :-1], past, past)
        kernels *= signs[:, None]
        kernels *= signs[..., None]
        return Process.of(kernels.sum(axis=0), weights[0, -1], residuals[:, columns])

    if evidence.training:
        found = process().forecast(None, np.searchsorted(past, evidence.history.known[past]))
        into.parts[0][np.ix_(past, columns)] += found * belongs[past]
        return into
    likeness, readable = (
        traits.kernels(terms, weights[:, :-1], rows, past),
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
    return into
