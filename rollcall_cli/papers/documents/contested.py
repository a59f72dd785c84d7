"""Roll calls as documents, labelled by whether they divided the chamber. Reads only the view."""

import numpy as np
import polars as pl

from rollcall_cli.data import actions
from rollcall_cli.data.blocs import GOVERNING, OPPOSITION
from rollcall_cli.data.view import View
from rollcall_cli.data.vocabulary import MOTIONS
from rollcall_cli.papers.documents.bills import bill_statistics
from rollcall_cli.papers.documents.collection import collection

CONTESTED, LOPSIDED = "contested", "lopsided"


def rollcall_documents(view: View, contested: np.ndarray) -> pl.DataFrame:
    """Return the selected roll calls as known the day before each. `contested` has a value an agenda row."""
    by_side = {}
    for name, side in (("governing", GOVERNING), ("opposition", OPPOSITION)):
        by_side[f"{name}_sponsor"] = view.side_of(view.sponsor) == side
        by_side[f"{name}_mover"] = view.side_of(view.mover) == side
        by_side[f"{name}_cosponsors"] = (view.cosponsored.astype(bool) & (view.side == side)).sum(axis=1)
    agenda = view.agenda.with_columns(
        **{name: pl.Series(values) for name, values in by_side.items()},
        label=pl.Series(np.where(contested, CONTESTED, LOPSIDED)),
        supermajority=pl.Series(view.threshold > 0.5),
    )
    return collection(
        agenda.filter("selected").select(
            "text",
            "label",
            "supermajority",
            *by_side,
            *bill_statistics(),
            *((pl.col("motion") == motion).alias(f"motion_{motion}") for motion in MOTIONS),
            *(f"did_{sign}" for sign in actions.SIGNS),
            "committee_yeas",
            "committee_nays",
            doc_id="rollcall_id",
            title=pl.coalesce("question", "motion"),
            committees=pl.col("committees").list.join("; "),
            test=pl.col("role") == "test",
        )
    )
