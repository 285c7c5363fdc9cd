"""The cost of a frame before it is drawn, and of seeking."""

import itertools
from collections.abc import Iterator
from functools import partial

import numpy as np

import builder_api as b
from benchmarks.contest import Contest
from builder_api.playback.player import Player
from builder_api.playback.score import Score
from builder_api.playback.timeline import Sent, Timeline

_BUDGET = 0.002


def contests() -> Iterator[Contest]:
    chance = np.random.default_rng(0)
    joints = [b.joint(str(i), (i % 6 / 10, i // 6 / 10, 0), str(max(i - 6, 0)) if i else None) for i in range(60)]
    mesh = b.sphere(1).bind(b.skeleton(joints), "59")

    def dance(seconds: float) -> b.Clip:
        def wobble(size: float) -> dict[float, tuple[float, float, float]]:
            return {seconds * i / 30: tuple(chance.uniform(-size, size, 3)) for i in range(31)}

        return b.clip(
            b.keys(str(i), rotate=wobble(6), translate=wobble(0.01), scale={0: 1, seconds: 1.01}) for i in range(60)
        )

    clips = {"walk": dance(1.1).with_event(0.3, "step", "thud", "dust"), "wave": dance(2.3), "nod": dance(0.9)}
    triggers = {
        "walk": b.state("walk"),
        "burn": b.state(particles="fire"),
        "wave": b.action("wave", then="nod"),
        "nod": b.action("nod", then="wave"),
    }
    sent = [Sent(0, name) for name in ("walk", "burn", "wave")]
    for space in ("world", "local"):
        fire = b.emitter(
            rate=6300, life=2, attach="59", space=space, drag=1, gravity=1, turbulence=0.3, spin=90, size=(1, 2)
        )
        sounds = {"thud": b.Sound.from_samples(np.zeros(9000))}
        score = Score(triggers, clips, sounds, {"fire": fire, "dust": b.emitter(count=20)})
        player = Player(Timeline(score, sent))
        play = partial(_next_frame, player, mesh, itertools.count(5, 1 / 60))
        enough = partial(_too_few, player, mesh)
        yield Contest(
            f"a frame: 10,000 particles in {space} space, 60 joints in two clips",
            "the budget",
            1,
            play,
            _BUDGET,
            enough,
        )
        late, early = (partial(_seek, player, mesh, sent, time) for time in (3600, 5))
        yield Contest(f"seeking to minute 60, {space} space", "seeking to second 5", 0.5, late, early)


def _next_frame(player: Player, mesh: b.Mesh, times: Iterator[float]) -> None:
    player.frame(mesh, next(times))


def _seek(player: Player, mesh: b.Mesh, sent: list[Sent], time: float) -> None:
    player.timeline.reset(sent)  # so that nothing is known of that time
    player.frame(mesh, time)


def _too_few(player: Player, mesh: b.Mesh) -> str:
    count = player.frame(mesh, 5).particle_count
    return "" if count >= 10_000 else f"only {count:,} particles are alive"
