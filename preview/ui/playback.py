"""Ties the controls of time to the picture, the panels and the speaker. The picture always goes first."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QMenu

from builder_api.core.parameters import Value
from builder_api.playback.frame import Frame
from builder_api.values.mesh import Mesh
from preview.model.trace_log import TraceLog
from preview.model.transport import Transport, clock_text
from preview.ui.actions import add_action, add_switch
from preview.ui.docks import is_in_view
from preview.ui.sounding import Sounding
from preview.ui.theme import icon
from preview.ui.timeline_panel import TimelinePanel
from preview.ui.trace_panel import TracePanel
from preview.ui.transport_bar import SPEEDS, TransportBar

if TYPE_CHECKING:
    from preview.ui.main_window import MainWindow

_TICK_MS, _SOON_MS = 60, 8
_LONGEST_WAIT = 1.0
_SHARE_OF_TIME = 0.15  # the most that the panels may take, however many signals there are


class Playback:
    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self.log = TraceLog()
        self.timeline, self.trace, self.sound = TimelinePanel(self.log), TracePanel(self.log), Sounding(window)
        self._ticker = QTimer(window, singleShot=True)
        self._ticker.timeout.connect(self.tick)
        self._frame_seen: object = None
        self._not_before = 0.0

        self.menu = menu = QMenu("P&layback", window)
        self.pause = add_switch(menu, "&Pause", "Space", "pause", self._set_paused)
        back = add_action(menu, "Step &Back", ",", "step-back", self._doing(lambda it: it.step(-1)))
        forward = add_action(menu, "Step &Forward", ".", "step-forward", self._doing(lambda it: it.step(1)))
        start = add_action(menu, "Go to the S&tart", "Ctrl+Home", "start", lambda: self.seek(0))
        add_action(menu, "Go to the &End", "Ctrl+End", "", self._doing(lambda it: it.seek(it.end)))
        menu.addSeparator()
        self.stop_all = add_action(menu, "&Stop All", "S", "stop", self._doing(Transport.stop_all))
        self.reset = add_action(menu, "&Reset the Timeline", "Ctrl+Shift+R", "clear", self._doing(Transport.reset))
        self.stop_all.setIconText("Stop all")
        self.reset.setIconText("Reset")
        menu.addSeparator()
        mark = add_action(menu, "Mar&k This Frame for Comparison", "Ctrl+M", "mark", self._doing(Transport.toggle_mark))
        self.record = add_switch(menu, "Record Parameter &Changes", "Ctrl+K", "record", self._set_recording)
        add_action(menu, "Cop&y the Trace", "Ctrl+Shift+C", "", self._copy_trace)
        menu.addSeparator()
        self.sound.add_mute(menu)
        self.bar = TransportBar([start, back, self.pause, forward], [mark, self.record], self.sound.controls)
        self.bar.hide()

        self.tools = [window.signals.add_tool(action) for action in (self.stop_all, self.reset)]
        window.signals.sent.connect(self._note_signal)
        for source in (self.timeline.sought, self.trace.sought, self.bar.time.edited):
            source.connect(self.seek)
        for field in (self.bar.time, self.bar.seed):
            field.refused.connect(window.say)
        self.bar.seed.edited.connect(self._set_seed)
        self.bar.speed.activated.connect(self._set_speed)
        self.timeline.view_changed.connect(self.tick_soon)
        for panel in (self.timeline, self.trace):
            panel.resized.connect(self.tick_soon)
        window.viewport.began_playing.connect(self.tick_soon)

    def refresh(self) -> None:
        """After a build, or with a new document."""
        document = self._window.document
        if "triggers" in document.media.parts:
            for widget in (self.bar, self.bar.counts):
                widget.setVisible(bool(document.media.triggers))
        self.record.setChecked(document.recording.is_on)
        self.sound.refresh(document)
        self._frame_seen = document.transport.latest_frame  # it may be of other parts
        self.tick()

    def frame(self, mesh: Mesh | None = None) -> Frame:
        """The present one. Making it may send a repeat or set time going, which the speaker must hear of."""
        transport, timeline = self._window.document.transport, self._window.document.media.timeline
        before = transport.is_running, timeline.version
        frame = transport.frame(mesh)
        if before != (transport.is_running, timeline.version):
            self.sound.wake()
        return frame

    def seek(self, seconds: float) -> None:
        self._window.document.transport.seek(seconds)
        self._changed()

    def tick_soon(self) -> None:
        wait = max(_SOON_MS, round(1000 * (self._not_before - time.monotonic())))
        if not self._ticker.isActive() or self._ticker.remainingTime() > wait:
            self._ticker.start(wait)

    def tick(self) -> None:
        document, viewport = self._window.document, self._window.viewport
        transport, media = document.transport, document.media
        if viewport.is_overdue and media.triggers:
            viewport.draw()
        began = time.monotonic()
        self.pause.setChecked(media.clock.paused)
        # Time must go on, and come to rest, while nothing is drawn: during a sound, or with the window hidden.
        # After a pause, the last frame drawn may be from well before it.
        is_undrawn = transport.latest_frame is self._frame_seen or media.clock.paused
        if is_undrawn and (transport.is_running or media.triggers) and self.frame().moving and not media.clock.paused:
            viewport.keep_playing()
        self._frame_seen = transport.latest_frame
        self._window.signals.show_time(document)
        self.bar.show_time(document)
        self.sound.show_time(transport.latest_frame)
        if in_view := [panel for panel in (self.timeline, self.trace) if is_in_view(panel)]:
            self.log.follow(media.timeline, transport.now, transport.end)
        for panel in in_view:
            panel.show_time(document)
        self._not_before = began + min((time.monotonic() - began) / _SHARE_OF_TIME, _LONGEST_WAIT)
        if transport.is_running:
            self._ticker.start(max(_TICK_MS, round(1000 * (self._not_before - time.monotonic()))))

    def close(self) -> None:
        self._ticker.blockSignals(True)
        self.sound.close()

    def _doing(self, work: Callable[[Transport], object]) -> Callable[[], None]:
        def do() -> None:
            work(self._window.document.transport)
            self._changed()

        return do

    def _changed(self) -> None:
        self._window.viewport.redraw()
        self.pause.setChecked(self._window.document.media.clock.paused)
        self.trace.follow_again()
        self.sound.wake()
        self.tick_soon()

    def _note_signal(self, name: str) -> None:
        self._changed()
        if self.pause.isChecked():
            self._window.say(f"Paused, with {name} at {clock_text(self._window.document.transport.now)}. Space plays.")

    def _set_paused(self, paused: bool) -> None:
        self.pause.setIcon(icon("play" if paused else "pause"))
        if paused != (clock := self._window.document.media.clock).paused:
            clock.paused = paused
            self._changed()

    def _set_speed(self, index: int) -> None:
        self._window.document.media.clock.speed = SPEEDS[index]
        self._changed()

    def _set_seed(self, seed: Value) -> None:
        self._window.document.media.player.seed = int(seed)
        self.bar.seed.display(seed)
        self._changed()

    def _set_recording(self, on: bool) -> None:
        self._window.document.recording.is_on = on
        self.record.setIcon(icon("recording" if on else "record"))

    def _copy_trace(self) -> None:
        document = self._window.document
        self.log.follow(document.media.timeline, document.transport.now, document.transport.end)
        self.trace.copy.trigger()
