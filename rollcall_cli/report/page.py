"""Filling a template. Every value is escaped, so text from users' files stays text."""

import datetime as dt
from collections.abc import Iterable
from itertools import cycle
from typing import Any

import jinja2

from rollcall_cli import __version__

_CONVENTIONAL = {"D": "#2b65b8", "R": "#c5303e", "Democrat": "#2b65b8", "Republican": "#c5303e"}
# None is near the teal and orange of yea and nay.
_PALETTE = ("#5b4bb0", "#3d9bd1", "#c2579a", "#a3842a", "#5f8a2b", "#7a4b35", "#24324f", "#9a8fd8", "#8c1d4f",
            "#b5b83a", "#6f7f8c", "#e39aa5")  # fmt: skip


def party_colors(parties: Iterable[str]) -> dict[str, str]:
    spare = cycle(_PALETTE)
    return {party: _CONVENTIONAL.get(party) or next(spare) for party in dict.fromkeys(parties)}


def percent(share: float | None, digits: int = 1) -> str:
    return "–" if share is None else f"{100 * share:.{digits}f}%"


def chance(probability: float, *, certain: bool = True) -> str:
    """Never round to certainty. An exact 0 or 1 is a pin, unless it comes from a simulation and so is not `certain`."""
    if 0.01 <= probability <= 0.99 or (certain and probability in (0, 1)):
        return percent(probability, 0)
    return "<1%" if probability < 0.01 else ">99%"


def number(value: float | None, digits: int = 0) -> str:
    return "–" if value is None else f"{value:,.{digits}f}"


def day(date: dt.date | str) -> str:
    parsed = dt.date.fromisoformat(str(date))
    return f"{parsed.day} {parsed:%B %Y}"


def chamber_name(chamber: str) -> str:
    """Turn `mi-house` into `MI House`."""
    return " ".join(word.upper() if len(word) == 2 else word.capitalize() for word in chamber.split("-"))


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
    environment.filters |= {function.__name__: function for function in (percent, chance, number, day, chamber_name)}
    return environment.get_template(template).render(version=__version__, **values)
