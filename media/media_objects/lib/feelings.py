"""The 22 emotions of the OCC model (Ortony, Clore and Collins), as faces and as words."""

from dataclasses import dataclass

import numpy as np

import builder_api as b


@dataclass(frozen=True)
class Feeling:
    smile: float  # -1 to 1
    wide: float  # how far the eyes are open, 0 to 1
    frown: float  # 1 is a scowl, and -1 worry
    gape: float  # how far the mouth is open, 0 to 1
    look: str
    voice: str


FEELINGS = {
    "joy": Feeling(1, 0.95, -0.1, 0.9, "bright with joy", "sings"),
    "distress": Feeling(-1, 0.7, -1, 0.6, "drooping in distress", "wails"),
    "happy-for": Feeling(0.9, 0.85, -0.3, 0.4, "happy for you", "cheers"),
    "pity": Feeling(-0.35, 0.75, -0.8, 0, "soft with pity", "murmurs"),
    "gloating": Feeling(1, 0.45, 0.7, 0.45, "gloating", "sniggers"),
    "resentment": Feeling(-0.5, 0.4, 0.45, 0, "sour with resentment", "mutters"),
    "hope": Feeling(0.45, 1, -0.5, 0.1, "budding with hope", "whispers"),
    "fear": Feeling(-0.45, 1, -0.9, 0.8, "trembling with fear", "stammers"),
    "satisfaction": Feeling(0.7, 0.5, 0, 0, "deeply satisfied", "hums"),
    "fears-confirmed": Feeling(-0.8, 0.9, -0.7, 1, "stricken, its fears come true", "moans"),
    "relief": Feeling(0.5, 0.4, -0.6, 0.35, "limp with relief", "breathes"),
    "disappointment": Feeling(-0.7, 0.45, -0.45, 0, "dull with disappointment", "sighs"),
    "pride": Feeling(0.65, 0.6, 0.3, 0, "standing proud", "proclaims"),
    "shame": Feeling(-0.45, 0.35, -0.85, 0, "shrinking in shame", "mumbles"),
    "admiration": Feeling(0.3, 1, -0.25, 0.75, "wide-eyed with admiration", "gasps"),
    "reproach": Feeling(-0.6, 0.65, 0.6, 0.1, "stiff with reproach", "scolds"),
    "gratification": Feeling(1, 0.6, 0.15, 0.6, "pleased with its work", "chuckles"),
    "remorse": Feeling(-0.9, 0.5, -1, 0.1, "bowed by remorse", "confesses"),
    "gratitude": Feeling(0.8, 0.75, -0.6, 0.1, "warm with gratitude", "says gently"),
    "anger": Feeling(-0.9, 0.7, 1, 0.9, "bristling with anger", "roars"),
    "love": Feeling(0.9, 0.9, -0.45, 0.25, "blushing with love", "croons"),
    "hate": Feeling(-0.8, 0.42, 1, 0.25, "black with hate", "hisses"),
}


def face(feeling: Feeling, size: int) -> tuple[b.Texture, b.Texture, b.Texture]:
    """Masks of what is carved out, of what shines in it, and of the cheeks."""
    # One half is drawn, from the nose outward, and then mirrored.
    x = np.linspace(0, 1, size // 2, dtype=np.float32)[None, :]
    y = np.linspace(1, -1, size, dtype=np.float32)[:, None]

    def mask(depth: np.ndarray, softness: float = 0.016) -> b.Texture:
        half = np.clip(depth / softness + 0.5, 0, 1)
        return b.Texture.from_pixels(np.hstack([half[:, ::-1], half]))

    slant = 0.55 * feeling.frown * (x - 0.4)
    lid = 0.36 * feeling.wide - 0.04 + 0.13 * feeling.wide**4 + slant
    eye = np.minimum(0.235 - np.hypot(x - 0.4, 0.85 * (y - 0.1)), lid - y)
    arch = np.minimum(lid, 0.36 + slant) + 0.15 - 0.9 * (x - 0.4) ** 2
    brow = 0.036 * (1 - ((x - 0.4) / 0.21) ** 2) - np.abs(y - arch)
    width = 0.17 + 0.15 * abs(feeling.smile)
    rounding = np.sqrt(np.maximum(1 - (x / width) ** 2, 0))
    lips = -0.46 + 0.12 * feeling.smile * ((x / width) ** 2 - 0.5 - 0.7 * feeling.gape * rounding)
    mouth = np.minimum(0.026 + 0.11 * feeling.gape * rounding - np.abs(y - lips), width - x)
    glint = np.minimum(0.055 - np.hypot(x - 0.45, y - np.minimum(0.19, 0.36 * feeling.wide - 0.14)), eye - 0.02)
    iris = np.minimum(eye - 0.035, np.hypot(x - 0.39, 0.85 * (y - 0.16)) - 0.175)
    cheek = 0.11 - np.hypot(0.75 * (x - 0.62), y + 0.28)
    return (
        mask(np.maximum(np.maximum(eye, brow), mouth)),
        mask(np.maximum(iris, glint)),
        mask(cheek, 0.14) * (0.25 + 0.2 * feeling.smile),
    )
