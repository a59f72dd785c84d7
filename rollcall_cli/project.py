"""`Project`: a workspace, with every command as a method.

A method calls the package whose job it is and wraps the answer in a class of `results.py`. Packages that load numpy or
polars are imported inside the methods, so that `rollcall status` and a stage with nothing to do start quickly.
"""

import datetime as dt
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from msgspec import Meta

from rollcall_cli import options as opt
from rollcall_cli import results
from rollcall_cli.analysis import export
from rollcall_cli.analysis.documents import run_classify, run_topics
from rollcall_cli.analysis.run import check_series_options, run_analysis
from rollcall_cli.analysis.stretch import DayOrYear, Stretch
from rollcall_cli.arguments import either
from rollcall_cli.calls import RecordingReporter, command
from rollcall_cli.errors import RollcallError, UsageError
from rollcall_cli.fetch.plan import DEFAULT_RETRIES, DEFAULT_TIMEOUT, Chamber
from rollcall_cli.files.frames import PathLike, Table, as_file
from rollcall_cli.models.catalog import Model
from rollcall_cli.papers.documents import options as doc
from rollcall_cli.progress import SILENT, Printer, Reporter
from rollcall_cli.results import Result, StageResult
from rollcall_cli.sample import SAMPLE_DIR, SYNTHETIC
from rollcall_cli.sources.options import DateOrder, ListOrder
from rollcall_cli.stages import ingest_command
from rollcall_cli.stages.chain import CurrentChain
from rollcall_cli.stages.common.provenance import is_sample
from rollcall_cli.stages.dry_run import describe_run, out_of_date
from rollcall_cli.stages.plan import Overrides, Plan, as_list, make_plan
from rollcall_cli.stages.single import announce, run_ratio, run_single, run_train
from rollcall_cli.stages.unused_options import warn_of_ignored
from rollcall_cli.workspace import upkeep
from rollcall_cli.workspace.engine import require
from rollcall_cli.workspace.workspace import Workspace, default_root

if TYPE_CHECKING:
    import polars as pl

    from rollcall_cli.data.corpus import Corpus
    from rollcall_cli.whip.predict import Predictor

Day = dt.date | str
Assumption = Literal["scheduled", "as-it-stands"]
Positions = Mapping[str, str] | Sequence[str] | str


class Project:
    """A workspace, with every command as a method whose arguments are named as the flags are.

    An argument left as None is a flag left out; `rollcall COMMAND --help` describes each. Where a command takes a file,
    its method also takes a polars or pandas frame, or a dict. Nothing is printed unless `verbose` is set: a result's
    `warnings` holds what the command line would have warned of.
    """

    def __init__(
        self, workspace: PathLike | None = None, *, verbose: bool = False, reporter: Reporter | None = None
    ) -> None:
        """Use the folder `workspace`, else ROLLCALL_WORKSPACE, else ./rollcall-workspace. Nothing is written yet."""
        self.root = Path(workspace).expanduser() if workspace else default_root()
        self.reporter: Reporter = RecordingReporter(reporter or (Printer() if verbose else SILENT))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self.root)!r})"

    @property
    def workspace(self) -> Workspace:
        return Workspace(self.root)

    # Counting votes that have not been held

    @command
    def predict(
        self,
        bill: str | None = None,
        *,
        title: str | None = None,
        text: str | None = None,
        text_file: PathLike | None = None,
        sponsor: str | None = None,
        cosponsor: str | Sequence[str] | None = None,
        file: Table | None = None,
        motion: str | None = None,
        mover: str | None = None,
        chamber: str | None = None,
        committee: str | None = None,
        threshold: str | float | None = None,
        base: Literal["voting", "present", "seats"] | None = None,
        date: Day | None = None,
        assume: Assumption | None = None,
        idea_of: str | None = None,
        yes_means: str | None = None,
        no_means: str | None = None,
        government: str | Sequence[str] | None = None,
        position: Positions | None = None,
        positions: Positions | None = None,
        pin: Table | None = None,
        pins: Table | None = None,
        pins_are: opt.PinsAre | None = None,
        turnout: Literal["usual", "full"] | None = None,
        codes: str | None = None,
        no_board: bool = False,
        sheet: PathLike | None = None,
        goal: Literal["pass", "defeat"] | None = None,
        since: Day | None = None,
        suggest_cosponsors: bool = False,
        roster: Table | None = None,
        member: str | None = None,
        top: int = 10,
        html: PathLike | None = None,
        save: bool = False,
        model: str | Model | None = None,
        train_years: int | None = None,
        settings: Overrides | None = None,
        seed: int | None = None,
        device: opt.Device | None = None,
    ) -> results.WhipCount | results.WhipCounts:
        """Count the votes on a bill, a draft, or each row of `file`. Everything is checked before any training.

        `positions={"D": "nay"}` and `pins={"Issa": "lean nay"}` say what you know; `position` and `pin` are the same.
        They are added to what was entered on the board for that bill, unless `no_board` is set.
        """
        from rollcall_cli.whip.predict import make_question

        plan = self._plan(
            model=model, chamber=chamber, train_years=train_years, settings=settings, seed=seed, device=device
        )
        warn_of_ignored(plan.options("train"), plan.values, self.reporter)
        question = make_question(
            bill=bill, title=title, text=text, text_file=text_file, sponsor=sponsor, cosponsors=as_list(cosponsor),
            mover=mover, motion=motion, threshold=threshold, base=base, assume=assume, idea_of=idea_of,
            yes_means=yes_means, no_means=no_means, government=as_list(government),
        )  # fmt: skip
        positions, pins = either(position, positions, "position"), either(pin, pins, "pin")
        counts = self._predictor.predict(
            self.workspace, plan, question, file=file, date=date, positions=positions, pins=pins, pins_are=pins_are,
            full_turnout=turnout == "full", roster=roster, committee=committee, member=member, top=top, html=html,
            save=save, codes=codes, use_board=not no_board, sheet=sheet, goal=goal, since=since,
            suggest_cosponsors=suggest_cosponsors,
        )  # fmt: skip
        return results.WhipCount(counts[0]) if file is None else results.WhipCounts({"forecasts": counts})

    @command
    def upcoming(
        self,
        *,
        week: Day | None = None,
        schedule: Table | None = None,
        date: Day | None = None,
        chamber: str | None = None,
        assume: Assumption | None = None,
        no_board: bool = False,
        roster: Table | None = None,
        top: int = 10,
        html: PathLike | None = None,
        save: bool = False,
        train_years: int | None = None,
        settings: Overrides | None = None,
        seed: int | None = None,
        device: opt.Device | None = None,
    ) -> results.Week:
        """Forecast every item on the House's floor schedule for a week, or in a table of bills and motions."""
        plan = self._plan(chamber=chamber, train_years=train_years, settings=settings, seed=seed, device=device)
        warn_of_ignored(plan.options("train"), plan.values, self.reporter)
        summary = self._predictor.upcoming(
            self.workspace, plan, week=week, schedule=schedule, date=date, chamber=chamber, assume=assume,
            roster=roster, top=top, html=html, save=save, use_board=not no_board,
        )  # fmt: skip
        return results.Week(summary)

    @command
    def track(self, *, top: int = 3) -> results.TrackRecord:
        """Score the saved forecasts on the roll calls that have come in, with each vote's `top` surprises."""
        return results.TrackRecord(self._predictor.track(self.workspace, top))

    @command
    def board(
        self,
        *,
        no_browser: bool = False,
        port: Annotated[int, Meta(ge=1024, le=65535)] | None = None,
        train_years: int | None = None,
        settings: Overrides | None = None,
    ) -> results.RunningBoard:
        """Serve the whip board to this user's browser, and return at once. It runs until the result's `stop`."""
        from rollcall_cli.board.board import Board
        from rollcall_cli.board.server import Server

        options = {"train_years": train_years, "settings": settings}
        # This refuses a wrong option now. `self._plan` would also open the workspace, and keep `gc` out until the end.
        make_plan(options)
        server = Server(Board(self.root, options), port or 0)
        if not no_browser:
            server.open_browser()
        return results.RunningBoard({"url": server.url}, server)

    # Getting records

    @command
    def fetch(
        self,
        *,
        congress: str | int | None = None,
        chamber: Chamber | None = None,
        week: Day | None = None,
        state: str | None = None,
        years: str | int | None = None,
        output: PathLike = "rollcall-data",
        bills: bool = True,
        timeout: float = DEFAULT_TIMEOUT,
        retries: int = DEFAULT_RETRIES,
        voteview_url: str | None = None,
        govinfo_url: str | None = None,
        legislators_url: str | None = None,
        schedule_url: str | None = None,
        legiscan_url: str | None = None,
        force: bool = False,
    ) -> results.Fetched:
        """Download the votes, bills and members of the US Congress, or of a state, into a folder for `ingest`."""
        from rollcall_cli.fetch.folder import failures
        from rollcall_cli.fetch.run import run_fetch

        summary = run_fetch(
            Path(output), self.reporter, congress=congress, chamber=chamber, week=week, state=state, years=years,
            bills=bills, timeout=timeout, retries=retries, force=force, voteview=voteview_url, govinfo=govinfo_url,
            legislators=legislators_url, schedule=schedule_url, legiscan=legiscan_url,
        )  # fmt: skip
        if message := failures(summary):
            raise results.FetchError(message, results.Fetched(summary))
        return results.Fetched(summary)

    @command
    def ingest(
        self,
        paths: ingest_command.Sources,
        *,
        add: bool = False,
        chamber: str | None = None,
        columns: str | Mapping[str, str | Sequence[str]] | None = None,
        codes: str | Mapping[str, Any] | None = None,
        date_order: DateOrder | None = None,
        aliases: Table | None = None,
        motions: Table | None = None,
        encoding: str | None = None,
        order: ListOrder | None = None,
        max_unpacked_gb: Annotated[float, Meta(ge=0)] | None = None,
        force: bool = False,
        dry_run: bool = False,
    ) -> results.IngestResult | results.Result:
        """Read a path or a frame, or a list or dict of them, into a corpus, and make the default split.

        `columns` and `codes` may be dicts: {"rollcall_id": ["session", "number"]}, {"yea": 1, "absent": [0, 9]}.
        A `dry_run` writes nothing, and adds `tables` and `words` to the result, which say how each would be read.
        """
        given: dict[str, Any] = {
            "chamber": chamber, "columns": columns, "codes": codes, "date_order": date_order, "aliases": aliases,
            "motions": motions, "encoding": encoding, "order": order, "max_unpacked_gb": max_unpacked_gb,
        }  # fmt: skip
        if dry_run:
            return results.Result(ingest_command.dry_run(self.workspace, self.reporter, paths, add=add, **given))
        outcome, has_split = ingest_command.ingest(self.workspace, self.reporter, paths, add=add, force=force, **given)
        result = results.IngestResult.of(outcome)
        result.has_split = has_split
        return result

    # Looking things up

    @command
    def bills(
        self,
        query: str | Sequence[str] | None = None,
        *,
        sponsor: str | None = None,
        term: str | None = None,
        status: str | Sequence[str] | None = None,
        sort: opt.BillOrder = "relevance",
        date: Day | None = None,
        top: opt.Count = 10,
    ) -> results.BillSearch:
        """Find bills, each with its status and prospects. The ids are those that `predict --bill` takes."""
        from rollcall_cli.analysis.lookup.bills import bills_with_prospects
        from rollcall_cli.stages.common.prospects import load_prospects
        from rollcall_cli.whip.request import parse_day

        summary, found = bills_with_prospects(
            load_prospects(self.workspace, self.reporter), " ".join(as_list(query)), sponsor=sponsor, term=term,
            statuses=as_list(status), by_prospects=sort == "prospects", day=parse_day(date) if date else None, top=top,
        )  # fmt: skip
        return results.BillSearch(summary | self._corpus()[1], found)

    @command
    def member(
        self,
        name: str,
        other: str | None = None,
        *,
        term: str | None = None,
        chamber: str | None = None,
        top: opt.Count = 10,
    ) -> results.MemberRecord:
        """Give a member's loyalty, attendance, breaks with their party and allies, or compare two members."""
        from rollcall_cli.analysis.lookup.member import look_up_member

        corpus, origin = self._corpus()
        summary, votes = look_up_member(corpus, name, other, term=term, chamber=chamber, top=top)
        return results.MemberRecord(summary | origin, votes)

    @command
    def vote(self, rollcall: str | Sequence[str]) -> results.VoteRecord:
        """Give a roll call's question, threshold, tally by party, rebels and official link."""
        from rollcall_cli.analysis.lookup.vote import look_up_vote

        corpus, origin = self._corpus()
        summary, ballots = look_up_vote(corpus, " ".join(as_list(rollcall)))
        return results.VoteRecord(summary | origin, ballots)

    @command
    def analyze(
        self,
        *,
        compare: tuple[str, str] | None = None,
        top: opt.Count = 5,
        rank_by: Literal["yea-nay", "three-class"] = "yea-nay",
        start: str | int | dt.date | None = None,
        end: str | int | dt.date | None = None,
        select: opt.Selection | None = None,
        output: PathLike | None = None,
        graphml: PathLike | None = None,
        by: opt.By | None = None,
        chamber: str | None = None,
        html: PathLike | None = None,
    ) -> results.Analyzed | results.Study:
        """Show party cohesion, who and what deviates, and whom the model predicts best and worst.

        With `by`, give unity, cohesion, polarization and attendance over time: the frames `series` and `party_series`.
        """
        check_series_options(by, chamber=chamber, html=html, compare=compare, select=select, graphml=graphml)
        if by:
            from rollcall_cli.analysis import studies

            study = partial(studies.party_series, self.workspace, Stretch.of(start, end, chamber=chamber), by)
            return results.Study(*studies.with_files(self.reporter, study, html, output))
        summary, tables = run_analysis(
            self.workspace, self.reporter, compare=compare, top=top, rank_by=rank_by, start=start, end=end,
            select=select, output=output, graphml=graphml,
        )  # fmt: skip
        return results.Analyzed(summary, tables)

    @command
    def ideal_points(
        self,
        *,
        start: DayOrYear | None = None,
        end: DayOrYear | None = None,
        term: str | None = None,
        chamber: str | None = None,
        by: opt.By | None = None,
        issue: str | None = None,
        right: str | None = None,
        dimensions: opt.Dimensions = 2,
        lopsided: opt.Lopsided = opt.LOPSIDED,
        min_votes: opt.Count = opt.MIN_VOTES,
        html: PathLike | None = None,
        output: PathLike | None = None,
        seed: opt.Seed | None = None,
        device: opt.Device | None = None,
    ) -> results.Study:
        """Place the members from left to right by their votes. The frames are `members` and `rollcalls`."""
        from rollcall_cli.analysis import studies

        stretch = Stretch.of(start, end, term, chamber)
        options = studies.ScalingOptions(by, dimensions, right, lopsided, min_votes, seed or 0, device or "auto")
        study = partial(studies.ideal_points, self.workspace, self.reporter, stretch, issue, options)
        return results.Study(*studies.with_files(self.reporter, study, html, output))

    @command
    def network(
        self,
        *,
        member: str | None = None,
        top: opt.Count = 10,
        html: PathLike | None = None,
        output: PathLike | None = None,
    ) -> results.Study:
        """Read the influence graph. The frames are `members` and `blocs`, or for a member `neighbors` and `across`."""
        from rollcall_cli.analysis import studies

        study = partial(studies.network, self.workspace, self.reporter, member, top)
        return results.Study(*studies.with_files(self.reporter, study, html, output))

    @command
    def report(self, *, output: PathLike = "rollcall-report.html") -> Result:
        """Write one HTML page on the forecast and the chamber. It works offline."""
        export.check_page(Path(output), "--output")

        from rollcall_cli.analysis.report import write_report

        return Result(write_report(self.workspace, Path(output), self.reporter))

    @command
    def topics(
        self,
        file: Table | None = None,
        *,
        clusters: int | None = None,
        alpha: float | None = None,
        neighbors: int | None = None,
        beta: float | None = None,
        epochs: int | None = None,
        pretrain_epochs: int | None = None,
        widths: str | Sequence[int] | None = None,
        bodies: doc.Bodies | None = None,
        start: doc.Start | None = None,
        without: doc.Ablation | None = None,
        compare: bool = False,
        sweep: bool = False,
        runs: int | None = None,
        commonest_labels: int | None = None,
        text_column: str | None = None,
        title_column: str | None = None,
        label_column: str | None = None,
        id_column: str | None = None,
        where: Sequence[str] | Mapping[str, Any] | None = None,
        skip_empty: bool = False,
        language: doc.Language | None = None,
        terms: str | None = None,
        voted: bool = False,
        with_summary: bool = False,
        committees: bool | None = None,
        encoder: PathLike | None = None,
        pooling: doc.Pooling | None = None,
        output: PathLike | None = None,
        preset: opt.Preset | None = None,
        seed: int | None = None,
        device: opt.Device | None = None,
        force: bool = False,
    ) -> StageResult:
        """Group bills, or any titled texts, into topics. Labels, if there are any, only score the result."""
        outcome = run_topics(
            self.workspace, self.reporter, file=file, clusters=clusters, alpha=alpha, neighbors=neighbors, beta=beta,
            epochs=epochs, pretrain_epochs=pretrain_epochs, widths=widths, bodies=bodies, start=start, without=without,
            compare=compare, sweep=sweep, runs=runs, commonest_labels=commonest_labels, text_column=text_column,
            title_column=title_column, label_column=label_column, id_column=id_column, where=where,
            skip_empty=skip_empty, language=language, terms=terms, voted=voted, with_summary=with_summary,
            committees=committees, encoder=encoder, pooling=pooling, output=output, preset=preset, seed=seed,
            device=device, force=force,
        )  # fmt: skip
        return StageResult.of(outcome)

    @command
    def classify(
        self,
        file: Table | None = None,
        *,
        model: doc.Classifier | None = None,
        target: doc.Target | None = None,
        classifier: PathLike | None = None,
        test: Table | None = None,
        split_column: str | None = None,
        test_value: str | None = None,
        test_terms: str | None = None,
        folds: int | None = None,
        compare: bool = False,
        max_train: int | None = None,
        vectors: PathLike | None = None,
        feature_column: Sequence[str] | None = None,
        epochs: int | None = None,
        tune_layers: str | int | None = None,
        max_length: int | None = None,
        batch_size: int | None = None,
        learning_rate: float | None = None,
        feature_words: int | None = None,
        warm_start: bool | None = None,
        validation: float | None = None,
        text_column: str | None = None,
        title_column: str | None = None,
        label_column: str | None = None,
        id_column: str | None = None,
        where: Sequence[str] | Mapping[str, Any] | None = None,
        skip_empty: bool = False,
        language: doc.Language | None = None,
        terms: str | None = None,
        voted: bool = False,
        with_summary: bool = False,
        committees: bool | None = None,
        encoder: PathLike | None = None,
        pooling: doc.Pooling | None = None,
        output: PathLike | None = None,
        preset: opt.Preset | None = None,
        seed: int | None = None,
        device: opt.Device | None = None,
        force: bool = False,
    ) -> StageResult:
        """Train a classifier on labelled texts or bills, score it, and label those that have no label."""
        outcome = run_classify(
            self.workspace, self.reporter, file=file, model=model, target=target, classifier=classifier, test=test,
            split_column=split_column, test_value=test_value, test_terms=test_terms, folds=folds, compare=compare,
            max_train=max_train, vectors=vectors, feature_column=feature_column, epochs=epochs, tune_layers=tune_layers,
            max_length=max_length, batch_size=batch_size, learning_rate=learning_rate, feature_words=feature_words,
            warm_start=warm_start, validation=validation, text_column=text_column, title_column=title_column,
            label_column=label_column, id_column=id_column, where=where, skip_empty=skip_empty, language=language,
            terms=terms, voted=voted, with_summary=with_summary, committees=committees, encoder=encoder,
            pooling=pooling, output=output, preset=preset, seed=seed, device=device, force=force,
        )  # fmt: skip
        return StageResult.of(outcome)

    # The stages, one at a time

    @command
    def split(
        self,
        *,
        test_year: int | None = None,
        train_years: int | None = None,
        train_start: Day | None = None,
        test_start: Day | None = None,
        test_end: Day | None = None,
        chamber: str | None = None,
        select: opt.Selection | None = None,
        information: opt.Information | None = None,
        text: opt.TextVersion | None = None,
        seed: int | None = None,
        force: bool = False,
    ) -> StageResult:
        """Choose the training and test periods, and with them what a model may know."""
        return self._stage(
            "split", test_year=test_year, train_years=train_years, train_start=train_start, test_start=test_start,
            test_end=test_end, chamber=chamber, select=select, information=information, text=text, seed=seed,
            force=force,
        )  # fmt: skip

    @command
    def influence(
        self, *, n: float | None = None, k: float | None = None, source: Table | None = None, force: bool = False
    ) -> StageResult:
        """Join the members who vote alike. Despite the name, it measures agreement."""
        return self._stage("influence", n=n, k=k, source=source, force=force)

    @command
    def embed_bills(
        self,
        *,
        vectors: PathLike | None = None,
        width: int | None = None,
        keywords: int | None = None,
        tfidf: bool | None = None,
        preset: opt.Preset | None = None,
        seed: int | None = None,
        source: Table | None = None,
        force: bool = False,
    ) -> StageResult:
        """Find each bill's keywords and make a vector of them."""
        return self._stage(
            "embed-bills", vectors=vectors, width=width, keywords=keywords, tfidf=tfidf, preset=preset, seed=seed,
            source=source, force=force,
        )  # fmt: skip

    @command
    def similarity(
        self,
        *,
        neighbors: int | None = None,
        center: bool | None = None,
        preset: opt.Preset | None = None,
        source: Table | None = None,
        force: bool = False,
    ) -> StageResult:
        """Join each bill to the training bills most like it."""
        return self._stage("similarity", neighbors=neighbors, center=center, preset=preset, source=source, force=force)

    @command
    def train(
        self,
        *,
        model: str | Model | None = None,
        preset: opt.Preset | None = None,
        encoder: PathLike | None = None,
        learning_rate: float | None = None,
        epochs: int | None = None,
        patience: int | None = None,
        margin: float | None = None,
        tokens: int | None = None,
        heavy_self_loops: bool | None = None,
        standardize: bool | None = None,
        weight_triplets: bool | None = None,
        orient: bool | None = None,
        context: bool | None = None,
        place_newcomers: bool | None = None,
        graph: opt.MemberGraph | None = None,
        reader: opt.Reader | None = None,
        without: Sequence[str] | None = None,
        graph_model: bool | None = None,
        seed: int | None = None,
        device: opt.Device | None = None,
        force: bool = False,
    ) -> results.Trained:
        """Fit a vote model on the training period."""
        outcome = run_train(
            self.workspace, self.reporter, model=model, preset=preset, encoder=encoder, learning_rate=learning_rate,
            epochs=epochs, patience=patience, margin=margin, tokens=tokens, heavy_self_loops=heavy_self_loops,
            standardize=standardize, weight_triplets=weight_triplets, orient=orient, context=context,
            place_newcomers=place_newcomers, graph=graph, reader=reader, without=without, graph_model=graph_model,
            seed=seed, device=device, force=force,
        )  # fmt: skip
        return results.Trained.of(outcome)

    @command
    def rank(
        self,
        *,
        known: Table | None = None,
        pins_are: opt.PinsAre | None = None,
        source: Table | None = None,
        force: bool = False,
    ) -> StageResult:
        """Order the seated members by their preference for each test bill."""
        return self._stage("rank", known=known, pins_are=pins_are, source=source, force=force)

    @command
    def ratio(
        self,
        *,
        loss: Literal["l1", "mse"] | None = None,
        variant: opt.RatioVariant | None = None,
        oracle: bool = False,
        learning_rate: float | None = None,
        epochs: int | None = None,
        patience: int | None = None,
        preset: opt.Preset | None = None,
        seed: int | None = None,
        device: opt.Device | None = None,
        known: Table | None = None,
        pins_are: opt.PinsAre | None = None,
        source: Table | None = None,
        force: bool = False,
    ) -> StageResult:
        """Predict each test roll call's shares of yea, nay and not voting. Follows the preset of `train`."""
        outcome = run_ratio(
            self.workspace, self.reporter, loss=loss, variant=variant, oracle=oracle, learning_rate=learning_rate,
            epochs=epochs, patience=patience, preset=preset, seed=seed, device=device, known=known, pins_are=pins_are,
            source=source, force=force,
        )  # fmt: skip
        return StageResult.of(outcome)

    @command
    def evaluate(
        self,
        *,
        predictions: PathLike | None = None,
        tallies: PathLike | None = None,
        cut: opt.Cut | None = None,
        preset: opt.Preset | None = None,
        source: Table | None = None,
        against: Table | None = None,
        force: bool = False,
    ) -> results.Evaluation:
        """Score the forecasts of the test period beside the baselines. Follows the preset of `train`."""
        files = export.score_files(predictions, tallies)
        outcome = run_single(
            self.workspace, self.reporter, "evaluate", cut=cut, preset=preset, source=source, against=against,
            force=force,
        )  # fmt: skip
        export.write_scores(files, [outcome.artifact], outcome.artifact.summary, self.reporter)
        return results.Evaluation.of(outcome)

    # Many stages at once

    @command
    def run(
        self,
        paths: ingest_command.Sources | None = None,
        *,
        test_year: int | None = None,
        train_start: Day | None = None,
        test_start: Day | None = None,
        test_end: Day | None = None,
        chamber: str | None = None,
        train_years: int | None = None,
        select: opt.Selection | None = None,
        text: opt.TextVersion | None = None,
        vectors: PathLike | None = None,
        encoder: PathLike | None = None,
        settings: Overrides | None = None,
        seed: int | None = None,
        device: opt.Device | None = None,
        model: str | Model | None = None,
        preset: opt.Preset | None = None,
        information: opt.Information | None = None,
        known: Table | None = None,
        pins_are: opt.PinsAre | None = None,
        n: float | None = None,
        k: float | None = None,
        without: Sequence[str] | None = None,
        cut: opt.Cut | None = None,
        dry_run: bool = False,
    ) -> results.Evaluation | Result:
        """Run every stage that is missing or stale. Each keeps its last options unless you give others.

        With `dry_run`, nothing is built, and the result's `stages` says what would be.
        """
        plan = self._plan(
            test_year=test_year, train_start=train_start, test_start=test_start, test_end=test_end, chamber=chamber,
            train_years=train_years, select=select, text=text, vectors=vectors, encoder=encoder, settings=settings,
            seed=seed, device=device, model=model, preset=preset, information=information, known=known,
            pins_are=pins_are, n=n, k=k, without=without, cut=cut,
        )  # fmt: skip
        if dry_run:
            to_ingest = None if paths is None else ingest_command.values_before_run(self.workspace, paths, chamber)
            return Result(describe_run(self.workspace, plan, to_ingest))
        if paths is not None:
            ingest_command.ingest_before_run(self.workspace, self.reporter, paths, chamber)
        chain = CurrentChain(self.workspace, plan, self.reporter, done=partial(announce, reporter=self.reporter))
        warn_of_ignored(chain.choices.options("train"), plan.values, self.reporter)
        return results.Evaluation.of(chain.run())

    @command
    def demo(
        self,
        *,
        model: str | Model | None = None,
        encoder: PathLike = opt.LEARNED,
        seed: int | None = None,
        device: opt.Device | None = None,
    ) -> results.Evaluation:
        """Run the whole chain on a tiny synthetic legislature that ships with rollcall."""
        plan = self._plan(model=model, encoder=encoder, seed=seed, device=device)
        if encoder != opt.LEARNED:
            warn_of_ignored(plan.options("train"), plan.values, self.reporter)
        if (corpus := self.workspace.current("ingest")) and not is_sample(corpus):
            raise RollcallError(f"{self.root} holds another corpus. Give the demo a new folder with --workspace.")
        self.reporter.warn(SYNTHETIC)
        ingest_command.ingest_before_run(self.workspace, self.reporter, SAMPLE_DIR)
        chain = CurrentChain(self.workspace, plan, self.reporter, done=lambda outcome: None)
        result = results.Evaluation.of(chain.run())
        result.summary = result.summary | {"synthetic": True, "workspace": str(self.root)}
        return result

    @command
    def backtest(
        self,
        *,
        first_year: int | None = None,
        last_year: int | None = None,
        windows: opt.Count | None = None,
        seeds: opt.Seeds = 1,
        jobs: int = 1,
        scheduler: str | None = None,
        predictions: PathLike | None = None,
        tallies: PathLike | None = None,
        fates: PathLike | None = None,
        chamber: str | None = None,
        train_years: int | None = None,
        select: opt.Selection | None = None,
        text: opt.TextVersion | None = None,
        vectors: PathLike | None = None,
        encoder: PathLike | None = None,
        settings: Overrides | None = None,
        seed: int | None = None,
        device: opt.Device | None = None,
        model: str | Model | None = None,
        preset: opt.Preset | None = None,
        information: opt.Information | None = None,
        known: Table | None = None,
        pins_are: opt.PinsAre | None = None,
        n: float | None = None,
        k: float | None = None,
        without: Sequence[str] | None = None,
        cut: opt.Cut | None = None,
    ) -> results.Backtest | results.FateBacktest:
        """Train on the years before and forecast the next, for each year. Finished windows are kept and reused.

        With `fates`, what is forecast is how far each bill gets, and not the votes.
        """
        from rollcall_cli.experiments.backtest import run_backtest

        plan = self._plan(
            chamber=chamber, train_years=train_years, select=select, text=text, vectors=vectors, encoder=encoder,
            settings=settings, seed=seed, device=device, model=model, preset=preset, information=information,
            known=known, pins_are=pins_are, n=n, k=k, without=without, cut=cut,
        )  # fmt: skip
        if fates:
            from rollcall_cli.experiments.fates import run_fates

            if predictions or tallies or known is not None:
                raise UsageError(
                    "--fates forecasts bills, not votes. Run it apart from the options that name votes' files."
                )
            if any(plan.values.values()) or windows or scheduler or seeds > 1:
                self.reporter.warn("With --fates, only --first-year and --last-year have an effect.")
            return results.FateBacktest(*run_fates(self.workspace, Path(fates), first_year, last_year, self.reporter))
        warn_of_ignored(plan.options("train"), plan.values, self.reporter)
        files = export.score_files(predictions, tallies)
        if (known is not None or tallies) and "model" not in plan.values.get("train", ()):
            self.reporter.note("No model is named, so this uses the forecaster: --known and --tallies are for it.")
            plan = plan.set("train", model="forecaster")
        summary, by_year = run_backtest(
            self.workspace, plan, first_year=first_year, last_year=last_year, windows=windows, jobs=jobs,
            seeds=seeds, scheduler=scheduler, reporter=self.reporter,
        )  # fmt: skip
        export.write_scores(files, by_year.values(), summary, self.reporter)
        return results.Backtest(summary, by_year)

    @command
    def sweep(
        self,
        axes: Sequence[str] | Mapping[str, Sequence[Any]],
        *,
        first_year: int | None = None,
        last_year: int | None = None,
        windows: opt.Count | None = None,
        seeds: opt.Seeds = 1,
        jobs: int = 1,
        scheduler: str | None = None,
        chamber: str | None = None,
        train_years: int | None = None,
        select: opt.Selection | None = None,
        text: opt.TextVersion | None = None,
        vectors: PathLike | None = None,
        encoder: PathLike | None = None,
        settings: Overrides | None = None,
        seed: int | None = None,
        device: opt.Device | None = None,
        model: str | Model | None = None,
        preset: opt.Preset | None = None,
        information: opt.Information | None = None,
        known: Table | None = None,
        pins_are: opt.PinsAre | None = None,
        n: float | None = None,
        k: float | None = None,
        without: Sequence[str] | None = None,
        cut: opt.Cut | None = None,
    ) -> results.Swept:
        """Backtest every combination of some options. A stage that they do not change is built once.

        `axes` may be a dict, such as {"influence.n": [50, 60, 70]} or {"train.model": [Mine(1), Mine(2)]}.
        """
        from rollcall_cli.experiments.grid import sweep_grid
        from rollcall_cli.experiments.parallel import Workers

        plan = self._plan(
            chamber=chamber, train_years=train_years, select=select, text=text, vectors=vectors, encoder=encoder,
            settings=settings, seed=seed, device=device, model=model, preset=preset, information=information,
            known=known, pins_are=pins_are, n=n, k=k, without=without, cut=cut,
        )  # fmt: skip
        summary = sweep_grid(
            self.workspace, self.reporter, plan, axes, first_year=first_year, last_year=last_year, windows=windows,
            seeds=seeds, workers=Workers(jobs, scheduler),
        )  # fmt: skip
        return results.Swept(summary)

    @command
    def compare(
        self, a: Table | results.Scored, b: Table | results.Scored, *, top: opt.Count = 5
    ) -> results.Comparison:
        """Compare two runs on the ballots that both forecast. Every difference is `a` less `b`.

        Each is a kept name, an id, "evaluate", "backtest", a table of predictions, or a result of `backtest` or `run`.
        """
        from rollcall_cli.experiments.compare import compare_runs
        from rollcall_cli.experiments.runs import Run, find_run, run_of_windows

        def opened(given: Table | results.Scored, label: str) -> Run:
            if isinstance(given, results.Scored):
                return run_of_windows(self.workspace, label, list(given.windows.values()))
            return find_run(self.workspace, self.reporter, given, label)

        return results.Comparison(*compare_runs(opened(a, "a"), opened(b, "b"), top, self.reporter))

    @command
    def reproduce(
        self,
        tables: Sequence[str] | None = None,
        *,
        first_year: int | None = None,
        last_year: int | None = None,
        windows: opt.Count | None = None,
        bert: PathLike | None = None,
        widths: Sequence[str] | None = None,
        jobs: int = 1,
        scheduler: str | None = None,
        each: Callable[[Result], None] | None = None,
        chamber: str | None = None,
        train_years: int | None = None,
        select: opt.Selection | None = None,
        text: opt.TextVersion | None = None,
        vectors: PathLike | None = None,
        encoder: PathLike | None = None,
        settings: Overrides | None = None,
        seed: int | None = None,
        device: opt.Device | None = None,
    ) -> results.Reproduced:
        """Run the two vote papers' tables with their settings, and set their figures beside ours. Resumes if stopped.

        `each` is called with each table as it ends.
        """
        from rollcall_cli.experiments.parallel import Workers
        from rollcall_cli.experiments.reproduce import reproduce_tables

        def finished(table: dict[str, Any]) -> None:
            if each:
                each(Result(table))

        plan = self._plan(
            preset="paper", chamber=chamber, train_years=train_years, select=select, text=text, vectors=vectors,
            encoder=encoder, settings=settings, seed=seed, device=device,
        )  # fmt: skip
        summary = reproduce_tables(
            self.workspace, self.reporter, plan, tables, first_year=first_year, last_year=last_year, windows=windows,
            bert=bert, widths=widths, workers=Workers(jobs, scheduler), finished=finished,
        )  # fmt: skip
        return results.Reproduced(summary)

    # Looking after the workspace

    @command
    def status(self, *, check: bool = False, verify: bool = False) -> Result:
        """Show each stage's current artifact, what it was made from, and whether it is fresh.

        With `check`, `stale` gives the reason for each stage that is out of date.
        With `verify`, `faults` lists each damaged file with the command that mends it.
        """
        summary = upkeep.status(self.workspace)
        if check:
            summary["stale"] = out_of_date(self.workspace, summary["stages"])
        if verify:
            from rollcall_cli.whip import ledger

            summary |= upkeep.verify(self.workspace, damaged_forecasts=ledger.read(self.root)[1])
        return Result(summary)

    @command
    def table(
        self,
        name: str,
        *,
        start: DayOrYear | None = None,
        end: DayOrYear | None = None,
        term: str | None = None,
        chamber: str | None = None,
    ) -> "pl.DataFrame":
        """Return any table that `export` writes, such as "ballots" or "predictions". The options are for "matrix"."""
        stretch = Stretch.of(start, end, term, chamber)
        return export.scan_table(name, [require(self.workspace, export.stage_of(name))], stretch).collect()

    @command
    def export(
        self,
        table: str,
        *,
        output: PathLike,
        artifact: str | None = None,
        start: DayOrYear | None = None,
        end: DayOrYear | None = None,
        term: str | None = None,
        chamber: str | None = None,
    ) -> Result:
        """Write a table of the corpus or of a stage to a file."""
        stage, path = export.stage_of(table), Path(output)
        export.check_format(path)
        if artifact is None:
            chosen = [require(self.workspace, stage)]
        else:
            lineages = upkeep.lineages(self.workspace, self.reporter, artifact)
            chosen = export.artifacts_with_table(table, artifact, lineages)
        rows = export.export_table(table, path, chosen, Stretch.of(start, end, term, chamber))
        conditional = any(found.summary.get("conditional") for found in chosen)
        return Result({"table": table, "output": str(path), "rows": rows, "conditional": conditional})

    @command
    def keep(
        self,
        artifacts: str | Sequence[str] | None = None,
        *,
        name: str | None = None,
        drop: str | None = None,
        restore: str | None = None,
    ) -> Result:
        """Keep artifacts, and all they were made from, safe from `gc`. With no arguments, list the names.

        Each of `artifacts` is a stage (for its current artifact), an id, or "backtest" (for the latest one's windows).
        """
        wanted = as_list(artifacts or None)
        return Result(upkeep.keep(self.workspace, self.reporter, wanted, name=name, drop=drop, restore=restore))

    @command
    def gc(self, *, dry_run: bool = False, displaced: bool = False, caches: bool = False) -> Result:
        """Delete the artifacts that nothing current or kept depends on, and idle caches. Say why each goes."""
        return Result(upkeep.gc(self.workspace, self.reporter, dry_run=dry_run, displaced=displaced, caches=caches))

    @command
    def mend(self, artifact: str) -> Result:
        """Make a damaged artifact again, with the options and inputs that it had. What is current stays so."""
        return Result(upkeep.mend(self.workspace, self.reporter, artifact))

    # Steps that several methods share

    def _stage(self, stage: str, **values: Any) -> StageResult:
        return StageResult.of(run_single(self.workspace, self.reporter, stage, **values))

    def _plan(self, known: Table | None = None, **values: Any) -> Plan:
        """Send each option to the stages that it belongs to, and check them all before any work."""
        return make_plan(values | {"known": as_file(self.workspace, known, "known")})

    def _corpus(self) -> tuple["Corpus", dict[str, bool]]:
        """Return the corpus, and the key that tells a summary's reader whether it is the synthetic sample."""
        from rollcall_cli.stages.common.corpus_and_view import load_corpus

        ingest = require(self.workspace, "ingest")
        return load_corpus(ingest), {"synthetic": is_sample(ingest)}

    @cached_property
    def _predictor(self) -> "Predictor":
        from rollcall_cli.whip.predict import Predictor

        return Predictor(self.reporter)
