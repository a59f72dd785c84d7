"""A GCN over the title graph, fed layer by layer from the autoencoder over bodies."""

import copy
import warnings
from collections.abc import Callable
from itertools import pairwise

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from rollcall_cli.papers.documents.options import TopicsOptions
from rollcall_cli.papers.documents.topics.assignment import divergence, group_means, sharpen, student_t
from rollcall_cli.papers.documents.topics.autoencoder import LEARNING_RATE, Autoencoder
from rollcall_cli.progress import Reporter

Spread = Callable[[Tensor], Tensor]


class FusedGCN(nn.Module):
    def __init__(self, sizes: list[int], alpha: float) -> None:
        super().__init__()
        self.layers = nn.ModuleList(nn.Linear(a, b) for a, b in pairwise(sizes))
        self.alpha = alpha

    def forward(self, titles: Tensor, hidden: list[Tensor], spread: Spread) -> Tensor:
        """Return log U. U(1) = F(titles), then U(l) = F(alpha U(l-1) + (1 - alpha) H(l-1)).

        F is a graph convolution, followed by ReLU in all layers but the last, which has a softmax.
        """
        values = spread(self.layers[0](titles))
        for layer, from_bodies in zip(self.layers[1:], hidden, strict=True):
            values = spread(layer(self.alpha * values.relu() + (1 - self.alpha) * from_bodies))
        return values.log_softmax(dim=1)


class _SymmetricProduct(torch.autograd.Function):
    """A symmetric matrix is its own transpose, which torch would otherwise build at each step."""

    @staticmethod
    def forward(ctx, matrix: Tensor, values: Tensor) -> Tensor:  # type: ignore[no-untyped-def]
        ctx.matrix = matrix
        return (matrix @ values.to(matrix.device)).to(values.device)

    @staticmethod
    def backward(ctx, gradient: Tensor) -> tuple[None, Tensor]:  # type: ignore[no-untyped-def]
        return None, (ctx.matrix @ gradient.to(ctx.matrix.device)).to(gradient.device)


def spreader(propagation: sparse.csr_array, device: torch.device) -> Spread:
    # torch warns that its CSR tensors are in beta.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        parts = (propagation.indptr, propagation.indices, propagation.data)
        matrix = torch.sparse_csr_tensor(*map(torch.from_numpy, parts), size=propagation.shape)  # type: ignore
        matrix = matrix if device.type == "mps" else matrix.to(device)  # Apple's GPUs have no product for CSR matrices.
    return lambda values: _SymmetricProduct.apply(matrix, values)


def fit_fused(
    titles: Tensor,
    bodies: Tensor,
    spread: Spread,
    pretrained: Autoencoder,
    start: np.ndarray,
    options: TopicsOptions,
    reporter: Reporter,
) -> np.ndarray:
    """Minimise reconstruction + beta KL(P, Q) + (1 - beta) KL(P, U), and return U."""
    torch.manual_seed(options.seed)
    autoencoder = copy.deepcopy(pretrained)
    gcn = FusedGCN([titles.shape[1], *options.widths[:-1], options.clusters], options.alpha).to(bodies.device)
    with torch.no_grad():
        centers = nn.Parameter(group_means(autoencoder.encode(bodies)[-1], start, options.clusters))
    optimizer = torch.optim.Adam([*autoencoder.parameters(), *gcn.parameters(), centers], LEARNING_RATE)
    # Merged clusters are not the ones nearest to their centres in the pretrained code, so at first
    # they are themselves the target.
    guided = options.epochs // 2 if options.start == "merged" else 0
    given = nn.functional.one_hot(torch.as_tensor(start).long(), options.clusters).to(bodies)
    for epoch in reporter.track(range(options.epochs), "Finding topics"):
        *hidden, code = autoencoder.encode(bodies)
        q = student_t(code, centers)
        target = given if epoch < guided else sharpen(q)
        loss = (
            autoencoder.reconstruction_loss(code, bodies)
            + options.beta * divergence(target, q.log())
            + (1 - options.beta) * divergence(target, gcn(titles, hidden, spread))
        )
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    with torch.no_grad():
        return gcn(titles, autoencoder.encode(bodies)[:-1], spread).exp().cpu().numpy()
