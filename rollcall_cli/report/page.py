"""Filling a template. Every value is escaped, so text from users' files stays text."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle
from typing import Any
from urllib.parse import quote

import jinja2

from rollcall_cli import __version__
from rollcall_cli.report import sentence
from rollcall_cli.report.prospects import odds, prospect_lines
from rollcall_cli.text.formulas import guard_formula

_CONVENTIONAL = {"D": "#2b65b8", "R": "#c5303e", "Democrat": "#2b65b8", "Republican": "#c5303e"}
# None is near the teal and orange of yea and nay.
_PALETTE = ("#5b4bb0", "#3d9bd1", "#c2579a", "#a3842a", "#5f8a2b", "#7a4b35", "#24324f", "#9a8fd8", "#8c1d4f",
            "#b5b83a", "#6f7f8c", "#e39aa5")  # fmt: skip
_WORDING = ("chamber_name", "data_line", "day", "headline", "marks", "party_line", "rule", "seat", "setting")


def party_colors(parties: Iterable[str]) -> dict[str, str]:
    spare = cycle(_PALETTE)
    return {party: _CONVENTIONAL.get(party) or next(spare) for party in dict.fromkeys(parties)}


def percent(share: float | None, digits: int = 1) -> str:
    return "–" if share is None else f"{100 * share:.{digits}f}%"


def chance(probability: float, *, certain: bool = True) -> str:
    """Never round to certainty. An exact 0 or 1 is a pin, unless it comes from a simulation and so is not `certain`."""
    return percent(probability, 0) if certain and probability in (0, 1) else sentence.chance(probability)


def number(value: float | None, digits: int = 0) -> str:
    return "–" if value is None else f"{value:,.{digits}f}"


def member_rows(count: sentence.Count) -> list[dict[str, Any]]:
    return [member | {key: count[key] for key in ("bill_id", "title", "motion")} for member in count["members"]]


def csv_link(rows: Sequence[Mapping[str, Any]]) -> str:
    """Hold a table in a link, so that the page stays one file. The byte order mark tells Excel that it is UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows([list(rows[0]), *([_cell(row[key]) for key in rows[0]] for row in rows)])
    return "data:text/csv;charset=utf-8," + quote("\ufeff" + text.getvalue(), safe=",")


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return guard_formula(value)
    return round(value, 6) if isinstance(value, float) else value


def render_page(template: str, **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("rollcall_cli.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: "" if value is None else value,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.filters |= {
        function.__name__: function for function in (percent, chance, number, member_rows, csv_link)
    }
    environment.filters |= {"odds": odds, "prospect_lines": prospect_lines}
    environment.filters |= {name: getattr(sentence, name) for name in _WORDING}
    return environment.get_template(template).render(version=__version__, **values)
