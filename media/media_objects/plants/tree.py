"""A tree of any age, in any season."""

import builder_api as b


class Params(b.Params):
    species = b.choice("oak", "birch", "pine", "willow", "palm", "cherry", "bush", group="Shape")
    age = b.slider(1, 0, 1, group="Shape", help="0 is a sapling")
    size = b.slider(1, 0.3, 2.5, group="Shape", help="Times the usual height of its species")
    gnarl = b.slider(1, 0, 2.5, group="Shape", help="How crooked its branches are")
    droop = b.slider(0, -1, 1, group="Shape", help="Below 0, its branches reach for the sky")
    foliage = b.slider(1, 0, 1, group="Shape", help="From bare to full leaf")
    detail = b.slider(1, 0, 1, group="Shape", help="0 is for the far distance")
    seed = b.seed(4, group="Shape", help="Picks the branches")
    season = b.slider(0.25, 0, 1, group="Surface", help="0 is spring, 0.25 summer, 0.5 autumn and 0.75 winter")
    illness = b.slider(0, 0, 1, group="Surface", help="Blights its leaves")
    wind = b.slider(0.35, 0, 1, group="Motion", help="How far it sways")


def randomize(roll: b.Roll) -> None:
    roll.bell(Params.age, 0.9, 0.2)
    roll.bell(Params.size, 1, 0.1)
    roll.bell(Params.droop, 0, 0.2)
    roll.between(Params.season, 0, 0.6)
    illness = roll.between(Params.illness, 0.3, 0.8, chance=0.1)
    roll.bell(Params.foliage, 1 - 0.6 * illness, 0.1)
    roll.keep(Params.detail, Params.wind)


def coconuts(palm: b.Mesh, radius: float) -> b.Mesh:
    nut = b.icosphere(radius, 1).scale(1, 1.2, 1).rotate(x=-25).translate(y=-2.8 * radius)
    return nut.ring(5, 1.5 * radius).translate(*palm.attachment("top")).named("coconuts").slot("coconuts")


def mesh(p: Params) -> b.Mesh:
    usual = b.species(p.species)
    trunk, *limbs = (level.but(curvature=level.curvature * p.gnarl) for level in usual.levels)
    kind = usual.but(
        levels=[trunk, *(level.but(gravity=level.gravity + 0.9 * p.droop) for level in limbs)],
        sprigs=usual.sprigs.but(gravity=usual.sprigs.gravity + p.droop),
    )
    height = usual.height * p.size
    tree = b.tree(kind, height=height, age=p.age, foliage=p.foliage, detail=p.detail, seed=p.seed, materials=False)
    if p.species == "palm" and p.age > 0.5:
        tree = b.combine([tree, coconuts(tree, 0.052 * height * (p.age - 0.5))])
    return b.wind_rig(tree)


def texture(p: Params) -> dict[str, b.Material]:
    materials = b.tree_materials(p.species, season=p.season, illness=p.illness)
    return materials | ({"coconuts": b.Material("#8a7436")} if p.species == "palm" else {})


def animations(p: Params) -> dict[str, b.Clip]:
    return {"breeze": b.sway(3.5 * p.wind, seconds=6), "gust": b.sway(2 + 3 * p.wind, seconds=2.2)}


def shedding(p: Params) -> b.Color:
    """The colour of what the wind shakes loose."""
    kind = b.species(p.species)
    if kind.blossom_color and not 0.12 < p.season < 0.85:
        return kind.blossom_color
    return kind.autumn_color if kind.autumn_color and 0.4 < p.season < 0.85 else kind.leaf_color


def particles(p: Params) -> dict[str, b.Emitter]:
    height = mesh(p).bounds[1][1]
    leaves = b.emitter(
        count=60,
        life=3,
        shape="ball",
        at=(0, 0.62 * height, 0),
        area=0.7 * height,
        direction=(1, -0.4, 0),
        speed=0.25 * height,
        gravity=0.1 * height,
        drag=1,
        turbulence=0.05 * height,
        size=0.03 * height,
        spin=240,
        color=shedding(p),
        texture=b.polygon(32, b.circle((0.48, 0.22), 10, at=(0.5, 0.5))),
        additive=False,
    )
    return {"leaves": leaves}


def triggers() -> dict[str, b.Trigger]:
    return {"breeze": b.state("breeze", initial=True), "gust": b.action("gust", particles="leaves", fade=0.5)}


def description(p: Params) -> str:
    kind = b.species(p.species)
    states = ("in blossom" if kind.blossom_color else "in new leaf", "in full leaf", "in autumn colours", "winter-bare")
    state = states[round(4 * p.season) % 4] if kind.autumn_color else "green all the year"
    age = "sickly" if p.illness > 0.4 else "young" if p.age < 0.5 else "full-grown"
    return f"A {age} {p.species}, {state if p.foliage > 0.1 else 'stripped of its leaves'}."
