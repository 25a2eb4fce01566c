"""Where work runs, and the library's objects that live there."""

import ctypes
import functools
import weakref
from typing import Any


class Device:
    """The CPU. Calls for a device are made inside `with device`."""

    kind = 0  # lg_device

    def __str__(self) -> str:
        return "cpu"

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        pass

    def wait(self) -> None:
        """Waits for all the work that has been enqueued."""


class CudaDevice(Device):
    """A GPU's primary context, which PyTorch, CuPy and JAX all use."""

    kind = 1

    def __init__(self, index: int) -> None:
        self.index = index
        try:
            self._driver = ctypes.CDLL("libcuda.so.1")
        except OSError as error:
            raise RuntimeError(f"an array is on {self}, but there is no NVIDIA driver") from error
        self._context = ctypes.c_void_p()
        device = ctypes.c_int()
        self._check(self._driver.cuInit(0))
        self._check(self._driver.cuDeviceGet(ctypes.byref(device), index))
        self._check(self._driver.cuDevicePrimaryCtxRetain(ctypes.byref(self._context), device))

    def _check(self, code: int) -> None:
        if code:
            text = ctypes.c_char_p()
            self._driver.cuGetErrorString(code, ctypes.byref(text))
            raise RuntimeError(f"{self}: {text.value.decode() if text.value else code}")

    def __str__(self) -> str:
        return f"cuda:{self.index}"

    def __enter__(self) -> None:
        self._check(self._driver.cuCtxPushCurrent_v2(self._context))

    def __exit__(self, *_: object) -> None:
        self._driver.cuCtxPopCurrent_v2(ctypes.byref(ctypes.c_void_p()))

    def wait(self) -> None:
        self._check(self._driver.cuCtxSynchronize())


CPU = Device()
cuda = functools.cache(CudaDevice)


def _release(destroy: Any, address: int, device: Device) -> None:
    with device:
        device.wait()
        destroy(address)


class Handle:
    """Owns one of the library's objects, and stands for it in calls."""

    def __init__(self, made: ctypes.c_void_p, destroy: Any, device: Device = CPU) -> None:
        assert made.value
        self.address, self.device, self._as_parameter_ = made.value, device, made
        weakref.finalize(self, _release, destroy, made.value, device).atexit = False
