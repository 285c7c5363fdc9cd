"""A crab's body, as a tree of blobs. Only its left side is written out."""

import math

import builder_api as b

Point = tuple[float, float, float]

HEIGHT, EYE = 0.28, 0.07  # of the body's centre; an eye's radius
HERE, SHELL_AT, BRIM = (0.0, 0.0, 0.0), (0.0, 0.085, -0.075), (0.37, 0.058, 0.3)
TISSUES = [
    b.tissue("skin"),
    b.tissue("shell", "shell"),
    b.tissue("pincer", cell=0.015),
    b.tissue("horn", cell=0.011),
    b.tissue("eye", cell=0.014),
    b.tissue("lid", cell=0.012),
    b.tissue("tongue", cell=0.012),
]


def spike(name: str, start: Point, way: Point, girth: float) -> b.BodyPart:
    tip = (start[0] + way[0], start[1] + way[1], start[2] + way[2])
    return b.body_part(name, b.claw(start, tip, girth, strength=0.7), tissue="horn", joint=False)


def leg(number: int, angle: float) -> b.BodyPart:
    """Up to a knee and down to a point. `angle` is in degrees behind straight sideways."""
    x, z = 0.215 * math.cos(math.radians(angle)), -0.165 * math.sin(math.radians(angle))
    toe = b.body_part(f"toe{number}", b.claw(HERE, (0.012, -0.2, 0), 0.047), tissue="pincer", foot=True)
    shin = b.body_part(f"shin{number}", b.rod(HERE, (0.14, -0.135, 0), 0.04, 0.031, strength=1.5), toe)
    thigh = b.rod((x, 0, z), (x + 0.27, 0.095, z), 0.027, 0.046, strength=1.5)
    return b.body_part(f"thigh{number}", thigh, shin, rotate=(0, angle, 0)).mirrored()


def finger(name: str, side: float, size: float) -> b.BodyPart:
    """Half of a pincer, which curves back to meet the other. `side` is 1 for the outer one and -1 for the inner."""

    def at(out: float, along: float) -> Point:
        return 0, out * side * size, along * size * (1 if side > 0 else 0.88)

    girth = size * (0.066 if side > 0 else 0.052)
    tip = b.body_part(f"{name}Tip", b.claw(HERE, at(-0.085, 0.15), 0.64 * girth), joint=False)
    teeth = [
        spike(f"{name}Tooth{i}", at(out, along), at(-0.045, -0.012), 0.02 * size)
        for i, (out, along) in enumerate([(-0.05, -0.02), (-0.042, 0.026)], 1)
    ]
    return b.body_part(name, b.rod(at(0.04, 0.06), at(0.092, 0.19), girth, 0.56 * girth, strength=1.5), tip, teeth)


def arm(size: float) -> b.BodyPart:
    palm = b.ellipsoid((0, 0, 0.1 * size), (0.078 * size, 0.102 * size, 0.1 * size), strength=1.5)
    fingers = finger("finger", 1, size), finger("thumb", -1, size)
    hand = b.body_part("hand", palm, fingers, tissue="pincer", rotate=(0, 0, -94), joint=False)
    wrist = b.body_part("wrist", b.ball(HERE, 0.047), hand, rotate=(-64, 0, -8))
    forearm = b.body_part("forearm", b.rod(HERE, (0.05, 0.055, 0.06), 0.04, 0.034, strength=1.5), wrist)
    upper = b.rod((0.24, -0.035, 0.1), (0.385, -0.07, 0.225), 0.031, 0.044, strength=1.5)
    return b.body_part("arm", upper, forearm).mirrored()


def eye_stalk(length: float, scowl: float) -> b.BodyPart:
    opening = b.body_part(
        "opening", b.ellipsoid((0, -1.5 * EYE, 0), (1.9 * EYE, 1.24 * EYE, 1.9 * EYE), negative=True, strength=8)
    )
    hood = b.body_part(
        "lid", b.ball(HERE, 1.14 * EYE), opening, tissue="lid", rotate=(-46 + 8 * abs(scowl), 0, 42 * scowl)
    )
    eye = b.body_part("eye", b.ball((0.004, 0.045, 0.004), EYE), hood, tissue="eye")
    stalk = b.rod((0.085, 0.08, 0.075), (0.1 + 0.04 * length, 0.13 + 0.14 * length, 0.12), 0.026, 0.022)
    return b.body_part("stalk", stalk, eye).mirrored()


def face(grin: float, eyes: b.BodyPart) -> b.BodyPart:
    crease = b.rod((0.05, 0.002, -0.008), (0.15, 0.062 * grin, -0.04), 0.028, 0.014, negative=True)
    tongue = b.ellipsoid((0, -0.016 - 0.016 * grin, -0.045), (0.055, 0.02, 0.04))
    mouth = b.body_part(
        "mouth",
        b.ellipsoid((0, -0.012, 0.135), (0.09, 0.016 + 0.024 * grin, 0.08), negative=True, strength=2),
        b.body_part("corner", crease).mirrored(),
        b.body_part("tongue", tongue, tissue="tongue", joint=False),
    )
    fang = spike("fang", (0.062, 0.018 + 0.022 * grin, 0.094), (0, -0.066, 0.036), 0.025).mirrored()
    return b.body_part("face", b.ellipsoid((0, -0.025, 0.14), (0.22, 0.115, 0.135)), eyes, mouth, fang, joint=False)


def shell(dome: float, spikes: int) -> b.BodyPart:
    """A wide brim with points along its sides, and a dome with a crown."""
    points = [
        spike(f"point{i}", (x, 0.024, z), (reach * x / 0.36, 0.04, reach * z / 0.3), 0.012 + 0.25 * reach).mirrored()
        for i, (x, z, reach) in enumerate([(0.3, 0.135, 0.09), (0.35, 0.005, 0.125), (0.315, -0.125, 0.09)], 1)
    ]
    rise = 0.085 + 0.1 * dome
    crown = [spike("spike", (0, 0.82 * rise, -0.13), (0, 0.11, -0.065), 0.04).ring(spikes)] if spikes else []
    top = b.body_part("dome", b.ellipsoid((0, 0.025, -0.015), (0.28, rise, 0.225), strength=1.5), crown, joint=False)
    return b.body_part("shell", b.ellipsoid(SHELL_AT, BRIM), points, top, tissue="shell")


def grow(legs: int, *others: b.BodyPart) -> b.Creature:
    angles = [-12 + (20 + 16 * legs) * number / (legs - 1) for number in range(legs)]
    belly = b.ellipsoid((0, -0.045, -0.03), (0.205, 0.07, 0.17))
    hips = b.body_part("belly", belly, [leg(number, angle) for number, angle in enumerate(angles, 1)], joint=False)
    body = b.body_part("body", b.ellipsoid((0, HEIGHT, -0.01), (0.26, 0.095, 0.2)), hips, others)
    # A pincer is far larger than its wrist, and a fang is tiny and hangs down.
    return b.creature(body, TISSUES, rules=b.growth_rules(relative_size=(0.08, 3.5), distance=1.5, turn=110))
