"""Bills that the leaders have not chosen, which are unlike those that the forecaster learned from."""

from dataclasses import replace

import numpy as np

from rollcall_cli.data.blocs import GOVERNING, OPPOSITION, group_counts
from rollcall_cli.data.view import View
from rollcall_cli.forecaster.evidence import part
from rollcall_cli.forecaster.history import DIRECTIONS
from rollcall_cli.forecaster.joint import JointModel
from rollcall_cli.forecaster.model import Forecast
from rollcall_cli.forecaster.precedents import from_arc, to_arc
from rollcall_cli.forecaster.support import Analogues
from rollcall_cli.forecaster.titles import Bills, chance_accepted, chance_opposed, has_moved

_FEWEST_AMENDMENTS = 20
_ACCEPTED = {GOVERNING: 0.7, OPPOSITION: 0.15, -1: 0.5}  # assumed, where the records have only the bills voted on
_SIGNERS_STAY = 0.9


def unchosen(view: View, row: int) -> bool:
    """Whether a bill is the minority's, and neither a committee nor the leaders have moved it."""
    opposed = view.governing[row] >= 0 and Bills.voted_on(view, np.array([row])).sponsors[0] == OPPOSITION
    return bool(opposed and view.agenda["motion"][row] in ("passage", "other") and not has_moved(view)[row])


def if_scheduled(made: Forecast, index: int) -> JointModel:
    """A draft has no committee vote or rule to show whether the opposition is against it, so its words must."""
    view, rows, joint = made.evidence.view, made.evidence.rows[[index]], made.joint(index)
    model = part(made.fit.arrays, "titles")
    # Where bills often reach the floor without having moved, the forecaster knows their like already.
    if (
        model.get("usually_moved", 0) < 0.8
        or view.agenda["motion"][int(rows[0])] != "passage"
        or has_moved(view)[rows[0]]
    ):
        return joint
    if (opposed := chance_opposed(model, Bills.voted_on(view, rows))) is None:
        return joint
    ways = joint.analogues
    backed = DIRECTIONS[ways.quadrant, OPPOSITION]
    before = ways.weights[backed].sum() / ways.weights.sum()
    weights = ways.weights * np.where(backed, (1 - opposed) / before, opposed / (1 - before))
    return replace(joint, analogues=replace(ways, weights=weights))


def as_it_stands(made: Forecast, index: int, as_amendment: int) -> JointModel:
    """Either the leaders would accept the bill, and it goes as scheduled ones do, or it goes as an amendment does.

    `as_amendment` is the place of the same words, offered as an amendment by the bill's sponsor.
    """
    evidence, scheduled = made.evidence, if_scheduled(made, index)
    view, history, rows = evidence.view, evidence.history, evidence.rows[[index]]
    bill = Bills.voted_on(view, rows)
    draft = not view.agenda["has_record"][int(rows[0])] and not view.cosponsored[rows].any()
    side, accepted = int(bill.sponsors[0]), chance_accepted(part(made.fit.arrays, "titles"), bill, draft=draft)
    accepted = _ACCEPTED[side] if accepted is None else accepted

    refused = made.support.analogues(as_amendment)
    ways, alike = (
        DIRECTIONS[refused.quadrant],
        history.kind[: view.n_train] == history.kind[evidence.rows[as_amendment]],
    )
    if not history.lines.by_role or side < 0:
        possible = np.ones(len(ways), bool)
    elif alike.sum() < _FEWEST_AMENDMENTS:
        possible = ways[:, side] & ~ways[:, 1 - side]
    else:
        possible = ~ways[:, GOVERNING] | (side == GOVERNING)
    signed = view.cosponsored[rows] | (view.sponsor[rows, None] == np.arange(view.members.height))
    sure = (
        _SIGNERS_STAY * group_counts(history.group[rows], history.groups, signed) / np.maximum(history.sizes[rows], 1)
    )
    arcs, weights = to_arc(sure + (1 - sure) * from_arc(refused.arcs)), refused.weights * possible
    chosen = scheduled.analogues
    mixed = Analogues(
        np.vstack([chosen.arcs, arcs]),
        np.concatenate([accepted * chosen.weights, (1 - accepted) * weights / weights.sum()]),
        np.concatenate([chosen.quadrant, 2 * (arcs[:, 0] > 0.5) + (arcs[:, 1] > 0.5)]),
    )
    return replace(scheduled, analogues=mixed)
