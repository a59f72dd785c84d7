"""`export matrix`: a row for each member and a column for each roll call."""

import numpy as np
import polars as pl

from rollcall_cli.analysis.floor import left_off_the_roll, read_record, rollcalls_in
from rollcall_cli.analysis.stretch import Stretch
from rollcall_cli.data.corpus import Corpus
from rollcall_cli.data.vocabulary import NAY, NOT_VOTING, YEA
from rollcall_cli.errors import RollcallError

# The codes that R's pscl::rollcall takes by default. An empty cell is a missing value in both R and Stata.
_CODES = {YEA: 1, NAY: 0, NOT_VOTING: None, -1: 9}


def vote_matrix(corpus: Corpus, stretch: Stretch) -> pl.DataFrame:
    rollcalls = rollcalls_in(corpus, stretch)
    record = read_record(corpus, rollcalls)
    if clash := set(record.members.columns) & set(rollcalls["rollcall_id"]):
        raise RollcallError(f"The roll call {clash.pop()!r} has the name of another column. Use `export ballots`.")
    choices = np.where(left_off_the_roll(record), np.int8(NOT_VOTING), record.choices)
    votes = pl.from_numpy(np.ascontiguousarray(choices), rollcalls["rollcall_id"].to_list(), orient="col")
    return record.members.hstack(votes.select(pl.all().replace(_CODES)))
