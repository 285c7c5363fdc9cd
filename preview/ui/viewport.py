"""The picture. It is a native OpenGL window: a QOpenGLWidget would have Qt compose the whole window for each frame."""

import time
from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QEvent, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QDropEvent,
    QExposeEvent,
    QMouseEvent,
    QOpenGLContext,
    QResizeEvent,
    QSurfaceFormat,
    QWheelEvent,
    QWindow,
)

from builder_api.core.color import rgba
from builder_api.library import MediaObject
from builder_api.playback.frame import Frame
from builder_api.render.camera import Camera, corners_of
from builder_api.render.framing import points_to_frame
from builder_api.render.gl import GraphicsError, enabled, gl
from builder_api.render.lighting import LIGHTINGS
from builder_api.render.look import Look
from builder_api.render.renderer import Renderer
from builder_api.values.geometry import bounds
from builder_api.values.mesh import EMPTY_MESH, Bounds, Mesh
from preview.model.last_save import Replay
from preview.ui.theme import COLORS

_FRAME_SECONDS = 1 / 60
_SLOW_FRAME = 1 / 25
_SPARING_SECONDS = 0.25  # between frames
_HEAD_START_SECONDS = 0.25  # for a build, before what plays goes on
_GIVING_WAY_MS = 10
_REST_MS = 40  # before software GL spends time on the shadow and antialiasing
_LIGHT_MESH = 30_000  # triangles; software GL can afford its contact shadow in every moving frame
_VERY_LIGHT_MESH = 10_000  # and its shadow map too
_DEGREES_A_PIXEL = 0.4
_ZOOM_A_NOTCH = 0.85
_BORDER = 3  # pixels, around an earlier build


class Viewport(QWindow):
    """Draws only when something has changed. On software GL a quick frame comes first, and a finer one at rest."""

    pressed = Signal()
    dragged_over = Signal(object)
    failed = Signal(str)
    fell_back = Signal(str)
    look_changed = Signal()
    first_drawn = Signal()
    began_playing = Signal()

    def __init__(self) -> None:
        super().__init__()
        wanted = QSurfaceFormat()
        wanted.setVersion(3, 3)
        wanted.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
        wanted.setRenderableType(QSurfaceFormat.RenderableType.OpenGL)
        wanted.setDepthBufferSize(24)
        self.setSurfaceType(QWindow.SurfaceType.OpenGLSurface)
        self.setFormat(wanted)
        self.setFlag(Qt.WindowType.WindowDoesNotAcceptFocus)
        self.context = QOpenGLContext(self)
        self.context.setFormat(wanted)
        is_created, given = self.context.create(), self.context.format()
        if not is_created or (given.majorVersion(), given.minorVersion()) < (3, 3):
            raise GraphicsError("The window needs OpenGL 3.3, which this display's graphics driver does not offer.")

        self.camera = Camera()
        self.look = Look(rgba(LIGHTINGS["studio"].backdrop), ground=True)
        self.frames_drawn = 0
        self.is_sparing = False
        """While set, what plays on software GL gets few frames, to leave the processor to a crowd."""
        self._renderer: Renderer | None = None
        self._media: MediaObject | None = None
        self._frame_of: Callable[[Mesh], Frame] = lambda _: Frame()
        self._earlier: Replay | None = None
        self._is_playing = False
        self._drawn: Mapping[str, Any] | None = None
        self._awaits_framing = False
        self._framed: Bounds | None = None  # until the user moves the camera, a resize keeps these in view
        self._last_frame_at = 0.0  # of a frame with something in it
        self._building_since: float | None = None
        self._has_fallen_back = False
        self._smooth_seconds = 0.0  # a running mean, since one slow frame may only have compiled a shader
        self._pointer = QPointF()
        self._next_frame, self._refinement = QTimer(self), QTimer(self)
        for timer, work in ((self._next_frame, self._draw_next), (self._refinement, self._refine)):
            timer.setSingleShot(True)
            timer.setTimerType(Qt.TimerType.PreciseTimer)
            timer.timeout.connect(work)

    @property
    def is_at_rest(self) -> bool:
        pending = self._next_frame.isActive() or self._refinement.isActive()
        return not pending and self._media is not None and self._media.parts is self._drawn

    @property
    def is_overdue(self) -> bool:
        """Whether a change is waiting to be drawn."""
        return self._next_frame.isActive() and not self._next_frame.interval()

    def show_media(self, media: MediaObject, frame_of: Callable[[Mesh], Frame], camera: Camera | None) -> None:
        """Without a camera, the object is framed."""
        self._media, self._frame_of, self._framed = media, frame_of, None
        self._awaits_framing, self.camera = camera is None, camera or Camera()
        self.redraw()

    def show_instead(self, earlier: Replay | None) -> None:
        """Draw an earlier build in a coloured border, while time goes on as ever. None goes back."""
        self._earlier = earlier
        self.redraw()

    def parts_changed(self) -> None:
        if self._media and self._media.parts is not self._drawn:
            before, now = self._drawn or {}, self._media.parts
            if any(
                before.get(part) is not now[part] for part in now.keys() - {"description", "icon", "sprite", "sounds"}
            ):
                self.draw()
            else:
                self._drawn = now

    def redraw(self) -> None:
        self._next_frame.start(0)

    def keep_playing(self) -> None:
        if not self._next_frame.isActive():
            self._next_frame.start(1)

    def frame_object(self) -> None:
        if self._media and (mesh := self._media.parts.get("mesh")):
            self._fit_to(mesh, self._media.frame(mesh))
            self.redraw()

    def set_view(self, name: str) -> None:
        self._move(self.camera.with_view(name))
        if self.look.figure:  # it steps aside for some views
            self.frame_object()

    def set_look(self, **changes: Any) -> None:
        had_figure, look = self.look.figure, self.look._replace(**changes)
        self.look = look._replace(background=rgba(LIGHTINGS[look.lighting].backdrop))
        if look.figure != had_figure and (look.figure or self._framed):
            self.frame_object()
        self.look_changed.emit()
        self.redraw()

    def draw(self) -> None:
        self._next_frame.stop()
        self._refinement.stop()
        if not (self._media and (renderer := self._make_current())):
            return
        began, parts = time.monotonic(), self._media.parts
        mesh = parts.get("mesh", EMPTY_MESH)
        frame = self._frame_of(mesh) if "mesh" in parts else Frame()
        if self._awaits_framing and len(mesh.triangles):
            self._awaits_framing = False
            self._fit_to(mesh, frame)
        shown = self._earlier.build.parts if self._earlier else parts
        if self._earlier:
            mesh, frame = shown["mesh"], self._earlier.frame()._replace(moving=frame.moving)
        renderer.show(mesh, shown.get("texture", {}), frame)
        is_lone_save, self._drawn = parts is not self._drawn and began - self._last_frame_at > 0.15, parts
        if not renderer.is_software:
            self._update_shadows(renderer)
        elif not is_lone_save and len(mesh.triangles) <= _LIGHT_MESH:
            self._update_shadows(renderer, cast=len(mesh.triangles) <= _VERY_LIGHT_MESH)
        is_playing = frame.moving and not self._media.clock.paused
        # What plays never comes to rest, so it is antialiased as it goes, if that is quick enough.
        self._present(renderer, smooth=not renderer.is_software or (is_playing and self._smooth_seconds < _SLOW_FRAME))
        now = time.monotonic()
        if "mesh" in parts:
            if not self._last_frame_at:
                self.first_drawn.emit()
            self._last_frame_at = now
        if is_playing and not self._is_playing:
            self.began_playing.emit()
        self._is_playing = is_playing
        if is_playing:
            self._next_frame.start(max(1, round(1000 * (began + _FRAME_SECONDS - now))))
        elif renderer.is_software:
            self._refinement.start(_REST_MS)

    def _draw_next(self) -> None:
        if self._next_frame.interval() and self._gives_way():
            self._next_frame.start(_GIVING_WAY_MS)
        else:
            self.draw()

    def _gives_way(self) -> bool:
        """Software GL would take the processor from a build, and a frame in progress would delay its picture."""
        if not (self._media and self._renderer and self._renderer.is_software):
            return False
        now = time.monotonic()
        self._building_since = None if self._media.settled.is_set() else self._building_since or now
        if self._building_since and now < self._building_since + _HEAD_START_SECONDS:
            return True
        return self.is_sparing and now < self._last_frame_at + _SPARING_SECONDS

    def _refine(self) -> None:
        """A step at a time, so that a save can come between."""
        if self._gives_way():
            self._refinement.start(_GIVING_WAY_MS)
        elif renderer := self._make_current():
            if self._update_shadows(renderer, most_steps=1):
                self._refinement.start(0)
            else:
                self._present(renderer, smooth=True)

    def _update_shadows(self, renderer: Renderer, **limits: Any) -> bool:
        try:
            return renderer.update_shadows(self.camera, self.look, **limits)
        except GraphicsError as error:
            self.failed.emit(str(error))
            return False

    def _make_current(self) -> Renderer | None:
        if not (self.isExposed() and self.width() and self.height() and self.context.makeCurrent(self)):
            return None
        self._renderer = self._renderer or Renderer()
        return self._renderer

    def _present(self, renderer: Renderer, *, smooth: bool) -> None:
        pixels = self.size() * self.devicePixelRatio()
        size, began = (pixels.width(), pixels.height()), time.monotonic()
        try:
            renderer.draw(self.context.defaultFramebufferObject(), size, self.camera, self.look, smooth=smooth)
        except GraphicsError as error:
            self.failed.emit(str(error))
            return
        if self._earlier:
            _draw_border(*size, round(_BORDER * self.devicePixelRatio()))
        self.context.swapBuffers(self)
        self.frames_drawn += 1
        if renderer.fallback_cause and not self._has_fallen_back:
            self._has_fallen_back = True
            self.fell_back.emit(renderer.fallback_cause)
        if smooth:
            self._smooth_seconds += (min(time.monotonic() - began, 3 * _SLOW_FRAME) - self._smooth_seconds) / 8

    def _fit_to(self, mesh: Mesh, frame: Frame) -> None:
        self._fit(bounds(points_to_frame(mesh, frame, self.camera, self.look)))

    def _fit(self, box: Bounds) -> None:
        self._framed = box
        self.camera = self.camera.framing(corners_of(box), max(self.width(), 1) / max(self.height(), 1))

    def _move(self, camera: Camera) -> None:
        self.camera, self._framed = camera, None
        self.redraw()

    def exposeEvent(self, event: QExposeEvent) -> None:
        self.redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._framed:
            self._fit(self._framed)
        self.redraw()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        self.pressed.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved, self._pointer = event.position() - self._pointer, event.position()
        if event.buttons() == Qt.MouseButton.LeftButton and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._move(self.camera.orbited(-moved.x() * _DEGREES_A_PIXEL, moved.y() * _DEGREES_A_PIXEL))
        elif event.buttons():
            self._move(self.camera.panned(2 * moved.x() / self.height(), -2 * moved.y() / self.height()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        right = (2 * event.position().x() - self.width()) / self.height()
        up = 1 - 2 * event.position().y() / self.height()
        self._move(self.camera.zoomed(_ZOOM_A_NOTCH ** (event.angleDelta().y() / 120), right, up))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QDropEvent):
            self.dragged_over.emit(event)
            return True
        return super().event(event)


def _draw_border(width: int, height: int, thickness: int) -> None:
    gl.glClearColor(*rgba(COLORS["change"]))
    sides = [(x, 0, thickness, height) for x in (0, width - thickness)]
    with enabled(gl.GL_SCISSOR_TEST):
        for box in sides + [(0, y, width, thickness) for y in (0, height - thickness)]:
            gl.glScissor(*box)
            gl.glClear(gl.GL_COLOR_BUFFER_BIT)
