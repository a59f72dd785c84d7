"""Settings of the whole process, which suit a command and would be rude in a library."""

import atexit
import gc
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


def tune_garbage_collector() -> None:
    """Searching the libraries' many objects for cycles, as they load and again at exit, is a tenth of a short run."""
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


@contextmanager
def quiet_interrupts() -> Iterator[None]:
    """Make Ctrl-C leave this block as a `KeyboardInterrupt`, whatever the code that it interrupts does with it.

    The first Ctrl-C lets the command clear away its unfinished files. A second one, or one that comes after the block,
    ends the process at once, which the workspace is built to survive.
    """
    if signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield  # The shell started this job with Ctrl-C turned off.
        return
    interrupted = False

    def interrupt(number: int, frame: object) -> None:
        nonlocal interrupted
        interrupted = True
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        raise KeyboardInterrupt

    def on_unraisable(unraisable: "sys.UnraisableHookArgs") -> None:
        # Python prints and then drops an exception that is raised inside a destructor or a callback from C.
        if interrupted:
            signal.raise_signal(signal.SIGINT)
        sys.__unraisablehook__(unraisable)

    sys.unraisablehook = on_unraisable
    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    except Exception:
        if interrupted:  # A library that is interrupted while it loads may raise an error of its own instead.
            raise KeyboardInterrupt from None
        raise
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
