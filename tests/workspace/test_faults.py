"""A few seeded trials of each kind in `benchmarks/faults.py`: real kills, full disks, races and damage."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "faults.py"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="the trials fork")
@pytest.mark.slow
def test_no_fault_loses_anything_and_the_next_run_recovers():
    # In a process of its own: a fork of this one would inherit Polars' threads, dead.
    result = subprocess.run([sys.executable, SCRIPT, "--quick"], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    tried = dict(re.findall(r"(\w+): (\d+) tried, 0 failed", result.stdout))
    assert list(tried) == ["kills", "full_disks", "races", "damage"] and min(map(int, tried.values())) >= 4
