"""A week's whip counts as one page."""

from pathlib import PurePath
from typing import Any

from rollcall_cli.report.page import party_colors, render_page
from rollcall_cli.report.sentence import measure_name, overview

_COLUMNS = ("bill_id", "title", "motion", "date", "p_pass", "expected_yeas", "votes_needed")


def week_page(week: dict[str, Any]) -> str:
    """Render what `upcoming --json` prints."""
    counts = week["forecasts"]
    # What is true of every vote is said once.
    common = [note for note in counts[0]["notes"] if all(note in c["notes"] for c in counts)] if counts else []
    return render_page(
        "week.html",
        week=week,
        lede=overview(counts),
        schedule=PurePath(week["schedule"]).name,  # The page may be published, so it must not show the user's folders.
        notes=list(dict.fromkeys([*week["notes"], *common])),
        names=[measure_name(c["bill_id"], c["chamber"]) or c.get("item") or "A draft" for c in counts],
        colors=party_colors(row["party"] for count in counts for row in count["parties"]),
        rows=[
            {key: count[key] for key in _COLUMNS} | dict(zip(("low", "high"), count["interval"], strict=True))
            for count in counts
        ],
    )
