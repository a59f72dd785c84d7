"""The options that several commands share. An option of one command is written in that command's signature.

An option whose default is None leaves the choice to the stage's settings class, so its help names the default in words.
"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from rollcall_cli import options as opt
from rollcall_cli.cli.help import COMMON, RARE
from rollcall_cli.models.catalog import FEATURE_GROUPS, MODELS

Workspace = Annotated[
    Path | None,
    Option(
        "--workspace",
        metavar="DIR",
        help="Where artifacts are kept (default: ROLLCALL_WORKSPACE, else ./rollcall-workspace).",
        rich_help_panel=COMMON,
    ),
]
Json = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.", rich_help_panel=COMMON)]
Quiet = Annotated[
    bool,
    Option(
        "--quiet/--no-quiet",
        "-q",
        help="Print no progress. Results, warnings and errors are still printed.",
        show_default=False,
        rich_help_panel=COMMON,
    ),
]

Model = Annotated[
    str | None,
    Option("--model", metavar="NAME", help=f"One of {', '.join(MODELS)}, or a plug-in's (default: influence-gcn)."),
]
Seed = Annotated[
    int | None, Option("--seed", metavar="N", help="Seed of every random choice (default: 0).", rich_help_panel=RARE)
]
Device = Annotated[
    str | None,
    Option(
        "--device",
        metavar="auto|cpu|cuda|cuda:N|mps",
        help="Where neural networks train; cuda:1 is the second GPU (default: auto, a GPU if there is one).",
        rich_help_panel=RARE,
    ),
]
Force = Annotated[bool, Option("--force", help="Run even if nothing changed.", rich_help_panel=RARE)]
Chamber = Annotated[
    str | None, Option("--chamber", metavar="NAME", help="The chamber (default: the one with the most seats).")
]
Roster = Annotated[
    Path | None,
    Option(
        "--roster",
        metavar="FILE",
        help="The members of a new term or a committee: columns member_id or name, and party.",
        rich_help_panel=RARE,
    ),
]
NoBoard = Annotated[bool, Option("--no-board", help="Leave out what was entered on the board.")]
Save = Annotated[bool, Option("--save", help="Keep the forecast in the ledger, for `rollcall track`.")]
TrainYears = Annotated[int | None, Option("--train-years", metavar="N", help="Years to train on (default: 4).")]
Settings = Annotated[
    list[str] | None,
    Option(
        "--set",
        metavar="STAGE.OPTION=VALUE",
        help="Any option of any stage, such as train.epochs=10. Repeatable.",
        rich_help_panel=RARE,
    ),
]
TestYear = Annotated[
    int | None, Option("--test-year", metavar="YEAR", help="The year to forecast (default: the last).")
]
TrainStart = Annotated[
    str | None, Option("--train-start", metavar="YYYY-MM-DD", help="First day to train on.", rich_help_panel=RARE)
]
TestStart = Annotated[
    str | None,
    Option(
        "--test-start", metavar="YYYY-MM-DD", help="First day to forecast, instead of a year.", rich_help_panel=RARE
    ),
]
TestEnd = Annotated[
    str | None, Option("--test-end", metavar="YYYY-MM-DD", help="Last day to forecast.", rich_help_panel=RARE)
]
Select = Annotated[
    opt.Selection | None,
    Option(
        "--select",
        help="Score each measure's last roll call, or all (default: last-per-measure in the US House, else all).",
    ),
]
Information = Annotated[
    opt.Information | None,
    Option(
        "--information",
        help="`live` lets a forecast learn from the test period's earlier days too (default: frozen).",
        rich_help_panel=RARE,
    ),
]
TextVersion = Annotated[
    opt.TextVersion | None,
    Option(
        "--text",
        help="Read a bill as it was before the vote, or as it ended up, as the papers did (default: as-of).",
        rich_help_panel=RARE,
    ),
]
AgreementFloor = Annotated[
    float | None,
    Option(
        "--n", metavar="NUMBER", help="Join two members who agree on more than this percentage of votes (default: 60)."
    ),
]
AgreementPower = Annotated[
    float | None,
    Option(
        "--k",
        metavar="NUMBER",
        help="How much more a closer pair counts: its weight is (agreement - n) to this power (default: 3).",
    ),
]
Source = Annotated[
    Path | None, Option("--from", metavar="FILE", help="Check your own table and use it as this stage's output.")
]
Vectors = Annotated[
    str | None,
    Option(
        "--vectors",
        metavar="NAME",
        help="Word vectors: a GloVe or word2vec file, a name for gensim to download, or `corpus` or `word2vec` "
        "to learn them from bills (default: corpus).",
        rich_help_panel=RARE,
    ),
]
Preset = Annotated[
    opt.Preset | None,
    Option("--preset", help="`paper` uses the settings of the published paper, except those that you give."),
]
Encoder = Annotated[
    str | None,
    Option(
        "--encoder",
        metavar="NAME",
        help="What turns a member's id, state and party into numbers: a Hugging Face model, a folder, or `learned` "
        "for no download (default: all-MiniLM-L6-v2).",
        rich_help_panel=RARE,
    ),
]
Without = Annotated[
    list[str] | None,
    Option(
        "--without",
        metavar="GROUP",
        help=f"Evidence for the forecaster to leave out: {', '.join(FEATURE_GROUPS)}. Repeatable.",
        rich_help_panel=RARE,
    ),
]
KnownPinsAre = Annotated[
    Literal["inferred", "fair", "public"] | None,
    Option("--pins-are", help="How the members in --known were chosen, as for `predict`.", rich_help_panel=RARE),
]
Known = Annotated[
    Path | None,
    Option(
        "--known",
        metavar="FILE",
        help="What to tell the forecaster: columns rollcall_id, party or member_id, and position. The scores are "
        "then conditional.",
        rich_help_panel=RARE,
    ),
]
Predictions = Annotated[
    Path | None,
    Option("--predictions", metavar="FILE", help="Write a row for each ballot here (.csv, .json, .jsonl or .parquet)."),
]
Tallies = Annotated[
    Path | None,
    Option(
        "--tallies",
        metavar="FILE",
        help="Write a row for each roll call here: rollcall_id, expected_yeas, low, high and p_pass.",
    ),
]
Cut = Annotated[
    opt.Cut | None,
    Option(
        "--cut",
        help="`three-way` calls the members in the middle not voting, as the paper does (default: two-way).",
        rich_help_panel=RARE,
    ),
]
FirstYear = Annotated[
    int | None,
    Option(
        "--first-year",
        metavar="YEAR",
        help="The first year to forecast (default: the first with enough years before it).",
    ),
]
LastYear = Annotated[
    int | None, Option("--last-year", metavar="YEAR", help="The last year to forecast (default: the last).")
]
Seeds = Annotated[
    int, Option("--seeds", metavar="N", help="Run from so many seeds, and show how far the scores spread (default: 1).")
]
TableFormat = Annotated[
    Literal["markdown", "csv", "latex"] | None,
    Option("--format", help="Print only the table of scores, in this format.", rich_help_panel=RARE),
]
Windows = Annotated[
    int | None,
    Option(
        "--windows",
        metavar="N",
        help="Forecast only so many of the years, evenly spaced (default: all).",
        rich_help_panel=RARE,
    ),
]
Jobs = Annotated[int, Option("--jobs", metavar="N", help="Years to work on at once.")]
Scheduler = Annotated[
    str | None,
    Option(
        "--scheduler",
        metavar="ADDRESS",
        help="Run on this Dask cluster, whose workers see the workspace at the same path.",
        rich_help_panel=RARE,
    ),
]
Start = Annotated[
    str | None, Option("--start", metavar="DATE", help="First day or year (default: the record's first).")
]
End = Annotated[str | None, Option("--end", metavar="DATE", help="Last day or year (default: the record's last).")]
Term = Annotated[str | None, Option("--term", metavar="NAME", help="Only this Congress or session, such as 115.")]
Tables = Annotated[
    Path | None, Option("--output", "-o", metavar="DIR", help="Also write the tables here in full, as CSV.")
]
