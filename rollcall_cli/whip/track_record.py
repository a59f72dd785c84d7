"""Holding saved forecasts to the roll calls that came in, and to how far their bills got."""

import datetime as dt
from collections import defaultdict
from itertools import chain
from statistics import fmean
from typing import Any

import msgspec
import polars as pl

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.periods import DAY
from rollcall_cli.prospects.forecast import Prospects
from rollcall_cli.whip.ledger import Entry

Row = dict[str, Any]

_ADOPTION = ("passage", "rule")  # Sources differ on which of these motions adopts a resolution.
_FINAL = (*_ADOPTION, "other", "suspension", "concur", "conference-report")
_EARLY = dt.timedelta(7)  # A vote may come this long before the day that it was forecast for.
_USUAL = 100  # The baseline is the average of this many earlier votes on the same motion.
_SURPRISING = 0.5


def track(entries: dict[str, Entry], corpus: Corpus, top: int) -> tuple[list[Row], list[Row]]:
    """Return a row for each entry, and the scores of each kind of entry."""
    chambers = list({entry.chamber for entry in entries.values()})
    rollcalls = corpus.rollcalls.filter(pl.col("chamber").is_in(chambers)).sort("date", maintain_order=True).collect()
    matches = {entry_id: _match(entry, rollcalls, corpus) for entry_id, entry in entries.items()}
    usual = {key: _usual(entries[key], vote, rollcalls) for key, vote in matches.items() if isinstance(vote, dict)}
    wanted = {vote["rollcall_id"] for vote in matches.values() if isinstance(vote, dict)}
    ballots = _ballots(corpus, wanted.union(*(votes["rollcall_id"] for votes in usual.values())))
    rows = []
    for entry_id, entry in entries.items():
        row = {"id": entry_id} | _described(entry)
        if isinstance(vote := matches[entry_id], str):
            rows.append(row | {"status": "pending", "reason": vote, "backcast": False, "result": None})
        else:
            reason = _hindsight(entry, vote)
            row |= {"status": "scored", "reason": reason, "backcast": reason is not None}
            rows.append(row | _scored(entry, vote, usual[entry_id], ballots, top))
    kinds = [(backcast, conditional) for backcast in (False, True) for conditional in (False, True)]
    groups = {kind: [r for r in rows if r["result"] and (r["backcast"], r["conditional"]) == kind] for kind in kinds}
    return rows, [_scores(group, *kind) for kind, group in groups.items() if group]


def track_fates(entries: dict[str, Entry], prospects: Prospects) -> tuple[dict[str, list[Row]], list[Row]]:
    """Return each entry's chances of getting further beside what happened, and the scores of each kind of chance."""
    fates: dict[str, list[Row]] = {entry_id: [] for entry_id in entries}
    chances = {key: _chances(entry) for key, entry in entries.items()}
    if not any(chances.values()):
        return fates, []
    outcomes = prospects.outcomes()
    for entry_id, entry in entries.items():
        bills = [entry.bill_id] if entry.bill_id else _introduced_as(entry, prospects.corpus)
        outcome = next(iter(outcomes.filter(bill_id=bills[0]).to_dicts()), {}) if len(bills) == 1 else {}
        for question, (chance, usual) in chances[entry_id].items():
            happened, known_on = outcome.get(question), outcome.get(f"{question}_on")
            known_by = max(entry.saved.date() - DAY, entry.data.last_action or dt.date.min)
            fates[entry_id].append(
                {"question": question, "chance": chance, "usual": usual, "happened": happened}
                | {"backcast": known_on is not None and known_on <= known_by}
                | {"conditional": bool(entry.pins or entry.positions)}
                | {"brier": None if happened is None else (chance - happened) ** 2}
                | {"baseline_brier": None if happened is None else (usual - happened) ** 2}
            )
    kinds: dict[tuple[str, bool, bool], list[Row]] = defaultdict(list)
    for row in chain.from_iterable(fates.values()):
        if row["happened"] is not None:
            kinds[row["question"], row["backcast"], row["conditional"]].append(row)
    return fates, [
        {"question": question, "kind": "backcast" if backcast else "forecast", "conditional": conditional}
        | {"entries": len(rows)}
        | {key: fmean(row[key] for row in rows) for key in ("brier", "baseline_brier")}
        for (question, backcast, conditional), rows in sorted(kinds.items())
    ]


def _chances(entry: Entry) -> dict[str, tuple[float, float]]:
    """The chance and the usual rate for each question that was open when the entry was saved."""
    saved = entry.prospects
    if saved is None or not saved.pending:
        return {}
    pairs = {"chamber": (saved.p_chamber, saved.usual_chamber), "law": (saved.p_law, saved.usual_law)}
    return {
        name: (p, usual) for name, (p, usual) in pairs.items() if p is not None and usual is not None and 0 < usual < 1
    }


def _described(entry: Entry) -> Row:
    keys = ("saved_at", "chamber", "bill_id", "title", "motion", "assumes", "positions", "synthetic", "headline")
    return {key: getattr(entry, key) for key in (*keys, "p_pass", "expected_yeas", "votes_needed")} | {
        "interval": list(entry.interval),
        "committee": entry.committee and entry.committee["name"],
        "knew_until": str(entry.knew_until),
        "pins": len(entry.pins),
        "conditional": bool(entry.pins or entry.positions),
    }


def _match(entry: Entry, rollcalls: pl.DataFrame, corpus: Corpus) -> Row | str:
    """Return the roll call that an entry forecast, or why there is none yet."""
    bills = [entry.bill_id] if entry.bill_id else _introduced_as(entry, corpus)
    if len(bills) != 1:
        return "a draft, and no single later bill has its title"
    on_bill = rollcalls.filter(chamber=entry.chamber, bill_id=bills[0], committee=entry.committee is not None)
    if entry.committee and on_bill.height:
        voters = _ballots(corpus, set(on_bill["rollcall_id"]))
        sat = pl.col("member_id").is_in([member.member_id for member in entry.members]).mean().alias("sat")
        on_bill = on_bill.join(
            voters.group_by("rollcall_id").agg(sat).filter(pl.col("sat") > 0.75), "rollcall_id", "semi"
        )
    fits = pl.col("motion").is_in(_ADOPTION if entry.motion in _ADOPTION else [entry.motion])
    if entry.motion == "passage" and "passage" not in rollcalls.filter(chamber=entry.chamber)["motion"]:
        fits = pl.col("motion") == "other"  # The source names no motions.
    if entry.mover:
        fits &= (pl.col("mover_id") == entry.mover.member_id).fill_null(entry.motion != "amendment")
    # Without a date the forecast is of the next such vote, whenever that comes.
    day = entry.date if entry.date_given else entry.knew_until
    unknown = on_bill.filter(pl.col("date") > entry.knew_until, pl.col("date") >= day - _EARLY)
    found = unknown.filter(fits).sort(pl.col("date") < day, "date", maintain_order=True)
    if found.is_empty() and not entry.date_given:
        found = on_bill.filter(fits).reverse()  # The entry can only have meant a vote that was over.
    if entry.motion == "amendment" and found.height > 1:
        return f"{found.height} amendments fit, and the records do not say which was meant"
    if found.height:
        return found.row(0, named=True)
    if entry.motion in _FINAL and (other := unknown.filter(pl.col("motion").is_in(_FINAL))).height:
        return f"the vote of {other['date'][0]} was on another motion ({other['motion'][0]})"
    return "no roll call yet"


def _introduced_as(entry: Entry, corpus: Corpus) -> list[str]:
    titled = pl.any_horizontal(pl.col("title", "short_title").str.to_lowercase() == (entry.title or "").lower())
    later = corpus.bills.filter(titled, pl.col("introduced") >= entry.knew_until)
    return later.select("bill_id").collect().to_series().to_list()


def _hindsight(entry: Entry, vote: Row) -> str | None:
    if vote["rollcall_id"] in entry.data.held or vote["date"] < entry.data.last_rollcall:
        return "the corpus already had the vote"
    return "saved on a later day than the vote" if entry.saved.date() > vote["date"] else None


def _usual(entry: Entry, vote: Row, rollcalls: pl.DataFrame) -> pl.DataFrame:
    """The votes that the baseline averages. Like the forecast, it knows nothing from the day of the vote on."""
    known = (pl.col("date") <= entry.knew_until) & (pl.col("date") < vote["date"])
    earlier = rollcalls.filter(known, chamber=entry.chamber, committee=False)
    alike = earlier.filter(motion=vote["motion"])
    return (alike if alike.height else earlier).tail(_USUAL)


def _ballots(corpus: Corpus, rollcall_ids: set[str]) -> pl.DataFrame:
    cast = corpus.ballots.filter(
        pl.col("rollcall_id").is_in(list(rollcall_ids)), pl.col("choice").is_in(["yea", "nay"])
    )
    columns = pl.col("rollcall_id", "member_id", "party").cast(pl.String)
    return (cast if rollcall_ids else cast.clear()).select(columns, yea=pl.col("choice") == "yea").collect()


def _scored(entry: Entry, vote: Row, usual: pl.DataFrame, ballots: pl.DataFrame, top: int) -> Row:
    """Members are scored on yea against nay, among those who cast one: absence is no position."""
    cast = ballots.filter(rollcall_id=vote["rollcall_id"])
    earlier = ballots.join(usual, "rollcall_id", "semi")
    # Half a yea and half a nay are added, so that a baseline with few votes behind it is never certain.
    rate = (pl.col("yea").sum() + 0.5) / (pl.len() + 1)
    forecast = pl.DataFrame(msgspec.to_builtins(entry.members), infer_schema_length=None).join(
        earlier.group_by("party").agg(usual=rate), on="party", how="left"
    )
    forecast = forecast.with_columns(pl.col("usual").fill_null(earlier.select(rate).item()))
    chance = (pl.col("p_yea") / (pl.col("p_yea") + pl.col("p_nay"))).fill_nan(0.5)
    members = forecast.join(cast.drop("party"), on="member_id").with_columns(
        vote=pl.when("yea").then(pl.lit("yea")).otherwise(pl.lit("nay")),
        p_vote=pl.when("yea").then(chance).otherwise(1 - chance),
    )
    surprises = members.filter(pl.col("p_vote") < _SURPRISING).sort("p_vote", "member_id").head(top)
    yeas, passed = int(cast["yea"].sum()), vote["passed"]
    usually_passes = usual.select(yea=pl.col("passed")).drop_nulls().select(rate).item()
    usual_yeas = forecast["usual"].sum() if entry.committee else earlier["yea"].sum() / max(usual.height, 1)
    return {
        "result": {"rollcall_id": vote["rollcall_id"], "date": str(vote["date"]), "passed": passed}
        | {"yeas": yeas, "nays": cast.height - yeas},
        "covered": entry.interval[0] <= yeas <= entry.interval[1],
        "tally_error": abs(entry.expected_yeas - yeas),
        "baseline_tally_error": abs(usual_yeas - yeas),
        "brier": None if passed is None else (entry.p_pass - passed) ** 2,
        "baseline_brier": None if passed is None else (usually_passes - passed) ** 2,
        "member_brier": members.select(((1 - pl.col("p_vote")) ** 2).mean()).item(),
        "baseline_member_brier": members.select(((pl.col("usual") - pl.col("yea")) ** 2).mean()).item(),
        "surprises": surprises.select("member_id", "name", "party", "state", "vote", "p_vote").to_dicts(),
    }


def _scores(rows: list[Row], backcast: bool, conditional: bool) -> Row:
    def mean(key: str) -> float | None:
        values = [row[key] for row in rows if row[key] is not None]
        return fmean(values) if values else None

    return {
        "kind": "backcast" if backcast else "forecast",
        "conditional": conditional,
        "entries": len(rows),
        "votes": len({row["result"]["rollcall_id"] for row in rows}),
        "coverage": mean("covered"),
        **{by + key: mean(by + key) for key in ("tally_error", "brier", "member_brier") for by in ("", "baseline_")},
    }
