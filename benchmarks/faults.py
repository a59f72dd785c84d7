"""Kills, full disks, races and damage, on real processes: python benchmarks/faults.py [--help]

Each trial copies a finished workspace of the synthetic sample, lets one fault befall a command, and checks that
no artifact, name or saved forecast was lost, that `status --verify` finds nothing, and that the next run gives what
an undisturbed one does. Needs `fork`.
"""

import argparse
import fcntl
import gc
import importlib
import io
import json
import os
import random
import re
import resource
import shutil
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from rollcall_cli import Project
from rollcall_cli.cli.main import COMMANDS, app
from rollcall_cli.errors import RollcallError
from rollcall_cli.sample import SAMPLE_DIR
from rollcall_cli.stages.registry import CHAIN, STAGES
from rollcall_cli.workspace.manifest import SPARE
from rollcall_cli.workspace.workspace import Workspace

Command = tuple[str, ...]
Trial = tuple[str, Callable[[], None]]
_CHANGES = ("os.mkdir", "os.rename", "os.remove", "os.rmdir", "fcntl.flock")
PREDICT = ("predict", "--title", "To expand public funding for crop insurance")
SAVE, KEEP = (*PREDICT, "--save"), ("keep", "influence", "--name", "mine")
REFIT = (*SAVE, "--seed", "1")  # trains, and so writes to a cache
SAVES = (SAVE, REFIT)


class Fault(Exception):
    """The guarantee did not hold."""


def expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise Fault(otherwise)


class Process:
    """`rollcall` in a fork of this process, which has imported the libraries but never computes with them."""

    def __init__(self, root: Path, command: Command, prepare: Callable[[], object] = lambda: None) -> None:
        self.command = command
        self._output, writer = os.pipe()
        sys.stdout.flush()
        self.pid = os.fork()
        if self.pid:
            os.close(writer)
            return
        code: Any = 70
        try:
            os.dup2(writer, 1)
            os.dup2(writer, 2)
            os.chdir(root)
            prepare()
            app(["--workspace", "workspace", *command], prog_name="rollcall")
        except SystemExit as end:
            code = end.code or 0
        except BaseException:
            traceback.print_exc()
        finally:
            with suppress(OSError):
                sys.stdout.flush()
                sys.stderr.flush()
            os._exit(code)

    def wait(self, *allowed: int) -> "Process":
        with open(self._output, errors="replace") as output:  # noqa: PTH123 (a descriptor)
            self.output = output.read()
        self.status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        self.said = f"`{' '.join(self.command)}` ended with {self.status}: {self.output[-300:]!r}"
        expect(self.status in (allowed or (0,)) and "Traceback" not in self.output, self.said)
        return self


def at_each_change(act: Callable[[int], object]) -> None:
    """Call `act` with a count from 0 before each call that changes or locks a file."""
    count = 0

    def hook(event: str, args: tuple[Any, ...]) -> None:
        nonlocal count
        if event in _CHANGES or (event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)):
            count += 1
            act(count - 1)

    sys.addaudithook(hook)


@dataclass(frozen=True)
class State:
    current: dict[str, str]
    artifacts: dict[str, dict[str, str]]  # each one's outputs, checked against the files
    kept: dict[str, list[str]]
    ledger: dict[str, bytes] = field(compare=False)  # an entry holds the time of day

    @classmethod
    def of(cls, root: Path) -> "State":
        workspace = Workspace(root / "workspace")
        status = Project(workspace.root).status(verify=True)
        expect(not status.faults, str(status.faults))
        artifacts = [workspace.open(stage, version) for stage in STAGES for version in workspace.versions(stage)]
        for artifact in artifacts:
            workspace.ancestors(artifact)
        return cls(
            {stage: state["artifact"] for stage, state in status.stages.items()},
            {artifact.key: artifact.manifest.outputs for artifact in artifacts},
            status.kept,
            {path.name: path.read_bytes() for path in workspace.root.glob("ledger/*.json")},
        )


@dataclass(frozen=True)
class Undisturbed:
    state: State
    changes: int
    seconds: float
    sizes: list[int]  # of the files that it wrote


class Bench:
    def __init__(self, folder: Path, *, quick: bool, seed: int, small_disk: Path | None) -> None:
        self.original, self.root, self.small_disk = folder / "original", folder / "trial", small_disk
        self.quick, self.random = quick, random.Random(seed)
        model = ("--model", "party-rule") if quick else ("--encoder", "learned", "--epochs", "1", "--tokens", "8")
        sources = (str(SAMPLE_DIR), str(write_cached_source(folder / "vote.json")))
        options = {"ingest": sources, "train": model, "ratio": ("--epochs", "2")}
        stages = [stage for stage in ("ingest", *CHAIN) if not (quick and stage in ("embed-bills", "similarity"))]
        self.made = {stage: (stage, *options.get(stage, ())) for stage in stages}
        other = {
            "ingest": ("--chamber", "other"),
            "split": ("--test-year", "2022"),
            "influence": ("--n", "70"),
            "embed-bills": ("--width", "16"),
            "similarity": ("--neighbors", "3"),
            "train": ("--seed", "1"),
            "rank": ("--from", str(folder / "rank.csv")),
            "ratio": ("--seed", "1"),
            "evaluate": ("--cut", "three-way"),
        }
        self.changed = {stage: (*command, *other[stage]) for stage, command in self.made.items()}
        self.backtest = ("backtest", "--model", "always-yea", "--windows", "1")
        self.original.mkdir()
        # The backtest's artifacts are not current, so `gc` has something to delete.
        for command in (
            *self.made.values(),
            (*self.backtest, "--select", "all"),
            ("export", "rank", "-o", "../rank.csv"),
            SAVE,
            ("keep", "split", "--name", "earlier"),
        ):
            Process(self.original, command).wait()
        self.before = State.of(self.original)
        self.cached = {path.parent.name: path for path in sorted(self.original.glob("workspace/cache/*/*"))}
        expect({"sources", "fits"} <= self.cached.keys() and self.before.ledger, "a cache or the ledger is empty")
        self._undisturbed: dict[Command, Undisturbed] = {}

    def copy(self, root: Path | None = None) -> Path:
        root = root or self.root
        shutil.rmtree(root, ignore_errors=True)
        return Path(shutil.copytree(self.original, root))

    def some(self, items: Sequence[Any], wide: int, quick: int) -> list[Any]:
        return self.random.sample(items, min(len(items), quick if self.quick else wide))

    def undisturbed(self, command: Command) -> Undisturbed:
        if command not in self._undisturbed:
            root, started = self.copy(), time.monotonic()
            done = Process(root, command, lambda: at_each_change(lambda _: os.write(2, b"\0"))).wait()
            seconds, state = time.monotonic() - started, State.of(root)
            new = (
                root / "workspace/artifacts" / name for name in state.artifacts.keys() - self.before.artifacts.keys()
            )
            files = [*(path for folder in new for path in folder.iterdir()), *root.glob("out.*")]
            files += [root / "workspace/ledger" / name for name in state.ledger.keys() - self.before.ledger.keys()]
            sizes = sorted(path.stat().st_size for path in files)
            self._undisturbed[command] = Undisturbed(state, done.output.count("\0"), seconds, sizes)
        return self._undisturbed[command]

    def check_recovery(self, root: Path, command: Command) -> None:
        after, wanted = State.of(root), self.undisturbed(command).state
        kept = self.before.artifacts.keys() & wanted.artifacts.keys()
        expect(all(after.artifacts.get(name) == self.before.artifacts[name] for name in kept), "an artifact was lost")
        for stage, artifact in after.current.items():
            expect(artifact in (self.before.current[stage], wanted.current[stage]), f"{stage} is neither old nor new")
        expect(after.kept in (self.before.kept, wanted.kept), "the names are neither old nor new")
        expect(self.before.ledger.items() <= after.ledger.items(), "a saved forecast was lost")
        Process(root, command).wait()
        expect((again := State.of(root)) == wanted, "the next run gave another result")
        expect(len(again.ledger) == len(after.ledger) + (command in SAVES), "the next run did not save one forecast")
        Process(root, ("gc", "--caches")).wait()
        expect(State.of(root).ledger == again.ledger, "gc touched the ledger")
        litter = [path for path in (root / "workspace").rglob(".*") if path.parent.name != "ledger"]
        expect(not litter and not list(root.glob("workspace/cache/*/*")), f"gc left a cache or {litter}")

    def kills(self) -> Iterator[Trial]:
        def at_a_change(command: Command, moment: int) -> None:
            kill = partial(at_each_change, lambda count: count == moment and os.kill(os.getpid(), signal.SIGKILL))
            Process(self.copy(), command, kill).wait(-signal.SIGKILL)
            self.check_recovery(self.root, command)

        def by_the_clock(command: Command, seconds: float) -> None:
            process = Process(self.copy(), command)
            time.sleep(seconds)
            os.kill(process.pid, signal.SIGKILL)
            process.wait(-signal.SIGKILL, 0)
            self.check_recovery(self.root, command)

        forced = [(*command, "--force") for command in self.made.values()]
        others = [*self.some(forced, 9, 1), *self.some(SAVES, 2, 1), ("gc",), ("gc", "--caches"), KEEP]
        for command in (*self.changed.values(), *others):
            run, every = self.undisturbed(command), command[0] in ("ingest", "influence", "gc", "predict", "keep")
            for moment in self.some(range(run.changes), 99 if every else 4, 1):
                yield f"{command} at change {moment}", partial(at_a_change, command, moment)
            for share in self.some(range(100), 1, 0):
                yield f"{command} {share}% through", partial(by_the_clock, command, run.seconds * share / 100)

    def full_disks(self) -> Iterator[Trial]:
        def trial(command: Command, room: int) -> None:
            root = self.copy(self.small_disk and self.small_disk / "trial")
            earlier = [root / name for name in command if name.startswith("out.")]
            for path in earlier:
                path.write_text("earlier")
            ballast, limit = root / "ballast", lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
            if self.small_disk:
                ballast.write_bytes(bytes(shutil.disk_usage(root).free - room))
            done = Process(root, command, (lambda: None) if self.small_disk else limit).wait(1)
            expect("Free some space" in done.output, f"no remedy: {done.said}")
            expect(all(path.name in done.output for path in earlier), f"no file is named: {done.said}")
            expect(all(path.read_text() == "earlier" for path in earlier), "the earlier file was lost")
            expect(not (litter := list(root.rglob(".*"))), f"it left {litter}")
            ballast.unlink(missing_ok=True)
            self.check_recovery(root, command)
            shutil.rmtree(root)

        exports = [("export", "ballots", "-o", f"out.{ending}") for ending in ("csv", "json", "jsonl", "parquet")]
        others = [
            ("evaluate", "--predictions", "out.csv"),
            (*self.backtest, "--select", "all", "--predictions", "out.parquet"),
            ("report", "-o", "out.html"),
            ("analyze", "--graphml", "out.graphml"),
        ]
        for command in (
            self.changed["ingest"],
            *self.some([*self.changed.values()][1:], 8, 1),
            *self.some(SAVES, 2, 1),
            *self.some(exports[:3], 3, 1),
            exports[3],
            *self.some(others, 4, 0),
        ):
            sizes = self.undisturbed(command).sizes
            rooms = self.some(range(sum(sizes) if self.small_disk else max(sizes)), 2, 1)
            # Too little for the cache, which is written first.
            if kind := {self.changed["ingest"]: "sources", REFIT: "fits"}.get(command):
                rooms.append(self.cached[kind].stat().st_size // 2)
            for room in rooms:
                yield f"{command} with {room} bytes free", partial(trial, command, room)

    def races(self) -> Iterator[Trial]:
        def trial(first: Command, moment: int, second: Command) -> None:
            """Hold `first` at a change until `second` has ended or must wait for it."""
            root, (paused, pausing), (resumed, resuming) = self.copy(), os.pipe(), os.pipe()

            def pause(count: int) -> None:
                if count == moment:
                    os.write(pausing, b".")
                    os.read(resumed, 1)

            one = Process(root, first, partial(at_each_change, pause))
            os.close(pausing)
            os.read(paused, 1)
            other = Process(root, second, partial(when_locked_out, lambda: os.write(resuming, b".")))
            try:
                # The second may find its input replaced, and `gc` may find the workspace in use.
                other.wait(0, 1)
            finally:
                os.write(resuming, b".")
                one.wait(0, 1)
                for descriptor in (paused, resumed, resuming):
                    os.close(descriptor)
            after = State.of(root)
            for done in (one, other):
                refusal = "Another command" if done.command[0] == "gc" else "is stale"
                expect(done.status == 0 or refusal in done.output, done.said)
            expect(self.before.ledger.items() <= after.ledger.items(), "a saved forecast was lost")
            saved = len(after.ledger) - len(self.before.ledger)
            expect(saved == (first in SAVES) + (second in SAVES), f"{saved} forecasts were saved")
            if first == second != ("gc",):
                expect(after == self.undisturbed(first).state, "two alike gave another result than one")
            if "gc" not in (first[0], second[0]):
                expect(self.before.artifacts.items() <= after.artifacts.items(), "an artifact was lost")

        light = {stage: self.changed[stage] for stage in ("split", "influence", "rank", "evaluate")}
        influence, forced, clean = light["influence"], ("influence", "--force"), ("gc",)
        pairs = [
            (influence, influence, 12),
            (forced, forced, 8),
            (forced, ("export", "influence", "-o", "out.csv"), 25),
        ]
        pairs += [(influence, clean, 25), (self.backtest, clean, 12), (clean, self.backtest, 6), (clean, clean, 3)]
        pairs += [(influence, ("influence", "--n", "80"), 4), ((*self.made["ingest"], "--force"), influence, 4)]
        pairs += [(*self.random.sample([*light.values()], 2), 2) for _ in range(8)]
        pairs += [(KEEP, KEEP, 9), (KEEP, clean, 9)]
        ingest, uncache = self.changed["ingest"], ("gc", "--caches")
        ledger = [(SAVE, SAVE, 9), (SAVE, uncache, 9), (uncache, SAVE, 3), (SAVE, ("track",), 9)]
        caches = [(ingest, ingest, 12), (ingest, uncache, 12), (uncache, ingest, 6)]
        caches += [(REFIT, REFIT, 12), (REFIT, uncache, 12), (uncache, REFIT, 6)]
        for first, second, count in (*self.some(pairs, 99, 3), *self.some(ledger, 9, 1), *self.some(caches, 9, 1)):
            for moment in self.some(range(self.undisturbed(first).changes), count, 1):
                yield f"{first} held at change {moment} beside {second}", partial(trial, first, moment, second)

    def damage(self) -> Iterator[Trial]:
        def trial(name: str, stage: str, how: str, place: float) -> None:
            root = self.copy()
            spoil(path := root / "workspace" / name, how, place)
            seen = Process(root, ("status", "--json")).wait(0, 1)
            if name == "workspace.json":
                expect(seen.status == 0 or "Delete it" in seen.output or "Upgrade" in seen.output, seen.said)
                path.unlink(missing_ok=True)
            elif (state := json.loads(seen.output)["stages"][stage])["state"] == "fresh":
                expect(summary_of(root, stage) == summary_of(self.original, stage), "damage went unnoticed")
            else:
                expect(state["state"] == "missing" or f"`rollcall {stage}" in state["reason"], str(state))
            for reader in (("export", "ballots" if stage == "ingest" else stage, "-o", "out.csv"), ("gc", "--dry-run")):
                if stage != "train" or reader[0] == "gc":
                    done = Process(root, reader).wait(0, 1)
                    expect(done.status == 0 or "Run `rollcall" in done.output, done.said)
            Process(root, self.made[stage]).wait()
            expect(State.of(root) == self.before, "running the stage again did not mend it")

        def to_a_cache(name: Path, how: str, place: float) -> None:
            spoil(path := self.copy() / name, how, place)
            faults = json.loads(Process(self.root, ("status", "--verify", "--json")).wait(0, 1).output)["faults"]
            expect(len(faults) == path.exists(), f"--verify found {faults}")
            Process(self.root, (*self.made["ingest"], "--force")).wait()
            for model in self.root.glob("workspace/artifacts/train/*"):
                if model.name != self.before.current["train"]:  # so that `predict` turns to its cache
                    shutil.rmtree(model)
            expect(Process(self.root, PREDICT).wait().output.endswith(forecast), "the forecast changed")
            Process(self.root, ("gc",)).wait()
            expect(State.of(self.root) == self.undisturbed(("gc",)).state, "the corpus changed")

        def to_the_ledger(name: str, how: str, place: float) -> None:
            spoil(path := self.copy() / "workspace/ledger" / name, how, place)
            spoiled = path.read_bytes()
            expect(name in Process(self.root, ("status", "--verify")).wait(1).output, "--verify did not name it")
            expect(name in Process(self.root, ("track",)).wait().output, "track did not name it")
            Process(self.root, ("gc",)).wait()
            expect(path.read_bytes() == spoiled, "gc touched the ledger")

        forecast = Process(self.copy(), PREDICT).wait().output
        for name in (path.relative_to(self.original) for path in self.some([*self.cached.values()], 4, 1)):
            for how in self.some(("deleted", *("truncated", "flipped") * 3), 7, 1):
                yield f"{name} {how}", partial(to_a_cache, name, how, self.random.random())
        for how in self.some(("truncated", "flipped") * 5, 10, 1):
            yield f"the ledger {how}", partial(to_the_ledger, min(self.before.ledger), how, self.random.random())

        kinds: dict[str, list[tuple[str, str]]] = {"marker": [("workspace.json", "split")]}
        for stage in self.made:
            kinds.setdefault("pointer", []).append((f"current/{stage}", stage))
            folder = f"artifacts/{stage}/{self.before.current[stage]}"
            for path in sorted(p for p in (self.original / "workspace" / folder).iterdir() if p.name != SPARE):
                kind = path.name if path.name == "manifest.json" else path.suffix
                kinds.setdefault(kind, []).append((f"{folder}/{path.name}", stage))
        for kind, files in kinds.items():
            ways = ("truncated", "deleted", *["flipped"] * (3 if kind == "manifest.json" else 1))
            for name, stage in self.some(files, 9 if kind in ("manifest.json", "pointer") else 4, 1):
                for how in self.some(ways, 5, 1):
                    place = self.random.random()
                    yield f"{name} {how} at {place:.1%}", partial(trial, name, stage, how, place)


def spoil(path: Path, how: str, place: float) -> None:
    content = bytearray(path.read_bytes())
    index = int(place * len(content.rstrip()))
    content[index] ^= 1
    if how == "deleted":
        path.unlink()
    else:
        path.write_bytes(content if how == "flipped" else content[:index])


def write_cached_source(path: Path) -> Path:
    """A made-up roll call of another chamber, padded: `ingest` caches only what is large and no table."""
    ballots = [{"id": f"Z90000{n}", "display_name": f"Member {n}", "party": "D", "state": "OR"} for n in range(3)]
    vote = {"vote_id": "h1-117.2021", "chamber": "h", "congress": 117, "session": "2021", "number": 1}
    vote |= {"date": "2021-01-04", "question": "On Passage", "requires": "1/2", "result": "Passed"}
    path.write_text(json.dumps(vote | {"votes": {"Yea": ballots[:2], "Nay": ballots[2:]}}) + " " * 4_000_000)
    return path


def summary_of(root: Path, stage: str) -> object:
    artifact = Workspace(root / "workspace").current(stage)
    return artifact and (artifact.summary, artifact.manifest.environment)


def when_locked_out(act: Callable[[], object]) -> None:
    """Call `act` when this process is about to wait for a lock that another holds."""
    trying = False

    def hook(event: str, args: tuple[Any, ...]) -> None:
        nonlocal trying
        if event == "fcntl.flock" and not trying:
            trying = True
            try:
                fcntl.flock(args[0], args[1] | fcntl.LOCK_NB)
            except BlockingIOError:
                act()
            trying = False

    sys.addaudithook(hook)


def import_libraries(*, quick: bool) -> None:
    """Import once what every fork would."""
    sys.dont_write_bytecode = True  # writing it would count among a command's changes
    os.environ.update(OMP_NUM_THREADS="1", POLARS_MAX_THREADS="1", CUDA_VISIBLE_DEVICES="")
    names = [
        "filelock",
        "rollcall_cli.workspace.garbage",
        "scipy.linalg",
        "threadpoolctl",
        "rollcall_cli.experiments.backtest",
        "rollcall_cli.workspace.verify",
        "rollcall_cli.whip.context",
        "xgboost",
    ]
    names += [
        f"rollcall_cli.cli.{COMMANDS[name][0]}" for name in (*CHAIN, "ingest", "backtest", "gc", "predict", "track")
    ]
    names += [STAGES[name].module for name in ("ingest", *CHAIN) if not (quick and name == "embed-bills")]
    if not quick:
        names += ["gensim.models", "summa", "torch._dynamo", "rollcall_cli.papers.influence_gcn"]
        names += ["rollcall_cli.analysis.report", "rollcall_cli.analysis.graphml"]
    for name in names:
        importlib.import_module(name)
    with tempfile.TemporaryDirectory() as empty, redirect_stdout(io.StringIO()):
        app(["status", "--workspace", empty], standalone_mode=False)  # typer and rich import much on first use
    gc.freeze()


def main() -> None:
    kinds = ("kills", "full_disks", "races", "damage")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a few trials, on stages that need no torch")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=kinds)
    parser.add_argument("--matching", default="", metavar="REGEX", help="only trials so named, such as 'save|cache'")
    parser.add_argument(
        "--small-disk", type=Path, metavar="DIR", help="a file system of 4 to 64 MB to fill (default: limit file sizes)"
    )
    arguments = parser.parse_args()
    if arguments.small_disk and shutil.disk_usage(arguments.small_disk).total > 64 << 20:
        parser.error(f"{arguments.small_disk} is over 64 MB. Try: mount -t tmpfs -o size=4m tmpfs DIR")
    import_libraries(quick=arguments.quick)
    tried, failed = Counter[str](), Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        small_disk = arguments.small_disk and arguments.small_disk.absolute()
        bench = Bench(Path(folder), quick=arguments.quick, seed=arguments.seed, small_disk=small_disk)
        for kind in [arguments.only] if arguments.only else kinds:
            for name, trial in getattr(bench, kind)():
                if not re.search(arguments.matching, name):
                    continue
                tried[kind] += 1
                try:
                    trial()
                except (Fault, RollcallError) as error:
                    failed[kind] += 1
                    print(f"FAILED {name}: {error}")
            print(f"{kind}: {tried[kind]} tried, {failed[kind]} failed")
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
