"""What `rollcall topics` and `rollcall classify` share."""

from collections.abc import Mapping
from typing import Any

from rollcall_cli.cli import render
from rollcall_cli.papers.documents.options import NO_ENCODER

SHARED: dict[str, Any] = {
    "file": (
        "[FILE]",
        "JSONL, CSV or Excel with `text` and optional `title`, `label` and `id`, or a PeerRead folder "
        "(default: the corpus's bills).",
    ),
    "text_column": ("NAME", "The text's column (default: text)."),
    "title_column": ("NAME", "The title's column (default: title)."),
    "label_column": ("NAME", "The label's column (default: label)."),
    "id_column": ("NAME", "The id's column (default: id, else the line number)."),
    "where": ("COLUMN=VALUE", "Read only these rows. Repeatable."),
    "skip_empty": "Leave out rows with no text, with a warning.",
    "language": "English or Chinese (default: auto).",
    "terms": ("LIST", "Only bills of these terms, such as 107,111-114."),
    "voted": "Only bills that had a floor roll call.",
    "with_summary": "Only bills that have a summary.",
    "committees": "Read a bill's committees too (default: on).",
    "encoder": (
        "NAME",
        f"What reads the text: a Hugging Face model, a folder, or `{NO_ENCODER}` for no download "
        "(default: one that suits the language).",
    ),
    "pooling": "A text's vector is the mean of its words', or the encoder's [CLS] token (default: mean).",
    "output": ("FILE", "Also write a row for each document.", "--output", "-o"),
}


def figures(scores: Mapping[str, Any], *names: str) -> list[str]:
    return [render.decimal(scores[name]) for name in names]
