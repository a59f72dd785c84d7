"""The papers' LSTM baselines: an MLP classifies each ballot from the bill's text and the member.

They differ only in how a member becomes a vector.
"""

from abc import abstractmethod
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from rollcall_cli.data.view import View
from rollcall_cli.data.vocabulary import CLASSES
from rollcall_cli.devices import choose_device, describe_device, seed_torch
from rollcall_cli.models.ballot_model import BallotModel, party_means
from rollcall_cli.models.protocol import Fit, Inputs
from rollcall_cli.options import LEARNED, GCNSettings, LSTMSettings
from rollcall_cli.papers.member_graphs import member_graph
from rollcall_cli.papers.neural.context import one_hot
from rollcall_cli.papers.neural.layers import GCN, WIDTH, Graph, TextLSTM, token_ids
from rollcall_cli.papers.neural.members import MemberEmbedding, member_attributes
from rollcall_cli.papers.neural.training import (
    batch_count,
    fit_and_validation_rows,
    floats,
    standardized,
    train_early_stopping,
    weights_of,
)
from rollcall_cli.papers.walks import walk_vectors
from rollcall_cli.progress import Reporter

_BATCH = 128
# Each epoch draws only this many of a roll call's ballots, since they mostly repeat one another.
_BALLOTS_PER_BILL = 64


class _Fixed(nn.Module):
    """Members' vectors that training leaves as they are."""

    def __init__(self, vectors: np.ndarray, device: torch.device) -> None:
        super().__init__()
        self.vectors = floats(vectors, device)

    def forward(self) -> Tensor:
        return self.vectors


class _Convolved(nn.Module):
    def __init__(self, embedding: nn.Module, graph: Graph) -> None:
        super().__init__()
        self.embedding, self.gcn, self.graph = embedding, GCN(WIDTH, torch.relu), graph

    def forward(self) -> Tensor:
        return self.gcn(self.embedding(), self.graph)


class _Classifier(nn.Module):
    """logits = W ReLU(U bill + V member): an MLP on the two joined, with each half computed once."""

    def __init__(self, text: TextLSTM, members: nn.Module, prior: np.ndarray) -> None:
        super().__init__()
        self.text, self.members = text, members
        self.from_bill = nn.Linear(WIDTH, WIDTH)
        self.from_member = nn.Linear(members().shape[1], WIDTH, bias=False)
        self.last = nn.Linear(WIDTH, len(CLASSES))
        self.last.bias.data = torch.tensor(np.log(prior), dtype=torch.float32)

    def forward(self, tokens: Tensor, voters: Tensor) -> Tensor:
        members = nn.functional.embedding(voters, self.from_member(self.members()))
        return self.last(torch.relu(self.from_bill(self.text(tokens))[:, None] + members))


class _LSTMBaseline(BallotModel):
    @abstractmethod
    def members(
        self, inputs: Inputs, options: GCNSettings, device: torch.device, reporter: Reporter
    ) -> tuple[nn.Module, np.ndarray]:
        """Return a module that gives every member's vector, and which of those vectors mean something."""

    def fit(self, inputs: Inputs, options: GCNSettings, reporter: Reporter) -> Fit:
        assert inputs.words is not None
        view, device = inputs.view, choose_device(options.device)
        seed_torch(options.seed)
        members, known = self.members(inputs, options, device, reporter)
        choices = view.choices[view.training]
        counts = np.bincount(choices[choices >= 0], minlength=len(CLASSES)) + 1
        text = TextLSTM.of_kind(inputs.words, options.reader or "lstm")
        network = _Classifier(text, members.to(device), counts / counts.sum()).to(device)
        known_tokens, new_tokens = (
            torch.tensor(token_ids(view.agenda["text"].gather(rows).to_list(), inputs.words, options.tokens)).to(device)
            for rows in (view.training, view.test)
        )
        summary = _train(network, view, known_tokens, options, reporter)
        with torch.no_grad():
            bill_part = network.from_bill(network.text(new_tokens)).cpu().numpy()
            member_part = network.from_member(network.members()).cpu().numpy()
        parts = {"bill_part": bill_part, "member_part": party_means(view, member_part, known)}
        return Fit(parts | weights_of(network), summary=summary, environment={"device": describe_device(device)})

    def chances(self, view: View, fit: Fit) -> np.ndarray:
        weight, bias = (torch.tensor(fit.arrays[f"weights.last.{name}"]) for name in ("weight", "bias"))
        bills, members = (torch.tensor(fit.arrays[name]) for name in ("bill_part", "member_part"))
        logits = [nn.functional.linear(torch.relu(bill + members), weight, bias) for bill in bills]
        return torch.stack(logits).softmax(dim=-1).numpy()


def _train(
    network: _Classifier, view: View, tokens: Tensor, options: LSTMSettings, reporter: Reporter
) -> dict[str, object]:
    """Minimise the cross-entropy of ballots drawn evenly from each training roll call."""
    random, choices = np.random.default_rng(options.seed), view.choices[view.training]
    seated_first, seats = np.argsort(choices < 0, axis=1, kind="stable"), (choices >= 0).sum(axis=1)
    fitted, aside = fit_and_validation_rows(view)

    def draw(rows: np.ndarray, size: int) -> list[Tensor]:
        voters = seated_first[rows[:, None], random.integers(seats[rows, None], size=(len(rows), size))]
        cast = choices[rows[:, None], voters].astype(np.int64)
        return [tokens[rows], torch.tensor(voters, device=tokens.device), torch.tensor(cast, device=tokens.device)]

    def loss(texts: Tensor, voters: Tensor, cast: Tensor) -> Tensor:
        return nn.functional.cross_entropy(network(texts, voters).transpose(1, 2), cast)

    def batch_losses() -> Iterator[Tensor]:
        # A whole epoch is drawn at once, so that no step waits for a copy to the GPU.
        drawn, batches = draw(random.permutation(fitted), _BALLOTS_PER_BILL), batch_count(len(fitted), _BATCH)
        return (loss(*batch) for batch in zip(*(part.tensor_split(batches) for part in drawn), strict=True))

    checked = draw(aside, 2 * _BALLOTS_PER_BILL)
    return train_early_stopping(
        network,
        batch_losses,
        lambda: loss(*checked),
        learning_rate=options.learning_rate,
        epochs=options.epochs,
        patience=options.patience,
        reporter=reporter,
        description="Fitting ballots",
    )


class LSTMWithMLP(_LSTMBaseline):
    """Learned embeddings of id, state and party."""

    def members(
        self, inputs: Inputs, options: GCNSettings, device: torch.device, reporter: Reporter
    ) -> tuple[nn.Module, np.ndarray]:
        attributes, _ = member_attributes(inputs.view, LEARNED, standardize=False, device=device.type)
        return MemberEmbedding(attributes, device), inputs.view.veteran


class LSTMWithGCN(LSTMWithMLP):
    """Members are embeddings of id, state and party, passed through a GCN on the cosponsor graph."""

    def members(
        self, inputs: Inputs, options: GCNSettings, device: torch.device, reporter: Reporter
    ) -> tuple[nn.Module, np.ndarray]:
        embedding, known = super().members(inputs, options, device, reporter)
        weights = member_graph(inputs, options.graph or "cosponsorship", reporter)
        graph = Graph.from_matrix(weights, heavy_self_loops=options.heavy_self_loops, device=device)
        return _Convolved(embedding, graph).to(device), known


class LSTMWithParty(_LSTMBaseline):
    """A member is described by their party alone."""

    def members(
        self, inputs: Inputs, options: GCNSettings, device: torch.device, reporter: Reporter
    ) -> tuple[nn.Module, np.ndarray]:
        view = inputs.view
        # Parties are numbered in order of their first seat, so those of the training period come first.
        parties = int(view.party[: view.n_train].max()) + 1
        # The vectors are scaled like the learned embeddings, so that the party starts with as much weight.
        return _Fixed(one_hot(view.usual_party, parties) * WIDTH**0.5, device), view.veteran


class LSTMWithDeepWalk(_LSTMBaseline):
    """Vectors from random walks on the cosponsor graph."""

    p = q = 1.0

    def members(
        self, inputs: Inputs, options: GCNSettings, device: torch.device, reporter: Reporter
    ) -> tuple[nn.Module, np.ndarray]:
        graph = member_graph(inputs, options.graph or "cosponsorship", reporter)
        joined = graph.sum(axis=1) > 0
        vectors = walk_vectors(graph, WIDTH, self.p, self.q, options.seed)
        if joined.any():
            vectors = party_means(inputs.view, standardized(vectors, joined), joined)
        return _Fixed(vectors, device), joined


class LSTMWithNode2vec(LSTMWithDeepWalk):
    """Walks that lean outward, the setting that node2vec's authors use to find communities."""

    p, q = 1.0, 0.5
