"""Our columns, the kinds of table that they make, and which of a table's own columns they are."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import PurePath

import polars as pl

from rollcall_cli.errors import UsageError
from rollcall_cli.files.headers import column_name
from rollcall_cli.sources.column_names import COMMON_NAMES, has_columns, renames

# What describes a roll call, in its own table or repeated on each of its ballots. Two rows must agree on these.
ABOUT = (
    "date number chamber term bill_id measure_type motion question subject title sponsor_id policy_area mover_id "
    "meaning_no threshold threshold_base threshold_assumed result passed committee committee_name tie_break"
)
# What is used only where no table has the column without the underscore. `_listed` marks ids that give no order.
FALLBACKS = "_date _bill_id _subject _motion _yeas _nays _listed"
# The columns sitting, item and _turn serve only to tell roll calls apart.
ROLLCALL = f"rollcall_id sitting item _turn {ABOUT} {FALLBACKS}"
MEMBER = "member_id name first_name last_name party state district"
MARKS = "rollcall_id|number|bill_id|item|title|question|motion|date"  # Any of these columns may tell roll calls apart.
FILE_KEYS = ("file_name", "filename", "file", "path", "file_path", "source_file", "vote_file", "csv")
INDEX_KEYS = ("id", *FILE_KEYS)  # other columns by which an index may refer to roll calls
# The columns that are read from each kind of table.
READ = {
    "ballots": f"{ROLLCALL} {MEMBER} choice",
    "rollcalls": f"{ROLLCALL} {' '.join(INDEX_KEYS)} choice",  # In this table, a column called `vote` holds the ids.
    "members": f"{MEMBER} _start",
    "bills": "bill_id term number title short_title latest_title policy_area measure_type introduced committees "
    "sponsor_id cosponsors summary date result motion",
    "cosponsors": "bill_id member_id joined withdrawn date",
    "summaries": "bill_id date text latest_only",
}
# The columns that mark each kind, as `has_columns` takes them. The first that fits is taken.
_KINDS = {
    "choice member_id|name|last_name": "ballots",
    "rollcall_id date|bill_id|_bill_id|motion|question|title|subject|result !member_id|choice|party": "rollcalls",
    "bill_id member_id !rollcall_id": "cosponsors",
    "bill_id title|summary|sponsor_id !rollcall_id|_numbered": "bills",
    "bill_id date text": "summaries",
    "member_id name|last_name|party !rollcall_id": "members",
    "name|last_name|id party !rollcall_id|bill_id": "members",
    f"number|bill_id|item|sitting|choice|{'|'.join(INDEX_KEYS)} date|result|title !member_id|party": "rollcalls",
}
OURS = [name for name in dict.fromkeys(" ".join(READ.values()).split()) if name not in INDEX_KEYS and name[0] != "_"]
FILE_NAME = "file"  # In --columns, this stands for the name of the file or sheet.
VOTES = "votes"  # In --columns, this stands for a matrix's columns of votes.

# Each of our columns has alternatives, and each alternative may join several of the table's.
Stated = dict[str, list[list[str]]]
Sources = dict[str, pl.Expr]  # This says how each of our columns is made from a table's.


@dataclass
class Table:
    """A table with our names for its columns."""

    name: str
    kind: str | None  # This is a key of READ, or None if the columns were not understood.
    rows: pl.DataFrame
    sample: pl.DataFrame  # These are its first rows, with its own columns.
    preview: str  # These are its very first rows, as text to show.
    read_as: dict[str, str | None]  # This says what each of its own columns became.
    layout: str = "plain"
    words: str = ""  # These are its publisher's words for the ways to vote.
    stated: set[str] = field(default_factory=set)  # --columns found these columns in it.
    otherwise: "Table | None" = None  # A matrix is read as this instead if its columns of yes and no are only flags.

    @property
    def unread(self) -> list[str]:
        return [name for name, ours in self.read_as.items() if not ours]


@lru_cache(maxsize=8)
def parse_columns(text: str | None) -> Stated:
    """Read "rollcall_id=session+number|id;member_id=mp;title=". Nothing after the = leaves a column out."""
    parts = re.split(r"(?:^|\s*[;,]\s*)([\w -]+?)\s*=", (text or "").strip().rstrip(";"))
    if parts[0] or any("=" in listed for listed in parts[2::2]):
        raise UsageError(
            f"--columns cannot be {text!r}. Write it as 'rollcall_id=division;member_id=mp;choice=ballot'."
        )
    stated: Stated = {}
    for written, listed in zip(map(column_name, parts[1::2]), parts[2::2], strict=True):
        ours = renames([written], OURS).get(written, written)
        if ours not in (*OURS, VOTES):
            raise UsageError(
                f"--columns: {written} is not one of our columns. Ours goes first, as in choice=ballot. "
                f"They are {', '.join(OURS)} and {VOTES}."
            )
        alternatives, joined = (r"[|,+]", r"\.\.") if ours == VOTES else (r"\|", "[+,]")
        choices = ([*map(column_name, re.split(joined, choice))] for choice in re.split(alternatives, listed))
        stated.setdefault(ours, []).extend(choice for choice in choices if all(choice))
    return stated


def stated_sources(names: Collection[str], stated: Stated, file_name: str) -> Sources:
    """The columns of --columns that this table has. A column may be given by our name for it, as messages do."""
    spelled = {FILE_NAME: pl.lit(file_name)} | {ours: pl.col(theirs) for theirs, ours in renames(names, OURS).items()}
    spelled = {name.replace("_", ""): cells for name, cells in (spelled | {n: pl.col(n) for n in names}).items()}
    sources: Sources = {}
    for ours, choices in stated.items():
        for parts in ([part.replace("_", "") for part in choice] for choice in choices):
            if ours != VOTES and ours not in sources and spelled.keys() >= set(parts):
                separator = "-" if ours.endswith(("_id", "date")) else " "
                joined = pl.concat_str([spelled[part] for part in parts], separator=separator, ignore_nulls=True)
                sources[ours] = joined.replace("", None) if len(parts) > 1 else spelled[parts[0]]
    return sources


def with_common_names(
    given: Sources, names: Collection[str], wanted: list[str], others: Mapping[str, str] = COMMON_NAMES
) -> Sources:
    """Add each wanted column that the table has under our name or a common one."""
    # A column that is part of a roll call's id may still be the bill or the date.
    used = {name for ours, cells in given.items() if ours != "rollcall_id" for name in columns_in(cells)[:1]}
    wanted = [ours for ours in wanted if ours not in given]
    free = [name for name in names if name not in used and name not in given]
    found = {name: name for name in free if name in wanted} | renames(free, wanted, others)
    return {ours: pl.col(theirs) for theirs, ours in found.items()} | given


def own_name(name: str) -> str:
    """The name of a sheet, or of a file without its folder and ending."""
    return name.partition(", sheet ")[2] or PurePath(name).stem


def columns_in(cells: pl.Expr) -> list[str]:
    return cells.meta.root_names()


def kind_of(sources: Sources, names: Collection[str]) -> str | None:
    has = {*sources, *set(INDEX_KEYS).intersection(names)}
    if "number" in sources and "number" not in names:  # A "Vote number" is not a bill's number.
        has.add("_numbered")
    return next((kind for marks, kind in _KINDS.items() if has_columns(has, marks)), None)


def read_as(table: pl.DataFrame, sources: Sources) -> dict[str, str | None]:
    """What becomes of each of a table's columns."""
    uses = [(name, ours.lstrip("_")) for ours, cells in sources.items() for name in set(columns_in(cells))]
    columns = (name for name in table.columns if not name.startswith("_"))
    return {name: ", ".join(ours for used, ours in uses if used == name) or None for name in columns}
