"""The heading of a matrix, which on a scorecard takes several rows, above the header or under it."""

import re
from typing import Any

import polars as pl

from rollcall_cli.data.names import join_text
from rollcall_cli.files.cells import dates_in, is_date, parse_dates
from rollcall_cli.files.headers import LINE, Grid, column_name, column_names, printable
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.conventions.choices import meaning_of
from rollcall_cli.sources.conventions.motions import passed_of
from rollcall_cli.sources.tables.cells import is_code

BILL = r"^(?i:[HSAL](?:\.? ?(?:[BRFD]|[JC]R|(?:J\.? ?|Con\.? ?)?Res)\.?|\.) ?-?\d+)"
# What stands where a member's name would, in a row that is about the votes or about their outcome.
_ABOUT_VOTES = re.compile(
    r"(.+_)?(position|stance|recommendation|recommended|preferred|correct|pro_\w+|result|outcome|passed|date|"
    r"bill|title|description|topic|issue|category|weight|tally|average|sponsor|author)(_(vote|number|no|of_vote))?s?"
)
_ABOUT_OUTCOME = re.compile(
    r"(\w+_)?(status|governor(_s)?(_action)?|became_law|signed)|(total_)?(yes|yeas?|ayes?|no|noes|nays?|absent)(_votes)?"
)
# A tally, or what became of the bill.
_OUTCOME = re.compile(r"(?i)\d+ ?[-–] ?\d+|^[\d.%]+$|^\W*(signed|vetoed|died|dead|enacted|became law|chaptered)\b")
_LONGEST_RESULT = 30  # A text of more characters than this is a title, even with "passed" in it.
# A cell must open with a motion, since a topic may hold such words: "Water table".
_MOTION = re.compile(
    rf"(?i)(?:{BILL}\W+)?((?:on )?(?:the )?motion to .+|(?:(?:on )?(?:final )?passage|(?:third|3rd) reading|"
    r"(?:veto )?override|concurrence|cloture|conference report|(?:floor )?amendment(?: #?\d+)?)(?=\W*$| *[(:–-]))"
)
_DAY_NUMBER = re.compile(r"(3[6-9]|4[0-9])[0-9]{3}")  # This matches a spreadsheet's count of days, from 1998 to 2036.
_NUMBERED = re.compile(r"(?i)(v|x|vote|rc|roll ?call)?[ ._]?\d+")
_ROWS_UNDER_HEADER = 8
Row = dict[str, Any]  # It has text or None for each column, and LINE.


def set_apart(
    grid: Grid, at: int, table: pl.DataFrame, labels: list[Any], columns: list[str], codes: dict[str, str]
) -> tuple[list[Row], pl.DataFrame]:
    """The rows of the heading, with the header first, and the members' rows. `labels` are where a name would stand."""
    names = column_names(grid.top[at])
    numbered = enumerate(grid.top[: at + 1], 1)
    *above, header = (dict(zip(names, map(printable, row), strict=False)) | {LINE: line} for line, row in numbered)
    under, taken, has_members = [], [], False
    texts = table.select(pl.coalesce(*labels, pl.lit(""))).to_series()
    for place, text in enumerate(texts):
        label = column_name(text)
        is_heading = bool(_ABOUT_VOTES.fullmatch(label)) or not (text or has_members)
        if not is_heading and place < _ROWS_UNDER_HEADER:
            is_heading = _are_dates_or_titles([table[column][place] for column in columns], codes)
        if is_heading or _ABOUT_OUTCOME.fullmatch(label):
            taken.append(table[LINE][place])
            under += [] if _ABOUT_OUTCOME.fullmatch(label) else [table.row(place, named=True)]
        has_members = has_members or bool(text)
    return [header, *under, *reversed(above)], table.filter(~pl.col(LINE).is_in(taken))


def _are_dates_or_titles(row: list[str | None], codes: dict[str, str]) -> bool:
    cells = [cell for cell in row if cell]
    if len(cells) < 2 or any(is_code(cell) or meaning_of(cell, codes) for cell in cells):
        return False
    return all(map(is_date, cells)) or len(cells) == len(row) == len(set(cells)) > 2


def has_number(heading: list[Row], column: str) -> bool:
    """Whether the column is headed by a bill, a date or a number, or by nothing, as no trait of a member is."""
    texts = [row[column] for row in heading if row.get(column)]
    return not texts or bool(re.search(r"\d", " ".join(texts)))


def describe_votes(name: str, heading: list[Row], votes: list[str], collector: Collector) -> pl.DataFrame:
    """For each `_column` of votes: its id, and any date, bill and wording that does not tell the outcome."""
    filled = [(row, [row[vote] for vote in votes if row.get(vote)]) for row in heading]
    dated = next((row for row, cells in filled if 2 * sum(map(_is_day, cells)) > len(cells)), {})
    # A row with a single cell may be only a title.
    worded = [row for row, cells in filled if row is not dated and len(cells) >= min(2, len(votes))]
    # Each heading may hold its date. One that only some hold may be what the bill is about.
    within = {vote: dates_in(row.get(vote) for row in worded) for vote in votes}
    described, ids = [], set(votes)
    for place, vote in enumerate(votes, 1):
        texts = [cell for row in worded if (cell := row.get(vote)) and not meaning_of(cell, {})]
        key = vote if heading[0].get(vote) else column_name(texts[0]) if texts else f"v{place}"
        key = vote if key in ids or not key else key
        ids.add(key)
        day = dated.get(vote) if dated else within[vote][0] if all(within.values()) else None
        bill = next((match[0] for text in texts if (match := re.match(BILL, text))), None)
        motion = next((match[1] for text in texts if (match := _MOTION.match(text))), None)
        untold = (t for t in texts if not _OUTCOME.search(t) and (len(t) > _LONGEST_RESULT or passed_of(t) is None))
        subject = None if _NUMBERED.fullmatch(label := join_text(*untold) or "") else label or None
        described.append((vote, key, day if day and _is_day(day) else None, bill, motion, subject, "heading"))
    schema = dict.fromkeys(("_column", "rollcall_id", "date", "_bill_id", "_motion", "_subject", "_listed"), pl.String)
    about = pl.DataFrame(described, schema, orient="row")
    # The dates are parsed here, so that an error names the line of the heading.
    line = pl.lit((dated or heading[0])[LINE]).alias(LINE)
    days = parse_dates(about.with_columns(line), "date", name, collector.options.date_order, option="--date-order")
    if days.null_count() < len(days):
        undated = about.filter(days.is_null())["rollcall_id"]
        collector.report.warn("votes without a date, given that of the column before", *undated)
    return about.with_columns(pl.col("date").forward_fill().backward_fill())


def _is_day(cell: str) -> bool:
    """A spreadsheet's day numbers count too, so that they are refused."""
    return is_date(cell) or bool(_DAY_NUMBER.fullmatch(cell))
