"""Each stage's options and their defaults, in the order in which the stages run.

`--set STAGE.OPTION=VALUE` reaches every field. The classes are here, and not beside each stage's code, so that `--help`
and a stage with nothing to do import nothing heavy. `ingest` has its own in `sources/options.py`, and `topics` and
`classify` have theirs in `papers/documents/options.py`.
"""

import datetime
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta

from rollcall_cli.forecaster.settings import ForecasterSettings

Count = Annotated[int, Meta(ge=1, le=1_000_000)]
Seed = Annotated[int, Meta(ge=0, lt=2**31)]
Seeds = Annotated[int, Meta(ge=1, le=100)]
Positive = Annotated[float, Meta(gt=0, le=1_000)]
Device = Annotated[str, Meta(pattern=r"^(auto|cpu|mps|cuda(:[0-9]{1,2})?)$")]
Preset = Literal["default", "paper"]
BillOrder = Literal["relevance", "prospects"]
Selection = Literal["last-per-measure", "all"]
Information = Literal["frozen", "live"]
TextVersion = Literal["as-of", "latest"]
PinsAre = Literal["inferred", "fair", "public"]
Cut = Literal["two-way", "three-way"]
MemberGraph = Literal["influence", "cosponsorship", "none"]
Reader = Literal["lstm", "bilstm"]
RatioVariant = Literal["keywords", "lstm", "lstm-joined", "cooccurrence"]

LEARNED = "learned"  # This value of --encoder needs no download.
BERT = "google-bert/bert-base-uncased"
WORD2VEC = "word2vec"  # The value of --vectors that trains gensim's word2vec on the bills.
CORPUS = "corpus"  # This value of --vectors needs no download.


@dataclass(frozen=True)
class SplitOptions:
    """The options of `split`. Whatever is left as None is chosen from the corpus."""

    chamber: str | None = None
    """The chamber whose votes are forecast; by default, the largest."""
    test_year: Annotated[int, Meta(ge=1000, le=9000)] | None = None
    """The calendar year to forecast; by default, the corpus's last."""
    train_years: Annotated[int, Meta(ge=1, le=500)] = 4
    """How many years before the test period a model learns from."""
    train_start: datetime.date | None = None
    """The first day of the training period, in place of `train_years`."""
    test_start: datetime.date | None = None
    """The first day of the test period, in place of `test_year`."""
    test_end: datetime.date | None = None
    """The last day of the test period."""
    select: Selection | None = None
    """Whether every roll call is scored, or only the last on each measure."""
    information: Information = "frozen"
    """With "live", a model may also learn from the test period's earlier days."""
    text: TextVersion = "as-of"
    """Whether a bill is read as it stood before the vote, or in its latest version, which may give the result away."""
    seed: Seed = 0
    """Decides which training roll calls are held out for validation."""
    open_ended: bool = False
    """There is no test period: everything before `test_start` trains a model for votes not yet held."""


@dataclass(frozen=True)
class Swappable:
    """The options of a stage whose output a user's own table can replace."""

    USED_WITH_SOURCE: ClassVar[tuple[str, ...]] = ()
    """The other options that are still read when there is such a table."""

    source: str | None = None
    """The file, given by `--from`, that holds the table."""


@dataclass(frozen=True)
class InfluenceOptions(Swappable):
    """The options of `influence`. The formula is in `graphs/influence.py`."""

    n: Annotated[float, Meta(ge=0, lt=100)] = 60.0
    """Two members are joined if they agree on more than this percentage of their votes."""
    k: Annotated[float, Meta(ge=0, le=10)] = 3.0
    """The power to which agreement above `n` is raised. A higher one favours the closest pairs."""


@dataclass(frozen=True)
class EmbedOptions(Swappable):
    """The options of `embed-bills`."""

    USED_WITH_SOURCE = ("vectors", "width", "keywords", "seed")  # A table replaces the bills' vectors, not the words'.

    vectors: str = CORPUS
    """Where word vectors come from: "corpus" and "word2vec" learn them from the bills; else a file or a download."""
    width: Annotated[int, Meta(ge=2, le=1024)] = 64
    """The length of word vectors that are trained on the bills."""
    keywords: Count = 15
    """How many keywords stand for a bill."""
    tfidf: bool = True
    """Whether rare keywords count for more than common ones."""
    seed: Seed = 0
    """Seeds the training of word vectors."""


@dataclass(frozen=True)
class SimilarityOptions(Swappable):
    """The options of `similarity`."""

    neighbors: Annotated[int, Meta(ge=0)] = 10
    """How many training bills each bill is joined to. With 0, it is joined to all."""
    center: bool = True
    """Whether the training bills' mean vector is taken away first. Otherwise all bills look alike."""


@dataclass(frozen=True)
class Settings:
    """Each model has a subclass with the options that it reads. The fixed rules and the ideal points read none."""


@dataclass(frozen=True)
class TextSettings(Settings):
    """The options of every model that reads a bill word by word."""

    tokens: Annotated[int, Meta(ge=1, le=4096)] = 64
    """How many words or word pieces are read from the start of each bill."""
    device: Device = "auto"
    """Where the network runs."""


@dataclass(frozen=True)
class TransferSettings(TextSettings):
    """The options of `bert-transfer`."""

    encoder: str = "all-MiniLM-L6-v2"
    """The pretrained text encoder, as a name to download or a folder. "learned" needs neither."""


@dataclass(frozen=True)
class LSTMSettings(TextSettings):
    """The options of `lstm-mlp` and `lstm-party`, and of every larger network."""

    learning_rate: Positive = 1e-3
    """The optimiser's step size."""
    epochs: Count = 40
    """The most passes over the training period."""
    patience: Count = 5
    """Training stops after this many passes without a better validation loss."""
    reader: Reader | None = None
    """Whether a bill is read in one direction or in both. None leaves it to the model."""
    seed: Seed = 0
    """Seeds the starting weights and the order of the batches."""


@dataclass(frozen=True)
class WalkSettings(LSTMSettings):
    """The options of `lstm-deepwalk` and `lstm-node2vec`."""

    graph: MemberGraph | None = None
    """Which graph joins the members. None leaves it to the model."""


@dataclass(frozen=True)
class GCNSettings(WalkSettings):
    """The options of `lstm-gcn`."""

    heavy_self_loops: bool = True
    """Whether a member counts as much as all their neighbours together. Otherwise members look alike."""


@dataclass(frozen=True)
class JointGCNSettings(GCNSettings):
    """The options of `joint-gcn`. Each switch is a repair to the paper's method, which docs/papers.md measures."""

    margin: Positive = 0.5
    """How much nearer to a bill its supporters must be than its opponents, in the triplet loss."""
    standardize: bool = True
    """Whether the vectors that describe members and bills are scaled to the same spread before a network reads them."""
    weight_triplets: bool = True
    """Whether a roll call counts for less when few pairs of members differ on it."""
    orient: bool = True
    """Whether a bill's vector is turned toward the majority of the day, so that a change of majority is survived."""
    context: bool = True
    """Whether the motion and the sponsors' parties are inputs beside the text."""
    place_newcomers: bool = True
    """Whether members with no votes in training are placed with their party."""


@dataclass(frozen=True)
class InfluenceGCNSettings(JointGCNSettings, TransferSettings):
    """The options of `influence-gcn`: those of `joint-gcn`, and an encoder."""


@dataclass(frozen=True)
class TrainOptions(InfluenceGCNSettings, ForecasterSettings):
    """The options of `train`. They hold every model's, so that one model's are remembered while another is tried."""

    model: str = "influence-gcn"
    """The name of a model in `models/catalog.py`, or of a plug-in."""
    preset: Preset = "default"
    """The preset that these options began from. `ratio` and `evaluate` follow it."""


@dataclass(frozen=True)
class RankOptions(Swappable):
    """The options of `rank`."""

    USED_WITH_SOURCE = ("known",)

    known: str | None = None
    """A table of positions and ballots that the model is told in advance, which makes its scores conditional."""
    pins_are: PinsAre = "inferred"
    """Whether the members in that table are a fair sample, only those who spoke up, or as the model works out."""


@dataclass(frozen=True)
class RatioOptions(Swappable):
    """The options of `ratio`. Only the networks fit shares apart from ballots; other models add their ballots up."""

    USED_WITH_SOURCE = ("known", "oracle")

    loss: Literal["l1", "mse"] = "l1"
    """Whether the network is fitted to the absolute or the squared error of the shares."""
    variant: RatioVariant = "lstm-joined"
    """Which of the paper's designs describes the bills and joins them."""
    known: str | None = None
    """The same table as `rank` was told."""
    pins_are: PinsAre = "inferred"
    """As for `rank`."""
    oracle: bool = False
    """Whether to take the test period's true shares. The result is a ceiling, not a forecast."""
    learning_rate: Positive = 3e-3
    """The optimiser's step size."""
    epochs: Count = 300
    """The most passes over the training period."""
    patience: Count = 40
    """Training stops after this many passes without a better validation loss."""
    seed: Seed = 0
    """Seeds the starting weights."""
    device: Device = "auto"
    """Where the network runs."""


@dataclass(frozen=True)
class EvaluateOptions(Swappable):
    """The options of `evaluate`."""

    USED_WITH_SOURCE = ("against",)

    cut: Cut = "two-way"
    """Whether an order of members is cut into yeas and nays, or also has those not voting in the middle."""
    against: str | None = None
    """Another model's predictions file, to score beside this one."""


# The defaults above repair the papers' methods. These values, which `--preset paper` gives, undo the repairs.
PAPER: dict[str, dict[str, Any]] = {
    "embed-bills": {"vectors": "glove-wiki-gigaword-100"},
    "similarity": {"neighbors": 0, "center": False},
    "train": {
        "preset": "paper",
        "encoder": "msmarco-MiniLM-L6-v3",
        "learning_rate": 1e-4,
        "heavy_self_loops": False,
        "standardize": False,
        "weight_triplets": False,
        "orient": False,
        "context": False,
        "place_newcomers": False,
    },
    "ratio": {"loss": "mse"},
    "evaluate": {"cut": "three-way"},
}


# The field's usual rules for ideal points, which are the defaults of R's wnominate.
LOPSIDED = 0.025  # A roll call counts if more than this share of those voting were in the minority.
MIN_VOTES = 20  # A member is placed who voted yea or nay on at least this many that count.
Lopsided = Annotated[float, Meta(ge=0, lt=0.5)]
Dimensions = Annotated[int, Meta(ge=1, le=2)]
By = Literal["year", "term"]
