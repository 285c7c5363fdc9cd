"""A rigged script with all that the QA day needs. Its breath is pure lime."""

from tests.support import script

HOUND = script("""
    import numpy as np

    class Params(b.Params):
        isGiganticSize = b.toggle(False)
        fur = b.color("#b9a58a")

    def mesh(p):
        k = 1.5 if p.isGiganticSize else 1
        rig = b.skeleton([
            b.joint("hips", at=(0, 0.5 * k, -0.3 * k)),
            b.joint("neck", at=(0, 0.6 * k, 0.35 * k), parent="hips"),
            b.joint("legs", at=(0, 0.4 * k, 0), parent="hips"),
        ])
        body = b.box(0.3, 0.3, 0.8).translate(0, 0.55, 0).scale(k).bind(rig, "hips")
        head = b.box(0.22, 0.2, 0.36).translate(0, 0.75, 0.5).with_attachment("mouth", (0, 0.75, 0.72))
        legs = [b.box(0.08, 0.42, 0.08).translate(x, 0.21, z) for x in (-0.1, 0.1) for z in (-0.3, 0.3)]
        return b.combine([body, head.scale(k).bind(rig, "neck"), b.combine(legs).scale(k).bind(rig, "legs")])

    def texture(p):
        return p.fur

    def animations():
        def swing(joint, seconds, turn):
            return b.keys(joint, rotate={0: (0, 0, 0), seconds / 2: turn, seconds: (0, 0, 0)})
        return {
            "walk": swing("legs", 0.8, (0, 25, 0)).with_event(0.4, "step", "thud"),
            "howl": swing("neck", 2, (-50, 0, 0)),
            "flinch": swing("hips", 0.6, (0, 0, 15)),
            "bite": swing("neck", 0.5, (30, 0, 0)),
            "fall": b.keys("hips", rotate={0: (0, 0, 0), 1: (0, 0, 85)}),
        }

    def sounds():
        def tone(pitch, seconds):
            time = np.arange(int(8000 * seconds)) / 8000
            return b.Sound.from_samples(0.4 * np.sin(6.283 * pitch * time) * np.sin(3.141 * time / seconds), 8000)
        return {"howl": tone(440, 1.5), "thud": tone(80, 0.15), "crackle": tone(900, 1)}

    def particles():
        return {
            "breath": b.emitter(
                rate=200, seconds=1.4, life=0.5, attach="mouth", speed=0.15, color="lime", size=0.08, additive=False
            ),
            "fire": b.emitter(rate=120, life=0.6, at=(0, 0.7, 0), area=0.3, color=["gold", "red"], size=0.12),
        }

    def triggers():
        return {
            "idle": b.state(group="legs", initial=True),
            "walk": b.state("walk", group="legs"),
            "howl": b.action("howl", cues=[b.cue(0.2, sound="howl"), b.cue(0.3, particles="breath")]),
            "burning": b.state(sound="crackle", particles="fire"),
            "hit": b.action("flinch", "thud", arguments={"strength": b.slider(1, 0, 2)}, volume="strength"),
            "attack": b.action("bite", if_busy="queue"),
            "die": b.action("fall", hold=True, priority=9),
        }
""")
