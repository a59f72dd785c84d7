"""Who broke ranks. Only a yea or a nay is a position: a member who was absent or voted present broke nothing."""

import polars as pl

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.view import UNKNOWN_PARTY
from rollcall_cli.data.vocabulary import CHOICES
from rollcall_cli.evaluation.analyses.record import NO_PARTY, SMALLEST_PARTY
from rollcall_cli.sources.conventions.congress import ROLLCALL_ID

TOOK_A_SIDE = pl.col("choice").is_in(["yea", "nay"])
# Congress's rolls list the absent. Elsewhere a member who is left off a roll may simply have missed it.
LISTS_ABSENTEES = pl.col("rollcall_id").str.contains(f"^{ROLLCALL_ID.pattern}$")
COUNTS = dict(zip(CHOICES, ("yeas", "nays", "present", "absent"), strict=True))
# A member is taken for a leader only if at least this share of their breaks with the party are on failed cloture.
_TACTICAL_SHARE = 0.1


def ballots_at(corpus: Corpus, rollcalls: pl.DataFrame) -> pl.DataFrame:
    wanted = rollcalls.lazy().select(pl.col("rollcall_id").cast(pl.Categorical))
    ballots = corpus.ballots.join(wanted, on="rollcall_id", how="semi", maintain_order="left")
    return ballots.select("rollcall_id", "member_id", "choice", pl.col("party").fill_null(UNKNOWN_PARTY)).collect()


def party_tallies(ballots: pl.DataFrame) -> pl.DataFrame:
    """Count each party at each roll call. Its `line` is the side that more of it took; independents have none."""
    counted = ballots.group_by("rollcall_id", "party", "choice").len()
    tallies = counted.group_by("rollcall_id", "party").agg(
        seats=pl.col("len").sum(),
        **{name: pl.col("len").filter(pl.col("choice") == choice).sum() for choice, name in COUNTS.items()},
    )
    named = ~pl.col("party").cast(pl.String).str.to_lowercase().is_in(NO_PARTY)
    has_line = named & (pl.col("seats") >= SMALLEST_PARTY) & (pl.col("yeas") != pl.col("nays"))
    side = pl.when(pl.col("yeas") > pl.col("nays")).then(pl.lit("yea")).otherwise(pl.lit("nay"))
    return tallies.with_columns(line=pl.when(has_line).then(side))


def against_party(ballots: pl.DataFrame, tallies: pl.DataFrame) -> pl.DataFrame:
    """Add `broke`, which is null where the member or their party took no side."""
    party = tallies.select("rollcall_id", "party", "line", party_yeas="yeas", party_nays="nays")
    broke = pl.when(TOOK_A_SIDE).then(pl.col("choice").cast(pl.String) != pl.col("line"))
    return ballots.join(party, on=("rollcall_id", "party"), maintain_order="left").with_columns(broke=broke)


def tactical_nays(corpus: Corpus, rollcalls: pl.DataFrame) -> pl.DataFrame:
    """Find the nays that may be a leader's: voting with the winners on failed cloture lets one ask for it again.

    The records do not say who leads. It is taken to be the member of a party who, in a term, casts such nays most
    often (n) and otherwise breaks ranks least (b times in all): the greatest n * n / b.
    """
    failed = ((pl.col("motion") == "cloture") & ~pl.col("passed")).fill_null(False)
    terms = corpus.rollcalls.join(rollcalls.lazy(), on=("chamber", "term"), how="semi", nulls_equal=True)
    held = terms.filter(failed.any().over("chamber", "term")).select("rollcall_id", "term", failed=failed).collect()
    if held.is_empty():
        return pl.DataFrame(schema={"rollcall_id": pl.Categorical, "member_id": pl.Categorical})
    ballots = ballots_at(corpus, held)
    breaks = against_party(ballots, party_tallies(ballots)).filter("broke")
    breaks = breaks.join(held.cast({"rollcall_id": pl.Categorical}), on="rollcall_id")
    suspect = pl.col("failed") & (pl.col("choice") == "nay")
    nays = breaks.with_columns(n=suspect.sum().over("member_id", "term"), b=pl.len().over("member_id", "term"))
    nays = nays.filter(suspect, pl.col("n") >= _TACTICAL_SHARE * pl.col("b")).with_columns(
        fit=pl.col("n") ** 2 / pl.col("b")
    )
    return nays.filter(pl.col("fit") == pl.col("fit").max().over("party", "term")).select("rollcall_id", "member_id")


def judged(ballots: pl.DataFrame, tallies: pl.DataFrame, tactical: pl.DataFrame) -> pl.DataFrame:
    """As `against_party`, but a nay that is `maybe_tactical` counts neither way."""
    marked = against_party(ballots, tallies).join(
        tactical.with_columns(maybe_tactical=True), on=("rollcall_id", "member_id"), how="left", maintain_order="left"
    )
    return marked.with_columns(
        pl.col("maybe_tactical").fill_null(False), broke=pl.when(pl.col("maybe_tactical").is_null()).then("broke")
    ).with_columns(pl.col("rollcall_id", "member_id", "party", "choice").cast(pl.String))


def titled(corpus: Corpus, rollcalls: pl.DataFrame) -> pl.DataFrame:
    """Add each roll call's `title`: its bill's, else its own words."""
    titles = corpus.bills.select("bill_id", title=pl.coalesce("short_title", "title", "latest_title"))
    joined = rollcalls.lazy().join(titles, on="bill_id", how="left", maintain_order="left")
    return joined.with_columns(title=pl.coalesce("title", "subject", "question")).collect()
