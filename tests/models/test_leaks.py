"""Nothing dated on or after a vote may inform its forecast."""

import json

import polars as pl
import pytest
from congress_files import TEST_START, write_congress
from polars.testing import assert_frame_equal

from rollcall_cli.models.catalog import MODELS

STAGES = ("split", "influence", "embed-bills", "similarity", "train", "rank", "ratio")
QUICK = ("--set", "train.epochs=3", "--set", "ratio.epochs=5", "--set", "train.tokens=16")
A_DAY = "2023-06-01"


def outputs(cli):
    """The hash of every file of every stage that has run."""
    states = cli.json("status")["stages"]
    folders = {s: cli.workspace / "artifacts" / s / states[s]["artifact"] for s in STAGES if states[s]["artifact"]}
    return {stage: json.loads((folder / "manifest.json").read_text())["outputs"] for stage, folder in folders.items()}


@pytest.fixture(scope="module")
def ingest(tmp_path_factory, cli_at):
    def ingested(**scrambling):
        folder = tmp_path_factory.mktemp("congress")
        cli = cli_at(folder / "workspace")
        cli("ingest", write_congress(folder / "files", **scrambling))
        return cli

    return ingested


@pytest.fixture(scope="module")
def true(ingest):
    return ingest()


@pytest.fixture(scope="module")
def scrambled(ingest):
    return ingest(scramble=lambda date: date >= TEST_START, scramble_bills=True)


def run_both(true, other, *args):
    return [cli.json("run", "--test-year", 2023, *QUICK, *args) for cli in (true, other)]


@pytest.mark.parametrize(
    ("select", "model"),
    [*(("all", model) for model in MODELS), ("last-per-measure", "influence-gcn"), ("last-per-measure", "forecaster")],
)
def test_scrambling_the_future_changes_no_stage(true, scrambled, model, select, tiny_encoder):
    encoder = tiny_encoder if model == "bert-transfer" else "learned"
    args = ("--model", model, "--select", select, "--encoder", encoder, "--information", "frozen", "--text", "as-of")
    before, after = run_both(true, scrambled, *args)
    assert outputs(true) == outputs(scrambled)
    assert_frame_equal(true.table("predictions"), scrambled.table("predictions"))
    assert after["accuracy"] < before["accuracy"] - 0.2  # the scramble did reach the scorer


def test_the_scramble_catches_a_leak(true, scrambled):
    run_both(true, scrambled, "--model", "influence-gcn", "--encoder", "learned", "--text", "latest")
    assert outputs(true)["rank"] != outputs(scrambled)["rank"]
    assert "written after the vote" in true("evaluate").stdout


def test_amendments_reach_the_model_as_offered(true, scrambled):
    """Every amendment's later wording differs between the two, and no stage's output does."""
    run_both(true, scrambled, "--model", "forecaster", "--select", "all", "--information", "frozen", "--text", "as-of")
    amendments = true.table("split").filter(motion="amendment")
    assert amendments.height and amendments["purpose"].null_count() == 0
    assert not amendments["purpose"].str.contains("sought|taxes coal").any()
    assert outputs(true) == outputs(scrambled)


def test_the_undated_policy_area_is_not_read(true, cli, tmp_path):
    folder = write_congress(tmp_path / "files")
    for number, path in enumerate(sorted(folder.glob("bill*.xml"))):
        path.write_text(path.read_text().replace("<policyArea><name>", f"<policyArea><name>{number % 3}"))
    cli("ingest", folder)
    run_both(true, cli, "--model", "forecaster", "--select", "all", "--information", "frozen", "--text", "as-of")
    assert outputs(true)["split"] != outputs(cli)["split"] and outputs(true)["rank"] == outputs(cli)["rank"]


def test_live_forecasts_use_earlier_days_only(ingest):
    """With one year's training, so that careers precede it; and with the other chamber's votes on the same bills."""
    true, from_a_day = ingest(senate=True), ingest(senate=True, scramble=lambda date: date >= A_DAY)
    args = ("--model", "forecaster", "--information", "live", "--select", "all", "--text", "as-of")
    run_both(true, from_a_day, *args, "--chamber", "house", "--train-years", 1)
    assert true.table("split")["other_chamber_governing"].count()
    agenda = true.table("split").select("rollcall_id", "date")
    first_changed = agenda.filter(pl.col("date") >= pl.lit(A_DAY).str.to_date())["date"].min()
    assert outputs(true)["train"] == outputs(from_a_day)["train"]
    for name in ("rank", "ratio"):
        one, other = (
            cli.table(name).join(agenda, on="rollcall_id", maintain_order="left") for cli in (true, from_a_day)
        )
        early = pl.col("date") <= first_changed
        assert one.filter(pl.col("date") == first_changed).height
        assert_frame_equal(one.filter(early), other.filter(early), check_exact=True)
        assert not one.filter(~early).equals(other.filter(~early))


@pytest.mark.parametrize("assume", ["scheduled", "as-it-stands"])
def test_predict_uses_nothing_from_its_date_on(true, ingest, assume):
    vote = (
        true.table("rollcalls")
        .filter(pl.col("date") >= pl.lit(A_DAY).str.to_date(), motion="passage")
        .row(0, named=True)
    )
    changed = ingest(scramble=lambda date: date >= str(vote["date"]), scramble_bills=True, bills_from=str(vote["date"]))
    asked = ("predict", "--bill", vote["bill_id"], "--date", vote["date"], "--assume", assume)
    one, other = (cli.json(*asked) for cli in (true, changed))
    assert one.pop("model")["last_rollcall"] == other.pop("model")["last_rollcall"] < str(vote["date"])
    assert one == other
