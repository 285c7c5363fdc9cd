"""Writing values into a script as its defaults. Nothing but those literals changes."""

import ast
import io
import tokenize
import warnings
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import NamedTuple

from builder_api.core.color import rgba
from builder_api.core.errors import ScriptError
from builder_api.core.overwrite import overwrite, require_writable
from builder_api.core.parameters import Parameter, Value, spell
from builder_api.library import MediaLibrary
from preview.model.declarations import Declarations, UnclearError

_EXPRESSION = "Its default is an expression, not a plain value."


class Rewrite(NamedTuple):
    path: Path
    old: bytes
    new: bytes
    written: list[tuple[Parameter, Value]]
    skipped: list[tuple[Parameter, str]]
    """With the reason."""

    def check(self) -> None:
        """Raises ScriptError or OSError if it may not be written."""
        if self.path.read_bytes() != self.old:
            raise _outdated(self.path)
        require_writable(self.path)

    def write(self) -> None:
        self.check()
        overwrite(self.path, self.new)


class _Edit(NamedTuple):
    start: int
    end: int
    text: bytes


def plan_rewrite(
    library: MediaLibrary, script: str, parameters: Sequence[Parameter], values: Mapping[str, Value]
) -> Rewrite:
    """`parameters` are those that the user sees. Raises ScriptError, BuildError or OSError."""
    path = library.path_of(script)
    assert path
    old = path.read_bytes()
    if repr(library.outline(script).parameters) != repr(tuple(parameters)) or path.read_bytes() != old:
        raise _outdated(path)
    return rewritten(path, old, parameters, values)


def rewritten(path: Path, old: bytes, parameters: Sequence[Parameter], values: Mapping[str, Value]) -> Rewrite:
    source = _Source(old)
    declarations, edits, written, skipped = Declarations(source.tree), [], [], []
    for parameter in parameters:
        if repr(value := values.get(parameter.name, parameter.default)) != repr(parameter.default):
            try:
                edits += source.edits(declarations.call_for(parameter), parameter, value)
                written.append((parameter, value))
            except UnclearError as reason:
                skipped.append((parameter, str(reason)))
    return Rewrite(path, old, source.edited(edits), written, skipped)


def _outdated(path: Path) -> ScriptError:
    return ScriptError(f"{path.name} has changed since it was read. Look at the result, and try again.")


class _Source:
    """Places are offsets into the text as UTF-8, which is what `ast` counts in."""

    def __init__(self, data: bytes) -> None:
        self._encoding = tokenize.detect_encoding(io.BytesIO(data.replace(b"\r", b"\n")).readline)[0]
        self._text = data.decode(self._encoding).encode()
        self._starts = [0, *accumulate(map(len, self._text.splitlines(keepends=True)))]
        with warnings.catch_warnings(action="ignore"):
            self.tree = ast.parse(data)

    def edited(self, edits: Sequence[_Edit]) -> bytes:
        text = self._text
        for start, end, new in sorted(edits, reverse=True):
            text = text[:start] + new + text[end:]
        return text.decode().encode(self._encoding, "backslashreplace")  # only a new string can need that

    def edits(self, call: ast.Call, parameter: Parameter, value: Value) -> list[_Edit]:
        if parameter.type == "choice":
            return self._to_front(call, parameter, value)
        given = next(iter(call.args), None) or next((it.value for it in call.keywords if it.arg == "default"), None)
        if given is None:
            if any(it.arg is None for it in call.keywords):
                raise UnclearError("Its default may be among the arguments after **.")
            place = self._span(call.keywords[0])[0] if call.keywords else self._span(call)[1] - 1
            return [_Edit(place, place, _literal(value, None, "").encode() + b", " * bool(call.keywords))]
        try:
            old = ast.literal_eval(given)
        except (ValueError, TypeError):
            raise UnclearError(_EXPRESSION) from None
        if repr(parameter.accept(old)) != repr(parameter.default):
            raise UnclearError("Something else in the script decides its default.")
        start, end = self._span(given)
        return [_Edit(start, end, _literal(value, old, self._text[start:end].decode()).encode())]

    def _to_front(self, call: ast.Call, parameter: Parameter, value: Value) -> list[_Edit]:
        """A choice's default is its first option. The others keep their order."""
        if len(call.args) != len(parameter.options) or any(isinstance(it, ast.Starred) for it in call.args):
            raise UnclearError("Its options are not listed one by one.")
        count = list(map(spell, parameter.options)).index(spell(value)) + 1
        spans = [*map(self._span, call.args), *map(self._span, call.keywords), (self._span(call)[1], 0)]
        if any(b"#" in self._text[before[1] : after[0]] for before, after in pairwise(spans[: count + 1])):
            raise UnclearError("Its options have comments, which would end up beside the wrong ones.")
        texts = [self._text[start:end] for start, end in spans[:count]]
        return [_Edit(*span, text) for span, text in zip(spans, [texts[-1], *texts[:-1]], strict=False)]

    def _span(self, node: ast.expr | ast.keyword) -> tuple[int, int]:
        assert node.end_lineno and node.end_col_offset is not None
        return self._starts[node.lineno - 1] + node.col_offset, self._starts[node.end_lineno - 1] + node.end_col_offset


def _literal(value: Value, old: object, written: str) -> str:
    """In the manner of the one that it replaces."""
    if isinstance(value, bool):
        return str(value)
    if not isinstance(value, str):
        return repr(value) if isinstance(old, float) else spell(value)
    if isinstance(old, tuple | list):
        channels = rgba(value)[: 4 if len(old) == 4 or rgba(value)[3] < 1 else 3]
        inside = ", ".join(spell(round(channel, 3)) for channel in channels)
        return f"[{inside}]" if isinstance(old, list) else f"({inside})"
    quote = "'" if written.endswith("'") else '"'
    return quote + "".join("\\" + it if it == quote else repr(it)[1:-1] for it in value) + quote
