"""Say what kind of table a grid of cells is, and give its columns our names."""

import re
from collections.abc import Collection
from dataclasses import replace

import polars as pl

from rollcall_cli.files.cells import MISSING, SPREADSHEET_ERRORS, dates_in, refuse
from rollcall_cli.files.headers import LINE, Grid, refuse_repeats
from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.column_names import has_columns, with_full_names
from rollcall_cli.sources.conventions.choices import choice_of, parse_codes
from rollcall_cli.sources.conventions.motions import passed_of
from rollcall_cli.sources.tables import matrix, spread
from rollcall_cli.sources.tables.cells import holds_votes, lacks_header, lines_above, preview, values_of
from rollcall_cli.sources.tables.columns import (
    INDEX_KEYS,
    MARKS,
    OURS,
    READ,
    Sources,
    Stated,
    Table,
    columns_in,
    kind_of,
    own_name,
    parse_columns,
    read_as,
    stated_sources,
    with_common_names,
)
from rollcall_cli.sources.tables.publishers import PLAIN, Layout, layout_of
from rollcall_cli.sources.tables.totals import without_totals, without_vacancies

# Names that are safe in one kind of table only.
_ALSO = {
    "ballots": {"title": "description", "date": "start_date"},
    "rollcalls": {"title": "label name short description descr", "result": "status accepted adopted carried approved"},
    "members": {"member_id": "id", "_start": "start_date from from_date date_from since party_start"},
    "bills": {"summary": "description"},
}
# Each of these holds the ballots in some tables and something else in others, so its cells must bear it out.
_MAY_BE_CHOICE = ("vote", "position", "ballot", "option", "decision", "result", "vote_result", "vote_type", "value")
# Each of these names the voter in some tables, and in others says yes or no.
_MAY_BE_FLAG = ("member", "legislator", "voter", "mp", "mep", "senator", "deputy", "delegate", "representative", "rep")
_FLAG = r"(?i)^([01](\.0)?|true|false|yes|no|[tfyn]|na)$"
_CHAMBER = r"(?i)^(state )?(h|s|upper|lower|senate|(house of )?(commons|lords)|house( of \w+s)?|assembly)$"
_TALLY = re.compile(r"(?:(?:total|num|number_of|votes?|count)_)?(\w+?)(?:_(?:count|total|votes))?")
_ROWS_SAMPLED = 5000
_FEWEST_ROWS = 4  # With this many rows, ids that never repeat are taken to number the rows.


def kind_by_names(names: Collection[str], stated: Stated) -> str | None:
    sources = with_common_names(stated_sources(names, stated, ""), names, OURS)
    return kind_of({ours: cells for ours, cells in sources.items() if columns_in(cells)}, names)


def sort_table(grid: Grid, cells: pl.DataFrame, collector: Collector) -> Table:
    """`cells` is the grid's table. The result has no `kind` if nothing settles what it is."""
    stated, codes = parse_columns(collector.options.columns), parse_codes(collector.options.codes)
    shown = preview(grid)
    if lacks_header(grid, codes, {name for choices in stated.values() for choice in choices for name in choice}):
        grid = grid.without_header()
        cells = grid.table()
    above = lines_above(grid)
    layout, said = layout_of(set(cells.columns), above)
    cells = without_totals(grid.name, cells, collector.report)
    cells = cells.with_columns(pl.lit(text, pl.String).alias(name) for name, text in said.items())

    # --columns comes first, then the publisher's layout, then the common names.
    left_out = {ours for ours, theirs in stated.items() if not theirs}.union(layout.ignores.split())
    wanted = [ours for ours in OURS if ours not in left_out]
    declared = {ours: made for ours, made in _declared(layout, cells.columns).items() if ours not in left_out}
    given = stated_sources(cells.columns, stated, own_name(grid.name))
    sources = with_common_names(declared | given, cells.columns, wanted)
    sources = _borne_out(sources, cells, {*given, *declared, *left_out}, codes)
    kind = kind_of(sources, cells.columns)
    # --columns is about the ballots. Beside them, a table of members may have another `id`.
    if given and kind != "ballots" and not (kind and all(map(columns_in, given.values()))):
        usual = with_common_names(declared, cells.columns, wanted)
        if usual_kind := kind_of(usual, cells.columns):
            sources, kind = usual, usual_kind

    table = Table(grid.name, kind, cells, cells.head(_ROWS_SAMPLED), shown, read_as(cells, sources))
    table = replace(table, layout=layout.name, words=layout.words, stated=set(given))
    if ballots := spread.as_ballots(table, sources):
        return ballots
    if kind == "ballots" and not any(columns_in(sources[ours]) for ours in MARKS.split("|") if ours in sources):
        # A file that holds one roll call may be dated above its header or in its name.
        days = dates_in([above]) or dates_in([own_name(grid.name)])
        sources |= {"_date": pl.lit(days[0])} if len(days) == 1 else {}
    if kind:
        table = _as_kind(table, sources, left_out, collector)
    is_long = kind == "ballots" and ("choice" in given or holds_votes(table.rows["choice"].head(_ROWS_SAMPLED), codes))
    if layout is PLAIN and not is_long and (wide := matrix.as_ballots(grid, table, cells, sources, collector)):
        return wide
    if kind:
        refuse_repeats(grid.header, grid.name)
    if kind and "rollcall_id" in table.rows:
        keys = table.rows["rollcall_id"]
        for key in keys.filter(keys.is_in((*MISSING, *SPREADSHEET_ERRORS)).fill_null(True)):
            refuse(table.rows, "rollcall_id", key, grid.name, "Give the roll call's id, or remove the row.")
    return table


def _declared(layout: Layout, names: list[str]) -> Sources:
    """The layout's columns, less those made from a column that this file lacks."""
    sources: Sources = {}
    for ours, theirs in layout.columns.items():
        for cells in map(pl.col, theirs.split("|")) if isinstance(theirs, str) else [theirs]:
            if set(columns_in(cells)) <= set(names):
                sources.setdefault(ours, cells)
    return sources


def _borne_out(sources: Sources, table: pl.DataFrame, settled: set[str], codes: dict[str, str]) -> Sources:
    """Check the names that have two meanings in tables of ballots against their cells. `settled` are not in doubt."""
    sources, top = dict(sources), table.head(_ROWS_SAMPLED)
    found = {ours: columns_in(cells)[0] for ours, cells in sources.items() if ours not in settled}
    for ours in ("member_id", "name"):
        if found.get(ours) in _MAY_BE_FLAG and top.height and top[found[ours]].str.contains(_FLAG).all():
            del sources[ours], found[ours]
    if "name" in found and top.height and not top[found["name"]].str.contains(r"\p{L}").any():
        sources.setdefault("member_id", sources.pop("name"))  # Numbers are ids, not names.
    if "country" in top and not has_columns(set(sources), "name|last_name") and sources.get("member_id") is None:
        sources["name"] = pl.col("country")  # The voters are countries, as in an assembly of states.
    voter = [sources[ours] for ours in ("member_id", "name", "first_name", "last_name") if ours in sources]
    if not voter or top.is_empty():
        return sources

    def varies(name: str, within: list[pl.Expr]) -> bool:
        return bool(top.select(pl.col(name).n_unique().over(within or [0]).max()).item() > 1)

    def held(*keys: str) -> list[pl.Expr]:
        return [sources[ours] for ours in keys if ours in sources]

    if "choice" not in settled and not ("choice" in found and holds_votes(top[found["choice"]], codes)):
        other = next((name for name in _MAY_BE_CHOICE if name in top and holds_votes(top[name], codes)), None)
        if other and found.get("choice") == "vote":
            sources.setdefault("rollcall_id", pl.col("vote"))
        if other and varies(other, held(*MARKS.split("|"))):  # An outcome would be the same for everyone.
            sources = {ours: cells for ours, cells in sources.items() if found.get(ours) != other}
            sources["choice"] = pl.col(other)
    if "choice" not in sources:
        return sources
    is_row_id = found.get("rollcall_id") == "vote_id" and table["vote_id"].is_unique().all()
    if is_row_id and top.height >= _FEWEST_ROWS and top.select(pl.struct(voter)).n_unique() > 1:
        del sources["rollcall_id"]  # These ids number a database's ballots, not its roll calls.
    if "id" in top and not held("rollcall_id", "number") and varies("id", voter) and not top["id"].is_unique().all():
        sources["rollcall_id"] = pl.col("id")
    # A title, year or term may be the member's. Without dates, two terms may share their roll calls' numbers.
    for ours in ("title", "sitting", "term") if "date" in sources else ("title",):
        key = held("rollcall_id", "number", "bill_id", "item")[:1]
        if ours in found and key and varies(found[ours], key + held("date")) and not varies(found[ours], voter):
            del sources[ours]
    return sources


def _as_kind(table: Table, sources: Sources, left_out: set[str], collector: Collector) -> Table:
    """Keep the columns that this kind of table has, with those whose names only this kind makes plain."""
    cells, kind = table.rows, table.kind or ""
    reads = READ[kind].split()
    sources = {ours: made for ours, made in sources.items() if ours in reads}
    also = {ours: names for ours, names in _ALSO.get(kind, {}).items() if ours not in (*left_out, *sources)}
    sources = with_common_names(sources, cells.columns, [*also, *(key for key in INDEX_KEYS if key in reads)], also)

    def holds(ours: str, pattern: str) -> bool:
        return bool(cells.select(sources[ours].cast(pl.String).unique().str.contains(pattern).all()).item())

    results = values_of(cells.select(sources["result"]).to_series()) if "result" in also and "result" in sources else ()
    if any(passed_of(text) is None for text in results):
        del sources["result"]  # This column is the status of something else.
    for ours in also.keys() & sources.keys() if kind == "ballots" else ():
        key = [sources[mark] for mark in ("rollcall_id", "number", "bill_id", "item") if mark in sources]
        varies = bool(key) and cells.select(sources[ours].n_unique().over(key).max() > 1).item()
        # One start_date throughout is likelier the day on which the members' term began.
        if varies or (ours == "date" and (not key or cells.select(sources[ours].n_unique() < 2).item())):
            del sources[ours]  # it describes the member
    if "number" in sources and "number" not in cells and not holds("number", r"^\d{1,15}(\.0+)?$"):
        sources["item"] = sources.pop("number")
    if "rollcall_id" in reads:
        if "date" not in (*sources, *left_out) and {"year", "month", "day"} <= set(cells.columns):
            sources["date"] = pl.concat_str("year", "month", "day", separator="-")
        for body in {"body", "house", "legislative_body", "branch"}.intersection(cells.columns):
            # Otherwise the column names a committee.
            is_chamber = cells[body].n_unique() > 1 and cells[body].str.contains(_CHAMBER).all()
            if is_chamber and "chamber" not in (*sources, *left_out):
                sources["chamber"] = pl.col(body)
        sources |= _tallies(cells, [sources[c] for c in ("rollcall_id", "number", "bill_id", "date") if c in sources])
    rows = with_full_names(cells.select(LINE, *(made.cast(pl.String).alias(ours) for ours, made in sources.items())))
    if kind in ("ballots", "members"):
        rows = without_vacancies(table.name, rows, collector.report)
    return replace(table, rows=rows, read_as=read_as(cells, sources))


def _tallies(cells: pl.DataFrame, key: list[pl.Expr]) -> Sources:
    """The counts of yeas and nays, which the ballots are checked against. A member's own counts vary in a roll call."""
    sides = {choice_of(match[1]): name for name in cells.columns if (match := _TALLY.fullmatch(name))}
    tallies = {f"_{side}s": pl.col(sides[side]) for side in ("yea", "nay") if side in sides}
    if len(tallies) < 2 or not key:
        return {}
    are_counts = (count.str.contains(r"^[0-9]{1,4}$") & (count.n_unique().over(key) == 1) for count in tallies.values())
    return tallies if cells.select(pl.all_horizontal(are_counts).all()).item() else {}
