"""A command's `--help`: its options under headings, with the rarely needed ones last."""

from collections import defaultdict
from typing import Any

from typer.core import TyperCommand

# An option names its heading with `rich_help_panel`. One that names none is listed under "Options".
RARE = "Rarely needed"
COMMON = "In every command"


def help_sections(command: Any, ctx: Any) -> dict[str, list[tuple[str, str]]]:
    """Return, under each heading, how each option is typed and what it does."""
    sections = defaultdict(list)
    for param in command.get_params(ctx):
        if param.param_type_name == "argument":
            sections["Arguments"].append((param.metavar, param.help))
        elif record := param.get_help_record(ctx):
            sections[COMMON if "--help" in param.opts else param.rich_help_panel or "Options"].append(record)
    last = [heading for heading in (RARE, COMMON) if heading in sections]
    return {heading: sections[heading] for heading in [*(each for each in sections if each not in last), *last]}


class GroupedHelp(TyperCommand):
    """Typer's plain help has no headings, and its boxed help leaves little room for text in 80 columns."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *(str(param.metavar) for param in self.params if param.param_type_name == "argument")]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        for heading, rows in help_sections(self, ctx).items():
            with formatter.section(heading):
                formatter.write_dl(rows)
