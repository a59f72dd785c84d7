"""Typed tables spell one id or party several ways: Red and RED, 12 and 12.0. Give each one spelling."""

import re
import unicodedata
from collections import Counter

from rollcall_cli.sources.formats.table import TableSet
from rollcall_cli.sources.report import IngestReport

# Columns that refer to the same things.
_GROUPS = (("rollcall_id",), ("member_id", "sponsor_id", "mover_id"), ("bill_id",), ("party",), ("chamber",), ("term",))


def unify_spellings(tables: TableSet, report: IngestReport) -> None:
    """Replace each value by its commonest spelling in any of the tables, and report what was joined."""
    for columns in _GROUPS:
        uses: Counter[str] = Counter()
        for values in tables.columns(columns):
            uses.update(dict(values.drop_nulls().value_counts().iter_rows()))
        usual: dict[str, str] = {}
        changes = {}
        for written in sorted(uses, key=lambda text: (-uses[text], text.isupper(), text)):
            tidied = re.sub(r"^(\d+)\.0+$", r"\1", unicodedata.normalize("NFKC", written))
            spelling = usual.setdefault(tidied.casefold().removesuffix("."), tidied)
            if spelling != written:
                changes[written] = spelling
            if spelling != tidied:
                report.warn("spellings taken to mean the same", f"{written} = {spelling}")
        if changes:
            tables.replace(columns, changes)
