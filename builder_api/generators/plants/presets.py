"""The species that come with Mobs."""

from collections.abc import Callable
from functools import cache

from builder_api.core.arguments import one_of
from builder_api.generators.plants.habit import Branching, Species

_TRUNK = Branching(angle=0, variety=0, curvature=0.15, gravity=-0.5)


def _oak() -> Species:
    return Species(
        levels=(
            _TRUNK.but(taper=0.6, curvature=0.4),
            Branching(
                count=10, span=(0.42, 1), angle=(88, 14), length=0.9, profile=(1.1, 1, 0.8), curvature=0.7, gravity=-0.3
            ),
            Branching(count=6, span=(0.35, 1), angle=(65, 25), length=0.45, profile=(1, 0.7), curvature=0.8),
            Branching(count=4, angle=(60, 25), length=0.5, curvature=0.7, gravity=-0.3),
        ),
        sprigs=Branching(count=6, span=(0.2, 1), angle=(75, 30), length=0.25),
        height=9,
        girth=0.088,
        flare=0.9,
        bark_color="#77604a",
        leaf="lobed",
        leaf_color="#5f942e",
        autumn_color="#d9771e",
    )


def _birch() -> Species:
    return Species(
        levels=(
            _TRUNK.but(taper=0.93, curvature=0.25),
            Branching(
                count=22, span=(0.3, 1), angle=(55, 20), length=0.27, profile=(0.9, 1, 0.75, 0.35), thickness=0.45
            ),
            Branching(count=6, angle=(55, 25), length=0.45, gravity=1.4),
        ),
        sprigs=Branching(count=7, span=(0.15, 1), angle=50, length=0.1, gravity=2),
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
                count=72,
                span=(0.17, 1),
                angle=(104, 58),
                length=0.3,
                profile=(1, 0.72, 0.4, 0.04),
                thickness=0.28,
                curvature=0.15,
                gravity=-0.15,
                variety=0.35,
            ),
        ),
        sprigs=Branching(count=18, span=(0.15, 1), angle=(65, 22), spiral=180, length=0.105, gravity=0.6),
        height=11,
        girth=0.026,
        bark="plated",
        bark_color="#7d5238",
        leaf="needles",
        leaf_color="#3d7a45",
        autumn_color=None,
    )


def _willow() -> Species:
    return Species(
        levels=(
            _TRUNK.but(taper=0.45, curvature=0.6),
            Branching(count=8, span=(0.6, 1), angle=(58, 10), length=1.25, curvature=0.55, gravity=0.15),
            Branching(count=9, span=(0.4, 1), angle=(60, 35), length=0.5, thickness=0.5, gravity=1.5),
        ),
        sprigs=Branching(count=9, span=(0.15, 1), angle=55, length=0.85, profile=(0.5, 1.1), gravity=9, variety=0.7),
        girth=0.12,
        bark_color="#6e6350",
        leaf="strand",
        leaf_color="#8fb548",
        autumn_color="#e3c23c",
    )


def _palm() -> Species:
    return Species(
        levels=(_TRUNK.but(angle=20, taper=0.35, gravity=-1.2, curvature=0.2),),
        sprigs=Branching(
            count=30, span=(0.96, 1), angle=(112, 8), length=0.55, profile=(0.8, 1, 0.8), gravity=1.5, curvature=0.08
        ),
        girth=0.03,
        bark="ringed",
        bark_color="#a08662",
        leaf="frond",
        leaf_color="#5c9e32",
        autumn_color=None,
    )


def _cherry() -> Species:
    return Species(
        levels=(
            _TRUNK.but(taper=0.3, curvature=0.6),
            Branching(count=6, span=(0.7, 1), angle=(66, 22), length=1.6, thickness=0.65, curvature=0.7, gravity=0.15),
            Branching(count=7, angle=(60, 25), length=0.45, profile=(1, 0.6), curvature=0.7, gravity=-0.1),
            Branching(count=4, angle=(55, 25), length=0.55, curvature=0.6),
        ),
        sprigs=Branching(count=6, span=(0.15, 1), angle=(65, 25), length=0.42),
        height=5.5,
        girth=0.115,
        bark="papery",
        bark_color="#6a463c",
        leaf_color="#4f8c38",
        autumn_color="#d63f26",
        blossom_color="#ffc2d6",
    )


def _bush() -> Species:
    return Species(
        levels=(
            Branching(count=11, angle=(62, 5), taper=0.7, curvature=0.5, gravity=-0.3),
            Branching(count=6, angle=(65, 20), length=0.45, curvature=0.5),
        ),
        sprigs=Branching(count=6, span=(0.2, 1), angle=(70, 30), length=0.42),
        height=1.4,
        girth=0.022,
        flare=0,
        leaf_color="#4e8f36",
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
