"""How much of the skill in a state's prospects would be, or may be, hindsight in its undated titles and sponsor lists.

    python benchmarks/hindsight.py WORKSPACE YEAR

It scores the bills of the regular session that began in YEAR, as of their introduction, from three altered copies of
the corpus. Compare each with what `rollcall backtest --fates` prints.
"""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import polars as pl

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.evaluation.fate_scores import score_chances
from rollcall_cli.progress import SILENT
from rollcall_cli.prospects.forecast import Prospects
from rollcall_cli.stages.common.prospects import load_prospects
from rollcall_cli.workspace.workspace import Workspace


def without_titles(corpus: Corpus) -> Corpus:
    nothing = pl.lit(None, pl.String)
    return replace(corpus, bills=corpus.bills.with_columns(title=nothing, short_title=nothing))


def with_titles_as_downloaded(corpus: Corpus) -> Corpus:
    """Every word gains a letter, so that the parts which are added to a title later are no longer recognised."""
    whole = pl.concat_str("short_title", "title", separator=". ", ignore_nulls=True).str.replace_all(r"(\w+)", "${1}x")
    return replace(corpus, bills=corpus.bills.with_columns(title=whole, short_title=pl.lit(None, pl.String)))


def with_undated_cosponsors(corpus: Corpus) -> Corpus:
    signed = corpus.cosponsors.join(corpus.bills.select("bill_id", "introduced"), on="bill_id")
    return replace(corpus, cosponsors=signed.with_columns(joined="introduced").drop("introduced"))


def main(workspace: str, year: str) -> None:
    corpus = load_prospects(Workspace(Path(workspace)), SILENT).corpus
    for alter in (with_titles_as_downloaded, with_undated_cosponsors, without_titles):
        with tempfile.TemporaryDirectory() as folder:
            prospects = Prospects(alter(corpus), Path(folder), alter.__name__)
            bills = prospects.timelines.bills.filter("is_bill", ~pl.col("special"), year=int(year))
            # A bill dated long before its session would call for a second model.
            bills = bills.filter(pl.col("introduced") >= pl.date(int(year) - 1, 11, 1))
            fates = prospects.of_bills(bills.select("bill_id", day="introduced")).join(bills, on="bill_id")
        for question in ("chamber", "law"):
            scores = score_chances(fates[f"p_{question}"].to_numpy(), fates[question].is_not_null().to_numpy())
            print(f"{alter.__name__:26} {question:8} AUC {scores['auc']:.3f}  skill {scores['skill']:.3f}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
