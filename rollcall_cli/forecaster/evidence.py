"""Everything the forecaster's features are drawn from, for one set of roll calls."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import polars as pl
from scipy import sparse

from rollcall_cli.data.blocs import GOVERNING
from rollcall_cli.data.view import View
from rollcall_cli.forecaster import placement
from rollcall_cli.forecaster.government import Government
from rollcall_cli.forecaster.history import History
from rollcall_cli.forecaster.settings import ForecasterSettings
from rollcall_cli.forecaster.threads import in_parallel
from rollcall_cli.graphs.similarity import unit_rows
from rollcall_cli.models.protocol import Inputs, part
from rollcall_cli.text.terms import tfidf

Features = dict[str, np.ndarray]


@dataclass(frozen=True)
class Evidence:
    history: History
    rows: np.ndarray  # The roll calls to describe. Features have one row for each.
    inputs: Inputs
    settings: ForecasterSettings
    # For the whole agenda: the bill's words, the question's, the committees', and those of what is proposed.
    words: dict[str, sparse.csr_matrix]
    memory: Features  # Work on the training period alone, filled on first use.
    upcoming: bool  # The rows are votes not yet held, so they may all read the whole training period.

    @classmethod
    def of(
        cls,
        history: History,
        rows: np.ndarray,
        inputs: Inputs,
        settings: ForecasterSettings,
        memory: Features | None = None,
    ) -> "Evidence":
        """Give `memory` for votes not yet held. It may come filled from an earlier call on the same period."""
        view, if_read = history.view, pl.when("text" not in settings.without).then
        title = pl.concat_str("subject", "title", separator=". ", ignore_nulls=True)
        texts = view.agenda.select(
            "question",
            bill=if_read("text"),
            purpose=if_read(pl.when(pl.Series(history.on_amendment)).then("purpose").otherwise(title)),
            committee=if_read(pl.col("committees").list.join(", ")),
        )
        if history.lines.many_sided:
            texts = texts.with_columns(no=view.agenda["meaning_no"])
        vectors = in_parallel(*(partial(tfidf, column, view.n_train, settings.words_read) for column in texts))
        words = dict(zip(texts.columns, vectors, strict=True))
        return cls(history, rows, inputs, settings, words, {} if memory is None else memory, memory is not None)

    @cached_property
    def meanings(self) -> np.ndarray:
        """For the whole agenda, the vector that `embed-bills` gave what is proposed: the amendment, or the bill."""
        bills, purposes = self.inputs.bill_vectors, self.inputs.purpose_vectors
        if bills is None or purposes is None or not self.uses("text"):
            return np.zeros((self.view.agenda.height, 1), np.float32)
        on_amendment = self.history.on_amendment[:, None]
        parts = [unit_rows(bills) * ~on_amendment, unit_rows(purposes) * on_amendment]
        # A user's own table of bills may have another width than the word vectors.
        return parts[0] + parts[1] if bills.shape == purposes.shape else np.hstack(parts)

    @cached_property
    def government(self) -> Government:
        return Government.inferred(self.history, self.settings)

    @property
    def view(self) -> View:
        return self.history.view

    @property
    def training(self) -> bool:
        return bool(self.rows[0] < self.view.n_train)

    def uses(self, group: str) -> bool:
        return group not in self.settings.without

    def remembered(self, name: str, work: Callable[[], Features]) -> Features:
        if not (kept := part(self.memory, name)):
            kept = work()
            self.memory.update(under(name, kept))
        return kept

    @cached_property
    def seated(self) -> np.ndarray:
        return self.view.seated[self.rows]

    @cached_property
    def group(self) -> np.ndarray:
        return self.history.group[self.rows]

    @cached_property
    def experience(self) -> np.ndarray:
        """How many of each member's yeas and nays each roll call may read."""
        return self.history.sums(self.history.voted, self.rows)

    @cached_property
    def has_record(self) -> np.ndarray:
        """Whether what was fitted on the whole training period may be used for a member.

        In training it is withheld from those who were newcomers at the cut-off, as test newcomers are.
        """
        return (self.experience >= self.settings.fewest_votes) & self.view.veteran

    @cached_property
    def coordinates(self) -> np.ndarray:
        """By member: their place along the chamber's main cleavage, and then their place in the influence graph."""

        def place() -> Features:
            veterans = self.view.veteran.sum()
            ties = self.inputs.ties if self.inputs.ties is not None and self.uses("influence") else None
            graph = np.zeros((veterans, veterans)) if ties is None else ties[:veterans, :veterans]
            factors = placement.graph_factors(graph, self.settings.graph_dimensions)
            return {"coordinates": np.hstack([placement.main_cleavage(self.history), factors])}

        return placement.for_all_members(self.remembered("placement", place)["coordinates"], self.view)

    @cached_property
    def signing(self) -> Features:
        view, veterans = self.view, self.view.veteran.sum()

        def on(days: np.ndarray) -> Features:
            return placement.signing_record(
                view, placement.standardised(self.coordinates[:veterans]), days, self.settings
            )

        def latest(record: Features) -> Features:
            return {name: values[-1, :veterans].copy() for name, values in record.items()}

        if not self.upcoming:
            return on(view.days[self.rows])
        day_after = view.days[[view.n_train - 1]] + 1
        if self.training:
            record = on(np.append(view.days[self.rows], day_after))
            self.remembered("signing", lambda: latest(record))
            return {name: values[:-1] for name, values in record.items()}
        return {
            name: np.stack(
                [placement.for_all_members(values, view, np.nan if name == "company" else 0)] * len(self.rows)
            )
            for name, values in self.remembered("signing", lambda: latest(on(day_after))).items()
        }

    @cached_property
    def toward_government(self) -> np.ndarray:
        """By roll call, the sign that makes the first group's ideology positive."""
        return np.sign((np.where(self.group == GOVERNING, 1, -1) * self.seated) @ self.coordinates[:, 0])[:, None]

    def career(self, name: str) -> np.ndarray:
        """By member, a column of their career before the training period; NaN for those who had none."""
        careers = self.view.careers if self.uses("careers") else self.view.careers.clear()
        found = self.view.members.select("member_id").join(careers, on="member_id", how="left", maintain_order="left")
        return found[name].to_numpy()

    def within_group(self, values: np.ndarray) -> np.ndarray:
        """Subtract from each member's value the mean of their group's, ignoring NaN."""
        valid = ~np.isnan(values)
        filled = np.where(valid, values, 0)
        result = values.astype(np.float32)
        for group in range(self.history.groups):
            mask = self.group == group
            mean = (filled * mask).sum(axis=1) / np.maximum((valid & mask).sum(axis=1), 1)
            np.subtract(result, mean[:, None], out=result, where=mask, casting="unsafe")
        return result

    def shift(
        self, residual: np.ndarray, variance: np.ndarray, prior: float, half_life: float, *keys: np.ndarray
    ) -> np.ndarray:
        """Estimate each member's shift in log odds from their group, shrunk toward none by `prior`."""
        above, below = (self.history.sums(values, self.rows, half_life, *keys) for values in (residual, variance))
        return above / (below + prior)

    @cached_property
    def toward_rest(self) -> tuple[np.ndarray, np.ndarray]:
        """Residuals and variances, signed so that voting more as the other groups did is positive."""
        history = self.history
        pull = history.by_seat(np.clip(3 * (history.rest_shares - history.shares), -1, 1), history.held)
        return history.residual * pull, history.variance * pull**2

    @cached_property
    def moderation(self) -> np.ndarray:
        return self.shift(*self.toward_rest, 1.5 * self.settings.habit_prior, self.settings.habit_days)

    @cached_property
    def dissent(self) -> np.ndarray:
        """The log of a member's nays over their group's, on votes where every side mostly said yea."""
        history = self.history
        consensus = np.minimum(history.shares, history.rest_shares) > self.settings.consensus
        expected = history.by_seat((1 - history.shares) * consensus, history.held) * history.voted
        cast, usual = (
            history.sums(v, self.rows, self.settings.habit_days)
            for v in (expected - history.residual * (expected > 0), expected)
        )
        prior = self.settings.habit_prior
        return np.log((np.maximum(cast, 0) + prior) / (usual + prior))

    def of_member(self, values: np.ndarray, member: np.ndarray) -> np.ndarray:
        """Pick one member's value for each roll call; NaN where there is no such member seated."""
        place, column = np.arange(len(self.rows)), member[self.rows]
        return np.where((column >= 0) & self.seated[place, column], values[place, column], np.nan)


def under(prefix: str, arrays: Features) -> Features:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}
