"""Make These the Defaults."""

import pytest

from builder_api.core.errors import ScriptError
from preview.model.new_defaults import plan_rewrite
from tests.support import script

# Each line as it is, the new value, and the line as it should become.
LINES = [
    ("a = b.slider( -0.5 , -1, 1)  # größe", 0.25, "a = b.slider( 0.25 , -1, 1)  # größe"),
    ("c = b.slider(label='é', low=-9, high=9, default=1)", -2.0, "c = b.slider(label='é', low=-9, high=9, default=-2)"),
    ("größe: object = b.integer((4), 0, 9)", 7, "größe: object = b.integer((7), 0, 9)"),
    ("d = b.toggle()", True, "d = b.toggle(True)"),
    ("e = b.seed(\n\t\thelp='ü')", 12, "e = b.seed(\n\t\t12, help='ü')"),
    ("f = b.color('red')", "#102030", "f = b.color('#102030')"),
    ("g = b.color((1, 0, 0))", "#00338080", "g = b.color((0, 0.2, 0.502, 0.502))"),
    ("h = b.choice('é', \"b\", 'ce', 4, help='x')", "ce", "h = b.choice('ce', 'é', \"b\", 4, help='x')"),
    ('i = words("é" "x")', 'a "ü" \\ 狼\n', 'i = words("a \\"ü\\" \\\\ 狼\\n")'),
    ("j = b.slider(0.50, 0, 1)", 0.5, "j = b.slider(0.50, 0, 1)"),
]


def source(column):
    body = "".join(f"\t{line[column]}\n" for line in LINES)
    head = "import builder_api as b\nfrom builder_api import text as words\n\x0c\n"
    return f"{head}class Base(b.Params):\n{body}class Params(Base):\n\tpass"


def planned(library, name, values):
    return plan_rewrite(library, name, library.outline(name).parameters, values)


@pytest.mark.parametrize(
    ("head", "encoding", "ending"),
    [("", "utf-8", "\n"), ("", "utf-8-sig", "\r\n"), ("# coding: latin-1\n", "latin-1", "\n")],
)
def test_only_the_literals_change(shared, head, encoding, ending):
    media, library = shared

    def saved(column):
        return (head + source(column)).replace("\n", ending).encode(encoding, "backslashreplace")

    path = media.write(saved(0))
    path.chmod(0o750)
    values = {line.split()[0].strip(":"): value for line, value, _ in LINES}
    plan = planned(library, "thing.py", values)
    plan.write()
    assert (path.read_bytes(), path.stat().st_mode & 0o777, plan.skipped) == (saved(2), 0o750, [])
    assert {it.name: it.default for it in library.outline("thing.py").parameters} == values


def test_what_is_not_plain_is_named_and_left(shared):
    media, library = shared
    media.write(script("class Far(b.Params):\n    far = b.toggle()\n    hidden = b.toggle()"), "common.py")
    media.write("0 0 0 1\n", "../morphs/fat.target")
    text = script("""
        import common
        HALF = 0.5
        def slider(value):
            return b.slider(value, 0, 1)
        class Near(b.Params):
            hidden = b.toggle()
        class Params(common.Far, Near):
            named = b.slider(HALF, 0, 1)
            third = b.slider(1 / 3, 0, 1)
            wrapped = slider(0.5)
            one = two = b.toggle()
            twice = b.toggle()
            if HALF:
                twice = b.toggle()
            spread = b.toggle(**{"default": False})
            listed = b.choice(*[0, 1])
            noted = b.choice(
                0,  # none
                1,
            )
            shape = b.morph_sliders("morphs")
    """)
    media.write(text)
    plan = planned(library, "thing.py", {it.name: it.accept(1) for it in library.outline("thing.py").parameters})
    reasons = {it.name: reason for it, reason in plan.skipped}
    expected = {"far": "another file", "hidden": "another file", "named": "expression", "third": "expression"}
    expected |= {"wrapped": "directly", "one": "shares", "two": "shares", "twice": "more than once", "spread": "**"}
    expected |= {"listed": "one by one", "noted": "comments", "shape.fat": "morph"}
    assert {name: expected[name] in reason for name, reason in reasons.items()} == dict.fromkeys(expected, True)
    assert (plan.written, plan.new) == ([], text.encode())


def test_a_script_that_has_changed_since_it_was_read_is_refused(shared):
    media, library = shared
    text = script("class Params(b.Params):\n    age = b.slider(0, 0, 9)\n")
    media.write(text)
    seen, plan = library.outline("thing.py").parameters, planned(library, "thing.py", {"age": 5.0})
    path = media.write(edited := text.replace("9", "2"))
    for attempt in (plan.write, lambda: plan_rewrite(library, "thing.py", seen, {"age": 5.0})):
        with pytest.raises(ScriptError, match="has changed since it was read"):
            attempt()
    assert path.read_text() == edited
