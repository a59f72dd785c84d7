"""`split`: publish the view, so that later stages never open the corpus until they score."""

from typing import Any

import msgspec

from rollcall_cli.data.as_of import build_view, reveal
from rollcall_cli.data.periods import choose_period
from rollcall_cli.options import SplitOptions
from rollcall_cli.stages.common.loading import VIEW_MATRICES, VIEW_TABLES, load_corpus
from rollcall_cli.workspace.engine import Job


def build(job: Job[SplitOptions]) -> dict[str, Any]:
    corpus = load_corpus(job.inputs["ingest"])
    view = build_view(corpus, choose_period(corpus, job.options), job.options.seed)
    period = msgspec.to_builtins(view.period)
    job.out.json("view", {"period": period, "parties": view.parties})
    for name in VIEW_TABLES:
        job.out.table(name, getattr(view, name))
    job.out.table("library", view.bills)
    job.out.table("careers", view.careers)
    job.out.table("backing", view.backing)
    job.out.arrays("matrices", {name: getattr(view, name) for name in VIEW_MATRICES})
    if view.period.information == "live" and len(view.test):
        # Apart from the view: `rank` and `ratio` are handed these, and `train` never is.
        job.out.arrays("live", {"choices": reveal(corpus, view)})

    parts = {
        role: {
            "rollcalls": int((view.agenda["role"] == role).sum()),
            "selected": len(view.rows(role)),
            "ballots": int(view.seated[view.rows(role)].sum()),
        }
        for role in ("train", "validation", "test")
    }
    return period | {
        "parts": parts,
        "members": view.members.height,
        "newcomers": int((~view.veteran).sum()),
        "with_record": view.agenda.filter("selected")["has_record"].mean(),
    }
