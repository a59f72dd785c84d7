"""The documents of `classify`: a file's, the corpus's bills, or the split's roll calls."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from rollcall_cli.data.as_of import reveal
from rollcall_cli.errors import RollcallError
from rollcall_cli.evaluation.slices import is_contested
from rollcall_cli.papers.documents.classify.folds import set_aside
from rollcall_cli.papers.documents.contested import rollcall_documents
from rollcall_cli.papers.documents.options import ClassifyOptions
from rollcall_cli.sources.formats.documents import Split, read_documents
from rollcall_cli.stages.common.corpus_and_view import load_corpus, load_view
from rollcall_cli.stages.documents.inputs import chosen_bills, readable_bills, with_committees
from rollcall_cli.workspace.engine import Job

LABELLED = pl.col("label").is_not_null()


@dataclass(frozen=True)
class DocumentSets:
    # This is what an error calls the documents.
    source: str
    # This is the name of the ids' column in the tables that are written.
    key: str
    training: pl.DataFrame
    test: pl.DataFrame | None
    unlabelled: pl.DataFrame


def gather(job: Job[ClassifyOptions], reading: ClassifyOptions) -> DocumentSets:
    """`reading` has the options that shape a document; a saved classifier brings its own."""
    if job.options.file:
        return _from_file(job, Path(job.options.file), reading.feature_columns)
    return _rollcalls(job, reading) if job.options.target == "contested" else _bills(job, reading)


def _from_file(job: Job[ClassifyOptions], path: Path, features: tuple[str, ...]) -> DocumentSets:
    options = job.options
    split = Split(options.split_column, options.test_value) if options.split_column else None
    if path.is_dir() and (path / "test").is_dir() and not (split or options.test or options.folds):
        split = None if options.classifier else Split("split", "test")
    documents = read_documents(path, options, job.reporter, split=split, features=features)
    if options.classifier:
        to_label = documents.filter("test") if split else documents
        return DocumentSets(str(path), "id", training=documents.clear(), test=to_label, unlabelled=documents.clear())
    test = documents.filter("test") if split else None
    if options.test:
        test = read_documents(Path(options.test), options, job.reporter, features=features)
    training = documents.filter(~pl.col("test"), LABELLED)
    if training.is_empty():
        raise RollcallError(
            f"{path} has no labelled document to train on. Name the labels' column with --label-column, "
            "or label the file with a trained model: --classifier current."
        )
    if test is not None and (copies := test.join(training, on=["title", "text"], how="semi", nulls_equal=True).height):
        job.reporter.warn(f"{copies:,} of the test documents are also training documents, which flatters the scores.")
    if training.height > options.max_train:
        job.reporter.warn(f"Training on about {options.max_train:,} of {training.height:,} documents. See --max-train.")
        surplus = set_aside(training["label"].to_numpy(), 1 - options.max_train / training.height, options.seed)
        training = training.filter(~surplus)
    return DocumentSets(str(path), "id", training, test, documents.filter(~pl.col("test"), ~LABELLED))


def _bills(job: Job[ClassifyOptions], reading: ClassifyOptions) -> DocumentSets:
    options, corpus = job.options, load_corpus(job.inputs["ingest"])
    bills = readable_bills(corpus, reading, job.reporter)
    chosen, test = chosen_bills(corpus, options, options.terms) & LABELLED, None
    if options.test_terms is not None:
        tested = chosen_bills(corpus, options, options.test_terms, "--test-terms") & LABELLED
        chosen, test = chosen & ~tested, bills.filter(tested)
        if test.is_empty():
            raise RollcallError(f"No chosen bill of {options.test_terms} has a policy area. Give other --test-terms.")
    training = bills.clear() if options.classifier else bills.filter(chosen)
    if training.is_empty() and not options.classifier:
        raise RollcallError(
            "None of the chosen bills has a policy area to learn from. Choose others, or train in a workspace of "
            "US bills and name it here with --classifier."
        )
    return DocumentSets("The corpus", "bill_id", _latest(job, training, "bills"), test, bills.filter(~LABELLED))


def _rollcalls(job: Job[ClassifyOptions], reading: ClassifyOptions) -> DocumentSets:
    view = load_view(job.inputs["split"])
    if view.period.text == "latest":
        job.reporter.warn("The split was made with --text latest, so this reads text written after the votes.")
    # The test period's ballots become labels and nothing else.
    contested = is_contested(reveal(load_corpus(job.inputs["ingest"]), view))
    documents = with_committees(rollcall_documents(view, contested), reading)
    training = documents.clear() if job.options.classifier else documents.filter(~pl.col("test"))
    test = documents.filter("test")
    return DocumentSets(
        "The split",
        "rollcall_id",
        _latest(job, training, "roll calls"),
        test if test.height else None,
        documents.clear(),
    )


def _latest(job: Job[ClassifyOptions], training: pl.DataFrame, what: str) -> pl.DataFrame:
    limit = job.options.max_train
    if training.height > limit:
        job.reporter.warn(f"Training on the latest {limit:,} of {training.height:,} {what}. See --max-train.")
    return training.tail(limit)
