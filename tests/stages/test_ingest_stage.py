"""An ingest loses nothing in silence."""

import re
from concurrent.futures import ThreadPoolExecutor

from rollcall_cli import Project


def votes(folder, first, year):
    """Write ten roll calls of three members."""
    rows = [
        f"r{number},{year}-01-{day:02},{name},yea"
        for day, number in enumerate(range(first, first + 10), 1)
        for name in ("Ann", "Bo", "Cy")
    ]
    path = folder / f"{year}-{first}.csv"
    path.write_text("\n".join(["rollcall_id,date,name,choice", *rows]))
    return path


def test_adds_at_the_same_moment_all_land(cli, tmp_path):
    cli("ingest", votes(tmp_path, 0, 2020))
    files = [votes(tmp_path, 10 * step, 2020 + step) for step in (1, 2, 3)]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda path: Project(cli.workspace).ingest(path, add=True), files))
    assert cli.table("rollcalls").height == 40
    assert cli.json("status")["stages"]["split"]["state"] == "fresh"


def test_an_ingest_says_what_it_dropped_and_how_to_get_it_back(cli, tmp_path):
    cli("ingest", votes(tmp_path, 0, 2020))
    said = " ".join(cli("ingest", votes(tmp_path, 0, 2021)).stderr.split())  # The same ids, in another year.
    assert "10 roll calls (2020-01-01 to 2020-01-10)" in said
    cli("keep", "--restore", re.search(r"keep --restore (\w+)", said)[1])
    assert cli.table("rollcalls")["date"].dt.year().unique().to_list() == [2020]


def test_an_ingest_that_drops_nothing_says_nothing_of_it(cli, tmp_path):
    first, second = votes(tmp_path, 0, 2020), votes(tmp_path, 10, 2021)
    for arguments in ([first], [first], [first, second], ["--add", votes(tmp_path, 20, 2022)]):
        assert "--restore" not in cli("ingest", *arguments).stderr
