"""Roll calls, from what the ballots and the indexes say of each."""

import datetime as dt
import re
from itertools import pairwise
from typing import Any

import polars as pl

from rollcall_cli.data.thresholds import parse_fraction
from rollcall_cli.data.vocabulary import THRESHOLD_BASES
from rollcall_cli.errors import RollcallError
from rollcall_cli.files.cells import FILE
from rollcall_cli.files.headers import LINE
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.conventions.choices import choice_of
from rollcall_cli.sources.conventions.motions import motion_named, passed_of, typed_motion
from rollcall_cli.sources.formats.table import STAND_IN_DATES, declared_totals
from rollcall_cli.sources.options import Question, UnsettledError
from rollcall_cli.sources.records import RollCall, second_of_day
from rollcall_cli.sources.tables.columns import ABOUT, FALLBACKS
from rollcall_cli.sources.tables.members import Members

SOURCE = "plain"
_DEFAULT_CHAMBER = "legislature"
_FIRST_STAND_IN = dt.date(1900, 1, 1)
_EARLIEST_YEAR, _LATEST_YEAR = 1700, 2200
_MOSTLY = 0.8
_FEWEST_FALLING = 5  # Fewer bills than this may be listed in falling order by chance.
# What a column of committees says of a vote of the whole body. Any other name is a committee's.
_FLOOR = re.compile(
    r"(?i)false|no?|0(\.0)?|none|-|floor|plenary|committee of the whole|"
    r"((regular|special|full) (meeting of (the )?)?)?("
    r"((.+ )?county )?board of (county )?(supervisors|aldermen|alders|selectmen|commissioners|trustees)|"
    r"(.+ )?(city|town|village|county) (commission|board)|council of the (city|town|district) of .+|"
    r"((.+ )?(city|town|county|borough|village|district|common|municipal|regional|metro\w*) )?council"
    r")( (- )?\(?(regular |special )?(meeting|session)\)?)?"
)
_UNNAMED = re.compile(r"(?i)true|y(es)?|1(\.0)?|x|committee")  # These mark a committee's vote without saying whose.
Row = dict[str, Any]


def describe(rows: pl.DataFrame) -> dict[str, Row]:
    """What is known of each roll call, by `_key`. Two rows may not say different things."""
    firm, fallbacks = ([c for c in names.split() if rows[c].null_count() < rows.height] for names in (ABOUT, FALLBACKS))
    distinct = rows.unique(["_key", *firm, *fallbacks], keep="first", maintain_order=True)
    about: dict[str, Row] = {}
    for row in distinct.select("_key", "rollcall_id", *firm, *fallbacks, "date_text", FILE, LINE).iter_rows(named=True):
        place = f"{row[FILE]}, line {row[LINE]}"
        known = about.setdefault(row["_key"], {"rollcall_id": row["rollcall_id"], "place": place})
        known["time"] = known.get("time") or second_of_day(row["date_text"])
        for column in (column for column in (*firm, *fallbacks) if row[column] is not None):
            if known.setdefault(column, row[column]) != row[column] and column in firm:
                raise RollcallError(
                    f"{place}: roll call {row['rollcall_id']} has {column} {row[column][:60]!r} here and "
                    f"{known[column][:60]!r} earlier. Correct one, give each roll call its own id, or leave the "
                    f"column out with --columns {column}= if it does not describe the roll call."
                )
    return about


def fill_dates(rows: list[Row], collector: Collector) -> None:
    """With no dates at all, stand-ins keep the order of the roll calls. A few missing dates are a mistake."""
    earlier = {rollcall.rollcall_id: rollcall.date for rollcall in collector.rollcalls if rollcall.source == SOURCE}
    has_stand_ins = _FIRST_STAND_IN in earlier.values()
    for row in rows:
        written = row.get("date") or row.get("_date")
        row["date"] = (
            dt.date.fromisoformat(written) if written else earlier.get(row["rollcall_id"]) if has_stand_ins else None
        )
    undated = [row for row in rows if not row["date"]]
    days = [*earlier.values(), *(row["date"] for row in rows if row["date"])]
    if undated and days and not has_stand_ins:
        raise RollcallError(
            f"{undated[0]['place']}: roll call {undated[0]['rollcall_id']} has no date, though others do. "
            "Give it one, in this table or in the table of roll calls."
        )
    first = max(days) + dt.timedelta(days=1) if undated and days else _FIRST_STAND_IN
    for place, row in enumerate(_in_order(undated, collector.options.order)):
        row["date"] = first + dt.timedelta(days=place)
    years = range(_EARLIEST_YEAR, dt.date.today().year + 2)
    impossible = (f"{row['rollcall_id']} ({row['date']})" for row in rows if row["date"].year not in years)
    collector.report.warn(f"roll calls dated before {_EARLIEST_YEAR} or in the future (check the year)", *impossible)
    what = f"{STAND_IN_DATES} (give --columns 'date=COLUMN', or --order newest-first if they are listed so)"
    collector.report.warn(what, *(row["rollcall_id"] for row in undated))


def _in_order(rows: list[Row], order: str | None) -> list[Row]:
    """Oldest first: as --order says, or by their own numbers. A list that its numbers contradict is refused."""
    if order or len(rows) < 2:
        return rows[::-1] if order == "newest-first" else rows
    ids = [row["rollcall_id"] for row in rows]
    numbers = [[int(digits) for digits in re.findall(r"\d{1,18}", key)] for key in ids]
    is_series = len({re.sub(r"\d{1,18}", "0", key) for key in ids}) == 1
    # The numbers of bills, and the headings of a matrix, need not follow the order of the votes.
    if is_series and not any("_listed" in row for row in rows):
        varying = [part for part in zip(*numbers, strict=True) if len(set(part)) > 1]
        years = [part for part in varying if all(_EARLIEST_YEAR < number < _LATEST_YEAR for number in part)]
        if len(varying) == 1 or (len(varying) == 2 and len(years) == 1):
            ranks = list(zip(*years, *varying, strict=True))
            return [row for _, row in sorted(zip(ranks, rows, strict=True), key=lambda pair: pair[0])]
        is_doubtful = numbers != sorted(numbers)
    else:
        falls = sum(later < earlier for earlier, later in pairwise(numbers))
        is_doubtful = len(rows) >= _FEWEST_FALLING and falls > _MOSTLY * (len(rows) - 1)
    if is_doubtful:
        problem = (
            f"{rows[0]['place']}: the roll calls have no dates, and their order is unclear ({ids[0]} ... {ids[-1]})."
        )
        answers = {answer: answer for answer in ("oldest-first", "newest-first")}
        advice = "Add a column of dates, or say how they are listed: --order oldest-first or --order newest-first."
        raise UnsettledError(f"{problem} {advice}", problem, [Question("order", "How are they listed?", answers)])
    return rows


def fill_chambers(rows: list[Row], collector: Collector) -> None:
    """Under `--add`, a roll call that names no chamber is of the corpus's."""
    chamber = collector.options.chamber
    earlier = sorted({rollcall.chamber for rollcall in collector.rollcalls if rollcall.source == SOURCE})
    for row in rows:
        if "chamber" not in row and not chamber and len(earlier) > 1:
            raise RollcallError(
                f"{row['place']}: roll call {row['rollcall_id']} names no chamber, and the corpus has "
                f"{' and '.join(earlier)}. Give --chamber."
            )
        row.setdefault("chamber", chamber or (earlier[0] if earlier else _DEFAULT_CHAMBER))


def rollcall(row: Row, members: Members) -> RollCall:
    question = row.get("question") or (None if motion_named(row.get("motion", "")) else row.get("motion"))
    motion = typed_motion(row.get("motion") or question or row.get("_motion", ""))
    base = row.get("threshold_base", "voting").lower()
    if base not in THRESHOLD_BASES:
        raise _invalid(row, "threshold_base", " or ".join(THRESHOLD_BASES))
    try:
        threshold = parse_fraction(row.get("threshold", "2/3" if motion in ("suspension", "veto-override") else "1/2"))
    except ValueError:
        raise _invalid(row, "threshold", "a fraction such as 2/3 (as text, or a spreadsheet makes it a date)") from None
    committee = None if _FLOOR.fullmatch(row.get("committee", "no")) else row["committee"]
    return RollCall(
        rollcall_id=row["rollcall_id"],
        chamber="-".join(row["chamber"].lower().split()),
        committee=committee is not None,
        committee_name=row.get("committee_name") or (None if _UNNAMED.fullmatch(committee or "") else committee),
        term=row.get("term"),
        number=int(row["number"]) if "number" in row else None,
        date=row["date"],
        order=row["time"],
        bill_id=row.get("bill_id") or row.get("_bill_id"),
        measure_type=row.get("measure_type", "").lower() or None,
        motion=motion,
        question=question,
        meaning_no=row.get("meaning_no"),
        subject=row.get("subject") or row.get("title") or row.get("_subject"),
        mover=members.mention(row.get("mover_id")),
        threshold=threshold,
        threshold_base=base,
        threshold_assumed="threshold" not in row
        or row.get("threshold_assumed", "").lower() in ("true", "yes", "y", "1"),
        result=row.get("result"),
        passed=passed_of(row.get("passed") or row.get("result")),
        tie_break=choice_of(row.get("tie_break", "")),
        declared=declared_totals(row.get("_yeas"), row.get("_nays")),
        source=SOURCE,
    )


def _invalid(row: Row, column: str, expected: str) -> RollcallError:
    return RollcallError(f"{row['place']}: {column} is {row[column][:60]!r}. It should be {expected}.")
