"""The parts of glTF's JSON that Mobs reads and writes. A field left at its default is not written."""

from typing import Annotated, Any, TypeAlias

import numpy as np
from msgspec import Meta, Raw, Struct, field

Whole: TypeAlias = Annotated[int, Meta(ge=0)]
Two: TypeAlias = tuple[float, float]
Three: TypeAlias = tuple[float, float, float]
Four: TypeAlias = tuple[float, float, float, float]

GLB_MAGIC, JSON_CHUNK, BINARY_CHUNK = b"glTF", b"JSON", b"BIN\0"
COMPONENTS: dict[int, np.dtype[Any]] = {
    code: np.dtype(kind) for code, kind in zip((5120, 5121, 5122, 5123, 5124, 5125, 5126), "bBhHiIf", strict=True)
}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
TRIANGLES, STRIP, FAN = 4, 5, 6
VERTEX_DATA, INDEX_DATA = 34962, 34963
NEAREST, LINEAR, NEAREST_MIPMAP, LINEAR_MIPMAP = 9728, 9729, 9984, 9987
WRAPS = {"wrap": 10497, "clamp": 33071, "mirror": 33648}
ALPHA_MODES = {"opaque": "OPAQUE", "cutout": "MASK", "blend": "BLEND"}


class Item(Struct, rename="camel", omit_defaults=True, gc=False):
    pass


class Buffer(Item):
    byte_length: Whole
    uri: str | None = None


class BufferView(Item):
    buffer: Whole
    byte_length: Whole
    byte_offset: Whole = 0
    byte_stride: Whole = 0
    target: int = 0


class SparseRows(Item):
    buffer_view: Whole
    byte_offset: Whole = 0
    component_type: int = 0


class Sparse(Item):
    count: Whole
    indices: SparseRows
    values: SparseRows


class Accessor(Item):
    component_type: int
    count: Whole
    type: str
    buffer_view: Whole | None = None
    byte_offset: Whole = 0
    normalized: bool = False
    sparse: Sparse | None = None
    name: str | None = None
    min: Any = None
    max: Any = None


class Primitive(Item):
    attributes: dict[str, Whole]
    indices: Whole | None = None
    material: Whole | None = None
    mode: int = TRIANGLES
    targets: list[dict[str, Whole]] = []


class Mesh(Item):
    primitives: list[Primitive] = []
    name: str | None = None
    weights: list[float] = []
    extras: Any = None


class Node(Item):
    name: str | None = None
    children: list[Whole] = []
    mesh: Whole | None = None
    skin: Whole | None = None
    camera: Whole | None = None
    matrix: Annotated[list[float], Meta(min_length=16, max_length=16)] | None = None
    translation: Three | None = None
    rotation: Four | None = None
    scale: Three | None = None
    weights: list[float] = []
    extensions: dict[str, Any] | None = None


class Skin(Item):
    joints: list[Whole]
    inverse_bind_matrices: Whole | None = None


class Scene(Item):
    nodes: list[Whole] = []


class Target(Struct, frozen=True, gc=False):
    path: str
    node: Whole | None = None


class Channel(Item):
    sampler: Whole
    target: Target


class Keys(Item):
    input: Whole
    output: Whole
    interpolation: str = "LINEAR"


class Animation(Item):
    channels: list[Channel] = []
    samplers: list[Keys] = []
    name: str | None = None


class Transform(Item):
    offset: Two = (0, 0)
    rotation: float = 0
    scale: Two = (1, 1)
    tex_coord: Whole | None = None


class MapExtensions(Item):
    transform: Transform | None = field(default=None, name="KHR_texture_transform")


class Map(Item):
    index: Whole
    tex_coord: Whole = 0
    scale: float = 1
    strength: float = 1
    extensions: MapExtensions | None = None


class MetalRoughness(Item):
    base_color_factor: Four = (1, 1, 1, 1)
    base_color_texture: Map | None = None
    metallic_factor: float = 1
    roughness_factor: float = 1
    metallic_roughness_texture: Map | None = None


class SpecularGlossiness(Item):
    diffuse_factor: Four = (1, 1, 1, 1)
    diffuse_texture: Map | None = None
    glossiness_factor: float = 1
    specular_glossiness_texture: Map | None = None


class Specular(Item):
    specular_factor: float = 1
    specular_texture: Map | None = None


class EmissiveStrength(Item):
    emissive_strength: float = 1


class MaterialExtensions(Item):
    unlit: dict[str, Any] | None = field(default=None, name="KHR_materials_unlit")
    specular: Specular | None = field(default=None, name="KHR_materials_specular")
    glow: EmissiveStrength | None = field(default=None, name="KHR_materials_emissive_strength")
    glossy: SpecularGlossiness | None = field(default=None, name="KHR_materials_pbrSpecularGlossiness")


class Material(Item):
    name: str | None = None
    pbr_metallic_roughness: MetalRoughness | None = None
    normal_texture: Map | None = None
    occlusion_texture: Map | None = None
    emissive_texture: Map | None = None
    emissive_factor: Three | None = None
    alpha_mode: str = "OPAQUE"
    alpha_cutoff: float | None = None
    double_sided: bool = False
    extensions: MaterialExtensions | None = None


class Source(Item):
    source: Whole | None = None


class Texture(Item):
    source: Whole | None = None
    sampler: Whole | None = None
    extensions: dict[str, Source] | None = None


class Sampler(Item):
    mag_filter: int = 0
    min_filter: int = 0
    wrap_s: int = WRAPS["wrap"]
    wrap_t: int = WRAPS["wrap"]


class Image(Item):
    uri: str | None = None
    buffer_view: Whole | None = None
    mime_type: str | None = None
    name: str | None = None


class Asset(Item):
    version: str | float
    generator: str | None = None


class Heading(Item):
    asset: Asset
    extensions_used: list[str] = []
    extensions_required: list[str] = []


class Root(Heading):
    scene: Whole | None = None
    scenes: list[Scene] = []
    nodes: list[Node] = []
    meshes: list[Mesh] = []
    skins: list[Skin] = []
    animations: list[Animation] = []
    materials: list[Material] = []
    textures: list[Texture] = []
    samplers: list[Sampler] = []
    images: list[Image] = []
    accessors: list[Raw] = []
    """A file with many clips has thousands, and a mesh needs few of them."""
    buffer_views: list[BufferView] = []
    buffers: list[Buffer] = []
