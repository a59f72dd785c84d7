"""The cache of parsed sources saves work and never changes a corpus."""

import json

import pytest
from source_fixtures import ALDER, CROSSWALK, Read, bill, vote, write
from test_read_amendments import amendment
from test_read_terms import NAMES, ROSTER, SEATS, billstatus

from rollcall_cli.errors import RollcallError
from rollcall_cli.sources import batches
from rollcall_cli.sources.options import ReadOptions
from rollcall_cli.sources.read import read_sources
from rollcall_cli.workspace.cache import Cache

FILES = {
    "7.json": vote(question="On Agreeing to the Amendment"),
    "8.json": vote(8, category="quorum"),
    "amendment.json": amendment(),
    "bill.json": bill(bill_id="hr13-115", cosponsors=[{"thomas_id": "71", "sponsored_at": "soon"}]),
    "bill.xml": billstatus(),
    "committees.json": json.dumps(NAMES),
    "notes.txt": "hello",
    "people.csv": CROSSWALK,
    "roster.json": json.dumps(ROSTER),
    "seats.json": json.dumps(SEATS),
}


@pytest.fixture
def ingest(tmp_path, monkeypatch):
    """Read the folder with the cache, compare with a read without it, and say which files were parsed."""
    monkeypatch.setattr(batches, "BATCH_BYTES", 1)
    monkeypatch.setattr(batches, "FEWEST_CACHED_BYTES", 0)
    parsed, read_batch = [], batches.read_batch
    monkeypatch.setattr(batches, "read_batch", lambda files, *more: parsed.extend(files) or read_batch(files, *more))

    def run(**options):
        results = []
        for cache in (None, Cache(tmp_path, "sources")):
            parsed.clear()
            corpus, report = read_sources([tmp_path / "in"], options=ReadOptions(**options), cache=cache)
            results.append((Read(corpus, {}).everything(), json.dumps(report.to_json())))
        assert results[0] == results[1]
        return {file.name for file in parsed} - {"people.csv"}

    write(tmp_path / "in", FILES)
    assert len(run()) == len(FILES) - 1
    return run


def test_only_new_and_changed_files_are_parsed_again(ingest, tmp_path):
    assert ingest() == set()
    write(tmp_path / "in", {"1.json": vote(1, {"Yea": [ALDER]}), "7.json": FILES["7.json"].replace("Passed", "Failed")})
    assert ingest() == {"1.json", "7.json"}
    (tmp_path / "in" / "roster.json").unlink()
    assert ingest() == set()


def test_a_damaged_or_deleted_entry_is_made_again(ingest, tmp_path):
    first, second, *_ = (tmp_path / "cache" / "sources").iterdir()
    first.write_bytes(first.read_bytes()[:-1] + b"?")
    second.unlink()
    assert len(ingest()) == 2
    assert ingest() == set()


def test_the_cache_is_no_way_round_a_limit(ingest, tmp_path):
    with pytest.raises(RollcallError, match="max-unpacked-gb"):
        read_sources([tmp_path / "in"], options=ReadOptions(max_unpacked_gb=3e-6), cache=Cache(tmp_path, "sources"))


def test_a_new_file_leaves_the_other_batches_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_BYTES", 1000)
    write(tmp_path, {f"{number:03}.json": " " * 100 for number in range(200)})
    files = sorted(tmp_path.iterdir())
    before, after = batches.group(files[1:]), batches.group(files)
    assert len(before) > 2
    assert after[-len(before) + 1 :] == before[1:]
