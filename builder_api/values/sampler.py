"""How a texture lies on a surface."""

from typing import Literal, TypeAlias, get_args

from msgspec import Struct, structs

from builder_api.core.arguments import number, one_of
from builder_api.core.errors import ScriptError

Address: TypeAlias = Literal["wrap", "clamp", "mirror", "border"]

ADDRESSES: tuple[Address, ...] = get_args(Address)


class Sampler(Struct, frozen=True):
    """Set with `texture.mapped`."""

    address_u: Address = "wrap"
    """What lies beyond the picture's edge. A border is transparent."""
    address_v: Address = "wrap"
    nearest: bool = False
    second_uvs: bool = False
    matrix: tuple[float, ...] = (1.0, 0.0, 0.0, 0.0, 1.0, 0.0)
    """(a, b, c, d, e, f): the mesh's (u, v) shows the picture's (au + bv + c, du + ev + f)."""

    @property
    def has_border(self) -> bool:
        return "border" in (self.address_u, self.address_v)

    @property
    def wraps(self) -> bool:
        return self.address_u == self.address_v == "wrap"

    def __post_init__(self) -> None:
        for name in ("address_u", "address_v"):
            structs.force_setattr(self, name, one_of(getattr(self, name), ADDRESSES, "address"))
        for name in ("nearest", "second_uvs"):
            structs.force_setattr(self, name, bool(getattr(self, name)))
        structs.force_setattr(self, "matrix", tuple(number(entry, "A texture's placing") for entry in self.matrix))
        if len(self.matrix) != 6:
            raise ScriptError("A sampler's matrix has six numbers.")
