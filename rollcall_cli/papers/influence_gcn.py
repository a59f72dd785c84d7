"""influence-gcn: order the members by their preference for a bill, and predict the shares of the vote."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor, nn

from rollcall_cli.data.blocs import GOVERNING
from rollcall_cli.data.view import View
from rollcall_cli.devices import choose_device, describe_device, seed_torch
from rollcall_cli.graphs.similarity import unit_rows
from rollcall_cli.models.protocol import Fit, Inputs, Ranking, Shares
from rollcall_cli.options import InfluenceGCNSettings, MemberGraph, RatioOptions, Reader
from rollcall_cli.papers.member_graphs import member_graph
from rollcall_cli.papers.neural.context import context_features
from rollcall_cli.papers.neural.layers import GCN, WIDTH, Graph, TextLSTM, token_ids
from rollcall_cli.papers.neural.members import MemberEmbedding, member_attributes
from rollcall_cli.papers.neural.shares import predict_shares
from rollcall_cli.papers.neural.training import (
    batch_count,
    fit_and_validation_rows,
    floats,
    standardized,
    train_early_stopping,
    weights_of,
)
from rollcall_cli.papers.neural.triplets import Triplets
from rollcall_cli.progress import Reporter

BATCH = 128
TRIPLETS_PER_BILL = 128


class PreferenceNetwork(nn.Module):
    """Members and bills in one space, where preference is the cosine."""

    activation = staticmethod(torch.selu)

    def __init__(
        self,
        inputs: Inputs,
        attributes: list[np.ndarray],
        graph: np.ndarray,
        options: InfluenceGCNSettings,
        device: torch.device,
    ):
        super().__init__()
        assert inputs.words is not None and options.reader is not None
        view = inputs.view
        self.embedding = MemberEmbedding(attributes, device)
        self.graph = Graph.from_matrix(graph, heavy_self_loops=options.heavy_self_loops, device=device)
        self.gcn = GCN(WIDTH, self.activation)
        self.text = TextLSTM.of_kind(inputs.words, options.reader)
        self.tokens = torch.tensor(token_ids(view.agenda["text"].to_list(), inputs.words, options.tokens)).to(device)
        self.context = floats(context_features(view), device) if options.context else None
        if self.context is not None:
            self.join = nn.Sequential(
                nn.Linear(WIDTH + self.context.shape[1], 2 * WIDTH), nn.SELU(), nn.Linear(2 * WIDTH, WIDTH)
            )
        contrast, turned = _orientation(view)
        self.contrast, self.turned = floats(contrast, device), floats(turned * options.orient, device)
        self.to(device)

    def members(self) -> Tensor:
        return nn.functional.normalize(self.gcn(self.embedding(), self.graph), dim=1)

    def bills(self, rows: Tensor) -> Tensor:
        vectors = self.text(self.tokens[rows])
        if self.context is None:
            return vectors
        return self.join(torch.cat([vectors, self.context[rows]], dim=1))

    def oriented(self, bills: Tensor, rows: Tensor, members: Tensor) -> Tensor:
        """Mirror a bill between the two sides when the other one governs, and scale it to length 1.

        What is learned is then "the majority likes this" rather than "this party does".
        """
        axis = nn.functional.normalize(self.contrast @ members, dim=0)
        mirrored = bills - 2 * (self.turned[rows] * (bills @ axis))[:, None] * axis
        return nn.functional.normalize(mirrored, dim=1)

    def forward(self, rows: Tensor) -> Tensor:
        members = self.members()
        return self.oriented(self.bills(rows), rows, members) @ members.T


def _orientation(view: View) -> tuple[np.ndarray, np.ndarray]:
    """Return weights that take the last training majority's mean less the rest's, and where it is out of power."""
    last = view.n_train - 1
    if not view.has_majority or view.governing[last] < 0:
        return np.zeros(view.members.height), np.zeros(view.agenda.height)
    governs = view.side[last] == GOVERNING
    opposes = view.seated[last] & ~governs
    contrast = governs / governs.sum() - opposes / max(opposes.sum(), 1)
    return contrast, (view.governing >= 0) & (view.governing != view.governing[last])


def fit_preferences(
    network: nn.Module, view: View, options: InfluenceGCNSettings, device: torch.device, reporter: Reporter
) -> dict[str, object]:
    """Train with the triplet loss a network that maps roll calls to every member's preference."""
    random = np.random.default_rng(options.seed)
    triplets = Triplets(view.choices[view.training], weighted=options.weight_triplets, device=device)
    agenda_row = torch.tensor(view.training, device=device)
    fitted, aside = fit_and_validation_rows(view)
    checked = torch.tensor(aside, device=device)
    fixed_draw = triplets.draw(TRIPLETS_PER_BILL, random)

    def loss(batch: Tensor, drawn: Tensor) -> Tensor:
        return triplets.loss(network(agenda_row[batch]), drawn, batch, options.margin)

    def batch_losses() -> Iterator[Tensor]:
        drawn = triplets.draw(TRIPLETS_PER_BILL, random)
        shuffled = torch.tensor(random.permutation(fitted), device=device)
        return (loss(batch, drawn) for batch in shuffled.tensor_split(batch_count(len(fitted), BATCH)))

    return train_early_stopping(
        network,
        batch_losses,
        lambda: loss(checked, fixed_draw),
        learning_rate=options.learning_rate,
        epochs=options.epochs,
        patience=options.patience,
        reporter=reporter,
        description="Fitting preferences",
    )


class InfluenceGCN:
    """The paper's model. `JointGCN` overrides the attributes and methods above `fit`, and shares the rest."""

    network = PreferenceNetwork
    graph: MemberGraph = "influence"
    reader: Reader = "bilstm"

    def encoder(self, options: InfluenceGCNSettings) -> str:
        return options.encoder

    def preference(self, bills: np.ndarray, members: np.ndarray) -> np.ndarray:
        return bills @ members.T

    def centres(self, in_party: np.ndarray, members: np.ndarray) -> np.ndarray:
        """Return where each party stands among the members."""
        return unit_rows(in_party @ members)

    def fit(self, inputs: Inputs, options: InfluenceGCNSettings, reporter: Reporter) -> Fit:
        view, device = inputs.view, choose_device(options.device)
        options = replace(options, encoder=self.encoder(options), reader=options.reader or self.reader)
        graph = member_graph(inputs, options.graph or self.graph, reporter)
        seed_torch(options.seed)
        attributes, revision = member_attributes(
            view, options.encoder, standardize=options.standardize, device=device.type
        )
        # Seed again: loading an encoder draws random numbers, but reusing a loaded one does not.
        seed_torch(options.seed)
        network = self.network(inputs, attributes, graph, options, device)
        summary = fit_preferences(network, view, options, device, reporter)

        selected = np.concatenate([view.training, view.test])
        encoded, placed = np.zeros((2, view.agenda.height, WIDTH), np.float32)
        with torch.no_grad():
            rows, members = torch.tensor(selected, device=device), network.members()
            bills = torch.cat([network.bills(batch) for batch in rows.split(1024)])
            encoded[selected] = bills.cpu().numpy()
            placed[selected] = network.oriented(bills, rows, members).cpu().numpy()
        return Fit(
            {"member_vectors": members.cpu().numpy(), "bill_vectors": placed, "encoded": encoded} | weights_of(network),
            {
                name: getattr(options, name)
                for name in ("context", "heavy_self_loops", "place_newcomers", "standardize")
            },
            summary,
            {"device": describe_device(device), "encoder": options.encoder, "encoder_revision": revision},
        )

    def rank(self, inputs: Inputs, fit: Fit) -> Ranking:
        view = inputs.view
        members, bills = fit.arrays["member_vectors"], fit.arrays["bill_vectors"][view.test]
        preference = self.preference(bills, members)
        if fit.facts["place_newcomers"]:
            # A newcomer has no edges and an id that was never trained, and a member who changed party has the
            # wrong edges. Both are placed where their present party is.
            in_party = (view.usual_party == np.arange(len(view.parties))[:, None]) & view.veteran
            party = np.maximum(view.party[view.test], 0)
            unplaced = (~view.veteran | (party != view.usual_party)) & in_party.any(axis=1)[party]
            of_party = np.take_along_axis(self.preference(bills, self.centres(in_party, members)), party, axis=1)
            preference = np.where(unplaced, of_party, preference)
        return Ranking(preference)

    def ratio(self, inputs: Inputs, fit: Fit, options: RatioOptions, reporter: Reporter) -> Shares:
        assert inputs.similarity is not None
        view, vectors = inputs.view, fit.arrays["encoded"]
        if options.variant == "keywords":
            assert inputs.bill_vectors is not None
            vectors = inputs.bill_vectors
        if fit.facts["standardize"]:
            vectors = standardized(vectors, view.training) / 4
        direct = vectors[:, :0] if options.variant in ("keywords", "lstm") else vectors
        if fit.facts["context"]:
            direct = np.hstack([direct, context_features(view)])
        return predict_shares(
            view,
            vectors,
            direct,
            inputs.similarity,
            options,
            reporter,
            heavy_self_loops=fit.facts["heavy_self_loops"],
        )
