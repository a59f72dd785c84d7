"""Running many plans: in this process, through joblib, or on a Dask cluster.

Every stage is published to the workspace as it ends, so whatever stops a run, the next one resumes.
"""

import signal
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pickle import PicklingError
from typing import Any

from joblib import Parallel, delayed

from rollcall_cli.errors import RollcallError, UsageError
from rollcall_cli.progress import Reporter
from rollcall_cli.stages.chain import Chain
from rollcall_cli.stages.plan import Plan
from rollcall_cli.workspace.artifact import Artifact
from rollcall_cli.workspace.workspace import Workspace

CONNECT_SECONDS = 10
WORKERLESS_SECONDS = 60  # A cluster may be without a worker for this long, since a restart takes a few seconds.
_RESUME = "Finished windows are kept: run the same command again."

# torch's random state belongs to the process, so a Dask worker's threads must take turns.
_one_at_a_time = threading.Lock()


@dataclass(frozen=True)
class Workers:
    """Where plans run."""

    jobs: int = 1
    scheduler: str | None = None  # This is the address of a Dask scheduler.

    def __post_init__(self) -> None:
        if self.jobs < 1:
            raise UsageError(f"--jobs cannot be {self.jobs}. Give 1 or more.")
        if self.scheduler is not None and self.jobs > 1:
            raise UsageError("Give either --jobs or --scheduler: a cluster has its own number of workers.")


SERIAL = Workers()


@dataclass(frozen=True)
class Finished:
    index: int  # This is the plan's place in the list of plans.
    artifact: Artifact  # This is the artifact of `evaluate`.
    built: list[str]  # These stages were not already in the workspace.
    warnings: list[str]


class _Warnings(Reporter):
    """Keeps a worker's warnings, to be shown once by the parent."""

    def __init__(self) -> None:
        self.messages: list[str] = []

    def warn(self, message: str) -> None:
        self.messages.append(message)


def run_plans(
    workspace: Workspace, corpus: Artifact, plans: Sequence[Plan], workers: Workers, reporter: Reporter
) -> Iterator[Finished]:
    """Yield each plan's result as it ends, in any order."""
    shared = Workspace(workspace.root.absolute())  # A worker may have started in another folder.
    tasks = [(shared, corpus.id, index, plan) for index, plan in enumerate(plans)]
    if workers.scheduler is not None:
        results = _on_cluster(workers.scheduler, tasks, reporter)
    else:
        jobs = max(min(workers.jobs, len(plans)), 1)
        reporter.note(f"Running {len(plans)} windows, {jobs} at a time…" if plans[1:] else "Running 1 window…")
        parallel = Parallel(n_jobs=jobs, return_as="generator_unordered", batch_size=1)
        with _ignoring_interrupts() if jobs > 1 else nullcontext():
            results = _unless_killed(parallel(delayed(_evaluate)(*task) for task in tasks))
    said: set[str] = set()
    for result in results:
        for message in result.warnings:
            if message not in said:
                said.add(message)
                reporter.warn(message)
        yield result


def _evaluate(workspace: Workspace, corpus_id: str, index: int, plan: Plan) -> Finished:
    if corpus_id not in workspace.versions("ingest"):
        raise RollcallError(
            f"A worker cannot find the corpus in {workspace.root}. Mount the workspace at that path on every worker."
        )
    with _one_at_a_time:
        warnings = _Warnings()
        chain = Chain(workspace, workspace.open("ingest", corpus_id), plan, warnings)
        artifact = chain.get("evaluate")
    built = [stage for stage, outcome in chain.outcomes.items() if not outcome.reused]
    return Finished(index, artifact, built, warnings.messages)


@contextmanager
def _ignoring_interrupts() -> Iterator[None]:
    """Ignore Ctrl-C for the moment in which workers are started, so that they go on ignoring it.

    A terminal sends Ctrl-C to the workers too, and one that is still loading would print a traceback. joblib stops them
    when this process is interrupted.
    """
    if threading.current_thread() is not threading.main_thread():  # No other thread may set a signal's handler.
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.SIG_DFL if handler is None else handler)


def _unless_killed(results: Iterator[Finished]) -> Iterator[Finished]:
    try:
        yield from results
    except PicklingError as error:
        raise RollcallError(
            "Your model cannot be copied to another process. Leave out jobs, or open files in fit()."
        ) from error
    except BrokenExecutor as error:
        raise RollcallError(f"A worker was killed, perhaps for lack of memory: try fewer --jobs. {_RESUME}") from error


def _on_cluster(address: str, tasks: Sequence[tuple[Any, ...]], reporter: Reporter) -> Iterator[Finished]:
    """Dask hands a lost worker's plans to another, which finds their finished stages in the workspace.

    This polls, because Dask's own waiting never ends once the last worker has gone.
    """
    with _connect(address) as client:
        reporter.note(f"Running {len(tasks)} windows on {address}…")
        pending = [client.submit(_evaluate, *task, pure=False, priority=-place) for place, task in enumerate(tasks)]
        last_seen = time.monotonic()
        while pending:
            for future in [future for future in pending if future.done()]:
                if result := _fetch(future, address):
                    pending.remove(future)
                    yield result
            if _has_workers(client, address):
                last_seen = time.monotonic()
            elif time.monotonic() - last_seen > WORKERLESS_SECONDS:
                raise RollcallError(f"{address} has no workers. Start one with `dask worker {address}`. {_RESUME}")
            time.sleep(0.2)


def _fetch(future: Any, address: str) -> Finished | None:
    """Return None if the worker died holding the answer, which Dask then has made again."""
    from distributed import KilledWorker

    try:
        return future.result(timeout=CONNECT_SECONDS)
    except TimeoutError:
        return None
    except KilledWorker as error:
        raise RollcallError(
            f"One test year ended every worker that tried it. See that they have rollcall and enough memory. {_RESUME}"
        ) from error
    except CancelledError as error:
        raise RollcallError(f"The Dask scheduler at {address} has gone, or dropped the work. {_RESUME}") from error


def _has_workers(client: Any, address: str) -> bool:
    try:
        return bool(client.nthreads())
    except (OSError, RuntimeError, AttributeError) as error:
        # Which error comes depends on how far the client has closed.
        raise RollcallError(f"The Dask scheduler at {address} has gone. {_RESUME}") from error


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise RollcallError('--scheduler needs Dask. In the source folder, run: pip install ".[dask]"') from error
    if not address.strip():
        raise UsageError("Give --scheduler an address, such as tcp://127.0.0.1:8786.")
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise RollcallError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, and give the address it prints."
        ) from error
