"""`embed-bills`: keywords and a vector for the bill before each roll call, as it stood that day."""

from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.data.view import View, positions
from rollcall_cli.errors import RollcallError
from rollcall_cli.options import CORPUS, WORD2VEC, EmbedOptions
from rollcall_cli.stages.common.corpus_and_view import load_view
from rollcall_cli.stages.common.upcoming_inputs import carried_table, vectors_by_id
from rollcall_cli.text.cooccurrence import cooccurrence_vectors
from rollcall_cli.text.keywords import Embedder, keywords
from rollcall_cli.text.tfidf import inverse_frequencies
from rollcall_cli.text.tokens import tokenize
from rollcall_cli.text.vectors import word_vectors
from rollcall_cli.workspace.engine import Job
from rollcall_cli.workspace.workspace import Workspace


def build(job: Job[EmbedOptions]) -> dict[str, Any]:
    view, options = load_view(job.inputs["split"]), job.options
    own = _swapped(options.source, view, job.workspace) if options.source else None
    learned = options.vectors in (CORPUS, WORD2VEC)
    job.reporter.note(f"Word vectors: {'training on the period' if learned else options.vectors}")
    settled = view.agenda[: view.settled]
    training = [tokenize(text) for text in settled["text"].unique(maintain_order=True)]
    titles = view.bills.filter((pl.col("introduced") < view.settled_before).fill_null(True))["title"]
    if options.vectors == CORPUS:
        texts = pl.concat([titles, settled["purpose"], settled["text"]])
        words = cooccurrence_vectors(texts, options.width, options.seed)
    else:
        sentences = training + [tokenize(title) for title in titles]
        if not learned:
            # Pretrained vectors were fitted on none of this, so the test bills may keep their own words.
            sentences += [tokenize(text) for text in view.agenda["text"].unique(maintain_order=True)]
        words = word_vectors(CORPUS if learned else options.vectors, sentences, width=options.width, seed=options.seed)
    idf = inverse_frequencies(training, words.words)

    embedder = Embedder(words, idf if options.tfidf else None, options.keywords)
    vectors = embedder.embed(view.agenda["text"]) if own is None else own
    chosen = [list(keywords(text, options.keywords)) for text in view.agenda["text"]]
    bills = view.agenda.select("rollcall_id", "bill_id").with_columns(
        keywords=pl.Series(chosen, dtype=pl.List(pl.String)), vector=pl.Series(vectors)
    )
    job.out.arrays("purposes", {"vectors": embedder.embed(view.agenda["purpose"])})
    job.out.table("bills", bills)
    job.out.table("words", pl.DataFrame({"word": pl.Series(words.words, dtype=pl.String), "idf": idf}))
    job.out.arrays("words", {"vectors": words.matrix})

    selected = view.agenda["selected"].to_numpy()
    without_text = int((selected & ~vectors.any(axis=1)).sum())
    tested = view.period.test_end is not None  # A whip count says what it lacks in its own notes.
    if tested and without_text == selected.sum():
        job.reporter.warn("There is no bill text. Models will do without it: they keep the motion and the members.")
    elif tested and not view.agenda["has_record"].any():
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


def _swapped(source: str, view: View, workspace: Workspace) -> np.ndarray:
    carried = carried_table(source, workspace, "embed-bills")
    return _read(source, view) if carried is None else vectors_by_id(carried, view.agenda)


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
