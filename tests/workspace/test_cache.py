"""The checked cache: what goes in comes back, and anything else is a miss."""

import os

import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from rollcall_cli.workspace.cache import Cache


def test_an_entry_comes_back_with_its_types(tmp_path):
    cache = Cache(tmp_path, "toy")
    frame = pl.DataFrame(
        {"id": ["a", None], "choice": ["yea", "nay"]}, {"id": pl.Categorical, "choice": pl.Enum(["yea", "nay"])}
    )
    plain = {"bytes": b"\0\xff", "facts": {"n": [1, None, "é"]}}
    cache.put(["v1", 2], {"frame": frame, "array": np.eye(2, dtype=np.int8)} | plain)
    entry = cache.get(["v1", 2])
    assert entry["frame"].equals(frame) and entry["frame"].schema == frame.schema
    assert entry["array"].tolist() == [[1, 0], [0, 1]] and entry["array"].dtype == np.int8
    assert plain.items() <= entry.items() and cache.get(["v2", 2]) is None


@given(st.floats(0, 1, exclude_max=True), st.booleans())
def test_any_flipped_bit_or_cut_is_a_miss(tmp_path_factory, place, cut):
    cache = Cache(tmp_path_factory.mktemp("cache"), "toy")
    cache.put("key", {"array": np.arange(9.0)})
    (path,) = cache.folder.iterdir()
    content = bytearray(path.read_bytes())
    index = int(place * len(content))
    content[index] ^= 1
    path.write_bytes(content[:index] if cut else content)
    assert cache.get("key") is None


def test_one_entry_cannot_stand_in_for_another(tmp_path):
    cache = Cache(tmp_path, "toy")
    for key in "ab":
        cache.put(key, {"value": key})
    first, second = cache.folder.iterdir()
    first.write_bytes(second.read_bytes())
    assert [cache.get("a"), cache.get("b")] in ([{"value": "a"}, None], [None, {"value": "b"}])


def test_a_place_that_cannot_be_written_stops_nothing(tmp_path):
    (tmp_path / "cache").write_text("a file")
    cache = Cache(tmp_path, "toy")
    cache.put("key", {"value": 1})
    cache.trim(1)
    assert cache.get("key") is None


def test_trimming_keeps_what_was_used_last(tmp_path):
    cache = Cache(tmp_path, "toy")
    for key in "abc":
        cache.put(key, {"value": key})
    for path in cache.folder.iterdir():
        os.utime(path, (0, 0))
    cache.get("a")
    cache.trim(1)
    assert [bool(cache.get(key)) for key in "abc"] == [True, False, False]
