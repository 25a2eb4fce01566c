"""A look: steps that grade arrays."""

import ctypes
import itertools
import os
import threading
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Literal, TypeVar, overload

from lutgrade import _library as c
from lutgrade._arrays import framework_of
from lutgrade._devices import CPU, CudaDevice, Device, Handle
from lutgrade._images import check_output, geometry
from lutgrade._library import call, lib, sized

Array = TypeVar("Array")
Source = str | os.PathLike[str]
Order = Literal["rgb", "bgr"]

_INTERPOLATIONS = {"tetrahedral": 0, "trilinear": 1}
_LUT_FORMATS = {".cube": 1, ".3dl": 2, ".vlt": 9}


def _names(name_at: Any) -> list[str]:
    return [name.decode() for name in itertools.takewhile(bool, map(name_at, itertools.count()))]


def builtin_names() -> list[str]:
    """The LUTs and models that a Look takes by name."""
    return _names(lib.lg_lut_builtin_name) + _names(lib.lg_model_builtin_name)


def space_names() -> list[str]:
    """The colour spaces that Look.add_conversion takes."""
    return _names(lib.lg_color_space_builtin_name)


def _encode(text: Source) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise ValueError(f"{text!r} has a null character")
    return encoded


def _make(create: Any, destroy: Any, *arguments: Any, device: Device = CPU) -> Handle:
    made = ctypes.c_void_p()
    call(create, *arguments, made)
    return Handle(made, destroy, device)


class _Predictor:
    """What a look's models remember on one device. Use it inside `with plan.device`."""

    def __init__(self, plan: Handle) -> None:
        self.handle = _make(
            lib.lg_predictor_create, lib.lg_predictor_destroy, plan, device=plan.device
        )
        self._plan = plan  # must outlive it
        self._stream: int | None = None

    def update(self, plan: Handle, image: Any, stream: int | None, follows: bool) -> None:
        if plan is not self._plan:
            call(lib.lg_predictor_set_plan, self.handle, plan)
            self._plan = plan
        if self._stream not in (None, stream):
            plan.device.wait()
        self._stream = stream
        if not follows:
            lib.lg_predictor_reset(self.handle)
        call(lib.lg_predictor_update, self.handle, image, sized(c.PredictOptions, stream))


class Look:
    """LUTs, models and conversions that apply in order, in one pass. Threads may share one.

    Each of `sources` is added at `strength`. The methods that add a step return the look.
    """

    def __init__(
        self,
        *sources: Source,
        strength: float = 1.0,
        interpolation: Literal["tetrahedral", "trilinear"] = "tetrahedral",
    ) -> None:
        if interpolation not in _INTERPOLATIONS:
            raise ValueError(f"{interpolation!r} is neither 'tetrahedral' nor 'trilinear'")
        self._interpolation = _INTERPOLATIONS[interpolation]
        self._look = _make(lib.lg_look_create, lib.lg_look_destroy)
        self._lock = threading.RLock()
        self._plans: dict[object, tuple[Handle, bool]] = {}  # with whether each has a model
        self._predictors: dict[Device, _Predictor] = {}
        for source in sources:
            self.add(source, strength)

    def __len__(self) -> int:
        with self._lock:
            return int(lib.lg_look_step_count(self._look))

    def _step(self, index: int) -> int:
        if not -len(self) <= index < len(self):
            raise IndexError(f"the look has no step {index}")
        return index % len(self)

    def _edit(self, function: Any, *arguments: Any) -> None:
        with self._lock:
            call(function, self._look, *arguments)
            self._plans.clear()
            self._predictors.clear()

    def _append(self, function: Any, *arguments: Any) -> "Look":
        with self._lock:
            self._edit(function, *arguments)
            call(lib.lg_look_set_interpolation, self._look, len(self) - 1, self._interpolation)
        return self

    def add(self, source: Source, strength: float = 1.0, *, bits: int = 0) -> "Look":
        """Appends a LUT, CLF, CDL or model file, or else a built-in such as "teal-orange".

        `bits` is the depth of a .3dl that does not state it. A file's oddities become warnings.
        """
        name, strength = _encode(source), float(strength)
        if source in builtin_names() and not os.path.isfile(name):
            return self._append(lib.lg_look_add_builtin, name, strength)
        oddities: list[bytes] = []
        warn = c.WarnFunction(lambda _, message: oddities.append(message))
        options = sized(c.ReadOptions, warn, bits=bits)
        self._append(lib.lg_look_load_file, name, options, strength, None)
        for message in oddities:
            warnings.warn(message.decode(errors="replace"), stacklevel=2)
        return self

    def add_table(self, table: Any, strength: float = 1.0) -> "Look":
        """Appends a copy of a 3D table for inputs from 0 to 1, in the layout of lutgrade.torch.

        Its axes are the output's channel, then the input's blue, green and red.
        """
        if not hasattr(table, "tolist"):
            raise TypeError(f"a table must be an array, not {type(table).__name__}")
        shape = tuple(table.shape)
        if len(shape) != 4 or shape[0] != 3:
            raise ValueError(f"a table's shape must be (3, blues, greens, reds), not {shape}")
        values = (ctypes.c_float * (3 * shape[1] * shape[2] * shape[3]))()
        for channel in range(3):
            values[channel::3] = table[channel].reshape(-1).tolist()
        nodes = sized(c.Table, 3, shape[:0:-1], values)
        lut = _make(lib.lg_lut_create, lib.lg_lut_destroy, None, nodes)
        return self._append(lib.lg_look_add_lut, lut, float(strength))

    def add_conversion(self, source: str, target: str) -> "Look":
        """Appends a conversion between two colour spaces, such as "slog3" and "bt709"."""
        spaces = sized(c.ColorSpace), sized(c.ColorSpace)
        for name, space in zip((source, target), spaces, strict=True):
            call(lib.lg_color_space_from_name, _encode(name), space)
        return self._append(lib.lg_look_add_conversion, *spaces)

    def remove(self, step: int) -> None:
        with self._lock:
            self._edit(lib.lg_look_remove_step, self._step(step))

    def set_strength(self, step: int, strength: float) -> None:
        """Models keep what they remember of a clip."""
        with self._lock:
            call(lib.lg_look_set_strength, self._look, self._step(step), float(strength))
            self._plans.clear()

    def save(self, path: Source, *, size: int = 0, linear_input: bool = False) -> None:
        """Writes the steps as a .clf, or bakes them into a .cube, .3dl or .vlt.

        `size` is the nodes a side. By default a .cube gets the first of 17, 33 and 65 that is close
        enough, and the others 17. With `linear_input`, a .cube gets a shaper for scene light.
        """
        pieces: list[bytes] = []

        @c.WriteFunction  # type: ignore[untyped-decorator]
        def write(_: int, data: int, count: int) -> int:
            pieces.append(ctypes.string_at(data, count))
            return 0

        suffix = Path(path).suffix.lower()
        with self._lock:
            if suffix == ".clf":
                call(lib.lg_look_write_clf, self._look, None, write, None)
            elif suffix in _LUT_FORMATS:
                size = size or (0 if suffix == ".cube" else 17)
                options = sized(c.BakeOptions, size=size, linear_input=linear_input)
                lut = _make(lib.lg_look_bake, lib.lg_lut_destroy, self._look, options)
                call(lib.lg_lut_write, lut, _LUT_FORMATS[suffix], write, None)
            else:
                raise ValueError(f"{path}: the name must end in .cube, .clf, .3dl or .vlt")
        Path(path).write_bytes(b"".join(pieces))

    def _plan(
        self, device: Device, formats: tuple[tuple[int, int], ...], premultiplied: bool
    ) -> tuple[Handle, bool]:
        key = device, formats, premultiplied
        if key not in self._plans:
            source, target = (sized(c.Format, *f, premultiplied=premultiplied) for f in formats)
            arguments = self._look, source, target, sized(c.PlanOptions, device.kind)
            plan = _make(lib.lg_plan_create, lib.lg_plan_destroy, *arguments, device=device)
            self._plans[key] = plan, bool(lib.lg_look_has_model(self._look))
        return self._plans[key]

    def _run_models(
        self, plan: Handle, images: Iterable[tuple[Any, Any]], stream: int | None, follows: bool
    ) -> None:
        if plan.device not in self._predictors:
            self._predictors[plan.device] = _Predictor(plan)
        predictor = self._predictors[plan.device]
        options = sized(c.ApplyOptions, None, stream, predictor.handle.address)
        for source, target in images:
            predictor.update(plan, source, stream, follows)
            call(lib.lg_plan_apply, plan, source, target, options)

    @overload
    def apply(
        self,
        image: Array,
        out: None = None,
        *,
        channel_axis: int = -1,
        order: Order = "rgb",
        premultiplied: bool = False,
        follows: bool = False,
    ) -> Array: ...

    @overload
    def apply(
        self,
        image: object,
        out: Array,
        *,
        channel_axis: int = -1,
        order: Order = "rgb",
        premultiplied: bool = False,
        follows: bool = False,
        stream: int | None = None,
    ) -> Array: ...

    def apply(
        self,
        image: Any,
        out: Any = None,
        *,
        channel_axis: int = -1,
        order: Order = "rgb",
        premultiplied: bool = False,
        follows: bool = False,
        stream: int | None = None,
    ) -> Any:
        """Grades `image` into `out`, or into a new array like it, and returns that.

        Both are uint8, uint16, float16 or float32, on one device, and `out` may be `image`. There
        are 3 channels, or 4 with alpha last. Of the other axes the last two are rows and columns,
        and any before them count pictures. With `follows`, each picture is the next frame of a
        clip, and models smooth over the earlier ones.

        On CUDA the work is only enqueued: on PyTorch's or CuPy's current stream, or on `stream`,
        which is a cudaStream_t.
        """
        reader = framework_of(image)
        device = reader.device(image)
        if stream is not None and (out is None or device is CPU or stream < 0):
            raise ValueError("stream must be a cudaStream_t, and needs `out` and arrays on CUDA")
        if stream is None and isinstance(device, CudaDevice):
            stream = reader.current_stream(device)
        source = reader.view(image, stream)
        reading = geometry(source.dtype, source.shape, source.strides, channel_axis, order)
        if out is None:
            out = reader.empty_like(image)
        writer = framework_of(out)
        if writer.device(out) is not device:
            raise ValueError(f"out is on {writer.device(out)}, and the image on {device}")
        target = writer.view(out, stream)
        writing = geometry(target.dtype, target.shape, target.strides, channel_axis, order)
        check_output(source, reading, target, writing)
        if 0 in source.shape:
            return out

        writer.will_write(out)
        images = [
            (reading.image(source.address + a), writing.image(target.address + b))
            for a, b in zip(reading.offsets(), writing.offsets(), strict=True)
        ]
        with device:
            with self._lock:
                plan, has_model = self._plan(
                    device, (reading.format, writing.format), bool(premultiplied)
                )
                if has_model:
                    self._run_models(plan, images, stream, follows)
                    return out
            options = sized(c.ApplyOptions, None, stream) if stream else None
            for pair in images:
                call(lib.lg_plan_apply, plan, *pair, options)
        return out

    __call__ = apply
