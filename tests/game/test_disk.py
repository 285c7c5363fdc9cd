"""The disk cache, shared and mistreated."""

import os
import signal
import subprocess
import sys

from builder_api.library import MediaLibrary
from builder_api.library.disk_cache import DiskCache
from tests.game.conftest import BEAST
from tests.support import width_of

WRITER = """
import resource, signal, sys
from pathlib import Path
from builder_api.library.disk_cache import DiskCache
if sys.argv[2] != "goes on":  # a write that passes this size is cut off: by a kill, or by an error as on a full disk
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL if sys.argv[2] == "killed" else signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))
cache = DiskCache(Path(sys.argv[1]), 1_000_000, 0)
for step in range(150):
    number = step % 60
    cache.put(f"k{number}", b"line", bytes([number]) * 1000 * number)
    cache.flush()
    assert cache.get(f"k{step % 7 * 8}") in (None, (b"line", bytes([step % 7 * 8]) * 8000 * (step % 7)))
cache.close()
"""


def test_processes_that_share_it_are_killed_or_run_out_of_room_and_no_entry_is_wrong(tmp_path):
    folder, fates = tmp_path / "cache", ("goes on", "goes on", "killed", "full")
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, folder, fate]) for fate in fates]
    assert [writer.wait(120) for writer in writers] == [0, 0, -signal.SIGXFSZ, 0]
    cache = DiskCache(folder, 1_000_000, 0)
    found = {number: entry for number in range(60) if (entry := cache.get(f"k{number}"))}
    assert found
    assert found == {number: (b"line", bytes([number]) * 1000 * number) for number in found}
    (orphan,) = folder.glob(".*.tmp")
    (folder / ".mine.tmp").touch()
    cache.put("new", b"")
    cache.flush()
    assert orphan.exists()  # for all anybody knows, it is still being written
    assert sum(entry.stat().st_size for entry in folder.iterdir()) <= 1_000_000
    for old in (orphan, folder / ".mine.tmp"):
        os.utime(old, (1e9, 1e9))
    cache.put("large", b"", bytes(200_000))
    cache.close()
    assert [path.name for path in folder.glob(".*")] == [".mine.tmp"]


def test_a_running_library_finds_what_another_has_built_even_if_it_cannot_write(game, monkeypatch):
    game.media.write(BEAST, "twice.py")
    folder = game.media.root.parent / "cache"
    with MediaLibrary(game.media.root, folder) as reader:
        reader.outline("twice.py")
        reader.build("twice.py", "description")
        game.library.build("twice.py", "mesh", {"size": 8})
        game.library._shop.cache._disk.flush()

        def refuse(*_, **__):  # permissions would not stop root
            raise OSError(30, "Read-only file system")

        for name in ("utime", "replace", "unlink", "mkdir"):
            monkeypatch.setattr(os, name, refuse)
        parts, report = reader.snapshot("twice.py", ["mesh", "texture"], {"size": 8})
        assert (width_of(parts["mesh"]), report.status["mesh"].state, report.errors) == (8, "cached", [])
    monkeypatch.undo()
