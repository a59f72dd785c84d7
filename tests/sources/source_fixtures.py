"""Small source files with invented people, and a way to read them back."""

import json
import tempfile
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from rollcall_cli.data.corpus import SCHEMAS, Corpus
from rollcall_cli.sources.options import ReadOptions
from rollcall_cli.sources.read import read_sources

ALDER = {"id": "A900001", "display_name": "Alder", "party": "D", "state": "OR"}
BIRCH = {"id": "B900002", "display_name": "Birch (TX)", "party": "R", "state": "TX"}
BIRCH_NY = {"id": "B900003", "display_name": "Birch (NY)", "party": "D", "state": "NY"}
CEDAR = {"id": "C900004", "display_name": "Van Cedar", "party": "R", "state": "KS"}

CROSSWALK = """last_name,first_name,full_name,birthday,type,state,district,party,bioguide_id,thomas_id,lis_id,icpsr_id
Alder,Ann,Ann Alder,1960-01-01,rep,OR,1,Democrat,A900001,00071,,40001
Birch,Bo,Bo Birch,1961-01-01,rep,TX,2,Republican,B900002,00072,,40002
Birch,Cy,Cy Birch,1962-01-01,rep,NY,3,Democrat,B900003,,,
Dogwood,Di,Di Dogwood,1950-01-01,sen,VT,,Independent,D900005,,S901,
Alder,Amos,Amos Alder,1801-01-01,rep,OR,1,Whig,A900099,,,
"""

BALLOTS = """rollcall_id,date,member_id,party,choice
v1,2024-01-15,Zoé,Red,yea
v1,2024-01-15,max,Blue,nay
v2,2024-02-01,Zoé,Red,absent
v2,2024-02-01,max,Blue,yea
"""


def vote(number=7, votes=None, **changes):
    chamber = changes.get("chamber", "h")
    record = {
        "vote_id": f"{chamber}{number}-115.2017",
        "chamber": chamber,
        "congress": 115,
        "session": "2017",
        "number": number,
        "date": "2017-03-01T23:30:00-05:00",
        "question": "On Passage: H R 12 Ferry Act",
        "subject": "Ferry Act",
        "category": "passage",
        "requires": "1/2",
        "result": "Passed",
        "bill": {"congress": 115, "type": "hr", "number": 12},
        "votes": votes or {"Yea": [BIRCH, CEDAR], "Nay": [ALDER], "Not Voting": [BIRCH_NY], "Present": []},
    }
    return json.dumps(record | changes, indent=2)


def bill(**changes):
    record = {
        "bill_id": "hr12-115",
        "bill_type": "hr",
        "number": "12",
        "congress": "115",
        "introduced_at": "2017-01-05",
        "official_title": "An act to fund ferries.",
        "sponsor": {"thomas_id": "72", "name": "Birch, Bo", "state": "TX"},
    }
    return json.dumps(record | changes)


def clerk_xml(ballots, *, number=7, kind="YEA-AND-NAY", totals="", year=2017, extra=""):
    rows = "".join(
        f'<recorded-vote><legislator {ids} party="{party}" state="{state}">{name}</legislator>'
        f"<vote>{cast}</vote></recorded-vote>"
        for ids, name, party, state, cast in ballots
    )
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE rollcall-vote PUBLIC "-//Example//vote" "../vote.dtd">
<rollcall-vote><vote-metadata><congress>{(year - 1787) // 2}</congress><session>1st</session>
<rollcall-num>{number}</rollcall-num><legis-num>H R 12</legis-num><vote-question>On Passage</vote-question>
<vote-type>{kind}</vote-type><vote-result>Failed</vote-result><action-date>1-Mar-{year}</action-date>
<vote-desc>Ferry Act</vote-desc>{extra}<vote-totals>{totals}</vote-totals></vote-metadata>
<vote-data>{rows}</vote-data></rollcall-vote>"""


def write(folder, files):
    for name, content in files.items():
        path = Path(folder) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


@dataclass
class Read:
    corpus: Corpus
    report: dict

    def table(self, name):
        return getattr(self.corpus, name).collect().cast({pl.Categorical: pl.String})

    def rows(self, name, columns):
        return self.table(name).select(columns.split()).rows()

    def only(self, name):
        [row] = self.table(name).to_dicts()
        return row

    def choices(self, rollcall_id):
        return dict(self.table("ballots").filter(rollcall_id=rollcall_id).select("member_id", "choice").rows())

    def tally(self, kind, words):
        """The one entry under `skipped` or `warnings` whose reason has these words."""
        [found] = [tally for what, tally in self.report[kind].items() if words in what]
        return found

    def everything(self):
        return {name: self.table(name).rows() for name in SCHEMAS}


def read(files, base=None, **options):
    """Read files given as {name: content}."""
    with tempfile.TemporaryDirectory() as folder:
        write(folder, files)
        corpus, report = read_sources([Path(folder)], options=ReadOptions(**options), base=base and base.corpus)
    assert {name: table.collect_schema() for name, table in corpus.tables().items()} == SCHEMAS
    return Read(corpus, report.to_json())
