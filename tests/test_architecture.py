"""Rules about the code itself."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import rollcall_cli

PACKAGE = Path(rollcall_cli.__file__).parent
ROOT = Path(__file__).parent.parent
# A package may import its own layer and those below it.
LAYERS = (
    {"errors", "progress", "options", "devices", "sample", "__init__", "__version__", "plugins"},
    *(
        {name}
        for name in ("data", "workspace", "text", "graphs", "models", "papers", "forecaster", "evaluation", "report")
    ),
    *({name} for name in ("files", "sources", "fetch", "prospects", "stages", "analysis", "experiments", "whip")),
    {"results", "arguments", "calls", "project", "board"},
    {"cli", "__main__"},
)
# These modules of workspace/ describe and remake the artifacts of every stage, so they stand beside stages/.
UPKEEP = ("upkeep", "status", "verify", "inventory")
HEAVY = {"numpy", "polars", "torch", "sklearn", "scipy", "gensim", "xgboost", "httpx", "lxml", "jinja2", "joblib"}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_imports_run_one_way():
    layer = {name: height for height, names in enumerate(LAYERS) for name in names}
    for path in PACKAGE.rglob("*.py"):
        own = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        if own == "workspace" and path.stem in UPKEEP:
            own = "stages"
        for name in imports(path):
            top, *rest = name.split(".")
            assert own == "cli" or top not in ("typer", "rich"), f"{path} prints"
            # The forecaster's settings import nothing of the package, and are among the options of `train`.
            if top == "rollcall_cli" and rest[:2] != ["forecaster", "settings"]:
                assert own == "__init__" or layer[rest[0]] <= layer[own], f"{path} imports {name}"


def loaded_by(*args):
    script = (
        "import sys\nfrom rollcall_cli.cli.main import app\n"
        "app(sys.argv[1:], standalone_mode=False)\nprint(*sys.modules)"
    )
    result = subprocess.run([sys.executable, "-c", script, *map(str, args)], capture_output=True, text=True, check=True)
    return HEAVY & set(result.stdout.splitlines()[-1].split())


@pytest.mark.parametrize("args", [["--help"], ["status"], ["influence"], ["train", "--encoder", "learned"]])
def test_help_status_and_a_stage_with_nothing_to_do_import_nothing_heavy(demo, args):
    assert not loaded_by("--workspace", demo.workspace, *args)


def test_influence_needs_only_arrays_and_tables(demo):
    assert loaded_by("influence", "--n", 70, "--workspace", demo.workspace) == {"numpy", "polars"}


def test_the_command_reference_is_up_to_date():
    written = subprocess.run([sys.executable, ROOT / "docs/make_commands.py"], capture_output=True, check=True).stdout
    assert written == (ROOT / "docs/commands.md").read_bytes(), "run: python docs/make_commands.py > docs/commands.md"
