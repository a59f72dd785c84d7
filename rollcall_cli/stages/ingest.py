"""`ingest`: read the sources into a corpus."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import polars as pl

from rollcall_cli.data.vocabulary import CHOICES
from rollcall_cli.progress import Reporter
from rollcall_cli.sources.options import IngestOptions
from rollcall_cli.sources.read import read_sources
from rollcall_cli.sources.report import IngestReport
from rollcall_cli.stages.common.corpus_and_view import load_corpus
from rollcall_cli.workspace.artifact import Artifact
from rollcall_cli.workspace.cache import Cache
from rollcall_cli.workspace.engine import Job


def build(job: Job[IngestOptions]) -> dict[str, Any]:
    options = job.options
    base = load_corpus(job.workspace.open("ingest", options.base)) if options.base else None
    paths = [Path(path) for path in options.paths]
    cache = Cache(job.workspace.root, "sources")
    corpus, report = read_sources(paths, options=options, base=base, reporter=job.reporter, cache=cache)
    tables = {name: table.collect() for name, table in corpus.tables().items()}
    with ThreadPoolExecutor(2) as pool:
        # The largest tables go first, so that both threads end together.
        names = sorted(tables, key=lambda name: -tables[name].height)
        list(pool.map(job.out.table, names, [tables[name] for name in names]))
    return _summary(tables, report)


def preview(options: IngestOptions, base: Artifact | None, reporter: Reporter) -> dict[str, Any]:
    """The summary that `build` would give, with how each table's columns and each way to vote would be read."""
    paths = [Path(path) for path in options.paths]
    corpus, report = read_sources(paths, options=options, base=load_corpus(base) if base else None, reporter=reporter)
    tables = {name: table.collect() for name, table in corpus.tables().items()}
    words = tables["ballots"].group_by(word="raw", choice="choice").len("ballots").cast({"word": pl.String})
    read = [
        {"layout": layout, "files": files, "columns": dict(columns)}
        for (layout, columns), files in report.columns.items()
    ]
    return _summary(tables, report) | {"tables": read, "words": words.sort("choice", "word").to_dicts()}


def _summary(tables: dict[str, pl.DataFrame], report: IngestReport) -> dict[str, Any]:
    cast = {choice: int((tables["ballots"]["choice"] == choice).sum()) for choice in CHOICES}
    choices = {"yea": cast["yea"], "nay": cast["nay"], "not_voting": cast["present"] + cast["absent"]}
    counts = {name: tables[name].height for name in ("rollcalls", "members", "bills", "ballots")}
    return counts | {"choices": choices, "chambers": _chambers(tables["rollcalls"])} | report.to_json()


def _chambers(rollcalls: pl.DataFrame) -> list[dict[str, Any]]:
    by_chamber = rollcalls.group_by("chamber", maintain_order=True).agg(
        floor=(~pl.col("committee")).sum(),
        committee=pl.col("committee").sum(),
        first=pl.col("date").min().cast(pl.String),
        last=pl.col("date").max().cast(pl.String),
        thresholds_assumed=pl.col("threshold_assumed").sum(),
    )
    return by_chamber.to_dicts()
