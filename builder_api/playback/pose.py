"""Clips at a time to the places of joints, the weights of morphs, and the glow and tint of materials."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from builder_api.core.arrays import Array
from builder_api.core.color import Rgba
from builder_api.playback.score import Score
from builder_api.playback.spans import Span
from builder_api.values.clip import COLUMNS, WIDTHS, Clip, Keys, Path
from builder_api.values.mesh import Mesh

_MOST_BOUND = 256


class Pose(NamedTuple):
    joints: Array | None = None
    """(joints, 4, 4): each joint's place in the model."""
    morphs: tuple[tuple[str, float], ...] = ()
    shades: tuple[tuple[str, float, Rgba], ...] = ()


class Poser:
    """Everything that a clip can move in one mesh is a row of four numbers, so that all blend in one step."""

    def __init__(self, mesh: Mesh) -> None:
        self._mesh, self._slots, rig = mesh, mesh.slots, mesh.skeleton
        self._count = len(rig.names) if rig else 0
        named: list[tuple[Path, str]] = [(path, name) for path in COLUMNS for name in (rig.names if rig else ())]
        named += [("morph", morph.name) for morph in mesh.morphs]
        for path in ("glow", "tint"):
            named += [(path, slot) for slot in self._slots]
        self._rows: dict[tuple[Path, str], list[int]] = {}
        for row, (path, name) in enumerate(named):
            for key in {name, "*" if path in ("glow", "tint") else name}:
                self._rows.setdefault((path, key), []).append(row)
        self._rest = np.zeros((len(named), 4))
        self._rest[len(named) - 2 * len(self._slots) :] = 1
        for block, (path, columns) in enumerate(COLUMNS.items() if rig else ()):
            assert rig
            self._rest[block * self._count : (block + 1) * self._count, : WIDTHS[path]] = rig.rest[:, columns]
        self._turns = slice(self._count, 2 * self._count)
        self._bound: dict[Clip, tuple[Keys, Array] | None] = {}

    def pose(self, score: Score, clips: Iterable[Span], time: float) -> Pose:
        """Clips of one group cross-fade. Groups lie over each other: actions over states, later over earlier."""
        groups: dict[object, list[Span]] = {}
        for span in sorted(clips, key=lambda span: (score.triggers[span.run.signal].kind == "action", span.start)):
            key = score.triggers[span.run.signal].group or span.run[:3]
            groups[key] = [*groups.pop(key, ()), span]
        rows = self._rest
        for spans in groups.values():
            sums, weights = np.zeros_like(rows), np.zeros((len(rows), 1))
            for span in spans:
                clip, weight = score.animations[span.name], _weight(span, time)
                if weight and (bound := self._bind(clip)):
                    values = np.zeros_like(rows)
                    values[bound[1]] = bound[0].at(clip_time(span, clip, time))
                    if weights.any():
                        self._align(values, sums)
                    sums += weight * values
                    weights[bound[1]] += weight
            self._align(sums, rows)
            rows = rows * np.maximum(1 - weights, 0) + sums / np.maximum(weights, 1)
        return self._read(rows) if groups else Pose()

    def alone(self, clip: Clip, time: float) -> Pose:
        """One clip at its full weight."""
        rows = self._rest.copy()
        if bound := self._bind(clip):
            rows[bound[1]] = bound[0].at(time)
        return self._read(rows)

    def _align(self, rows: Array, others: Array) -> None:
        """A quaternion and its negative are one turn, and only the nearer blends the short way."""
        rows[self._turns] *= np.where(np.einsum("ij,ij->i", rows[self._turns], others[self._turns]) < 0, -1, 1)[:, None]

    def _bind(self, clip: Clip) -> tuple[Keys, Array] | None:
        if clip not in self._bound:
            if len(self._bound) >= _MOST_BOUND:
                self._bound.clear()
            moved = {row: it for it in clip.channels for row in self._rows.get((it.path, it.joint), ())}
            self._bound[clip] = (Keys(list(moved.values())), np.array(list(moved))) if moved else None
        return self._bound[clip]

    def _read(self, rows: Array) -> Pose:
        joints, morphs = None, self._mesh.morphs
        if rig := self._mesh.skeleton:
            moves, turns, scales = rows[: 3 * self._count].reshape(3, -1, 4)
            turns = turns / np.maximum(np.sqrt(np.einsum("ij,ij->i", turns, turns)), 1e-12)[:, None]
            joints = rig.placed(np.concatenate([moves[:, :3], turns, scales[:, :3]], axis=1))
        others = rows[3 * self._count :].tolist()
        weights = tuple((morph.name, row[0]) for morph, row in zip(morphs, others, strict=False) if row[0])
        finishes = zip(self._slots, others[len(morphs) :], others[len(morphs) + len(self._slots) :], strict=False)
        shades = (
            (slot, max(glow[0], 0), tuple(min(max(it, 0.0), 1.0) for it in tint)) for slot, glow, tint in finishes
        )
        return Pose(joints, weights, tuple(it for it in shades if it[1:] != (1, (1, 1, 1, 1))))  # type: ignore[misc]


def clip_time(span: Span, clip: Clip, time: float) -> float:
    elapsed = (time - span.start) * span.speed
    if span.loops and clip.seconds:
        return elapsed % clip.seconds
    return clip.seconds if span.run.settled else min(elapsed, clip.seconds)


def is_changing(span: Span, clip: Clip, time: float) -> bool:
    is_fading = time < span.start + span.fade_in or (span.end < math.inf and time <= span.end)
    return is_fading or clip_time(span, clip, time) < clip.seconds


def _weight(span: Span, time: float) -> float:
    rising = min((min(time, span.stop) - span.start) / span.fade_in, 1) if span.fade_in else 1
    falling = 1 if time <= span.stop else max(span.end - time, 0) / (span.end - span.stop or 1)
    if span.stop == span.end == time and span.run.cut < math.inf:
        falling = 0
    return span.amount * _eased(rising) * _eased(falling)


def _eased(share: float) -> float:
    return share * share * (3 - 2 * share)
