"""Whip counts by a model other than the forecaster: a paper's, a baseline, a plug-in or a Python object.

Such a model forecasts a test period, so the votes that are asked about become the test period of a split, and the usual
stages run on it. It does not say how members move together. So it is also run on the latest roll calls, after training
on those before them, and its errors there give the range and the chance of passing.
"""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import msgspec
import numpy as np
import polars as pl

from rollcall_cli.data.as_of import reveal
from rollcall_cli.data.blocs import vice_presidents_party
from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.known import Known, Lean
from rollcall_cli.data.periods import DAY
from rollcall_cli.data.thresholds import votes_needed
from rollcall_cli.data.view import View
from rollcall_cli.data.vocabulary import CLASSES, NAY, NOT_VOTING, YEA
from rollcall_cli.errors import RollcallError, UsageError
from rollcall_cli.forecaster.unscheduled import HELD
from rollcall_cli.progress import Reporter
from rollcall_cli.stages.chain import Chain
from rollcall_cli.stages.common.ballot_tables import ranking_of
from rollcall_cli.stages.common.corpus_and_view import load_view
from rollcall_cli.stages.plan import Plan, make_options
from rollcall_cli.stages.remembered import stage_options
from rollcall_cli.stages.split import write_view
from rollcall_cli.stages.unused_options import ignored
from rollcall_cli.whip.assumptions import Assumption
from rollcall_cli.whip.past_errors import DRAWS, PastErrors, chances_from_order, fit_slope, yea_share
from rollcall_cli.whip.request import Question
from rollcall_cli.whip.seats import Roster
from rollcall_cli.workspace.engine import Outcome, as_parameters
from rollcall_cli.workspace.hashes import hash_value
from rollcall_cli.workspace.workspace import Workspace

FORECASTER = "forecaster"
_HELD_OUT_SHARE = 0.2  # This share of the roll calls before the vote is held out, to measure the model's errors.
_FEWEST_HELD_OUT = 10
_IN_PLAY = 0.1  # A member is listed only if they have at least this chance of going the less likely way.
_RANGE = (0.05, 0.95)


def model_of(plan: Plan) -> str:
    """Return the name of the model that a plan asks to count with."""
    return plan.values.get("train", {}).get("model", FORECASTER)


def with_training_options(plan: Plan, workspace: Workspace, reporter: Reporter) -> Plan:
    """Give another model the options that `train` and `ratio` last ran with, so that it is the one that was scored."""
    model = make_options("train", {"model": model_of(plan)})
    for stage in ("train", "ratio"):
        given = plan.values.get(stage, {})
        defaults = as_parameters(plan.options(stage))
        current = as_parameters(stage_options(workspace, stage, given))
        kept = {name: value for name, value in current.items() if value != defaults[name]}
        if kept := {name: value for name, value in kept.items() if not ignored(model, {stage: [name]})}:
            reporter.note(f"{stage}: keeps {', '.join(f'{n}={v}' for n, v in kept.items())} from its last run")
            plan = plan.set(stage, **kept)
    return plan


class OtherModel:
    def __init__(self, chain: Chain, corpus: Corpus, view: View) -> None:
        """`chain` has the split of all that is known before the vote, and `view` is that split's."""
        self._chain, self._corpus, self.period = chain, corpus, view.period
        self.name: str = chain.plan.options("train").model
        dates = view.agenda["date"]
        self._held_out_from = dates[-min(max(int(_HELD_OUT_SHARE * len(dates)), _FEWEST_HELD_OUT), len(dates))]
        if self._held_out_from == dates[0]:
            raise RollcallError(
                f"{self.name} gets its range from its errors on at least {_FEWEST_HELD_OUT} roll calls, after training "
                "on those of earlier days, and there are too few. Ingest more votes, or leave out --model."
            )

    def assumption(self, question: Question, found: Assumption) -> Assumption:
        """Return what the count assumes. The model has seen only votes that were held, so it takes this for one."""
        if question.assume == "as-it-stands" or question.idea_of:
            flag = "--idea-of" if question.idea_of else "--assume as-it-stands"
            raise UsageError(f"Only the forecaster takes {flag}, and not {self.name}. Leave out that or --model.")
        if found.premise.scheduled:
            return found
        caution = f"Caution: nothing shows that the leaders will hold this vote, but {self.name} supposes that they do."
        return Assumption(HELD, "model", (caution,))

    def check_told(self, told: Known) -> None:
        if told.positions:
            raise UsageError(
                f"{self.name} cannot be told a party's position. Leave out --model, or --pin that party's members."
            )

    def forecast(
        self, view: View, drafts: Sequence[Mapping[str, Any]], rosters: Sequence[pl.DataFrame]
    ) -> tuple[np.ndarray, Outcome]:
        """Return the chances by vote, member and class, and the trained model.

        `view` has the drafts and their rosters as its test period. The same votes reuse their artifacts.
        """
        # Drafts share one stand-in id, and the stages' tables need each roll call to have its own.
        ids = [*view.agenda["rollcall_id"][: view.n_train], *(f"(upcoming {n})" for n in range(len(drafts)))]
        view = replace(view, agenda=view.agenda.with_columns(rollcall_id=pl.Series(ids)))
        known = self._chain.get("split")
        asked = msgspec.to_builtins([known.link, list(drafts), [roster.rows() for roster in rosters]])
        recipe = msgspec.structs.replace(known.manifest.recipe, files=[hash_value(asked)])
        split = self._chain.workspace.publish(recipe, lambda out: write_view(out, view))
        self._chain.reporter.note(f"Running {self.name} on the roll calls up to {view.period.test_start - DAY}…")
        chain = self._chain_with()
        chain.outcomes["split"] = Outcome(split, reused=True)
        ranking = ranking_of(view, chain.get("rank").table("ranking"))
        chances = ranking.probabilities
        if chances is None:
            chances = chances_from_order(ranking.preference, view.seated[view.test], _shares(chain), self._held_out[1])
        return chances.astype(float), chain.outcomes["train"]

    @property
    def errors(self) -> PastErrors:
        return self._held_out[0]

    @property
    def notes(self) -> list[str]:
        notes = [
            f"The range and the chance to pass come from the errors of {self.name} on the {len(self.errors.actual):,} "
            f"roll calls since {self._held_out_from}, when trained on earlier ones."
        ]
        for stage, lack in (("embed-bills", "no vector"), ("similarity", "no neighbours")):
            if self._chain.plan.options(stage).source:
                notes.append(f"A vote that your `{stage}` table lacks has {lack}, and {self.name} does without.")
        return notes

    @cached_property
    def _held_out(self) -> tuple[PastErrors, float]:
        """Return the model's errors on the latest roll calls, and the slope that turns its order into chances."""
        self._chain.reporter.note(f"Measuring the errors of {self.name} since {self._held_out_from}…")
        period = self.period
        chain = self._chain_with(
            open_ended=False,
            select="all",
            train_start=period.train_start,
            train_years=None,
            test_start=self._held_out_from,
            test_end=period.test_start - DAY,
        )
        view = load_view(chain.get("split"))
        ranking, choices = ranking_of(view, chain.get("rank").table("ranking")), reveal(self._corpus, view)[view.test]
        chances, slope = ranking.probabilities, np.nan
        if chances is None:
            slope = fit_slope(ranking.preference, _shares(chain), choices)
            chances = chances_from_order(ranking.preference, choices >= 0, _shares(chain), slope)
        return PastErrors.of(chances, choices, view.agenda["motion"].gather(view.test).to_numpy()), slope

    def _chain_with(self, **split: Any) -> Chain:
        """Return a new chain with other options for the split. An option set to None takes its default."""
        chain = self._chain
        values = {**chain.plan.values, "split": {**chain.plan.values["split"], **split}}
        plan = replace(chain.plan, values=values)
        return Chain(chain.workspace, chain.get("ingest"), plan, chain.reporter)


def _shares(chain: Chain) -> np.ndarray:
    return chain.get("ratio").table("shares").select(CLASSES).to_numpy().astype(float)


@dataclass(frozen=True)
class ModelCount:
    """One vote as another model forecasts it. It answers as `forecaster_count.ForecasterCount` does."""

    model: OtherModel
    chances: np.ndarray  # It has a row for each seated member and a column for each class.
    seated: pl.DataFrame  # They are in the order of the view's members.
    roster: Roster
    about: dict[str, Any]  # These are the keys of the result that describe the vote.

    def p_pass(self, told: Known) -> float:
        _, yea, voting = self._with_pins(told)
        return float(self._tally(yea, voting)["p_pass"])

    def count(self, told: Known, place: int | None, top: int) -> dict[str, Any]:
        """`place` is that of a member to show. A pin fixes its own member's vote, and moves nobody else."""
        chances, yea, voting = self._with_pins(told)
        pins = told.plain_pins
        members: list[dict[str, Any]] = [
            member
            | {f"p_{name}": chance for name, chance in zip(CLASSES, own, strict=True)}
            | {"pinned": member["member_id"] in told.pins, "pin": pins.get(member["member_id"])}
            for member, own in zip(self.seated.to_dicts(), chances.tolist(), strict=True)
        ]
        lean, party = yea_share(chances), self.seated["party"].to_numpy()
        counted = np.flatnonzero(self._counted)
        benches = {name: counted[party[counted] == name] for name in sorted(set(party[counted]))}
        benches = dict(sorted(benches.items(), key=lambda bench: -len(bench[1])))
        calls = [self._calls(name, [members[at] for at in bench], top) for name, bench in benches.items()]
        in_doubt = [at for at in counted if _IN_PLAY < lean[at] < 1 - _IN_PLAY and not members[at]["pinned"]]
        notes = self.model.notes
        if told.pins:
            notes.append(f"With {self.model.name}, a pin sets that member's vote and says nothing of the others.")
        result = self.about | self._tally(yea, voting)
        result |= {
            "positions": {},
            "pins_are": "public" if told.pins else None,
            "turnout": "full" if told.full_turnout else "usual",
            "expected_yeas": float(chances[counted, YEA].sum()),
            "parties": [
                {"party": name, "seats": len(bench)}
                | {"expected_yeas": float(chances[bench, YEA].sum()), "expected_nays": float(chances[bench, NAY].sum())}
                for name, bench in benches.items()
            ],
            "members": sorted((members[at] for at in counted), key=lambda member: -member["p_yea"]),
            "swing": [members[at] for at in sorted(in_doubt, key=lambda at: abs(lean[at] - 0.5))[:top]],
            "calls": calls,
            "defectors": sorted((m for call in calls for m in call["members"]), key=lambda m: -m["p_defect"])[:top],
            "notes": [*notes, *self.about["notes"]],
        }
        if place is not None:
            support = float(yea_share(chances[party == party[place]].sum(axis=0)))
            result["member"] = members[place] | {
                "side_support": support,
                "reasons": [],
                "similar": [],
                "on_the_issue": [],
            }
        return result

    @cached_property
    def _counted(self) -> np.ndarray:
        """Mark everyone, or the members of the committee that was asked for."""
        ids = self.seated["member_id"]
        return ids.is_in(ids.to_list() if self.roster.counted is None else self.roster.counted).to_numpy()

    def _with_pins(self, told: Known) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return each member's chances, and by draw who is for the motion and who votes."""
        chances, random = self.chances.copy(), np.random.default_rng(1)
        yea, voting = self.model.errors.draw(chances, self.about["motion"])
        for place, member in enumerate(self.seated["member_id"]):
            luck = random.permutation(DRAWS) / DRAWS
            if member in told.pins:
                pin = told.pins[member]
                if isinstance(pin, Lean):  # A lean multiplies the member's own odds by those of its value.
                    own = float(yea_share(chances[place]))
                    pin = own * pin / (own * pin + (1 - own) * (1 - pin))
                chances[place] = (0, 0, 1) if pin is None else (pin, 1 - pin, 0)
                yea[:, place], voting[:, place] = luck < (pin or 0), pin is not None
            elif told.full_turnout:
                own = float(yea_share(chances[place]))
                chances[place], voting[:, place] = (own, 1 - own, 0), True
            elif unlisted := self.roster.unlisted.get(member):  # The rolls leave this member off when they are away.
                chances[place] *= 1 - unlisted
                chances[place, NOT_VOTING] += unlisted
                voting[:, place] &= luck >= unlisted
        return chances, yea, voting

    def _tally(self, yea: np.ndarray, voting: np.ndarray) -> dict[str, Any]:
        voting, seats = voting & self._counted, int(self._counted.sum())
        yeas, voters = (yea & voting).sum(axis=1), voting.sum(axis=1)
        base = np.full(DRAWS, self.roster.seats or seats) if self.about["threshold_base"] == "seats" else voters
        needed = votes_needed(self.about["threshold"], base)
        passes = yeas >= needed
        period = self.model.period
        if period.us_congress and period.chamber == "senate" and self.roster.counted is None:
            # The Vice President breaks a tie as most of their party votes.
            theirs = self.seated["caucus"].to_numpy() == vice_presidents_party(
                dt.date.fromisoformat(self.about["date"])
            )
            passes |= (2 * yeas == voters) & (yeas == needed - 1) & (2 * yea[:, theirs].sum(axis=1) > theirs.sum())
        return {
            "votes_needed": int(np.quantile(needed, 0.5, method="lower")),
            "interval": np.quantile(yeas, _RANGE, method="nearest").tolist(),
            "p_pass": float(passes.mean()),
            "tally": (np.bincount(yeas, minlength=seats + 1) / DRAWS).tolist(),
        }

    def _calls(self, party: str, members: list[dict[str, Any]], top: int) -> dict[str, Any]:
        """List a party's members who are likeliest to vote against most of it, if the model tells them apart."""
        line, against = ("yea", "p_nay") if sum(m["p_yea"] - m["p_nay"] for m in members) > 0 else ("nay", "p_yea")
        free = [member for member in members if not member["pinned"]]
        safest = min((member[against] for member in free), default=0)
        reason = f"{self.model.name} gives no reasons"
        listed = [
            member | {"p_defect": member[against], "reason": reason}
            for member in sorted(free, key=lambda member: -member[against])[:top]
            if member[against] >= _IN_PLAY and member[against] > safest
        ]
        return {"party": party, "line": line, "members": listed}
