"""Which ballots make one roll call. `held` has a row for each distinct way in which the ballots describe one."""

from collections.abc import Callable
from pathlib import PurePath

import polars as pl

from rollcall_cli.errors import RollcallError
from rollcall_cli.files.cells import FILE, refuse
from rollcall_cli.sources.report import IngestReport
from rollcall_cli.sources.tables.columns import own_name

ID = pl.col("rollcall_id")
VotesTwice = Callable[[pl.Series], pl.Series]  # `ballots.votes_twice` says what it does.
_LONGEST_SLUG = 50


def with_ids(held: pl.DataFrame, votes_twice: VotesTwice) -> pl.DataFrame:
    """A roll call without an id goes by its number, or else by its bill or wording and its day, or else by its file."""
    place = pl.concat_str("chamber", "term", "date", "sitting", "number", separator="-", ignore_nulls=True)
    by_number = pl.when(pl.col("number").is_not_null()).then(place)
    held = held.with_columns(_stated=ID.is_not_null(), rollcall_id=pl.coalesce(ID, by_number))
    if held["rollcall_id"].null_count():
        held = _by_wording(held, votes_twice)
    if (unnamed := held.filter(ID.is_null(), pl.len().over(FILE) > 1)).height:
        refuse(unnamed, "rollcall_id", None, "", "Fill in what tells this roll call from the others.")
    stems = {name: own_name(name) for name in held[FILE].unique()}
    if len(set(stems.values())) < len(stems):  # The names repeat, so each session has a folder of its own.
        stems = {name: f"{PurePath(name).parent.name}-{stem}" for name, stem in stems.items()}
    by_file = pl.col(FILE).replace_strict(stems, return_dtype=pl.String)
    held = held.with_columns(_whole_file=ID.is_null() | (by_file == ID), rollcall_id=pl.coalesce(ID, by_file))
    return _with_headings_apart(held)


def _by_wording(held: pl.DataFrame, votes_twice: VotesTwice) -> pl.DataFrame:
    """One roll call for each bill or item, day and motion; and more where a member would otherwise vote twice."""
    topic = pl.when(pl.col("bill_id").is_null()).then(_slug(pl.coalesce("item", "title", "question", "motion")))
    on_bill = pl.col("bill_id") + ("-" + pl.col("date")).fill_null("")
    key = pl.coalesce(on_bill, pl.concat_str("date", topic.str.head(_LONGEST_SLUG), separator="-", ignore_nulls=True))
    is_made = ID.is_null() & (key != "")
    held = held.with_row_index("_row").with_columns(
        rollcall_id=pl.when(is_made).then(key).otherwise(ID),
        _listed=pl.when(is_made).then(pl.lit("wording")).otherwise("_listed"),
    )

    def parted(part: pl.Expr, suffix: pl.Expr, when: pl.Series | bool = True) -> pl.DataFrame:
        cells = held.with_columns(_part=part).with_columns(_first=pl.col("_row").min().over(ID, "_part"))
        several = pl.when(pl.col("_part").drop_nulls().n_unique().over(ID) > 1, when, _listed="wording")
        return cells.with_columns(rollcall_id=pl.coalesce(several.then(ID + "-" + suffix), ID))

    for columns in (["term"], ["chamber"], ["committee"], ["motion", "question"]):
        words = _slug(pl.concat_str(columns, separator=" ", ignore_nulls=True)).replace("", None)
        held = parted(words, words.str.head(_LONGEST_SLUG))
    turn = pl.col("_first").rank("dense").over(ID).cast(pl.String)
    held = parted(topic, turn)
    for column in ("item", "title", "question", "date_text", "sitting", "subject", "result", "mover_id", "_turn"):
        if held.select(pl.col(column).n_unique().over(ID).max() > 1).item():
            held = parted(pl.col(column), turn, votes_twice(held["rollcall_id"]))
    return held.drop("_row", "_part", "_first")


def _slug(text: pl.Expr) -> pl.Expr:
    return text.str.to_lowercase().str.replace_all(r"\W+", "-").str.strip_chars("-")


def _with_headings_apart(held: pl.DataFrame) -> pl.DataFrame:
    """One heading may stand for the votes of both chambers on a bill. Undated, it may not stand in two files."""
    is_shared = pl.when(pl.col("chamber").drop_nulls().n_unique().over(ID) > 1, _listed="heading")
    longer = pl.concat_str(pl.col("chamber").str.to_lowercase(), ID, separator="-")
    held = held.with_columns(rollcall_id=pl.coalesce(is_shared.then(longer), ID))
    twice = held.filter(pl.col("date").is_null(), _listed="heading").filter(pl.col(FILE).n_unique().over(ID) > 1)
    for vote in twice["rollcall_id"]:
        one, other, *_ = twice.filter(rollcall_id=vote)[FILE].unique(maintain_order=True)
        raise RollcallError(
            f"{one} and {other} both have a column {vote}. "
            "Give different votes different names or dates, or put one vote's ballots in one table."
        )
    return held


def qualified(held: pl.DataFrame, index: pl.DataFrame, report: IngestReport) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Where one id comes up in several terms, chambers or sittings, that becomes part of every id."""
    for column in ("term", "chamber", "sitting"):
        pairs = pl.concat([held.filter("_stated").select(ID, column), index.select(ID, column)]).unique()
        if not pairs[column].null_count() and pairs["rollcall_id"].is_duplicated().any():
            report.warn(f"roll calls whose ids start again with each {column}, given it in front", count=len(pairs))
            longer = pl.concat_str(column, ID, separator="-")
            held = held.with_columns(rollcall_id=pl.when("_stated").then(longer).otherwise(ID))
            index = index.with_columns(rollcall_id=longer)
    return held, index


def key_of(held: pl.DataFrame, votes_twice: VotesTwice) -> pl.Expr:
    """What tells roll calls apart: the id, with the date where numbers start again in another file or day."""
    dated = held.with_row_index("_row").drop_nulls("date").filter(pl.col("date").n_unique().over(ID) > 1)
    again = pl.col(FILE).n_unique().over(ID) > 1
    if dated.height:  # A date that differs may be a slip, unless a member votes on both days.
        again |= pl.lit(votes_twice(held["rollcall_id"]).gather(dated["_row"]))
    restarted = ID.is_in(dated.filter(again)["rollcall_id"].implode())
    return pl.coalesce(pl.when(restarted).then(ID + " " + pl.col("date")), ID)
