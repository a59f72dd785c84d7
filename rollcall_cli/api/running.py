"""The whole chain in one call."""

from __future__ import annotations

import datetime as dt
from collections.abc import Callable
from typing import Unpack

from rollcall_cli import options as opt
from rollcall_cli.api.arguments import ChainArguments
from rollcall_cli.api.base import command
from rollcall_cli.api.frames import PathLike
from rollcall_cli.api.ingesting import Ingesting, Sources
from rollcall_cli.api.results import StageResult
from rollcall_cli.api.scoring import Evaluation
from rollcall_cli.errors import RollcallError
from rollcall_cli.models.catalog import Model
from rollcall_cli.sample import SAMPLE_DIR, SYNTHETIC
from rollcall_cli.stages.chain import CurrentChain
from rollcall_cli.stages.common.provenance import is_sample
from rollcall_cli.stages.plan import Plan
from rollcall_cli.stages.unused_options import warn_of_ignored
from rollcall_cli.workspace.engine import Outcome


class Running(Ingesting):
    @command
    def run(
        self,
        paths: Sources | None = None,
        *,
        test_year: int | None = None,
        train_start: str | dt.date | None = None,
        test_start: str | dt.date | None = None,
        test_end: str | dt.date | None = None,
        **shared: Unpack[ChainArguments],
    ) -> Evaluation:
        """Run every stage that is missing or stale. Each keeps its last options unless you give others."""
        plan = self._plan({**locals(), **shared}, warn=False)
        if paths is not None:
            self._ingest_first(paths, shared["chamber"])
        chain = self._chain(plan)
        warn_of_ignored(chain.options("train"), plan.values, self.reporter)
        return _scores(chain.run())

    @command
    def demo(
        self,
        *,
        model: str | Model | None = None,
        encoder: PathLike = opt.LEARNED,
        seed: int | None = None,
        device: opt.Device | None = None,
        each: Callable[[StageResult], None] | None = None,
    ) -> Evaluation:
        """Run the whole chain on a tiny synthetic legislature that ships with rollcall.

        `each` is called with each stage's result as it ends.
        """
        plan = self._plan(locals(), warn=encoder != opt.LEARNED)
        if (corpus := self.workspace.current("ingest")) and not is_sample(corpus):
            raise RollcallError(f"{self.root} holds another corpus. Give the demo a new folder with --workspace.")
        self.reporter.warn(SYNTHETIC)
        self._ingest_first(SAMPLE_DIR)
        result = _scores(self._chain(plan, each).run())
        result.summary = result.summary | {"synthetic": True, "workspace": str(self.root)}
        return result

    def _chain(self, plan: Plan, each: Callable[[StageResult], None] | None = None) -> CurrentChain:
        def done(outcome: Outcome) -> None:
            self._announce(outcome)
            if each:
                each(StageResult(outcome.artifact.summary, outcome.artifact, outcome.reused))

        return CurrentChain(self.workspace, plan, self.reporter, done)


def _scores(outcome: Outcome) -> Evaluation:
    return Evaluation(outcome.artifact.summary, outcome.artifact, outcome.reused)
