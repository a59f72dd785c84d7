"""`network`: the blocs in the influence graph, and who is central to it or bridges it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import networkx as nx
import numpy as np
import polars as pl

from rollcall_cli.analysis.floor import last_party
from rollcall_cli.data.view import View
from rollcall_cli.evaluation.analyses.record import share
from rollcall_cli.graphs.influence import agreement_counts

CAUTION = "This is agreement, and no proof of influence: two members can vote alike without either swaying the other."
_CLOSEST = 8  # The blocs are found on each member's ties to this many closest colleagues.
_TRIES = 5  # Louvain's result depends on the order in which it takes the members, so the best of several is kept.
# A member is ranked who served for this share of the longest service, as a brief overlap can agree perfectly by chance.
_ENOUGH_SERVICE = 0.25
# A ranked member also needs this share of the median number of neighbours. Someone who is mostly absent has only a few
# stray edges.
_ENOUGH_NEIGHBORS = 0.1
_LEAST_LISTED = 0.01  # A member with less of their weight in other camps is no bridge, even if nobody has more.
_NAMED = 3  # A bloc is described by this many typical members.


@dataclass(frozen=True)
class Network:
    """The members of the training period. Each matrix has a row and a column for each of them."""

    seats: pl.DataFrame  # Its columns are member_id, name, party and state.
    weight: np.ndarray  # It is 0 where the graph has no edge.
    same: np.ndarray  # This counts the roll calls on which both made the same choice. Not voting is a choice.
    shared: np.ndarray  # This counts the roll calls held while both served.
    same_position: np.ndarray  # This and the next are the same two counts, over yeas and nays alone.
    both_voted: np.ndarray

    @classmethod
    def of(cls, view: View, edges: pl.DataFrame) -> "Network":
        weight = np.zeros((view.members.height,) * 2)
        first, second = view.columns(edges["member_a"]), view.columns(edges["member_b"])
        weight[first, second] = weight[second, first] = edges["weight"].to_numpy()
        kept = view.veteran | weight.any(axis=1)  # A swapped graph may join a newcomer of the test period.
        party = last_party(view.party[view.training])
        party_names = pl.Series("party", view.parties).gather(np.where(party >= 0, party, view.usual_party))
        choices = view.choices[view.training][:, kept]
        return cls(
            view.members.select("member_id", "name", party_names, "state").filter(kept),
            weight[np.ix_(kept, kept)],
            *(counts.astype(int) for counts in agreement_counts(choices)),
            *(counts.astype(int) for counts in agreement_counts(choices, positions_only=True)),
        )

    @property
    def is_unanimous(self) -> bool:
        return bool((self.same_position == self.both_voted).all())

    @cached_property
    def backbone(self) -> nx.Graph:
        """Join each member to the few neighbours whose edges are most like their own.

        Nearly every pair in a party is joined in the whole graph, so clustering that finds only the parties. Likeness
        is the cosine of two members' weights, over the colleagues who served with both.
        """
        weight = self.weight / self.weight.max()
        weight += np.diag(weight.max(axis=1))
        squares = weight**2 @ self._colleagues
        likeness = weight @ weight / np.sqrt(np.maximum(squares * squares.T, np.finfo(float).tiny))
        likeness *= self.weight > 0
        # Those who served only briefly are chosen last.
        closest = np.argsort(-likeness - (likeness > 0) * self._ranked, axis=1, kind="stable")[:, :_CLOSEST]
        graph = nx.empty_graph(len(weight))
        graph.add_edges_from((a, b) for a, row in enumerate(closest.tolist()) for b in row if likeness[a, b] > 0)
        return graph

    @cached_property
    def bloc(self) -> np.ndarray:
        """Each member's bloc, numbered from 1 by size; 0 for a member without edges."""
        tries = [nx.community.louvain_communities(self.backbone, seed=seed) for seed in range(_TRIES)]
        best = max(tries, key=lambda groups: nx.community.modularity(self.backbone, groups))
        bloc = np.zeros(len(self.weight), int)
        for number, group in enumerate(sorted(map(sorted, best), key=lambda group: (-len(group), group)), 1):
            bloc[group] = number
        return np.where(self.weight.any(axis=1), bloc, 0)

    @cached_property
    def camp(self) -> np.ndarray:
        """Each member's camp: Louvain's grouping of the blocs on all edges, which usually gives the two sides.

        Two blocs are as close as those of their members who served together. Otherwise a party whose members turn
        over would be cut into camps by when they served.
        """
        inside = self.bloc[:, None] == np.arange(self.bloc.max() + 1)
        sizes, served_together = inside.sum(axis=0), inside.T @ self._colleagues.astype(float) @ inside
        between = inside.T @ self.weight @ inside * np.outer(sizes, sizes) / np.maximum(served_together, 1)
        between -= np.diag(np.diag(between)) / 2  # networkx counts a loop at both of its ends
        camps = np.zeros(len(between), int)
        groups = [
            group for group in nx.community.louvain_communities(nx.from_numpy_array(between), seed=0) if group != {0}
        ]
        for number, group in enumerate(sorted(map(sorted, groups)), 1):
            camps[group] = number
        return camps[self.bloc] if len(groups) > 1 else self.bloc

    @cached_property
    def members(self) -> pl.DataFrame:
        """Centrality is the mean weight to one's colleagues, as a share of the highest.

        Bridging is the share of a member's weight that goes to other camps.
        """
        strength = self.weight.sum(axis=1)
        mean_weight = strength / np.maximum(self._colleagues.sum(axis=1) - 1, 1)
        elsewhere = (self.weight * (self.camp[:, None] != self.camp)).sum(axis=1)
        neighbors = (self.weight > 0).sum(axis=1)
        ranked = self._ranked & (neighbors > _ENOUGH_NEIGHBORS * np.median(neighbors))
        return self.seats.with_columns(
            bloc=pl.Series(self.bloc).replace(0, None),
            neighbors=neighbors,
            centrality=share(mean_weight, ranked * mean_weight.max(initial=0, where=ranked)),
            bridging=share(elsewhere, ranked * strength),
        )

    @cached_property
    def blocs(self) -> pl.DataFrame:
        """A row for each bloc, with its members from the most typical: those with most links inside it come first."""
        links = nx.to_numpy_array(self.backbone)
        members = self.members.with_columns(inside=(links * (self.bloc[:, None] == self.bloc)).sum(axis=1))
        rows = []
        for number in range(1, self.bloc.max() + 1):
            own = self.bloc == number
            listed = members.filter(own).sort("inside", descending=True, maintain_order=True)
            parties = listed.group_by("party").agg(members=pl.len()).sort("members", "party", descending=[True, False])
            same, shared = (
                np.triu(counts[np.ix_(own, own)], 1).sum() for counts in (self.same_position, self.both_voted)
            )
            rows.append(
                {
                    "bloc": number,
                    "camp": int(self.camp[own][0]),
                    "size": listed.height,
                    "parties": ", ".join(f"{party} {count}" for party, count in parties.iter_rows()),
                    "agreement_yea_nay": float(same / shared) if shared else None,
                    "typical": listed["name"].head(_NAMED).to_list(),
                    "members": listed["member_id"].to_list(),
                }
            )
        return pl.DataFrame(rows)

    def colleagues(self, index: int) -> pl.DataFrame:
        """Return everyone who served with a member or is joined to them, from the heaviest edge and closest record.

        Those who overlapped only briefly come last.
        """
        shared = self.shared[index]
        table = self.seats.with_columns(
            across=pl.col("party") != self.seats["party"][index],
            weight=self.weight[index],
            agreement=share(self.same[index], shared),
            agreement_yea_nay=share(self.same_position[index], self.both_voted[index]),
            shared=shared,
        )
        brief = pl.col("shared") < _ENOUGH_SERVICE * shared[index]
        others = table.filter(self._colleagues[index] & (np.arange(len(shared)) != index))
        return others.sort(brief, "weight", "agreement", descending=[False, True, True], maintain_order=True)

    def summary(self, top: int) -> dict[str, Any]:
        def most(column: str) -> list[dict[str, Any]]:
            ranked = self.members.filter(pl.col(column) >= _LEAST_LISTED).sort(
                column, descending=True, maintain_order=True
            )
            return ranked.head(top).to_dicts()

        groups = [np.flatnonzero(self.bloc == number).tolist() for number in np.unique(self.bloc)]
        return {
            "edges": int(np.count_nonzero(self.weight) // 2),
            "isolated": int((self.bloc == 0).sum()),
            "never_served_together": float(1 - self._colleagues.mean()),
            "modularity": nx.community.modularity(self.backbone, groups),
            "central": most("centrality"),
            "bridges": most("bridging"),
        }

    def drawn_links(self) -> list[tuple[int, int]]:
        """Return the backbone's links and the heaviest few between each two camps, which keep a picture whole."""
        graph = self.backbone.copy()
        for first, second in combinations(np.unique(self.camp[self.bloc > 0]), 2):
            between = self.weight * np.outer(self._ranked & (self.camp == first), self._ranked & (self.camp == second))
            heaviest = np.unravel_index(np.argsort(-between, axis=None)[:_CLOSEST], between.shape)
            graph.add_edges_from((int(a), int(b)) for a, b in zip(*heaviest, strict=True) if between[a, b] > 0)
        return list(graph.edges)

    @cached_property
    def _colleagues(self) -> np.ndarray:
        return (self.shared > 0) | (self.weight > 0) | np.eye(len(self.weight), dtype=bool)

    @cached_property
    def _ranked(self) -> np.ndarray:
        return np.diag(self.shared) >= _ENOUGH_SERVICE * self.shared.max()
