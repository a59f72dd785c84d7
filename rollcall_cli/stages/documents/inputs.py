"""What `topics` and `classify` both start from: the chosen documents, their language and an encoder."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.errors import RollcallError
from rollcall_cli.papers.documents.bills import bill_documents, bills_of_terms
from rollcall_cli.papers.documents.collection import whole_texts
from rollcall_cli.papers.documents.options import DocumentOptions
from rollcall_cli.papers.documents.words import content_words, detect_language
from rollcall_cli.progress import Reporter
from rollcall_cli.text.encoders import Encoder
from rollcall_cli.text.tfidf import has_terms
from rollcall_cli.workspace.cache import Cache
from rollcall_cli.workspace.engine import Job

_CHUNK = 512
# Only lists of at least this many texts are cached, since shorter ones are quick to encode again.
_CACHED_FROM = 100
_CACHED_LISTS = 16


def readable_bills(corpus: Corpus, options: DocumentOptions, reporter: Reporter) -> pl.DataFrame:
    bills = bill_documents(corpus)
    readable = bills.filter(pl.col("title").is_not_null() | pl.col("text").is_not_null())
    if readable.is_empty():
        raise RollcallError("The corpus has no bill with a title or a summary. Ingest bills too, or name a FILE.")
    if left_out := bills.height - readable.height:
        reporter.warn(f"{left_out:,} of {bills.height:,} bills have neither a title nor a summary. Left out.")
    return with_committees(readable, options)


def with_committees(documents: pl.DataFrame, options: DocumentOptions) -> pl.DataFrame:
    if options.committees:
        return documents
    return documents.with_columns(committees=pl.lit(None, pl.String)).drop("committee_count", strict=False)


def chosen_bills(corpus: Corpus, options: DocumentOptions, terms: str | None, flag: str = "--terms") -> pl.Expr:
    """Return the test of whether a bill is among those that the options choose."""
    chosen = pl.col("doc_id").is_not_null()
    if terms is not None:
        chosen &= pl.col("doc_id").is_in(bills_of_terms(corpus, terms, flag))
    if options.voted:
        floor = corpus.rollcalls.filter(~pl.col("committee")).select("bill_id").drop_nulls().collect()
        chosen &= pl.col("doc_id").is_in(floor["bill_id"].implode())
    if options.with_summary:
        chosen &= pl.col("text").is_not_null()
    return chosen


def choose_language(documents: pl.DataFrame, options: DocumentOptions) -> str:
    return detect_language(whole_texts(documents)) if options.language == "auto" else options.language


def check_vocabulary(documents: pl.DataFrame, language: str, source: str) -> None:
    if not has_terms((content_words(text, language) for text in whole_texts(documents)), documents.height):
        raise RollcallError(
            f"{source}: the documents share no words but stop words and numbers, so there is nothing to learn "
            "from. Check --text-column and --language."
        )


def warn_of_unknown(ids: Sequence[str], total: int, result: str, reporter: Reporter) -> None:
    """`ids` are of the documents that have no word of the vocabulary. Each still gets a `result`."""
    if ids:
        reporter.warn(
            f"{len(ids):,} of {total:,} documents have no word that the model knows, such as {ids[0]!r}. "
            f"The {result} of such a document may be no better than a guess."
        )


def record_encoder(job: Job[Any], name: str, encoder: Encoder) -> None:
    job.reporter.note(f"Encoder: {name}")
    job.out.environment |= {"encoder": name, "encoder_revision": encoder.revision}


@dataclass
class SentenceVectors:
    """Encodes each text once. Long lists are kept in the workspace, so that trying another option is quick."""

    job: Job[Any]
    encoder: Encoder
    pooling: str = "mean"
    _known: dict[str, np.ndarray] = field(default_factory=dict)

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        if missing := sorted(set(texts) - self._known.keys(), key=lambda text: (len(text), text)):
            self._known.update(zip(missing, self._cached(missing), strict=True))
        return np.stack([self._known[text] for text in texts])

    def _cached(self, texts: list[str]) -> np.ndarray:
        if len(texts) < _CACHED_FROM or self.encoder.revision == "unknown":
            return self._encode(texts)
        # The key is the whole list, because a text's vector depends in its last digits on the rest of its batch.
        key = [self.encoder.revision, self.pooling, str(self.encoder.model.device), texts]
        cache = Cache(self.job.workspace.root, "encodings")
        if (entry := cache.get(key)) is None:
            cache.put(key, entry := {"vectors": self._encode(texts)})
            cache.trim(_CACHED_LISTS)
        return entry["vectors"]

    def _encode(self, texts: list[str]) -> np.ndarray:
        chunks = [texts[start : start + _CHUNK] for start in range(0, len(texts), _CHUNK)]
        tracked = self.job.reporter.track(chunks, f"Encoding {len(texts):,} texts")
        return np.vstack([self.encoder.encode(chunk, self.pooling) for chunk in tracked])
