"""The parts of one script at one set of values: from the cache, from a worker, or by default."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any

from msgspec import structs

from builder_api.core import arguments
from builder_api.core.errors import BuildError, TraceLine
from builder_api.core.parameters import Complaint, Value, resolve
from builder_api.library import part_cache
from builder_api.library.files import FileName, FileView
from builder_api.library.kernel_supply import KernelSupply
from builder_api.library.pool import Pool
from builder_api.library.result import Record, Result, Shape
from builder_api.playback import references
from builder_api.sandbox import wire
from builder_api.sandbox.messages import Done, Failure, Job, NeedFile, NeedKernel, NeedPart, Ready, Supply
from builder_api.sandbox.process import ChildGoneError, ChildProcess
from builder_api.script.outline import Outline
from builder_api.script.parts import OUTLINE, PARTS, RENDERED, drawn_from
from builder_api.script.rolling import ROLL, RollOrder
from builder_api.values.picture_settings import PictureSettings

_MOST_FILES, _MOST_MISTAKES = 10_000, 20
_MOST_PREPARING = 300  # seconds that a round of builds may spend on kernels, free of charge


class CancelledError(Exception):
    """Newer input has made this build pointless."""


@dataclass(frozen=True)
class Workshop:
    """What all of a library's builds share."""

    workers: Pool
    renderers: Pool
    kernels: KernelSupply
    cache: part_cache.PartCache | None
    timeout: float


@dataclass
class _Build:
    """One part on its way."""

    part: str
    files: dict[FileName, None]
    names: set[str] = field(default_factory=set)
    made_from: set[str] = field(default_factory=set)
    may_retry: bool = True
    """Until the child has answered: it may have died while it was idle, through no fault of this script."""
    started: float = field(default_factory=time.monotonic)
    """Moved on by the time spent on anything but this part."""
    progress: float = 0.0
    """Its age when the render process last finished a frame."""

    @property
    def seconds(self) -> float:
        return time.monotonic() - self.started


class Builder:
    """`earlier` results are used again if they still hold. `is_unwanted` is asked with a build's part and age."""

    def __init__(
        self,
        workshop: Workshop,
        script: str,
        view: FileView,
        *,
        earlier: Mapping[str, Result] | None = None,
        use_cache: bool = True,
        on_start: Callable[[str], None] = lambda _: None,
        on_preparing: Callable[[bool], None] = lambda _: None,
        is_unwanted: Callable[[str, float], bool] = lambda *_: False,
    ) -> None:
        self._shop, self._script, self._view = workshop, arguments.text(script, "A script's name"), view
        self._earlier, self._use_cache = earlier or {}, use_cache
        self._on_start, self._on_preparing, self._is_unwanted = on_start, on_preparing, is_unwanted
        self._preparing_until, self._preparing_left = 0.0, float(_MOST_PREPARING)
        self._stack: list[_Build] = []
        self._worker: ChildProcess | None = None
        self._stopped: str | None = None  # "cancelled", or the part that ran out of time
        self._roll: RollOrder | None = None
        self.values: dict[str, Value] = {}
        self.results: dict[str, Result] = {}
        self.built: set[str] = set()

    @property
    def outline(self) -> Outline:
        return self.value(OUTLINE)  # type: ignore[no-any-return]

    def set_appearance(self, appearance: Mapping[str, object]) -> list[Complaint]:
        self.values, complaints = resolve(self.outline.parameters, appearance)
        return complaints

    def finished(self, part: str) -> Result:
        """A part as clients get it, with an icon or a sprite drawn if the script only gave settings."""
        result = self.get(part)
        return self.get(part + RENDERED) if isinstance(result.value, PictureSettings) else result

    def roll(self, order: RollOrder) -> list[dict[str, Value]]:
        self._roll = order
        return [resolve(self.outline.parameters, rolled)[0] for rolled in self.value(ROLL)]

    def mistakes(self, parts: Iterable[str]) -> tuple[BuildError, ...]:
        """What is wrong between these parts, each blamed on the line that returned it."""
        built = {part: self.results[part].value for part in parts if not self.get(part).error}
        found = references.mistakes(built)[:_MOST_MISTAKES]
        return tuple(
            self._error(part, Failure(message, self.results[part].record.source), "") for part, message in found
        )

    def inputs(self, results: Iterable[Result]) -> dict[FileName, str]:
        return {file: self._view.read(file).key for result in results for file in result.record.shape.files}

    def was_built(self, part: str) -> bool:
        """Whether no cache had it."""
        return not self.built.isdisjoint((part, part + RENDERED))

    def value(self, part: str) -> Any:
        result = self.get(part)
        if result.error:
            raise result.error.with_traceback(None)
        return result.value

    def get(self, part: str) -> Result:
        if part not in self.results:
            self.results[part] = self._look_up(part) or self._build(part)
        result = self.results[part]
        if self._stack:  # the caller inherits all that this part read
            caller = self._stack[-1]
            caller.names.update(result.record.shape.names)
            caller.files.update(dict.fromkeys(result.record.shape.files))
            caller.made_from.update((part, *result.record.made_from))
        return result

    def _look_up(self, part: str) -> Result | None:
        if (result := self._earlier.get(part)) and result.holds_for(self.values, self._view):
            return result
        cache = self._shop.cache
        return cache.find(self._script, part, self.values, self._view) if cache and self._use_cache else None

    def _build(self, part: str) -> Result:
        outline = None if part == OUTLINE else self.outline
        build = _Build(part, {("script", self._script): None})
        if outline:  # which parts a script has may depend on its modules
            build.files.update(dict.fromkeys(self.results[OUTLINE].record.shape.files))
        self.built.add(part)
        self._on_start(part.partition(",")[0])
        with self._not_counted():
            self._stack.append(build)
            try:
                done, payload = self._make(build, outline)
            finally:
                self._stack.pop()
        if self._stopped == "cancelled":
            raise CancelledError
        shape = Shape(tuple(sorted(build.names.union(done.reads) & self.values.keys())), tuple(build.files))
        made_from = tuple(sorted(build.made_from - {OUTLINE}))
        inputs = shape.key(self.values, self._view)
        record = Record(
            shape, inputs, build.seconds, done.printed, made_from, done.form, done.source, done.processor_seconds
        )
        failure = done.failure
        if self._stopped:
            message = f"The build took more than its limit of {self._shop.timeout:g} s. Is there an endless loop?"
            failure = Failure(message, failure.trace if failure else ())
        if not self._stack:
            self._stopped = None
        try:
            result = None if failure else part_cache.load(part, record, payload)
        except ValueError as error:
            failure, result = Failure(f"{part} gave a value that cannot be used: {error}"), None
        if result is None:
            assert failure
            return Result(record, error=self._error(part, failure, done.printed))
        if self._shop.cache and part != ROLL:
            self._shop.cache.keep(self._script, part, self._view, result)
        return result

    def _make(self, build: _Build, outline: Outline | None) -> tuple[Done, bytes]:
        try:
            if build.part.endswith(RENDERED):
                sources = [self.value(name) for name in drawn_from(build.part)]
                return self._converse(self._shop.renderers, build, wire.pack(sources))
            if outline and build.part not in (*outline.parts, ROLL):
                return Done(), b"".join(wire.pack(PARTS[build.part].default(outline, self.value)))
            return self._converse(self._shop.workers, build)
        except BuildError as error:
            return Done(failure=Failure(error.message, error.trace)), b""
        except ChildGoneError as gone:
            if build.may_retry and not (self._worker or self._stopped):
                build.may_retry = False
                return self._make(build, outline)
            if self._shop.workers.is_closed:
                return Done(failure=Failure("The library was closed during the build.")), b""
            trace = tuple(TraceLine(file, line) for file, line in gone.script_lines()[:1])
            reason = gone.last_words.strip().splitlines()[-1:] if "Traceback (most" in gone.last_words else []
            message = " ".join([f"The process for this build {gone}.", *reason])
            return Done(tuple(self.values), failure=Failure(message, trace)), b""

    def _converse(self, pool: Pool, build: _Build, payload: wire.Chunks = ()) -> tuple[Done, bytes]:
        with ExitStack() as stack:
            # A part that another calls is built by the worker that waits for it.
            if (child := self._worker) is None:
                with self._not_counted():
                    child = self._worker = stack.enter_context(pool.borrow())
                stack.callback(setattr, self, "_worker", None)
                stack.enter_context(child.supervised(self._should_stop))
            child.send(Job(self._script, build.part, self.values, self._shop.cache is not None, self._roll), payload)
            while True:
                message, received = child.receive()
                build.may_retry = False
                match message:
                    case Done():
                        if message.spent:
                            stack.callback(child.close)
                        return message, received
                    case Ready() if build.part.endswith(RENDERED):
                        build.progress = build.seconds
                        continue
                    case NeedFile() if len(build.files) < _MOST_FILES:
                        build.files[message.area, message.path] = None
                        content = self._view.read((message.area, message.path))
                        supply, data = Supply(content.key, failure=content.failure), content.data
                    case NeedPart() if message.part in PARTS and build.part != OUTLINE:
                        supply, data = self._supply(message.part)
                    case NeedKernel() if self._preparing_left > 0:
                        self._prepare(child, message.name)
                        continue
                    case _:
                        raise child.dismiss(f"spoke out of turn, or asked for more than {_MOST_FILES:,} files")
                child.send(supply, [] if supply.key == message.have else [data])

    def _supply(self, part: str) -> tuple[Supply, bytes]:
        waiting = [build.part for build in self._stack]
        if part in waiting:
            circle = " calls ".join([*waiting[waiting.index(part) :], part])
            return Supply(failure=Failure(f"Parts cannot call each other in a circle: {circle}.")), b""
        result = self.get(part)
        failure = Failure(result.error.message, result.error.trace) if result.error else None
        return Supply(result.key, result.record.form, failure), result.payload

    def _prepare(self, child: ChildProcess, kernel: str) -> None:
        """No save cuts this short, since the next build would only begin it again."""
        self._preparing_until = time.monotonic() + self._preparing_left
        try:
            with self._not_counted():
                child.send(Supply(), [self._shop.kernels.get(kernel, lambda: self._on_preparing(True))])
                if not isinstance(child.receive()[0], Ready):
                    raise child.dismiss("spoke out of turn")
        finally:
            self._preparing_until, self._preparing_left = 0.0, self._preparing_until - time.monotonic()
            self._on_preparing(False)

    def _should_stop(self) -> bool:
        if time.monotonic() < self._preparing_until:
            return False
        for build in self._stack[-1:]:
            if self._stopped is None and self._is_unwanted(build.part, build.seconds):
                self._stopped = "cancelled"
            elif self._stopped is None and build.seconds - build.progress > self._shop.timeout:
                self._stopped = build.part
        return self._stopped is not None

    @contextmanager
    def _not_counted(self) -> Iterator[None]:
        """Time that the part in progress is not charged for."""
        build, began = self._stack[-1] if self._stack else None, time.monotonic()
        try:
            yield
        finally:
            if build:
                build.started += time.monotonic() - began

    def _error(self, part: str, failure: Failure, printed: str) -> BuildError:
        # A worker may name any file, and a click on the error would open it.
        trace = [self._with_source(line) for line in failure.trace if self._view.has_served(("script", line.file))]
        file, line = (trace[-1].file, trace[-1].line) if trace else (self._script, None)
        part_name = None if part in (OUTLINE, ROLL) else part.partition(",")[0]
        return BuildError(failure.message, file, line, part_name, trace, printed)

    def _with_source(self, line: TraceLine) -> TraceLine:
        lines = self._view.read(("script", line.file)).data.splitlines()[max(line.line - 1, 0) :][:1]
        return structs.replace(line, source=b"".join(lines).decode("utf-8-sig", "replace").strip()[:200])
