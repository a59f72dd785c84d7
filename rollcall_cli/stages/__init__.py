"""The stages, and what runs them.

A stage is the function `build(job)` in the module of its name. Its options are one class, which `registry.py` names
beside the stage's inputs and version.

    plan.py         turns flags, presets and `--set` into checked options
    remembered.py   adds the options that a stage last ran with
    runner.py       runs one stage, or finds that its artifact exists
    single.py       a command that runs one stage; ingest_command.py does the same for `ingest`
    chain.py        runs a stage and whatever it needs
    dry_run.py      says what `run` would do
    common/         loads artifacts for a model, and checks the tables that users give
    documents/      the parts of `topics` and `classify`
"""
