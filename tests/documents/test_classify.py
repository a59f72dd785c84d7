import json
import math

import numpy as np
import polars as pl
import pytest
import torch

from rollcall_cli.papers.documents.classify.backbone import Backbone
from rollcall_cli.papers.documents.classify.features import weighted_mean
from rollcall_cli.papers.documents.classify.weighted_vote import vote, vote_on_labels
from rollcall_cli.papers.documents.scores import auc, class_scores
from rollcall_cli.text.tfidf import Tfidf, has_terms


def two_classes(rows):
    return [row for row in rows if row["label"] != "health"]


def test_one_sure_member_outweighs_two_doubtful_ones_only_by_probability():
    ballots = np.array([[[0.1, 0.9]], [[0.6, 0.4]], [[0.55, 0.45]]])
    assert vote(ballots, np.array([2, 1, 2])) == pytest.approx(np.array([[0.38, 0.62]]))
    assert vote_on_labels(ballots, np.array([2, 1, 2])).tolist() == [0]
    assert vote_on_labels(ballots, np.array([4, 1, 2])).tolist() == [1]


def test_word_vectors_are_weighted_by_tfidf():
    tfidf = Tfidf.fit([["tax", "farm"], ["tax"], ["tax"]])
    farm, tax = 1 + math.log(4 / 2), 1 + math.log(2)  # rare and said once; in every document and said twice
    mean = weighted_mean(tfidf.weights([["tax", "tax", "farm", "new"], ["new"]]), np.array([[1, 0], [0, 3]]))
    assert mean == pytest.approx(np.array([[farm, 3 * tax], [0, 0]]) / (farm + tax))


@pytest.mark.parametrize(("count", "shared", "expected"), [(49, [], True), (50, [], False), (50, ["tax"], True)])
def test_a_vocabulary_is_foreseen_to_be_empty_exactly_when_it_is(count, shared, expected):
    documents = [[f"word{number}"] * 2 + shared for number in range(count)]
    assert has_terms(documents, count) == bool(Tfidf.fit(documents).terms) == expected


def test_scores_match_hand_worked_values():
    scores = class_scores(list("aaab"), list("aabb"))
    assert scores["classes"]["b"] == pytest.approx({"precision": 0.5, "recall": 1, "f1": 2 / 3, "support": 1})
    assert scores["f1_macro"] == pytest.approx((0.8 + 2 / 3) / 2)
    chance = np.array([0.1, 0.6, 0.4, 0.9])
    assert auc(list("aabb"), ["a", "b"], np.stack([1 - chance, chance], axis=1)) == 0.75


@pytest.mark.parametrize("tune_layers", [0, 1, "all"])
def test_starting_from_kept_lower_layers_gives_the_whole_encoders_output(tiny_encoder, tune_layers):
    from transformers import AutoModel, AutoTokenizer

    model, tokenizer = AutoModel.from_pretrained(tiny_encoder), AutoTokenizer.from_pretrained(tiny_encoder)
    texts = ["wheat crop soil grain", "navy"]
    expected = torch.cat([model(**tokenizer(t, return_tensors="pt")).last_hidden_state.mean(dim=1) for t in texts])
    backbone = Backbone(model, tokenizer, tune_layers, 16, "mean")
    backbone.pooled(texts[1:])
    assert torch.allclose(backbone.pooled(texts), expected, atol=3e-3)
    layers = {name.split(".")[2] for name in backbone.tuned if name.startswith("encoder.layer")}
    assert layers == {0: set(), 1: {"1"}, "all": {"0", "1"}}[tune_layers]


def test_the_vote_learns_compares_and_labels_from_another_workspace(
    cli, cli_at, jsonl, english, tiny_encoder, tmp_path
):
    train, test = jsonl(english(8)), jsonl(english(3, seed=1), "test.jsonl")
    result = cli.json("classify", train, "--test", test, "--compare", "--encoder", tiny_encoder)
    assert (result["accuracy"], result["auc"], result["trained_on"], result["scored"]) == (1, 1, 24, 9)
    with_auc = {name: scores["auc"] is not None for name, scores in result["comparison"].items()}
    assert with_auc == {
        "logistic regression": True, "SVM": True, "XGBoost": True,
        "majority vote": False, "weighted vote on labels": False,
    }  # fmt: skip
    members = result["training"]["members"].values()
    total = sum(member["accuracy"] for member in members)
    assert [member["weight"] for member in members] == pytest.approx([m["accuracy"] / total for m in members])

    trained, other = cli.table("classify"), cli_at(tmp_path / "other")
    new = jsonl([row | {"label": None} for row in english(3, seed=1)], "new.jsonl")
    assert other.json("classify", new, "--classifier", cli.workspace)["model_labelled"] == 9
    labelled = other.table("classify")
    assert labelled["predicted"].to_list() == [row["label"] for row in english(3)]
    assert labelled.select("^p_.*$").to_numpy() == pytest.approx(trained.select("^p_.*$").to_numpy(), abs=1e-5)
    assert other.json("classify", new, "--classifier", "current")["reused"]
    saved = cli.workspace / "artifacts" / "classify" / result["artifact"]
    assert {path.suffix for path in saved.iterdir()} == {".json", ".npz", ".parquet"}

    (saved / "classifier.npz").write_bytes(b"other")
    assert "damaged" in other.error("classify", test, "--classifier", saved)


@pytest.mark.usefixtures("short_search")
def test_columns_are_named_and_test_labels_do_not_reach_the_model(cli, english, tmp_path):
    rows = pl.DataFrame(two_classes(english(8))).rename({"text": "Full Text", "label": "Area"})
    rows = rows.with_columns(part=pl.Series(["dev"] * 12 + ["held"] * 4))
    flags = ("--text-column", "Full Text", "--label-column", "Area", "--split-column", "part", "--test-value", "held")
    flipped = rows.with_columns(Area=pl.when(part="held").then(pl.col("Area").reverse()).otherwise("Area"))
    outcomes = []
    for table in (rows, flipped):
        table.write_csv(tmp_path / "rows.csv", separator=";")
        accuracy = cli.json("classify", tmp_path / "rows.csv", *flags, "--encoder", "none")["accuracy"]
        outcomes.append((accuracy, cli.table("classify")["p_defense"].to_list()))
    assert (outcomes[0][0], outcomes[1][0]) == (1, 0)
    assert outcomes[0][1] == outcomes[1][1]


@pytest.mark.usefixtures("short_search")
def test_a_column_of_numbers_can_carry_the_label(cli, jsonl, english):
    rows = [
        row | {"pages": 2 + 40 * (n % 2), "label": "=long" if n % 2 else "short"} for n, row in enumerate(english(8))
    ]
    out = cli.workspace.parent / "out.csv"
    result = cli.json(
        "classify", jsonl(rows), "--feature-column", "pages", "--encoder", "none", "--folds", 2, "-o", out
    )
    assert (result["accuracy"], result["scored"]) == (1, 24)
    assert set(pl.read_csv(out)["predicted"]) == {"'=long", "short"}


def test_the_encoder_learns_chinese_compares_and_is_saved(cli, jsonl, chinese, tiny_encoder):
    test = jsonl(chinese(3, seed=1), "test.jsonl")
    options = ("--model", "tfidf-encoder", "--encoder", tiny_encoder, "--learning-rate", 0.002)
    result = cli.json("classify", jsonl(chinese()), "--test", test, *options, "--compare")
    assert (result["language"], result["accuracy"]) == ("zh", 1)
    assert result["classes"]["监督"] == {"precision": 1, "recall": 1, "f1": 1, "support": 3}
    classical = {f"{m} on {f}" for m in ("naive Bayes", "logistic regression", "SVM") for f in ("counts", "TF-IDF")}
    assert set(result["comparison"]) == {"encoder alone", *classical}
    history = result["training"]["history"]
    assert [row["epoch"] for row in history] == [0, 1, 2]
    assert result["training"]["epoch"] == min(history, key=lambda row: row["validation"])["epoch"]
    assert result["training"]["encoder_alone"]["feature_words"] == 0 < result["training"]["feature_words"]
    trained = cli.table("classify")
    assert -np.log(trained["probability"]).mean() == pytest.approx(history[result["training"]["epoch"]]["test"])
    assert cli.json("classify", test, "--classifier", "current")["accuracy"] == 1
    assert cli.table("classify")["p_监督"].to_list() == pytest.approx(trained["p_监督"].to_list(), abs=1e-4)


def test_tuning_every_layer_from_a_random_head_lowers_the_loss(cli, jsonl, english, tiny_encoder):
    options = ("--model", "tfidf-encoder", "--preset", "paper", "--encoder", tiny_encoder, "--validation", 0)
    result = cli.json(
        "classify", jsonl(english(8)), *options, "--learning-rate", 0.01, "--batch-size", 4, "--epochs", 10
    )
    history = result["training"]["history"]
    assert (result["scored_on"], result["scored"], result["trained_on"]) == ("fifth", 6, 24)
    assert history[-1]["training"] < history[0]["training"] / 2
    trained = cli.json("classify", jsonl(english(2, seed=3), "new.jsonl"), "--classifier", "current")
    assert trained["accuracy"] == 1
    odd = jsonl([{"text": "wheat"}, {"id": "odd", "text": "zebra"}], "odd.jsonl")
    assert "1 of 2 documents have no word" in cli("classify", odd, "--classifier", "current").stderr


def test_ernie_is_the_default_for_chinese_and_is_never_swapped(cli, jsonl, chinese, monkeypatch):
    asked = []

    def unavailable(name, **options):
        asked.append(name)
        raise OSError

    monkeypatch.setattr("sentence_transformers.SentenceTransformer", unavailable)
    message = cli.error("classify", jsonl(chinese()), "--model", "tfidf-encoder")
    assert set(asked) == {"nghuyong/ernie-3.0-base-zh"}
    assert "is not available" in message


@pytest.mark.parametrize("model", ["weighted-vote", "tfidf-encoder"])
@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda n, row: row | {"label": "same"}, "has one class to train on, 'same'"),
        (lambda n, row: row | {"label": str(n)}, "two classes with at least 3 each"),
        (lambda n, row: row | {"label": None}, "--label-column"),
        (lambda n, row: row | {"title": "The", "text": f"and of {n}"}, "documents.jsonl: the documents share no words"),
        (lambda n, row: row | {"text": ""}, "every text is empty"),
        (lambda n, row: row | ({"title": "", "text": " "} if n == 4 else {}), "line 5: the text is empty"),
        (lambda n, row: {"body": row["text"], "label": row["label"]}, "--text-column"),
    ],
)
def test_files_that_cannot_train_are_refused(cli, jsonl, english, model, change, message):
    path = jsonl([change(n, row) for n, row in enumerate(english(4))])
    assert message in cli.error("classify", path, "--model", model)


@pytest.mark.parametrize(
    "flags",
    [("--epochs", 3), ("--target", "contested"), ("--folds", 3, "--split-column", "x"), ("--where", "label"),
     ("--model", "tfidf-encoder", "--tune-layers", "some"), ("--classifier", "current", "--compare")],
)  # fmt: skip
def test_options_that_do_not_go_together_are_a_wrong_call(cli, jsonl, english, flags):
    assert "Error: " in cli.error("classify", jsonl(english(4)), *flags, status=2)


def write_paper(folder, name, review, metadata):
    for kind, file, content in (("reviews", name, review), ("parsed_pdfs", f"{name}.pdf", {"metadata": metadata})):
        (folder / kind).mkdir(parents=True, exist_ok=True)
        (folder / kind / f"{file}.json").write_text(json.dumps(content))


def test_peerread_statistics_match_hand_counts(tmp_path):
    from rollcall_cli.progress import SILENT
    from rollcall_cli.sources.formats.peerread import read_peerread

    metadata = {
        "authors": ["A", "B"],
        "sections": [
            {"heading": None, "text": "The Figure helps. See Table and Figure."},
            {"heading": "Appendix A", "text": "Theorem holds here."},
        ],
        "references": [{"year": 2015}, {"year": 2012}, {"year": 2011}, {"year": None}],
        "referenceMentions": [{"referenceID": 0, "context": "abcd"}, {"referenceID": 1, "context": "ab"}],
    }
    review = {"title": "On three words", "abstract": "A Novel, state-of-the-art neural model.", "accepted": True}
    write_paper(tmp_path / "train", "1603.01234", review, metadata)
    table, names = read_peerread(tmp_path, SILENT)
    assert table.select(names).row(0, named=True) == {
        "abstract_has_deep": 0, "abstract_has_neural": 1, "abstract_has_embedding": 0,
        "abstract_has_outperform": 0, "abstract_has_novel": 1, "abstract_has_state_of_the_art": 0,
        "abstract_has_state-of-the-art": 1, "latest_reference_year": 2015, "references": 4,
        "reference_mentions": 2, "mean_mention_length": 3, "recent_references": 2, "mentions_of_figure": 2,
        "mentions_of_table": 1, "mentions_of_section": 0, "mentions_of_equation": 0, "mentions_of_theorem": 1,
        "distinct_words": 9, "sections": 2, "mean_sentence_length": 10 / 3, "has_appendix": 1,
        "frequent_word_share": 0.4, "title_length": 3, "authors": 2,
    }  # fmt: skip


@pytest.mark.usefixtures("short_search")
def test_peerread_is_scored_on_its_own_test_folder(cli, tmp_path):
    root = tmp_path / "iclr"
    for number, part in enumerate(["train"] * 12 + ["dev"] * 4 + ["test"] * 4):
        review = {"title": f"Paper {number}", "abstract": "We study graphs.", "accepted": number % 2 == 0}
        references = [{"year": 2016}] * (30 if review["accepted"] else 2)
        write_paper(root / part, str(number), review, {"sections": None, "references": references})
    result = cli.json("classify", root, "--preset", "paper", "--vectors", "corpus")
    assert (result["trained_on"], result["scored"], result["accuracy"]) == (16, 4, 1)
    assert len(result["training"]["statistics"]) == 24
    (root / "dev" / "reviews" / "13.json").write_text('{"title": ')
    assert "13.json is not a PeerRead record" in cli.error("classify", root)


@pytest.mark.usefixtures("short_search")
def test_na_is_no_label_and_repeated_or_unknown_documents_are_named(cli, jsonl, english):
    rows = english()
    new = [{"id": "blank", "text": "wheat harvest", "label": "NA"}, {"id": "odd", "text": "the zebra of 12"}]
    path = jsonl([*rows, rows[0] | {"id": "copy"}, *new])
    result = cli("classify", path, "--encoder", "none", "--json")
    assert "1 documents repeat another" in result.stderr
    assert "1 of 8 documents have no word that the model knows, such as 'odd'" in result.stderr
    assert json.loads(result.stdout)["model_labelled"] == 2
