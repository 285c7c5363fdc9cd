"""The library's calls that block until they have their answer."""

import math
import os
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, cast

from builder_api.core import arguments
from builder_api.core.errors import AppearanceError, BuildError, ScriptError, describe
from builder_api.core.parameters import Value
from builder_api.library import presets
from builder_api.library.builder import Builder
from builder_api.library.files import FileView, MediaFiles, absolute
from builder_api.library.report import Report, Snapshot, status_of
from builder_api.library.untrusted import Logbook
from builder_api.library.workshop import Patron, Workshop
from builder_api.sandbox import wire
from builder_api.sandbox.messages import Job
from builder_api.sandbox.process import ChildGoneError
from builder_api.script.outline import Outline
from builder_api.script.parts import OUTLINE, PARTS, STILL
from builder_api.script.rolling import RollOrder
from builder_api.values.material import Material
from builder_api.values.mesh import Mesh
from builder_api.values.picture_settings import PictureSettings
from builder_api.values.sprite import Sprite
from builder_api.values.texture import Texture

if TYPE_CHECKING:
    from builder_api.render.camera import Camera

PathLike: TypeAlias = str | os.PathLike[str]
Values: TypeAlias = Mapping[str, object] | None


class OnDemand:
    def __init__(self, files: MediaFiles, workshop: Workshop, warnings: Logbook) -> None:
        self._files, self._shop, self._warnings = files, workshop, warnings
        self._closed = False

    def admit(self, path: PathLike) -> str:
        """Serve a script or a model that a person chose by its path, wherever it lies. Gives its name."""
        return self._files.admit(absolute(path))

    def path_of(self, script: str) -> Path | None:
        """Where a script or module lies, such as the `file` of a BuildError."""
        return self._files.path_of(("script", script))

    def outline(self, script: str) -> Outline:
        """A script's parameters, parts and docstring."""
        return self.builder(script, None).outline

    def presets(self, script: str) -> dict[str, dict[str, Any]]:
        """The values that each of a script's presets sets, by its name."""
        return presets.read_presets(self._path_of_readable(script))

    def build(self, script: str, part: str, appearance: Values = None, *, preset: str | None = None) -> Any:
        """One part, now. Raises BuildError, also for a value that the script does not take."""
        parts, report = self.snapshot(script, [part], appearance, preset=preset)
        if report.errors:
            raise BuildError(*report.errors[0].args)
        return parts[part]

    def uses(self, script: str, part: str, appearance: Values = None, *, preset: str | None = None) -> list[str]:
        """The sorted names of the parameters that a part reads at these values."""
        report = self.snapshot(script, [part], appearance, preset=preset).report
        if report.errors:
            raise BuildError(*report.errors[0].args)
        return list(report.status[part].uses)

    def sources(self, script: str, parts: Iterable[str], appearance: Values = None) -> set[Path]:
        """The scripts and media files that these parts read at these values, missing ones included."""
        builder = self.builder(script, appearance)
        files = {file for part in (OUTLINE, *part_names(parts)) for file in builder.finished(part).record.shape.files}
        return {path for file in files if file[0] != "listing" and (path := self._files.path_of(file))}

    def snapshot(self, script: str, parts: Iterable[str], appearance: Values = None, **options: Any) -> Snapshot:
        """Several parts, now, with what each cost and printed. A part that fails is reported, not raised.

        The options are those of `builder`.
        """
        try:
            names = part_names(parts)
            builder = self.builder(script, appearance, **options)
        except ScriptError as error:
            raise BuildError(str(error), script) from None
        except BuildError as error:
            error.part = names[0] if len(names) == 1 else None
            raise
        results = {part: builder.finished(part) for part in names}
        status = {part: status_of(result, builder.was_built(part)) for part, result in results.items()}
        built = {part: _own(result.value) for part, result in results.items() if not result.error}
        printed = builder.get(OUTLINE).record.printed
        inputs = builder.inputs([builder.get(OUTLINE), *results.values()])
        return Snapshot(
            built, Report(builder.outline, printed, builder.values, (), status, builder.mistakes(names), inputs=inputs)
        )

    def roll(
        self,
        script: str,
        seeds: Iterable[int],
        appearance: Values = None,
        *,
        locked: Iterable[str] = (),
        amount: float = 1.0,
        **options: Any,
    ) -> list[dict[str, Value]]:
        """A random appearance for each seed. `locked` values stay, and with an `amount` under 1 the rest stay near."""
        order = RollOrder(tuple(map(int, seeds)), tuple(locked), arguments.number(amount, "amount", 0, 1))
        return self.builder(script, appearance, **options).roll(order)

    def still_sprite(self, script: str, appearance: Values = None) -> Sprite:
        """The sprite without its clips, which is far quicker to draw."""
        builder = self.builder(script, appearance)
        own = builder.value("sprite")
        return cast(Sprite, builder.value(STILL) if isinstance(own, PictureSettings) else own)

    def draw(self, mesh: Mesh, materials: Mapping[str, Material], size: tuple[int, int], camera: "Camera") -> Texture:
        """A lit picture of built parts, from the render process."""
        from builder_api.render.small_maps import for_picture

        mesh, materials = for_picture(mesh, materials, size, camera)
        try:
            with self._shop.renderers.borrow() as renderer:
                renderer.send(Job("", "picture", {}), wire.pack((size, camera, mesh, dict(materials))))
                done, payload = renderer.receive()
        except ChildGoneError as gone:
            raise BuildError(f"The process that draws {gone}.", "") from None
        if done.failure:
            raise BuildError(done.failure.message, "")
        return cast(Texture, wire.unpack(payload, Texture))

    def builder(
        self,
        script: str,
        appearance: Values = None,
        *,
        preset: str | None = None,
        timeout: float | None = None,
        cold: bool = False,
        is_unwanted: Callable[[str, float], bool] = lambda *_: False,
        on_file: Callable[[Path], None] = lambda _: None,
    ) -> Builder:
        """For tools: the parts at these values, from one view of the files. A `cold` one uses no cache.

        `is_unwanted` is asked with a build's part and age, and makes the call raise CancelledError. `on_file` is told
        of each file before it is read.
        """
        self._require_open()
        shop = replace(self._shop, timeout=timeout or self._shop.timeout, is_caching=self._shop.is_caching and not cold)
        patron = Patron(is_unwanted)
        patron.waits = shop.is_caching and timeout is None
        patron.retry_since = patron.retry_since if patron.waits else math.inf
        patron.fresh_since = -math.inf if shop.is_caching else time.monotonic()
        builder = Builder(shop, os.fspath(script), FileView(self._files, on_file), patron)
        if preset is not None:
            parameters, name = builder.outline.parameters, arguments.text(preset, "A preset's name")
            appearance, complaints = presets.preset_values(self._path_of_readable(script), name, parameters, appearance)
            for complaint in complaints:
                self._warnings.say(f"{script}: the preset {describe(name)}: {complaint}")
        if complaints := builder.set_appearance(appearance or {}):
            raise AppearanceError(" ".join(complaint.cause for complaint in complaints), script)
        return builder

    def _path_of_readable(self, script: str) -> Path:
        failure, path = self._files.read(("script", script)).failure, self.path_of(script)
        if failure or not path:
            raise BuildError(failure.message if failure else "It is outside the media root.", script)
        return path

    def _require_open(self) -> None:
        if self._closed:
            raise RuntimeError("This MediaLibrary is closed.")


def part_names(parts: Iterable[str]) -> list[str]:
    return [arguments.one_of(part, tuple(PARTS), "A part") for part in ([parts] if isinstance(parts, str) else parts)]


def _own(value: Any) -> Any:
    """A dict of the caller's own, since the cache holds the original."""
    return dict(value) if isinstance(value, dict) else value
