"""A base model, with a slider for each morph target in its folder."""

import builder_api as b

BASE = "morphs/NAME/base.obj"
TARGETS = "morphs/NAME"  # add one with File > Import Target, or drop its file in here


class Params(b.Params):
    shape = b.morph_sliders(TARGETS)
    smooth = b.toggle(False, group="Mesh", help="Smooth all over, in place of the model's own shading")
    liveTargets = b.toggle(False, group="Mesh", help="Keep the targets as morphs, for a GLB to hold")


def mesh(p: Params) -> b.Mesh:
    morpher = b.morpher(BASE, TARGETS, smooth=p.smooth)
    return morpher.live(p.shape) if p.liveTargets else morpher.apply(p.shape)
