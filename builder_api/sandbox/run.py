"""One run of a script, in fresh globals, to read its outline or to build one part."""

import inspect
import sys
import traceback
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, Protocol

from builder_api.core import arguments, limits
from builder_api.core.errors import ScriptError, TraceLine, describe
from builder_api.sandbox import policy, wire
from builder_api.sandbox.chance import Chance
from builder_api.sandbox.failures import failure_from, line_in, script_lines
from builder_api.sandbox.guards import Guards, Module
from builder_api.sandbox.importer import Importer
from builder_api.sandbox.messages import Done, Job
from builder_api.sandbox.script_builtins import make_builtins
from builder_api.sandbox.script_modules import Modules
from builder_api.script import files, parts, rolling
from builder_api.script.forms import form_of
from builder_api.script.outline import Outline
from builder_api.script.params import Params, morph_folders_of, parameters_of, recording


class Host(files.FileService, Protocol):
    def read_script(self, name: str) -> bytes: ...
    def part(self, name: str) -> Any: ...
    def interruptible(self, work: Callable[[], Any]) -> Any: ...


class Run:
    def __init__(self, job: Job, host: Host) -> None:
        self._job = job
        self._host = host
        self._guards = Guards()
        self._reads: set[str] = set()
        self._printed = bytearray()
        self._blame: list[TraceLine] = []
        self._p: Params | None = None

    def finish(self) -> tuple[Done, wire.Chunks]:
        done, payload = Done(), ()
        with warnings.catch_warnings(action="always"), files.serving(self._host):
            warnings.showwarning = self._warn
            try:
                done.form, payload = self._host.interruptible(self._build)
            except BaseException as error:
                done.spent = isinstance(error, MemoryError)
                done.failure = failure_from(error, self._guards, self._blame)
        done.source = tuple(self._blame)
        done.reads = tuple(sorted(self._reads))
        done.printed = self._printed[-limits.PRINTED_BYTES :].decode(errors="ignore")
        return done, payload

    def _build(self) -> tuple[Any, wire.Chunks]:
        job = self._job
        builtins = make_builtins(self._guards, self._print) | {policy.RETURN: self._returning}
        chance = Chance(job.script)
        importer = Importer(builtins, Modules(self._guards, chance), self._host.read_script)
        scope = vars(importer.run(job.script))
        params = scope.get("Params", Params)
        if not (isinstance(params, type) and issubclass(params, Params)):
            raise ScriptError("Params must be declared as class Params(b.Params).")
        functions = {name: scope[name] for name in parts.PARTS if callable(scope.get(name))}
        if job.part == parts.OUTLINE:
            for name in parts.PARTS:
                if name in scope and name not in functions and not isinstance(scope[name], Module):
                    self._print(
                        f'{job.script}: warning: "{name}" is not a function, so it is no part. Write def {name}():\n'
                    )
            docstring = inspect.cleandoc(arguments.text(scope["__doc__"] or "", "The docstring"))
            return None, wire.pack(
                Outline(parameters_of(params), tuple(functions), docstring, morph_folders_of(params))
            )
        if job.part == rolling.ROLL and job.roll:
            randomize = partial(self._randomize, scope.get(rolling.RANDOMIZE), chance)
            return None, wire.pack(rolling.rolled(parameters_of(params), job.values, job.roll, randomize))

        self._printed.clear()  # what the top level prints belongs to the outline
        self._p = recording(params, job.values, self._reads)
        function = functions[job.part]
        importer.rebind(
            {id(other): self._shared(name, other) for name, other in functions.items() if other is not function}
        )
        chance.start_part(job.part)
        self._start_blame(function)
        returned = function(self._p) if _takes_p(function, job.part) else function()
        built = parts.accept(job.part, returned)
        return form_of(job.part, returned, built), wire.pack(built)

    def _randomize(self, function: object, chance: Chance, roll: rolling.Roll, seed: int) -> None:
        if function is None or isinstance(function, Module):
            return
        self._start_blame(function)
        if not callable(function) or not _accepts(function, 1):
            raise ScriptError("randomize must be a function of one argument: def randomize(roll: b.Roll) -> None.")
        chance.start_part(f"{rolling.ROLL} {seed}")
        if (returned := function(roll)) is not None:
            raise ScriptError(f"randomize returned {describe(returned)}. Give values with roll.set(Params.NAME, ...).")

    def _start_blame(self, function: Any) -> None:
        if self._guards.owns(function) and (code := getattr(inspect.unwrap(function), "__code__", None)):
            self._blame = [line_in(code)]

    def _shared(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        """Called with this run's `p`, another part comes from the library. With anything else it is a function."""

        def call(*args: Any, **kwargs: Any) -> Any:
            given = [*args, *kwargs.values()]
            if (len(given) == 1 and given[0] is self._p) if _takes_p(function, name) else not given:
                return self._host.part(name)
            return function(*args, **kwargs)

        return call

    def _returning(self, value: Any, line: int) -> Any:
        self._blame = [line_in(sys._getframe(1).f_code, line)]
        return value

    def _print(self, text: str) -> None:
        self._printed += text[-limits.PRINTED_BYTES :].encode(errors="replace")
        if len(self._printed) > 2 * limits.PRINTED_BYTES:
            del self._printed[: -limits.PRINTED_BYTES]

    def _warn(self, message: object, *_: object, **__: object) -> None:
        """At the script's own line, however deep inside numpy the warning arose."""
        lines = script_lines(traceback.walk_stack(sys._getframe()))
        place = f"{lines[0].file}:{lines[0].line}: " if lines else ""
        if (text := f"{place}warning: {message}\n").encode() not in self._printed:
            self._print(text)


def _accepts(function: Callable[..., Any], count: int) -> bool:
    try:
        inspect.signature(function).bind(*[None] * count)
    except TypeError:
        return False
    return True


def _takes_p(function: Callable[..., Any], part: str) -> bool:
    if (takes := _accepts(function, 1)) or _accepts(function, 0):
        return takes
    taken = ", ".join(inspect.signature(function).parameters)
    raise ScriptError(f"{part} must take p or nothing, not {describe(taken)}.")
