"""An OpenGL 3.3 context with no window and no display."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from builder_api.render.gl import GraphicsError

_SURFACELESS = 0x31DD
_WAY_OUT = (
    "On Debian or Ubuntu: sudo apt install libegl1 libgl1 libgl1-mesa-dri"
    if sys.platform == "linux"
    else "Updating the graphics driver may help."
)


@contextmanager
def headless_context() -> Iterator[None]:
    """Current on this thread while it lasts."""
    with ExitStack() as stack:
        try:
            stack.enter_context(_context())
        except Exception as error:  # each system's binding has errors of its own
            cause = error if isinstance(error, GraphicsError) else f"{type(error).__name__} from the driver"
            raise GraphicsError(f"Drawing needs OpenGL 3.3, which is not available ({cause}). {_WAY_OUT}") from None
        yield


def _context() -> Any:
    if sys.platform == "win32":
        from OpenGL.WGL import offscreen

        return offscreen.headless_context()
    if sys.platform == "darwin":
        from OpenGL import CGL

        return CGL.headless_context(profile="core3")
    return _egl_context()


@contextmanager
def _egl_context() -> Iterator[None]:
    import OpenGL.EGL
    from OpenGL.EGL.devices import devices
    from OpenGL.EGL.EXT.platform_base import eglGetPlatformDisplayEXT
    from OpenGL.EGL.EXT.platform_device import EGL_PLATFORM_DEVICE_EXT
    from OpenGL.error import Error

    egl: Any = OpenGL.EGL

    def places() -> Iterator[tuple[int, Any]]:
        yield _SURFACELESS, None
        yield from ((EGL_PLATFORM_DEVICE_EXT, device.handle) for device in devices())  # drivers other than Mesa

    wanted = [egl.EGL_CONTEXT_MAJOR_VERSION, 3, egl.EGL_CONTEXT_MINOR_VERSION, 3]
    wanted += [egl.EGL_CONTEXT_OPENGL_PROFILE_MASK, egl.EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, egl.EGL_NONE]
    for platform, device in places():
        try:
            display = eglGetPlatformDisplayEXT(platform, device, None)
            egl.eglInitialize(display, None, None)
            egl.eglBindAPI(egl.EGL_OPENGL_API)
            context = egl.eglCreateContext(display, None, egl.EGL_NO_CONTEXT, (ctypes.c_int * len(wanted))(*wanted))
            if context and egl.eglMakeCurrent(display, egl.EGL_NO_SURFACE, egl.EGL_NO_SURFACE, context):
                break
        except Error:
            continue
    else:
        raise GraphicsError("no EGL driver offers it")
    try:
        yield
    finally:
        egl.eglMakeCurrent(display, egl.EGL_NO_SURFACE, egl.EGL_NO_SURFACE, egl.EGL_NO_CONTEXT)
        egl.eglDestroyContext(display, context)
