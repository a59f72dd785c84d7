"""What a bill's dated actions say about its path, as counts that a model can read."""

import polars as pl

_COMMITTEE_TALLY = r"(?i)ordered to be reported.*?(\d+) ?- ?(\d+)"
# Floor tallies and roll-call results belong to the ballots, which the view rations separately.
_QUOTES_FLOOR_VOTE = (
    r"(?i)roll no|roll call|record vote|recorded vote|yea-nay|yeas and nays: |yeas \d|\d+ ?- ?\d+\)?\.?$"
)

SIGNS = {
    "hearing": r"hearings? held",
    "reported": r"^reported|reported an original|ordered to be reported",
    "reported_by_voice": r"ordered to be reported.*voice vote",
    "reported_unanimously": r"ordered to be reported.*unanimous",
    "discharged": r"discharged",
    "minority_views": r"minority views|dissenting|adversely|unfavorabl|without recommendation",
    "substitute": r"substitute",
    "rule": r"^rules committee resolution",
    "closed_rule": r"^rules committee resolution.*(closed to amendments|closed rule)",
    "structured_rule": r"^rules committee resolution.*(specified amendments|structured rule)",
    "open_rule": r"^rules committee resolution.*(is open to amendments|open rule)",
    "suspension_moved": r"moved to suspend the rules",
    "postponed": r"postponed",
    "debated": r"^debate|floor summary: debate",
    "senate_consent": (
        r"(passed|agreed to in) senate.*(unanimous consent|voice vote)|senate (agreed|concurred).*unanimous"
    ),
    "conference": r"conference report.*filed",
}
COLUMNS = (*(f"did_{name}" for name in SIGNS), "committee_yeas", "committee_nays", "last_action")


def digest(actions: pl.LazyFrame) -> pl.DataFrame:
    """Return, for each bill and day with an action, the COLUMNS as they stood at the end of that day."""
    text = pl.col("text")
    in_committee = text.str.contains(r"(?i)^(ordered to be reported|forwarded by subcommittee|rules committee)")
    tally = [
        text.str.extract(_COMMITTEE_TALLY, group).cast(pl.Int32, strict=False).alias(name)
        for group, name in ((1, "committee_yeas"), (2, "committee_nays"))
    ]
    return (
        actions.filter(pl.col("date").is_not_null(), in_committee | ~text.str.contains(_QUOTES_FLOOR_VOTE))
        .with_columns(*tally)
        .sort("committee_nays", "committee_yeas")
        .group_by("bill_id", "date")
        .agg(
            *(text.str.contains(f"(?i){sign}").any().cast(pl.Int32).alias(f"did_{n}") for n, sign in SIGNS.items()),
            pl.col("committee_yeas", "committee_nays").last(),  # The last is the day's most divided committee.
        )
        .sort("date", "bill_id")
        .with_columns(
            pl.col("^did_.*$").cum_sum().over("bill_id"),
            pl.col("committee_yeas", "committee_nays").forward_fill().over("bill_id"),
            last_action=pl.col("date"),
        )
        .collect()
    )
