"""`rollcall classify`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from rollcall_cli.cli import documents, flags, render
from rollcall_cli.cli.common import Summary, emit, open_project, takes_stdout
from rollcall_cli.cli.documents import figures
from rollcall_cli.cli.help import RARE
from rollcall_cli.papers.documents import options as doc

_SCORED_ON = {"test": "test documents", "folds": "documents by cross-validation", "fifth": "documents held out"}


def classify(
    file: documents.File = None,
    model: Annotated[doc.Classifier | None, Option("--model", help="What to train (default: weighted-vote).")] = None,
    target: Annotated[
        doc.Target | None,
        Option(
            "--target", help="With no FILE: learn bills' policy areas, or which votes are close (default: policy-area)."
        ),
    ] = None,
    classifier: Annotated[
        str | None,
        Option(
            "--classifier",
            metavar="NAME",
            help="Label with a classifier trained earlier: `current`, an artifact's id or folder, or a workspace.",
        ),
    ] = None,
    test: Annotated[
        Path | None,
        Option("--test", metavar="FILE", help="Score on this file (default: a random fifth of the documents)."),
    ] = None,
    split_column: Annotated[
        str | None, Option("--split-column", metavar="NAME", help="The column that marks test rows.")
    ] = None,
    test_value: Annotated[
        str | None,
        Option(
            "--test-value",
            metavar="TEXT",
            help="What --split-column says in test rows (default: test).",
            rich_help_panel=RARE,
        ),
    ] = None,
    test_terms: Annotated[
        str | None, Option("--test-terms", metavar="LIST", help="Score on the bills of these terms.")
    ] = None,
    folds: Annotated[
        int | None, Option("--folds", metavar="N", help="Score by cross-validation with this many folds.")
    ] = None,
    compare: Annotated[bool, Option("--compare", help="Also score the model's parts and rivals.")] = False,
    max_train: Annotated[
        int | None,
        Option(
            "--max-train", metavar="N", help="The most documents to train on (default: 10000).", rich_help_panel=RARE
        ),
    ] = None,
    vectors: Annotated[
        str | None,
        Option(
            "--vectors",
            metavar="TEXT",
            help="weighted-vote: word vectors, from a file, a gensim name or the `corpus` (default: corpus).",
            rich_help_panel=RARE,
        ),
    ] = None,
    feature_column: Annotated[
        list[str] | None,
        Option(
            "--feature-column",
            metavar="NAME",
            help="weighted-vote: a column of numbers to read too. Repeatable.",
            rich_help_panel=RARE,
        ),
    ] = None,
    epochs: Annotated[
        int | None,
        Option(
            "--epochs", metavar="N", help="tfidf-encoder: passes over the documents (default: 2).", rich_help_panel=RARE
        ),
    ] = None,
    tune_layers: Annotated[
        str | None,
        Option(
            "--tune-layers",
            metavar="N|all",
            help="tfidf-encoder: how many of the encoder's layers to train (default: 1).",
            rich_help_panel=RARE,
        ),
    ] = None,
    max_length: Annotated[
        int | None,
        Option(
            "--max-length",
            metavar="N",
            help="tfidf-encoder: word pieces read from each document (default: 256).",
            rich_help_panel=RARE,
        ),
    ] = None,
    batch_size: Annotated[
        int | None,
        Option(
            "--batch-size", metavar="N", help="tfidf-encoder: documents a step (default: 16).", rich_help_panel=RARE
        ),
    ] = None,
    learning_rate: Annotated[
        float | None,
        Option(
            "--learning-rate",
            metavar="NUMBER",
            help="tfidf-encoder: the encoder's step size (default: 5e-5).",
            rich_help_panel=RARE,
        ),
    ] = None,
    feature_words: Annotated[
        int | None,
        Option(
            "--feature-words",
            metavar="N",
            help="tfidf-encoder: how many words get a TF-IDF weight (default: 20000).",
            rich_help_panel=RARE,
        ),
    ] = None,
    warm_start: Annotated[
        bool | None,
        Option(
            "--warm-start/--no-warm-start",
            help="tfidf-encoder: fit the last step before training the encoder (default: on).",
            rich_help_panel=RARE,
        ),
    ] = None,
    validation: Annotated[
        float | None,
        Option(
            "--validation",
            metavar="NUMBER",
            help="tfidf-encoder: the share of documents held out to choose the best pass (default: 0.1).",
            rich_help_panel=RARE,
        ),
    ] = None,
    text_column: documents.TextColumn = None,
    title_column: documents.TitleColumn = None,
    label_column: documents.LabelColumn = None,
    id_column: documents.IdColumn = None,
    where: documents.Where = None,
    skip_empty: documents.SkipEmpty = False,
    language: documents.Language = None,
    terms: documents.Terms = None,
    voted: documents.Voted = False,
    with_summary: documents.WithSummary = False,
    committees: documents.Committees = None,
    encoder: documents.Encoder = None,
    pooling: documents.Pooling = None,
    output: documents.Output = None,
    preset: flags.Preset = None,
    seed: flags.Seed = None,
    device: flags.Device = None,
    force: flags.Force = False,
    workspace: flags.Workspace = None,
    json: flags.Json = False,
    quiet: flags.Quiet = False,
) -> None:
    """Train a classifier on labelled texts or bills, score it, and label those that have no label."""
    piped = takes_stdout(output, json=json)
    project = open_project(workspace, quiet)
    result = project.classify(
        file, model=model, target=target, classifier=classifier, test=test, split_column=split_column,
        test_value=test_value, test_terms=test_terms, folds=folds, compare=compare, max_train=max_train,
        vectors=vectors, feature_column=feature_column, epochs=epochs, tune_layers=tune_layers, max_length=max_length,
        batch_size=batch_size, learning_rate=learning_rate, feature_words=feature_words, warm_start=warm_start,
        validation=validation, text_column=text_column, title_column=title_column, label_column=label_column,
        id_column=id_column, where=where, skip_empty=skip_empty, language=language, terms=terms, voted=voted,
        with_summary=with_summary, committees=committees, encoder=encoder, pooling=pooling, output=output,
        preset=preset, seed=seed, device=device, force=force,
    )  # fmt: skip
    if not piped:
        emit(result, show, json=json)


def show(summary: Summary) -> None:
    trained = f", trained on {summary['trained_on']:,} documents" if summary["trained_on"] else ""
    render.say(f"{summary['model']}{trained} (encoder: {summary['encoder']}; device: {summary['device']}).")
    _show_training(summary["training"])
    if summary["scored"]:
        models = {summary["model"]: summary, **summary["comparison"]}
        by_class = models if summary["model"] == "tfidf-encoder" else {summary["model"]: summary}
        for name, scores in by_class.items():
            render.table(
                f"By class: {name}",
                ("Class", "Precision", "Recall", "F1", "Documents"),
                [
                    (label, *figures(row, "precision", "recall", "f1"), row["support"])
                    for label, row in scores["classes"].items()
                ],
            )
        render.table(
            f"Scored on {summary['scored']:,} {_SCORED_ON[summary['scored_on']]}",
            ("Model", "Accuracy", "Macro F1", "AUC"),
            [(name, *figures(scores, "accuracy", "f1_macro", "auc")) for name, scores in models.items()],
        )
        render.say(f"\nAlways guessing the commonest label scores {render.decimal(summary['commonest_share'])}.")
    render.table(
        f"Model-labelled: {summary['model_labelled']:,} that had no label (write them with -o FILE)",
        ("Label", "Documents"),
        summary["model_labels"].items(),
    )


def _show_training(training: dict[str, Any]) -> None:
    render.table(
        "The classifiers that vote",
        ("Classifier", "Accuracy in tuning", "Weight", "Setting"),
        [
            (name, *figures(member, "accuracy", "weight"), ", ".join(f"{k} {v}" for k, v in member["setting"].items()))
            for name, member in training.get("members", {}).items()
        ],
    )
    for title, run in (("Loss by epoch", training), ("Loss of the encoder alone", training.get("encoder_alone", {}))):
        render.table(
            f"{title} (epoch {run.get('epoch')} is kept)",
            ("Epoch", "Training", "Validation", "Test"),
            [(row["epoch"], *figures(row, "training", "validation", "test")) for row in run.get("history", [])],
        )
