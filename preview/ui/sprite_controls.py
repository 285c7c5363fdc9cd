"""The sprite panel's choice of frame, and of channel."""

import time
from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QIcon, QImage, QPainter, QPixmap, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QButtonGroup, QGridLayout, QSizePolicy, QSlider, QToolButton, QWidget

from builder_api.core.arrays import Array
from builder_api.values.sprite_layout import SpriteClip, SpriteLayout
from preview.model.sprite_stage import CHANNELS, LIT
from preview.ui.docks import is_in_view
from preview.ui.theme import icon
from preview.ui.widgets import Choices, Label, icon_button, line_up, one_line, tooltip

_REST = SpriteClip("Rest pose", 0, 1, 0, False)
_HOLD = 0.7  # seconds on the last frame of a clip that does not loop, before it is shown again
_THUMBNAIL = QSize(44, 40)
_COLUMNS, _BORDERS = 5, 4
_SMOOTHLY = Qt.TransformationMode.SmoothTransformation


class _Slider(QSlider):
    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.hasFocus():
            super().wheelEvent(event)


class FrameChooser(QWidget):
    """The clip is kept by name and the direction by angle, through sprites that lack them."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.is_playing = True
        self._clips = [_REST]
        self._yaws: tuple[float, ...] = (0.0,)
        self._wanted_clip: str | None = None
        self._wanted_yaw, self._began = 45.0, 0.0
        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._advance)
        self.play = icon_button("pause", "Play or pause the clip", lambda: self._play(not self.is_playing))
        self.clips = Choices("Clip")
        self.clips.activated.connect(self._choose)
        self.slider = _Slider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("Frame")
        self.slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.slider.setPageStep(1)
        self.slider.actionTriggered.connect(lambda _: self._play(False))
        self.slider.valueChanged.connect(self._tell)
        self.turns = [
            icon_button("left", "The previous direction", partial(self._turn, -1)),
            icon_button("right", "The next direction", partial(self._turn, 1)),
        ]
        self._angle, self._count = Label(), Label(role="muted")
        for label, sample in ((self._angle, "-337.5°"), (self._count, "000 / 000")):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            label.setFixedWidth(self.fontMetrics().horizontalAdvance(sample))
        column = line_up(self, down=True, gap=3)
        for widgets in ([self.clips, self.turns[0], self._angle, self.turns[1]], [self.play, self.slider, self._count]):
            column.addWidget(strip := QWidget())
            row = line_up(strip, gap=4)
            for widget in widgets:
                row.addWidget(widget, int(widget in (self.clips, self.slider)))

    @property
    def clip(self) -> SpriteClip:
        return self._clips[self.clips.currentIndex()]

    @property
    def frame(self) -> int:
        return self.clip.first + min(self.slider.value(), self.clip.count - 1)

    @property
    def direction(self) -> int:
        gaps = [abs((yaw - self._wanted_yaw + 180) % 360 - 180) for yaw in self._yaws]
        return gaps.index(min(gaps))

    def offer(self, layout: SpriteLayout | None) -> None:
        self._clips, self._yaws = ([_REST, *layout.clips], layout.yaws) if layout else ([_REST], (0.0,))
        names = [clip.name for clip in self._clips[1:]]
        wanted = self._wanted_clip
        if wanted is None:
            wanted = next((clip.name for clip in self._clips if clip.loops), names[0] if names else "")
        self.clips.clear()
        self.clips.addItems([one_line(clip.name) for clip in self._clips])
        self.clips.setCurrentIndex(names.index(wanted) + 1 if wanted in names else 0)
        for button in self.turns:
            button.setEnabled(len(self._yaws) > 1)
        self._resume()

    def rest(self) -> None:
        self._timer.stop()

    def wake(self) -> None:
        if not self._timer.isActive():
            self._resume()

    def _resume(self) -> None:
        """From the frame that is shown. Time runs only while there is something to see."""
        clip = self.clip
        for widget in (self.play, self.slider):
            widget.setEnabled(clip.count > 1)
        self.slider.setMaximum(clip.count - 1)
        is_running = self.is_playing and clip.count > 1
        self.play.setIcon(icon("pause" if is_running else "play"))
        self._began = time.monotonic() - (self.slider.value() + 0.5) * self._frame_seconds
        if is_running and is_in_view(self):
            self._timer.start(max(round(self._frame_seconds * 1000), 16))
        else:
            self._timer.stop()
        self._tell()

    @property
    def _frame_seconds(self) -> float:
        return min(max(self.clip.frame_seconds, 0.001), 3600)

    def _advance(self) -> None:
        steps = self.clip.count + (0 if self.clip.loops else round(_HOLD / self._frame_seconds))
        self.slider.setValue(int((time.monotonic() - self._began) / self._frame_seconds) % steps)

    def _play(self, is_playing: bool) -> None:
        if is_playing != self.is_playing:
            self.is_playing = is_playing
            self._resume()

    def _choose(self, index: int) -> None:
        self._wanted_clip = self.clip.name if index else ""
        self.slider.setValue(0)
        self._resume()

    def _turn(self, step: int) -> None:
        self._wanted_yaw = self._yaws[(self.direction + step) % len(self._yaws)]
        self._tell()

    def _tell(self) -> None:
        self._angle.setText(f"{round(self._yaws[self.direction] % 360, 1):g}°")
        self._count.setText(f"{self.slider.value() + 1} / {self.clip.count}")
        self.changed.emit()


class ChannelChooser(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.buttons = {channel: QToolButton() for channel in CHANNELS}
        grid, group = QGridLayout(self), QButtonGroup(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(2)
        for number, (channel, button) in enumerate(self.buttons.items()):
            button.setText(channel)
            button.setToolTip(tooltip(f"{channel}\n{CHANNELS[channel]}"))
            button.setProperty("role", "channel")
            button.setCheckable(True)
            button.setIconSize(_THUMBNAIL)
            button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            group.addButton(button)
            grid.addWidget(button, *divmod(number, _COLUMNS))
        self.buttons[LIT].setChecked(True)
        group.buttonClicked.connect(lambda _: self.changed.emit())
        self.show_pictures({})

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The names are left to the tooltips where they would be cut."""
        widest = max(it.fontMetrics().horizontalAdvance(f" {name} ") for name, it in self.buttons.items()) + _BORDERS
        style, fits = Qt.ToolButtonStyle, widest * _COLUMNS <= self.width()
        for button in self.buttons.values():
            button.setToolButtonStyle(style.ToolButtonTextUnderIcon if fits else style.ToolButtonIconOnly)

    @property
    def channel(self) -> str:
        return next(channel for channel, button in self.buttons.items() if button.isChecked())

    def show_pictures(self, pictures: Mapping[str, Array]) -> None:
        size = _THUMBNAIL * self.devicePixelRatio()
        for channel, button in self.buttons.items():
            (pixmap := QPixmap(size)).fill(Qt.GlobalColor.transparent)
            if (pixels := pictures.get(channel)) is not None:
                image = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_RGBA8888)
                image = image.scaled(size, Qt.AspectRatioMode.KeepAspectRatio, _SMOOTHLY)
                with QPainter(pixmap) as painter:
                    painter.drawImage(pixmap.rect().center() - image.rect().center(), image)
            button.setIcon(QIcon(pixmap))
