"""Training the forecaster on everything before a day, and asking it about votes on that day."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from rollcall_cli.data.as_of import with_upcoming
from rollcall_cli.data.known import Known
from rollcall_cli.data.misdated import without_misdated
from rollcall_cli.data.periods import DAY, choose_period
from rollcall_cli.data.view import View
from rollcall_cli.errors import BillError, RollcallError
from rollcall_cli.forecaster.forecast import Forecast, forecast
from rollcall_cli.forecaster.joint import JointModel
from rollcall_cli.models.protocol import part
from rollcall_cli.progress import SILENT, Reporter
from rollcall_cli.prospects.forecast import Prospects
from rollcall_cli.sources.linking.lookup import find_member
from rollcall_cli.stages.chain import Chain
from rollcall_cli.stages.common.corpus_and_view import load_corpus, load_view
from rollcall_cli.stages.common.model_inputs import load_trained
from rollcall_cli.stages.common.provenance import is_sample
from rollcall_cli.stages.common.upcoming_inputs import TABLES, fallbacks, upcoming_inputs, with_current_options
from rollcall_cli.stages.plan import Plan
from rollcall_cli.whip import ledger, parliament
from rollcall_cli.whip.assumptions import Assumption, assumption_for, scheduled_bills
from rollcall_cli.whip.caveats import cautions, caveats, of_sides
from rollcall_cli.whip.cosponsors import cosponsors_before
from rollcall_cli.whip.drafts import Drafter, Upcoming
from rollcall_cli.whip.forecaster_count import ForecasterCount, check_told
from rollcall_cli.whip.other_models import FORECASTER, ModelCount, OtherModel, model_of
from rollcall_cli.whip.progress import BillRecords, Progress
from rollcall_cli.whip.prospects import as_draft
from rollcall_cli.whip.reasons import Reasons, Records
from rollcall_cli.whip.request import Question
from rollcall_cli.whip.seats import Roster, caucuses
from rollcall_cli.whip.similar import results_of, similar_bills
from rollcall_cli.workspace.artifact import Artifact
from rollcall_cli.workspace.engine import Outcome, require
from rollcall_cli.workspace.workspace import Workspace

_NOTHING = Known()
_PERSON = ("member_id", "name", "party")


@dataclass(eq=False)
class Vote:
    """A question, checked and written as a roll call."""

    upcoming: Upcoming
    progress: Progress
    assumption: Assumption
    roster: Roster
    seated: pl.DataFrame  # These are the members who may vote on it.
    forecast: ForecasterCount | ModelCount | None = field(default=None, repr=False)
    prospect: dict[str, Any] = field(default_factory=dict, repr=False)

    @property
    def bill_id(self) -> str | None:
        return self.upcoming.bill_id

    @property
    def day(self) -> dt.date:
        return self.upcoming.rollcall["date"]

    @property
    def motion(self) -> str:
        return self.upcoming.rollcall["motion"]


class VoteCounter:
    """Counts votes not yet held. Nothing is trained before the first count, so every input can be checked first."""

    def __init__(
        self, workspace: Workspace, plan: Plan, date: dt.date | None = None, reporter: Reporter = SILENT
    ) -> None:
        self.workspace, self.date, self.ingest = workspace, date, require(workspace, "ingest")
        self.corpus = without_misdated(load_corpus(self.ingest))
        self.model = model_of(plan)
        plan = plan.set("train", model=self.model).set("split", open_ended=True, test_start=date)
        plan = plan.set("split", information="live" if self.model == FORECASTER else "frozen", text="as-of")
        period = choose_period(self.corpus, plan.options("split"))
        # The period is spelled out, so that all the dates between two roll calls share one model.
        plan = plan.set("split", chamber=period.chamber, test_start=period.test_start)
        plan, self._stage_notes = with_current_options(plan, workspace)
        self._chain = _TellingChain(workspace, self.ingest, plan, reporter)
        self.view = load_view(self._chain.get("split"))
        self._other = None if self.model == FORECASTER else OtherModel(self._chain, self.corpus, self.view)
        self._drafters = {date: Drafter(self.corpus, self.view, date)}
        self._records = BillRecords(self.corpus, self.view)
        self.prospects = Prospects(self.corpus, workspace.root, self.ingest.id, reporter)
        self._waiting: list[Vote] = []

    @property
    def trained(self) -> Artifact:
        """The forecaster, which is trained when it is first asked for."""
        return self._chain.get("train")

    def prepare(self, question: Question, roster: Roster, day: dt.date | None = None) -> Vote:
        """Votes that are prepared before the next count are forecast together, which is much quicker.

        With a later `day`, the bill's record is read as of that day, and the model stays as it is.
        """
        day = day or self.date
        drafter = self._drafters.setdefault(day, Drafter(self.corpus, self.view, day))
        try:
            upcoming = drafter.draft(question, roster)
        except BillError as error:
            raise type(error)(f"{question.place}{error.problem}", error.remedy) from error
        except RollcallError as error:
            raise RollcallError(f"{question.place}{error}") from error
        if not (question.schedule or question.title) and (listed := self._scheduled.get(upcoming.bill_id)):
            # The floor's schedule says nothing of the motion that a committee will vote on.
            motion = question.motion or (None if roster.counted else listed.motion)
            return self.prepare(replace(question, motion=motion, schedule=listed.schedule), roster, day)
        progress = self._records.progress(upcoming)
        assumption = assumption_for(question, upcoming, progress)
        assumption = replace(assumption, premise=replace(assumption.premise, government=question.government))
        if self._other:
            assumption = self._other.assumption(question, assumption)
        self._waiting.append(
            Vote(upcoming, progress, assumption, roster, roster.voting_on(upcoming.rollcall["motion"]))
        )
        return self._waiting[-1]

    def count(self, vote: Vote, told: Known = _NOTHING, member: str | None = None, top: int = 10) -> dict[str, Any]:
        made = self._checked(vote, told)
        place = find_member(made.seated.to_dicts(), member, among=vote.roster.among) if member else None
        return made.count(told, place, top)

    def p_pass(self, vote: Vote, told: Known) -> float:
        """Return that key of the count alone, which is quicker."""
        return self._checked(vote, told).p_pass(told)

    def _checked(self, vote: Vote, told: Known) -> ForecasterCount | ModelCount:
        """Check what is told, and return the vote's forecast, which is made now if it has not been."""
        if self._other:
            self._other.check_told(told)
        check_told(told, vote.seated)
        if vote.forecast is None:
            self._forecast(sorted(self._waiting, key=lambda waiting: waiting.day))
            self._waiting.clear()
        assert vote.forecast is not None
        return vote.forecast

    def _forecast(self, votes: list[Vote]) -> None:
        prospects = self.prospects.of_drafts([as_draft(vote.upcoming, self.view.period.chamber) for vote in votes])
        for vote, prospect in zip(votes, prospects, strict=True):
            vote.prospect = prospect
        drafts, rosters = [self._with_undated_signers(vote) for vote in votes], [vote.seated for vote in votes]
        view = with_upcoming(self.view, self.corpus, drafts, rosters)
        if self._other:
            chances, trained = self._other.forecast(view, drafts, rosters)
            for vote, row, of_vote in zip(votes, view.test.tolist(), chances, strict=True):
                seated = _seated(vote, view, row, has_record=view.veteran)
                about = self._describe(vote, view, row, seated, trained)
                vote.forecast = ModelCount(self._other, of_vote[view.seated[row]], seated, vote.roster, about)
            return
        fit = load_trained(self.trained)[1]
        made = forecast(upcoming_inputs(view, self._stages), fit, part(fit.arrays, "memory"))
        records = Records(made.evidence.history, self.corpus)
        for index, vote in enumerate(votes):
            vote.forecast = self._by_forecaster(vote, made, index, records)

    def _with_undated_signers(self, vote: Vote) -> dict[str, Any]:
        """Where no signature has a date, a past vote cannot use them. Today they are known, as a user's own are."""
        rollcall = vote.upcoming.rollcall
        if self.date or not vote.bill_id or self.view.cosponsored.any():
            return rollcall
        signed = cosponsors_before(self.corpus, None).filter(bill_id=vote.bill_id).collect()["member_id"]
        return rollcall | {"cosponsors": [*rollcall["cosponsors"], *signed]}

    def _by_forecaster(self, vote: Vote, made: Forecast, index: int, records: Records) -> ForecasterCount:
        view, row, premise = made.evidence.view, int(made.evidence.rows[index]), vote.assumption.premise
        seated = _seated(vote, view, row, made.evidence.has_record[index])
        joint = _in_the_room(made.joint(index, premise), seated["member_id"], vote.roster)
        precedents = similar_bills(made.evidence, row, self._results)
        sides = of_sides(made.unscheduled, row, premise)
        notes = [*sides.notes, *fallbacks(made.evidence.inputs, self._stages, row)]
        of_parliament, read = parliament.describe(made, row, premise)
        about = self._describe(vote, view, row, seated, self._chain.outcomes["train"], [*read, *notes]) | of_parliament
        about |= {"similar": precedents.drop("row").to_dicts(), "idea_unclear": sides.unclear}
        return ForecasterCount(made, index, joint, seated, about, precedents, Reasons(records, row))

    def _describe(
        self, vote: Vote, view: View, row: int, seated: pl.DataFrame, trained: Outcome, notes: Sequence[str] = ()
    ) -> dict[str, Any]:
        """Return the keys of a count that describe the vote and the model. `notes` are the model's own."""
        asked, roster, premise = view.agenda.row(row, named=True), vote.roster, vote.assumption.premise
        age = None if roster.date is None else max(((self.date or dt.date.today()) - roster.date).days, 0)
        return self._about | {
            "model": {
                "name": self.model,
                "artifact": trained.artifact.id,
                "trained_now": not trained.reused,
                "first_rollcall": str(self.view.agenda["date"][0]),
                "last_rollcall": str(self.view.agenda["date"][-1]),
                "rollcalls": self.view.n_train,
            },
            "bill_id": vote.bill_id,
            "title": asked["short_title"]
            or asked["title"]
            or (asked["summary"] or asked["purpose"] or "")[:120]
            or vote.bill_id,
            "date": str(asked["date"]),
            **{key: asked[key] for key in ("vehicle", "motion", "threshold", "threshold_base", "threshold_assumed")},
            **{role: self._person(seated, asked[f"{role}_id"]) for role in ("sponsor", "mover")},
            "cosponsors": int(view.cosponsored[row].sum()),
            "assumes": vote.assumption.name,
            "assumes_because": vote.assumption.because,
            "idea_unclear": False,
            "idea_of": premise.idea_of,
            **vote.upcoming.meanings,
            "closed": vote.progress.closed,
            "majority": view.parties[view.governing[row]] if view.governing[row] >= 0 else None,
            "roll": {"date": roster.date and str(roster.date), "age_days": age},
            "similar": [],
            "notes": [
                *cautions(view, row, roster, premise),
                *notes,
                *vote.assumption.notes,
                *self._stage_notes,
                *vote.upcoming.notes,
                *roster.notes,
                *caveats(view, row, seated, roster, age, self.date),
            ],
        }

    @cached_property
    def _scheduled(self) -> dict[str | None, Question]:
        """What the House has listed for the week asked about; with no date, for this week and the next."""
        if not (self.view.period.us_congress and self.view.period.chamber == "house"):
            return {}
        today = ledger.now().date()
        return scheduled_bills([self.date] if self.date else [today, today + 7 * DAY], self.ingest)

    @cached_property
    def _stages(self) -> dict[str, Artifact]:
        return {stage: self._chain.get(stage) for stage in TABLES}

    @cached_property
    def _results(self) -> pl.DataFrame:
        return results_of(self.view, self.corpus)

    @cached_property
    def _about(self) -> dict[str, Any]:
        return {
            "chamber": self.view.period.chamber,
            "synthetic": is_sample(self.ingest),
            "source": self._results["source"].drop_nulls().unique().sort().to_list(),
        }

    def _person(self, seated: pl.DataFrame, member_id: str | None) -> dict[str, Any] | None:
        if member_id is None:
            return None
        if (place := seated["member_id"].index_of(member_id)) is not None:
            return {name: seated[name][place] for name in _PERSON}
        person = self.corpus.members.filter(member_id=member_id).select(_PERSON).collect().to_dicts()
        return person[0] if person else {"member_id": member_id, "name": member_id, "party": None}


def _seated(vote: Vote, view: View, row: int, has_record: np.ndarray) -> pl.DataFrame:
    """Return the voters in the order of the view's members. `has_record` has an entry for each of those."""
    seated = vote.seated[np.argsort(view.columns(vote.seated["member_id"]))]
    seated = seated.select("member_id", "name", "party", "state", "district")
    seated = seated.with_columns(newcomer=~has_record[view.seated[row]])
    return seated.with_columns(caucus=caucuses(view, row, seated))


def _in_the_room(joint: JointModel, members: pl.Series, roster: Roster) -> JointModel:
    """Add what only the roster knows: who is counted, and who is absent more than the rolls show."""
    unlisted = np.array([roster.unlisted.get(member, 0.0) for member in members])
    rule = replace(joint.rule, seats=roster.seats)
    if roster.counted is not None:
        rule = replace(
            rule, counted=members.is_in(roster.counted).to_numpy(), tie_breakers=np.zeros(len(members), bool)
        )
    return replace(joint, absence=unlisted + (1 - unlisted) * joint.absence, rule=rule)


class _TellingChain(Chain):
    def _make(self, stage: str) -> Outcome:
        outcome = super()._make(stage)
        if not outcome.reused and stage in ("split", "train"):
            last = self.plan.options("split").test_start - DAY
            done = "Trained the forecaster" if stage == "train" else f"Ran {stage}"
            self.reporter.note(f"{done} on the roll calls up to {last}; kept for later forecasts.")
        return outcome
