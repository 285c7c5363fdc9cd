"""`mobs replay`, `mobs render` with signals, and names that refer to nothing."""

import json
import shutil

import numpy as np
import pytest
from PIL import Image, ImageSequence

from builder_api.library import GameObject
from preview.model.scenario import ScenarioError, read_scenario
from tests.support import SAMPLES, mobs, script, until

SLIDER = script("""
    class Params(b.Params):
        paint = b.color("red")
    def mesh():
        return b.box(1, 1, 1).bind(b.skeleton([b.joint("body")]), "body")
    def texture(p):
        return b.Material(p.paint, unlit=True)
    def animations():
        return {"slide": b.keys("body", translate={0: (0, 0, 0), 1: (2, 0, 0)})}
    def triggers():
        far = {"far": b.slider(1, 0, 1)}
        go = b.action("slide", hold=True, fade=0, arguments=far, weight="far")
        return {"go": go, "nudge": b.action("slide", priority=-1)}
""")
SCENARIO = {
    "format": 1,
    "script": "media_objects/thing.py",
    "signals": [{"time": 1, "signal": "go", "arguments": {"far": 0.5}}, {"time": 1.5, "signal": "nudge"}],
    "changes": [{"time": 1.75, "appearance": {"paint": "blue"}}],
    "camera": {"target": [0, 0, 0], "yaw": 0, "pitch": 0, "distance": 8, "orthographic": True},
    "time": 2,
    "frames": [{"time": 0.5}, {"time": 2}],
}


@pytest.fixture
def scenario(media):
    media.write(SLIDER)
    (path := media.root / "checks/slide.json").parent.mkdir()
    path.write_text(json.dumps(SCENARIO))
    return path


@pytest.fixture
def recorded(scenario):
    assert mobs("replay", scenario, "--update").returncode == 0
    return scenario


def drawn(picture):
    """The middle of the cube from left to right, in its own widths, and its colour."""
    pixels = np.array(picture.convert("RGBA"), int)
    columns = np.flatnonzero(((np.ptp(pixels[..., :3], axis=2) > 128) & (pixels[..., 3] > 128)).any(axis=0))
    middle = (columns.mean() + 0.5 - picture.width / 2) / len(columns)
    return middle, "rgb"[pixels[picture.height // 2, int(columns.mean()), :3].argmax()]


def test_a_recording_replays_elsewhere_with_other_line_endings(recorded, media, tmp_path):
    saved = json.loads(recorded.read_text())
    assert [line[:3] for line in saved["trace"]] == [[1, "go", "started"], [1, "go", "clip"], [1.5, "nudge", "ignored"]]
    media.write(SLIDER.replace("\n", "\r\n").encode("utf-8-sig"))
    recorded.write_bytes(recorded.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    moved = shutil.move(media.root, tmp_path / "Größe 狼")
    done = mobs("replay", moved / "checks/slide.json")
    assert (done.returncode, done.stderr) == (0, "")
    assert "the same in 3 lines of trace and 2 pictures" in done.stdout


@pytest.mark.parametrize(
    ("old", "new", "files"),
    [
        ("priority=-1", "if_busy='queue'", {"trace.diff"}),
        ("(2, 0, 0)", "(2.1, 0, 0)", {"frame-2.png"}),
        ('"red"', '"#f40000"', {"frame-0.5.png"}),
    ],
)
def test_a_change_fails_and_is_written_down_until_it_is_recorded(recorded, media, old, new, files):
    before, folder = recorded.read_bytes(), recorded.with_suffix(".differences")
    media.write(SLIDER.replace(old, new))
    done = mobs("replay", recorded)
    assert (done.returncode, {path.name for path in folder.iterdir()}, recorded.read_bytes()) == (1, files, before)
    assert "has changed since this scenario was saved" in done.stderr
    assert ("+    1.500  nudge  queued" in done.stdout) == ("trace.diff" in files)
    assert [mobs("replay", recorded, *more).returncode for more in (["--update"], [])] == [0, 0]
    assert not folder.exists()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({}, "has not been recorded"),
        ({"format": 2, "new": 1}, "newer Mobs"),
        ({"format": 0}, ">= 1 - at `$.format`"),
        ({"script": "../thing.py"}, "was not found"),
        ({"signal": []}, "unknown field `signal`"),
        ({"signals": [{"time": -1, "signal": "go"}]}, "times from 0"),
        ({"camera": {"distance": 0}}, "camera"),
        ({"trace": [], "frames": [{"time": 0, "png": "AAAA"}]}, "is damaged"),
        ({"trace": [], "frames": [{"time": 0, "png": "AAAA"}], "appearance": {"pain": 1}}, 'Did you mean "paint"'),
    ],
)
def test_a_bad_scenario_fails_with_its_cause(scenario, changes, message):
    scenario.write_text(json.dumps(SCENARIO | changes))
    done = mobs("replay", scenario)
    assert (done.returncode, message in done.stderr, "Traceback" in done.stderr) == (1, True, False), done.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"format": 1\n"script": "a.py"}', "line 2: Expecting ','"),
        ('{"format": 1,\n"script": "a.py",\n"script": "b.py"}', 'line 3: "script" comes a second time'),
        ('{"format": 2}', "newer Mobs"),
        ('{"format": 1, "origin": {}}', "It holds a creature"),
        ('{"format": 1, "presets": {}}', "It holds presets"),
    ],
)
def test_a_damaged_scenario_is_named_with_the_place(tmp_path, text, message):
    (tmp_path / "a.json").write_text(text, "utf-16")
    with pytest.raises(ScenarioError, match=rf"a\.json.*{message}"):
        read_scenario(tmp_path / "a.json")


def test_a_scenario_renders_at_its_time_and_as_a_film(scenario, tmp_path):
    assert mobs("render", scenario, "-o", tmp_path / "x.png", "--size", "200x100").returncode == 0
    assert drawn(Image.open(tmp_path / "x.png")) == (pytest.approx(1, abs=0.05), "b")
    for name in ("x.gif", "x.webp"):
        assert (
            mobs("render", scenario, "-o", tmp_path / name, "--size", "200x100", "--time", "1", "--fps", "4").returncode
            == 0
        )
        places, colors = zip(*map(drawn, ImageSequence.Iterator(Image.open(tmp_path / name))), strict=True)
        assert (places, "".join(colors)) == (pytest.approx([0, 0.25, 0.5, 0.75, 1], abs=0.05), "rrrbb")


def test_signals_take_arguments_and_can_be_stopped(scenario, tmp_path):
    def place(*words):
        assert (
            mobs("render", scenario, "-o", tmp_path / "x.png", "--size", "200x100", "--time", "9", *words).returncode
            == 0
        )
        return drawn(Image.open(tmp_path / "x.png"))[0]

    assert [place("--signal", "go@3:far=0,25"), place("--stop", "go@3")] == pytest.approx([0.5, 0], abs=0.05)
    for wrong, message in (
        ("og@1", 'no signal "og"'),
        ("go@1:fra=1", 'has no "fra"'),
        ("go@1:far=2", "outside its range"),
    ):
        done = mobs("render", scenario, "-o", tmp_path / "x.png", "--signal", wrong)
        assert (done.returncode, message in done.stderr) == (2, True)


def test_a_turntable_goes_once_round_and_never_cuts_the_object_off(media, tmp_path):
    path = media.write(script("def mesh():\n    return b.box(3, 0.2, 0.2)"))
    assert (
        mobs("render", path, "-o", tmp_path / "x.webp", "--size", "120", "--fps", "2", "--view", "front").returncode
        == 0
    )
    frames = [
        np.array(frame.convert("RGBA"))[..., 3] > 128
        for frame in ImageSequence.Iterator(Image.open(tmp_path / "x.webp"))
    ]
    widths = np.array([frame.any(axis=0).sum() for frame in frames])
    assert widths / widths[0] == pytest.approx([1, 0.754, 0.067, 0.754] * 2, abs=0.03)
    assert widths.max() < 118


def test_the_torch_burns_from_the_start_and_goes_out(tmp_path):
    def glowing(*words):
        assert (
            mobs("render", SAMPLES / "items/torch.py", "-o", tmp_path / "x.png", "--size", "200", *words).returncode
            == 0
        )
        pixels = np.array(Image.open(tmp_path / "x.png"), int)
        return ((pixels[..., 0] > 240) & (pixels[..., 3] > 200)).sum()

    assert glowing() > 100
    assert glowing("--signal", "snuff@1", "--time", "5") == 0
    assert glowing("--signal", "snuff@1", "--signal", "light@5", "--time", "7") > 100


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        (
            'action("slide", p',
            'action("slid", p',
            13,
            'The trigger "nudge" names the clip "slid", but there is none. Did you mean "slide"?',
        ),
        ("priority=-1", 'sound="howl"', 13, 'names the sound "howl"'),
        ("priority=-1", 'cues=[b.cue(1, particles="dust")]', 13, 'names the emitter "dust"'),
        ("priority=-1", 'then="og"', 13, 'names the signal "og"'),
        ("priority=-1", 'cues=[b.cue(0, signal="nudge")]', 13, "circle with no delay"),
        ('keys("body"', 'keys("bdy"', 9, 'names the joint "bdy", but there is none. Did you mean "body"?'),
    ],
)
def test_a_name_that_refers_to_nothing_is_an_error_at_its_line(media, old, new, line, message):
    done = mobs("info", media.write(SLIDER.replace(old, new)))
    assert (done.returncode, done.stderr.startswith(f"thing.py:{line}: "), message in done.stderr) == (1, True, True)


def test_a_client_hears_of_such_a_name_once_the_parts_are_built_and_plays_the_rest(media, library):
    media.write(SLIDER.replace("hold=True", 'sound="howl", hold=True'))
    thing = GameObject("thing.py")
    shown = library.request(thing, ["mesh", "animations", "triggers"])
    assert (shown.wait(20), shown.errors) == (True, [])
    library.request(thing, ["sounds"])
    assert until(lambda: shown.errors)[0].part == "triggers"
    shown.signal("go", far=0.5)
    shown.signal("nothing")
    shown.clock.now += 5
    assert shown.frame().skin[0, 0, 3] == pytest.approx(1)
    assert shown.timeline.trace(0, shown.clock.now)[-1][1:3] == ("nothing", "ignored")
    media.write(SLIDER)
    until(lambda: not shown.errors)
    assert shown.states == {"go"}


def test_a_command_that_needs_a_script_does_not_run_a_scenario_as_one(scenario):
    done = mobs("info", scenario)
    assert (done.returncode, "is not a script. A scenario is for" in done.stderr) == (2, True)
