"""The whole program, as a process of its own."""

import os
import shutil
import signal
import subprocess
import sys
import sysconfig
from contextlib import contextmanager

import numpy as np
import pytest

from preview.model.settings import Opening, Settings
from tests.support import CHECKOUT, MOBS, children, cube, is_running, mobs, script, until
from tests.window.driver import area_of, screen, xdotool


@contextmanager
def running(display, command, cwd=None, ending=None, **environment):
    """Ends by quitting as a user would, which must leave no worker and no complaint."""
    environment = os.environ | {"DISPLAY": display} | environment
    with subprocess.Popen(
        list(map(str, command)), env=environment, cwd=cwd, stderr=subprocess.PIPE, text=True
    ) as program:
        try:
            yield until(
                lambda: (title := xdotool(display, "getactivewindow", "getwindowname")).endswith("Mobs") and title
            )
            workers = children(program.pid)
            if ending:
                program.send_signal(ending)
            else:
                xdotool(display, "key", "ctrl+q")
            assert (program.wait(10), program.stderr.read()) == (0, "")
            assert not any(map(is_running, workers))
        finally:
            program.kill()


@pytest.mark.parametrize("scale", [1, 1.5, 2])
def test_the_picture_is_right_at_each_display_scale(qapp, display, media, scale):
    path = media.write(
        script("def mesh(): return b.sphere(1, 96, 48)\ndef texture(): return b.Material('#808080', unlit=True)")
    )
    with running(display, [*MOBS, path], QT_SCALE_FACTOR=str(scale)):
        until(lambda: area_of(screen(display), "grey") > 20_000)
        xdotool(display, "key", "z", "f", "g")

        def measured():
            pixels = screen(display)
            grey, ground = ((pixels == color).all(axis=2) for color in (128, (0x38, 0x3B, 0x42)))
            spans = [np.flatnonzero(mask.sum(axis=axis) > 25)[[0, -1]] for mask in (grey, ground) for axis in (0, 1)]
            width, height, _, view_height = (last - first + 1 for first, last in spans)
            off_centre = np.abs(np.sum(spans[:2], axis=1) - np.sum(spans[2:], axis=1)).max() / 2
            return (
                abs(width - height) <= 2 and abs(height / view_height - 0.72) < 0.01 and off_centre <= 1 and view_height
            )

        assert until(measured) == pytest.approx(530 * scale, rel=0.04)


def test_a_scenario_opens_from_the_command_line_with_its_values_at_its_time(qapp, display, media):
    media.write(
        script("class Params(b.Params):\n  c = b.color('red')\ndef texture(p): return b.Material(p.c, unlit=True)")
    )
    (path := media.root / "bug.json").write_text(
        '{"format": 1, "script": "thing.py", "time": 2, "changes": [{"time": 1, "appearance": {"c": "blue"}}]}'
    )
    with running(display, [*MOBS, path]):
        assert until(lambda: area_of(screen(display), "blue") > 5000)


def test_with_no_script_it_reopens_the_last_as_it_was_left(qapp, display, media):
    path = media.write(
        script("class Params(b.Params):\n  c = b.color('red')\ndef texture(p): return b.Material(p.c, unlit=True)")
    )
    for arguments in ([path, "--set", "c=blue"], [], [path]):
        with running(display, [*MOBS, *arguments]) as title:
            assert title == "thing.py - Mobs"
            assert until(lambda: area_of(screen(display), "blue") > 5000)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_ending_it_from_the_terminal_saves_the_layout(qapp, display, media, ending):
    with running(display, [*MOBS, media.write(cube())], ending=ending):
        until(lambda: area_of(screen(display), "red") > 5000)
    assert Settings.load().docks


@pytest.mark.parametrize(
    ("environment", "cause"),
    [
        ({}, "There is no display"),
        ({"DISPLAY": "not a display"}, "does not answer"),
        ({"DISPLAY": "OURS", "MESA_GL_VERSION_OVERRIDE": "2.1"}, "OpenGL 3.3"),
        ({"DISPLAY": "OURS", "QT_XCB_GL_INTEGRATION": "none"}, "apt install"),
        ({"DISPLAY": "OURS", "QT_QPA_PLATFORM": "missing"}, "apt install"),
    ],
)
def test_without_a_display_or_opengl_it_names_the_cause_and_the_way_out(qapp, display, media, environment, cause):
    finished = mobs(
        media.write(cube()), **{name: value.replace("OURS", display) for name, value in environment.items()}
    )
    assert finished.returncode == 1
    assert cause in finished.stderr
    assert "mobs render" in finished.stderr
    assert len(finished.stderr.splitlines()) <= 3


def test_installed_from_a_wheel_it_opens_a_copy_of_the_samples(qapp, display, tmp_path):
    def run(*command):
        return subprocess.run(list(map(str, command)), check=True, capture_output=True, text=True, cwd=tmp_path).stdout

    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, CHECKOUT)
    run(sys.executable, "-m", "venv", "--without-pip", "fresh")
    python = tmp_path / "fresh/bin/python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-index", *tmp_path.glob("*.whl"))
    (site,) = tmp_path.glob("fresh/lib/*/site-packages")
    assert {path.name for path in site.iterdir() if path.suffix != ".dist-info"} == {"builder_api", "preview"}
    assert (site / "builder_api/py.typed").exists()
    # The dependencies are borrowed. A folder named like this has no start-up hooks run, so the checkout stays unseen.
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    assert run(python, "-c", "import preview; print(preview.__file__)").startswith(str(site))

    def shows_ice():
        red, green, blue = np.moveaxis(screen(display), 2, 0)
        return ((blue > green + 15) & (green > red + 25) & (red > 100)).sum() > 1000

    with running(display, [tmp_path / "fresh/bin/mobs"], cwd=tmp_path) as title:
        assert title == "creatures/iceWolf.py - Mobs"
        assert until(shows_ice)
    copy = tmp_path / "home/data/mobs/media/media_objects/creatures/iceWolf.py"
    copy.write_text(cube(color="blue"))
    shutil.rmtree(tmp_path / "home/config")
    with running(display, [tmp_path / "fresh/bin/mobs"], cwd=tmp_path):
        assert until(lambda: area_of(screen(display), "blue") > 5000)


def test_a_sprite_pack_opens_from_the_command_line_beside_the_last_script(qapp, display, media, tmp_path):
    path, settings = media.write(cube(color="lime")), Settings()
    pack = tmp_path / "lime.pack"
    assert mobs("export", path, "-o", pack).returncode == 0
    assert "is a sprite pack" in mobs("info", pack).stderr
    settings.remember(Opening(str(media.write(cube()))))
    settings.save()
    with running(display, [*MOBS, pack]) as title:
        assert title == "thing.py - Mobs"
        until(lambda: ((pixels := screen(display))[..., 1] - pixels[..., ::2].max(axis=2) > 100).sum() > 2000)
