"""Bytes in whatever encoding a person's tools chose, as UTF-8."""

from contextlib import suppress

from rollcall_cli.errors import RollcallError, UsageError
from rollcall_cli.files.archives import SourceFile

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_READ = (*_UNICODE, "cp1252", "gb18030")
# A table holds too little prose to tell these apart safely, so a file that seems to be in one is refused.
_REFUSED = ("cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp932", "cp949", "big5hkscs")
_EXCEL_ODDS = 1.2  # Windows-1252 is what Excel usually writes, so it wins a near tie


def decode(file: SourceFile, encoding: str | None = None) -> tuple[bytes, str | None]:
    """The file as UTF-8, and the encoding if it had to be guessed."""
    guessed = None
    if encoding is None:
        encoding = _likeliest(file)
        if encoding in ("ascii", "utf-8") and file.data[-1:].isascii():  # chardet checks all but a last, cut character
            return file.data, None
        guessed = None if encoding in _UNICODE else encoding
    elif not file.data.isascii():
        # One option covers many files. Accents in another encoding are all but never valid UTF-8.
        with suppress(UnicodeError):
            return file.data.decode("utf-8-sig").encode(), None
    try:
        return file.data.decode(encoding).removeprefix("\ufeff").encode(), guessed
    except LookupError:
        raise UsageError(f"--encoding: {encoding!r} is not a known encoding. Write it as cp1250 or utf-8.") from None
    except UnicodeError:
        raise RollcallError(f"{file.name} is not text in the encoding {encoding}. Save it as UTF-8.") from None


def _likeliest(file: SourceFile) -> str:
    import chardet

    data = file.data
    found = chardet.detect_all(
        data, True, max_bytes=len(data) or 1, include_encodings=_READ + _REFUSED, compat_names=False
    )
    best = max(found, key=lambda one: one["confidence"] * (_EXCEL_ODDS if one["encoding"] == "cp1252" else 1))
    if (encoding := best["encoding"] or "utf-8") in _READ:
        return encoding
    # Nothing is in doubt if both give the same text. chardet takes Spanish names for Polish, and so ñ for ń.
    if data.decode(encoding, "replace").replace("ń", "ñ") == data.decode("cp1252", "ignore"):
        return "cp1252"
    raise RollcallError(
        f"{file.name} is not in UTF-8, and its encoding is not certain. It may be {encoding}, or cp1252 if it is "
        "from Excel in western Europe or the Americas. Save it as UTF-8, or give its encoding to `ingest --encoding`."
    )
