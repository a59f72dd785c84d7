"""The corpus's bills as documents, labelled by policy area."""

import re

import polars as pl

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.errors import RollcallError
from rollcall_cli.papers.documents.collection import collection

# Some summaries run to 342,000 characters, but all give their subject at the start.
SUMMARY_CHARACTERS = 5000

_TITLE_PHRASES = {
    "amends": r"\bamend",
    "appropriates": r"appropriat",
    "authorizes": r"authoriz",
    "commemorates": r"honor|recogniz|commend|congratulat|celebrat",
    "names_a_place": r"designate|to name",
    "repeals": r"repeal|disapprov",
    "sets_debate": r"providing for (?:further )?consideration|waiving points of order",
}


def bill_documents(corpus: Corpus) -> pl.DataFrame:
    """Return every bill with its latest summary. This is hindsight, so it serves no forecast of a vote."""
    summaries = (
        corpus.summaries.select("bill_id", "date", text=pl.col("text").str.head(SUMMARY_CHARACTERS))
        .filter(pl.col("text").str.strip_chars() != "")
        .sort("date", maintain_order=True)
        .unique("bill_id", keep="last")
    )
    cosponsors = corpus.cosponsors.group_by("bill_id").agg(cosponsors=pl.len())
    titles = pl.concat_list("short_title", pl.coalesce("title", "latest_title")).list.drop_nulls()
    bills = (
        corpus.bills.join(summaries, on="bill_id", how="left")
        .join(cosponsors, on="bill_id", how="left")
        .with_columns(title=titles.list.unique(maintain_order=True).list.join(". ").replace("", None))
        .sort("introduced", "bill_id")
    )
    return collection(
        bills.select(
            "title",
            "text",
            *bill_statistics(),
            doc_id="bill_id",
            label="policy_area",
            committees=pl.col("committees").list.join("; "),
            cosponsor_count=pl.col("cosponsors").fill_null(0),
        ).collect()
    )


def bill_statistics() -> list[pl.Expr]:
    """Return features for the kind of measure, from the columns measure_type, committees and title."""
    kind, title = pl.col("measure_type").fill_null(""), pl.col("title").fill_null("").str.to_lowercase()
    return [
        kind.str.contains("res|^[hs][jc]r$").alias("is_resolution"),
        kind.str.contains("j").alias("is_joint"),
        kind.str.starts_with("s").alias("from_senate"),
        pl.col("committees").list.len().fill_null(0).alias("committee_count"),
        *(title.str.contains(phrase).alias(name) for name, phrase in _TITLE_PHRASES.items()),
    ]


def bills_of_terms(corpus: Corpus, terms: str, flag: str) -> list[str]:
    """Return the bills of terms written as names or ranges with commas between: `107,111-114`."""
    bills = corpus.bills.select("bill_id", "term").collect()
    known = sorted(bills["term"].drop_nulls().unique())
    chosen: list[str] = []
    for part in map(str.strip, terms.split(",")):
        # A state's session may itself be named 2019-2020, so a name comes before a range.
        found = [part] if part in known else []
        if not found and (span := re.fullmatch(r"(\d+)-(\d+)", part)):
            found = [term for term in known if term.isdecimal() and int(span[1]) <= int(term) <= int(span[2])]
        if not found:
            raise RollcallError(
                f"No bill of the corpus is of the term {part!r}. Give {flag} some of: {', '.join(known)}."
            )
        chosen += found
    return bills.filter(pl.col("term").is_in(chosen))["bill_id"].to_list()
