"""`ideal-points`: choose the votes, place the members, and gather the tables."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from rollcall_cli.analysis.floor import describe, periods_of, read_record
from rollcall_cli.analysis.lookup.matches import find_person
from rollcall_cli.analysis.scaling.estimate import REPUBLICANS, Counted, count_ballots, estimate, usual_right
from rollcall_cli.analysis.scaling.tables import fit_statistics, period_tables
from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.view import UNKNOWN_PARTY
from rollcall_cli.data.vocabulary import NAY, YEA
from rollcall_cli.devices import choose_device, describe_device
from rollcall_cli.errors import RollcallError
from rollcall_cli.evaluation.analyses.record import Record
from rollcall_cli.progress import Reporter

_FEWEST_MEMBERS = 5  # Fewer can be arranged on a plane to fit any votes at all.
_BALLOTS_FOR_A_GPU = 2_000_000  # The CPU is done with fewer in about the time that torch takes to start a GPU.


@dataclass(frozen=True)
class ScalingOptions:
    by: str | None
    dimensions: int
    right: str | None
    lopsided: float
    min_votes: int
    seed: int
    device: str


@dataclass(frozen=True)
class Scaled:
    summary: dict[str, Any]
    members: pl.DataFrame
    rollcalls: pl.DataFrame
    record: Record


def scale_votes(corpus: Corpus, rollcalls: pl.DataFrame, options: ScalingOptions, reporter: Reporter) -> Scaled:
    record = read_record(corpus, rollcalls)
    periods = periods_of(rollcalls, options.by) if options.by else {"all": np.arange(rollcalls.height)}
    counted = count_ballots(
        record.choices, list(periods.values()), options.lopsided, options.min_votes, _FEWEST_MEMBERS
    )
    if not len(counted.members):
        raise RollcallError(_why_not(record, options))
    right_name, right = _right_side(corpus, record, counted, options.right, reporter)
    device, device_name = _device(options.device, int((counted.choices >= 0).sum()))
    with threadpool_limits(1):  # Sums split over threads round differently, so the cores would change the result.
        placements = estimate(record, counted, right, options.dimensions, options.seed, device, reporter)

    names = [name for name, rows in zip(periods, counted.periods, strict=True) if len(rows)]
    member_tables, rollcall_tables = [], []
    for name, placed in zip(names, placements, strict=True):
        members, lines = period_tables(record, counted, placed)
        period = [pl.lit(name).alias(options.by)] if options.by else []
        member_tables.append(members.select(*period, pl.all()))
        rollcall_tables.append(lines.select(*period, pl.all()))
    members, lines = pl.concat(member_tables), pl.concat(rollcall_tables)
    seated = sum(int((record.choices[rows] >= 0).any(axis=0).sum()) for rows in periods.values())
    summary = describe(rollcalls) | {
        "by": options.by,
        "dimensions": options.dimensions,
        "right": right_name,
        "device": device_name,
        "seed": options.seed,
        "lopsided": options.lopsided,
        "min_votes": options.min_votes,
        "left_out": {
            "rollcalls": rollcalls.height - lines.height,
            "members": seated - members.height,
            "periods": [name for name in periods if name not in names],
        },
        "fit": fit_statistics(lines),
    }
    return Scaled(summary, members, lines, record)


def _why_not(record: Record, options: ScalingOptions) -> str:
    yeas, nays = ((record.choices == choice).sum(axis=1) for choice in (YEA, NAY))
    divided = int((np.minimum(yeas, nays) > options.lopsided * (yeas + nays)).sum())
    if not divided:
        return (
            f"The chamber all but agreed on every one of these {len(yeas):,} roll calls, so they cannot tell its "
            "members apart. Choose a longer period, or lower --lopsided."
        )
    within = f" within one {options.by}" if options.by else ""
    return (
        f"Too few votes: {divided:,} of these {len(yeas):,} roll calls divided the chamber, and {_FEWEST_MEMBERS} "
        f"members must each have voted on {options.min_votes} of those{within}. Choose a longer period, or lower "
        "--min-votes."
    )


def _right_side(
    corpus: Corpus, record: Record, counted: Counted, wanted: str | None, reporter: Reporter
) -> tuple[str | None, np.ndarray]:
    """Return the party or the member to put on the positive side, and the columns of the record that this means."""
    party = usual_right(record)
    if wanted is not None:
        party = next((name for name in record.parties if name.lower() == wanted.strip().lower()), "")
    if party:
        name, columns = party, (record.party == record.parties.index(party)).any(axis=0)
    else:
        notes: list[str] = []
        try:
            person = find_person(corpus, wanted or "", record.members["member_id"], notes)
        except RollcallError as error:
            raise RollcallError(f"{error} --right also takes a party: {', '.join(record.parties)}.") from None
        for note in notes:
            reporter.note(note)
        name, columns = person["name"], (record.members["member_id"] == person["member_id"]).to_numpy()
    if wanted is not None and not columns[counted.members].any():
        raise RollcallError(f"{name} cast too few of these votes to be placed. Give --right another party or member.")
    if name == UNKNOWN_PARTY:  # Everyone is in it, so it points nowhere. The first member keeps the sign repeatable.
        return None, np.arange(len(columns)) == counted.members[0]
    if wanted is None and name.lower() not in REPUBLICANS:
        reporter.note(
            f"{name} is on the positive side only as the largest party. The first dimension is whatever most divides "
            "the chamber, which need not be left and right. Among many parties it can set both ends against the centre."
        )
    return name, columns


def _device(wanted: str, ballots: int) -> tuple[str, str]:
    """Return the device and its description. The CPU's work is done by numpy, which spares importing torch."""
    if wanted == "cpu" or (wanted == "auto" and ballots < _BALLOTS_FOR_A_GPU):
        return "cpu", "cpu"
    device = choose_device(wanted)
    return str(device), describe_device(device)
