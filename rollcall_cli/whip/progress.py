"""How far a bill has come in the chamber that is to vote on it."""

import datetime as dt
import re
from dataclasses import dataclass, field, replace
from functools import cached_property

import polars as pl

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.direction import FOR_THE_BILL
from rollcall_cli.data.periods import DAY
from rollcall_cli.data.status import DEAD, LAW, PASSED_ONE, STAGES, VETOED, read_steps, status_on
from rollcall_cli.data.view import View
from rollcall_cli.whip.drafts import Upcoming

# A place on Congress's Union Calendar or a state's second reading is not among these: every reported bill gets one.
_TAKEN_UP = re.compile(
    r"^rules committee resolution|^rule h\. ?res|moved to suspend the rules|^considered (under|by|as)|^debate -"
    r"|laid before (the )?senate|^motion to proceed to consideration|^cloture"
    r"|(third|3rd|final) read|read (a |the )?third time|second reading (passed|laid over)|special order"
    r"|committee of the whole action|by committee of the whole|calendar for the day|(consent|floor|daily) calendar",
    re.IGNORECASE,
)
# The other motions are also made by those who want to force a bill on the leaders, or to be rid of one.
_LEADERS_MOTIONS = (*FOR_THE_BILL, "cloture", "amendment", "other")


@dataclass(frozen=True)
class Progress:
    """How far a bill had come before some day."""

    taken_up: bool = False  # This chamber's leaders have put it on the floor, or set its day.
    reported: bool = False  # A committee of this chamber has approved it.
    own_committee: bool = False  # A committee of this chamber has held a roll call on it.
    closed: str | None = None  # This is law, vetoed, dead or past-term if no vote on it is to be expected.


@dataclass(frozen=True)
class BillRecords:
    """Reads the record of bills for one chamber."""

    corpus: Corpus
    view: View
    _steps: dict[str | None, pl.DataFrame] = field(default_factory=dict, init=False)
    _closed: dict[tuple[str | None, dt.date], dict[str, str]] = field(default_factory=dict, init=False)

    def progress(self, upcoming: Upcoming) -> Progress:
        bill_id, measure_type, day = upcoming.bill_id, upcoming.record["measure_type"], upcoming.rollcall["date"]
        if bill_id is None:
            return Progress()
        # The end of a state's session is inferred from its earlier ones. A Congress is quicker read alone.
        term = upcoming.record["term"] if self.view.period.us_congress else None
        steps = self._steps_in(term).filter(pl.col("bill_id") == bill_id, pl.col("date") < day)
        here = self._in_this_chamber(steps, measure_type)
        on_the_floor = here["step"].is_in(["passed", "failed"]).any() or any(map(_TAKEN_UP.search, here["text"]))
        held = self._held.filter(bill_id=bill_id)
        status = self._closed_on(term, day).get(bill_id)
        return Progress(
            taken_up=on_the_floor or self._had_floor_vote(bill_id, held.filter(committee=False), day),
            reported="reported" in here["step"] and status != DEAD,
            own_committee=bool((held.filter("committee")["date"] < day).any()),
            closed=status,
        )

    def _in_this_chamber(self, steps: pl.DataFrame, measure_type: str | None) -> pl.DataFrame:
        """Actions seldom name their chamber. Those after the day of a bill's first passage are the second's."""
        origin, chamber = (measure_type or "")[:1], self.view.period.chamber
        began_elsewhere = origin in ("h", "a") if "senate" in chamber else origin == "s"
        passed = steps.filter(pl.col("stage") >= STAGES.index(PASSED_ONE))["date"].min()
        in_second = pl.col("date") > (passed or dt.date.max)
        return steps.filter(in_second if began_elsewhere else ~in_second)

    def _had_floor_vote(self, bill_id: str, held: pl.DataFrame, day: dt.date) -> bool:
        if bill_id not in self._recorded:
            # All that is known of such a bill is that it came to the floor.
            return bool((held["date"] <= day).any())
        return bool((held.filter(pl.col("motion").is_in(_LEADERS_MOTIONS))["date"] < day).any())

    def _closed_on(self, term: str | None, day: dt.date) -> dict[str, str]:
        if (term, day) not in self._closed:
            status = pl.col("status")
            closed = (
                pl.when(status.is_in([LAW, VETOED]))
                .then(status)
                .when("session_ended")
                .then(pl.lit("past-term"))
                .when(status == DEAD)
                .then(status)
            )
            statuses = status_on(self._corpus_of(term), day - DAY, self._steps_in(term))
            self._closed[term, day] = dict(statuses.select("bill_id", closed=closed).drop_nulls().rows())
        return self._closed[term, day]

    def _steps_in(self, term: str | None) -> pl.DataFrame:
        if term not in self._steps:
            self._steps[term] = read_steps(self._corpus_of(term))
        return self._steps[term]

    def _corpus_of(self, term: str | None) -> Corpus:
        if term is None:
            return self.corpus
        bills = self.corpus.bills.filter(term=term)
        return replace(self.corpus, bills=bills, actions=self.corpus.actions.join(bills, on="bill_id", how="semi"))

    @cached_property
    def _held(self) -> pl.DataFrame:
        here = self.corpus.rollcalls.filter(chamber=self.view.period.chamber)
        return here.select("bill_id", "date", "motion", "committee").collect()

    @cached_property
    def _recorded(self) -> pl.Series:
        return self.corpus.bills.select("bill_id").collect().to_series()
