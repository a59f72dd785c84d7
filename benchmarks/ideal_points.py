"""Check `rollcall ideal-points` against R's pscl::ideal, Voteview and synthetic truth, and time it.

python benchmarks/ideal_points.py pscl WORKSPACE [--term 107] [--voteview H107_members.csv]
python benchmarks/ideal_points.py by-year WORKSPACE
python benchmarks/ideal_points.py coverage

`pscl` needs Rscript with pscl (Debian: r-cran-pscl), and takes as long as pscl does: many minutes. Times are CPU
seconds of the whole command, start-up included. Each check exits with 1 if it misses its goal.
"""

import argparse
import datetime as dt
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from rollcall_cli import Project

ROLLCALL = (sys.executable, "-m", "rollcall_cli")
# members, roll calls, whether they form two parties, how much a second dimension matters beside the first, chambers
SYNTHETIC = ((435, 800, True, 0.3, 1), (100, 500, True, 0.3, 3), (100, 500, False, 0.0, 3), (40, 400, True, 0.3, 6))


def run(*command: object) -> tuple[str, float, float]:
    """Return a command's output, its CPU seconds and its peak memory in MB."""
    process = subprocess.Popen([str(part) for part in command], stdout=subprocess.PIPE, text=True)
    assert process.stdout is not None
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(map(str, command))} failed.")
    return output, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def against_pscl(arguments: argparse.Namespace) -> bool:
    chosen = ("--workspace", arguments.workspace, "--term", arguments.term, "--quiet")
    output, ours_seconds, _ = run(*ROLLCALL, "ideal-points", *chosen, "--json")
    ours = pl.DataFrame(json.loads(output)["members"], infer_schema_length=None)
    with tempfile.TemporaryDirectory() as folder:
        votes, scores = Path(folder, "votes.csv"), Path(folder, "scores.csv")
        run(*ROLLCALL, "export", "matrix", *chosen, "-o", votes)
        _, seconds, _ = run("Rscript", Path(__file__).with_suffix(".R"), votes, scores, arguments.iterations)
        others = [("pscl::ideal", pl.read_csv(scores), 0.99)]
    if arguments.voteview:
        voteview = pl.read_csv(arguments.voteview).select(member_id="bioguide_id", theirs="nokken_poole_dim1")
        others.append(("Nokken-Poole", voteview.drop_nulls(), 0.95))
    print(f"Ours {ours_seconds:.1f} s, pscl::ideal {seconds:.0f} s: {seconds / ours_seconds:.0f} times (goal 50)")
    met = seconds >= 50 * ours_seconds
    for name, theirs, goal in others:
        both, correlation = ours.join(theirs, on="member_id"), pl.corr("dim1", "theirs").abs()
        # Telling two parties apart is enough for a high overall figure, so look inside each as well.
        parties = both.filter(pl.len().over("party") > 10).group_by("party").agg(correlation).sort("party")
        overall = both.select(correlation).item()
        print(f"{name}: {overall:.4f} (goal {goal})", *(f"within {party} {r:.3f}" for party, r in parties.rows()))
        met &= overall >= goal
    return met


def by_year(arguments: argparse.Namespace) -> bool:
    call = ("ideal-points", "--workspace", arguments.workspace, "--by", "year", "--json", "--quiet")
    output, seconds, peak = run(*ROLLCALL, *call)
    found = json.loads(output)
    print(f"{found['start']} to {found['end']} on {found['device']}: {seconds:.0f} s, {peak:,.0f} MB (goal 2,000)")
    return peak <= 2000


def coverage(_: argparse.Namespace) -> bool:
    random, every = np.random.default_rng(23), []
    for members, rollcalls, two_parties, second, chambers in SYNTHETIC:
        held = np.concatenate([_held(members, rollcalls, two_parties, second, random) for _ in range(chambers)])
        shape = f"{members} members{' in two parties' * two_parties}, {rollcalls} votes, second dimension {second}"
        print(f"{shape}: {held.mean():.1%} of {len(held)}")
        every.append(held)
    share = np.concatenate(every).mean()
    print(f"All: {share:.1%} (goal 87-93%)")
    return bool(0.87 <= share <= 0.93)


def _held(members: int, rollcalls: int, two_parties: bool, second: float, random: np.random.Generator) -> np.ndarray:
    """Return whether each interval holds its true point. The votes are probit, so not quite the model that we fit."""
    true = random.normal(size=(members, 2))
    if two_parties:
        true[:, 0] = 0.35 * true[:, 0] + np.where(np.arange(members) < 0.55 * members, 1, -1)
    true -= true.mean(axis=0)
    utility = random.normal(size=(rollcalls, 1)) + random.normal(size=(rollcalls, 2)) * [1.75, 1.75 * second] @ true.T
    choice = np.where(utility + random.normal(size=utility.shape) > 0, "yea", "nay")
    ballots = {
        "rollcall_id": [f"r{number}" for number in range(rollcalls) for _ in range(members)],
        "date": [dt.date(2020, 1, 1) + dt.timedelta(n // 3) for n in range(rollcalls) for _ in range(members)],
        "member_id": [f"m{number:03}" for number in range(members)] * rollcalls,
        "choice": np.where(random.random(choice.shape) < 0.04, "absent", choice).ravel(),
    }
    with tempfile.TemporaryDirectory() as folder:
        pl.DataFrame(ballots).write_csv(Path(folder, "ballots.csv"))
        project = Project(Path(folder, "workspace"))
        project.ingest(Path(folder, "ballots.csv"))
        found = project.ideal_points().members.sort("member_id")
    # No votes can show the true axes' origin, scale or direction, so those are matched first.
    true = true if second else true[:, :1]
    axis = true @ np.linalg.lstsq(true, found["dim1"].to_numpy())[0]
    return pl.Series(axis / axis.std()).is_between(found["dim1_low"], found["dim1_high"]).to_numpy()


def main() -> int:
    checks = {"pscl": against_pscl, "by-year": by_year, "coverage": coverage}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("check", choices=checks)
    parser.add_argument("workspace", type=Path, nargs="?", default=Path("rollcall-workspace"), help="of the US House")
    parser.add_argument("--term", default="107")
    parser.add_argument("--voteview", type=Path, help="Voteview's members file for that Congress")
    parser.add_argument("--iterations", type=int, default=10_000, help="of pscl's sampler; its default is 10,000")
    arguments = parser.parse_args()
    return int(not checks[arguments.check](arguments))


if __name__ == "__main__":
    sys.exit(main())
