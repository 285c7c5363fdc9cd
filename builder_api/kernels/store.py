"""Compiled kernels on disk. Any trouble, from a damaged file to a full disk, is only a miss."""

import os
import platform
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from builder_api.core.atomic import write_atomically
from builder_api.core.keys import bytes_key

FOLDER_VARIABLE = "MOBS_KERNEL_CACHE"
_CHECKSUM_SIZE = 32
_LONGEST_COMPILE = 60  # seconds


def read(name: str) -> bytes | None:
    with suppress(OSError):
        stored = _path(name).read_bytes()
        if stored[:_CHECKSUM_SIZE] == _checksum(name, code := stored[_CHECKSUM_SIZE:]):
            return code
    return None


def write(name: str, code: bytes) -> None:
    with suppress(OSError):
        _path(name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(_path(name), _checksum(name, code), code)


@contextmanager
def claimed(name: str, *, wait: bool) -> Iterator[bool]:
    """Whether this process is the one to compile a kernel. With `wait`, it is, once no other is at it."""
    from filelock import FileLock, Timeout

    with ExitStack() as stack:
        is_free = True
        try:
            stack.enter_context(FileLock(f"{_path(name)}.lock", timeout=_LONGEST_COMPILE if wait else 0))
        except Timeout:
            is_free = wait
        except OSError:
            pass
        yield is_free


def _path(name: str) -> Path:
    import platformdirs

    folder = os.environ.get(FOLDER_VARIABLE) or platformdirs.user_cache_path("mobs", appauthor=False) / "kernels"
    return Path(folder, _machine(), f"{name}.{_source(name.partition('.')[0])[:16]}")


def _checksum(name: str, code: bytes) -> bytes:
    return bytes_key(name.encode(), code).encode()


@cache
def _source(module: str) -> str:
    """The key of a module's text, and that of the kernel modules that it imports."""
    text = Path(__file__).with_name(f"{module}.py").read_bytes()
    imported = re.findall(rb"^from builder_api\.kernels\.(\w+) import", text, re.MULTILINE)
    return bytes_key(text, *(_source(other.decode()).encode() for other in imported))


@cache
def _machine() -> str:
    """Machine code suits one processor and one numba, and a home folder may be shared between machines."""
    numba = find_spec("numba")
    version = Path(str(numba and numba.origin)).with_name("_version.py").read_bytes()
    features = sorted(name for name, has in np._core._multiarray_umath.__cpu_features__.items() if has)  # type: ignore[attr-defined]
    return bytes_key(version, f"{sys.version} {np.__version__} {platform.machine()} {features}".encode())[:16]
