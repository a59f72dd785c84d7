"""What a user can tell the readers. Imports nothing heavy, so the CLI can build it cheaply."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from rollcall_cli.errors import RollcallError
from rollcall_cli.files.limits import DEFAULT_MAX_UNPACKED_GB

DateOrder = Literal["dmy", "mdy"]
ListOrder = Literal["oldest-first", "newest-first"]


@dataclass(frozen=True)
class ReadOptions:
    """Every value is JSON-able, so the options can go into an artifact's recipe."""

    # For sources that do not name their chamber: plain tables, matrices and .ord files.
    chamber: str | None = None
    # The meaning of a matrix's or a plain table's own codes: "yea=1;nay=2;absent=0,3,4;out=5".
    codes: str | None = None
    # For dates such as 01/02/2024.
    date_order: DateOrder | None = None
    # The path of a table with `name` and `member_id`, for ballots that carry only a name.
    aliases: str | None = None
    max_unpacked_gb: float = DEFAULT_MAX_UNPACKED_GB
    # Which of a plain table's columns are ours: "rollcall_id=session+number;member_id=mp;choice=ballot".
    columns: str | None = None
    # The path of a table with `wording` and `motion`, which overrides how a motion's wording is read.
    motions: str | None = None
    # The encoding of text files, such as cp1250.
    encoding: str | None = None
    # How roll calls that have no dates are listed.
    order: ListOrder | None = None


@dataclass(frozen=True)
class IngestOptions(ReadOptions):
    """The options of `ingest`."""

    paths: tuple[str, ...] = ()
    # The id of the corpus that `--add` builds on. It is not an input, or the result would always be stale.
    base: str | None = None


@dataclass(frozen=True)
class Question:
    option: str  # The answer goes into this field of ReadOptions.
    text: str
    answers: dict[str, str]  # Each possible answer leads to what it adds to that option.


class UnsettledError(RollcallError):
    """A table that only its user can explain. A terminal shows `problem` and asks the questions instead."""

    def __init__(self, message: str, problem: str = "", questions: Sequence[Question] = ()) -> None:
        super().__init__(message)
        self.problem, self.questions = problem, questions
