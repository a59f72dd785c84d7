"""`classify`: train and score a classifier, or open a saved one, and label what has no label."""

import shutil
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.errors import RollcallError
from rollcall_cli.papers.documents.classify.protocol import Prediction, most_probable
from rollcall_cli.papers.documents.classify.trials import Result, check_classes, held_out_parts, score_results
from rollcall_cli.papers.documents.options import ClassifyOptions
from rollcall_cli.stages.common.corpus_and_view import load_corpus
from rollcall_cli.stages.documents.classifiers import Trained, Trainer
from rollcall_cli.stages.documents.inputs import check_vocabulary, choose_language, warn_of_unknown
from rollcall_cli.stages.documents.saved import MODEL_FILES, open_classifier
from rollcall_cli.stages.documents.selection import LABELLED, DocumentSets, gather
from rollcall_cli.stages.documents.training_record import check_against_training, record_training
from rollcall_cli.workspace.engine import Job


class _Predictions:
    """Gathers the predictions, and the results on whichever of them have a label."""

    def __init__(self, key: str) -> None:
        self.key = key
        self.results: list[Result] = []
        self.tables: list[pl.DataFrame] = []
        self.details: dict[str, Any] = {}
        self.without_known_words: list[str] = []

    def label(self, trained: Trained, documents: pl.DataFrame) -> np.ndarray:
        probabilities = trained.probabilities(documents)
        self.without_known_words += trained.without_known_words(documents)
        columns = {
            self.key: documents["doc_id"],
            "label": documents["label"],
            "predicted": pl.Series(trained.classes).gather(probabilities.argmax(axis=1)),
            "probability": probabilities.max(axis=1),
        }
        by_class = {f"p_{name}": column for name, column in zip(trained.classes, probabilities.T, strict=True)}
        self.tables.append(pl.DataFrame(columns | by_class))
        return probabilities

    def score(self, trainer: Trainer, trained: Trained, training: pl.DataFrame, test: pl.DataFrame) -> None:
        probabilities, scored = self.label(trained, test), test.filter(LABELLED)
        if scored.is_empty():
            return
        own = most_probable(probabilities[test["label"].is_not_null().to_numpy()])
        predictions: dict[str, Prediction] = {trainer.options.model: own}
        details = trained.model.describe()
        if trainer.job.options.compare:
            rivals, their_details = trainer.rivals(trained, training, scored)
            predictions, details = predictions | rivals, details | their_details
        self.details = self.details or details
        self.results.append(Result(scored["label"].to_list(), trained.classes, predictions))


def build(job: Job[ClassifyOptions]) -> dict[str, Any]:
    options = job.options
    trainer, trained, sets, made = _apply(job, Path(options.classifier)) if options.classifier else _train(job)
    made.label(trained, sets.unlabelled)
    predictions = pl.concat(made.tables, how="diagonal").fill_null(0.0)
    job.out.table("predictions", predictions)
    warn_of_unknown(made.without_known_words, predictions.height, "label", job.reporter)
    target = None if options.file else options.target or "policy-area"
    filled = predictions.filter(~LABELLED)
    if target == "policy-area":
        job.out.table("policy_areas", _policy_areas(job, filled))

    labels = [label for result in made.results for label in result.labels]
    if unseen := sorted(set(labels) - set(trained.classes)):
        job.reporter.warn(f"No training document has these labels, so they count as errors: {', '.join(unseen)[:300]}")
    if not labels and not options.classifier:
        job.reporter.warn("No document could be scored: the test documents have no labels.")
    scores = score_results(made.results)
    own = scores.pop(trainer.options.model, {"accuracy": None, "f1_macro": None, "auc": None, "classes": {}})
    return {
        "model": trainer.options.model,
        "target": target,
        "language": trainer.language,
        "encoder": trainer.encoder_name,
        "device": job.out.environment["device"],
        "trained_on": sets.training.height,
        "scored": len(labels),
        "scored_on": _scored_on(options, sets),
        "commonest_share": max(Counter(labels).values()) / len(labels) if labels else None,
        **own,
        "comparison": scores,
        "training": {} if options.classifier else made.details or trained.model.describe(),
        "model_labelled": filled.height,
        "model_labels": dict(
            filled.group_by("predicted").len().sort("len", "predicted", descending=[True, False]).rows()
        ),
    }


def _scored_on(options: ClassifyOptions, sets: DocumentSets) -> str:
    if sets.test is not None or options.classifier:
        return "test"
    return "folds" if options.folds else "fifth"


def _train(job: Job[ClassifyOptions]) -> tuple[Trainer, Trained, DocumentSets, _Predictions]:
    options = job.options
    sets = gather(job, options)
    training, test, made = sets.training, sets.test, _Predictions(sets.key)
    check_classes(training["label"], sets.source)
    trainer = Trainer(job, options, choose_language(training, options))
    check_vocabulary(training, trainer.language, sets.source)
    trainer.prepare(training if test is None else pl.concat([training, test], how="diagonal"))
    if test is None:
        if copies := training.height - training.select("title", "text").n_unique():
            job.reporter.warn(f"{copies:,} documents repeat another, which flatters the scores of those held out.")
        parts = held_out_parts(training["label"], options.folds, options.seed)
        for number, held in enumerate(parts, 1):
            job.reporter.note(f"Trial {number} of {len(parts)}: {held.sum():,} documents held out.")
            rest, aside = training.filter(~held), training.filter(held)
            if (rest["label"].value_counts()["count"] >= 2).sum() < 2:
                raise RollcallError(f"{sets.source} is too small for --folds {options.folds}. Leave it out.")
            made.score(trainer, trainer.fit(rest, aside), rest, aside)
    job.reporter.note(f"Training on {training.height:,} documents.")
    trained = trainer.fit(training, test)
    if test is not None:
        made.score(trainer, trained, training, test)
    trainer.save(trained)
    record_training(job, training)
    return trainer, trained, sets, made


def _apply(job: Job[ClassifyOptions], folder: Path) -> tuple[Trainer, Trained, DocumentSets, _Predictions]:
    artifact, saved = open_classifier(folder)
    if not job.options.file and (saved.target == "contested") != (job.options.target == "contested"):
        target = saved.target or "policy-area"
        raise RollcallError(f"{folder} was trained for another target. Use it with --target {target}, or train anew.")
    sets = gather(job, saved)
    check_against_training(job, artifact, sets.test, folder)
    trainer, trained = Trainer.open(job, folder)
    if saved.file and not job.options.file:
        _check_labels_are_areas(job, trained.classes, saved.file)
    # This artifact becomes the current one, and `gc` may then remove the original.
    for name in MODEL_FILES:
        shutil.copyfile(artifact.file(name), job.out.path / name)
    documents = sets.unlabelled if sets.test is None else sets.test
    if missing := [name for name in trained.statistics if name not in documents.columns]:
        job.reporter.warn(
            f"These documents lack statistics that it was trained on, taken as average: {', '.join(missing)}"
        )
    if documents.height and choose_language(documents, job.options) != trainer.language:
        job.reporter.warn(f"The classifier was trained on another language ({trainer.language}) than these documents'.")
    made = _Predictions(sets.key)
    if sets.test is not None:
        made.score(trainer, trained, sets.training, sets.test)
    return trainer, trained, sets, made


def _check_labels_are_areas(job: Job[ClassifyOptions], classes: list[str], file: str) -> None:
    """Forgetting FILE would otherwise give the bills any file's labels as their policy areas."""
    areas = load_corpus(job.inputs["ingest"]).bills.select("policy_area").drop_nulls().unique().collect().to_series()
    if job.options.target is None and not set(areas.str.to_lowercase()) & {name.lower() for name in classes}:
        raise RollcallError(
            f"This classifier was trained on {file}, and none of its labels is a policy area of the corpus. "
            "Give a FILE to label, or --target policy-area to label the bills all the same."
        )


def _policy_areas(job: Job[ClassifyOptions], filled: pl.DataFrame) -> pl.DataFrame:
    """List every bill. A policy area from the source is never replaced, and has no probability."""
    bills = load_corpus(job.inputs["ingest"]).bills.select("bill_id", "policy_area").collect()
    return bills.join(
        filled.select("bill_id", "predicted", "probability"), on="bill_id", how="left", maintain_order="left"
    ).select(
        "bill_id",
        pl.coalesce("policy_area", "predicted"),
        model_labelled=pl.col("predicted").is_not_null(),
        probability="probability",
    )
