"""Playing a media object's sounds on the audio device."""

import atexit
import ctypes
import logging
import math
import os
import threading
import time
from collections.abc import Generator
from contextlib import suppress
from typing import Any

from builder_api.library.media_object import MediaObject
from builder_api.playback.mixer import sounds_between
from builder_api.playback.needle import Needle
from builder_api.values.sound_ops.samples import RATE

log = logging.getLogger("builder_api")

BACKEND_VARIABLE = "MOBS_AUDIO"
_NO_DEVICE = "There is no audio device, so sounds are not heard."
_UNASKED = {"NULL", "JACK", "CUSTOM"}  # JACK complains on standard error wherever it is not running
_PERIOD_MILLISECONDS = 15
_LINGER = 1.0  # seconds that the device stays open around a sound
_RETRY = 5.0

_IGNORE = ctypes.CFUNCTYPE(None)(lambda: None)


class Speaker:
    """It follows `media.clock`. The device is open only around a sound. Safe across threads."""

    def __init__(self, media: MediaObject) -> None:
        self.volume = 1.0
        """From 0 to 1."""
        self.problem: str | None = None
        """Why nothing is heard, once that is known."""
        self._media, self._needle = media, Needle(media.timeline, media.clock)
        self._lock, self._woken = threading.Lock(), threading.Event()
        self._thread: threading.Thread | None = None
        self._device: Any = None
        self._muted = self._closed = self._wants_probe = False
        self._tried = self._needed = -math.inf
        # A state that is on from the start, or a signal that waited for the triggers, sounds when those arrive.
        media.on_change(lambda _: self.wake())
        media.on_report(self.wake)

    @property
    def muted(self) -> bool:
        return self._muted

    @muted.setter
    def muted(self, muted: bool) -> None:
        if self._muted and not self._device:
            with self._lock:
                self._needle.pass_over()
        self._muted = muted
        self.wake()

    @property
    def is_open(self) -> bool:
        """Whether it holds the device now."""
        return self._device is not None

    def wake(self) -> None:
        """Call this after a signal, or a change of the clock. It returns at once."""
        if self._thread is None and (self._wants_probe or self._media.timeline.score.sounds):
            with self._lock:
                if self._thread is None and not self._closed:
                    self._thread = threading.Thread(target=self._attend, name="speaker", daemon=True)
                    self._thread.start()
                    atexit.register(self.close)  # the device must not call into an interpreter that is ending
        self._woken.set()

    def probe(self) -> None:
        """Find out in the background whether there is a device. If not, `problem` will say so."""
        self._wants_probe = True
        self.wake()

    def close(self) -> None:
        with self._lock:
            self._closed = True
        self._woken.set()
        atexit.unregister(self.close)
        if self._thread:
            self._thread.join(_RETRY)

    def _attend(self) -> None:
        with suppress(OSError, AttributeError):  # for this thread alone, so a game's own use of ALSA is left as it is
            ctypes.CDLL("libasound.so.2").snd_lib_error_set_local(_IGNORE)
        try:
            while not self._closed:
                self._woken.wait(self._review())
                self._woken.clear()
        finally:
            self._let_go()

    def _review(self) -> float | None:
        """Open or close the device. Gives the seconds until the next look, or None if only `wake` can call for one."""
        timeline = self._media.timeline
        with self._lock:
            now, place, pace = self._needle.follow(), self._needle.place, self._needle.pace
        is_live = bool(pace) and not self._muted
        if is_live and sounds_between(timeline, place, now + _LINGER * pace):
            self._needed = time.monotonic()
        is_needed = time.monotonic() < self._needed + _LINGER
        if self._device and not self._device.running:  # it was unplugged
            self._let_go()
        if not self._device and (self._wants_probe or (is_needed and time.monotonic() > self._tried + _RETRY)):
            self._open()
        self._wants_probe = False
        if not is_needed:
            self._let_go()
        score, state, is_more_to_come = timeline.at(now)
        may_sound = any(run.is_on and run.needs[0] for run in state.runs) or state.due < math.inf or is_more_to_come
        return _LINGER / 2 if is_needed or (is_live and score.sounds and may_sound) else None

    def _open(self) -> None:
        import miniaudio

        known = {backend.name: backend for backend in miniaudio.Backend}
        asked = os.environ.get(BACKEND_VARIABLE, "").upper()
        backends = [it for name, it in known.items() if (name == asked if asked else name not in _UNASKED)]
        try:
            if not backends:
                raise miniaudio.MiniaudioError(f"{BACKEND_VARIABLE} names no backend")
            self._device = miniaudio.PlaybackDevice(
                miniaudio.SampleFormat.FLOAT32, 2, RATE, _PERIOD_MILLISECONDS, backends=backends, app_name="Mobs"
            )
            next(stream := self._stream())
            self._device.start(stream)
            self.problem = None
        except miniaudio.MiniaudioError as error:
            log.debug("No audio device: %s", error)
            self._let_go()
            self.problem, self._tried = _NO_DEVICE, time.monotonic()

    def _let_go(self) -> None:
        device, self._device = self._device, None
        if device:
            device.close()

    def _stream(self) -> Generator[bytes, int, None]:
        count = yield b""
        while True:
            with self._lock:
                block = self._needle.play(count, min(self.volume, 1.0) if self.volume > 0 and not self._muted else 0.0)
            count = yield block.tobytes()
