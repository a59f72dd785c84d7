"""Statistics of a document: PeerRead's 24 for papers, and a few that any text has."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
import polars as pl

from rollcall_cli.papers.documents.collection import statistic_names

_ABSTRACT_WORDS = ("deep", "neural", "embedding", "outperform", "novel", "state of the art", "state-of-the-art")
_POINTERS = ("Figure", "Table", "Section", "Equation", "Theorem")
_RECENT_YEARS = 5
_SENTENCE_END = re.compile(r"[.!?](?:\s|$)|[。！？]")
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W\u3400-\u9fff]+")


@dataclass(frozen=True)
class Paper:
    title: str
    abstract: str
    authors: int
    sections: list[tuple[str, str]]  # Each is a heading and its text.
    reference_years: list[int | None]
    mention_contexts: list[str]
    year: int | None  # This is the year in which it was submitted.


def abstract_statistics(abstract: str) -> dict[str, float]:
    return {f"abstract_has_{word.replace(' ', '_')}": float(word in abstract.lower()) for word in _ABSTRACT_WORDS}


def prose_statistics(title: str, text: str) -> dict[str, float]:
    words = _WORD.findall(text.lower())
    sentences = sum(1 for sentence in _SENTENCE_END.split(text) if sentence.strip())
    return {
        "distinct_words": len(set(words)),
        "mean_sentence_length": len(words) / max(sentences, 1),
        "title_length": len(_WORD.findall(title)),
    }


def paper_statistics(paper: Paper) -> dict[str, float]:
    """Return the 24. A paper with no year of its own is dated by its latest reference.

    Frequent words are English stop words, so that no paper's value depends on the others in the set.
    """
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    body = " ".join(text for _, text in paper.sections)
    words = _WORD.findall(body.lower())
    years = [year for year in paper.reference_years if year]
    submitted = paper.year or max(years, default=0)
    return {
        **abstract_statistics(paper.abstract),
        "latest_reference_year": max(years, default=np.nan),
        "references": len(paper.reference_years),
        "reference_mentions": len(paper.mention_contexts),
        "mean_mention_length": fmean([len(context) for context in paper.mention_contexts] or [0]),
        "recent_references": sum(submitted - year < _RECENT_YEARS for year in years),
        **{f"mentions_of_{name.lower()}": len(re.findall(rf"\b{name}s?\b", body)) for name in _POINTERS},
        **prose_statistics(paper.title, body),
        "sections": len(paper.sections),
        "has_appendix": float(any("appendi" in heading.lower() for heading, _ in paper.sections)),
        "frequent_word_share": sum(word in ENGLISH_STOP_WORDS for word in words) / max(len(words), 1),
        "authors": paper.authors,
    }


def statistics_table(documents: pl.DataFrame) -> pl.DataFrame:
    """Return the collection's own statistics, and those of the text wherever it has none by that name."""
    texts = documents.select(pl.col("title", "text").fill_null("")).rows()
    from_text = pl.DataFrame([abstract_statistics(text) | prose_statistics(title, text) for title, text in texts])
    return from_text.with_columns(documents.select(statistic_names(documents)))


def statistics_matrix(table: pl.DataFrame, names: Sequence[str]) -> np.ndarray:
    """Return sign(x) ln(1 + |x|), since most are counts with long tails; NaN where a value is unknown."""
    columns = (pl.col(name) if name in table.columns else pl.lit(None).alias(name) for name in names)
    values = table.with_columns(columns).select(names).cast(pl.Float64).to_numpy()
    return np.sign(values) * np.log1p(np.abs(values))
