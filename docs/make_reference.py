"""Write the API reference and its pictures from reference.toml: `python -m docs.make_reference`."""

import inspect
import re
import tempfile
import textwrap
import tomllib
from collections.abc import Iterator
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

import builder_api as b
from builder_api.library import MediaLibrary
from builder_api.playback.frame import Frame
from builder_api.render.camera import Camera
from builder_api.render.headless import headless_context
from builder_api.render.renderer import Look, Renderer
from preview.model.sound_views import view_of

DOCS = Path(__file__).parent
PAGES: dict[str, Any] = tomllib.loads((DOCS / "reference.toml").read_text(encoding="utf-8"))
OWNERS = {"b": b, "mesh": b.Mesh, "texture": b.Texture, "material": b.Material, "maps": b.SurfaceMaps, "sound": b.Sound}

_OPERATORS = {"__or__": "a | b", "__sub__": "a - b", "__and__": "a & b", "__add__": "a + b, a - b, a * b"}
_SIDE = 288
_BACKGROUND = "#383b42"
_CLAY = b.Material("#cfc6b8", roughness=0.5)


class Entry(NamedTuple):
    page: str
    section: str
    name: str
    code: str
    look: Look

    @property
    def picture(self) -> str:
        return f"reference/{self.name.replace('__', '')}.webp"

    @property
    def part(self) -> str:
        return str(PAGES[self.page]["part"])

    @property
    def script(self) -> str:
        *steps, last = f"{PAGES[self.page].get('setting', '')}\n{self.code}".strip().splitlines()
        last = f'{{"example": {last}}}' if self.part == "sounds" else last
        body = textwrap.indent("\n".join([*steps, f"return {last}"]), "    ")
        return f"import numpy as np\nimport builder_api as b\ndef {self.part}():\n{body}\n"

    @property
    def text(self) -> str:
        owner, _, path = self.name.partition(".")
        function = attrgetter(path)(OWNERS[owner])
        parameters = list(inspect.signature(function).parameters.values())[owner != "b" :]
        signature = inspect.Signature([it.replace(annotation=it.empty) for it in parameters])
        heading = _OPERATORS.get(path) or f"{self.name}{signature}".replace("'", '"')
        picture = f'<img src="{self.picture}" alt="" width="144" align="right">'
        example = f'```python\n{self.code}\n```\n\n<br clear="all">'
        return f"### `{heading}`\n\n{picture}\n\n{inspect.getdoc(function)}\n\n{example}"


def entries() -> Iterator[Entry]:
    for page, contents in PAGES.items():
        for section, listed in contents["sections"].items():
            for name, given in listed.items():
                details: dict[str, Any] = {"code": given} if isinstance(given, str) else given
                yield Entry(page, section, name, details["code"], Look(**details.get("look", {})))


def page_text(page: str) -> str:
    contents = PAGES[page]
    blocks = ["<!-- Made by make_reference.py from reference.toml and the docstrings. -->", f"# {contents['title']}"]
    blocks.append(contents["introduction"].strip())
    if "setting" in contents:
        blocks.append(f"Each example starts from:\n\n```python\n{contents['setting']}\n```")
    for section in contents["sections"]:
        blocks += [f"## {section}", *(it.text for it in entries() if (it.page, it.section) == (page, section))]
    return "\n\n".join(blocks) + "\n"


def picture_of_sound(sound: b.Sound) -> b.Texture:
    view = view_of(sound, 0, sound.seconds, _SIDE)
    levels = np.linspace(1.1, -1.1, _SIDE // 3)[:, None]
    wave = b.Texture.from_pixels(1.0 * ((view.extremes[:, 0] - 0.02 < levels) & (levels < view.extremes[:, 1] + 0.02)))
    spectrogram = b.Texture.from_pixels(view.colors[::-1]).resized((_SIDE, _SIDE - wave.height))
    return b.Texture.from_pixels(np.vstack([wave.ramp(_BACKGROUND, "#e9b25f").rgba8, spectrogram.rgba8]))


def picture_of(library: MediaLibrary, look: Look, renderer: Renderer) -> b.Texture:
    parts = library.outline("example.py").parts
    if "sounds" in parts:
        return picture_of_sound(library.build("example.py", "sounds")["example"])
    mesh, materials = (library.build("example.py", part) for part in ("mesh", "texture"))
    if "mesh" not in parts:
        flat: b.Texture = materials["*"].color
        return flat.resized(_SIDE).over(b.checker(_SIDE, 12).ramp(_BACKGROUND, "#464a52"))
    renderer.show(mesh, materials if "texture" in parts else {**materials, "*": _CLAY}, Frame())
    return renderer.picture((_SIDE, _SIDE), Camera().framing(mesh.positions, 1, 0.9), look).over(_BACKGROUND)


def main() -> None:
    (DOCS / "reference").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder, MediaLibrary(folder, cache=False) as library, headless_context():
        renderer = Renderer()
        steps = re.findall(r"```python\n(.*?)```", (DOCS / "tutorial.md").read_text(encoding="utf-8"), re.DOTALL)
        subjects = [(entry.picture, entry.script, entry.look) for entry in entries()]
        subjects += [(f"reference/tutorial-{number}.webp", step, Look()) for number, step in enumerate(steps, 1)]
        for name, script, look in subjects:
            Path(folder, "example.py").write_text(script, encoding="utf-8")
            Image.fromarray(picture_of(library, look, renderer).rgba8[..., :3]).save(DOCS / name, quality=85)
    for page in PAGES:
        (DOCS / f"{page}.md").write_text(page_text(page), encoding="utf-8")


if __name__ == "__main__":
    main()
