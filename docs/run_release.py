"""Run an earlier release's manual and examples against this code: python docs/run_release.py FOLDER

FOLDER is a checkout of the release, such as `git worktree add ../release COMMIT` makes. Its marked examples, its
scripts and its plug-in are run. Its other `rollcall` lines need real records, so only their options are parsed.
"""

import os
import re
import runpy
import shlex
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from rollcall_cli.cli.main import load_command


def parse_commands(page: Path) -> int:
    """Have each `rollcall` line of a page's shell blocks parsed, which fails on a flag that has gone."""
    blocks = re.findall(r"^```sh\n(.*?)^```$", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)
    lines = re.findall(r"(?:^|&& |/)rollcall ([^&|>\n]*)", "".join(blocks).replace("\\\n", " "), re.MULTILINE)
    for line in lines:
        # The manual puts optional flags in brackets, and sometimes --workspace before the command's name.
        name, *arguments = shlex.split(re.sub(r"^--workspace \S+|[][]", "", line), comments=True)
        load_command(name).make_context(name, arguments)
    return len(lines)


def install_plugin(source: Path, site: Path) -> None:
    """Make the plug-in's entry points visible from `site`, as pip would."""
    project = tomllib.loads((source / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    info = site / "plugin-0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text(f"Name: {project['name']}\nVersion: 0\n")
    groups = project["entry-points"].items()
    lines = [line for group, points in groups for line in (f"[{group}]", *map(" = ".join, points.items()))]
    (info / "entry_points.txt").write_text("\n".join(lines))


def main(release: Path, scratch: Path) -> None:
    examples, rollcall = release / "examples", [sys.executable, "-m", "rollcall_cli"]

    def run(*command: str | Path, workspace: str, path: tuple[Path, ...] = ()) -> None:
        python_path = os.pathsep.join(map(str, (Path(__file__).resolve().parents[1], *path)))
        environment = os.environ | {"ROLLCALL_WORKSPACE": str(scratch / workspace), "PYTHONPATH": python_path}
        subprocess.run(command, cwd=scratch, env=environment, check=True, stdout=subprocess.DEVNULL)
        print("ran", *command)

    parsed = sum(map(parse_commands, [release / "README.md", *(release / "docs").glob("*.md")]))
    print(f"parsed {parsed} commands")
    run(*rollcall, "demo", "--quiet", workspace="demo")
    refresh = runpy.run_path(str(release / "docs/refresh.py"))
    for page in refresh["pages"]():
        refresh["refreshed"](page.read_text(encoding="utf-8"), scratch / "demo", Path(tempfile.mkdtemp(dir=scratch)))
        print("ran the examples of", page.name)
    run("sh", examples / "chain.sh", workspace="example")
    run(sys.executable, examples / "library.py", workspace="example")
    plugin, site = examples / "plugin", scratch / "site"
    install_plugin(plugin, site)
    run(*rollcall, "run", plugin / "minutes.csv", "--model", "habit", workspace="council", path=(site, plugin))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]).resolve(), Path(folder))
