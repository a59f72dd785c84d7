"""The papers' tables: each row's settings beside the figures that were published for it.

influence-gcn is from "Vote prediction from voter influence factors" (Pattern Recognition and Artificial
Intelligence 35(2), 2022), whose tables these are. joint-gcn is from Yang et al. (IJCAI 2020). Settings are
laid over `--preset paper`. This module imports nothing heavy, so the CLI can list the tables.
"""

import re
from dataclasses import dataclass

YEARS = range(1997, 2019)


@dataclass(frozen=True)
class Row:
    label: str
    settings: tuple[str, ...]  # They are written as `--set` takes them.
    accuracy: float | None = None  # It is in percent, as the paper prints it.
    f1: float | None = None


@dataclass(frozen=True)
class Table:
    title: str
    rows: tuple[Row, ...]
    # Gains are measured from this row. With None, each row is measured from the one before it.
    reference: str | None = None


def by_name(label: str) -> str:
    """Return a row's label for people to read. Under --json, the two models are labelled A and B."""
    return re.sub(
        r"(?<![\w./-])[AB](?![\w./-])", lambda found: {"A": "influence-gcn", "B": "joint-gcn"}[found[0]], label
    )


_B = ("train.model=joint-gcn", "embed-bills.tfidf=false")
_A = ("train.model=influence-gcn",)
JOINT_GCN = Row("B", _B, 78.09, 0.7634)
INFLUENCE_GCN = Row("A", _A, 80.46, 0.7808)
BERT = Row("BERT similarity transfer", ("train.model=bert-transfer",), 71.80, 0.6927)

_N_BY_K = {2: (80.14, 80.32, 80.19), 3: (80.31, 80.46, 80.28), 4: (80.23, 80.30, 80.20)}
ACCURACY_BY_WIDTH = {50: 80.19, 100: 80.46, 300: 80.26}  # The keys are the widths of GloVe 6B's vectors.

# The percentages of member pairs in 2014-2018.
AGREEMENT = {"80-100%": 40.37, "60-80%": 14.50, "40-60%": 39.05, "20-40%": 5.54, "0-20%": 0.54}
AGREEMENT_YEARS = 5

# By Bioguide id, the five members whom the paper predicted best and the five worst, with their numbers of neighbours.
CASE_STUDY = {
    "R000582": ("Roe", 254),
    "F000459": ("Fleischmann", 284),
    "B001298": ("Bacon", 219),
    "M001201": ("Mitchell", 200),
    "C001094": ("Cook", 274),
    "A000367": ("Amash", 2),
    "S001201": ("Suozzi", 0),
    "G000583": ("Gottheimer", 0),
    "W000799": ("Walz", 5),
    "R000409": ("Rohrabacher", 1),
}
CASE_STUDY_YEAR = 2018
CASE_STUDY_N = 87  # The threshold at which the printed formula comes closest to those numbers.

# The steps that lead from a model as printed toward its published figure. Each keeps those before it.
LATER_TEXT = "+ text written after the vote"
NO_NEWCOMERS = "+ newcomers left out"
LATER_GRAPH = "+ the test year's votes in the graph"
CASE_STUDY_GRAPH = f"+ n = {CASE_STUDY_N}, as the case study suggests"
TEST_TALLIES = "+ test tallies in training"
TRUE_SHARES = "+ told the true shares"
GAPS = {"gap": INFLUENCE_GCN, "joint-gap": JOINT_GCN}

# This table is our own. It leads from influence-gcn as printed to the defaults, adding one repair at a time.
_REPAIRS = (
    ("A as printed", ("train.learning_rate=1e-4",)),
    ("+ learning rate 0.001", ("train.learning_rate=1e-3",)),
    (
        "+ self-loops, scaling, nearest bills, weighted triplets",
        (
            "train.heavy_self_loops=true",
            "train.standardize=true",
            "train.weight_triplets=true",
            "similarity.neighbors=10",
            "similarity.center=true",
        ),
    ),
    ("+ L1 loss on the shares", ("ratio.loss=l1",)),
    ("+ preference turned toward the majority", ("train.orient=true",)),
    ("+ motion and sponsors as inputs", ("train.context=true",)),
    ("+ one cut, yea or nay", ("evaluate.cut=two-way",)),
    ("+ newcomers placed with their party", ("train.place_newcomers=true",)),
)

TABLES = {
    "comparison": Table(
        "The comparison of models",
        (
            Row("Ideal points", ("train.model=ideal-points",), 68.10),
            Row("Ideal points with text regression", ("train.model=text-ideal-points",), 75.30),
            BERT,
            Row("LSTM + MLP", ("train.model=lstm-mlp",), 75.02, 0.7245),
            Row("LSTM + party", ("train.model=lstm-party",)),
            Row("LSTM + DeepWalk", ("train.model=lstm-deepwalk",), 75.88, 0.7261),
            Row("LSTM + node2vec", ("train.model=lstm-node2vec",)),
            Row("LSTM + GCN", ("train.model=lstm-gcn",), 76.75, 0.7369),
            JOINT_GCN,
            INFLUENCE_GCN,
            Row("Oracle: B given the true shares", (*_B, "ratio.oracle=true")),
        ),
        JOINT_GCN.label,
    ),
    "ablations": Table(
        "Each of influence-gcn's three changes, added to joint-gcn",
        (
            JOINT_GCN,
            Row("B with the BiLSTM", (*_B, "train.reader=bilstm"), 78.41, 0.7702),
            Row("B with the influence graph", (*_B, "train.graph=influence"), 80.03, 0.7747),
            Row("B with TF-IDF weights", (*_B, "embed-bills.tfidf=true"), 78.49, 0.7706),
            INFLUENCE_GCN,
        ),
        JOINT_GCN.label,
    ),
    "n-by-k": Table(
        "influence-gcn by the influence graph's threshold n and power k",
        tuple(
            Row(f"n = {n}, k = {k}", (*_A, f"influence.n={n}", f"influence.k={k}"), accuracy)
            for k, accuracies in _N_BY_K.items()
            for n, accuracy in zip((50, 60, 70), accuracies, strict=True)
        ),
        "n = 60, k = 3",
    ),
    "ratio": Table(
        "joint-gcn's ratio variants",
        tuple(
            Row(label, (*_B, f"ratio.variant={variant}"))
            for variant, label in (
                ("keywords", "Keyword vectors as input"),
                ("lstm", "LSTM vectors as input"),
                ("lstm-joined", "LSTM vectors also joined to the output"),
                ("cooccurrence", "The same on the keyword co-occurrence graph"),
            )
        ),
        "LSTM vectors also joined to the output",
    ),
    "ladder": Table(
        "The ladder of repairs to influence-gcn",
        tuple(
            Row(
                label,
                (*_A, *(setting for _, settings in _REPAIRS[: rung + 1] for setting in settings)),
                *((INFLUENCE_GCN.accuracy, INFLUENCE_GCN.f1) if rung == 0 else (None, None)),
            )
            for rung, (label, _) in enumerate(_REPAIRS)
        ),
    ),
}

# `width` has a row for each set of vectors given, and `agreement` and `neighbors` need no model.
NAMES = ("comparison", "ablations", "n-by-k", "width", "agreement", "neighbors", "ratio", "ladder", *GAPS)
