"""Wood and metal that tile, and that wear."""

import builder_api as b

SIZE = 512


def scratches(count: int, wear: float, seed: int = 0) -> b.Texture:
    """Fine white lines on black. The deepest show first, and all of them at full wear."""
    stroke = b.line((128, 16), b.curve([(0.03, 0.3), (0.5, 0.62), (0.97, 0.4)]), 0.016)
    lines = b.solid(SIZE, 0).scatter(stroke, count, seed, size=(0.04, 0.22), opacity=(0.25, 1))
    return lines.levels((1 - wear) ** 2, (1 - wear) ** 2 + 0.8)


def wood(color: str, wear: float, polish: float = 0.3) -> b.Material:
    """The grain runs across. Wear rubs the stain off in patches, and scratches it."""
    rings = b.stripes(SIZE, (0, 22), 0.7, softness=0.7).warp(b.noise(SIZE, (2, 5), 3, seed=3), (0, 0.11))
    fibres = b.noise(SIZE, (3, 64), 3, seed=5)
    grain = rings * 0.3 + fibres * 0.45 + b.noise(SIZE, (2, 6), 3, seed=8) * 0.3
    marks = scratches(70, wear)
    surface = (grain - marks * 0.35).normal_map(0.0022)

    def stained(shade: b.Color) -> b.Texture:
        dark, light = b.mix_colors(shade, "#1c0d05", 0.55), b.mix_colors(shade, "#ffd9a0", 0.2)
        return grain.ramp({0.2: dark, 0.58: shade, 0.9: light})

    finished = b.Material(stained(color), roughness=0.75 - 0.5 * polish, normal=surface)
    bare = b.Material(stained(b.mix_colors(color, "#c9ae8b", 0.5)), roughness=0.85, normal=surface)
    rubbed = b.noise(SIZE, (2, 5), 4, seed=11).levels(0.85 - 0.5 * wear, 1.3 - 0.5 * wear) * wear
    return finished.mix(bare, rubbed + marks * 0.9, relief=1 - fibres, softness=0.8)


def metal(color: str, tarnish: str, wear: float) -> b.Material:
    """Hammered. Wear lets rust or verdigris grow from its pits."""
    dents, pits = b.noise(SIZE, 14, 1, kind="cellular"), b.noise(SIZE, 24, 4, seed=2)
    marks = scratches(120, wear, seed=4)
    bright = b.Material(
        b.noise(SIZE, 5, seed=6).ramp(b.mix_colors(color, "black", 0.22), color).mix("white", marks * 0.35),
        metal=1,
        roughness=pits.levels(low=0.28, high=0.55),
        normal=(dents * dents - marks * 0.1).normal_map(0.006),
    )
    crust = b.Material(pits.ramp(b.mix_colors(tarnish, "black", 0.6), tarnish), roughness=0.9, normal=pits.normal_map())
    return bright.mix(
        crust, b.noise(SIZE, 4, seed=9).levels(0.25, 0.8) * (0.95 * wear**0.6), relief=pits, softness=0.35
    )
