"""Print the seconds that one epoch of `train` takes: python epoch.py WORKSPACE ours|textbook"""

import random
import sys
import time
from pathlib import Path

import numpy as np
import torch

from rollcall_cli.data.vocabulary import NAY, NOT_VOTING, YEA
from rollcall_cli.devices import seed_torch
from rollcall_cli.options import LEARNED, TrainOptions
from rollcall_cli.papers.influence_gcn import BATCH, TRIPLETS_PER_BILL, PreferenceNetwork, fit_preferences
from rollcall_cli.papers.neural import layers
from rollcall_cli.papers.neural.members import member_attributes
from rollcall_cli.progress import SILENT
from rollcall_cli.stages.common.model_inputs import load_inputs
from rollcall_cli.text.tokens import tokenize
from rollcall_cli.workspace.engine import require
from rollcall_cli.workspace.workspace import Workspace

EPOCHS = 3
CPU = torch.device("cpu")


def textbook_epoch(network: PreferenceNetwork, rows: np.ndarray, choices: np.ndarray) -> None:
    """The same batches and number of triplets, each drawn in Python."""
    optimizer = torch.optim.Adam(network.parameters())
    for batch in np.array_split(rows, max(len(rows) // BATCH, 8)):
        drawn = []
        for place, row in enumerate(batch):
            sides = [s for c in (YEA, NOT_VOTING, NAY) if (s := np.flatnonzero(choices[row] == c).tolist())]
            for _ in range(TRIPLETS_PER_BILL * (len(sides) > 1)):
                first, second = sorted(random.sample(range(len(sides)), 2))
                drawn.append((place, random.choice(sides[first]), random.choice(sides[second])))
        bill, positive, negative = torch.tensor(drawn).T
        preference = network(torch.tensor(batch))
        optimizer.zero_grad()
        torch.relu(0.5 - preference[bill, positive] + preference[bill, negative]).mean().backward()
        optimizer.step()


def main(root: str, way: str) -> None:
    workspace = Workspace(Path(root))
    inputs = load_inputs({stage: require(workspace, stage) for stage in ("split", "influence", "embed-bills")})
    view, tokens = inputs.view, TrainOptions.tokens
    if way == "textbook":
        layers._DENSE_ABOVE = 1  # so that the graph goes through the sparse GCNConv
        tokens = max(len(tokenize(text)) for text in view.agenda["text"].gather(view.training))
    options = TrainOptions(epochs=EPOCHS, patience=EPOCHS, reader="bilstm", tokens=tokens)
    seed_torch(0)
    attributes, _ = member_attributes(view, LEARNED, standardize=True, device="cpu")
    network = PreferenceNetwork(inputs, attributes, inputs.influence, options, CPU)
    torch.optim.Adam(network.parameters())  # the first optimizer of a process spends seconds on imports
    started = time.perf_counter()
    if way == "textbook":
        for _ in range(EPOCHS):
            textbook_epoch(network, view.rows("train"), view.choices)
    else:
        fit_preferences(network, view, options, CPU, SILENT)
    print((time.perf_counter() - started) / EPOCHS)


if __name__ == "__main__":
    main(*sys.argv[1:])
