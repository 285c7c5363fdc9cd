"""The one class that everything builds through."""

import atexit
import os
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeAlias, cast

from builder_api.core import arguments, limits
from builder_api.core.errors import AppearanceError, BuildError, ScriptError
from builder_api.core.parameters import Value
from builder_api.library.builder import Builder, Workshop
from builder_api.library.disk_cache import DiskCache
from builder_api.library.files import SCRIPTS_FOLDER, FileView, MediaFiles, absolute, is_model
from builder_api.library.game_object import GameObject
from builder_api.library.kernel_supply import KernelSupply
from builder_api.library.media_object import MediaObject, Report
from builder_api.library.part_cache import PartCache
from builder_api.library.pool import Pool
from builder_api.library.scheduler import Scheduler
from builder_api.library.subscription import Subscription, status_of
from builder_api.library.watcher import Watcher
from builder_api.sandbox import wire
from builder_api.sandbox.messages import Job
from builder_api.sandbox.process import ChildGoneError, ChildProcess, bare_environment
from builder_api.script.outline import Outline
from builder_api.script.parts import OUTLINE, PARTS, STILL
from builder_api.script.rolling import RollOrder
from builder_api.values.material import Material
from builder_api.values.mesh import Mesh
from builder_api.values.picture_settings import PictureSettings
from builder_api.values.texture import Texture

if TYPE_CHECKING:
    from builder_api.render.camera import Camera

PathLike: TypeAlias = str | os.PathLike[str]

_SPARE_DELAY = 1.0  # seconds; starting it at once would compete with the first picture


class Snapshot(NamedTuple):
    parts: dict[str, Any]
    """Those that were built."""
    report: Report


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
    ) -> None:
        """`scripts` is the folder of script names and imports: by default `media_objects/`, or else the root."""
        self.root = absolute(root)
        usual = self.root / SCRIPTS_FOLDER
        self._files = MediaFiles(self.root, absolute(scripts or (usual if usual.is_dir() else self.root)))
        self.scripts = self._files.scripts
        parts = PartCache(memory_budget, DiskCache(_cache_folder(cache_dir), disk_budget)) if cache else None
        most_workers = min(max(os.cpu_count() or 1, 2), 8)
        self._shop = Workshop(
            Pool(
                lambda: ChildProcess("builder_api.sandbox.worker", bare_environment(), background),
                max(os.cpu_count() or 1, 2),
            ),
            Pool(
                lambda: ChildProcess("builder_api.render.server", os.environ, background), max(os.cpu_count() or 1, 2)
            ),
            KernelSupply(),
            parts,
            timeout,
        )
        self._subscriptions: dict[GameObject, tuple[Subscription, Callable[[], None]]] = {}
        self._scheduler = Scheduler(most_workers, self._tidy)
        self._watcher = Watcher(self._saved)
        self._spare: threading.Timer | None = None
        self._lock = threading.Lock()
        self._closed = False
        atexit.register(self.close)

    @classmethod
    def for_script(cls, path: PathLike, media: PathLike | None = None, **options: Any) -> tuple[Self, str]:
        """A library for a script or a model file that was opened by its path, and its name in that library."""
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
        return library, library._files.admit(script)

    def path_of(self, script: str) -> Path | None:
        """Where a script or module lies, such as the `file` of a BuildError."""
        return self._files.path_of(("script", script))

    def outline(self, script: str) -> Outline:
        """A script's parameters, parts and docstring."""
        return self.builder(script, None).outline

    def build(self, script: str, part: str, appearance: Mapping[str, object] | None = None) -> Any:
        """One part, now. Raises BuildError, also for a value that the script does not take."""
        parts, report = self.snapshot(script, [part], appearance)
        if report.errors:
            raise report.errors[0]
        return parts[part]

    def uses(self, script: str, part: str, appearance: Mapping[str, object] | None = None) -> list[str]:
        """The sorted names of the parameters that a part reads at these values."""
        report = self.snapshot(script, [part], appearance).report
        if report.errors:
            raise report.errors[0]
        return list(report.status[part].uses)

    def sources(self, script: str, parts: Iterable[str], appearance: Mapping[str, object] | None = None) -> set[Path]:
        """The scripts and media files that these parts read at these values, missing ones included."""
        builder = self.builder(script, appearance)
        files = {file for part in (OUTLINE, *_part_names(parts)) for file in builder.finished(part).record.shape.files}
        return {path for file in files if file[0] != "listing" and (path := self._files.path_of(file))}

    def snapshot(
        self, script: str, parts: Iterable[str], appearance: Mapping[str, object] | None = None, **options: Any
    ) -> Snapshot:
        """Several parts, now, with what each cost and printed. A part that fails is reported, not raised."""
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
        appearance: Mapping[str, object] | None = None,
        *,
        locked: Iterable[str] = (),
        amount: float = 1.0,
        **options: Any,
    ) -> list[dict[str, Value]]:
        """A random appearance for each seed. `locked` values stay, and with an `amount` under 1 the rest stay near."""
        order = RollOrder(tuple(map(int, seeds)), tuple(locked), arguments.number(amount, "amount", 0, 1))
        return self.builder(script, appearance, **options).roll(order)

    def still_sprite(self, script: str, appearance: Mapping[str, object] | None = None) -> Any:
        """The sprite without its clips, which is far quicker to draw."""
        builder = self.builder(script, appearance)
        own = builder.value("sprite")
        return builder.value(STILL) if isinstance(own, PictureSettings) else own

    def draw(self, mesh: Mesh, materials: Mapping[str, Material], size: tuple[int, int], camera: "Camera") -> Texture:
        """A lit picture of built parts, from the render process."""
        try:
            with self._shop.renderers.borrow() as renderer:
                renderer.send(Job("", "picture", {}), wire.pack((size, camera, mesh, dict(materials))))
                done, payload = renderer.receive()
        except ChildGoneError as gone:
            raise BuildError(f"The process that draws {gone}.", "") from None
        if done.failure:
            raise BuildError(done.failure.message, "")
        return cast(Texture, wire.unpack(payload, Texture))

    def request(self, game_object: GameObject, parts: Iterable[str] | None = None) -> MediaObject:
        """A media object that follows the game object and its files. Asking again adds parts to the same one."""
        names = _part_names(PARTS if parts is None else parts)
        self._require_open()
        with self._lock:
            if game_object not in self._subscriptions:
                subscription = Subscription(game_object, self._shop, self._files, self._watcher)
                listener = partial(self._values_changed, subscription)
                game_object.listeners.append(listener)
                self._subscriptions[game_object] = subscription, listener
            subscription = self._subscriptions[game_object][0]
            subscription.note_request(names)
        self._scheduler.submit(subscription)
        return subscription.media

    def reload(self, game_object: GameObject) -> None:
        """Read a requested object's files and build its parts again, whatever the caches hold."""
        if game_object not in self._subscriptions:
            raise ValueError(f"{game_object!r} has not been requested.")
        self._files.forget()
        subscription = self._subscriptions[game_object][0]
        subscription.note_reload()
        self._scheduler.submit(subscription)

    def release(self, game_object: GameObject) -> None:
        """Stop following a game object, and drop its pending work."""
        with self._lock:
            entry = self._subscriptions.pop(game_object, None)
        if entry:
            subscription, listener = entry
            game_object.listeners.remove(listener)
            subscription.end()
            self._scheduler.withdraw(subscription)

    def close(self) -> None:
        """End the workers, and finish writing the disk cache."""
        self._closed = True
        atexit.unregister(self.close)
        self._scheduler.close()
        for game_object in list(self._subscriptions):
            self.release(game_object)
        if self._spare:
            self._spare.cancel()
        self._shop.workers.close()
        self._shop.renderers.close()
        self._shop.kernels.close()
        self._scheduler.join()
        self._watcher.close()
        if self._shop.cache:
            self._shop.cache.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def watched(self, game_object: GameObject) -> set[Path]:
        return set(self._subscriptions[game_object][0].paths)

    def builder(
        self,
        script: str,
        appearance: Mapping[str, object] | None = None,
        *,
        timeout: float | None = None,
        cold: bool = False,
        is_unwanted: Callable[[str, float], bool] = lambda *_: False,
        on_file: Callable[[Path], None] = lambda _: None,
    ) -> Builder:
        self._require_open()
        shop = replace(self._shop, timeout=timeout or self._shop.timeout, cache=None if cold else self._shop.cache)
        builder = Builder(shop, os.fspath(script), FileView(self._files, on_file), is_unwanted=is_unwanted)
        if complaints := builder.set_appearance(appearance or {}):
            raise AppearanceError(" ".join(complaint.cause for complaint in complaints), script)
        return builder

    def _require_open(self) -> None:
        if self._closed:
            raise RuntimeError("This MediaLibrary is closed.")

    def _values_changed(self, subscription: Subscription) -> None:
        subscription.note_values()
        self._scheduler.submit(subscription)

    def _saved(self, path: Path, was_written: bool) -> None:
        for subscription, _ in list(self._subscriptions.values()):
            if path in subscription.paths:
                subscription.note_save(path, was_written)
                self._scheduler.submit(subscription)

    def _tidy(self) -> None:
        self._watcher.keep_only(lambda: {path for s, _ in list(self._subscriptions.values()) for path in s.paths})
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


def _own(value: Any) -> Any:
    """A dict of the caller's own, since the cache holds the original."""
    return dict(value) if isinstance(value, dict) else value


def _cache_folder(given: PathLike | None) -> Path:
    if given is not None:
        return absolute(given)
    import platformdirs

    return platformdirs.user_cache_path("mobs", appauthor=False) / "parts"
