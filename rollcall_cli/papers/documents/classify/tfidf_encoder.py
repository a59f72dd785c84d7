"""A fine-tuned encoder with the TF-IDF weights of chosen feature words joined to its pooled output."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl
import torch
from scipy import sparse
from torch import Tensor, nn

from rollcall_cli.errors import RollcallError
from rollcall_cli.papers.documents.classify.backbone import Backbone, Snapshot
from rollcall_cli.papers.documents.classify.features import standardization
from rollcall_cli.papers.documents.classify.folds import set_aside
from rollcall_cli.papers.documents.classify.learners import LOGISTIC, Arrays
from rollcall_cli.papers.documents.classify.tuning import tune
from rollcall_cli.papers.documents.collection import whole_texts
from rollcall_cli.papers.documents.options import ClassifyOptions
from rollcall_cli.papers.documents.words import committee_words, feature_words
from rollcall_cli.progress import SILENT, Reporter
from rollcall_cli.text.tfidf import Tfidf

_HEAD_RATE = 1e-3
_DROPOUT = 0.1
# Without dropout the word weights memorise the training set, and the encoder learns nothing.
_WORD_DROPOUT = 0.5


class Head(nn.Module):
    """logits = W [standardised pooled output, projected TF-IDF] + b.

    The projection has a column a class: a linear map into a linear layer can use no more.
    """

    def __init__(self, width: int, terms: int, classes: int) -> None:
        super().__init__()
        self.mean, self.gain = nn.Buffer(torch.zeros(width)), nn.Buffer(torch.ones(width))
        self.projection = nn.Parameter(torch.randn(terms, classes) * 0.1)
        self.output = nn.Linear(width + classes, classes)

    def forward(self, pooled: Tensor, weights: Tensor) -> Tensor:
        pooled = nn.functional.dropout((pooled - self.mean) * self.gain, _DROPOUT, self.training)
        projected = nn.functional.dropout(weights, _WORD_DROPOUT, self.training) @ self.projection
        return self.output(torch.cat([pooled, projected], dim=1))


@dataclass
class TfidfEncoder:
    # All folds and rivals share one encoder, so each model keeps its own copy of the tuned weights.
    backbone: Backbone
    tuned: Snapshot
    head: Head
    words: Tfidf
    committees: Tfidf
    language: str
    batch_size: int
    history: list[dict[str, float | None]] = field(default_factory=list)
    epoch: int = 0

    def weights(self, documents: pl.DataFrame) -> sparse.csr_array:
        words = self.words.weights([feature_words(text, self.language) for text in whole_texts(documents)])
        committees = self.committees.weights([committee_words(names) for names in documents["committees"]])
        return sparse.hstack([words, 0.5 * committees], format="csr", dtype=np.float32)

    def logits(self, pooled: Tensor, weights: sparse.csr_array) -> Tensor:
        return self.head(pooled, torch.from_numpy(weights.toarray()).to(pooled.device))

    @torch.no_grad()
    def pooled(self, texts: Sequence[str], reporter: Reporter = SILENT) -> Tensor:
        self.backbone.restore(self.tuned)
        known = self.tuned.pooled
        # Texts of like length are batched together, which needs less padding.
        missing = sorted(set(texts) - known.keys(), key=lambda text: (len(text), text))
        for start in reporter.track(range(0, len(missing), self.batch_size), "Encoding"):
            batch = missing[start : start + self.batch_size]
            known.update(zip(batch, self.backbone.pooled(batch).clone(), strict=True))
        return torch.stack([known[text] for text in texts])

    @torch.no_grad()
    def probabilities(self, documents: pl.DataFrame) -> np.ndarray:
        self.head.eval()
        pooled, weights = self.pooled(whole_texts(documents)), self.weights(documents)
        parts = [self.logits(pooled[at : at + 256], weights[at : at + 256]) for at in range(0, len(pooled), 256)]
        return torch.cat(parts).cpu().double().softmax(dim=1).numpy()

    def vocabulary(self) -> set[str]:
        return set(self.words.terms)

    def describe(self) -> dict[str, Any]:
        return {"epoch": self.epoch, "history": self.history, "feature_words": len(self.words.terms)}

    def save(self) -> tuple[dict[str, Any], Arrays]:
        tensors = {f"encoder.{name}": value for name, value in self.tuned.weights.items()}
        tensors |= {f"head.{name}": value for name, value in self.head.state_dict().items()}
        arrays = {name: value.cpu().numpy() for name, value in tensors.items()}
        names = {"words": self.words.terms, "committees": self.committees.terms}
        return {"names": names}, arrays | {"words_idf": self.words.idf, "committees_idf": self.committees.idf}

    @classmethod
    def load(
        cls, facts: dict[str, Any], arrays: Arrays, language: str, backbone: Backbone, batch_size: int
    ) -> "TfidfEncoder":
        words, committees = (Tfidf(facts["names"][name], arrays[f"{name}_idf"]) for name in ("words", "committees"))
        head = Head(len(arrays["head.mean"]), *arrays["head.projection"].shape)
        head.load_state_dict({name: torch.from_numpy(arrays[f"head.{name}"]) for name in head.state_dict()})
        tuned = Snapshot({name: torch.from_numpy(arrays[f"encoder.{name}"]) for name in backbone.tuned})
        return cls(backbone, tuned, head.to(backbone.device), words, committees, language, batch_size)


def log_loss(probabilities: np.ndarray, labels: np.ndarray) -> float:
    return float(-np.log(probabilities[np.arange(len(labels)), labels].clip(1e-15)).mean())


def fit_encoder(
    documents: pl.DataFrame,
    labels: np.ndarray,
    classes: int,
    language: str,
    options: ClassifyOptions,
    backbone: Backbone,
    reporter: Reporter,
    *,
    with_tfidf: bool = True,
    test_loss: Callable[[TfidfEncoder], float | None] = lambda model: None,
) -> TfidfEncoder:
    """Keep the epoch with the least validation loss, or the last. `test_loss` is recorded and never used."""
    torch.manual_seed(options.seed)
    aside = set_aside(labels, options.validation, options.seed)
    training, known = documents.filter(~aside), labels[~aside]
    texts = whole_texts(training)
    words = Tfidf.fit([feature_words(text, language) for text in texts if with_tfidf], options.feature_words)
    committees = Tfidf.fit([committee_words(names) for names in training["committees"] if with_tfidf])
    head = Head(backbone.model.config.hidden_size, len(words.terms) + len(committees.terms), classes)
    model = TfidfEncoder(
        backbone, backbone.pretrained, head.to(backbone.device), words, committees, language, options.batch_size
    )
    weights = model.weights(training)
    if options.warm_start:
        _warm_start(head, model.pooled(texts, reporter).cpu().numpy(), weights, known, options.seed, reporter)

    best = None
    for epoch, loss in _epochs(model, texts, weights, known, options, reporter):
        validation = log_loss(model.probabilities(documents.filter(aside)), labels[aside]) if aside.any() else None
        model.history.append({"epoch": epoch, "training": loss, "validation": validation, "test": test_loss(model)})
        if best is None or validation is None or validation < best[0]:
            best = (validation or 0.0, epoch, model.tuned, {k: v.clone() for k, v in head.state_dict().items()})
    assert best is not None
    _, model.epoch, model.tuned, head_state = best
    head.load_state_dict(head_state)
    return model


@torch.no_grad()
def _warm_start(
    head: Head, pooled: np.ndarray, weights: sparse.csr_array, labels: np.ndarray, seed: int, reporter: Reporter
) -> None:
    """Start the head as a logistic regression on the untuned encoder.

    Under a random head the first steps undo what the encoder knows, and a small set has few steps.
    """
    width, classes = pooled.shape[1], head.output.out_features
    mean, gain = standardization(pooled)
    dense = sparse.csr_array((pooled - mean) * gain)

    def features(setting: dict[str, float]) -> sparse.csr_array:
        return sparse.hstack([dense * setting["encoder"], weights], format="csr")

    grid: dict[str, tuple[float, ...]] = {"C": (10, 100), "encoder": (0.5, 1)}
    found = tune("the head", LOGISTIC, features, grid, labels, classes, seed, reporter)
    state = found.state
    slopes = torch.tensor(state["weights"] * state["scale"]).float()
    head.mean.copy_(torch.tensor(mean))
    head.gain.copy_(torch.tensor(gain * found.setting["encoder"]))
    head.projection.copy_(slopes[width:])
    head.output.weight.copy_(torch.cat([slopes[:width].T, torch.eye(classes)], dim=1))
    head.output.bias.copy_(torch.tensor(state["bias"] * state["scale"] + state["shift"]))


def _epochs(
    model: TfidfEncoder,
    texts: list[str],
    weights: sparse.csr_array,
    labels: np.ndarray,
    options: ClassifyOptions,
    reporter: Reporter,
) -> Iterator[tuple[int, float | None]]:
    """Train, yielding each epoch's number and mean loss. Epoch 0 is the warm start."""
    if options.warm_start or not options.epochs:
        yield 0, None
    backbone, random = model.backbone, np.random.default_rng(options.seed)
    groups = [{"params": list(backbone.tuned.values())}, {"params": list(model.head.parameters()), "lr": _HEAD_RATE}]
    optimizer = torch.optim.AdamW(groups, options.learning_rate)  # type: ignore[arg-type]
    steps = max(1, options.epochs * -(-len(texts) // options.batch_size))
    # The learning rate rises over the first tenth of the steps and then falls, both linearly.
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min((step + 1) * 10, steps - step) / steps)
    for epoch in range(1, options.epochs + 1):
        backbone.restore(model.tuned)
        model.head.train()
        total = 0.0
        for rows in reporter.track(_batches(texts, options.batch_size, random), f"Epoch {epoch} of {options.epochs}"):
            logits = model.logits(backbone.pooled([texts[row] for row in rows], training=True), weights[rows])
            loss = nn.functional.cross_entropy(logits, torch.as_tensor(labels[rows], device=logits.device).long())
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_([*backbone.tuned.values(), *model.head.parameters()], 1.0)
            optimizer.step()
            schedule.step()
            total += loss.item() * len(rows)
        if not np.isfinite(total):
            raise RollcallError(f"Training diverged in epoch {epoch}. Give a lower --learning-rate.")
        model.tuned = backbone.snapshot()
        yield epoch, total / len(texts)


def _batches(texts: list[str], size: int, random: np.random.Generator) -> list[np.ndarray]:
    """Return batches in random order, each of texts of about one length, so that little is padding."""
    order = np.argsort([len(text) for text in texts] * random.uniform(0.85, 1.15, len(texts)))
    return [order[start : start + size] for start in random.permutation(np.arange(0, len(texts), size))]
