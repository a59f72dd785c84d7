"""What `run` remembers, and what it does again."""

QUICK = ("--encoder", "learned", "--epochs", 2)


def test_run_redoes_only_what_is_stale_with_its_last_options(demo):
    demo("train", *QUICK)
    demo("influence", "--n", 70)
    said = demo("run").stderr
    assert "embed-bills: nothing changed" in said and "train: published" in said
    stages = demo.json("status")["stages"]
    assert (stages["influence"]["changed"], stages["train"]["parameters"]["epochs"]) == ({"n": 70}, 2)


def test_a_period_given_to_run_replaces_what_it_remembers(demo):
    def period(*flags):
        split = demo.json("run", "--model", "always-yea", *flags)["split"]
        return split["train_start"], split["test_start"], split["test_end"]

    assert period("--test-year", 2023, "--train-years", 2)[:2] == ("2021-01-01", "2023-01-01")
    assert period("--train-start", "2021-06-01")[:2] == ("2021-06-01", "2023-01-01")
    assert period("--train-years", 1)[:2] == ("2022-01-01", "2023-01-01")
    assert period("--test-end", "2023-06-01") == ("2022-01-01", "2023-01-01", "2023-06-01")
