"""The prospects of a workspace's bills."""

from rollcall_cli.progress import Reporter
from rollcall_cli.prospects.forecast import Prospects
from rollcall_cli.stages.common.corpus_and_view import load_corpus
from rollcall_cli.workspace.engine import require
from rollcall_cli.workspace.workspace import Workspace


def load_prospects(workspace: Workspace, reporter: Reporter) -> Prospects:
    ingest = require(workspace, "ingest")
    return Prospects(load_corpus(ingest), workspace.root, ingest.id, reporter)
