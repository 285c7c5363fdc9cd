"""The species that come with Mobs."""

from collections.abc import Callable
from functools import cache

from builder_api.core.arguments import one_of
from builder_api.generators.plants.habit import Branching, Species

_TRUNK = Branching(angle=0, variety=0, curvature=0.15, gravity=-0.5)


def _oak() -> Species:
    return Species(
        levels=(
            _TRUNK.but(taper=0.6, curvature=0.25),
            Branching(
                count=13,
                span=(0.62, 1),
                angle=(76, 30),
                length=0.68,
                profile=(1.1, 1.1, 0.66),
                curvature=0.55,
                gravity=-0.35,
                variety=0.3,
                taper=0.75,
            ),
            Branching(count=6, span=(0.45, 1), angle=(60, 25), length=0.36, curvature=0.7, gravity=-0.7, taper=0.7),
            Branching(count=4, angle=(60, 25), length=0.5, curvature=0.7, gravity=-0.3),
        ),
        sprigs=Branching(count=6, span=(0.2, 1), angle=(75, 30), length=0.19),
        height=9,
        girth=0.08,
        flare=0.9,
        bark_color="#9c8062",
        leaf="lobed",
        leaf_color="#6c9c33",
        autumn_color="#d9771e",
    )


def _birch() -> Species:
    return Species(
        levels=(
            _TRUNK.but(taper=0.93, curvature=0.25),
            Branching(
                count=24, span=(0.32, 1), angle=(58, 20), length=0.25, profile=(0.9, 1, 0.75, 0.35), thickness=0.45
            ),
            Branching(count=6, angle=(55, 25), length=0.45, gravity=1.4),
        ),
        sprigs=Branching(count=6, span=(0.15, 1), angle=50, length=0.095, gravity=2),
        height=10,
        girth=0.021,
        flare=0.5,
        bark="papery",
        bark_color="#ece8dc",
        leaf_color="#8ab53a",
        autumn_color="#f5c222",
    )


def _pine() -> Species:
    return Species(
        levels=(
            _TRUNK.but(taper=0.96, curvature=0.05),
            Branching(
                count=76,
                span=(0.26, 1),
                angle=(106, 46),
                length=0.31,
                profile=(1, 0.7, 0.36, 0.02),
                thickness=0.28,
                curvature=0.15,
                gravity=-0.15,
                variety=0.35,
            ),
        ),
        sprigs=Branching(count=18, span=(0.15, 1), angle=(65, 22), spiral=180, length=0.1, gravity=0.7),
        height=11,
        girth=0.026,
        bark="plated",
        bark_color="#936244",
        leaf="needles",
        leaf_color="#52904c",
        autumn_color=None,
    )


def _willow() -> Species:
    return Species(
        levels=(
            _TRUNK.but(taper=0.45, curvature=0.4),
            Branching(count=10, span=(0.65, 1), angle=(58, 14), length=0.95, curvature=0.4, gravity=0.1),
            Branching(count=9, span=(0.4, 1), angle=(60, 35), length=0.5, thickness=0.5, gravity=1.5),
        ),
        sprigs=Branching(count=9, span=(0.15, 1), angle=55, length=0.66, profile=(0.5, 1.1), gravity=9, variety=0.7),
        girth=0.105,
        bark_color="#8a7a60",
        leaf="strand",
        leaf_color="#8fb548",
        autumn_color="#e3c23c",
    )


def _palm() -> Species:
    return Species(
        levels=(_TRUNK.but(angle=24, taper=0.35, gravity=-2.2, curvature=0.2),),
        sprigs=Branching(
            count=28,
            span=(0.97, 1),
            angle=(86, 14),
            variety=0.35,
            length=0.56,
            profile=(0.85, 1, 0.8),
            gravity=1.7,
            curvature=0.08,
        ),
        girth=0.036,
        bark="ringed",
        bark_color="#a08662",
        leaf="frond",
        leaf_color="#6aa836",
        autumn_color=None,
    )


def _cherry() -> Species:
    return Species(
        levels=(
            _TRUNK.but(taper=0.3, curvature=0.4),
            Branching(
                count=8,
                span=(0.82, 1),
                angle=(60, 24),
                variety=0.3,
                gravity=-0.15,
                length=1.15,
                profile=(1.1, 0.8),
                thickness=0.65,
                curvature=0.5,
            ),
            Branching(count=7, angle=(60, 25), length=0.38, profile=(1, 0.7), curvature=0.7, gravity=-0.5),
            Branching(count=4, angle=(55, 25), length=0.55, curvature=0.6),
        ),
        sprigs=Branching(count=6, span=(0.15, 1), angle=(65, 25), length=0.3),
        height=5.5,
        girth=0.1,
        bark="papery",
        bark_color="#8f6656",
        leaf_color="#5f9639",
        autumn_color="#d63f26",
        blossom_color="#ffc2d6",
    )


def _bush() -> Species:
    return Species(
        levels=(
            Branching(count=13, angle=(64, 8), variety=0.3, taper=0.7, curvature=0.5, gravity=-0.3),
            Branching(count=6, angle=(65, 20), length=0.45, curvature=0.5),
        ),
        sprigs=Branching(count=6, span=(0.2, 1), angle=(70, 30), length=0.42),
        height=1.4,
        girth=0.022,
        flare=0,
        leaf_color="#5c9738",
        autumn_color="#c8452a",
        blossom_color="#fff6e6",
    )


_PRESETS: dict[str, Callable[[], Species]] = {
    "oak": _oak,
    "birch": _birch,
    "pine": _pine,
    "willow": _willow,
    "palm": _palm,
    "cherry": _cherry,
    "bush": _bush,
}


def species(name: str | Species) -> Species:
    """The oak, birch, pine, willow, palm, cherry or bush, to change: `b.species("oak").but(leaf_color="purple")`."""
    return name if isinstance(name, Species) else _made(one_of(name, tuple(_PRESETS), "The species"))


@cache
def _made(name: str) -> Species:
    return _PRESETS[name]()
