"""Running several stages: each is built when a later one first asks for it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from rollcall_cli.models.catalog import OWN
from rollcall_cli.progress import SILENT, Reporter
from rollcall_cli.stages.plan import Plan
from rollcall_cli.stages.registry import CHAIN
from rollcall_cli.stages.remembered import last_options, stage_options
from rollcall_cli.stages.runner import build
from rollcall_cli.workspace.artifact import Artifact, DamagedError
from rollcall_cli.workspace.engine import Outcome, require, stale_because
from rollcall_cli.workspace.workspace import Workspace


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


@dataclass(frozen=True)
class RunChoices:
    """Which stages `run` visits and with what options, given a plan and what the workspace last ran with."""

    workspace: Workspace
    plan: Plan

    def wanted(self) -> list[str]:
        """Return the stages to bring up to date. Each also brings the stages that it needs."""
        return [s for s in CHAIN if s == "evaluate" or self.workspace.has_current(s) or self.plan.values.get(s)]

    def options(self, stage: str, reporter: Reporter = SILENT) -> Any:
        given = self.plan.values.get(stage, {})
        if self._only_refreshes(stage):
            last = last_options(self.workspace, stage)
            # A swapped table is read again with all that it was read with. True shares stay true shares.
            given = {name: value for name, value in last.items() if "source" in last or name == "oracle"} | dict(given)
        return stage_options(self.workspace, stage, given, self.plan.preset, reporter)

    def keeps_users_own(self, stage: str) -> bool:
        """Whether the stage holds a user's own table or model, and the plan does not ask to replace it."""
        last = last_options(self.workspace, stage)
        return self._only_refreshes(stage) and ("source" in last or last.get("model", "").endswith(OWN))

    def _only_refreshes(self, stage: str) -> bool:
        """Whether the plan asks nothing new of a stage, so that a table which came by `--from` stays in its place."""
        asked = set(self.plan.values.get(stage, ())) - {"seed", "device"}
        new_model = stage in ("rank", "ratio") and "model" in self.plan.values.get("train", ())
        return not (asked or new_model or self.plan.preset or stage == "evaluate")


class CurrentChain(Chain):
    """Brings the current artifacts up to date, with the options that `stage_options` gives."""

    def __init__(self, workspace: Workspace, plan: Plan, reporter: Reporter, done: Callable[[Outcome], None]) -> None:
        super().__init__(workspace, require(workspace, "ingest"), plan, reporter)
        self.choices, self.done = RunChoices(workspace, plan), done

    def run(self) -> Outcome:
        """Make what `evaluate` needs, and refresh any other stage of the chain that has been run or set."""
        for stage in CHAIN:
            if self.workspace.has_current(stage) and not last_options(self.workspace, stage) and self._damaged(stage):
                self.reporter.warn(
                    f"The {stage} artifact is damaged and its options are lost: any not given take their default."
                )
        for stage in self.choices.wanted():
            self.get(stage)
        return self.outcomes["evaluate"]

    def _make(self, stage: str) -> Outcome:
        outcome = self._users_own(stage) or self._build(stage, self.choices.options(stage, self.reporter))
        self.workspace.make_current(outcome.artifact)
        self.done(outcome)
        return outcome

    def _damaged(self, stage: str) -> bool:
        try:
            self.workspace.current(stage)
        except DamagedError:
            return True
        return False

    def _users_own(self, stage: str) -> Outcome | None:
        """Return a user's own table or model while it is fresh. Its file may be gone, and its object always is."""
        if self.choices.keeps_users_own(stage):
            self.get("split")
            with suppress(DamagedError):
                if (artifact := self.workspace.current(stage)) and not stale_because(self.workspace, artifact):
                    artifact.verify()
                    return Outcome(artifact, reused=True)
        return None
