"""Between matrices over the test period and tables with a row a ballot."""

import numpy as np
import polars as pl

from rollcall_cli.data.view import View, positions
from rollcall_cli.data.vocabulary import CLASSES
from rollcall_cli.models.protocol import Ranking

PROBABILITIES = tuple(f"p_{name}" for name in CLASSES)


def ballot_table(view: View, ranking: Ranking, **more: np.ndarray) -> pl.DataFrame:
    """Return a row for each seated member of each test roll call, with the ranking's choice and chances."""
    row, column = np.nonzero(view.seated[view.test])
    table = {
        "rollcall_id": view.agenda["rollcall_id"].gather(view.test[row]),
        "member_id": view.members["member_id"].gather(column),
    }
    if ranking.predicted is not None:
        table["predicted"] = pl.Series(CLASSES).gather(ranking.predicted[row, column])
    if ranking.probabilities is not None:
        chances = ranking.probabilities[row, column].astype(np.float32)
        table |= {name: pl.Series(chances[:, index]) for index, name in enumerate(PROBABILITIES)}
    return pl.DataFrame(table | {name: pl.Series(matrix[row, column]) for name, matrix in more.items()})


def ranking_of(view: View, table: pl.DataFrame) -> Ranking:
    """Return the matrices of a table that has every test ballot."""
    row = positions(table["rollcall_id"], view.agenda["rollcall_id"].gather(view.test))
    column = view.columns(table["member_id"])

    def matrix(values: np.ndarray, fill: int = 0) -> np.ndarray:
        full = np.full((len(view.test), view.members.height, *values.shape[1:]), fill, values.dtype)
        full[row, column] = values
        return full

    has = table.columns.__contains__
    return Ranking(
        matrix(table["preference"].to_numpy() if has("preference") else np.zeros(table.height)),
        matrix(table.select(PROBABILITIES).to_numpy()) if has("p_yea") else None,
        matrix(positions(table["predicted"], pl.Series(CLASSES)), -1) if has("predicted") else None,
    )
