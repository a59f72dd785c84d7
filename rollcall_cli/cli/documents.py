"""What `rollcall topics` and `rollcall classify` share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from rollcall_cli.cli import render
from rollcall_cli.cli.help import RARE
from rollcall_cli.papers.documents import options as doc

_COLUMNS = "For a file of your own"

File = Annotated[
    Path | None,
    Argument(
        metavar="[FILE]",
        help="JSONL, CSV or Excel with `text` and optional `title`, `label` and `id`, or a PeerRead folder "
        "(default: the corpus's bills).",
    ),
]
TextColumn = Annotated[
    str | None,
    Option("--text-column", metavar="NAME", help="The text's column (default: text).", rich_help_panel=_COLUMNS),
]
TitleColumn = Annotated[
    str | None,
    Option("--title-column", metavar="NAME", help="The title's column (default: title).", rich_help_panel=_COLUMNS),
]
LabelColumn = Annotated[
    str | None,
    Option("--label-column", metavar="NAME", help="The label's column (default: label).", rich_help_panel=_COLUMNS),
]
IdColumn = Annotated[
    str | None,
    Option(
        "--id-column",
        metavar="NAME",
        help="The id's column (default: id, else the line number).",
        rich_help_panel=_COLUMNS,
    ),
]
Where = Annotated[
    list[str] | None,
    Option("--where", metavar="COLUMN=VALUE", help="Read only these rows. Repeatable.", rich_help_panel=_COLUMNS),
]
SkipEmpty = Annotated[
    bool, Option("--skip-empty", help="Leave out rows with no text, with a warning.", rich_help_panel=RARE)
]
Language = Annotated[
    doc.Language | None, Option("--language", help="English or Chinese (default: auto).", rich_help_panel=RARE)
]
Terms = Annotated[str | None, Option("--terms", metavar="LIST", help="Only bills of these terms, such as 107,111-114.")]
Voted = Annotated[bool, Option("--voted", help="Only bills that had a floor roll call.", rich_help_panel=RARE)]
WithSummary = Annotated[bool, Option("--with-summary", help="Only bills that have a summary.", rich_help_panel=RARE)]
Committees = Annotated[
    bool | None,
    Option("--committees/--no-committees", help="Read a bill's committees too (default: on).", rich_help_panel=RARE),
]
Encoder = Annotated[
    str | None,
    Option(
        "--encoder",
        metavar="NAME",
        help="What reads the text: a Hugging Face model, a folder, or `none` for no download (default: one that "
        "suits the language).",
        rich_help_panel=RARE,
    ),
]
Pooling = Annotated[
    doc.Pooling | None,
    Option(
        "--pooling",
        help="A text's vector is the mean of its words', or the encoder's [CLS] token (default: mean).",
        rich_help_panel=RARE,
    ),
]
Output = Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Also write a row for each document.")]


def figures(scores: Mapping[str, Any], *names: str) -> list[str]:
    return [render.decimal(scores[name]) for name in names]
