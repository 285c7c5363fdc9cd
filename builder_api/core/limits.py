"""Every limit on what a script may use. Check before allocating."""

from typing import NamedTuple

from builder_api.core.errors import ScriptError

KB, MB, GB = 1 << 10, 1 << 20, 1 << 30


class Limit(NamedTuple):
    most: int
    unit: str
    wording: str

    def check(self, amount: float, subject: str) -> None:
        if amount > self.most:
            shown = max(amount, self.most + 1)  # rounding must not bring it back to the limit
            raise ScriptError(f"{subject} has {shown:,.0f} {self.unit}, but the limit is {self.wording}.")


SCRIPT = Limit(2 * MB, "bytes", "2 MB for a script")
MEDIA_FILE = Limit(GB, "bytes", "1 GB for a media file")
TRIANGLES = Limit(10_000_000, "triangles", "10,000,000 triangles")
VERTICES = Limit(30_000_000, "vertices", "30,000,000 vertices")
JOINTS = Limit(4096, "joints", "4,096 joints")
MORPH_OFFSETS = Limit(50_000_000, "moved vertices", "50,000,000 in all targets together")
BODY_PARTS = Limit(2000, "parts", "2,000 parts in a creature")
GENERATIONS = Limit(64, "parts", "64 from the origin to any part")
CREATURE_FILE = Limit(32 * MB, "bytes", "32 MB for a creature's file")
TEXTURE_SIDE = Limit(8192, "pixels a side", "8192 pixels a side")
SPRITE_SIDE = Limit(2048, "pixels a side", "2048 pixels a side for a rendered sprite")
SPRITE_VIEWS = Limit(20_000, "views", "20,000 views in a sprite")
SPRITE_PIXELS = Limit(8192**2, "pixels", "67,108,864: as many as 4,096 views of 128x128")
SOUND_SECONDS = Limit(20 * 60, "seconds", "20 minutes")
SOUND_CHANNELS = Limit(64, "channels", "64 channels")
SOUND_SAMPLES = Limit(250_000_000, "samples", "250,000,000 samples in all channels together")
CLIP_SECONDS = Limit(20 * 60, "seconds", "20 minutes")
KEYS = Limit(2_000_000, "keys", "2,000,000 keys")
PARTICLES = Limit(200_000, "live particles", "200,000 live particles")
VOICES = Limit(32, "voices", "32 voices")
CUES = Limit(256, "cues or events", "256 cues or events")
PARAMETERS = Limit(2000, "parameters", "2,000 parameters")
TERRAIN_POINTS = Limit(2000, "points", "2,000 points")
TERRAIN_LAYERS = Limit(32, "layers", "32 layers")
TERRAIN_SPOTS = Limit(2_000_000, "possible spots", "2,000,000 spots")
TERRAIN_TILES = Limit(20_000, "tiles", "20,000 tiles at once")
SCRIPT_NAME = Limit(1024, "characters", "1,024 characters")
VALUE = Limit(65_536, "characters", "65,536 characters")

BUILD_SECONDS = 30.0
OVERDUE_BUILDS = 6  # beyond one a core, that may run at once after taking far longer than was expected
WORKER_MEMORY = 4 * GB
PRINTED_BYTES = 64 * KB
