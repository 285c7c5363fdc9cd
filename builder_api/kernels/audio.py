"""Sound, a sample at a time. Frequencies are cycles a frame. A setting that moves has one value, or one a frame."""

import math

import numpy as np

from builder_api.kernels.arguments import Doubles1, Doubles2, Floats1, Floats2, OutFloats1, OutFloats2
from builder_api.kernels.jit import inlined, kernel

_SILENT = 1e-15  # a tail that is left to die further reaches denormal numbers, which are slow
_BLEND = 0.08  # the share of its range over which a table gives way to the next


@inlined
def _at(setting: Floats1, frame: int) -> float:
    return float(setting[min(frame, len(setting) - 1)])


@kernel
def trace(points: Doubles2, by_ratio: bool, out: OutFloats1) -> None:
    """Join (frame, value) points, of which there is at least one, in rising order from 0. The ends hold."""
    out[: math.ceil(min(points[0, 0], len(out)))] = points[0, 1]
    for k in range(len(points) - 1):
        start, stop, first, last = points[k, 0], points[k + 1, 0], points[k, 1], points[k + 1, 1]
        begin, end = math.ceil(min(start, len(out))), math.ceil(min(stop, len(out)))
        if by_ratio and min(first, last) > 0 and begin < end:
            value = first * (last / first) ** ((begin - start) / (stop - start))
            ratio = (last / first) ** (1 / (stop - start))
            for i in range(begin, end):
                out[i] = value
                value *= ratio
        else:
            slope = (last - first) / (stop - start)
            stretch, value = out[begin:end], first + slope * (begin - start)
            for i in range(len(stretch)):
                stretch[i] = value + slope * i
    out[math.ceil(min(points[-1, 0], len(out))) :] = points[-1, 1]


@kernel
def oscillate(tables: Floats2, highest: Doubles1, pitch: Floats1, out: OutFloats1) -> None:
    """Each table is a cycle and its first sample again, fit for pitches up to its `highest`. Table 0 is silence."""
    phase, level, size = 0.0, 1, tables.shape[1] - 1
    for i in range(len(out)):
        step = _at(pitch, i)
        while level > 1 and abs(step) > highest[level]:
            level -= 1
        while level + 1 < len(highest) and abs(step) <= highest[level + 1]:
            level += 1
        cell = min(int(phase * size), size - 1)
        along = phase * size - cell
        value = tables[level, cell] * (1 - along) + tables[level, cell + 1] * along
        if abs(step) > highest[level] * (1 - _BLEND):
            duller = tables[level - 1, cell] * (1 - along) + tables[level - 1, cell + 1] * along
            value = duller + (value - duller) * max(1 - abs(step) / highest[level], 0.0) / _BLEND
        out[i] = value
        phase += step
        if not 0 <= phase < 1:
            phase -= np.floor(phase)


@kernel
def modulate(pitch: Floats1, ratio: float, index: Floats1, out: OutFloats1) -> None:
    """A sine whose phase another sine moves."""
    carrier, modulator = 0.0, 0.0
    for i in range(len(out)):
        out[i] = math.sin(math.tau * carrier + _at(index, i) * math.sin(math.tau * modulator))
        carrier += _at(pitch, i)
        modulator += _at(pitch, i) * ratio
        carrier -= np.floor(carrier)
        modulator -= np.floor(modulator)


@kernel
def tilt(leaks: Doubles1, gains: Doubles1, samples: OutFloats1) -> None:
    """In place: the sum of one-pole low-pass filters."""
    states = np.zeros(len(leaks))
    for i in range(len(samples)):
        total = 0.0
        for k in range(len(leaks)):
            states[k] += (samples[i] - states[k]) * leaks[k]
            total += states[k] * gains[k]
        samples[i] = total


@kernel
def place_clicks(density: Floats1, gaps: Floats1, levels: Floats1, shapes: Floats2, out: OutFloats1) -> None:
    """A click whenever the density has added up to the next gap, in the shape that suits its place between frames."""
    click, owed, width = 0, 0.0, shapes.shape[1]
    for i in range(len(out)):
        step = max(_at(density, i), 0.0)
        owed += step
        while click < len(gaps) and owed > gaps[click] and step > 0:
            owed -= gaps[click]
            shape = round(min(max(1 - owed / step, 0.0), 1.0) * (len(shapes) - 1))
            for k in range(min(width, len(out) - i)):
                out[i + k] += shapes[shape, k] * levels[click]
            click += 1


@kernel
def sweep_filter(samples: Floats2, cutoff: Floats1, damping: float, shares: Doubles1, out: OutFloats2) -> None:
    """A state-variable filter with trapezoidal integrators, which stays stable however fast its cutoff moves.

    `shares` are those of its low, band and high outputs.
    """
    for channel in range(out.shape[1]):
        first, second, tuned, gain, scale = 0.0, 0.0, -1.0, 0.0, 0.0
        for i in range(len(out)):
            if _at(cutoff, i) != tuned:
                tuned = _at(cutoff, i)
                angle = math.pi * min(max(tuned, 1e-6), 0.49)
                square = angle * angle
                gain = angle * (945 + square * (square - 105)) / (945 + square * (15 * square - 420))  # its tangent
                scale = 1 / (1 + gain * (gain + damping))
            # Both outputs come straight from the old states, so neither waits for the other.
            drive = samples[i, channel] - second
            band = scale * first + gain * scale * drive
            low = (second + gain * scale * first) + gain * gain * scale * drive
            first, second = 2 * band - first, 2 * low - second
            if i % 16 == 0 and abs(first) + abs(second) < _SILENT:
                first, second = 0.0, 0.0
            out[i, channel] = (
                shares[0] * low + shares[1] * band + shares[2] * (samples[i, channel] - damping * band - low)
            )


@kernel
def ring(samples: Floats2, modes: Doubles2, out: OutFloats2) -> None:
    """The sum of band-pass filters, each a row of its gain and its two feedbacks."""
    for channel in range(out.shape[1]):
        states, last, before = np.zeros((len(modes), 2)), 0.0, 0.0
        for i in range(len(out)):
            drive, total = samples[i, channel] - before, 0.0
            last, before = float(samples[i, channel]), last
            for k in range(len(modes)):
                value = modes[k, 0] * drive + modes[k, 2] * states[k, 1] + modes[k, 1] * states[k, 0]
                states[k, 1], states[k, 0] = states[k, 0], value
                total += value
            if i % 16 == 0:
                for k in range(len(modes)):
                    if abs(states[k, 0]) + abs(states[k, 1]) < _SILENT:
                        states[k, 0], states[k, 1] = 0.0, 0.0
            out[i, channel] = total


@kernel
def feed_back(delay: int, feedback: float, damping: float, samples: OutFloats2) -> None:
    """In place: add what came `delay` frames before, dulled."""
    for channel in range(samples.shape[1]):
        dulled = 0.0
        for i in range(delay, len(samples)):
            dulled = dulled * damping + samples[i - delay, channel] * (1 - damping)
            if abs(dulled) < _SILENT:
                dulled = 0.0
            samples[i, channel] += feedback * dulled


@kernel
def interpolate(padded: Floats1, step: float, shapes: Floats2, out: OutFloats1) -> None:
    """Read every `step` frames. The shapes' width is even, and `padded` reaches that far past the last."""
    for i in range(len(out)):
        cell = int(i * step)
        place = (i * step - cell) * (len(shapes) - 1)
        row = min(int(place), len(shapes) - 2)
        near, early, late = padded[cell : cell + shapes.shape[1]], shapes[row], shapes[row + 1]
        a = b = c = d = np.float32(0)  # separate sums need not wait for each other
        for pair in range(len(near) // 2):
            a += near[2 * pair] * early[2 * pair]
            b += near[2 * pair + 1] * early[2 * pair + 1]
            c += near[2 * pair] * late[2 * pair]
            d += near[2 * pair + 1] * late[2 * pair + 1]
        out[i] = (a + b) + ((c + d) - (a + b)) * (place - row)
