"""PeerRead's layout: {train,dev,test}/reviews/ID.json, each with parsed_pdfs/ID.pdf.json."""

import re
from pathlib import Path
from typing import TypeVar

import msgspec
import polars as pl

from rollcall_cli.errors import RollcallError
from rollcall_cli.files.headers import LINE
from rollcall_cli.papers.documents.classify.statistics import Paper, abstract_statistics, paper_statistics
from rollcall_cli.progress import Reporter

T = TypeVar("T")

PARTS = ("train", "dev", "test")
_ARXIV_ID = re.compile(r"(\d\d)(?:0[1-9]|1[0-2])\.\d{4,5}(?:v\d+)?")


class _Review(msgspec.Struct):
    title: str | None = None
    abstract: str | None = None
    accepted: bool | None = None


class _Section(msgspec.Struct):
    heading: str | None = None
    text: str | None = None


class _Reference(msgspec.Struct):
    year: int | None = None


class _Mention(msgspec.Struct):
    context: str | None = None


class _Metadata(msgspec.Struct, rename="camel"):
    authors: list[str | None] | None = None
    sections: list[_Section] | None = None
    references: list[_Reference] | None = None
    reference_mentions: list[_Mention] | None = None


class _Parsed(msgspec.Struct):
    metadata: _Metadata


def read_peerread(folder: Path, reporter: Reporter) -> tuple[pl.DataFrame, list[str]]:
    """Return a table with id, split, title, text, label and the statistics, and the names of those."""
    files = [file for part in (*PARTS, ".") for file in sorted((folder / part / "reviews").glob("*.json"))]
    if not files:
        raise RollcallError(
            f"{folder} is a folder, but has no train/reviews/*.json as a section of PeerRead does. "
            "Give a JSONL or CSV file, or the folder of one section."
        )
    names = list(paper_statistics(Paper("", "", 0, [], [], [], None)))
    rows, unparsed = [], []
    for file in reporter.track(files, "Reading papers"):
        review = _decode(file, _Review)
        title, abstract = (review.title or "").strip(), (review.abstract or "").strip()
        if not title and not abstract:
            raise RollcallError(f"{file} has neither a title nor an abstract. Fill them in or remove the file.")
        parsed = file.parent.with_name("parsed_pdfs") / f"{file.stem}.pdf.json"
        if parsed.exists():
            statistics = paper_statistics(_paper(file.stem, title, abstract, _decode(parsed, _Parsed).metadata))
        else:
            statistics = abstract_statistics(abstract)
            unparsed.append(parsed)
        label = None if review.accepted is None else ("accepted" if review.accepted else "rejected")
        part = file.parent.parent.name
        rows.append((file.stem, part, title or None, abstract or None, label, *map(statistics.get, names)))
    if unparsed:
        reporter.warn(
            f"{len(unparsed):,} of {len(files):,} papers have no parsed PDF, such as {unparsed[0]}. "
            "The statistics of their full text are taken to be average."
        )
    schema = dict.fromkeys(("id", "split", "title", "text", "label"), pl.String) | dict.fromkeys(names, pl.Float64)
    return pl.DataFrame(rows, schema, orient="row").with_row_index(LINE, 1), names


def _paper(name: str, title: str, abstract: str, metadata: _Metadata) -> Paper:
    arxiv = _ARXIV_ID.fullmatch(name)
    return Paper(
        title=title,
        abstract=abstract,
        authors=len(metadata.authors or []),
        sections=[(section.heading or "", section.text or "") for section in metadata.sections or []],
        reference_years=[reference.year for reference in metadata.references or []],
        mention_contexts=[mention.context or "" for mention in metadata.reference_mentions or []],
        year=2000 + int(arxiv[1]) if arxiv else None,
    )


def _decode(file: Path, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(file.read_bytes(), type=kind, strict=False)
    except (msgspec.MsgspecError, UnicodeDecodeError, RecursionError) as error:
        raise RollcallError(f"{file} is not a PeerRead record: {error}. Mend or remove it.") from error
