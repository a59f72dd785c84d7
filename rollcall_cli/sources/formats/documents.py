"""A user's documents: a table with a text column, or a folder in PeerRead's layout."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from rollcall_cli.errors import MissingColumnsError, RollcallError, UsageError
from rollcall_cli.files.cells import MISSING, parse_numbers
from rollcall_cli.files.headers import LINE, column_name
from rollcall_cli.files.tables import read_table
from rollcall_cli.papers.documents.collection import SCHEMA, collection
from rollcall_cli.papers.documents.options import DocumentOptions
from rollcall_cli.progress import Reporter
from rollcall_cli.sources.formats.peerread import read_peerread


@dataclass(frozen=True)
class Split:
    column: str
    test_value: str


# How R, spreadsheets and databases write an empty cell. "None" is left alone: it is a likely name for a class.
_NO_LABEL = [spelling for spelling in MISSING if spelling != "None"]


def read_documents(
    path: Path,
    options: DocumentOptions,
    reporter: Reporter,
    *,
    split: Split | None = None,
    features: Sequence[str] = (),
) -> pl.DataFrame:
    """Return the file's collection. `features` are columns of numbers to keep as statistics."""
    conditions = [_condition(text) for text in options.where]
    named = {
        "text": options.text_column or "text",
        "title": options.title_column,
        "label": options.label_column,
        "id": options.id_column,
    }
    columns = {role: column_name(name or role) for role, name in named.items()}
    numbers = [column_name(name) for name in features]
    for name in set(numbers) & {*SCHEMA, *columns.values()}:
        raise UsageError(f"--feature-column cannot be {name}, which has another meaning here. Name another.")
    required = [columns[role] for role, name in named.items() if name]
    required += [*numbers, *(column for column, _ in conditions), *([column_name(split.column)] if split else [])]
    if path.is_dir():
        table, statistics = read_peerread(path, reporter)
        for name in set(required) - set(table.columns):
            raise RollcallError(f"{path} is read as PeerRead, which has no column {name}. Leave that option out.")
    else:
        table, statistics = _read(path, required), []
    if table.is_empty():
        raise RollcallError(f"{path} has a header but no documents. Give it a row for each.")

    for column, value in conditions:
        table = table.filter(_matching(table, column, value, path, "--where"))
    test = _matching(table, column_name(split.column), split.test_value, path, "--test-value") if split else False
    cells = {role: pl.col(name) if name in table.columns else pl.lit(None) for role, name in columns.items()}
    documents = table.select(
        LINE,
        *statistics,
        *(parse_numbers(table, name, path) for name in numbers if name not in statistics),
        doc_id=pl.coalesce(cells["id"], pl.col(LINE).cast(pl.String)),
        title=cells["title"].cast(pl.String),
        text=cells["text"],
        label=cells["label"].cast(pl.String).replace(_NO_LABEL, None),
        test=test,
    )
    documents = _with_text(documents, path, options.skip_empty, reporter)
    _warn_of_spellings(documents["label"], path, reporter)
    written = table.select(cells["label"].cast(pl.String)).to_series()
    if len(blanks := written.filter(written.is_in(_NO_LABEL) & (written != ""))):
        reporter.warn(f"{path}: {len(blanks):,} labels such as {blanks[0]!r} count as empty. Rename such a class.")
    if len(repeated := documents["doc_id"].filter(~documents["doc_id"].is_first_distinct())):
        reporter.warn(f"{path}: {len(repeated):,} ids repeat an earlier one, such as {repeated[0]!r}. See --id-column.")
    return collection(documents.drop(LINE))


def _read(path: Path, required: list[str]) -> pl.DataFrame:
    try:
        return read_table(path, required=list(dict.fromkeys(required)))
    except MissingColumnsError as error:
        if required[0] in error.columns:
            raise RollcallError(f"{error} Or name the text's column with --text-column.") from error
        raise


def _condition(text: str) -> tuple[str, str]:
    column, equals, value = text.partition("=")
    if not equals or not column_name(column):
        raise UsageError(f"Cannot read --where {text!r}. Write COLUMN=VALUE.")
    return column_name(column), value.strip()


def _matching(table: pl.DataFrame, column: str, value: str, path: Path, flag: str) -> pl.Series:
    matches = table[column].cast(pl.String).str.to_lowercase().eq_missing(value.lower())
    if not matches.any():
        found = ", ".join(map(str, table[column].drop_nulls().unique().sort().head(12)))[:300]
        raise RollcallError(f"{path} has no row whose {column} is {value!r}. Give {flag} one of: {found}.")
    return matches


def _with_text(documents: pl.DataFrame, path: Path, skip_empty: bool, reporter: Reporter) -> pl.DataFrame:
    """A title will do for a missing text, but not in every row: then the wrong column was named."""
    if documents["text"].null_count() == documents.height:
        raise RollcallError(f"{path}: every text is empty. Name the column that holds them with --text-column.")
    empty = documents["text"].is_null() & documents["title"].is_null()
    if empty.any():
        place = f"{path}, line {documents[LINE].filter(empty)[0]}: the text is empty"
        others = f", as in {empty.sum() - 1:,} more" if empty.sum() > 1 else ""
        if not skip_empty:
            raise RollcallError(f"{place}{others}. Fill it in, or leave such rows out with --skip-empty.")
        reporter.warn(f"{place}{others}. Left out.")
    if titled := (documents["text"].is_null() & ~empty).sum():
        reporter.warn(f"{path}: {titled:,} of the texts are empty, so only their titles are read.")
    return documents.filter(~empty)


def _warn_of_spellings(labels: pl.Series, path: Path, reporter: Reporter) -> None:
    seen: dict[str, str] = {}
    for label in labels.drop_nulls().unique().sort():
        if (other := seen.setdefault(" ".join(label.casefold().split()), label)) != label:
            reporter.warn(f"{path}: {other!r} and {label!r} count as two labels. Spell them alike if they are one.")
