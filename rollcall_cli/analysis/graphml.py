"""The influence graph as GraphML, for Gephi, igraph and networkx."""

import re
from pathlib import Path
from typing import Any

import networkx as nx

from rollcall_cli.analysis.analyze import Analysis
from rollcall_cli.workspace.outputs import output_file

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_OF_MEMBER = ("name", "party", "state", "ideal_point", "deviation", "deviation_yea_nay")


def write_graphml(analysis: Analysis, path: Path) -> dict[str, int]:
    """Write the training period's members and their edges, and return how many there are."""
    artifact = analysis.artifacts["influence"]
    made = artifact.parameters
    origin = {"source": Path(made["source"]).name} if made["source"] else {"n": made["n"], "k": made["k"]}
    graph = nx.Graph(synthetic=analysis.scope()["synthetic"], **origin)
    for member in analysis.members.filter(analysis.view.veteran).iter_rows(named=True):
        known = {key: _clean(member[key]) for key in _OF_MEMBER if member[key] is not None}
        graph.add_node(_clean(member["member_id"]), label=known["name"], **known)
    for edge in artifact.table("edges").iter_rows(named=True):
        graph.add_edge(_clean(edge.pop("member_a")), _clean(edge.pop("member_b")), **edge)
    with output_file(path) as partial, partial.open("wb") as file:
        nx.write_graphml(graph, file, named_key_ids=True)
    return {"nodes": graph.number_of_nodes(), "edges": graph.number_of_edges()}


def _clean(value: Any) -> Any:
    return _NOT_IN_XML.sub(" ", value) if isinstance(value, str) else value
