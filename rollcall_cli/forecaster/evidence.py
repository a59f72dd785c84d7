"""Everything the forecaster's features are drawn from, for one set of roll calls."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from scipy import sparse

from rollcall_cli.data.blocs import GOVERNING
from rollcall_cli.data.view import View
from rollcall_cli.forecaster import placement
from rollcall_cli.forecaster.history import History
from rollcall_cli.forecaster.word_vectors import meanings_of
from rollcall_cli.forecaster.wording import tfidf

Features = dict[str, np.ndarray]
_WORDS = 70  # of each text


@dataclass(frozen=True)
class Evidence:
    history: History
    rows: np.ndarray  # the roll calls to describe; features have one row for each
    without: frozenset[str]
    # For the whole agenda: the bill's words, the question's, the committees', and those of what is proposed.
    words: dict[str, sparse.csr_matrix]
    meanings: np.ndarray  # of what is proposed
    memory: Features  # work on the training period alone, filled on first use
    upcoming: bool  # the rows are votes not yet held, so that they may all read the whole training period

    @classmethod
    def of(
        cls,
        history: History,
        rows: np.ndarray,
        without: Iterable[str],
        lexicon: Features,
        memory: Features | None = None,
    ) -> "Evidence":
        """Give `memory` for votes not yet held. It may come filled from an earlier call on the same period."""
        view, without = history.view, frozenset(without)
        text, title = (
            pl.when("text" not in without).then,
            pl.concat_str("subject", "title", separator=". ", ignore_nulls=True),
        )
        texts = view.agenda.select(
            "question",
            bill=text("text"),
            purpose=text(pl.when(pl.Series(history.on_amendment)).then("purpose").otherwise(title)),
            committee=text(pl.col("committees").list.join(", ")),
        )
        with ThreadPoolExecutor(2) as pool:
            vectors = pool.map(lambda column: tfidf(column, view.n_train, _WORDS), texts)
            meanings = meanings_of(texts["purpose"], lexicon)
            words = dict(zip(texts.columns, vectors, strict=True))
        return cls(history, rows, without, words, meanings, {} if memory is None else memory, memory is not None)

    @property
    def view(self) -> View:
        return self.history.view

    @property
    def training(self) -> bool:
        return bool(self.rows[0] < self.view.n_train)

    def uses(self, group: str) -> bool:
        return group not in self.without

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
        return (self.experience >= 10) & self.view.veteran

    @cached_property
    def coordinates(self) -> np.ndarray:
        """By member: their place along the chamber's main cleavage, and then within their group."""
        placed = self.remembered("placement", lambda: {"coordinates": placement.fit_positions(self.history)})
        return placement.for_all_members(placed["coordinates"], self.view)

    @cached_property
    def signing(self) -> Features:
        view, veterans = self.view, self.view.veteran.sum()

        def on(days: np.ndarray) -> Features:
            return placement.signing_record(view, self.coordinates[:veterans], days)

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
        return self.shift(*self.toward_rest, 1.5, 150)

    @cached_property
    def dissent(self) -> np.ndarray:
        """The log of a member's nays over their group's, on votes where every side mostly said yea."""
        history = self.history
        consensus = (history.shares > 0.7) & (history.rest_shares > 0.7)
        expected = history.by_seat((1 - history.shares) * consensus, history.held) * history.voted
        cast, usual = (
            history.sums(v, self.rows, 200) for v in (expected - history.residual * (expected > 0), expected)
        )
        return np.log((np.maximum(cast, 0) + 0.7) / (usual + 0.7))

    def of_member(self, values: np.ndarray, member: np.ndarray) -> np.ndarray:
        """Pick one member's value for each roll call; NaN where there is no such member seated."""
        place, column = np.arange(len(self.rows)), member[self.rows]
        return np.where((column >= 0) & self.seated[place, column], values[place, column], np.nan)


def part(arrays: Features, prefix: str) -> Features:
    return {name.removeprefix(f"{prefix}."): a for name, a in arrays.items() if name.startswith(f"{prefix}.")}


def under(prefix: str, arrays: Features) -> Features:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}
