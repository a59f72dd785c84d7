"""Running several stages: each is built when a later one first asks for it."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from rollcall_cli.models.catalog import OWN, entry
from rollcall_cli.options import PAPER
from rollcall_cli.progress import SILENT, Reporter
from rollcall_cli.stages.plan import Plan, make_options
from rollcall_cli.stages.registry import CHAIN
from rollcall_cli.stages.runner import build
from rollcall_cli.workspace.artifact import Artifact, DamagedError
from rollcall_cli.workspace.engine import Outcome, require, stale_because
from rollcall_cli.workspace.references import pointers
from rollcall_cli.workspace.workspace import Workspace

# Choosing a period in one way drops what an earlier split chose in another.
_DISPLACED = {
    "test_year": ("train_start", "test_start", "test_end"),
    "test_start": ("train_start", "test_year", "test_end"),
    "test_end": ("test_year",),
    "train_years": ("train_start",),
    "train_start": ("train_years",),
}


class Chain:
    """Builds a plan's artifacts on one corpus, beside the current ones and without replacing them."""

    def __init__(self, workspace: Workspace, corpus: Artifact, plan: Plan, reporter: Reporter = SILENT) -> None:
        self.workspace, self.plan, self.reporter = workspace, plan, reporter
        self.outcomes = {"ingest": Outcome(corpus, reused=True)}

    def get(self, stage: str) -> Artifact:
        if stage not in self.outcomes:
            self.outcomes[stage] = self._make(stage)
        return self.outcomes[stage].artifact

    def _make(self, stage: str) -> Outcome:
        return self._build(stage, self.plan.options(stage))

    def _build(self, stage: str, options: object) -> Outcome:
        return build(self.workspace, stage, options, self.get, reporter=self.reporter, own=self.plan.own)


class CurrentChain(Chain):
    """Brings the current artifacts up to date. A stage keeps the options it last ran with."""

    def __init__(self, workspace: Workspace, plan: Plan, reporter: Reporter, done: Callable[[Outcome], None]) -> None:
        super().__init__(workspace, require(workspace, "ingest"), plan, reporter)
        self.done = done

    def run(self) -> Outcome:
        """Make what `evaluate` needs, and refresh any other stage of the chain that has been run or set."""
        for stage in CHAIN:
            try:
                self.workspace.current(stage)
            except DamagedError:
                if not self._salvaged(stage):
                    self.reporter.warn(
                        f"The {stage} artifact is damaged and its options are lost: any not given take their default."
                    )
        train = self.options("train")
        for stage in CHAIN:
            if self.workspace.has_current(stage) or self.plan.values.get(stage) or stage in entry(train.model).graph_on:
                self.get(stage)
        self.get("evaluate")
        return self.outcomes["evaluate"]

    def _make(self, stage: str) -> Outcome:
        outcome = self._keep(stage) or self._build(stage, self.options(stage))
        self.workspace.make_current(outcome.artifact)
        self.done(outcome)
        return outcome

    def _previous(self, stage: str) -> Artifact | None:
        with suppress(DamagedError):
            return self.workspace.current(stage)
        return None

    def _salvaged(self, stage: str) -> dict[str, Any]:
        """Return the options of a current artifact whose manifest is damaged, if its recipe can still be read."""
        version = pointers(self.workspace).get(stage)
        recipe = self.workspace.recipe(stage, version) if version else None
        return recipe.parameters if recipe else {}

    def _recomputes(self, stage: str) -> bool:
        """Whether the plan asks for the stage's own output, in place of a table that came by `--from`."""
        asked = set(self.plan.values.get(stage, ())) - {"seed", "device"}
        new_model = stage in ("rank", "ratio") and "model" in self.plan.values.get("train", ())
        return bool(asked) or new_model or stage == "evaluate"

    def _keep(self, stage: str) -> Outcome | None:
        """Keep a table that came by `--from` while it is fresh, even if its file has gone; so too a user's model."""
        previous = self._previous(stage)
        if not previous or self._recomputes(stage):
            return None
        if not previous.parameters.get("source") and not previous.parameters.get("model", "").endswith(OWN):
            return None
        self.get("split")
        if stale_because(self.workspace, previous) or not self.workspace.find(previous.manifest.recipe):
            return None
        return Outcome(previous, reused=True)

    def options(self, stage: str) -> Any:
        previous, given = self._previous(stage), self.plan.values.get(stage, {})
        kept = dict(previous.parameters if previous else self._salvaged(stage))
        preset = self.plan.preset
        if preset:
            kept = {name: value for name, value in kept.items() if name not in PAPER.get(stage, {})}
        elif stage in ("ratio", "evaluate") and not previous and (trained := self._previous("train")):
            preset = trained.parameters["preset"]
        if stage == "split":
            if "test_end" in given and kept.get("test_year"):
                kept["test_start"] = f"{kept['test_year']}-01-01"
            for name in given:
                kept |= dict.fromkeys(_DISPLACED.get(name, ()))
        kept.pop("against", None)  # that file was for one comparison
        if kept.pop("known", None) and "known" not in given and stage == "rank":
            self.reporter.warn("The last forecasts were told --known, and these are not. Give it again to keep it.")
        if self._recomputes(stage) and "source" not in given:
            kept.pop("source", None)
        return make_options(stage, kept | dict(given), preset)
