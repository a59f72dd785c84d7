"""Where members stand: from their votes in training, from the influence graph, and from whose bills they sign."""

import numpy as np
import polars as pl
from scipy import sparse

from rollcall_cli.data.view import View
from rollcall_cli.data.vocabulary import NAY, YEA
from rollcall_cli.forecaster import running_totals
from rollcall_cli.forecaster.history import History
from rollcall_cli.forecaster.settings import ForecasterSettings

_SWEEPS = 2
_SIGNING_DIMENSIONS = 9  # Signers are compared on the main cleavage and the graph's strongest factors.


def main_cleavage(history: History) -> np.ndarray:
    """Return a column that places the training period's members along its main division.

    It is a rank-one fit to the votes cast. An SVD alone would read a short term of service as a place near the centre.
    """
    cells = (slice(history.view.n_train), slice(history.view.veteran.sum()))
    choices, voted = history.choices[cells], history.voted[cells].astype(np.float32)
    stance = (choices == YEA).astype(np.float32) - (choices == NAY)
    stance = (stance - (2 * history.overall[cells[0], None] - 1).astype(np.float32)) * voted
    members = np.linalg.eigh(stance.T @ stance)[1][:, -1] * np.sqrt(stance.shape[1], dtype=np.float32)
    for _ in range(_SWEEPS):
        loadings = stance @ members / (voted @ members**2 + 1)
        members = loadings @ stance / (loadings**2 @ voted + 1)
    return (members / max(members.std(), 1e-6))[:, None]


def graph_factors(ties: np.ndarray, width: int) -> np.ndarray:
    """Return a row for each member, such that the dot product of two rows is close to the tie between them."""
    sizes, axes = np.linalg.eigh(ties.astype(np.float32))
    factors = (axes * np.sqrt(sizes * (sizes > 1e-4)))[:, ::-1][:, :width]
    return np.pad(factors, ((0, 0), (0, width - factors.shape[1])))


def standardised(coordinates: np.ndarray) -> np.ndarray:
    leading = coordinates[:, :_SIGNING_DIMENSIONS]
    return leading / np.maximum(leading.std(axis=0), 1e-6)


def for_all_members(values: np.ndarray, view: View, fill: float = 0) -> np.ndarray:
    """Extend values fitted on the training period's members to the newcomers."""
    newcomers = view.members.height - len(values)
    return np.pad(values, ((0, newcomers), *[(0, 0)] * (values.ndim - 1)), constant_values=fill)


def signing_record(
    view: View, coordinates: np.ndarray, asked: np.ndarray, settings: ForecasterSettings
) -> dict[str, np.ndarray]:
    """Describe, for each day `asked` and each member, the bills they had signed before it.

    `company` is the mean of `coordinates` over those bills' earlier signers. It needs no votes of
    the member's own, so it places newcomers.
    """
    width, size = coordinates.shape[1], view.members.height
    bill = view.signatures["bill_id"].cast(pl.Categorical).to_physical().to_numpy()
    order = np.argsort(bill, kind="stable")
    day = view.signatures["date"].cast(pl.Int32).to_numpy()[order]
    bill, column = bill[order], view.columns(view.signatures["member_id"])[order]
    placed = for_all_members(np.column_stack([coordinates, np.ones(len(coordinates))]), view)
    # Signers of one day see each other: all of them are on the record by the next.
    first = running_totals.firsts(bill, day)
    totals = running_totals.add_up(placed, column, np.flatnonzero(first))
    running_totals.accumulate(totals, running_totals.firsts(bill[first]))
    others = totals.astype(np.float32)[np.cumsum(first) - 1] - placed.astype(np.float32)[column]
    others /= np.maximum(others[:, -1:], 1)  # The last column then counts the bills that have any other signer.

    days, place = np.unique(asked, return_inverse=True)
    known = np.flatnonzero(day < days[-1])
    known = known[np.argsort(order[known])]  # They are sorted by date again, as the bills' numbering is arbitrary.
    first_known = np.searchsorted(days, day[known], side="right")
    cell, waited = first_known * size + column[known], days[first_known] - day[known]
    weights = (0.5 ** (waited / settings.signing_days)).astype(np.float32)
    fades = sparse.csr_matrix((weights, (cell, np.arange(len(cell)))), (len(days) * size, len(cell)))
    daily = (fades @ others[known]).reshape(len(days), -1)
    recent = (
        np.bincount(cell, 0.5 ** (waited / settings.signing_lately_days), fades.shape[0])
        .astype(np.float32)
        .reshape(-1, size)
    )
    for totals, half_life in ((daily, settings.signing_days), (recent, settings.signing_lately_days)):
        running_totals.accumulate(totals, days == days[0], 0.5 ** (np.diff(days, prepend=days[0]) / half_life))
    daily = daily.reshape(len(days), size, -1)
    count = daily[..., -1]
    company = daily[..., :width] / np.where(count > 0.5, count, np.nan)[..., None]
    return {"company": company[place], "count": count[place], "recent": recent[place]}
