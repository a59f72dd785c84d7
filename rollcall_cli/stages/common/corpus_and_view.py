"""Opening the corpus and the view from their artifacts."""

from typing import Any

import msgspec

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.periods import Period
from rollcall_cli.data.view import View
from rollcall_cli.workspace import migrations
from rollcall_cli.workspace.artifact import Artifact

VIEW_TABLES = ("agenda", "members", "signatures")
VIEW_MATRICES = ("party", "side", "governing", "cosponsored", "choices")


def load_corpus(ingest: Artifact) -> Corpus:
    return Corpus(**migrations.corpus_tables(ingest))


def load_view(split: Artifact) -> View:
    facts, matrices = split.json("view"), split.arrays("matrices")
    parts: dict[str, Any] = migrations.view_tables(split) | {name: matrices[name] for name in VIEW_MATRICES}
    return View(period=msgspec.convert(facts["period"], Period), parties=facts["parties"], **parts)
