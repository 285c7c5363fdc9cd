"""The icon, the description and the sprite, beside the mesh."""

from concurrent.futures import Future
from typing import TYPE_CHECKING

from PySide6.QtCore import QRect, Qt, QTimer
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from builder_api.core.text import plain
from builder_api.library import BuildError
from builder_api.script.parts import PICTURES
from preview.model.document import Document
from preview.model.glance import Pictures, drawing, made_from
from preview.ui.docks import is_in_view
from preview.ui.errands import Errand
from preview.ui.theme import color
from preview.ui.thumbnails import fitted, image_of
from preview.ui.widgets import Hint, Label, Scroller, line_up, restyle, tooltip

if TYPE_CHECKING:
    from preview.ui.main_window import MainWindow

_QUIET_MS = 180  # drawing shares the processor with the picture, so it waits for a drag or a save to be over
_GAP, _LARGEST_TILE, _SMALLEST_TILE = 6, 144, 76
_MOST_TEXT = 20_000


class Tiles(QWidget):
    """Pictures in as many columns as fit."""

    def __init__(self, expected: int) -> None:
        super().__init__()
        self.images: list[tuple[str, QImage]] = []
        self._expected = expected
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_pictures(self, pictures: Pictures) -> None:
        self.images = [(caption, image_of(pixels)) for caption, pixels in pictures.views]
        self.updateGeometry()
        self.update()

    def heightForWidth(self, width: int) -> int:
        return self._tiles(width)[-1].bottom() + 1

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            font, tiles = self.font(), self._tiles(self.width())
            font.setPointSizeF(self.fontInfo().pointSizeF() * 0.8)
            painter.setFont(font)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(color("hover"))
            for tile in tiles:
                painter.drawRoundedRect(tile, 5, 5)
            painter.setOpacity(0.35 if self.property("stale") else 1)
            painter.setPen(color("muted"))
            for tile, (caption, image) in zip(tiles, self.images, strict=False):
                pixmap = fitted(image, tile.width() - 4, self.devicePixelRatioF())
                self.style().drawItemPixmap(painter, tile, Qt.AlignmentFlag.AlignCenter, pixmap)
                painter.drawText(tile.adjusted(4, 2, 0, 0), caption)

    def _tiles(self, width: int) -> list[QRect]:
        count = len(self.images) or self._expected
        columns = min(max((width + _GAP) // (_SMALLEST_TILE + _GAP), 1), count)
        step = min((width + _GAP) // columns, _LARGEST_TILE + _GAP)
        return [QRect(it % columns * step, it // columns * step, step - _GAP, step - _GAP) for it in range(count)]


class Section(QWidget):
    """A part under its heading, with a mark while it is not that of the present script and values."""

    def __init__(self, title: str, content: QWidget) -> None:
        super().__init__()
        self.content, self.facts, self.mark = content, Label(role="facts"), Label(role="notice")
        self.problem = Hint("")
        self.problem.setTextFormat(Qt.TextFormat.PlainText)
        self.problem.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.problem.setProperty("alarm", True)
        self.problem.hide()
        row = line_up(heading := QWidget(), gap=8)
        for label in (Label(title, "heading"), self.facts, self.mark):
            row.addWidget(label, int(label is self.facts))
        column = line_up(self, down=True)
        for widget in (heading, content, self.problem):
            column.addWidget(widget)

    def show_state(self, is_current: bool, error: BuildError | None, is_empty: bool) -> None:
        """The words of an error are left to the header, unless it is this part's own."""
        self.mark.setText(("Failed" if is_empty else "Stale") if error else "" if is_current else "Updating")
        self.mark.setToolTip(tooltip(str(error or "")))
        restyle(self.mark, "alarm", bool(error))
        restyle(self.content, "stale", bool(error))
        is_own = error is not None and error.part in (*PICTURES, "description")
        self.problem.setText(plain(str(error)[:1000]) if is_own else "")
        self.problem.setVisible(is_own)


class Panel(Scroller):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(content := QWidget())
        self._window, self._document = window, window.document
        self.tiles = {"icon": Tiles(1), "sprite": Tiles(8)}
        self.text = Hint("")
        self.text.setObjectName("description")
        self.text.setTextFormat(Qt.TextFormat.PlainText)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        contents = {"icon": self.tiles["icon"], "description": self.text, "sprite": self.tiles["sprite"]}
        self.sections = {part: Section(part.capitalize(), widget) for part, widget in contents.items()}
        column = line_up(content, down=True, margins=(12, 8, 12, 12), gap=16)
        for section in self.sections.values():
            column.addWidget(section)
        column.addStretch(1)

        self._drawn: dict[str, object] = {}  # what each was drawn from
        self._errors: dict[str, BuildError] = {}
        self._under_way: tuple[Document, str, object] = self._document, "", None
        self._seen: object = None
        self._saves = 0
        self._errand, self._quiet = Errand(self), QTimer(self, singleShot=True, interval=_QUIET_MS)
        self._errand.finished.connect(self._take_pictures)
        self._quiet.timeout.connect(self._draw_next)

    def refresh(self, document: Document) -> None:
        if document is not self._document:
            self._document, self._drawn, self._errors = document, {}, {}
            for part in PICTURES:
                self._show_pictures(part, Pictures())
        report, parts = document.media.report, document.media.parts
        if self._saves != report.saves:  # a failure to draw may have been bad luck
            self._saves, self._drawn = report.saves, {k: it for k, it in self._drawn.items() if k not in self._errors}
        text = plain(parts.get("description", "")[:_MOST_TEXT])
        is_missing = not text and "description" in parts
        self.text.setText(
            "It has none. Give the script a docstring, or a description function." if is_missing else text
        )
        restyle(self.text, "missing", is_missing)
        status = report.status.get("description")
        is_building = status is None or status.state == "building"
        error = status.error if status and not is_building else None
        self.sections["description"].show_state(not is_building, error, not text)
        sources = {part: made_from(document, part) for part in PICTURES}
        for part, source in sources.items():
            is_current = source is not None and source == self._drawn.get(part)
            statuses = (report.status.get(name) for name in ("mesh", "texture", part))
            error = next((it.error for it in statuses if it and it.state == "failed"), None)
            error = self._errors.get(part) if is_current else error
            self.sections[part].show_state(is_current, error, not self.tiles[part].images)
        if (sources, document.overrides) != self._seen or not (self._quiet.isActive() or self._errand.is_running):
            self._seen = sources, document.overrides
            if self._next():
                self._quiet.start()

    def end(self) -> None:
        for source in (self._quiet, self._errand):
            source.blockSignals(True)

    def _next(self) -> tuple[str, object] | None:
        sources = ((part, made_from(self._document, part)) for part in PICTURES)
        return next(((part, it) for part, it in sources if it is not None and it != self._drawn.get(part)), None)

    def _draw_next(self) -> None:
        document = self._document
        is_free = document is self._window.document and is_in_view(self) and not self._errand.is_running
        if is_free and (due := self._next()):
            self._under_way = document, *due
            self._errand.start(drawing(document, due[0]))

    def _take_pictures(self, outcome: "Future[Pictures]") -> None:
        document, part, source = self._under_way
        if document is self._document is self._window.document:
            self._drawn[part] = source
            self._errors.pop(part, None)
            try:
                self._show_pictures(part, outcome.result())
            except BuildError as error:
                self._errors[part] = error
            if not self._quiet.isActive() and source == made_from(document, part):
                self._draw_next()
        self.refresh(self._window.document)

    def _show_pictures(self, part: str, pictures: Pictures) -> None:
        self.tiles[part].show_pictures(pictures)
        self.sections[part].facts.setText(pictures.facts)
