"""One forecast vote, and its whip count for whatever the user knows."""

from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from math import fsum
from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.data.known import POSITIONS, Known, Lean
from rollcall_cli.data.view import View
from rollcall_cli.data.vocabulary import CLASSES, NAY, YEA
from rollcall_cli.errors import RollcallError
from rollcall_cli.forecaster import explain
from rollcall_cli.forecaster.forecast import Forecast
from rollcall_cli.forecaster.joint import Count, JointModel, KnownArrays
from rollcall_cli.whip import calls, similar
from rollcall_cli.whip.reasons import Reasons

_IN_DOUBT = 0.4  # A swing member's chance is at most this far from even odds.
_FAR = 0.05  # The user is told when pins move the other votes by this share of the members.


def check_told(told: Known, seated: pl.DataFrame) -> None:
    """Refuse pins that leave a party no way to keep its position."""
    members, parties = seated["member_id"].to_list(), seated["party"].to_list()
    for party, position in told.positions.items():
        bench = [member for member, theirs in zip(members, parties, strict=True) if theirs == party]
        pins = [told.pins[member] for member in bench if member in told.pins]
        chances = [pin for pin in pins if pin is not None]
        voters = len(bench) - pins.count(None)
        for word, votes in (("yea", fsum(chances)), ("nay", fsum(1 - pin for pin in chances))):
            if position != word and votes > voters * (0.75 if position == "split" else 0.5):
                raise RollcallError(
                    f"--position {party}={position} contradicts --pin, which has {votes:.0f} of that party's "
                    f"{voters} voters as {word}. Change one of them."
                )


@dataclass(frozen=True)
class ForecasterCount:
    """One vote as the forecaster sees it. It keeps all that does not depend on what is told, so a what-if is quick."""

    made: Forecast
    index: int
    joint: JointModel
    seated: pl.DataFrame  # They are in the order of the view's members.
    about: dict[str, Any]  # These are the keys of the result that describe the vote.
    precedents: pl.DataFrame
    reasons: Reasons
    _unpinned: dict[tuple[frozenset[tuple[str, str]], bool], np.ndarray] = field(default_factory=dict, init=False)

    @property
    def _view(self) -> View:
        return self.made.evidence.view

    @cached_property
    def _members(self) -> list[dict[str, Any]]:
        return self.seated.to_dicts()

    @cached_property
    def _places(self) -> dict[str, int]:
        return {member["member_id"]: place for place, member in enumerate(self._members)}

    @cached_property
    def _benches(self) -> dict[str, np.ndarray]:
        """The places of each party's counted members, the largest party first."""
        counted = (
            self.seated.with_row_index("place").filter(self.joint.rule.counted).group_by(party="caucus").agg("place")
        )
        ordered = counted.sort(pl.col("place").list.len(), "party", descending=[True, False])
        return {party: np.array(places) for party, places in ordered.rows()}

    @cached_property
    def _columns(self) -> list[int]:
        """By place, the member's column in the view."""
        return np.flatnonzero(self.made.evidence.seated[self.index]).tolist()

    @cached_property
    def reason(self) -> calls.Why:
        return cache(lambda place, toward_yea: self.reasons.of(self._columns[place], toward_yea))

    def _given(self, told: Known) -> KnownArrays:
        given = KnownArrays.nothing(len(self._view.parties), len(self._members))
        given = replace(given, pins_are=told.pins_are, full_turnout=told.full_turnout)
        for party, position in told.positions.items():
            given.positions[self._view.parties.index(party)] = POSITIONS.index(position)
        for member, pin in told.pins.items():
            given.absent[self._places[member]] = pin is None
            given.leaning[self._places[member]] = isinstance(pin, Lean)
            given.pins[self._places[member]] = np.nan if pin is None else pin
        return given

    def p_pass(self, told: Known) -> float:
        return self.joint.count(self._given(told)).tally.p_pass

    def count(self, told: Known, place: int | None, top: int) -> dict[str, Any]:
        """`place` is that of a member to explain."""
        count = self.joint.count(self._given(told))
        chances, counted = count.probabilities, np.flatnonzero(self.joint.rule.counted)
        members = [
            {**member, "p_yea": yea, "p_nay": nay, "p_not_voting": neither, "pinned": False, "pin": None}
            for member, (yea, nay, neither) in zip(self._members, chances.tolist(), strict=True)
        ]
        if count.abstaining is not None:
            members = [member | {"p_abstain": p} for member, p in zip(members, count.abstaining.tolist(), strict=True)]
        for member, pin in told.plain_pins.items():
            members[self._places[member]] |= {"pinned": True, "pin": pin}
        doubt = np.abs(chances[:, YEA] / np.maximum(chances[:, YEA] + chances[:, NAY], 1e-12) - 0.5)
        swing = counted[np.argsort(doubt[counted], kind="stable")]
        to_call = calls.calls(members, self._benches, count, dict(told.positions), self.reason, top)
        defectors = (member for party in to_call if party["line"] != "split" for member in party["members"])
        result: dict[str, Any] = self.about | {
            "positions": dict(told.positions),
            "pins_are": told.pins_are if told.pins else None,
            "turnout": "full" if told.full_turnout else "usual",
            "votes_needed": count.tally.needed,
            "expected_yeas": float(chances[counted, YEA].sum()),
            "interval": [count.tally.low, count.tally.high],
            "p_pass": count.tally.p_pass,
            "tally": count.tally.distribution.tolist(),
            "parties": [
                {"party": party, "seats": len(places)}
                | {f"expected_{CLASSES[choice]}s": float(chances[places, choice].sum()) for choice in (YEA, NAY)}
                for party, places in self._benches.items()
            ],
            "members": [members[at] for at in counted[np.argsort(-chances[counted, YEA], kind="stable")].tolist()],
            "swing": [members[at] for at in swing[doubt[swing] < _IN_DOUBT].tolist() if not members[at]["pinned"]][
                :top
            ],
            "calls": to_call,
            "defectors": sorted(defectors, key=lambda member: -member["p_defect"])[:top],
            "notes": [*self._of_pins(told, count), *self.about["notes"]],
        }
        if count.abstaining is not None:
            result["expected_abstentions"] = float(count.abstaining[counted].sum())
            for party, places in zip(result["parties"], self._benches.values(), strict=True):
                party["expected_abstentions"] = float(count.abstaining[places].sum())
        if place is not None:
            column = self._columns[place]
            peers = chances[self.joint.group == self.joint.group[place]].sum(axis=0)
            result["member"] = members[place] | {
                "side_support": float(peers[YEA] / max(peers[YEA] + peers[NAY], 1e-12)),
                "reasons": explain.reasons(self.made, self.index, count.quadrant, column),
                "similar": similar.votes_on(self._view, self.precedents, column),
                "on_the_issue": self.reasons.on_the_issue(column),
            }
        return result

    def _of_pins(self, told: Known, count: Count) -> list[str]:
        """Say where the pins do more than a user may have meant."""
        if not told.pins:
            return []
        notes, chances = [], count.probabilities
        for party, position in told.positions.items():
            yeas, nays = chances[self._benches.get(party, (self.seated["party"] == party).to_numpy())][
                :, [YEA, NAY]
            ].sum(axis=0)
            if {"yea": yeas < nays, "nay": nays < yeas, "split": min(yeas, nays) < (yeas + nays) / 4}[position]:
                notes.append(
                    f"Caution: the pins outweigh --position {party}={position}. "
                    f"That party is counted at {yeas:.0f} yeas and {nays:.0f} nays."
                )
        if told.pins_are == "public":
            return notes
        if (key := (frozenset(told.positions.items()), told.full_turnout)) not in self._unpinned:
            self._unpinned[key] = self.joint.count(self._given(replace(told, pins={}))).probabilities[:, YEA]
        silent = self.joint.rule.counted.copy()
        silent[[self._places[member] for member in told.pins]] = False
        moved = (chances[:, YEA] - self._unpinned[key])[silent].sum()
        if abs(moved) >= max(_FAR * self.joint.rule.counted.sum(), 2):
            read_as = "a fair sample" if count.fair > 0.5 else "a list of those who have spoken up"
            notes.append(
                f"Read as {read_as}, the pins {'add' if moved > 0 else 'take away'} {abs(moved):.0f} yeas among "
                "the other members. To leave the others as they were, add --pins-are public."
            )
        return notes
