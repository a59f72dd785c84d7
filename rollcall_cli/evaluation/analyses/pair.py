"""Two members side by side."""

import difflib
import re
import unicodedata
from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.data.vocabulary import CLASSES, NAY, YEA
from rollcall_cli.errors import RollcallError
from rollcall_cli.evaluation.analyses.record import Record, tallies
from rollcall_cli.evaluation.slices import is_contested

_LISTED = 8


def find_member(record: Record, wanted: str) -> int:
    """Return the column of the one seated member with this id, this name, or these words in their name."""
    seated = record.members.with_row_index("column").filter((record.choices >= 0).sum(axis=0) > 0).to_dicts()
    words = _words(wanted)
    matches = (
        [member for member in seated if member["member_id"] == wanted]
        or [member for member in seated if member["member_id"].casefold() == wanted.strip().casefold()]
        or [member for member in seated if words and _words(member["name"]) == words]
        or [member for member in seated if words and _words(member["name"]) >= words]
    )
    if len(matches) == 1:
        return matches[0]["column"]
    if matches:
        listed = "; ".join(f"{m['member_id']} ({m['name']}, {m['party']})" for m in matches[:_LISTED])
        more = f" and {len(matches) - _LISTED} more" if len(matches) > _LISTED else ""
        raise RollcallError(f"{wanted!r} fits several members. Give --compare one id: {listed}{more}.")
    close = difflib.get_close_matches(wanted, [member["name"] for member in seated], 3)
    raise RollcallError(
        f"No member called {wanted!r} sat in this period. "
        + (f"Did you mean {' or '.join(close)}? " if close else "")
        + "`rollcall export members -o FILE` lists the ids, and --start and --end choose another period."
    )


def shared_votes(record: Record, first: int, second: int) -> pl.DataFrame:
    """List the roll calls held while both served, with the choice of each."""
    both = record.choices[:, [first, second]]
    choice_a, choice_b = (pl.Series(CLASSES).gather(np.maximum(column, 0)) for column in both.T)
    return record.rollcalls.with_columns(
        **tallies(record.choices),
        contested=pl.Series(is_contested(record.choices)),
        choice_a=choice_a,
        choice_b=choice_b,
    ).filter(both.min(axis=1) >= 0)


def pair_agreement(votes: pl.DataFrame) -> dict[str, dict[str, Any]]:
    positions = votes.filter(both_took_sides())
    groups = {"yea_nay": positions, "contested": positions.filter("contested"), "three_class": votes}
    counts = {name: (rows.height, int((rows["choice_a"] == rows["choice_b"]).sum())) for name, rows in groups.items()}
    return {
        name: {
            "shared": shared,
            "same": same,
            "different": shared - same,
            "agreement": same / shared if shared else None,
        }
        for name, (shared, same) in counts.items()
    }


def both_took_sides() -> pl.Expr:
    return pl.all_horizontal(pl.col("choice_a", "choice_b").is_in([CLASSES[YEA], CLASSES[NAY]]))


def _words(name: str) -> set[str]:
    bare = "".join(letter for letter in unicodedata.normalize("NFKD", name) if not unicodedata.combining(letter))
    return set(re.findall(r"\w+", bare.casefold()))
