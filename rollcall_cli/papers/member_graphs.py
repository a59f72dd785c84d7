"""Choosing the graph over members that a model reads."""

import numpy as np

from rollcall_cli.graphs.cosponsorship import cosponsorship
from rollcall_cli.models.protocol import Inputs
from rollcall_cli.options import MemberGraph
from rollcall_cli.progress import Reporter


def member_graph(inputs: Inputs, name: MemberGraph, reporter: Reporter) -> np.ndarray:
    """Return the graph's weights, member by member."""
    if name == "influence":
        assert inputs.influence is not None
        return inputs.influence
    if name == "none":
        return np.zeros((inputs.view.members.height,) * 2)
    graph = cosponsorship(inputs.view)
    if not graph.any():
        reporter.warn(
            "No two members signed a bill together in the training period, so the cosponsor graph has no edges. "
            "Ingest bills with their cosponsors, or train with --graph influence."
        )
    return graph
