"""What the studies of a chamber print alike, and the series of `analyze --by`."""

from collections.abc import Sequence

from rollcall_cli.cli import render
from rollcall_cli.cli.common import Summary
from rollcall_cli.cli.render import decimal, percent
from rollcall_cli.report.sentence import chamber_name, day
from rollcall_cli.sample import SYNTHETIC

_BARS = "▁▂▃▄▅▆▇█"


def show_scope(summary: Summary, *more: str) -> None:
    if summary["synthetic"]:
        render.say(SYNTHETIC, "yellow")
    scope = f"{chamber_name(summary['chamber'])}, {day(summary['start'])} to {day(summary['end'])}"
    render.say(": ".join([scope, *more]), "bold")


def sparkline(values: Sequence[float | None]) -> str:
    """Draw a series in one line of text, from its own lowest value to its highest."""
    known = [value for value in values if value is not None]
    low, span = min(known, default=0), max(known, default=0) - min(known, default=0)
    steps = (len(_BARS) - 1) / span if span else 0
    return "".join(" " if value is None else _BARS[round((value - low) * steps)] for value in values)


def show_series(summary: Summary) -> None:
    by, periods = summary["by"], summary["series"]
    show_scope(summary, f"{summary['rollcalls']:,} roll calls")
    parties = list(dict.fromkeys(party for period in periods for party in period["largest_parties"]))
    of_party = {(row[by], row["party"]): row for row in summary["party_series"]}
    columns = {"Unity votes": [period["unity_votes"] for period in periods]}
    for title, key in (("Unity", "unity"), ("Cohesion", "rice_cohesion")):
        for party in parties or dict.fromkeys(party for _, party in of_party):
            columns[f"{title} {party}"] = [of_party.get((period[by], party), {}).get(key) for period in periods]
    columns |= {key.capitalize(): [period[key] for period in periods] for key in ("polarization", "attendance")}
    cells = {
        title: [(decimal(v, 2) if title == "Polarization" else percent(v)) for v in values]
        for title, values in columns.items()
    }
    render.table(
        f"By {by}",
        (by.capitalize(), "Roll calls", *columns),
        zip(
            [str(period[by]) for period in periods],
            [period["rollcalls"] for period in periods],
            *cells.values(),
            strict=True,
        ),
    )
    if len(periods) > 1:
        render.table(
            f"From {periods[0][by]} to {periods[-1][by]}, each on its own scale",
            ("", "First", "Trend", "Last"),
            [(title, cells[title][0], sparkline(values), cells[title][-1]) for title, values in columns.items()],
        )
    render.say()
    render.say(
        "Unity votes set the two largest parties' majorities against each other, and unity is how much of a party kept "
        "to its line on them. Cohesion is Rice's index. Polarization is the distance between those parties' mean ideal "
        "points."
    )
