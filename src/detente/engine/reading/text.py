"""From a file's bytes to lines of text, within limits."""

import codecs
import re
from collections.abc import Iterable

from detente.engine.errors import InputError

MAX_CHARACTERS = 64_000
MAX_LINES = 1_000
MAX_LINE = 2_000
#: UTF-32 is the widest encoding that is read.
MAX_BYTES = 4 * MAX_CHARACTERS

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_TEXT = {
    b"PK\x03\x04": "a zip file, such as a Word or Excel document",
    b"\xd0\xcf\x11\xe0": "an old Word or Excel document",
    b"%PDF": "a PDF",
    b"{\\rtf": "rich text",
    b"\x1f\x8b": "compressed",
}
_SURROGATES = re.compile("[\ud800-\udfff]")


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32, with or without a byte order mark, or else Windows-1252."""
    for signature, what in _NOT_TEXT.items():
        if data.startswith(signature):
            raise InputError(f"This is {what}. Save it as plain text.")
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if encoding is None and data.count(0) > len(data) // 4:
        encoding = "utf-16-be" if data[::2].count(0) > data[1::2].count(0) else "utf-16-le"
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        text = data.decode(encoding or "cp1252", errors="replace")
    if text.rstrip("\0").count("\0") > 2:
        raise InputError("This is not a text file. Save it as plain text.")
    return text.rstrip("\0\x1a")


def lines_of(orders: str | bytes | Iterable[str]) -> list[str]:
    """The lines of a submission, or `InputError` if it is past a limit."""
    if isinstance(orders, bytes):
        if len(orders) > MAX_BYTES:
            raise _too_long()
        text = decode(orders)
    elif isinstance(orders, str):
        text = orders
    else:
        try:
            text = "\n".join(orders)
        except TypeError:
            raise InputError("Orders must be text, or a list of lines of text.") from None
    if len(text) > MAX_CHARACTERS:
        raise _too_long()
    lines = (text if text.isascii() else _SURROGATES.sub("\ufffd", text)).splitlines()
    if len(lines) > MAX_LINES:
        raise InputError(f"A submission may have {MAX_LINES:,} lines, and this has {len(lines):,}. None was read.")
    return lines


def _too_long() -> InputError:
    return InputError(f"A submission may have {MAX_CHARACTERS:,} characters, and this has more. None was read.")
