"""What Windows, macOS, containers and strict drivers ask for, as far as it can be shown on any system."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from builder_api.core import atomic
from builder_api.library import MediaLibrary
from builder_api.render import program
from builder_api.render.buffers import Target
from builder_api.render.camera import Camera
from builder_api.render.gl import GraphicsError, gl
from builder_api.render.headless import headless_context
from builder_api.sandbox.process import IDLE, ChildProcess, bare_environment
from preview.model import editor
from preview.model.document import Document
from preview.model.scenario_jobs import saving
from tests.support import cube


def test_a_child_s_pipes_are_out_of_reach_of_whatever_it_loads():
    code = """
import os, sys
from builder_api.core.child_setup import private_pipes
incoming, outgoing = private_pipes()
print("stray", os.read(0, 1), flush=True)
outgoing.write(incoming.read())
outgoing.flush()
"""
    every_byte = b"\r\n\x1a" + bytes(range(256))
    done = subprocess.run([sys.executable, "-c", code], input=every_byte, capture_output=True, check=True)
    assert (done.stdout, done.stderr.strip()) == (every_byte, b"stray b''")


def test_a_worker_starts_where_its_priority_cannot_be_changed(monkeypatch):
    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "sched_setscheduler", refuse, raising=False)
    worker = ChildProcess("builder_api.sandbox.worker", bare_environment(), IDLE)
    worker.wait_until_ready()
    assert worker.is_alive
    worker.close()


def test_a_file_that_is_open_for_a_moment_is_replaced_after_it(tmp_path, monkeypatch):
    replace, refusals = Path.replace, [PermissionError()] * 2

    def as_on_windows(source, target):
        if refusals:
            raise refusals.pop()
        replace(source, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    monkeypatch.setattr(atomic, "_WAITS", (0, 0))
    atomic.write_atomically(file := tmp_path / "kept", b"first", durable=True)
    refusals += [PermissionError()] * 3
    with pytest.raises(PermissionError):
        atomic.write_atomically(file, b"second")
    assert [(it.name, it.read_bytes()) for it in tmp_path.iterdir()] == [("kept", b"first")]


def test_a_file_s_name_is_no_command_to_an_editor_that_is_a_batch_file():
    assert editor._for_cmd(["code.CMD", "--goto", "R&D^.py:3"]) == '"code.CMD" "--goto" "R&D^.py:3"'
    with pytest.raises(editor.NoEditorError, match="batch file"):
        editor._for_cmd(["code.CMD", "%PATH%.py"])


def test_no_editor_is_taken_from_the_working_folder(tmp_path, monkeypatch):
    (tmp_path / "code").touch(0o755)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", os.curdir)
    with pytest.raises(editor.NoEditorError):
        editor.editor_command("code", tmp_path / "thing.py", 1)


def test_a_script_in_the_working_folder_is_never_taken_for_a_module(media, monkeypatch):
    for name in ("platform.py", "argparse.py"):
        media.write("open('ran', 'w').close()", name)
    document = Document(media.write(cube()), None, {})
    monkeypatch.chdir(media.scripts)
    try:
        assert saving(document, Camera(), media.root / "shot.json")() == []
    finally:
        document.close()
    assert not (media.scripts / "ran").exists()


def test_a_listing_leaves_out_what_file_managers_add(media):
    for name in ("oak.png", "Thumbs.db", "desktop.ini", ".DS_Store", "._oak.png"):
        media.write("", name)
    media.write("import builder_api as b\ndef description():\n  return str(b.list_files('media_objects'))")
    with MediaLibrary(media.root) as library:
        assert library.build("thing.py", "description") == "['media_objects/oak.png', 'media_objects/thing.py']"


def test_drivers_get_only_the_characters_of_glsl():
    for file in program._SHADERS.iterdir():
        assert re.fullmatch(r"[\w\s.+\-/*%<>\[\](){}^|&~=!:;,?#]*", program._source(file.name), re.ASCII), file.name


def test_a_driver_with_no_room_says_so_and_then_draws_at_the_old_size(monkeypatch):
    from OpenGL.error import GLError

    with headless_context():
        target, allocate = Target(), gl.glRenderbufferStorageMultisample

        def short_of_memory(kind, samples, storage, *size):
            allocate(kind, samples, storage, 1, 1)
            raise GLError(gl.GL_OUT_OF_MEMORY)

        target.bind((8, 8))
        with monkeypatch.context() as patch, pytest.raises(GraphicsError, match="no room for a picture of 900x900"):
            patch.setattr(gl, "glRenderbufferStorageMultisample", short_of_memory)
            target.bind((900, 900))
        target.bind((8, 8))
        gl.glClearColor(1, 1, 1, 1)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        assert target.read().min() == 255
