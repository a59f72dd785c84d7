"""The manual's examples work, and its links lead somewhere."""

import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

ROOT = Path(__file__).parent.parent
refresh = SimpleNamespace(**runpy.run_path(str(ROOT / "docs/refresh.py")))


def example(code, language="sh"):
    return f"{refresh.MARKER}\n```{language}\n{code}\n```\n"


def output(text):
    return f"\n```text\n{text}\n```\n"


@pytest.mark.parametrize("page", refresh.pages(), ids=lambda page: page.name)
def test_a_pages_examples_run_and_print_something(page, demo_original, tmp_path):
    assert output("") not in refresh.refreshed(page.read_text(encoding="utf-8"), demo_original.workspace, tmp_path)


def test_only_the_output_of_marked_examples_is_rewritten(demo_original, tmp_path):
    shell = example(
        "mkdir -p out && cat > 'out/a b.csv' <<'EOF'  # pins\nmember,position\nO'Hara,nay\nEOF\n"
        "rollcall export members \\\n  -o members.csv > log\ncat 'out/a b.csv' | head -1"
    )
    python = example("lines = open('members.csv').readlines()", "python") + example("print(len(lines))", "python")
    unmarked = "```sh\nrollcall fetch\n```\n" + output("kept")
    page = refresh.refreshed(shell + output("old") + python + output("") + unmarked, demo_original.workspace, tmp_path)
    assert page == shell + output("member,position") + python + output("33") + unmarked


@pytest.mark.parametrize("page", [example("rollcall status --no-such"), example("ls"), example("{}", "json")])
def test_an_example_that_fails_or_cannot_be_run_is_an_error(page, demo_original, tmp_path):
    with pytest.raises(refresh.ExampleError):
        refresh.refreshed(page, demo_original.workspace, tmp_path)


def test_links_lead_to_files_and_headings():
    broken = []
    for page in (*ROOT.glob("*.md"), *(ROOT / "docs").glob("*.md")):
        for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / path if path else page
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M) if anchor and target.exists() else []
            anchors = {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
            if not target.exists() or (anchor and anchor not in anchors):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert not broken
