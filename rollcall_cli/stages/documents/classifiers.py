"""Fitting, comparing, saving and opening either kind of classifier, with the encoder that it needs."""

from __future__ import annotations

import copy
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np
import polars as pl

from rollcall_cli.devices import choose_device, describe_device
from rollcall_cli.errors import RollcallError, UsageError
from rollcall_cli.papers.documents.classify.bag_of_words import bag_of_words_rivals
from rollcall_cli.papers.documents.classify.protocol import Classifier, Prediction, most_probable
from rollcall_cli.papers.documents.classify.weighted_vote import WeightedVote
from rollcall_cli.papers.documents.collection import statistic_names, whole_texts
from rollcall_cli.papers.documents.options import NO_ENCODER, SENTENCE_ENCODERS, TUNED_ENCODERS, ClassifyOptions
from rollcall_cli.papers.documents.words import feature_words
from rollcall_cli.stages.documents.inputs import SentenceVectors, record_encoder
from rollcall_cli.stages.documents.saved import open_classifier
from rollcall_cli.text.encoders import Encoder, load_encoder
from rollcall_cli.workspace.engine import Job

if TYPE_CHECKING:
    from rollcall_cli.papers.documents.classify.backbone import Backbone

# Documents are labelled this many at a time, to bound the memory used.
_AT_ONCE = 5000


@dataclass(frozen=True)
class Trained:
    model: Classifier
    classes: list[str]
    # These statistics came as columns beside the documents, and were not counted in their text.
    statistics: list[str]
    language: str

    def probabilities(self, documents: pl.DataFrame) -> np.ndarray:
        parts = [self.model.probabilities(part) for part in documents.iter_slices(_AT_ONCE)]
        return np.vstack(parts or [np.zeros((0, len(self.classes)))])

    def without_known_words(self, documents: pl.DataFrame) -> list[str]:
        """Return the ids of the documents that have no word of the model's vocabulary."""
        vocabulary = self.model.vocabulary()
        texts = zip(documents["doc_id"], whole_texts(documents), strict=True)
        return [name for name, text in texts if vocabulary.isdisjoint(feature_words(text, self.language))]


@dataclass
class Trainer:
    job: Job[ClassifyOptions]
    options: ClassifyOptions  # These are the job's options, or those that a saved classifier was trained with.
    language: str

    @property
    def encoder_name(self) -> str:
        if self.options.model == "tfidf-encoder":
            return self.options.encoder or TUNED_ENCODERS[self.language]
        return (self.options.encoder or SENTENCE_ENCODERS[self.language]) if self.options.own_features else NO_ENCODER

    @cached_property
    def encoder(self) -> Encoder | None:
        name, options = self.encoder_name, self.options
        if options.model == "tfidf-encoder" and not (options.epochs or options.warm_start):
            raise UsageError("--epochs 0 trains nothing without --warm-start. Give one or the other.")
        if name == NO_ENCODER:
            if options.model == "tfidf-encoder":
                raise UsageError(f"--model tfidf-encoder needs an encoder. Give --encoder a model, not {NO_ENCODER}.")
            if options.device not in ("auto", "cpu"):
                choose_device(options.device)
                self.job.reporter.warn("With no encoder there is no work for the GPU. This runs on the CPU.")
            self.job.out.environment["device"] = "cpu"
            return None
        device = choose_device(options.device)
        self.job.out.environment["device"] = describe_device(device)
        self.job.reporter.note(f"Device: {describe_device(device)}")
        if options.model == "weighted-vote":
            remedy = f"`--encoder {NO_ENCODER}` needs no download."
        else:
            remedy = "For Chinese, google-bert/bert-base-chinese serves too." if self.language == "zh" else ""
        encoder = load_encoder(name, str(device), remedy)
        record_encoder(self.job, name, encoder)
        return encoder

    @cached_property
    def _sentences(self) -> SentenceVectors | None:
        return SentenceVectors(self.job, self.encoder) if self.encoder else None

    @cached_property
    def _backbone(self) -> Backbone:
        from rollcall_cli.papers.documents.classify.backbone import Backbone

        assert self.encoder is not None
        options, transformer = self.options, self.encoder.model[0]
        if not hasattr(transformer, "auto_model"):
            raise RollcallError(f"{self.encoder_name} is not a transformer, so it cannot be tuned. Name another.")
        # Loaded encoders are shared within the process, and this one is about to change.
        model, tokenizer = copy.deepcopy(transformer.auto_model).float(), transformer.tokenizer
        positions = getattr(model.config, "max_position_embeddings", options.max_length)
        # RoBERTa and its kin number positions from the one after the padding token's.
        positions -= getattr(getattr(model, "embeddings", None), "padding_idx", -1) + 1
        if positions < options.max_length:
            self.job.reporter.note(f"{self.encoder_name} reads at most {positions} tokens of a document.")
        return Backbone(model, tokenizer, options.tune_layers, min(positions, options.max_length), options.pooling)

    def prepare(self, documents: pl.DataFrame) -> None:
        """Encode the documents of all trials as one list, which the workspace can then keep."""
        if self.options.model == "weighted-vote" and self._sentences:
            self._sentences(whole_texts(documents))

    def fit(self, training: pl.DataFrame, test: pl.DataFrame | None = None, *, with_tfidf: bool = True) -> Trained:
        """`test` serves only to record the encoder's test loss by epoch."""
        classes, labels = _numbered(training)
        given = (training, labels, len(classes), self.language, self.options)
        if self.options.model == "weighted-vote":
            vote = WeightedVote.fit(*given, self._sentences, self.job.reporter)
            return Trained(vote, classes, statistic_names(training), self.language)
        from rollcall_cli.papers.documents.classify.tfidf_encoder import fit_encoder, log_loss

        def test_loss(model: Classifier) -> float | None:
            if test is None or (known := test.filter(pl.col("label").is_in(classes))).is_empty():
                return None
            return log_loss(model.probabilities(known), np.array([classes.index(name) for name in known["label"]]))

        model = fit_encoder(*given, self._backbone, self.job.reporter, with_tfidf=with_tfidf, test_loss=test_loss)
        return Trained(model, classes, [], self.language)

    def rivals(
        self, trained: Trained, training: pl.DataFrame, test: pl.DataFrame
    ) -> tuple[dict[str, Prediction], dict[str, Any]]:
        """Return the rivals' predictions on `test`, and what is worth telling of their training."""
        if isinstance(trained.model, WeightedVote):
            return trained.model.rivals(test), {}
        self.job.reporter.note("Comparing: the encoder alone")
        alone, options = self.fit(training, test, with_tfidf=False), self.options
        labels = _numbered(training)[1]
        classical = bag_of_words_rivals(training, labels, test, self.language, options.feature_words, options.seed)
        predictions = {"encoder alone": most_probable(alone.probabilities(test))} | classical
        return predictions, {"encoder_alone": alone.model.describe()}

    def save(self, trained: Trained) -> None:
        facts, arrays = trained.model.save()
        common = {
            "options": msgspec.to_builtins(self.options),
            "classes": trained.classes,
            "statistics": trained.statistics,
            "language": self.language,
            "encoder": self.encoder_name,
            "revision": self.encoder.revision if self.encoder else None,
        }
        self.job.out.json("classifier", common | facts)
        self.job.out.arrays("classifier", arrays)

    @classmethod
    def open(cls, job: Job[ClassifyOptions], folder: Path) -> tuple[Trainer, Trained]:
        artifact, saved = open_classifier(folder)
        facts, arrays = artifact.json("classifier"), artifact.arrays("classifier")
        options = replace(saved, device=job.options.device, encoder=job.options.encoder or facts["encoder"])
        trainer = cls(job, options, facts["language"])
        revision = trainer.encoder.revision if trainer.encoder else None
        if revision != facts["revision"]:
            fault = f"{folder} was trained with {facts['encoder']} at revision {str(facts['revision'])[:12]}"
            if options.encoder == facts["encoder"] or not (revision and facts["revision"]):
                raise RollcallError(f"{fault}, and that is not the one here. Train again, or give it as --encoder.")
            job.reporter.warn(f"{fault}. The labels are right only if {options.encoder} is the same model.")
        try:
            model = trainer._load(facts, arrays)
        except (KeyError, RuntimeError) as error:
            raise RollcallError(
                f"{folder} does not fit the encoder {options.encoder}. Give --encoder the one it was trained with."
            ) from error
        return trainer, Trained(model, facts["classes"], facts["statistics"], trainer.language)

    def _load(self, facts: dict[str, Any], arrays: dict[str, np.ndarray]) -> Classifier:
        if self.options.model == "weighted-vote":
            vote = WeightedVote.load(facts, arrays, self.language, self._sentences)
            if self._sentences and self._sentences(["width"]).shape[1:] != vote.features.arrays["sentences_mean"].shape:
                raise KeyError("sentences_mean")
            return vote
        from rollcall_cli.papers.documents.classify.tfidf_encoder import TfidfEncoder

        model = TfidfEncoder.load(facts, arrays, self.language, self._backbone, self.options.batch_size)
        self._backbone.restore(model.tuned)
        return model


def _numbered(training: pl.DataFrame) -> tuple[list[str], np.ndarray]:
    classes, labels = np.unique(training["label"].to_numpy(), return_inverse=True)
    return classes.tolist(), labels
