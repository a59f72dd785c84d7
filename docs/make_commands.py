"""Print the command reference: python docs/make_commands.py > docs/commands.md"""

import sys

from typer.main import get_command

from rollcall_cli.cli.main import COMMANDS, app

HEAD = """# Commands

Generated from `--help` by `docs/make_commands.py`.

Results go to stdout, progress and warnings to stderr. The exit status is 0 when done, 1 for a problem with the
data or the workspace, and 2 for a wrong call. Every command that uses a workspace also takes:

| Option | Meaning |
|---|---|
| `--workspace DIR` | Where artifacts are kept (default: `ROLLCALL_WORKSPACE`, else `./rollcall-workspace`). |
| `--json` | Print one JSON object and nothing else. |
"""


def main() -> None:
    root = get_command(app)
    pages = [HEAD]
    for name in COMMANDS:
        command = root.get_command(None, name)
        context = command.make_context(name, [], resilient_parsing=True)
        records = (p.get_help_record(context) for p in command.params if p.name not in ("workspace", "json"))
        cells = ([" ".join(cell.split()).replace("|", r"\|") for cell in record] for record in records if record)
        rows = "".join(f"| `{flag}` | {meaning} |\n" for flag, meaning in cells)
        table = f"\n| Option | Meaning |\n|---|---|\n{rows}" if rows else ""
        pages.append(f"## {name}\n\n{' '.join(command.help.split())}\n{table}")
    sys.stdout.buffer.write("\n".join(pages).encode())


if __name__ == "__main__":
    main()
