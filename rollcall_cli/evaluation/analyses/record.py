"""The record: roll calls with what happened at them. Analyses look back, so nothing here is hidden."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from rollcall_cli.data.blocs import group_counts
from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.view import UNKNOWN_PARTY, View
from rollcall_cli.data.vocabulary import CLASSES, NAY, YEA

# The papers count absence as a choice, although it is no position. So each figure has a column for each way.
BASES = {"_yea_nay": (YEA, NAY), "": tuple(range(len(CLASSES)))}

NO_PARTY = {UNKNOWN_PARTY, "i", "ind", "independent", "ni", "non-attached", "nonpartisan", "unaffiliated"}
# A party of two either agrees or ties, so neither member could ever deviate.
SMALLEST_PARTY = 3
_ENOUGH_VOTES = 25  # This is Voteview's minimum for showing a score.


@dataclass(frozen=True)
class Deviations:
    counted: np.ndarray  # This marks the ballots cast where the member's party had a position.
    against: np.ndarray  # This marks those of them that went against the party.
    cohesion: np.ndarray  # By roll call and party, this is the share that made its most common choice, or NaN.


@dataclass(frozen=True)
class Record:
    """Matrices have a row a roll call and a column a member, and -1 where the member is not seated."""

    rollcalls: pl.DataFrame  # Its columns are rollcall_id, date, bill_id, motion, title and passed.
    members: pl.DataFrame  # Its columns are member_id, name, party (when last seated) and state.
    parties: list[str]
    party: np.ndarray
    choices: np.ndarray

    @cached_property
    def deviations(self) -> dict[str, Deviations]:
        return {basis: self._deviations(classes) for basis, classes in BASES.items()}

    @cached_property
    def party_order(self) -> list[int]:
        """The parties that were ever seated, largest first."""
        seats = group_counts(self.party, len(self.parties)).sum(axis=0)
        return [int(index) for index in np.argsort(-seats, kind="stable") if seats[index]]

    @cached_property
    def maybe_tactical(self) -> np.ndarray:
        """Nays against the party on failed cloture, which is how a leader keeps the right to try again."""
        failed = self.rollcalls.select(((pl.col("motion") == "cloture") & ~pl.col("passed")).fill_null(False))
        return failed.to_numpy() & (self.choices == NAY) & self.deviations["_yea_nay"].against

    def _deviations(self, classes: tuple[int, ...]) -> Deviations:
        """A party's position is its members' most common choice among `classes`; on a tie it has none."""
        size = len(self.parties)
        counts = np.stack([group_counts(self.party, size, self.choices == choice) for choice in classes], axis=-1)
        ranked = np.sort(counts, axis=-1)
        named = np.array([name.lower() not in NO_PARTY for name in self.parties])
        organised = named & (group_counts(self.party, size) >= SMALLEST_PARTY) & (ranked[..., -1] > 0)
        cohesion = np.where(organised, ranked[..., -1] / np.maximum(counts.sum(axis=-1), 1), np.nan)
        has_line = organised & (ranked[..., -1] > ranked[..., -2])
        position = np.where(has_line, np.array(classes)[counts.argmax(axis=-1)], -1).astype(np.int8)
        line = np.take_along_axis(position, np.maximum(self.party, 0), axis=1)
        counted = np.isin(self.choices, classes) & (line >= 0)
        return Deviations(counted, counted & (self.choices != line), cohesion)


def record_of(corpus: Corpus, view: View, choices: np.ndarray, rows: np.ndarray) -> Record:
    """Take some rows of a view, given the choices of all its rows. Members keep the view's columns."""
    subject = pl.when(pl.col("motion") != "amendment").then("subject")
    title = pl.coalesce("short_title", "title", subject, "subject", "question", pl.lit(""))
    results = corpus.rollcalls.select("rollcall_id", "passed").collect()
    rollcalls = view.agenda[rows].select("rollcall_id", "date", "bill_id", "motion", title.alias("title"))
    party = view.party[rows]
    last = party[len(party) - 1 - (party >= 0)[::-1].argmax(axis=0), np.arange(view.members.height)]
    last_party = pl.Series("party", view.parties).gather(np.where(last >= 0, last, view.usual_party))
    return Record(
        rollcalls.join(results, on="rollcall_id", how="left", maintain_order="left"),
        view.members.select("member_id", "name", last_party, "state"),
        view.parties,
        party,
        choices[rows],
    )


def enough_votes(rollcalls: int) -> int:
    """Return the fewest ballots that a member needs to be ranked; a short record asks for half of it."""
    return max(min(_ENOUGH_VOTES, rollcalls // 2), 1)


def share(part: np.ndarray, whole: np.ndarray) -> pl.Series:
    """Divide, giving null where there is nothing to divide by."""
    return pl.Series(np.divide(part, whole, out=np.full(len(whole), np.nan), where=whole > 0)).fill_nan(None)


def tallies(choices: np.ndarray) -> dict[str, pl.Series]:
    return {name: pl.Series((choices == choice).sum(axis=1)) for name, choice in (("yeas", YEA), ("nays", NAY))}
