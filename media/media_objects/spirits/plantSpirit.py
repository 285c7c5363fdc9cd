"""The spirit of a growing thing, whose colours, face and words follow its emotion."""

import numpy as np

import builder_api as b
from lib import feelings, treefolk

MESSAGES = (
    "",
    "You have come, walker.",
    "My roots are asking for water.",
    "Someone has brought an axe into the wood.",
    "There is fire on the wind.",
    "Take my fruit, and plant the seeds.",
    "The frost is coming.",
    "Go now, and mind where you tread.",
)


class Params(b.Params):
    form = b.choice("shrub", "groundCover", "tree", group="Shape")
    size = b.slider(1, 0.4, 2.5, group="Shape")
    seed = b.seed(3, group="Shape")
    emotion = b.choice(*feelings.FEELINGS, group="Mind")
    messageCode = b.integer(1, 0, len(MESSAGES) - 1, group="Mind", help="What it says. 0 is silence.")


def randomize(roll: b.Roll) -> None:
    roll.bell(Params.size, 1, 0.12)


def mesh(p: Params) -> b.Mesh:
    return b.wind_rig(treefolk.figure(treefolk.FORMS[p.form], p.seed).scale(p.size).on_floor())


def colors(p: Params) -> dict[str, tuple[float, float, float, float]]:
    return b.load_color_map("palettes/emotions.csv").row(p.emotion)


def shades(grey: b.Texture, color: b.Color) -> b.Texture:
    return grey.ramp(b.mix_colors(color, "#080c10", 0.65), color, b.mix_colors(color, "#fff8c8", 0.45))


def blade(color: b.Color) -> b.Texture:
    """One large leaf, with its tip at the top."""
    edge = b.curve([(0.5, 0), (0.72, 0.17), (0.97, 0.48), (0.84, 0.76), (0.53, 0.92), (0.52, 1)], 3)
    outline = b.polygon(160, np.vstack([edge, np.array(edge[:0:-1]) * (-1, 1) + (1, 0)]))
    ribs = [(0.5 + x, v - 0.65 * abs(x)) for v in (0.36, 0.53, 0.7, 0.86) for x in (0, -0.36, 0, 0.36, 0)]
    veins = b.line(160, np.array([(0.5, 0.05), *ribs, (0.5, 1)]), 0.014)
    return shades(b.gradient(160).levels(low=0.6, high=0.2).mix(0.7, veins), color).masked(outline)


def face(feeling: feelings.Feeling, color: dict[str, tuple[float, float, float, float]]) -> b.Material:
    carved, shining, cheeks = feelings.face(feeling, 256)
    grain = b.radial_gradient(256, radius=0.56).levels(0, 0.25).mix(b.noise(256, (26, 2), 3), 0.3)
    skin = grain.ramp({0.3: color["bark"], 0.9: color["face"]})
    skin = skin.mix(color["berry"], cheeks).mix("#1c120e", carved)
    light = (skin * 0.3).mix(color["eyes"], shining)
    return b.Material(skin, roughness=0.7, specular=0.3, emissive=light, glow=1.1)


def texture(p: Params) -> dict[str, b.Material]:
    color = colors(p)
    tufts = b.noise(128, 30, 2).mix(b.noise(128, 5, 2)).levels(high=0.7)
    spots = b.noise(96, (7, 5), 1, kind="cellular").levels(0.3, 0.25)
    petal = b.polygon(
        48, b.curve([(0.5, 0.02), (0.95, 0.35), (0.5, 1), (0.05, 0.35)], closed=True), color=color["blossom"]
    )
    return {
        **b.tree_materials(treefolk.WOOD.but(leaf_color=color["leaf"], bark_color=color["bark"]), size=384),
        "blades": b.Material(blade(color["leaf"]), specular=0.4, alpha="cutout", double_sided=True),
        "petals": b.Material(petal, emissive=color["blossom"], glow=0.25, alpha="cutout", double_sided=True),
        "face": face(feelings.FEELINGS[p.emotion], color),
        "berry": b.Material(color["berry"], roughness=0.3),
        "caps": b.Material(spots.ramp(color["berry"], color["face"]), roughness=0.5),
        "stalks": b.Material(color["face"], roughness=0.9),
        "moss": b.Material(shades(tufts, color["moss"]), roughness=1, specular=0.1, normal=tufts.normal_map(0.02)),
    }


def animations(p: Params) -> dict[str, b.Clip]:
    feeling = feelings.FEELINGS[p.emotion]
    seconds = 6 - 3.5 * feeling.gape  # the more it is stirred, the faster it moves
    pulse = b.material_keys("face", glow={0: 1, seconds / 2: 1.7, seconds: 1}, ease="smooth")
    bounce = b.keys("stem", scale={0: 1, 0.15: (1.1, 0.86, 1.1), 0.4: (0.95, 1.12, 0.95), 0.8: 1}, ease="smooth")
    flash = b.material_keys("face", glow={0: 1, 0.3: 3, 0.8: 1})
    return {"idle": b.clip([b.sway(2 + 3 * feeling.gape, seconds), pulse]), "speak": b.clip([bounce, flash])}


def particles(p: Params) -> dict[str, b.Emitter]:
    aura, form = colors(p)["aura"], treefolk.FORMS[p.form]
    height = form.radius * p.size * (form.tall + form.crown)

    def motes(count: int, rate: float, speed: float) -> b.Emitter:
        return b.emitter(
            count=count,
            rate=rate,
            life=3,
            shape="ring",
            at=(0, 0.15 * height, 0),
            area=2.2 * form.radius * p.size * form.bed,
            speed=speed * height,
            turbulence=0.05 * height,
            size=[0.01 * height, 0.045 * height, 0.02 * height],
            color=aura,
        )

    return {"aura": motes(0, 9, 0.2), "burst": motes(50, 0, 0.4)}


def triggers() -> dict[str, b.Trigger]:
    return {"idle": b.state("idle", particles="aura", initial=True), "speak": b.action("speak", particles="burst")}


def description(p: Params) -> str:
    feeling, message = feelings.FEELINGS[p.emotion], MESSAGES[p.messageCode]
    speech = f'It {feeling.voice}: "{message}"' if message else "It says nothing."
    return f"A {treefolk.FORMS[p.form].noun} spirit, {feeling.look}. {speech}"
