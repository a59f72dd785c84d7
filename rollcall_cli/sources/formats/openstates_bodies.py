"""Which chamber each of Open States' organizations is, even where the export lacks their table."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from rollcall_cli.sources.report import IngestReport

CHAMBERS = {"lower": "house", "upper": "senate", "legislature": "legislature"}
Clue = list[tuple[str | None, str | None]]  # Each pair is a body and the chamber that it seems to be.


def name_bodies(
    ids: Iterable[str | None],
    organizations: dict[str, dict[str, Any]],
    clues: list[Clue],
    report: IngestReport,
) -> dict[str | None, tuple[str, bool]]:
    """Return each body's chamber, and whether it is a committee.

    `clues` come surest first. The first that knows a body decides by majority.
    """
    inferred: dict[str | None, str] = {}
    for clue in reversed(clues):
        counts: dict[str | None, Counter[str]] = defaultdict(Counter)
        for key, chamber in clue:
            if chamber:
                counts[key][chamber] += 1
        inferred |= {key: count.most_common(1)[0][0] for key, count in counts.items()}
    bodies = {}
    for key in dict.fromkeys(ids):
        body = organizations.get(key or "", {})
        committee = body.get("classification") == "committee"
        for _ in range(2):  # Two steps lead from a subcommittee to its committee and then to its chamber.
            if body.get("classification") == "committee":
                body = organizations.get(body["parent_id"], {})
        chamber = CHAMBERS.get(body.get("classification", ""))
        if chamber is None and key in inferred:
            chamber = inferred[key]
            report.warn("bodies named from their bills and voters (add the organizations table)", f"{chamber}: {key}")
        elif chamber is None:
            chamber = (key or "legislature").rpartition("/")[2][:11].lower()
            report.warn("bodies that nothing names, kept under their id (add the organizations table)", str(key))
        bodies[key] = chamber, committee
    return bodies
