"""Tell a file's format from its content, and hand it to the reader."""

import polars as pl

from rollcall_cli.sources.collector import Collector
from rollcall_cli.sources.files import SourceFile
from rollcall_cli.sources.formats import billstatus, congress_bills, congress_votes, legislators
from rollcall_cli.sources.markup import parse_xml


class Dispatcher:
    def __init__(self, collector: Collector) -> None:
        self._collector = collector
        self._votes = congress_votes.VoteReader(collector)
        self._bills = congress_bills.BillReader(collector)
        self._billstatus = billstatus.BillStatusReader(collector)

    def read(self, file: SourceFile) -> None:
        if file.data.startswith(b"<"):
            self._billstatus.read(parse_xml(file))
        elif not file.data.startswith(b"{"):
            legislators.read_table(pl.read_csv(file.data, infer_schema=False), self._collector)
        elif b'"vote_id"' in file.data:
            self._votes.read(file.data)
        else:
            self._bills.read(file.data)
