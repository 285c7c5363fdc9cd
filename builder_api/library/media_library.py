"""The one class that everything builds through."""

import atexit
import os
import threading
from collections.abc import Iterable, Sequence
from numbers import Real
from pathlib import Path
from typing import Any, Self

from builder_api.core import arguments, limits
from builder_api.core.errors import describe
from builder_api.library.disk_cache import DiskCache
from builder_api.library.files import SCRIPTS_FOLDER, MediaFiles, absolute, is_model
from builder_api.library.following import Following
from builder_api.library.game_object import GameObject
from builder_api.library.kernel_supply import KernelSupply
from builder_api.library.listening import Deliver, at_once, check_deliver
from builder_api.library.media_object import MediaObject
from builder_api.library.on_demand import OnDemand, PathLike, part_names
from builder_api.library.part_cache import PartCache
from builder_api.library.pool import Pool
from builder_api.library.report import Snapshot
from builder_api.library.roster import Roster
from builder_api.library.round import Site
from builder_api.library.scheduler import Scheduler
from builder_api.library.workshop import Workshop
from builder_api.sandbox.process import IDLE, POLITE, TUNING, ChildProcess, bare_environment
from builder_api.script.parts import PARTS, PICTURES, RENDERED, STILL

__all__ = ["MediaLibrary", "Snapshot"]


_SPARE_DELAY = 1.0  # seconds; starting it at once would compete with the first picture


class MediaLibrary(OnDemand):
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
        polite: bool = True,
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
        for name, amount in (("timeout", timeout), ("memory_budget", memory_budget), ("disk_budget", disk_budget)):
            if not (isinstance(amount, Real) and float(amount) >= 0):
                raise ValueError(f"{name} must be a number, 0 or more, not {describe(amount)}.")
        check_deliver(deliver)
        disk = DiskCache(_cache_folder(cache_dir), disk_budget if cache else 0, memory_budget // 4)
        most_idle, niceness = max(cores, 2 * width), IDLE * background
        files = MediaFiles(self.root, self.scripts)
        shop = Workshop(
            Pool(lambda: ChildProcess("builder_api.sandbox.worker", bare_environment(), niceness), most_idle),
            Pool(lambda: ChildProcess("builder_api.render.server", os.environ | TUNING, niceness or POLITE), cores),
            KernelSupply(),
            PartCache(memory_budget, disk),
            cache,
            timeout,
        )
        scheduler = Scheduler(width, self._tidy, is_polite=polite)
        self._site = Site(shop, files, Following(), scheduler, deliver, delay, bounds)
        super().__init__(files, shop, self._site.warnings)
        self._roster = Roster(self._site, placeholders)
        self._spare: threading.Timer | None = None
        atexit.register(self.close)

    @classmethod
    def for_script(cls, path: PathLike, media: PathLike | None = None, **options: Any) -> tuple[Self, str]:
        """A library for a script or a model file that was opened by its path, and its name in that library.

        It is made for a tool, so unless told otherwise it has no delay and no placeholders, and is not polite.
        """
        options = {"delay": 0.0, "placeholders": False, "polite": False, **options}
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

    def borrow_from(self, other: "MediaLibrary") -> None:
        """For a second library on the same root: use the other's warm worker whenever that has nothing to do."""
        self._shop.workers.lender = other._shop.workers

    def request(
        self,
        game_object: GameObject,
        parts: Iterable[str] | None = None,
        *,
        distance: float | None = None,
        draws: bool = True,
    ) -> MediaObject:
        """A media object that follows the game object and its files. Asking again adds parts to the same one.

        With no `parts` it gets all nine, but the sprite is without its clips, which take far more time and memory.
        Unless it `draws`, an icon or a sprite for which the script gives only settings gets a status, but no picture.
        """
        arguments.instance(game_object, GameObject, "What is requested")
        names = part_names(PARTS if parts is None else parts)
        self._require_open()
        drawn = [STILL if it == "sprite" and parts is None else it + RENDERED for it in names if it in PICTURES]
        return self._roster.request(game_object, names, drawn if draws else (), distance).media

    def set_distance(self, game_object: GameObject, distance: float) -> None:
        """Metres from the viewer. Nearer objects are built first, and in more detail. `math.inf` is out of sight."""
        self._roster.set_distance(game_object, distance)

    def set_visible(self, game_object: GameObject, is_visible: bool) -> None:
        """Out of sight, nothing is built for a requested object, and its parts go when their room is needed."""
        self._roster[game_object].set_visible(bool(is_visible))

    def watched(self, game_object: GameObject) -> set[Path]:
        """The files and folders that a requested object depends on, missing ones included."""
        return set(self._roster[game_object].paths)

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


def _cache_folder(given: PathLike | None) -> Path:
    if given is not None:
        return absolute(given)
    import platformdirs

    return platformdirs.user_cache_path("mobs", appauthor=False) / "parts"
