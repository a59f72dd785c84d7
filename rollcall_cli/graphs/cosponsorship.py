"""The cosponsor graph: members who put their names to the same bills."""

import numpy as np
import polars as pl
from scipy import sparse

from rollcall_cli.data.view import View, positions


def cosponsorship(view: View) -> np.ndarray:
    """Count, for each pair, the bills that both sponsored or cosponsored in the training period."""
    signed = view.signatures.filter(pl.col("date") < view.period.test_start)
    bills = signed["bill_id"].unique().sort()
    places = (positions(signed["bill_id"], bills), view.columns(signed["member_id"]))
    signers = sparse.csr_array((np.ones(signed.height), places), shape=(len(bills), view.members.height))
    together = (signers.T @ signers).toarray()
    np.fill_diagonal(together, 0)
    return together
