"""How other bills had fared by a given day: the same sponsor's, the same committee's, those of the same name."""

import polars as pl

from rollcall_cli.prospects.timelines import MILESTONES, Timelines

# A record is kept for each side, since one made in the minority says little about a member now in the majority.
_SIDE = ("is_bill", "special", "senate", "majority")
_GROUPS = {
    "sponsor": ("is_bill", "special", "majority", "sponsor_id"),
    "committee": (*_SIDE, "committee"),
    "sponsor_in_committee": ("is_bill", "special", "majority", "sponsor_id", "committee"),
    "namesake": ("name",),
}
_COUNTS = ("bills", *MILESTONES)
# An earlier session counts half as much for each such span of years.
_HALF_LIFE_YEARS = 2.0
# A group is credited with this many successes, and as many expected, before its own bills are counted.
_PRIOR_SUCCESSES = 1.0
# These keep a share of very few bills from looking large.
_PRIOR_BILLS, _PRIOR_REPORTS = 10.0, 2.0
_WEIGHT = 2 ** ((pl.col("year") - 2000) / _HALF_LIFE_YEARS)

_SAME_DAY = ("sponsor_id", "senate", "committee", "name")
_TIES = ("success", "focus", "share", "reported")
RECORDS = {
    group: tuple(f"{group}_{scope}_{count}" for scope in ("now", "before") for count in _COUNTS) for group in _GROUPS
}
RECORDS["sponsor_in_committee"] += tuple(f"sponsor_ties_{tie}" for tie in _TIES)
RECORDS["same_day"] = tuple(f"same_day_{key}" for key in (*_SAME_DAY, "majority"))
RECORDS["cosponsor_ties"] = (*(f"cosponsor_ties_{tie}" for tie in _TIES), "cosponsor_ties_best_share")


def add_track_records(rows: pl.DataFrame, bills: pl.DataFrame, timelines: Timelines) -> pl.DataFrame:
    """Add the columns of RECORDS to `rows`, which are in order of day.

    `now` is this session and `before` the earlier ones. The count `bills` is how many the group had. Each milestone
    is log((those that got so far + prior) / (those that would have at the rate of the bill's side + prior)).
    """
    first_referral = timelines.referrals.unique("bill_id", keep="first").rename({"date": "referred"})
    name = pl.col("name").str.replace_all(r"\bof \d{4}|[\W\d]", "")
    bills = bills.join(first_referral, on="bill_id", how="left", maintain_order="left").with_columns(name)
    keyed, records = rows.with_columns(name), {}
    side = _now_and_before(keyed, bills, _SIDE)
    for group, keys in _GROUPS.items():
        for scope, totals in _now_and_before(keyed, bills, keys).items():
            records[f"{group}_{scope}_bills"] = totals["bills"]
            for milestone in MILESTONES:
                expected = totals["bills"] * (side[scope][milestone] / side[scope]["bills"]).fill_nan(None)
                ratio = (totals[milestone] + _PRIOR_SUCCESSES) / (expected + _PRIOR_SUCCESSES)
                records[f"{group}_{scope}_{milestone}"] = ratio.log()
    ties = _ties_to_committee(bills, timelines, rows["bill_id"])
    facts = _filed_together(bills).join(ties, on="bill_id")
    return rows.with_columns(**records).join(facts, on="bill_id", how="left", maintain_order="left")


def _filed_together(bills: pl.DataFrame) -> pl.DataFrame:
    """Count what else was filed on a bill's day. A budget comes as a package, and a deadline brings a flood."""
    filed = bills.with_columns(committee=pl.when(pl.col("referred") <= pl.col("introduced")).then("committee"))
    return filed.select(
        "bill_id",
        **{
            f"same_day_{key}": pl.when(pl.col(key).is_not_null()).then(pl.len().over(key, "introduced", "is_bill"))
            for key in _SAME_DAY
        },
        same_day_majority=pl.col("majority").mean().over("senate", "introduced", "is_bill"),
    )


def _now_and_before(rows: pl.DataFrame, bills: pl.DataFrame, keys: tuple[str, ...]) -> dict[str, pl.DataFrame]:
    """Count each row's group's other bills, in its own session and in earlier ones."""
    events = _events(bills.join(rows, on=keys, how="semi", maintain_order="left"), keys, _COUNTS)
    now = _totals(rows, events, (*keys, "term"), _COUNTS, pl.lit(1.0))
    before = _totals(rows, events, keys, _COUNTS, _WEIGHT) - now
    own = rows.select(
        bills=pl.col("bill_id").is_not_null(),
        **{name: (pl.col(name) <= pl.col("day")) & pl.col("bill_id").is_not_null() for name in MILESTONES},
    )
    others = now - own.fill_null(False).cast(pl.Float64)
    # Rounding removes the dust that subtracting weighted sums leaves.
    return {"now": others.select(pl.all().clip(0)), "before": before.select(pl.all().round(6).clip(0))}


def _ties_to_committee(bills: pl.DataFrame, timelines: Timelines, wanted: pl.Series) -> pl.DataFrame:
    """Measure how close a bill's first signers were to its committee on the day of its introduction.

    No source dates the seats on committees. A member of one shows by signing the bills that it reports.
    Chairs change with the majority, so only the bills of the same `leader` count.
    """
    facts = ("bill_id", "term", "year", "introduced", "referred", "committee", "reported", "leader")
    original = timelines.cosponsors.join(bills, on="bill_id", maintain_order="left")
    signers = pl.concat(
        [
            bills.select(*facts, member_id="sponsor_id", sponsor=pl.lit(True)),
            original.filter(pl.col("joined") <= pl.col("introduced")).select(*facts, "member_id", sponsor=False),
        ]
    )
    asked = (
        signers.filter(pl.col("bill_id").is_in(wanted.implode()))
        .with_columns(day="introduced", committee=pl.when(pl.col("referred") <= pl.col("introduced")).then("committee"))
        .sort("day", maintain_order=True)
    )
    counts = ("bills", "reported")
    there, anywhere, everyone = (
        _totals(asked, _events(signers, keys, counts), keys, counts, _WEIGHT)
        for keys in (("leader", "member_id", "committee"), ("leader", "member_id"), ("leader", "committee"))
    )
    expected = there["bills"] * everyone["reported"] / (everyone["bills"] + _PRIOR_BILLS)
    ties = asked.with_columns(
        success=((there["reported"] + _PRIOR_SUCCESSES) / (expected + _PRIOR_SUCCESSES)).log(),
        focus=there["reported"] / (anywhere["reported"] + _PRIOR_REPORTS),
        share=there["reported"] / (everyone["reported"] + _PRIOR_BILLS),
        reported=(anywhere["reported"] + _PRIOR_SUCCESSES) / (anywhere["bills"] + _PRIOR_BILLS),
    )
    sponsor = pl.col("sponsor")
    return ties.group_by("bill_id").agg(
        pl.col(_TIES).filter(sponsor).max().name.prefix("sponsor_ties_"),
        pl.col(_TIES).filter(~sponsor).mean().round(6).name.prefix("cosponsor_ties_"),
        cosponsor_ties_best_share=pl.col("share").filter(~sponsor).max(),
    )


def _events(bills: pl.DataFrame, keys: tuple[str, ...], counts: tuple[str, ...]) -> pl.DataFrame:
    """List each bill's joining its group, and each milestone that it reached, in order of date."""
    joined = pl.max_horizontal("introduced", "referred") if "committee" in keys else pl.col("introduced")
    members = bills.drop_nulls(keys).with_columns(bills=joined)
    events = (
        members.drop_nulls(count).select(
            *keys,
            "term",
            "year",
            *(pl.lit(float(other == count)).alias(other) for other in counts),
            date=pl.max_horizontal(count, "bills"),
        )
        for count in counts
    )
    return pl.concat(events).sort("date", maintain_order=True)


def _totals(
    rows: pl.DataFrame, events: pl.DataFrame, keys: tuple[str, ...], counts: tuple[str, ...], weight: pl.Expr
) -> pl.DataFrame:
    """Sum the events of each row's group up to its day. The sums are null for a row whose group is not known."""
    key = pl.concat_str(keys, separator="\n").alias("key")
    running = events.select("date", key, pl.col(counts) * weight).with_columns(pl.col(counts).cum_sum().over("key"))
    found = rows.select("day", key, weight=weight).join_asof(
        running, left_on="day", right_on="date", by="key", check_sortedness=False
    )
    is_known = pl.col("key").is_not_null()
    return found.select(pl.when(is_known).then(pl.col(count).fill_null(0) / pl.col("weight")) for count in counts)
