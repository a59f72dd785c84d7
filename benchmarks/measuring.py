"""Timing a command and everything it starts."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil

ROLLCALL = (sys.executable, "-m", "rollcall_cli")


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mb: float
    output: str = ""


def measure(*command: object, repeat: int = 1, one_core: bool = False) -> Cost:
    """Return the quickest of `repeat` runs. Memory is the peak sum over the process and its children."""
    return min((_once([str(part) for part in command], one_core) for _ in range(repeat)), key=lambda c: c.seconds)


def _once(command: list[str], one_core: bool) -> Cost:
    pin = (lambda: os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})) if one_core else None
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(command, stdout=output, stderr=errors, preexec_fn=pin)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(p.memory_info().rss for p in (process, *process.children(recursive=True))))
            # Look often at first, so that a short command is timed closely, and then seldom, to stay out of its way.
            time.sleep(min(0.002 + (time.perf_counter() - started) / 100, 0.1))
        seconds = time.perf_counter() - started
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise subprocess.SubprocessError(f"{' '.join(command)} failed:\n{errors.read()}")
        return Cost(seconds, peak / 1e6, output.read())
