from typing import Any

import torch
from torch import Tensor

from lutgrade._library import lib
from lutgrade.torch._operator import Launch, new_gradients, operator, save_inputs, spread


@operator(lambda dout, x, gate, wanted: new_gradients((x, gate), wanted))
def _swiglu_backward(dout: Tensor, x: Tensor, gate: Tensor, wanted: list[bool]) -> list[Tensor]:
    gradients = new_gradients((x, gate), wanted)
    Launch(x)(lib.lg_swiglu_backward, *spread(gradients, wanted), dout, x, gate)
    return gradients


def _gradients(ctx: Any, dout: Tensor) -> tuple[Tensor | None, ...]:
    wanted = list(ctx.needs_input_grad)
    x, gate = ctx.saved_tensors
    return spread(_swiglu_backward(dout, x, gate, wanted), wanted)


@operator(lambda x, gate: torch.empty_like(x), _gradients, save_inputs)
def _swiglu(x: Tensor, gate: Tensor) -> Tensor:
    out = torch.empty_like(x)
    Launch(x)(lib.lg_swiglu_forward, out, x, gate)
    return out


def swiglu(x: Tensor, gate: Tensor) -> Tensor:
    """x * silu(gate), for tensors of one shape and floating dtype, with any strides."""
    return _swiglu(x, gate)
