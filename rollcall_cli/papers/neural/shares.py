"""The ratio model: a GCN over similar bills that predicts the shares of yea, nay and not voting."""

import numpy as np
import torch
from torch import Tensor, nn

from rollcall_cli.data.view import View, class_shares
from rollcall_cli.devices import choose_device, describe_device, seed_torch
from rollcall_cli.graphs.similarity import Edges
from rollcall_cli.models.protocol import Fit, Shares
from rollcall_cli.options import RatioOptions
from rollcall_cli.papers.neural.layers import GCN, WIDTH, Graph
from rollcall_cli.papers.neural.training import fit_and_validation_rows, floats, train_early_stopping, weights_of
from rollcall_cli.progress import Reporter


class ShareNetwork(nn.Module):
    """shares = softmax(MLP(GCN(V, M) joined with `direct`)); the papers' `direct` is V itself."""

    def __init__(self, width: int, direct_width: int, prior: np.ndarray) -> None:
        super().__init__()
        self.gcn = GCN(width)
        last = nn.Linear(WIDTH, 3)
        # Start at the mean shares: an L1 loss can push a rare class's softmax to zero for good.
        last.bias.data = torch.tensor(np.log(prior + 1e-3), dtype=torch.float32)
        self.mlp = nn.Sequential(nn.Linear(WIDTH + direct_width, WIDTH), nn.SELU(), last)

    def forward(self, vectors: Tensor, direct: Tensor, graph: Graph) -> Tensor:
        return self.mlp(torch.cat([self.gcn(vectors, graph), direct], dim=1)).softmax(dim=1)


def predict_shares(
    view: View,
    vectors: np.ndarray,
    direct: np.ndarray,
    edges: Edges,
    options: RatioOptions,
    reporter: Reporter,
    *,
    heavy_self_loops: bool,
) -> Shares:
    """Fit on the training bills' graph alone, then attach the test bills to it.

    `vectors` and `direct` have a row for each roll call of the agenda.
    """
    device = choose_device(options.device)
    seed_torch(options.seed)

    def graph_of(rows: np.ndarray) -> tuple[Tensor, Tensor, Graph]:
        node = np.full(view.agenda.height, -1)
        node[rows] = np.arange(len(rows))
        kept = (node[edges.source] >= 0) & (node[edges.target] >= 0)
        among = Edges(node[edges.source[kept]], node[edges.target[kept]], edges.weight[kept])
        graph = Graph(among, len(rows), heavy_self_loops=heavy_self_loops, device=device)
        return floats(vectors[rows], device), floats(direct[rows], device), graph

    actual = class_shares(view.choices[view.training])
    network = ShareNetwork(vectors.shape[1], direct.shape[1], actual.mean(axis=0)).to(device)
    known, target = graph_of(view.training), floats(actual, device)
    fitted, checked = (torch.tensor(places, device=device) for places in fit_and_validation_rows(view))
    distance = nn.functional.l1_loss if options.loss == "l1" else nn.functional.mse_loss
    summary = train_early_stopping(
        network,
        lambda: [distance(network(*known)[fitted], target[fitted])],
        lambda: distance(network(*known)[checked], target[checked]),
        learning_rate=options.learning_rate,
        epochs=options.epochs,
        patience=options.patience,
        reporter=reporter,
        description="Fitting the shares",
    )
    with torch.no_grad():
        shares = network(*graph_of(np.concatenate([view.training, view.test])))[len(view.training) :]
    fit = Fit(weights_of(network), summary=summary, environment={"device": describe_device(device)})
    return Shares(shares.cpu().numpy().astype(np.float64), fit=fit)
