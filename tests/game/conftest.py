import pytest

from builder_api.library import GameObject, MediaLibrary
from tests.support import Media, script

BEAST = script("""
    class Params(b.Params):
        size = b.slider(1, 0, 1000)
        wound = b.slider(0, 0, 1)
        name = b.text("")
        hangs = b.toggle(False)
        work = b.integer(0, 0, 10**9)
    def mesh(p):
        size = p.size
        while p.hangs: pass
        for _ in range(p.work): pass
        return b.box(size, 1, 1)
    def texture(p):
        return (p.wound, 0, 0)
""")
LOOK = ["mesh", "texture"]


class Game:
    def __init__(self, media, library):
        self.media, self.library, self.objects = media, library, []

    def spawn(self, file="beast.py", parts=LOOK, distance=None, **appearance):
        self.objects.append(thing := GameObject(file, appearance))
        return thing, self.library.request(thing, parts, distance=distance)


@pytest.fixture(scope="package")
def opened(tmp_path_factory):
    """One library for all, which builds no placeholders, so that each build belongs to an object."""
    folder = tmp_path_factory.mktemp("game")
    media = Media(folder / "media")
    media.write(BEAST, "beast.py")
    with MediaLibrary(media.root, folder / "cache", placeholders=False, delay=0, workers=2) as library:
        yield media, library


@pytest.fixture
def game(opened):
    yield (game := Game(*opened))
    game.library.delay = 0
    for thing in game.objects:
        game.library.release(thing)
