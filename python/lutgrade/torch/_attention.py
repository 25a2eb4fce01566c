"""Attention over a list of pairs of a query and a key."""

import ctypes
import itertools
import weakref
from typing import Any

import torch
from torch import Tensor

from lutgrade._devices import Handle
from lutgrade._library import lib
from lutgrade.torch._operator import Launch, dense, new_gradients, operator, save_inputs, spread

# An operator can take only tensors and numbers, so it finds its list here.
_lists: weakref.WeakValueDictionary[int, Handle] = weakref.WeakValueDictionary()
_numbers = itertools.count()


def _as_int32(index: Tensor) -> Tensor:
    if index.dtype not in (torch.int32, torch.int64):
        raise TypeError(f"an index must be int32 or int64, not {index.dtype}")
    return dense(index.clamp(-(2**31), 2**31 - 1).int())


class Pairs:
    """Lets query index0[m] attend to key index1[m], for each m. The order is free.

    The indices are checked, sorted and copied, which on CUDA waits for the stream. Make the list
    once, and use it for every layer and step.
    """

    def __init__(self, index0: Tensor, index1: Tensor, queries: int, keys: int) -> None:
        launch, made = Launch(index0), ctypes.c_void_p()
        launch(lib.lg_pairs_create, made, _as_int32(index0), _as_int32(index1), queries, keys)
        self.count, self.queries, self.keys = len(index0), queries, keys
        self._number = next(_numbers)
        self._handle = _lists[self._number] = Handle(made, lib.lg_pairs_destroy, launch.device)


def _launch(function: Any, pairs: int, *tensors: Tensor | None) -> None:
    handle = _lists.get(pairs)
    if handle is None:
        raise ValueError("the Pairs no longer exist; keep them for as long as compiled code runs")
    launch = Launch(next(t for t in tensors if t is not None))
    if launch.device is not handle.device:
        raise ValueError(f"the pairs are on {handle.device}, and the tensors on {launch.device}")
    launch(function, *tensors, handle)


def _save_with_pairs(ctx: Any, inputs: tuple[Any, ...], output: Tensor) -> None:
    save_inputs(ctx, inputs, output)
    ctx.handle = _lists.get(int(ctx.settings[0]))


def _new_gradients(
    dout: Tensor, a: Tensor, b: Tensor, pairs: int, wanted: list[bool]
) -> list[Tensor]:
    return new_gradients((a, b), wanted)


def _gradients_by(backward: Any) -> Any:
    def gradients(ctx: Any, dout: Tensor) -> tuple[Tensor | None, ...]:
        wanted = list(ctx.needs_input_grad[:2])
        results = backward(dout, *ctx.saved_tensors, ctx.settings[0], wanted)
        return *spread(results, wanted), None, None

    return gradients


@operator(_new_gradients)
def _attention_scores_backward(
    dattn: Tensor, q: Tensor, k: Tensor, pairs: int, wanted: list[bool]
) -> list[Tensor]:
    gradients = new_gradients((q, k), wanted)
    inputs = dense(dattn), dense(q, 1), dense(k, 1)
    _launch(lib.lg_attention_scores_backward, pairs, *spread(gradients, wanted), *inputs)
    return gradients


def _new_scores(q: Tensor, k: Tensor, pairs: int, count: int) -> Tensor:
    return q.new_empty((count, *q.shape[1:2]))


@operator(_new_scores, _gradients_by(_attention_scores_backward), _save_with_pairs)
def _attention_scores(q: Tensor, k: Tensor, pairs: int, count: int) -> Tensor:
    attn = _new_scores(q, k, pairs, count)
    _launch(lib.lg_attention_scores_forward, pairs, attn, dense(q, 1), dense(k, 1))
    return attn


@operator(lambda dattn, attn, pairs: dattn.new_empty(dattn.shape))
def _attention_softmax_backward(dattn: Tensor, attn: Tensor, pairs: int) -> Tensor:
    dscores = dattn.clone(memory_format=torch.contiguous_format)
    _launch(lib.lg_attention_softmax_backward, pairs, dscores, dense(attn))
    return dscores


def _save_probabilities(ctx: Any, inputs: tuple[Tensor, int], output: Tensor) -> None:
    _save_with_pairs(ctx, (output, inputs[1]), output)


def _softmax_gradient(ctx: Any, dattn: Tensor) -> tuple[Tensor, None]:
    return _attention_softmax_backward(dattn, ctx.saved_tensors[0], ctx.settings[0]), None


@operator(lambda scores, _: scores.new_empty(scores.shape), _softmax_gradient, _save_probabilities)
def _attention_softmax(scores: Tensor, pairs: int) -> Tensor:
    attn = scores.clone(memory_format=torch.contiguous_format)
    _launch(lib.lg_attention_softmax_forward, pairs, attn)
    return attn


@operator(_new_gradients)
def _attention_values_backward(
    dout: Tensor, attn: Tensor, v: Tensor, pairs: int, wanted: list[bool]
) -> list[Tensor]:
    gradients = new_gradients((attn, v), wanted)
    inputs = dense(dout, 1), dense(attn), dense(v, 1)
    _launch(lib.lg_attention_values_backward, pairs, *spread(gradients, wanted), *inputs)
    return gradients


def _new_values(attn: Tensor, v: Tensor, pairs: int, queries: int) -> Tensor:
    return v.new_empty((queries, *v.shape[1:]))


@operator(_new_values, _gradients_by(_attention_values_backward), _save_with_pairs)
def _attention_values(attn: Tensor, v: Tensor, pairs: int, queries: int) -> Tensor:
    out = _new_values(attn, v, pairs, queries)
    _launch(lib.lg_attention_values_forward, pairs, out, dense(attn), dense(v, 1))
    return out


def attention_scores(q: Tensor, k: Tensor, pairs: Pairs) -> Tensor:
    """Each pair's q . k, unscaled, as [pairs, heads].

    `q` is [queries, heads, dim], and `k` is [keys, heads, dim].
    """
    return _attention_scores(q, k, pairs._number, pairs.count)


def attention_softmax(scores: Tensor, pairs: Pairs) -> Tensor:
    """The softmax over the pairs that share a query, for each head."""
    return _attention_softmax(scores, pairs._number)


def attention_values(attn: Tensor, v: Tensor, pairs: Pairs) -> Tensor:
    """Each query's sum of attn * v over its pairs, as [queries, heads, dim].

    `attn` is [pairs, heads], and `v` is [keys, heads, dim].
    """
    return _attention_values(attn, v, pairs._number, pairs.queries)
