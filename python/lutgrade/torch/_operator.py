"""Registers operators with PyTorch, and hands their tensors to the library."""

import struct
from collections.abc import Callable, Sequence
from typing import Any, ParamSpec, TypeVar

import torch
from torch import Tensor

from lutgrade import _library as c
from lutgrade._arrays import PyTorch
from lutgrade._devices import CudaDevice

P = ParamSpec("P")
R = TypeVar("R")

_PYTORCH = PyTorch(torch)
_DTYPES = {torch.float32: 0, torch.float16: 1, torch.bfloat16: 2, torch.float64: 3, torch.int32: 4}
# An lg_tensor of each rank. Packing one is several times as fast as setting its fields.
_PACKERS = [
    struct.Struct("Pii" + 2 * f"{rank}q{8 * (c.MAX_RANK - rank)}x").pack
    for rank in range(c.MAX_RANK + 1)
]


class Launch:
    """One call of the library, on the device of `first` and its current stream."""

    def __init__(self, first: Tensor) -> None:
        self._place = first.device
        self.device = _PYTORCH.device(first)

    def view(self, tensor: Tensor | None) -> Any:
        """The caller keeps `tensor` alive."""
        if tensor is None:
            return None
        if tensor.device != self._place:
            raise ValueError(f"the tensors are on both {self._place} and {tensor.device}")
        if tensor.dtype not in _DTYPES:
            raise TypeError(f"lutgrade's operators take no {tensor.dtype}")
        rank = tensor.dim()
        if rank > c.MAX_RANK:
            raise ValueError(f"a tensor has {rank} axes, and the limit is {c.MAX_RANK}")
        packed = _PACKERS[rank](
            tensor.data_ptr(), _DTYPES[tensor.dtype], rank, *tensor.shape, *tensor.stride()
        )
        return c.Tensor.from_buffer_copy(packed)

    def pointer(self, tensor: Tensor | None) -> Any:
        """The same, for a field of a struct."""
        return None if tensor is None else c.TensorPointer(self.view(tensor))

    def __call__(self, function: Any, *arguments: Any) -> None:
        views = [self.view(a) if isinstance(a, Tensor) else a for a in arguments]
        if not isinstance(self.device, CudaDevice):
            c.call(function, *views, None)
            return
        stream = _PYTORCH.current_stream(self.device)
        with self.device:
            c.call(function, *views, c.sized(c.OpOptions, self.device.kind, 0, False, stream))


def dense(tensor: Tensor, first_axis: int = 0) -> Tensor:
    """`tensor`, or a copy if it has gaps from that axis on."""
    if tensor.is_contiguous():
        return tensor
    if 0 < first_axis < tensor.dim() and tensor[(0,) * first_axis].is_contiguous():
        return tensor
    return tensor.contiguous()


def new_gradients(inputs: Sequence[Tensor | None], wanted: Sequence[bool]) -> list[Tensor]:
    """What a backward operator returns: a dense tensor for each gradient that is wanted."""
    return [
        x.new_empty(x.shape) for x, w in zip(inputs, wanted, strict=True) if w and x is not None
    ]


def spread(gradients: Sequence[Tensor], wanted: Sequence[bool]) -> tuple[Tensor | None, ...]:
    """Those gradients in their places, with None for the others."""
    rest = iter(gradients)
    return tuple(next(rest) if w else None for w in wanted)


def _no_derivative(ctx: Any, *gradients: Tensor) -> None:
    raise NotImplementedError("lutgrade's operators have no second derivatives")


def save_inputs(ctx: Any, inputs: tuple[Any, ...], output: Any) -> None:
    """For operators that take their tensors first. The rest become ctx.settings."""
    count = max(i + 1 for i, x in enumerate(inputs) if isinstance(x, Tensor))
    ctx.save_for_backward(*inputs[:count])
    ctx.settings = inputs[count:]


def operator(
    allocate: Callable[..., Any],
    backward: Callable[..., Any] = _no_derivative,
    save: Callable[..., None] | None = None,
) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Makes a function torch.ops.lutgrade.NAME. `allocate` gives its results, with no values.

    torch.library.custom_op does the same, but adds its own checks to every call.
    """

    def register(function: Callable[P, R]) -> Callable[P, R]:
        name = function.__name__.lstrip("_")
        qualified = f"lutgrade::{name}"
        schema = torch.library.infer_schema(function, mutates_args=())
        torch.library.define(qualified, schema, tags=(torch.Tag.pt2_compliant_tag,))
        torch.library.impl(qualified, ("cpu", "cuda"), function)
        torch.library.register_fake(qualified, allocate)
        torch.library.register_autograd(qualified, backward, setup_context=save)
        registered: Callable[P, R] = getattr(torch.ops.lutgrade, name).default
        return registered

    return register
