"""Colour lookup tables, in 3D and with a context axis."""

from typing import Any

import torch
from torch import Tensor

from lutgrade._library import lib
from lutgrade.torch._operator import Launch, dense, new_gradients, operator, save_inputs, spread


def _spacing(table: Tensor, binsize: float | None) -> float:
    if binsize is not None:
        return binsize
    return 1 / max(table.shape[-1] - 1, 1) if table.dim() else 1.0


def _new_gradients(
    dout: Tensor,
    context: Tensor | None,
    image: Tensor,
    table: Tensor,
    binsize: float | None,
    wanted: list[bool],
) -> list[Tensor]:
    return new_gradients((context, image, table), wanted)


@operator(_new_gradients)
def _lookup_backward(
    dout: Tensor,
    context: Tensor | None,
    image: Tensor,
    table: Tensor,
    binsize: float | None,
    wanted: list[bool],
) -> list[Tensor]:
    gradients = new_gradients((context, image, table), wanted)
    dcontext, dimage, dtable = spread(gradients, wanted)
    if dtable is not None:
        dtable.zero_()
    results = dimage, dtable, dense(dout, 2)
    inputs = dense(image, 2), dense(table, 1), _spacing(table, binsize)
    if context is None:
        Launch(image)(lib.lg_trilinear_backward, *results, *inputs)
    else:
        Launch(image)(lib.lg_quadrilinear_backward, dcontext, *results, dense(context, 2), *inputs)
    return gradients


def _trilinear_gradients(ctx: Any, dout: Tensor) -> tuple[Tensor | None, ...]:
    wanted = [False, *ctx.needs_input_grad[:2]]
    image, table = ctx.saved_tensors
    gradients = _lookup_backward(dout, None, image, table, ctx.settings[0], wanted)
    return *spread(gradients, wanted[1:]), None


def _quadrilinear_gradients(ctx: Any, dout: Tensor) -> tuple[Tensor | None, ...]:
    wanted = list(ctx.needs_input_grad[:3])
    context, image, table = ctx.saved_tensors
    gradients = _lookup_backward(dout, context, image, table, ctx.settings[0], wanted)
    return *spread(gradients, wanted), None


@operator(lambda image, *_: image.new_empty(image.shape), _trilinear_gradients, save_inputs)
def _trilinear(image: Tensor, table: Tensor, binsize: float | None) -> Tensor:
    out = torch.empty_like(image, memory_format=torch.contiguous_format)
    inputs = dense(image, 2), dense(table, 1), _spacing(table, binsize)
    Launch(image)(lib.lg_trilinear_forward, out, *inputs)
    return out


@operator(lambda _, image, *__: image.new_empty(image.shape), _quadrilinear_gradients, save_inputs)
def _quadrilinear(context: Tensor, image: Tensor, table: Tensor, binsize: float | None) -> Tensor:
    out = torch.empty_like(image, memory_format=torch.contiguous_format)
    inputs = dense(context, 2), dense(image, 2), dense(table, 1), _spacing(table, binsize)
    Launch(image)(lib.lg_quadrilinear_forward, out, *inputs)
    return out


def trilinear(image: Tensor, table: Tensor, binsize: float | None = None) -> Tensor:
    """Looks `image`, [batch, 3, ...], up in `table`, [3, D, D, D]. Both are float32.

    The table's axes are the output's channel, then blue, green and red. Node i is at i * binsize,
    and by default the nodes span 0 to 1. Colours beyond them are clamped, and have no gradient.
    """
    return _trilinear(image, table, binsize)


def quadrilinear(
    context: Tensor, image: Tensor, table: Tensor, binsize: float | None = None
) -> Tensor:
    """As trilinear, in a table of [3, K, D, D, D].

    `context`, [batch, 1, ...], gives each pixel's place on the axis of K, from 0 to 1.
    """
    return _quadrilinear(context, image, table, binsize)


def identity_table(size: int, device: torch.device | str | None = None) -> Tensor:
    """The table of [3, size, size, size] that changes nothing."""
    axis = torch.linspace(0, 1, size, dtype=torch.float32, device=device)
    return torch.stack(torch.meshgrid(axis, axis, axis, indexing="ij")[::-1])
