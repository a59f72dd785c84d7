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

## Pipes and scripts

Name an output file `-` to send it to stdout, as in `rollcall export ballots -o - | head`. A table comes as CSV, and
nothing else is printed there. `rollcall run --dry-run` says what would run and why. `rollcall status --check` ends with
1 if something is stale. `rollcall --install-completion` lets your shell complete commands and options with Tab.

## Your own defaults

A file named `rollcall.toml` in the current folder gives defaults, so that you need not type them each time:

```toml
workspace = "senate-workspace"

[predict]
chamber = "senate"
position = ["D=nay"]

[backtest]
model = "forecaster"
first-year = 2015
```

A key is an option's name without its leading dashes, and applies only to the command that it stands under.
`workspace`, `quiet`, `seed`, `device` and `jobs` may also stand at the top, for every command that has them (`demo`
keeps its own workspace). A flag wins over the file, and so does `ROLLCALL_WORKSPACE`. A command says which defaults it
took, and refuses a file with an unknown key. `--scheduler` and the addresses of mirrors cannot be set here, and
[Python's `Project`](library.md) does not read the file.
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
