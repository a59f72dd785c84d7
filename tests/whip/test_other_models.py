"""`predict --model`: whip counts by models that give no joint draws."""

import numpy as np
import polars as pl
import pytest

from rollcall_cli import Project, RollcallError
from rollcall_cli.models.catalog import MODELS
from rollcall_cli.whip.past_errors import PastErrors, chances_from_order, fit_slope

BILL = ("predict", "--bill", "ab68-2023", "--date", "2023-10-31")


@pytest.fixture(scope="module")
def sample(ingested_original, tmp_path_factory):
    return ingested_original.copy(tmp_path_factory.mktemp("models") / "workspace")


class Constant:
    """Gives everyone one chance of a yea, and notes the days that it is shown."""

    seen = []  # noqa: RUF012 (shared on purpose: a model is copied before it is fitted)

    def __init__(self, chance):
        self.chance = chance

    def fit(self, ballots):
        self.last_trained = ballots["date"].max()

    def probabilities(self, ballots):
        assert "choice" not in ballots.columns
        Constant.seen.append((str(self.last_trained), str(ballots["date"].min()), str(ballots["date"].max())))
        return np.tile([self.chance, 1 - self.chance, 0], (ballots.height, 1))


@pytest.mark.parametrize("model", sorted(MODELS.keys() - {"forecaster"}))
def test_every_model_counts_and_is_named(sample, model):
    quick = ("train.encoder=learned", "train.epochs=1", "train.tokens=4", "ratio.epochs=2")
    count = sample.json(*BILL, "--model", model, *(f"--set={setting}" for setting in quick))
    assert count["model"]["name"] == model and count["headline"].endswith(f"The model is {model}.")
    assert count["expected_yeas"] == pytest.approx(sum(member["p_yea"] for member in count["members"]))
    assert len(count["members"]) == 30 and sum(count["tally"]) == pytest.approx(1)
    assert count["interval"][0] < count["interval"][1] and 0 < count["p_pass"] < 1


def test_it_answers_with_the_keys_of_the_forecaster(sample, trained, tmp_path):
    asked = ("predict", "--bill", "AB 5", "--member", "M01")
    ours, theirs = sample.json(*asked, "--model", "party-rule"), trained.json(*asked)
    assert ours.keys() == theirs.keys() and ours["member"].keys() == theirs["member"].keys()
    assert ours["members"][0].keys() == theirs["members"][0].keys()
    shown = sample(*asked, "--model", "party-rule", "--all", "--html", tmp_path / "page.html", "--save").stdout
    assert "The model is party-rule." in (tmp_path / "page.html").read_text() and "--assume" not in shown
    assert "party-rule" in sample.json("track")["entries"][0]["headline"]


def test_an_object_gives_its_own_chances_and_is_judged_out_of_sample(sample):
    project, model = Project(sample.workspace), Constant(0.05)
    Constant.seen.clear()
    count = project.predict("ab68-2023", date="2023-10-31", model=model)
    assert count.members["p_yea"].to_list() == pytest.approx([0.05] * 30)
    asked, held_out = Constant.seen
    assert asked == ("2023-10-27", "2023-10-31", "2023-10-31")
    assert held_out[0] < held_out[1] < held_out[2] == "2023-10-27"
    # It has always expected far too few yeas, so the range lies above its count.
    assert count.expected_yeas < count.interval[0] and count.p_pass > 0.4
    model.chance = 0.5
    assert project.predict("ab68-2023", date="2023-10-31", model=model).expected_yeas == pytest.approx(15)


def test_many_votes_at_once_are_counted_as_each_alone(sample):
    project, motions = Project(sample.workspace), ["passage", "recommit"]
    together = project.predict(file={"bill_id": ["ab68-2023"] * 2, "motion": motions}, model="party-rule")["forecasts"]
    alone = [project.predict("ab68-2023", motion=motion, model="party-rule") for motion in motions]
    for key in ("expected_yeas", "interval", "p_pass"):
        assert [count[key] for count in together] == [count[key] for count in alone]
    assert alone[0].p_pass > alone[1].p_pass


def test_a_pin_sets_its_own_member_alone(sample):
    project = Project(sample.workspace)
    pins = {"M01": "nay", "M02": "absent", "M03": "lean yea"}
    count = project.predict("ab68-2023", model=Constant(0.2), pins=pins)
    chances = dict(count.members.select("member_id", "p_yea").rows())
    # A lean multiplies odds of 1 to 4 by four.
    assert [chances[member] for member in ("M01", "M02", "M03", "M05")] == pytest.approx([0, 0, 0.5, 0.2])
    everyone = pl.DataFrame({"member_id": list(chances), "position": ["yea"] * 16 + ["nay"] * 14})
    count = project.predict("ab68-2023", model="party-rule", pins=everyone)
    assert (tuple(count.interval), count.p_pass, count["votes_needed"]) == ((16, 16), 1, 16)
    assert project.predict("ab68-2023", model="party-rule", pins=everyone, threshold="2/3").p_pass == 0


@pytest.mark.parametrize("flags", [("--position", "Meadow=nay"), ("--assume", "as-it-stands"), ("--idea-of", "Harbor")])
def test_what_only_the_forecaster_can_be_told_is_refused(sample, flags):
    assert "--model" in sample.error(*BILL, "--model", "party-rule", *flags, status=2)


def test_too_few_roll_calls_for_a_range(sample):
    with pytest.raises(RollcallError, match="at least 10 roll calls"):
        Project(sample.workspace).predict(title="Farms", date="2021-02-12", model="party-rule")


def test_the_stages_current_options_are_used(demo):
    demo("train", "--epochs", 1)
    demo("rank")
    demo("ratio", "--epochs", 2)
    project = Project(demo.workspace)
    before = project.predict("ab68-2023", model="influence-gcn")
    project.influence(n=85, k=1)
    assert not project.predict("ab68-2023", model="influence-gcn").members.equals(before.members)


def test_a_swapped_table_is_used_and_named_only_by_a_model_that_reads_it(sample, tmp_path):
    cli = sample.copy(tmp_path / "swapped")
    Project(cli.workspace).influence(source={"member_a": ["M01"], "member_b": ["M02"], "weight": [1]})
    quick = ("train.encoder=learned", "train.epochs=1", "train.tokens=4", "ratio.epochs=2")
    for model, reads_it in (("influence-gcn", True), ("party-rule", False)):
        notes = cli.json(*BILL, "--model", model, *(f"--set={setting}" for setting in quick))["notes"]
        assert any("your own `influence` table" in note for note in notes) == reads_it


def test_the_draws_repeat_the_past_errors():
    """The model said a half every time. It was 30% and 70% in turn, with a tenth of the members away."""
    votes = 99
    errors = PastErrors(
        np.full(votes, "passage"), np.full(votes, 0.5), np.resize([0.3, 0.7], votes), np.full(votes, 0.1)
    )
    yea, voting = errors.draw(np.tile([0.45, 0.45, 0.1], (100, 1)), "passage")
    assert set(voting.sum(axis=1)) == {90}
    assert [(yea.sum(axis=1) == yeas).mean() for yeas in (30, 70)] == pytest.approx([0.495, 0.495], abs=0.015)


def test_chances_from_an_order_add_up_to_the_shares_and_their_slope_is_found():
    random = np.random.default_rng(0)
    preference, shares = random.normal(size=(60, 200)), random.dirichlet([4, 3, 1], 60)
    chances = chances_from_order(preference, np.ones((60, 200), bool), shares, slope=12)
    assert chances.mean(axis=1) == pytest.approx(shares, abs=1e-3)
    choices = (random.random((60, 200, 1)) > chances.cumsum(axis=-1)).sum(axis=-1)
    assert fit_slope(preference, shares, choices) == pytest.approx(12, rel=0.1)
