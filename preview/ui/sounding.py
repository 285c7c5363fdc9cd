"""The speaker, its volume and the Sound panel. None of it loads before the first picture, or without sounds."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSlider, QWidget

from builder_api.playback.frame import Frame
from preview.model.document import Document
from preview.ui.actions import add_switch
from preview.ui.docks import is_in_view
from preview.ui.theme import icon
from preview.ui.widgets import Label, action_button, line_up, tooltip

if TYPE_CHECKING:
    from builder_api.library.speaker import Speaker
    from preview.ui.main_window import MainWindow
    from preview.ui.sound_panel import SoundPanel

_LOOKS_AT_THE_PROBE_MS = (200, 1000, 5000)  # it answers in the background, and an idle window runs no timer


class Sounding:
    def __init__(self, window: "MainWindow") -> None:
        self._window, self._settings = window, window.settings
        self.speaker: Speaker | None = None
        self.panel: SoundPanel | None = None
        self._heard: Document | None = None
        self._is_awake = False
        self.note = Label(role="notice")
        self.note.hide()
        self.holder, self.controls = QWidget(), QWidget()
        self.holder.setAutoFillBackground(True)
        self._place, self._row = line_up(self.holder), line_up(self.controls, gap=2)
        self.volume = QSlider(Qt.Orientation.Horizontal)
        self.volume.setRange(0, 100)
        self.volume.setValue(round(100 * self._loudness))
        self.volume.setAccessibleName("Volume")
        self.volume.setToolTip("Volume")
        self.volume.setFixedWidth(64)
        self.volume.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.volume.valueChanged.connect(self._set_volume)
        self._row.addWidget(self.volume)

    @property
    def _loudness(self) -> float:
        return min(max(self._settings.volume, 0.0), 1.0)

    def add_mute(self, menu: QMenu) -> QAction:
        def set_muted(muted: bool) -> None:
            self._settings.muted = muted
            action.setIcon(icon("muted" if muted else "sound"))
            self.wake()

        action = add_switch(menu, "&Mute", "Ctrl+Shift+M", "sound", set_muted)
        action.setChecked(self._settings.muted)
        self._row.insertWidget(0, action_button(action))
        return action

    def begin(self) -> None:
        self._is_awake = True
        self.refresh(self._window.document)

    def refresh(self, document: Document) -> None:
        has_sounds, media = bool(document.media.sounds), document.media
        self.controls.setVisible(has_sounds)
        if self._heard is not document:
            self.close()
        if has_sounds and self._is_awake and self.speaker is None:
            from builder_api.library.speaker import Speaker

            self.speaker, self._heard = Speaker(media), document
            self.speaker.probe()
            for delay in _LOOKS_AT_THE_PROBE_MS:
                QTimer.singleShot(delay, self.note, self._show_problem)
        self.wake()
        self._show_problem()
        self.refresh_panel()

    def refresh_panel(self) -> None:
        if self._is_awake and is_in_view(self.holder):
            if self.panel is None:
                from preview.ui.sound_panel import SoundPanel

                self.panel = SoundPanel()
                self._place.addWidget(self.panel)
                self.panel.show()
            self.panel.refresh(self._window.document)
            self.panel.show_time(self._window.document.transport.latest_frame)

    def show_time(self, frame: Frame) -> None:
        self._show_problem()
        if self.panel and is_in_view(self.holder):
            self.panel.show_time(frame)

    def wake(self) -> None:
        if self.speaker:
            self.speaker.volume, self.speaker.muted = self._loudness, self._settings.muted
            self.speaker.wake()

    def close(self) -> None:
        if self.speaker:
            self.speaker.close()
        self.speaker = self._heard = None

    def _set_volume(self, percent: int) -> None:
        self._settings.volume = percent / 100
        self.wake()

    def _show_problem(self) -> None:
        problem = self.speaker.problem if self.speaker and self._heard and self._heard.media.sounds else None
        self.note.setText("No audio device" if problem else "")
        self.note.setToolTip(tooltip(problem or ""))
        self.note.setVisible(bool(problem))
