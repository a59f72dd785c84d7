"""From what someone typed to a term, a member or a roll call, or else to the nearest matches."""

import difflib
import re

import polars as pl

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.names import words
from rollcall_cli.errors import RollcallError
from rollcall_cli.sources.linking.lookup import NoSuchMemberError, find_member

_LISTED = 8


def find_term(terms: pl.Series, wanted: str) -> list[str]:
    """Return the terms meant by "115", "115th" or, for `mi2021`, "2021"."""
    known = sorted(terms.drop_nulls().unique(), key=lambda term: (len(term), term))
    typed = re.sub(r"(?<=\d)(st|nd|rd|th)$", "", wanted.strip().lower())
    found = [term for term in known if term.lower() == typed]
    found = found or [term for term in known if re.sub(r"^\D+", "", term) == typed]
    if not found:
        remedy = f"Give --term one of: {', '.join(known)}." if known else "It names none, so leave --term out."
        raise RollcallError(f"The corpus has no term {wanted!r}. {remedy}")
    return found


def find_person(corpus: Corpus, wanted: str, likeliest: pl.Series, notes: list[str]) -> dict[str, str]:
    """Find anyone on record. A name that several share means the one of them whose id is in `likeliest`."""
    everyone = corpus.members.select("member_id", "name", "party", "state", "district").collect()
    likely = pl.col("member_id").is_in(likeliest.cast(pl.String).implode())
    people = everyone.sort(likely, descending=True, maintain_order=True).to_dicts()
    try:
        return people[find_member(people, wanted, among="member")]
    except NoSuchMemberError:
        raise
    except RollcallError as several:
        people = everyone.filter(likely).to_dicts()
        try:
            found = people[find_member(people, wanted)]
        except RollcallError:
            raise several from None
        notes.append(f"Taken to be {found['name']}. {several}")
        return found


def is_one_name(corpus: Corpus, typed: str) -> bool:
    """Whether these words are all in one member's name."""
    wanted = set(words(typed))
    return any(wanted <= set(words(name)) for name in corpus.members.select("name").collect()["name"])


def is_bill(typed: str) -> pl.Expr:
    """Whether a row's `bill_id` is this id, or this number, such as "H.R. 1", in any term."""
    number = re.sub(r"(?<=[a-z])0+(?=\d)", "", re.sub(r"[\s.]", "", typed.lower()))
    bill_id = pl.col("bill_id").str.to_lowercase().str.replace_all(r"[\s.]", "")
    return (bill_id == number) | bill_id.str.starts_with(f"{number}-")


def find_rollcall(rollcalls: pl.DataFrame, wanted: str) -> int:
    """Return the row of the only roll call with this id, bill or words. Congress's ids may lack the year."""
    ids, typed = pl.col("rollcall_id").str.to_lowercase(), wanted.strip().lower()
    rows = rollcalls.with_row_index("row").sort("date", "row", descending=True)
    for test in (pl.col("rollcall_id") == wanted, ids == typed, ids.str.starts_with(f"{typed}.")):
        if (found := rows.filter(test)).height == 1:
            return found["row"][0]
    problem, meant = f"The corpus has no roll call {wanted!r}.", True
    if rows.is_empty():
        raise RollcallError(f"{problem} Ingest votes as well as bills and members.")
    if (near := rows.filter(is_bill(wanted))).height:
        problem = f"{wanted!r} is a bill. Give one of its roll calls; `rollcall bills {near['bill_id'][0]}` lists all."
    elif (near := rows.filter(_speaks_of(typed))).height:
        problem = f"{near.height:,} roll calls have the words {wanted!r}. Give one's id; the latest are:"
    else:
        numbers, meant = [int(number) for number in re.findall(r"\d{1,18}", typed)], False
        # In an id such as h100-115.2018, only the first number is that of the roll call.
        called = numbers[:1] if re.match(r"[hs]\d+-", typed) else numbers
        own = ids.str.extract_all(r"\d+").cast(pl.List(pl.Int64), strict=False)
        near = rows.filter(pl.col("number").is_in(called) | own.list.first().is_in(called)).sort(
            own.list.set_intersection(numbers).list.len(),
            ids.str.starts_with(typed[:1]),
            descending=True,
            maintain_order=True,
        )
        if near.is_empty():
            close = difflib.get_close_matches(typed, rows.select(ids).to_series().to_list(), 3)
            near = rows.filter(ids.is_in(close)) if close else rows.head(3)
        problem += " The nearest are:"
    if meant and near.height == 1:
        return near["row"][0]
    title = pl.col("title").str.replace(r"(?s)^(.{59}).{2,}", "${1}…")
    lines = (
        "  ".join(str(part) for part in ("", *row) if part is not None)
        for row in near.head(_LISTED).select("rollcall_id", "date", "motion", "bill_id", title).rows()
    )
    raise RollcallError("\n".join([problem, *lines]))


def _speaks_of(typed: str) -> pl.Expr:
    """Match a roll call by its own words, which is the only way to find one with no bill, such as a nomination."""
    text = pl.concat_str("title", "subject", "question", separator=" ", ignore_nulls=True).str.to_lowercase()
    # Text without three letters in a row is a mistyped id, and not words to search for.
    worded = re.search(r"[^\W\d]{3}", typed) is not None
    return pl.all_horizontal(pl.lit(worded), *(text.str.contains(word, literal=True) for word in typed.split()))
