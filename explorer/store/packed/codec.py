"""Compresses one column. docs/store.md gives the format.

A column becomes a form, which is a small JSON list that says how to read it, and some zstd frames.
"""

import json
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import zstandard
from numpy.typing import NDArray

from explorer.store.traces.reader import Floats, Integers

Form: TypeAlias = list[Any]
Frame: TypeAlias = bytes | memoryview

MOST_TEXT_BYTES = 2**30
_LEVEL = 1
_LARGEST_WHOLE = 2**52  # the difference of two is still exact


class Packed(NamedTuple):
    form: Form
    frames: list[Frame]


def _compressed(content: Any) -> Frame:
    return zstandard.compress(content, _LEVEL)


def _expanded(frame: Frame, most: int) -> bytes:
    if not 0 <= zstandard.frame_content_size(frame) <= most:
        raise ValueError("a frame is longer than its column")
    return zstandard.decompress(frame)


def _planes(values: Integers, most: int) -> list[Frame]:
    """The lowest byte of each value, then the next, and so on. Each plane has odds of its own, and so its own frame."""
    by_byte = values.astype("<i8", copy=False).view(np.uint8).reshape(-1, 8)
    return [_compressed(by_byte[:, place].copy()) for place in range((most.bit_length() + 7) // 8)]


def _from_planes(frames: Iterator[Frame], width: int, count: int) -> Integers:
    by_byte = np.zeros((count, next(size for size in (1, 2, 4, 8) if size >= width)), np.uint8)
    for place in range(width):
        by_byte[:, place] = np.frombuffer(_expanded(next(frames), count), np.uint8, count)
    return by_byte.view(f"<u{by_byte.shape[1]}").ravel().astype(np.int64)


def _spread(values: NDArray[Any]) -> tuple[int, int]:
    least = int(values.min())
    return least, int(values.max()) - least


def pack_integers(values: NDArray[Any]) -> Packed:
    """Values that fit a byte are kept as they are. Of others the differences are kept, which are mostly small."""
    values = values.view(np.int8) if values.dtype == bool else values
    least, spread = _spread(values)
    if spread < 256:
        frames = [_compressed((values - least).astype(np.uint8))] if spread else []
        return Packed(["above", least, len(frames)], frames)
    values = values.astype(np.int64, copy=False)
    differences = values[1:] - values[:-1]
    if _spread(differences)[1] < 256:
        form, frames = pack_integers(differences)
        return Packed(["sums", int(values[0]), form], frames)
    folded = differences << 1 ^ differences >> 63  # 0, -1, 1, -2, … become 0, 1, 2, 3, …
    frames = _planes(folded, int(folded.view(np.uint64).max()))
    return Packed(["sums", int(values[0]), ["folded", len(frames)]], frames)


def as_integers(values: Floats) -> Integers | None:
    if not float(values[-1]).is_integer() or not -_LARGEST_WHOLE < values.min() <= values.max() < _LARGEST_WHOLE:
        return None
    integers = values.astype(np.int64)
    return integers if (integers == values).all() else None


def pack_floats(values: Floats) -> Packed:
    if (integers := as_integers(values)) is not None:
        form, frames = pack_integers(integers)
        return Packed(["whole", form], frames)
    values = values + 0.0  # a row has no minus zero either
    low, high = values.min(), values.max()
    is_high = values == high
    if (is_high | (values == low)).all():
        form, frames = pack_integers(is_high.view(np.int8))
        return Packed(["either", float(low).hex(), float(high).hex(), form], frames)
    return Packed(["floats"], [_compressed(values.astype("<f8", copy=False))])


def pack_texts(texts: Sequence[str | None]) -> Packed:
    return Packed(["texts"], [_compressed(json.dumps(texts, separators=(",", ":")).encode())])


def pack_labelled(codes: NDArray[Any], labels: Sequence[str | None]) -> Packed:
    form, frames = pack_integers(codes)
    return Packed(["labels", list(labels), form], frames)


def unpack(form: Form, frames: Iterator[Frame], count: int) -> NDArray[Any]:
    """Takes as many frames as the form needs."""
    match form:
        case ["above", int(least), int(width)]:
            return _from_planes(frames, width, count) + least
        case ["folded", int(width)]:
            folded = _from_planes(frames, width, count)
            return (folded.view(np.uint64) >> 1).view(np.int64) ^ -(folded & 1)
        case ["sums", int(first), differences]:
            return np.concatenate([[first], unpack(differences, frames, count - 1)]).cumsum()
        case ["whole", integers]:
            return unpack(integers, frames, count).astype(np.float64)
        case ["either", str(low), str(high), choices]:
            return np.array([float.fromhex(low), float.fromhex(high)])[unpack(choices, frames, count)]
        case ["floats"]:
            return np.frombuffer(_expanded(next(frames), 8 * count), "<f8", count)
        case ["texts"]:
            texts = json.loads(_expanded(next(frames), MOST_TEXT_BYTES))
            if len(texts) != count or not {str, type(None)}.issuperset(map(type, texts)):
                raise ValueError("a column of text holds something else")
            return np.fromiter(texts, object, count)
        case ["labels", list(labels), codes] if {str, type(None)}.issuperset(map(type, labels)):
            return np.array(labels, object)[unpack(codes, frames, count)]
    raise ValueError("a column is of no known form")
