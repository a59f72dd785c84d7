"""What is known of a roll call as a whole, from which each group's support is forecast."""

import numpy as np
import polars as pl

from rollcall_cli.data import actions, elsewhere, trail, voice_votes
from rollcall_cli.data.blocs import group_counts
from rollcall_cli.data.view import positions
from rollcall_cli.data.vocabulary import MOTIONS
from rollcall_cli.forecaster.evidence import Evidence, Features
from rollcall_cli.forecaster.history import KIND

# Words that mark a kind of business in any session, which a tree can split on at once.
_PHRASES = {
    "amended": ("question", r"as amended"),
    "with_instructions": ("question", r"instructions"),
    "senate_amendment": ("question", r"senate amendment|concur"),
    "substitute": ("subject", r"substitute"),
    "cuts": ("purpose", r"reduc|\bcut|eliminat|rescind"),
    "across_the_board": ("purpose", r"percent|%|across.the.board|each amount"),
    "adds": ("purpose", r"increas|additional|redirect|transfer"),
    "limits": ("purpose", r"prohibit|none of the funds|no funds"),
    "strikes": ("purpose", r"strike|repeal|remove"),
    "exempts": ("purpose", r"exempt|exclude|not apply|not take effect|until"),
    "studies": ("purpose", r"study|report (to|on)|sense of|clarif"),
    "replaces": ("purpose", r"substitute"),
    "appropriations": ("text", r"appropriations"),
    "continuing": ("text", r"continuing approp"),
    "budget": ("text", r"budget|reconciliation|public debt"),
    "tax": ("text", r"internal revenue|\btax"),
    "defense": ("text", r"defense|military|veterans|intelligence|homeland"),
    "conference": ("text", r"conference report"),
    "ceremonial": ("text", r"post office|honoring|recognizing|congratulating|commemorat|designat|goals and ideals"),
    "sense": ("text", r"sense of (the )?(congress|house)|condemning"),
    "same_day_rule": ("text", r"waiving a requirement|motions? to suspend"),
    "disapproval": ("text", r"disapprov|repeal"),
}
_TYPES = ("hr", "hres", "hjres", "hconres", "s")


def describe_rollcalls(evidence: Evidence) -> Features:
    features = _motion(evidence)
    for group, describe in (("text", _phrases), ("sponsors", _sponsors), ("actions", _path), ("history", _history)):
        if evidence.uses(group):
            features |= describe(evidence)
    return features | (_neighbors(evidence) if evidence.uses("text") and evidence.uses("history") else {})


def _columns(evidence: Evidence, **expressions: pl.Expr) -> Features:
    table = evidence.view.agenda[evidence.rows].select(**expressions).cast(pl.Float32)
    return {column.name: column.to_numpy() for column in table}


def _motion(evidence: Evidence) -> Features:
    kind = evidence.history.base_kind[evidence.rows]
    features = {f"kind_{name}": kind == index for name, index in KIND.items()}
    features |= {"on_amendment": evidence.history.on_amendment[evidence.rows]}
    features |= {"threshold": evidence.view.threshold[evidence.rows]}
    return features | _columns(
        evidence,
        **{f"motion_{motion}": pl.col("motion") == motion for motion in MOTIONS},
        **{f"type_{name}": pl.col("measure_type").eq_missing(name) for name in _TYPES},
        on_bill=pl.col("bill_id").is_not_null(),
        # The first numbers of a term are kept for the leadership's own bills.
        bill_number=pl.col("bill_id").str.extract(r"(\d+)").cast(pl.Float64, strict=False).clip(0, 50),
        weekday=pl.col("date").dt.weekday(),
        month=pl.col("date").dt.month(),
        month_of_biennium=pl.col("date").dt.month() + 12 * (1 - pl.col("date").dt.year() % 2),
    )


def _phrases(evidence: Evidence) -> Features:
    found = {
        f"says_{name}": pl.col(column).str.head(400).str.contains(f"(?i){pattern}").fill_null(False)
        for name, (column, pattern) in _PHRASES.items()
    }
    lengths = {f"{name}_length": pl.col(name).str.len_chars().log1p() for name in ("title", "purpose")}
    return _columns(evidence, **found, vehicle=pl.col("vehicle"), **lengths)


def _sponsors(evidence: Evidence) -> Features:
    view, rows = evidence.view, evidence.rows
    traits = {"moderation": evidence.moderation, "dissent": evidence.dissent}
    traits["seniority"] = np.broadcast_to(np.nan_to_num(evidence.career("years")), evidence.seated.shape)
    if evidence.uses("cosponsorship"):
        traits["company"] = evidence.signing["company"][..., 0] * evidence.toward_government
        traits["bills_signed"] = np.log1p(evidence.signing["count"])
    features: Features = {
        "mover_signed": evidence.of_member(view.cosponsored[rows], view.mover) + (view.mover == view.sponsor)[rows]
    }
    for role, member in (("sponsor", view.sponsor), ("mover", view.mover)):
        features[f"{role}_side"] = evidence.of_member(view.side[rows], member)
        features |= {f"{role}_{name}": evidence.of_member(values, member) for name, values in traits.items()}

    signed = view.cosponsored[rows] & evidence.seated
    counts = group_counts(view.side[rows], 2, signed)
    features["cosponsors_balance"] = (counts[:, 1] + 0.5) / (counts.sum(axis=1) + 1)
    seats = np.maximum(group_counts(view.side[rows], 2), 1)
    for side, name in enumerate(("governing", "opposition")):
        of_side = signed & (view.side[rows] == side)
        features[f"cosponsors_{name}"] = np.log1p(200 * counts[:, side] / seats[:, side])
        # One signature from the far end of the other side says more than several from its middle.
        farthest = np.where(of_side, evidence.moderation, np.inf).min(axis=1)
        mean = (evidence.moderation * of_side).sum(axis=1) / np.maximum(counts[:, side], 1)
        features[f"cosponsors_{name}_farthest"] = np.where(counts[:, side] > 0, farthest, np.nan)
        features[f"cosponsors_{name}_moderation"] = np.where(counts[:, side] > 0, mean, np.nan)
    return features


def _path(evidence: Evidence) -> Features:
    def days_since(column: str) -> pl.Expr:
        return (pl.col("date") - pl.col(column)).dt.total_days().clip(0).log1p()

    return _columns(
        evidence,
        **{name: pl.col(name).fill_null(0).clip(0, 3) for name in actions.COLUMNS if name.startswith("did_")},
        committee_dissent=pl.col("committee_nays") / (pl.col("committee_yeas") + pl.col("committee_nays")),
        committees=pl.col("committees").list.len(),
        age=days_since("introduced"),
        since_action=days_since("last_action"),
    )


def _neighbors(evidence: Evidence) -> Features:
    """How each group voted on passing the earlier bills that `similarity` joins to this one."""
    view, history, rows, edges = evidence.view, evidence.history, evidence.rows, evidence.inputs.similarity
    sums = np.zeros((view.agenda.height, history.groups + 1))
    if edges is not None:
        final = np.isin(history.base_kind, [KIND["final"], KIND["suspension"]]) & ~history.on_amendment
        held = np.flatnonzero(final[history.held])
        first_final = np.full(view.measure.max() + 1, view.agenda.height)
        np.minimum.at(first_final, view.measure[held], held)
        vote = first_final[view.measure[edges.target]]
        known = vote < history.known[edges.source]
        outcome = np.column_stack([history.shares, np.ones(len(history.shares))])
        np.add.at(sums, edges.source[known], edges.weight[known, None] * outcome[vote[known]])
    shares = sums[rows, :-1] / np.where(sums[rows, -1:] > 0, sums[rows, -1:], np.nan)
    return {f"neighbors_{group}": shares[:, group] for group in range(history.groups)}


def _history(evidence: Evidence) -> Features:
    """How each group voted on earlier roll calls of this kind, by this author and on this measure."""
    view, history, rows = evidence.view, evidence.history, evidence.rows
    outcome = np.column_stack([history.shares, np.ones(len(history.shares))])
    features = _columns(evidence, **{name: pl.col(name) for name in (*elsewhere.COLUMNS, *voice_votes.COLUMNS)})
    if not view.period.us_congress and view.period.information == "live":
        features |= _columns(evidence, **{name: pl.col(name) for name in trail.COLUMNS})

    def add(name: str, shares: np.ndarray) -> None:
        features.update({f"{name}_{group}": shares[:, group] for group in range(history.groups)})

    def add_mean(name: str, half_life: float, *keys: np.ndarray) -> None:
        sums = history.sums(outcome, rows, half_life, *keys)
        add(name, np.where(sums[:, -1:] > 1e-6, sums / np.maximum(sums[:, -1:], 1e-6), np.nan))
        features[f"{name}_count"] = np.log1p(sums[:, -1])

    if view.period.information == "live":
        motion = positions(view.agenda["motion"], pl.Series(MOTIONS))
        add_mean("lately", evidence.settings.recent_days, motion, history.kind)
        add_mean("author_lately", evidence.settings.habit_days, history.kind, history.author, history.regime)
        add_mean("measure_alike", evidence.settings.habit_days, history.kind, view.measure)
        known, absence = history.known[rows], np.column_stack([history.absence, outcome[:, -1]])
        features["days_since_record"] = np.log1p(view.days[rows] - view.days[np.maximum(known - 1, 0)])
        for half_life in (0.5, 6):
            sums = history.sums(absence, rows, half_life)
            features[f"absence_{half_life}"] = np.log((sums[:, 0] + 0.003) / (sums[:, 1] + 0.1))
    for name, kinds in (("measure_final", ("final", "suspension")), ("measure_procedure", ("agenda",))):
        among = np.isin(history.kind, [KIND[kind] for kind in kinds])
        last = history.last(rows, among, view.measure)
        add(name, np.where(last[:, None] >= 0, history.shares[last], np.nan))
    return features
