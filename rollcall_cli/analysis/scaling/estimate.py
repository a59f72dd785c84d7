"""From a record to ideal points: which votes count, the fits, and which way is right."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rollcall_cli.analysis.floor import last_party
from rollcall_cli.analysis.scaling import far_end, model
from rollcall_cli.analysis.scaling.model import Block, Normals
from rollcall_cli.analysis.scaling.uncertainty import half_widths
from rollcall_cli.data.vocabulary import NAY, YEA
from rollcall_cli.evaluation.analyses.record import NO_PARTY, Record
from rollcall_cli.progress import Reporter

_BLOCK_ROLLCALLS = 1500  # A block holds at most this many, which is about the divided votes of a busy Congress.
_LINE_STEPS = 20
_FEWEST_LINKS = 5  # Two blocks need this many members in common to be put on one scale.
REPUBLICANS = ("r", "rep", "republican", "gop")


@dataclass(frozen=True)
class Counted:
    """The ballots that count: a record's choices, with -1 for all that were left out."""

    choices: np.ndarray
    periods: list[np.ndarray]  # Each period has the rows of its roll calls that count.

    @property
    def members(self) -> np.ndarray:
        return np.flatnonzero((self.choices >= 0).any(axis=0))


@dataclass(frozen=True)
class Placement:
    """One period's members and roll calls. `members` are columns of the record, and `rows` its rows."""

    members: np.ndarray
    rows: np.ndarray
    points: np.ndarray
    reach: np.ndarray  # This is the distance from each coordinate to either end of its interval.
    far_end: np.ndarray  # This is where the wing votes put a marked member. It is NaN for the others.
    lines: np.ndarray


def count_ballots(
    choices: np.ndarray, periods: Sequence[np.ndarray], lopsided: float, min_votes: int, fewest_members: int = 1
) -> Counted:
    """Leave out the lopsided roll calls and the members with few votes in a period, until none of either is left.

    A period that is left with too few members is left out whole.
    """
    kept = np.where((choices == YEA) | (choices == NAY), choices, -1).astype(np.int8)
    remaining = []
    for rows in periods:
        while True:
            yeas, nays = ((kept[rows] == choice).sum(axis=1) for choice in (YEA, NAY))
            divided = np.minimum(yeas, nays) > lopsided * (yeas + nays)
            kept[rows[~divided]], rows = -1, rows[divided]
            votes = (kept[rows] >= 0).sum(axis=0)
            if not (few := (votes > 0) & (votes < min_votes)).any():
                break
            kept[np.ix_(rows, few)] = -1
        if np.count_nonzero(votes) < fewest_members:
            kept[rows], rows = -1, rows[:0]
        remaining.append(rows)
    return Counted(kept, remaining)


def usual_right(record: Record) -> str:
    """The votes cannot tell left from right. Republicans go right by convention; elsewhere the largest party does."""
    by_size = [record.parties[index] for index in record.party_order]
    return next((party for party in by_size if party.lower() in REPUBLICANS), by_size[0])


def estimate(
    record: Record, counted: Counted, right: np.ndarray, dimensions: int, seed: int, device: str, reporter: Reporter
) -> list[Placement]:
    """Place the members in each period that has roll calls left, with those marked in `right` on the positive side.

    The first dimension is that of a one-dimensional fit, so it is the score that the field knows, however many are
    asked for. The second, and the intervals of both, come from a fit of two. A member whom the two fits place apart
    therefore gets a wide interval.
    """
    periods = [rows for rows in counted.periods if len(rows)]
    parts = periods if len(periods) > 1 else _in_parts(periods[0])
    members = counted.members
    blocks = [Block(counted.choices[np.ix_(rows, members)], device) for rows in parts]
    _warn_if_unlinked(record, parts, blocks, reporter)

    single = _facing(model.fit(blocks, len(members)), right[members])
    whole = _turned_to(model.fit(blocks, len(members), single), single) if dimensions > 1 else single
    if not (single.settled and whole.settled):
        reporter.warn("The fit did not settle, so the points are rough. More roll calls, or --dimensions 1, may help.")

    def placement(own: Sequence[int], first: Normals, joint: Normals, columns: np.ndarray) -> Placement:
        chosen = [Block(counted.choices[np.ix_(parts[index], columns)], device) for index in own]
        points = np.column_stack([first.mean, joint.mean[:, 1:]])
        reach = half_widths(chosen, [whole.lines[index] for index in own], joint, points, seed)
        lines = model.fit_lines(chosen, Normals.exactly(points), _LINE_STEPS)
        rows = [parts[index] for index in own]
        places = _far_end(record, rows, columns, chosen, [single.lines[index] for index in own], points[:, 0])
        return Placement(columns, np.concatenate(rows), points, reach, places, np.vstack([one.mean for one in lines]))

    if len(periods) == 1:
        return [placement(range(len(parts)), single.points, whole.points, members)]
    placements = []
    for index, block in reporter.track(list(enumerate(blocks)), "Placing the members in each period"):
        first, joint = (model.place_within(block, f.lines[index], f.points[block.members]) for f in (single, whole))
        placements.append(placement([index], first, joint, members[block.members]))
    return placements


def quick_scores(record: Record, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return a first dimension without intervals, and who is marked as voting from the far end.

    A marked member is put where their wing votes put them. One who took no side on a divided vote is at 0.
    """
    scores, marked = np.zeros(record.members.height), np.zeros(record.members.height, bool)
    counted = count_ballots(record.choices, [np.arange(len(record.choices))], lopsided=0, min_votes=1)
    if len(members := counted.members):
        parts = _in_parts(counted.periods[0])
        blocks = [Block(counted.choices[np.ix_(rows, members)]) for rows in parts]
        single = _facing(model.fit(blocks, len(members)), right[members])
        places = _far_end(record, parts, members, blocks, single.lines, single.points.mean[:, 0])
        marked[members] = ~np.isnan(places)
        scores[members] = np.where(marked[members], places, single.points.mean[:, 0])
    return scores, marked


def scores_by_period(record: Record, counted: Counted) -> list[np.ndarray]:
    """Return each period's first dimension without intervals, on one scale, with NaN for those not placed in it."""
    scores, members = [np.full(record.members.height, np.nan) for _ in counted.periods], counted.members
    held = [index for index, rows in enumerate(counted.periods) if len(rows)]
    if blocks := [Block(counted.choices[np.ix_(counted.periods[index], members)]) for index in held]:
        single = model.fit(blocks, len(members))
        for index, block, lines in zip(held, blocks, single.lines, strict=True):
            placed = model.place_within(block, lines, single.points[block.members])
            scores[index][members[block.members]] = placed.mean[:, 0]
    return scores


def _in_parts(rows: np.ndarray) -> list[np.ndarray]:
    return np.array_split(rows, -(-len(rows) // _BLOCK_ROLLCALLS))


def _facing(single: model.Fit, right: np.ndarray) -> model.Fit:
    return single.turned(np.array([[-1.0 if single.points.mean[right].sum() < 0 else 1.0]]))


def _turned_to(joint: model.Fit, single: model.Fit) -> model.Fit:
    """Turn the plane until its first dimension is closest to the single one. The member furthest off it is above."""
    along = joint.points.mean.T @ single.points.mean[:, 0]
    along /= np.linalg.norm(along)
    across = np.array([-along[1], along[0]])
    heights = joint.points.mean @ across
    return joint.turned(np.column_stack([along, across if heights.max() >= -heights.min() else -across]))


def _far_end(
    record: Record,
    parts: Sequence[np.ndarray],
    members: np.ndarray,
    blocks: Sequence[Block],
    lines: Sequence[Normals],
    dim1: np.ndarray,
) -> np.ndarray:
    """Compare members with those they sat beside, block by block. The mark takes at least half of their blocks."""
    has_line = np.array([party.lower() not in NO_PARTY for party in record.parties])
    substantive = ~record.rollcalls["motion"].is_in(far_end.MOTIONS_WITHOUT_WINGS).fill_null(False).to_numpy()
    total, marked, seated = np.zeros((3, len(members)))
    for rows, block, own in zip(parts, blocks, lines, strict=True):
        seated[block.members] += 1
        points, party = dim1[block.members], last_party(record.party[np.ix_(rows, members[block.members])])
        if not far_end.has_two_sides(party, has_line):
            continue
        right = far_end.on_the_right(points, party, has_line)
        chances = model.yea_chances(own.mean, points[:, None])
        places = far_end.far_end_places(block, points, chances, right, substantive[rows])
        total[block.members] += np.nan_to_num(places)
        marked[block.members] += ~np.isnan(places)
    return total / np.where(2 * marked >= seated, marked, np.nan)


def _warn_if_unlinked(record: Record, parts: Sequence[np.ndarray], blocks: Sequence[Block], reporter: Reporter) -> None:
    seen = blocks[0].members
    for rows, block in zip(parts[1:], blocks[1:], strict=True):
        if (links := np.isin(block.members, seen).sum()) < _FEWEST_LINKS:
            reporter.warn(
                f"Only {links} members voted both before and after {record.rollcalls['date'][int(rows[0])]}, so points "
                "on the two sides of that day cannot be compared. Check that members keep their ids."
            )
        seen = np.union1d(seen, block.members)
