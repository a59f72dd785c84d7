"""`split`: publish the view, so that later stages never open the corpus until they score."""

from typing import Any

import msgspec

from rollcall_cli.data.as_of import abstentions_on, build_view, reveal
from rollcall_cli.data.periods import choose_period
from rollcall_cli.data.view import View
from rollcall_cli.options import SplitOptions
from rollcall_cli.stages.common.corpus_and_view import VIEW_MATRICES, VIEW_TABLES, load_corpus
from rollcall_cli.workspace.artifact import Draft
from rollcall_cli.workspace.engine import Job


def build(job: Job[SplitOptions]) -> dict[str, Any]:
    corpus = load_corpus(job.inputs["ingest"])
    view = build_view(corpus, choose_period(corpus, job.options), job.options.seed)
    if view.period.information == "live" and len(view.test):
        # These are stored apart from the view: `rank` and `ratio` are handed them, and `train` never is.
        job.out.arrays("live", {"choices": reveal(corpus, view)})
        job.out.table("live_abstentions", abstentions_on(corpus, view.agenda["rollcall_id"][view.n_train :]))
    return write_view(job.out, view)


def write_view(out: Draft, view: View) -> dict[str, Any]:
    """Write what `load_view` reads, and return the split's summary."""
    period = msgspec.to_builtins(view.period)
    out.json("view", {"period": period, "parties": view.parties})
    for name in VIEW_TABLES:
        out.table(name, getattr(view, name))
    out.table("library", view.bills)
    out.table("other_chambers", view.other_chambers)
    out.table("abstentions", view.abstentions)
    out.table("careers", view.careers)
    out.table("backing", view.backing)
    out.arrays("matrices", {name: getattr(view, name) for name in VIEW_MATRICES})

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
