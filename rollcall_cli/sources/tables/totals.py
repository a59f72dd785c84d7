"""The rows of totals and of empty seats that people add to a spreadsheet, which are no records."""

import polars as pl

from rollcall_cli.files.headers import LINE
from rollcall_cli.sources.report import IngestReport

_LABEL = r"(?i)^(grand |sub-? ?)?totals?( (yeas?|nays?|yes|noe?s?|ayes?|votes|bills|members|count))?\W*$"
_FIGURE = r"^[-+=$€£(]?\d|^=|^\W*$"
_VACANT = r"(?i)^\W*(seat\W+)?(vacan(t|cy)|open seat|unfilled)\b"


def without_vacancies(name: str, table: pl.DataFrame, report: IngestReport) -> pl.DataFrame:
    for column in (column for column in ("member_id", "name") if column in table):
        labels = table[column].cast(pl.String).unique()
        if not (labels := labels.filter(labels.str.contains(_VACANT))).is_empty():
            is_vacant = table[column].is_in(labels.implode()).fill_null(False)
            lines = table[LINE].filter(is_vacant).unique(maintain_order=True)
            report.skip("rows of vacant seats", *(f"{name}, line {line}" for line in lines))
            table = table.filter(~is_vacant)
    return table


def without_totals(name: str, table: pl.DataFrame, report: IngestReport) -> pl.DataFrame:
    """Leave out, and count, each row that is labelled as a total and otherwise holds only figures."""
    columns = [column for column in table.columns if not column.startswith("_") and table[column].dtype == pl.String]
    if len(columns) < 2 or table.is_empty():
        return table
    first = table.select(pl.coalesce(columns[:3])).to_series()
    labels = first.unique()
    if (labels := labels.filter(labels.str.contains(_LABEL))).is_empty():
        return table
    labelled = table.filter(first.is_in(labels.implode()))
    is_figure = pl.col(columns).str.contains(f"{_FIGURE}|{_LABEL}").fill_null(True)
    lines = labelled.filter(pl.all_horizontal(is_figure))[LINE]
    report.skip("rows of totals", *(f"{name}, line {line}" for line in lines))
    return table.filter(~pl.col(LINE).is_in(lines.implode())) if len(lines) else table
