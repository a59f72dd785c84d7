"""Where members stand: from their votes in training, and from whose bills they sign."""

import numpy as np
import polars as pl
from scipy import sparse

from rollcall_cli.data.view import View
from rollcall_cli.data.vocabulary import NAY, YEA
from rollcall_cli.forecaster import running_totals
from rollcall_cli.forecaster.history import History

FACTORS = 8
_SWEEPS = 2
_HALF_LIFE_DAYS, _LATELY_DAYS = 365, 21


def fit_factors(values: np.ndarray, present: np.ndarray, width: int, ridge: float) -> np.ndarray:
    """Return members' coordinates in a low-rank fit of `values`, using only the cells that are `present`.

    An SVD alone would read a short term of service as a position near the centre.
    """
    rank = min(width, *values.shape)
    members = np.linalg.eigh(values.T @ values)[1][:, ::-1][:, :rank] * np.sqrt(values.shape[1])
    weights = present.astype(np.float32)
    for _ in range(_SWEEPS):
        loadings = regress(values, weights, members, 1.0)
        members = regress(values.T, weights.T, loadings, ridge)
    members /= np.maximum(members.std(axis=0), 1e-6)
    return np.pad(members, ((0, 0), (0, width - rank))).astype(np.float32)


def regress(values: np.ndarray, weights: np.ndarray, basis: np.ndarray, ridge: float) -> np.ndarray:
    """Ridge-regress each row of `values` on `basis`, over the columns that its `weights` mark."""
    width = basis.shape[1]
    outer = (basis[:, :, None] * basis[:, None, :]).reshape(len(basis), -1).astype(np.float32)
    normal = (weights @ outer).reshape(-1, width, width) + ridge * np.eye(width)
    return np.linalg.solve(normal, (values @ basis.astype(np.float32))[..., None])[..., 0]


def fit_positions(history: History) -> np.ndarray:
    """Place the training period's members along its main cleavage, and then by FACTORS within their groups."""
    cells = (slice(history.view.n_train), slice(history.view.veteran.sum()))
    choices, voted = history.choices[cells], history.voted[cells]
    stance = (choices == YEA).astype(np.float32) - (choices == NAY)
    stance = (stance - (2 * history.overall[cells[0], None] - 1).astype(np.float32)) * voted
    return np.hstack([fit_factors(stance, voted, 1, 1.0), fit_factors(history.residual[cells], voted, FACTORS, 0.5)])


def for_all_members(values: np.ndarray, view: View, fill: float = 0) -> np.ndarray:
    """Extend values fitted on the training period's members to the newcomers."""
    newcomers = view.members.height - len(values)
    return np.pad(values, ((0, newcomers), *[(0, 0)] * (values.ndim - 1)), constant_values=fill)


def signing_record(view: View, coordinates: np.ndarray, asked: np.ndarray) -> dict[str, np.ndarray]:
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
    others /= np.maximum(others[:, -1:], 1)  # the last column then counts the bills with any company

    days, place = np.unique(asked, return_inverse=True)
    known = np.flatnonzero(day < days[-1])
    known = known[np.argsort(order[known])]  # by date again, as the bills' numbering is arbitrary
    first_known = np.searchsorted(days, day[known], side="right")
    cell, waited = first_known * size + column[known], days[first_known] - day[known]
    weights = (0.5 ** (waited / _HALF_LIFE_DAYS)).astype(np.float32)
    fades = sparse.csr_matrix((weights, (cell, np.arange(len(cell)))), (len(days) * size, len(cell)))
    daily = (fades @ others[known]).reshape(len(days), -1)
    recent = np.bincount(cell, 0.5 ** (waited / _LATELY_DAYS), fades.shape[0]).astype(np.float32).reshape(-1, size)
    for totals, half_life in ((daily, _HALF_LIFE_DAYS), (recent, _LATELY_DAYS)):
        running_totals.accumulate(totals, days == days[0], 0.5 ** (np.diff(days, prepend=days[0]) / half_life))
    daily = daily.reshape(len(days), size, -1)
    count = daily[..., -1]
    company = daily[..., :width] / np.where(count > 0.5, count, np.nan)[..., None]
    return {"company": company[place], "count": count[place], "recent": recent[place]}
