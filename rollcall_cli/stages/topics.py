"""`topics`: group the corpus's bills, or a file's documents, without looking at their labels."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.devices import choose_device, describe_device
from rollcall_cli.errors import RollcallError
from rollcall_cli.papers.documents.collection import headings
from rollcall_cli.papers.documents.options import BERT, NO_ENCODER, SENTENCE_ENCODERS, TopicsOptions
from rollcall_cli.papers.documents.scores import cluster_scores
from rollcall_cli.papers.documents.topics.description import by_size, describe_topics
from rollcall_cli.papers.documents.topics.graph import title_graph
from rollcall_cli.papers.documents.topics.inputs import make_inputs
from rollcall_cli.papers.documents.topics.topic_model import ALPHAS, TopicModel
from rollcall_cli.report.sentence import plural
from rollcall_cli.sources.formats.documents import read_documents
from rollcall_cli.stages.common.corpus_and_view import load_corpus
from rollcall_cli.stages.documents.inputs import (
    SentenceVectors,
    check_vocabulary,
    choose_language,
    chosen_bills,
    readable_bills,
    record_encoder,
    warn_of_unknown,
)
from rollcall_cli.text.encoders import load_encoder
from rollcall_cli.workspace.engine import Job

Scores = dict[str, float]


def build(job: Job[TopicsOptions]) -> dict[str, Any]:
    options, reporter = job.options, job.reporter
    source = options.file or "The choice of bills"
    documents = _documents(job, source)
    language, device = choose_language(documents, options), choose_device(options.device)
    check_vocabulary(documents, language, source)
    job.out.environment["device"] = describe_device(device)
    reporter.note(f"{documents.height:,} documents, on {describe_device(device)}.")
    name, encode = options.encoder or (BERT if options.pooling == "cls" else SENTENCE_ENCODERS)[language], None
    if name != NO_ENCODER:
        encoder = load_encoder(name, str(device), f"`--encoder {NO_ENCODER}` needs no download.")
        record_encoder(job, name, encoder)
        encode = SentenceVectors(job, encoder, options.pooling)
    inputs = make_inputs(documents, language, options, encode)
    unknown = documents["doc_id"].filter(inputs.counts.sum(axis=1) == 0)
    warn_of_unknown(unknown.to_list(), documents.height, "topic", reporter)
    graph = title_graph(inputs.titles, options.neighbors, reporter)

    topic_model = TopicModel(inputs, graph, options, device, reporter)
    memberships = topic_model.memberships()
    topic = by_size(memberships.argmax(axis=1))
    topics = describe_topics(topic, inputs, headings(documents))
    if len(topics) < options.clusters:
        reporter.warn(f"Only {len(topics)} of the {options.clusters} topics asked for have any document.")
    assignments = {
        "id" if options.file else "bill_id": documents["doc_id"],
        "topic": topic.astype(np.int64),
        "label": [topics[number - 1]["label"] for number in topic],
        "probability": memberships.max(axis=1).astype(np.float64),
    }
    job.out.table("assignments", pl.DataFrame(assignments))
    return {
        "documents": documents.height,
        "labelled": documents["label"].count(),
        "language": language,
        "encoder": name,
        "device": describe_device(device),
        "edges": graph.nnz // 2,
        **_scores(topic_model, topic, documents["label"]),
        "topics": topics,
    }


def _documents(job: Job[TopicsOptions], source: str) -> pl.DataFrame:
    options = job.options
    if options.file:
        documents = read_documents(Path(options.file), options, job.reporter)
    else:
        corpus = load_corpus(job.inputs["ingest"])
        documents = readable_bills(corpus, options, job.reporter).filter(chosen_bills(corpus, options, options.terms))
    labels = documents["label"].drop_nulls()
    _check_labels(labels, source, job)
    if options.commonest_labels:
        commonest = labels.value_counts().sort("count", "label", descending=[True, False])["label"]
        documents = documents.filter(pl.col("label").is_in(commonest.head(options.commonest_labels).implode()))
    distinct = documents.select("title", "text").n_unique()
    if distinct < options.clusters:
        raise RollcallError(
            f"{source} has {plural(distinct, 'different document')}, fewer than the "
            f"{options.clusters} clusters asked for. Give a smaller --clusters, or more documents."
        )
    return documents


def _check_labels(labels: pl.Series, source: str, job: Job[TopicsOptions]) -> None:
    """Topics need no labels, so too few classes are an error only when a flag asks for scores."""
    if labels.n_unique() >= 2:
        return
    found = f"one class of label, {labels[0]!r}" if len(labels) else "no labels"
    for flag in ("compare", "sweep", "commonest_labels", "label_column"):
        if getattr(job.options, flag):
            raise RollcallError(
                f"{source} has {found}, and --{flag.replace('_', '-')} needs two or more classes. "
                "Leave it out to find topics without scoring them, or check which column holds the labels."
            )
    if len(labels):
        job.reporter.warn(f"Every label is {labels[0]!r}, so the topics cannot be scored.")


def _scores(first: TopicModel, topic: np.ndarray, labels: pl.Series) -> dict[str, Any]:
    """Score each run, and its rivals, on the documents that have a label. The first run's topics are given."""
    options, known = first.options, labels.is_not_null().to_numpy()
    if labels.drop_nulls().n_unique() < 2:
        return {"accuracy": None, "nmi": None, "ari": None, "runs": [], "comparison": {}, "sweep": []}

    def score(clusters: np.ndarray) -> Scores:
        return cluster_scores(labels.drop_nulls().to_numpy(), clusters[known])

    runs: list[Scores] = []
    rivals: dict[str, list[Scores]] = defaultdict(list)
    sweep: dict[float, list[Scores]] = defaultdict(list)
    for seed in range(options.seed, options.seed + options.runs):
        run = replace(first, options=replace(options, seed=seed)) if runs else first
        runs.append(score(run.memberships().argmax(axis=1) if runs else topic))
        for name, find in run.rivals().items() if options.compare else ():
            first.reporter.note(f"Comparing: {name}, seed {seed}")
            rivals[name].append(score(find()))
        for alpha in ALPHAS if options.sweep else ():
            sweep[alpha].append(runs[-1] if alpha == options.alpha else score(run.memberships(alpha).argmax(axis=1)))
    return {
        **_mean(runs),
        "runs": [{"seed": options.seed + place} | scores for place, scores in enumerate(runs)],
        "comparison": {name: _mean(scores) for name, scores in rivals.items()},
        "sweep": [{"alpha": alpha} | _mean(scores) for alpha, scores in sweep.items()],
    }


def _mean(runs: list[Scores]) -> Scores:
    return {name: float(np.mean([run[name] for run in runs])) for name in runs[0]}
