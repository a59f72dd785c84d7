"""Score `predict --suggest-cosponsors` on who did sign later.

    python benchmarks/cosponsors.py WORKSPACE 115
    python benchmarks/cosponsors.py WORKSPACE 113 114 --fit

Every four weeks of a Congress, it takes the House bills introduced in the two weeks before, and ranks the sitting
members who had not signed, from the record before that day. Bills that nobody signed later have nothing to score.
`--fit` prints the weights that fit these Congresses best.
"""

import datetime as dt
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl
from scipy import optimize, special

from rollcall_cli.data.corpus import Corpus
from rollcall_cli.stages.common.corpus_and_view import load_corpus
from rollcall_cli.whip.cosponsors import WEIGHTS, Proposal, SigningRecord, cosponsors_before
from rollcall_cli.workspace.engine import require
from rollcall_cli.workspace.workspace import Workspace

TOP = 10
# The record, the proposal's place in it, the members' ids, who had not signed, and who signed later.
Case = tuple[SigningRecord, int, np.ndarray, np.ndarray, np.ndarray]


def cases(corpus: Corpus, term: str) -> Iterator[Case]:
    bills = corpus.bills.filter(pl.col("sponsor_id").is_not_null(), term=term, measure_type="hr").collect()
    bills = bills.with_columns(text=pl.concat_str("short_title", "title", separator=". ", ignore_nulls=True))
    ever = signers_of(corpus.cosponsors, bills)
    for day in pl.date_range(bills["introduced"].min() + dt.timedelta(14), bills["introduced"].max(), "4w", eager=True):
        new = bills.filter(pl.col("introduced").is_between(day - dt.timedelta(14), day, closed="left"))
        if new.is_empty():
            continue
        terms = corpus.terms.filter(pl.col("start") <= day, pl.col("end") >= day, chamber="house").collect()
        members = terms.unique("member_id").sort("member_id").select("member_id", "party", "state")
        so_far, ids = signers_of(cosponsors_before(corpus, day), new), np.array(members["member_id"].to_list())
        proposals = [
            Proposal(bill, text, area, sponsor, frozenset({sponsor, *so_far.get(bill, ())}))
            for bill, text, area, sponsor in new.select("bill_id", "text", "policy_area", "sponsor_id").rows()
        ]
        record = SigningRecord(corpus, day, members.to_dicts(), proposals)
        for index, proposal in enumerate(proposals):
            free = ~np.isin(ids, list(proposal.signers))
            if (later := free & np.isin(ids, ever.get(proposal.bill_id, []))).any():
                yield record, index, ids, free, later


def signers_of(cosponsors: pl.LazyFrame, bills: pl.DataFrame) -> dict[str, list[str]]:
    signed = cosponsors.join(bills.lazy(), on="bill_id", how="semi")
    return dict(signed.group_by("bill_id").agg("member_id").collect().rows())


def orders(case: Case) -> dict[str, np.ndarray]:
    """Return, for each method, whether each member in its order signed later."""
    record, index, ids, free, later = case
    clues = record.clues(index)
    # The baseline has many ties. They go to the sponsor's party, and then to whoever signs the most.
    active = clues["sponsors_party"] + special.expit(clues["recent_bills"])
    scores = {
        "At random": np.random.default_rng(index).random(len(ids)),
        "Signs the most, in the sponsor's party": active,
        "Signed this sponsor's bills most often": record.for_sponsor(index) + active / 3,
    }
    hits = {name: later[free][np.argsort(-score[free], kind="stable")] for name, score in scores.items()}
    return hits | {"rollcall": np.isin([one["member_id"] for one in record.ranked(index)], ids[later])}


def report(found: list[dict[str, np.ndarray]]) -> None:
    print(f"{len(found):,} bills, {sum(one['rollcall'].sum() for one in found):,} later signatures\n")
    print(f"| Order | Of the first {TOP}, signed | Later signers in the first 50 | Mean average precision |")
    print("|---|--:|--:|--:|")
    for name in found[0]:
        hits = [one[name] for one in found]
        first = np.mean([each[:TOP].mean() for each in hits])
        reached = np.mean([each[:50].sum() / each.sum() for each in hits])
        precision = np.mean([(each.cumsum() / np.arange(1, len(each) + 1))[each].mean() for each in hits])
        print(f"| {name} | {first:.1%} | {reached:.1%} | {precision:.3f} |")


def fit(found: Iterator[Case]) -> None:
    """Fit a conditional logit: of those who had not signed a bill, which did?"""
    tables = [
        (np.column_stack([clues[name][free] for name in WEIGHTS]), later[free] / np.sqrt(later.sum()))
        for record, index, _, free, later in found
        if (clues := record.clues(index))
    ]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        total, slope = 0.0, np.zeros(len(weights))
        for clues, signed in tables:
            logs = special.log_softmax(clues @ weights)
            total -= signed @ logs
            slope += (signed.sum() * np.exp(logs) - signed) @ clues
        return total / len(tables), slope / len(tables)

    best = optimize.minimize(loss, np.zeros(len(WEIGHTS)), jac=True)
    print(dict(zip(WEIGHTS, best.x.round(2).tolist(), strict=True)))


def main(folder: str, *terms: str) -> None:
    corpus = load_corpus(require(Workspace(Path(folder)), "ingest"))
    found = (case for term in terms if term != "--fit" for case in cases(corpus, term))
    if "--fit" in terms:
        fit(found)
    else:
        report([orders(case) for case in found])


if __name__ == "__main__":
    main(*sys.argv[1:])
