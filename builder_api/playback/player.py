"""Keeps the runs of one object as signals arrive and its parts change."""

import threading

from builder_api.playback import runs
from builder_api.playback.frame import Frame, frame_at
from builder_api.values.mesh import Mesh


class Player:
    """Give it times that never go back. Safe across threads."""

    def __init__(self) -> None:
        self._state: tuple[runs.Score, runs.Runs] = (runs.Score({}, {}, {}), ())
        self._lock = threading.Lock()

    def load(self, score: runs.Score, time: float) -> None:
        with self._lock:
            old, running = self._state
            self._state = score, runs.after_rebuild(old, score, running, time)

    def signal(self, name: str, time: float) -> None:
        with self._lock:
            self._state = self._state[0], runs.after_signal(*self._state, name, time)

    def stop(self, name: str, time: float) -> None:
        with self._lock:
            self._state = self._state[0], runs.after_stop(*self._state, name, time)

    def states_on(self, time: float) -> set[str]:
        return runs.states_on(*self._state, time)

    def frame(self, mesh: Mesh, time: float) -> Frame:
        return frame_at(mesh, *self._state, time)
