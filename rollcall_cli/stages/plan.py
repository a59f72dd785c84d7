"""Turning presets, flags and `--set` values into a stage's checked options."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, get_origin, get_type_hints

import msgspec

from rollcall_cli.errors import UsageError
from rollcall_cli.models.catalog import FEATURE_GROUPS, entry, name_of
from rollcall_cli.options import PAPER, Preset
from rollcall_cli.papers.documents.options import PAPER_DOCUMENTS
from rollcall_cli.stages.registry import CHAIN, STAGES, local

Overrides = Iterable[str] | Mapping[str, Any]  # This is what `--set` takes.

# The options that name a file on the command line, and that Python may pass as a frame or a dict.
FILE_OPTIONS = ("source", "against", "known", "file", "test")
_PERIOD = ("test_year", "train_years", "train_start", "test_start", "test_end")
# The flags of the commands that run many stages, by the stages they reach.
_FLAGS = {
    "split": (*_PERIOD, "chamber", "select", "information", "text"),
    "influence": ("n", "k"),
    "embed-bills": ("vectors", "seed"),
    "train": ("model", "encoder", "without", "seed", "device"),
    "rank": ("known", "pins_are"),
    "ratio": ("known", "pins_are", "seed", "device"),
    "evaluate": ("cut",),
}


def make_options(stage: str, values: Mapping[str, Any], preset: Preset | None = None) -> Any:
    """Lay `values` over the preset and the defaults. A value of None means "not given"."""
    for name in values:
        _check_name(stage, name)
    given = {name: plain(value) for name, value in values.items() if value is not None}
    if stage == "train" and "without" in given:
        given["without"] = option_value(stage, "without", ",".join(map(str, as_list(given["without"]))))
    base = (PAPER | PAPER_DOCUMENTS).get(stage, {}) if preset == "paper" else {}
    if stage == "train" and (unknown := set(given.get("without", ())) - set(FEATURE_GROUPS)):
        raise UsageError(f"--without has no group {min(unknown)!r}. Choose from: {', '.join(FEATURE_GROUPS)}.")
    try:
        return msgspec.convert(base | given, STAGES[stage].options, strict=False)
    except msgspec.ValidationError as error:
        fault, _, place = str(error).partition(" - at `$.")
        name = re.split(r"\W", place)[0]
        flag = "--" + name.replace("_", "-")
        raise UsageError(f"{flag} of {stage} cannot be {given.get(name)!r}: {fault.replace('`', '')}.") from error


@dataclass(frozen=True)
class Plan:
    """Options for a whole chain: a preset, and for each stage the values that differ from it."""

    preset: Preset | None = None
    values: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    own: object = None  # This is a model that was passed from Python. The option `train.model` holds its name.

    def set(self, stage: str, **values: Any) -> "Plan":
        given = {name: value for name, value in values.items() if value is not None}
        return replace(self, values={**self.values, stage: {**self.values.get(stage, {}), **given}})

    def set_all(self, settings: Overrides | None) -> "Plan":
        """Apply settings written as `stage.option=value`, or as a dict: {"train.seed": 1} or {"train": {"seed": 1}}."""
        plan = self
        if isinstance(settings, Mapping):
            for key, value in settings.items():
                if isinstance(value, Mapping):
                    plan = plan.set_all({f"{key}.{name}": each for name, each in value.items()})
                else:
                    stage, name, _ = parse_setting(f"{key}=")
                    plan = plan.set(stage, **{name: value})
            return plan
        for setting in as_list(settings):
            stage, name, text = parse_setting(str(setting))
            plan = plan.set(stage, **{name: option_value(stage, name, text)})
        return plan

    def options(self, stage: str) -> Any:
        return make_options(stage, self.values.get(stage, {}), self.preset)


def make_plan(flags: Mapping[str, Any]) -> Plan:
    """Send each flag that was given to the stages it belongs to, and check them all before any work."""
    own = None if isinstance(flags.get("model"), str) else flags.get("model")
    flags = flags if own is None else {**flags, "model": name_of(own)}
    plan = Plan(flags.get("preset"), own=own)
    for stage, names in _FLAGS.items():
        plan = plan.set(stage, **{name: flags.get(name) for name in names})
    return checked(plan.set_all(flags.get("settings")))


def checked(plan: Plan) -> Plan:
    plan = replace(plan, values={stage: portable(values) for stage, values in plan.values.items()})
    for stage in CHAIN:
        plan.options(stage)
    entry(plan.options("train").model)
    return plan


def plain(value: Any) -> Any:
    """Return one of numpy's numbers, such as a frame's cell, as Python's."""
    return value.item() if getattr(value, "shape", None) == () else value


def as_list(values: Any) -> list[Any]:
    """Take one value where a flag can be repeated."""
    several = isinstance(values, Iterable) and not isinstance(values, str)
    return list(values) if several else [] if values is None else [values]


def portable(values: Mapping[str, Any]) -> dict[str, Any]:
    """Make the paths among a stage's options absolute, so that `run` can repeat it from any folder."""
    files = {name: str(Path(values[name]).absolute()) for name in FILE_OPTIONS if values.get(name)}
    return {**values, **files} | {
        name: name_or_path(values[name]) for name in ("vectors", "encoder") if values.get(name)
    }


def name_or_path(value: Any) -> str:
    """Return the name of something to download as it is, and a file's or folder's as an absolute path."""
    return str(Path(value).absolute() if local(str(value)) else value)


def parse_setting(setting: str) -> tuple[str, str, str]:
    key, equals, text = setting.partition("=")
    stage, _, name = key.strip().partition(".")
    if not equals or stage not in CHAIN:
        raise UsageError(
            f"Cannot read {setting!r}. Write STAGE.OPTION=VALUE, such as influence.n=70, "
            f"with one of these stages: {', '.join(CHAIN)}."
        )
    name = name.replace("-", "_")
    if name == "preset":
        raise UsageError("A preset changes several stages at once. Give it with --preset, one for each call.")
    _check_name(stage, name)
    return stage, name, text.strip()


def option_names(stage: str) -> list[str]:
    return [option.name for option in fields(STAGES[stage].options)]


def _check_name(stage: str, name: str) -> None:
    if name not in option_names(stage):
        raise UsageError(f"{stage} has no option {name!r}. It has: {', '.join(option_names(stage))}.")


def option_value(stage: str, name: str, text: str) -> Any:
    """Split the text of an option that takes several values; msgspec converts the rest."""
    if get_origin(get_type_hints(STAGES[stage].options)[name]) is tuple:
        return tuple(part for part in re.split(r"[+,]", text) if part)
    return text
