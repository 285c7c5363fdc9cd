"""Sound files."""

import io
import struct
from collections.abc import Mapping

from builder_api.core.arrays import sealed
from builder_api.core.errors import ScriptError
from builder_api.core.memo import memoised
from builder_api.formats.outgoing import Written, one_word
from builder_api.formats.text import unused_name
from builder_api.values.sound import Sound
from builder_api.values.sound_ops.samples import check_size

_WAVE, _OGG, _TAGGED_MP3 = b"RIFF", b"OggS", b"ID3"
_SIGNATURES = (_WAVE, _OGG, _TAGGED_MP3, b"RIFX", b"RF64", b"fLaC", b"\xff")
_UNSTATED = 0x7FFF0000  # from here up, the sizes that programs put in a WAV that they stream
_CUT_SHORT = "It is cut short."
_SUBTYPES = {".wav": "PCM_16", ".ogg": "VORBIS"}
_VORBIS_RATES = range(8000, 192_001)
_BLOCK = 16384  # frames; the Vorbis encoder keeps what it is given on the stack


@memoised
def read_sound(data: bytes, name: str) -> Sound:
    try:
        sound = _decoded(data)
        sound.check()
    except ScriptError as error:
        raise ScriptError(f"{name} cannot be loaded. {error}") from None
    return sound


def _decoded(data: bytes) -> Sound:
    import soundfile

    if not data.startswith(_SIGNATURES):
        raise ScriptError("It is not a WAV, OGG, FLAC or MP3 sound." if data else "The file is empty.")
    # The decoder would pass over these in silence.
    if (data.startswith(_WAVE) and _is_wave_cut(data)) or (data.startswith(_OGG) and _is_ogg_cut(data)):
        raise ScriptError(_CUT_SHORT)
    try:
        with soundfile.SoundFile(io.BytesIO(data)) as file:
            check_size(file.frames, file.channels, file.samplerate)
            samples = file.read(file.frames, "float32", always_2d=True)
            if len(samples) < file.frames and (file.format != "MP3" or _states_its_length(data)):
                raise ScriptError(_CUT_SHORT)
            return Sound(sealed(samples), file.samplerate)
    except soundfile.LibsndfileError:
        raise ScriptError("It is damaged, cut short, or in an encoding that Mobs does not read.") from None


def _is_wave_cut(data: bytes) -> bool:
    place = 12
    while place + 8 <= len(data):
        kind, size = struct.unpack_from("<4sI", data, place)
        if kind == b"data":
            return bool(len(data) - place - 8 < size < _UNSTATED)
        place += 8 + size + size % 2
    return len(data) < 8 + int.from_bytes(data[4:8], "little")


def _is_ogg_cut(data: bytes) -> bool:
    """Its last page must be whole, and marked as the last."""
    place, is_last = 0, False
    while data.startswith(_OGG, place) and place + 27 <= len(data):
        is_last, body = bool(data[place + 5] & 4), place + 27 + data[place + 26]
        place = body + sum(data[place + 27 : body])
    return place > len(data) or not is_last


def _states_its_length(mp3: bytes) -> bool:
    """Otherwise the decoder guesses it from the file's size."""
    start = 10 + sum(byte << 7 * (3 - i) for i, byte in enumerate(mp3[6:10])) if mp3.startswith(_TAGGED_MP3) else 0
    return any(tag in mp3[start : start + 64] for tag in (b"Xing", b"Info"))


def write_sounds(written: Written, sounds: Mapping[str, Sound], suffix: str) -> None:
    """The first is the main file. Each of the others goes beside it, under its own name."""
    if not sounds:
        raise ScriptError("It has no sounds.")
    (first, sound), *others = sounds.items()
    written.main = _encoded(written, first, sound, suffix)
    taken: set[str] = set()
    for name, sound in others:
        word = one_word(name)
        free = unused_name(word.casefold(), taken)  # some drives ignore letter case
        taken.add(free)
        file = f"{written.stem}.{word}{free[len(word.casefold()) :]}{suffix}"
        written.companions[file] = _encoded(written, name, sound, suffix)
    if others:
        written.lose(f'A file holds one sound, here "{first}". The others are in {", ".join(written.companions)}.')


def _encoded(written: Written, name: str, sound: Sound, suffix: str) -> bytes:
    import soundfile

    if suffix == ".ogg" and sound.rate not in _VORBIS_RATES:
        raise ScriptError(f'OGG cannot hold "{name}" at a rate of {sound.rate:,}. Use .resampled(44100), or WAV.')
    if not len(sound.samples):
        raise ScriptError(f'The sound "{name}" has no samples.')
    if (peak := max(sound.peak, 1)) > 1.001:
        written.lose(f'The sound "{name}" peaks at {peak:.3g}, so it is turned down to 1.')
    data = io.BytesIO()
    with soundfile.SoundFile(data, "w", sound.rate, sound.channels, _SUBTYPES[suffix], format=suffix[1:]) as file:
        file.comment = written.mark
        for start in range(0, len(sound.samples), _BLOCK):
            file.write(sound.samples[start : start + _BLOCK] / peak)
    return data.getvalue()
