"""Checking the arguments of a call from Python, as Typer checks the flags of a call from the shell.

A wrong argument raises `UsageError` before any work. What comes out of a frame is accepted for the plain value: a numpy
number for a number, a column for a list, a number for an id and a timestamp for a day.
"""

import datetime as dt
import os
import reprlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from inspect import BoundArguments, Signature
from io import IOBase
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec

from rollcall_cli.errors import UsageError
from rollcall_cli.stages.plan import plain

# What an error calls each type. An argument that may be of another type is checked where it is read.
_TYPE_NAMES: dict[Any, str] = {
    str: "text", os.PathLike: "a path", int: "a whole number", float: "a number", dt.date: "a date", tuple: "a pair",
    Sequence: "a list of strings", Iterable: "a list of strings", Mapping: "a dict", Callable: "a function",
    NoneType: "",
}  # fmt: skip
# The flags --set and --from have other names in Python, where `set` is a type and `from` a keyword.
_RENAMED = {"set": "settings", "from_": "source"}


def checked_arguments(
    method: str, declared: Signature, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> BoundArguments:
    if unknown := [name for name in kwargs if name not in declared.parameters]:
        names = [name for name in declared.parameters if name != "self"]
        near = get_close_matches(_RENAMED.get(unknown[0], unknown[0]), names, 1)
        remedy = f"Did you mean {near[0]}?" if near else f"It has: {', '.join(names)}."
        raise UsageError(f"{method}() has no argument {unknown[0]!r}. {remedy}")
    try:
        call = declared.bind(*args, **kwargs)
    except TypeError as error:
        raise UsageError(f"{method}(): {error}. See help(Project.{method}).") from None
    for name, value in call.arguments.items():
        annotation = declared.parameters[name].annotation
        types = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)
        if all(each in (int, float, bool, NoneType) or get_origin(each) in (Literal, Annotated) for each in types):
            call.arguments[name] = _number_or_choice(name, plain(value), annotation, types)
        else:
            call.arguments[name] = _text_or_collection(name, plain(value), {get_origin(each) or each for each in types})
    return call


def either(one: Any, other: Any, name: str) -> Any:
    """Return the value of an argument that has two names."""
    if one is not None and other is not None:
        raise UsageError(f"The {name} argument is given in two ways. Keep one.")
    return other if one is None else one


def _number_or_choice(name: str, value: Any, annotation: Any, types: tuple[Any, ...]) -> Any:
    try:
        return msgspec.convert(value, annotation, strict=False)
    except msgspec.ValidationError as error:
        choices = [str(choice) for each in types if get_origin(each) is Literal for choice in get_args(each)]
        remedy = f"Give {' or '.join(choices)}" if choices else str(error).replace("`", "")
        if name == "device":
            remedy = "Give auto, cpu, cuda, mps, or cuda:N for one of several GPUs"
        raise UsageError(f"--{name.replace('_', '-')} cannot be {value!r}. {remedy}.") from None


def _text_or_collection(name: str, value: Any, classes: set[Any]) -> Any:
    if Mapping in classes and getattr(value, "ndim", None) == 1 and hasattr(value, "to_dict"):
        return value.to_dict()  # This is a pandas Series.
    is_column = isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | IOBase)
    if is_column and not hasattr(value, "columns") and classes & {Sequence, Iterable, tuple}:
        value = [_id_as_text(plain(cell)) for cell in value]
        value = tuple(value) if tuple in classes else value
    if dt.date in classes and isinstance(value, dt.datetime):
        return value.date()
    if not classes <= _TYPE_NAMES.keys():
        return value
    if not classes & {int, os.PathLike} and classes & {str, Sequence, Iterable}:
        value = _id_as_text(value)
    cells = value if isinstance(value, list | tuple) else ()
    if not isinstance(value, tuple(classes)) or not all(isinstance(cell, str) for cell in cells):
        wanted = " or ".join(word for each, word in _TYPE_NAMES.items() if each in classes and word)
        given = "a frame" if hasattr(value, "columns") else reprlib.repr(value)
        raise UsageError(f"Give {name} {wanted}, not {given}.")
    # The value may be the name of a model to download, which `Path` would respell on Windows.
    return os.path.expanduser(value) if isinstance(value, str | os.PathLike) and os.PathLike in classes else value  # noqa: PTH111


def _id_as_text(value: Any) -> Any:
    return str(value) if type(value) is int else value
