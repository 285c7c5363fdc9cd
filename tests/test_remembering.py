"""A remembered function gives what it would give if it ran."""

import numpy as np
import pytest

from builder_api.library import BuildError, MediaLibrary

SHAPES = """
from typing import NamedTuple
import numpy as np
import builder_api as b
from lib import sizes

class Plank(NamedTuple):
    length: float
    marks: list

    def doubled(self):
        return 2 * self.length

calls = []

@b.remembered
def plank(length, extra=0):
    calls.append(length)
    return Plank(length * sizes.SCALE + extra + len(calls), [np.arange(3)])

@b.remembered
def measure(it):
    return it.doubled() + plank(0).length
"""


def script(body):
    return f"import builder_api as b\nfrom lib import shapes\n\ndef description():\n    {body}\n"


@pytest.fixture
def says(shared):
    media, library = shared
    media.write(SHAPES, "lib/shapes.py")
    media.write("SCALE = 10", "lib/sizes.py")

    def built(body, text=None):
        media.write(text or script(body), "object.py")
        return library.build("object.py", "description")

    return built


def test_it_runs_in_fresh_globals_and_takes_and_gives_named_tuples(says):
    body = "shapes.calls.append(0); return str([shapes.plank(2).doubled(), shapes.plank(2, extra=1).length])"
    assert says(body) == "[42, 22]"
    assert says("return str((shapes.measure(shapes.Plank(4, [])), shapes.calls))") == "(9, [])"
    assert says("return str([shapes.plank(it).length for it in (1, 1.0, True)])") == "[11, 11.0, 11]"


def test_a_caller_cannot_change_what_the_next_one_gets(says):
    spoil = "it = shapes.plank(1); it.marks[0][0] = 7; it.marks.append(1)"
    assert says(f"{spoil}; return str(shapes.plank(1).marks)") == "[array([0, 1, 2])]"


def test_an_edit_to_a_module_that_it_imports_is_seen_through_another_remembered_function(says, shared):
    body = "return str((shapes.plank(3).length, shapes.measure(shapes.plank(1))))"
    assert says(body) == "(31, 23)"
    shared[0].write("SCALE = 20", "lib/sizes.py")
    assert says(body) == "(61, 43)"


def test_files_listings_and_absences_are_followed_on_a_hit_too(says, shared):
    media, library = shared
    media.write(
        """
import builder_api as b

@b.remembered
def corners():
    try:
        return len(b.load_mesh("flat/one.obj").positions), b.list_files("flat")
    except Exception:
        return None
""",
        "lib/flat.py",
    )
    text = "from lib import flat\ndef description():\n    return str(flat.corners())\n"
    assert says("", text) == says("", text + "# again") == "None"
    model = media.root / "flat/one.obj"
    assert model in library.sources("object.py", ["description"])
    model.parent.mkdir()
    model.write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    assert says("", text + "# again") == "(3, ['flat/one.obj'])"
    model.with_name("two.obj").touch()
    assert says("", text + "# again") == "(3, ['flat/one.obj', 'flat/two.obj'])"


def test_it_is_not_run_again_after_an_edit_elsewhere(says, shared):
    # The address of a new object tells one run from another, as long as the first is still alive.
    text = "import builder_api as b\n@b.remembered\ndef made():\n    return b.box(1, 1, 1).translate(1)\n"
    shared[0].write(text, "lib/made.py")
    asking = "from lib import made\ndef description():\n    return str(id(made.made()))\n"
    assert says("", asking) == says("", asking + "# edited")


def test_what_it_prints_shows_each_time_and_its_randomness_repeats(shared):
    media, library = shared
    text = """
import random
import builder_api as b
print("top")

@b.remembered
def noisy():
    print("inside")
    return random.random()

def description():
    return str(noisy() == noisy())
"""
    media.write(text, "noisy.py")
    parts, report = library.snapshot("noisy.py", ["description"])
    assert (parts["description"], report.status["description"].printed) == ("True", "inside\ninside\n")


@pytest.mark.parametrize(
    ("body", "file", "words"),
    [
        ("return shapes.plank(lambda: 1)", "object.py", "plank is remembered, so it takes only numbers"),
        ("return shapes.plank('a')", "lib/shapes.py", "can only concatenate"),
        ("return b.remembered(description)", "object.py", "at the top level"),
    ],
)
def test_a_mistake_is_named_where_it_is(says, body, file, words):
    with pytest.raises(BuildError, match=words) as caught:
        says(body)
    assert caught.value.file == file


def test_all_kinds_of_number_pass_and_are_told_apart(says, shared):
    shared[0].write("import builder_api as b\n@b.remembered\ndef kind(it):\n    return repr(it), it\n", "lib/kinds.py")
    numbers = [2**64, -(3**50), 1j, np.uint8(1), np.int8(1), np.float32(1), np.array(1, np.float32), np.complex64(1)]
    given = ", ".join(map(repr, numbers)).replace("array(1., dtype=", "np.array(1, np.")
    text = "import numpy as np\nfrom lib import kinds\n"
    text += f"def description():\n    return repr([kinds.kind(it) for it in ({given})])\n"
    assert says("", text) == repr([(repr(it), it) for it in numbers])


def test_every_kind_of_value_comes_back(says, shared):
    values = """
import builder_api as b

@b.remembered
def same(it):
    return it

def description():
    ball, grain, tone = b.sphere(1, 8, 4), b.noise(8), b.tone(0.1)
    values = [ball, ball.mirror("x"), ball | b.box(1, 2, 1), grain.crop((0, 0), (0.5, 0.5)), b.Material(grain)]
    values += [tone.reverse(), b.emitter(texture=grain), b.action(sound="a"), b.ball((0, 0, 0), 1), ball.bounds]
    return str([type(same(it)) is type(it) for it in values].count(True))
"""
    assert says("", values) == "10"


def test_its_own_exception_can_be_caught_by_the_caller(says, shared):
    text = "import builder_api as b\nclass TooLong(ValueError): pass\n@b.remembered\ndef cut():\n    raise TooLong(3)\n"
    shared[0].write(text, "lib/saw.py")
    asking = "from lib import saw\ndef description():\n  try:\n    saw.cut()\n"
    assert says("", asking + "  except saw.TooLong as error:\n    return str(error.args)\n") == "(3,)"


def test_it_is_never_taken_for_another_function(says, shared):
    # Run by itself, `left` marks its functions in the other order.
    left = """
import builder_api as b
from lib import mood
def one(): return 1
def two(): return 2
first, second = [b.remembered(it) for it in ((two, one) if mood.flags else (one, two))]
"""
    shared[0].write(left, "lib/left.py")
    shared[0].write("flags = []", "lib/mood.py")
    text = "from lib import mood\nmood.flags.append(1)\nfrom lib import left\n"
    with pytest.raises(BuildError, match="other remembered functions"):
        says("", text + "def description():\n    return str(left.first())\n")


@pytest.mark.parametrize(
    "guarded",
    [
        "try:\n        return deep(300)\n    except Exception:\n        return 'gave up'",
        "it = 'gave up'\n    try:\n        it = deep(300)\n    finally:\n        return it",
        "with Quiet():\n        return deep(300)\n    return 'gave up'",
    ],
    ids=["except", "finally", "with"],
)
def test_what_one_caller_s_depth_made_of_it_is_not_given_to_the_next(says, shared, guarded):
    careful = f"""
import builder_api as b
class Quiet:
    def __enter__(self): pass
    def __exit__(self, *details): return True
def deep(steps, then=lambda: "done"):
    return deep(steps - 1, then) if steps else then()
@b.remembered
def attempt():
    {guarded}
"""
    shared[0].write(careful, "lib/careful.py")
    asking = "from lib import careful\ndef description():\n    return careful.deep({}, careful.attempt)\n"
    assert [says("", asking.format(depth)) for depth in (800, 0)] == ["gave up", "done"]


def test_what_it_made_of_being_stopped_is_not_kept(media):
    text = """
import builder_api as b
@b.remembered
def search():
    try:
        for _ in range(10**12): pass
    except:
        return "cut short"
"""
    media.write(text, "lib/slow.py")
    with MediaLibrary(media.root, timeout=0.3) as library:
        for edit in range(2):
            media.write(f"from lib import slow\ndef description():\n    return slow.search()  # {edit}\n")
            with pytest.raises(BuildError, match=r"limit of 0\.3 s"):
                library.build("thing.py", "description")
