"""Puts the orc together, once. Every other orc is that one, morphed."""

from collections.abc import Callable, Mapping

import builder_api as b
from lib import orc_body, orc_gear
from lib.figure import Points, fade


@b.remembered
def morphable() -> b.Mesh:
    """Rigged and dressed, with a morph for the tusks and for each of `orc_body`'s."""
    rig, flesh = orc_body.BUILD.rig(), orc_body.flesh()
    head, long_tusked = (
        b.combine([flesh.pick("head"), orc_gear.tusks(length), orc_gear.features()]).bind(rig, "head")
        for length in (1, 1.55)
    )
    face = b.morpher(head, {"tusks": long_tusked, **_targets(head, orc_body.FACE_MORPHS)}).live()

    trunk, hands = flesh.pick("trunk"), flesh.pick("hands")
    dressed = b.combine([trunk, orc_gear.harness(trunk), orc_gear.shoulder_guard()])
    body = b.combine([orc_body.BUILD.skin_trunk(dressed, rig), orc_gear.limbs(rig)])
    is_left = fade(hands.positions[:, 0], -0.1, 0.1)
    orc = [
        face.with_attachment("mouth", orc_body.on_face(0, -0.06, 0.14), "head"),
        b.morpher(body, _targets(body, orc_body.BODY_MORPHS)).live(),
        hands.skin(rig, {"hand.L": is_left, "hand.R": 1 - is_left}),
        orc_gear.axe().bind(rig, "hand.R"),
    ]
    return b.combine(orc)


def _targets(base: b.Mesh, morphs: Mapping[str, Callable[[Points], Points]]) -> dict[str, b.Mesh]:
    return {name: base.deform(move) for name, move in morphs.items()}
