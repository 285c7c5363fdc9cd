"""Each limit is exact: one more is refused by name. benchmarks/limits.py reaches those that are too costly here."""

import numpy as np
import pytest

import builder_api as b
from builder_api.core.errors import ScriptError
from builder_api.library import BuildError
from builder_api.values import geometry
from tests.support import script

MB = 2**20


@pytest.fixture
def build(shared):
    media, library = shared

    def built(part, value, before=""):
        media.write(script(f"import numpy as np\n{before}\ndef {part}():\n    return {value}\n"))
        return library.build("thing.py", part)

    return built


@pytest.mark.parametrize("name", ["thing.py", "lib/large.py"])
def test_a_script_or_module_may_have_2_mb(shared, name):
    media, library = shared
    media.write("from lib.large import description")
    text = b"def description():\n    return 'read'\n"
    media.write(text.ljust(2 * MB, b"#"), name)
    assert library.build("thing.py", "description") == "read"
    media.write(text.ljust(2 * MB + 1, b"#"), name)
    with pytest.raises(BuildError, match="2,097,153 bytes, but the limit is 2 MB"):
        library.build("thing.py", "description")


@pytest.mark.parametrize(("loader", "name"), [("mesh", "a.glb"), ("texture", "a.png"), ("sound", "a.wav")])
def test_a_media_file_past_1_gb_is_refused_unread(shared, build, loader, name):
    with (shared[0].root / name).open("wb") as file:
        file.truncate(1024 * MB + 1)
    with pytest.raises(BuildError, match=f"{name} has 1,073,741,825 bytes, but the limit is 1 GB"):
        build("description", f"b.load_{loader}({name!r})")
    (shared[0].root / name).unlink()


def test_a_mesh_past_10_million_triangles_is_refused(build):
    mesh = "b.Mesh.from_arrays(np.eye(3), np.broadcast_to(np.arange(3, dtype=np.uint32), (10_000_001, 3)))"
    with pytest.raises(BuildError, match="10,000,001 triangles, but the limit is 10,000,000"):
        build("mesh", mesh)


def test_the_batches_that_let_the_largest_mesh_fit_change_nothing(monkeypatch):
    mesh = b.torus(1, 0.3)
    shape, groups = (mesh.positions, mesh.triangles), np.arange(len(mesh.positions))

    def measures():
        return geometry.face_normals(*shape), geometry.face_areas(*shape), geometry.summed_normals(*shape, groups)

    whole = measures()
    monkeypatch.setattr(geometry, "_BATCH", 100)
    for batched, expected in zip(measures(), whole, strict=True):
        np.testing.assert_allclose(batched, expected, atol=1e-12)


@pytest.mark.parametrize("size", [(8192, 1), (1, 8192)])
def test_a_texture_may_be_8192_pixels_a_side(shared, build, size):
    def sources(width, height):
        shared[0].paint("long.png", "red", (width, height))
        return "'long.png'", f"b.Texture.from_pixels(np.zeros(({height}, {width})))"

    for source in sources(*size):
        picture = build("texture", source)["*"].color
        assert (picture.width, picture.height) == size
    for source in sources(*(side + (side > 1) for side in size)):
        with pytest.raises(BuildError, match="8,193 pixels a side, but the limit is 8192"):
            build("texture", source)


def test_a_sound_may_last_20_minutes(build):
    sound = "{{'long': b.Sound.from_samples(np.zeros({}, np.float32), 1000)}}"
    assert build("sounds", sound.format(1_200_000))["long"].seconds == 1200
    with pytest.raises(BuildError, match="1,201 seconds, but the limit is 20 minutes"):
        build("sounds", sound.format(1_200_001))


def test_200_000_particles_may_be_alive(build):
    assert build("particles", "{'dust': b.emitter(count=150_000, rate=25_000, life=2)}")["dust"].most_alive == 200_000
    with pytest.raises(BuildError, match="200,001 live particles, but the limit is 200,000"):
        build("particles", "{'dust': b.emitter(count=150_001, rate=25_000, life=2)}")
    with pytest.raises(ScriptError, match="200,001 live particles"):
        b.emitter(count=200_000, rate=0.2)


def test_a_worker_may_take_most_of_4_gb_and_no_more(build):
    """The pages are never touched, so they cost nothing."""
    assert build("description", f"str(len(np.zeros({3300 * MB}, np.uint8)))") == str(3300 * MB)
    with pytest.raises(BuildError, match="the limit is 4 GB"):
        build("description", f"str(len(np.zeros({4096 * MB + 1}, np.uint8)))")


@pytest.mark.parametrize(("extra", "start"), [(0, "<"), (1, ".")])
def test_64_kb_of_printed_text_are_kept_whole(shared, extra, start):
    media, library = shared
    media.write(f"def description():\n    print('<' + '.' * {65_533 + extra} + '>')\n    return ''\n")
    printed = library.snapshot("thing.py", ["description"]).report.status["description"].printed
    assert printed == start + "." * 65_533 + ">\n"
