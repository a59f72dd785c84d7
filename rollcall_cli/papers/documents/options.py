"""The options of `topics` and `classify`, and their defaults. Imports nothing heavy."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from msgspec import Meta

from rollcall_cli.options import CORPUS, Count, Device, Positive, Seed

Share = Annotated[float, Meta(ge=0, le=1)]
Whole = Annotated[int, Meta(ge=0, le=1_000_000)]
Language = Literal["auto", "en", "zh"]
Bodies = Literal["both", "sentence", "tfidf"]
Pooling = Literal["mean", "cls"]
Start = Literal["merged", "kmeans"]
Ablation = Literal["title-graph", "bodies"]
Classifier = Literal["weighted-vote", "tfidf-encoder"]
Target = Literal["policy-area", "contested"]

NO_ENCODER = "none"  # the value of --encoder that needs no download
SENTENCE_ENCODERS = {
    "en": "sentence-transformers/all-MiniLM-L6-v2",
    "zh": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
BERT = {"en": "google-bert/bert-base-uncased", "zh": "google-bert/bert-base-chinese"}
TUNED_ENCODERS = {"en": SENTENCE_ENCODERS["en"], "zh": "nghuyong/ernie-3.0-base-zh"}


@dataclass(frozen=True)
class DocumentOptions:
    """Which documents to read: a file's, or with no file the corpus's bills."""

    file: str | None = None
    text_column: str | None = None
    title_column: str | None = None
    label_column: str | None = None
    id_column: str | None = None
    where: tuple[str, ...] = ()  # COLUMN=VALUE
    skip_empty: bool = False
    language: Language = "auto"
    terms: str | None = None  # 111-114, or names with commas
    voted: bool = False
    with_summary: bool = False
    committees: bool = True
    seed: Seed = 0
    device: Device = "auto"


@dataclass(frozen=True)
class TopicsOptions(DocumentOptions):
    clusters: Annotated[int, Meta(ge=2, le=1000)] = 10
    alpha: Share = 0.5
    neighbors: Annotated[int, Meta(ge=1, le=1000)] = 10
    beta: Share = 0.5
    epochs: Count = 60
    pretrain_epochs: Count = 30
    widths: tuple[Annotated[int, Meta(ge=1, le=8192)], ...] = (256, 128, 128, 32)
    encoder: str | None = None  # None follows the language
    pooling: Pooling = "mean"
    bodies: Bodies = "both"
    start: Start = "merged"
    heavy_self_loops: bool = True
    without: Ablation | None = None
    commonest_labels: Annotated[int, Meta(ge=2)] | None = None
    runs: Annotated[int, Meta(ge=1, le=100)] = 1
    compare: bool = False
    sweep: bool = False


PAPER_TOPICS: dict[str, Any] = {
    "epochs": 200,
    "widths": (768, 768, 2000, 10),
    "pooling": "cls",
    "bodies": "tfidf",
    "start": "kmeans",
    "heavy_self_loops": False,
    "committees": False,
}


@dataclass(frozen=True)
class ClassifyOptions(DocumentOptions):
    model: Classifier = "weighted-vote"
    target: Target | None = None  # None is policy-area on the corpus, and the labels of a file
    classifier: str | None = None  # an artifact's folder: label with it rather than train
    test: str | None = None
    split_column: str | None = None
    test_value: str = "test"
    test_terms: str | None = None
    folds: Annotated[int, Meta(ge=2, le=100)] | None = None
    max_train: Annotated[int, Meta(ge=10)] = 10_000
    feature_columns: tuple[str, ...] = ()
    compare: bool = False
    encoder: str | None = None  # None follows the language
    # weighted-vote
    vectors: str = CORPUS
    own_features: bool = True  # False gives each member the word vectors and statistics alone
    # tfidf-encoder
    epochs: Whole = 2
    tune_layers: Whole | Literal["all"] = 1
    max_length: Annotated[int, Meta(ge=8, le=8192)] = 256
    batch_size: Count = 16
    learning_rate: Positive = 5e-5
    feature_words: Count = 20_000
    pooling: Pooling = "mean"
    warm_start: bool = True
    validation: Annotated[float, Meta(ge=0, le=0.5)] = 0.1


PAPER_CLASSIFY: dict[str, Any] = {
    "committees": False,
    "vectors": "glove-wiki-gigaword-300",
    "own_features": False,
    "epochs": 6,
    "tune_layers": "all",
    "learning_rate": 2e-5,
    "pooling": "cls",
    "warm_start": False,
}
PAPER_DOCUMENTS = {"topics": PAPER_TOPICS, "classify": PAPER_CLASSIFY}
