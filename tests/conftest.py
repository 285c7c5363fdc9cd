import os
import subprocess

import pytest
from hypothesis import settings

from builder_api.library import MediaLibrary
from tests.support import CHECKOUT, Media, until

# Kernels are compiled once for the checkout, not for each test's own home folder.
os.environ["MOBS_KERNEL_CACHE"] = str(CHECKOUT / ".venv/kernels")
os.environ["MOBS_AUDIO"] = "none"  # no test plays on the real device

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("repeatable")


@pytest.fixture(autouse=True)
def own_user_folders(tmp_path, tmp_path_factory, monkeypatch):
    for kind in ("CONFIG", "CACHE", "DATA"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(tmp_path / "home" / kind.lower()))
    monkeypatch.setenv("MESA_SHADER_CACHE_DIR", str(tmp_path_factory.getbasetemp() / "shaders"))


@pytest.fixture
def media(tmp_path):
    return Media(tmp_path / "media")


@pytest.fixture
def library(media):
    with MediaLibrary(media.root) as opened:
        yield opened


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """One media root and library for a whole file of tests, which also shows that a worker outlives bad scripts."""
    folder = tmp_path_factory.mktemp("shared")
    media = Media(folder / "media")
    with MediaLibrary(media.root, folder / "cache") as opened:
        yield media, opened


@pytest.fixture(scope="session")
def display():
    """A private X server with a window manager."""
    # Qt holds its connection until the interpreter ends, and aborts if the server goes first. So the server is
    # left to end by itself, when its last client has gone.
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "2600x1700x24", "-nolisten", "tcp", "-terminate", "5"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    name = f":{server.stdout.readline().strip()}"
    environment = os.environ | {"DISPLAY": name}
    manager = subprocess.Popen(["openbox", "--sm-disable"], env=environment, stderr=subprocess.DEVNULL)
    until(lambda: subprocess.run(["xdotool", "get_desktop"], env=environment, capture_output=True).returncode == 0)
    yield name
    manager.terminate()
    manager.wait()
