"""The names of baked files, which must be distinct and legal on every system that they are copied to."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from builder_api.core.keys import bytes_key

# What Windows forbids, our own marks, and bytes that were no text.
_UNFIT = re.compile(r'[\x00-\x1f\x7f-\x9f<>:"/\\|?*%@~\u202a-\u202e\u2066-\u2069\ud800-\udfff]')
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(?:\.|$)", re.IGNORECASE)
_LONGEST = 200  # bytes; the usual limit of 255 must also hold a mark and an ending


class Subject(NamedTuple):
    label: str
    """The script or model, from `media_objects/`."""
    preset: str | None = None

    def __str__(self) -> str:
        return self.label if self.preset is None else f'{self.label} with the preset "{self.preset}"'


def stems(subjects: Sequence[Subject]) -> dict[Subject, str]:
    """Paths without an ending. If some would be one file on Windows or macOS, all of those are marked.

    Were the first to keep the plain name, adding a preset could silently give that name to another object.
    """
    plain = {subject: _stem(subject) for subject in subjects}
    counts = Counter(map(_folded, plain.values()))
    return {it: stem if counts[_folded(stem)] == 1 else stem + _mark(it) for it, stem in plain.items()}


def _stem(subject: Subject) -> str:
    """A model keeps its ending, so that `wolf.py` and `wolf.glb` need not know of each other."""
    *folders, name = subject.label.removesuffix(".py").split("/")
    name = _escaped(name) + ("" if subject.preset is None else f"@{_escaped(subject.preset)}")
    if len(name.encode()) > _LONGEST:
        name = name.encode()[:_LONGEST].decode(errors="ignore") + _mark(subject)
    steps = [*(re.sub(r"[. ]$", _spelt, _escaped(folder)) for folder in folders), name]
    return "/".join(re.sub("^.", _spelt, step) if _DEVICE.match(step) else step for step in steps)


def _escaped(text: str) -> str:
    return _UNFIT.sub(_spelt, text)


def _spelt(letter: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in letter[0].encode(errors="surrogatepass"))


def _folded(stem: str) -> str:
    return unicodedata.normalize("NFD", stem).casefold()


def _mark(subject: Subject) -> str:
    return f"~{bytes_key(ascii(tuple(subject)).encode())[:8]}"
