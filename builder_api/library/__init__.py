"""Building media objects: for the window, the command line and game clients alike."""

from builder_api.core.errors import AppearanceError, BuildError
from builder_api.library.game_object import GameObject
from builder_api.library.listening import ListenerQueue
from builder_api.library.media_library import MediaLibrary
from builder_api.library.media_object import MediaObject
from builder_api.library.report import PartStatus

__all__ = ["AppearanceError", "BuildError", "GameObject", "ListenerQueue", "MediaLibrary", "MediaObject", "PartStatus"]
