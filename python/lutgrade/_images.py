"""Describes an array of one or more pictures in the library's terms."""

import functools
import itertools
import operator
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from lutgrade._arrays import View
from lutgrade._library import MAX_IMAGE_SIDE, Image

# lg_sample, and its bytes.
_SAMPLES = {"uint8": (1, 1), "uint16": (2, 2), "float16": (3, 2), "float32": (4, 4)}
# lg_layout, by the order in memory, and by the number of planes.
_PACKED = {"rgb": 1, "bgr": 2, "rgba": 3, "bgra": 4, "argb": 5, "abgr": 6}
_PLANAR = {3: 7, 4: 8}


class Geometry(NamedTuple):
    """Offsets and strides are in bytes, from the array's first element."""

    format: tuple[int, int]  # lg_layout and lg_sample
    width: int
    height: int
    planes: tuple[int, ...]
    strides: tuple[int, ...]
    batch: tuple[Sequence[int], ...]  # the offsets along each of the other axes
    start: int  # of all the memory that it spans
    end: int

    def offsets(self) -> Iterable[int]:
        """Where each picture begins."""
        return map(sum, itertools.product(*self.batch)) if self.batch else (0,)

    def image(self, address: int) -> Any:
        planes = tuple([address + plane for plane in self.planes])
        return Image(self.width, self.height, planes, self.strides)


@functools.lru_cache(maxsize=256)
def geometry(
    dtype: str, shape: tuple[int, ...], strides: tuple[int, ...], channel_axis: int, order: str
) -> Geometry:
    if dtype not in _SAMPLES:
        raise TypeError(f"an image must be uint8, uint16, float16 or float32, not {dtype}")
    if order not in ("rgb", "bgr"):
        raise ValueError(f"order must be 'rgb' or 'bgr', not {order!r}")
    if len(shape) < 3 or not -len(shape) <= operator.index(channel_axis) < len(shape):
        raise ValueError(f"shape {shape} has no rows, columns and channel_axis={channel_axis}")
    sample, size = _SAMPLES[dtype]
    axes = [(count, stride * size) for count, stride in zip(shape, strides, strict=True)]
    reaches = [(count - 1) * stride for count, stride in axes]
    channels, between_channels = axes.pop(channel_axis)
    *batch, (height, down), (width, across) = axes
    if channels not in _PLANAR:
        raise ValueError(
            f"an image has 3 or 4 channels, but shape {shape} has {channels} on "
            f"channel_axis={channel_axis}"
        )
    if max(width, height) > MAX_IMAGE_SIDE:
        raise ValueError(f"the image is {width}x{height}; the limit is {MAX_IMAGE_SIDE} a side")

    names = (order + "a")[:channels]
    planes: tuple[int, ...]
    if abs(between_channels) == size and (across == channels * size or width == 1):
        layout = _PACKED[names if between_channels > 0 else names[::-1]]
        planes = (min(0, (channels - 1) * between_channels),)
    elif across == size or width == 1 or 0 in shape:
        layout = _PLANAR[channels]
        planes = tuple(names.index(name) * between_channels for name in "rgba"[:channels])
    else:
        raise ValueError("the pixels of each row must be adjacent; make the array contiguous")
    return Geometry(
        (layout, sample),
        width,
        height,
        planes,
        (down,) * len(planes),
        tuple(range(0, n * step, step) if step else (0,) * n for n, step in batch),
        sum(min(reach, 0) for reach in reaches),
        sum(max(reach, 0) for reach in reaches) + size,
    )


def check_output(source: View, reading: Geometry, target: View, writing: Geometry) -> None:
    if target.read_only:
        raise ValueError("out is read-only")
    if target.shape != source.shape:
        raise ValueError(f"out has shape {target.shape}, and the image {source.shape}")
    if 0 in target.shape:
        return
    if 0 in target.strides and any(
        stride == 0 and count > 1
        for count, stride in zip(target.shape, target.strides, strict=True)
    ):
        raise ValueError("out is broadcast, so its elements overlap")
    shift = target.address - source.address
    overlaps = shift + writing.start < reading.end and reading.start < shift + writing.end
    if overlaps and (shift or reading != writing):
        raise ValueError("out must be the image itself, or lie apart from it")
