"""Opening the corpus and the view from their artifacts."""

import msgspec
import polars as pl

from rollcall_cli.data import elsewhere, voice_votes
from rollcall_cli.data.corpus import SCHEMAS, Corpus
from rollcall_cli.data.library import LIBRARY
from rollcall_cli.data.periods import Period
from rollcall_cli.data.view import View
from rollcall_cli.workspace.artifact import Artifact

VIEW_TABLES = ("agenda", "members", "signatures")
VIEW_MATRICES = ("party", "side", "governing", "cosponsored", "choices")
_NEWER_COLUMNS = {"purpose": pl.String, "vehicle": pl.Boolean} | dict.fromkeys(
    (*elsewhere.COLUMNS, *voice_votes.COLUMNS), pl.Float64
)


def load_corpus(ingest: Artifact) -> Corpus:
    """Tables and columns that an earlier version did not write are empty."""
    tables = {name: ingest.scan(name) for name in SCHEMAS if ingest.has(f"{name}.parquet")}
    written = tables["rollcalls"].collect_schema()
    tables["rollcalls"] = tables["rollcalls"].with_columns(
        pl.lit(None, kind).alias(name) for name, kind in SCHEMAS["rollcalls"].items() if name not in written
    )
    return Corpus(**tables)


def load_view(split: Artifact) -> View:
    """What an earlier version did not write is empty."""
    facts, matrices, library = split.json("view"), split.arrays("matrices"), split.table("library")
    tables = {name: split.table(name) for name in (*VIEW_TABLES, "careers") if split.has(f"{name}.parquet")}
    lacking = {name: pl.lit(None, kind) for name, kind in _NEWER_COLUMNS.items() if name not in tables["agenda"]}
    tables["agenda"] = tables["agenda"].with_columns(**lacking)
    return View(
        period=msgspec.convert(facts["period"], Period),
        parties=facts["parties"],
        bills=pl.concat([LIBRARY.to_frame(), library], how="diagonal"),
        **tables,  # type: ignore[arg-type]
        **{name: matrices[name] for name in VIEW_MATRICES},  # type: ignore[arg-type]
    )
