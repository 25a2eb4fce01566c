"""Causal depthwise convolution."""

from typing import Any, Literal, overload

import torch
from torch import Tensor

from lutgrade import _library as c
from lutgrade._library import lib, sized
from lutgrade.torch._operator import Launch, operator, spread


def _dense(*tensors: Tensor | None) -> list[Tensor | None]:
    return [None if t is None else t.contiguous() for t in tensors]


def _inputs(launch: Launch, silu: bool, *tensors: Tensor | None) -> Any:
    """Of x, weight, bias, initial_states and seq_idx, which the caller keeps alive."""
    pointers = [launch.pointer(t) for t in tensors]
    return sized(c.Conv1dInputs, *pointers[:3], silu, *pointers[3:])


def _new_gradients(
    dout: Tensor,
    dfinal_states: Tensor | None,
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    initial_states: Tensor | None,
    seq_idx: Tensor | None,
    silu: bool,
    wanted: list[bool],
) -> list[Tensor]:
    """Those of the weight and the bias are float32, and are added to."""
    return [
        t.new_zeros(t.shape, dtype=torch.float32) if i in (1, 2) else torch.empty_like(t)
        for i, t in enumerate((x, weight, bias, initial_states))
        if wanted[i] and t is not None
    ]


@operator(_new_gradients)
def _causal_conv1d_backward(
    dout: Tensor,
    dfinal_states: Tensor | None,
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    initial_states: Tensor | None,
    seq_idx: Tensor | None,
    silu: bool,
    wanted: list[bool],
) -> list[Tensor]:
    bias, seq_idx = _dense(bias, seq_idx)
    tensors = x, weight, bias, initial_states, seq_idx
    gradients = _new_gradients(dout, dfinal_states, *tensors, silu, wanted)
    launch = Launch(x)
    results = sized(c.Conv1dGradients, *map(launch.pointer, spread(gradients, wanted)))
    launch(lib.lg_conv1d_backward, results, dout, dfinal_states, _inputs(launch, silu, *tensors))
    return gradients


def _save(ctx: Any, inputs: tuple[Any, ...], output: Any) -> None:
    *tensors, ctx.silu, ctx.has_final_states = inputs
    ctx.save_for_backward(*tensors)


def _gradients(ctx: Any, dout: Tensor, dfinal_states: Tensor) -> tuple[Tensor | None, ...]:
    wanted = list(ctx.needs_input_grad[:4])
    x, weight, bias, initial_states, seq_idx = ctx.saved_tensors
    dfinal = dfinal_states if ctx.has_final_states else None
    gradients = _causal_conv1d_backward(
        dout, dfinal, x, weight, bias, initial_states, seq_idx, ctx.silu, wanted
    )
    return *spread(gradients, wanted), None, None, None


def _new_results(x: Tensor, weight: Tensor, *rest: Any) -> tuple[Tensor, Tensor]:
    has_final_states = rest[-1]
    steps = max(weight.shape[-1] - 1, 0) if has_final_states and weight.dim() else 0
    return torch.empty_like(x), x.new_empty((*x.shape[:2], steps))


@operator(_new_results, _gradients, _save)
def _causal_conv1d(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    initial_states: Tensor | None,
    seq_idx: Tensor | None,
    silu: bool,
    has_final_states: bool,
) -> tuple[Tensor, Tensor]:
    out, final_states = _new_results(x, weight, has_final_states)
    bias, seq_idx = _dense(bias, seq_idx)
    launch = Launch(x)
    inputs = _inputs(launch, silu, x, weight, bias, initial_states, seq_idx)
    launch(lib.lg_conv1d_forward, out, final_states if has_final_states else None, inputs)
    return out, final_states


def _update(
    x: Tensor,
    state: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    seqlens: Tensor | None,
    indices: Tensor | None,
    silu: bool,
) -> Tensor:
    out = torch.empty_like(x)
    bias, seqlens, indices = _dense(bias, seqlens, indices)
    launch = Launch(x)
    cache = sized(c.Conv1dCache, *map(launch.pointer, (state, seqlens, indices)))
    launch(lib.lg_conv1d_update, out, cache, _inputs(launch, silu, x, weight, bias))
    return out


_causal_conv1d_update = torch.library.custom_op(
    "lutgrade::causal_conv1d_update", _update, mutates_args=["state"], device_types=["cpu", "cuda"]
)
_causal_conv1d_update.register_fake(lambda x, *_: torch.empty_like(x))


@overload
def causal_conv1d(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    *,
    silu: bool = False,
    initial_states: Tensor | None = None,
    seq_idx: Tensor | None = None,
    return_final_states: Literal[False] = False,
) -> Tensor: ...


@overload
def causal_conv1d(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    *,
    silu: bool = False,
    initial_states: Tensor | None = None,
    return_final_states: Literal[True],
) -> tuple[Tensor, Tensor]: ...


def causal_conv1d(
    x: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    *,
    silu: bool = False,
    initial_states: Tensor | None = None,
    seq_idx: Tensor | None = None,
    return_final_states: bool = False,
) -> Tensor | tuple[Tensor, Tensor]:
    """Convolves each channel of `x`, [batch, dim, length], with its row of `weight`, [dim, width].

    The last tap multiplies the current step. States, [batch, dim, width - 1], are the steps before
    `x` and its last ones. With `seq_idx`, int32 [batch, length], a step sees only those of its id.
    """
    results = _causal_conv1d(x, weight, bias, initial_states, seq_idx, silu, return_final_states)
    return results if return_final_states else results[0]


def causal_conv1d_update(
    x: Tensor,
    state: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    *,
    silu: bool = False,
    seqlens: Tensor | None = None,
    indices: Tensor | None = None,
) -> Tensor:
    """Convolves the next steps of a stream, and appends them to `state`. It has no gradient.

    `state` is [batch, dim, at least width - 1]. `seqlens` makes it a ring, and `indices` picks each
    row's own row of it. Both are int32 [batch], and on CUDA checking them waits for the stream.
    """
    out: Tensor = _causal_conv1d_update(x, state, weight, bias, seqlens, indices, silu)
    return out
