"""Searching the bills, with those known only from a roll call, and saying how far each has got and will get."""

import datetime as dt
import difflib
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from rollcall_cli.analysis.lookup import ranks
from rollcall_cli.analysis.lookup.matches import find_person, find_term, is_bill
from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.status import STATUSES
from rollcall_cli.errors import UsageError
from rollcall_cli.prospects.forecast import Prospects

_COLUMNS = ("bill_id", "term", "introduced", "title", "policy_area", "sponsor_id", "sponsor", "sponsor_party")
_VOTED = ("rollcalls", "last_rollcall", "last_vote")
_FILLER = {"a", "an", "and", "act", "bill", "by", "congress", "for", "in", "of", "on", "the", "to"}
_PENDING = "pending"


def bills_with_prospects(
    prospects: Prospects,
    query: str,
    *,
    sponsor: str | None,
    term: str | None,
    statuses: Sequence[str],
    by_prospects: bool,
    day: dt.date | None,
    top: int,
) -> tuple[dict[str, Any], pl.DataFrame]:
    """Search the bills as they stood at the end of `day`, or else of the last day in the record."""
    has_status = _has_status(statuses)
    corpus = _until(prospects.corpus, day) if day else prospects.corpus
    summary, found = search_bills(corpus, query, sponsor=sponsor, term=term, top=top)
    day = day or prospects.last_day
    asked = pl.col("bill_id"), pl.lit(day, pl.Date).alias("day")
    fates = prospects.of_bills(found.select(asked)).drop("bills_like_it", "reasons", "senate")
    matches = found.join(fates, on="bill_id", how="left", maintain_order="left")
    found = matches.filter(has_status)
    if by_prospects:
        found = found.sort("pending", "p_law", "p_chamber", descending=True, nulls_last=True, maintain_order=True)
    explained = prospects.of_bills(found.head(top).select(asked), with_reasons=True)
    shown = found.head(top).join(
        explained.select("bill_id", "bills_like_it", "reasons"), on="bill_id", how="left", maintain_order="left"
    )
    notes = summary["notes"]
    if matches.height and not found.height:
        notes.append(f"None of the {matches.height:,} bills that match had that status.")
    if by_prospects and matches["status"].count() and not matches["pending"].any():
        notes.append(f"None of these bills was pending on {day}. Give --date to see what was moving on an earlier day.")
    if found.height > 1 and (by_prospects or statuses or shown["status"].count()):
        unknown = shown["no_prospects"].drop_nulls().unique(maintain_order=True)
        notes += [f"A bill has no prospects where {reason}." for reason in unknown]
    rollcalls = _rollcalls(corpus, found["bill_id"][0]) if found.height == 1 else []
    facts = {"as_of": day and str(day), "total": found.height, "bills": _rows(shown), "rollcalls": rollcalls}
    return summary | facts, found


def _has_status(statuses: Sequence[str]) -> pl.Expr:
    wanted = [re.sub(r"[\s_-]+", " ", status.strip().lower()) for status in statuses]
    for status, typed in zip(wanted, statuses, strict=True):
        if status not in (*STATUSES, _PENDING):
            choices = ", ".join(name.replace(" ", "-") for name in (*STATUSES, _PENDING))
            raise UsageError(f"There is no status {typed!r}. Choose from: {choices}.")
    if not wanted:
        return pl.lit(True)
    return pl.col("status").is_in(wanted) | (pl.col("pending") & (_PENDING in wanted))


def _until(corpus: Corpus, day: dt.date) -> Corpus:
    """Leave out the bills and roll calls of later days."""
    bills = corpus.bills.filter((pl.col("introduced") <= day).fill_null(True))
    return replace(corpus, bills=bills, rollcalls=corpus.rollcalls.filter(pl.col("date") <= day))


def search_bills(
    corpus: Corpus, query: str, *, sponsor: str | None, term: str | None, top: int
) -> tuple[dict[str, Any], pl.DataFrame]:
    """Return the summary and every match, best first. Where nothing matches, the summary has the nearest."""
    bills = _catalog(corpus)
    notes: list[str] = []
    if term:
        bills = bills.filter(pl.col("term").is_in(find_term(bills["term"], term)))
    if sponsor:
        recent = bills.filter(pl.col("began") == pl.col("began").max())["sponsor_id"]
        bills = bills.filter(sponsor_id=find_person(corpus, sponsor, recent, notes)["member_id"])
    found, nearest = bills.filter(is_bill(query)) if query.strip() else bills, bills.clear()
    if found.is_empty():
        found, nearest = _search(corpus, bills, query)
    found, nearest = (rows.select(*_COLUMNS, *_VOTED) for rows in (found, nearest))
    return {
        "query": query,
        "total": found.height,
        "bills": _rows(found.head(top)),
        "nearest": _rows(nearest.head(min(top, 5))),
        "notes": notes,
    }, found


def _catalog(corpus: Corpus) -> pl.DataFrame:
    """List every bill: those that came to a vote first, then the latest term's, then the most voted on."""
    about = pl.col("subject").filter(pl.col("motion") != "amendment").drop_nulls()
    voted = (
        corpus.rollcalls.drop_nulls("bill_id")
        .sort("date", maintain_order=True)
        .group_by("bill_id")
        .agg(
            rollcalls=pl.len(),
            last_rollcall=pl.col("rollcall_id").last(),
            last_vote=pl.col("date").last(),
            voted_in=pl.col("term").last(),
            subject=about.last(),
        )
    )
    sponsors = corpus.members.select(sponsor_id="member_id", sponsor="name", sponsor_party="party")
    titles = ("short_title", "title", "latest_title", "subject")
    return (
        corpus.bills.join(voted, on="bill_id", how="full", coalesce=True)
        .join(sponsors, on="sponsor_id", how="left")
        .with_columns(
            pl.col("rollcalls").fill_null(0),
            term=pl.coalesce("term", "voted_in"),
            title=pl.coalesce(titles),
            titles=pl.concat_str(titles, separator="\n", ignore_nulls=True),
            day=pl.coalesce("last_vote", "introduced"),
        )
        .with_columns(began=pl.col("day").min().over("term"))
        .sort(pl.col("rollcalls") > 0, "began", "rollcalls", "day", "bill_id", descending=True, nulls_last=True)
        .collect()
    )


def _search(corpus: Corpus, bills: pl.DataFrame, query: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the bills that have every word, and failing any, those that have most once spelling is mended."""
    text = pl.select(_folded(pl.lit(query))).item()
    kinds = set(bills["bill_id"].str.to_lowercase().str.extract(r"^([a-z]+)\d").drop_nulls())
    # The parts of a bill number are joined, so that "H. Res. 05" becomes the one word hres5.
    for kind in sorted(kinds, key=len, reverse=True):
        text = re.sub(r"(?<![\w.])" + r"[\s.]*".join(kind) + r"[\s.]*0*(?=\d)", kind, text)
    typed = re.findall(r"\w+", re.sub(r"(?<=\d)(st|nd|rd|th) congress", "", text))
    words = [word for word in typed if word not in _FILLER] or typed
    if not words:
        return bills.clear(), bills.clear()
    facts = ("titles", "bill_id", pl.col("bill_id").str.extract(r"(\d+)"), "term", "sponsor", "policy_area")
    bills = bills.with_columns(head=_folded(pl.concat_str(facts, separator="\n", ignore_nulls=True)))
    summaries = corpus.summaries.select("bill_id", "text").collect()

    def has(word: str) -> pl.Expr:
        named = re.fullmatch(r"([a-z]+)\d+", word)
        if named and named[1] in kinds:
            return is_bill(word)
        summarised = summaries.filter(pl.col("text").str.contains(f"(?i){_pattern(word)}"))["bill_id"]
        return pl.col("head").str.contains(_pattern(word)) | pl.col("bill_id").is_in(summarised.implode())

    def ranked(rows: pl.DataFrame, typed: list[str], words: list[str], *first: pl.Expr) -> pl.DataFrame:
        """Titles that begin as the query does come first, then those that quote it, then those with its words."""
        head, phrase = pl.col("head").str, r"\W+".join(_pattern(word, whole=True) for word in typed)
        named = head.contains(f"(?m)^{phrase}") & (len(typed) > 1)
        in_head = pl.sum_horizontal(head.contains(_pattern(word, whole=True)) for word in words)
        return rows.sort(*first, named, head.contains(phrase), in_head, descending=True, maintain_order=True)

    if (found := bills.filter(*map(has, words))).height:
        return ranked(found, typed, words), bills.clear()
    known = bills["head"].str.extract_all(r"\w+").explode().drop_nulls().unique().sort()
    mended = {word: _respelled(word, known) for word in words}
    hits = bills.with_columns(hits=pl.sum_horizontal(map(has, mended.values()))).filter(pl.col("hits") > 0)
    return found, ranked(hits, [mended.get(word, word) for word in typed], list(mended.values()), pl.col("hits"))


def _folded(text: pl.Expr) -> pl.Expr:
    return text.str.to_lowercase().str.normalize("NFD").str.replace_all(r"[\u0300-\u036f]", "")


def _pattern(word: str, *, whole: bool = False) -> str:
    """A number must match whole; a word from its start, singular or plural. Chinese has no spaces to look for."""
    if not word.isascii():
        return word
    if word[-1].isdigit():
        return rf"(?-u:\b){word}(?-u:\b)"
    stem = re.sub(r"(?<=\w{3})(ies|es|s)$|(?<=\w{4})y$", "", word)
    return rf"(?-u:\b){stem}" + r"(?:ies|es|s|e|y)?(?-u:\b)" * (whole or stem != word)


def _respelled(word: str, known: pl.Series) -> str:
    alike = known.filter(known.str.starts_with(word[0])).to_list()
    return next(iter(difflib.get_close_matches(word, alike, 1, 0.7)), word)


def _rollcalls(corpus: Corpus, bill_id: str) -> list[dict[str, Any]]:
    held = corpus.rollcalls.filter(bill_id=bill_id).sort("date", maintain_order=True).collect()
    if held.is_empty():
        return []
    tallies = ranks.party_tallies(ranks.ballots_at(corpus, held))
    totals = tallies.group_by(pl.col("rollcall_id").cast(pl.String)).agg(pl.col("yeas", "nays").sum())
    facts = held.select("rollcall_id", "date", "chamber", "committee", "motion", "passed")
    return _rows(facts.join(totals, on="rollcall_id", how="left", maintain_order="left"))


def _rows(frame: pl.DataFrame) -> list[dict[str, Any]]:
    return frame.cast({pl.Date: pl.String}).to_dicts()
