"""Finds an array's memory, without copying it."""

import ctypes
import sys
from ctypes import POINTER, c_int32, c_int64, c_uint8, c_uint16, c_uint32, c_uint64, c_void_p
from typing import Any, NamedTuple

from lutgrade._devices import CPU, CudaDevice, Device, cuda


class View(NamedTuple):
    address: int
    dtype: str
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # in elements
    read_only: bool
    owner: object  # keeps the memory alive


class _DLTensor(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("device", c_int32 * 2),
        ("ndim", c_int32),
        ("code", c_uint8),
        ("bits", c_uint8),
        ("lanes", c_uint16),
        ("shape", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_uint64),
    )


class _DLManagedTensorVersioned(ctypes.Structure):
    _fields_ = (
        ("major", c_uint32),
        ("minor", c_uint32),
        ("manager_ctx", c_void_p),
        ("deleter", c_void_p),
        ("flags", c_uint64),
        ("dl_tensor", _DLTensor),
    )


_DL_CPU, _DL_CUDA, _DL_CUDA_HOST, _DL_CUDA_MANAGED = 1, 2, 3, 13
_DL_KINDS = {0: "int", 1: "uint", 2: "float", 4: "bfloat", 5: "complex", 6: "bool"}
_DL_READ_ONLY = 1
_DL_DEFAULT_STREAM = 1

_capsule_name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(
    ("PyCapsule_GetName", ctypes.pythonapi)
)
_capsule_pointer = ctypes.PYFUNCTYPE(c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def _dense_strides(shape: tuple[int, ...]) -> tuple[int, ...]:
    strides = [1] * len(shape)
    for axis in reversed(range(len(shape) - 1)):
        strides[axis] = strides[axis + 1] * shape[axis + 1]
    return tuple(strides)


class Framework:
    """Any producer of DLPack. Those that we know by name can do more."""

    def __init__(self, module: Any = None) -> None:
        self.module = module

    def device(self, array: Any) -> Device:
        kind, index = array.__dlpack_device__()
        if kind in (_DL_CPU, _DL_CUDA_HOST):
            return CPU
        if kind in (_DL_CUDA, _DL_CUDA_MANAGED):
            return cuda(index)
        raise ValueError(f"an array must be on the CPU or CUDA, not on DLPack's device type {kind}")

    def current_stream(self, device: CudaDevice) -> int:
        return 0

    def empty_like(self, array: Any) -> Any:
        if not self.module:
            raise TypeError(f"cannot make a new {type(array).__name__}; give one as `out`")
        return self.module.empty_like(array)

    def will_write(self, array: Any) -> None:
        pass

    def view(self, array: Any, stream: int | None) -> View:
        """`stream` is None on the CPU. On CUDA, the producer makes it wait for the array."""
        on = {} if stream is None else {"stream": stream or _DL_DEFAULT_STREAM}
        try:
            capsule = array.__dlpack__(max_version=(1, 0), copy=False, **on)
        except TypeError:  # it predates DLPack 1.0
            capsule = array.__dlpack__(**on)
        if _capsule_name(capsule) == b"dltensor":
            t, flags = _DLTensor.from_address(_capsule_pointer(capsule, b"dltensor")), 0
        else:
            address = _capsule_pointer(capsule, b"dltensor_versioned")
            managed = _DLManagedTensorVersioned.from_address(address)
            if managed.major != 1:
                raise BufferError(f"the array is of DLPack {managed.major}, and must be of 1")
            t, flags = managed.dl_tensor, managed.flags
        shape = tuple(t.shape[: t.ndim])
        return View(
            (t.data or 0) + t.byte_offset,
            f"{_DL_KINDS.get(t.code, 'opaque')}{t.bits}" if t.lanes == 1 else "a vector",
            shape,
            tuple(t.strides[: t.ndim]) if t.strides else _dense_strides(shape),
            bool(flags & _DL_READ_ONLY),
            capsule,
        )


class NumPy(Framework):
    """Asks the array itself, since before 2.1 its `__dlpack__` refuses a read-only one."""

    def empty_like(self, array: Any) -> Any:
        # NumPy would make a broadcast axis the innermost.
        return self.module.empty_like(array, order="C" if 0 in array.strides else "K")

    def view(self, array: Any, stream: int | None) -> View:
        size = array.itemsize
        if not (array.dtype.isnative and array.flags.aligned and size):
            raise TypeError("an array must be aligned, and in this machine's byte order")
        address, read_only = array.__array_interface__["data"]
        strides = tuple(stride // size for stride in array.strides)
        return View(address, array.dtype.name, array.shape, strides, read_only, array)


class CuPy(Framework):
    def current_stream(self, device: CudaDevice) -> int:
        return int(self.module.cuda.get_current_stream(device.index).ptr)

    def empty_like(self, array: Any) -> Any:
        with array.device:
            return self.module.empty_like(array)


class PyTorch(Framework):
    """Asks the tensor itself, since its `__dlpack__` takes longer than all the rest of a call."""

    def device(self, array: Any) -> Device:
        if array.is_cpu:
            return CPU
        if array.is_cuda and not self.module.version.hip:
            return cuda(array.get_device())
        raise ValueError(f"a tensor must be on the CPU or CUDA, not on {array.device}")

    def current_stream(self, device: CudaDevice) -> int:
        return int(self.module._C._cuda_getCurrentRawStream(device.index))

    def will_write(self, array: Any) -> None:
        self.module.autograd.graph.increment_version(array)

    def view(self, array: Any, stream: int | None) -> View:
        if array.requires_grad and self.module.is_grad_enabled():
            raise ValueError("a Look has no gradient; detach the tensor, or use lutgrade.torch")
        if array.layout != self.module.strided or array.is_neg():
            raise TypeError("a tensor must be strided, and not a lazy negation")
        dtype = str(array.dtype).removeprefix("torch.")
        return View(array.data_ptr(), dtype, tuple(array.shape), array.stride(), False, array)


_KNOWN = (("numpy", "ndarray", NumPy), ("cupy", "ndarray", CuPy), ("torch", "Tensor", PyTorch))
_frameworks: dict[type, Framework] = {}


def _find_framework(array: object) -> Framework:
    for name, array_type, framework in _KNOWN:
        module = sys.modules.get(name)
        if module and isinstance(array, getattr(module, array_type)):
            return framework(module)
    if not (hasattr(array, "__dlpack__") and hasattr(array, "__dlpack_device__")):
        raise TypeError(f"expected an array that supports DLPack, not {type(array).__name__}")
    return Framework()


def framework_of(array: object) -> Framework:
    kind = type(array)
    return _frameworks.get(kind) or _frameworks.setdefault(kind, _find_framework(array))
