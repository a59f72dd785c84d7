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

NO_ENCODER = "none"  # This value of --encoder needs no download.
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
    """A JSONL or CSV file of documents. Without one, the corpus's bills are read."""
    text_column: str | None = None
    """The file's column that holds the text, if it is not `text`."""
    title_column: str | None = None
    """The column that holds the title, if it is not `title`."""
    label_column: str | None = None
    """The column that holds the label, if it is not `label`."""
    id_column: str | None = None
    """The column that holds each document's id."""
    where: tuple[str, ...] = ()
    """Only rows that match each COLUMN=VALUE are read."""
    skip_empty: bool = False
    """Whether rows with no text are left out instead of refused."""
    language: Language = "auto"
    """The documents' language, which is otherwise detected."""
    terms: str | None = None
    """Only the bills of these terms are read: a range such as 111-114, or names with commas."""
    voted: bool = False
    """Whether only bills that came to a roll call are read."""
    with_summary: bool = False
    """Whether only bills that have a summary are read."""
    committees: bool = True
    """Whether the committees that a bill was referred to are read too."""
    seed: Seed = 0
    """Seeds all sampling and the starting weights."""
    device: Device = "auto"
    """Where the networks run."""


@dataclass(frozen=True)
class TopicsOptions(DocumentOptions):
    """The options of `topics`."""

    clusters: Annotated[int, Meta(ge=2, le=1000)] = 10
    """How many topics to find."""
    alpha: Share = 0.5
    """How much similar titles count against the text."""
    neighbors: Annotated[int, Meta(ge=1, le=1000)] = 10
    """How many similar titles each title is joined to."""
    beta: Share = 0.5
    """How much the text's clusters count in the loss against the graph's."""
    epochs: Count = 60
    """How many passes are made over the documents."""
    pretrain_epochs: Count = 30
    """The passes that first learn to compress the text."""
    widths: tuple[Annotated[int, Meta(ge=1, le=8192)], ...] = (256, 128, 128, 32)
    """The layer sizes of the autoencoder that compresses it."""
    encoder: str | None = None
    """The pretrained text encoder. None chooses one for the language."""
    pooling: Pooling = "mean"
    """Whether a text's vector is the mean of its tokens' vectors, or that of the [CLS] token."""
    bodies: Bodies = "both"
    """Whether the text is read as sentence vectors, as TF-IDF weights or as both."""
    start: Start = "merged"
    """Whether clustering starts from many small clusters merged, or from k-means."""
    heavy_self_loops: bool = True
    """Whether a title counts as much as all its neighbours together."""
    without: Ablation | None = None
    """One half of the model to leave out."""
    commonest_labels: Annotated[int, Meta(ge=2)] | None = None
    """Only documents with one of this many commonest labels are read."""
    runs: Annotated[int, Meta(ge=1, le=100)] = 1
    """How many seeds the scores are averaged over."""
    compare: bool = False
    """Whether the model's parts and its rivals are scored too."""
    sweep: bool = False
    """Whether a range of values of `alpha` is scored too."""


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
    """The options of `classify`."""

    model: Classifier = "weighted-vote"
    """Which classifier to train."""
    target: Target | None = None
    """What to learn. None means the policy area of a bill, or the label in a file."""
    classifier: str | None = None
    """The folder of an earlier artifact, whose model labels the documents instead of a new one."""
    test: str | None = None
    """A file to score on. Without test documents, a random fifth is held out."""
    split_column: str | None = None
    """The column that marks test rows."""
    test_value: str = "test"
    """What that column says in test rows."""
    test_terms: str | None = None
    """The terms whose bills are scored."""
    folds: Annotated[int, Meta(ge=2, le=100)] | None = None
    """Scores come from cross-validation with this many folds."""
    max_train: Annotated[int, Meta(ge=10)] = 10_000
    """The most documents to train on."""
    feature_columns: tuple[str, ...] = ()
    """Columns of numbers that weighted-vote reads beside the text."""
    compare: bool = False
    """Whether the model's parts and its rivals are scored too."""
    encoder: str | None = None
    """The pretrained text encoder. None chooses one for the language."""

    # Only weighted-vote reads these two.
    vectors: str = CORPUS
    """The word vectors of weighted-vote: a file, a name to download, or "corpus" to train them."""
    own_features: bool = True
    """Whether each learner reads the text in its own way, or all read only word vectors and statistics."""

    # Only tfidf-encoder reads the rest.
    epochs: Whole = 2
    """How many passes are made over the documents."""
    tune_layers: Whole | Literal["all"] = 1
    """How many of the encoder's layers are trained."""
    max_length: Annotated[int, Meta(ge=8, le=8192)] = 256
    """How many word pieces are read from each document."""
    batch_size: Count = 16
    """How many documents make one step."""
    learning_rate: Positive = 5e-5
    """The encoder's step size."""
    feature_words: Count = 20_000
    """How many words get a TF-IDF weight."""
    pooling: Pooling = "mean"
    """Whether a text's vector is the mean of its tokens' vectors, or that of the [CLS] token."""
    warm_start: bool = True
    """Whether the last layer is fitted before the encoder is trained."""
    validation: Annotated[float, Meta(ge=0, le=0.5)] = 0.1
    """The share of documents that is held out to choose the best pass."""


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
