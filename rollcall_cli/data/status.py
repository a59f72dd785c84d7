"""A bill's status as of any day, read from the wording of its dated actions.

Every answer for a day rests only on actions dated on or before that day.
"""

import datetime as dt

import polars as pl

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.sessions import Calendar

INTRODUCED = "introduced"
OUT_OF_COMMITTEE = "out of committee"
PASSED_ONE = "passed one chamber"
PASSED_BOTH = "passed both"
VETOED = "vetoed"
LAW = "law"
DEAD = "dead"
# The stages in the order in which a bill reaches them. A `stage` column holds a place in this list.
STAGES = (INTRODUCED, OUT_OF_COMMITTEE, PASSED_ONE, PASSED_BOTH, VETOED, LAW)
STATUSES = (*STAGES, DEAD)

# A bill that both chambers passed may still be signed for this long after its session has ended.
TIME_TO_SIGN = dt.timedelta(days=60)
# Sources write a missing date as the last day of 1969 or the first of 1970.
_NO_DATE = (dt.date(1969, 12, 31), dt.date(1970, 1, 1))

_OVERRIDE = r"(?i)overrid|notwithstanding"
_EXECUTIVE = r"(the )?(governor|president|mayor)"
_PRESENTED = rf"(presented|sent|transmit(ted)?|delivered) to {_EXECUTIVE}|^to governor"
# What an action says has happened. The first pattern that matches its lower-case text decides.
_STEPS = {
    # These mention a passage or a report that is not the bill's own, or that did not take place.
    "other": (
        r"^rule |^rules committee res|^debate|^floor summary|^providing for|^message on|^motion by|^amendment"
        r"|miscellaneous motion|president of the senate|president pro|^minority|^authors? |^introduced by"
        r"|did not prevail|^motion to discharge.* filed|discharge petition|^veto message|^the chair |^considered"
        r"|date signed by"  # Georgia writes this of a veto too.
    ),
    "law": (
        rf"^became (public |private )?law|(signed|approved) by {_EXECUTIVE}|governor('s action)?:? (signed|approv)"
        r"|governor (became law|line.item)|law without|without (the governor's )?signature"
        r"|^act (no\.? )?\d|^assigned pa \d|^(public|private) (act|law)\b"
    ),
    "chaptered": r"^(secretary of state,? +)?chapter(ed\b| (no\.? )?\d)",
    "vetoed": rf"^(pocket )?veto(ed)?( by| v?\d|$)|governor('s action)?:? veto|vetoed by {_EXECUTIVE}",
    "cleared": (
        rf"{_PRESENTED}|^cleared for white house"
        r"|^(bill )?(ordered )?enrolled|^signed by the speaker|^passed both|transmitted to secretary of state"
    ),
    "killed": (
        r"postponed? indefinitely$|indefinitely postponed|^died|^inexpedient to legislate.*\bma\b|^bill killed"
        r"|returned to author|^withdrawn by (the )?(author|sponsor)|^failed sine die|enacting clause stricken"
    ),
    "failed": (
        r"(third|3rd|final|second) read(ing)?\b.*\b(failed|lost)|^(house|senate) lost|^defeated|failed to pass"
        r"|^failed (of )?passage|^on (passage|motion to suspend the rules and pass).* failed"
    ),
    "passed": (
        r"^passed/agreed to|^(house|senate|assembly) (passed|(read and )?adopted)\b"
        r"|^passed($|[;,.:(]| (roll|house|senate|assembly|by|as|with|the|in|on|\())"
        r"|^adopted($| by| roll| as | and (transmitted|returned))"
        r"|(third|3rd|final) (read(ing)?|time)\b.*\b(passed|adopted)|^(bill|resolution) (was )?(passed|adopted)"
        r"|^on (passage|agreeing to the resolution).* (passed|agreed to)|^resolution agreed to"
        r"|^on motion to suspend the rules and (pass|agree to the resolution).* agreed to"
        r"|^ought to pass.*\bma\b"
    ),
    "crossed": (
        r"^received (in|from|by) (the )?(house|senate|assembly)|^transmitted$"
        r"|^((house|senate) )?(immediately )?transmit(ted|s)? (to )?(the )?(house|senate|assembly)"
    ),
    "reported": (
        r"ordered to be reported|^reported|favorably reported|committee .*discharged|discharge committee approved"
        r"|^comm(ittee)? report|committee action: (do pass|constitutional|proper for)|refer (un)?amended"
        r"|\b(do|ought to) pass|^placed on .*calendar|reported favorably|recommends? passage"
    ),
    "referred": r"referred|assigned to|first read|read (a |the )?first time|^introduced",
}


def read_steps(corpus: Corpus) -> pl.DataFrame:
    """Return each dated action in order, with the `step` that it names and the bill's `stage` after it.

    `killed` is true from an action that disposes of the bill until a later one moves it on. `presented` is true once
    the bill has been sent to be signed.
    """
    actions = (
        corpus.actions.filter(pl.col("date").is_not_null(), ~pl.col("date").is_in(_NO_DATE))
        .sort("bill_id", "date", maintain_order=True)
        .collect()
    )
    steps = actions.join(_read_wordings(actions["text"]), on="text", how="left", maintain_order="left")
    step = pl.col("step")

    def so_far(happened: pl.Expr) -> pl.Expr:
        return happened.cum_max().over("bill_id")

    # A chapter number marks a law, but Minnesota gives one to a vetoed bill too.
    stays_vetoed = so_far(step == "vetoed") & ~so_far(pl.col("text").str.contains(_OVERRIDE))
    is_numbered_law = (step == "chaptered") & ~stays_vetoed
    steps = steps.with_columns(step=pl.when(is_numbered_law).then(pl.lit("law")).otherwise(step))
    # Actions seldom name their chamber. A passage is the second chamber's if the bill was passed,
    # and then sent or referred on, before it.
    steps = steps.with_columns(passed=so_far(step.is_in(["passed", "crossed"])))
    steps = steps.with_columns(sent_on=so_far(pl.col("passed") & step.is_in(["crossed", "referred"])))
    reached = (
        pl.when(step == "law")
        .then(STAGES.index(LAW))
        .when(step == "vetoed")
        .then(STAGES.index(VETOED))
        .when((step == "cleared") | ((step == "passed") & pl.col("sent_on")))
        .then(STAGES.index(PASSED_BOTH))
        .when("passed")
        .then(STAGES.index(PASSED_ONE))
        .when(step == "reported")
        .then(STAGES.index(OUT_OF_COMMITTEE))
        .otherwise(STAGES.index(INTRODUCED))
    )
    moved_on = step.is_in(["reported", "passed", "crossed", "cleared", "vetoed", "law"])
    killed = pl.when(step == "killed").then(True).when(moved_on).then(False)
    return steps.select(
        "bill_id",
        "date",
        "text",
        "step",
        stage=so_far(reached.cast(pl.Int8)),
        killed=killed.forward_fill().over("bill_id").fill_null(False),
        presented=so_far((step == "cleared") & pl.col("text").str.contains(f"(?i){_PRESENTED}")),
    )


def _read_wordings(texts: pl.Series) -> pl.DataFrame:
    """Name the step of each distinct wording, of which there are far fewer than actions."""
    named = (pl.when(pl.col("plain").str.contains(pattern)).then(pl.lit(step)) for step, pattern in _STEPS.items())
    wordings = texts.unique().to_frame("text").with_columns(plain=pl.col("text").str.to_lowercase().str.strip_chars())
    return wordings.select("text", step=pl.coalesce(*named, pl.lit("other")))


def last_stage() -> pl.Expr:
    """The stage at which a measure has gone as far as its kind goes, from its `measure_type` and `term`."""
    kind = pl.col("measure_type")
    is_bill_in_congress = (kind == "hr") & pl.col("term").str.contains(r"^(us)?\d+$")
    return (
        pl.when(kind.str.contains(r"^[hsa](r|res)$") & ~is_bill_in_congress)
        .then(STAGES.index(PASSED_ONE))
        .when(kind.str.contains(r"^[hsa](conres|[cj][rm]|m)$"))
        .then(STAGES.index(PASSED_BOTH))
        .otherwise(STAGES.index(LAW))
    )


def status_of(day: pl.Expr) -> pl.Expr:
    """The status on `day`, from a bill's `stage`, `killed`, `presented` and `last_stage`, and when its session `ended`.

    A bill that was sent to be signed does not die with its session. If its record stops there, the record is short.
    """
    stage, ended = pl.col("stage"), pl.col("ended")
    awaits_signature = (stage == STAGES.index(PASSED_BOTH)) & (pl.col("presented") | (ended + TIME_TO_SIGN > day))
    is_settled = (stage >= pl.col("last_stage")) | (stage == STAGES.index(VETOED))
    is_dead = ~is_settled & (pl.col("killed") | (ended.is_not_null() & ~awaits_signature))
    return pl.when(is_dead).then(pl.lit(DEAD)).otherwise(stage.replace_strict(dict(enumerate(STAGES))))


def status_on(corpus: Corpus, day: dt.date, steps: pl.DataFrame | None = None) -> pl.DataFrame:
    """Return the status, at the end of `day`, of every bill introduced by then.

    The columns are bill_id; status, which is null for a bill whose record has no action; stage, the furthest
    that it got; since, the day on which it got there; and session_ended. Pass `steps` if they are read already.
    """
    steps = (read_steps(corpus) if steps is None else steps).filter(pl.col("date") <= day)
    latest = steps.group_by("bill_id").agg(
        pl.col("stage", "killed", "presented").last(),
        since=pl.col("date").filter(pl.col("stage") == pl.col("stage").max()).min(),
    )
    bills = (
        corpus.bills.filter((pl.col("introduced") <= day).fill_null(True))
        .select("bill_id", "term", "measure_type", "introduced")
        .collect()
    )
    calendar = Calendar(bills, steps)
    ends = [(term, calendar.ended(session, day)) for term, session in calendar.sessions.items()]
    sessions = pl.DataFrame(ends, {"term": pl.String, "ended": pl.Date}, orient="row")
    return (
        bills.join(latest, on="bill_id", how="left", maintain_order="left")
        .join(sessions, on="term", how="left", maintain_order="left")
        .with_columns(last_stage=last_stage())
        .select(
            "bill_id",
            status=status_of(pl.lit(day)),
            stage="stage",
            since="since",
            session_ended=pl.col("ended").is_not_null(),
        )
    )
