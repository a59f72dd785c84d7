"""An example plug-in. `pip install ./examples/plugin` adds `--model habit`, and a reader of a council's minutes."""

import polars as pl

from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.formats.table import TableFormat, TableSet
from rollcall_cli.sources.records import Mention, RollCall


class Habit:
    """Each member votes yea as often as they did before."""

    def fit(self, ballots: pl.DataFrame) -> None:
        cast = ballots.filter(pl.col("choice") != "not_voting")
        self.rates = cast.group_by("member_id").agg(p_yea=((pl.col("choice") == "yea").sum() + 1) / (pl.len() + 2))

    def probabilities(self, ballots: pl.DataFrame) -> pl.DataFrame:
        return ballots.join(self.rates, "member_id", "left").with_columns(pl.col("p_yea").fill_null(0.5))


def read_minutes(tables: TableSet, collector: Collector) -> None:
    for row in tables.rows("votes", required="item held", dates="held"):
        groups = []
        for column, choice in {"councillors_for": "yea", "councillors_against": "nay"}.items():
            names = filter(None, (row[column] or "").split(";"))
            groups.append((column, choice, [collector.mention(Mention("minutes", name, name)) for name in names]))
        rollcall = RollCall(rollcall_id=row["item"], chamber="council", date=row["held"], source="minutes")
        collector.add_rollcall(rollcall, groups)


# A table with these columns is taken to be the minutes.
MINUTES = TableFormat("minutes", {"votes": "item held councillors_for councillors_against"}, read_minutes)
