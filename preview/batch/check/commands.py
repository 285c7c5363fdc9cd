"""The command line that shows a finding."""

import os
import re
import shlex
from collections.abc import Iterator

from builder_api.core.parameters import spell
from preview.batch.check.findings import Finding, Options
from preview.batch.check.targets import Target

# For each kind of finding, the options without which it might not show.
_OPTIONS = {
    "triangles": ["max_triangles"],
    "texture-memory": ["max_texture_mb"],
    "build-time": ["max_seconds"],
    "timeout": ["timeout"],
    "randomize": ["seed", "timeout"],
}


def command(target: Target, finding: Finding, options: Options) -> str:
    """Empty if no one set of values shows it."""
    if finding.fault.kind == "unused":
        return ""
    return " ".join(map(_quoted_for_windows if os.name == "nt" else _quoted, _words(target, finding, options)))


def _words(target: Target, finding: Finding, options: Options) -> Iterator[str]:
    kind = finding.fault.kind
    is_plain = kind in ("error", "nan", "reference") and finding.fault.part != "sprite"
    path = target.path
    if not (
        target.is_named or any(map(path.resolve().is_relative_to, (target.root.resolve(), target.scripts.resolve())))
    ):
        is_plain, path = False, path.parent  # a link that leads outside is followed if it is named
    yield from ("mobs", "info" if is_plain else "check", _path(path))
    if target.media:
        yield from ("--media", _path(target.media))
    for name, value in (finding.settings or {}).items():
        yield from ("--set", f"{name}={spell(value)}")
    if not is_plain:
        yield "--once"
    for option in _OPTIONS.get(kind, ()):
        if (value := getattr(options, option)) != getattr(Options(), option):
            yield from ("--" + option.replace("_", "-"), spell(value))


def _path(path: os.PathLike[str]) -> str:
    """One that begins with a dash would be taken for an option."""
    return os.curdir + os.sep + written if (written := os.fspath(path)).startswith("-") else written


def _quoted(word: str) -> str:
    """What cannot be printed is spelt out, in the $'...' of bash and zsh."""
    if word.isprintable():
        return shlex.quote(word)
    spelt = (chr(byte) if 32 <= byte < 127 and byte not in b"'\\" else f"\\x{byte:02x}" for byte in os.fsencode(word))
    return f"$'{''.join(spelt)}'"


def _quoted_for_windows(word: str) -> str:
    return word if re.fullmatch(r"[\w.:=/\\-]+", word) else '"' + re.sub(r'(\\*)("|$)', r"\1\1\2\2", word) + '"'
