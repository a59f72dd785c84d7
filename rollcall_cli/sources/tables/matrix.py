"""A matrix: a row for each member and a column for each vote, as on a scorecard, or the other way, as in minutes.

Authors code votes differently, and reading one author's codes as another's turns nays into yeas.
So the user states them, unless the cells hold words.
"""

import re
from dataclasses import replace

import polars as pl

from rollcall_cli.files.cells import MISSING, refuse, require_values
from rollcall_cli.files.headers import LINE, Grid, Row, column_name, column_names, names_in, printable, tidy
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.column_names import COMMON_NAMES, has_columns, renames, with_full_names
from rollcall_cli.sources.conventions.choices import BLANK, meaning_of, parse_codes
from rollcall_cli.sources.report import IngestReport
from rollcall_cli.sources.tables import headings, refusals
from rollcall_cli.sources.tables.cells import holds_votes, is_code, values_of
from rollcall_cli.sources.tables.columns import (
    MARKS,
    MEMBER,
    ROLLCALL,
    VOTES,
    Sources,
    Table,
    columns_in,
    parse_columns,
    read_as,
    stated_sources,
    with_common_names,
)
from rollcall_cli.sources.tables.totals import without_totals, without_vacancies

_WHO = [*MEMBER.split(), "chamber"]
_ALSO = {"member_id": "id icpsr icpsr_legis", "party": "epg class class_name", "state": "country ms", "district": "cd"}
_NAMES = {ours: f"{COMMON_NAMES.get(ours, '')} {_ALSO.get(ours, '')}" for ours in _WHO} | {"chamber": "house body"}
_ENDINGS = {"member_id": r"\w+_id", "name": r"\w+_name", "party": r"\w+_(party|group)(_code)?"}
_TOPICS = ("issue", "topic", "description", "proposal", "matter", "law", "act")
# Traits that are answered yes or no, like votes.
_FLAGS = re.compile(
    r"(is_)?((fe)?male|incumbent|endorsed|freshman|leadership|up_for_\w+|in_office|active|current|term_limited|"
    r"minister|(front|back)_?bench(er)?|veteran|lawyer|woman|married|(is|has|was)_\w+|"
    r"running(_again|_for_re_?election)?|seeking_re_?election|(committee_)?chair|((signed|took)_(the_)?)?pledge)"
)
# Other traits and scores. A column of words such as Yes and No is a vote even so: "Voter ID", or a member called Ward.
_TRAITS = re.compile(
    r"(\w+_|row)?id|icpsr\w*|(\w+_)?(name|party|group)(_code)?|np|seat|terms?|gender|sex|age|retir\w+|notes?|comments?|"
    r"((total|num|number|of|n|times|votes?)_)*"
    r"(yes|no|yeas?|nays?|ayes?|noes|absent|abstain|present|excused|pro|anti|right|wrong|correct|incorrect|"
    r"cast|missed|possible|eligible|scored|years)(_votes)?|"
    r"(\w+_)?(totals?|scores?|percent(age)?|pct|rating|grade|rank|lifetime|average|attendance|absences)(_\w+)?"
)
_CHAMBER, _PARTY = "(house|senate|assembly)", "(democrats|republicans|independents?)"
_TRAIT_ROWS = ("party", "state", "district")
_FEWEST_MEMBERS = 3


def as_ballots(grid: Grid, plain: Table, cells: pl.DataFrame, sources: Sources, collector: Collector) -> Table | None:
    """The matrix with a row for each ballot; None if it is no matrix. `plain` is how `sources` read it otherwise."""
    first = cells.columns[0]
    if first in _TOPICS or (first == "column_1" and cells.height and cells[first].str.contains(headings.BILL).all()):
        sources = {"title" if first in _TOPICS else "bill_id": pl.col(first)} | sources
    if has_columns(set(sources), f"{MARKS}|choice !member_id|name|last_name|party"):
        return _members_in_columns(grid, plain, cells, sources, collector)
    if plain.kind == "ballots":  # A scorecard may give each member's title and position.
        voters = plain.rows.select(column for column in MEMBER.split() if column in plain.rows)
        if "rollcall_id" in sources or voters.is_duplicated().any():
            return None
    return None if plain.kind in ("bills", "cosponsors") else _members_in_rows(grid, plain, collector)


def _members_in_rows(grid: Grid, plain: Table, collector: Collector) -> Table | None:
    stated, codes = parse_columns(collector.options.columns), parse_codes(collector.options.codes)
    at = next((at for at, row in enumerate(grid.top) if _names_members(row, codes)), grid.header_at)
    table = without_totals(grid.name, tidy(grid.below(at), grid.top[at], grid.name), IngestReport())
    given = stated_sources(table.columns, {ours: stated[ours] for ours in _WHO if ours in stated}, "")
    traits = [name for name in table.columns if name != LINE and not _in_words(table[name])]
    who = _member_sources(given, traits, [ours for ours in _WHO if stated.get(ours) != []])
    others = [name for name, ours in read_as(table, who).items() if not ours]
    labels = [who[ours] for ours in ("member_id", "name", "last_name") if ours in who] or others[:1]
    if not labels:
        return None
    heading, table = headings.set_apart(grid, at, table, labels, others, codes)
    votes = _vote_columns(table, others, collector)
    numbered = [vote for vote in votes if headings.has_number(heading, vote)]
    if not votes or (len(votes) < 2 and VOTES not in stated and not (numbered and heading[0].get(votes[0]))):
        return None
    if VOTES not in stated and (odd := _may_be_traits(table, votes, numbered)):
        raise refusals.votes_or_traits(plain, odd, [vote for vote in votes if vote not in odd])

    has_votes = table.select(pl.any_horizontal(pl.col(votes).is_not_null())).to_series()
    idle = (f"{grid.name}, line {line}" for line in table[LINE].filter(~has_votes))
    collector.report.skip("matrix rows that hold no member's votes", *idle)
    sections = _sections(table, has_votes)
    table = table.filter(has_votes)
    if not has_columns(set(who), "member_id|name|last_name"):
        texts = [name for name in others if name not in votes and not _TRAITS.fullmatch(name) and table[name].count()]
        who |= _unnamed_members(plain, table, who, texts, numbered)
    members = without_vacancies(grid.name, with_full_names(table.select(LINE, **sections | who)), collector.report)
    if "district" in members:  # Two rows of one name are one member who changed party, unless their seats differ.
        key = pl.coalesce(column for column in ("member_id", "name") if column in members)
        apart = pl.when(pl.col("district").n_unique().over(key) > 1).then(pl.format("{} ({})", key, "district"))
        members = members.with_columns(member_id=pl.coalesce(apart, key))
    about = headings.describe_votes(grid.name, heading, votes, collector)
    rows = _cells(table, votes, collector).join(about, on="_column", maintain_order="left")
    rows = rows.join(members, on=LINE, maintain_order="left")
    described = read_as(table, who) | dict.fromkeys(votes, "a vote")
    return _as_table(plain, rows, described, set(given), may_be_flags=not numbered)


def _as_table(
    plain: Table, rows: pl.DataFrame, described: dict[str, str | None], given: set[str], *, may_be_flags: bool
) -> Table:
    table = replace(plain, kind="ballots", layout="matrix", rows=rows.drop("_column"), read_as=described)
    return replace(table, stated={*given, VOTES}, otherwise=plain if plain.kind and may_be_flags else None)


def _may_be_traits(table: pl.DataFrame, votes: list[str], numbered: list[str]) -> list[str]:
    """Among V1, V2 and so on, a column such as `cabinet` is a vote only if it follows them and has their words.

    Among any votes, a column of Yes and No is in doubt if the others say Yea or Aye.
    """
    words = {vote: {word.lower() for word in values_of(table[vote])} for vote in votes}
    says_yes = [vote for vote in votes if "yes" in words[vote]]
    is_apart = all(vote not in numbered and words[vote] <= {"yes", "no"} for vote in says_yes)
    if says_yes and is_apart and any(words[vote] & {"yea", "aye", "for"} for vote in votes):
        return says_yes
    if len(numbered) < max(2, len(votes) / 3):
        return []
    usual = set[str]().union(*(values_of(table[vote]) for vote in numbered))
    later = votes[votes.index(numbered[0]) :]
    sure = {*numbered, *(vote for vote in later if _in_words(table[vote]) and values_of(table[vote]) & usual)}
    return [vote for vote in votes if vote not in sure]


def _names_members(row: Row, codes: dict[str, str]) -> bool:
    """Whether this is the header: it says where the members are, and is not one member's ballots."""
    cast = [cell for cell in row if cell and meaning_of(cell, codes)]
    who = _member_sources({}, sorted(names_in(row)), _WHO)
    return len(row) > 2 and len(set(cast)) == len(cast) and has_columns(set(who), "member_id|name|last_name|party")


def _member_sources(given: Sources, names: list[str], wanted: list[str]) -> Sources:
    who = with_common_names(given, names, wanted, _NAMES)
    for ours, ending in _ENDINGS.items():
        used = {name for cells in who.values() for name in columns_in(cells)}
        fitting = [name for name in names if name not in used and re.fullmatch(ending, name)]
        if fitting and ours in wanted and not (ours == "name" and "last_name" in who):
            who.setdefault(ours, pl.col(fitting[0]))
    return who


def _unnamed_members(plain: Table, table: pl.DataFrame, who: Sources, texts: list[str], numbered: list[str]) -> Sources:
    """Where no column is named for the members, the rows must be members beyond doubt, and no text left over."""
    names = [name for name in texts[:1] if table[name].is_unique().all()]
    if names and ("party" in who or (numbered and len(texts) == 1)):
        return {"name": pl.col(names[0])}
    if names or len(texts) > ("party" not in who):
        raise refusals.unknown_members(plain, texts)
    # A teaching data set gives each member only a class, which is the party.
    number = pl.format("row-{}", pl.int_range(1, pl.len() + 1))
    return {"member_id": number} | ({"party": pl.col(texts)} if texts else {})


def _sections(table: pl.DataFrame, has_votes: pl.Series) -> Sources:
    """Rows that say only House or Senate, or name a party, describe the members under them."""
    label = pl.concat_str(pl.exclude(LINE), ignore_nulls=True).str.to_lowercase().str.strip_suffix(":")
    labels = table.select(pl.when(~has_votes).then(label)).to_series()
    sections = {
        "chamber": labels.str.extract(f"^(?:state )?{_CHAMBER}(?: of \\w+| members| {_PARTY})?$"),
        "party": labels.str.extract(f"^(?:{_CHAMBER} )?{_PARTY}$", 2).str.head(1).str.to_uppercase(),
    }
    filled = {ours: found.forward_fill().filter(has_votes) for ours, found in sections.items()}
    return {ours: pl.lit(found) for ours, found in filled.items() if found.n_unique() > 1 and not found.null_count()}


def _members_in_columns(
    grid: Grid, plain: Table, table: pl.DataFrame, sources: Sources, collector: Collector
) -> Table | None:
    sources = {ours: cells for ours, cells in sources.items() if ours in (*ROLLCALL.split(), "choice")}
    others = [name for name, ours in read_as(table, sources).items() if not ours]
    # A row may give each member's party, state or district.
    label = table.select(
        pl.concat_str(pl.exclude(LINE, *others), pl.repeat("", pl.len()), ignore_nulls=True)
    ).to_series()
    traits = {ours: ours for ours in _TRAIT_ROWS} | renames(map(column_name, label), _TRAIT_ROWS)
    trait_of = pl.Series([traits.get(column_name(text)) for text in label], dtype=pl.String)
    trait_rows = {ours: table.select(others).row(row, named=True) for row, ours in enumerate(trait_of) if ours}
    table = table.filter(trait_of.is_null())
    members = _vote_columns(table, others, collector)
    if len(members) < _FEWEST_MEMBERS:
        return None
    about = table.select(LINE, **sources).with_columns(_listed=pl.lit("row"))
    if "choice" in about:  # Here "Vote" names the roll call, or gives its tally.
        is_id = about["choice"].is_unique().all() and not about["choice"].str.contains(r"^\d+ ?[-–] ?\d+$").all()
        is_id = is_id and not has_columns(set(sources), "rollcall_id|bill_id|number")
        about = about.rename({"choice": "rollcall_id"}) if is_id else about.drop("choice")
    if not has_columns(set(about.columns), "rollcall_id|number"):
        parts = [column for column in ("bill_id", "date") if column in about]
        place = pl.int_range(1, pl.len() + 1).over(parts or [0])
        about = about.with_columns(rollcall_id=pl.concat_str(*parts, place, separator="-", ignore_nulls=True))
    if "rollcall_id" in about:
        require_values(about, ["rollcall_id"], grid.name)
        for key in about["rollcall_id"].filter(about["rollcall_id"].is_duplicated()):
            refuse(about, "rollcall_id", key, grid.name, "So is a later row. Give each row its own rollcall_id.")
    written = dict(zip(column_names(grid.header), map(printable, grid.header), strict=True))
    names = {member: written[member] or member for member in members}
    who = (
        pl.col("_column").replace_strict(row, return_dtype=pl.String).alias(ours) for ours, row in trait_rows.items()
    )
    cells = _cells(table, members, collector).with_columns(who, member_id=pl.col("_column").replace_strict(names))
    described = read_as(table, sources) | dict.fromkeys(members, "a member")
    rows = about.join(cells, on=LINE, maintain_order="left_right")
    return _as_table(plain, rows, described, plain.stated, may_be_flags=True)


def _in_words(column: pl.Series) -> bool:
    """Whether these are ballots beyond doubt, whatever their column is called."""
    meanings = {meaning_of(value, {}) for value in values_of(column.head(1000))}
    return None not in meanings and not meanings.isdisjoint(("yea", "nay"))


def _vote_columns(table: pl.DataFrame, columns: list[str], collector: Collector) -> list[str]:
    """The columns that hold ballots. One with an unknown code is among them, so that the code is asked about."""
    stated, codes = parse_columns(collector.options.columns), parse_codes(collector.options.codes)
    if VOTES in stated:
        spans = [span for span in stated[VOTES] if set(span) <= set(columns)]
        return [name for span in spans for name in columns[columns.index(span[0]) : columns.index(span[-1]) + 1]]
    columns = [name for name in columns if not _FLAGS.fullmatch(name) and values_of(table[name])]
    columns = [name for name in columns if not _TRAITS.fullmatch(name) or ("_" in name and _in_words(table[name]))]
    sure = [name for name in columns if holds_votes(table[name], codes)]
    in_digits = any(value.isdigit() for name in sure for value in values_of(table[name]))

    def may_be_vote(name: str) -> bool:
        cells, is_bill = table[name].drop_nulls().replace("Other", ""), re.match(headings.BILL, name.replace("_", " "))
        values = values_of(cells)
        if 4 * cells.is_in([value for value in values if meaning_of(value, codes)]).sum() >= len(cells):
            return True
        if any(re.fullmatch(r"\d[\d.,]+|[\d.,]+ ?%", value) for value in values):  # The column holds a score.
            return False
        # Numbers among words are counts, and letters before the first vote describe the member.
        is_trait = all(map(str.isdigit, values)) and not in_digits
        is_trait |= columns.index(name) < columns.index(sure[0]) and not all(map(str.isdigit, values))
        return bool(is_bill) or (all(map(is_code, values)) and not is_trait)

    return [name for name in columns if name in sure or may_be_vote(name)] if sure else []


def _cells(table: pl.DataFrame, columns: list[str], collector: Collector) -> pl.DataFrame:
    """A row for each filled cell: its line, its `_column` and its `choice`."""
    codes = parse_codes(collector.options.codes)
    cells = table.unpivot(columns, index=LINE, variable_name="_column", value_name="choice")
    # R writes an empty cell as NA.
    cells = cells.with_columns(pl.col("choice").fill_null(BLANK if BLANK in codes else "NA"))
    is_empty = cells["choice"].is_in([word for word in MISSING if word.lower() not in codes])
    collector.report.skip("empty matrix cells, taken as not seated", count=int(is_empty.sum()))
    return cells.filter(~is_empty)
