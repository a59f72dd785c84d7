"""DeepWalk and node2vec: skip-gram vectors of random walks on a weighted graph.

The walks are made here because torch-geometric's ignore weights, and a cosponsor graph, in which
nearly every pair has an edge, is nothing but its weights.
"""

import numpy as np

WALKS_PER_NODE = 10
WALK_LENGTH = 40


def random_walks(graph: np.ndarray, p: float, q: float, random: np.random.Generator) -> np.ndarray:
    """Return walks, a row each, from every node that has an edge. With p = q = 1 they are DeepWalk's.

    A step's chance is the edge's weight, times 1/p if it goes straight back and 1/q if it leads to
    a node that the previous one has no edge to.
    """
    source, target = np.nonzero(graph)
    # Node i's edges divide the interval from i to i + 1 by weight, so one search picks an edge for every walk.
    ends = source + (np.cumsum(graph, axis=1)[source, target] / graph.sum(axis=1)[source]).clip(max=1)
    last_edge = np.searchsorted(source, np.arange(len(graph)), side="right") - 1
    walks = np.zeros((WALKS_PER_NODE * len(np.unique(source)), WALK_LENGTH), np.int64)
    walks[:, 0] = random.permutation(np.repeat(np.unique(source), WALKS_PER_NODE))
    for step in range(1, WALK_LENGTH):
        waiting = np.arange(len(walks))
        # This is rejection sampling: a step is proposed by its weight alone, and accepted by its bias.
        while len(waiting):
            here = walks[waiting, step - 1]
            edge = np.searchsorted(ends, here + random.random(len(waiting)), side="right")
            walks[waiting, step] = proposed = target[np.minimum(edge, last_edge[here])]
            if step == 1:
                break
            before = walks[waiting, step - 2]
            bias = np.select([proposed == before, graph[before, proposed] > 0], [1 / p, 1.0], 1 / q)
            waiting = waiting[random.random(len(waiting)) * max(1 / p, 1, 1 / q) >= bias]
    return walks


def walk_vectors(graph: np.ndarray, width: int, p: float, q: float, seed: int) -> np.ndarray:
    """Return a vector for each node; one with no edges gets zeros."""
    from gensim.models import Word2Vec

    vectors = np.zeros((len(graph), width), np.float32)
    if graph.any():
        walks = random_walks(graph, p, q, np.random.default_rng(seed)).tolist()
        # One worker, since more would make the result depend on thread timing.
        model = Word2Vec(walks, vector_size=width, sg=1, min_count=1, sample=0, epochs=1, workers=1, seed=seed)
        vectors[model.wv.index_to_key] = model.wv.vectors
    return vectors
