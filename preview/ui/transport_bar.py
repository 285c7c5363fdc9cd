"""The strip below the picture: play, the time, the speed, the seed and the volume."""

from collections.abc import Iterable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

from builder_api.core.parameters import LARGEST_SEED, Parameter, Value
from builder_api.core.text import counted
from preview.model.document import Document
from preview.model.scenario import LATEST_TIME
from preview.model.transport import STEPS_A_SECOND, clock_text
from preview.ui.fields import Entry, Field, SeedField
from preview.ui.widgets import Choices, Label, action_button, line_up, show_what_fits, tooltip

SPEEDS = (0.1, 0.25, 0.5, 1, 2, 4)


class TimeField(Field):
    """Takes seconds, or minutes and seconds."""

    def __init__(self) -> None:
        super().__init__(Parameter("time", "slider", 0.0, high=LATEST_TIME))
        self.entry = Entry(self, lambda steps: self.offer(max(float(self.value) + steps / STEPS_A_SECOND, 0)))
        self.entry.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.entry.setFixedWidth(self.fontMetrics().horizontalAdvance("000:00.000") + 14)
        self.setToolTip(tooltip("The time. Type one to go there."))
        self.row.addWidget(self.entry)

    def display(self, value: Value) -> None:
        super().display(value)
        if not self.entry.hasSelectedText():
            self.entry.display(clock_text(float(value)))

    def offer(self, given: object) -> None:
        minutes, _, seconds = str(given).strip().rpartition(":")
        if minutes.isdecimal() and len(minutes) < 9 and seconds.replace(",", ".").replace(".", "", 1).isdecimal():
            given = 60 * int(minutes) + float(seconds.replace(",", "."))
        self.entry.deselect()
        super().offer(given)


class TransportBar(QFrame):
    def __init__(self, moves: Iterable[QAction], notes: Iterable[QAction], volume: QWidget) -> None:
        super().__init__()
        self.setObjectName("transport")
        self.time = TimeField()
        self.speed = Choices("Speed")
        self.speed.addItems([f"{speed:g}\N{MULTIPLICATION SIGN}" for speed in SPEEDS])
        self.speed.setToolTip(tooltip("Speed"))
        self.speed.setFixedWidth(self.fontMetrics().horizontalAdvance("0.25x") + 40)
        self.counts = Label(role="muted")
        """For the status bar."""
        self.seed = SeedField(Parameter("seed", "seed", 0, high=LARGEST_SEED))
        self.seed.entry.setFixedWidth(self.fontMetrics().horizontalAdvance("0000000") + 14)
        self.seed.setToolTip(tooltip("The seed of the particles"))
        groups: list[list[QWidget]] = [
            [*map(action_button, moves), self.time],
            [self.speed],
            [*map(action_button, notes)],
            [Label("Seed", "muted"), self.seed],
            [volume],
        ]
        self._groups = [QWidget() for _ in groups]
        row = line_up(self, margins=(6, 3, 8, 3), gap=0)
        for group, widgets in zip(self._groups, groups, strict=True):
            inner = line_up(group, margins=(0, 0, 8, 0), gap=4)
            for widget in widgets:
                inner.addWidget(widget)
            row.addWidget(group)
        row.insertStretch(3, 1)
        self.setMinimumWidth(1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def show_time(self, document: Document) -> None:
        frame, seed = document.transport.latest_frame, document.media.player.seed
        self.time.display(document.transport.now)
        self.counts.setText(f"{counted(frame.particle_count, 'particle')}, {counted(len(frame.voices), 'voice')}")
        self.speed.setCurrentIndex(min(range(len(SPEEDS)), key=lambda i: abs(SPEEDS[i] - document.media.clock.speed)))
        self.seed.display(seed)
        if (room := self.fontMetrics().horizontalAdvance(str(seed)) + 16) > self.seed.entry.maximumWidth():
            self.seed.entry.setFixedWidth(room)
            QTimer.singleShot(0, self, self._fit)  # by when its group has grown too

    def _fit(self) -> None:
        show_what_fits(self._groups, self.width() - 14)
