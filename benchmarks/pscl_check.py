"""Compare rollcall's ideal points with R's pscl::ideal on the roll calls of two calendar years.

Needs Rscript and pscl (Debian: r-cran-pscl). Exits with 1 if the correlation is not above 0.98.
"""

import argparse
import datetime as dt
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from rollcall_cli.data.as_of import build_view
from rollcall_cli.data.periods import choose_period
from rollcall_cli.data.vocabulary import NAY, YEA
from rollcall_cli.options import SplitOptions
from rollcall_cli.papers.ideal_points import fit_ideal_points
from rollcall_cli.stages.common.corpus_and_view import load_corpus
from rollcall_cli.workspace.engine import require
from rollcall_cli.workspace.workspace import Workspace

LEAST_CORRELATION = 0.98
FEWEST_VOTES = 25  # below this a position is mostly its prior, in either program


def pscl_positions(choices: np.ndarray, iterations: int) -> np.ndarray:
    with tempfile.TemporaryDirectory() as folder:
        given, answer = Path(folder, "choices.csv"), Path(folder, "positions.csv")
        np.savetxt(given, choices.T, "%d", ",")
        script = Path(__file__).with_name("pscl_ideal.R")
        subprocess.run(["Rscript", script, given, answer, str(iterations)], check=True, stdout=subprocess.DEVNULL)
        return np.loadtxt(answer)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path, help="a workspace with the US House ingested")
    parser.add_argument("--congress", type=int, default=115)
    parser.add_argument("--iterations", type=int, default=1000, help="of pscl's sampler; the first half is burn-in")
    arguments = parser.parse_args()

    year = 1787 + 2 * arguments.congress
    corpus = load_corpus(require(Workspace(arguments.workspace), "ingest"))
    options = SplitOptions(train_start=dt.date(year, 1, 3), test_start=dt.date(year + 2, 1, 3), open_ended=True)
    view = build_view(corpus, choose_period(corpus, options), seed=0)
    active = np.isin(view.choices, (YEA, NAY)).sum(axis=0) >= FEWEST_VOTES
    choices, party = view.choices[:, active], view.usual_party[active]

    started = time.process_time()
    ours = fit_ideal_points(choices)[0][:, 0]
    print(f"{len(choices):,} roll calls, {len(ours)} members; ours took {time.process_time() - started:.1f} s of CPU")
    theirs = pscl_positions(choices, arguments.iterations)
    theirs *= np.sign(np.corrcoef(ours, theirs)[0, 1])  # which end is positive is arbitrary
    correlation = np.corrcoef(ours, theirs)[0, 1]
    print(f"Correlation: {correlation:.4f}")
    # Telling two parties apart is enough for a high overall figure, so look inside each as well.
    for index in np.flatnonzero(np.bincount(party) >= 10):
        print(f"  within {view.parties[index]}: {np.corrcoef(ours[party == index], theirs[party == index])[0, 1]:.4f}")
    return int(not correlation > LEAST_CORRELATION)


if __name__ == "__main__":
    sys.exit(main())
