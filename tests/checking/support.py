"""Scripts with planted faults."""

from tests.support import script

WOLF = script("""
    class Params(b.Params):
        size = b.slider(1, 0.5, 2)
        age = b.slider(0.5, 0, 1)
        isGhost = b.toggle(False)
        isUndead = b.toggle(False)
        rotAmount = b.slider(0.5, 0, 1)
        heading = b.slider(0, 0, 360)
        fluff = b.slider(0.5, 0, 1)
        shine = b.slider(0.5, 0, 1)
        breed = b.choice("timber", "dire wolf's <cub>")
    def mesh(p):
        height = p.size + p.shine * 0 + p.isGhost
        if p.isUndead and not p.isGhost:
            height += p.rotAmount / p.age
        return b.box(1 + p.age, height, 1).translate(x=p.heading % 360)
    def texture(p):
        return "grey" if mesh(p).bounds[1][0] > 1 else "white"
    def sounds(p):
        return {} if p.isGhost else {"howl": b.tone(0.01)}
    def triggers(p):
        return {"howl": b.action(sound="howl")} if p.breed != "timber" else {}
""")
QUICK_WOLF = WOLF.replace("p.shine * 0", "0").replace("mesh(p).bounds[1][0] > 1", "p.isGhost")


def sliders(count, body):
    """With the sliders a_, b_, c_... from 0 to 1, at 0.5."""
    declared = "".join(f"    {chr(97 + number)}_ = b.slider(0.5, 0, 1)\n" for number in range(count))
    return script(body) + f"class Params(b.Params):\n{declared}"
