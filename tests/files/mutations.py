"""Seeded damage to files. Most of it keeps their syntax, so that it gets past a reader's first check."""

import copy
import json
import re
import struct

NUMBERS = [0, 1, 2, 3, 4, -1, -2, 0.5, 255, 256, 65535, 65536, 10**6, 2**31 - 1, 2**31, 2**32, 2**63, 2**64, 10**40]
NUMBERS += [-0.0, 1e-45, 1e-30, 1e19, 1e30, 3e38, -3e38, 1e39, 1e308, -1e308, 5120, 5121, 5123, 5125, 5126, 29_999_999]
WORDS = [*map(str, NUMBERS), "nan", "inf", "-inf", "1e999", "1e", "-", ".", "", "/", "1//", "#", "\\", "\0", "²", "٣"]
WORDS += ["9" * 5000, "../x", "C:", "\ud800"]
FLOATS = [struct.pack("<f", it) for it in (0, -1, 1e-42, 1e-20, 1e20, 3e38, -3e38, float("inf"), float("nan"))]
_TOKEN = re.compile(rb"[-+.\w]+")


def bytes_damaged(random, data):
    at, length = random.randrange(len(data) + 1), random.choice([1, 1, 2, 4, 40])
    other = random.randrange(len(data) + 1)
    new = random.choice([random.randbytes(length), b"", b"\xff" * length, bytes(length), data[other : other + length]])
    return data[:at] + new + data[at + random.choice([0, length, len(new), len(new), len(new)]) :]


def cut(random, data):
    return data[: random.randrange(len(data) + 1)]


def floats_damaged(random, data):
    """Counted from the end, where a file's arrays are."""
    count = random.choice([1, 1, 3, 16])
    at = max(len(data) - 4 * random.randrange(count, len(data) // 4 + count + 1), 0)
    return data[:at] + (random.choice(FLOATS) * count)[: len(data) - at] + data[at + 4 * count :]


def word_changed(random, data):
    if not (words := list(_TOKEN.finditer(data))):
        return data
    word = random.choice(words)
    new = random.choice(WORDS).encode(errors="surrogatepass") if random.random() < 0.6 else random.choice(words)[0]
    return data[: word.start()] + new + data[word.end() :]


def word_repeated(random, data):
    """Which finds patterns that take time in the square of a line's length."""
    if not (pieces := list(re.finditer(rb"\S+\s|\s|\W", data))):
        return data
    piece = random.choice(pieces)
    return data[: piece.start()] + piece[0] * random.choice([2, 3, 50_000 // len(piece[0])]) + data[piece.end() :]


def lines_changed(random, data):
    lines = data.splitlines(keepends=True) or [b""]
    line = random.choice(lines)
    at = random.randrange(len(lines))
    lines[at : at + random.randrange(2)] = [line] * random.choice([0, 0, 1, 1, 2, 300])
    return b"".join(lines)


def json_changed(random, text):
    tree = json.loads(text)
    places, waiting = [], [tree]
    while waiting:
        holder = waiting.pop()
        for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
            places.append((holder, key))
            if isinstance(value, dict | list):
                waiting.append(value)
    if not places:
        return text
    (holder, key), (other, other_key) = random.choice(places), random.choice(places)
    value, how = holder[key], random.random()
    if how < 0.15:
        del holder[key]
    elif how < 0.25:
        holder[key] = random.choice([None, True, "", "nan", "inf", "\0", "data:", "data:;base64,A", [], {}, [[]], 1])
    elif isinstance(value, int | float):
        holder[key] = random.choice([*NUMBERS, *[value + 1, value - 1, random.randrange(20)] * 8])
    elif isinstance(value, list) and how < 0.6:
        holder[key] = value * random.choice([0, 2, 2, 30]) if len(value) < 50 else []
    else:
        alike = [each[name] for each, name in places if type(each[name]) is type(value)]
        holder[key] = copy.deepcopy(random.choice(alike) if how < 0.95 else other[other_key])
    return json.dumps(tree).encode()


TEXT = [word_changed] * 8 + [lines_changed] * 3 + [word_repeated, bytes_damaged, bytes_damaged, cut]
BINARY = [bytes_damaged] * 4 + [floats_damaged] * 3 + [word_changed, lines_changed, cut]


def damaged(random, data, ways):
    for _ in range(random.choice([1, 1, 1, 2, 3, 6])):
        data = random.choice(ways)(random, data)
    return data
