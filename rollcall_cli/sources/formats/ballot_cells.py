"""A table's column of ballots, as choices."""

from pathlib import Path

import polars as pl

from rollcall_cli.files.cells import convert
from rollcall_cli.sources.conventions.choices import choice_of, meaning_of


def parse_choices(table: pl.DataFrame, column: str, path: Path | str, codes: dict[str, str] | None = None) -> pl.Series:
    """Each value as one of CHOICES, or as what a publisher's `codes` say it means."""

    def parse(text: str) -> str:
        if meaning := choice_of(text) if codes is None else meaning_of(text, codes):
            return meaning
        if codes is None:
            raise ValueError("Write yea, nay, present or absent.")
        raise ValueError(f"It should be one of {', '.join(sorted(codes))}. Get the file again.")

    return convert(table, column, path, parse, pl.String)
