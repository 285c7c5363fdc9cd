"""Finding the scripts and bare models of a media root. No script is run, and files with syntax errors count too."""

import ast
import os
import posixpath
import re
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from builder_api.core import limits
from builder_api.core.errors import did_you_mean
from builder_api.formats import MODEL_SUFFIXES
from builder_api.library.files import SCRIPTS_FOLDER, absolute
from builder_api.script.parts import PARTS

_NAMES = r"(\((?:#.*|[^()#])*+\)|[^\n;#]*)"
_IMPORT = re.compile(rf"[\n;:][ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import\b[ \t]*{_NAMES}")
_FUNCTION = re.compile(r"\ndef[ \t]+(\w+)[ \t]*\(\s*(?:(\w+)[^,)=]*,?\s*)?\)")
_PARAMS = re.compile(r"\n(?:class[ \t]+Params\b|Params[ \t]*=)")
_ASSIGNED = re.compile(r"\n(\w+)[ \t]*=")
_READING = os.O_RDONLY | getattr(os, "O_BINARY", 0) | getattr(os, "O_NONBLOCK", 0)  # a pipe would never open


class Entry(NamedTuple):
    name: str
    """What the library calls it: a script's path from the scripts' folder, a model's from the media root."""
    label: str
    """Its path from the scripts' folder, to show."""
    path: Path
    is_model: bool


def scripts_folder(root: Path) -> Path:
    usual = absolute(root) / SCRIPTS_FOLDER
    return usual if usual.is_dir() else usual.parent


def find_entries(
    root: Path, scripts: Path | None = None, *, on_error: Callable[[OSError], None] = lambda _: None
) -> list[Entry]:
    """All under the scripts' folder but its modules, by label. `on_error` hears of folders that cannot be listed."""
    root, folder = absolute(root), absolute(scripts) if scripts else scripts_folder(root)
    labels = sorted(_walk(folder, on_error), key=lambda label: (label.casefold(), label))
    texts = {label: _text(f"{folder}/{label}") for label in labels if label.endswith(".py")}
    modules = _modules(texts)
    # A model is served from the root, so one outside it has no name.
    prefix = folder.relative_to(root).as_posix() if folder.is_relative_to(root) else None
    return [
        Entry(label, label, folder / label, False)
        if label in texts
        else Entry(posixpath.normpath(f"{prefix}/{label}"), label, folder / label, True)
        for label in labels
        if label not in modules and (label in texts or prefix)
    ]


def _walk(top: Path, on_error: Callable[[OSError], None]) -> Iterator[str]:
    """Each folder is visited once. Links come last, so that it goes by its own name."""
    waiting = deque([(str(top), "")])
    seen = {str(above) for above in Path(os.path.realpath(top)).parents}
    while waiting:
        folder, prefix = waiting.popleft()
        if (real := os.path.realpath(folder)) in seen:
            continue
        seen.add(real)
        try:
            with os.scandir(folder) as listing:
                found = sorted(listing, key=lambda item: item.name)
        except OSError as error:
            on_error(error)
            continue
        for item in found:
            if item.name.startswith(".") or item.name in ("__pycache__", "node_modules"):
                continue
            is_link = item.is_symlink()
            if Path(item.path).is_dir() if is_link else item.is_dir():
                if not Path(item.path, "pyvenv.cfg").exists():
                    (waiting.append if is_link else waiting.appendleft)((item.path, f"{prefix}{item.name}/"))
            elif item.name.endswith(".py") or item.name.lower().endswith(MODEL_SUFFIXES):
                yield prefix + item.name


def _text(path: str) -> str:
    """With a line end before every line. What cannot be read counts as empty here: building it tells why."""
    try:
        handle = os.open(path, _READING)
        try:
            data = os.read(handle, min(os.fstat(handle).st_size, limits.SCRIPT.most))
        finally:
            os.close(handle)
    except OSError:
        return ""
    return "\n" + data.decode("utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n").replace("\\\n", " ")


def _modules(texts: dict[str, str]) -> set[str]:
    """Files that could not stand alone, and are imported or lie among nothing but such modules."""
    imported = {file for label, text in texts.items() for file in _imported_by(label, text) if file != label}
    imported.update(label for label in texts if posixpath.basename(label) == "__init__.py")
    modules = {label for label in imported & texts.keys() if not _stands_alone(texts[label])}
    others: dict[str, list[str]] = {posixpath.dirname(label): [] for label in modules if "/" in label}
    for label in texts.keys() - modules:
        others.get(posixpath.dirname(label), []).append(label)
    for labels in others.values():
        if all(_is_helper(texts[label]) for label in labels):
            modules.update(labels)
    return modules


def _imports(text: str) -> Iterator[tuple[str, list[str]]]:
    """What follows `from`, if anything, and the words of each item after `import`."""
    end = text.find("\ndef ", max(text.rfind("import"), 0))  # searching the rest would take most of a listing's time
    for line in _IMPORT.finditer(text, 0, len(text) if end < 0 else end):
        for item in re.sub(r"#.*|[()]", "", line[2]).split(","):
            if words := item.split():
                yield line[1] or "", words


def _imported_by(label: str, text: str) -> Iterator[str]:
    for source, words in _imports(text):
        level = len(source) - len(source.lstrip("."))
        steps = label.split("/")[:-level] if level else []
        steps += filter(None, f"{source}.{words[0]}".split("."))
        if steps and steps[0] != "builder_api":
            yield from ("/".join(steps[:end]) + ".py" for end in range(1, len(steps) + 1))


def _stands_alone(text: str) -> bool:
    """Whether it has a part that works with no more than its own Params. A helper may be called `mesh` too."""
    bound = {*_ASSIGNED.findall(text), *(words[-1] for source, words in _imports(text) if source)}
    functions = _FUNCTION.findall(text)
    if "Params" in bound or _PARAMS.search(text):
        return not bound.isdisjoint(PARTS) or any(_is_like_a_part(name, argument) for name, argument in functions)
    ignores_p = not re.search(r"\bp\.|[(,] ?p ?[,)](?! ?(?::|->))", text)
    return any(name in PARTS and (not argument or (argument == "p" and ignores_p)) for name, argument in functions)


def _is_like_a_part(name: str, argument: str) -> bool:
    is_misspelt = any(abs(len(name) - len(part)) < 3 and did_you_mean(name, [part]) for part in PARTS)
    return name in PARTS or (argument in ("", "p") and is_misspelt)


def _is_helper(text: str) -> bool:
    """Whether a file that nothing imports yet has definitions, but no sign of being meant as a script."""
    if _PARAMS.search(text) or any("Params" in words or words[-1] in (*PARTS, "*") for _, words in _imports(text)):
        return False
    if any(argument == "p" or _is_like_a_part(name, argument) for name, argument in _FUNCTION.findall(text)):
        return False
    try:
        statements = ast.parse(text).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return any(isinstance(it, ast.FunctionDef | ast.ClassDef | ast.Assign | ast.AnnAssign) for it in statements)
