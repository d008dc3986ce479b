"""Bytes to text, whichever way the file was saved."""

from __future__ import annotations

import codecs
import re

from memcli.errors import SourceError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"{\\rtf": "a rich-text document",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
    b"GIF87a": "an image",
    b"GIF89a": "an image",
    b"SQLite format 3\0": "a database",
}
_UTF8 = "utf-8-sig"
_WINDOWS_FALLBACK = "memcli-windows-1252"
_ENCODED_SURROGATE = re.compile(rb"\xed[\xa0-\xbf][\x80-\xbf]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f\ufffd]")
_SAMPLE = 8192


class BinaryFile(SourceError):
    def __init__(self, kind: str = "") -> None:
        what = f"a binary file ({kind})" if kind else "a binary file"
        super().__init__(f"{what}, not text. Save it as Markdown or plain text and add that.")


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    """Bytes that are not UTF-8 are read one by one, so that a file in both encodings comes out right."""
    assert isinstance(error, UnicodeDecodeError)
    if _ENCODED_SURROGATE.match(error.object, error.start):
        return "\ufffd", error.start + 3
    return error.object[error.start : error.start + 1].decode("cp1252", "replace"), error.start + 1


codecs.register_error(_WINDOWS_FALLBACK, _as_windows_1252)


def decoder_for(head: bytes) -> codecs.IncrementalDecoder:
    """A decoder for the file that begins with `head`; raises `BinaryFile` when it is not text."""
    for signature, kind in _SIGNATURES.items():
        if head.startswith(signature):
            raise BinaryFile(kind)
    encoding = _encoding(head[:_SAMPLE])
    errors = _WINDOWS_FALLBACK if encoding == _UTF8 else "replace"
    decoder = codecs.getincrementaldecoder(encoding)
    sample = decoder(errors).decode(head[:_SAMPLE])
    controls = len(_CONTROL.findall(sample))
    if controls > len(sample) / 20 and (controls > 8 or "\0" in sample):
        raise BinaryFile
    return decoder(errors)


def _encoding(sample: bytes) -> str:
    for mark, encoding in _MARKS:
        if sample.startswith(mark):
            return encoding
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    if max(even, odd) > max(2, len(sample) / 16) and min(even, odd) < max(even, odd) / 8:
        return "utf-16-le" if odd > even else "utf-16-be"
    return _UTF8


def decode(data: bytes) -> str:
    return decoder_for(data).decode(data, final=True).lstrip("\ufeff")


def without_surrogates(text: str) -> str:
    """JSON can hold half of a surrogate pair, which no file can be written with."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)
