"""Members who vote no from the far end.

A spatial model reads every break with one's own side as a step towards the other. So a member who votes against a
bill because it does not go far enough comes out as a moderate. The wing votes tell the two apart: on those, part of
one side breaks away while the other side stays with the rest of it. A true moderate is seldom among those who break.
"""

import numpy as np

from rollcall_cli.analysis.scaling.model import Block

# A member is marked whose breaks on wing votes pass all three of these tests.
_OUTERMOST = 0.8  # They are more frequent than those of this share of the member's side.
_MISPLACED = 0.35  # That share is this much above the share of the side that the member's ideal point lies beyond.
_SURPRISING = 3.0  # They are this many standard errors more than the ideal point leads one to expect.
_FEWEST_BREAKERS = 0.05  # A roll call is a wing vote only if this share of a side breaks away.
_TWO_PARTY_SHARE = 0.8  # A chamber has two parties if they hold this share of the members who belong to one.
# Members vote no on these to irk the majority or to pad their record of dissent, from every wing.
MOTIONS_WITHOUT_WINGS = ("journal", "adjourn", "procedural")


def far_end_places(
    block: Block, dim1: np.ndarray, chances: np.ndarray, right: np.ndarray, substantive: np.ndarray
) -> np.ndarray:
    """Return, for each marked member, the point on their side that their wing votes match; NaN for the others.

    `chances` is the model's P(yea) for each ballot, `right` says which members are of the right side, and
    `substantive` which roll calls may count as wing votes.
    """
    places = np.full(len(dim1), np.nan)
    for side, outwards in ((right, 1), (~right, -1)):
        own, other = _yea_share(block, side), _yea_share(block, ~side)
        line_is_yea = own > 0.5
        breaking, other_breaking = np.where(line_is_yea, 1 - own, own), np.where(line_is_yea, 1 - other, other)
        wing = substantive & (breaking >= _FEWEST_BREAKERS) & (other_breaking < breaking)
        if not wing.any():
            continue
        cast, line = block.cast[wing][:, side], line_is_yea[wing, None]
        breaks = ((block.yea[wing][:, side] != line) & cast).sum(axis=0)
        expected = np.where(line, 1 - chances[wing][:, side], chances[wing][:, side]) * cast
        surprise = (breaks - expected.sum(axis=0)) / np.sqrt((expected * (1 - expected)).sum(axis=0) + 1)
        by_breaks = _share_below(breaks / (breaking[wing] @ cast + 1))
        reach = outwards * dim1[side]
        marked = (by_breaks >= _OUTERMOST) & (by_breaks - _share_below(reach) >= _MISPLACED) & (surprise >= _SURPRISING)
        places[side] = np.where(marked, outwards * np.quantile(reach, by_breaks), np.nan)
    return places


def has_two_sides(party: np.ndarray, has_line: np.ndarray) -> bool:
    """Among many parties, those who break with a side go off in many directions, and not only outwards."""
    sizes = np.sort(np.bincount(party[has_line[party]]))
    return bool(sizes[-2:].sum() >= _TWO_PARTY_SHARE * sizes.sum())


def on_the_right(dim1: np.ndarray, party: np.ndarray, has_line: np.ndarray) -> np.ndarray:
    """Put members on the side of their party's mean, or of their own point if their party has no line."""
    party_mean = np.bincount(party, dim1) / np.maximum(np.bincount(party), 1)
    return np.where(has_line[party], party_mean[party], dim1) > 0


def _yea_share(block: Block, members: np.ndarray) -> np.ndarray:
    """The share is NaN where none of these members voted."""
    cast = block.cast[:, members].sum(axis=1)
    return block.yea[:, members].sum(axis=1) / np.where(cast > 0, cast, np.nan)


def _share_below(values: np.ndarray) -> np.ndarray:
    return np.searchsorted(np.sort(values), values) / max(len(values) - 1, 1)
