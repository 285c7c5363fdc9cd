"""Reading the MTL files that hold an OBJ's materials."""

import math
import posixpath
import re
from collections.abc import Collection, Iterable
from typing import Any

from msgspec import structs

from builder_api.core.arrays import sealed
from builder_api.core.color import to_srgb
from builder_api.formats import channels
from builder_api.formats.companions import Companions
from builder_api.formats.text import as_utf8, decoded
from builder_api.values.material import Material
from builder_api.values.pieces import DEFAULT_SLOT
from builder_api.values.sampler import Address, Sampler
from builder_api.values.texture import Texture

SHINIEST = 1000
"""`Ns` is this times (1 - roughness)², as Blender has it."""

_NUMBER = r"\s+[-+]?(?:\d++[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?(?=\s)"
_BETWEEN_NAMES = re.compile(r'(?<=\.mtl)"?\s+', re.I)
_OPTION = re.compile(
    rf"-(?:(o|s|t|mm|bm|boost|texres)((?:{_NUMBER}){{1,3}})|(blendu|blendv|cc|clamp|imfchan|type)\s+(\S+))\s+", re.I
)


def statement(line: str) -> tuple[str, str]:
    """A line's keyword in lower case, and the rest of it."""
    keyword, rest = [*line.split(None, 1), "", ""][:2]
    return keyword.lower(), rest.strip().strip('"')


def read_materials(libraries: Iterable[str], slots: Collection[str], companions: Companions) -> dict[str, Material]:
    """The materials for those slots that have one."""
    entries: dict[str, _Entry] = {}
    names = [name.strip('"') for line in libraries for name in _BETWEEN_NAMES.split(line)]
    files = [companions.optional(name) for name in names]
    for name, found in zip(names, files, strict=True):
        text = as_utf8(found.data) if found else b""
        entry, is_from_blender = None, text.startswith(b"# Blender")
        for line in text.splitlines():
            keyword, rest = statement(decoded(line))
            if keyword == "newmtl":
                entry = _Entry(companions, posixpath.dirname(name.replace("\\", "/")), is_from_blender)
                entries.setdefault(rest, entry)
            elif entry:
                entry.lines[keyword] = rest
    if files and all(files) and (lacking := sorted({*slots} - {*entries, DEFAULT_SLOT, "None"})):
        companions.warn(f"These materials are not in {' or '.join(names)}: {', '.join(lacking)}.")
    return {slot: entry.material() for slot, entry in entries.items() if slot in slots}


class _Entry:
    """Blender writes colours in linear light, and uses some maps in its own way. Others write sRGB."""

    def __init__(self, companions: Companions, folder: str, is_from_blender: bool) -> None:
        self.lines: dict[str, str] = {}
        self._companions, self._folder, self._is_from_blender = companions, folder, is_from_blender

    def material(self) -> Material:
        fields: dict[str, Any] = {}
        diffuse, picture = self._color("kd"), self._map("map_kd")
        opacity = self._share("d", 1 - self._share("tr", 0) or 1)  # some write "Tr 1" for opaque
        if picture:
            # Beside a map, Maya writes black and Blender a colour that it does not use.
            is_tinted = diffuse and any(diffuse) and not self._is_from_blender
            fields.update(color=picture, tint=(*(diffuse if diffuse and is_tinted else (1, 1, 1)), opacity))
        else:
            fields["color"] = (*(diffuse or (0.8, 0.8, 0.8)), opacity)
        if mask := self._map("map_d"):
            if not picture:
                fields["tint"] = fields["color"]
            fields["color"] = _masked(picture, mask)
        if shine := self._numbers("ns"):
            fields["roughness"] = 1 - math.sqrt(min(max(shine[0] / SHINIEST, 0), 1))
        if "pr" in self.lines:
            fields["roughness"] = self._share("pr", 0.6)
        if highlight := self._numbers("ks"):
            fields["specular"] = min(max(2 * max(highlight), 0), 1)
        gloss = self._map("map_ns")
        maps: dict[str, Any] = {
            "roughness": self._map("map_pr") or (gloss if self._is_from_blender else gloss and _inverted(gloss)),
            "metal": self._map("map_pm", *["map_refl", "refl"] * self._is_from_blender) or self._share("pm", 0),
            "specular": self._map("map_ks"),
            "emissive": self._map("map_ke") or self._color("ke"),
            "normal": self._normal_map(),
        }
        return Material(**fields | {name: value for name, value in maps.items() if value})

    def _numbers(self, keyword: str) -> list[float]:
        return _numbers(self.lines[keyword]) if keyword in self.lines else []

    def _share(self, keyword: str, default: float) -> float:
        return min(max([*self._numbers(keyword), float(default)][0], 0.0), 1.0)

    def _color(self, keyword: str) -> list[float] | None:
        if not (numbers := self._numbers(keyword)):
            return None
        color = [min(max(number, 0.0), 1.0) for number in (numbers[:3] if len(numbers) >= 3 else numbers[:1] * 3)]
        return to_srgb(color).clip(0, 1).tolist() if self._is_from_blender and any(color) else color

    def _map(self, *keywords: str) -> Texture | None:
        line = next(filter(None, map(self.lines.get, keywords)), None)
        if line is None:
            return None
        options = {}
        while match := _OPTION.match(line):
            options[(match[1] or match[3]).lower()], line = (match[2] or match[4]).lower(), line[match.end() :]
        name = re.sub(r"\s-(?:bm|o|s)\s.*", "", line).rstrip().strip('"')  # some put options last
        picture = self._companions.image(self._companions.optional(posixpath.join(self._folder, name)))
        if picture is None or not options:
            return picture
        if (channel := "rgbm".find(options.get("imfchan", "l"))) >= 0 and keywords[0] not in ("map_kd", "map_ke"):
            picture = channels.grey(picture, channel)
        across, up = [*_numbers(options.get("s", "")), 1, 1][:2]
        right, raised = [*_numbers(options.get("o", "")), 0, 0][:2]
        address: Address = "clamp" if options.get("clamp") == "on" else "wrap"
        matrix = (across, 0, right, 0, up, 1 - up - raised)
        return structs.replace(picture, sampler=Sampler(address, address, matrix=matrix))

    def _normal_map(self) -> Texture | None:
        """A bump map holds heights if it is grey. If not, it is a normal map under an older name."""
        picture = self._map("norm", "map_kn", "map_bump", "bump")
        return picture.normal_map() if picture and channels.is_grey(picture) else picture


def _numbers(written: str) -> list[float]:
    numbers = []
    for word in written.partition("#")[0].split():
        try:
            if math.isfinite(number := float(word.replace(",", "."))):
                numbers.append(number)
        except ValueError:  # such as the -halo in "d -halo 0.5"
            continue
    return numbers


def _inverted(picture: Texture) -> Texture:
    return Texture(sealed(255 - channels.channel(picture, 0)[..., None]), picture.sampler)


def _masked(picture: Texture | None, mask: Texture) -> Texture:
    alpha = channels.channel(mask, 3 if mask.has_alpha else 0)
    colors = [channels.channel(picture, index) if picture else 255 for index in range(3)]
    return Texture(channels.packed([*colors, alpha]), (picture or mask).sampler)
