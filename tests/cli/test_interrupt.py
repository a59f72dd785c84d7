"""Ctrl-C ends a command without a traceback, whatever is running when it comes."""

import signal
import subprocess
import sys

import pytest

# The interrupt comes while `typer` is being imported, inside the code that each case gives.
SCRIPT = """
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
def interrupt(): signal.raise_signal(signal.SIGINT)
def disguised():
    try: interrupt()
    except KeyboardInterrupt as error: raise ImportError("initialization failed") from error
class Destructor:
    def __del__(self): interrupt()
class Finder:
    def find_spec(self, name, *rest):
        if name == "typer": {}()
sys.meta_path.insert(0, Finder())
from rollcall_cli.__main__ import main
main()
"""


@pytest.mark.parametrize("case", ["interrupt", "disguised", "Destructor"])
def test_ctrl_c_while_the_program_loads_prints_nothing(case):
    ended = subprocess.run([sys.executable, "-c", SCRIPT.format(case), "--version"], capture_output=True, text=True)
    assert (ended.stdout, ended.stderr) == ("", "") and ended.returncode in (130, -signal.SIGINT)
