"""The sound inspector."""

from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from builder_api.playback.frame import Frame
from builder_api.playback.spans import Span
from builder_api.values.sound import Sound
from preview.model.document import Document
from preview.model.sound_views import SoundView, format_of, view_of
from preview.ui.errands import Errand
from preview.ui.widgets import Choices, Hint, Label, icon_button, line_up, one_line

if TYPE_CHECKING:
    from preview.ui.sound_canvas import SoundCanvas


class _Subject(NamedTuple):
    name: str
    sound: Sound
    stretch: tuple[float, float]


def _prepared(subject: _Subject) -> tuple[_Subject, SoundView]:
    return subject, view_of(subject.sound, *subject.stretch)


class SoundPanel(QWidget):
    """It does nothing while it is hidden. Until the user picks a sound, it shows the one that began last."""

    def __init__(self) -> None:
        super().__init__()
        self.setAutoFillBackground(True)
        self.canvas: SoundCanvas | None = None
        self.shown: _Subject | None = None
        self._document: Document | None = None
        self._names: list[str] = []
        self._chosen: str | None = None  # kept while a save takes it away, like a parameter's value
        self._latest: str | None = None
        self._voices: tuple[Span, ...] = ()
        self._errand = Errand(self)
        self._errand.finished.connect(self._show)

        self._hint, self._body = Hint("This object has no sounds."), QWidget()
        self._hint.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.choices, self.format_label = Choices("Sound"), Label(role="muted")
        self.choices.activated.connect(self._choose)
        tools = QWidget()
        row = line_up(tools)
        row.addWidget(self.choices, 1)
        row.addWidget(self.format_label, 1)
        row.addWidget(icon_button("frame", "Fit the sound. The wheel zooms, and a drag pans.", self._fit))
        self._column = line_up(self._body, down=True)
        self._column.addWidget(tools, 0, Qt.AlignmentFlag.AlignTop)
        outer = line_up(self, down=True, margins=(10, 4, 10, 8))
        for part in (self._hint, self._body):
            outer.addWidget(part)
            part.hide()

    def refresh(self, document: Document) -> None:
        self._document = document
        self._update()

    def show_time(self, frame: Frame) -> None:
        """Move the play head."""
        self._voices = frame.voices
        if frame.voices and (latest := max(frame.voices, key=lambda span: span.start).name) != self._latest:
            self._latest = latest
            self._update()
        self._place_head()

    def sizeHint(self) -> QSize:
        return QSize(self.window().width() * 3 // 10, 260)

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(0, self, self._update)

    def _fit(self) -> None:
        if self.canvas:
            self.canvas.fit()

    def _choose(self, index: int) -> None:
        self._chosen = self._names[index]
        self._update()

    def _update(self) -> None:
        if not (self._document and self.isVisible()) or self._errand.is_running:
            return
        parts = self._document.media.parts
        sounds: dict[str, Sound] = parts.get("sounds", {})
        self._hint.setVisible(not sounds and "sounds" in parts)
        self._body.setVisible(bool(sounds))
        if list(sounds) != self._names:
            self._names = list(sounds)
            self.choices.clear()
            self.choices.addItems([one_line(name) for name in sounds])
        if not sounds:
            self.shown = None
            return
        name = next(it for it in (self._chosen, self._latest, *sounds) if it is not None and it in sounds)
        self.choices.setCurrentIndex(self._names.index(name))
        subject = _Subject(name, sounds[name], (0, sounds[name].seconds))
        if self.canvas and self.shown and self.shown.sound.seconds == subject.sound.seconds:
            subject = subject._replace(stretch=self.canvas.stretch)
        if subject != self.shown:
            self._errand.start(partial(_prepared, subject))

    def _show(self, outcome: "Future[tuple[_Subject, SoundView]]") -> None:
        if self.canvas is None:
            from preview.ui.sound_canvas import SoundCanvas

            self.canvas = SoundCanvas()
            self.canvas.zoomed.connect(self._update)
            self.canvas.zoomed.connect(self._place_head)
            self._column.addWidget(self.canvas, 1)
        self.shown, view = outcome.result()
        self.format_label.setText(format_of(self.shown.sound))
        self.canvas.show_view(view, self.shown.sound.seconds)
        self._place_head()
        self._update()  # whatever has changed meanwhile

    def _place_head(self) -> None:
        if not (self.canvas and self.shown and self._document and self.isVisible()):
            return
        voices, seconds = [span for span in self._voices if span.name == self.shown.name], self.shown.sound.seconds
        if voice := max(voices, key=lambda span: span.start, default=None):
            since = self._document.media.clock.now - voice.start
            self.canvas.show_head(since % seconds if voice.loops and seconds else since)
        else:
            self.canvas.show_head(None)
