"""Writing a file so that a reader sees all of the old one or all of the new."""

import os
import re
import sys
import time
from pathlib import Path

_WAITS = (0.002, 0.01, 0.05, 0.1, 0.2, 0.4) if sys.platform == "win32" else ()


def is_temporary(name: str) -> bool:
    """Whether a file's name is one that `write_atomically` writes under, and leaves behind only if it is killed."""
    return bool(re.fullmatch(r"\.[0-9a-f]{16}\.tmp", name))


def move_over(source: Path, target: Path) -> None:
    """Windows refuses while either is open, as they often are for a moment: to a reader, a virus scanner, an index."""
    for seconds in _WAITS:
        try:
            source.replace(target)
            return
        except PermissionError:
            time.sleep(seconds)
    source.replace(target)


def write_atomically(path: Path, *chunks: bytes | memoryview, durable: bool = False) -> None:
    """A `durable` file is also whole after a power cut, at the price of a wait for the disk."""
    path = path.resolve()  # replace what a link points to, not the link
    temporary = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with temporary.open("xb") as file:
            file.writelines(chunks)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        move_over(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)
