"""The errors a user can mend. The CLI prints them without a traceback."""

import errno
from collections.abc import Iterator, Sequence
from contextlib import contextmanager


class RollcallError(Exception):
    """A problem with the data or the workspace. The message names the place and the remedy."""

    exit_code = 1


class UsageError(RollcallError):
    """A wrong call: options that are out of range or do not go together."""

    exit_code = 2


class BillError(RollcallError):
    """A bill cannot be forecast. A schedule shows the `problem` alone, as the `remedy` names flags of `predict`."""

    def __init__(self, problem: str, remedy: str) -> None:
        super().__init__(problem, remedy)
        self.problem, self.remedy = problem, remedy

    def __str__(self) -> str:
        return f"{self.problem} {self.remedy}"


class UnknownBillError(BillError):
    """No bill has that id or a number near it, so the user may have typed words of a title."""


class MissingColumnsError(RollcallError):
    """A user's table lacks the `columns` that a command needs."""

    def __init__(self, message: str, columns: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.columns = columns


@contextmanager
def own_errors() -> Iterator[None]:
    """Turn the system's refusals into errors that name a remedy."""
    try:
        yield
    except BrokenPipeError:
        raise  # A reader such as `head` has closed the pipe, which is not a fault.
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        remedy = (
            "Free some space (`rollcall gc` deletes old artifacts)" if full else "Check the path and its permissions"
        )
        place = f"{error.filename}: " if error.filename else ""
        raise RollcallError(f"{place}{error.strerror or error}. {remedy}, then run this again.") from error
    except MemoryError as error:
        raise RollcallError("Out of memory. Close other programs or use fewer years, then run this again.") from error
    except RuntimeError as error:
        from rollcall_cli.devices import is_out_of_memory

        if not is_out_of_memory(error):
            raise
        raise RollcallError("The GPU is out of memory. Use fewer --jobs, or --device cpu.") from error
