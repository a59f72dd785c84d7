"""Members as inputs to a network: their id, state and party."""

import numpy as np
import polars as pl
import torch
from torch import Tensor, nn

from rollcall_cli.data.view import View, positions
from rollcall_cli.options import LEARNED
from rollcall_cli.papers.neural.context import one_hot
from rollcall_cli.papers.neural.training import floats, standardized
from rollcall_cli.text.encoders import load_encoder

_WIDTHS = (16, 8, 8)
_REMEDY = f"`--encoder {LEARNED}` learns member embeddings and needs no download."


def member_attributes(view: View, encoder: str, *, standardize: bool, device: str) -> tuple[list[np.ndarray], str]:
    """Return a matrix for each of id, state and party, and the encoder's revision.

    A learned embedding is a linear map of a one-hot vector, so both kinds feed the same network.
    """
    party = pl.Series(view.parties).gather(view.usual_party)
    attributes = [view.members["member_id"], view.members["state"].fill_null("unknown"), party]
    if encoder == LEARNED:
        known = [values.filter(view.veteran).unique().sort() for values in attributes]
        # The scale makes a default linear layer start with the spread of a usual embedding table.
        return [one_hot(positions(a, k), len(k)) * len(k) ** 0.5 for a, k in zip(attributes, known, strict=True)], ""
    loaded = load_encoder(encoder, device, _REMEDY)
    matrices = []
    for values in attributes:
        distinct = values.unique().sort()
        matrix = loaded.encode(distinct.to_list())[positions(values, distinct)]
        matrices.append(standardized(matrix, view.veteran) if standardize else matrix)
    return matrices, loaded.revision


class MemberEmbedding(nn.Module):
    """Embeds the id, the state and the party, each at its own width, and joins the three."""

    def __init__(self, attributes: list[np.ndarray], device: torch.device) -> None:
        super().__init__()
        self.attributes = [floats(matrix, device) for matrix in attributes]
        self.maps = nn.ModuleList(
            nn.Linear(matrix.shape[1], width) for matrix, width in zip(attributes, _WIDTHS, strict=True)
        )

    def forward(self) -> Tensor:
        return torch.cat([layer(matrix) for layer, matrix in zip(self.maps, self.attributes, strict=True)], dim=1)
