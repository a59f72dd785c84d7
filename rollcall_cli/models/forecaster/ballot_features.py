"""What is known of each member on a roll call, given the forecast of their group's support."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from rollcall_cli.data.view import positions
from rollcall_cli.data.vocabulary import NOT_VOTING, YEA
from rollcall_cli.graphs.similarity import centered, unit_rows
from rollcall_cli.models.forecaster.evidence import Evidence
from rollcall_cli.models.forecaster.learners import logit
from rollcall_cli.models.forecaster.ledger import KINDS
from rollcall_cli.models.forecaster.placement import for_all_members
from rollcall_cli.models.forecaster.support import Support

# Yielded one at a time, as each is a matrix of roll calls by members (or broadcasts to one).
Columns = Iterator[tuple[str, np.ndarray]]
_CHUNK = 512
_MOST_COMPARED = 4000  # the latest roll calls of a kind, so that time grows in step with the corpus


def stance_features(evidence: Evidence, support: Support) -> Columns:
    """Features for yea against nay."""
    ledger, rows = evidence.ledger, evidence.rows
    own, rest = ledger.own_and_rest(support.shares, rows)
    yield "group_support", logit(own)
    yield "rest_support", rest
    pull = rest - own
    yield "pull", pull
    yield "group_split", ledger.own_and_rest(support.split, rows)[0]
    yield "group", evidence.group
    yield "kind", ledger.kind[rows, None]
    if evidence.uses("sponsors"):
        yield from _sponsorship(evidence)
    if evidence.uses("history"):
        yield from _record(evidence, pull)
        yield from _on_similar_text(evidence)
    if evidence.uses("influence"):
        yield from _graphs(evidence)
    if evidence.uses("cosponsorship"):
        yield from _company(evidence, pull)


def _marks(evidence: Evidence) -> dict[str, np.ndarray]:
    """The members behind each roll call: its author (the mover, else the sponsor) and its cosponsors."""
    view, rows = evidence.view, evidence.rows
    is_amendment = (view.agenda["motion"] == "amendment").to_numpy()
    author = np.where((view.mover >= 0) | is_amendment, view.mover, view.sponsor)[rows]
    return {
        "author": (author[:, None] == np.arange(view.members.height)).astype(np.float32),
        "cosponsors": view.cosponsored[rows].astype(np.float32),
    }


def _sponsorship(evidence: Evidence) -> Columns:
    view, marks = evidence.view, _marks(evidence)
    state = positions(view.members["state"], view.members["state"].drop_nulls().unique(maintain_order=True))
    same_state = ((state[:, None] == state) & (state >= 0)).astype(np.float32)
    yield "is_author", marks["author"]
    yield "is_cosponsor", marks["cosponsors"] + 2 * (view.sponsor[evidence.rows, None] == np.arange(len(state)))
    yield "authors_state", marks["author"] @ same_state
    yield "cosponsors_in_state", evidence.within_group(marks["cosponsors"] @ (same_state / (same_state.sum(0) + 2)))


def _record(evidence: Evidence, pull: np.ndarray) -> Columns:
    view, ledger, rows = evidence.view, evidence.ledger, evidence.rows
    plain, signed = (ledger.residual, ledger.variance), evidence.toward_rest
    direction = np.clip(3 * pull, -1, 1)
    yield "experience", np.minimum(evidence.experience, 500)
    yield "moderation", evidence.moderation
    yield "moderation_pull", evidence.moderation * direction
    yield "recent_moderation_pull", evidence.shift(*signed, 1, 25) * direction
    yield "moderation_on_kind_pull", evidence.shift(*signed, 1, 200, ledger.kind) * direction
    yield "dissent", evidence.dissent
    yield "on_kind", evidence.shift(*plain, 0.7, 120, ledger.kind, evidence.regime)
    yield "on_author", evidence.shift(*plain, 0.5, 300, np.where(view.mover >= 0, view.mover, -1))
    if evidence.uses("text"):
        area = ledger.key("policy_area")
        yield "on_area", evidence.shift(*plain, 0.7, 300, ledger.kind, area, evidence.regime)
        yield "moderation_on_area_pull", evidence.shift(*signed, 1, 300, area) * direction
    yield "moderation_on_measure_pull", evidence.shift(*signed, 0.3, 300, view.measure) * direction
    final = np.isin(ledger.kind, [list(KINDS).index(kind) for kind in ("final", "suspension")])
    last = ledger.last(rows, final, view.measure)
    voted = (last[:, None] >= 0) & ledger.voted[last] & final[rows, None]
    yield "last_on_measure", np.where(voted, ledger.residual[last], np.nan)
    yield "last_vote_on_measure", np.where(voted, ledger.choices[last] == YEA, np.nan)


def _on_similar_text(evidence: Evidence) -> Columns:
    """Each member's shift on earlier roll calls of the same kind, weighted by how alike their texts are."""
    ledger, rows, vectors = evidence.ledger, evidence.rows, evidence.inputs.bill_vectors
    spaces = {}
    if evidence.uses("text"):
        spaces["on_similar_words"] = (evidence.terms[2], 2)
    if evidence.uses("text-stages") and vectors is not None:
        spaces["on_similar_topics"] = (unit_rows(centered(vectors, evidence.view.training)), 8)
    key = ledger.kind * (evidence.regime.max() + 1) + evidence.regime
    for name, (space, power) in spaces.items():
        shift = np.zeros(evidence.seated.shape, np.float32)
        for value in np.unique(key[rows]):
            asking = np.flatnonzero(key[rows] == value)
            for chunk in np.array_split(asking, -(-len(asking) // _CHUNK)):
                known = ledger.known[rows[chunk]]
                past = np.flatnonzero(key[: known.max()] == value)[-_MOST_COMPARED:]
                alike = space[rows[chunk]] @ space[past].T
                alike = alike if isinstance(alike, np.ndarray) else alike.toarray()
                # Very small weights are cut, since arithmetic on denormal numbers is slow.
                weight = (np.where(alike > 0.02, alike, 0) ** power * (past < known[:, None])).astype(np.float32)
                weight /= weight.max(axis=1, keepdims=True, initial=0) + 0.05
                shift[chunk] = (weight @ ledger.residual[past]) / (weight @ ledger.variance[past] + 0.3)
        yield name, shift


def _graphs(evidence: Evidence) -> Columns:
    """How close each member is to those behind the motion, in each graph of members."""
    view, influence = evidence.view, evidence.inputs.influence
    graphs = {"deviation": unit_rows(for_all_members(evidence.learned["factors"], view))}
    if "member_vectors" in evidence.learned:
        graphs["graph_model"] = for_all_members(evidence.learned["member_vectors"], view)
    closeness = {name: vectors @ vectors.T for name, vectors in graphs.items()}
    if influence is not None:
        closeness["influence"] = (influence / np.maximum(influence.sum(axis=0), 1e-12)).astype(np.float32)
        yield "neighbours", np.where(evidence.has_record, (influence > 0).sum(axis=0) / view.veteran.sum(), np.nan)
        # A newcomer has no neighbours; the rest borrow from theirs what their own record lacks.
        borrowed = (evidence.moderation * evidence.has_record) @ closeness["influence"]
        yield "neighbours_moderation", np.where(evidence.has_record, borrowed, np.nan)
    for role, marked in _marks(evidence).items():
        marked = marked * evidence.has_record
        usable = evidence.has_record & marked.any(axis=1, keepdims=True)
        for name, matrix in closeness.items():
            scale = np.sqrt(marked.sum(axis=1, keepdims=True) + 1)
            near = marked @ (matrix - np.diag(np.diag(matrix))) / scale
            yield f"{name}_to_{role}", evidence.within_group(np.where(usable, near, np.nan))


def _company(evidence: Evidence, pull: np.ndarray) -> Columns:
    """Where the bills that a member signs place them. This is all there is for a newcomer."""
    company = evidence.signing["company"]
    lean = evidence.within_group(company[..., 0] * evidence.toward_government)
    if evidence.view.has_majority:
        lean = lean * np.where(evidence.group == 0, -1, 1)  # toward the other side, for both
    yield "company_lean", lean
    yield "company_lean_pull", lean * np.clip(3 * pull, -1, 1)
    centred = np.stack([evidence.within_group(company[..., d]) for d in range(company.shape[2])], axis=2)
    known = np.nan_to_num(centred)
    for role, marked in _marks(evidence).items():
        theirs = np.einsum("rm,rmd->rd", marked, known) / np.sqrt(marked.sum(axis=1, keepdims=True) + 1)
        yield (
            f"company_to_{role}",
            np.where(marked.any(axis=1, keepdims=True), np.einsum("rmd,rd->rm", centred, theirs), np.nan),
        )


def absence_features(evidence: Evidence) -> Columns:
    """Features for not voting."""
    view, ledger, rows = evidence.view, evidence.ledger, evidence.rows
    yield "group", evidence.group
    yield "kind", ledger.kind[rows, None]
    calendar = view.agenda.select(weekday=pl.col("date").dt.weekday(), month=pl.col("date").dt.month())
    yield "weekday", calendar["weekday"].to_numpy()[rows, None]
    yield "month_of_biennium", (calendar["month"] + 12 * (1 - view.agenda["date"].dt.year() % 2)).to_numpy()[rows, None]
    if evidence.uses("sponsors"):
        marks = _marks(evidence)
        yield "signed", 2 * marks["author"] + marks["cosponsors"]
    if evidence.uses("cosponsorship"):
        # Someone who has stopped signing bills is often ill, or running for another office.
        count, recent = evidence.signing["count"], evidence.signing["recent"]
        yield "signing_lately", evidence.within_group(np.log1p(recent))
        yield "signing_change", evidence.within_group(np.log((recent + 1) / (count / 12 + 1)))
    if not evidence.uses("history"):
        return
    known = ledger.known[rows]
    yield "days_since_record", np.where(known > 0, view.days[rows] - view.days[known - 1], np.nan)[:, None]
    yield "experience", np.minimum(evidence.experience, 500)
    seated = ledger.choices >= 0
    missed = np.stack([ledger.choices == NOT_VOTING, seated * ledger.absence[:, None]], axis=1, dtype=np.float32)
    for half_life in (0.5, 4, 25, 200):
        sums = ledger.sums(missed, rows, half_life)
        yield f"absence_{half_life}", (sums[:, 0] + 0.2) / (sums[:, 1] + 0.2)
    for name, key in (("weekday", calendar["weekday"].to_numpy()), ("kind", ledger.kind)):
        sums = ledger.sums(missed, rows, 150, key)
        yield f"absence_on_{name}", (sums[:, 0] + 1) / (sums[:, 1] + 1)
    # One long illness and a habit of missing the odd vote add up alike, but only the habit goes on.
    began = missed[:, 0] * ~np.vstack([np.zeros_like(seated[:1]), ledger.choices[:-1] == NOT_VOTING])
    sums = ledger.sums(np.stack([began, seated], axis=1, dtype=np.float32), rows, 150)
    yield "absence_spells", (sums[:, 0] + 0.5) / (sums[:, 1] + 30)
    yield "missed_last", np.where((known > 0)[:, None] & seated[known - 1], missed[known - 1, 0], np.nan)
