"""Defaults for the commands' options, from a rollcall.toml in the current folder. A flag always wins over them."""

import tomllib
from collections.abc import Callable, Collection, Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from typer import BadParameter

from rollcall_cli.cli import render
from rollcall_cli.cli.help import GroupedHelp
from rollcall_cli.errors import UsageError

FILE = Path("rollcall.toml")
# These mean the same in every command that has them, so they may stand above the first [command] heading.
_SHARED_KEYS = ("workspace", "quiet", "seed", "device", "jobs")


def read_defaults(name: str, commands: Collection[str], load_command: Callable[[str], Any]) -> dict[str, Any]:
    """Check the whole file, and return its defaults for one command, by the names of that command's parameters."""
    if not FILE.is_file():
        return {}
    try:
        content = tomllib.loads(FILE.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise UsageError(f"{FILE} is not UTF-8 text. Save it again as UTF-8.") from error
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UsageError(f'{FILE} is not valid TOML: {error}. Write each line as key = "value".') from error
    tables = {key: value for key, value in content.items() if isinstance(value, dict)}
    shared = {key: value for key, value in content.items() if key not in tables}
    for key in shared:
        if key not in _SHARED_KEYS:
            raise UsageError(
                f"{FILE}: {key!r} cannot stand above the first heading.{_nearest(key, _SHARED_KEYS)} Only "
                f"{', '.join(_SHARED_KEYS)} can. Put any other option under its command's heading, such as [predict]."
            )
    by_command = {}
    for heading, table in tables.items():
        if heading not in commands:
            raise UsageError(f"{FILE}: [{heading}] is not a command.{_nearest(heading, commands)} See `rollcall -h`.")
        by_command[heading] = _by_parameter(load_command(heading), table, f"{FILE}, under [{heading}]")
    command = load_command(name)
    if name == "demo":
        shared.pop("workspace", None)  # The synthetic sample must not land in the folder meant for real records.
    shared = {key: value for key, value in shared.items() if key in _options(command)}
    return _by_parameter(command, shared, str(FILE)) | by_command.get(name, {})


class ConfiguredCommand(GroupedHelp):
    """A command that says which of its options came from the file, so that they never act unseen."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except BadParameter as error:
            if error.param and _is_from_file(ctx, error.param):
                raise UsageError(f"{FILE}: {error.format_message()}") from error
            raise

    def invoke(self, ctx: Any) -> Any:
        taken = [
            f"{key} = {ctx.default_map[param.name]}"
            for key, param in _options(self).items()
            if key not in ("workspace", "quiet") and _is_from_file(ctx, param)
        ]
        if taken and not ctx.params["quiet"]:
            render.tell(f"From {FILE}: {', '.join(taken)}")
        return super().invoke(ctx)


def _is_from_file(ctx: Any, param: Any) -> bool:
    source = ctx.get_parameter_source(param.name)
    return source is not None and source.name == "DEFAULT_MAP"


def _options(command: Any) -> dict[str, Any]:
    """Return a command's options by their keys in the file, which are the flags without their leading dashes."""
    options = [param for param in command.params if param.param_type_name == "option"]
    return {max(param.opts, key=len).removeprefix("--"): param for param in options}


def _by_parameter(command: Any, table: Mapping[str, Any], place: str) -> dict[str, Any]:
    options, defaults = _options(command), {}
    for written, value in table.items():
        key = written.replace("_", "-")
        if key not in options:
            raise UsageError(
                f"{place}: there is no option {written!r}.{_nearest(key, options)} See `rollcall {command.name} -h`."
            )
        if key == "scheduler" or key.endswith("-url"):
            # The file may have come with someone else's data, and must not send a key or work to another machine.
            raise UsageError(f"{place}: {written} names another machine, which this file may not do. Give --{key}.")
        defaults[options[key].name] = _as_typed(options[key], value, f"{place}: {written}")
    return defaults


def _as_typed(option: Any, value: Any, place: str) -> bool | str | list[str]:
    """Return a value as it would be typed after the flag, so that Typer checks it in the same way."""
    if option.is_flag:
        if not isinstance(value, bool):
            raise UsageError(f"{place} cannot be {value!r}. Write true or false, without quotes.")
        return value
    takes_several = option.multiple or option.nargs > 1
    values = value if takes_several and isinstance(value, list) else [value]
    if any(isinstance(each, bool | list | dict) for each in values):
        wanted = 'a list of texts, such as ["a", "b"]' if takes_several else "one text, number or date"
        raise UsageError(f"{place} cannot be {value!r}. Give it {wanted}.")
    return [str(each) for each in values] if takes_several else str(value)


def _nearest(word: str, known: Iterable[str]) -> str:
    return "".join(f" Did you mean {near}?" for near in get_close_matches(word, known, 1))
