"""What the most alike of the earlier roll calls say of each group's support."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from rollcall_cli.forecaster.evidence import Evidence, Features, under
from rollcall_cli.forecaster.history import DIRECTIONS, KIND, QUADRANTS, History
from rollcall_cli.forecaster.kernels import NOISE, Process, Traits, by_term, fit_weights, packed
from rollcall_cli.forecaster.threads import in_parallel
from rollcall_cli.graphs.similarity import unit_rows
from rollcall_cli.models.protocol import part

TERMS = (
    "", "kind", "kind regime", "kind regime year", "kind regime month", "kind regime side", "kind question",
    "kind question question regime", "measure", "measure kind", "measure author", "kind author", "kind regime author",
    "purpose", "purpose purpose", "purpose purpose purpose purpose", "kind regime side purpose",
    "kind regime side purpose purpose", "kind author purpose", "kind author bill", "kind bill", "bill bill",
    "kind regime side bill bill", "kind regime side committee", "facts", "kind facts", "near", "kind regime near",
    "kind regime side voice", "meaning", "meaning meaning", "meaning meaning meaning meaning", "kind author meaning",
    "kind regime side meaning", "kind regime side meaning meaning",
)  # fmt: skip
# Where many parties take sides, it also matters whose members moved the question, and what a no is said to mean.
MOVED_TERMS = (
    "movers", "parties", "parties year", "parties measure", "parties bill", "parties bill bill", "parties purpose",
    "parties meaning", "parties meaning meaning", "parties no", "question", "question no", "no", "no no",
    "measure question", "measure no", "unnamed", "unnamed measure", "unnamed question", "unnamed bill",
    "unnamed purpose", "unnamed meaning meaning", "unnamed question bill", "unnamed question meaning meaning",
)  # fmt: skip


@dataclass(frozen=True)
class Precedents:
    """Forecasts for some roll calls, each from the days before it."""

    shares: np.ndarray  # These are the shares of yeas, by group.
    quadrants: np.ndarray  # This is each quadrant's rough chance, which may be negative.
    # By quadrant and group, this is the share on the scale of `to_arc`. Training has only the true quadrant's.
    arcs: np.ndarray

    def of(self, places: np.ndarray) -> "Precedents":
        return Precedents(self.shares[places], self.quadrants[places], self.arcs[places])


def families(evidence: Evidence) -> Iterator[tuple[str, np.ndarray]]:
    """Roll calls are compared within three families, each of which has its own idea of what is alike."""
    history = evidence.history
    on_bill = np.isin(history.base_kind, [KIND["final"], KIND["suspension"]]) & ~history.on_amendment
    marks = {"amendments": history.on_amendment, "bills": on_bill, "procedure": ~on_bill & ~history.on_amendment}
    for name, marked in marks.items():
        rows = np.flatnonzero(marked)
        yield name, rows[max(np.searchsorted(rows, history.view.n_train) - evidence.settings.precedents_kept, 0) :]


def traits_of(evidence: Evidence, facts: np.ndarray, family: np.ndarray) -> Traits:
    view, history = evidence.view, evidence.history
    sample = facts[trained := family[family < view.n_train]]
    counts = np.maximum((~np.isnan(sample)).sum(axis=0), 1)
    mean = np.nansum(sample, axis=0) / counts
    spread = np.sqrt(np.nansum((sample - mean) ** 2, axis=0) / counts)
    scaled = np.nan_to_num((facts - mean) * (spread > 0) / (spread + 0.15)).clip(-4, 4)
    scaled = (scaled / np.sqrt((spread**2 / (spread + 0.15) ** 2).sum() + 1)).astype(np.float32)
    from_elsewhere = np.where(history.key("sponsor_id") < 0, -1, history.key("sponsor_id") + view.members.height)
    author = np.where((history.author < 0) & ~history.on_amendment, from_elsewhere, history.author)
    author = author if evidence.uses("sponsors") else np.full_like(author, -1)
    keys = {"kind": history.kind, "measure": view.measure, "author": author}
    carried = evidence.settings.habits_carried
    regimes = history.regime[:, None] == np.unique(history.regime)
    regime = np.sqrt(np.column_stack([np.full(len(regimes), carried), (1 - carried) * regimes])).astype(np.float32)
    meanings = evidence.meanings
    centred = unit_rows(meanings - meanings[trained].sum(axis=0) / max(len(trained), 1))
    voice = view.agenda["voice_ayes"].round().fill_null(-1).to_numpy().astype(int)
    vectors = {"regime": regime, "facts": scaled, "meaning": centred * meanings.any(axis=1, keepdims=True)}
    if history.lines.many_sided:
        # These are signed, so a party's proposal is alike from one vote to the next whether it is the yes or the no.
        named = history.named * evidence.uses("sponsors")
        vectors |= {"movers": unit_rows(named), "parties": unit_rows(history.named_groups * evidence.uses("sponsors"))}
        keys["unnamed"] = np.where(named.any(axis=1), -1, 0)
    return Traits(
        keys
        | {
            "side": (history.author_side + 1) * evidence.uses("sponsors"),
            "voice": voice if evidence.uses("history") else np.full_like(voice, -1),
        },
        evidence.words | vectors,
        {
            "month": view.days / evidence.settings.month_days,
            "year": view.days / evidence.settings.year_days,
            "near": scaled,
        },
    )


def _targets(history: History) -> tuple[np.ndarray, np.ndarray]:
    """First the way the vote went; then the shares on a scale that tells unanimous from nearly so."""
    direction = np.hstack([history.shares - 0.5, np.eye(QUADRANTS)[history.quadrant] - 1 / QUADRANTS])
    return direction, to_arc(history.shares) - _centres(history.quadrant, history.groups)


def _centres(quadrant: np.ndarray, groups: int) -> np.ndarray:
    centres = np.full((len(quadrant), groups), 0.5)
    centres[:, :2] = np.where(DIRECTIONS[quadrant], 0.85, 0.15)
    return centres


def to_arc(shares: np.ndarray) -> np.ndarray:
    return np.arcsin(np.sqrt(shares)) * 2 / np.pi


def from_arc(arcs: np.ndarray) -> np.ndarray:
    return np.sin(arcs * np.pi / 2) ** 2


def fit_precedents(evidence: Evidence, facts: np.ndarray) -> Features:
    """Return each term's weights in each family: one for the direction, and one for the shares given the quadrant."""
    history, steps = evidence.history, evidence.settings.kernel_steps
    direction, shares = _targets(history)
    terms = (*TERMS, *MOVED_TERMS) if history.lines.many_sided else TERMS

    def fit(name: str, family: np.ndarray) -> Features:
        rows = family[family < evidence.view.n_train][-evidence.settings.precedents_weighed :]
        products = packed(traits_of(evidence, facts, family).products(terms, rows, rows), len(rows))
        first = fit_weights(products, direction[rows], steps)
        products *= packed([history.quadrant[rows, None] == history.quadrant[rows]], len(rows))
        weights = np.column_stack([first, fit_weights(products, shares[rows], steps)])
        return under(name, dict(zip((*terms, NOISE), weights, strict=True)))

    fitted = in_parallel(*(partial(fit, name, family) for name, family in families(evidence)))
    return {term: weights for family in fitted for term, weights in family.items()}


def recall(evidence: Evidence, facts: np.ndarray, weights: Features) -> Precedents:
    history, rows = evidence.history, evidence.rows
    direction = np.zeros((len(rows), history.groups + QUADRANTS), np.float32)
    arcs = np.zeros((len(rows), QUADRANTS, history.groups), np.float32)

    def fill(name: str, family: np.ndarray) -> None:
        places = np.flatnonzero(np.isin(rows, family))
        if len(places) and family[0] < len(history.choices):
            first, *given = _recall_family(evidence, name, family, rows[places], facts, part(weights, name))
            direction[places], arcs[places] = first, np.stack(given, axis=1)

    in_parallel(*(partial(fill, name, family) for name, family in families(evidence)))
    centres = _centres(np.arange(QUADRANTS), history.groups)
    free = centres == 0.5
    arcs = np.clip(arcs + centres, np.where(free, 0, centres.round() / 2), np.where(free, 1, (1 + centres.round()) / 2))
    return Precedents(direction[:, : history.groups] + 0.5, direction[:, history.groups :] + 1 / QUADRANTS, arcs)


def _recall_family(
    evidence: Evidence, name: str, family: np.ndarray, asking: np.ndarray, facts: np.ndarray, saved: Features
) -> Iterator[np.ndarray]:
    """Yield the forecasts of the direction, and then those of the shares in each quadrant."""
    history, traits = evidence.history, traits_of(evidence, facts, family)
    past, targets = asking if evidence.training else family[family < len(history.choices)], _targets(history)
    terms, weights = by_term(saved)
    likeness = traits.kernels(terms, weights[:, :-1], asking, past)
    subsets = [(0, np.arange(len(past)))] + [(1, np.flatnonzero(history.quadrant[past] == q)) for q in range(QUADRANTS)]

    def processes() -> Iterator[Process]:
        among = likeness if evidence.training else traits.kernels(terms, weights[:, :-1], past, past)
        for level, subset in subsets:
            yield Process.of(among[level][np.ix_(subset, subset)], weights[level, -1], targets[level][past[subset]])

    made = list(processes()) if evidence.upcoming and evidence.training else processes()
    if evidence.upcoming:
        kept = evidence.remembered(name, lambda: {str(i): p.coefficients() for i, p in enumerate(made)})
        if not evidence.training:
            yield from (likeness[level][:, subset] @ kept[str(i)] for i, (level, subset) in enumerate(subsets))
            return
    for (level, subset), process in zip(subsets, made, strict=True):
        readable = np.searchsorted(past[subset], history.known[asking])
        if evidence.training:
            forecast = np.zeros((len(past), targets[level].shape[1]), np.float32)
            forecast[subset] = process.forecast(None, readable[subset])
            yield forecast
        else:
            yield process.forecast(likeness[level][:, subset], readable)
