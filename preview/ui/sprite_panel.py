"""The sprite panel: it plays a pack, shows its channels, and relights it."""

from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFileDialog, QWidget

from builder_api.core.arrays import Array
from builder_api.core.text import byte_size, counted, plain
from builder_api.formats import PACK_SUFFIX
from builder_api.formats.pack.read import Pack, PackError
from builder_api.render.lighting import LIGHTINGS
from preview.model.document import Document
from preview.model.sprite_stage import Box, Scene, Shot, shoot, thumbnails
from preview.ui.errands import Errand
from preview.ui.sprite_canvas import SpriteCanvas
from preview.ui.sprite_controls import ChannelChooser, FrameChooser
from preview.ui.sprite_source import SpriteSource
from preview.ui.widgets import Choices, Label, icon_button, line_up, restyle, tooltip

if TYPE_CHECKING:
    from preview.ui.main_window import MainWindow

_DOING = {"file": "Opening…", "still": "Drawing the rest pose…", "clips": "Drawing the clips…"}
_LIGHTINGS = [name for name, lighting in LIGHTINGS.items() if not lighting.ultraviolet]  # a pack has no fluorescence


def _drawn(scene: Scene, box: Box, small: Scene | None) -> tuple[Scene, Shot, dict[str, Array]]:
    try:
        with np.errstate(over="raise", invalid="raise"):
            return scene, shoot(scene, box), thumbnails(small) if small else {}
    except ArithmeticError:
        raise PackError(f"{scene.pack.name} cannot be shown: the measures in its layout are too extreme.") from None


class Panel(QWidget):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window = window
        self._pack: Pack | None = None
        self._asked: tuple[Scene, Box] | None = None
        self._small: Scene | None = None  # what the thumbnails show
        self._damage = ""
        self.source, self._errand = SpriteSource(self), Errand(self)
        self.canvas, self.frames, self.channels = SpriteCanvas(), FrameChooser(), ChannelChooser()
        self.title, self.status = Label(role="name"), Label(role="muted")
        self.back = icon_button("close", "Back to the open object", self._close_file)
        self.lighting = Choices("Lighting")
        self.lighting.addItems([name.capitalize() for name in _LIGHTINGS])
        self.lighting.setSizeAdjustPolicy(Choices.SizeAdjustPolicy.AdjustToContents)
        self.lighting.setToolTip(tooltip("Lighting"))
        self.shadows = self._switch("Shadows", "On the object and on the ground. Drag the light to move them.")
        self.shadows.setChecked(True)
        self.copy = self._switch("Second copy", "Drag it through the first: each pixel is sorted by its depth.")
        self._lay_out()

        self.source.changed.connect(self._take_pack)
        self._errand.finished.connect(self._show)
        self.lighting.activated.connect(self._choose_lighting)
        self.copy.toggled.connect(self.canvas.show_copy)
        self.shadows.toggled.connect(lambda _: self._draw())
        for signal in (self.canvas.moved, self.frames.changed, self.channels.changed):
            signal.connect(self._draw)
        window.docks["Sprite"].visibilityChanged.connect(lambda is_shown: None if is_shown else self.end())
        self.frames.offer(None)

    def refresh(self, document: Document) -> None:
        self.source.follow(document)
        self.frames.wake()

    def end(self) -> None:
        self.source.rest()
        self.frames.rest()

    def open_pack(self, path: Path) -> None:
        """Play a file in place of the open object, until another object is opened."""
        self.source.open_file(path, self._window.document)

    def _switch(self, text: str, tip: str) -> QCheckBox:
        switch = QCheckBox(text)
        switch.setToolTip(tooltip(tip))
        switch.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        return switch

    def _lay_out(self) -> None:
        top, options = QWidget(), QWidget()
        row = line_up(top, gap=4)
        row.addWidget(self.title, 1)
        row.addWidget(self.back)
        row.addWidget(self.lighting)
        row.addWidget(icon_button("open", "Open a sprite pack", self._ask))
        row = line_up(options, gap=16)
        row.addWidget(self.shadows)
        row.addWidget(self.copy)
        row.addStretch()
        column = line_up(self, down=True, margins=(10, 0, 10, 8))
        for part in (top, self.canvas, self.frames, self.channels, options, self.status):
            column.addWidget(part, int(part is self.canvas))

    def _ask(self) -> None:
        folder = (self.source.file or self._window.document.path).parent
        chosen, _ = QFileDialog.getOpenFileName(self, "Open", str(folder), f"Sprite packs (*{PACK_SUFFIX})")
        if chosen:
            self.open_pack(Path(chosen))

    def _close_file(self) -> None:
        self.source.close_file()
        self._window.refresh_soon()

    def _choose_lighting(self, index: int) -> None:
        self.canvas.light = self.canvas.light._replace(lighting=_LIGHTINGS[index])
        self._draw()

    def _take_pack(self) -> None:
        loaded = self.source.loaded
        if (pack := loaded.pack if loaded else None) is not self._pack:
            self._pack, self._damage = pack, ""
            if loaded:
                self.canvas.frame(loaded.outline)
            else:
                self.canvas.shown = None
                self.channels.show_pictures({})
            self.frames.offer(pack.layout if pack else None)
        self._describe()

    def _describe(self) -> None:
        source, pack = self.source, self._pack
        self.title.setText(source.file.name if source.file else self._window.document.path.name)
        self.back.setVisible(source.file is not None)
        problem = plain(source.problem or self._damage)
        said = self.canvas.message = problem or _DOING.get(source.doing, "")
        if pack and not said:
            layout = pack.layout
            facts = counted(layout.directions, "direction"), counted(layout.frames, "frame"), byte_size(pack.size)
            said = " \N{MIDDLE DOT} ".join([f"{layout.width}\N{MULTIPLICATION SIGN}{layout.height}", *facts])
        self.status.setText(said if pack else "")
        self.status.setToolTip(tooltip(problem))
        restyle(self.status, "alarm", bool(problem))
        self.canvas.update()

    def _draw(self) -> None:
        if self._pack is None or self._errand.is_running:
            return
        canvas, frames = self.canvas, self.frames
        look = self.channels.channel, canvas.light, self.shadows.isChecked(), canvas.copy
        scene = Scene(self._pack, frames.frame, frames.direction, *look)
        if (scene, canvas.box) != self._asked:
            small, before = Scene(scene.pack, 0, scene.direction), self._small
            self._asked, self._small = (scene, canvas.box), small
            self._errand.start(partial(_drawn, *self._asked, None if small == before else small))

    def _show(self, outcome: "Future[tuple[Scene, Shot, dict[str, Array]]]") -> None:
        try:
            scene, shot, pictures = outcome.result()
        except PackError as error:
            if self._asked and self._asked[0].pack is self._pack:
                self.canvas.shown, self._damage = None, str(error)
                self._describe()
        else:
            if self._pack:
                self.canvas.shown = scene, shot
                self.canvas.update()
            if self._pack and pictures:
                self.channels.show_pictures(pictures)
        self._draw()  # whatever has changed meanwhile
