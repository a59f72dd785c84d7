# After `pre-commit install`, each commit gets the quick checks of .ci/run, with the tools of the project's own .venv.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --fix --force-exclude
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format --force-exclude
        language: system
        types: [python]
      - id: command-reference
        name: docs/commands.md matches --help
        entry: sh -c '.venv/bin/python docs/make_commands.py | diff -u docs/commands.md -'
        language: system
        files: ^(rollcall_cli/|docs/commands\.md$)
        pass_filenames: false
