"""joint-gcn: learned member embeddings on the cosponsor graph, and preference by distance."""

import numpy as np
import torch
from torch import Tensor, nn

from rollcall_cli.options import LEARNED, InfluenceGCNSettings, MemberGraph, Reader
from rollcall_cli.papers.influence_gcn import InfluenceGCN, PreferenceNetwork


class DistanceNetwork(PreferenceNetwork):
    """Members and bills in one space, where preference is minus the squared distance."""

    activation = staticmethod(torch.relu)

    def members(self) -> Tensor:
        return self.gcn(self.embedding(), self.graph)

    def oriented(self, bills: Tensor, rows: Tensor, members: Tensor) -> Tensor:
        """Mirror a bill in the plane halfway between the two sides when the other one governs."""
        axis = nn.functional.normalize(self.contrast @ members, dim=0)
        halfway = self.contrast.abs() @ members / 2
        return bills - 2 * (self.turned[rows] * ((bills - halfway) @ axis))[:, None] * axis

    def forward(self, rows: Tensor) -> Tensor:
        members = self.members()
        bills = self.oriented(self.bills(rows), rows, members)
        # A bill's own length is the same for every member, so it drops out of each triplet.
        return 2 * bills @ members.T - members.square().sum(dim=1)


class JointGCN(InfluenceGCN):
    network = DistanceNetwork
    graph: MemberGraph = "cosponsorship"
    reader: Reader = "lstm"

    def encoder(self, options: InfluenceGCNSettings) -> str:
        return LEARNED

    def preference(self, bills: np.ndarray, members: np.ndarray) -> np.ndarray:
        bills, members = bills.astype(np.float64), members.astype(np.float64)
        return 2 * bills @ members.T - (members**2).sum(axis=1) - (bills**2).sum(axis=1, keepdims=True)

    def centres(self, in_party: np.ndarray, members: np.ndarray) -> np.ndarray:
        return in_party @ members / np.maximum(in_party.sum(axis=1, keepdims=True), 1)
