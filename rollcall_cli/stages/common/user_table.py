"""Checking a user's table, given by `--from`, against the split."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from rollcall_cli.data.view import View, positions
from rollcall_cli.errors import RollcallError
from rollcall_cli.files.cells import parse_numbers
from rollcall_cli.files.tables import read_table
from rollcall_cli.models.protocol import Ranking
from rollcall_cli.stages.common.ballot_tables import PROBABILITIES, ranking_of

_ROUNDED = 0.011  # Three shares that were rounded to two places may miss 1 by this much.
_EXACT = 1e-6  # Shares that miss 1 by less are left as they are, so that an exported table reads back unchanged.


@dataclass(frozen=True)
class UserTable:
    path: Path
    rows: pl.DataFrame

    @classmethod
    def read(cls, path: str | Path, required: Sequence[str]) -> "UserTable":
        return cls(Path(path), read_table(Path(path), required=required))

    def has(self, *columns: str) -> bool:
        return all(column in self.rows.columns and self.rows[column].is_not_null().any() for column in columns)

    def refuse(self, wrong: np.ndarray, columns: Sequence[str], fault: str) -> None:
        """Stop at the first row marked wrong, if there is one."""
        if wrong.any():
            row = self.rows.row(int(wrong.argmax()), named=True)
            values = ", ".join(f"{column} {row[column]!r}" for column in columns)
            raise RollcallError(f"{self.path}, line {row['_line']}: {values} {fault}.")

    def numbers(self, column: str, *, low: float = -1e30, high: float = 1e30) -> np.ndarray:
        values = parse_numbers(self.rows, column, self.path).cast(pl.Float64).to_numpy()
        self.refuse(~np.isfinite(values), [column], "is not a number. Give one in every row")
        self.refuse((values < low) | (values > high), [column], f"is outside {low:g} to {high:g}. Correct it")
        return values

    def distribution(self, columns: Sequence[str]) -> np.ndarray:
        values = np.column_stack([self.numbers(column, low=0, high=1) for column in columns])
        total = values.sum(axis=1, keepdims=True)
        self.refuse(np.abs(total[:, 0] - 1) > _ROUNDED, columns, "do not add up to 1. Correct them")
        return np.where(np.abs(total - 1) > _EXACT, values / total, values)

    def places(self, column: str, vocabulary: pl.Series, what: str) -> np.ndarray:
        found = positions(self.rows[column], vocabulary)
        self.refuse(found < 0, [column], f"is not {what}. Correct or remove the row")
        return found

    def refuse_repeats(self, *columns: str) -> None:
        first = self.rows.select(pl.struct(columns).is_first_distinct()).to_series().to_numpy()
        self.refuse(~first, columns, "is there twice. Keep one row")

    def test_rows(self, view: View) -> np.ndarray:
        ids = view.agenda["rollcall_id"].gather(view.test)
        return self.places("rollcall_id", ids, "a roll call that the split scores")

    def ranking(self, view: View, **columns: np.ndarray | pl.Series) -> Ranking:
        """Return these columns, and any chances, as test matrices. Every ballot must be there once."""
        keys = ("rollcall_id", "member_id")
        row = self.test_rows(view)
        column = self.places("member_id", view.members["member_id"], "a member of the split")
        self.refuse_repeats(*keys)
        lacking = view.seated[view.test]
        self.refuse(~lacking[row, column], keys, "is no ballot: the member was not seated. Remove the row")
        lacking[row, column] = False
        if lacking.any():
            first, member = np.argwhere(lacking)[0]
            raise RollcallError(
                f"{self.path} lacks {lacking.sum():,} ballots of the test period, the first that of "
                f"{view.members['member_id'][int(member)]} on {view.agenda['rollcall_id'][int(view.test[first])]}. "
                "Add a row for every seated member."
            )
        if self.has(*PROBABILITIES):
            chances = self.distribution(PROBABILITIES).astype(np.float32)  # A model's own are stored so.
            columns |= dict(zip(PROBABILITIES, chances.T, strict=True))
        return ranking_of(view, self.rows.select(*keys, **columns))

    def refuse_lacking(self, ids: pl.Series) -> None:
        if len(ids):
            raise RollcallError(f"{self.path} lacks {len(ids):,} roll calls, the first {ids[0]}. Add a row for each.")
