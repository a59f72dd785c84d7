"""The BERT baseline: members vote on a new bill as they did on the training bills most like it."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from rollcall_cli.data.view import View, class_shares
from rollcall_cli.data.vocabulary import CLASSES
from rollcall_cli.graphs.similarity import centered, nearest
from rollcall_cli.models.ballot_model import BallotModel
from rollcall_cli.models.protocol import Fit, Inputs
from rollcall_cli.options import LEARNED, TransferSettings
from rollcall_cli.progress import Reporter
from rollcall_cli.text.encoders import Encoder, load_encoder

_NEIGHBORS = (1, 3, 5, 10, 20, 40)
# The chamber's mean shares count this much beside the cosines. A bill with no text gets only those shares.
_PRIOR_WEIGHT = 0.1
_REMEDY = f"`--encoder {LEARNED}` compares the bills' keyword vectors and needs no download."

# Vectors are cached by encoder, device and text, since neighbouring windows of a backtest share most bills.
_encoded: dict[tuple[str, str, str], np.ndarray] = {}


class SimilarityTransfer(BallotModel):
    def fit(self, inputs: Inputs, options: TransferSettings, reporter: Reporter) -> Fit:
        view = inputs.view
        vectors, environment = _bill_vectors(inputs, options, reporter)
        vectors, ballots = centered(vectors, view.training), _ballots(view)
        checked = view.rows("validation") if len(view.rows("validation")) else view.training

        def hits(neighbors: int) -> int:
            predicted = _carried_over(view, vectors, ballots, checked, neighbors).argmax(axis=-1)
            return int((predicted == view.choices[checked]).sum())

        neighbors = max(_NEIGHBORS, key=hits)
        return Fit({"text_vectors": vectors}, {"neighbors": neighbors}, {"neighbors": neighbors}, environment)

    def chances(self, view: View, fit: Fit) -> np.ndarray:
        return _carried_over(view, fit.arrays["text_vectors"], _ballots(view), view.test, fit.facts["neighbors"])


def _bill_vectors(inputs: Inputs, options: TransferSettings, reporter: Reporter) -> tuple[np.ndarray, dict[str, str]]:
    if options.encoder == LEARNED:
        assert inputs.bill_vectors is not None
        reporter.warn(f"With --encoder {LEARNED} there is no BERT: bills are compared by their keyword vectors.")
        return inputs.bill_vectors, {"device": "cpu", "encoder": LEARNED}

    from rollcall_cli.devices import choose_device, describe_device

    view, device = inputs.view, choose_device(options.device)
    encoder = load_encoder(options.encoder, device.type, _REMEDY)
    rows = np.concatenate([view.training, view.test])
    texts = [" ".join(text.split()[: options.tokens]) for text in view.agenda["text"].gather(rows)]
    reporter.note(f"Encoding bills with {options.encoder}…")
    found = _first_token_vectors(encoder, f"{options.encoder} on {device}", texts)
    vectors = np.zeros((view.agenda.height, found.shape[1]), np.float32)
    vectors[rows] = found * np.array([bool(text) for text in texts])[:, None]
    return vectors, {
        "device": describe_device(device),
        "encoder": options.encoder,
        "encoder_revision": encoder.revision,
    }


def _first_token_vectors(encoder: Encoder, name: str, texts: Sequence[str]) -> np.ndarray:
    """Return each text's [CLS] vector."""
    if new := [text for text in dict.fromkeys(texts) if (name, encoder.revision, text) not in _encoded]:
        _encoded.update(zip([(name, encoder.revision, text) for text in new], encoder.encode(new, "cls"), strict=True))
    return np.stack([_encoded[name, encoder.revision, text] for text in texts])


def _ballots(view: View) -> np.ndarray:
    """Return the training ballots one-hot. Whoever was not seated is given their party's shares, or the chamber's."""
    choices = view.choices[view.training]
    ballots = (choices[..., None] == np.arange(len(CLASSES))).astype(np.float32)
    chamber = class_shares(choices)
    for party in np.unique(view.usual_party):
        shares = class_shares(np.where(view.party[view.training] == party, choices, -1))
        shares = np.where(shares.any(axis=1, keepdims=True), shares, chamber)
        row, member = np.nonzero((choices < 0) & (view.usual_party == party))
        ballots[row, member] = shares[row]
    return ballots


def _carried_over(view: View, vectors: np.ndarray, ballots: np.ndarray, rows: np.ndarray, neighbors: int) -> np.ndarray:
    """Return, for each of `rows`, the mean of its nearest training bills' ballots weighted by cosine."""
    edges = nearest(vectors, rows, view.training, neighbors, view.measure)
    places = (np.searchsorted(rows, edges.source), np.searchsorted(view.training, edges.target))
    weights = sparse.csr_array((edges.weight, places), shape=(len(rows), len(ballots)))
    totals = (weights @ ballots.reshape(len(ballots), -1)).reshape(len(rows), -1, len(CLASSES))
    totals += _PRIOR_WEIGHT * (class_shares(view.choices[view.training]).mean(axis=0) + 1e-3)
    return totals / totals.sum(axis=-1, keepdims=True)
