"""`topics` and `classify` on the bills and roll calls of a small made-up chamber."""

import json

import polars as pl
import pytest

MEMBERS = [f"M{number}" for number in range(9)]
NO_DOWNLOAD = ("--encoder", "none")
SMALL_TOPICS = (*NO_DOWNLOAD, "--neighbors", 4, "--widths", "32,8", "--pretrain-epochs", 3, "--epochs", 40)

pytestmark = pytest.mark.usefixtures("short_search")


@pytest.fixture
def chamber(english):
    """36 bills over three years, each with one vote. Defense bills divide the chamber 5 to 4."""
    bills, rollcalls, ballots = [], [], []
    for number, row in enumerate(english(12)):
        year, month = 2020 + number // 12, 1 + number % 12
        bill, rollcall = f"b{number}-{year}", f"r{number}"
        bills.append(
            {"bill_id": bill, "term": str(year), "introduced": f"{year}-{month:02}-01", "title": row["title"],
             "summary": row["text"], "policy_area": row["label"].title(), "sponsor_id": "M0"}
        )  # fmt: skip
        rollcalls.append(
            {"rollcall_id": rollcall, "date": f"{year}-{month:02}-20", "bill_id": bill, "motion": "passage"}
        )
        yeas = 5 if row["label"] == "defense" else 6  # 3 of 9 is a third, and not more
        ballots += [
            {"rollcall_id": rollcall, "member_id": member, "choice": "yea" if seat < yeas else "nay"}
            for seat, member in enumerate(MEMBERS)
        ]
    members = [{"member_id": m, "name": m, "party": "A" if seat < 5 else "B"} for seat, m in enumerate(MEMBERS)]
    tables = {"bills": bills, "rollcalls": rollcalls, "ballots": ballots, "members": members}
    return {name: pl.DataFrame(rows) for name, rows in tables.items()}


def ingest(cli, tables):
    folder = cli.workspace.with_name(f"{cli.workspace.name}-data")
    folder.mkdir(exist_ok=True)
    for name, table in tables.items():
        table.write_csv(folder / f"{name}.csv")
    cli("ingest", folder)


def test_topics_of_bills_are_scored_by_policy_area_and_go_stale(cli, chamber):
    ingest(cli, chamber)
    result = cli.json("topics", "--clusters", 3, "--terms", "2020-2021", *SMALL_TOPICS)
    assert (result["documents"], result["accuracy"]) == (24, 1)
    assignments = cli.table("topics")
    assert assignments.columns == ["bill_id", "topic", "label", "probability"]
    assert assignments["bill_id"].equals(chamber["bills"]["bill_id"][:24])
    assert "2020, 2021, 2022" in cli.error("topics", "--terms", "1999")
    ingest(cli, chamber | {"bills": chamber["bills"].with_columns(sponsor_id=pl.lit("M1"))})
    assert cli.json("status")["stages"]["topics"]["state"] == "stale"
    cli("split")
    result = cli("analyze", "--json")
    assert "topics artifact is stale" in result.stderr
    assert json.loads(result.stdout)["topics"] == []


def test_analyze_and_report_keep_the_latest_subjects_of_the_bills(cli, chamber, jsonl, english, tmp_path):
    unlabelled = chamber["bills"].with_columns(pl.when(pl.int_range(36) >= 3).then("policy_area"))
    ingest(cli, chamber | {"bills": unlabelled})
    cli("run", "--model", "always-yea")
    cli("classify", "--target", "policy-area", *NO_DOWNLOAD, "--test-terms", 2022)
    _, _, latest = (cli.json("topics", *SMALL_TOPICS, "--clusters", clusters) for clusters in (3, 2, 3))
    assert latest["reused"]

    own = jsonl(english(2))
    cli("topics", *SMALL_TOPICS, own, "--clusters", 2, "--epochs", 1)
    cli("classify", own, "--classifier", "current")
    result = cli("analyze", "--json")
    found = json.loads(result.stdout)
    assert latest["artifact"] in result.stderr
    assert {row["label"]: row["bills"] for row in found["topics"]} == {row["label"]: 12 for row in latest["topics"]}
    areas = {row["policy_area"]: (row["bills"], row["model_labelled"]) for row in found["policy_areas"]}
    assert areas == dict.fromkeys(("Farming", "Defense", "Health"), (12, 1))
    cli("report", "-o", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert page.count("1 model-labelled") == 3
    assert all(row["label"] in page for row in latest["topics"])


def test_missing_policy_areas_are_filled_and_marked(cli, cli_at, chamber, tmp_path):
    bills, out = chamber["bills"], tmp_path / "areas.parquet"
    ingest(cli, chamber | {"bills": bills.with_columns(pl.when(pl.int_range(36) >= 3).then("policy_area"))})
    result = cli.json("classify", "--target", "policy-area", "--test-terms", 2022, *NO_DOWNLOAD, "-o", out)
    assert (result["trained_on"], result["scored"], result["accuracy"], result["model_labelled"]) == (21, 12, 1, 3)
    areas = bills.select("bill_id", truth="policy_area").join(pl.read_parquet(out), on="bill_id", maintain_order="left")
    assert areas["policy_area"].equals(areas["truth"])
    assert areas["model_labelled"].to_list() == [True] * 3 + [False] * 33
    assert areas["probability"].is_not_null().equals(areas["model_labelled"])

    state = cli_at(tmp_path / "state")
    ingest(state, chamber | {"bills": bills.drop("policy_area")})
    assert "--classifier" in state.error("classify")
    assert state.json("classify", "--classifier", cli.workspace)["model_labels"] == dict.fromkeys(
        set(bills["policy_area"]), 12
    )
    assert "another target" in state.error("classify", "--classifier", "current", "--target", "contested")


def test_a_forecast_of_division_knows_nothing_from_the_day_of_the_vote(cli, cli_at, chamber, tmp_path):
    ingest(cli, chamber)
    result = cli.json("classify", "--target", "contested", *NO_DOWNLOAD)
    assert (result["trained_on"], result["accuracy"], result["classes"]["contested"]["support"]) == (24, 1, 4)

    tested = chamber["rollcalls"][24:]
    in_test = pl.col("rollcall_id").is_in(tested["rollcall_id"].to_list())
    scrambled = cli_at(tmp_path / "scrambled")
    hindsight = {
        "ballots": chamber["ballots"].with_columns(choice=pl.when(in_test).then(pl.lit("yea")).otherwise("choice")),
        "bills": chamber["bills"].with_columns(latest_title=pl.lit("army navy missile")),
        "summaries": tested.select("bill_id", "date", text=pl.lit("army navy missile")),
        "cosponsors": tested.select("bill_id", member_id=pl.lit("M8"), joined="date"),
    }
    ingest(scrambled, chamber | hindsight)
    assert scrambled.json("classify", "--target", "contested", *NO_DOWNLOAD)["accuracy"] == pytest.approx(8 / 12)
    assert scrambled.table("classify").drop("label").equals(cli.table("classify").drop("label"))


def test_a_saved_classifier_is_not_scored_on_its_own_training_unawares(cli, chamber, jsonl, english):
    ingest(cli, chamber)
    cli("classify", "--target", "contested", *NO_DOWNLOAD)
    cli("split", "--test-year", 2021)
    assert "until 2022-01-01" in cli.error("classify", "--target", "contested", "--classifier", "current")

    rows = english(8, seed=5)
    own = jsonl([*rows, rows[0] | {"label": "NA"}])
    said = cli("classify", own, *NO_DOWNLOAD).stderr
    assert "1 labels such as 'NA' count as empty" in said and "1 ids repeat" in said
    assert "24 of the test documents are also training" in cli("classify", own, "--classifier", "current").stderr


def test_a_files_labels_do_not_become_policy_areas_by_accident(cli, chamber, jsonl, english):
    ingest(cli, chamber)
    own = jsonl([row | {"label": f"kind {row['label']}"} for row in english(8)])
    cli("classify", own, *NO_DOWNLOAD)
    assert "none of its labels is a policy area" in cli.error("classify", "--classifier", "current")
    assert cli.json("classify", "--classifier", "current", "--target", "policy-area")["target"] == "policy-area"
    untrained = ("--model", "tfidf-encoder", "--epochs", 0, "--no-warm-start")
    assert "trains nothing" in cli.error("classify", own, *untrained, status=2)
