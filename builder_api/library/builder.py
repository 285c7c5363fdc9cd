"""The parts of one script at one set of values: shared, from a cache, from a worker, or by default."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import structs

from builder_api.core import arguments
from builder_api.core.errors import BuildError, TraceLine
from builder_api.core.parameters import Complaint, Value, resolve
from builder_api.library.conversation import Conversation
from builder_api.library.files import FileName, FileView
from builder_api.library.result import Body, Record, Result, Shape, part_of
from builder_api.library.sharing import Flight
from builder_api.library.workshop import CancelledError, Patron, Workshop
from builder_api.playback import references
from builder_api.sandbox import wire
from builder_api.sandbox.messages import Done, Failure, Job, Supply
from builder_api.script.levels import at_level, full_part, is_reducible
from builder_api.script.outline import Outline
from builder_api.script.parts import OUTLINE, PARTS, RENDERED, drawn_from
from builder_api.script.rolling import ROLL, RollOrder
from builder_api.values.picture_settings import PictureSettings

__all__ = ["Builder", "CancelledError"]

_MOST_MISTAKES = 20


class Builder:
    """For one thread. `earlier` results are used again if they still hold."""

    def __init__(
        self,
        workshop: Workshop,
        script: str,
        view: FileView,
        patron: Patron,
        earlier: Mapping[str, Result] | None = None,
    ) -> None:
        self._shop, self.script, self._view = workshop, arguments.text(script, "A script's name"), view
        self._patron, self._earlier = patron, earlier or {}
        self._talk = Conversation(workshop, view, patron)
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

    def finished(self, part: str, drawing: str | None = None) -> Result:
        """A part as clients get it, with an icon or a sprite drawn if the script only gave settings."""
        result = self.get(part)
        return self.get(drawing or part + RENDERED) if isinstance(result.value, PictureSettings) else result

    def at_level(self, part: str, level: int) -> Result:
        """With less detail, or whole if that cannot be had."""
        result = self.get(at_level(part, level))
        return self.get(part) if result.error else result

    def roll(self, order: RollOrder) -> list[dict[str, Value]]:
        self._roll = order
        return [resolve(self.outline.parameters, rolled)[0] for rolled in self.value(ROLL)]

    def mistakes(self, parts: Iterable[str], level: int = 0) -> tuple[BuildError, ...]:
        """What is wrong between these parts, each blamed on the line that returned it."""
        results = {part: self.at_level(part, level) for part in parts}
        found = references.mistakes({part: it.value for part, it in results.items() if not it.error})[:_MOST_MISTAKES]
        return tuple(self._error(part, Failure(message, results[part].record.source), "") for part, message in found)

    def inputs(self, results: Iterable[Result]) -> dict[FileName, str]:
        return {file: self._view.read(file).key for result in results for file in result.record.shape.files}

    def was_built(self, part: str) -> bool:
        """Whether no cache had it."""
        return any(part_of(name) == part for name in self.built)

    def value(self, part: str) -> Any:
        result = self.get(part)
        if result.error:
            raise BuildError(*result.error.args)  # a copy, since others share the failure
        return result.value

    def get(self, part: str) -> Result:
        if part not in self.results:
            earlier = self._earlier.get(part)
            holds = earlier and self._patron.takes(earlier) and earlier.holds_for(self.values, self._view)
            self.results[part] = earlier if earlier and holds else self._obtain(part)
        result = self.results[part]
        for caller in self._talk.stack[-1:]:  # it inherits all that this part read
            caller.note_reads(result.record.shape.names)
            caller.files.update(self.inputs([result]))
            caller.made_from.update((part, *result.record.made_from))
        return result

    def _obtain(self, part: str) -> Result:
        cache, patron, view = self._shop.cache, self._patron, self._view
        family, is_shared = cache.family(self.script, part, view), part != ROLL
        # One that blocks in the middle of another part could wait for somebody who waits for that part.
        may_wait = is_shared and patron.waits and not (patron.blocks and self._talk.stack)
        while True:
            landings = family.landings
            if is_shared and (result := family.held(self.values, view, patron.takes)):
                break
            own = Flight(family, part, self.values)
            if (flight := family.take_off(own, view, patron.fresh_since if may_wait else None, landings)) is own:
                try:
                    result = own.result = self._fetch_or_build(own)
                finally:
                    family.land(own)
                break
            if flight:
                patron.starting(part)
                patron.wait_for(flight, self.values)
        if self._shop.is_caching and is_shared and not result.error:
            cache.memory.keep(result)
        cache.memory.make_room()
        return result

    def _fetch_or_build(self, flight: Flight) -> Result:
        cache, family, part = self._shop.cache, flight.family, flight.part
        is_stored = self._shop.is_caching and part != ROLL
        may_be_old = is_stored and self._patron.fresh_since < 0
        if may_be_old and (result := cache.from_disk(family, part, self.values, self._view)):
            return result
        flight.files["script", self.script] = self._view.read(("script", self.script)).key
        if part != OUTLINE:  # which parts a script has may depend on its modules
            flight.files.update(self.inputs([self.results[OUTLINE]]))
        self.built.add(part)
        self._patron.starting(part)
        with self._talk.not_counted():
            self._talk.stack.append(flight)
            try:
                done, payload = self._make(part)
            except BuildError as error:
                done, payload = Done(failure=Failure(error.message, error.trace)), b""
            finally:
                self._talk.stack.pop()
        flight.note_reads(done.reads)
        shape = Shape(tuple(sorted(flight.names)), tuple(flight.files))
        record = Record(
            shape,
            shape.key(self.values, self._view),
            flight.seconds,
            done.printed,
            tuple(sorted(flight.made_from - {OUTLINE})),
            done.form,
            done.source,
            done.processor_seconds,
        )
        try:
            body = Body() if done.failure else cache.memory.body(part, payload)
        except ValueError as error:
            body, done.failure = Body(), Failure(f"{part} gave a value that cannot be used: {error}")
        fault = self._error(part, done.failure, done.printed) if done.failure else None
        result = cache.result(family, record, body, fault)
        if is_stored and not result.error:
            cache.store(family, self._view, result)
        return result

    def _make(self, part: str) -> tuple[Done, bytes]:
        if part.endswith(RENDERED):
            return self._run(part, wire.pack([self.value(name) for name in drawn_from(part)]))
        if (name := full_part(part)) != part:
            is_heavy, full = is_reducible(self.value(name)), self.get(name)
            done, payload = self._run(part, [full.payload]) if is_heavy else (Done(), full.payload)
            return structs.replace(done, printed=full.record.printed, source=full.record.source), payload
        if part == OUTLINE:
            if failure := self._view.read(("script", self.script)).failure:
                return Done(failure=failure), b""
        elif part not in (*self.outline.parts, ROLL):
            return Done(), b"".join(wire.pack(PARTS[part].default(self.outline, self.value)))
        return self._run(part)

    def _run(self, part: str, payload: wire.Chunks = ()) -> tuple[Done, bytes]:
        if self._talk.child is None:
            self._patron.admit(self._talk.stack[-1])
        scripts = {file[1]: self._view.read(file) for file in self._talk.stack[-1].files if file[0] == "script"}
        known = {name: Supply(content.key, failure=content.failure) for name, content in scripts.items()}
        job = Job(self.script, part, self.values, self._shop.is_caching, self._roll, known)
        return self._talk.run(job, payload, self._supply)

    def _supply(self, part: str) -> tuple[Supply, bytes]:
        waiting = [flight.part for flight in self._talk.stack]
        if part in waiting:
            circle = " calls ".join([*waiting[waiting.index(part) :], part])
            return Supply(failure=Failure(f"Parts cannot call each other in a circle: {circle}.")), b""
        result = self.get(part)
        failure = Failure(result.error.message, result.error.trace) if result.error else None
        return Supply(result.key, result.record.form, failure), result.payload

    def _error(self, part: str, failure: Failure, printed: str) -> BuildError:
        # A worker may name any file, and a click on the error would open it.
        trace = [self._with_source(line) for line in failure.trace if self._view.has_served(("script", line.file))]
        file, line = (trace[-1].file, trace[-1].line) if trace else (self.script, None)
        part_name = None if part in (OUTLINE, ROLL) else part_of(part)
        return BuildError(failure.message, file, line, part_name, trace, printed)

    def _with_source(self, line: TraceLine) -> TraceLine:
        lines = self._view.read(("script", line.file)).data.splitlines()[max(line.line - 1, 0) :][:1]
        return structs.replace(line, source=b"".join(lines).decode("utf-8-sig", "replace").strip()[:200])
