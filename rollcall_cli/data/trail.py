"""A bill's trail before a floor vote, in terms that mean the same in any chamber of government and opposition.

It is how the majority and the minority voted on the bill in committee and on either floor, and how they voted on its
sponsor's bills and on bills with its words. Every figure is from earlier days. Part of what `as_of.py` decides.
"""

import polars as pl

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.direction import direction
from rollcall_cli.data.periods import Period

SIDES = ("governing", "opposition")
PLACES = ("own_committee", "other_committee", "own_floor", "other_floor")
_AT_A_PLACE = ("governing", "opposition", "opposition_least", "opposition_voters", "opposition_silent", "days_ago")
_RECORDS = ("chamber", "wording", "sponsor", "title", "title_words")
COLUMNS = (
    *(f"{place}_{figure}" for place in PLACES for figure in _AT_A_PLACE),
    *(f"like_{record}_{figure}" for record in _RECORDS for figure in (*SIDES, "votes")),
    "like_title_words_least", "sponsor_governs", "sponsor_sits_here", "other_votes", "days_in_play",
)  # fmt: skip
# The trails and outcomes of other chambers' votes. `abroad` marks those of another legislature.
OTHER_CHAMBERS = pl.Schema(
    {"date": pl.Date(), "abroad": pl.Boolean()} | dict.fromkeys((*COLUMNS, *SIDES), pl.Float64())
)
_HALF_LIFE_DAYS = {"chamber": 120, "wording": 500, "sponsor": 500, "title": 900, "title_words": 900}
_STEADYING = 3  # A record of few votes is pulled toward the chamber's usual by so many imagined ones.
_TITLE_WORDS = 20


def has_trails(corpus: Corpus, period: Period) -> bool:
    """Trails are made of ballots, so `frozen` has none. Nor has Congress, whose committees' ballots are not read."""
    return period.information == "live" and not period.us_congress and corpus.bills.head(1).collect().height > 0


def add_trails(trails: "Trails | None", agenda: pl.DataFrame, majority: pl.Series, chamber: str) -> pl.DataFrame:
    """Add COLUMNS to a chamber's agenda. They are null where there is no bill, or there are no trails."""
    if trails is None:
        return agenda.with_columns(pl.lit(None, pl.Float64).alias(name) for name in COLUMNS)
    asking = agenda.select(
        "bill_id", "date", "question", "title", "sponsor_id", chamber=pl.lit(chamber), majority=majority
    )
    on_a_bill = agenda["bill_id"].is_not_null() | agenda["title"].is_not_null()
    return agenda.hstack(trails.of(asking).select(pl.when(on_a_bill).then(pl.all()).name.keep()))


class Trails:
    """Reads a corpus's votes on bills once, and then answers for any floor votes."""

    def __init__(self, corpus: Corpus) -> None:
        self._bills = corpus.bills.select("bill_id", "title", "sponsor_id", "introduced").collect()
        self._terms = corpus.terms.select(sponsor_id="member_id", date="start", party="party", seat="chamber")
        rollcalls = corpus.rollcalls.filter(pl.col("bill_id").is_not_null(), pl.col("copy_of").is_null())
        rollcalls = rollcalls.select(
            "rollcall_id", "bill_id", "chamber", "committee", "date", "question",
            # A bare roll call on a bill is nearly always on passing it.
            way=pl.when(pl.col("motion") == "other").then(1).when(pl.col("motion") != "recommit").then(direction()),
        )  # fmt: skip
        self._rollcalls = rollcalls.collect().sort("date", maintain_order=True)
        choice, backs = pl.col("choice"), pl.when(pl.col("way") > 0).then("yeas").otherwise("nays")
        self._by_party = (
            corpus.ballots.group_by("rollcall_id", "party")
            .agg(yeas=(choice == "yea").sum(), nays=(choice == "nay").sum(), seats=pl.len())
            .with_columns(pl.col("rollcall_id", "party").cast(pl.String))
            .collect()
            .join(self._rollcalls.filter(pl.col("way") != 0).with_row_index("order"), on="rollcall_id")
            .with_columns(in_favor=backs, voters=pl.col("yeas") + pl.col("nays"))
        )
        self.floor_votes = self._floor_votes()

    def of(self, asking: pl.DataFrame) -> pl.DataFrame:
        """Return COLUMNS for rows of bill_id, chamber, date, question, title, sponsor_id and `majority`, a party."""
        asking = self._with_sponsor(asking.with_row_index("row")).sort("date", "row")
        asking = asking.join(self._bills.select("bill_id", "introduced"), on="bill_id", how="left")
        found = asking.select(
            "row", "sponsor_governs", "sponsor_sits_here", days_in_play=_days_since("introduced")
        ).join(self._other_votes(asking), on="row", how="left")
        for part in (*self._at_places(asking), *self._records(asking.sort("date", "row"))):
            found = found.join(part, on="row", how="left")
        return found.sort("row").select(pl.col(COLUMNS).cast(pl.Float64).fill_nan(None).round(6))

    def of_other_chambers(self, period: Period) -> pl.DataFrame:
        """Return OTHER_CHAMBERS for the training period."""
        in_training = pl.col("date").is_between(period.train_start, period.test_start, closed="left")
        votes = self.floor_votes.filter(in_training, pl.col("chamber") != period.chamber)
        abroad = _legislature(pl.col("chamber")) != _legislature(pl.lit(period.chamber))
        return self.of(votes.drop(SIDES)).hstack(votes.select("date", *SIDES, abroad=abroad)).select(*OTHER_CHAMBERS)

    def _floor_votes(self) -> pl.DataFrame:
        """Return the floor votes for bills where one party had most of the seats, with each side's share of yeas."""
        held = self._by_party.filter(~pl.col("committee"), pl.col("way") > 0)
        governs = 2 * pl.col("seats") > pl.col("seats").sum()
        return (
            held.group_by("order", "bill_id", "chamber", "date", "question")
            .agg(majority=pl.col("party").filter(governs).first(), **_shares(governs))
            .filter(pl.col("majority").is_not_null(), pl.col("governing").is_finite(), pl.col("opposition").is_finite())
            .join(self._bills.drop("introduced"), on="bill_id", how="left")
            .sort("order")
        )

    def _with_sponsor(self, votes: pl.DataFrame) -> pl.DataFrame:
        terms = self._terms.drop_nulls(["date", "party"]).sort("date", "sponsor_id", "seat", "party").collect()
        seated = votes.sort("date", maintain_order=True).join_asof(
            terms, on="date", by="sponsor_id", check_sortedness=False
        )
        return seated.with_columns(
            sponsor_governs=pl.col("party") == pl.col("majority"), sponsor_sits_here=pl.col("seat") == pl.col("chamber")
        ).drop("party", "seat")

    def _other_votes(self, asking: pl.DataFrame) -> pl.DataFrame:
        """Count the earlier roll calls on amendments and procedure, which only a contested bill draws."""
        others = self._rollcalls.filter(pl.col("way").fill_null(0) == 0).select("bill_id", held="date")
        earlier = asking.join(others, on="bill_id", how="left")
        return earlier.group_by("row").agg(other_votes=(pl.col("held") < pl.col("date")).sum())

    def _at_places(self, asking: pl.DataFrame) -> list[pl.DataFrame]:
        """Return, for each of PLACES, how the sides voted on the bill there last, and the minority at its coldest."""
        governs, here = pl.col("party").eq_missing(pl.col("majority")), pl.col("chamber") == pl.col("chamber_then")
        votes = (
            asking.select("row", "bill_id", "chamber", "date", "majority")
            .join(self._by_party, on="bill_id", suffix="_then")
            .filter(pl.col("date_then") < pl.col("date"))
            .group_by("row", "order", "committee", here=here, days_ago=_days_since("date_then"))
            .agg(
                **_shares(governs),
                opposition_voters=pl.col("voters").filter(~governs).sum(),
                opposition_silent=1 - pl.col("voters").filter(~governs).sum() / pl.col("seats").filter(~governs).sum(),
            )
            .sort("order")
        )
        last = pl.col(*SIDES, "opposition_silent", "days_ago").last()
        return [
            votes.filter(committee=place.endswith("committee"), here=place.startswith("own"))
            .group_by("row")
            .agg(last, pl.col("opposition_voters").sum(), opposition_least=pl.col("opposition").min())
            .rename({figure: f"{place}_{figure}" for figure in _AT_A_PLACE})
            for place in PLACES
        ]

    def _records(self, asking: pl.DataFrame) -> list[pl.DataFrame]:
        """Return how the sides voted on earlier bills: the chamber's usual, and how far its like differ from that."""
        held = _with_keys(self._with_sponsor(self.floor_votes)).with_row_index("row")
        asking = _with_keys(asking)
        usual = _earlier_means(held, held, "chamber", ["chamber"], 0)
        gaps = {side: pl.col(side) - pl.col(f"like_chamber_{side}") for side in SIDES}
        unusual = held.join(usual, on="row", maintain_order="left").with_columns(**gaps).drop_nulls(SIDES)
        keys = {
            "wording": ["chamber", "question", "with_government"],
            "sponsor": ["sponsor_id", "with_government"],
            "title": ["legislature", "title", "with_government"],
        }
        by_word = _earlier_means(
            unusual.explode("word"), asking.explode("word"), "title_words", ["legislature", "word"], _STEADYING
        )
        words = by_word.group_by("row").agg(
            pl.col("^like_.*$").mean(), like_title_words_least=pl.col("like_title_words_opposition").min()
        )
        return [
            _earlier_means(held, asking, "chamber", ["chamber"], 0),
            *(_earlier_means(unusual, asking, record, by, _STEADYING) for record, by in keys.items()),
            words,
        ]


def _shares(governs: pl.Expr) -> dict[str, pl.Expr]:
    sides = zip(SIDES, (governs, ~governs), strict=True)
    return {side: pl.col("in_favor").filter(its).sum() / pl.col("voters").filter(its).sum() for side, its in sides}


def _days_since(column: str) -> pl.Expr:
    return (pl.col("date") - pl.col(column)).dt.total_days()


def _legislature(chamber: pl.Expr) -> pl.Expr:
    """The chambers of one legislature differ only in their last word: co-house and co-senate."""
    return chamber.str.replace(r"-?[^-]+$", "")


def _with_keys(votes: pl.DataFrame) -> pl.DataFrame:
    words = pl.col("title").str.to_lowercase().str.extract_all(r"\p{L}{4,}").list.head(_TITLE_WORDS)
    return votes.with_columns(
        pl.col("question").fill_null(""),
        legislature=_legislature(pl.col("chamber")),
        with_government=pl.col("sponsor_governs").fill_null(True),
        word=words.list.unique(maintain_order=True),
    )


def _earlier_means(
    held: pl.DataFrame, asking: pl.DataFrame, record: str, by: list[str], steadying: int
) -> pl.DataFrame:
    """For each row asked, average SIDES over the earlier days' votes that share its keys. Recent ones count most."""
    # Weights grow with the date, so dividing a running sum by the weight of the day fades all that came before.
    growth = 2.0 ** ((pl.col("date") - pl.date(2000, 1, 1)).dt.total_days() / _HALF_LIFE_DAYS[record])
    sums = (
        held.drop_nulls(by)
        .sort("date", "row")
        .select(*by, "date", *(pl.col(side) * growth for side in SIDES), votes=growth)
        .with_columns(pl.col(*SIDES, "votes").cum_sum().over(by))
    )
    found = asking.select("row", "date", *by).join_asof(
        sums, on="date", by=by, allow_exact_matches=False, check_sortedness=False
    )
    means = {f"like_{record}_{side}": pl.col(side) / (pl.col("votes") + steadying * growth) for side in SIDES}
    return found.select("row", **means, **{f"like_{record}_votes": pl.col("votes") / growth})
