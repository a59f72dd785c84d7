"""Refusing options of `topics` and `classify` that do not go together, and would otherwise be ignored."""

from collections.abc import Iterable, Mapping
from typing import Any

from rollcall_cli.errors import UsageError
from rollcall_cli.papers.documents.options import NO_ENCODER

_OF_FILES = ("text_column", "title_column", "label_column", "id_column", "where", "skip_empty")
_OF_BILLS = ("terms", "voted", "with_summary")
_OF_VOTE = ("vectors", "feature_column")
_OF_ENCODER = (
    "epochs", "tune_layers", "max_length", "batch_size", "learning_rate", "feature_words", "pooling",
    "warm_start", "validation",
)  # fmt: skip
_TESTS = ("test", "split_column", "test_terms", "folds")


def check_topics(values: Mapping[str, Any]) -> None:
    _check_source(values)
    if values["compare"]:
        _refuse(values, ["without"], "is part of --compare already")
    if values["encoder"] == NO_ENCODER:
        _refuse(values, ["pooling", *["bodies"] * (values["bodies"] != "tfidf")], "needs an encoder")


def check_classify(values: Mapping[str, Any]) -> None:
    _check_source(values)
    if values["file"] is not None:
        _refuse(values, ("target", "test_terms"), "is for the corpus, not for a FILE")
    else:
        _refuse(values, ("test", "split_column", "feature_column"), "needs a FILE")
    if not values["split_column"]:
        _refuse(values, ["test_value"], "needs --split-column")
    if len(tests := [name for name in _TESTS if values[name] is not None]) > 1:
        _refuse(values, tests[1:], f"and --{tests[0].replace('_', '-')} both say what to score on")
    if values["target"] == "contested":
        fixed = ("terms", "voted", "with_summary", "test_terms", "folds")
        _refuse(values, fixed, "does not go with --target contested, whose periods `rollcall split` sets")
    if values["classifier"]:
        training = ("model", "test", "folds", "compare", "preset", "terms", "max_train", *_OF_VOTE, *_OF_ENCODER)
        _refuse(values, training, "is for training, and --classifier names a trained model")
    elif values["model"] == "tfidf-encoder":
        _refuse(values, _OF_VOTE, "is for --model weighted-vote")
    else:
        _refuse(values, _OF_ENCODER, "is for --model tfidf-encoder")
        if values["preset"] == "paper":
            _refuse(values, ["encoder"], "has no part in the paper's weighted vote")


def _check_source(values: Mapping[str, Any]) -> None:
    if values["file"] is not None:
        _refuse(values, _OF_BILLS, "chooses among the corpus's bills, not a FILE's rows")
    else:
        _refuse(values, _OF_FILES, "needs a FILE")


def _refuse(values: Mapping[str, Any], names: Iterable[str], reason: str) -> None:
    for name in names:
        if values[name] is not None and values[name] is not False:
            raise UsageError(f"--{name.replace('_', '-')} {reason}. Leave it out.")
