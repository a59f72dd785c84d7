"""The stages between a corpus and a forecast, one at a time."""

from __future__ import annotations

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from rollcall_cli import options as opt
from rollcall_cli.api.base import Base, command
from rollcall_cli.api.frames import PathLike, Table
from rollcall_cli.api.results import StageResult
from rollcall_cli.models.catalog import Model, name_of
from rollcall_cli.stages.plan import make_options
from rollcall_cli.stages.unused_options import warn_of_ignored

if TYPE_CHECKING:
    import polars as pl


@dataclass(repr=False)
class Trained(StageResult):
    @property
    def table(self) -> pl.DataFrame:
        """A network's loss by epoch, or the features that the forecaster leans on. Empty for other models."""
        import polars as pl

        return pl.DataFrame(self.summary.get("losses") or self.summary.get("importance"))


class Modelling(Base):
    @command
    def split(
        self,
        *,
        test_year: int | None = None,
        train_years: int | None = None,
        train_start: str | dt.date | None = None,
        test_start: str | dt.date | None = None,
        test_end: str | dt.date | None = None,
        chamber: str | None = None,
        select: opt.Selection | None = None,
        information: opt.Information | None = None,
        text: opt.TextVersion | None = None,
        seed: int | None = None,
        force: bool = False,
    ) -> StageResult:
        """Choose the training and test periods, and with them what a model may know."""
        return self._stage("split", locals(), StageResult, force=force)

    @command
    def influence(
        self, *, n: float | None = None, k: float | None = None, source: Table | None = None, force: bool = False
    ) -> StageResult:
        """Join the members who vote alike. Despite the name, it measures agreement."""
        return self._stage("influence", locals(), StageResult, force=force)

    @command
    def embed_bills(
        self,
        *,
        vectors: PathLike | None = None,
        width: int | None = None,
        keywords: int | None = None,
        tfidf: bool | None = None,
        preset: opt.Preset | None = None,
        seed: int | None = None,
        source: Table | None = None,
        force: bool = False,
    ) -> StageResult:
        """Find each bill's keywords and make a vector of them."""
        return self._stage("embed-bills", locals(), StageResult, force=force, preset=preset)

    @command
    def similarity(
        self,
        *,
        neighbors: int | None = None,
        center: bool | None = None,
        preset: opt.Preset | None = None,
        source: Table | None = None,
        force: bool = False,
    ) -> StageResult:
        """Join each bill to the training bills most like it."""
        return self._stage("similarity", locals(), StageResult, force=force, preset=preset)

    @command
    def train(
        self,
        *,
        model: str | Model | None = None,
        preset: opt.Preset | None = None,
        encoder: PathLike | None = None,
        learning_rate: float | None = None,
        epochs: int | None = None,
        patience: int | None = None,
        margin: float | None = None,
        tokens: int | None = None,
        heavy_self_loops: bool | None = None,
        standardize: bool | None = None,
        weight_triplets: bool | None = None,
        orient: bool | None = None,
        context: bool | None = None,
        place_newcomers: bool | None = None,
        graph: opt.MemberGraph | None = None,
        reader: opt.Reader | None = None,
        without: Sequence[str] | None = None,
        graph_model: bool | None = None,
        seed: int | None = None,
        device: opt.Device | None = None,
        force: bool = False,
    ) -> Trained:
        """Fit a vote model on the training period."""
        given = self._given(locals())
        own = None if isinstance(model, str) else model
        if own is not None:
            given["model"] = name_of(own)
        warn_of_ignored(make_options("train", given), {"train": given}, self.reporter)
        return self._stage("train", given | {"own": own}, Trained, force=force, preset=preset)

    @command
    def rank(self, *, known: Table | None = None, source: Table | None = None, force: bool = False) -> StageResult:
        """Order the seated members by their preference for each test bill."""
        return self._stage("rank", locals(), StageResult, force=force)

    @command
    def ratio(
        self,
        *,
        loss: Literal["l1", "mse"] | None = None,
        variant: opt.RatioVariant | None = None,
        oracle: bool = False,
        learning_rate: float | None = None,
        epochs: int | None = None,
        patience: int | None = None,
        preset: opt.Preset | None = None,
        seed: int | None = None,
        device: opt.Device | None = None,
        known: Table | None = None,
        source: Table | None = None,
        force: bool = False,
    ) -> StageResult:
        """Predict each test roll call's shares of yea, nay and not voting. Follows the preset of `train`."""
        given = self._given(locals())
        result = self._stage("ratio", given, StageResult, force=force, preset=preset or self._trained_preset())
        if trained := self.workspace.ancestors(result.artifact).get("train"):
            train = make_options("train", {"model": trained.parameters["model"]})
            warn_of_ignored(train, {"ratio": given}, self.reporter)
        return result
