"""A plant's bark, and its leaves through the year."""

import numpy as np

from builder_api.core.arguments import number, whole
from builder_api.core.arrays import Array, sealed
from builder_api.core.color import Color, mix_colors, rgba
from builder_api.core.memo import memoised
from builder_api.generators.plants import presets
from builder_api.generators.plants.habit import BarkKind, Branching, Species
from builder_api.generators.plants.sprigs import LEAF, PETAL, TWIG, drawing
from builder_api.ops.texture.patterns import noise, stripes
from builder_api.values.material import Material
from builder_api.values.texture import Texture

SUMMER = 0.25
_SUNNING = (0.2, 0.1, 0.04)  # how much lighter and warmer the sunniest leaves are
_ANY = Branching()
_FRESH, _WITHERED, _SALLOW, _BLIGHT = "#b5dc52", "#8a5526", "#c2b048", "#4f3620"


def tree_materials(
    species: str | Species = "oak", *, season: float = SUMMER, illness: float = 0, size: int = 512
) -> dict[str, Material]:
    """The "bark" and "leaves" of a `b.tree`, of `size` pixels: `b.tree_materials("oak", season=0.5)`.

    `season` goes round from spring at 0, by summer at 0.25, autumn at 0.5 and winter at 0.75. `illness` is 0 to 1.
    """
    kind, size = presets.species(species), whole(size, "size", 32, 2048) // 4 * 4
    season, illness = number(season, "season") % 1, number(illness, "illness", 0, 1)
    # Stripped of its shape, so that a change of branching finds its leaves already painted.
    look = kind.but(levels=[_ANY], sprigs=_ANY, height=1, girth=1, flare=0)
    return {"bark": _bark(kind.bark, kind.bark_color, illness, size), "leaves": _leaves(look, season, illness, size)}


@memoised
def _bark(bark: BarkKind, color: Color, illness: float, size: int) -> Material:
    shape = (size // 2, size)
    grain, drift = noise(shape, (28, 12), 3), noise(shape, (4, 6), 3, seed=1)
    if bark == "furrowed":
        relief = noise(shape, (8, 3), 1, kind="cracks").warp(drift, 0.06).levels(0, 0.55) * 0.6 + grain * 0.4
    elif bark == "plated":
        relief = noise(shape, (6, 6), 1, kind="cracks").warp(drift, 0.05).levels(0, 0.3) * 0.5 + grain * 0.5
    elif bark == "ringed":
        relief = stripes(shape, (0, 8), 0.8, softness=0.35).warp(drift, 0.025) * 0.45 + grain * 0.5
    else:
        scars = noise(shape, (3, 14), 4, seed=3).levels(0.58, 0.65) + noise(shape, (7, 70), 2).levels(0.66, 0.76) * 0.6
        relief = drift.levels(low=0.55, high=0.85) - scars * 0.7
    dark, pale = mix_colors(color, "#120d0a", 0.72), mix_colors(color, "#f4ead8", 0.3)
    painted = relief.ramp({0.05: dark, 0.65: color, 1: pale})
    if illness:
        painted = painted.mix("#47493a", drift.levels(0.75 - 0.35 * illness, 0.9 - 0.3 * illness) * illness)
    depth = 0.006 if bark == "papery" else 0.028
    return Material(painted, roughness=0.9, specular=0.3, normal=relief.normal_map(depth))


@memoised
def _leaves(kind: Species, season: float, illness: float, size: int) -> Material:
    art = drawing(kind.leaf, size)
    colors, presence = _blades(kind, art.role, art.luck, season, illness)
    shown = np.flatnonzero(presence[art.blade] > 0)
    blade, pixel = art.blade[shown], art.pixel[shown]
    paint = colors.T.astype(np.float32).take(blade, axis=1)
    if illness:
        blight = np.clip((illness - art.frailty[shown]) * 7, 0, 1) * (art.role[blade] == LEAF)
        paint += (_rgb(_BLIGHT)[:, None] - paint) * blight
    paint *= art.shade[shown] * 255

    # Engines that filter straight alpha would bleed black into the rims from a black background.
    planes = np.empty((4, size * size), np.uint8)
    planes[:3], planes[3] = paint.mean(axis=1).clip(0, 255)[:, None], 0
    for plane, channel in zip(planes, paint.clip(0, 255).astype(np.uint8), strict=False):
        plane[pixel] = channel
    np.maximum.at(planes[3], pixel, (art.cover[shown] * presence[blade] * 255).astype(np.uint8))
    picture = Texture(sealed(np.stack(list(planes.reshape(4, size, size)), axis=-1)))
    # The sparser the picture, the fainter its mip levels: bare twigs would vanish at a distance.
    cutoff = np.interp(np.count_nonzero(planes[3]) / size**2, (0.04, 0.2), (0.27, 0.41))
    return Material(picture, roughness=0.75, specular=0.25, alpha="cutout", cutoff=float(cutoff))


def _blades(kind: Species, role: Array, luck: Array, season: float, illness: float) -> tuple[Array, Array]:
    """Each blade's colour, and how much of it is there."""
    haste, shade, health = luck.T

    def through(*stops: tuple[float, float]) -> Array:
        """Each blade has a year of its own, a little ahead of the rest or behind."""
        times, values = zip(*stops, strict=True)
        return np.asarray(np.interp(season + 0.11 * (haste - 0.5), times, values, period=1))

    def toward(colors: Array, color: Color, share: Array) -> Array:
        return np.asarray(colors + (_rgb(color) - colors) * share[:, None])

    colors = _rgb(kind.leaf_color) * (1 + np.outer(shade**2, _SUNNING))
    spring, on_twig = through((0.8, 0), (0.85, 1), (0.03, 1), (0.19, 0)), np.ones(len(role))
    if kind.autumn_color is None:
        colors = toward(colors, _FRESH, 0.3 * spring * shade)
        colors = toward(colors, "#9db8b4", through((0.35, 0), (0.75, 0.35), (0.95, 0)))
    else:
        turned = through((0.33, 0), (0.47, 1), (0.78, 1), (0.79, 0))
        colors = toward(toward(colors, _FRESH, 0.6 * spring), kind.autumn_color, turned)
        colors = toward(colors, "#f7c93c", 0.5 * turned * health**2)
        colors = toward(colors, _WITHERED, through((0.52, 0), (0.68, 0.8), (0.78, 0.8), (0.79, 0)))
        budding = 0.04 if kind.blossom_color else -0.08
        on_twig = through((0.645, 1), (0.655, 0), (budding - 0.02, 0), (budding, 1))
    colors = toward(colors, _SALLOW, np.clip(1.7 * illness - 0.9 * health, 0, 0.85))
    healthy = np.clip((health - 0.55 * illness**2) * 300 + 1 - illness, 0, 1)

    colors[role == TWIG] = _rgb(mix_colors(kind.bark_color if kind.autumn_color else kind.leaf_color, "#3a2a1c", 0.6))
    blooming = np.zeros(len(role))
    if kind.blossom_color:
        colors[role == PETAL] = toward(_rgb(kind.blossom_color)[None], "white", 0.35 * shade)[role == PETAL]
        blooming = through((0.87, 0), (0.89, 1), (0.09, 1), (0.11, 0))
    colors *= np.where(role == PETAL, 1, 0.84 + 0.34 * shade)[:, None]
    return colors, np.select([role == TWIG, role == LEAF], [1, on_twig * healthy], blooming * healthy)


def _rgb(color: Color) -> Array:
    return np.array(rgba(color)[:3], np.float32)
