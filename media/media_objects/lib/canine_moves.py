"""A wolf's clips. Each is a few poses by their seconds, and the paws that stand are held in place."""

from typing import TypeAlias

import builder_api as b
from lib.canine_body import RIG
from lib.fields import Point

# For each joint, degrees of pitch (nose down, tail up) or all three angles. "move" shifts the whole body.
Pose: TypeAlias = dict[str, float | Point]

FORE = [b.limb(f"forepaw.{side}", f"elbow.{side}", f"shoulder.{side}") for side in "LR"]
HIND = [b.limb(f"hindpaw.{side}", f"knee.{side}", f"hip.{side}") for side in "LR"]
BITE_AT, _TIPS_AT, FALLEN_AT = 0.42, 0.6, 1.1  # seconds


def ears(back: float) -> Pose:
    return {"ear.L": (-back, 0, -0.4 * back), "ear.R": (-back, 0, 0.4 * back)}


def tail(up: float, aside: float = 0) -> Pose:
    return {f"tail{i + 1}": (up * share, aside, 0) for i, share in enumerate((1, 0.4, 0.25, 0.15))}


@b.remembered
def idle() -> b.Clip:
    """It breathes, looks about and twitches an ear."""
    out: Pose = {"move": (0, -0.008, 0), "neck": 6, "jaw": 1}
    full: Pose = {"move": (0, -0.016, 0.004), "neck": 4, "jaw": 5}
    poses: dict[float, Pose] = {
        0: out | tail(0, 3),
        1: full | tail(4, -5) | {"head": (2, 14, 0)},
        2: out | tail(0, 6) | {"head": (3, 20, -6)},
        3: full | tail(3, -4) | {"head": (0, 2, 0)},
        4: out | tail(0, 5) | {"head": (-5, -17, 4)},
        5: full | tail(3, -5) | {"head": (0, -10, 0)},
    }
    twitch = b.keys("ear.L", rotate={0: (0, 0, 0), 2.5: (0, 0, 0), 2.6: (-20, 30, -12), 2.8: (0, 0, 0)})
    return _planted(b.clip([_keyed(poses, loop=6), twitch]), [*FORE, *HIND], rate=8)


@b.remembered
def walk(limp: float = 0) -> b.Clip:
    """With a `limp`, it spares its left forepaw, and carries its head and tail low."""
    poses: dict[float, Pose] = {}
    for eighth in range(8):
        swing, nod = (0, 0.7, 1, 0.7, 0, -0.7, -1, -0.7)[eighth], (1, 0, -1, 0)[eighth % 4]
        poses[eighth / 8] = tail(16 - 32 * limp, 6 * swing) | ears(35 * limp)
        poses[eighth / 8] |= {
            "hips": (0, 2.5 * swing, 0),
            "chest": (0, -5 * swing, 0),
            "neck": (17 + 2 * nod + limp * (14 - 11 * swing), 2.5 * swing, 0),
            "head": -11 - 2 * nod - 6 * limp,
            "jaw": 5 + 7 * limp,
        }
        # Each leg folds while its paw is in the air.
        for joint, fold, lands in (("hock.L", -24, 0), ("wrist.L", 48, 2), ("hock.R", -24, 4), ("wrist.R", 48, 6)):
            poses[eighth / 8][joint] = fold * {1: 0.45, 2: 1}.get((lands - eighth) % 8, 0)
    return b.gait(
        RIG,
        [*FORE, *HIND],
        seconds=1 + 0.35 * limp,
        stride=0.65 - 0.2 * limp,
        lift=0.07,
        bob=0.01,
        limp=limp,
        over=_keyed(poses, loop=1),
        sound="step",
        particles={it.end: f"snow.{it.end}" for it in (*FORE, *HIND)},
    )


@b.remembered
def howl() -> b.Clip:
    breath: Pose = {"move": (0, -0.025, -0.01), "neck": 14, "head": 6}
    raised: Pose = {"move": (0, -0.075, -0.035), "hips": -6, "neck": -27, "head": -27, "jaw": 24}
    raised |= ears(32) | tail(12)
    poses: dict[float, Pose] = {
        0: {},
        0.3: breath,
        0.85: raised,
        1.6: raised | {"head": -33, "jaw": 28},
        2.6: raised | {"jaw": 17},
        3.4: {},
    }
    return _planted(_keyed(poses), [*FORE, *HIND], rate=15)


@b.remembered
def hit() -> b.Clip:
    flinch: Pose = {"move": (-0.04, -0.06, -0.06), "chest": (3, -6, 4), "neck": (-6, -22, 0), "head": (-8, -16, 14)}
    cower: Pose = {"move": (-0.015, -0.045, -0.03), "neck": (16, -6, 0), "jaw": 8}
    poses: dict[float, Pose] = {
        0: {},
        0.09: flinch | {"jaw": 24} | ears(55) | tail(-22),
        0.3: cower | ears(40) | tail(-16),
        0.6: {},
    }
    return _planted(_keyed(poses), [*FORE, *HIND])


@b.remembered
def attack() -> b.Clip:
    """It crouches, springs with its forepaws off the ground, and bites."""
    fierce = ears(50) | tail(38)
    poses: dict[float, Pose] = {
        0: {},
        0.2: fierce | {"move": (0, -0.09, -0.09), "hips": 4, "neck": 30, "head": -30, "jaw": 16},
        0.35: fierce | {"move": (0, -0.05, 0.11), "hips": -13, "neck": 34, "head": -34, "jaw": 44},
        BITE_AT + 0.02: fierce | {"move": (0, -0.06, 0.15), "hips": -9, "neck": 38, "head": -20, "jaw": 2},
        0.6: fierce | {"move": (0, -0.07, 0.07), "hips": 2, "neck": (28, 10, 0), "head": (-16, 8, 16), "jaw": 3},
        0.76: ears(25) | tail(18) | {"move": (0, -0.03, 0.01), "neck": (14, -6, 0), "head": (-8, -5, -10), "jaw": 2},
        1: {},
    }
    clip = _planted(_keyed(poses), HIND)
    for paw, lead in zip(FORE, (1, 0.8), strict=True):
        x, y, z = home = RIG.place(paw.end)
        leap = {0.35: (x, y + 0.25 * lead, z + 0.31), 0.45: (x, y + 0.16, z + 0.34 * lead)}
        path = {0: home, 0.22: home, **leap, 0.6: home, 1: home}
        clip = b.reach(RIG, paw, path, ease="smooth", level=True, softness=0, over=clip, rate=30)
    return clip


@b.remembered
def die() -> b.Clip:
    """Its legs give way, and it keels over onto its right side."""
    slack = ears(30) | {"jaw": 14}
    standing = tail(0) | {"wrist.L": 0, "wrist.R": 0}  # `then` would give these their later angles from the start
    reel: Pose = {"move": (0.02, -0.04, -0.03), "neck": -18, "jaw": 26}
    sunk: Pose = {"move": (0, -0.17, 0), "hips": 3, "neck": 22}
    stagger = _planted(_keyed({0: standing, 0.2: reel | ears(50), _TIPS_AT: sunk | slack}), [*FORE, *HIND])
    lying = sunk | slack | tail(8, 3) | {"neck": (26, -2, 0), "head": (-14, -2, 0)}
    lying |= {"shoulder.L": (-22, 0, -17), "elbow.L": -14, "wrist.L": 42, "shoulder.R": (14, 0, -5), "wrist.R": 30}
    lying |= {"hip.L": (-16, 0, -17), "knee.L": 14, "hip.R": (14, 0, -5), "hindpaw.L": 25, "hindpaw.R": 25}
    slump = _keyed({0: lying | {"neck": (20, 12, 0)}, 0.2: lying, 0.6: lying})
    fall = {_TIPS_AT - 0.1: 0, FALLEN_AT: 1, FALLEN_AT + 0.08: 0.95, FALLEN_AT + 0.2: 1}
    keel = b.keys(
        "root",
        rotate={time: (0, 0, 90 * share) for time, share in fall.items()},
        translate={time: (0.4 * share, 0.012 * share, 0) for time, share in fall.items()},
        ease="in",
    )
    dim = b.material_keys("eyes", glow={0.9: 1, 1.7: 0}, tint={0.9: "white", 1.7: "#303030"})
    held = stagger.trimmed(_TIPS_AT - 0.001, _TIPS_AT)  # the legs stay folded until they are clear of the ground
    return b.clip([stagger.then(held, 0.25).then(slump, 0.25), keel, dim])


def _keyed(poses: dict[float, Pose], loop: float | None = None) -> b.Clip:
    """A joint that a pose leaves out is at rest in it. `loop` is the seconds of a cycle."""
    clips = []
    for name in dict.fromkeys(name for pose in poses.values() for name in pose):
        given = {time: pose.get(name, 0) for time, pose in poses.items()}
        track = {time: it if isinstance(it, tuple) else (it, 0, 0) for time, it in given.items()}
        if name == "move":
            clips.append(b.keys("hips", translate=track, ease="smooth", loop=bool(loop), seconds=loop))
        else:
            clips.append(b.keys(name, rotate=track, ease="cubic" if loop else "smooth", loop=bool(loop), seconds=loop))
    return b.clip(clips)


def _planted(clip: b.Clip, legs: list[b.Limb], rate: float = 60) -> b.Clip:
    for leg in legs:
        clip = b.reach(RIG, leg, RIG.place(leg.end), level=True, softness=0, over=clip, rate=rate)
    return clip
