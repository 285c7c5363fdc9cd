"""A player's avatar, put together from a wardrobe."""

import builder_api as b
from lib import avatar_body, avatar_hair, avatar_paint, skateboard
from lib import figure_clips as clips


class Params(b.Params):
    head = b.choice("heart", "round", "square", group="Body")
    hair = b.choice("swept", "bob", "ponytail", "mohawk", group="Body")
    torso = b.choice(
        "slim", "athletic", "curvy", "hoodie", group="Body", help="A hoodie hides the shirt and the tattoo"
    )
    skinColor = b.color("#e0a47c", group="Body")
    hairColor = b.color("#7a3ca8", group="Body")
    eyeColor = b.color("#38a890", group="Body")

    tattoo = b.choice("arm", "chest", "back", "none", group="Tattoo", help="Where it is")
    inkColor = b.color("#1c3c68", group="Tattoo", when=tattoo != "none")

    shirt = b.choice("tank", "tee", "crop", group="Clothes", when=torso != "hoodie")
    shirtColor = b.color("#f0603c", group="Clothes")
    legs = b.choice("jeans", "shorts", "cargo", group="Clothes")
    legsColor = b.color("#38507c", group="Clothes")
    shoeColor = b.color("#18b0a8", group="Clothes")

    blackLight = b.toggle(False, group="Extras", help="Makes ink, trim, hair and soles glow, as in a club")
    hasSkateboard = b.toggle(False, group="Extras", help="Also changes how the avatar stands and moves")


def randomize(roll: b.Roll) -> None:
    roll.color(Params.skinColor, ["#f4cdb0", "#e0a47c", "#c08558", "#8d5a38", "#5e3a26"], spread=0.05)
    natural, dyed = ["#201814", "#4a2c18", "#a0481c", "#d8b468"], ["#7a3ca8", "#e0508c", "#2c8cc8"]
    roll.color(Params.hairColor, natural + dyed)
    roll.color(Params.eyeColor, ["#38a890", "#4a7cc0", "#6a4424"])
    bright = ["#f0603c", "#18b0a8", "#f0c030", "#d83c78", "#4868d8", "#58b048", "#ececec"]
    roll.color(Params.shirtColor, bright, spread=0.2)
    roll.color(Params.shoeColor, bright, spread=0.2)
    is_denim = roll.value(Params.legs) == "jeans"
    roll.color(Params.legsColor, ["#38507c", "#24282e"] if is_denim else ["#6c7048", "#b09c70", "#30343c"], spread=0.2)
    roll.keep(Params.blackLight)  # it belongs to the room


def mesh(p: Params) -> b.Mesh:
    rig = avatar_body.BUILD.rig()
    person = [
        avatar_body.head(p.head, rig),
        avatar_hair.hair(p.hair, rig),
        avatar_body.torso(p.torso, rig),
        avatar_body.legs(p.legs, rig),
    ]
    if not p.hasSkateboard:
        return b.combine(person)
    underfoot = skateboard.board().translate(y=-skateboard.HEIGHT).bind(rig, "root")
    return b.combine([*person, underfoot]).translate(y=skateboard.HEIGHT)


def texture(p: Params) -> dict[str, b.Material]:
    glow = float(p.blackLight)
    skin = body = b.Material(p.skinColor, roughness=0.6, specular=0.5)
    if p.tattoo != "none":
        place = (avatar_body.TATTOO_PLACES[p.tattoo], 0)
        ink = avatar_paint.tattoo(p.inkColor).mapped(second_uvs=True, offset=place, address="border")
        shine = b.mix_colors(p.inkColor, "#40ffd0", 0.8) if glow else "black"
        body = body.with_layer(b.Material(ink, roughness=0.6, specular=0.5, emissive=shine))
    return {
        "skin": skin,
        "body": body.with_layer(avatar_paint.shirt(p.shirt, p.shirtColor, glow)),
        "face": b.Material(avatar_paint.face(p.skinColor, p.eyeColor, p.hairColor), roughness=0.6, specular=0.5),
        "hair": avatar_paint.hair(p.hairColor, glow),
        "hoodie": avatar_paint.cloth(p.shirtColor, 0.5 * glow),
        "trousers": avatar_paint.cloth(p.legsColor),
        "shoes": b.Material(p.shoeColor, roughness=0.8, fluorescence=glow),
        "sole": b.Material("#f4f0e8", emissive="#70e8ff", glow=glow),
        "rubber": b.Material("#30241f"),
        "metal": b.Material("#c0c4cc", metal=0.9, roughness=0.35),
        **skateboard.materials(p.hairColor, glow),
    }


def animations() -> dict[str, b.Clip]:
    rig, rest = avatar_body.BUILD.rig(), (0, 0, 0)
    steps = b.gait(rig, clips.FEET, seconds=0.9, stride=0.9, duty=0.55, lift=0.07, bob=0.045)
    greeting = {
        "arm.R": [(0, 0, 16), *[(-30, -55, -20)] * 5, (0, 0, 16)],
        "forearm.R": [rest, *[(-angle, 0, 0) for angle in (100, 65, 105, 65, 95)], rest],
        "hand.R": [rest, *[(-15, 50, 10)] * 5, rest],
        "head": [rest, *[(0, -6, 7)] * 5, rest],
    }
    return {
        "idle": clips.idle(rig, 4, tuck=16),
        "walk": clips.walking(steps, arms=22, tuck=17),
        "balance": skateboard.balance(rig),
        "ride": skateboard.ride(rig),
        "wave": clips.poses([0, 0.4, 0.65, 0.9, 1.15, 1.4, 1.8], greeting),
    }


def triggers(p: Params) -> dict[str, b.Trigger]:
    still, moving = ("balance", "ride") if p.hasSkateboard else ("idle", "walk")
    return {
        "idle": b.state(still, group="legs", initial=True, fade=0.35),
        "move": b.state(moving, group="legs", fade=0.35),
        "wave": b.action("wave"),
    }


def description(p: Params) -> str:
    hair = {"swept": "windswept hair", "bob": "a bob", "ponytail": "a ponytail", "mohawk": "a mohawk"}[p.hair]
    top = "hoodie" if p.torso == "hoodie" else {"tank": "tank top", "tee": "T-shirt", "crop": "crop top"}[p.shirt]
    legs = "cargo trousers" if p.legs == "cargo" else p.legs
    tattoo = "" if p.tattoo == "none" or p.torso == "hoodie" else f" A sun is tattooed on their {p.tattoo}."
    return f"A {'skater' if p.hasSkateboard else 'person'} with {hair}, in a {top} and {legs}.{tattoo}"
