"""Deep clustering without a graph: DEC, IDEC and DCN. Each starts from k-means on the pretrained code."""

import copy

import numpy as np
import torch
from torch import Tensor, nn

from rollcall_cli.papers.documents.topics.assignment import (
    divergence,
    group_means,
    sharpen,
    squared_distances,
    student_t,
)
from rollcall_cli.papers.documents.topics.autoencoder import LEARNING_RATE, Autoencoder

# These say how much the clustering loss counts against the reconstruction loss.
_IDEC_CLUSTERING = 0.1
_DCN_CLUSTERING = 0.5


def embedded_clustering(
    bodies: Tensor, pretrained: Autoencoder, start: np.ndarray, clusters: int, epochs: int, *, reconstruct: bool
) -> np.ndarray:
    """DEC minimises KL(P, Q). IDEC keeps the decoder, and minimises reconstruction + 0.1 KL(P, Q)."""
    model = copy.deepcopy(pretrained)
    centers = nn.Parameter(group_means(model.encode(bodies)[-1].detach(), start, clusters))
    optimizer = torch.optim.Adam([*model.parameters(), centers], LEARNING_RATE)
    for _ in range(epochs):
        code = model.encode(bodies)[-1]
        q = student_t(code, centers)
        loss = divergence(sharpen(q), q.log())
        if reconstruct:
            loss = model.reconstruction_loss(code, bodies) + _IDEC_CLUSTERING * loss
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    with torch.no_grad():
        return student_t(model.encode(bodies)[-1], centers).argmax(dim=1).cpu().numpy()


def clustering_network(
    bodies: Tensor, pretrained: Autoencoder, start: np.ndarray, clusters: int, epochs: int
) -> np.ndarray:
    """DCN takes turns: a step on reconstruction + the distance to one's centre, then a step of k-means."""
    model, group = copy.deepcopy(pretrained), start
    optimizer = torch.optim.Adam(model.parameters(), LEARNING_RATE)
    for _ in range(epochs):
        code = model.encode(bodies)[-1]
        distances = squared_distances(code, group_means(code.detach(), group, clusters))
        nearest = distances.min(dim=1)
        group = nearest.indices.cpu().numpy()
        # Both terms are per input value, as if they were the paper's sums of squares.
        loss = model.reconstruction_loss(code, bodies) + _DCN_CLUSTERING * nearest.values.mean() / bodies.shape[1]
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    return group
