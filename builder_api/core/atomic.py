"""Writing a file so that a reader sees all of the old one or all of the new."""

import os
import re
from pathlib import Path


def is_temporary(name: str) -> bool:
    """Whether a file's name is one that `write_atomically` writes under, and leaves behind only if it is killed."""
    return bool(re.fullmatch(r"\.[0-9a-f]{16}\.tmp", name))


def write_atomically(path: Path, *chunks: bytes | memoryview) -> None:
    path = path.resolve()  # replace what a link points to, not the link
    temporary = path.with_name(f".{os.urandom(8).hex()}.tmp")
    try:
        with temporary.open("xb") as file:
            file.writelines(chunks)
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)
