"""The errors a user can mend. The CLI prints them without a traceback."""


class RollcallError(Exception):
    """A problem with the data or the workspace. The message names the place and the remedy."""

    exit_code = 1


class UsageError(RollcallError):
    """A wrong call: options that are out of range or do not go together."""

    exit_code = 2
