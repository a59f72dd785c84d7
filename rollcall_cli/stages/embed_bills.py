"""`embed-bills`: keywords and a vector for the bill before each roll call, as it stood that day."""

from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.data.view import View, positions
from rollcall_cli.errors import RollcallError
from rollcall_cli.options import CORPUS, EmbedOptions
from rollcall_cli.stages.common.loading import load_view
from rollcall_cli.text.keywords import keyword_vector, keywords
from rollcall_cli.text.tfidf import inverse_frequencies
from rollcall_cli.text.tokens import tokenize
from rollcall_cli.text.vectors import word_vectors
from rollcall_cli.workspace.engine import Job


def build(job: Job[EmbedOptions]) -> dict[str, Any]:
    view, options = load_view(job.inputs["split"]), job.options
    own = _read(options.source, view) if options.source else None
    texts = view.agenda["text"].unique(maintain_order=True)
    place = positions(view.agenda["text"], texts)
    training = [tokenize(text) for text in view.agenda["text"][: view.n_train].unique(maintain_order=True)]
    sentences = training + [tokenize(title) for title in view.library]
    if options.vectors != CORPUS:
        # Pretrained vectors were fitted on none of this, so the test bills may keep their own words.
        sentences += [tokenize(text) for text in texts]
    job.reporter.note(f"Word vectors: {'training on the period' if options.vectors == CORPUS else options.vectors}")
    words = word_vectors(options.vectors, sentences, width=options.width, seed=options.seed)
    idf = inverse_frequencies(training, words.words)

    chosen = [keywords(text, options.keywords) for text in job.reporter.track(texts, "Finding keywords", len(texts))]
    weights = idf if options.tfidf else None
    vectors = np.stack([keyword_vector(text, top, words, weights) for text, top in zip(texts, chosen, strict=True)])
    vectors = vectors[place] if own is None else own
    bills = view.agenda.select("rollcall_id", "bill_id").with_columns(
        keywords=pl.Series([list(top) for top in chosen], dtype=pl.List(pl.String)).gather(place),
        vector=pl.Series(vectors),
    )
    job.out.table("bills", bills)
    job.out.table("words", pl.DataFrame({"word": pl.Series(words.words, dtype=pl.String), "idf": idf}))
    job.out.arrays("words", {"vectors": words.matrix})

    selected = view.agenda["selected"].to_numpy()
    without_text = int((selected & ~vectors.any(axis=1)).sum())
    if without_text == selected.sum():
        job.reporter.warn("There is no bill text. Models will do without it: they keep the motion and the members.")
    elif not view.agenda["has_record"].any():
        job.reporter.warn(
            "There are no bill records, so no sponsors or summaries: the text is each roll call's subject."
        )
    examples = bills.with_columns(view.agenda["text"]).filter(selected & vectors.any(axis=1))
    return {
        "vectors": options.source or options.vectors,
        "width": vectors.shape[1],
        "words": len(words.words),
        "rollcalls": int(selected.sum()),
        "without_text": without_text,
        "examples": examples.unique("text", maintain_order=True)
        .tail(5)
        .select("rollcall_id", "bill_id", "keywords", pl.col("text").str.head(120))
        .to_dicts(),
    }


def _read(path: str, view: View) -> np.ndarray:
    from rollcall_cli.stages.common.user_table import UserTable

    table = UserTable.read(path, ())
    key = next((name for name in ("rollcall_id", "bill_id") if name in table.rows.columns), None)
    columns = [name for name in table.rows.columns if name not in ("rollcall_id", "bill_id", "keywords", "_line")]
    if key is None or not columns:
        raise RollcallError(f"{path} needs a rollcall_id or bill_id column, and a column for each dimension.")
    table.places(key, view.agenda[key].drop_nulls().unique(), "in the split")
    table.refuse_repeats(key)
    row = positions(view.agenda[key], table.rows[key])
    needed = view.agenda.filter(row < 0, "selected", pl.col(key).is_not_null())
    table.refuse_lacking(needed["rollcall_id"])
    vectors = np.column_stack([table.numbers(column) for column in columns])
    return (vectors[row] * (row >= 0)[:, None]).astype(np.float32)
