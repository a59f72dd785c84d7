"""Reading `--known`: the party positions and ballots that a conditional forecast is told in advance."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.known import POSITIONS, KnownMatrices, Lean
from rollcall_cli.data.view import View, positions
from rollcall_cli.errors import RollcallError
from rollcall_cli.files.cells import as_whole
from rollcall_cli.files.tables import read_table
from rollcall_cli.options import PinsAre
from rollcall_cli.sources.column_names import COMMON_NAMES, renames
from rollcall_cli.sources.conventions.congress import party_code
from rollcall_cli.sources.conventions.stances import is_undecided, party_position_of, pin_of
from rollcall_cli.stages.common.user_table import UserTable

_ABSENT = -1.0  # This stands in place of a chance for a member who is said to be absent.


@dataclass(frozen=True)
class KnownTable:
    """A file's rows, checked against the corpus. `told` is a member's chance of a yea, or an index of POSITIONS."""

    members: UserTable
    parties: UserTable

    @classmethod
    def read(cls, path: str | Path, corpus: Corpus) -> "KnownTable":
        table = UserTable(Path(path), read_table(Path(path), required=("rollcall_id", "position"), renames=_renames))
        ids = {key: as_whole(key) for key in table.rows["rollcall_id"].drop_nulls().unique() if key.endswith(".0")}
        table = replace(table, rows=table.rows.with_columns(pl.col("rollcall_id").replace(ids))) if ids else table
        lacking = (pl.lit(None, pl.String).alias(name) for name in ("member_id", "party") if name not in table.rows)
        undecided = [text for text in table.rows["position"].drop_nulls().unique() if is_undecided(text)]
        table = _where(replace(table, rows=table.rows.with_columns(lacking)), ~pl.col("position").is_in(undecided))
        table = _held(table, corpus)
        nobody = table.rows["member_id"].is_null() & table.rows["party"].is_null()
        table.refuse(nobody.to_numpy(), ["position"], "has neither a member_id nor a party. Give one")
        members = _parsed(_where(table, pl.col("member_id").is_not_null()), _chance)
        parties = _parsed(_where(table, pl.col("member_id").is_null()), lambda t: POSITIONS.index(party_position_of(t)))
        return cls(_identified(members, corpus), parties)

    def check_years(self, years: Sequence[int]) -> None:
        told = {year for table in (self.members, self.parties) for year in table.rows["date"].dt.year().unique()}
        if cold := [str(year) for year in years if year not in told]:
            raise RollcallError(
                f"{self.members.path} has no row for a roll call of {', '.join(cold)}, and told years are not mixed "
                "with untold ones. Change --first-year or --last-year, or add the rows."
            )

    def of(self, view: View, pins_are: PinsAre = "inferred") -> KnownMatrices:
        """Return what is told of the view's test roll calls. Rows of other roll calls are passed over."""
        ids, party = view.agenda["rollcall_id"].gather(view.test), view.party[view.test]
        members, parties = (_where(t, pl.col("rollcall_id").is_in(ids.implode())) for t in (self.members, self.parties))
        if members.rows.is_empty() and parties.rows.is_empty():
            raise RollcallError(
                f"{members.path} has no row for a roll call of the test period, such as {ids[0]}. "
                "Add some, or leave out --known."
            )
        known = KnownMatrices.nothing(len(ids), len(view.parties), view.members.height, pins_are)

        row, column = positions(members.rows["rollcall_id"], ids), view.columns(members.rows["member_id"])
        away = (column < 0) | (party[row, column] < 0)
        members.refuse(away, ("rollcall_id", "member_id"), "is no ballot: the member was not seated. Remove the row")
        told = _agreed(members, "member_id", row, column)
        known.pins[row, column] = np.where(told == _ABSENT, np.nan, told)
        known.absent[row, column] = told == _ABSENT
        leans = [text for text in members.rows["position"].unique() if isinstance(pin_of(text), Lean)]
        known.leaning[row, column] = members.rows["position"].is_in(leans).to_numpy()

        spelled = {name.casefold(): index for index, name in enumerate(view.parties)}
        index = {
            name: spelled.get(name.casefold(), spelled.get(str(party_code(name)).casefold(), -1))
            for name in parties.rows["party"].unique()
        }
        row = positions(parties.rows["rollcall_id"], ids)
        column = np.array([index[name] for name in parties.rows["party"]], int)
        in_party = (party[row] == column[:, None]) & (column >= 0)[:, None]
        parties.refuse(~in_party.any(axis=1), ["party"], f"has no seat then. The parties are {', '.join(view.parties)}")
        known.positions[row, column] = told = _agreed(parties, "party", row, column)
        parties.refuse(
            _ruled_out(told, in_party & ~known.absent[row], known.pins[row]),
            ("rollcall_id", "party", "position"),
            "cannot hold, given its members' own rows. Correct one or the other",
        )
        return known


def _renames(columns: set[str]) -> dict[str, str]:
    others = COMMON_NAMES | {"position": f"choice {COMMON_NAMES['choice']} stance pin"}
    return renames(columns, ("rollcall_id", "member_id", "party", "position"), others)


def _where(table: UserTable, kept: pl.Expr) -> UserTable:
    return replace(table, rows=table.rows.filter(kept))


def _held(table: UserTable, corpus: Corpus) -> UserTable:
    """Date each row. Congress's ids end in their year, so one from a year that was not ingested is no mistake."""
    held = corpus.rollcalls.select("rollcall_id", "date").collect()
    rows = table.rows.drop("date", strict=False).join(held, "rollcall_id", "left", maintain_order="left")
    year = rows["rollcall_id"].str.extract(r"^[hs]\d+-\d+\.(\d{4})$").cast(pl.Int32)
    elsewhen = ~year.is_in(held["date"].dt.year().unique().implode()).fill_null(True)
    unknown = rows["date"].is_null() & ~elsewhen
    table.refuse(unknown.to_numpy(), ["rollcall_id"], "is not a roll call of the corpus. Correct or remove the row")
    return replace(table, rows=rows.drop_nulls("date"))


def _identified(table: UserTable, corpus: Corpus) -> UserTable:
    """Take the corpus's other ids for a member, such as the Senate's, where only one member has that one."""
    ids = corpus.members.select("member_id").collect()["member_id"]
    aliases = corpus.aliases.select("alias", "member_id").unique().unique("alias", keep="none").collect()
    aliases = aliases.filter(~pl.col("alias").is_in(ids.implode()))
    rows = table.rows.with_columns(pl.col("member_id").replace(aliases["alias"], aliases["member_id"]))
    table = replace(table, rows=rows)
    table.places("member_id", ids, "a member of the corpus")
    return table


def _chance(text: str) -> float:
    return _ABSENT if (chance := pin_of(text)) is None else chance


def _parsed(table: UserTable, parse: Callable[[str], Any]) -> UserTable:
    meanings = {}
    for text, line in table.rows.unique("position", keep="first", maintain_order=True)["position", "_line"].rows():
        try:
            meanings[text] = float(parse(text))
        except ValueError as error:
            raise RollcallError(f"{table.path}, line {line}: {error}") from error
    told = pl.col("position").replace_strict(meanings, default=None, return_dtype=pl.Float64)
    return replace(table, rows=table.rows.with_columns(told=told))


def _agreed(table: UserTable, who: str, row: np.ndarray, column: np.ndarray) -> np.ndarray:
    """Return `told`, once sure that rows on the same vote and member, or party, say the same."""
    cells = pl.DataFrame({"row": row, "column": column, "told": table.rows["told"]})
    differs = cells.select(pl.col("told") != pl.col("told").first().over("row", "column")).to_series()
    table.refuse(differs.to_numpy(), ("rollcall_id", who), "has another position above. Keep one row")
    return cells["told"].to_numpy()


def _ruled_out(position: np.ndarray, voters: np.ndarray, pins: np.ndarray) -> np.ndarray:
    """Return, for each party position, whether firm pins leave too few members for it."""
    yeas, nays = (((pins == firm) & voters).sum(axis=1) / np.maximum(voters.sum(axis=1), 1) for firm in (1, 0))
    ruled_out = {"yea": nays >= 0.5, "nay": yeas >= 0.5, "split": np.maximum(yeas, nays) > 0.75}
    return np.choose(position.astype(int), [ruled_out[name] for name in POSITIONS])
