"""Archives, limits and damage: every bad file gets a RollcallError that names it."""

import bz2
import contextlib
import gzip
import io
import lzma
import tarfile
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from source_fixtures import BALLOTS, CROSSWALK, bill, clerk_xml, read, vote, write
from test_read_congress import SWITCHER_YAML, billstatus
from test_read_other_legislatures import HOWTHEYVOTE, legiscan, openstates
from test_read_voteview import ORD, VOTEVIEW

from rollcall_cli.errors import RollcallError
from rollcall_cli.files.archives import Unpacker

FILES = {"h7/data.json": vote(), "people.csv": CROSSWALK}
CLERK = clerk_xml([('name-id="A900001"', "Alder", "D", "OR", "Yea")])


def as_tar(files, layout=tarfile.PAX_FORMAT):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=layout) as tar:
        for name, content in files.items():
            data = content if isinstance(content, bytes) else content.encode()
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            tar.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


def as_zip(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


PACKED = {
    "tar": as_tar(FILES),
    "tar.gz": gzip.compress(as_tar(FILES)),
    "tar.xz": lzma.compress(as_tar(FILES)),
    "tar.bz2": bz2.compress(as_tar(FILES), 1),
    "zip": as_zip(FILES | {"__MACOSX/._data.json": b"\0\5"}),
    "nested": as_zip({"inner.tar": as_tar({name: gzip.compress(text.encode()) for name, text in FILES.items()})}),
}


@pytest.mark.parametrize("kind", PACKED)
def test_an_archive_reads_like_its_files(kind):
    result = read({"download": PACKED[kind]})
    assert result.everything() == read(FILES).everything()
    assert result.report["skipped"] == {}


@pytest.mark.parametrize("layout", [tarfile.PAX_FORMAT, tarfile.GNU_FORMAT, tarfile.USTAR_FORMAT])
def test_long_names_in_a_tar_are_reported_whole(layout):
    name = "folder/" * 20 + "notes.txt"
    result = read({"a.tar": as_tar({name: "hello"} | FILES, layout)})
    assert result.tally("skipped", "no known format")["examples"][0].endswith(f"a.tar/{name} (text)")


@pytest.mark.parametrize("kind", ["tar.gz", "tar.xz", "tar.bz2", "zip"])
def test_a_cut_off_archive_is_refused(kind):
    with pytest.raises(RollcallError, match="download is cut off or damaged"):
        read({"download": PACKED[kind][:-9]})


@pytest.mark.parametrize("kind", ["tar", "tar.gz", "tar.xz", "tar.bz2", "zip"])
def test_no_damaged_byte_and_no_cut_gives_a_partial_read(kind, tmp_path):
    path, whole = tmp_path / f"a.{kind}", PACKED[kind]

    def unpacked(data):
        path.write_bytes(data)
        return [file.data for file in Unpacker().unpack(path)]

    expected, places = unpacked(whole), range(len(whole))
    if kind == "tar":  # only its headers have checksums
        with tarfile.open(fileobj=io.BytesIO(whole)) as tar:
            places = [entry.offset + step for entry in tar for step in range(512)]
    refused = 0
    for place in places:
        flipped = whole[:place] + bytes([whole[place] ^ 0x41]) + whole[place + 1 :]
        for data in (flipped, whole[: max(place, 8)]):
            try:
                assert unpacked(data) == expected, place
            except RollcallError as error:
                assert str(path) in str(error)
                refused += 1
    assert refused > len(places)


def test_a_plain_file_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(3 << 30)
    unpacker = Unpacker()
    with pytest.raises(RollcallError, match=r"huge\.csv is larger than 2 GB"):
        next(unpacker.unpack(tmp_path / "huge.csv"))
    assert unpacker.unpacked_bytes == 0


def test_a_tar_cut_between_two_files_is_refused():
    with pytest.raises(RollcallError, match="cut off"):
        read({"a.tar": as_tar({"a.csv": BALLOTS, "b.csv": BALLOTS})[:1024]})


@pytest.mark.parametrize(("name", "text"), [("v.json", vote()), ("b.json", bill()), ("r.xml", CLERK), ("e.json", "  ")])
def test_a_cut_off_record_is_refused_even_among_good_ones(name, text):
    with pytest.raises(RollcallError, match=name):
        read(FILES | {name: text[: len(text) // 2]})


def test_archive_paths_never_reach_the_disk(cli, tmp_path):
    outside = tmp_path / "escaped.csv"
    write(tmp_path / "in", {"a.tar": as_tar({"../escaped.csv": BALLOTS}), "a.zip": as_zip({str(outside): BALLOTS})})
    assert cli.json("ingest", tmp_path / "in")["ballots"] == 4
    assert not list(tmp_path.rglob("escaped.csv"))


def test_xml_entities_are_never_resolved(tmp_path):
    note = write(tmp_path, {"note.txt": "private"}) / "note.txt"
    doctype = f'<!DOCTYPE rollcall-vote [<!ENTITY note SYSTEM "{note.as_uri()}">]>'
    text = doctype + CLERK[CLERK.index("<rollcall-vote>") :].replace("Ferry Act", "&note;")
    with pytest.raises(RollcallError, match="entities, which are never resolved"):
        read({"r.xml": text})


def test_archives_nested_too_deep_are_refused():
    data = BALLOTS.encode()
    for _ in range(7):
        data = gzip.compress(data)
    with pytest.raises(RollcallError, match="nested more than 5 deep"):
        read({"a.gz": data})


def test_an_archive_that_swells_is_refused():
    with pytest.raises(RollcallError, match="more than 900 times its size"):
        read({"a.gz": gzip.compress(gzip.compress(bytes(1 << 20)) * 100)})


def test_the_total_size_is_limited():
    with pytest.raises(RollcallError, match="Raise --max-unpacked-gb"):
        read({"a.zip": as_zip(FILES)}, max_unpacked_gb=1e-6)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("deep.json", '{"a":' * 100_000 + "1" + "}" * 100_000),
        ("deep.xml", "<a>" * 1000 + "</a>" * 1000),
        ("deep.yaml", "- id:\n    bioguide: " + "[" * 1000 + "]" * 1000),
        ("anchors.yaml", "- id: &a\n    bioguide: x\n- id: *a\n"),
        ("long.json", bill(official_title="x" * 2_000_001)),
        ("long.json", vote(subject="x" * 2_000_001)),
    ],
    ids=range(6),
)
def test_deep_or_long_records_are_refused(name, text):
    with pytest.raises(RollcallError, match=r"(?i)nested|depth|2,000,000"):
        read({name: text})


def test_a_web_page_is_never_taken_for_data():
    page = {"vote.xml": "<!DOCTYPE html><html><p>Not found</html>"}
    assert "a web page" in read(FILES | page).tally("skipped", "no known format")["examples"][0]
    with pytest.raises(RollcallError, match=r"nothing in a known format.*a web page"):
        read(page)


SOURCES = [
    {"v.json": vote(), "b.json": bill(), "people.csv": CROSSWALK},
    {"r.xml": CLERK, "b.xml": billstatus(3), "p.yaml": SWITCHER_YAML},
    {"b.csv": BALLOTS, "h.ord": ORD},
    VOTEVIEW,
    HOWTHEYVOTE,
    legiscan(),
    openstates({"v1": ["Alder:yes", "Birch:no"]}, {"v1": (1, 1)}),
]
EDITS = st.sampled_from([b"", b"\n", b",", b'"', b"0", b"-1", b"null", b"NA", b"\xff", b"\0", b"{", b"<", b"9" * 30])


@settings(max_examples=80)
@given(data=st.data(), files=st.sampled_from(SOURCES))
@pytest.mark.slow
def test_damage_anywhere_gives_a_sound_corpus_or_a_clear_error(data, files):
    name = data.draw(st.sampled_from(sorted(files)))
    text = files[name].encode()
    start = data.draw(st.integers(0, len(text)))
    damaged = text[:start] + data.draw(EDITS) + text[start + data.draw(st.sampled_from([0, 1, 5, 40, 9999])) :]
    with contextlib.suppress(RollcallError):
        result = read(files | {name: damaged})
        ballots = result.table("ballots")
        assert ballots.select("rollcall_id", "member_id").n_unique() == ballots.height
        assert set(ballots["member_id"]) <= set(result.table("members")["member_id"])
        assert set(ballots["rollcall_id"]) == set(result.table("rollcalls")["rollcall_id"])


@pytest.mark.parametrize("rows", [20, 40_000])
def test_a_table_cut_in_the_middle_of_a_row_is_refused(rows):
    whole = "bill_id,title,policy_area\n" + "".join(f"b{n},Ferries and docks,Transport\n" for n in range(rows))
    with pytest.raises(RollcallError, match=f"line {rows + 1}: the file ends in the middle of a row"):
        read({"b.csv": whole[:-15]})
    assert read({"b.csv": whole[:-1]}).table("bills").height == rows
