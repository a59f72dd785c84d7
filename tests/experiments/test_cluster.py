"""`--scheduler`, on a real Dask cluster of two worker processes on this machine."""

import json
import os
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest

from rollcall_cli.experiments import parallel

distributed = pytest.importorskip("distributed")

YEARS = ("--first-year", 2022, "--last-year", 2023)


def local_cluster(workers):
    return distributed.LocalCluster(
        n_workers=workers, threads_per_worker=2, host="127.0.0.1", dashboard_address="127.0.0.1:0", memory_limit=0
    )


@pytest.fixture(scope="module")
def cluster():
    with local_cluster(2) as running:
        yield running


def finished(cli):
    """Return each finished window with the time it was written."""
    manifests = (cli.workspace / "artifacts" / "evaluate").glob("[!.]*/manifest.json")
    return {path.parent.name: path.stat().st_mtime_ns for path in manifests}


@pytest.mark.slow
def test_a_cluster_gives_the_serial_result(cluster, ingested, quick, tmp_path):
    serial = ingested.copy(tmp_path / "serial")
    command = ("sweep", "train.model=joint-gcn,ideal-points", *YEARS, *quick)
    assert ingested.json(*command, "--scheduler", cluster.scheduler_address) == serial.json(*command)
    # An id covers the content of every input, so the weights agree as well as the scores.
    assert finished(ingested).keys() == finished(serial).keys()


def test_a_worker_s_error_is_shown_as_a_local_one_is(cluster, ingested):
    message = ingested.error("backtest", "--vectors", "absent.txt", "--scheduler", cluster.scheduler_address)
    assert "absent.txt does not exist" in message


@pytest.mark.slow
def test_a_lost_worker_loses_no_finished_window(cluster, ingested, tmp_path):
    serial = ingested.copy(tmp_path / "serial")
    command = ("sweep", "train.seed=0,1,2,3,4,5", "--model", "ideal-points", *YEARS)
    workspace, record = str(ingested.workspace), tmp_path / "death.json"

    def arm():
        """Have the first worker that is about to publish a third window die, with that window in hand."""

        def hook(event, args):
            if event != "os.rename" or not str(args[1]).startswith(f"{workspace}/artifacts/evaluate/"):
                return
            done = Path(args[1]).parent.glob("[!.]*/manifest.json")
            before = {path.parent.name: path.stat().st_mtime_ns for path in done}
            if len(before) >= 2:
                with suppress(FileExistsError):
                    with record.open("x") as file:
                        json.dump({"held": Path(args[1]).name, "before": before}, file)
                    os._exit(9)

        sys.addaudithook(hook)

    with distributed.Client(cluster, set_as_default=False) as client:
        client.run(arm)
    result = ingested.json(*command, "--scheduler", cluster.scheduler_address)
    death, after = json.loads(record.read_text()), finished(ingested)
    assert death["held"] not in death["before"] and death["held"] in after
    assert 2 <= len(death["before"]) < len(after) == 12
    assert death["before"].items() <= after.items()
    assert result["points"] == serial.json(*command)["points"]


def test_a_cluster_with_no_workers_is_reported(ingested, monkeypatch):
    monkeypatch.setattr(parallel, "WORKERLESS_SECONDS", 0.2)
    with local_cluster(0) as empty:
        assert "has no workers" in ingested.error("backtest", "--scheduler", empty.scheduler_address)


def test_a_scheduler_that_goes_away_is_reported(ingested, monkeypatch):
    monkeypatch.setattr(parallel, "CONNECT_SECONDS", 2)
    with local_cluster(0) as empty, ThreadPoolExecutor(1) as thread:

        def close_once_it_has_work():
            deadline = time.monotonic() + 60
            while not empty.scheduler.tasks and time.monotonic() < deadline:
                time.sleep(0.01)
            empty.close()

        thread.submit(close_once_it_has_work)
        assert "has gone" in ingested.error("backtest", "--scheduler", empty.scheduler_address)


def test_an_address_where_nothing_answers_is_reported(ingested, monkeypatch):
    monkeypatch.setattr(parallel, "CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # held, but not listening
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        assert "No Dask scheduler answers" in ingested.error("backtest", "--scheduler", address)


def test_without_dask_the_extra_is_named(ingested, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert '".[dask]"' in ingested.error("backtest", "--scheduler", "anywhere")
