"""The run-length code of a pack's tiles. Controls stand before values, so that many tiles are coded in one step."""

import numpy as np

from builder_api.core.arrays import Array

_REPEATED = 128  # a control's top bit; the other seven are its length less one
_LONGEST = 128


def encode(tiles: Array) -> tuple[Array, Array]:
    """Rows of 128 or 256 bytes as their codes end to end, and the size of each code."""
    stretches = tiles.reshape(-1, _LONGEST)
    flat = stretches.ravel()
    follows = np.empty(len(flat), bool)  # whether a byte equals the one before it
    np.equal(flat[1:], flat[:-1], out=follows[1:])
    follows[::_LONGEST] = False
    middles = follows[:-1] & follows[1:]  # a run of two saves nothing
    repeated = np.append(middles, False)
    repeated[1:] |= middles
    repeated[:-2] |= middles[1:]
    starts = repeated & ~follows
    starts[1:] |= repeated[:-1] > repeated[1:]
    starts[::_LONGEST] = True

    places = np.flatnonzero(starts)
    lengths, repeats = np.diff(places, append=len(flat)), repeated[places]
    firsts = np.searchsorted(places, np.arange(0, len(flat), tiles.shape[1]))
    counts = np.diff(firsts, append=len(places))
    heads = np.insert((lengths - 1 + repeats * _REPEATED).astype(np.uint8), firsts, counts - 1)
    value_counts = np.add.reduceat(np.where(repeats, 1, lengths), firsts)
    is_value = np.repeat(np.tile([False, True], len(tiles)), np.column_stack([counts + 1, value_counts]).ravel())
    code = np.empty(len(is_value), np.uint8)
    code[is_value], code[~is_value] = flat[starts | ~repeated], heads
    return code, counts + 1 + value_counts


def decode(code: Array, places: Array, size: int) -> Array:
    """The tiles that start at these places, as rows of `size` bytes. Raises IndexError if one is not whole."""
    counts = code[places].astype(np.int64) + 1
    controls = code[_spans(places + 1, counts)]
    lengths, repeats = (controls & (_REPEATED - 1)).astype(np.int64) + 1, controls >= _REPEATED
    firsts = np.cumsum(counts) - counts
    if (np.add.reduceat(lengths, firsts) != size).any():
        raise IndexError("The runs do not fill the tile.")
    value_counts = np.where(repeats, 1, lengths)
    values = code[_spans(places + 1 + counts, np.add.reduceat(value_counts, firsts))]
    return np.repeat(values, np.repeat(np.where(repeats, lengths, 1), value_counts)).reshape(-1, size)


def _spans(starts: Array, lengths: Array) -> Array:
    """Every index in these stretches."""
    return np.asarray(np.repeat(starts - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum()))
