"""A GLB file on its way: its JSON, and the one buffer behind it."""

import struct

import msgspec
import numpy as np

from builder_api.core.arrays import Array
from builder_api.core.keys import content_key
from builder_api.core.version import __version__
from builder_api.formats.gltf import schema

_CODES = {kind: code for code, kind in schema.COMPONENTS.items()}
_TYPES = {width: name for name, width in schema.WIDTHS.items()}


class Container:
    def __init__(self) -> None:
        self.root = schema.Root(schema.Asset("2.0", f"Mobs {__version__}"), scene=0, scenes=[schema.Scene()])
        self._binary = bytearray()
        self._accessors: dict[str, int] = {}

    def add_node(self, node: schema.Node, parent: int | None = None) -> int:
        siblings = self.root.scenes[0].nodes if parent is None else self.root.nodes[parent].children
        siblings.append(len(self.root.nodes))
        self.root.nodes.append(node)
        return siblings[-1]

    def use(self, extension: str) -> None:
        if extension not in self.root.extensions_used:
            self.root.extensions_used.append(extension)

    def add_view(self, data: bytes, target: int = 0) -> int:
        self.root.buffer_views.append(schema.BufferView(0, len(data), len(self._binary), target=target))
        self._binary += data + bytes(-len(data) % 4)
        return len(self.root.buffer_views) - 1

    def add_rows(self, rows: Array, target: int = 0, *, bounded: bool = False, sparse: bool = False) -> int:
        """An accessor for a (count, width) array. `sparse` allows it to leave out rows of zeros."""
        key = content_key(rows, target, bounded, sparse)
        if key not in self._accessors:
            accessor = schema.Accessor(_CODES[rows.dtype], len(rows), _TYPES[rows.shape[1]])
            if bounded:
                columns = np.ascontiguousarray(rows.T)
                accessor.min, accessor.max = columns.min(axis=1).tolist(), columns.max(axis=1).tolist()
            if sparse and len(filled := np.flatnonzero(rows.any(axis=1))) < len(rows) / 2:
                places = (filled if len(filled) else np.zeros(1)).astype(np.uint32)
                accessor.sparse = schema.Sparse(
                    len(places),
                    schema.SparseRows(self.add_view(places.tobytes()), component_type=_CODES[places.dtype]),
                    schema.SparseRows(self.add_view(rows[places].tobytes())),
                )
            else:
                accessor.buffer_view = self.add_view(rows.tobytes(), target)
            self._accessors[key] = len(self.root.accessors)
            self.root.accessors.append(msgspec.Raw(msgspec.json.encode(accessor)))
        return self._accessors[key]

    def glb(self) -> bytes:
        self.root.buffers = [schema.Buffer(len(self._binary))]
        text = msgspec.json.encode(self.root)
        text += b" " * (-len(text) % 4)
        header = struct.pack("<4sII", schema.GLB_MAGIC, 2, 28 + len(text) + len(self._binary))
        return b"".join(
            [
                *(header, struct.pack("<I4s", len(text), schema.JSON_CHUNK), text),
                *(struct.pack("<I4s", len(self._binary), schema.BINARY_CHUNK), self._binary),
            ]
        )
