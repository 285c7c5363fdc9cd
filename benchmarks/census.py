"""All that a window holds, and that could leak."""

import gc
import os
import threading
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject

from benchmarks.outside import pump
from builder_api.render.gl import gl
from preview.ui.main_window import MainWindow

_HIGHEST_GL_NAME = 20_000


class Census(NamedTuple):
    counts: dict[str, int]
    megabytes: float
    """Resident, with its workers."""


def workers() -> list[int]:
    """The ids of this process's living ones."""
    found = []
    for listing in Path("/proc/self/task").glob("*/children"):
        with suppress(OSError):  # it ended meanwhile
            ids = listing.read_text().split()
            found += [int(child) for child in ids if "builder_api." in Path(f"/proc/{child}/cmdline").read_text()]
    return found


def take_census(window: MainWindow) -> Census:
    def descriptors(_: int) -> int:
        pump(0.1)  # the disk cache has one open for a moment, now and then
        return len(list(Path("/proc/self/fd").iterdir()))

    gc.collect()  # garbage from earlier would otherwise close between two counts
    window.viewport.context.makeCurrent(window.viewport)
    kinds = (gl.glIsBuffer, gl.glIsTexture, gl.glIsVertexArray, gl.glIsFramebuffer, gl.glIsProgram)
    counts = {
        "GL objects": sum(bool(exists(name)) for exists in kinds for name in range(1, _HIGHEST_GL_NAME)),
        "Qt objects": len(window.findChildren(QObject)),
        "descriptors": min(map(descriptors, range(15))),
        "processes": len(workers()),
        "threads": threading.active_count(),
        "console": window.console.document().blockCount(),
    }
    pages = sum(int(Path(f"/proc/{pid}/statm").read_text().split()[1]) for pid in (os.getpid(), *workers()))
    return Census(counts, pages * os.sysconf("SC_PAGE_SIZE") / 1e6)
