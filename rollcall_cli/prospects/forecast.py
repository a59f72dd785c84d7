"""The status and prospects of bills and drafts. `predict`, `bills` and `backtest --fates` all ask here."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.sessions import Session
from rollcall_cli.data.status import DEAD, LAW, PASSED_BOTH, PASSED_ONE, STAGES, TIME_TO_SIGN, VETOED, status_of
from rollcall_cli.progress import SILENT, Reporter
from rollcall_cli.prospects import lessons
from rollcall_cli.prospects.features import with_features, with_progress, with_sides
from rollcall_cli.prospects.reasons import explain
from rollcall_cli.prospects.timelines import MILESTONES, Timelines, title_facts, with_party
from rollcall_cli.workspace.cache import Cache

if TYPE_CHECKING:
    from rollcall_cli.prospects.model import Model

NO_HISTORIES = "the corpus has no bill histories (dated actions) to learn from"
_NO_ACTIONS = "the bill's record has no actions"
_CUT_SHORT = "the bill's record stops before it was signed or vetoed"
_NO_SESSION = "the corpus has no earlier session to learn from"
_TRIMMED = "the corpus lacks the histories of bills that got no vote"
_NO_KIND = "the corpus has too few earlier measures of this type to learn from"
_NO_RECORD = "the corpus has no record of this bill, or of its chamber's bills, from before that day"
# A record that stops longer than this before a session was due to end may have been saved while it sat.
_EARLY_ADJOURNMENT = dt.timedelta(days=21)
_FEWEST_BILLS = 30
SCHEMA: dict[str, Any] = {
    "bill_id": pl.String,
    "as_of": pl.Date,
    "status": pl.String,
    "pending": pl.Boolean,  # The bill may yet go further.
    "senate": pl.Boolean,  # It began in the upper chamber.
    "resolution": pl.Boolean,  # A resolution does not become law.
    **dict.fromkeys(("p_chamber", "p_law", "usual_chamber", "usual_law"), pl.Float64),
    "bills_like_it": pl.String,
    "reasons": pl.List(pl.Struct({"effect": pl.String, "text": pl.String})),
    "no_prospects": pl.String,  # This says why there are no chances.
}


@dataclass(frozen=True)
class Draft:
    """A bill that a user describes. With a `bill_id`, whatever else is given changes that bill's record."""

    day: dt.date
    term: str | None
    senate: bool
    bill_id: str | None = None
    title: str | None = None
    sponsor_id: str | None = None
    cosponsors: Sequence[str] = ()


class Prospects:
    """Forecasts for one corpus. Each rests only on what was known at the end of its own day."""

    def __init__(self, corpus: Corpus, workspace: Path, corpus_id: str, reporter: Reporter = SILENT) -> None:
        """Models are kept in the workspace's cache under the corpus's id, so each is trained once."""
        self.corpus, self._corpus_id, self._reporter = corpus, corpus_id, reporter
        self._cache = Cache(workspace, "prospects")
        self._models: dict[lessons.Horizon, Model] = {}

    @cached_property
    def timelines(self) -> Timelines:
        return Timelines(self.corpus)

    @cached_property
    def last_day(self) -> dt.date | None:
        """The last day on which the record shows a bill moving. Some actions, such as taking effect, lie far ahead."""
        moves = self.timelines.steps.filter(pl.col("step") != "other")["date"]
        return pl.concat([moves, self.timelines.bills["introduced"]]).max()  # type: ignore[return-value]

    def of_bills(self, asked: pl.DataFrame, *, with_reasons: bool = False) -> pl.DataFrame:
        """Return a row of SCHEMA for each `bill_id` and `day` in `asked` whose bill was introduced by then."""
        rows = asked.select("bill_id", "day").join(self.timelines.bills, on="bill_id", maintain_order="left")
        return self._forecast(rows.filter(pl.col("introduced") <= pl.col("day")), with_reasons)

    def of_drafts(self, drafts: Sequence[Draft]) -> list[dict[str, Any]]:
        """Return a row of SCHEMA, with its reasons, for each draft or changed bill."""
        rows = [self._row_of(draft) for draft in drafts]
        known = [row for row in rows if row is not None]
        made = iter(self._forecast(pl.concat(known, how="diagonal_relaxed"), True).to_dicts() if known else ())
        reason = NO_HISTORIES if self.timelines.steps.is_empty() else _NO_RECORD
        return [
            dict.fromkeys(SCHEMA) | {"as_of": draft.day, "no_prospects": reason} if row is None else next(made)
            for draft, row in zip(drafts, rows, strict=True)
        ]

    def outcomes(self) -> pl.DataFrame:
        """Say whether each bill got so far (`chamber`, `law`), and from which day that was known (`chamber_on`...).

        All four are null while the record leaves the question open.
        """
        calendar, today = self.timelines.calendar, dt.date.today()
        ends = [
            (term, calendar.ended(calendar.sessions[term], today)) for term in calendar.sessions if self.is_whole(term)
        ]
        rows = self.timelines.bills.join(
            pl.DataFrame(ends, {"term": pl.String, "ended": pl.Date}, orient="row"), on="term", how="left"
        )
        rows = with_progress(rows.with_columns(day=dt.date.max), self.timelines)
        stopped = pl.when("killed").then("last_action").when(pl.col("stage").is_not_null()).then("ended")
        is_on_the_desk = pl.col("presented") & (pl.col("stage") == STAGES.index(PASSED_BOTH))
        settled = {
            "chamber": pl.coalesce("chamber", stopped),
            "law": pl.coalesce("law", pl.when(~is_on_the_desk).then(stopped)),
        }
        return rows.select(
            "bill_id",
            **{name: pl.when(day.is_not_null()).then(pl.col(name).is_not_null()) for name, day in settled.items()},
            **{f"{name}_on": day for name, day in settled.items()},
        )

    def is_whole(self, term: str) -> bool:
        """Whether a session is over, and the record runs to its end."""
        calendar, today = self.timelines.calendar, dt.date.today()
        session = calendar.sessions[term]
        reaches_end = (self.last_day or today) >= calendar.due(session, today) - _EARLY_ADJOURNMENT
        return reaches_end and calendar.ended(session, today) is not None

    def _row_of(self, draft: Draft) -> pl.DataFrame | None:
        timelines, day = self.timelines, draft.day
        if timelines.steps.is_empty():
            return None
        bills = timelines.bills.filter(pl.col("introduced") <= day)
        row = bills.filter(pl.col("bill_id") == (draft.bill_id or ""))
        if row.is_empty():
            # It is taken for the commonest type of bill in its chamber's latest session.
            peers = bills.filter("is_bill", senate=draft.senate)
            peers = peers.filter(legislature=Session(draft.term or "", []).legislature)
            if peers.is_empty() or (draft.bill_id and not draft.title):
                return None
            latest = peers.filter(term=peers["term"][-1])
            row = latest.filter(measure_type=latest["measure_type"].mode().sort()[0]).head(1)
            unknown = ("bill_id", "sponsor_id", "number", "first_action", *MILESTONES)
            row = row.with_columns(*(pl.lit(None, row.schema[name]).alias(name) for name in unknown), introduced=day)
        if draft.title or not row["bill_id"][0]:
            row = row.with_columns(title=pl.lit(draft.title, pl.String), short_title=pl.lit(None, pl.String))
            row = row.with_columns(**title_facts()).drop("title", "short_title")
        if draft.sponsor_id:
            row = row.with_columns(sponsor_id=pl.lit(draft.sponsor_id))
        row = row.with_columns(day=day)
        if not draft.cosponsors:
            return row
        signed = timelines.cosponsors.filter(pl.col("bill_id") == (draft.bill_id or ""), pl.col("joined") <= day)
        added = sorted(set(draft.cosponsors) - set(signed["member_id"]))
        signers = pl.DataFrame({"member_id": added}, {"member_id": pl.String}).with_columns(day=day)
        leader = with_sides(row, timelines, day)["leader"][0]
        leads = with_party(signers, timelines.service, "member_id", "day")["party"].eq_missing(leader)
        return row.with_columns(majority_signers=leads.sum(), minority_signers=(~leads).sum())

    def _forecast(self, rows: pl.DataFrame, with_reasons: bool) -> pl.DataFrame:
        rows = self._with_status(rows.with_row_index("place"))
        stage, status = pl.col("stage"), pl.col("status")
        no_actions = NO_HISTORIES if self.timelines.steps.is_empty() else _NO_ACTIONS
        is_cut_short = (status == PASSED_BOTH) & pl.col("is_bill")
        parts = [
            rows.filter(pl.col("pending").is_null()).with_columns(no_prospects=pl.lit(no_actions)),
            rows.filter(~pl.col("pending")).with_columns(
                p_chamber=stage >= STAGES.index(PASSED_ONE),
                p_law=pl.when(~is_cut_short).then(status == LAW),
                no_prospects=pl.when(is_cut_short).then(pl.lit(_CUT_SHORT)),
            ),
        ]
        for (legislature, day), alike in rows.filter("pending").group_by("legislature", "horizon"):
            horizon = day and lessons.horizon_on(self.timelines.calendar, legislature, day)
            parts += self._pending(alike, horizon, with_reasons)
        columns = {"place": pl.UInt32, **SCHEMA}
        table = pl.concat(
            part.rename({"day": "as_of"}).select(
                (pl.col(name) if name in (*part.columns, "as_of") else pl.lit(None)).cast(kind).alias(name)
                for name, kind in columns.items()
            )
            for part in parts
        )
        return table.sort("place").drop("place")

    def _with_status(self, rows: pl.DataFrame) -> pl.DataFrame:
        calendar, dates = self.timelines.calendar, []
        for term, day in rows.select("term", "day").unique().rows():
            session = calendar.sessions[term]
            horizon = lessons.horizon_on(calendar, session.legislature, day)
            dates.append((term, day, calendar.due(session, day), calendar.ended(session, day), horizon and horizon.day))
        schema = {"term": pl.String, **dict.fromkeys(("day", "due", "ended", "horizon"), pl.Date)}
        rows = rows.join(pl.DataFrame(dates, schema, orient="row"), on=["term", "day"], maintain_order="left")
        status, stage = pl.col("status"), pl.col("stage")
        is_over = (status == DEAD) | (stage >= pl.col("last_stage"))
        is_over |= (status == VETOED) & pl.col("ended").is_not_null()
        is_over |= (status == PASSED_BOTH) & (pl.col("ended") + TIME_TO_SIGN <= pl.col("day")).fill_null(False)
        is_open = pl.col("ended").is_null() | pl.col("bill_id").is_null()
        return (
            with_progress(rows, self.timelines)
            .with_columns(status=status_of(pl.col("day")))
            # A bill with no action yet is pending while its session lasts. After that its fate is not known.
            .with_columns(pending=pl.coalesce(~is_over, pl.when(is_open).then(True)), resolution=~pl.col("is_bill"))
        )

    def _pending(self, rows: pl.DataFrame, horizon: lessons.Horizon | None, with_reasons: bool) -> list[pl.DataFrame]:
        if horizon is None or self.timelines.steps.is_empty():
            reason = pl.lit(NO_HISTORIES if self.timelines.steps.is_empty() else _NO_SESSION)
            return [rows.with_columns(no_prospects=reason)]
        bills = self.timelines.bills.filter(legislature=horizon.legislature)
        finished = lessons.finished_bills(bills, self.timelines, horizon)
        learned_from = finished.filter("whole", "recent")
        trimmed = finished.filter(~pl.col("whole"))
        is_known = pl.col("measure_type").is_in(learned_from["measure_type"].unique().implode())
        is_known &= learned_from.height >= _FEWEST_BILLS
        is_trimmed = pl.col("measure_type").is_in(trimmed["measure_type"].unique().implode())
        reason = pl.when(is_trimmed).then(pl.lit(_TRIMMED)).otherwise(pl.lit(_NO_KIND))
        refused, rows = rows.filter(~is_known).with_columns(no_prospects=reason), rows.filter(is_known)
        if rows.is_empty():
            return [refused]
        bills = bills.join(trimmed, on="bill_id", how="anti", maintain_order="left")
        model = self._model(learned_from, bills, horizon)
        rows = rows.with_columns(control_since=self.timelines.control_since(horizon.legislature, rows["day"]))
        rows = pl.concat(
            model.predict(self._features(part, bills, since)) for (since,), part in rows.group_by("control_since")
        )
        if with_reasons:
            explained = [explain(row, model) for row in rows.iter_slices(1)]
            rows = rows.hstack(pl.DataFrame(explained, {name: SCHEMA[name] for name in ("bills_like_it", "reasons")}))
        return [refused, rows]

    def _features(self, rows: pl.DataFrame, bills: pl.DataFrame, known_by: dt.date) -> pl.DataFrame:
        rows = with_sides(rows, self.timelines, known_by).sort("day", maintain_order=True)
        return with_features(rows, with_sides(bills, self.timelines, known_by), self.timelines)

    def _model(self, finished: pl.DataFrame, bills: pl.DataFrame, horizon: lessons.Horizon) -> "Model":
        from rollcall_cli.prospects.model import VERSION, Model  # XGBoost is slow to load, and a dead bill needs none.

        if horizon not in self._models:
            key = [VERSION, self._corpus_id, horizon.legislature, str(horizon.day)]
            if not (entry := self._cache.get(key)):
                self._reporter.note(f"Learning how far bills get, from {finished.height:,} in earlier sessions…")
                finished, bills = (with_sides(table, self.timelines, horizon.day) for table in (finished, bills))
                entry = Model.fit(finished, bills, self.timelines, horizon).to_entry()
                self._cache.put(key, entry)
            self._models[horizon] = Model.from_entry(entry)
        return self._models[horizon]
