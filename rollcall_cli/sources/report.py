"""The account of an ingest: what was read, linked and skipped, and where sources disagree."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any

NO_BALLOTS = "roll calls with no ballots, such as vacated votes"
MAX_EXAMPLES = 5
MAX_CONFLICTS = 1000


@dataclass
class Tally:
    count: int = 0
    examples: list[str] = field(default_factory=list)

    def add(self, examples: tuple[str, ...], count: int) -> None:
        self.count += count
        self.examples = list(dict.fromkeys([*self.examples, *examples[:MAX_EXAMPLES]]))[:MAX_EXAMPLES]


@dataclass
class IngestReport:
    files: dict[str, int] = field(default_factory=Counter)  # This counts the files of each format.
    linked: dict[str, tuple[int, int]] = field(default_factory=dict)
    skipped: dict[str, Tally] = field(default_factory=dict)
    warnings: dict[str, Tally] = field(default_factory=dict)
    conflicts: list[dict[str, str | None]] = field(default_factory=list)
    conflict_count: int = 0
    wordings: list[dict[str, Any]] = field(default_factory=list)  # These are the commonest, with how each was read.
    # For --dry-run: the tables that were read in each way, which is a layout and what each column became.
    columns: dict[tuple[str, tuple[tuple[str, str | None], ...]], list[str]] = field(default_factory=dict)

    def skip(self, what: str, *examples: str, count: int | None = None) -> None:
        """Count things left out. `what` follows a number: "quorum calls"."""
        _tally(self.skipped, what, examples, count)

    def warn(self, what: str, *examples: str, count: int | None = None) -> None:
        """Count things that were kept, but that the user should know about."""
        _tally(self.warnings, what, examples, count)

    def link(self, what: str, found: int, total: int) -> None:
        if total:
            earlier = self.linked.get(what, (0, 0))
            self.linked[what] = (earlier[0] + found, earlier[1] + total)

    def conflict(self, rollcall_id: str, about: str, kept: str | None, other: str | None) -> None:
        """Record that two records differ `about` a field or a member's ballot."""
        self.conflict_count += 1
        if len(self.conflicts) < MAX_CONFLICTS:
            self.conflicts.append({"rollcall_id": rollcall_id, "about": about, "kept": kept, "other": other})

    def extend(self, other: "IngestReport") -> None:
        """Add the account of a batch of files. Links and conflicts are found only once all are read."""
        self.files = Counter(self.files) + Counter(other.files)
        for ours, theirs in ((self.skipped, other.skipped), (self.warnings, other.warnings)):
            for what, tally in theirs.items():
                _tally(ours, what, tuple(tally.examples), tally.count)

    def to_json(self) -> dict[str, Any]:
        return {
            "files": dict(sorted(self.files.items())),
            "linked": {what: {"found": found, "of": total} for what, (found, total) in self.linked.items()},
            "skipped": {what: vars(tally) for what, tally in self.skipped.items()},
            "warnings": {what: vars(tally) for what, tally in self.warnings.items()},
            "conflicts": {"count": self.conflict_count, "listed": self.conflicts},
            "wordings": self.wordings,
        }


def _tally(tallies: dict[str, Tally], what: str, examples: tuple[str, ...], count: int | None) -> None:
    count = len(examples) if count is None else count
    if count:
        tallies.setdefault(what, Tally()).add(examples, count)
