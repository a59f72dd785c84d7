"""Keep each roll call and each ballot once, and report where records disagree."""

import re
from collections import Counter
from itertools import pairwise, starmap

import numpy as np
import polars as pl

from rollcall_cli.data.vocabulary import CHOICES
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.conventions import congress
from rollcall_cli.sources.linking.copies import Copies, Votes
from rollcall_cli.sources.records import RollCall
from rollcall_cli.sources.report import NO_BALLOTS, IngestReport

YEA, NAY = CHOICES.index("yea"), CHOICES.index("nay")
# The clerks' own records, and copies of them, outrank Voteview's recoding.
_SECOND_HAND = {"voteview": 1, "voteview-ord": 2}
_COMPARED = ("date", "bill_id", "passed")
_BALLOTS_SORTED_AT_ONCE = 4096


def by_seat(ballots: pl.DataFrame, member_of: pl.Series, choice_of: pl.Series) -> pl.DataFrame:
    """Return the collector's ballots with `member` and `choice`, sorted by roll call and member.

    Each row is packed into one number, since those sort several times faster than rows. Where the roll calls
    are in order already, a few are sorted at a time, which the processor's cache can hold.
    """
    held, mentions, values = (ballots[name].to_numpy() for name in ("rollcall", "mention", "value"))
    members, choices = member_of.to_numpy(), choice_of.to_numpy()
    by_member = np.argsort(members, kind="stable")
    rank_of = np.argsort(by_member)
    mention_bits, value_bits = len(members).bit_length(), len(choices).bit_length()
    sizes = {"mention": len(members), "member": len(members), "value": len(choices), "choice": len(CHOICES)}
    columns = {name: np.empty(len(held), np.min_scalar_type(size)) for name, size in sizes.items()}
    in_order = ballots["rollcall"].is_sorted()
    starts = np.searchsorted(held, held[::_BALLOTS_SORTED_AT_ONCE]).tolist() if in_order else [0]
    for rows in starmap(slice, pairwise([*starts, len(held)])):
        packed = (held[rows].astype(np.int64) << mention_bits | rank_of.take(mentions[rows])) << value_bits
        packed |= values[rows]
        packed.sort()
        columns["value"][rows] = value = packed & (1 << value_bits) - 1
        columns["mention"][rows] = mention = by_member.take(packed >> value_bits & (1 << mention_bits) - 1)
        columns["member"][rows], columns["choice"][rows] = members.take(mention), choices.take(value)
    return pl.DataFrame({"rollcall": held if in_order else np.sort(held), **columns})


def collapse_repeats(
    ballots: pl.DataFrame, rollcalls: list[RollCall], members: list[str], report: IngestReport
) -> pl.DataFrame:
    """Leave one ballot for each member and roll call. They come and stay sorted by both.

    A vote outranks an absence. A member recorded as both yea and nay has no usable ballot.
    """
    held, member_of = ballots["rollcall"].to_numpy(), ballots["member"].to_numpy()
    again = np.append(False, (held[1:] == held[:-1]) & (member_of[1:] == member_of[:-1]))
    if not again.any():
        return ballots
    ballots = ballots.with_columns(seat=pl.col("rollcall").cast(pl.UInt64) * len(members) + pl.col("member"))
    is_repeated = pl.col("seat").is_in(ballots["seat"].filter(pl.Series(again)).implode())
    repeated = ballots.filter(is_repeated).sort("seat", "choice", "value", "mention")
    torn = (pl.col("choice") == YEA).any().over("seat") & (pl.col("choice") == NAY).any().over("seat")
    for rollcall, member in repeated.filter(torn).select("rollcall", "member").unique(maintain_order=True).rows():
        report.conflict(rollcalls[rollcall].rollcall_id, members[member], None, "both yea and nay")
    kept = repeated.filter(~torn).unique("seat", keep="first", maintain_order=True)
    examples = [rollcalls[i].rollcall_id for i in repeated["rollcall"].unique(maintain_order=True)]
    report.skip("repeated ballots", *examples, count=repeated.height - kept.height)
    return pl.concat([ballots.filter(~is_repeated), kept]).sort("seat").drop("seat")


def choose_rollcalls(collector: Collector, ballots: pl.DataFrame, members: list[str]) -> list[int]:
    """Return the indexes of the roll calls to keep, in the order held."""
    rollcalls, report = collector.rollcalls, collector.report
    bounds = np.searchsorted(ballots["rollcall"].to_numpy(), np.arange(len(rollcalls) + 1, dtype=np.uint32)).tolist()
    cast = ballots["choice"].to_numpy().tobytes()
    tallies = {
        index: (cast.count(YEA, start, end), cast.count(NAY, start, end))
        for index, (start, end) in enumerate(pairwise(bounds))
        if start < end
    }
    report.skip(NO_BALLOTS, *(rollcall.rollcall_id for i, rollcall in enumerate(rollcalls) if i not in tallies))
    report.skip("roll calls with no yea or nay", *(rollcalls[i].rollcall_id for i in tallies if not any(tallies[i])))

    def votes_on(index: int) -> Votes:
        roll = ballots[bounds[index] : bounds[index + 1]].select("member", "choice")
        return {member: choice for member, choice in roll.rows() if choice in (YEA, NAY)}

    copies = Copies(rollcalls, collector.earlier, votes_on).groups([i for i in tallies if any(tallies[i])], report)
    kept, pairs = [], []
    for indexes in copies:
        best, *others = sorted(indexes, key=lambda i: (_SECOND_HAND.get(rollcalls[i].source, 0), -i))
        kept.append(best)
        rollcall = rollcalls[best]
        for other in others:
            report.skip("roll calls found twice", rollcall.rollcall_id)
            _compare_fields(rollcall, rollcalls[other], report)
            pairs.append((best, other))
        if rollcall.source in _SECOND_HAND:
            _find_tie_break(rollcall, *tallies[best])
        if rollcall.declared and rollcall.declared != tallies[best]:
            detail = "{} ({}-{} counted, {}-{} declared)".format(
                rollcall.rollcall_id, *tallies[best], *rollcall.declared
            )
            report.warn("roll calls whose ballots differ from their declared totals", detail)
    if pairs:
        _compare_ballots(pairs, rollcalls, ballots, members, report)

    uses = Counter(rollcalls[index].rollcall_id for index in kept)
    kept.sort(key=lambda index: _order_held(rollcalls[index]))
    for rollcall in (rollcalls[index] for index in kept):
        if uses[rollcall.rollcall_id] > 1:  # Two chambers may number their votes alike.
            rollcall.rollcall_id = f"{rollcall.chamber}-{rollcall.rollcall_id}"
    return kept


def _find_tie_break(rollcall: RollCall, yeas: int, nays: int) -> None:
    """Voteview has no row for the Vice President, but a tied question carries only by that vote.

    A tie that failed may or may not have had one, and a ruling of the chair stands on a tie without one.
    """
    if (rollcall.chamber, rollcall.threshold, yeas) != ("senate", "1/2", nays):
        return
    if counted := {(yeas + 1, nays): "yea", (yeas, nays + 1): "nay"}.get(rollcall.declared or (0, 0)):
        rollcall.tie_break, rollcall.declared = counted, None
    elif rollcall.passed and "chair" not in f"{rollcall.question} {rollcall.result}".lower():
        rollcall.tie_break = "yea"


def _order_held(rollcall: RollCall) -> tuple[object, ...]:
    if official := congress.ROLLCALL_ID.fullmatch(rollcall.rollcall_id):
        return rollcall.chamber, 0, int(official[2]), official[3], int(official[1])
    natural = re.sub(r"\d+", lambda digits: digits[0].zfill(12), rollcall.rollcall_id)
    return rollcall.chamber, 1, rollcall.date, rollcall.order, rollcall.number or 0, natural


def _compare_fields(kept: RollCall, other: RollCall, report: IngestReport) -> None:
    for field in _COMPARED:
        ours, theirs = getattr(kept, field), getattr(other, field)
        if ours is not None and theirs is not None and ours != theirs:
            report.conflict(kept.rollcall_id, field, f"{ours} ({kept.source})", f"{theirs} ({other.source})")


def _compare_ballots(
    pairs: list[tuple[int, int]],
    rollcalls: list[RollCall],
    ballots: pl.DataFrame,
    members: list[str],
    report: IngestReport,
) -> None:
    """List the yeas and nays that only one copy has. Sources differ freely on who is absent."""
    copies = pl.DataFrame(pairs, {"kept": pl.UInt32, "other": pl.UInt32}, orient="row")
    cast = ballots.select("rollcall", "member", "choice")
    ours = copies.join(cast, left_on="kept", right_on="rollcall")
    theirs = copies.join(cast, left_on="other", right_on="rollcall")
    both = ours.join(theirs, on=["kept", "other", "member"], how="full", coalesce=True)
    choice, other_choice = pl.col("choice"), pl.col("choice_right")
    differing = both.filter(choice.ne_missing(other_choice), (choice <= NAY) | (other_choice <= NAY))
    for kept, other, member, *choices in differing.sort("kept", "other", "member").rows():
        sides = (
            f"{'no ballot' if c is None else CHOICES[c]} ({rollcalls[index].source})"
            for c, index in zip(choices, (kept, other), strict=True)
        )
        report.conflict(rollcalls[kept].rollcall_id, members[member], *sides)
