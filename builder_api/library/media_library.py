"""The one class that everything builds through."""

import atexit
import math
import os
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias, cast

from builder_api.core import arguments, limits
from builder_api.core.errors import AppearanceError, BuildError, ScriptError, describe
from builder_api.core.parameters import Value
from builder_api.library import presets
from builder_api.library.builder import Builder
from builder_api.library.disk_cache import DiskCache
from builder_api.library.files import SCRIPTS_FOLDER, FileView, MediaFiles, absolute, is_model
from builder_api.library.following import Following
from builder_api.library.game_object import GameObject
from builder_api.library.kernel_supply import KernelSupply
from builder_api.library.listening import Deliver, at_once
from builder_api.library.media_object import MediaObject
from builder_api.library.part_cache import PartCache
from builder_api.library.pool import Pool
from builder_api.library.report import Report, Snapshot, status_of
from builder_api.library.roster import Roster
from builder_api.library.round import Site
from builder_api.library.scheduler import Scheduler
from builder_api.library.workshop import Patron, Workshop
from builder_api.sandbox import wire
from builder_api.sandbox.messages import Job
from builder_api.sandbox.process import IDLE, POLITE, TUNING, ChildGoneError, ChildProcess, bare_environment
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

__all__ = ["MediaLibrary", "Snapshot"]

PathLike: TypeAlias = str | os.PathLike[str]
Values: TypeAlias = Mapping[str, object] | None

_SPARE_DELAY = 1.0  # seconds; starting it at once would compete with the first picture


class MediaLibrary:
    """Builds the scripts under a media root, in sandboxed worker processes. Safe across threads."""

    def __init__(
        self,
        root: PathLike,
        cache_dir: PathLike | None = None,
        timeout: float = limits.BUILD_SECONDS,
        *,
        cache: bool = True,
        background: bool = False,
        scripts: PathLike | None = None,
        memory_budget: int = 256 * limits.MB,
        disk_budget: int = limits.GB,
        delay: float = 0.05,
        deliver: Deliver = at_once,
        placeholders: bool = True,
        detail_distances: Sequence[float] = (15.0, 35.0, 80.0),
        workers: int | None = None,
    ) -> None:
        """`scripts` is the folder of script names and imports: by default `media_objects/`, or else the root."""
        self.root = absolute(root)
        usual = self.root / SCRIPTS_FOLDER
        self.scripts = absolute(scripts or (usual if usual.is_dir() else self.root))
        cores = max(os.cpu_count() or 1, 2)
        width = min(cores, 8) if workers is None else arguments.whole(workers, "workers", 1, 1024)
        bounds = tuple(sorted(arguments.number(it, "A distance of detail", 0) for it in detail_distances))
        delay = arguments.number(delay, "delay", 0, 3600)
        disk = DiskCache(_cache_folder(cache_dir), disk_budget if cache else 0, memory_budget // 4)
        most_idle, niceness = max(cores, 2 * width), IDLE * background
        self._files = MediaFiles(self.root, self.scripts)
        self._shop = Workshop(
            Pool(lambda: ChildProcess("builder_api.sandbox.worker", bare_environment(), niceness), most_idle),
            Pool(lambda: ChildProcess("builder_api.render.server", os.environ | TUNING, niceness or POLITE), cores),
            KernelSupply(),
            PartCache(memory_budget, disk),
            cache,
            timeout,
        )
        self._site = Site(self._shop, self._files, Following(), Scheduler(width, self._tidy), deliver, delay, bounds)
        self._roster = Roster(self._site, placeholders)
        self._spare: threading.Timer | None = None
        self._closed = False
        atexit.register(self.close)

    @classmethod
    def for_script(cls, path: PathLike, media: PathLike | None = None, **options: Any) -> tuple[Self, str]:
        """A library for a script or a model file that was opened by its path, and its name in that library.

        It is made for a tool, so unless told otherwise it has no delay, and builds no placeholders.
        """
        options = {"delay": 0.0, "placeholders": False, **options}
        script = absolute(path)
        enclosing = next((folder for folder in script.parents if folder.name == SCRIPTS_FOLDER), None)
        if is_model(script):
            library = cls(_root_of_model(script, media), **options)
        elif media is not None:
            has_scripts = Path(media, SCRIPTS_FOLDER).is_dir() or script.is_relative_to(absolute(media))
            library = cls(media, scripts=None if has_scripts else enclosing or script.parent, **options)
        else:
            library = cls(
                enclosing.parent if enclosing else script.parent, scripts=enclosing or script.parent, **options
            )
        return library, library.admit(script)

    @property
    def delay(self) -> float:
        """Seconds from a change of a game object to its rebuild, which takes in all changes made meanwhile."""
        return self._site.delay

    @delay.setter
    def delay(self, seconds: float) -> None:
        self._site.delay = arguments.number(seconds, "delay", 0, 3600)

    @property
    def memory_used(self) -> int:
        """The bytes of the parts that objects hold and that the cache keeps."""
        return self._shop.cache.memory.used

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
        files = {file for part in (OUTLINE, *_part_names(parts)) for file in builder.finished(part).record.shape.files}
        return {path for file in files if file[0] != "listing" and (path := self._files.path_of(file))}

    def snapshot(self, script: str, parts: Iterable[str], appearance: Values = None, **options: Any) -> Snapshot:
        """Several parts, now, with what each cost and printed. A part that fails is reported, not raised.

        The options are those of `builder`.
        """
        try:
            names = _part_names(parts)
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

    def request(
        self,
        game_object: GameObject,
        parts: Iterable[str] | None = None,
        *,
        distance: float | None = None,
        draws: bool = True,
    ) -> MediaObject:
        """A media object that follows the game object and its files. Asking again adds parts to the same one.

        Unless it `draws`, an icon or a sprite for which the script gives only settings gets a status, but no picture.
        """
        names = _part_names(PARTS if parts is None else parts)
        self._require_open()
        return self._roster.request(
            game_object, names, None if distance is None else _distance(distance), draws=draws
        ).media

    def set_distance(self, game_object: GameObject, distance: float) -> None:
        """Metres from the viewer. Nearer objects are built first, and in more detail. `math.inf` is out of sight."""
        self._roster.set_distance(game_object, _distance(distance))

    def set_visible(self, game_object: GameObject, is_visible: bool) -> None:
        """Out of sight, nothing is built for a requested object, and its parts go when their room is needed."""
        self._roster[game_object].set_visible(bool(is_visible))

    def reload(self, game_object: GameObject) -> None:
        """Read a requested object's files and build its parts again, whatever the caches hold."""
        subscription = self._roster[game_object]
        self._files.forget()
        subscription.note_reload()

    def release(self, game_object: GameObject) -> None:
        """Stop following a game object, and drop its pending work."""
        self._roster.release(game_object)

    def close(self) -> None:
        """End the workers, and finish writing the disk cache."""
        self._closed = True
        atexit.unregister(self.close)
        self._site.scheduler.close()
        self._roster.release_all()
        if self._spare:
            self._spare.cancel()
        self._shop.workers.close()
        self._shop.renderers.close()
        self._shop.kernels.close()
        self._site.scheduler.join()
        self._site.following.watcher.close()
        self._shop.cache.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def watched(self, game_object: GameObject) -> set[Path]:
        """The files and folders that a requested object depends on, missing ones included."""
        return set(self._roster[game_object].paths)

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
        patron.fresh_since = -math.inf if shop.is_caching else time.monotonic()
        builder = Builder(shop, os.fspath(script), FileView(self._files, on_file), patron)
        if preset is not None:
            parameters, name = builder.outline.parameters, arguments.text(preset, "A preset's name")
            appearance, complaints = presets.preset_values(self._path_of_readable(script), name, parameters, appearance)
            for complaint in complaints:
                self._site.warnings.say(f"{script}: the preset {describe(name)}: {complaint}")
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

    def _tidy(self) -> None:
        self._shop.workers.fill(1)
        if self._shop.workers.count < 2 and not (self._closed or (self._spare and self._spare.is_alive())):
            self._spare = threading.Timer(_SPARE_DELAY, self._shop.workers.fill, [2])
            self._spare.daemon = True
            self._spare.start()


def _root_of_model(model: Path, given: PathLike | None) -> Path:
    """A model's companions are named from its own place, so a root that it is not under would be of no use."""
    if given is not None and model.is_relative_to(absolute(given)):
        return absolute(given)
    return next((folder for folder in model.parents if (folder / SCRIPTS_FOLDER).is_dir()), model.parent)


def _part_names(parts: Iterable[str]) -> list[str]:
    return [arguments.one_of(part, tuple(PARTS), "A part") for part in ([parts] if isinstance(parts, str) else parts)]


def _distance(given: float) -> float:
    if not given >= 0:
        raise ValueError(f"A distance is 0 or more metres, not {describe(given)}.")
    return float(given)


def _own(value: Any) -> Any:
    """A dict of the caller's own, since the cache holds the original."""
    return dict(value) if isinstance(value, dict) else value


def _cache_folder(given: PathLike | None) -> Path:
    if given is not None:
        return absolute(given)
    import platformdirs

    return platformdirs.user_cache_path("mobs", appauthor=False) / "parts"
