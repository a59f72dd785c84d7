"""`analyze --by` and `export matrix` on a chamber small enough to work by hand."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from chambers import ingested, spatial_votes

YEARS = {
    2020: [
        "yyyy nnn y",  # a unity vote
        "yyyn nny y",  # a unity vote, with a rebel on each side
        "yyyy yyy .",
        "yynn nnn p",  # A is tied, so this is no unity vote
    ],
    2021: ["yy-y yyn -", "yyyy yy. -"],
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return ingested(tmp_path_factory.mktemp("series"), "AAAABBBI", YEARS, names={"m00": "=1+1"})


@pytest.fixture(scope="module")
def cli(cli_at, project):
    return cli_at(project.root)


def test_the_chambers_series(project):
    series = project.analyze(by="year").series
    assert series["year"].to_list() == [2020, 2021]
    assert series["unity_votes"].to_list() == [2 / 4, 0]
    assert series["party_difference"].to_list() == pytest.approx([(1 + (3 / 4 - 1 / 3) + 0 + 1 / 2) / 4, 1 / 3 / 2])
    # Present is attendance. In 2021 one member is absent, one is left off a roll, and the independent has gone.
    assert series["attendance"].to_list() == pytest.approx([31 / 32, 12 / 14])
    assert series["polarization"].to_list() == [None, None]


def test_each_partys_series(cli):
    rows = {(row["year"], row["party"]): row for row in cli.json("analyze", "--by", "year")["party_series"]}
    assert {key: row["unity"] for key, row in rows.items()} == pytest.approx(
        {(2020, "A"): 7 / 8, (2020, "B"): 5 / 6, (2021, "A"): None, (2021, "B"): None}
    )
    assert rows[2020, "A"]["rice_cohesion"] == pytest.approx((1 + 1 / 2 + 1 + 0) / 4)
    assert rows[2021, "B"]["rice_cohesion"] == pytest.approx((1 / 3 + 1) / 2)


def test_polarization_grows_when_the_parties_draw_apart(tmp_path):
    random, within = np.random.default_rng(0), np.tile(np.linspace(-0.6, 0.6, 15), 2)
    gaps = {2020: 0.3, 2021: 1.0}
    years = {
        year: spatial_votes((within + np.repeat([-gap, gap], 15))[:, None], 200, random) for year, gap in gaps.items()
    }
    before, after = ingested(tmp_path, "A" * 15 + "B" * 15, years).analyze(by="year").series["polarization"]
    assert after > before + 0.2


def test_the_series_is_printed_and_drawn(cli, tmp_path):
    printed = cli("analyze", "--by", "year", "--html", tmp_path / "series.html", "-o", tmp_path).stdout
    assert re.search(r"2020 +4 +50.0% +87.5% +83.3%", printed) and "█▁" in printed
    assert "A 2020: 87.5%" in (tmp_path / "series.html").read_text(encoding="utf-8")
    assert pl.read_csv(tmp_path / "series.csv")["largest_parties"].to_list() == ["A; B"] * 2


def test_options_that_do_not_go_together_are_refused(cli):
    assert "does not go with --by" in cli.error("analyze", "--by", "year", "--select", "all", status=2)
    assert "goes with --by" in cli.error("analyze", "--html", "series.html", status=2)
    assert "only with the table `matrix`" in cli.error("export", "ballots", "-o", "b.csv", "--start", 2021, status=2)


def test_the_matrix_has_pscls_codes(cli, project, tmp_path):
    cli("export", "matrix", "-o", tmp_path / "votes.csv")
    lines = (tmp_path / "votes.csv").read_text(encoding="utf-8").splitlines()
    assert lines[0] == "member_id,name,party,state,r2020-0,r2020-1,r2020-2,r2020-3,r2021-0,r2021-1"
    assert (lines[1], lines[8]) == ("m00,'=1+1,A,,1,1,1,1,1,1", "m07,Member m07,I,,1,1,,,9,9")
    assert lines[3] == "m02,Member m02,A,,1,1,1,0,,1"  # Left off a roll while sitting, so absent.
    assert project.table("matrix", start=2021).row(6) == ("m06", "Member m06", "B", None, 0, None)


def test_the_manuals_r_snippet_reads_the_matrix(cli, tmp_path):
    if (
        not shutil.which("Rscript")
        or subprocess.run(["Rscript", "-e", "library(pscl)"], capture_output=True).returncode
    ):
        pytest.skip("R with pscl is not installed")
    manual = (Path(__file__).parents[2] / "docs/analysis.md").read_text(encoding="utf-8")
    snippet = re.search(r"```r\n(.*?)```", manual, re.DOTALL)[1]
    cli("export", "matrix", "-o", tmp_path / "votes.csv")
    facts = "votes$n, votes$m, colnames(votes$votes)[1], table(convertCodes(votes)), votes$legis.data$party[5]"
    ran = subprocess.run(
        ["Rscript", "-e", f"{snippet}cat({facts})"], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert ran.stdout.splitlines()[-1].split() == ["8", "6", "r2020-0", "12", "30", "B"]
