"""Topics and classes of bills, or of any titled texts."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from rollcall_cli.analysis.export import check_format, write_table
from rollcall_cli.api.arguments import DocumentArguments
from rollcall_cli.api.base import Base, command
from rollcall_cli.api.frames import PathLike, Table
from rollcall_cli.api.results import StageResult
from rollcall_cli.errors import UsageError
from rollcall_cli.papers.documents import options as doc
from rollcall_cli.papers.documents.checks import check_classify, check_topics
from rollcall_cli.stages.documents.saved import find_classifier
from rollcall_cli.stages.plan import listed


class Labelling(Base):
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
        **shared: Unpack[DocumentArguments],
    ) -> StageResult:
        """Group bills, or any titled texts, into topics. Labels, if there are any, only score the result."""
        given = _flat(locals())
        check_topics(given)
        return self._label("topics", given | {"widths": widths.split(",") if isinstance(widths, str) else widths})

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
        **shared: Unpack[DocumentArguments],
    ) -> StageResult:
        """Train a classifier on labelled texts or bills, score it, and label those that have no label."""
        given = _flat(locals())
        check_classify(given)
        given["feature_columns"] = listed(given.pop("feature_column"))
        if tune_layers not in (None, "all"):
            if not str(tune_layers).isdecimal():
                raise UsageError(f"--tune-layers cannot be {tune_layers!r}. Give a number or `all`.")
            given["tune_layers"] = int(str(tune_layers))
        if classifier:
            given["classifier"] = str(find_classifier(self.workspace, str(classifier)))
        return self._label("classify", given)

    def _label(self, stage: str, given: dict[str, Any]) -> StageResult:
        output, where = self._file(given.pop("output"), "output"), given["where"]
        if output:
            check_format(output)
        files = {name: self._file(given[name], name) for name in ("file", "test") if given.get(name) is not None}
        for file in files.values():
            if output and output.exists() and file.exists() and output.samefile(file):
                raise UsageError(f"--output would overwrite {file}. Name another file.")
        given["where"] = (
            [f"{key}={value}" for key, value in where.items()] if isinstance(where, Mapping) else listed(where)
        )
        result = self._stage(stage, given | files, StageResult, force=given["force"], preset=given["preset"])
        result.artifact.path.touch()  # reused or new, it is now the latest for `analyze` and `report`
        if output:
            of_bills = result.summary.get("target") == "policy-area"
            write_table(result.artifact.scan("policy_areas") if of_bills else result.table.lazy(), output)
            self.reporter.note(f"Wrote {output}")
        return result


def _flat(arguments: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if name != "shared"} | arguments["shared"]
