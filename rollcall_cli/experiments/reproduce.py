"""Running the papers' tables, and setting our figures beside theirs."""

import datetime as dt
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from rollcall_cli.data.as_of import build_view
from rollcall_cli.data.periods import choose_period
from rollcall_cli.errors import UsageError
from rollcall_cli.evaluation import published
from rollcall_cli.evaluation.published import Row, Table
from rollcall_cli.experiments.backtest import choose_years
from rollcall_cli.experiments.case_study import has_case_study, neighbors_table
from rollcall_cli.experiments.hindsight import steps_with_hindsight
from rollcall_cli.experiments.parallel import SERIAL, Workers
from rollcall_cli.experiments.sweep import mean_of_summaries, mean_scores, run_sweep
from rollcall_cli.files.frames import PathLike
from rollcall_cli.graphs.influence import agreement, agreement_bands, agreement_counts
from rollcall_cli.options import BERT, CORPUS, LEARNED, SplitOptions
from rollcall_cli.progress import SILENT, Reporter
from rollcall_cli.stages.common.corpus_and_view import load_corpus
from rollcall_cli.stages.plan import Plan, as_list, checked, name_or_path
from rollcall_cli.stages.registry import CHAIN
from rollcall_cli.workspace.artifact import Artifact
from rollcall_cli.workspace.engine import as_parameters, require
from rollcall_cli.workspace.workspace import Workspace


def reproduce_tables(
    workspace: Workspace,
    reporter: Reporter,
    base: Plan,
    tables: Sequence[str] | None,
    *,
    first_year: int | None,
    last_year: int | None,
    windows: int | None,
    bert: PathLike | None,
    widths: Sequence[str] | None,
    workers: Workers,
    finished: Callable[[dict[str, Any]], None],
) -> dict[str, Any]:
    """Run the named tables, or all of them, and call `finished` with each as it ends."""
    names = list(dict.fromkeys(as_list(tables) or published.NAMES))
    if unknown := [name for name in names if name not in published.NAMES]:
        raise UsageError(f"There is no table {unknown[0]!r}. Give any of: {', '.join(published.NAMES)}.")
    encoder = name_or_path(bert or (LEARNED if base.options("train").encoder == LEARNED else BERT))
    vectors = [name_or_path(str(width)) for width in as_list(widths)]
    of_plans = [name for name in names if name == "width" or name in published.TABLES]
    planned = {name: row_plans(name, base, bert=encoder, widths=vectors) for name in of_plans}
    for _, plans in planned.values():
        for plan in plans.values():
            checked(plan)  # A bad --width is refused now, and not after the tables before it have run.
    corpus = require(workspace, "ingest")
    years = choose_years(corpus, base, first_year, last_year, reporter, windows)
    if not tables and not has_case_study(load_corpus(corpus)):
        reporter.note(f"The neighbors table is left out: it is of the US House in {published.CASE_STUDY_YEAR}.")
        names.remove("neighbors")
    found = {}
    for name in names:
        if name == "agreement":
            found[name] = agreement_table(corpus, base.options("split"), years[-1])
        elif name == "neighbors":
            found[name] = neighbors_table(load_corpus(corpus), base.options("split"), base.options("influence"))
        elif name in published.GAPS:
            found[name] = gap_table(workspace, corpus, published.GAPS[name], base, years, workers, reporter)
        else:
            found[name] = run_table(
                workspace, corpus, *planned[name], years, by_width=name == "width", workers=workers, reporter=reporter
            )
        finished(found[name])
    changed = departures(base) | ({"bert": encoder} if "comparison" in names and encoder != BERT else {})
    return {"years": years, "departures": changed, "tables": found}


def row_plans(name: str, base: Plan, *, bert: str, widths: Sequence[str]) -> tuple[Table, dict[str, Plan]]:
    """Return a table and each row's plan. A row's own settings override the user's."""
    table = _width_table(base, widths) if name == "width" else published.TABLES[name]
    plans = {row.label: base.set_all(row.settings) for row in table.rows}
    if published.BERT in table.rows:
        plans[published.BERT.label] = plans[published.BERT.label].set("train", encoder=bert)
    return table, plans


def _width_table(base: Plan, widths: Sequence[str]) -> Table:
    """A number stands for vectors of that width trained on the corpus; anything else is a name or a file."""
    rows: dict[str, Row] = {}
    for source in widths or [base.options("embed-bills").vectors]:
        settings: tuple[str, ...] = (f"embed-bills.vectors={source}",)
        if source.isdecimal():
            settings = (f"embed-bills.vectors={CORPUS}", f"embed-bills.width={source}")
        label = f"{CORPUS} {source}" if source.isdecimal() else Path(source).name
        if label in rows and rows[label].settings[1:] != settings:
            label = source  # Two files have the same name, so the whole path is shown.
        rows[label] = Row(label, (*published.INFLUENCE_GCN.settings, *settings))
    return Table("influence-gcn by the width of the word vectors", tuple(rows.values()), next(iter(rows)))


def run_table(
    workspace: Workspace,
    corpus: Artifact,
    table: Table,
    plans: Mapping[str, Plan],
    years: Sequence[int],
    *,
    by_width: bool = False,
    workers: Workers = SERIAL,
    reporter: Reporter = SILENT,
) -> dict[str, Any]:
    named = {published.by_name(label): plan for label, plan in plans.items()}
    swept = run_sweep(workspace, corpus, named, years, workers=workers, reporter=reporter).windows
    windows = {label: swept[published.by_name(label)] for label in plans}
    scores = {label: mean_scores(found) for label, found in windows.items()}
    rows = []
    for place, row in enumerate(table.rows):
        accuracy = row.accuracy
        if by_width:
            embedded = workspace.ancestors(windows[row.label][years[0]])["embed-bills"]
            accuracy = published.ACCURACY_BY_WIDTH.get(embedded.summary["width"])
        reference = table.reference or table.rows[max(place - 1, 0)].label
        rows.append(
            {"label": row.label, "settings": row.settings}
            | {"published": {"accuracy": accuracy and round(accuracy / 100, 4), "f1": row.f1}}
            | scores[row.label]
            | {"gain": None if reference == row.label else gain(scores[row.label]["years"], scores[reference]["years"])}
        )
    return {"title": table.title, "reference": table.reference, "rows": rows}


def gap_table(
    workspace: Workspace,
    corpus: Artifact,
    model: Row,
    base: Plan,
    years: Sequence[int],
    workers: Workers,
    reporter: Reporter,
) -> dict[str, Any]:
    """Lead from a model as printed toward its published figure. Every row but the first sees the future."""
    printed = replace(model, label=f"{model.label} as printed", settings=(*model.settings, "split.text=as-of"))
    later = Row(published.LATER_TEXT, (*model.settings, "split.text=latest"))
    steps = Table(f"From {published.by_name(model.label)} as printed toward its published figure", (printed, later))
    plans = {row.label: base.set_all(row.settings) for row in steps.rows}
    table = run_table(workspace, corpus, steps, plans, years, workers=workers, reporter=reporter)

    windows = run_sweep(workspace, corpus, {"": plans[later.label]}, years).windows[""]  # These were just made.
    shared = Workspace(workspace.root.absolute())
    tasks = (delayed(steps_with_hindsight)(shared, windows[year].id, plans[later.label]) for year in years)
    running = Parallel(n_jobs=min(workers.jobs, len(years)), return_as="generator")(tasks)
    by_year = dict(zip(years, reporter.track(running, "Steps that see the future", len(years)), strict=True))
    rows = table["rows"]
    for label in by_year[years[0]]:
        scores = mean_of_summaries({year: found[label] for year, found in by_year.items()})
        rows.append(rows[-1] | scores | {"label": label, "gain": gain(scores["years"], rows[-1]["years"])})
    return table | {"rows": [row | {"sees_future": place > 0} for place, row in enumerate(rows)]}


def departures(plan: Plan) -> dict[str, Any]:
    """Return the options that differ from the papers' preset."""
    found: dict[str, Any] = {}
    for stage in CHAIN:
        preset, given = (as_parameters(each.options(stage)) for each in (Plan("paper"), plan))
        found |= {f"{stage}.{name}": value for name, value in given.items() if value != preset[name]}
    return found


def gain(ours: Mapping[str, float], reference: Mapping[str, float]) -> dict[str, float | None]:
    """Return the mean gain in accuracy, and the half-width of its 95% t interval over the windows."""
    from scipy import stats

    gaps = np.array([ours[year] - reference[year] for year in ours])
    margin = float(stats.t.ppf(0.975, len(gaps) - 1) * stats.sem(gaps)) if len(gaps) > 1 else None
    return {"mean": float(gaps.mean()), "margin": margin, "years_ahead": int((gaps > 0).sum())}


def agreement_table(corpus: Artifact, split: SplitOptions, last_year: int) -> dict[str, Any]:
    """Return the shares of member pairs by agreement, over the five years that end with `last_year`."""
    tables = load_corpus(corpus)
    first_year = last_year - published.AGREEMENT_YEARS + 1
    scored = choose_period(tables, replace(split, test_year=last_year))
    period = replace(
        scored, train_start=dt.date(first_year, 1, 1), test_start=dt.date(last_year + 1, 1, 1), test_end=None
    )
    view = build_view(tables, period, split.seed)

    def bands(choices: np.ndarray) -> list[float]:
        same, shared = agreement_counts(choices)
        return agreement_bands(agreement(same, shared), shared)

    columns = zip(published.AGREEMENT.items(), bands(view.choices[view.training]), bands(view.choices), strict=True)
    return {
        "title": f"Pairs of members by agreement, {view.agenda['date'][0].year}-{last_year}",
        "select": period.select,
        "bands": [
            {"band": band, "published": round(printed / 100, 4), "share": share, "share_on_all": on_all}
            for (band, printed), share, on_all in columns
        ],
    }
