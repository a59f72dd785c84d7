"""The keyword co-occurrence graph over bills. Like the similarity graph, its edges lead only to training bills."""

from collections.abc import Sequence

import numpy as np
from sklearn.preprocessing import MultiLabelBinarizer

from rollcall_cli.graphs.similarity import Edges


def shared_keywords(
    keywords: Sequence[Sequence[str]], rows: np.ndarray, training: np.ndarray, measure: np.ndarray
) -> Edges:
    """Join each of `rows` to the `training` rows on other measures, by the number of keywords they share."""
    marks = MultiLabelBinarizer(sparse_output=True).fit_transform(keywords)
    shared = (marks[rows] @ marks[training].T).tocoo()
    source, target = rows[shared.row], training[shared.col]
    order = np.lexsort((target, source))
    order = order[measure[source[order]] != measure[target[order]]]
    return Edges(source[order], target[order], shared.data[order].astype(np.float32))
