"""Asking at a terminal what a table leaves unsettled."""

import shlex
import sys
from collections.abc import Callable
from typing import TypeVar

import typer

from rollcall_cli.cli import render
from rollcall_cli.sources.options import Question, UnsettledError

T = TypeVar("T")


def can_ask() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def read_asking(read: Callable[..., T], given: dict[str, str | None]) -> T:
    """Call `read` with these options, adding the user's answers until it succeeds. Then say how to repeat them."""
    options, asked = dict(given), []
    while True:
        try:
            result = read(**options)
            break
        except UnsettledError as error:
            if not error.questions or error.questions in asked:  # The answers did not settle it.
                raise
            asked.append(error.questions)
            render.tell(error.problem)
            for question in error.questions:
                options[question.option] = ";".join(filter(None, (options[question.option], _answer(question)))) or None
    if asked:
        flags = " ".join(f"--{option} {shlex.quote(value)}" for option, value in options.items() if value)
        render.tell(f"To read it again without questions, add: {flags}")
    return result


def _answer(question: Question) -> str:
    while True:
        render.tell(f"{question.text} ({', '.join(question.answers)})")
        if (answer := typer.prompt("Answer", err=True).strip().lower()) in question.answers:
            return question.answers[answer]
