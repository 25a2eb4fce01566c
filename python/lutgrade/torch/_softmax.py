from typing import Any

import torch
from torch import Tensor

from lutgrade._library import lib
from lutgrade.torch._operator import Launch, dense, operator


def _save_output(ctx: Any, inputs: tuple[Tensor], output: Tensor) -> None:
    ctx.save_for_backward(output)


def _softmax_gradient(ctx: Any, dp: Tensor) -> Tensor:
    p: Tensor = ctx.saved_tensors[0].float()
    return (p * (dp - (p * dp).sum(-1, keepdim=True))).to(dp.dtype)


@operator(lambda x: x.new_empty(x.shape), _softmax_gradient, _save_output)
def _softmax(x: Tensor) -> Tensor:
    p = x.clone(memory_format=torch.contiguous_format)
    Launch(p)(lib.lg_softmax_forward, p)
    return p


@operator(lambda dout, p, values: p.new_empty(p.shape))
def _softmax_product_backward(dout: Tensor, p: Tensor, values: Tensor) -> Tensor:
    dx = p.clone(memory_format=torch.contiguous_format)
    Launch(p)(lib.lg_softmax_backward, dx, dense(dout), dense(values))
    return dx


def _save_factors(ctx: Any, inputs: tuple[Tensor, ...], output: Tensor) -> None:
    ctx.save_for_backward(*inputs[1:])


def _product_gradients(ctx: Any, dout: Tensor) -> tuple[Tensor | None, ...]:
    p, values = ctx.saved_tensors
    dx = _softmax_product_backward(dout, p, values) if ctx.needs_input_grad[0] else None
    return dx, None, p.mT @ dout if ctx.needs_input_grad[2] else None


@operator(lambda x, p, values: p @ values, _product_gradients, _save_factors)
def _softmax_product(x: Tensor, p: Tensor, values: Tensor) -> Tensor:
    """p @ values, where p is the softmax of x. The gradient goes straight to x."""
    with torch.autocast(p.device.type, enabled=False):
        return p @ values


def softmax(x: Tensor, values: Tensor | None = None) -> Tensor:
    """The softmax along the last axis, or with `values`, softmax(x) @ values.

    Then `x` is [..., queries, keys] and `values` is [..., keys, dim], and the backward pass never
    stores the gradient of the probabilities.
    """
    if values is None:
        return _softmax(x)
    if x.dim() < 2 or values.shape[:-1] != (*x.shape[:-2], x.shape[-1]):
        raise ValueError(
            f"x is {list(x.shape)} and values {list(values.shape)}, "
            "and they must be [..., queries, keys] and [..., keys, dim]"
        )
    if (values.dtype, values.device) != (x.dtype, x.device):
        raise ValueError("x and values must have one dtype and device")
    return _softmax_product(x, _softmax(x.detach()), values)
