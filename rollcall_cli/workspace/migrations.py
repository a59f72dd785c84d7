"""Reading what earlier releases stored. No other module knows that formats have changed.

An artifact is never rewritten, since its hashes would no longer hold. It is brought up to date as it is read.

- A new table or column of the corpus needs nothing here: an older corpus gets it empty. For a value other than null,
  add it to `CORPUS_DEFAULTS`.
- A new column of a split's agenda goes in `ADDED_AGENDA_COLUMNS`, and a new key of a stage's summary in
  `ADDED_SUMMARY_KEYS`.
- An option that is taken away needs nothing. A value that is taken away goes in `REMOVED_VALUES`.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rollcall_cli.workspace.hashes import files_in

if TYPE_CHECKING:
    import numpy as np
    import polars as pl

    from rollcall_cli.workspace.artifact import Artifact
    from rollcall_cli.workspace.workspace import Workspace

# By table and column, what an older corpus's rows hold in a column that it lacks.
CORPUS_DEFAULTS: dict[tuple[str, str], Any] = {}
# The Python type of each column that an older split's agenda lacks. It is filled with nulls.
ADDED_AGENDA_COLUMNS: dict[str, type] = {"purpose": str, "vehicle": bool, "meaning_no": str}
ADDED_SUMMARY_KEYS: dict[str, dict[str, Any]] = {
    "ingest": {"wordings": []},
    "rank": {"conditional": False},
    "ratio": {"conditional": False},
    "evaluate": {"oracle": False, "conditional": False, "told": None, "against": None, "whip": None},
}
# By stage and option, the values that an option with a list of values no longer takes.
REMOVED_VALUES = {("train", "without"): {"text-stages"}}
# The first version of `ingest` that dated summaries and cosponsors by when they were known.
FIRST_WITH_TRUE_DATES = 5
# The first release cached encoded texts in files of this name. Nothing reads them now, so `gc` deletes them.
OLD_CACHE_ENTRY = re.compile(r"[0-9a-f]{32}\.npy")


def corpus_tables(ingest: Artifact) -> dict[str, pl.LazyFrame]:
    """Return every table of today's corpus, with every column."""
    import polars as pl

    from rollcall_cli.data.corpus import SCHEMAS

    tables = {}
    for name, schema in SCHEMAS.items():
        table = ingest.scan(name) if ingest.has(f"{name}.parquet") else pl.LazyFrame(schema=schema)
        written = table.collect_schema()
        lacking = {
            column: pl.lit(CORPUS_DEFAULTS.get((name, column)), kind)
            for column, kind in schema.items()
            if column not in written
        }
        tables[name] = table.with_columns(**lacking).select(*schema) if lacking else table
    return _without_false_dates(tables) if ingest.manifest.recipe.stage_version < FIRST_WITH_TRUE_DATES else tables


def _without_false_dates(tables: dict[str, pl.LazyFrame]) -> dict[str, pl.LazyFrame]:
    """Keep forecasts from reading what was dated too early. The rows themselves stay.

    Congress's summaries were dated by the action that they describe, and a state bill's cosponsors by its introduction.
    """
    import polars as pl

    of_congress = pl.col("bill_id").str.contains(r"^(hr|s|[hs](j|con)?res)\d+-\d{1,3}$")
    state_terms = tables["rollcalls"].filter(pl.col("source").is_in(["legiscan", "openstates"])).select("term").unique()
    state_bills = tables["bills"].join(state_terms, on="term").select("bill_id", undated=True)
    cosponsors = tables["cosponsors"].join(state_bills, on="bill_id", how="left", maintain_order="left")
    return tables | {
        "summaries": tables["summaries"].with_columns(pl.col("latest_only") | of_congress),
        "cosponsors": cosponsors.with_columns(joined=pl.when(pl.col("undated").is_null()).then("joined")).drop(
            "undated"
        ),
    }


def view_tables(split: Artifact) -> dict[str, pl.DataFrame]:
    """Return every table of today's view, by the name of its field in `View`."""
    import polars as pl

    from rollcall_cli.data import elsewhere, trail, voice_votes
    from rollcall_cli.data.backing import BACKING
    from rollcall_cli.data.careers import CAREER
    from rollcall_cli.data.library import LIBRARY
    from rollcall_cli.data.view import ABSTENTIONS

    agenda = split.table("agenda")
    added = ADDED_AGENDA_COLUMNS | dict.fromkeys((*elsewhere.COLUMNS, *trail.COLUMNS, *voice_votes.COLUMNS), float)
    added |= dict.fromkeys(elsewhere.MEMBER_COLUMNS, list[str])
    lacking = pl.Schema({column: kind for column, kind in added.items() if column not in agenda})
    return {
        "agenda": agenda.with_columns(pl.lit(None, kind).alias(column) for column, kind in lacking.items()),
        "members": split.table("members"),
        "signatures": split.table("signatures"),
        "bills": pl.concat([LIBRARY.to_frame(), split.table("library")], how="diagonal"),
        "other_chambers": split.table("other_chambers")
        if split.has("other_chambers.parquet")
        else trail.OTHER_CHAMBERS.to_frame(),
        "abstentions": split.table("abstentions") if split.has("abstentions.parquet") else ABSTENTIONS.to_frame(),
        "careers": split.table("careers") if split.has("careers.parquet") else CAREER.to_frame(),
        "backing": split.table("backing") if split.has("backing.parquet") else BACKING.to_frame(),
    }


def influence_edges(influence: Artifact) -> pl.DataFrame:
    """Return the graph's pairs. An older graph did not measure agreement beyond party, so it counts in full."""
    import polars as pl

    edges = influence.table("edges")
    return edges if "beyond_party" in edges else edges.with_columns(beyond_party=pl.lit(1.0))


def purpose_vectors(embedded: Artifact) -> np.ndarray | None:
    """Return the vectors of amendments' purposes, which an older `embed-bills` did not make."""
    return embedded.arrays("purposes")["vectors"] if embedded.has("purposes.npz") else None


def forecaster_settings(facts: dict[str, Any]) -> dict[str, Any]:
    """Return a saved forecaster's settings. Earlier releases kept the few that they had among its other facts."""
    return facts.get("settings", facts)


def training_record(classifier: Artifact) -> dict[str, Any] | None:
    """Return what a saved classifier was trained on. The first release did not record it."""
    return classifier.json("history") if classifier.has("history.json") else None


def summary(stage: str, stored: dict[str, Any]) -> dict[str, Any]:
    """Return a stage's summary with all of today's keys."""
    return stored | {key: value for key, value in ADDED_SUMMARY_KEYS.get(stage, {}).items() if key not in stored}


def options(stage: str, stored: dict[str, Any], known: Collection[str]) -> dict[str, Any]:
    """Return the options that a stage ran with, without the names and values that it no longer takes."""
    kept = {name: value for name, value in stored.items() if name in known}
    for name, values in kept.items():
        if removed := REMOVED_VALUES.get((stage, name)):
            kept[name] = [value for value in values if value not in removed]
    return kept


def ingested_files(workspace: Workspace) -> set[Path]:
    """Return the files that were ingested before workspaces kept a list of them.

    A recipe names only the paths that were given, so every file that is now in an ingested folder counts.
    """
    recipes = [workspace.recipe("ingest", version) for version in workspace.versions("ingest")]
    names = [
        name
        for recipe in recipes
        if recipe
        for name in (*recipe.parameters["paths"], recipe.parameters.get("aliases"), recipe.parameters.get("motions"))
    ]
    paths = {Path(name).resolve() for name in names if name}
    return {file for path in paths for file in (files_in(path) if path.is_dir() else [path])}
