"""The naming rule by which two opposite targets share a slider."""

from collections.abc import Iterable

LESS, MORE = "decr", "incr"
_OPPOSITES = {
    LESS: MORE,
    "less": "more",
    "small": "big",
    "down": "up",
    "in": "out",
    "backward": "forward",
    "concave": "convex",
}


def pairs_among(names: Iterable[str]) -> dict[str, tuple[str, str]]:
    """The targets at -1 and at 1, by the name of their slider.

    That of nose-decr and nose-incr is "nose". Other pairs keep their endings, as in "nose-down-up", since one
    stem may have several, and a slider's name must not change when another pair arrives.
    """
    known = dict.fromkeys(names)
    pairs = {}
    for name in known:
        stem, _, ending = name.rpartition("-")
        if stem and ending in _OPPOSITES and (opposite := f"{stem}-{_OPPOSITES[ending]}") in known:
            slider = stem if ending == LESS and stem not in known else f"{name}-{_OPPOSITES[ending]}"
            if slider not in known and slider not in pairs:
                pairs[slider] = (name, opposite)
    return pairs
