"""Refusing a table that its names and words do not settle.

A refusal shows the table and gives the option with blanks to fill in. It never offers a guess, since a wrong guess
that is followed loses names or ballots in silence.
"""

from collections.abc import Iterable
from itertools import combinations

import polars as pl

from rollcall_cli.errors import RollcallError
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.column_names import has_columns
from rollcall_cli.sources.conventions.choices import NOT_SEATED, meaning_of, parse_codes
from rollcall_cli.sources.options import Question, UnsettledError
from rollcall_cli.sources.tables.cells import holds_votes, is_code, values_of
from rollcall_cli.sources.tables.columns import MARKS, MEMBER, Table, parse_columns

_ASKED = {
    "rollcall_id": "the roll call",
    "name": "the member's name",
    "choice": "how the member voted",
    "member_id": "the member's id",
    "party": "the party",
    "date": "the date",
}
_NEEDED = ("rollcall_id", "name", "choice")
_MEANINGS = ("yea", "nay", "present", "absent", NOT_SEATED)
_MOST_WORDS = 8  # One table uses at most this many words for its ballots.
_MOST_LISTED = 25
_FEWEST_CODED = 5  # This many columns of digits make a table a matrix beyond doubt.


def readable(found: list[Table], collector: Collector) -> list[Table]:
    """The tables to read. Stop at one that should have held the ballots, unless others do."""
    report, codes = collector.report, parse_codes(collector.options.codes)
    if any(table.kind == "ballots" and not table.otherwise for table in found):
        flagged = (table.name for table in found if table.otherwise)
        report.warn("tables beside the ballots whose columns of yes and no were not read as votes", *flagged)
        found = [table.otherwise or table for table in found]
    earlier = collector.earlier.rollcalls.select(pl.len()).collect().item() if collector.earlier else 0
    has_ballots = len(collector.rollcalls) > earlier or any(table.kind == "ballots" for table in found)
    for table in found:
        if _lacks_rollcalls(table) or _is_coded_matrix(table) or (not has_ballots and may_hold_ballots(table, codes)):
            raise unknown_columns(table, codes)
        if table.kind is None and may_hold_ballots(table, codes):
            report.warn("tables that may hold ballots but gave none (name their columns with --columns)", table.name)
    unclear = [table for table in found if table.rows.height and (table.kind == "rollcalls" or not report.files)]
    if unclear and not has_ballots and not (earlier and report.files):
        raise unknown_columns(max(unclear, key=lambda table: table.rows.height), codes)
    for ours, choices in parse_columns(collector.options.columns).items():
        if choices and not any(ours in table.stated for table in found):
            where = ", ".join(table.name for table in found[:3]) or "any plain table"
            theirs = "+".join(choices[0])
            raise RollcallError(
                f"--columns makes {ours} of {theirs}, which is not in the header of {where}. Correct it."
            )
    for table in found:
        report.columns.setdefault((table.layout, tuple(table.read_as.items())), []).append(table.name)
    own = [table for table in found if table.kind and table.layout in ("plain", "matrix")]
    report.skip("columns that were not read", *dict.fromkeys(name for table in own for name in table.unread))
    return [table for table in found if table.kind and table.rows.height]


def _lacks_rollcalls(table: Table) -> bool:
    """Whether members vote again and again with nothing to say on what. Otherwise the file is one roll call."""
    if table.kind != "ballots" or has_columns(set(table.rows.columns), MARKS):
        return False
    voters = table.rows.select(column for column in MEMBER.split() if column in table.rows)
    return 2 * voters.is_duplicated().sum() > voters.height


def unknown_words(table: Table, problem: str, words: list[str]) -> UnsettledError:
    advice = f"State the meaning of {_listed(repr(word[:30] or 'blank') for word in words)} with --codes "
    advice += "'yea=...;nay=...;present=...;absent=...;out=...', where out is not seated."
    if "+" in words:
        advice += " On a scorecard, + may mean agreement with its author, not a yea."
    if table.layout == "matrix" or table.kind != "ballots":
        advice += " If some columns hold no votes, name those that do: --columns 'votes=COLUMN..COLUMN'."
    questions = [
        Question("codes", f"What does {word!r} mean?", {meaning: f'{meaning}="{word}"' for meaning in _MEANINGS})
        for word in (word or "blank" for word in words[:_MOST_LISTED])
    ]
    return _refusal(table, problem, advice, questions)


def unknown_columns(table: Table, codes: dict[str, str]) -> UnsettledError:
    """For a table that should have held the ballots."""
    if marks := _shared_marks(table, codes):
        return unknown_words(table, f"{table.name} looks like a matrix of members and votes.", marks)
    known = {ours for read in table.read_as.values() for ours in (read or "").split(", ")}
    known |= {"name"} if known & {"member_id", "last_name"} else set()
    needed = [ours for ours in _NEEDED if ours not in known] or ["rollcall_id"]
    has_spare = len(table.unread) > len(set(needed) - {"rollcall_id"})
    others = [ours for ours in _ASKED if has_spare and ours not in (*known, *needed)]
    problem = f"Could not tell who voted how in {table.name}, a table with the columns {_listed(table.read_as)}."
    if all(name.startswith("column_") for name in table.read_as):
        problem = f"{table.name} has no header row, so its columns are called {_listed(table.read_as)}."
    advice = f"Nothing is known to hold {', or '.join(_ASKED[ours] for ours in needed)}. Fill in "
    advice += f"--columns '{';'.join(f'{ours}=COLUMN' for ours in (*needed, *others))}'"
    advice += f", leaving out any of {', '.join(others)} that it lacks." if others else "."
    if "rollcall_id" in needed:
        advice += " If each file is one roll call, write rollcall_id=file."
    if table.kind == "rollcalls":
        advice += " If it only lists roll calls, ingest it with their ballots."
    return _refusal(table, problem, advice, _which_columns(list(table.read_as), needed, others))


def unknown_members(table: Table, texts: list[str]) -> UnsettledError:
    problem = f"{table.name} is a matrix of votes, but nothing says what is in {_listed(texts)}."
    advice = (
        "If a row is a member, fill in --columns 'name=COLUMN;party=COLUMN', less any that it lacks. "
        "If a row is a roll call, fill in --columns 'rollcall_id=COLUMN'."
    )
    return _refusal(table, problem, advice, _which_columns(texts, [], ["name", "party", "rollcall_id"]))


def votes_or_traits(table: Table, odd: list[str], sure: list[str]) -> UnsettledError:
    problem = f"In {table.name}, {_listed(odd)} may hold votes like {sure[0]}, or describe the members."
    advice = "Name the first and last column of votes, or list them with commas: --columns 'votes=COLUMN..COLUMN'."
    answers = {"votes": f"votes={','.join([*odd, *sure])}", "traits": f"votes={','.join(sure)}"}
    return _refusal(table, problem, advice, [Question("columns", f"What is in {_listed(odd)}?", answers)])


def may_hold_ballots(table: Table, codes: dict[str, str]) -> bool:
    """Whether a table that gave no ballots has a column of votes, or the same few marks in several columns."""
    columns = [name for name, ours in table.read_as.items() if ours in (None, "choice")]
    # In such a table, a yes or no is a flag and not a vote.
    if table.kind in ("members", "bills") and table.rows[:, 1].is_unique().all():
        columns = []
    return any(holds_votes(table.sample[name], codes) for name in columns) or bool(_shared_marks(table, codes))


def _is_coded_matrix(table: Table) -> bool:
    unread = [values_of(table.sample[name]) for name in table.unread if table.kind in (None, "members")]
    return sum(all(map(is_code, values)) for values in unread if values) >= max(_FEWEST_CODED, len(unread) / 2)


def _shared_marks(table: Table, codes: dict[str, str]) -> list[str]:
    """The unknown ones among the few values that several unread columns share."""
    unread = {name: values_of(table.sample[name]) for name in table.unread if table.kind in (None, "members")}
    few = [(name, values) for name, values in unread.items() if len(values) <= _MOST_WORDS][:_MOST_LISTED]
    marks = set[str]()
    for (name, one), (_, other) in combinations(few, 2):
        if len(one & other) > (0 if name[-1].isdigit() else 1):  # A numbered column is likelier to be a vote.
            marks |= one | other
    is_long = "choice" in table.read_as.values() or any(holds_votes(table.sample[name], {}) for name in unread)
    return [] if is_long else sorted(mark for mark in marks if not meaning_of(mark, codes))


def _which_columns(names: list[str], needed: list[str], others: list[str]) -> list[Question]:
    questions = []
    for ours in (*needed, *others):
        answers = {name: f"{ours}={name}" for name in ([*names, "file"] if ours == "rollcall_id" else names)}
        none = {"none": ""} if ours in others else {}
        questions.append(Question("columns", f"Which column holds {_ASKED[ours]}?", answers | none))
    return questions


def _refusal(table: Table, problem: str, advice: str, questions: list[Question]) -> UnsettledError:
    shown = f"The table begins:{table.preview}"
    return UnsettledError(f"{problem} {advice}\n{shown}", f"{problem} {shown}", questions)


def _listed(items: Iterable[str]) -> str:
    listed = list(items)
    return ", ".join(listed[:_MOST_LISTED])[:400] + ", ..." * (len(listed) > _MOST_LISTED)
