"""Changing a file that a person keeps. Renaming a new one over it would pass by its permissions, and lose them."""

import errno
import os
from pathlib import Path

from builder_api.core.atomic import write_atomically


def require_writable(path: Path) -> None:
    """Some version control keeps a file read-only until it is checked out."""
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, "The file is read-only", str(path))


def overwrite(path: Path, data: bytes) -> None:
    require_writable(path)
    mode = path.stat().st_mode if path.exists() else None
    write_atomically(path, data, durable=True)
    if mode is not None and path.stat().st_mode != mode:
        path.chmod(mode)
