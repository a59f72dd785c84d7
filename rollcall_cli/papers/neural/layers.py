"""The two-layer GCN and the LSTM over a bill's text."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch_geometric.nn import DenseGCNConv, GCNConv

from rollcall_cli.graphs.similarity import Edges
from rollcall_cli.options import Reader
from rollcall_cli.text.tokens import tokenize
from rollcall_cli.text.vectors import WordVectors

WIDTH = 32
# When more than this share of pairs are joined, a matrix product is faster than gathering edges.
_DENSE_ABOVE = 0.02


class Graph:
    """A graph with its self-loops, in the form that suits its density."""

    def __init__(self, edges: Edges, nodes: int, *, heavy_self_loops: bool, device: torch.device) -> None:
        """A heavy self-loop weighs as much as a node's other edges. A weight of 1 is lost beside one of 64,000."""
        degree = np.bincount(edges.source, edges.weight, nodes)
        loop = np.where(heavy_self_loops & (degree > 0), degree, 1)
        source, target = (np.concatenate([ends, np.arange(nodes)]) for ends in (edges.source, edges.target))
        weight = np.concatenate([edges.weight, loop])
        self.dense = len(edges.source) > _DENSE_ABOVE * nodes**2
        if self.dense:
            matrix = np.zeros((nodes, nodes), np.float32)
            # The dense layer raises degrees below 1 to 1. Scaling all weights avoids that, and normalising undoes it.
            matrix[source, target] = weight / min((degree + loop).min(), 1)
            adjacency = torch.tensor(matrix, device=device)[None]
            inverse_root = adjacency.sum(dim=-1).clamp(min=1).pow(-0.5)
            self.tensors = (inverse_root[..., None] * adjacency * inverse_root[:, None],)
        else:
            scale = (degree + loop) ** -0.5
            normalised = torch.tensor(weight * scale[source] * scale[target], dtype=torch.float32, device=device)
            self.tensors = (torch.tensor(np.stack([target, source]), device=device), normalised)  # type: ignore[assignment]

    @classmethod
    def from_matrix(cls, matrix: np.ndarray, *, heavy_self_loops: bool, device: torch.device) -> "Graph":
        source, target = np.nonzero(matrix)
        edges = Edges(source, target, matrix[source, target])
        return cls(edges, len(matrix), heavy_self_loops=heavy_self_loops, device=device)


class GCN(nn.Module):
    """Z = F(activation(F(X, A)), A), where F(X, A) = D^-1/2 (A + I) D^-1/2 X W."""

    def __init__(self, width: int, activation: Callable[[Tensor], Tensor] = torch.selu) -> None:
        super().__init__()
        self.activation = activation
        self.dense = nn.ModuleList(DenseGCNConv(size, WIDTH, bias=False) for size in (width, WIDTH))
        self.sparse = nn.ModuleList(GCNConv(size, WIDTH, bias=False, normalize=False) for size in (width, WIDTH))
        for dense, sparse in zip(self.dense, self.sparse, strict=True):
            # The two layers share their weights, so the form that the graph takes makes no difference.
            sparse.lin = dense.lin

    def forward(self, features: Tensor, graph: Graph) -> Tensor:
        def convolve(layer: int, values: Tensor) -> Tensor:
            if graph.dense:
                # DenseGCNConv's own forward would normalise the graph again, which takes longer than the product.
                return (graph.tensors[0] @ self.dense[layer].get_submodule("lin")(values[None]))[0]
            return self.sparse[layer](values, *graph.tensors)

        return convolve(1, self.activation(convolve(0, features)))


def token_ids(texts: Sequence[str], words: WordVectors, length: int) -> np.ndarray:
    """Return each text's first known words as rows of `words` plus one; 0 pads.

    Every text is padded to the same length, so its vector never depends on what it is batched with.
    """
    ids = np.zeros((len(texts), length), np.int64)
    for row, text in enumerate(texts):
        known = [words.index[word] + 1 for word in tokenize(text) if word in words.index][:length]
        ids[row, : len(known)] = known
    return ids


class TextLSTM(nn.Module):
    """The mean of an LSTM's outputs over a text's words. The word vectors stay fixed."""

    def __init__(self, words: WordVectors, *, layers: int = 2, bidirectional: bool = True) -> None:
        super().__init__()
        table = np.vstack([np.zeros((1, words.matrix.shape[1]), np.float32), words.matrix])
        self.table: Tensor
        self.register_buffer("table", torch.tensor(table), persistent=False)
        hidden = WIDTH // 2 if bidirectional else WIDTH
        self.lstm = nn.LSTM(table.shape[1], hidden, layers, batch_first=True, bidirectional=bidirectional)

    @classmethod
    def of_kind(cls, words: WordVectors, reader: Reader) -> "TextLSTM":
        """Return influence-gcn's two-layer BiLSTM or joint-gcn's one-layer LSTM."""
        return cls(words) if reader == "bilstm" else cls(words, layers=1, bidirectional=False)

    def forward(self, ids: Tensor) -> Tensor:
        is_word = (ids > 0).unsqueeze(-1)
        outputs, _ = self.lstm(self.table[ids])
        return (outputs * is_word).sum(dim=1) / is_word.sum(dim=1).clamp(min=1)
