"""The host trusts nothing that a worker or the disk gives it."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import structs

import builder_api as b
from builder_api.core.arrays import sealed
from builder_api.core.keys import content_key
from builder_api.library.result import load
from builder_api.sandbox import wire

RIG = b.skeleton([b.joint("a"), b.joint("b", (0, 1, 0), "a")])
CARD = b.card(1, 1)
WHOLE = (
    CARD.with_morph("wide", CARD.scale(2))
    .with_colors("red")
    .with_uvs(CARD.uvs, second=True)
    .with_material(b.Texture.from_pixels([[0.5]]))
    .with_attachment("tip", (1, 2, 3))
    .bind(RIG, "b")
)


def received(payload):
    return load("mesh", bytes(payload))


def packed(value):
    return b"".join(wire.pack(value))


@pytest.mark.parametrize("mesh", [WHOLE, b.combine([])])
def test_a_mesh_arrives_whole_and_read_only(mesh):
    arrived = received(packed(mesh))
    assert content_key(arrived) == content_key(mesh)
    assert not arrived.positions.flags.writeable


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"triangles": CARD.triangles + 2}, "index 5"),
        ({"positions": CARD.positions * np.nan}, "NaN"),
        ({"positions": CARD.triangles}, "float32"),
        ({"normals": CARD.normals[:2]}, "shape"),
        ({"joints": WHOLE.joints + 1}, "index 2"),
        ({"submeshes": ()}, "cover its triangles"),
        ({"skeleton": None}, "together"),
        ({"skeleton": structs.replace(RIG, parents=(1, 0))}, "after its parent"),
        ({"submeshes": "text"}, "Expected `array`"),
    ],
)
def test_an_unsound_mesh_is_refused(changes, message):
    with pytest.raises(ValueError, match=message):
        received(packed(structs.replace(WHOLE, **changes)))


@settings(max_examples=1500)
@given(st.data())
def test_damaged_bytes_give_a_sound_mesh_or_a_value_error(data):
    payload = bytearray(packed(WHOLE))
    payload[data.draw(st.integers(0, len(payload) - 1))] = data.draw(st.sampled_from(b'\0\xff-0129"[,e'))
    with suppress(ValueError):
        mesh = received(payload[: data.draw(st.just(len(payload)) | st.integers(0, len(payload)))])
        assert np.isfinite(mesh.positions[mesh.triangles]).all()


def test_a_shared_picture_is_sent_once_but_counts_each_time_toward_the_limit():
    picture = b.Texture.from_pixels(np.zeros((2048, 2048), np.uint8))
    payload = packed([picture] * 20)
    assert len(payload) < 1.01 * 2048**2
    assert [it.width for it in wire.unpack(payload, list[b.Texture])] == [2048] * 20
    with pytest.raises(ValueError, match="more than 2 GB"):
        wire.unpack(packed([picture] * 600), list[b.Texture])


def test_keys_tell_apart_what_compares_equal():
    assert len({content_key(value) for value in (1, 1.0, True, "1", np.ones(1), np.ones((1, 1)), np.ones(1, int))}) == 7


def test_a_key_follows_a_large_array_that_changes_or_takes_the_place_of_another():
    owner = np.zeros(1 << 16)
    view = np.broadcast_to(owner, owner.shape)  # read-only, yet it can change
    before = content_key(owner), content_key(view)
    owner[5] = 1
    assert content_key(owner) == content_key(view) != before[0] == before[1]
    assert len({content_key(sealed(np.full(1 << 16, fill))) for fill in range(20)}) == 20
