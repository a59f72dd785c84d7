"""The vote models by name. Imports none of them, so the CLI can list them."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from rollcall_cli import options as opt
from rollcall_cli import plugins
from rollcall_cli.errors import UsageError

if TYPE_CHECKING:
    import polars as pl


class Model(Protocol):
    """A model of your own. Both methods get a polars frame with a row for each seated member of each roll call."""

    def fit(self, ballots: pl.DataFrame, /) -> Any:
        """Learn from the training period. The column `choice` is yea, nay or not_voting."""

    def probabilities(self, ballots: pl.DataFrame, /) -> Any:
        """Return for each row the chance of a yea, or the three chances of yea, nay and not voting."""


@dataclass(frozen=True)
class ModelEntry:
    location: str  # It is written as module:attribute, under rollcall_cli.
    description: str
    trains_on: tuple[str, ...] = ()  # `train` reads these stages besides `split`.
    ratio_on: tuple[str, ...] = ()  # `ratio` reads these stages besides `train`.
    live: bool = False  # A live model learns from roll calls held earlier in the test period.
    settings: type = opt.TrainOptions  # The model reads only those of `train`'s options that this class has.


_EMBEDDED = ("embed-bills",)
MODELS: dict[str, ModelEntry] = {
    "influence-gcn": ModelEntry(
        "papers.influence_gcn:InfluenceGCN",
        "A graph network on who votes alike, and a BiLSTM on the bill's text",
        trains_on=("influence", "embed-bills"),
        ratio_on=("similarity",),
        settings=opt.InfluenceGCNSettings,
    ),
    "forecaster": ModelEntry(
        "forecaster.model:Forecaster",
        "Calibrated probabilities for every ballot; the model behind `predict`",
        trains_on=("influence", "embed-bills", "similarity"),
        live=True,
        settings=opt.ForecasterSettings,
    ),
    "joint-gcn": ModelEntry(
        "papers.joint_gcn:JointGCN",
        "A graph network on who cosponsors with whom, and an LSTM on the bill's text",
        trains_on=_EMBEDDED,
        ratio_on=("similarity",),
        settings=opt.JointGCNSettings,
    ),
    "ideal-points": ModelEntry("papers.spatial:IdealPoints", "Ideal points, which read no bill", settings=opt.Settings),
    "text-ideal-points": ModelEntry(
        "papers.spatial:TextIdealPoints", "Ideal points, with bills placed by text", settings=opt.Settings
    ),
    "bert-transfer": ModelEntry(
        "papers.transfer:SimilarityTransfer",
        "Votes carried over from similar bills",
        _EMBEDDED,
        settings=opt.TransferSettings,
    ),
    **{
        f"lstm-{name}": ModelEntry(
            f"papers.lstm_baselines:{model}",
            f"An MLP on an LSTM's bill vector and {members}",
            _EMBEDDED,
            settings=settings,
        )
        for name, model, members, settings in (
            ("mlp", "LSTMWithMLP", "learned member embeddings", opt.LSTMSettings),
            ("party", "LSTMWithParty", "the party alone", opt.LSTMSettings),
            ("deepwalk", "LSTMWithDeepWalk", "DeepWalk vectors of the cosponsor graph", opt.WalkSettings),
            ("node2vec", "LSTMWithNode2vec", "node2vec vectors of the cosponsor graph", opt.WalkSettings),
            ("gcn", "LSTMWithGCN", "a GCN on the cosponsor graph", opt.GCNSettings),
        )
    },
    "always-yea": ModelEntry("models.baselines:AlwaysYea", "Everyone votes yea", settings=opt.Settings),
    "party-rule": ModelEntry(
        "models.baselines:PartyRule", "A fixed rule on party, motion and sponsor", settings=opt.Settings
    ),
}
OUTSIDE = ModelEntry("models.own:StoredForecasts", "An object passed from Python, or a plug-in", settings=opt.Settings)
OWN = " (your own)"  # This ends the name of an object that was passed from Python.

# The forecaster's groups of features, each of which `--without` can leave out.
FEATURE_GROUPS = ("text", "sponsors", "actions", "history", "influence", "cosponsorship", "careers")


def entry(name: str) -> ModelEntry:
    if name in MODELS:
        return MODELS[name]
    installed = plugins.plugins(plugins.MODELS)
    if name.endswith(OWN) or name in installed.loaded:
        return OUTSIDE
    known = ", ".join(MODELS | installed.loaded)
    raise UsageError(installed.failures.get(name, f"There is no model {name!r}. Give --model one of: {known}."))


def name_of(model: object) -> str:
    """Name an object that was passed as a model, or refuse it."""
    name = (model if isinstance(model, type) else type(model)).__name__
    if not plugins.is_model(model):
        raise UsageError(f"{name} is not a model. Give a model's name, or an object with fit() and probabilities().")
    return name + OWN


def reads(options: opt.TrainOptions) -> tuple[str, ...]:
    """Return the stages that training with these options reads, besides `split`."""
    model = entry(options.model)
    graph = ("influence",) if options.graph == "influence" else ()
    return (*model.trains_on, *graph)
