"""Compiling kernels, and serving them to workers."""

import os
import subprocess
import sys

import pytest

from builder_api.kernels.threads import side_by_side
from builder_api.library import GameObject, MediaLibrary
from tests.support import children, script, until

GREY = script("""
    def texture():
        return b.solid(2, 0.25) * 2
""")


@pytest.fixture
def kernels(tmp_path, monkeypatch):
    monkeypatch.setenv("MOBS_KERNEL_CACHE", str(tmp_path / "kernels"))
    return tmp_path / "kernels"


def build(media):
    """The grey that the script makes, and whether it had to wait for a kernel."""
    media.write(GREY)
    with MediaLibrary(media.root, cache=False, timeout=0.5, placeholders=False) as library:
        thing, waits = library.request(GameObject("thing.py"), ["texture"]), []
        thing.on_report(lambda: waits.append(thing.report.is_preparing))
        assert thing.wait(60)
        assert (thing.errors, thing.report.is_preparing) == ([], False)
        assert thing.report.status["texture"].seconds < 0.2
        return thing.texture["*"].color.pixels[0, 0, 0], any(waits)


def test_kernels_are_compiled_once_outside_the_time_limit_and_again_if_damaged(media, kernels):
    assert build(media) == (0.5, True)
    assert build(media) == (0.5, False)
    for path in kernels.glob("*/*"):
        path.write_bytes(path.read_bytes()[:-100] + bytes(100))
    assert build(media) == (0.5, True)
    until(lambda: not children())


def test_a_cache_that_cannot_be_written_stops_no_build(media, kernels):
    kernels.write_text("A file, where the folder should be.")
    assert build(media) == (0.5, True)


def test_importing_the_api_and_making_plain_shapes_loads_nothing_heavy():
    code = "import sys, builder_api as b; b.combine([b.box(1, 1, 1, bevel=0.1), b.sphere(1)]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numba", "llvmlite", "manifold3d", "PIL"} & set(loaded)


def test_results_do_not_depend_on_the_number_of_cores():
    code = """if True:
        import os, sys; os.cpu_count = lambda: int(sys.argv[1])
        import builder_api as b
        from builder_api.core.keys import content_key
        rock = b.icosphere(1, 5).roughen(0.2).simplify(0.2).unwrap()
        print(content_key(rock, b.noise(512).blur(0.01), b.surface_maps(rock, 256).occlusion()))
    """
    keys = {subprocess.check_output([sys.executable, "-c", code, cores], env=os.environ) for cores in "137"}
    assert len(keys) == 1


def test_jobs_side_by_side_keep_their_order_and_may_split_again():
    def row(tens):
        return lambda: side_by_side([lambda ones=ones: 10 * tens + ones for ones in range(3)], 10**6)

    assert side_by_side([row(tens) for tens in range(3)], 10**6) == [[0, 1, 2], [10, 11, 12], [20, 21, 22]]
