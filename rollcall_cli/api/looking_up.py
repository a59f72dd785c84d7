"""Looking up bills, members and votes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rollcall_cli.api.base import Base, command
from rollcall_cli.api.results import Result
from rollcall_cli.errors import UsageError
from rollcall_cli.stages.plan import listed
from rollcall_cli.workspace.engine import require

if TYPE_CHECKING:
    import polars as pl

    from rollcall_cli.data.corpus import Corpus


@dataclass(repr=False)
class BillSearch(Result):
    """`bills` has every match, best first, whatever `top` is."""

    bills: pl.DataFrame


@dataclass(repr=False)
class MemberRecord(Result):
    """`votes` has each of the member's floor votes; given two members, each that both sat for."""

    votes: pl.DataFrame


@dataclass(repr=False)
class VoteRecord(Result):
    """`ballots` has a row for each member on the roll."""

    ballots: pl.DataFrame


class LookingUp(Base):
    @command
    def bills(
        self,
        query: str | Sequence[str] | None = None,
        *,
        sponsor: str | None = None,
        term: str | None = None,
        top: int = 10,
    ) -> BillSearch:
        """Find bills by words, number, sponsor and term. The ids are those that `predict --bill` takes."""
        from rollcall_cli.analysis.lookup.bills import search_bills

        corpus, about = self._records(top)
        summary, found = search_bills(corpus, " ".join(listed(query)), sponsor=sponsor, term=term, top=top)
        return BillSearch(summary | about, found)

    @command
    def member(
        self,
        name: str,
        other: str | None = None,
        *,
        term: str | None = None,
        chamber: str | None = None,
        top: int = 10,
    ) -> MemberRecord:
        """Give a member's loyalty, attendance, breaks with their party and allies, or compare two members."""
        from rollcall_cli.analysis.lookup.member import look_up_member

        corpus, about = self._records(top)
        summary, votes = look_up_member(corpus, name, other, term=term, chamber=chamber, top=top)
        return MemberRecord(summary | about, votes)

    @command
    def vote(self, rollcall: str | Sequence[str]) -> VoteRecord:
        """Give a roll call's question, threshold, tally by party, rebels and official link."""
        from rollcall_cli.analysis.lookup.vote import look_up_vote

        corpus, about = self._records()
        summary, ballots = look_up_vote(corpus, " ".join(listed(rollcall)))
        return VoteRecord(summary | about, ballots)

    def _records(self, top: int = 1) -> tuple[Corpus, dict[str, bool]]:
        from rollcall_cli.stages.common.loading import load_corpus
        from rollcall_cli.stages.common.provenance import is_sample

        if not 1 <= top <= 1_000_000:
            raise UsageError(f"--top cannot be {top}. Give a number from 1 to 1,000,000.")
        ingest = require(self.workspace, "ingest")
        return load_corpus(ingest), {"synthetic": is_sample(ingest)}
