"""Print the command reference: python docs/make_commands.py > docs/commands.md"""

import sys

from rollcall_cli.cli.help import COMMON, help_sections
from rollcall_cli.cli.main import COMMANDS, load_command

HEAD = """# Commands

Generated from `--help` by `docs/make_commands.py`.

Results go to stdout, progress and warnings to stderr. The exit status is 0 when done, 1 for a problem with the
data or the workspace, and 2 for a wrong call. Every command takes these options, except that `fetch` has no workspace:

| Option | Meaning |
|---|---|
| `--workspace DIR` | Where artifacts are kept (default: `ROLLCALL_WORKSPACE`, else `./rollcall-workspace`). |
| `--json` | Print one JSON object and nothing else. |
| `-q, --quiet` | Print no progress. Results, warnings and errors are still printed. |
"""


def cell(text: str) -> str:
    return " ".join(text.split()).replace("|", r"\|")


def section(name: str) -> str:
    command = load_command(name)
    context = command.make_context(name, [], resilient_parsing=True)
    tables = [
        f"\n| {heading} | Meaning |\n|---|---|\n"
        + "".join(f"| `{cell(flag)}` | {cell(text)} |\n" for flag, text in rows)
        for heading, rows in help_sections(command, context).items()
        if heading != COMMON
    ]
    return f"## {name}\n\n{' '.join(command.help.split())}\n{''.join(tables)}"


if __name__ == "__main__":
    sys.stdout.buffer.write("\n".join([HEAD, *map(section, COMMANDS)]).encode())
