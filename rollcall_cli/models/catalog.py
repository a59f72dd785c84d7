"""The vote models by name. Imports none of them, so the CLI can list them."""

from dataclasses import dataclass

from rollcall_cli.errors import UsageError


@dataclass(frozen=True)
class ModelEntry:
    location: str  # module:attribute, under rollcall_cli.models
    description: str
    trains_on: tuple[str, ...] = ()  # stages that `train` reads besides `split`
    ratio_on: tuple[str, ...] = ()  # stages that `ratio` reads besides `train`
    live: bool = False  # learns from roll calls held earlier in the test period


MODELS: dict[str, ModelEntry] = {
    "influence-gcn": ModelEntry(
        "influence_gcn:InfluenceGCN",
        "Method A: a GCN on the agreement graph and a BiLSTM on the bill's text",
        trains_on=("influence", "embed-bills"),
        ratio_on=("similarity",),
    ),
    "forecaster": ModelEntry(
        "forecaster.model:Forecaster",
        "Calibrated probabilities for every ballot; the model behind `predict`",
        trains_on=("influence", "embed-bills", "similarity"),
        live=True,
    ),
    "joint-gcn": ModelEntry(
        "joint_gcn:JointGCN",
        "Method B: a GCN on the cosponsor graph and an LSTM on the bill's text",
        trains_on=("embed-bills",),
        ratio_on=("similarity",),
    ),
    "ideal-points": ModelEntry("spatial:IdealPoints", "Baseline: ideal points, which read no bill"),
    "text-ideal-points": ModelEntry("spatial:TextIdealPoints", "Baseline: ideal points, with bills placed by text"),
    "bert-transfer": ModelEntry(
        "transfer:SimilarityTransfer", "Baseline: votes carried over from similar bills", trains_on=("embed-bills",)
    ),
    **{
        f"lstm-{name}": ModelEntry(
            f"lstm_baselines:{model}", f"Baseline: an MLP on an LSTM's bill vector and {members}", ("embed-bills",)
        )
        for name, model, members in (
            ("mlp", "LSTMWithMLP", "learned member embeddings"),
            ("party", "LSTMWithParty", "the party alone"),
            ("deepwalk", "LSTMWithDeepWalk", "DeepWalk vectors of the cosponsor graph"),
            ("node2vec", "LSTMWithNode2vec", "node2vec vectors of the cosponsor graph"),
            ("gcn", "LSTMWithGCN", "a GCN on the cosponsor graph"),
        )
    },
    "always-yea": ModelEntry("baselines:AlwaysYea", "Baseline: everyone votes yea"),
    "party-rule": ModelEntry("baselines:PartyRule", "Baseline: a fixed rule on party, motion and sponsor"),
}


# The forecaster's groups of features, each of which `--without` can leave out.
FEATURE_GROUPS = ("text", "text-stages", "sponsors", "actions", "history", "influence", "cosponsorship")


def entry(name: str) -> ModelEntry:
    if name not in MODELS:
        raise UsageError(f"There is no model {name!r}. Give --model one of: {', '.join(MODELS)}.")
    return MODELS[name]
