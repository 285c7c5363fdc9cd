"""`import` inside a script: the curated modules, and script modules that the host serves."""

import importlib
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

from builder_api.core.errors import ScriptError, did_you_mean
from builder_api.sandbox.chance import Chance
from builder_api.sandbox.guards import Module, ScriptModule
from builder_api.sandbox.policy import RETURN, compile_script
from builder_api.sandbox.remembering import remembered
from builder_api.sandbox.script_builtins import NO_FILES, make_builtins
from builder_api.sandbox.script_modules import Modules
from builder_api.sandbox.stand_ins import SCRIPT_MODULE_NAME

_PACKAGE, _EMPTY = "<package>", "<empty>"
_compiled = lru_cache(64)(compile_script)


class MissingFileError(ScriptError):
    pass


class Origin(NamedTuple):
    """A script module's dotted name, which is empty for the script itself, and its file."""

    name: str
    file: str


class Importer:
    def __init__(self, builtins: dict[str, Any], modules: Modules, read_script: Callable[[str], bytes]) -> None:
        self._builtins = builtins
        self._modules = modules
        self.guards, self.chance = modules.guards, modules.chance
        self.read = cache(read_script)  # each read is a question to the host
        self._loaded: dict[str, Module] = {}
        self._finished: dict[Origin, ScriptModule] = {}
        self.running: list[Origin] = []
        """The modules whose top level is being run."""
        self.marked: dict[Origin, list[Callable[..., Any]]] = {}
        """Each module's remembered functions."""
        builtins["__import__"] = self._import

    def run(self, file: str, name: str = "") -> ScriptModule:
        """Run a script or module in fresh globals."""
        code, origin = _compiled(self.read(file), file), Origin(name, file)
        scope = {"__builtins__": self._builtins, "__name__": SCRIPT_MODULE_NAME, "__doc__": None}
        module = self._loaded[name] = ScriptModule(name, scope | {_PACKAGE: file.split("/")[:-1]})
        self.running.append(origin)
        self.marked.pop(origin, None)
        try:
            exec(code, vars(module))
        except BaseException:
            del self._loaded[name]
            raise
        finally:
            self.running.pop()
        self._finished[origin] = module
        return module

    def load(self, origin: Origin) -> Module:
        """A module that another importer has run."""
        if origin.name:
            return self._find(origin.name.split("."))
        return self._finished.get(origin) or self.run(origin.file)

    def origin_of(self, kind: type) -> Origin | None:
        """The module that defines a class at its top level."""
        return next((it for it, module in self._finished.items() if vars(module).get(kind.__name__) is kind), None)

    def sibling(self, origin: Origin, read_script: Callable[[str], bytes], write: Callable[[str], None]) -> "Importer":
        """One that has run nothing yet."""
        builtins = make_builtins(self.guards, write) | {RETURN: lambda value, _line: value}
        return Importer(builtins, Modules(self.guards, Chance(origin.file)), read_script)

    def write(self, text: str) -> None:
        self._builtins["print"](text, end="")

    def rebind(self, replacements: Mapping[int, object]) -> None:
        """In every script module, replace the globals that have these ids."""
        for module in self._loaded.values():
            if type(module) is ScriptModule:
                scope = vars(module)
                scope.update({name: replacements[id(it)] for name, it in scope.items() if id(it) in replacements})

    def _import(
        self, name: str, scope: dict[str, Any], _locals: object, wanted: Sequence[str] | None, level: int
    ) -> Module | None:
        if isinstance(wanted, list):  # from C code, such as numpy's; it then looks in sys.modules itself
            importlib.import_module(name)
            return None
        steps = name.split(".") if name else []
        if level:
            package = scope[_PACKAGE]
            if level - 1 > len(package):
                raise ImportError("This relative import reaches outside media_objects/.")
            steps = package[: len(package) - level + 1] + steps
        module = self._find(steps)
        if not wanted or "*" in wanted:
            self._require(module, steps)
        for member in wanted or ():
            if member != "*" and (not steps or member not in vars(module)):
                self._require(self._find([*steps, member]), [*steps, member])
        return module if wanted else self._find(steps[:1])

    def _find(self, steps: list[str]) -> Module:
        """The module with this dotted name. A mere folder, or nothing at all, gives one marked as empty."""
        name = ".".join(steps)
        if not steps:
            return self._loaded.setdefault(".", ScriptModule(".", {_EMPTY: True}))
        parent = self._find(steps[:-1])
        if name not in self._loaded:
            if type(parent) is Module:
                found = vars(parent).get(steps[-1])
                return found if type(found) is Module else Module(name, {_EMPTY: True})
            self._loaded[name] = self._modules.make(name) or self._from_file(steps)
            if name == "builder_api":
                vars(self._loaded[name])["remembered"] = partial(remembered, self)
        if _EMPTY not in vars(module := self._loaded[name]):
            for depth in range(len(steps), 0, -1):  # a folder exists for scripts once a module in it does
                child, holder = (self._loaded.get(".".join(steps[:end]) or ".") for end in (depth, depth - 1))
                vars(holder).setdefault(steps[depth - 1], child)
        return module

    def _from_file(self, steps: list[str]) -> ScriptModule:
        for file in ("/".join(steps) + ".py", "/".join(steps) + "/__init__.py"):
            try:
                self.read(file)
            except MissingFileError:
                continue
            return self.run(file, ".".join(steps))
        return ScriptModule(".".join(steps), {_EMPTY: True})

    def _require(self, module: Module, steps: list[str]) -> None:
        if _EMPTY not in vars(module):
            return
        owner, member = ".".join(steps[:-1]), steps[-1] if steps else ""
        if _EMPTY not in vars(parent := self._find(steps[:-1])):
            hint = did_you_mean(member, (name for name in vars(parent) if name[0] not in "_<"))
            if type(parent) is Module and member.startswith(("load", "save")):
                hint = f" {NO_FILES}"
            raise ImportError(f'{owner} has no "{member}"{" in scripts" * (type(parent) is Module)}.{hint}')
        if steps and (instead := self._modules.why_not(steps[0])):
            raise ImportError(f'Scripts cannot import "{steps[0]}". {instead}')
        if steps and _EMPTY not in vars(top := self._find(steps[:1])) and type(top) is Module:
            raise ImportError(f'Scripts cannot import "{".".join(steps)}".')
        places = " or ".join("/".join(steps[:end]) + ".py" for end in (len(steps), len(steps) - 1) if end > 0)
        raise ModuleNotFoundError(f'There is no module "{".".join(steps)}": media_objects/ has no {places}.')
