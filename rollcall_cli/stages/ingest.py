"""`ingest`: read the sources into a corpus."""

from pathlib import Path
from typing import Any

from rollcall_cli.sources.read import read_sources
from rollcall_cli.stages.engine import Job
from rollcall_cli.stages.ingest_options import IngestOptions


def build(job: Job[IngestOptions]) -> dict[str, Any]:
    corpus, report = read_sources([Path(path) for path in job.options.paths], reporter=job.reporter)
    tables = {name: table.collect() for name, table in corpus.tables().items()}
    for name, table in tables.items():
        job.out.table(name, table)
    cast = dict(tables["ballots"]["choice"].value_counts().iter_rows())
    choices = {
        "yea": cast.get("yea", 0),
        "nay": cast.get("nay", 0),
        "not_voting": cast.get("present", 0) + cast.get("absent", 0),
    }
    counts = {name: tables[name].height for name in ("rollcalls", "members", "bills", "ballots")}
    return report.to_json() | counts | {"choices": choices}
