"""Showing each topic by its keywords and typical titles."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rollcall_cli.papers.documents.topics.inputs import Inputs

_KEYWORDS, _IN_LABEL, _TITLES = 8, 3, 3


def by_size(clusters: np.ndarray) -> np.ndarray:
    """Renumber the clusters from 1, largest first, leaving out the empty ones."""
    _, cluster, sizes = np.unique(clusters, return_inverse=True, return_counts=True)
    return np.argsort(np.argsort(-sizes, kind="stable"))[cluster] + 1


def describe_topics(topic: np.ndarray, inputs: Inputs, titles: Sequence[str]) -> list[dict[str, Any]]:
    """A keyword's mean TF-IDF in the topic most exceeds its mean elsewhere. Typical titles are most central."""
    totals = inputs.weights.sum(axis=0)
    topics = []
    for number in np.unique(topic):
        rows = np.flatnonzero(topic == number)
        inside = inputs.weights[rows].sum(axis=0)
        excess = inside / len(rows) - (totals - inside) / max(len(topic) - len(rows), 1)
        keywords = [inputs.terms[at] for at in np.argsort(-excess, kind="stable")[:_KEYWORDS] if inside[at] > 0]
        central = rows[np.argsort(-inputs.bodies[rows] @ inputs.bodies[rows].mean(axis=0), kind="stable")]
        topics.append(
            {
                "topic": int(number),
                "label": ", ".join(keywords[:_IN_LABEL]) or f"topic {number}",
                "documents": len(rows),
                "keywords": keywords,
                "titles": list(dict.fromkeys(titles[row] for row in central))[:_TITLES],
            }
        )
    return topics
