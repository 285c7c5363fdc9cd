"""Crowds and grids with no window: their cells, their pictures and `mobs render`."""

import json
import threading

import numpy as np
import pytest
from PIL import Image

from builder_api.core.parameters import Condition, Parameter
from builder_api.library import AppearanceError
from builder_api.library.presets import save_preset
from preview.batch.sheet import make_sheet
from preview.cli.main import main
from preview.model.lineup import Crowd, Grid, grid_lineup
from preview.model.muster import Muster, Order
from preview.model.portraits import USUAL_VIEW, Portrait
from tests.crowds import POST
from tests.support import mobs, until

PARAMETERS = (
    Parameter("legs", "integer", 4, low=3, high=5, was=("feet",)),
    Parameter("isUndead", "toggle", False),
    Parameter("rot", "slider", 0.5, low=-1, high=1, when=Condition("==", "isUndead")),
    Parameter("breed", "choice", "ice", options=("ice", "timber")),
    Parameter("coat", "color", "#ff0000"),
    Parameter("seed", "seed", 7, high=2**32 - 1),
    Parameter("motto", "text", ""),
)


def runs(marks):
    """The lengths of the stretches that are true."""
    edges = np.flatnonzero(np.diff(marks, prepend=False, append=False))
    return edges[1::2] - edges[::2]


def red(pixels):
    return (np.abs(pixels[..., :3].astype(int) - (255, 0, 0)) < 70).all(axis=2)


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("feet", "3 4 5"),
        ("isUndead", "off on"),
        ("rot", "-1 0 1"),
        ("breed", "ice timber"),
        ("coat", "#ff0000 #00ff00 #0000ff"),
        ("seed", "7 8 9"),
    ],
)
def test_the_steps_of_each_kind(name, labels):
    assert grid_lineup(Grid(name, steps=3), "", PARAMETERS, {}).across.labels == tuple(labels.split())


def test_a_grid_keeps_the_other_values_and_says_when_a_control_is_off():
    lineup = grid_lineup(Grid("legs", "rot"), "", PARAMETERS, {"breed": "timber", "legs": 3})
    assert [(it["legs"], it["rot"]) for it in lineup.cells[2:5]] == [(5, -1), (3, -0.5), (4, -0.5)]
    assert (len(lineup.cells), lineup.caption) == (15, "Breed timber")
    assert lineup.warning == "Rot applies only when isUndead."
    assert not grid_lineup(Grid("isUndead", "rot"), "", PARAMETERS, {}).warning
    for plan, message in ((Grid("motto"), "is text"), (Grid("legs", "feet"), "twice"), (Grid("rott"), '"rot"')):
        with pytest.raises(AppearanceError, match=message):
            grid_lineup(plan, "", PARAMETERS, {})


def test_a_sheet_has_one_scale_unless_told(shared):
    media, library = shared
    media.write(POST)
    for one_scale in (True, False):
        plan = Grid("height", steps=3)
        picture = make_sheet(library, "thing.py", plan, {}, USUAL_VIEW, size=(600, 400), one_scale=one_scale).picture
        posts = red(picture.rgba8)
        assert posts.shape == (400, 600)
        tall = [third.any(axis=1).sum() for third in np.split(posts, 3, axis=1)]
        wide = runs(posts.any(axis=0))
        assert np.divide(tall, wide) == pytest.approx(np.array([0.4, 1.2, 2]) * np.cos(np.radians(16)) / 0.5, rel=0.06)
        if one_scale:
            assert np.divide(tall, tall[2]) == pytest.approx([0.2, 0.6, 1], abs=0.02)
            assert np.ptp([np.flatnonzero(third.any(axis=1))[-1] for third in np.split(posts, 3, axis=1)]) <= 1
        else:
            assert wide[0] > 2 * wide[2]


def test_work_waits_when_told_and_stale_work_is_dropped(shared):
    media, library = shared
    media.write(POST.replace("def mesh(p):", 'def mesh(p):\n    while p.motto:\n        b.list_files("")'), "loop.py")
    is_busy, is_looping = threading.Event(), threading.Event()
    is_busy.set()
    muster = Muster(
        library, "loop.py", must_wait=is_busy.is_set, on_file=lambda path: path == media.root and is_looping.set()
    )
    muster.order(Order(Crowd(1, 3), {"motto": "for ever"}, USUAL_VIEW, lambda _: (16, 16)))
    assert not is_looping.wait(0.2)
    is_busy.clear()
    until(is_looping.is_set)
    muster.order(Order(Crowd(1, 3), {}, USUAL_VIEW, lambda _: (16, 16)))
    until(lambda: muster.progress.is_complete)
    assert [type(it) for it in muster.progress.outcomes] == [Portrait] * 3
    assert list(muster.progress.lineup.cells) == library.roll("loop.py", [100, 101, 102])
    muster.close()


def test_render_draws_a_crowd_and_names_what_failed(media, tmp_path, capsys):
    path, output = media.write(POST.replace("0.5, p.height", "0.5 / (p.height < 2), p.height")), tmp_path / "out.png"
    command = ["render", str(path), "-o", str(output), "--size", "600x200"]
    assert main([*command, "--crowd", "3", "--seed", "5", "--lock", "paint", "--set", "moss=0"]) == 0
    assert len(runs(red(np.array(Image.open(output))).any(axis=0))) == 3
    assert main([*command, "--grid", "height", "--steps", "4", "--set", "motto=it's"]) == 1
    assert len(runs(red(np.array(Image.open(output))).any(axis=0))) == 3
    said = capsys.readouterr().err
    assert said.startswith("thing.py:8: ZeroDivisionError")
    assert said.endswith("in 1 cell, first in number 4: --set height=2 --set 'motto=it'\"'\"'s'\n")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--crowd --lock hieght", 'Did you mean "height"?'),
        ("--grid moss --set height=9", "outside its range"),
        ("--lock height", "--lock is for --crowd"),
        ("--grid a b c", "one parameter or two"),
        ("--crowd --wireframe", "at rest and in the usual look"),
        ("--crowd -o out.gif", "ends in .png"),
    ],
)
def test_render_refuses_wrong_usage(media, tmp_path, capsys, words, message):
    assert main(["render", str(media.write(POST)), "-o", str(tmp_path / "out.png"), *words.split()]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out.png").exists()


def test_render_takes_a_preset_and_warns_of_a_scenarios_unknown_signal(media, tmp_path):
    save_preset(media.write(POST), "Blue", {"paint": "#0000ff"})
    signals = [{"time": 0, "signal": "howl"}, {"time": 1, "signal": "howl"}, {"time": 2, "kind": "stop all"}]
    scenario, output = media.root / "night.json", tmp_path / "out.png"
    scenario.write_text(json.dumps({"format": 1, "script": "media_objects/thing.py", "signals": signals}))
    done = mobs("render", scenario, "--preset", "blue", "-o", output, "--size", "32")
    assert (done.returncode, done.stderr) == (0, f'{scenario}: warning: thing.py has no signal "howl".\n')
    assert Image.open(output).getpixel((16, 16)) == (0, 0, 255, 255)
