"""Hair styles, as cut-out cards over a cap. Angles are degrees: round from the nose, and down from the crown."""

import numpy as np

import builder_api as b
from lib.avatar_body import on_neck
from lib.figure import Points

_MIDDLE, _SKULL = np.array([0, 0.018, -0.004]), np.array([0.104, 0.109, 0.11])
_ALONG = np.linspace(0, 1, 11)
_HAIRLINE = ([0, 40, 62, 80, 105, 130, 180], [58, 62, 88, 96, 100, 130, 142])


def hair(style: str, rig: b.Skeleton) -> b.Mesh:
    styles = {"swept": _swept, "bob": _bob, "ponytail": _ponytail, "mohawk": _mohawk}
    return on_neck(b.combine(styles[style]()), rig).named(f"hair.{style}")


def _swept() -> list[b.Mesh]:
    layers = [_combed(26, 1.06, 8, lift=0.01, flick=0.01), _combed(17, 0.8, 22, lift=0.02, flick=0.022)]
    return [_cap(), *layers, _combed(10, 0.55, 30, lift=0.026, flick=0.016), _fringe(34, 84)]


def _bob() -> list[b.Mesh]:
    def fall(count: int, length: float, lift: float) -> b.Mesh:
        around = np.linspace(56, 304, count)[:, None]
        down = 2 + _ALONG * (length - 12 * np.cos(np.radians(around - 180)) + 4 * np.sin(around))
        return _cards(_on_skull(around, down, lift * np.sin(0.7 + 2.1 * _ALONG), hangs=True), 0.05)

    return [_cap(), fall(24, 158, 0.018), fall(19, 142, 0.026), _fringe(-12, 80)]


def _ponytail() -> list[b.Mesh]:
    path = b.curve([(0, 0.085, -0.08), (0, 0.135, -0.135), (0, 0.09, -0.2), (0, -0.02, -0.205), (0, -0.17, -0.165)], 3)
    spine, turns = np.array(path), np.linspace(0, 2 * np.pi, 12, endpoint=False)[:, None, None]
    outward = np.cross(_unit(np.gradient(spine, axis=0)), (1, 0, 0)) * np.cos(turns) + np.sin(turns) * (1, 0, 0)
    fullness = np.interp(np.linspace(0, 1, len(spine)), [0, 0.15, 0.55, 1], [0.016, 0.014, 0.044, 0.02])[:, None]
    tie = b.torus(0.024, 0.018, 14, 6).rotate(x=-48).translate(0, 0.113, -0.106).slot("shoes")
    sides = np.array([[-66], [-56], [56], [66]])
    strands = _cards(_on_skull(sides, 10 + 128 * _ALONG, 0.012, hangs=True), 0.032)
    tail = _cards(spine + outward * fullness, 0.04, outward)
    return [_cap(), _combed(22, 1.02, 0, lift=0.007, flick=0), _fringe(24, 80), strands, tail, tie]


def _mohawk() -> list[b.Mesh]:
    fins = []
    for side in (-1, 1):
        for width, height in ((0.008, 0.105), (0.024, 0.07)):
            angles = np.radians(np.linspace(46, -112, 15))[:, None] - 0.3 * _ALONG**2
            reach = 0.104 + height * _ALONG * (1 - 0.1 * (angles + 0.1) ** 2)
            across = side * width * (1.2 - _ALONG) + 0 * angles
            paths = _MIDDLE + np.stack([across, reach * np.cos(angles), reach * np.sin(angles)], axis=2)
            fins.append(_cards(paths, 0.046, np.broadcast_to((side, 0.2, 0), paths.shape)))
    return [_cap(reach=0.72), *fins]


def _combed(count: int, length: float, twist: float, lift: float, flick: float) -> b.Mesh:
    """From the crown, for a share of the way to the hairline."""
    around = np.linspace(-180, 180, count, endpoint=False)[:, None] + 7
    down = 2 + _ALONG * np.interp(np.abs(around), *_HAIRLINE) * length * (1 + 0.06 * np.sin(around))
    return _cards(_on_skull(around + twist * _ALONG**2, down, lift * (0.7 + 0.3 * _ALONG) + flick * _ALONG**4), 0.052)


def _fringe(sweep: float, length: float) -> b.Mesh:
    around = np.linspace(-52, 52, 9)[:, None] - sweep / 2
    down = 2 + _ALONG * (length + 0.1 * around * np.sign(sweep) + 3 * np.sin(around))
    return _cards(_on_skull(around + sweep * _ALONG**2, down, 0.01 + 0.022 * np.sin(0.5 + 2.4 * _ALONG)), 0.046)


def _cap(reach: float = 0.4) -> b.Mesh:
    """It hides the scalp. `reach` is how far it goes into the picture, from the dark roots."""
    around = np.linspace(180, -180, 41)[:, None]
    points = _on_skull(around, 0.1 + _ALONG * np.interp(np.abs(around), *_HAIRLINE), 0.003)
    uvs = np.stack(np.broadcast_arrays(around / 30, 0.02 + reach * _ALONG), axis=2)
    return _sheets(points[None], _unit(points - _MIDDLE)[None], uvs[None])


def _on_skull(around: Points, down: Points, lift: Points | float, hangs: bool = False) -> Points:
    """Points above the scalp. Hair that `hangs` leaves it at its widest."""
    turn, drop = np.broadcast_arrays(np.radians(around), np.radians(down))
    bend = np.minimum(drop, 1.72) if hangs else drop
    ways = np.stack([np.sin(bend) * np.sin(turn), np.cos(bend), np.sin(bend) * np.cos(turn)], axis=2)
    return np.asarray(_MIDDLE + ways * (_SKULL + np.asarray(lift)[..., None]) - (drop - bend)[..., None] * (0, 0.11, 0))


def _cards(paths: Points, width: float, outward: Points | None = None) -> b.Mesh:
    """An arched ribbon along each of (cards, points, 3) paths."""
    facing = _unit(paths - _MIDDLE if outward is None else outward)[:, None]
    across = _unit(np.cross(np.gradient(paths, axis=1)[:, None], facing))
    steps, along = np.array([-0.5, 0, 0.5])[:, None, None], np.linspace(0, 1, paths.shape[1])[:, None]
    offsets = (across * steps - facing * 0.35 * steps**2) * width * np.minimum(0.45 + 1.6 * along, 1)
    uvs = np.concatenate(np.broadcast_arrays(steps + 0.5, 0.02 + 0.96 * along), axis=2)
    return _sheets(paths[:, None] + offsets, facing + 0.7 * across * steps, uvs[None])


def _sheets(points: Points, normals: Points, uvs: Points) -> b.Mesh:
    """From (sheets, rows, columns, 3) grids."""
    numbers = np.arange(points.size // 3).reshape(points.shape[:3])
    first, second, third, fourth = numbers[:, :-1, :-1], numbers[:, 1:, :-1], numbers[:, 1:, 1:], numbers[:, :-1, 1:]
    return b.Mesh.from_arrays(
        points.reshape(-1, 3),
        np.stack([first, second, third, first, third, fourth], axis=3).reshape(-1, 3),
        normals=np.broadcast_to(normals, points.shape).reshape(-1, 3),
        uvs=np.broadcast_to(uvs, (*points.shape[:3], 2)).reshape(-1, 2),
    ).slot("hair")


def _unit(vectors: Points) -> Points:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))
