from functools import partial

import numpy as np
import polars as pl
import pytest
import torch
from scipy import sparse

from rollcall_cli.papers.documents.scores import cluster_scores
from rollcall_cli.papers.documents.topics.assignment import sharpen, student_t
from rollcall_cli.papers.documents.topics.autoencoder import pretrain
from rollcall_cli.papers.documents.topics.baselines import clustering_network, embedded_clustering
from rollcall_cli.papers.documents.topics.centers import join_pieces, merged_kmeans
from rollcall_cli.papers.documents.topics.fused_gcn import FusedGCN, spreader
from rollcall_cli.papers.documents.topics.graph import propagation, title_graph
from rollcall_cli.progress import SILENT

SMALL = ("--widths", "32,16,16,8", "--pretrain-epochs", "3", "--epochs", "40")
QUICK = (*SMALL, "--encoder", "none")
PERFECT = {"accuracy": 1, "nmi": 1, "ari": 1}
DEEP = {"autoencoder + k-means", "DEC", "IDEC", "DCN"}


def test_the_title_graph_joins_nearest_titles_both_ways_by_dot_product():
    titles = np.array([[1, 0], [0.8, 0.6], [0, 1], [-1, -0.1]])
    # 0 and 1 choose each other, 2 chooses 1, and 3 has only negative products.
    expected = [[0, 0.8, 0, 0], [0.8, 0, 0.6, 0], [0, 0.6, 0, 0], [0, 0, 0, 0]]
    assert title_graph(titles, 1).toarray() == pytest.approx(np.array(expected))


def test_self_loops_weigh_one_or_a_share_of_the_degree():
    graph = sparse.csr_array(np.array([[0, 3.0, 0], [3, 0, 0], [0, 0, 0]]))
    assert propagation(graph, None).toarray() == pytest.approx(np.array([[1, 3, 0], [3, 1, 0], [0, 0, 4]]) / 4)
    assert propagation(graph, 0.5).toarray() == pytest.approx(np.array([[1, 1, 0], [1, 1, 0], [0, 0, 2]]) / 2)


def test_the_sparse_product_has_the_gradient_of_the_dense_one():
    matrix = propagation(title_graph(np.random.default_rng(0).random((6, 3)), 2), None)
    values = torch.rand(6, 2, requires_grad=True)
    products = spreader(matrix, torch.device("cpu"))(values), torch.tensor(matrix.toarray()) @ values
    ours, dense = (torch.autograd.grad(product.square().sum(), values)[0] for product in products)
    assert torch.allclose(ours, dense)


def test_assignment_and_target_match_hand_worked_values():
    q = student_t(torch.tensor([[0.0], [1.0]]), torch.tensor([[0.0], [2.0]]))
    assert q.numpy() == pytest.approx(np.array([[5 / 6, 1 / 6], [1 / 2, 1 / 2]]))
    # The columns sum to 4/3 and 2/3.
    assert sharpen(q).numpy() == pytest.approx(np.array([[25 / 27, 2 / 27], [1 / 3, 2 / 3]]))


@pytest.mark.parametrize(
    ("alpha", "titles_count", "bodies_count"), [(0, False, True), (1, True, False), (0.5, True, True)]
)
def test_alpha_shares_the_say_between_titles_and_bodies(alpha, titles_count, bodies_count):
    torch.manual_seed(0)
    gcn, titles, hidden = FusedGCN([3, 8, 2], alpha), torch.rand(5, 3), torch.rand(5, 8)
    usual = gcn(titles, [hidden], torch.clone)
    assert torch.equal(usual, gcn(titles + 1, [hidden], torch.clone)) != titles_count
    assert torch.equal(usual, gcn(titles, [hidden + 1], torch.clone)) != bodies_count


def test_pieces_are_joined_by_direction_whatever_their_size():
    vectors = np.array([[1, 0]] * 5 + [[1, 0.2]] * 5 + [[0, 1], [-1, 0]])
    assert join_pieces(vectors, np.array([3] * 5 + [0] * 5 + [1, 2]), 3).tolist() == [0] * 10 + [1, 2]


@pytest.mark.usefixtures("short_search")
def test_centres_fitted_on_a_sample_place_every_document(monkeypatch):
    monkeypatch.setattr("rollcall_cli.papers.documents.topics.centers._SAMPLE", 60)
    truth = np.repeat([0, 1, 2], [120, 40, 40])
    vectors = np.eye(3, 12)[truth] + np.random.default_rng(0).normal(0, 0.05, (200, 12))
    assert cluster_scores(truth, merged_kmeans(vectors, 3, 0)) == PERFECT


def test_accuracy_matches_clusters_to_labels_one_to_one():
    scores = cluster_scores(np.array(list("aaaabb")), np.array([7, 7, 1, 1, 2, 2]))
    assert scores["accuracy"] == pytest.approx(4 / 6)
    assert scores["ari"] == pytest.approx((3 - 1.4) / (5 - 1.4))


@pytest.mark.parametrize(
    "rival",
    [
        partial(embedded_clustering, reconstruct=False),
        partial(embedded_clustering, reconstruct=True),
        clustering_network,
    ],
    ids=["DEC", "IDEC", "DCN"],
)
def test_deep_rivals_mend_a_start_that_is_partly_wrong(rival):
    truth = np.arange(30) % 3
    bodies = torch.tensor(4 * np.eye(3, 6)[truth] + np.random.default_rng(0).normal(0, 0.3, (30, 6))).float()
    start = np.r_[(truth[:6] + 1) % 3, truth[6:]]
    found = rival(bodies, pretrain(bodies, (16, 4), 5, 0, SILENT), start, 3, 10)
    assert cluster_scores(truth, found) == PERFECT


def test_planted_topics_are_found_named_and_written(cli, jsonl, english, tmp_path):
    out = tmp_path / "topics.csv"
    result = cli.json("topics", jsonl(english()), "--clusters", 3, "--encoder", "none", "--neighbors", 5, "-o", out)
    assert (result["accuracy"], result["nmi"], result["ari"]) == (1, 1, 1)
    written = pl.read_csv(out)
    navy = next(topic for topic in result["topics"] if "navy" in topic["keywords"])
    assert set(navy["keywords"]) == {"army", "navy", "missile", "soldier", "weapon", "troop", "fleet", "combat"}
    assert set(navy["titles"]) <= {row["title"] for row in english() if row["label"] == "defense"}
    assert written.filter(topic=navy["topic"])["id"].to_list() == [f"defense-{n}" for n in range(10)]
    assert written.filter(topic=navy["topic"])["label"][0] == ", ".join(navy["keywords"][:3])


@pytest.mark.usefixtures("short_search")
def test_labels_play_no_part_and_a_rerun_is_skipped(cli, jsonl, english, tiny_encoder):
    options = ("--clusters", 4, *SMALL, "--encoder", tiny_encoder)
    labelled = cli.json("topics", jsonl(english()), *options)
    first = cli.table("topics")
    bare = jsonl([row | {"label": None} for row in english()], "bare.jsonl")
    assert cli.json("topics", bare, *options)["accuracy"] is None
    assert cli.table("topics").equals(first)
    again = cli.json("topics", jsonl(english()), *options)
    assert (again["reused"], again["artifact"]) == (True, labelled["artifact"])


@pytest.mark.usefixtures("short_search")
def test_comparison_and_sweep_agree_with_single_runs(cli, jsonl, english):
    run = ("topics", jsonl(english(5)), "--clusters", 3, *QUICK, "--epochs", 6)
    result = cli.json(*run, "--compare", "--sweep")
    plain = {"merged k-means", "k-means", "LDA"}
    assert set(result["comparison"]) == DEEP | plain | {"without the title graph", "without the bodies"}
    assert {name: result["comparison"][name] for name in plain} == dict.fromkeys(plain, PERFECT)
    for part, name in (("title-graph", "without the title graph"), ("bodies", "without the bodies")):
        assert cli.json(*run, "--without", part)["nmi"] == result["comparison"][name]["nmi"]
    both = cli.json(*run, "--alpha", 0.9, "--runs", 2)
    assert both["runs"][0]["nmi"] == next(row["nmi"] for row in result["sweep"] if row["alpha"] == 0.9)
    assert both["nmi"] == pytest.approx((both["runs"][0]["nmi"] + both["runs"][1]["nmi"]) / 2)


@pytest.mark.usefixtures("short_search")
def test_every_deep_rival_finds_well_separated_topics(cli, jsonl):
    subjects = ("crop wheat farmer harvest soil", "army navy missile troop fleet", "nurse vaccine clinic doctor ward")
    rows = [{"text": f"{words} {words} {word}", "label": words} for words in subjects for word in words.split()]
    scores = cli.json("topics", jsonl(rows), "--clusters", 3, *QUICK, "--epochs", 6, "--compare")["comparison"]
    assert {name: scores[name] for name in DEEP} == dict.fromkeys(DEEP, PERFECT)


@pytest.mark.usefixtures("short_search")
def test_the_paper_preset_sets_what_was_not_given(cli, jsonl, english, tiny_encoder):
    cli("topics", jsonl(english(4)), "--clusters", 3, *SMALL, "--preset", "paper", "--encoder", tiny_encoder)
    used = cli.json("status")["stages"]["topics"]["parameters"]
    assert (used["pooling"], used["start"], used["bodies"], used["epochs"]) == ("cls", "kmeans", "tfidf", 40)


@pytest.mark.usefixtures("short_search")
def test_chinese_is_segmented_and_loses_its_stop_words(cli, jsonl, chinese):
    result = cli.json("topics", jsonl(chinese()), "--clusters", 2, "--encoder", "none", "--neighbors", 5)
    keywords = {word for topic in result["topics"] for word in topic["keywords"]}
    assert (result["language"], result["accuracy"]) == ("zh", 1)
    assert {"审计", "选民"} <= keywords
    assert not {"的", "我们"} & keywords


@pytest.mark.usefixtures("short_search")
def test_titles_are_printed_as_text(cli, jsonl):
    rows = [{"title": f"[bold]{word}[/x]", "text": f"{word} bill"} for word in ("wheat", "navy")]
    assert "[bold]navy[/x]" in cli("topics", jsonl(rows), "--clusters", 2, *QUICK).stdout


@pytest.mark.usefixtures("short_search")
def test_one_class_and_documents_without_words_are_clustered_with_a_warning(cli, jsonl):
    rows = [{"id": text, "text": text, "label": "same"} for text in ("wheat", "navy", "of 12")]
    result = cli("topics", jsonl(rows), "--clusters", 2, *QUICK, "--epochs", 2)
    assert "Every label is 'same'" in result.stderr
    assert "1 of 3 documents have no word that the model knows, such as 'of 12'" in result.stderr
    assert cli.table("topics").height == 3


@pytest.mark.usefixtures("short_search")
@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_texts_that_differ_only_in_numbers_make_one_topic(cli, jsonl):
    path = jsonl([{"text": f"wheat harvest {number}"} for number in range(4)])
    assert "Only 1 of the 2 topics" in cli("topics", path, "--clusters", 2, *QUICK, "--epochs", 2).stderr


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        (["wheat", "navy"], "has 2 different documents, fewer than the 3 clusters"),
        (["wheat"] * 5, "has 1 different document, fewer than the 3 clusters"),
        (["wheat", " ", "navy", "", "nurse"], "line 2: the text is empty, as in 1 more"),
        (["", ""], "every text is empty"),
        (["the", "of 12", "and"], "no words but stop words"),
    ],
)
def test_documents_that_cannot_be_clustered_are_refused(cli, jsonl, texts, message):
    path = jsonl([{"id": number, "text": text} for number, text in enumerate(texts)])
    assert message in cli.error("topics", path, "--clusters", 3, *QUICK)


def test_wrong_calls_are_refused(cli, jsonl, english):
    path = jsonl([row | {"label": "same"} for row in english(2)])
    for flags in (["--compare"], ["--label-column", "label"]):
        assert f"one class of label, 'same', and {flags[0]} needs" in cli.error("topics", path, "--clusters", 2, *flags)
    assert "--alpha" in cli.error("topics", path, "--alpha", 2, status=2)
    assert "--voted" in cli.error("topics", path, "--voted", status=2)
    assert "this command reads it" in cli.error("topics", path, "-o", path)
    assert "rollcall ingest" in cli.error("topics")
