"""One seed's run of topic discovery, with the ablations and rivals that share its pretraining."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import torch
from scipy import sparse
from sklearn.decomposition import LatentDirichletAllocation

from rollcall_cli.papers.documents.options import TopicsOptions
from rollcall_cli.papers.documents.topics.autoencoder import Autoencoder, pretrain
from rollcall_cli.papers.documents.topics.baselines import clustering_network, embedded_clustering
from rollcall_cli.papers.documents.topics.centers import kmeans, merged_kmeans
from rollcall_cli.papers.documents.topics.fused_gcn import fit_fused, spreader
from rollcall_cli.papers.documents.topics.graph import propagation
from rollcall_cli.papers.documents.topics.inputs import Inputs
from rollcall_cli.progress import SILENT, Reporter

ALPHAS = (0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.0)


@dataclass(frozen=True)
class TopicModel:
    inputs: Inputs
    graph: sparse.csr_array
    options: TopicsOptions
    device: torch.device
    reporter: Reporter = SILENT

    @cached_property
    def _vectors(self) -> np.ndarray:
        """What the autoencoder reads. Without the bodies, that is the titles."""
        return self.inputs.titles if self.options.without == "bodies" else self.inputs.bodies

    @cached_property
    def _bodies(self) -> torch.Tensor:
        return self._tensor(self._vectors)

    @cached_property
    def _pretrained(self) -> Autoencoder:
        options = self.options
        return pretrain(self._bodies, options.widths, options.pretrain_epochs, options.seed, self.reporter)

    @cached_property
    def _code_clusters(self) -> np.ndarray:
        code = self._pretrained.encode(self._bodies)[-1].detach().cpu().numpy()
        return kmeans(code, self.options.clusters, self.options.seed)

    @cached_property
    def _merged_clusters(self) -> np.ndarray:
        return merged_kmeans(self._vectors, self.options.clusters, self.options.seed, self.reporter)

    def _tensor(self, vectors: np.ndarray) -> torch.Tensor:
        centered = vectors - vectors.mean(axis=0)
        return torch.tensor(centered / max(centered.std(), 1e-9), dtype=torch.float32, device=self.device)

    def memberships(self, alpha: float | None = None, *, use_graph: bool = True) -> np.ndarray:
        """Return U: a row a document, a column a topic."""
        options = self.options if alpha is None else replace(self.options, alpha=alpha)
        start = self._merged_clusters if options.start == "merged" else self._code_clusters
        if use_graph and options.without != "title-graph":
            matrix = propagation(self.graph, 0.5 if options.heavy_self_loops else None)
            first, spread = self._tensor(self.inputs.titles), spreader(matrix, self.device)
        else:
            first, spread = self._bodies, lambda values: values
        return fit_fused(first, self._bodies, spread, self._pretrained, start, options, self.reporter)

    def rivals(self) -> dict[str, Callable[[], np.ndarray]]:
        """Return the functions that give each rival's clusters. They are for a run with nothing left out."""
        clusters, seed = self.options.clusters, self.options.seed
        titles_alone = replace(self, options=replace(self.options, without="bodies"))
        lda = LatentDirichletAllocation(clusters, random_state=seed)
        deep = (self._bodies, self._pretrained, self._code_clusters, clusters, self.options.epochs)
        return {
            "without the title graph": lambda: self.memberships(use_graph=False).argmax(axis=1),
            "without the bodies": lambda: titles_alone.memberships().argmax(axis=1),
            "merged k-means": lambda: self._merged_clusters,
            "k-means": partial(kmeans, self._vectors, clusters, seed),
            "LDA": lambda: lda.fit_transform(self.inputs.counts).argmax(axis=1),
            "autoencoder + k-means": lambda: self._code_clusters,
            "DEC": partial(embedded_clustering, *deep, reconstruct=False),
            "IDEC": partial(embedded_clustering, *deep, reconstruct=True),
            "DCN": partial(clustering_network, *deep),
        }
