"""The arguments that several methods share, and the checks that the command line's parser makes of a flag."""

import datetime as dt
import os
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from functools import cache
from inspect import Parameter, Signature, signature
from io import IOBase
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypedDict, Union, get_args, get_origin

import msgspec

from rollcall_cli import options as opt
from rollcall_cli.api.frames import PathLike, Table
from rollcall_cli.errors import UsageError
from rollcall_cli.models.catalog import Model
from rollcall_cli.papers.documents.options import Language, Pooling
from rollcall_cli.stages.plan import Overrides, plain

_WORDS: dict[Any, str] = {
    str: "text", os.PathLike: "a path", int: "a whole number", float: "a number", dt.date: "a date", tuple: "a pair",
    Sequence: "a list of strings", Iterable: "a list of strings", Mapping: "a dict", Callable: "a function",
    NoneType: "",
}  # fmt: skip


class PaperArguments(TypedDict, total=False):
    """Of every method that runs the chain of stages."""

    chamber: str | None
    train_years: int | None
    select: opt.Selection | None
    text: opt.TextVersion | None
    vectors: PathLike | None
    encoder: PathLike | None
    settings: Overrides | None
    seed: int | None
    device: opt.Device | None


class ChainArguments(PaperArguments, total=False):
    """Also those that `reproduce` takes from the papers."""

    model: str | Model | None
    preset: opt.Preset | None
    information: opt.Information | None
    known: Table | None
    n: float | None
    k: float | None
    without: Sequence[str] | None
    cut: opt.Cut | None


class DocumentArguments(TypedDict, total=False):
    """Of `topics` and `classify`."""

    text_column: str | None
    title_column: str | None
    label_column: str | None
    id_column: str | None
    where: Sequence[str] | Mapping[str, Any] | None
    skip_empty: bool
    language: Language | None
    terms: str | None
    voted: bool
    with_summary: bool
    committees: bool | None
    encoder: PathLike | None
    pooling: Pooling | None
    output: PathLike | None
    preset: opt.Preset | None
    seed: int | None
    device: opt.Device | None
    force: bool


@cache
def spelled_out(method: Callable[..., Any]) -> Signature:
    """Return the signature with its types evaluated, and with `**shared: Unpack[...]` written out in full."""
    parameters = []
    for parameter in signature(method).parameters.values():
        kind = parameter.annotation
        with suppress(NameError):  # imported for the type checker alone
            kind = eval(kind, method.__globals__) if isinstance(kind, str) else kind
        if parameter.kind is parameter.VAR_KEYWORD:
            parameters += [
                Parameter(name, Parameter.KEYWORD_ONLY, default=False if each is bool else None, annotation=each)
                for name, each in get_args(kind)[0].__annotations__.items()
            ]
        else:
            parameters.append(parameter.replace(annotation=kind))
    return signature(method).replace(parameters=parameters)


def checked_call(method: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """Call a method with every argument given a value, and with their types checked."""
    declared, name = spelled_out(method), method.__name__
    if unknown := [key for key in kwargs if key not in declared.parameters]:
        names = list(declared.parameters)[1:]
        near = get_close_matches({"set": "settings", "from_": "source"}.get(unknown[0], unknown[0]), names, 1)
        remedy = f"Did you mean {near[0]}?" if near else f"It has: {', '.join(names)}."
        raise UsageError(f"{name}() has no argument {unknown[0]!r}. {remedy}")
    try:
        call = declared.bind(*args, **kwargs)
    except TypeError as error:
        raise UsageError(f"{name}(): {error}. See help(Project.{name}).") from None
    for key, value in call.arguments.items():
        call.arguments[key] = _checked(key, plain(value), declared.parameters[key].annotation)
    call.apply_defaults()
    return method(*call.args, **call.kwargs)


def kinds_of(kind: Any) -> tuple[Any, ...]:
    return get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)


def _checked(name: str, value: Any, kind: Any) -> Any:
    kinds = kinds_of(kind)
    if not all(each in (int, float, bool, NoneType) or get_origin(each) in (Literal, Annotated) for each in kinds):
        return _fitted(name, value, kinds)
    try:
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError as error:
        choices = [str(choice) for each in kinds if get_origin(each) is Literal for choice in get_args(each)]
        remedy = f"Give {' or '.join(choices)}" if choices else str(error).replace("`", "")
        raise UsageError(f"--{name.replace('_', '-')} cannot be {value!r}. {remedy}.") from None


def _fitted(name: str, value: Any, kinds: tuple[Any, ...]) -> Any:
    """Take what comes out of a frame: a column for a list, a number for an id, a timestamp for a day."""
    classes = {get_origin(each) or each for each in kinds}
    if Mapping in classes and getattr(value, "ndim", None) == 1 and hasattr(value, "to_dict"):
        return value.to_dict()  # a pandas Series
    is_column = isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | IOBase)
    if is_column and not hasattr(value, "columns") and classes & {Sequence, Iterable, tuple}:
        value = [_as_text(plain(cell)) for cell in value]
        value = tuple(value) if tuple in classes else value
    if dt.date in classes and isinstance(value, dt.datetime):
        return value.date()
    if not classes <= _WORDS.keys():
        return value  # a table or a model, which is checked where it is read
    if not classes & {int, os.PathLike} and classes & {str, Sequence, Iterable}:
        value = _as_text(value)
    cells = value if isinstance(value, list | tuple) else ()
    fits = isinstance(value, tuple(classes))
    if not fits or not all(isinstance(cell, str) for cell in cells):
        wanted = " or ".join(word for each, word in _WORDS.items() if each in classes and word)
        given = "a frame" if hasattr(value, "columns") else reprlib.repr(value)
        raise UsageError(f"Give {name} {wanted}, not {given}.")
    # Not by way of Path, which would respell a name to download.
    return os.path.expanduser(value) if os.PathLike in classes and value else value  # noqa: PTH111


def _as_text(value: Any) -> Any:
    return str(value) if type(value) is int else value
