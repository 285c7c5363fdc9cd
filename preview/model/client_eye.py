"""The open object, got the way a game gets it: through a library of its own, which starts with nothing."""

import time
from collections.abc import Callable, Mapping
from typing import Any

from builder_api.library import GameObject, MediaLibrary, MediaObject
from builder_api.playback.frame import Frame
from builder_api.script.levels import LOOK
from builder_api.script.parts import PARTS, PICTURES
from builder_api.values.mesh import Mesh
from preview.model.document import Document

WANTED = tuple(part for part in PARTS if part not in PICTURES)


class ClientEye(MediaObject):
    """To the viewport, its placeholders are parts. Time and signals stay the document's."""

    def __init__(self, document: Document, distance: float, changed: Callable[[], object]) -> None:
        """`changed` is called on any thread."""
        super().__init__()
        self.document, self.clock = document, document.media.clock
        self.arrivals: dict[str, float] = {}
        """The seconds from the request to each part's first build."""
        self.library = MediaLibrary(document.library.root, scripts=document.library.scripts, disk_budget=0)
        self._object, self._began = GameObject(self.library.admit(document.path), document.overrides), time.monotonic()
        self.media = self.library.request(self._object, WANTED, distance=distance)
        self._look: Mapping[str, Any] = {}
        self._changed = changed
        self.media.on_change(self._note_arrival)
        self.media.on_report(changed)

    @property
    def parts(self) -> Mapping[str, Any]:
        shown = self.media.shown
        if any(self._look.get(part) is not shown[part] for part in LOOK):
            self._look = {part: shown[part] for part in LOOK}
        return self._look

    @property
    def can_play(self) -> bool:
        return self.media.parts.keys() >= set(WANTED) - {"description"}

    def frame(self, mesh: Mesh | None = None) -> Frame:
        return self.document.media.frame(mesh or self.parts["mesh"]) if self.can_play else Frame()

    def follow(self, distance: float) -> None:
        if (values := self.document.overrides) != self._object.appearance.copy():
            self._object.appearance = values
        self.library.set_distance(self._object, distance)

    def summary(self) -> str:
        """Such as "Level 2 · 3,558 triangles · 256 px"."""
        look, stage, default = self.parts, f"Level {self.media.level}", self.media.stand_in
        if "mesh" not in self.media.parts:
            stage = "Default object" if default and "mesh" in default.parts else "Placeholder"
        materials = [*look["texture"].values(), *dict(look["mesh"].materials).values()]
        sides = [max(it.width, it.height) for material in materials for it in material.maps.values()]
        facts = [stage, f"{len(look['mesh'].triangles):,} triangles", *([f"{max(sides)} px"] if sides else [])]
        return "  \N{MIDDLE DOT}  ".join(facts)

    def _note_arrival(self, part: str) -> None:
        if part in self.media.parts:
            self.arrivals.setdefault(part, time.monotonic() - self._began)
        self._changed()
