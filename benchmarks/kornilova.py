"""The out-of-session protocol of Kornilova, Argyle and Eidelman (ACL 2018). Prints a Markdown table.

    python benchmarks/kornilova.py WORKSPACE [--model forecaster] [--chambers house senate]

WORKSPACE holds both chambers of 2005-2016, with their bills. Nothing in it that is current changes.

One model a chamber is trained on Congresses 109-112 (2005-2012), and is told no later vote. It is scored on the last
roll call of each measure in the 113th and the 114th, yea against nay, leaving out those with under 1% nays. The
authors' test set is not available: the two always-yea figures show how near ours comes to it. Theirs are second-hand.
"""

import argparse
from pathlib import Path

import polars as pl

from rollcall_cli.errors import RollcallError
from rollcall_cli.progress import Printer
from rollcall_cli.stages.chain import Chain
from rollcall_cli.stages.plan import make_plan
from rollcall_cli.workspace.engine import require
from rollcall_cli.workspace.locks import holding
from rollcall_cli.workspace.workspace import Workspace

# A Congress begins on 3 January.
PERIOD = {"train_start": "2005-01-03", "test_start": "2013-01-03", "test_end": "2017-01-02"}
# By Congress: its years, and the published accuracy of always yea and of the authors' model.
PUBLISHED = {"113": ("2013-14", 0.659, 0.836), "114": ("2015-16", 0.611, 0.719)}
FEWEST_NAYS = 0.01
BALLOT = ("rollcall_id", "member_id")


def scored_ballots(workspace: Workspace, chamber: str, models: list[str]) -> pl.DataFrame:
    """Return the yeas and nays that the protocol scores, with a column for each model: whether it was right."""
    corpus = require(workspace, "ingest")
    yea = pl.col("choice") == "yea"
    ballots = (
        corpus.scan("ballots")
        .filter(pl.col("choice").is_in(["yea", "nay"]))
        .filter((~yea).mean().over("rollcall_id") >= FEWEST_NAYS)
        .select(pl.col(BALLOT).cast(pl.String), yea=yea)
        .join(corpus.scan("rollcalls").select("rollcall_id", "chamber", "term"), "rollcall_id")
    )
    for model in models:
        flags = {"model": model, "chamber": chamber, "select": "last-per-measure", "information": "frozen"}
        forecasts = Chain(workspace, corpus, make_plan(PERIOD | flags), Printer()).get("evaluate").scan("predictions")
        says_yea = pl.col("predicted") == "yea"
        if "p_yea" in forecasts.collect_schema():  # one who was thought absent still leaned one way
            says_yea |= (pl.col("predicted") == "not_voting") & (pl.col("p_yea") >= pl.col("p_nay"))
        ballots = ballots.join(forecasts.select(pl.col(BALLOT).cast(pl.String), says_yea.alias(model)), BALLOT)
    return ballots.with_columns(pl.col(models) == pl.col("yea")).collect()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--model", default="forecaster")
    parser.add_argument("--chambers", nargs="+", choices=("house", "senate"), default=["house", "senate"])
    arguments = parser.parse_args()
    models, chambers = list(dict.fromkeys(["always-yea", "party-rule", arguments.model])), set(arguments.chambers)
    try:
        with holding():
            ballots = pl.concat(scored_ballots(Workspace(arguments.workspace), one, models) for one in chambers)
    except RollcallError as error:
        parser.exit(1, f"{error}\n")

    heads = ["Test", "Chamber", "Roll calls", *models, "Published: always yea", "Published: their model"]
    print("|", " | ".join(heads), "|\n|---|---|" + "--:|" * (len(heads) - 2))
    for term, (years, *published) in PUBLISHED.items():
        tested = ballots.filter(term=term)
        parts = {"both": tested} if len(chambers) == 2 else {}
        for name, rows in (parts | {one: tested.filter(chamber=one) for one in sorted(chambers)}).items():
            if rows.is_empty():
                parser.exit(1, f"The workspace has no roll call to score in {years} ({name}). Ingest those years.\n")
            ours = [f"{rows[model].mean():.1%}" for model in models]
            theirs = [f"{share:.1%}" if name == "both" else "" for share in published]
            print("|", " | ".join([years, name.title(), f"{rows['rollcall_id'].n_unique():,}", *ours, *theirs]), "|")


if __name__ == "__main__":
    main()
