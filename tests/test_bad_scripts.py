"""Each fault gives its file, line and cause, and the next save works."""

import os
import signal
import threading

import pytest

from builder_api.library import BuildError, MediaLibrary
from tests.support import children, cube, script, until, width_of

FAULTS = {
    "syntax": ("def mesh(:\n  pass", 2, "SyntaxError"),
    "indentation": ("def mesh():\n    a = 1\n  return a", 4, "IndentationError"),
    "exception": ("def mesh():\n  return 1 / 0", 3, "ZeroDivisionError: division by zero"),
    "top level": ("raise ValueError('no wood')\ndef mesh(): pass", 2, "ValueError: no wood"),
    "class body": ("class Params(b.Params):\n  a = b.toggle()\n  c = b.slider(3, 0, 1)", 4, "outside its range"),
    "chain": ("def mesh():\n  return (b.box(1, 1, 1)\n    .translate(1)\n    .rotat(5))", 5, 'Did you mean "rotate"'),
    "call in a chain": (
        "def mesh():\n  return (b.box(1, 1, 1)\n    .translate('x')\n    .rotate(5))",
        4,
        "must be a number",
    ),
    "name": ("def mesh():\n  width = 1\n  return widht", 4, 'Did you mean "width"'),
    "api name": ("def mesh():\n  return b.spere(1)", 3, 'Did you mean "sphere"'),
    "parameter": (
        "class Params(b.Params):\n  hairColor = b.color('red')\ndef mesh(p):\n  p.hairColour",
        5,
        'Params has no "hairColour". Did you mean "hairColor"?',
    ),
    "return type": ("def mesh():\n  a = 1\n  return [a]", 4, "mesh must return a Mesh, not a list"),
    "no return": ("def mesh():\n  b.box(1, 1, 1)", 2, "Is a return missing?"),
    "signature": ("def mesh(a, c):\n  pass", 2, "must take p or nothing"),
    "NaN argument": ("def mesh():\n  return b.box(1, 1, 1).translate(float('nan'))", 3, "NaN"),
    "NaN vertices": (
        "def mesh():\n  m = b.box(1, 1, 1)\n"
        "  return b.Mesh(m.positions / 0 * 0, m.triangles, m.normals, m.uvs, m.submeshes)",
        4,
        "NaN",
    ),
    "import": ("import os\ndef mesh(): pass", 2, 'Scripts cannot import "os"'),
    "missing module": ("from lib import canine", 2, "lib/canine.py"),
    "attribute": ("def mesh():\n  return mesh.__globals__", 3, "not available"),
    "outside": ("def mesh():\n  b.load_texture('../secret.png')", 3, "outside the media root"),
    "absolute": ("def mesh():\n  b.load_texture('ROOT/../secret.png')", 3, "outside the media root"),
    "link outside": ("def mesh():\n  b.load_texture('link.png')", 3, "outside the media root"),
    "listing outside": ("def mesh():\n  b.list_files('..')", 3, "outside the media root"),
    "pipe": ("def mesh():\n  b.load_texture('pipe.png')", 3, "is not a file"),
    "missing file": ("def mesh():\n  b.load_texture('Oak.png')", 3, 'Did you mean "oak.png"'),
    "odd name": ("def mesh():\n  b.load_texture('a.**g')", 3, "There is no"),
    "array for a number": ("def mesh():\n  b.box(1, 1, 1).translate(b.box(1, 1, 1).uvs)", 3, "not an array"),
    "0 to 255": ("def mesh():\n  b.Texture.from_pixels([[200, 100]])", 3, "Divide by 255"),
    "recursion": ("def mesh():\n  return mesh()", 3, "RecursionError"),
    "circle": ("def mesh():\n  texture()\ndef texture():\n  mesh()", 5, "mesh calls texture calls mesh"),
    "huge list": ("def mesh():\n  return [0] * 10**10", 3, "the limit is 4 GB"),
    "huge array": ("import numpy as np\ndef mesh():\n  np.ones(10**9)", 4, "the limit is 4 GB"),
    "huge mesh": ("def mesh():\n  return b.sphere(1, 10**5, 10**5)", 3, "10,000,000 triangles"),
    "broken exception": ("class E(Exception):\n  def __str__(self): return 1 / 0\ndef mesh():\n  raise E", 5, "E"),
}


@pytest.fixture(scope="module")
def furnished(shared):
    media, _ = shared
    media.paint("../secret.png", "red")
    media.paint("oak.png", "red")
    (media.root / "link.png").symlink_to("../secret.png")
    os.mkfifo(media.root / "pipe.png")
    return shared


def error_of(library, name="thing.py"):
    with pytest.raises(BuildError) as raised:
        library.build(name, "mesh")
    return raised.value


def recovers(media, library):
    media.write(cube(2) + f"# {os.urandom(8).hex()}")
    return width_of(library.build("thing.py", "mesh")) == 2


@pytest.mark.parametrize(("body", "line", "message"), FAULTS.values(), ids=FAULTS)
def test_faults(furnished, body, line, message):
    media, library = furnished
    media.write(script(body.replace("ROOT", str(media.root))))
    error = error_of(library)
    assert message in error.message
    assert str(error) == f"thing.py:{line}: {error.message}"
    assert error.part == "mesh"
    assert recovers(media, library)


def test_the_traceback_has_the_scripts_own_lines_alone(media, library):
    media.write(script("def leg():\n  print('so far')\n  return b.sphere(-1)"), "lib/legs.py")
    media.write("from lib import legs\ndef mesh():\n  return legs.leg()")
    error = error_of(library)
    assert [(t.file, t.line, t.source) for t in error.trace] == [
        ("thing.py", 3, "return legs.leg()"),
        ("lib/legs.py", 4, "return b.sphere(-1)"),
    ]
    assert (error.file, error.line, error.printed) == ("lib/legs.py", 4, "so far\n")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("absent.py", None, 'There is no "absent.py"'),
        ("../outside.py", b"", "outside the media root"),
        ("large.py", b"#" * (2 * 2**20 + 1), "the limit is 2 MB"),
        ("latin.py", "a = 'Größe'".encode("cp1252"), "SyntaxError"),
        ("wide.py", "a = 1".encode("utf-16"), "Error"),
    ],
    ids=range(5),
)
def test_scripts_that_cannot_be_read(shared, name, content, message):
    media, library = shared
    if content is not None:
        media.write(content, name)
    error = error_of(library, name)
    assert message in error.message
    assert error.file == name


@pytest.mark.parametrize(
    ("loop", "lines"),
    [
        ("while True: pass", {4}),
        ("while True:\n    try:\n      while True: pass\n    except: pass", {4, 5, 6, 7}),
        ("sum(itertools.count())", {4}),
    ],
    ids=["plain", "catches everything", "inside C"],
)
def test_an_endless_loop_meets_the_time_limit(media, loop, lines):
    media.write(script(f"import itertools\ndef mesh():\n  {loop}"), "größe 狼.py")
    with MediaLibrary(media.root, timeout=0.5) as library:
        error = error_of(library, "größe 狼.py")
        assert "limit of 0.5 s" in error.message
        assert error.line in lines
        assert recovers(media, library)


def test_a_worker_that_is_killed_at_work_or_at_rest_is_replaced(media, library):
    others = set(children())
    assert recovers(media, library)
    (worker,) = set(children()) - others
    media.write("def mesh():\n  while True: pass")
    threading.Timer(0.5, os.kill, (worker, signal.SIGKILL)).start()
    assert "was killed" in error_of(library).message
    assert recovers(media, library)
    (worker,) = set(children()) - others
    os.kill(worker, signal.SIGKILL)
    until(lambda: worker not in children())
    assert recovers(media, library)
